// Several agents and a person may have unrecorded work in one file. This takes out one agent's.
import { DEFAULT_SETTINGS } from "../../model/settings.ts";
import { bytesIn, type Content, contentOf, type Desk, type Step, stepsInFlight } from "./desk.ts";

type Change = Pick<Step, "path" | "before" | "after">;

/** `onto` with the change made in it. Where the two conflict the change's side is taken. */
export async function replay(
  { path, before, after }: Change,
  onto: Content,
): Promise<{ content: Content; isClean: boolean }> {
  if (onto === before || onto === after) return { content: after, isClean: true };
  if (before === after) return { content: onto, isClean: true };
  if (after === null || onto === null) return { content: after, isClean: false };
  const { mergeFile } = await import("../../merge/merge-file.ts");
  let isClean = true;
  const prefer = (): "theirs" => {
    isClean = false;
    return "theirs";
  };
  const { bytes } = await mergeFile({
    path,
    base: bytesIn(before),
    ours: bytesIn(onto),
    theirs: bytesIn(after),
    prefer,
  });
  return { content: contentOf(bytes), isClean };
}

/** Whether `content` has the change in it, whatever else it has. */
export async function includes(content: Content, change: Change): Promise<boolean> {
  const replayed = await replay(change, content);
  return replayed.isClean && replayed.content === content;
}

/** A change that builds on another's unrecorded lines cannot be had without them. Its symbols then come whole. */
async function withStep(recorded: Content, step: Change): Promise<Content> {
  const { content, isClean } = await replay(step, recorded);
  if (isClean) return content;
  const [{ documentOf }, { diffSymbols, otherTextChanged }, { pickChanges }] = await Promise.all([
    import("./touched.ts"),
    import("../../merge/changes.ts"),
    import("../../merge/pick.ts"),
  ]);
  const open = (one: Content): ReturnType<typeof documentOf> =>
    documentOf(step.path, one, DEFAULT_SETTINGS["limits.parse_bytes"]);
  const [base, before, after] = [await open(recorded), await open(step.before), await open(step.after)];
  if (!base || !before || !after || after.outline.errors.length > base.outline.errors.length) return content;
  const namesOf = (change: Awaited<ReturnType<typeof diffSymbols>>[number]): string[] =>
    [change.before, change.after].flatMap((side) => side?.symbol.qualifiedName ?? []);
  const own = new Set((await diffSymbols([{ before, after }])).flatMap(namesOf));
  const isOwn = (change: Parameters<typeof namesOf>[0]): boolean => namesOf(change).some((name) => own.has(name));
  return contentOf(Buffer.from(await pickChanges(base, after, isOwn, otherTextChanged({ before, after }))));
}

/** The recorded file with only these steps made in it, as far as the disk still has them. */
export async function ownPart(steps: readonly Change[], recorded: Content, disk: Content): Promise<Content> {
  const last = steps.at(-1);
  if (!last || (disk === null && last.after !== null)) return recorded;
  if (last.after === null) return disk === null ? null : recorded;
  // Nothing of a new file can be recorded without the rest of it.
  if (recorded === null) return last.after === disk || steps[0]?.before !== null ? disk : last.after;
  let part: Content = recorded;
  for (const step of steps) part = await withStep(part, step);
  const { path } = last;
  if (disk === last.after || (await includes(disk, { path, before: recorded, after: part }))) return part;
  // Some of it has been undone or reformatted since. What counts is what the disk now has in its place.
  const { content: without } = await replay({ path, before: part, after: recorded }, disk);
  return withStep(recorded, { path, before: without, after: disk });
}

/** A file before a tool, with what other edit tools have done to it while that ran. Those changes are not its own. */
export async function withEditsMeanwhile(desk: Desk, path: string, before: Content, disk: Content): Promise<Content> {
  let content = before;
  for (const step of stepsInFlight(desk))
    if (step.path === path && (await includes(disk, step))) content = (await replay(step, content)).content;
  return content;
}
