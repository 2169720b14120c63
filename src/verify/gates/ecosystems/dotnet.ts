import { posix } from "node:path";
import { folderOf, isWithin } from "../../../model/files.ts";
import { definitionsOf, type Ecosystem, type Gate, gateName, type Needs } from "../gate.ts";
import { joined, nearest, type Project } from "../project.ts";

const PROJECT = /\.(cs|fs|vb)proj$/;
const SOLUTION = /\.slnx?$/;
const IS_TEST_PROJECT = /Microsoft\.NET\.Test\.Sdk|MSTest|xunit|NUnit|TUnit|<IsTestProject>\s*true/i;
const ORDINARY = /<Package(Reference|Version)\b[^>]*\/>|<(Version(Prefix|Suffix)?|Description|Authors)>[^<]*<\/\2>/g;
const PASSED = /Passed: +[1-9]|succeeded: [1-9]/;

/** The projects that a solution or a project names, and those that they name in turn. */
async function projectsUnder(project: Project, start: string): Promise<string[]> {
  const found = new Set([start]);
  for (const path of found)
    for (const [, name = ""] of (await project.text(path)).matchAll(/"([^"\n]+\.(?:cs|fs|vb)proj)"/g))
      found.add(joined(folderOf(path), name.replaceAll("\\", "/")));
  return [...found].filter((path) => PROJECT.test(path));
}

/** Solutions, and test projects that are in none, each with the projects that it builds. */
async function targetsOf(project: Project): Promise<Map<string, string[]>> {
  const targets = new Map<string, string[]>();
  for (const path of [...project.own(SOLUTION), ...project.own(PROJECT)]) {
    if (PROJECT.test(path) && !IS_TEST_PROJECT.test(await project.text(path))) continue;
    const [built, taken] = [await projectsUnder(project, path), [...targets.values()].flat()];
    if (built.some((one) => !taken.includes(one))) targets.set(path, built);
  }
  return targets;
}

export const dotnet: Ecosystem = {
  programs: /^dotnet$/,
  async gates(project): Promise<Gate[]> {
    const folders = project.own(PROJECT).map(folderOf);
    return [...(await targetsOf(project))].map(([target, built]) => ({
      name: gateName("dotnet test", target),
      argv: ["dotnet", "test", posix.basename(target)],
      folder: folderOf(target),
      covers: (path) =>
        /\.(cs|fs|vb|razor|cshtml)$/.test(path) && built.some((one) => folderOf(one) === nearest(folders, path)),
      ranNothing: (output) => !PASSED.test(output),
    }));
  },
  async needs(project, folder): Promise<Needs> {
    const targets = [...(await targetsOf(project)).keys()].filter((target) => isWithin(target, folder));
    // The audit asks the registry even when every package is at hand.
    const variables = {
      NuGetAudit: "false",
      DOTNET_NOLOGO: "1",
      DOTNET_CLI_UI_LANGUAGE: "en",
      MSBUILDDISABLENODEREUSE: "1",
    };
    const argv = ["sh", "-ec", 'for target; do dotnet restore "./$target"; done', "restore", ...targets];
    return { variables, install: { argv, probe: argv, folder: "", variables, stores: [".nuget/packages"] } };
  },
  settings: /(^|\/)(global\.json|nuget\.config|xunit\.runner\.json|Directory\.Build\.rsp|[^/]*\.(runsettings|slnx?))$/i,
  definitions: (project) =>
    definitionsOf(project.own(/\.((cs|fs|vb)proj|props|targets)$/), async (path) =>
      (await project.text(path))
        .replace(ORDINARY, "")
        .replace(/<ItemGroup>\s*<\/ItemGroup>/g, "")
        .split(/\s+/),
    ),
  foundNoTests: (output) => /No test (is available|matches)/.test(output) && !PASSED.test(output),
};
