import type { Node } from "web-tree-sitter";
import { once } from "../../../model/collections.ts";
import type { Language } from "../../language.ts";

export const php: Language<Node> = {
  id: "php",
  extensions: { ".php": "PHP" },
  folderIsModule: false,
  lineComment: "//",
  ignoresCase: true,
  manifestKind: () => undefined,
  parser: once(async () => (await import("./parser.ts")).loadParser()),
  factReader: async () => (await import("./facts.ts")).factReader,
  resolution: async () => (await import("./resolution.ts")).resolution,
  editing: async () => (await import("./editing.ts")).editing,
  merging: async () => (await import("./merging.ts")).merging,
  testing: async () => (await import("./testing.ts")).testing,
};
