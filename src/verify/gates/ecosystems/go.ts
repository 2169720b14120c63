import { folderOf } from "../../../model/files.ts";
import { definitionsOf, type Ecosystem, type Gate, gateName, type Needs } from "../gate.ts";
import { joined, nearest, type Project, relativeTo } from "../project.ts";

const SOURCE = /\.(go|s|c|h|cc|cpp)$/;
/** `./...` passes these by. */
const UNLISTED = /(^|\/)[_.]/;
/** The directives that change which packages and tests there are. */
const DIRECTIVES = /^\s*(module|ignore|use|godebug)\b\s*(\([^)]*\)|.*)/gm;

const modulesOf = (project: Project): string[] => project.own(/(^|\/)go\.mod$/).map(folderOf);

export const go: Ecosystem = {
  programs: /^go$/,
  async gates(project): Promise<Gate[]> {
    const modules = modulesOf(project);
    const sources = project.matching(/\.go$/);
    return modules
      .filter((folder) => sources.some((path) => nearest(modules, path) === folder))
      .map((folder) => ({
        name: gateName("go test", folder),
        argv: ["go", "test", "-count=1", "./..."],
        folder,
        covers: (path) =>
          SOURCE.test(path) && nearest(modules, path) === folder && !UNLISTED.test(relativeTo(folder, path)),
        ranNothing: go.foundNoTests,
      }));
  },
  async needs(project, within): Promise<Needs> {
    const folder = nearest(modulesOf(project), within);
    if (folder === undefined) return {};
    const workFolder = nearest(project.matching(/(^|\/)go\.work$/).map(folderOf), folder);
    const used = workFolder === undefined ? [] : (await project.text(joined(workFolder, "go.work"))).split(/[\s()"]+/);
    const isUsed = used.some((word) => word !== "" && joined(workFolder ?? "", word) === folder);
    const variables = { GOFLAGS: "-buildvcs=false -modcacherw", ...(isUsed ? {} : { GOWORK: "off" }) };
    const hasDependencies = /^\s*(require|toolchain)\b/m.test(await project.text(joined(folder, "go.mod")));
    const list = ["go", "list", "-deps", "-test", "./..."];
    return {
      variables,
      install: hasDependencies ? { argv: list, probe: list, folder, variables, stores: ["go/pkg/mod"] } : undefined,
      // This compiles and vets the tests, and runs `true` in their place.
      cache: {
        name: "go",
        argv: ["go", "test", "-exec=true", "./..."],
        folder,
        variables: { GOCACHE: "{home}/.build" },
      },
    };
  },
  settings: /(^|\/)\.golangci\.\w+$/,
  // Those among test data count too: a go.mod hides all that is below it.
  definitions: (project) =>
    definitionsOf(project.matching(/(^|\/)go\.(mod|work)$/), async (path) => ({
      directives: (await project.text(path)).match(DIRECTIVES)?.map((text) => text.trim().split(/\s+/)),
    })),
  foundNoTests: (output) =>
    /\[no test(s to run| files)\]|matched no packages/.test(output) &&
    !/^(ok|FAIL)\s(?!.*\[no tests to run\])/m.test(output),
};
