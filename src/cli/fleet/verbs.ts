// The fleet's verbs, from flags to what is printed. Each loads only its own work.
import { join } from "node:path";
import { FILES, findFleet, moleculeIdsIn } from "../../fleet/folder.ts";
import type { SteerOptions } from "../../fleet/steer.ts";
import type { Verified } from "../../fleet/verify.ts";
import { CosmError } from "../../model/errors.ts";
import { summaryOf } from "../../model/molecules/fold.ts";
import type { Molecule } from "../../model/molecules/shapes.ts";
import { findLocation } from "../../workspace/location.ts";
import type { Invocation, Outcome } from "../command.ts";
import { readText } from "../read-input.ts";
import { stopSignal } from "../stop-signal.ts";
import { progressLine, tamed } from "../terminal.ts";
import { givenIn, inFleet, told } from "./invoking.ts";
import { formulaLines, shownLines, standingLines, verifiedLines, workerLines } from "./molecule-text.ts";

const standing = (molecule: Molecule): Outcome =>
  told(summaryOf(molecule), (one) => standingLines(one, ...workerLines(one)));

function variablesOf(pairs: readonly string[] = []): Record<string, string> {
  const entries = pairs.map((pair) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (name !== undefined) return [name, value];
    throw new CosmError("usage", `--var ${pair} has no value`, `Write it as: --var ${pair || "name"}=VALUE`);
  });
  return Object.fromEntries(entries);
}

/** A flag that may be repeated also takes a list with commas. */
const listed = (values: readonly string[] = []): string[] =>
  values.flatMap((value) => value.split(",")).flatMap((value) => value.trim() || []);

export async function formulas({ cwd }: Invocation): Promise<Outcome> {
  const { listFormulas } = await import("../../fleet/formulas/find.ts");
  const value = { formulas: listFormulas(findLocation(cwd) && findFleet(cwd).root) };
  return told(value, ({ formulas: all }) => all.flatMap(formulaLines));
}

export async function nucleate(invocation: Invocation): Promise<Outcome> {
  type Lists = Partial<Record<"var" | "needs" | "symbols", string[]>>;
  const {
    var: pairs,
    needs,
    symbols,
    on,
    egress,
    ...rest
  } = givenIn<Lists & { formula: string; on?: string; egress?: string }>(invocation);
  if (egress !== undefined && egress !== "allow" && egress !== "deny")
    throw new CosmError("usage", `--egress cannot be ${egress}`, "Give allow or deny.");
  const options = {
    ...rest,
    variables: variablesOf(pairs),
    needs: listed(needs),
    symbols: listed(symbols),
    target: on,
  };
  const verb = await import("../../fleet/nucleate.ts");
  return inFleet(invocation, async (fleet) => standing(await verb.nucleate(fleet, { ...options, egress })));
}

export async function tackle(invocation: Invocation): Promise<Outcome> {
  const { tmux, ...options } = givenIn<{ molecule: string; tmux: boolean }>(invocation);
  const verb = await import("../../fleet/tackle.ts");
  return inFleet(invocation, async (fleet) => {
    const molecule = await verb.tackle(fleet, { ...options, tmux: tmux ? undefined : false });
    const { pid, path } = molecule.worker ?? {};
    const briefing = join(fleet.folder, molecule.molecule, FILES.briefing);
    return told({ ...summaryOf(molecule), pid, path, briefing }, (one) =>
      standingLines(one, ...(one.worker?.by_hand ? [`Read: ${one.briefing}`] : []), ...workerLines(one)),
    );
  });
}

export async function evolve(invocation: Invocation): Promise<Outcome> {
  const { file, claim = [], ...given } = givenIn<{ file?: string; claim?: string[]; evidence?: string }>(invocation);
  const evidence = [given.evidence, await readText(file, invocation.cwd)].filter(Boolean).join("\n\n");
  const [verb, { claimsIn, parseClaim }] = [
    await import("../../fleet/evolve.ts"),
    await import("../../fleet/claims.ts"),
  ];
  const claims = [...claim.map(parseClaim), ...claimsIn(evidence)];
  return inFleet(invocation, async (fleet) => {
    const molecule = await verb.evolve(fleet, { ...given, evidence, claims, signal: stopSignal() });
    return told(summaryOf(molecule), (one) => [
      `Recorded: ${one.steps_recorded} of the ${one.steps_total} steps of ${one.molecule} are done`,
      ...(one.worker?.by_hand ? workerLines(one).slice(1) : []),
    ]);
  });
}

export async function complete(invocation: Invocation): Promise<Outcome> {
  const verb = await import("../../fleet/evolve.ts");
  return inFleet(invocation, async (fleet) =>
    standing(await verb.complete(fleet, { ...invocation.given, signal: stopSignal() })),
  );
}

export async function wait(invocation: Invocation): Promise<Outcome> {
  const { timeout, ...options } = givenIn<{ molecule: string; timeout?: number }>(invocation);
  if (timeout !== undefined && timeout < 0)
    throw new CosmError("usage", "--timeout is negative", "Give it in seconds.");
  const verb = await import("../../fleet/wait.ts");
  return inFleet(invocation, async (fleet) => {
    const { molecule, outcome } = await verb.wait(fleet, { ...options, timeoutSeconds: timeout });
    const why = outcome === "worker_lost" ? ["Its worker died"] : outcome === "no_worker" ? ["It has no worker"] : [];
    return told(
      { ...summaryOf(molecule), outcome },
      (one) => standingLines(one, ...why),
      outcome === "completed" ? 0 : 1,
    );
  });
}

export async function done(invocation: Invocation): Promise<Outcome> {
  const verb = await import("../../fleet/done.ts");
  const progress = progressLine();
  return inFleet(invocation, async (fleet) => {
    const options = { ...invocation.given, signal: stopSignal(), onActivity: progress.say };
    const { molecule, sentBack } = await verb.done(fleet, options).finally(progress.clear);
    if (sentBack) throw sentBack;
    return { ...standing(molecule), value: { ...summaryOf(molecule), ...molecule.landed } };
  });
}

export async function show(invocation: Invocation): Promise<Outcome> {
  const [{ look }, { presenceOf }] = [await import("../../fleet/events.ts"), await import("../../fleet/presence.ts")];
  return inFleet(invocation, async (fleet) => {
    const { molecule, silent_ms, waiting_on } = await look(fleet, givenIn<SteerOptions>(invocation).molecule);
    const live = presenceOf(fleet, molecule, silent_ms) ?? null;
    return told({ ...molecule, live, waiting_on, folder: join(fleet.folder, molecule.molecule) }, shownLines);
  });
}

const steering =
  (name: "freeze" | "thaw" | "stuck" | "refuse") =>
  async (invocation: Invocation): Promise<Outcome> => {
    const verb = (await import("../../fleet/steer.ts"))[name];
    return inFleet(invocation, async (fleet) =>
      standing(await verb(fleet, givenIn<Parameters<typeof verb>[1] & { claim: string; reason: string }>(invocation))),
    );
  };

export const freeze = steering("freeze");
export const thaw = steering("thaw");
export const stuck = steering("stuck");
export const refuse = steering("refuse");

export async function collapse(invocation: Invocation): Promise<Outcome> {
  const verb = await import("../../fleet/steer.ts");
  return inFleet(invocation, async (fleet) => {
    const { molecule, branch = null } = await verb.collapse(fleet, invocation.given);
    const kept = branch ? [`Its work is on the branch ${branch}: cosm workspace create ${branch} DIR`] : [];
    return told({ ...summaryOf(molecule), branch }, (one) => standingLines(one, ...kept));
  });
}

export async function verify(invocation: Invocation): Promise<Outcome> {
  const { verifyMolecule } = await import("../../fleet/verify.ts");
  return inFleet(invocation, async (fleet) => {
    const name = givenIn<SteerOptions>(invocation).molecule ?? fleet.post?.molecule;
    const all: Verified[] = [];
    for (const one of name === undefined ? moleculeIdsIn(fleet.folder) : [name])
      all.push(await verifyMolecule(fleet, one));
    const ok = all.every((one) => one.ok);
    const lines = (): string[] => (all.length > 0 ? tamed(all).flatMap(verifiedLines) : ["There are no molecules"]);
    return told(name === undefined ? { ok, molecules: all } : all[0], lines, ok ? 0 : 1);
  });
}
