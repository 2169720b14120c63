// What each molecule changes and reaches, by the graph at the head of its target.
import { Recent, remember } from "../../model/collections.ts";
import type { Molecule } from "../../model/molecules/shapes.ts";
import type { CodeSymbol } from "../../model/shapes.ts";
import { hasCode, unlessMissing } from "../events.ts";
import type { Fleet } from "../fleet.ts";
import { type Footprint, overlapOf, type Place, placeText } from "./overlap.ts";

/** Each costs a query. The rest of a sweeping change still counts where the other changes the same thing. */
const MOST_RADII = 100;
const MOST_REMEMBERED = 2000;

interface Touched extends Place {
  /** It is a symbol at the head, and so has a blast radius. */
  isThere?: boolean;
}

function placeAt(address: string): Place {
  const cut = address.indexOf("#");
  return cut === -1 ? { path: address } : { path: address.slice(0, cut) || undefined, name: address.slice(cut + 1) };
}

const placeOf = ({ path, kind, qualified_name }: CodeSymbol): Place =>
  kind === "File" ? { path } : { path, name: qualified_name };

/** For `.catch`: a name that stands for nothing gives none, and one that stands for several gives them all. */
function candidatesIn(error: unknown): string[] {
  if (hasCode(error, "ambiguous")) return error.details.candidates as string[];
  if (hasCode(error, "not_found", "invalid", "usage")) return [];
  throw error;
}

export class Footprints {
  private readonly fleet: Fleet;
  private readonly depth: number;
  private readonly known = new Recent<Footprint>(MOST_REMEMBERED);
  private readonly heads = new Map<string, Promise<string>>();

  constructor(fleet: Fleet, depth: number) {
    this.fleet = fleet;
    this.depth = depth;
  }

  /** Call it before each round of questions, since work may have landed. */
  refresh(): void {
    this.heads.clear();
  }

  async overlap(mine: Molecule, theirs: Molecule): Promise<string | undefined> {
    const isBlank = ({ spec, checkpoint }: Molecule): boolean => !spec.symbols[0] && !checkpoint?.files[0];
    if (mine.spec.target !== theirs.spec.target || isBlank(mine) || isBlank(theirs)) return undefined;
    return overlapOf(await this.of(mine), await this.of(theirs));
  }

  private async headOf(branch: string): Promise<string> {
    const { universe } = this.fleet;
    const head = await universe.revisionOf({ revision: "HEAD", branch }).catch(unlessMissing);
    return head ?? universe.revisionOf({ revision: "HEAD" });
  }

  private async of(molecule: Molecule): Promise<Footprint> {
    const { target } = molecule.spec;
    const head = await remember(this.heads, target, () => this.headOf(target));
    const key = [molecule.molecule, head, molecule.checkpoint?.revision].join();
    return this.known.get(key, () => this.measure(molecule, head));
  }

  private async measure(molecule: Molecule, revision: string): Promise<Footprint> {
    const { universe, agent } = this.fleet;
    const changes: Touched[] = [];
    for (const name of molecule.spec.symbols) changes.push(...(await this.declared(name, revision)));
    changes.push(...(await this.changed(molecule)));
    const origins = new Map(changes.filter(({ isThere }) => isThere).map((place) => [placeText(place), place]));
    const users: Footprint["users"] = [];
    for (const [symbol, of] of [...origins].slice(0, this.depth > 0 ? MOST_RADII : 0)) {
      const answer = await universe.impact({ agent, at: { revision }, symbol, depth: this.depth }).catch(candidatesIn);
      if ("impact" in answer) users.push(...answer.impact.map((user) => ({ user: placeOf(user), of })));
    }
    return { changes, users };
  }

  private async symbolsIn(path: string, revision: string): Promise<Touched[] | undefined> {
    const { universe, agent } = this.fleet;
    const found = await universe.outline({ agent, at: { revision }, path }).catch(candidatesIn);
    if (Array.isArray(found)) return found[0] ? found.map((one) => ({ path: one, isWhole: true })) : undefined;
    const symbols = found.symbols.map((symbol) => ({ ...placeOf(symbol), isThere: true }));
    return [{ path: found.path, isWhole: true }, ...symbols];
  }

  private async declared(given: string, revision: string): Promise<Touched[]> {
    const { universe, agent } = this.fleet;
    const text = given.replace(/^\.\/|\/+$/g, "") || ".";
    const inFile = text.includes("#") ? undefined : await this.symbolsIn(text, revision);
    if (inFile) return inFile;
    const found = await universe.show({ agent, at: { revision }, symbol: text, isPast: true }).catch(candidatesIn);
    const symbols = Array.isArray(found) ? found.map(placeAt) : [placeOf(found)];
    const whole = (place: Place): Touched => ({ ...place, isWhole: true, isThere: symbols.includes(place) });
    if (text.includes("#")) return (symbols[0] ? symbols : [placeAt(text)]).map(whole);
    // Its look does not tell a folder or a new file from a symbol, so it stands for either.
    return [...(symbols[0] ? symbols : [{ name: text }]), { path: text }].map(whole);
  }

  private async changed({ checkpoint }: Molecule): Promise<Touched[]> {
    if (!checkpoint?.files[0]) return [];
    const { universe, agent } = this.fleet;
    const changes = await universe.diff({ agent, from: checkpoint.base, to: checkpoint.revision }).catch(unlessMissing);
    // A folder from another clone has the files, and not their history.
    if (!changes) return checkpoint.files.map(({ path }) => ({ path, isWhole: true }));
    // What changes around a file's symbols is mostly its imports, which merge.
    const withSymbols = new Set(changes.filter(({ address }) => address).map(({ path }) => path));
    return changes.flatMap(({ op, path, address, from }): Touched[] => {
      const before = from ? [{ ...placeAt(from), isThere: address !== undefined }] : [];
      if (address) return [{ ...placeAt(address), isThere: op !== "added" && !from }, ...before];
      return withSymbols.has(path) && op === "modified" ? [] : [{ path }, ...before];
    });
  }
}
