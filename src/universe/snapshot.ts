import { type AnalysedFile, OverlayView, type View } from "../graph/view.ts";
import { once, Recent, remember } from "../model/collections.ts";
import type { Facts, FileResolution } from "../model/index-tables.ts";
import { optimiseIfLong } from "../model/optimiser.ts";
import { DEFAULT_SETTINGS, type Settings } from "../model/settings.ts";
import { textOf } from "../model/text.ts";
import { StoredIndex } from "../store/index-reader.ts";
import { keptUnder, originOf } from "../store/memory.ts";
import { readMeta } from "../store/rows.ts";
import type { Db } from "../store/schema.ts";
import { EMPTY_TREE, type Folder, type TreeEdit, Trees } from "../store/trees.ts";
import type { WordList } from "../store/word-lists.ts";
import type { Document } from "../syntax/document.ts";
import { sourceReaderOf } from "../syntax/readers.ts";
import { Analyses, analysisKeyOf, type FileAt, type FreshAnalyses, type IndexedMemory } from "./analyses.ts";
import { Contents } from "./contents.ts";

// A process that stays asks about the same trees again and again. `index.layout` is drawn anew whenever the index is
// built, or gains or loses a file, and by `gc`; nothing that was kept before then is used again.
const recentPaths = new Recent<readonly string[]>(16);
const recentResolutions = new Recent<FileResolution[]>(4);

/** What a request has made and not stored. It outlives a transaction, so that nothing is parsed twice. */
export class Draft {
  readonly contents = new Map<string, Uint8Array>();
  readonly folders = new Map<string, Folder>();
  readonly analyses: FreshAnalyses = new Map();
  readonly wordLists: WordList[] = [];
}

/** The universe as one transaction sees it, with a request's draft on top. Any tree can be read, stored or not. */
export class Snapshot {
  readonly db: Db;
  readonly draft: Draft;
  readonly meta: ReadonlyMap<string, string>;
  readonly settings: Settings;
  readonly trees: Trees;
  readonly contents: Contents;
  readonly analyses: Analyses;
  /** Names this store and the layout of its index, for whatever a process keeps of them. */
  readonly scope: string;
  private readonly views = new Map<string, Promise<OverlayView>>();
  private readonly documents = new Map<string, Promise<Document | undefined>>();

  private constructor(db: Db, draft: Draft, meta: ReadonlyMap<string, string>) {
    this.db = db;
    this.draft = draft;
    this.meta = meta;
    this.settings = { ...DEFAULT_SETTINGS, ...JSON.parse(meta.get("settings") ?? "{}") };
    const { name, isFar } = originOf(db);
    this.scope = `${name} ${meta.get("index.layout")}`;
    this.trees = new Trees(db, draft.folders, isFar ? keptUnder(`${this.scope} tree `) : undefined);
    this.contents = new Contents(db, draft.contents, isFar ? keptUnder(`${this.scope} content `) : undefined);
    const memory: IndexedMemory = {
      kept: keptUnder(`${this.scope} analysis `),
      indexedEntry: (path) => this.trees.entry(this.indexTree, path),
    };
    const parseBytes = this.settings["limits.parse_bytes"];
    this.analyses = new Analyses(db, this.contents, draft.analyses, parseBytes, isFar ? memory : undefined);
  }

  static async open(db: Db, draft = new Draft()): Promise<Snapshot> {
    return new Snapshot(db, draft, await readMeta(db));
  }

  get name(): string {
    return this.meta.get("name") ?? "";
  }

  get trunk(): string {
    return this.meta.get("trunk") ?? "";
  }

  /** The tree that the index tables describe. */
  get indexTree(): string {
    return this.meta.get("index.tree") ?? EMPTY_TREE;
  }

  /** Undefined for a file that has no symbols to offer. */
  document({ path, entry }: FileAt): Promise<Document | undefined> {
    optimiseIfLong();
    return remember(this.documents, `${entry?.kind} ${entry?.hash} ${path}`, async () => {
      const reader = sourceReaderOf(path);
      const [analysis] = reader ? await this.analyses.of([{ path, entry }]) : [];
      return reader && analysis && { path, reader, outline: analysis.outline, text: await this.text({ path, entry }) };
    });
  }

  async documentIn(tree: string, path: string): Promise<Document | undefined> {
    return this.document({ path, entry: await this.trees.entry(tree, path) });
  }

  /** A tree like `tree` but for these files' text. Each keeps its run bit. */
  async withTexts(tree: string, texts: Iterable<readonly [string, string]>): Promise<string> {
    const edits: TreeEdit[] = [];
    for (const [path, text] of texts) {
      edits.push([path, this.contents.draft(text, (await this.trees.entry(tree, path))?.kind)]);
    }
    return this.trees.update(tree, edits);
  }

  /** The index, with the files in which `tree` differs from it laid over. */
  view(tree: string): Promise<OverlayView> {
    return remember(this.views, tree, async () => {
      const differing = (await this.trees.diff(this.indexTree, tree))
        .filter(
          ({ path, before, after }) => analysisKeyOf({ path, entry: before }) || analysisKeyOf({ path, entry: after }),
        )
        .map(({ path, after }) => ({ path, entry: after }));
      const analyses = await this.analyses.of(differing);
      const files = differing.map((file, at): [string, AnalysedFile | undefined] => {
        const analysis = analyses[at];
        return [
          file.path,
          analysis && { facts: analysis.facts, outline: analysis.outline, text: once(() => this.text(file)) },
        ];
      });
      const key = `${this.scope} ${this.indexTree} ${tree}`;
      return new OverlayView(this.indexView(), new Map(files), (resolve) => recentResolutions.get(key, resolve));
    });
  }

  private readonly indexView = once((): View => {
    const index = new StoredIndex(this.db);
    const { paths } = index;
    const factsOf = (part: keyof Facts): View["declarations"] => {
      const stored = index[part].bind(index);
      return async (wanted) => {
        const [path] = wanted;
        if (path === undefined || wanted.length > 1 || !originOf(this.db).isFar) return stored(wanted);
        const entry = await this.trees.entry(this.indexTree, path);
        const [kept] = (await this.analyses.keptOf([{ path, entry }])).values();
        return kept ? new Map([[path, kept.facts[part]]]) : stored(wanted);
      };
    };
    return Object.assign(index, {
      declarations: factsOf("declarations"),
      references: factsOf("references"),
      paths: () => recentPaths.get(this.scope, paths),
      document: (path: string) => this.documentIn(this.indexTree, path),
    });
  });

  private async text({ entry }: FileAt): Promise<string> {
    return textOf(await this.contents.read(entry)) ?? "";
  }
}
