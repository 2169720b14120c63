// Scripts of package.json, under npm, pnpm or yarn.
import {
  type CommandLine,
  type Definitions,
  definitionsOf,
  type Ecosystem,
  type Gate,
  gateName,
  type Install,
  type Needs,
  picked,
} from "../gate.ts";
import { joined, nearest, type Project, type Table, tableOf } from "../project.ts";
import { managerOf, type Package, packagesOf, pnpmSettings, scriptsReachedBy, stepsOf } from "./npm-packages.ts";

const SCRIPTS = ["typecheck", "check", "lint", "test", "build"];
const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const IN_EVERY_MEMBER =
  /^(npm .*(--workspaces|-ws)\b|pnpm (.* )?(-r|--recursive)\b|yarn workspaces (run|foreach)|(npx )?(turbo|lerna run|nx run-many) )(?!.*(--filter|--scope|--since|--include|--exclude|--affected))/;
const TOOL_KEYS =
  /^(workspaces|packageManager|config|bin|jest|mocha|ava|tap|c8|nyc|eslintConfig|eslintIgnore|prettier|babel|xo|wireit|nx|pnpm|overrides|resolutions)$/;
const TOOLS =
  "vitest|vite|jest|playwright|cypress|karma|ava|eslint|prettier|babel|webpack|rollup|tsup|tsdown|next|svelte|astro|nuxt";
const SETTINGS = [
  /\.npmrc|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.*|\.pnpmfile\.[cm]?js|node_modules\/\.bin\/.*/,
  /[jt]sconfig[^/]*\.json|biome\.jsonc?|(turbo|nx|lerna)\.jsonc?|(spec\/support\/)?jasmine\.(json|m?js)|setupTests\.\w+/,
  /\.(eslint|oxlint|prettier|mocha|babel|swc|nyc|c8|tap)(rc[^/]*|ignore)/,
  new RegExp(`(${TOOLS})[.-]([\\w-]+\\.)?(config|conf|workspace|projects|setup)\\.[^/]+`),
];

/** Such as the test script that `npm init` writes. */
const doesNothing = (step: string): boolean =>
  step
    .replace(/"[^"]*"|'[^']*'/g, "")
    .split(/[;&|()]/)
    .every((part) => /^(echo\b.*|true|:|exit( \d+)?|run \S+|)$/.test(part.trim()));

const isReal = (one: Package, name: string): boolean => !stepsOf(one, name).every(doesNothing);

/** Whether the root's script `name` runs the members' script `inner`. */
const fansOut = (root: Package, name: string, inner: string): boolean =>
  stepsOf(root, name).some((step) => IN_EVERY_MEMBER.test(step) && step.split(/[\s=]/).includes(inner));

const dependenciesOf = (manifest: Table): [string, unknown][] =>
  Object.values(picked(manifest, /^(dev|optional)?dependencies$/i)).flatMap((table) => Object.entries(tableOf(table)));

/** These, and the members of their workspace that they use. A version that may come from the registry does not count. */
function withMembersUsed(users: readonly Package[], packages: readonly Package[], manager: string): Package[] {
  const isLinked = (range: string, { manifest }: Package): boolean =>
    range.startsWith("workspace:") ||
    (manager !== "pnpm" && (range === "*" || range.replace(/^[~^]/, "") === manifest.version));
  const found = new Set(users);
  for (const { manifest, root } of found)
    for (const [name, range] of dependenciesOf(manifest)) {
      const member = packages.find((other) => other.root === root && other.manifest.name === name);
      if (member && isLinked(String(range), member)) found.add(member);
    }
  return [...found];
}

function gatesOf(project: Project, one: Package, packages: readonly Package[]): Gate[] {
  const root = packages.find(({ folder }) => folder === one.root) ?? one;
  const named = packages.filter(({ manifest, scripts }) => manifest.name !== undefined || scripts.size > 0);
  const folders = named.map(({ folder }) => folder);
  const own = SCRIPTS.filter((name) => isReal(one, name));
  const runs = (outer: string, inner: string): boolean => stepsOf(one, outer).includes(`run ${inner}`);
  const isRunElsewhere = (name: string): boolean =>
    own.some((other) => other !== name && runs(other, name) && !runs(name, other)) ||
    (root !== one && SCRIPTS.some((outer) => fansOut(root, outer, name)));
  return own
    .filter((name) => !isRunElsewhere(name))
    .map((name) => {
      const onlyFansOut = stepsOf(one, name).every((step) => IN_EVERY_MEMBER.test(step) || doesNothing(step));
      const reaches = (owner: Package): boolean =>
        onlyFansOut
          ? owner !== one &&
            owner.root === one.folder &&
            [...owner.scripts.keys()].some((inner) => fansOut(one, name, inner) && isReal(owner, inner))
          : owner === one || owner.root === one.folder;
      const manager = managerOf(project, root);
      const direct = named.filter(reaches);
      const isTest = name === "test" || runs(name, "test");
      const reached = (isTest ? withMembersUsed(direct, packages, manager) : direct).map(({ folder }) => folder);
      return {
        name: gateName(name, one.folder),
        argv: [manager, "run", name],
        folder: one.folder,
        covers: (path) => SOURCE.test(path) && reached.includes(nearest(folders, path) ?? path),
      };
    });
}

async function installOf(project: Project, root: Package): Promise<Install> {
  const { folder } = root;
  const manager = managerOf(project, root);
  const lockfiles = {
    npm: ["npm-shrinkwrap.json", "package-lock.json"],
    pnpm: ["pnpm-lock.yaml"],
    yarn: ["yarn.lock"],
  };
  const lockfile = lockfiles[manager].find((name) => project.has(joined(folder, name)));
  const isModernYarn = (await project.text(joined(folder, "yarn.lock"))).includes("\n__metadata:");
  const words = {
    npm: [lockfile ? "ci" : "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"],
    pnpm: [
      "install",
      "--ignore-scripts",
      "--ignore-pnpmfile",
      "--package-import-method=copy",
      "--store-dir=~/.pnpm-store",
    ],
    yarn: isModernYarn ? ["install", "--mode=skip-build"] : ["install", "--ignore-scripts", "--frozen-lockfile"],
  };
  return {
    argv: [manager, ...words[manager]],
    folder,
    variables: { YARN_NODE_LINKER: "node-modules" },
    stores: [{ npm: ".npm/_cacache", pnpm: ".pnpm-store", yarn: ".cache/yarn" }[manager]],
    into: { name: "node_modules", lockfile },
  };
}

const reachedScripts = (packages: readonly Package[], commands: readonly string[]): Set<string> =>
  scriptsReachedBy([...SCRIPTS, ...commands], packages);

export const npm: Ecosystem = {
  programs: /^(npm|npx|pnpm|yarn|node)$/,
  async gates(project): Promise<Gate[]> {
    const packages = await packagesOf(project);
    return packages.flatMap((one) => gatesOf(project, one, packages));
  },
  async needs(project, within): Promise<Needs> {
    const packages = await packagesOf(project);
    const at = (folder: string | undefined): Package | undefined => packages.find((one) => one.folder === folder);
    const root = at(
      at(
        nearest(
          packages.map(({ folder }) => folder),
          within,
        ),
      )?.root,
    );
    const members = packages.filter((one) => one.root === root?.folder);
    const needsInstall = members.length > 1 || members.some(({ manifest }) => dependenciesOf(manifest).length > 0);
    // pnpm would otherwise try to install again, into a folder that is read-only.
    const variables = { YARN_NODE_LINKER: "node-modules", pnpm_config_verify_deps_before_run: "false" };
    return { variables, install: root && needsInstall ? await installOf(project, root) : undefined };
  },
  settings: new RegExp(`(^|/)(${SETTINGS.map(({ source }) => source).join("|")})$`),
  async definitions(project, commands): Promise<Definitions> {
    const packages = await packagesOf(project);
    const reached = reachedScripts(packages, commands);
    const definitions = await definitionsOf(
      project.own(/(^|\/)(pnpm-(workspace|lock)\.yaml|yarn\.lock)$/),
      async (path) =>
        path.endsWith("workspace.yaml") ? picked(await pnpmSettings(project, path), /^(?!catalog)/) : {},
    );
    for (const { folder, manifest, scripts } of packages) {
      // One that is not a version from the registry could put any program in place of a test runner.
      const foreign = dependenciesOf(manifest).filter(([, version]) =>
        /^(?!workspace:|catalog:).*[:/]/.test(String(version)),
      );
      definitions.set(joined(folder, "package.json"), {
        ...picked(manifest, TOOL_KEYS),
        ...Object.fromEntries(
          [...scripts].filter(([name]) => reached.has(name)).map(([name, text]) => [`the script ${name}`, text]),
        ),
        ...Object.fromEntries(foreign.map(([name, source]) => [`the source of ${name}`, source])),
      });
    }
    return definitions;
  },
  async commands(project, commands): Promise<CommandLine[]> {
    const packages = await packagesOf(project);
    const reached = reachedScripts(packages, commands);
    return packages.flatMap(({ folder, scripts }) =>
      [...scripts].filter(([name]) => reached.has(name)).map(([, text]) => ({ folder, text })),
    );
  },
  foundNoTests: (output) =>
    /^(No test(s| files) found|[#ℹ] pass 0$| *0 passing)/m.test(output) &&
    !/^[#ℹ] (pass|fail) [1-9]|\b[1-9]\d* (passed|passing|failed|failing)/m.test(output),
};
