import type { Node } from "web-tree-sitter";
import { once } from "../../../model/collections.ts";
import type { Language } from "../../language.ts";
import { manifestKind } from "./manifest-names.ts";

export const go: Language<Node> = {
  id: "go",
  extensions: { ".go": "Go" },
  folderIsModule: true,
  lineComment: "//",
  symbolsStandAlone: true,
  manifestKind,
  parser: once(async () => (await import("./parser.ts")).loadParser()),
  factReader: async () => (await import("./facts.ts")).factReader,
  resolution: async () => (await import("./resolution.ts")).resolution,
  editing: async () => (await import("./editing.ts")).editing,
  merging: async () => (await import("./merging.ts")).merging,
  testing: async () => (await import("./testing.ts")).testing,
};
