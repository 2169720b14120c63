// Reading a checkout's files as git would store them.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Attributes, type Conversions } from "../../git/checkout/attributes.ts";
import { cleanForms } from "../../git/checkout/convert.ts";
import { type GitCheckout, textIn } from "../../git/checkout/refs.ts";
import { type GitSettings, isCurrent, readSettings } from "../../git/checkout/settings.ts";
import { type Entry, type FileKind, isRegular, sameEntry } from "../../model/files.ts";
import { sha256 } from "../../model/hash.ts";
import { writeWhole } from "../../model/write-whole.ts";
import { type DiskFile, readDiskFile } from "../disk.ts";
import { diskPath } from "../disk-names.ts";

/** A larger file is not searched for line ends: git takes nearly all such for binary. */
const MOST_TEXT_BYTES = 100_000_000;
export const CARRIAGE_RETURN = 0x0d;

/** Other workspaces look into this one without its lock, so a file of its cache is never seen half written. */
function writeCached(file: string, bytes: Uint8Array | string): void {
  mkdirSync(dirname(file), { recursive: true });
  writeWhole(file, bytes);
}

export class Forms {
  readonly checkout: GitCheckout;
  private readonly stateDir: string;
  private loaded?: { settings: GitSettings; attributes: Attributes };
  /** The last batch that git converted, by `keyOf`. */
  private batch = new Map<string, Buffer>();

  constructor(checkout: GitCheckout, stateDir: string) {
    this.checkout = checkout;
    this.stateDir = stateDir;
  }

  get settings(): GitSettings {
    return this.load().settings;
  }

  conversionsOf(path: string): Conversions {
    return this.load().attributes.conversionsOf(path);
  }

  /** Converts in one go those of these files that `read` would have to start git for. */
  prepare(files: readonly { path: string; base?: Entry }[]): void {
    const raws = new Map<string, Entry>();
    for (const { path, base } of files) {
      const { isRewritten, readsCrlf } = this.conversionsOf(path);
      const raw = isRewritten || readsCrlf ? this.readRaw(path, isRewritten ? 0 : MOST_TEXT_BYTES) : undefined;
      if (raw && raw.entry.hash !== base?.hash && this.isConverted(path, raw) && !this.recall(path, raw.entry))
        raws.set(path, raw.entry);
    }
    if (raws.size > 0) this.convert(raws);
  }

  /** A file that has the very bytes of `known` is unchanged, whatever git would make of them now. */
  read(path: string, mostBytes: number, known: Entry | undefined): DiskFile | undefined {
    const raw = this.readRaw(path, mostBytes, known);
    if (!raw || sameEntry(raw.entry, known)) return raw;
    const kind = this.kindOf(raw.entry.kind, known?.kind);
    const asItIs = { ...raw, entry: { kind, hash: raw.entry.hash } };
    if (raw.entry.hash === known?.hash || kind === "link" || !this.isConverted(path, raw)) return asItIs;
    const remembered = this.recall(path, raw.entry);
    const bytes =
      remembered ??
      this.batch.get(this.keyOf(path, raw.entry)) ??
      this.convert(new Map([[path, raw.entry]])).get(this.keyOf(path, raw.entry));
    // It changed while git read it. With no stamp it is read again next time.
    if (!bytes) return { ...asItIs, stamp: undefined };
    const hash = sha256(bytes);
    // A changed file is read by every query, and a fresh one by the next.
    if (!remembered && (hash !== known?.hash || !raw.stamp)) this.remember(path, raw.entry, bytes);
    return { entry: { kind, hash }, bytes: bytes.length <= mostBytes ? bytes : undefined, stamp: raw.stamp, raw };
  }

  /** Notes that a file with the bytes of `raw` is stored as `clean`. One is kept per path. */
  remember(path: string, raw: Entry, clean: Uint8Array): void {
    writeCached(this.cacheFile(path), Buffer.concat([Buffer.from(this.keyOf(path, raw) + sha256(clean)), clean]));
  }

  private recall(path: string, raw: Entry): Buffer | undefined {
    if (!existsSync(this.cacheFile(path))) return undefined;
    const [key, kept] = [this.keyOf(path, raw), readFileSync(this.cacheFile(path))];
    const clean = kept.subarray(2 * key.length);
    return kept.toString("latin1", 0, 2 * key.length) === key + sha256(clean) ? clean : undefined;
  }

  private convert(raws: ReadonlyMap<string, Entry>): Map<string, Buffer> {
    this.batch = new Map();
    for (const [path, clean] of cleanForms(this.checkout, [...raws.keys()])) {
      const raw = raws.get(path);
      if (raw && raw.hash === this.readRaw(path, 0)?.entry.hash) this.batch.set(this.keyOf(path, raw), clean);
    }
    return this.batch;
  }

  private isConverted(path: string, raw: DiskFile): boolean {
    const { isRewritten, readsCrlf } = this.conversionsOf(path);
    if (!isRegular(raw.entry) || this.settings.fingerprint === "") return false;
    if (isRewritten || !readsCrlf) return isRewritten;
    return (raw.bytes ?? this.readRaw(path, MOST_TEXT_BYTES)?.bytes)?.includes(CARRIAGE_RETURN) ?? false;
  }

  private kindOf(found: FileKind, known: FileKind | undefined): FileKind {
    if (found === "link") return found;
    if (known === "link" && !this.settings.hasLinks) return known;
    if (this.settings.hasRunBits) return found;
    return known === "executable" ? known : "file";
  }

  private readRaw(path: string, mostBytes: number, known?: Entry): DiskFile | undefined {
    return readDiskFile(diskPath(this.checkout.top, path), mostBytes, known);
  }

  private keyOf(path: string, { hash }: Entry): string {
    return sha256(JSON.stringify([path, hash, this.conversionsOf(path).rules]));
  }

  private cacheFile(path: string): string {
    return join(this.stateDir, "clean", sha256(path));
  }

  private load(): { settings: GitSettings; attributes: Attributes } {
    if (this.loaded) return this.loaded;
    const file = join(this.stateDir, "git-settings");
    const [hash, json = ""] = textIn(file)?.split("\n") ?? [];
    let settings: GitSettings | undefined = hash === sha256(json) ? JSON.parse(json) : undefined;
    if (!settings || !isCurrent(settings)) {
      settings = readSettings(this.checkout);
      writeCached(file, `${sha256(JSON.stringify(settings))}\n${JSON.stringify(settings)}`);
    }
    this.loaded = { settings, attributes: new Attributes(this.checkout, settings) };
    return this.loaded;
  }
}
