import { addressOf, leafOf } from "../../model/code.ts";
import { type Located, located, plainName, type Workbench } from "./workbench.ts";

/** The declarations of one name in one scope: accessors, a type and its value, or a variant for each platform. */
export async function twinsOf(bench: Workbench, { doc, name }: Located): Promise<Located[]> {
  return (await bench.moduleOf(doc)).flatMap((file) =>
    file.outline.symbols
      .filter(({ qualifiedName }) => plainName(qualifiedName) === plainName(name))
      .map((symbol) => located(file, symbol)),
  );
}

/** The symbols that must share the subject's name: its twins, what it overrides, what overrides those, and so on. */
export async function familyOf(bench: Workbench): Promise<Located[]> {
  const { view, subject } = bench;
  const family = new Map([[addressOf(subject), subject]]);
  for (const member of family.values()) {
    for (const twin of await twinsOf(bench, member))
      if (!family.has(addressOf(twin))) family.set(addressOf(twin), twin);
    const { isLinked } = bench.rules.rename;
    if (member.symbol.kind !== "Method" && !isLinked) continue;
    const edges = [...(await view.edgesFrom([member])), ...(await view.edgesTo([member]))];
    const kin = edges
      .filter(({ kind }) => kind === "extends" || kind === "implements" || (isLinked && kind === "references"))
      .filter(({ from, to }) => !isLinked || leafOf(plainName(from.name)) === leafOf(plainName(to.name)))
      .flatMap(({ from, to }) => [from, to]);
    for (const place of kin) {
      if (family.has(addressOf(place)) || leafOf(plainName(place.name)) !== subject.symbol.name) continue;
      const relative = await bench.locate(place);
      if (relative) family.set(addressOf(place), relative);
    }
  }
  return [...family.values()];
}

/** The symbol whose member this is, also when it is declared outside that symbol's text. */
export async function ownerOf(bench: Workbench, member: Located): Promise<Located | undefined> {
  const name = member.name.slice(0, Math.max(0, member.name.lastIndexOf(".")));
  return name === "" ? undefined : (await twinsOf(bench, { ...member, name }))[0];
}
