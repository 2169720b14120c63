// Decides whose gates judge a candidate, and what a person should know about the change.
import { unique } from "../../model/collections.ts";
import type { FileChange } from "../../model/files.ts";
import type { GateDescription, GateFlag } from "../../model/gates.ts";
import { clipped, someOf } from "../../model/text.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { changesBetween, remembering, withPathsFrom } from "../file-tree.ts";
import { matcherOf } from "./config.ts";
import { canonical, commandText, type Plan, planOf } from "./plan.ts";
import { Project, tableOf } from "./project.ts";
import type { GateRequest } from "./request.ts";
import { testFlags } from "./test-changes.ts";

/** Code in languages that cosm does not read. */
const OTHER_CODE =
  /\.(dart|kts?|scala|groovy|swift|mm?|fs|vb|vue|svelte|astro|razor|cshtml|exs?|erl|hs|ml|clj|lua|pl|r|jl|zig|nim|pyx|sol|(ba|z)?sh|ps1)$/i;
/** With no gate at all nothing has run, so only what is plainly prose, data or a picture goes without one. */
const INERT =
  /\.(md|markdown|txt|rst|adoc|jsonc?|ya?ml|toml|[ct]sv|png|jpe?g|gif|svg|webp|ico|pdf)$|(^|\/)(LICEN[CS]E|COPYING|NOTICE|README|CHANGELOG|AUTHORS|CODEOWNERS|\.\w*(ignore|attributes|config))$/i;

export type Subject = Pick<GateRequest, "candidate" | "trunk" | "approvedDefinitions">;

export interface Assessment {
  trunk: Project;
  candidate: Project;
  /** The candidate, with the trunk's definitions in place of any that are not approved. */
  tested: Project;
  plan: Plan;
  changes: FileChange[];
  /** The changed files that a gate must cover. */
  code: string[];
  description: GateDescription;
}

function differenceOf(before: unknown, after: unknown): string {
  if (before === undefined) return "adds this file, which has a say in what the gates do";
  if (after === undefined) return "removes this file from what defines the gates";
  if (typeof before !== "object" || Array.isArray(before))
    return "edits this file, which has a say in what the gates do";
  const [old, fresh] = [new Map(Object.entries(tableOf(before))), new Map(Object.entries(tableOf(after)))];
  const shown = (value: unknown): string => clipped(canonical(value) ?? "nothing", 120);
  const keys = unique([...old.keys(), ...fresh.keys()]).filter(
    (key) => canonical(old.get(key)) !== canonical(fresh.get(key)),
  );
  return `turns ${someOf(
    keys.map((key) => `${key} from ${shown(old.get(key))} to ${shown(fresh.get(key))}`),
    3,
  )}`;
}

function definitionFlags({ definitions: before }: Plan, { definitions: after }: Plan): GateFlag[] {
  return unique([...before.keys(), ...after.keys()])
    .filter((path) => canonical(before.get(path)) !== canonical(after.get(path)))
    .sort()
    .map((path) => ({
      code: "gates_changed",
      path,
      message: `${path}: the change ${differenceOf(before.get(path), after.get(path))}`,
    }));
}

function isCode({ path, before, after }: FileChange): boolean {
  const reader = sourceReaderOf(path);
  return reader
    ? !reader.language.isData
    : OTHER_CODE.test(path) || (/(^|\/)[^./]+$/.test(path) && (after ?? before)?.kind === "executable");
}

export async function assess(subject: Subject): Promise<Assessment> {
  const [trunk, candidate] = [new Project(subject.trunk), new Project(remembering(subject.candidate))];
  const changes = changesBetween(trunk.tree, candidate.tree);
  const standing = await planOf(trunk);
  const proposed = changes.length === 0 ? standing : await planOf(candidate);
  const isSame = proposed.hash === standing.hash;
  const isAllowed = isSame || subject.approvedDefinitions?.includes(proposed.hash) === true;
  const redefined = definitionFlags(standing, proposed);
  // Under the same definitions, a first test can still bring a gate into being.
  const fresh = isSame ? proposed.gates : [];
  const kept = standing.gates.filter(({ name }) => !fresh.some((gate) => gate.name === name));
  const plan = isAllowed && !isSame ? proposed : { ...standing, gates: [...fresh, ...kept] };
  const restored = new Set(isAllowed ? [] : redefined.map(({ path }) => path));
  const isListed = matcherOf(plan.config.exempt);
  // A gate's own script is for a person to judge.
  const isExempt = (path: string): boolean => isListed(path) || redefined.some((flag) => flag.path === path);
  // A whole package may go, with its gates, if a person has approved that.
  const isRetired = ({ path, after }: FileChange): boolean =>
    !after &&
    plan === proposed &&
    standing.gates.some((gate) => gate.covers(path)) &&
    !plan.gates.some((gate) => gate.covers(path));
  const needsGate = (change: FileChange): boolean =>
    isCode(change) || (plan.gates.length === 0 && change.after !== undefined && !INERT.test(change.path));
  const code = changes
    .filter((change) => needsGate(change) && !isExempt(change.path) && !isRetired(change))
    .map(({ path }) => path);
  const description: GateDescription = {
    gates: plan.gates.map(({ name, argv, folder }) => ({ name, command: commandText(argv), folder })),
    flags: [...redefined, ...(await testFlags(changes, trunk, candidate))],
    definitions: plan.hash,
    proposed_definitions: isSame ? undefined : proposed.hash,
    needs_approval: !isAllowed,
    uncovered: code.filter((path) => !plan.gates.some((gate) => gate.covers(path))),
    problem: proposed.problem ?? plan.problem,
  };
  const tested = isAllowed ? candidate : new Project(withPathsFrom(candidate.tree, subject.trunk, restored));
  return { trunk, candidate, tested, plan, changes, code, description };
}

/** What `runGates` would run, without running anything. */
export async function describeGates(subject: Subject): Promise<GateDescription> {
  return (await assess(subject)).description;
}
