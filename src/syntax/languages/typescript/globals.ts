import type { Library } from "../../facts/library.ts";

/** The module of what scripts and `declare global` declare. No path can be spelled like it. */
export const GLOBAL_MODULE = "/global";

/** The module of what `declare module "name"` declares. */
export const ambientModule = (name: string): string => `/ambient/${name}`;

const NAMES = `
  AbortController AbortSignal AggregateError ArrayBuffer ArrayBufferLike ArrayBufferView ArrayIterator
  AsyncDisposable AsyncIteratorObject Atomics Awaited BigInt BigInt64Array BigUint64Array Blob BodyInit Boolean
  BooleanConstructor BroadcastChannel Buffer BufferSource CallableFunction Capitalize ClassDecorator CloseEvent
  Console ConstructorParameters Crypto CryptoKey CustomEvent DOMException DataView Date DecoratorContext Disposable
  Document Element Error ErrorConstructor ErrorOptions EvalError Event EventTarget Exclude Extract File FileReader
  FinalizationRegistry Float32Array Float64Array FocusEvent FormData Function HTMLButtonElement HTMLCanvasElement
  HTMLDivElement HTMLElement HTMLFormElement HTMLInputElement Headers HeadersInit IArguments Image Infinity
  InstanceType Int16Array Int32Array Int8Array IntersectionObserver Intl IteratorObject JSON JSX KeyboardEvent
  Lowercase MapIterator Math MessageChannel MessageEvent MessagePort MethodDecorator MouseEvent MutationObserver NaN
  NoInfer Node NodeJS NonNullable Number NumberConstructor ObjectConstructor Omit Parameters Partial Pick
  PointerEvent ProgressEvent PromiseSettledResult PropertyDecorator PropertyDescriptor PropertyKey Proxy
  ProxyHandler RangeError ReadableStream ReadableStreamDefaultController ReadableStreamDefaultReader Readonly
  ReferenceError Reflect RegExp RegExpExecArray RegExpMatchArray Request RequestInfo RequestInit Required
  ResizeObserver Response ResponseInit ReturnType SetIterator SharedArrayBuffer Storage String StringConstructor
  Symbol SyntaxError TemplateStringsArray TextDecoder TextDecoderStream TextEncoder TextEncoderStream
  TransformStream TypeError URIError URL URLSearchParams Uint16Array Uint32Array Uint8Array Uint8ClampedArray
  Uncapitalize Uppercase WebAssembly WebSocket Window Worker WritableStream XMLHttpRequest __dirname __filename
  afterAll afterEach alert arguments atob beforeAll beforeEach btoa cancelAnimationFrame clearImmediate
  clearInterval clearTimeout confirm console crypto decodeURI decodeURIComponent describe document encodeURI
  encodeURIComponent eval expect exports fetch getComputedStyle global globalThis history isFinite isNaN it jest
  localStorage location module navigator parseFloat parseInt performance process queueMicrotask
  requestAnimationFrame require self sessionStorage setImmediate setInterval setTimeout test vi window`;

export const builtins: ReadonlySet<string> = new Set(NAMES.trim().split(/\s+/));

export const library: Library = {
  "Array ReadonlyArray ArrayLike<T>": {
    "@element @index": "T",
    "pop shift at": "()=>T",
    "find findLast": "((T)=>?)=>T",
    filter: "((T)=>?)=>Array<T>",
    "forEach some every findIndex findLastIndex": "((T)=>?)=>_",
    "sort toSorted": "((T,T)=>?)=>Array<T>",
    "slice splice concat reverse toReversed toSpliced with fill values": "()=>Array<T>",
    "push unshift includes indexOf": "(T)=>_",
    length: "_",
    join: "()=>_",
    entries: "()=>Array<[_,T]>",
    map: "((T)=>U)=>Array<U>",
    flatMap: "((T)=>Array<U>|U)=>Array<U>",
    "reduce reduceRight": "((U,T)=>?,U)=>U",
    ".from": "(Iterable<U>)=>Array<U>",
  },
  "Iterable IterableIterator Iterator Generator AsyncIterable AsyncIterableIterator AsyncIterator AsyncGenerator<T,R>":
    {
      "@returned": "R",
      "@element": "T",
      next: "()=>IteratorResult<T>",
    },
  "IteratorResult<T>": { value: "T" },
  "Set ReadonlySet WeakSet<T>": {
    constructor: "(Iterable<T>)=>_",
    "@element": "T",
    "values keys": "()=>Iterable<T>",
    forEach: "((T)=>?)=>_",
    add: "(T)=>this",
  },
  "Map ReadonlyMap WeakMap<K,V>": {
    constructor: "(Iterable<[K,V]>)=>_",
    "@element": "[K,V]",
    get: "()=>V",
    set: "(K,V)=>this",
    keys: "()=>Iterable<K>",
    values: "()=>Iterable<V>",
    entries: "()=>Iterable<[K,V]>",
    forEach: "((V,K)=>?)=>_",
  },
  "Promise PromiseLike<T>": {
    "@awaited": "T",
    // biome-ignore lint/suspicious/noThenProperty: this describes a promise, and is never awaited
    then: "((T)=>Promise<U>|U)=>Promise<U>",
    "catch finally": "()=>this",
    ".resolve": "(Promise<U>|U)=>Promise<U>",
    ".all": "(Iterable<Promise<U>|U>)=>Promise<Array<U>>",
    ".race .any": "(Iterable<Promise<U>|U>)=>Promise<U>",
  },
  "Record<K,V>": { "@index @any": "V" },
  "ThisType<T>": { "@this": "T" },
  "WeakRef<T>": { constructor: "(T)=>_", deref: "()=>T" },
  Object: {
    ".values": "(Record<?,U>)=>Array<U>",
    ".entries": "(Record<?,U>)=>Array<[_,U]>",
    ".keys": "()=>Array<_>",
    ".freeze .seal": "(U)=>U",
    ".assign": "(A,B)=>A&B",
  },
  structuredClone: "(U)=>U",
  "0ref<T>": { current: "T" },
  "0context<T>": {},
  "react.useState": "(U)=>[U,(U)=>_]",
  "react.useMemo": "(()=>U)=>U",
  "react.useCallback": "(U)=>U",
  "react.useRef": "(U)=>0ref<U>",
  "react.createContext": "(U)=>0context<U>",
  "react.useContext": "(0context<U>)=>U",
};
