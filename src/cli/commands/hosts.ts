import { HOST_NAMES, type HostName } from "../../hosts/names.ts";
import { CosmError } from "../../model/errors.ts";
import type { CommandSpec } from "../command.ts";
import { DRY_RUN } from "./flags.ts";

const group = "Agents and editors";

function hostIn({ host }: Record<string, unknown>): HostName {
  const known = HOST_NAMES.find((name) => name === host);
  if (known) return known;
  throw new CosmError("usage", `${JSON.stringify(host)} is not a host`, `Name one of: ${HOST_NAMES.join(", ")}`);
}

export const hostCommands: CommandSpec[] = [
  {
    usage: "setup <host>",
    group,
    summary: `Make an agent's host work through cosm: ${HOST_NAMES.join(", ")}`,
    flags: [
      { flags: "--remove", help: "take it all out again" },
      { flags: "--command <command>", help: "what the host runs for cosm (default: cosm, from the PATH)" },
      DRY_RUN,
    ],
    examples: ["cosm setup claude", 'cosm setup codex --command "npx cosm" --dry-run', "cosm setup gemini --remove"],
    run: async ({ given, cwd }) => {
      const request = { ...given, host: hostIn(given), cwd };
      const value = (await import("../../hosts/setup/setup.ts")).setUp(request);
      const { setupText } = await import("../render/hosts.ts");
      return {
        value,
        text: () => setupText(value, given.remove === true),
        warnings: value.warnings.map(({ message }) => message),
      };
    },
  },
  {
    usage: "doctor",
    group,
    summary: "Check the whole set-up, and say how to mend what is wrong",
    examples: ["cosm doctor", "cosm doctor --json"],
    run: async ({ cwd, agent }) => {
      const self = [process.execPath, process.argv[1] ?? ""];
      const checks = await (await import("../../hosts/doctor.ts")).examine(cwd, agent, self);
      const problems = checks.filter(({ state }) => state === "problem");
      const { doctorText } = await import("../render/hosts.ts");
      const ok = problems.length === 0;
      return { value: { ok, problems, checks }, text: () => doctorText(checks), status: ok ? 0 : 1 };
    },
  },
  {
    usage: "hook <host>",
    group,
    summary: "What a host runs around its agent's tools, with the event on standard input",
    examples: ["cosm hook claude < event.json"],
    run: async ({ given, cwd, agent, isNamed }) =>
      (await import("../hook.ts")).answerHook(hostIn(given), cwd, isNamed ? agent : undefined),
  },
];
