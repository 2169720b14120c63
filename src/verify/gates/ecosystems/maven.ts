import { folderOf } from "../../../model/files.ts";
import { withFiles } from "../../file-tree.ts";
import { definitionsOf, type Ecosystem, type Gate, gateName, type Needs } from "../gate.ts";
import { joined, nearest, type Project } from "../project.ts";

const MANIFEST = /(^|\/)pom\.xml$/;
const SETTINGS = /(^|\/)(mvnw|\.mvn\/.*|junit-platform\.properties|testng\.xml)$/;
const SECTIONS = [
  "packaging",
  "parent",
  "modules",
  "properties",
  "build",
  "profiles",
  "repositories",
  "pluginRepositories",
];

const pomOf = async (project: Project, path: string): Promise<string> =>
  (await project.text(path)).replace(/<!--[\s\S]*?-->/g, "");

/** For each module's folder, that of the build that it is part of. */
async function rootsOf(project: Project): Promise<Map<string, string>> {
  const folders = project
    .own(MANIFEST)
    .map(folderOf)
    .sort((left, right) => left.length - right.length);
  const roots = new Map(folders.map((folder) => [folder, folder]));
  for (const folder of folders) {
    // A profile's modules may not be built, so they are left to be gates of their own.
    const pom = (await pomOf(project, joined(folder, "pom.xml"))).replace(/<profiles>[\s\S]*<\/profiles>/, "");
    for (const [, name = ""] of pom.matchAll(/<module>\s*([^<]*?)(?:\/pom\.xml)?\s*<\/module>/g))
      roots.set(joined(folder, name), roots.get(folder) ?? folder);
  }
  return roots;
}

const programIn = (project: Project, folder: string): string[] =>
  project.has(joined(folder, "mvnw")) ? ["sh", "./mvnw"] : ["mvn"];

export const maven: Ecosystem = {
  programs: /^mvnw?$/,
  async gates(project): Promise<Gate[]> {
    const roots = await rootsOf(project);
    const modules = [...roots.keys()];
    return [...new Set(roots.values())].map((folder) => ({
      name: gateName("mvn test", folder),
      argv: [...programIn(project, folder), "--batch-mode", "--offline", "test"],
      folder,
      covers: (path) => /\.(java|kt|scala|groovy)$/.test(path) && roots.get(nearest(modules, path) ?? path) === folder,
      ranNothing: (output) =>
        ![...output.matchAll(/Tests run: (\d+),.* Skipped: (\d+)/g)].some(([, run, skipped]) => run !== skipped),
    }));
  },
  async needs(project, within): Promise<Needs> {
    const roots = await rootsOf(project);
    const folder = roots.get(nearest([...roots.keys()], within) ?? within);
    if (folder === undefined) return {};
    // Maven fetches a test runner only when it has a test to run, so it is given the poms and an empty test.
    const files = project.tree.files.filter(({ path }) => MANIFEST.test(path) || SETTINGS.test(path));
    const stubs = project
      .own(MANIFEST)
      .map((pom) => [joined(folderOf(pom), "src/test/java/EmptyTest.java"), "public class EmptyTest {}\n"] as const);
    const argv = [...programIn(project, folder), "--batch-mode", "-Dmaven.test.failure.ignore", "test"];
    const tree = withFiles({ files, read: (hashes) => project.tree.read(hashes) }, new Map(stubs));
    return {
      install: { argv, probe: [...argv, "--offline"], folder, tree, stores: [".m2/repository", ".m2/wrapper"] },
    };
  },
  settings: SETTINGS,
  definitions: (project) =>
    definitionsOf(project.own(MANIFEST), async (path) => {
      const pom = (await pomOf(project, path))
        .replace(/<((?:[\w.-]+[.-])?version|revision)>[^<]*<\/\1>/g, "")
        .replace(/>\s+</g, "><");
      return Object.fromEntries(
        SECTIONS.map((name) => [name, pom.match(new RegExp(`<${name}\\b[\\s\\S]*?</${name}\\s*>`, "g")) ?? undefined]),
      );
    }),
  // One module by itself does not find the others.
  mayRunFirst: (argv, folder) => argv.includes(joined(folder, "pom.xml")),
  foundNoTests: (output) => /No tests to run|Tests are skipped/.test(output) && !/Tests run: [1-9]/.test(output),
};
