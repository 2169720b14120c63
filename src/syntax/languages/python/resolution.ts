import type { Library } from "../../facts/library.ts";
import type { ResolutionRules } from "../../facts/rules.ts";
import { pythonImports } from "./module-paths.ts";

const BUILTINS = `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex
  copyright credits delattr dir divmod eval exec exit float format getattr globals hasattr hash help hex id input int
  isinstance issubclass len license locals map memoryview object oct open ord pow print property quit range repr round
  setattr slice staticmethod str sum super type vars Ellipsis NotImplemented BaseException BaseExceptionGroup Exception
  ExceptionGroup GeneratorExit KeyboardInterrupt StopAsyncIteration StopIteration SystemExit Warning __builtins__
  __class__ __debug__ __doc__ __file__ __import__ __loader__ __name__ __package__ __path__ __spec__`;
const ERRORS = `Arithmetic Assertion Attribute BlockingIO BrokenPipe Buffer ChildProcess Connection ConnectionAborted
  ConnectionRefused ConnectionReset EOF Environment FileExists FileNotFound FloatingPoint IO Import Indentation Index
  Interrupted IsADirectory Key Lookup Memory ModuleNotFound Name NotADirectory NotImplemented OS Overflow Permission
  ProcessLookup Recursion Reference Runtime Syntax System Tab Timeout Type UnboundLocal Unicode UnicodeDecode
  UnicodeEncode UnicodeTranslate Value ZeroDivision`;
const WARNINGS = "Bytes Deprecation Encoding Future Import PendingDeprecation Resource Runtime Syntax Unicode User";

const words = (list: string, suffix = ""): string[] => list.split(/\s+/).map((word) => word + suffix);

// The names that start with a digit are those of types that Python does not have as builtins.
const library: Library = {
  "list set frozenset tuple<T>": {
    __init__: "(list<T>)=>_",
    "@element @index": "T",
    "pop popleft __next__ get get_nowait": "()=>T",
    "copy union intersection difference": "()=>this",
  },
  "dict<K,V>": {
    __init__: "(dict<K,V>)=>_",
    "@element": "K",
    "@index": "V",
    "get pop setdefault": "()=>V",
    keys: "()=>list<K>",
    values: "()=>list<V>",
    items: "()=>list<[K,V]>",
    popitem: "()=>[K,V]",
    copy: "()=>this",
  },
  "0awaitable<T>": { "@awaited": "T", result: "()=>T" },
  "0holder<T>": { "get @call": "()=>T" },
  "0manager<T>": { __enter__: "()=>T", __aenter__: "()=>0awaitable<T>" },
  "sorted reversed iter": "(list<T>)=>list<T>",
  "next min max": "(list<T>)=>T",
  filter: "(?,list<T>)=>list<T>",
  enumerate: "(list<T>)=>list<[_,T]>",
  zip: "(list<A>,list<B>,list<C>)=>list<[A,B,C]>",
  "len str repr int float bool bytes range open isinstance format": "()=>_",
};

export const resolution: ResolutionRules = {
  imports: pythonImports,
  moduleOf: ({ path }) => path,
  filesOf: (module) => (module.endsWith("/") ? [] : [module]),
  folderFiles: ["__init__"],
  passesWildcard: (name) => !/^[_@]/.test(name),
  builtins: new Set([...words(BUILTINS), ...words(ERRORS, "Error"), ...words(WARNINGS, "Warning")]),
  library,
  isUniversalMember: (name) => /^__\w+__$/.test(name),
  externalsArePlain: false,
  baseOrder: "linear",
  virtualMethods: true,
  structuralInterfaces: true,
  separateStatics: false,
  distantParts: false,
  constructorNames: ["__init__", "__new__"],
};
