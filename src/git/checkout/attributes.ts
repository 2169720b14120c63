// Tells which files git cannot be converting, so that it is not started for them. Any doubt counts as "it may be".
import { join } from "node:path";
import ignore from "ignore";
import { remember } from "../../model/collections.ts";
import { folderOf } from "../../model/files.ts";
import { type GitCheckout, textIn } from "./refs.ts";
import type { GitSettings } from "./settings.ts";

export interface Conversions {
  /** A filter, `ident` or an encoding: any byte may differ. */
  isRewritten: boolean;
  readsCrlf: boolean;
  writesCrlf: boolean;
  /** Changes when the rules for this file do. */
  rules: string;
}

interface Rule {
  line: string;
  matches(path: string): boolean;
}

const REWRITES = /\s(filter=|ident\b|working-tree-encoding=)/;
const OF_LINE_ENDS = /\s(text|eol|crlf)\b/;

function rulesIn(file: string, folder = ""): Rule[] {
  const lines = (textIn(file) ?? "").split("\n").map((line) => line.trim());
  return lines
    .filter((line) => !line.startsWith("#") && (REWRITES.test(line) || OF_LINE_ENDS.test(line)))
    .map((line) => {
      const [pattern = ""] = line.split(/\s/, 1);
      // Macros, quoting and character classes are where these patterns and an ignore file's part ways.
      if (/["[\\]/.test(pattern)) return { line, matches: () => true };
      const patterns = ignore({ allowRelativePaths: true }).add(pattern);
      return { line, matches: (path) => patterns.ignores(folder === "" ? path : path.slice(folder.length + 1)) };
    });
}

/** It remembers the attribute files, so one is made for each command. */
export class Attributes {
  private readonly checkout: GitCheckout;
  private readonly settings: GitSettings;
  private readonly byFolder = new Map<string, Rule[]>();

  constructor(checkout: GitCheckout, settings: GitSettings) {
    this.checkout = checkout;
    this.settings = settings;
  }

  conversionsOf(path: string): Conversions {
    const { autocrlf, writesCrlf, fingerprint } = this.settings;
    const lines = this.rulesFor(folderOf(path))
      .filter(({ matches }) => matches(path))
      .map(({ line }) => line)
      .join("\n");
    const isText = OF_LINE_ENDS.test(lines);
    return {
      isRewritten: REWRITES.test(lines),
      readsCrlf: autocrlf !== false || isText,
      writesCrlf: autocrlf === true || (isText && (writesCrlf || /\seol=crlf/.test(lines))),
      rules: `${fingerprint}\n${lines}`,
    };
  }

  private rulesFor(folder: string): Rule[] {
    const { top, commonDir } = this.checkout;
    const outer = ["/etc/gitattributes", this.settings.userAttributesFile, join(commonDir, "info", "attributes")];
    return remember(this.byFolder, folder, () => [
      ...(folder === "" ? outer.flatMap((file) => rulesIn(file)) : this.rulesFor(folderOf(folder))),
      ...rulesIn(join(top, folder, ".gitattributes"), folder),
    ]);
  }
}
