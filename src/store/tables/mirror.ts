import { type NewTables, texts } from "./definition.ts";

export interface MirrorTables {
  /** A revision whose work went into a git commit that `mirror` stands for. It is no ancestor, but is in the history. */
  absorptions: { mirror: string; revision: string };
}

export const MIRROR_TABLES: NewTables<MirrorTables> = {
  absorptions: {
    columns: texts("mirror", "revision"),
    key: ["mirror", "revision"],
    clustered: true,
    indexes: [["revision"]],
  },
};
