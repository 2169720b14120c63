// A method's name is a promise to other types, and not all of those are in the graph.
import type { View } from "../../graph/view.ts";
import { addressOf, type Place } from "../../model/code.ts";
import { lineFinder } from "../../syntax/parsing/lines.ts";
import { textIn } from "../../syntax/parsing/spans.ts";
import { ownerOf } from "./family.ts";
import { fieldsOf } from "./rename-checks.ts";
import { outsideInterface, silentImplementers, unnamedInterfaces } from "./structural-doubts.ts";
import { type LeftReference, type Located, mentions, type Workbench, wordPattern } from "./workbench.ts";

/** Refuses what is sure to break, and lists what might. `isRenamed` tells the offsets that the rename has changed. */
export async function methodDoubts(
  bench: Workbench,
  family: readonly Located[],
  isRenamed: (path: string, offset: number) => boolean,
): Promise<LeftReference[]> {
  const owners = (await Promise.all(family.map((member) => ownerOf(bench, member)))).filter(
    (owner) => owner !== undefined,
  );
  await checkFields(bench, owners);
  const interfaces = owners.filter(({ symbol }) => symbol.kind === "Interface");
  const bases = await outsideBases(bench, family);
  await checkMarkedOverrides(bench, family);
  if (bench.rules.rename.isNominal) return bases;
  const named = [
    ...bases,
    ...(await otherInterfaces(bench, family)),
    ...(await interfacesWithField(bench, family)),
    ...(await literalMembers(bench, interfaces, isRenamed)),
    ...(await silentImplementers(bench, family, interfaces)),
    ...(bases.length > 0 ? [] : await outsideInterface(bench, owners)),
  ];
  const unnamed = (await unnamedInterfaces(bench, owners)).filter(
    ({ address, line }) => !named.some((each) => each.line === line && each.address.startsWith(address)),
  );
  return [...named, ...unnamed];
}

/** A method that says it overrides, and overrides nothing in the tree, answers to a base outside it, however far up. */
async function checkMarkedOverrides(bench: Workbench, family: readonly Located[]): Promise<void> {
  for (const member of family) {
    const head = bench.code(member.doc.text.slice(member.symbol.codeStart, member.symbol.nameStart));
    if (!mentions(head.toLowerCase(), "override") || (await bench.view.edgesFrom([member])).some(isInheritance))
      continue;
    throw bench.refusal(`${addressOf(member)} overrides a method from outside the tree`, "Keep its name.");
  }
}

/** A related type may declare the member as a field, which is no symbol and whose values can be anywhere. */
async function checkFields(bench: Workbench, owners: readonly Located[]): Promise<void> {
  if (bench.rules.move.folders) return;
  const { name } = bench.subject.symbol;
  const related = new Map<string, Place>(owners.map((owner) => [addressOf(owner), owner]));
  const heirs = (await bench.view.edgesTo(owners)).filter(isInheritance).map(({ from }) => from);
  for (const place of related.values()) {
    for (const { to } of (await bench.view.edgesFrom([place])).filter(isInheritance)) related.set(addressOf(to), to);
  }
  for (const place of [...related.values(), ...heirs]) {
    const type = await bench.locate(place);
    if (type && mentions(fieldsOf(bench, type), name)) {
      throw bench.refusal(
        `${addressOf(type)} declares ${name} as a field`,
        "Make that a method first, or rename by hand.",
      );
    }
  }
}

function isInheritance({ kind }: { kind: string }): boolean {
  return kind === "extends" || kind === "implements";
}

/** A type may stand in for an interface without anything saying so. */
async function otherInterfaces(bench: Workbench, family: readonly Located[]): Promise<LeftReference[]> {
  const { name } = bench.subject.symbol;
  const own = new Set(family.map(addressOf));
  const namesakes = (await bench.view.symbolsWithLeaf(name)).filter(
    (each) => !own.has(addressOf(each)) && bench.isOwnLanguage(each.path),
  );
  const left: LeftReference[] = [];
  for (const namesake of namesakes) {
    const [parent] = await bench.view.symbolsAt([{ path: namesake.path, name: namesake.parent }]);
    const reason = alsoHas(name);
    if (parent?.kind === "Interface") left.push({ address: addressOf(namesake), line: namesake.startLine, reason });
  }
  return left;
}

/** Likewise an interface that has the member as a field. Those that the method's users mention are looked at. */
async function interfacesWithField(bench: Workbench, family: readonly Located[]): Promise<LeftReference[]> {
  if (bench.rules.move.folders) return [];
  const { name } = bench.subject.symbol;
  const mentioned = new Map<string, Place>();
  for (const path of await bench.filesUsing(family, name)) {
    for (const { target, kind } of await bench.sitesIn(path))
      if (target && kind === "uses_type") mentioned.set(addressOf(target), target);
  }
  const left: LeftReference[] = [];
  for (const [address, place] of mentioned) {
    const type = await bench.locate(place);
    if (type?.symbol.kind !== "Interface" || !mentions(fieldsOf(bench, type), name)) continue;
    left.push({ address, line: type.symbol.startLine, reason: alsoHas(name) });
  }
  return left;
}

function alsoHas(name: string): string {
  return `this interface also has ${name}, and may have been satisfied by it`;
}

/** Where the files that use an interface define a member of that name which is no symbol, as in an object literal. */
async function literalMembers(
  bench: Workbench,
  interfaces: readonly Located[],
  isRenamed: (path: string, offset: number) => boolean,
): Promise<LeftReference[]> {
  if (interfaces.length === 0 || bench.rules.move.folders) return [];
  const { name } = bench.subject.symbol;
  const member = new RegExp(
    String.raw`(?<=[{,]\s*(?:async\s+)?)${wordPattern(name)}(?=\s*(?::|\([^()]*\)\s*[{:]))`,
    "gu",
  );
  const left: LeftReference[] = [];
  for (const path of await bench.filesUsing(interfaces, name)) {
    const doc = await bench.view.document(path);
    if (!doc) continue;
    const lineAt = lineFinder(doc.text);
    for (const { index } of bench.code(doc.text).matchAll(member)) {
      if (isRenamed(path, index) || doc.outline.symbols.some(({ nameStart }) => nameStart === index)) continue;
      left.push({ address: path, line: lineAt(index), reason: "this object may implement it" });
    }
  }
  return left;
}

/** Refuses a name under which a method would start to override another, or to be overridden. */
export async function checkNewOverrides(bench: Workbench, after: View, family: readonly Place[]): Promise<void> {
  const own = new Set(family.map(addressOf));
  const edges = [...(await after.edgesFrom(family)), ...(await after.edgesTo(family))].filter(
    ({ kind }) => kind === "extends",
  );
  const ends = edges.flatMap(({ from, to }) => [from, to]).filter((place) => !own.has(addressOf(place)));
  const stranger = (await after.symbolsAt(ends)).find(({ kind }) => kind === "Method");
  if (stranger) throw bench.refusal(`it would clash with ${addressOf(stranger)}`, "Choose another name.", "exists");
}

/** A base from outside the tree may declare the method too, and cannot be looked into. */
async function outsideBases(bench: Workbench, family: readonly Located[]): Promise<LeftReference[]> {
  const left: LeftReference[] = [];
  for (const member of family) {
    const owner = await ownerOf(bench, member);
    if (!owner) continue;
    const { name } = member.symbol;
    const sites = (await bench.sitesIn(owner.path)).filter(({ status }) => status === "external");
    const base = sites.findLast(
      ({ from, kind }) => from.name === owner.name && (kind === "extends" || kind === "implements"),
    );
    if (!base) continue;
    const head = bench.code(member.doc.text.slice(member.symbol.codeStart, member.symbol.nameStart));
    const callsBase = sites.some(({ from, text }) => from.name === member.name && text === name);
    if (mentions(head, "override") || (callsBase && mentions(textIn(member.doc.text, member.symbol), "super"))) {
      throw bench.refusal(`it overrides a method of ${base.text}, which is outside the tree`, "Keep its name.");
    }
    left.push({
      address: addressOf(owner),
      line: base.line,
      reason: `${base.text} is outside the tree, and may call ${name}`,
    });
  }
  return left;
}
