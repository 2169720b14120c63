// Dart and Flutter.
import { folderOf, isWithin } from "../../../model/files.ts";
import { definitionsOf, type Ecosystem, type Gate, gateName, type Needs } from "../gate.ts";
import { joined, nearest, type Project } from "../project.ts";

const MANIFEST = /(^|\/)pubspec\.yaml$/;

async function programIn(project: Project, folder: string): Promise<string> {
  return /\bsdk:\s*['"]?flutter\b/.test(await project.text(joined(folder, "pubspec.yaml"))) ? "flutter" : "dart";
}

export const dart: Ecosystem = {
  programs: /^(dart|flutter)$/,
  async gates(project): Promise<Gate[]> {
    const folders = project.own(MANIFEST).map(folderOf);
    const gates: Gate[] = [];
    for (const folder of folders) {
      if (!project.matching(/_test\.dart$/).some((path) => isWithin(path, joined(folder, "test")))) continue;
      const program = await programIn(project, folder);
      gates.push({
        name: gateName(`${program} test`, folder),
        // A fresh copy has no .dart_tool, which says where the packages are.
        argv: [
          "sh",
          "-c",
          `${program} pub get --offline && ${program} test${program === "flutter" ? " --no-pub" : ""}`,
        ],
        folder,
        covers: (path) => path.endsWith(".dart") && nearest(folders, path) === folder,
        ranNothing: (output) => !/\+[1-9]|[1-9]\d* tests? passed/.test(output),
      });
    }
    return gates;
  },
  async needs(project, within): Promise<Needs> {
    const folder = nearest(project.own(MANIFEST).map(folderOf), within);
    if (folder === undefined) return {};
    const argv = [await programIn(project, folder), "pub", "get"];
    // Flutter's lock is in its own folder, which is read-only.
    const variables = { PUB_CACHE: "{home}/.pub-cache", FLUTTER_ALREADY_LOCKED: "true" };
    return {
      variables,
      install: { argv, probe: [...argv, "--offline"], folder, variables, stores: [".pub-cache"], locksStores: true },
    };
  },
  settings: /(^|\/)(dart_test\.yaml|analysis_options\.yaml|flutter_test_config\.dart|pubspec_overrides\.yaml)$/,
  definitions: (project) =>
    definitionsOf(project.own(MANIFEST), async (path) => ({ runner: await programIn(project, folderOf(path)) })),
  foundNoTests: (output) => /^No tests (ran|were found)/m.test(output),
};
