import { resolve } from "node:path";
import { git } from "../../git/program.ts";
import { type GhCommand, linesText, row, textOf } from "./command.ts";
import { type Fields, JSON_FLAGS, jsonReply } from "./json.ts";
import { nameParts } from "./pull-request.ts";
import { REMOTE_PREFIX, type Session } from "./session.ts";

const urlOf = ({ place }: Session): string => REMOTE_PREFIX + place.address;

const FIELDS: Fields<Session> = {
  defaultBranchRef: ({ trunk }) => ({ name: trunk }),
  description: () => "",
  isArchived: () => false,
  isFork: () => false,
  name: ({ name }) => nameParts(name).name,
  nameWithOwner: ({ name }) => name,
  owner: ({ name }) => ({ id: nameParts(name).owner, login: nameParts(name).owner }),
  parent: () => null,
  url: urlOf,
};

async function readmeLines({ universe }: Session, branch: string): Promise<string[]> {
  const files = await universe.listFiles({ revision: await universe.revisionOf({ revision: "HEAD", branch }) });
  const readme = files.find(({ path, kind }) => /^readme(\.\w+)?$/i.test(path) && kind !== "submodule");
  return readme ? ["--", Buffer.concat(await universe.readContents({ hashes: [readme.hash] })).toString()] : [];
}

const view: GhCommand = {
  usage: "repo view [repository]",
  summary: "Show a universe's name and README",
  flags: ["-b, --branch <branch>", ...JSON_FLAGS],
  run: async (session, flags) =>
    (await jsonReply(flags, FIELDS, session)) ?? {
      stdout: linesText([
        row("name:", session.name),
        row("description:", ""),
        ...(await readmeLines(session, textOf(flags.branch) ?? session.trunk)),
      ]),
    },
};

const clone: GhCommand = {
  usage: "repo clone <repository> [directory] [gitflags...]",
  summary: "Make a git clone of a universe. Flags for git go after --",
  flags: [],
  run: async (session, _flags, [, ...rest]) => {
    const hasFolder = rest[0]?.startsWith("-") === false;
    const [folder = "", ...gitFlags] = hasFolder ? rest : [nameParts(session.name).name, ...rest];
    await git(session.cwd, ["clone", ...gitFlags, "--", urlOf(session), folder]);
    return { notices: [`Cloned into ${resolve(session.cwd, folder)}`] };
  },
};

/** Agents ask this before anything else, and give up if it fails. */
const authStatus: GhCommand = {
  usage: "auth status",
  summary: "Say who acts, and in which universe",
  flags: [],
  run: async ({ agent, name }) => ({
    stdout: `Acting as ${agent} in the cosm universe ${name}. GitHub is not reached.\n`,
  }),
};

export const repoCommands = [view, clone, authStatus];
