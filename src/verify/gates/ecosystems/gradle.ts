import { unique } from "../../../model/collections.ts";
import { folderOf } from "../../../model/files.ts";
import { withFiles } from "../../file-tree.ts";
import { definitionsOf, type Ecosystem, type Gate, gateName, type Needs, picked } from "../gate.ts";
import { joined, nearest, type Project, relativeTo } from "../project.ts";

const SCRIPT = /\.(gradle(\.kts)?|versions\.toml)$|(^|\/)gradle\.properties$/;
const SETTINGS = /(^|\/)(gradlew|gradle\/wrapper\/.*|(buildSrc|build-logic)\/.*)$/;
/** A dependency or a version, written as a plain value. */
const ORDINARY_LINE =
  /^\s*((api|\w*([iI]mplementation|[cC]ompileOnly|[rR]untimeOnly))[\s(]+(['"][\w.:+-]+['"]|libs(\.\w+)+)\)?|version\s*=?\s*['"]?[\w.+-]+['"]?)?\s*$/;
const RAN_TESTS = /^> Task \S*:\w*[tT]est\s*$/m;

// Gradle has no command that only downloads.
const DOWNLOAD = `allprojects { tasks.register("downloadForCosm") { doLast {
  project.configurations.findAll { it.canBeResolved }.each { it.incoming.artifactView { lenient(true) }.files.files }
} } }
`;

function rootsOf(project: Project): string[] {
  const foldersOf = (pattern: RegExp): string[] =>
    project
      .own(pattern)
      .filter((path) => !SETTINGS.test(path))
      .map(folderOf);
  const settings = foldersOf(/(^|\/)settings\.gradle(\.kts)?$/);
  const lone = foldersOf(/(^|\/)build\.gradle(\.kts)?$/).filter((folder) => nearest(settings, folder) === undefined);
  // Flutter builds the one in its android folder itself.
  return unique([...settings, ...lone]).filter((folder) => !project.has(joined(folder, "../pubspec.yaml")));
}

const commandIn = (project: Project, folder: string): string[] => [
  ...(project.has(joined(folder, "gradlew")) ? ["sh", "./gradlew"] : ["gradle"]),
  ...["--no-daemon", "--console=plain"],
];

async function definitionOf(project: Project, path: string): Promise<unknown> {
  if (path.endsWith(".toml")) return picked(await project.toml(path), /^plugins$/);
  return (await project.text(path)).split("\n").filter((line) => !ORDINARY_LINE.test(line));
}

export const gradle: Ecosystem = {
  programs: /^gradlew?$/,
  async gates(project): Promise<Gate[]> {
    const roots = rootsOf(project);
    return roots.map((folder) => ({
      name: gateName("gradle test", folder),
      argv: [...commandIn(project, folder), "--offline", "test"],
      folder,
      covers: (path) => /\.(java|kts?|scala|groovy)$/.test(path) && nearest(roots, path) === folder,
      ranNothing: (output) => !RAN_TESTS.test(output),
    }));
  },
  async needs(project, within): Promise<Needs> {
    const folder = nearest(rootsOf(project), within);
    if (folder === undefined) return {};
    const files = project.tree.files.filter(({ path }) => SCRIPT.test(path) || SETTINGS.test(path));
    const script = joined(folder, "download-for-cosm.gradle");
    return {
      install: {
        argv: [
          ...commandIn(project, folder),
          "--no-configuration-cache",
          "--init-script",
          relativeTo(folder, script),
          "downloadForCosm",
        ],
        folder,
        tree: withFiles({ files, read: (hashes) => project.tree.read(hashes) }, new Map([[script, DOWNLOAD]])),
        stores: [".gradle"],
        locksStores: true,
      },
    };
  },
  settings: SETTINGS,
  definitions: (project) => definitionsOf(project.own(SCRIPT), (path) => definitionOf(project, path)),
  foundNoTests: (output) => /^> Task \S*:test (NO-SOURCE|SKIPPED)/m.test(output) && !RAN_TESTS.test(output),
};
