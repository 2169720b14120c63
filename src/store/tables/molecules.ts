import type { MoleculeState } from "../../model/molecules/states.ts";
import { type NewTables, texts } from "./definition.ts";

export interface MoleculeTables {
  /** What is recorded. `event` is JSON, as it was hashed. */
  molecule_events: { molecule: string; seq: number; request_id: string | null; event: string };
  /** The fold of each molecule's events, and the part of it that a list needs. */
  molecules: {
    id: string;
    state: MoleculeState;
    /** 1 once it has landed or collapsed. */
    finished: number;
    /** When its worker was last heard from, by the store's clock. */
    heard_at: number;
    summary: string;
    folded: string;
  };
}

export const MOLECULE_TABLES: NewTables<MoleculeTables> = {
  molecule_events: {
    columns: { molecule: "text", seq: "integer", request_id: "text?", event: "text" },
    key: ["molecule", "seq"],
  },
  molecules: {
    columns: { ...texts("id", "state"), finished: "integer", heard_at: "integer", ...texts("summary", "folded") },
    key: ["id"],
    indexes: [["finished"]],
  },
};
