import { randomUUID } from "node:crypto";
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import * as z from "zod";
import { nearest } from "../graph/lookup.ts";
import { CosmError } from "../model/errors.ts";
import { DEFAULT_SETTINGS, type Settings } from "../model/settings.ts";
import { type Problem, problemSchema, warningSchema } from "../model/shapes.ts";
import { flush, flushFolder } from "../workspace/disk.ts";
import { noticeWorktrees } from "../workspace/git/worktrees.ts";
import { init as initFolder } from "../workspace/init.ts";
import { materialize as writeRevision } from "../workspace/materialize.ts";
import { rootsOfWorkspaces } from "../workspace/others.ts";
import { acting, revisionInput } from "./common.ts";
import { defineOperation } from "./operation.ts";

/** Reads a setting as it is typed: a whole number, a list with commas, or text. */
function settingOf(key: string, text: string): Partial<Settings> {
  const current = DEFAULT_SETTINGS[keyOf(key)];
  if (typeof current === "string") return { [keyOf(key)]: text };
  if (typeof current === "boolean") {
    const value = z.stringbool().safeParse(text.trim()).data;
    if (value !== undefined) return { [keyOf(key)]: value };
    throw new CosmError("usage", `${key} is true or false, not ${JSON.stringify(text)}`, `Its default is ${current}.`);
  }
  if (Array.isArray(current))
    return {
      [keyOf(key)]: text
        .split(",")
        .map((item) => item.trim())
        .filter(Boolean),
    };
  if (/^[1-9]\d{0,14}$/.test(text.trim())) return { [keyOf(key)]: Number(text) };
  throw new CosmError(
    "usage",
    `${key} is a whole number above 0, not ${JSON.stringify(text)}`,
    `Its default is ${current}.`,
  );
}

function keyOf(key: string): keyof Settings {
  const keys = Object.keys(DEFAULT_SETTINGS) as (keyof Settings)[];
  const found = keys.find((one) => one === key.toLowerCase());
  if (found) return found;
  const [near] = nearest(key, keys, String);
  throw new CosmError(
    "usage",
    `No setting named ${key}`,
    near ? `Did you mean ${near}?` : `The settings are ${keys.join(", ")}.`,
  );
}

export const init = defineOperation({
  name: "init",
  description: "Record this folder as a new universe, honouring .gitignore; or restore one from a backup.",
  needs: "nothing",
  readOnly: false,
  input: z.object({
    name: z.string().trim().min(1).optional().describe("The folder's name by default"),
    from: z.string().min(1).optional().describe("A file that backup made"),
    set: z.array(z.string().regex(/=/, "expected KEY=VALUE")).optional().describe("Settings, as KEY=VALUE"),
  }),
  output: z.object({
    universe: z.string(),
    revision: z.string(),
    files: z.number(),
    symbols: z.number(),
    edges: z.number(),
    warnings: z.array(warningSchema),
  }),
  handler: async ({ name, from, set }, { agent, cwd, onProgress }) => {
    const settings = set?.map((pair) => settingOf(pair.slice(0, pair.indexOf("=")), pair.slice(pair.indexOf("=") + 1)));
    return initFolder(cwd, {
      agent,
      name,
      from: from && resolve(cwd, from),
      settings: settings && Object.assign({}, ...settings),
      onProgress,
    });
  },
});

export const materialize = defineOperation({
  name: "materialize",
  description: "Write a revision's files into a new folder.",
  needs: "workspace",
  readOnly: true,
  input: z.object({ dir: z.string().min(1), rev: revisionInput.default("HEAD") }),
  output: z.object({ revision: z.string(), files: z.number(), path: z.string() }),
  handler: async ({ dir, rev }, { universe, workspace, cwd, onProgress }) => {
    const revision = await universe.revisionOf({ revision: rev, branch: await workspace.branch() });
    const path = resolve(cwd, dir);
    return { revision, files: await writeRevision(universe, revision, path, onProgress), path };
  },
});

export const config = defineOperation({
  name: "config",
  description: "List the universe's settings, or read or change one.",
  needs: "universe",
  readOnly: false,
  input: z.object({ key: z.string().optional(), value: z.string().optional() }),
  output: z.object({
    settings: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())])),
  }),
  handler: async ({ key, value }, context) => {
    if (key !== undefined && value !== undefined)
      await context.universe.configure({ ...acting(context), settings: settingOf(key, value) });
    const { settings } = await context.universe.info();
    return { settings: key === undefined ? { ...settings } : { [keyOf(key)]: settings[keyOf(key)] } };
  },
});

export const fsck = defineOperation({
  name: "fsck",
  description: "Check every hash and link, and the index against a rebuild.",
  needs: "universe",
  readOnly: false,
  input: z.object({ repair: z.boolean().optional().describe("Rebuild what is derived") }),
  output: z.object({ ok: z.boolean(), problems: z.array(problemSchema), repaired: z.array(problemSchema) }),
  handler: async (input, { universe }) => {
    const { problems, repaired } = await universe.fsck(input);
    return { ok: problems.length === 0, problems, repaired };
  },
});

const KEEP_DAYS = 14;

export const gc = defineOperation({
  name: "gc",
  description: "Delete what no branch, workspace or recent operation needs, and give the space back.",
  needs: "workspace",
  readOnly: false,
  input: z.object({
    keepDays: z.number().nonnegative().default(KEEP_DAYS).describe("How long operations stay undoable"),
    force: z.boolean().optional().describe("Keep fewer days than the default though other machines have workspaces"),
  }),
  output: z.object({
    removed: z.record(z.string(), z.number()),
    bytes_before: z.number().describe("0 for a universe on a server"),
    bytes_after: z.number(),
    warnings: z.array(warningSchema),
  }),
  handler: async ({ keepDays, force }, { universe, workspace }) => {
    const size = (): number =>
      (workspace.attachment ? [] : ["", "-wal"]).reduce(
        (sum, suffix) => sum + (statSync(workspace.universeFile + suffix, { throwIfNoEntry: false })?.size ?? 0),
        0,
      );
    await workspace.branch();
    await noticeWorktrees(workspace);
    const roots = await rootsOfWorkspaces(workspace);
    const before = size();
    // What another machine's workspace needs cannot be asked. It is recent, unless that has long been idle.
    const isHeld =
      !force && keepDays < KEEP_DAYS && (await universe.workspaces()).some(({ path }) => !isAbsolute(path));
    const message = `Kept ${KEEP_DAYS} days, which workspaces on other machines may need. To keep fewer, add --force`;
    const removed = await universe.gc({ keepDays: isHeld ? KEEP_DAYS : keepDays, roots });
    return { removed, bytes_before: before, bytes_after: size(), warnings: isHeld ? [{ code: "kept", message }] : [] };
  },
});

/** A server's word on what it has sent is not enough. */
async function problemsIn(file: string): Promise<Problem[]> {
  const copy = await (await import("../universe/local.ts")).openLocalUniverse(file);
  return (await copy.fsck({ skipIndex: true }).finally(() => copy.close())).problems;
}

export const backup = defineOperation({
  name: "backup",
  description: "Write the whole universe to one file, while others go on working.",
  needs: "workspace",
  readOnly: true,
  input: z.object({ file: z.string().min(1) }),
  output: z.object({ file: z.string(), bytes: z.number() }),
  handler: async (input, { universe, workspace, cwd }) => {
    const file = resolve(cwd, input.file);
    if (existsSync(file))
      throw new CosmError("exists", `${file} exists`, "Give a new file: cosm never writes over a backup.");
    if (!existsSync(dirname(file)))
      throw new CosmError("not_found", `${dirname(file)} is not a folder`, "Make it first.");
    // Under its own name only once it is whole, so that a killed backup cannot pass for one.
    const partial = `${file}.partial-${randomUUID().slice(0, 8)}`;
    try {
      await universe.backup({ file: partial });
      flush(partial, "r+");
      renameSync(partial, file);
    } finally {
      rmSync(partial, { force: true });
    }
    flushFolder(dirname(file));
    const [problem] = workspace.attachment
      ? await problemsIn(file)
      : (await universe.fsck({ skipIndex: true })).problems;
    if (problem) {
      const hint = "Keep your older backups. See cosm fsck, and docs/storage.md for what to do.";
      throw new CosmError("damaged", `${file} was written, but cannot be restored: ${problem.message}`, hint);
    }
    return { file, bytes: statSync(file).size };
  },
});
