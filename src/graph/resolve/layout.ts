import { compareText, groupBy, once, remember } from "../../model/collections.ts";
import { fileNameOf, folderOf, foldersAbove } from "../../syntax/facts/paths.ts";
import type { Language } from "../../syntax/language.ts";
import { readerOf } from "../../syntax/readers.ts";

const known = new WeakMap<readonly string[], Map<Language, Layout>>();

/** Where one language's files lie in a tree. */
export class Layout {
  readonly sources = new Set<string>();
  readonly manifests: string[] = [];

  /** The same for the same list of paths. */
  static of(language: Language, paths: readonly string[]): Layout {
    const byLanguage = known.get(paths) ?? new Map<Language, Layout>();
    known.set(paths, byLanguage);
    return remember(byLanguage, language, () => new Layout(language, paths));
  }

  private constructor(language: Language, paths: Iterable<string>) {
    for (const path of paths) {
      const reader = readerOf(path);
      if (reader?.language !== language) continue;
      if (reader.type === "source") this.sources.add(path);
      else this.manifests.push(path);
    }
    this.manifests.sort(compareText);
  }

  readonly filesIn = (folder: string): readonly string[] => this.byFolder().get(folder) ?? [];

  hasFolder(folder: string): boolean {
    return this.folders().has(folder);
  }

  endingIn(suffix: string): string[] {
    const named = this.byName().get(fileNameOf(suffix)) ?? [];
    return named.filter((path) => `/${path}`.endsWith(`/${suffix}`)).sort(compareText);
  }

  private readonly byName = once(() => groupBy(this.sources, fileNameOf));

  private readonly byFolder = once(() => groupBy([...this.sources].sort(compareText), folderOf));

  private readonly folders = once(
    () => new Set([...this.byFolder().keys()].flatMap((folder) => [folder, ...foldersAbove(folder)])),
  );
}
