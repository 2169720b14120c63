// A type may stand in for another without anything saying so. These are the places where a renamed method may have.
import { addressOf, leafOf } from "../../model/code.ts";
import { unique } from "../../model/collections.ts";
import { lineFinder } from "../../syntax/parsing/lines.ts";
import { type LeftReference, type Located, leftAt, type Workbench, wordPattern } from "./workbench.ts";

/** The classes that have every method of a renamed interface, and do not say that they implement it. */
export async function silentImplementers(
  bench: Workbench,
  family: readonly Located[],
  interfaces: readonly Located[],
): Promise<LeftReference[]> {
  const { name } = bench.subject.symbol;
  const own = new Set(family.map(addressOf));
  const methodsOf = async (path: string, parent: string): Promise<string[]> =>
    (await bench.view.symbolsIn([path])).flatMap((each) => (each.parent === parent ? [leafOf(each.name)] : []));
  const wanted = await Promise.all(interfaces.map((each) => methodsOf(each.path, each.name)));
  const left: LeftReference[] = [];
  for (const namesake of wanted.length > 0 ? await bench.view.symbolsWithLeaf(name) : []) {
    const { path, parent, startLine } = namesake;
    if (own.has(addressOf(namesake)) || !bench.isOwnLanguage(path)) continue;
    const [owner] = await bench.view.symbolsAt([{ path, name: parent }]);
    const methods = owner?.kind === "Class" ? await methodsOf(path, parent) : [];
    if (wanted.some((names) => names.every((each) => methods.includes(each))))
      left.push({ address: addressOf(namesake), line: startLine, reason: "this class may implement it" });
  }
  return left;
}

/** Types with no name that declare the method too, in the files of the owners' users and of what those use. */
export async function unnamedInterfaces(bench: Workbench, owners: readonly Located[]): Promise<LeftReference[]> {
  const { name } = bench.subject.symbol;
  const users = (await bench.view.edgesTo(owners)).map(({ from }) => from);
  const used = (await bench.view.edgesFrom(users)).map(({ to }) => to);
  const member = new RegExp(String.raw`(?<=[{;,\n]\s*)${wordPattern(name)}\??(?:\s*:\s*)?[(<]`, "gu");
  const left: LeftReference[] = [];
  for (const path of unique([...users, ...used].map((place) => place.path))) {
    const doc = bench.isOwnLanguage(path) ? await bench.view.document(path) : undefined;
    for (const { index } of doc?.text.includes(name) ? bench.code(doc.text).matchAll(member) : []) {
      if (!doc || doc.outline.symbols.some(({ nameStart }) => nameStart === index)) continue;
      if ((await bench.sitesIn(path)).some(({ start }) => start === index)) continue;
      const reason = `this also has ${name}, and the two may stand in for each other`;
      left.push({ address: path, line: lineFinder(doc.text)(index), reason });
    }
  }
  return left;
}

/** The first imported type that an owner's user names. One is enough, since none of them can be looked into. */
export async function outsideInterface(bench: Workbench, owners: readonly Located[]): Promise<LeftReference[]> {
  const edges = await bench.view.edgesTo(owners);
  const isMember = (name: string): boolean => owners.some((owner) => `${name}.`.startsWith(`${owner.name}.`));
  const users = edges.filter(({ kind, from }) => kind !== "imports" && !isMember(from.name)).map(({ from }) => from);
  const addresses = new Set(users.map(addressOf));
  for (const path of unique(users.map((user) => user.path))) {
    const outside = (await bench.sitesIn(path)).filter(({ status }) => status === "external");
    const imported = new Set(outside.flatMap(({ inImport, text }) => (inImport ? [text] : [])));
    const type = outside.find(
      ({ kind, from, qualifier, text }) =>
        kind === "uses_type" && addresses.has(addressOf(from)) && (qualifier || imported.has(text)),
    );
    if (type) return [leftAt(type, `${type.text} is outside the tree, and may need ${bench.subject.symbol.name}`)];
  }
  return [];
}
