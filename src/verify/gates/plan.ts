// The gates that one tree defines, and everything in it that has a say in what they do.
import { compareText } from "../../model/collections.ts";
import { CosmError } from "../../model/errors.ts";
import { shortHash } from "../../model/hash.ts";
import { shellWord } from "../../model/text.ts";
import { CONFIG_FILE, type Config, configuredGates, matcherOf, readConfig, settingsOf } from "./config.ts";
import { ecosystems } from "./ecosystems/index.ts";
import type { CommandLine, Definitions, Gate } from "./gate.ts";
import { namedScripts, withFurtherSettings } from "./named-scripts.ts";
import { type Project, tableOf } from "./project.ts";

export interface Plan {
  gates: Gate[];
  config: Config;
  /** What is wrong with the config file. There are then no gates, but there are definitions, so a repair can be approved. */
  problem?: string;
  definitions: Definitions;
  hash: string;
}

/** Settings that are no text, or too long to read for nothing. */
const BINARY = /\.(jar|pyc|zip)$|\/releases\//;

export function commandText(argv: readonly string[]): string {
  if (argv.length === 3 && argv[0] === "sh" && /^-e?c$/.test(argv[1] ?? "")) return argv[2] ?? "";
  return argv.map((word) => (/^-[\w=./:-]*$/.test(word) ? word : shellWord(word))).join(" ");
}

/** The same text for equal values, whatever the order of their keys. */
export function canonical(value: unknown): string | undefined {
  return JSON.stringify(value, (_, part) => {
    if (typeof part === "bigint") return String(part);
    if (typeof part !== "object" || part === null || Array.isArray(part)) return part;
    return Object.fromEntries(Object.entries(tableOf(part)).sort(([left], [right]) => compareText(left, right)));
  });
}

async function definitionsIn(project: Project, config: Config, configured: readonly Gate[]): Promise<Definitions> {
  const lines: CommandLine[] = configured.map(({ folder, argv }) => ({ folder, text: commandText(argv) }));
  const scripts = new Set<string>();
  // A package's script may name a file, which names another script of a package, and so on.
  for (let known = -1; known < scripts.size; ) {
    known = scripts.size;
    const texts = lines.map(({ text }) => text);
    const inner = await Promise.all(ecosystems.map((ecosystem) => ecosystem.commands?.(project, texts) ?? []));
    for (const [path, line] of await namedScripts(project, [...lines, ...inner.flat()])) {
      if (line && !scripts.has(path)) lines.push(line);
      scripts.add(path);
    }
  }
  const definitions: Definitions = new Map();
  for (const ecosystem of ecosystems)
    for (const [path, value] of await ecosystem.definitions(
      project,
      lines.map(({ text }) => text),
    ))
      definitions.set(path, value);
  const named = [...scripts].filter((path) => !definitions.has(path));
  const settings = ecosystems.flatMap((ecosystem) => project.matching(ecosystem.settings));
  const guarded = config.protect.length > 0 ? [...project.entries.keys()].filter(matcherOf(config.protect)) : [];
  for (const path of [...(await withFurtherSettings(project, [...settings, ...named])), ...guarded]) {
    const entry = project.entries.get(await project.resolved(path));
    definitions.set(path, BINARY.test(path) ? entry?.hash : await project.text(path));
  }
  if (project.has(CONFIG_FILE)) definitions.set(CONFIG_FILE, await project.toml(CONFIG_FILE));
  return definitions;
}

async function withScripts(project: Project, gate: Gate): Promise<Gate> {
  const named = await namedScripts(project, [{ folder: gate.folder, text: commandText(gate.argv) }]);
  return { ...gate, scripts: [...named.values()].flatMap((line) => line?.text ?? []) };
}

async function configOf(project: Project): Promise<Pick<Plan, "config" | "problem">> {
  try {
    return { config: readConfig(await project.text(CONFIG_FILE)) };
  } catch (error) {
    if (!(error instanceof CosmError)) throw error;
    return { config: readConfig("discover = false"), problem: `${error.message}. ${error.hint}` };
  }
}

export async function planOf(project: Project): Promise<Plan> {
  const { config, problem } = await configOf(project);
  const configured = await Promise.all(configuredGates(config).map((gate) => withScripts(project, gate)));
  const discovers = config.discover ?? configured.length === 0;
  const discovered = discovers ? await Promise.all(ecosystems.map((ecosystem) => ecosystem.gates(project))) : [];
  const gates = [...configured, ...discovered.flat().map((gate) => ({ ...gate, ...settingsOf(config) }))];
  const definitions = await definitionsIn(project, config, configured);
  return { gates, config, problem, definitions, hash: shortHash(canonical(Object.fromEntries(definitions)) ?? "") };
}
