import { groupBy } from "../../../model/collections.ts";
import { fileNameOf, folderOf, foldersAbove, joinPath } from "../../facts/paths.ts";
import type { ImportRules, ImportTarget, SourceFiles } from "../../facts/rules.ts";
import { ambientModule } from "./globals.ts";
import type { CompilerManifest, PackageManifest, PathMap } from "./manifests.ts";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".d.ts"];
const COMPILED = /(?:\.d)?\.([cm]?)[jt]sx?$/;
const BUILD_FOLDER = /^(?:dist|build|lib|out)(?:\/(?:esm|cjs|es|types|dts|src))?(?=\/|$)/;

/** The compiler's options with `extends` followed, and folders counted from the root of the tree. */
interface Options {
  baseUrl?: string;
  paths?: { folder: string; map: PathMap };
  outDir?: string;
  rootDir?: string;
}

/** The targets of the pattern that matches exactly, or else of the one with the longest prefix. */
function mapped(map: PathMap | undefined, specifier: string): string[] {
  const matches = (map ?? []).flatMap(([pattern, targets]) => {
    const [prefix = "", suffix] = pattern.split("*");
    if (suffix === undefined) return pattern === specifier ? { rank: Number.POSITIVE_INFINITY, targets } : [];
    if (!specifier.startsWith(prefix) || !specifier.slice(prefix.length).endsWith(suffix)) return [];
    const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
    return { rank: prefix.length, targets: targets.map((target) => target.split("*").join(middle)) };
  });
  return matches.sort((left, right) => right.rank - left.rank)[0]?.targets ?? [];
}

/** A module is named by its file. Any package in the tree can be imported by its name, listed as a workspace or not. */
export class ScriptImports implements ImportRules {
  private readonly files: SourceFiles;
  private readonly packages = new Map<string, PackageManifest>();
  private readonly configs = new Map<string, CompilerManifest>();
  private readonly options = new Map<string, Options>();
  private readonly packagesByName: Map<string | undefined, string[]>;
  private readonly configsByFolder: Map<string, string[]>;

  constructor(files: SourceFiles, manifests: ReadonlyMap<string, unknown>) {
    this.files = files;
    for (const [path, content] of manifests) {
      if (fileNameOf(path) === "package.json") this.packages.set(folderOf(path), content as PackageManifest);
      else this.configs.set(path, content as CompilerManifest);
    }
    this.packagesByName = groupBy(this.packages.keys(), (folder) => this.packages.get(folder)?.name);
    const isMain = (path: string): number => Number(/^[tj]sconfig\.json$/.test(fileNameOf(path)));
    this.configsByFolder = groupBy(
      [...this.configs.keys()].sort((left, right) => isMain(right) - isMain(left)),
      folderOf,
    );
  }

  resolveImport(written: string, from: string): ImportTarget {
    // The facts name their own file by the empty specifier, since they do not know its path.
    if (written === "") return { module: from };
    const specifier = written.replace(/\?.*/, "");
    const isRelative = /^\.\.?(?:\/|$)/.test(specifier);
    const path = joinPath(folderOf(from), specifier);
    const module = isRelative ? this.moduleAt(path, /(?:^|\/)\.{0,2}$/.test(specifier)) : this.bare(specifier, from);
    if (module !== undefined) return { module };
    if (!isRelative && this.files.hasModule(ambientModule(specifier))) return { module: ambientModule(specifier) };
    const isAsset = /\.(?:json|s?css|less|svg|png|jpe?g|html|mdx?|vue|svelte|astro|wasm|node|txt|ya?ml)$/.test(
      specifier,
    );
    return isRelative && !isAsset && !path.startsWith("..") ? "missing" : "external";
  }

  private fileAt(path: string): string | undefined {
    const compiled = COMPILED.exec(path);
    const [stem, flavour] = [path.slice(0, compiled?.index), compiled?.[1] ?? ""];
    const sources = compiled
      ? [`${stem}.${flavour}ts`, `${stem}.tsx`, path, `${stem}.jsx`, `${stem}.d.${flavour}ts`]
      : [];
    return [...sources, ...EXTENSIONS.map((extension) => path + extension)].find((each) => this.files.has(each));
  }

  private moduleAt(path: string, isFolder = false): string | undefined {
    const file = isFolder ? undefined : this.fileAt(path);
    return file ?? this.builtFrom(path, this.packages.get(path)?.entries ?? []) ?? this.fileAt(joinPath(path, "index"));
  }

  /** The first source behind some paths of a package, which often name what is built from it. */
  private builtFrom(folder: string, targets: readonly string[]): string | undefined {
    if (targets.length === 0) return undefined;
    const { outDir, rootDir = joinPath(folder, "src") } = this.optionsOf(joinPath(folder, "tsconfig.json"));
    const paths = targets.map((target) => joinPath(folder, target));
    const unbuilt = targets.flatMap((target, at) => {
      const path = paths[at] ?? "";
      const inOutput = outDir && path.startsWith(`${outDir}/`) ? [joinPath(rootDir, path.slice(outDir.length))] : [];
      const guesses = BUILD_FOLDER.test(joinPath(target))
        ? [joinPath(folder, joinPath(target).replace(BUILD_FOLDER, "src"))]
        : [];
      return [...inOutput, ...guesses].map((each) => each.replace(COMPILED, ""));
    });
    for (const path of [...unbuilt, ...paths]) {
      const found = this.fileAt(path) ?? this.fileAt(joinPath(path, "index"));
      if (found !== undefined) return found;
    }
    return undefined;
  }

  private bare(specifier: string, from: string): string | undefined {
    const folders = foldersAbove(from);
    const configs = folders.map((folder) => this.configsByFolder.get(folder)).find(Boolean) ?? [];
    for (const { baseUrl, paths } of configs.map((path) => this.optionsOf(path))) {
      const aliased = mapped(paths?.map, specifier).map((target) => joinPath(baseUrl ?? paths?.folder ?? "", target));
      for (const path of baseUrl === undefined ? aliased : [...aliased, joinPath(baseUrl, specifier)]) {
        const found = this.moduleAt(path);
        if (found !== undefined) return found;
      }
    }
    if (!specifier.startsWith("#")) return this.inPackage(specifier, folders);
    const home = folders.find((folder) => this.packages.get(folder)?.imports) ?? "";
    return this.builtFrom(home, mapped(this.packages.get(home)?.imports, specifier));
  }

  /** The folder of the package that a specifier starts with, and the rest of it. Of namesakes, the nearest wins. */
  private packageOf(specifier: string, near: readonly string[]): { folder: string; rest: string } | undefined {
    const [name = ""] = /^(?:@[^/]*\/)?[^/]*/.exec(specifier) ?? [];
    const candidates = this.packagesByName.get(name) ?? [];
    const nearest = near.flatMap((above) =>
      candidates.filter((each) => above === "" || `${each}/`.startsWith(`${above}/`)),
    );
    return nearest[0] === undefined ? undefined : { folder: nearest[0], rest: `.${specifier.slice(name.length)}` };
  }

  private inPackage(specifier: string, near: readonly string[]): string | undefined {
    const found = this.packageOf(specifier, near);
    if (!found) return undefined;
    const { folder, rest } = found;
    const { exports, entries = [] } = this.packages.get(folder) ?? {};
    const conventional = rest === "." ? [...entries, "index", "src/index"] : [rest, joinPath("src", rest)];
    return this.builtFrom(folder, mapped(exports, rest)) ?? this.builtFrom(folder, conventional);
  }

  private optionsOf(path: string): Options {
    const known = this.options.get(path);
    if (known) return known;
    const options: Options = {};
    // Nearest first, and each file once, so that a cycle of `extends` ends.
    const chain = new Set([path]);
    for (const each of chain) {
      const config = this.configs.get(each) ?? {};
      const folder = folderOf(each);
      for (const key of ["baseUrl", "outDir", "rootDir"] as const) {
        if (config[key] !== undefined) options[key] ??= joinPath(folder, config[key]);
      }
      if (config.paths) options.paths ??= { folder, map: config.paths };
      for (const base of config.extends?.toReversed() ?? []) {
        const owner = base.startsWith(".") ? { folder, rest: base } : this.packageOf(base, foldersAbove(each));
        const stem = owner && joinPath(owner.folder, owner.rest);
        const found =
          stem === undefined
            ? undefined
            : [stem, `${stem}.json`, joinPath(stem, "tsconfig.json")].find((name) => this.configs.has(name));
        if (found) chain.add(found);
      }
    }
    this.options.set(path, options);
    return options;
  }
}
