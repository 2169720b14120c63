import { type NewTables, texts } from "./definition.ts";

export interface MirrorTables {
  /** A revision whose work went into a git commit that `mirror` stands for. It is no ancestor, but is in the history. */
  absorptions: { mirror: string; revision: string };
  /** A parent of the commit that `revision` mirrors, which has not been imported. */
  absent_parents: { git_hash: string; revision: string };
  /** The symbol that is `symbol_id` in `revision` is `former_id` in `parent`, or, where that is empty, is not in it. */
  former_ids: { symbol_id: string; revision: string; parent: string; former_id: string };
  /** The content, tree or revision that a git object stands for. */
  git_names: { git_hash: Uint8Array; type: string; hash: Uint8Array };
  /** Git objects that cannot be made again from anything else. */
  git_objects: { git_hash: string; type: string; bytes: Uint8Array };
  /** `git_hash` names the tag's own object or, for a lightweight tag, its commit. */
  tags: { name: string; revision: string; git_hash: string };
}

export const MIRROR_TABLES: NewTables<MirrorTables> = {
  absorptions: {
    columns: texts("mirror", "revision"),
    key: ["mirror", "revision"],
    clustered: true,
    indexes: [["revision"]],
  },
  absent_parents: { columns: texts("git_hash", "revision"), key: ["git_hash", "revision"], clustered: true },
  former_ids: {
    columns: texts("symbol_id", "revision", "parent", "former_id"),
    key: ["symbol_id", "revision", "parent"],
    clustered: true,
  },
  git_names: {
    columns: { git_hash: "bytes", type: "text", hash: "bytes" },
    key: ["git_hash"],
    clustered: true,
    indexes: [["hash"]],
  },
  git_objects: { columns: { ...texts("git_hash", "type"), bytes: "bytes" }, key: ["git_hash"] },
  tags: { columns: texts("name", "revision", "git_hash"), key: ["name"] },
};
