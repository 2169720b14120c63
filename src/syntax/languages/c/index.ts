import { once } from "../../../model/collections.ts";
import type { Language } from "../../language.ts";
import type { SourceTree } from "./parse/tree.ts";

const CPP = [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h++", ".ipp", ".tpp"];

/** C and C++ are one language here, since they share headers and call each other. */
export const c: Language<SourceTree> = {
  id: "c",
  extensions: { ".c": "C", ".h": "C", ...Object.fromEntries(CPP.map((extension) => [extension, "C++"])) },
  folderIsModule: false,
  lineComment: "//",
  manifestKind: () => undefined,
  parser: once(async () => (await import("./parser.ts")).loadParser()),
  factReader: async () => (await import("./facts.ts")).factReader,
  resolution: async () => (await import("./resolution.ts")).resolution,
  editing: async () => (await import("./editing.ts")).editing,
  merging: async () => (await import("./merging.ts")).merging,
  testing: async () => (await import("./testing.ts")).testing,
};
