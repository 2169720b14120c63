// Checking a molecule's files and citations. It writes nothing, so the damage is still there to be looked at.
import { existsSync, readdirSync } from "node:fs";
import { unique } from "../model/collections.ts";
import { CosmError } from "../model/errors.ts";
import { fold } from "../model/molecules/fold.ts";
import type { Citation, Molecule, MoleculeEvent } from "../model/molecules/shapes.ts";
import type { MoleculeState } from "../model/molecules/states.ts";
import { Citer } from "./claims.ts";
import { idOf, knownMolecule, unlessMissing } from "./events.ts";
import { eventsProblem, readEventsFile } from "./files/events-file.ts";
import { isAltered, isCutShort, PAGES } from "./files/pages.ts";
import { plainPath, readPlainText } from "./files/plain-files.ts";
import { changesOfFiles, hashesOf, hasWork, patchName, patchOf, readWork } from "./files/work.ts";
import { ALTERED, lastRecording } from "./files/write-through.ts";
import type { Fleet } from "./fleet.ts";
import { FILES, moleculeIdsIn } from "./folder.ts";
import { citationText } from "./result.ts";

/** `unchecked`: what it cites is in another universe, or on another machine. */
export type Verdict = "holds" | "unchecked" | "broken";

export interface CheckedClaim {
  id: string;
  text: string;
  verdict: Verdict | "no_source";
  citations: (Citation & { verdict: Verdict })[];
}

export interface Verified {
  molecule: string;
  /** Null if no event can be read. */
  state: MoleculeState | null;
  ok: boolean;
  events: number;
  problems: string[];
  /** What is odd, and no damage. */
  notes: string[];
  claims: CheckedClaim[];
}

async function verdictOn(fleet: Fleet, citer: Citer, molecule: Molecule, citation: Citation): Promise<Verdict> {
  const { folder, universe } = fleet;
  const id = molecule.molecule;
  if (citation.kind === "gate") {
    if (!hasWork(folder, id, citation.output_hash)) return "unchecked";
    return readWork(folder, id, citation.output_hash) ? "holds" : "broken";
  }
  const cited = await universe.revisionOf({ revision: citation.revision }).catch(unlessMissing);
  // Without the revision, the same text at the head is as good a source.
  const revision = cited ?? (await universe.revisionOf({ revision: "HEAD" }));
  const found = await (citation.kind === "file"
    ? citer.file(citation.path, revision)
    : citer.symbol(citation.address, revision));
  const markOf = (one: Citation | undefined): string | false =>
    one?.kind === "file" ? one.hash : one?.kind === "symbol" && one.version;
  if (markOf(found) === markOf(citation)) return "holds";
  if (cited) return "broken";
  return citation.kind === "file" && readWork(folder, id, citation.hash) ? "holds" : "unchecked";
}

async function checkClaims(fleet: Fleet, molecule: Molecule): Promise<CheckedClaim[]> {
  const citer = new Citer(fleet);
  const { steps, citations: ofWhole } = molecule;
  const whole = ofWhole.length > 0 ? [{ id: "whole", text: "The gates for the whole pass", citations: ofWhole }] : [];
  const checked: CheckedClaim[] = [];
  for (const claim of [...steps.flatMap(({ claims }) => claims), ...whole]) {
    const citations: CheckedClaim["citations"] = [];
    for (const one of claim.citations)
      citations.push({ ...one, verdict: await verdictOn(fleet, citer, molecule, one) });
    const worst = (["broken", "unchecked", "holds"] as const).find((kind) =>
      citations.some(({ verdict }) => verdict === kind),
    );
    checked.push({ ...claim, citations, verdict: worst ?? "no_source" });
  }
  return checked;
}

/** `events` are those of the folder, whose work is written before them. */
async function workProblems({ folder }: Fleet, id: string, events: readonly MoleculeEvent[]): Promise<string[]> {
  const checkpoint = events.length > 0 ? fold(events).checkpoint : undefined;
  const work = plainPath(folder, id, FILES.work);
  const present = (existsSync(work) ? readdirSync(work) : []).filter((name) => /^[0-9a-f]{64}$/.test(name));
  const problems = unique([...present, ...(checkpoint ? hashesOf(checkpoint) : [])])
    .filter((hash) => !readWork(folder, id, hash))
    .map((hash) => `${FILES.work}/${hash} ${present.includes(hash) ? "does not match its hash" : "is missing"}`);
  if (!checkpoint || problems.length > 0) return problems;
  changesOfFiles(id, checkpoint.files);
  const name = patchName(lastRecording(events) ?? 0);
  const patch = readPlainText(folder, id, FILES.work, name);
  const isTrue = patch === "" || patch === (await patchOf(folder, id, checkpoint)).replace(/\r\n?/g, "\n");
  return isTrue ? [] : [`${FILES.work}/${name} is not the recorded work`];
}

async function check(fleet: Fleet, report: Verified): Promise<void> {
  const { folder } = fleet;
  const { molecule: id, problems, notes } = report;
  // The pages first, since a worker may be writing, and it writes them last.
  const pages = PAGES.map((page) => ({ page, text: readPlainText(folder, id, page.name) }));
  const file = readEventsFile(folder, id);
  const known = (await knownMolecule(fleet, id))?.events ?? [];
  const problem = eventsProblem(file, known);
  const events = problem || file.events.length < known.length ? known : file.events;
  if (problem) problems.push(problem);
  if (isCutShort(file, pages)) problems.push(`${FILES.events} has lost its last events`);
  if (file.isTorn) notes.push(`The last line of ${FILES.events} is torn, and is left out`);
  if (!problem && file.events.length < known.length)
    notes.push(`${FILES.events} is behind the universe. The next command writes the rest: cosm fleet show ${id}`);
  if (events.length === 0) {
    if (!problem) problems.push(`${FILES.events} has no events`);
    return;
  }
  const molecule = fold(events);
  Object.assign(report, { state: molecule.state, events: events.length });
  for (const { page, text } of pages)
    if (isAltered(page, text, events, file.isTorn)) problems.push(`${page.name} is not what the events give`);
  const own = plainPath(folder, id);
  for (const name of (existsSync(own) ? readdirSync(own) : []).filter((one) => one.includes(ALTERED)))
    problems.push(`${name} was found altered and set aside. Delete it once you have looked at it`);
  problems.push(...(await workProblems(fleet, id, problem ? known : file.events)));
  report.claims = await checkClaims(fleet, molecule);
  for (const { id: claim, citations } of report.claims)
    for (const one of citations.filter(({ verdict }) => verdict === "broken"))
      problems.push(`Claim ${claim} cites what is not so: ${citationText(one)}`);
}

export async function verifyMolecule(fleet: Fleet, name?: string): Promise<Verified> {
  const id = await idOf(fleet, name);
  if (!moleculeIdsIn(fleet.folder).includes(id)) await fleet.universe.molecule({ molecule: id });
  const report: Verified = { molecule: id, state: null, ok: true, events: 0, problems: [], notes: [], claims: [] };
  await check(fleet, report).catch((error) => {
    if (!(error instanceof CosmError) || !["damaged", "unsafe_path"].includes(error.code)) throw error;
    report.problems.push(error.message);
  });
  return { ...report, ok: report.problems.length === 0 };
}
