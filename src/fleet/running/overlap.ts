// Whether two molecules' work is better done one after the other.

/** A symbol, a file or a folder. A symbol that is not there yet may have a name and no path. */
export interface Place {
  path?: string;
  name?: string;
  /** It stands for all that is inside it too: a class's methods, a file's symbols. */
  isWhole?: boolean;
}

export interface Footprint {
  /** What the molecule says that it will change, and what it has changed. */
  changes: Place[];
  /** The blast radius of those. */
  users: { user: Place; of: Place }[];
}

export const placeText = ({ path, name }: Place): string => [path, name].filter(Boolean).join("#");

function covers(outer: Place, inner: Place): boolean {
  const [name, path] = [inner.name ?? "", inner.path ?? ""];
  if (outer.name === undefined) {
    if (!outer.isWhole) return outer.path === path && name === "";
    return outer.path === "." || `${path}/`.startsWith(`${outer.path}/`);
  }
  if (outer.path !== undefined && inner.path !== undefined && outer.path !== inner.path) return false;
  // With no path it is any symbol whose name ends so, as on the command line.
  const [own, other] = [`.${outer.name}.`, `.${name}.`];
  if (outer.path === undefined) return outer.isWhole ? other.includes(own) : other.endsWith(own);
  return outer.isWhole ? other.startsWith(own) : other === own;
}

function meeting(left: Place, right: Place): Place | undefined {
  if (covers(left, right)) return right;
  return covers(right, left) ? left : undefined;
}

/**
 * Says where `mine` meets `theirs`: both change one thing, or one changes what depends on the other's change. Two radii
 * that merely meet do not count, since every pair of symbols has some `main` above it.
 */
export function overlapOf(mine: Footprint, theirs: Footprint): string | undefined {
  for (const place of mine.changes) {
    const shared = theirs.changes.map((other) => meeting(place, other)).find(Boolean);
    if (shared) return `both change ${placeText(shared)}`;
  }
  const reached = (from: Footprint, to: Footprint): Footprint["users"][number] | undefined =>
    from.users.find(({ user }) => to.changes.some((place) => covers(place, user)));
  const [above, below] = [reached(theirs, mine), reached(mine, theirs)];
  if (above) return `${placeText(above.user)} depends on ${placeText(above.of)}, which that one changes`;
  return below && `that one changes ${placeText(below.user)}, which depends on ${placeText(below.of)}`;
}
