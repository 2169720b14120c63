import { groupBy, once } from "../../model/collections.ts";

import { declarationsOf } from "../../syntax/facts/library.ts";
import type { ImportRules, ResolutionRules, SourceFiles } from "../../syntax/facts/rules.ts";
import { entryOf, moduleTag } from "../../syntax/facts/stored.ts";

import { Catalog, type CatalogSource, NOT_LOADED, type Tagged } from "./catalog.ts";
import { existenceKey, headerKey, leadKey, nameKey, tagReaderKey } from "./keys.ts";
import type { Layout } from "./layout.ts";
import { Memo, type Table, TOO_DEEP } from "./memo.ts";
import type { Contract } from "./overrides.ts";
import { Context, type SourceFile } from "./source-file.ts";
import type { Meaning, NamedType, Part } from "./values.ts";

/** Each costs a descent to the depth limit, and a generated chain has one for each link.  */
const MOST_TOO_DEEP = 200;

interface ModuleFiles {
  files: SourceFile[];
  byName: Map<string, SourceFile[]>;
}

/** One language in one unchanging tree. Whatever is read of the tree is read here, and noted as a dependency. */
export class Session {
  readonly rules: ResolutionRules;
  readonly imports: ImportRules;
  readonly catalog: Catalog;
  readonly memo = new Memo();
  readonly exports: Table<string, Meaning> = new Map();
  readonly specifiers: Table<string, Meaning> = new Map();

  readonly taggedParts: Table<string, Part[]> = new Map();
  readonly contracts: Table<NamedType, Contract[]> = new Map();

  private readonly layout: Layout;
  private readonly modules = new Map<string, ModuleFiles | undefined>();

  static async open(rules: ResolutionRules, layout: Layout, source: CatalogSource): Promise<Session> {
    const texts = await source.declarations(layout.manifests);
    const manifests = new Map(layout.manifests.map((path) => [path, JSON.parse(texts.get(path) ?? "{}")]));
    return new Session(rules, layout, new Catalog(source, layout.sources), manifests);
  }

  private constructor(rules: ResolutionRules, layout: Layout, catalog: Catalog, manifests: Map<string, unknown>) {
    this.rules = rules;
    this.layout = layout;
    this.catalog = catalog;
    const noted = <Answer>(path: string, answer: Answer): Answer => {
      this.memo.note(existenceKey(path, rules.folderFiles));
      return answer;
    };
    const files: SourceFiles = {
      has: (path) => noted(path, layout.sources.has(path)),
      hasFolder: (folder) => noted(folder, layout.hasFolder(folder)),
      endingIn: (suffix) => noted(suffix, layout.endingIn(suffix)),
      hasModule: (module) => this.tagged(moduleTag(module)).length > 0,
    };
    this.imports = rules.imports(files, manifests);
  }

  readonly library = once(() => {
    const context = new Context(undefined);
    const parts = declarationsOf(this.rules.library).map((declaration): Part => ({ declaration, context }));
    return groupBy(parts, ({ declaration }) => declaration.name);
  });

  /** The declarations of `name` in a module's own files, but for those that a file keeps to itself. */
  declaredIn(module: string, name: string): Part[] {
    this.memo.note(nameKey(module, name));
    const located = this.moduleFiles(module);
    const parts = located
      ? (located.byName.get(name) ?? []).flatMap((file) => file.partsAt(name))
      : this.catalog.tagged(entryOf(name, module)).flatMap(({ file, entry }) => file.partsAt(entry));
    return parts.filter(({ declaration }) => declaration.visibility !== "file");
  }

  /** The files of a module, for the sake of their headers. */
  filesOf(module: string): readonly SourceFile[] {
    this.memo.note(headerKey(module));
    return this.moduleFiles(module)?.files ?? [];
  }

  /** Has several modules loaded in one batch, ahead of lookups that would each miss one. */
  prefetch(modules: readonly string[]): void {
    const absent = modules.filter((module) => !this.modules.has(module));
    this.catalog.filesAt(absent.flatMap((module) => this.rules.filesOf(module, this.layout.filesIn) ?? []));
  }

  /** The file that an import of the module points at. */
  leadOf(module: string): string | undefined {
    this.memo.note(leadKey(module));
    return this.rules.filesOf(module, this.layout.filesIn)?.find((path) => this.layout.sources.has(path));
  }

  tagged(tag: string): readonly Tagged[] {
    this.memo.note(tagReaderKey(tag));
    return this.catalog.tagged(tag);
  }

  /**
   * Answers the questions about each place, loading facts and starting that place again for as long as some are
   * missed. The questions after a miss are still tried, so that one load serves them all.
   */
  async answerAll<Question, Answer>(
    file: SourceFile,
    places: readonly (() => readonly Question[])[],
    answer: (question: Question, context: Context) => Answer,
    whenTooDeep: (question: Question) => Answer,
  ): Promise<Answer[][]> {
    const answers: Answer[][] = [];
    const attempt = (questions: readonly Question[], at: number): boolean => {
      this.memo.startRound();
      const context = new Context(file);
      const found: Answer[] = [];
      let failures = 0;
      for (const question of questions) {
        try {
          found.push(answer(question, context));
        } catch (error) {
          // The depth limit should come long before the stack ends. If not, one reference is lost, and not the index.
          if (error === NOT_LOADED) continue;
          if (error !== TOO_DEEP && !(error instanceof RangeError)) throw error;
          found.push(whenTooDeep(question));
          if (++failures === MOST_TOO_DEEP) this.memo.losePatience();
        }
      }
      answers[at] = found;
      return found.length === questions.length;
    };
    for (let pending = [...places.entries()]; pending.length > 0; ) {
      pending = pending.filter(([at, questions]) => !attempt(questions(), at));
      if (pending.length > 0) await this.catalog.load();
    }
    return answers;
  }

  private moduleFiles(module: string): ModuleFiles | undefined {
    if (this.modules.has(module)) return this.modules.get(module);
    const paths = this.rules.filesOf(module, this.layout.filesIn);
    const files = paths && this.catalog.filesAt(paths).filter((file) => this.rules.moduleOf(file) === module);
    const byName = new Map<string, SourceFile[]>();
    for (const file of files ?? []) {
      for (const name of file.entries().keys()) {
        const holders = byName.get(name);
        if (holders) holders.push(file);
        else byName.set(name, [file]);
      }
    }
    this.modules.set(module, files && { files, byName });
    return this.modules.get(module);
  }
}
