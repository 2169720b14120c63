// One project, open in Genesis. The files are the only truth: every question and every edit begins by reading them.
import { lstatSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as z from "zod";
import { CosmError } from "../../model/errors.ts";
import { initProject } from "../project/starter.ts";
import { type Design, designOf } from "./design.ts";
import { Draft } from "./edits.ts";
import { type Rewrite, reversed, rewriteAll, staleError } from "./files.ts";
import { KINDS, type KindName } from "./kinds.ts";
import { neuronCode } from "./neuron-code.ts";
import { type Point, readPositions, writePositions } from "./positions.ts";
import { type Source, sourceReader } from "./sources.ts";

/** `version` is that of the module as the person saw it. */
const chosen = { key: z.string(), version: z.string() };
const value = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]);

export const editSchema = z.discriminatedUnion("verb", [
  z.object({ verb: z.literal("place"), kind: z.enum(Object.keys(KINDS) as KindName[]), id: z.string() }),
  z.object({ verb: z.enum(["wire", "unwire"]), ...chosen, to: z.string() }),
  z.object({ verb: z.literal("set"), ...chosen, name: z.string(), value: value.optional() }),
  z.object({ verb: z.literal("rename"), ...chosen, id: z.string() }),
  z.object({ verb: z.literal("remove"), ...chosen }),
  z.object({ verb: z.literal("rewrite"), key: z.string(), was: z.string(), code: z.string() }),
]);
export type Edit = z.infer<typeof editSchema>;

export interface Board extends Design {
  name: string;
  root: string;
  positions: [key: string, point: Point][];
  can_undo: boolean;
  can_redo: boolean;
}

export interface Edited {
  /** Of the participant that was placed. */
  placed?: string;
  paths: string[];
  notes: string[];
}

export interface Code {
  text: string;
  /** A Neuron's function, if it is in this module. */
  neuron?: string;
}

interface Step {
  rewrites: Rewrite[];
  /** The module that the person typed code into, which may be nowhere else. */
  typedIn?: string;
}

const MOST_UNDOS = 100;

async function carryOut(draft: Draft, edit: Edit): Promise<string | undefined> {
  if (edit.verb === "place") return draft.place(edit.kind, edit.id);
  const { part } = draft.find(edit.key);
  if (edit.verb !== "rewrite" && edit.version !== part.version) throw staleError(part.path);
  if (edit.verb === "rewrite") await draft.rewriteNeuron(edit.key, edit);
  else if (edit.verb === "remove") await draft.remove(edit.key);
  else if (edit.verb === "rename") return draft.rename(edit.key, edit.id);
  else if (edit.verb === "set") draft.set(edit.key, edit.name, edit.value);
  else draft[edit.verb](edit.key, edit.to);
  return undefined;
}

export class Studio {
  readonly #root: string;
  readonly #read: () => Source[];
  readonly #done: Step[] = [];
  readonly #undone: Step[] = [];

  constructor(root: string) {
    this.#root = root;
    this.#read = sourceReader(root);
  }

  board(): Board {
    const positions = [...readPositions(this.#root)];
    const history = { can_undo: this.#done.length > 0, can_redo: this.#undone.length > 0 };
    return { name: basename(this.#root), root: resolve(this.#root), ...designOf(this.#read()), positions, ...history };
  }

  async code(key: string): Promise<Code> {
    const { source, declaration } = this.#draft().find(key);
    return { text: source.text, neuron: await neuronCode(source, declaration) };
  }

  init(): Edited {
    const { written, kept } = initProject(this.#root);
    return { paths: written, notes: kept.map((path) => `${path} was there already, and is as it was.`) };
  }

  async edit(edit: Edit): Promise<Edited> {
    const draft = this.#draft();
    const key = await carryOut(draft, edit);
    const { rewrites, notes } = draft;
    rewriteAll(this.#root, rewrites);
    if (rewrites.length > 0) {
      this.#undone.length = 0;
      const typedIn = edit.verb === "rewrite" ? rewrites[0]?.path : undefined;
      if (this.#done.push({ rewrites, typedIn }) > MOST_UNDOS) this.#done.shift();
    }
    // A new id has given it a new key.
    const point = key && "key" in edit && readPositions(this.#root).get(edit.key);
    if (point) this.move([[key, point]]);
    return { placed: edit.verb === "place" ? key : undefined, paths: rewrites.map(({ path }) => path), notes };
  }

  undo(): Edited {
    return this.#takeBack(this.#done, this.#undone, "undo");
  }

  redo(): Edited {
    return this.#takeBack(this.#undone, this.#done, "redo");
  }

  /** An edit whose files were changed by hand afterwards is refused once, and then forgotten. */
  #takeBack(from: Step[], to: Step[], verb: "undo" | "redo"): Edited {
    const last = from.pop();
    if (!last) throw new CosmError("not_found", `There is nothing to ${verb}`, "Genesis undoes only its own edits.");
    const rewrites = reversed(last.rewrites);
    // What could be redone is forgotten at the next edit, and when Genesis ends.
    const copy = verb === "undo" && last.typedIn ? this.#copyOf(last.typedIn) : { rewrites: [], notes: [] };
    try {
      rewriteAll(this.#root, [...copy.rewrites, ...rewrites]);
    } catch (error) {
      if (!(error instanceof CosmError && error.code === "stale")) from.push(last);
      throw error;
    }
    to.push({ ...last, rewrites });
    return { paths: rewrites.map(({ path }) => path), notes: copy.notes };
  }

  move(positions: Board["positions"]): void {
    writePositions(this.#root, positions);
  }

  #copyOf(path: string): Draft {
    const draft = this.#draft();
    draft.keepAside(path);
    return draft;
  }

  #draft(): Draft {
    const exists = (path: string): boolean => Boolean(lstatSync(join(this.#root, path), { throwIfNoEntry: false }));
    return new Draft(this.#read(), exists);
  }
}
