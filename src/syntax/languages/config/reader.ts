import type { DataTree } from "../../layers/data-language.ts";
import type { LayerFacts } from "../../layers/form.ts";
import type { Declaration } from "../../parsing/build-outline.ts";
import { composeSettings } from "./compose.ts";
import { dockerfileSettings, dotenvSettings, type Setting } from "./settings.ts";
import { terraformSettings } from "./terraform.ts";

function settingsIn(text: string, extension: string): Setting[] {
  if (extension === ".tf") return terraformSettings(text);
  if (extension === ".compose.yaml") return composeSettings(text);
  return extension.endsWith("file") ? dockerfileSettings(text) : dotenvSettings(text);
}

export function read(text: string, extension: string): DataTree {
  const declarations: Declaration[] = [];
  for (const setting of settingsIn(text, extension).sort((left, right) => left.start - right.start)) {
    if (setting.start < (declarations.at(-1)?.end ?? 0)) continue;
    const nameStart = Math.max(setting.start, text.indexOf(setting.name, setting.start));
    declarations.push({ ...setting, nameStart, kind: "Variable", signature: [] });
  }
  const comments = [...text.matchAll(/^(\uFEFF?[ \t]*)#[^\r\n]*/gm)].map(({ 0: line, 1: margin = "", index }) => ({
    start: index + margin.length,
    end: index + line.length,
  }));
  // An example lists its optional variables as comments.
  const suggested = extension.includes("env") ? [...text.matchAll(/^#+ ?([A-Z][A-Z\d_]+)=/gm)] : [];
  return {
    declarations,
    comments,
    facts: ({ symbols }) => ({
      settings: [
        ...symbols.map(({ name, qualifiedName }) => ({ variable: name, place: qualifiedName })),
        ...suggested.map(([, variable = ""]) => ({ variable, place: "" })),
      ],
    }),
  };
}

export function readPrivate(text: string): Partial<LayerFacts> {
  return { settings: dotenvSettings(text).map(({ name }) => ({ variable: name, place: "" })) };
}
