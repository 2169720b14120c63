import { brief, plural, shellWord } from "../../model/text.ts";
import { type CommandSpec, operationCommand } from "../command.ts";
import { colours } from "../terminal.ts";

const remote = (): Promise<typeof import("../../operations/remote.ts")> => import("../../operations/remote.ts");
const group = "With a server";

export const remoteCommands: CommandSpec[] = [
  operationCommand({
    usage: "login <url>",
    group,
    summary: "Save a server's token, read from a prompt or standard input",
    examples: ["cosm login https://cosm.example.com", "cosm login https://cosm.example.com < token.txt"],
    operation: async () => (await remote()).login,
    input: async ({ given: { url }, cwd }) => {
      const server = (await import("../../remote/address.ts")).serverOf(String(url));
      return { url, token: await (await import("../read-token.ts")).readToken(server, cwd) };
    },
    render: ({ server, agent_id, file }) => [
      `Logged in to ${server} as ${colours.bold(agent_id)}`,
      colours.dim(`The token is in ${file}`),
    ],
  }),
  operationCommand({
    usage: "logout <url>",
    group,
    summary: "Forget a server's token",
    examples: ["cosm logout https://cosm.example.com"],
    operation: async () => (await remote()).logout,
    render: ({ server, forgotten }) => (forgotten ? `Logged out of ${server}` : `No token was saved for ${server}`),
  }),
  operationCommand({
    usage: "push <url>",
    group,
    summary: "Put this universe on a server, and work there from now on",
    flags: [
      { flags: "--branch <name>", help: "only put this workspace's branch there, under this name, and stay local" },
      { flags: "--allow-syntax-errors", help: "send revisions that add syntax errors to a universe that exists" },
      { flags: "--allow-secrets", help: "likewise for what looks like a secret" },
      { flags: "--allow-markers", help: "likewise for conflict markers" },
      { flags: "--force", help: "likewise for broken uses" },
    ],
    examples: ["cosm push https://cosm.example.com/acme/shop"],
    operation: async () => (await remote()).push,
    render: ({ url, revision, outcome, revisions }, { branch }) => {
      const sent = `Sent ${plural(revisions, "revision")} to ${url}`;
      if (outcome === "branched")
        return [
          `${sent}, as ${branch}`,
          colours.dim(`Next: cosm clone ${url}, then cosm land ${shellWord(`${branch}`)}`),
        ];
      const done = { created: `Made ${url}`, updated: sent, attached: `Attached to ${url}` }[outcome];
      return [
        `${done}; this workspace is at ${colours.yellow(brief(revision))}`,
        colours.dim(`Every command now works on the server. Elsewhere: cosm clone ${url}`),
      ];
    },
  }),
  operationCommand({
    usage: "clone <url> [dir]",
    group,
    summary: "Make a folder of a universe that is on a server",
    flags: [
      { flags: "--only <folders...>", help: "write only these folders; queries still cover the whole" },
      { flags: "--branch <name>", help: "start on this branch (default: the trunk)" },
    ],
    examples: [
      "cosm clone https://cosm.example.com/shop",
      "cosm clone https://cosm.example.com/shop web --only web lib",
    ],
    operation: async () => (await remote()).clone,
    render: ({ universe, path, branch, revision, files }) =>
      `${path} is on ${branch} of ${colours.bold(universe)}, at ${colours.yellow(brief(revision))}: ${plural(files, "file")}`,
  }),
  operationCommand({
    usage: "widen [folders...]",
    group,
    summary: "Add folders to a partial clone, or all the rest",
    examples: ["cosm widen server/billing", "cosm widen"],
    operation: async () => (await remote()).widen,
    render: ({ only, files }) =>
      `Wrote ${plural(files, "file")}. This workspace has ${only?.join(", ") ?? "every folder"}`,
  }),
  operationCommand({
    usage: "detach",
    group,
    summary: "Take the whole universe from its server, and work locally again",
    examples: ["cosm detach"],
    operation: async () => (await remote()).detach,
    render: ({ url, revision }) => [
      `This universe is local again, at ${colours.yellow(brief(revision))}`,
      colours.dim(`${url} keeps its own copy. To go back: cosm push ${url}`),
    ],
  }),
];
