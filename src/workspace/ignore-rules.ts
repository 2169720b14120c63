import { readFileSync } from "node:fs";
import ignore, { type Ignore } from "ignore";
import { once } from "../model/collections.ts";
import type { DiskPath } from "./disk-names.ts";

interface Layer {
  /** Takes a path from the workspace's root to the path as this layer's file sees it. */
  relative(path: string): string;
  patterns(): Ignore;
}

const newPatterns = (): Ignore => ignore({ ignorecase: false, allowRelativePaths: true });

/** The ignore files that apply in one folder, innermost first. A file is read only when a path is tested against it. */
export class IgnoreRules {
  private readonly layers: readonly Layer[];

  constructor(layers: readonly Layer[] = []) {
    this.layers = layers;
  }

  /** Adds the file of a folder at or below the root. */
  withInner(file: DiskPath, folder: string): IgnoreRules {
    return this.with(file, (path) => (folder === "" ? path : path.slice(folder.length + 1)));
  }

  /** Adds a file that applies from above the root; `prefix` leads from there to the root. */
  withOuter(file: string, prefix: string): IgnoreRules {
    return this.with(file, (path) => prefix + path);
  }

  /** A folder's path ends with a slash. */
  ignores(path: string): boolean {
    for (const { relative, patterns } of this.layers) {
      const { ignored, unignored } = patterns().test(relative(path));
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  /** The rules inside a folder that an inner file took back from an outer one, whose match must not reach further in. */
  entering(folder: string): IgnoreRules {
    const layers = this.layers.map((layer) => ({
      ...layer,
      patterns: once(() => {
        const path = layer.relative(`${folder}/`);
        const patterns = layer.patterns();
        return path !== "" && patterns.ignores(path)
          ? newPatterns()
              .add(patterns)
              .add(`!/${path.replace(/[\\*?[]/g, "\\$&")}`)
          : patterns;
      }),
    }));
    return new IgnoreRules(layers);
  }

  private with(file: DiskPath, relative: Layer["relative"]): IgnoreRules {
    const patterns = once(() => newPatterns().add(new TextDecoder().decode(readFileSync(file))));
    return new IgnoreRules([{ relative, patterns }, ...this.layers]);
  }
}
