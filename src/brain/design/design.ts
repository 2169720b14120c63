// A project as Genesis draws it.
import { sha256 } from "../../model/hash.ts";
import { clipped } from "../../model/text.ts";
import { lineFinder } from "../../syntax/parsing/lines.ts";
import { textIn } from "../../syntax/parsing/spans.ts";
import type { Role } from "../project/modules.ts";
import { type Declaration, obstacleTo } from "./declarations.ts";
import { kindNamed, type SettingType, SOCKETS, type Socket, type Value } from "./kinds.ts";
import { bare, keyOf, propertyOf, textOfNode } from "./literals.ts";
import { readProperty } from "./properties.ts";
import type { Source } from "./sources.ts";

/** With neither, it is left out. */
export interface Reading {
  value?: Value;
  /** The code of a value that is not written out, and so cannot be changed here. */
  computed?: string;
}

export interface Part {
  /** Its module and variable, which a new id does not change; but see `keyIn`. */
  key: string;
  id: string;
  role: Role;
  kind: string;
  path: string;
  line: number;
  /** Of its module. */
  version: string;
  /** Why nothing of it can be changed here. */
  read_only?: string;
  /** With one for each socket that it has. */
  settings: Record<string, Reading>;
  wires: { to: string; role: Role }[];
  tools: string[];
}

export interface Problem {
  path: string;
  line: number;
  message: string;
}

export interface Design {
  version: string;
  parts: Part[];
  problems: Problem[];
}

export interface Found {
  source: Source;
  declaration: Declaration;
  part: Part;
}

export const propertyFor = ({ name, from }: Socket): { name: string; type: SettingType } => ({
  name,
  type: from === "receptor" ? "text" : "names",
});

/** Of a list that is partly computed, the names that are written out. */
function wiresOf({ spec }: Declaration, { name, to: role }: Socket): Part["wires"] {
  const property = spec && propertyOf(spec, name);
  const node = property && bare(property.value);
  const names = (node?.type === "ArrayExpression" ? node.elements : [node]).map(textOfNode);
  return [...new Set(names)].flatMap((to) => (to === undefined ? [] : { to, role }));
}

function toolsOf({ spec }: Declaration): string[] {
  const property = spec && propertyOf(spec, "tools");
  const tools = property && bare(property.value);
  return tools?.type === "ObjectExpression" ? tools.properties.flatMap((tool) => keyOf(tool) ?? []) : [];
}

/** A receptor such as `universeEvents` sends no tasks, so one of an unknown kind must show that it takes a neuron. */
function socketsIn({ role, kind, spec }: Declaration): Socket[] {
  const takes = (name: string): unknown => role !== "receptor" || kindNamed(kind) || (spec && propertyOf(spec, name));
  return SOCKETS.filter(({ from, name }) => from === role && takes(name));
}

/** In an array it goes by its id where it can, since a hand edit may put another participant at its index. */
function keyIn({ path, declarations }: Source, { name, id }: Declaration): string {
  const isUnique = id !== undefined && declarations.filter((one) => one.id === id).length === 1;
  return `${path}#${isUnique ? name.replace(/\[\d+\]$/, () => `[${JSON.stringify(id)}]`) : name}`;
}

function partOf(source: Source, declaration: Declaration): Part {
  const { path, text, version } = source;
  const { name, kind, role, id, spec } = declaration;
  const sockets = socketsIn(declaration);
  const settings = [...(kindNamed(kind)?.settings ?? []), ...sockets.map(propertyFor)].map(({ name, type }) => {
    const { value, computed } = spec ? readProperty(spec, name, type) : {};
    return [name, { value, computed: computed && (source.program ? clipped(textIn(text, computed), 80) : "…") }];
  });
  return {
    key: keyIn(source, declaration),
    id: id ?? (name === "default" ? path.replace(/^.*\/|\.\w+$/g, "") : name),
    role,
    kind,
    path,
    line: lineFinder(text)(declaration.start),
    version,
    read_only: source.readOnly ?? obstacleTo(declaration),
    settings: Object.fromEntries(settings),
    wires: sockets.flatMap((socket) => wiresOf(declaration, socket)),
    tools: toolsOf(declaration),
  };
}

export function findParts(sources: readonly Source[]): Found[] {
  return sources
    .filter(({ isHosted }) => isHosted)
    .flatMap((source) =>
      source.declarations.map((declaration) => ({ source, declaration, part: partOf(source, declaration) })),
    );
}

function repeatedIds(parts: readonly Part[]): Problem[] {
  return parts.flatMap((part) => {
    const first = parts.find(({ id }) => id === part.id) ?? part;
    return first === part ? [] : { path: part.path, line: part.line, message: `${first.path} has ${part.id} too` };
  });
}

export function designOf(sources: readonly Source[]): Design {
  const parts = findParts(sources).map(({ part }) => part);
  const broken = sources.flatMap(({ path, problem }) => (problem ? { path, ...problem } : []));
  const version = sha256(sources.map(({ path, version }) => `${path} ${version}`).join("\n"));
  return { version, parts, problems: [...broken, ...repeatedIds(parts)] };
}
