// What one file says about the other layers of a program: routes and requests, tables and queries, variables of the
// environment, remote procedures. Like all facts, these depend on the file's content alone.
import type { Facts } from "../../model/index-tables.ts";

/** A name that the file's language resolves: one packed `Reference`. */
export interface Name {
  packed: string;
}

/** A string as it is built: literal parts, constants, parameters of the function around it, and null for the rest. */
export type Text = (string | Name | { parameter: number } | null)[];

/** A symbol of this file by its qualified name, or whatever a name leads to. */
export type Holder = string | Name;

/** What routes are added to. `slot` picks a parameter of the holder, or a value that only its code has. */
export interface Router {
  of: Holder;
  slot?: number | string;
}

export interface Route {
  on?: Router;
  /** In capitals. Empty for all of them. */
  methods: string[];
  path: Text;
  /** The first that is a symbol handles it. */
  handlers: Holder[];
}

/** Puts `child` under `parent` or, with no parent, gives it a prefix of its own. */
export interface Mount {
  child: Router;
  parent?: Router;
  prefix: Text;
  /** The prefix stands in for the child's own. */
  replaces?: boolean;
  /** The child serves nothing until it is mounted. */
  isPart?: boolean;
  /** The parent is only the function that returns the child, or the file that exports it. */
  isHandedOut?: boolean;
}

/** A call that may send an HTTP request. */
export interface Request {
  /** Absent when the call does not tell. */
  method?: Text;
  url: Text;
  /** The base URL of the client object, or the name of that object. */
  client?: Text;
  /** Whether the call is one of a known HTTP library. If not, it counts when `client` turns out to be one. */
  isSure: boolean;
  /** Whether its names alone make a request likely. */
  isNamedSo?: boolean;
  /** Another reading of the call, which comes first. */
  relay?: Relay;
}

/** A call of what may be the project's own wrapper around a request. */
export interface Relay {
  callee: Name;
  args: Text[];
  /** From an options argument. */
  method?: Text;
}

export type Sending = Request | Relay;

export interface Query {
  sql: Text;
  /** False for what might be prose. */
  isSure: boolean;
}

export interface Rpc {
  service: string;
  method: string;
}

/** `line` is counted from 0 at the first line of `place`. */
export type LayerUse = { place: string; line: number } & (
  | { type: "request"; sending: Sending }
  | ({ type: "query" } & Query)
  | { type: "env"; variable: string; isOptional: boolean }
  | { type: "env-write"; variable: string }
  | ({ type: "rpc-call" | "rpc-handler" | "rpc-declared" } & Rpc)
  | { type: "message"; message: string }
);

/** A step of a schema's history. `place` is the symbol that stands for what it makes. */
export type SchemaStep = { table: string } & (
  | { op: "create"; place: string; columns: [name: string, place: string][]; isOpen: boolean }
  | { op: "drop" }
  | { op: "rename"; to: string; place: string }
  | { op: "add-column"; column: string; place: string }
  | { op: "drop-column"; column: string }
  | { op: "rename-column"; column: string; to: string; place: string }
);

/** What implements a service: some handlers by name, and a type whose other methods may be declared elsewhere. */
export interface Server {
  service: string;
  handlers: [method: string, handler: Holder][];
  type?: string;
}

/** A constant string, or a client object with its base URL. */
export interface Value {
  place: string;
  /** For a field or property within `place`. */
  field?: string;
  text: Text;
  isClient?: boolean;
}

export interface LayerFacts {
  uses: LayerUse[];
  routes: Route[];
  mounts: Mount[];
  schema: SchemaStep[];
  servers: Server[];
  rpcs: (Rpc & { place: string })[];
  messages: { name: string; place: string }[];
  /** The variables of the environment that it sets. */
  settings: { variable: string; place: string }[];
  values: Value[];
  /** The requests whose URL is a parameter of `place`, or of the function that is its property `field`. */
  wrappers: { place: string; field?: string; sending: Sending }[];
}

export function noLayerFacts(): LayerFacts {
  return {
    uses: [],
    routes: [],
    mounts: [],
    schema: [],
    servers: [],
    rpcs: [],
    messages: [],
    settings: [],
    values: [],
    wrappers: [],
  };
}

/** They are the last line of `declarations`, under a name that no identifier can have. */
const MARK = '"@layers"\t';

const MANIFEST_MARK = '{"@layers":';

/** For a file without symbols, whose declarations must be JSON. */
export function privateFacts(layers: Partial<LayerFacts>): Facts {
  return { declarations: `${MANIFEST_MARK}${JSON.stringify(layers)}}`, references: "" };
}

export function withLayerFacts(facts: Facts, layers: Partial<LayerFacts>): Facts {
  const filled = Object.entries(layers).filter(([, list]) => list.length > 0);
  if (filled.length === 0) return facts;
  return { ...facts, declarations: `${facts.declarations}${MARK}${JSON.stringify(Object.fromEntries(filled))}\n` };
}

/** Undefined for most files, at the cost of finding their last line. */
export function layerFactsIn(declarations = ""): LayerFacts | undefined {
  if (declarations.startsWith(MANIFEST_MARK)) return { ...noLayerFacts(), ...JSON.parse(declarations)["@layers"] };
  const start = declarations.lastIndexOf("\n", declarations.length - 2) + 1;
  if (!declarations.startsWith(MARK, start)) return undefined;
  return { ...noLayerFacts(), ...JSON.parse(declarations.slice(start + MARK.length)) };
}
