import type { Transactions } from "../transactions.ts";
import type { Acting } from "../universe.ts";
import type { Check, Note, Proposal, ProposalChanges, ProposalDetail } from "./answers.ts";

/** A number, `#number` or a proposal's URL; else a branch, which stands for its open proposal, or its newest. */
export interface Selector {
  proposal: string;
}

export interface NewProposal {
  branch: string;
  /** By default the branch below it in its stack, or the trunk. */
  target?: string;
  /** Without one, the title and the body come from the revisions' intents. */
  title?: string;
  body?: string;
  fill?: "list" | "first" | "all";
  draft?: boolean;
  allowSecrets?: boolean;
}

export interface Amendment extends Selector, Omit<NewProposal, "branch" | "fill"> {
  state?: "open" | "closed";
}

export interface NewNote extends Selector {
  kind: Note["kind"];
  body: string;
  /** A symbol or file. */
  symbol?: string;
  /** The start of the hash that was reviewed. The note is refused as `stale` if the head is another. */
  revision?: string;
  allowSecrets?: boolean;
}

export interface ProposalFilter {
  states: Proposal["state"][];
  by?: string;
  branch?: string;
  target?: string;
  draft?: boolean;
  /** The title or the body holds each of them. */
  words?: string[];
  limit: number;
}

/** A proposal lands by `write`, with its number in the request. */
export interface ProposalRequests {
  /** Newest first. */
  proposals(input: ProposalFilter): Promise<Proposal[]>;
  proposal(input: Selector): Promise<ProposalDetail>;
  proposalChanges(
    input: Selector & { withPatches?: boolean; withRadius?: boolean; depth?: number },
  ): Promise<ProposalChanges>;
  /** What would happen if this agent landed it now. */
  proposalChecks(input: Selector & { agent: string }): Promise<Check[]>;
  createProposal(input: Acting & NewProposal): Promise<Proposal>;
  amendProposal(input: Acting & Amendment): Promise<Proposal>;
  addProposalNote(input: Acting & NewNote): Promise<{ proposal: Proposal; note: Note }>;
}

export function proposalRequests(run: Transactions): ProposalRequests {
  const describing = (): Promise<typeof import("./describe.ts")> => import("./describe.ts");
  const changing = (): Promise<typeof import("./change.ts")> => import("./change.ts");
  const asAnyone = { agent: "" };
  return {
    proposals: (input) => run.read(async (snapshot) => (await describing()).listProposals(snapshot, input)),
    proposal: (input) => run.query(asAnyone, async ({ snapshot }) => (await describing()).detailOf(snapshot, input)),
    proposalChanges: (input) =>
      run.query(asAnyone, async ({ snapshot }, now) => (await import("./diff.ts")).changesOf(snapshot, input, now)),
    proposalChecks: async (input) => (await import("./checks.ts")).checksOf(run, input),
    createProposal: async (input) => (await changing()).createProposal(run, input),
    amendProposal: async (input) => (await changing()).amendProposal(run, input),
    addProposalNote: async (input) => (await changing()).addNote(run, input),
  };
}
