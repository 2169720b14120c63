// Reading and changing whole files. A change is sent to the write path as a commit, and the folder then follows it.
import * as z from "zod";
import { CosmError } from "../../model/errors.ts";
import { type Entry, isRegular, isWithin } from "../../model/files.ts";
import { sha256 } from "../../model/hash.ts";
import { clipped, linesOf, plural, textOf } from "../../model/text.ts";
import { intentInput } from "../../operations/common.ts";
import { writtenReply } from "../../operations/tools/writing-tools.ts";
import { isCredential } from "../../verify/sandbox/credentials.ts";
import { statOf } from "../../workspace/disk.ts";
import { diskPath } from "../../workspace/disk-names.ts";
import { bytesOf } from "../../workspace/follow.ts";
import { takeLeases } from "../leases.ts";
import type { Sitting } from "../sitting.ts";
import { readablePath, writablePath } from "./paths.ts";
import { replaceText } from "./replace-text.ts";
import { type AgentTool, agentTool } from "./tool.ts";

const FILES_PER_PAGE = 200;
const PAGE_CHARACTERS = 12_000;

const pathInput = z.string().min(1).describe("From the project's root");

async function entryAt({ workspace }: Sitting, path: string): Promise<Entry> {
  const { wanted } = await workspace.current(async (ledger) => ledger.file(path));
  const kind = wanted?.kind;
  if (isRegular(wanted)) return wanted;
  const message = kind ? `${path} is a ${kind}` : `No file named ${path}`;
  throw new CosmError(kind ? "invalid" : "not_found", message, "See what there is with list.");
}

async function textAt(sitting: Sitting, path: string): Promise<{ entry: Entry; text: string }> {
  const entry = await entryAt(sitting, path);
  const text = textOf(await bytesOf(sitting.universe, entry));
  if (text !== undefined && !text.includes("\0")) return { entry, text };
  throw new CosmError("invalid", `${path} is not UTF-8 text`, "It cannot be read or patched here.");
}

const list = agentTool({
  name: "list",
  description: "List the project's files.",
  effect: "reads",
  input: z.object({ path: z.string().optional().describe("A folder"), offset: z.number().int().min(0).default(0) }),
  run: async ({ path = "", offset }, sitting) => {
    const folder = path.replace(/^\.(\/|$)|\/+$/g, "");
    const files = await sitting.universe.listFiles({ revision: await sitting.head() });
    const paths = files.map((file) => file.path).filter((one) => isWithin(one, folder) && !isCredential(one));
    const next = offset + FILES_PER_PAGE;
    return [
      plural(paths.length, "file"),
      ...paths.slice(offset, next),
      next < paths.length && `Ask again with offset ${next}.`,
    ];
  },
});

const read = agentTool({
  name: "read",
  description: "Read a file. For a symbol, show and context cost less.",
  effect: "reads",
  input: z.object({ path: pathInput, line: z.number().int().min(1).default(1).describe("The first line to read") }),
  run: async ({ path: given, line }, sitting) => {
    const path = readablePath(given);
    const lines = linesOf((await textAt(sitting, path)).text);
    let [page, last] = ["", line - 1];
    while (last < lines.length && page.length < PAGE_CHARACTERS) page += lines[last++];
    return [`${path}, lines ${line}-${last} of ${lines.length}:`, page];
  },
});

interface FileWrite {
  path: string;
  intent: string;
  base?: Entry;
  /** Without it, the file is deleted. */
  text?: string;
}

async function record(sitting: Sitting, { path, intent, base, text }: FileWrite): ReturnType<AgentTool["run"]> {
  const { run, universe, workspace, entries } = sitting;
  if (base) await takeLeases(sitting, [path], clipped(intent));
  const bytes = text === undefined ? undefined : Buffer.from(text);
  const entry = bytes && { kind: base?.kind ?? "file", hash: sha256(bytes) };
  const receipt = await universe.write({
    agent: run.agent_id,
    // The same after a kill, so that a server which has it already does not apply it again.
    requestId: `${run.run_id}-${entries.filter(({ message }) => message).length}`,
    at: { branch: run.branch, files: [{ path, base, entry, bytes }] },
    operation: "patch",
    intent,
    lineage: run.lineage,
    // It is made on the head's own text, so it is no old buffer even where it takes a change back.
    options: { revert: true },
    action: { type: "commit", targets: [] },
  });
  await workspace.current(async () => {});
  return writtenReply({ ...receipt, dry_run: false }).lines;
}

const patch = agentTool({
  name: "patch",
  description: "Replace one piece of text in a file. For files without symbols, and for text between symbols.",
  effect: "writes",
  input: z.object({
    path: pathInput,
    replace: z.string().min(1).describe("Text that occurs once in the file, exactly"),
    with: z.string(),
    intent: intentInput,
  }),
  run: async (input, sitting) => {
    const path = writablePath(sitting, input.path);
    const { entry: base, text: old } = await textAt(sitting, path);
    const text = replaceText(path, old, input.replace, input.with);
    return record(sitting, { path, intent: input.intent, base, text });
  },
});

const create = agentTool({
  name: "create",
  description: "Make a new file. Refused if it exists.",
  effect: "writes",
  input: z.object({ path: pathInput, text: z.string(), intent: intentInput }),
  run: async ({ path: given, ...input }, sitting) => {
    const { workspace } = sitting;
    const { wanted } = await workspace.current(async (ledger) => ledger.file(readablePath(given)));
    const path = writablePath(sitting, given);
    if (wanted || statOf(diskPath(workspace.location.root, path)))
      throw new CosmError("exists", `${path} exists`, "Nothing was written. Change it with patch, edit or apply.");
    return record(sitting, { ...input, path });
  },
});

const remove = agentTool({
  name: "delete",
  description: "Delete a file.",
  effect: "writes",
  input: z.object({ path: pathInput, intent: intentInput }),
  run: async ({ path: given, intent }, sitting) => {
    const path = writablePath(sitting, given);
    return record(sitting, { path, intent, base: await entryAt(sitting, path) });
  },
});

export const fileTools: readonly AgentTool[] = [list, read, patch, create, remove];
