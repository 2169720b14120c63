import { filled, unionOf } from "./expressions.ts";
import type { Expr, Space } from "./form.ts";

interface LocalState {
  value?: Expr;
  /** What a test has proved of it, until it is next assigned. */
  narrowed?: Expr;
}

export interface Local extends LocalState {
  /** Its type is settled, so assignments tell nothing new. */
  fixed?: boolean;
  /** An import inside a function: uses of it are uses of what it stands for. `renamed` if it chose its own name. */
  imported?: "named" | "renamed";
  /** Gives its value to a use that comes before its declaration. */
  early?: () => Expr;
}

/** What is gathered of the function being read. */
export interface Frame {
  returns: Expr[];
  yields: Expr[];
  /** The type wanted of what it returns. */
  expected?: Expr;
}

export interface Scope {
  parent?: Scope;
  locals: Map<string, Local>;
  /** Absent in code that runs when the file is loaded. */
  frame?: Frame;
  /** Values whose members may be used bare, outermost first: namespaces, or an implicit `this`. */
  implicit: readonly Expr[];
}

/** One way through a branching statement. Returns whether control reaches its end. */
export type Arm = () => boolean;

type States = ReadonlyMap<Local, LocalState>;
const NO_CHANGES: States = new Map();

const keyOf = (name: string, space?: Space): string => (space === "type" ? `type ${name}` : name);

/** Tracks local names while a file is walked in order, and what is known of each at the point reached. */
export class Scopes {
  current: Scope = { locals: new Map(), implicit: [] };
  private readonly names: Record<Space | "either", Map<string, Expr>> = {
    type: new Map(),
    value: new Map(),
    either: new Map(),
  };
  /** Stand-ins for what can be narrowed and is no local, such as `this.next`. */
  private readonly paths = new Map<string, Local>();
  /** What the arm being walked has changed, with the states from before it. */
  private changed: Map<Local, LocalState> | undefined;

  within<Result>(visit: () => Result, overrides?: Partial<Scope>): Result {
    const outer = this.current;
    this.current = { parent: outer, locals: new Map(), frame: outer.frame, implicit: outer.implicit, ...overrides };
    const result = visit();
    this.current = outer;
    return result;
  }

  /** Walks a function's body, which may run at any time or never. */
  inFunction(visit: () => void, expected?: Expr): Frame {
    const frame: Frame = { returns: [], yields: [], expected };
    this.maybe(() => this.within(visit, { frame }));
    return frame;
  }

  declare(name: string, local: Local, space?: Space): void {
    this.current.locals.set(keyOf(name, space), local);
  }

  find(name: string, space?: Space): Local | undefined {
    const key = keyOf(name, space);
    for (let scope: Scope | undefined = this.current; scope; scope = scope.parent) {
      const local = scope.locals.get(key);
      if (local) return local;
    }
    return undefined;
  }

  /** The expression for a name that is no local. */
  outerName(name: string, space?: Space): Expr {
    const known = this.names[space ?? "either"];
    let expr: Expr = known.get(name) ?? { op: "name", name, space };
    known.set(name, expr);
    for (const of of this.current.implicit) expr = { op: "scoped", of, name, otherwise: expr, space };
    return expr;
  }

  assign(path: string, value: Expr): void {
    const local = this.find(path) ?? this.paths.get(path);
    if (local) this.set(local, { value: local.fixed ? local.value : value });
  }

  /** Not an assignment, which the end of a loop around it would join with the empty container. */
  fill(name: string, item: Expr): void {
    const local = this.find(name);
    if (local?.value) local.value = filled(local.value, item);
  }

  /** `path` is a name, or names joined by dots. */
  narrow(path: string, narrowed: Expr): void {
    let local = this.find(path) ?? this.paths.get(path);
    if (!local) {
      local = { fixed: true };
      this.paths.set(path, local);
    }
    this.set(local, { value: local.value, narrowed });
  }

  /** What is proved of a path that is no local. Most files narrow none, and so never spell a path out. */
  narrowed(path: () => string | undefined): Expr | undefined {
    return this.paths.size === 0 ? undefined : this.paths.get(path() ?? "")?.narrowed;
  }

  /** Walks each arm from the same state, then joins those that reach their end. Returns whether any does. */
  branch(arms: readonly Arm[]): boolean {
    const outer = this.changed;
    const ends: States[] = [];
    for (const arm of arms) {
      const changed = new Map<Local, LocalState>();
      this.changed = changed;
      const reachesEnd = arm();
      const end = this.undo(changed);
      if (reachesEnd) ends.push(end);
    }
    this.changed = outer;
    if (ends.some(({ size }) => size > 0)) this.join(ends);
    return ends.length > 0;
  }

  /** Walks code that may be skipped, such as a loop's body. */
  maybe(visit: () => void): void {
    const outer = this.changed;
    const changed = new Map<Local, LocalState>();
    this.changed = changed;
    visit();
    this.changed = outer;
    if (changed.size > 0) this.join([this.undo(changed), NO_CHANGES]);
  }

  /** Puts back the states from before an arm, and gives those that it ended with. */
  private undo(changed: Map<Local, LocalState>): States {
    for (const [local, before] of changed) {
      changed.set(local, { value: local.value, narrowed: local.narrowed });
      local.value = before.value;
      local.narrowed = before.narrowed;
    }
    return changed;
  }

  private join(ends: readonly States[]): void {
    const locals = new Set<Local>();
    for (const end of ends) for (const local of end.keys()) locals.add(local);
    for (const local of locals) {
      const values: Expr[] = [];
      const proofs: Expr[] = [];
      for (const end of ends) {
        const { value, narrowed } = end.get(local) ?? local;
        if (value) values.push(value);
        if (narrowed) proofs.push(narrowed);
      }
      this.set(local, {
        value: values.length > 0 ? unionOf(values) : undefined,
        narrowed: proofs.length === ends.length ? unionOf(proofs) : undefined,
      });
    }
  }

  private set(local: Local, { value, narrowed }: LocalState): void {
    if (this.changed && !this.changed.has(local))
      this.changed.set(local, { value: local.value, narrowed: local.narrowed });
    local.value = value;
    local.narrowed = narrowed;
  }
}
