import type { Program } from "oxc-parser";
import { once } from "../../../model/collections.ts";
import type { Language } from "../../language.ts";
import { manifestKind } from "./manifest-names.ts";

export const typescript: Language<Program> = {
  id: "typescript",
  extensions: {
    ".ts": "TypeScript",
    ".mts": "TypeScript",
    ".cts": "TypeScript",
    ".d.ts": "TypeScript",
    ".d.mts": "TypeScript",
    ".d.cts": "TypeScript",
    ".tsx": "TSX",
    ".js": "JavaScript",
    ".mjs": "JavaScript",
    ".cjs": "JavaScript",
    ".jsx": "JavaScript",
  },
  folderIsModule: false,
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
