import { resolve } from "node:path";
import * as z from "zod";
import { warningSchema } from "../model/shapes.ts";
import { addressOf, isExposed, serverOf } from "../remote/address.ts";
import { writeInput } from "./common.ts";
import { defineOperation } from "./operation.ts";

const universeUrl = z.string().min(1).describe("http(s)://HOST/NAME, or /OWNER/NAME");
const serverUrl = z.string().min(1).describe("The server's URL, or that of any universe on it");
const warnings = z.array(warningSchema);

function exposure(url: string): z.infer<typeof warnings> {
  const message = `${serverOf(url)} is plain http: anyone on the way can read the token and the code. Use https`;
  return isExposed(serverOf(url)) ? [{ code: "plain_http", message }] : [];
}

export const login = defineOperation({
  name: "login",
  description: "Check a token with a server, and save it for that server alone.",
  needs: "nothing",
  readOnly: false,
  input: z.object({ url: serverUrl, token: z.string().trim().min(1) }),
  output: z.object({ server: z.string(), agent_id: z.string(), file: z.string(), warnings }),
  handler: async ({ url, token }) => {
    const server = serverOf(url);
    const { agent } = await (await import("../remote/standing.ts")).bearerOf(server, token);
    const file = (await import("../remote/logins.ts")).saveLogin(server, token);
    const isShadowed = process.env.COSM_TOKEN && process.env.COSM_TOKEN.trim() !== token;
    const shadowed = isShadowed ? [{ code: "shadowed", message: "COSM_TOKEN is set, and wins over this login" }] : [];
    return { server, agent_id: agent, file, warnings: [...exposure(url), ...shadowed] };
  },
});

export const logout = defineOperation({
  name: "logout",
  description: "Forget the token that is saved for a server. The token itself stays valid until it is revoked.",
  needs: "nothing",
  readOnly: false,
  input: z.object({ url: serverUrl }),
  output: z.object({ server: z.string(), forgotten: z.boolean() }),
  handler: async ({ url }) => {
    const server = serverOf(url);
    return { server, forgotten: (await import("../remote/logins.ts")).forgetLogin(server) };
  },
});

export const push = defineOperation({
  name: "push",
  description:
    "Put this universe on a server, and attach its workspaces: from then on every command works there. Needed once.",
  needs: "workspace",
  readOnly: false,
  input: writeInput.pick({ allowSyntaxErrors: true, allowSecrets: true, allowMarkers: true, force: true }).extend({
    url: universeUrl,
    branch: z.string().min(1).optional().describe("Only put this workspace's branch there, under this name"),
  }),
  output: z.object({
    universe: z.string(),
    url: z.string(),
    revision: z.string(),
    outcome: z.enum(["created", "updated", "attached", "branched"]),
    revisions: z.number().describe("How many a universe that was there lacked"),
    warnings,
  }),
  handler: async ({ url, branch, ...options }, { workspace, agent, onProgress }) => {
    const address = addressOf(url);
    const { push: send } = await import("../workspace/attaching/push.ts");
    const pushed = await send(workspace, { url, branch, options, agent, onProgress });
    const revision = await workspace.current(async ({ facts }) => facts.revision);
    const all = [...exposure(url), ...pushed.warnings];
    return { universe: address.name, url: address.url, revision, ...pushed, warnings: all };
  },
});

export const clone = defineOperation({
  name: "clone",
  description: "Make a new folder, or a git checkout, a workspace of a universe on a server.",
  needs: "nothing",
  readOnly: false,
  input: z.object({
    url: universeUrl,
    dir: z.string().min(1).optional().describe("By default, named as the universe is"),
    only: z.array(z.string().min(1)).min(1).optional().describe("Write only these folders; queries still cover all"),
    branch: z.string().min(1).optional().describe("The trunk by default"),
  }),
  output: z.object({
    universe: z.string(),
    url: z.string(),
    revision: z.string(),
    branch: z.string(),
    path: z.string(),
    files: z.number(),
    warnings,
  }),
  handler: async ({ dir, ...input }, { agent, cwd }) => {
    const folder = resolve(cwd, dir ?? addressOf(input.url).name.replace(/^.*\//, ""));
    const cloned = await (await import("../workspace/attaching/clone.ts")).clone({ ...input, folder, agent });
    return { ...cloned, warnings: [...exposure(input.url), ...cloned.warnings] };
  },
});

export const widen = defineOperation({
  name: "widen",
  description: "Write more folders into a partial clone; with none named, all the rest.",
  needs: "workspace",
  readOnly: false,
  input: z.object({ folders: z.array(z.string().min(1)).default([]).describe("Paths from the root") }),
  output: z.object({ only: z.array(z.string()).optional().describe("Left out once it is whole"), files: z.number() }),
  handler: async ({ folders }, { workspace }) =>
    (await import("../workspace/attaching/widen.ts")).widen(workspace, folders),
});

export const detach = defineOperation({
  name: "detach",
  description: "Copy the whole universe from its server, and work on the copy from now on. The server keeps its own.",
  needs: "workspace",
  readOnly: false,
  input: z.object({}),
  output: z.object({ url: z.string().describe("Where it was"), revision: z.string(), warnings }),
  handler: async (_input, { workspace }) => {
    const detached = await (await import("../workspace/attaching/detach.ts")).detach(workspace);
    return { ...detached, revision: await workspace.current(async ({ facts }) => facts.revision) };
  },
});

export const remoteOperations = { login, logout, push, clone, widen, detach };
