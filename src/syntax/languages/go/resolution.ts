import { folderOf } from "../../facts/paths.ts";
import type { FileInfo, ResolutionRules } from "../../facts/rules.ts";
import { areBuiltTogether, isOptIn } from "./build-constraints.ts";
import { goImports } from "./module-paths.ts";

const BUILTINS = `any append bool byte cap clear close comparable complex complex128 complex64 copy delete error float32
  float64 imag int int16 int32 int64 int8 len make max min new panic print println real recover rune string uint uint16
  uint32 uint64 uint8 uintptr`;

/** A package that can be imported is named by its folder. The others that may share the folder get a suffix. */
function moduleOf({ path, header }: FileInfo): string {
  const folder = folderOf(path);
  if (header.condition === "ignore") return `${folder}\0${path}`;
  const isApart = header.package === "main" || (header.package?.endsWith("_test") && path.endsWith("_test.go"));
  return isApart ? `${folder}\0${header.package}` : folder;
}

export const resolution: ResolutionRules = {
  imports: goImports,
  moduleOf,
  filesOf(module, filesIn): string[] {
    const isTest = (path: string): boolean => path.endsWith("_test.go");
    const files = filesIn(module.split("\0")[0] ?? "");
    return files.filter((path) => !isTest(path)).concat(files.filter(isTest));
  },
  folderFiles: [],
  canSee: areBuiltTogether,
  isOptIn,
  passesWildcard: (name) => /^\p{Lu}/u.test(name),
  builtins: new Set(BUILTINS.split(/\s+/)),
  // These take names that no Go identifier has, or that are keywords, so that they hide nothing.
  library: {
    "0slice<T>": { "@element @index": "T", "@key": "_" },
    "map<K,V>": { "@element @index": "V", "@key": "K" },
    "chan<T>": { "@element @key": "T" },
    "0pointer<T>": { "Load Swap Value": "()=>T" },
    "slices.Clone slices.Compact slices.CompactFunc slices.Concat slices.Delete slices.DeleteFunc slices.Insert":
      "(S)=>S",
    "slices.Collect slices.Sorted slices.SortedFunc": "(chan<T>)=>0slice<T>",
    "slices.All slices.Backward": "(0slice<T>)=>0slice<T>",
    "slices.Values maps.Values": "(0slice<T>)=>chan<T>",
    "slices.Max slices.MaxFunc slices.Min slices.MinFunc": "(0slice<T>)=>T",
    "maps.Clone maps.All": "(M)=>M",
    "maps.Keys": "(map<K,V>)=>chan<K>",
  },
  externalsArePlain: true,
  baseOrder: "shallowest",
  virtualMethods: false,
  structuralInterfaces: true,
  separateStatics: false,
  distantParts: false,
  constructorNames: [],
};
