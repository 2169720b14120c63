export type Side = "ours" | "theirs";

export const SIDES = ["ours", "theirs"] as const;

export interface Versions<Value> {
  base: Value;
  ours: Value;
  theirs: Value;
}

export function otherSide(side: Side): Side {
  return side === "ours" ? "theirs" : "ours";
}

export function mapVersions<From, To>(
  { base, ours, theirs }: Versions<From>,
  map: (value: From, version: keyof Versions<From>) => To,
): Versions<To> {
  return { base: map(base, "base"), ours: map(ours, "ours"), theirs: map(theirs, "theirs") };
}

export function allOf<Value>({ base, ours, theirs }: Versions<Value>): Value[] {
  return [base, ours, theirs];
}

/** The merged value when at most one change was made to it, and otherwise undefined. */
export function soleChange<Value>({ base, ours, theirs }: Versions<Value>): Value | undefined {
  if (ours === base) return theirs;
  return theirs === base || theirs === ours ? ours : undefined;
}

/** For matters of layout, which are never worth a conflict: the changed value, ours if both are. */
export function anyChange<Value>({ base, ours, theirs }: Versions<Value>): Value {
  return ours === base ? theirs : ours;
}
