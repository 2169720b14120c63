// What the word under the cursor is, going by the table of commands.
import type { CommandSpec, Flag } from "../command.ts";

export interface Candidate {
  text: string;
  about: string;
}

export interface Place {
  /** What the grammar itself offers there: commands, flags or a fixed choice. */
  fixed: Candidate[];
  /** The name of the argument or flag value that the word is, as help writes it. */
  slot?: string;
  command?: string;
  /** What comes before the value in a word such as `--rev=main`. */
  lead: string;
  folder: string;
}

const namesOf = ({ flags }: Flag): string[] => flags.split(/[, ]+/).filter((word) => word.startsWith("-"));
const slotOf = (text: string): string | undefined => /[<[](.+?)(\.\.\.)?[>\]]/.exec(text)?.[1];

function valuePlace(slot: string | undefined): Pick<Place, "fixed" | "slot"> {
  return slot?.includes("|") ? { fixed: slot.split("|").map((text) => ({ text, about: "" })) } : { fixed: [], slot };
}

/** `words` are those after `cosm`, up to the cursor. */
export function placeOf(
  words: readonly string[],
  commands: readonly CommandSpec[],
  everywhere: readonly Flag[],
): Place {
  const grammar = commands.map((spec) => {
    const parts = spec.usage.split(" ");
    return { spec, name: parts.filter((part) => !slotOf(part)), slots: parts.filter(slotOf) };
  });
  const plain: string[] = [];
  const current = (): (typeof grammar)[number] | undefined =>
    grammar.find(({ name }) => name.every((word, at) => plain[at] === word));
  const flags = (): Flag[] => [...(current()?.spec.flags ?? []), ...everywhere];
  const slotAfter = (name: string): string | undefined =>
    slotOf(flags().find((flag) => namesOf(flag).includes(name))?.flags ?? "");

  let folder = ".";
  let awaited: { name: string; slot: string } | undefined;
  for (const word of words.slice(0, -1)) {
    if (awaited?.name === "-C") folder = word;
    const slot = !awaited && slotAfter(word);
    if (!awaited && !word.startsWith("-")) plain.push(word);
    awaited = slot ? { name: word, slot } : undefined;
  }

  const typed = words.at(-1) ?? "";
  const found = current();
  const base = { lead: "", folder, command: found?.name.join(" ") };
  if (awaited) return { ...base, ...valuePlace(awaited.slot) };
  const [, joined] = /^(--[^=]+)=/.exec(typed) ?? [];
  if (joined) return { ...base, lead: `${joined}=`, ...valuePlace(slotAfter(joined)) };
  if (typed.startsWith("-")) {
    const named = flags().map((flag) => ({ text: namesOf(flag).at(-1) ?? "", about: flag.help }));
    return { ...base, fixed: [...named, { text: "--help", about: "show help" }] };
  }
  if (found) {
    const last = found.slots.at(-1);
    const slot = found.slots[plain.length - found.name.length] ?? (last?.includes("...") ? last : "");
    return { ...base, ...valuePlace(slotOf(slot)) };
  }
  const next = grammar.filter(({ name }) => plain.every((word, at) => name[at] === word));
  const fixed = next.map(({ name, spec }) => ({
    text: name[plain.length] ?? "",
    about: name.length === plain.length + 1 ? spec.summary : spec.group,
  }));
  return { ...base, fixed };
}
