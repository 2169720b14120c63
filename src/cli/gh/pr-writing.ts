// The `gh pr` commands that change something.
import * as proposals from "../../operations/proposals.ts";
import type { Proposal } from "../../universe/proposals/answers.ts";
import { checkOut, deleteBranch } from "./branches.ts";
import { BODY_FLAGS, bodyOf, type Flags, type GhCommand, textOf, usageError } from "./command.ts";
import { noteUrl } from "./pull-request.ts";
import type { Session } from "./session.ts";

const named = ({ name }: Session, { number, title }: Proposal): string => `pull request ${name}#${number} (${title})`;

const messagesOf = (warnings: readonly { message: string }[]): string[] =>
  warnings.map(({ message }) => `! ${message}`);

/** The one of these flags that is set, if any. */
function oneOf(flags: Flags, names: readonly string[]): string | undefined {
  const [first, second] = names.filter((name) => flags[name]);
  if (second)
    throw usageError(`--${first} cannot go with --${second.replace(/[A-Z]/, (one) => `-${one.toLowerCase()}`)}`);
  return first;
}

const create: GhCommand = {
  usage: "pr create",
  alias: "new",
  summary: "Propose a branch",
  flags: [
    "-t, --title <title>",
    ...BODY_FLAGS,
    "-B, --base <branch>",
    "-H, --head <branch>",
    "-d, --draft",
    "-f, --fill",
    "--fill-first",
    "--fill-verbose",
  ],
  run: async (session, flags) => {
    const fill = oneOf(flags, ["fill", "fillFirst", "fillVerbose"]);
    const branch = textOf(flags.head) ?? (await session.currentBranch());
    if (
      session.place.relation === "origin" &&
      !(await session.universe.branches()).some((one) => one.branch === branch)
    )
      throw usageError("The branch has not been pushed", "Push it first: git push -u origin HEAD");
    const { url, warnings } = await session.run(proposals.create, {
      branch,
      target: textOf(flags.base),
      title: textOf(flags.title),
      body: await bodyOf(session, flags),
      fill: fill === undefined ? undefined : fill === "fill" ? "list" : fill === "fillFirst" ? "first" : "all",
      draft: flags.draft === true,
    });
    return { stdout: `${url}\n`, notices: messagesOf(warnings) };
  },
};

const edit: GhCommand = {
  usage: "pr edit [proposal]",
  summary: "Change its title, body or base",
  flags: ["-t, --title <title>", ...BODY_FLAGS, "-B, --base <branch>"],
  run: async (session, flags, [selector]) => {
    const changes = { title: textOf(flags.title), body: await bodyOf(session, flags), target: textOf(flags.base) };
    if (Object.values(changes).every((one) => one === undefined)) throw usageError("Give --title, --body or --base");
    const { url } = await session.run(proposals.edit, {
      ...changes,
      proposal: (await session.proposal(selector)).number,
    });
    return { stdout: `${url}\n` };
  },
};

const ready: GhCommand = {
  usage: "pr ready [proposal]",
  summary: "Mark a draft as ready, or with --undo the reverse",
  flags: ["--undo"],
  run: async (session, { undo }, [selector]) => {
    const proposal = await session.run(proposals.edit, {
      proposal: (await session.proposal(selector)).number,
      draft: undo === true,
    });
    return { notices: [`✓ The ${named(session, proposal)} is ${undo ? "a draft" : "ready for review"}`] };
  },
};

const checkout: GhCommand = {
  usage: "pr checkout <proposal>",
  alias: "co",
  summary: "Go to its branch",
  flags: ["--detach"],
  run: async (session, { detach }, [selector]) => {
    const proposal = await session.proposal(selector);
    await checkOut(session, proposal.branch, detach === true);
    return { notices: [`Switched to ${detach ? "the head of" : "branch"} '${proposal.branch}'`] };
  },
};

const comment: GhCommand = {
  usage: "pr comment [proposal]",
  summary: "Comment on it",
  flags: BODY_FLAGS,
  run: async (session, flags, [selector]) => {
    const body = await bodyOf(session, flags);
    if (!body?.trim()) throw usageError("Give the comment with --body or --body-file");
    const { proposal, note } = await session.run(proposals.comment, {
      proposal: (await session.proposal(selector)).number,
      body,
    });
    return { stdout: `${noteUrl(proposal, note)}\n` };
  },
};

const REVIEWS = new Map([
  ["approve", { operation: proposals.approve, verb: "✓ Approved" }],
  ["requestChanges", { operation: proposals.requestChanges, verb: "+ Requested changes to" }],
  ["comment", { operation: proposals.comment, verb: "- Reviewed" }],
]);

const review: GhCommand = {
  usage: "pr review [proposal]",
  summary: "Approve it, request changes or comment",
  flags: ["-a, --approve", "-r, --request-changes", "-c, --comment", ...BODY_FLAGS],
  run: async (session, flags, [selector]) => {
    const kind = REVIEWS.get(oneOf(flags, [...REVIEWS.keys()]) ?? "");
    if (!kind) throw usageError("Give one of --approve, --request-changes and --comment");
    const body = await bodyOf(session, flags);
    if (!flags.approve && !body?.trim()) throw usageError("This review needs --body or --body-file");
    const { proposal } = await session.run(kind.operation, {
      proposal: (await session.proposal(selector)).number,
      body,
    });
    return { notices: [`${kind.verb} ${named(session, proposal)}`] };
  },
};

const merge: GhCommand = {
  usage: "pr merge [proposal]",
  summary: "Land it now, as one merge revision whatever the method",
  flags: [
    "-m, --merge",
    "-s, --squash",
    "-r, --rebase",
    "--auto",
    "-d, --delete-branch",
    "-t, --subject <text>",
    ...BODY_FLAGS,
    "--match-head-commit <hash>",
  ],
  run: async (session, flags, [selector]) => {
    const method = oneOf(flags, ["merge", "squash", "rebase"]) ?? "merge";
    const proposal = await session.proposal(selector);
    const notices: string[] = [];
    if (proposal.state === "landed") notices.push(`! The ${named(session, proposal)} was already merged`);
    else {
      const subject = textOf(flags.subject) ?? `${proposal.title} (#${proposal.number})`;
      const { warnings } = await session.run(proposals.land, {
        proposal: proposal.number,
        intent: `${subject}\n\n${(await bodyOf(session, flags)) ?? ""}`,
        revision: textOf(flags.matchHeadCommit),
      });
      const standing = warnings.filter(({ code }) => code !== "pending" || !flags.deleteBranch);
      notices.push(`✓ Merged ${named(session, proposal)}`, ...messagesOf(standing));
      if (method !== "merge")
        notices.push(`! cosm does not ${method}: it landed as one merge, which keeps its revisions`);
    }
    return { notices: flags.deleteBranch ? [...notices, await deleteBranch(session, proposal.number)] : notices };
  },
};

function changingState(usage: string, state: "open" | "closed", flags: string[]): GhCommand {
  const [operation, verb] = state === "open" ? [proposals.reopen, "Reopened"] : [proposals.close, "Closed"];
  return {
    usage,
    summary: state === "open" ? "Open it again" : "Close it without landing",
    flags: ["-c, --comment <text>", ...flags],
    run: async (session, { comment: body, deleteBranch: deletes }, [selector]) => {
      const proposal = await session.proposal(selector);
      if (proposal.state === state) return { notices: [`! The ${named(session, proposal)} is already ${state}`] };
      if (body && proposal.state !== "landed")
        await session.run(proposals.comment, { proposal: proposal.number, body: String(body) });
      await session.run(operation, { proposal: proposal.number });
      return {
        notices: [
          `✓ ${verb} ${named(session, proposal)}`,
          ...(deletes ? [await deleteBranch(session, proposal.number)] : []),
        ],
      };
    },
  };
}

export const writingCommands = [
  create,
  edit,
  ready,
  checkout,
  comment,
  review,
  merge,
  changingState("pr close <proposal>", "closed", ["-d, --delete-branch"]),
  changingState("pr reopen <proposal>", "open", []),
];
