// The candidates for the word under the cursor.
import { homedir } from "node:os";
import { resolve } from "node:path";
import { HOST_NAMES } from "../../hosts/names.ts";
import { DEFAULT_SETTINGS } from "../../model/settings.ts";
import { brief } from "../../model/text.ts";
import type { Query } from "../../universe/requests.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Invocation } from "../command.ts";
import { GLOBAL_FLAGS, listedCommands, withAliases } from "../program.ts";
import { type Candidate, type Place, placeOf } from "./place.ts";

const MOST_SYMBOLS = 1000;
const MOST_REVISIONS = 20;

type Source = (workspace: Workspace, query: Query & { prefix: string; cwd: string }) => Promise<Candidate[]>;

const symbols: Source = async (workspace, { agent, prefix, cwd }) => {
  // An address may be typed from the current folder, and is completed as it was typed.
  const rooted = prefix.includes("#") ? workspace.fromRoot(prefix, cwd) : prefix;
  const at = await workspace.standpoint();
  const names = await workspace.universe.symbolNames({ agent, at, prefix: rooted, limit: MOST_SYMBOLS });
  return names.map(({ text, kind, path }) => ({
    text: prefix + text.slice(rooted.length),
    about: `${kind} in ${path}`,
  }));
};

const leased: Source = async ({ universe }, { prefix }) =>
  (await universe.listLeases()).map(({ address, agent_id }) => ({
    text: address.startsWith(prefix) ? address : address.slice(address.indexOf("#") + 1),
    about: `held by ${agent_id}`,
  }));

const holders: Source = async ({ universe }) =>
  (await universe.listLeases()).map(({ agent_id }) => ({ text: agent_id, about: "holds a lease" }));

const branches: Source = async ({ universe }) =>
  (await universe.branches()).map(({ branch, revision }) => ({ text: branch, about: `at ${brief(revision)}` }));

const revisions: Source = async (workspace, query) => {
  const at = { branch: await workspace.branch() };
  const log = await workspace.universe.log({ agent: query.agent, at, limit: MOST_REVISIONS });
  return [
    ...(await branches(workspace, query)),
    ...log.map(({ revision, intent }) => ({ text: brief(revision), about: intent })),
  ];
};

const workspaces: Source = async ({ universe }) =>
  (await universe.workspaces()).map(({ workspace, path }) => ({ text: workspace, about: path }));

const molecules: Source = async ({ universe }) =>
  (await universe.molecules({})).map(({ molecule, state, title }) => ({ text: molecule, about: `${state}: ${title}` }));

const formulas: Source = async ({ location }) =>
  (await import("../../fleet/formulas/find.ts"))
    .listFormulas(location.root)
    .map(({ name, description }) => ({ text: name, about: description }));

const settings: Source = async () => Object.keys(DEFAULT_SETTINGS).map((text) => ({ text, about: "" }));

const SOURCES: readonly [RegExp, Source][] = [
  [/^lease (renew|release|break) symbols$/, leased],
  [/^workspace remove name$/, workspaces],
  [/^config key$/, settings],
  [/ (symbols?|targets?)$|^path (from|to)$/, symbols],
  [/ branch$/, branches],
  [/ revisions?$/, revisions],
  [/ agent$/, holders],
  [/ molecules?$/, molecules],
  [/ formula$/, formulas],
];

const TAKES_FILES =
  / (paths?|targets?|file|formula|dir|repo|backup|base|ours|theirs)$|^path (from|to)$|^lease acquire symbols$/;

async function forSlot(place: Place, prefix: string, { agent, cwd: start }: Invocation): Promise<Candidate[]> {
  if (place.slot === "host") return HOST_NAMES.map((text) => ({ text, about: "" }));
  const [, source] = SOURCES.find(([pattern]) => pattern.test(`${place.command} ${place.slot}`)) ?? [];
  if (!source) return [];
  const cwd = resolve(start, place.folder.replace(/^~(?=\/|$)/, homedir()));
  const workspace = await (await import("../../workspace/workspace.ts")).Workspace.open(cwd);
  return source(workspace, { agent, prefix, cwd }).finally(() => workspace.close());
}

export async function completions(
  words: readonly string[],
  invocation: Invocation,
): Promise<{ files: boolean; candidates: Candidate[] }> {
  const place = placeOf(words, withAliases(listedCommands), GLOBAL_FLAGS);
  const prefix = (words.at(-1) ?? "").slice(place.lead.length);
  // Pressing Tab outside a workspace is no error.
  const all = [...place.fixed, ...(await forSlot(place, prefix, invocation).catch(() => []))];
  const fitting = all.filter(({ text }) => text.startsWith(prefix) && !/\p{Cc}/u.test(text));
  return {
    files: TAKES_FILES.test(`${place.command} ${place.slot}`),
    candidates: [...new Map(fitting.map(({ text, about }) => [text, about]))].map(([text, about]) => ({
      text: place.lead + text,
      about: about.replace(/\p{Cc}.*/su, ""),
    })),
  };
}
