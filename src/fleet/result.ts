// What a molecule has found and done, with the source of each claim.
import type { Citation, Claim, Molecule, MoleculeSummary } from "../model/molecules/shapes.ts";
import { brief } from "../model/text.ts";
import { bullets, section, stepTitle } from "./briefing.ts";

export function citationText(citation: Citation): string {
  const at = `at ${brief(citation.revision)}`;
  if (citation.kind === "symbol") return `${citation.address} ${at}`;
  if (citation.kind === "file") return `${citation.path} ${at}`;
  return `${citation.command} ${citation.passed ? "passed" : "failed"} ${at}, output ${brief(citation.output_hash)}`;
}

function claimText({ id, text, citations }: Claim): string {
  return `[${id}] ${text}\n${bullets(citations.length > 0 ? citations.map(citationText) : ["No source"])}`;
}

/** The state, in the words that a person needs. */
export function standingOf({ state, landed, is_stuck, handed }: MoleculeSummary): string {
  if (!landed) return is_stuck ? "frozen, because it is stuck" : state;
  const verdict = landed.verified ? "verified" : "unverified";
  if (handed?.outcome === "landed") return `${state} and landed in a linked universe, ${verdict}`;
  if (landed.revision === null) return `${state}, with nothing to land`;
  return `${state} and landed as ${brief(landed.revision)}, ${verdict}`;
}

export function resultOf(molecule: Molecule): string {
  const { steps, refusals, citations, reason } = molecule;
  const recorded = steps.filter(({ status }) => status === "recorded");
  const refused = refusals.map(({ claim, agent_id, reason: why }) => `${claim.text}\nRefused by ${agent_id}: ${why}`);
  const parts = [
    ...section(`# ${molecule.title}`, `${molecule.molecule} is ${standingOf(molecule)}.`, reason ?? undefined),
    ...recorded.flatMap((step) => section(`## ${stepTitle(step)}`, step.evidence, bullets(step.claims.map(claimText)))),
    ...section("## Gates for the whole", bullets(citations.map(citationText))),
    ...section("## Refused claims", bullets(refused)),
  ];
  return `${parts.join("\n\n")}\n`;
}
