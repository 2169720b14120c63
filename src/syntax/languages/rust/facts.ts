import { parse, TomlError } from "smol-toml";
import type { Node } from "web-tree-sitter";
import { entriesOf, stringsAt, valueAt } from "../../facts/manifest-data.ts";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import type { CargoManifest } from "./module-paths.ts";
import { walkFile } from "./walk/items.ts";
import { fragmentParser, treeOf } from "./walk/trees.ts";

const asInCode = (name: string): string => name.replaceAll("-", "_");

function manifestOf(data: unknown): CargoManifest {
  const [name] = stringsAt(data, ["package", "name"]).map(asInCode);
  const platforms = entriesOf(valueAt(data, "target")).map(([, table]) => table);
  const tables = [data, valueAt(data, "workspace"), ...platforms].flatMap((holder) =>
    ["dependencies", "dev-dependencies", "build-dependencies"].map((key) => valueAt(holder, key)),
  );
  return {
    package: name,
    library: stringsAt(data, ["lib", "name"])[0] ?? name,
    libraryPath: stringsAt(data, ["lib", "path"])[0],
    targets: ["bin", "test", "example", "bench"].flatMap((kind) => stringsAt(data, [kind, "path"])),
    dependencies: tables.flatMap(entriesOf).map(([key, source]) => ({
      name: asInCode(key),
      path: stringsAt(source, ["path"])[0],
      inherited: valueAt(source, "workspace") === true,
    })),
    isRootRelative: name !== undefined && (valueAt(valueAt(data, "package"), "edition") ?? "2015") === "2015",
  };
}

function readManifest(_kind: string, text: string): CargoManifest {
  try {
    return manifestOf(parse(text));
  } catch (error) {
    if (error instanceof TomlError) return {};
    throw error;
  }
}

export const factReader: FactReader<Node> = factReaderOf(
  (root, facts) => walkFile(facts, treeOf(root), fragmentParser(root.tree.language)),
  readManifest,
);
