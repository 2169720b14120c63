import { type NewTables, texts } from "./definition.ts";

export interface CheckoutTables {
  /** A branch that stands for git's `ref`: the revision `mirror` (null before the first commit), plus what is pending. */
  git_branches: { branch: string; ref: string; mirror: string | null };
  /** A pending revision whose changes to `paths` git took off the disk. */
  shelves: { revision: string; branch: string; paths: string };
  /** A revision that a branch had until it followed git. A private branch that forked from it did not write it. */
  superseded: { revision: string; branch: string };
}

export const CHECKOUT_TABLES: NewTables<CheckoutTables> = {
  git_branches: { columns: { ...texts("branch", "ref"), mirror: "text?" }, key: ["branch"], unique: [["ref"]] },
  shelves: { columns: texts("revision", "branch", "paths"), key: ["revision"] },
  superseded: { columns: texts("revision", "branch"), key: ["revision", "branch"], clustered: true },
};
