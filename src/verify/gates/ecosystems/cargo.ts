import { folderOf, isWithin } from "../../../model/files.ts";
import { definitionsOf, type Ecosystem, type Gate, gateName, type Needs, picked } from "../gate.ts";
import { isListed, joined, nearest, type Project, relativeTo, stringsOf, tableOf } from "../project.ts";

const MANIFEST = /(^|\/)Cargo\.toml$/;

/** For each crate's folder, that of the workspace that tests it, which may be its own. */
async function rootsOf(project: Project): Promise<Map<string, string>> {
  const crates = project.own(MANIFEST).map(folderOf);
  const roots = new Map(crates.map((folder) => [folder, folder]));
  for (const root of crates) {
    const { members, exclude } = tableOf((await project.toml(joined(root, "Cargo.toml"))).workspace);
    const patterns = [...stringsOf(members), ...stringsOf(exclude).map((pattern) => `!${pattern}`)];
    for (const folder of crates)
      if (isWithin(folder, root) && isListed(patterns, relativeTo(root, folder))) roots.set(folder, root);
  }
  return roots;
}

export const cargo: Ecosystem = {
  programs: /^cargo$/,
  async gates(project): Promise<Gate[]> {
    const roots = await rootsOf(project);
    const crates = [...roots.keys()];
    const tested: string[] = [];
    // A crate of fuzz targets has no tests, and may not build without the fuzzer.
    for (const folder of new Set(roots.values()))
      if (!/^cargo-fuzz\s*=\s*true/m.test(await project.text(joined(folder, "Cargo.toml")))) tested.push(folder);
    return tested.map((folder) => ({
      name: gateName("cargo test", folder),
      argv: ["cargo", "test", "--workspace"],
      folder,
      covers: (path) => /\.(rs|c|h)$/.test(path) && roots.get(nearest(crates, path) ?? path) === folder,
      ranNothing: cargo.foundNoTests,
    }));
  },
  async needs(project, within): Promise<Needs> {
    const roots = await rootsOf(project);
    const folder = roots.get(nearest([...roots.keys()], within) ?? within);
    if (folder === undefined) return {};
    return {
      variables: { CARGO_INCREMENTAL: "0" },
      install: {
        argv: ["cargo", "fetch"],
        probe: ["cargo", "fetch", "--offline"],
        folder,
        stores: [".cargo/registry", ".cargo/git"],
      },
      // Cargo goes by files' times, and a gate's copy is newer than the cache: the project's own crates are built anew.
      cache: {
        name: "cargo",
        argv: ["cargo", "test", "--workspace", "--no-run"],
        folder,
        variables: { CARGO_TARGET_DIR: "{home}/.build/target" },
        trunkFiles: /(^|\/)(Cargo\.(toml|lock)|rust-toolchain(\.toml)?)$/,
      },
    };
  },
  settings: /(^|\/)(\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?|\.?clippy\.toml|\.config\/nextest\.toml)$/,
  definitions: (project) =>
    definitionsOf(project.own(MANIFEST), async (path) => {
      const manifest = await project.toml(path);
      return {
        ...picked(manifest, /^(lib|bin|test|profile|lints|patch|unreadable)$/),
        "default features": tableOf(manifest.features).default,
        package: picked(tableOf(manifest.package), /^(auto.*|build|workspace)$/),
        workspace: picked(tableOf(manifest.workspace), /^(members|exclude|lints)$/),
      };
    }),
  foundNoTests: (output) => /^test result: ok/m.test(output) && !/^test result: (FAILED|ok\. [1-9])/m.test(output),
};
