import type { NewTables } from "./definition.ts";

export type ProposalTables = Record<never, never>;

export const PROPOSAL_TABLES: NewTables<ProposalTables> = {};
