import type { GateRun } from "../../model/gates.ts";
import type { Query, Receipt, Standpoint, WriteRequest } from "../requests.ts";
import type { Transactions } from "../transactions.ts";
import type { Approval, Evidence, Queue, QueueEntry } from "./answers.ts";

/** What there is to know before running the gates on a standpoint's files. */
export interface Basis {
  revision: string;
  tree: string;
  trunk: { revision: string; tree: string };
  /** The revision that the trunk began with. Its gates need no approval. */
  origin: string;
  /** The revision that the change is counted from: where it parts from the trunk, or for the trunk's own, its parent. */
  base: string;
  evidence?: Evidence;
  approvals: Approval[];
  /** Whether the caller's evidence would be taken. */
  isVerifier: boolean;
}

export type Landing = Pick<WriteRequest, "agent" | "requestId" | "intent" | "lineage" | "options" | "proposal"> & {
  branch: string;
};

/** The trunk as it would be after the first waiting changes had landed. */
export interface Candidate {
  tickets: number[];
  tree: string;
  /** The trunk's head, and the files that would differ from it. */
  at: Standpoint;
}

export interface Settlement {
  token: number;
  /** Of a candidate. */
  tickets: number[];
  tree: string;
  /** Without one they land, if there is evidence for the tree. */
  refusal?: { message: string; hint: string; run?: GateRun };
}

export interface Reuse {
  tree: string;
  trunkTree: string;
  definitions: string;
  /** As they are against that trunk. */
  flags: GateRun["flags"];
}

export interface VerificationRequests {
  verificationBasis(input: Query): Promise<Basis>;
  /** Replaces what was known of the tree. `trunkTree` is the one whose definitions were in force. */
  recordEvidence(input: { agent: string; tree: string; trunkTree: string; run: GateRun }): Promise<void>;
  /** Notes that passing evidence holds under another head of the trunk. False if there is none for `definitions`. */
  reuseEvidence(input: Reuse): Promise<boolean>;
  /** `revision` has the change, and tells who its authors are. */
  approveGates(input: { agent: string; definitions: string; replaces: string; revision: string }): Promise<Approval>;

  /** Undefined where no gate stands in the way: the trunk asks for none, or this landing would not move it. */
  enqueueLanding(input: Landing): Promise<QueueEntry | undefined>;
  /** Those that wait and the last `ended` others, or only the one with `ticket`, with its receipt if it has landed. */
  landingQueue(input: { ticket?: number; ended?: number }): Promise<Queue & { isVerifier: boolean; receipt?: Receipt }>;
  cancelLanding(input: { agent: string; ticket: number }): Promise<QueueEntry>;
  /** Takes the claim to run the queue or, with its `token`, extends it; 0 seconds end it. Undefined if another has it. */
  claimQueue(input: { agent: string; token?: number; ttlSeconds: number }): Promise<number | undefined>;
  /** Of at most `size` changes. One at the front that cannot merge is sent back. Undefined if none waits. */
  queueCandidate(input: { token: number; size: number }): Promise<Candidate | undefined>;
  /** Lands a candidate whole, or sends it back. False, with nothing done, if it is no longer what was tested. */
  settleQueue(input: Settlement): Promise<boolean>;
}

export function verificationRequests(run: Transactions): VerificationRequests {
  const evidence = (): Promise<typeof import("./evidence.ts")> => import("./evidence.ts");
  const queue = (): Promise<typeof import("./queue.ts")> => import("./queue.ts");
  const batches = (): Promise<typeof import("./batches.ts")> => import("./batches.ts");
  return {
    verificationBasis: (input) => run.query(input, async (position) => (await import("./basis.ts")).basisOf(position)),
    recordEvidence: (input) => run.write(async (snapshot) => (await evidence()).recordEvidence(snapshot, input)),
    reuseEvidence: (input) => run.write(async ({ db }) => (await evidence()).reuseEvidence(db, input)),
    approveGates: (input) => run.write(async (snapshot) => (await import("./approval.ts")).approve(snapshot, input)),
    enqueueLanding: async (input) => (await queue()).enqueue(run, input),
    landingQueue: (input) =>
      run.store.read(async (db) => (await queue()).listQueue(db, input, await run.store.now(db))),
    cancelLanding: async (input) => (await queue()).cancel(run, input),
    claimQueue: async (input) => (await import("./claim.ts")).claim(run, input),
    queueCandidate: async (input) => (await batches()).nextCandidate(run, input),
    settleQueue: async (input) => (await batches()).settle(run, input),
  };
}
