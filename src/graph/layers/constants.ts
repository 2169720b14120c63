// Fills in the constants that a string is built from, wherever they are declared.
import type { Name, Text, Value } from "../../syntax/layers/form.ts";
import { valuesKey } from "./keys.ts";
import type { Keys, TreeFacts } from "./tree-facts.ts";

/** Stands for a part of a string that is not known. */
export const HOLE = "\0";

const DEEPEST = 4;
const LONGEST = 50_000;

export async function constantOf(
  tree: TreeFacts,
  path: string,
  name: Name,
  keys: Keys,
): Promise<(Value & { path: string }) | undefined> {
  const target = await tree.targetOf(path, name, keys);
  if (!target) return undefined;
  keys.add(valuesKey(target.path));
  const values = ((await tree.of(target.path))?.values ?? []).filter(
    ({ place, field }) => field === target.field && (place === target.name || place.startsWith(`${target.name}.`)),
  );
  const [value] = values;
  const isSettled = values.every(({ text }) => JSON.stringify(text) === JSON.stringify(value?.text));
  return value && isSettled ? { ...value, path: target.path } : undefined;
}

/** `args` are for the parameters of the function that the text is in. */
export async function spell(
  tree: TreeFacts,
  path: string,
  text: Text,
  keys: Keys,
  args: readonly string[] = [],
  depth = 0,
): Promise<string> {
  let spelled = "";
  for (const piece of text) {
    if (typeof piece === "string") spelled += piece;
    else if (piece === null || spelled.length > LONGEST) spelled += HOLE;
    else if ("parameter" in piece) spelled += args[piece.parameter] ?? HOLE;
    else {
      const value = depth < DEEPEST ? await constantOf(tree, path, piece, keys) : undefined;
      spelled += value ? await spell(tree, value.path, value.text, keys, [], depth + 1) : HOLE;
    }
  }
  return spelled;
}
