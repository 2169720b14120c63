import type * as z from "zod";
import type { Shelved } from "../../model/git-shapes.ts";
import type { Branch } from "../../model/shapes.ts";
import { brief, plural, someOf } from "../../model/text.ts";
import type { status } from "../../operations/status.ts";
import { colours, columns } from "../terminal.ts";
import { changeLines, distanceText, firstLine, overlapText } from "./changes.ts";
import { flagLines, stateText } from "./verification.ts";

function section(title: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", colours.bold(title), ...lines] : [];
}

export function shelvedLines(shelved: readonly Shelved[], indent = ""): string[] {
  return columns(
    shelved.map(({ revision, agent_id, intent, branch, paths }) => [
      colours.yellow(brief(revision)),
      agent_id,
      firstLine(intent),
      colours.dim(`${someOf(paths)} on ${branch}`),
    ]),
    indent,
  );
}

function gitLines({ git }: z.output<typeof status.output>): string[] {
  return [
    git?.under_way && `git ${git.under_way} is under way, and cosm changes no file until it ends.`,
    git?.pending && `${plural(git.pending, "revision")} not in git yet (git commit, or cosm git commit)`,
    git?.incoming && `${plural(git.incoming, "revision")} to take in (cosm sync)`,
  ].flatMap((line) => line || []);
}

export function statusLines(answer: z.output<typeof status.output>): string[] {
  const { universe, branch, revision, changes, overlaps, held_back, conflicts, syncing } = answer;
  const distance = distanceText(answer);
  return [
    `${universe} on ${colours.bold(branch)} at ${colours.yellow(brief(revision))}${distance ? ` (${distance})` : ""} · ${stateText({ state: answer.state })}`,
    ...flagLines(answer.flags),
    ...(answer.server ? [colours.dim(`On ${answer.server}`)] : []),
    ...(answer.only ? [colours.dim(`Only ${someOf(answer.only)} on disk (cosm widen)`)] : []),
    ...gitLines(answer),
    ...(syncing
      ? [
          `A sync is under way. ${conflicts.length > 0 ? "Settle its conflicts" : "Finish it with cosm sync"}, or give it up: cosm sync --abort`,
        ]
      : []),
    ...(changes.length === 0 ? ["No unrecorded changes."] : []),
    ...section(
      "Conflicts (cosm resolve)",
      conflicts.map(({ address, reason }) => `  ${colours.red(address)}: ${reason}`),
    ),
    ...section("Unrecorded changes (cosm commit -m INTENT)", changeLines(changes)),
    ...section(
      "Files held back on an older revision (cosm sync)",
      held_back.map(({ path, reason }) => `  ${path}: ${reason}`),
    ),
    ...section("Shelved, since git took them off the disk (cosm git unshelve)", shelvedLines(answer.shelved, "  ")),
    ...section(
      "Others are working on the same code",
      overlaps.map((overlap) => `  ${overlapText(overlap)}`),
    ),
  ];
}

/** As a tree: a branch is indented under the one that it is stacked on. */
export function branchLines({ current, branches }: { current: string; branches: Branch[] }): string[] {
  const depthOf = ({ parent }: Branch): number => {
    const below = branches.find(({ branch }) => branch === parent);
    return below ? depthOf(below) + 1 : 0;
  };
  return columns(
    branches.map((one) => {
      const name = `${"  ".repeat(depthOf(one))}${one.branch}`;
      return [
        one.branch === current ? colours.green(`* ${name}`) : `  ${name}`,
        colours.yellow(brief(one.revision)),
        one.agent_id,
        colours.dim(distanceText(one)),
      ];
    }),
  );
}
