import { isMap, isNode, isScalar, isSeq, type Pair, parseDocument } from "yaml";
import { skipSpaceBack } from "../../parsing/lines.ts";
import { type Setting, VARIABLE } from "./settings.ts";

function pairsOf(node: unknown): Pair[] {
  return isMap(node) ? node.items : [];
}

const keyOf = ({ key }: Pair): string => (isScalar(key) ? String(key.value) : "");

const childOf = (node: unknown, key: string): unknown => pairsOf(node).find((pair) => keyOf(pair) === key)?.value;

export function composeSettings(text: string): Setting[] {
  // YAML's parser knows no lone carriage return. A line feed in its place leaves every offset as it is.
  const { contents } = parseDocument(text.replace(/\r(?!\n)/g, "\n"), { uniqueKeys: false });
  const shared = pairsOf(contents).filter((pair) => keyOf(pair).startsWith("x-"));
  return [...pairsOf(childOf(contents, "services")), ...shared].flatMap((pair) => {
    const lists = [childOf(pair.value, "environment"), childOf(childOf(pair.value, "build"), "args")];
    // A block that services share by an anchor may be the list of variables itself.
    const bare = shared.includes(pair) ? settingsOf(text, pair.value).filter(({ name }) => !/[a-z]/.test(name)) : [];
    return [...lists.flatMap((list) => settingsOf(text, list)), ...bare].map((one) => ({ ...one, owner: keyOf(pair) }));
  });
}

function settingsOf(text: string, list: unknown): Setting[] {
  const entries = isSeq(list)
    ? list.items.map((item) => [item, item])
    : pairsOf(list).map(({ key, value }) => [key, value ?? key]);
  return entries.flatMap(([first, last]): Setting[] => {
    if (!isScalar(first) || !first.range || !isNode(last) || !last.range) return [];
    const [name = ""] = String(first.value).split("=", 1);
    const end = Math.max(first.range[1], skipSpaceBack(text, last.range[1]));
    return VARIABLE.test(name) ? [{ name, start: first.range[0], end }] : [];
  });
}
