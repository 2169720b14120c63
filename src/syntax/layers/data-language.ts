// Schemas and configuration as languages: they have symbols and facts about layers, and no code.
import { once } from "../../model/collections.ts";
import type { Language } from "../language.ts";
import type { Span } from "../outline.ts";
import type { Declaration } from "../parsing/build-outline.ts";
import type { LayerFacts } from "./form.ts";
import type { Places } from "./places.ts";

/** What a reader makes of one file. It never throws, and passes over what it does not understand. */
export interface DataTree {
  declarations: Declaration[];
  comments: Span[];
  facts(places: Places): Partial<LayerFacts>;
}

export interface DataReader {
  read(text: string, extension: string): DataTree;
  /** For a file whose text must not be shown, and which so has no symbols. */
  readPrivate?(text: string): Partial<LayerFacts>;
}

type Description = Pick<Language, "id" | "extensions" | "lineComment" | "extensionFor"> &
  Partial<Pick<Language, "manifestKind">>;

export function dataLanguage(description: Description, load: () => Promise<DataReader>): Language<DataTree> {
  const rules = (): Promise<typeof import("./data-rules.ts")> => import("./data-rules.ts");
  return {
    manifestKind: () => undefined,
    ...description,
    folderIsModule: false,
    isData: true,
    parser: once(async () => (await rules()).parserOf(await load())),
    factReader: once(async () => (await rules()).factReaderOf(await load())),
    resolution: async () => (await rules()).resolution,
    editing: async () => (await rules()).editingOf(description.lineComment ?? "#"),
    merging: async () => (await rules()).merging,
    testing: async () => ({ isTestFile: () => false, isTestCase: () => false, commandFor: () => undefined }),
  };
}
