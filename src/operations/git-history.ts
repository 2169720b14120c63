import { resolve } from "node:path";
import * as z from "zod";
import type { Repository } from "../git/repository.ts";
import { warningSchema } from "../model/shapes.ts";
import { defineOperation } from "./operation.ts";

const repo = z.string().min(1).describe("The folder of a git repository, bare or not");

async function repositoryAt(cwd: string, folder: string): Promise<Repository> {
  return (await import("../git/repository.ts")).openRepository(resolve(cwd, folder), { isTop: true });
}

export const gitImport = defineOperation({
  name: "git.import",
  description:
    "Bring in a git repository's history, branches and tags; run again, it takes only what is new. In an empty folder it makes the universe and writes its files.",
  needs: "nothing",
  readOnly: false,
  input: z.object({
    repo,
    ref: z.string().min(1).optional().describe("Take only this branch, tag or commit"),
  }),
  output: z.object({
    revisions: z.number().describe("How many were new"),
    branches: z.array(z.string()).describe("Those that were made or moved"),
    tags: z.number().describe("How many were new"),
    warnings: z.array(warningSchema),
  }),
  handler: async ({ repo: folder, ref }, { agent, cwd, onProgress }) => {
    const { importInto } = await import("../workspace/git-import.ts");
    return importInto(cwd, await repositoryAt(cwd, folder), { agent, ref, onProgress });
  },
});

export const gitExport = defineOperation({
  name: "git.export",
  description:
    "Write the trunk to a git repository's main, with the other branches and the tags. Imported commits keep their hashes, and refs only fast-forward.",
  needs: "workspace",
  readOnly: false,
  input: z.object({
    repo,
    branch: z.string().min(1).optional().describe("Write only this branch"),
    as: z.string().min(1).optional().describe("Its name in git, or the trunk's"),
    prompts: z.boolean().optional().describe("Put prompts in the messages, from which they cannot be erased"),
  }),
  output: z.object({
    revisions: z.number().describe("How many commits were new to the repository"),
    refs: z.array(z.string()).describe("Those that were made or moved"),
    warnings: z.array(warningSchema),
  }),
  handler: async ({ repo: folder, ...options }, { cwd, universe, workspace, onProgress }) => {
    const repository = await repositoryAt(cwd, folder);
    const { livesIn } = await import("../git/repository.ts");
    const isOwn = livesIn(workspace.universeFile, repository);
    return (await import("../git/export.ts")).exportUniverse(universe, repository, { ...options, isOwn, onProgress });
  },
});

export const gitHistoryOperations = { "git.import": gitImport, "git.export": gitExport };
