// The facts about layers in one unchanging tree, loaded as they are needed.
import type { Place } from "../../model/code.ts";
import { chunksOf, compareText, groupBy, once, remember, unique } from "../../model/collections.ts";
import type { FactSource } from "../../model/index-tables.ts";
import type { Reference } from "../../syntax/facts/form.ts";
import { unpack } from "../../syntax/facts/packing.ts";
import type { Language } from "../../syntax/language.ts";
import { type LayerFacts, layerFactsIn, type Name } from "../../syntax/layers/form.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import type { CatalogSource } from "../resolve/catalog.ts";
import { Layout } from "../resolve/layout.ts";
import { follow, NO_OUTCOME } from "../resolve/links.ts";
import { Session } from "../resolve/session.ts";
import { holderKey, languageKey, readerKey, topicsOf, valuesKey } from "./keys.ts";

/** The lookups that an answer depended on. */
export type Keys = Set<number>;

/** What a name leads to. With `field`, to something in that place that is no symbol. */
export interface Target extends Place {
  field?: string;
}

export interface Tree {
  source: CatalogSource;
  paths: FactSource["paths"];
  /** The files that the source's keys do not describe; all of them while an index is being built. */
  unkeyed: readonly string[] | "all";
}

const BATCH = 200;

export class TreeFacts {
  private readonly tree: Tree;
  private readonly loaded = new Map<string, LayerFacts | undefined>();
  private readonly sessions = new Map<Language, Promise<{ session: Session; size: number }>>();
  private readonly holders = new Map<string, Promise<string[]>>();
  private readonly targets = new Map<string, Promise<{ target?: Target; keys: Keys }>>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  /** The resolver of a language in this tree, told how many files it is to resolve. It takes one question at a time. */
  async session(language: Language, files = 0): Promise<Session> {
    const { source, paths, unkeyed } = this.tree;
    const { session, size } = await remember(this.sessions, language, async () => {
      const layout = Layout.of(language, await paths());
      const opened = await Session.open(await language.resolution(), layout, {
        filesWithKeys: (keys) => source.filesWithKeys(keys),
        declarations: (wanted) => this.declarations(wanted),
      });
      await (unkeyed === "all" ? opened.catalog.loadAll() : opened.catalog.loadChanged(unkeyed));
      return { session: opened, size: layout.sources.size };
    });
    if (unkeyed !== "all" && files * 2 > size) await session.catalog.loadAll();
    return session;
  }

  async of(path: string): Promise<LayerFacts | undefined> {
    await this.load([path]);
    return this.loaded.get(path);
  }

  async load(paths: readonly string[]): Promise<void> {
    const absent = paths.filter((path) => !this.loaded.has(path));
    for (const batch of chunksOf(absent, BATCH)) await this.declarations(batch);
  }

  /** The files that offer something on a topic, in the order of their paths. */
  async offering(topic: string, keys: Keys): Promise<[path: string, facts: LayerFacts][]> {
    keys.add(readerKey(topic));
    const paths = await remember(this.holders, topic, async () => {
      const { source, unkeyed } = this.tree;
      const keyed = unkeyed === "all" ? [] : [...(await source.filesWithKeys([holderKey(topic)])).values()].flat();
      await this.load(keyed);
      const unkeyedHolders = (await this.unkeyedByTopic()).get(topic) ?? [];
      return unique([...keyed, ...unkeyedHolders.map(({ path }) => path)]).sort(compareText);
    });
    return paths.flatMap((path) => {
      const facts = this.loaded.get(path);
      return facts ? [[path, facts]] : [];
    });
  }

  /** What a name in the file at `path` leads to, by the rules of that file's language. */
  async targetOf(path: string, { packed }: Name, keys: Keys): Promise<Target | undefined> {
    const answer = await remember(this.targets, `${path}\0${packed}`, () => this.resolve(path, packed));
    for (const key of answer.keys) keys.add(key);
    return answer.target;
  }

  private async resolve(path: string, packed: string): Promise<{ target?: Target; keys: Keys }> {
    const language = sourceReaderOf(path)?.language;
    if (!language) return { keys: new Set() };
    const session = await this.session(language);
    await session.catalog.loadFiles([path]);
    const [file] = session.catalog.filesAt([path]);
    const questions = unpack<Reference>(packed);
    const answers = file
      ? await session.answerAll(
          file,
          [() => questions],
          (question, context) => follow(session, question, context),
          () => NO_OUTCOME,
        )
      : [];
    const { links, meaning } = answers[0]?.[0] ?? NO_OUTCOME;
    const [link] = links;
    const lead = link || meaning.module === undefined ? undefined : session.leadOf(meaning.module);
    const keys = session.memo.takeKeys().add(languageKey(language.id)).add(valuesKey(path));
    if (!link) return { target: lead === undefined ? undefined : { path: lead, name: "" }, keys };
    const expr = questions[0]?.expr;
    return { target: { ...link.to, field: link.viaField && expr && "name" in expr ? expr.name : undefined }, keys };
  }

  /** Every fetch passes through here, so what the resolver has loaded is not fetched again. */
  private async declarations(paths: readonly string[]): Promise<Map<string, string>> {
    const found = paths.length > 0 ? await this.tree.source.declarations(paths) : new Map<string, string>();
    for (const path of paths) if (!this.loaded.has(path)) this.loaded.set(path, layerFactsIn(found.get(path)));
    return found;
  }

  private readonly unkeyedByTopic = once(async () => {
    const paths = this.tree.unkeyed === "all" ? await this.tree.paths() : this.tree.unkeyed;
    await this.load(paths);
    const offers = paths.flatMap((path) => {
      const facts = this.loaded.get(path);
      return facts ? unique(topicsOf(facts)).map((topic) => ({ topic, path })) : [];
    });
    return groupBy(offers, ({ topic }) => topic);
  });
}
