// What each gesture on the canvas does to a project's source. Nothing here writes: it gives the files' new texts.
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ObjectExpression } from "oxc-parser";
import { CosmError } from "../../model/errors.ts";
import { openDocument, symbolNamed } from "../../syntax/document.ts";
import { removeSymbol } from "../../syntax/editing/index.ts";
import { splice } from "../../syntax/editing/splice.ts";
import { lineFinder } from "../../syntax/parsing/lines.ts";
import { FOLDERS } from "../project/modules.ts";
import { type Declaration, hasCompany, type Module, parseModule } from "./declarations.ts";
import { type Found, findParts, type Part, propertyFor } from "./design.ts";
import type { Rewrite } from "./files.ts";
import { mayImport } from "./imports.ts";
import {
  KINDS,
  type KindName,
  kindNamed,
  type Setting,
  SOCKETS,
  type Socket,
  socketBetween,
  type Value,
} from "./kinds.ts";
import { bare, propertyOf, written } from "./literals.ts";
import { countUses, mentionsOf } from "./mentions.ts";
import { withNeuronCode } from "./neuron-code.ts";
import { checkNewId, newModule } from "./new-module.ts";
import { quoteOf, readProperty, withProperty } from "./properties.ts";
import type { Source } from "./sources.ts";
import { checkValue } from "./values.ts";

const REMOVED_FOLDER = "removed";
const FIRST_PORT = 8080;

const byHand = (path: string): string => `Change it by hand in ${path}.`;
const isAlike = (left: string, right: string): boolean => left.toLowerCase() === right.toLowerCase();

/** One gesture. Each step reads the texts as the steps before it left them. */
export class Draft {
  /** What the person should know of it. */
  readonly notes: string[] = [];
  readonly #sources: Map<string, Source>;
  readonly #rewrites = new Map<string, Rewrite>();
  readonly #exists: (path: string) => boolean;

  constructor(sources: readonly Source[], exists: (path: string) => boolean) {
    this.#sources = new Map(sources.map((source) => [source.path, source]));
    this.#exists = exists;
  }

  get rewrites(): Rewrite[] {
    return [...this.#rewrites.values()].filter(({ before, after }) => before !== after);
  }

  find(key: string): Found {
    const found = this.#all().find(({ part }) => part.key === key);
    if (found) return found;
    throw new CosmError("not_found", `${key} is no longer there`, "Choose a participant on the canvas.");
  }

  /** Gives its key. */
  place(kind: KindName, id: string): string {
    this.#checkFree(id);
    const ports = new Set(this.#all().map(({ part }) => part.settings.port?.value));
    let port = FIRST_PORT;
    while (ports.has(port)) port++;
    const path = this.#freePath(`${FOLDERS[KINDS[kind].role]}/${id}.ts`);
    this.#rewrites.set(path, { path, after: newModule(kind, id, port) });
    if (kind === "mcpEffector") this.notes.push("It serves cosm mcp until you give it another command.");
    return `${path}#default`;
  }

  set(key: string, name: string, value: Value | undefined): void {
    const { part } = this.find(key);
    const setting = kindNamed(part.kind)?.settings.find((one) => one.name === name);
    if (!setting) throw new CosmError("not_found", `${part.id} has no setting ${name}`, byHand(part.path));
    checkValue(setting, value);
    this.#setProperty(key, setting, value);
  }

  wire(key: string, to: string): void {
    const { part } = this.find(key);
    const target = this.#all().find((one) => one.part.id === to);
    if (!target) throw new CosmError("not_found", `There is no participant ${to}`, "Place it first.");
    const socket = socketBetween(part.role, target.part.role);
    if (!socket || !part.settings[socket.name] || part.id === to) {
      const hint = "Wire a receptor to a neuron, and a neuron to an effector, an engram or another neuron.";
      throw new CosmError("invalid", `${part.id} cannot be wired to ${to}`, hint);
    }
    if (target.declaration.id === undefined)
      throw new CosmError("invalid", `The id of ${to} is computed`, byHand(part.path));
    const wired = this.#wired(key, socket);
    if (!wired.includes(to)) this.#setProperty(key, propertyFor(socket), part.role === "neuron" ? [...wired, to] : to);
  }

  unwire(key: string, to: string): void {
    const { part } = this.find(key);
    for (const socket of SOCKETS.filter(({ from }) => from === part.role)) {
      const wired = this.#wired(key, socket);
      const rest = part.role === "neuron" ? wired.filter((id) => id !== to) : undefined;
      if (wired.includes(to)) this.#setProperty(key, propertyFor(socket), rest);
    }
  }

  /** Gives its key, if that has changed. Its file keeps its name, since an editor or an import may have it. */
  rename(key: string, id: string): string | undefined {
    const { part, spec } = this.#editable(key);
    if (id === part.id) return undefined;
    this.#checkFree(id, key);
    const own = bare(propertyOf(spec, "id")?.value ?? spec);
    const isShared = this.#all().filter((one) => one.part.id === part.id).length > 1;
    for (const source of [...this.#sources.values()]) {
      const sure = isShared || source.readOnly ? [] : mentionsOf(source, part).sure;
      const edits = [...sure, ...(source.path === part.path ? [own] : [])].map((node) => ({
        start: node.start,
        end: node.end,
        text: written(id, quoteOf(source, node)),
      }));
      if (edits.length > 0) this.#write(source, splice(source.text, edits));
    }
    if (!isShared) this.#noteMentions(part);
    return this.#all().find((one) => one.part.id === id && one.part.key !== key)?.part.key;
  }

  async rewriteNeuron(key: string, change: { was: string; code: string }): Promise<void> {
    const { source, declaration } = this.#editable(key);
    this.#write(source, await withNeuronCode(source, declaration, change));
  }

  /** Its module is kept in `removed/`, whole, even when other participants stay in it. */
  async remove(key: string): Promise<void> {
    const { source, declaration, part } = this.#editable(key);
    const { path, mode } = source;
    const importer = [...this.#sources.values()].find((other) => other !== source && mayImport(other, path));
    if (importer) throw new CosmError("in_use", `${importer.path} imports ${path}`, "Take that import out first.");
    this.keepAside(path);
    if (hasCompany(source, declaration)) this.#write(source, await withoutDeclaration(source, declaration));
    else {
      this.#rewrites.set(path, { path, before: source.text, mode });
      this.#sources.delete(path);
    }
    if (this.#all().some((one) => one.part.id === part.id)) return;
    for (const { part: other } of this.#all()) {
      const socket = socketBetween(other.role, part.role);
      if (socket && !other.read_only && !other.settings[socket.name]?.computed) this.unwire(other.key, part.id);
    }
    this.#noteMentions(part);
  }

  /** Copies a module, as it is now, to `removed/`. */
  keepAside(path: string): void {
    const source = this.#sources.get(path);
    if (!source) return;
    const aside = this.#freePath(`${REMOVED_FOLDER}/${posix.basename(path)}`);
    this.#rewrites.set(aside, { path: aside, after: source.text, mode: source.mode });
    this.notes.push(`The module is kept as ${aside}.`);
  }

  #all(): Found[] {
    return findParts([...this.#sources.values()]);
  }

  #editable(key: string): Found & { spec: ObjectExpression } {
    const found = this.find(key);
    const { part, declaration } = found;
    if (declaration.spec && !part.read_only) return { ...found, spec: declaration.spec };
    throw new CosmError("invalid", `${part.id} is read-only. ${part.read_only}`, byHand(part.path));
  }

  #wired(key: string, socket: Socket): string[] {
    return this.find(key).part.wires.flatMap(({ to, role }) => (role === socket.to ? to : []));
  }

  /** Letter case does not set two names or files apart, since it does not on every disk. */
  #checkFree(id: string, ownKey?: string): void {
    checkNewId(id);
    const taken = this.#all().find(({ part }) => part.key !== ownKey && isAlike(part.id, id))?.part;
    if (taken) throw new CosmError("exists", `${taken.path} has ${taken.id} already`, "Choose another name.");
  }

  #freePath(wanted: string): string {
    const isTaken = (path: string): boolean =>
      this.#exists(path) || [...this.#sources.keys()].some((other) => isAlike(other, path));
    let path = wanted;
    for (let count = 2; isTaken(path); count++) path = wanted.replace(/\.\w+$/, `-${count}$&`);
    return path;
  }

  #write(source: Source, text: string): Module {
    const { path } = source;
    const module = parseModule(path, text);
    if (module.problem) {
      const message = `That would leave a syntax error at ${path}:${module.problem.line}: ${module.problem.message}`;
      throw new CosmError("syntax", message, "Nothing was written. Mend it, and try again.");
    }
    this.#rewrites.set(path, { path, before: source.text, ...this.#rewrites.get(path), after: text });
    this.#sources.set(path, { ...source, ...module });
    return module;
  }

  /** It is read back afterwards, in case the code is laid out in a way that nobody foresaw. */
  #setProperty(key: string, property: Pick<Setting, "name" | "type">, value: Value | undefined): void {
    const { source, spec, part } = this.#editable(key);
    const { name, type } = property;
    if (readProperty(spec, name, type).computed)
      throw new CosmError("invalid", `${part.id} computes its ${name}`, byHand(part.path));
    const after = this.#write(source, withProperty(source, spec, property, value));
    const now = this.find(key).part.settings[name];
    const isAsMeant = !now?.computed && isDeepStrictEqual(now?.value ?? [], value ?? []);
    if (!isAsMeant || after.comments.length !== source.comments.length)
      throw new CosmError("invalid", `The ${name} of ${part.id} cannot be changed safely`, byHand(part.path));
  }

  #noteMentions(part: Part): void {
    const { id } = part;
    for (const source of this.#sources.values()) {
      const { sure, others } = mentionsOf(source, part);
      const lines = new Set([...sure, ...others].map(({ start }) => lineFinder(source.text)(start)));
      for (const line of lines) this.notes.push(`${source.path}:${line} still says "${id}".`);
      if (!source.program && source.text.includes(id)) this.notes.push(`${source.path} may still say "${id}".`);
    }
  }
}

async function withoutDeclaration(source: Source, { name }: Declaration): Promise<string> {
  const doc = await openDocument(source.path, source.text);
  const symbol = doc && symbolNamed(doc, name);
  if (doc && symbol && countUses(source, name) <= 1) return removeSymbol(doc, symbol);
  throw new CosmError("in_use", `Other code in ${source.path} holds or uses ${name}`, byHand(source.path));
}
