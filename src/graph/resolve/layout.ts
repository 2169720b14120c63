import { compareText, groupBy, once } from "../../model/collections.ts";
import { folderOf, foldersAbove } from "../../syntax/facts/paths.ts";
import type { Language } from "../../syntax/language.ts";
import { readerOf } from "../../syntax/readers.ts";

/** Where one language's files lie in a tree. */
export class Layout {
  readonly sources = new Set<string>();
  readonly manifests: string[] = [];

  constructor(language: Language, paths: Iterable<string>) {
    for (const path of paths) {
      const reader = readerOf(path);
      if (reader?.language !== language) continue;
      if (reader.type === "source") this.sources.add(path);
      else this.manifests.push(path);
    }
    this.manifests.sort(compareText);
  }

  readonly filesIn = (folder: string): readonly string[] => this.byFolder().get(folder)?.sort(compareText) ?? [];

  hasFolder(folder: string): boolean {
    return this.folders().has(folder);
  }

  private readonly byFolder = once(() => groupBy(this.sources, folderOf));

  private readonly folders = once(
    () => new Set([...this.byFolder().keys()].flatMap((folder) => [folder, ...foldersAbove(folder)])),
  );
}
