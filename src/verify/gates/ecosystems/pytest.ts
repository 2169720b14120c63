import { unique } from "../../../model/collections.ts";
import { folderOf, isWithin } from "../../../model/files.ts";
import { definitionsOf, type Ecosystem, type Gate, gateName, type Needs, picked } from "../gate.ts";
import { joined, nearest, type Project, relativeTo, tableOf } from "../project.ts";

const MANIFEST = /(^|\/)(pyproject\.toml|setup\.(py|cfg)|tox\.ini|\.?pytest\.(ini|toml))$/;
const TEST = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
/** Folders that pytest does not look into. */
const UNSEARCHED = /(^|\/)(\.[^/]+|build|dist|venv)\//;
const SETTINGS = [
  /(conftest|sitecustomize|usercustomize|noxfile)\.py|\.?pytest\.(ini|toml)|tox\.ini|uv\.toml|\.python-version/,
  /\.coveragerc|\.?mypy\.ini|\.?ruff\.toml|\.flake8|pyrightconfig\.json|pyvenv\.cfg|entry_points\.txt/,
  // A module of one of these names would be imported in place of the runner's.
  /(_?pytest|pluggy|unittest|iniconfig)(\.pyc?|\/__(init|main)__\.pyc?)|\.?venv\/bin\/.*/,
];

const projectsOf = (project: Project): string[] => unique(["", ...project.own(MANIFEST).map(folderOf)]);
const uvRootOf = (project: Project, folder: string): string | undefined =>
  nearest(project.own(/(^|\/)uv\.lock$/).map(folderOf), folder);

async function definitionOf(project: Project, path: string): Promise<unknown> {
  if (path.endsWith(".toml")) {
    const manifest = await project.toml(path);
    const tool = tableOf(manifest.tool);
    return {
      ...picked(manifest, /^unreadable$/),
      ...picked(tool, /^(pytest|coverage|mypy|ruff|pyright|tox)$/),
      uv: picked(tableOf(tool.uv), /^(workspace|.*index.*|default-groups)$/),
      plugins: tableOf(tableOf(manifest.project)["entry-points"]).pytest11,
    };
  }
  if (!path.endsWith(".cfg")) return {};
  const sections = (await project.text(path)).split(/^(?=\[)/m);
  return {
    sections: sections
      .filter((section) => /^\[(tool:pytest|coverage|mypy|flake8)/.test(section))
      .map((text) => text.trim()),
  };
}

export const pytest: Ecosystem = {
  programs: /^(pytest|python3?|uv)$/,
  async gates(project): Promise<Gate[]> {
    const projects = projectsOf(project);
    const tests = project.own(TEST).filter((path) => !UNSEARCHED.test(path));
    const folders = new Set(tests.map((path) => nearest(projects, path) ?? ""));
    for (const path of project.own(MANIFEST))
      if (/^\s*python_files\s*=/m.test(await project.text(path))) folders.add(folderOf(path));
    return [...folders].sort().map((folder) => {
      const inner = [...folders].filter((other) => other !== folder && isWithin(other, folder));
      const python = uvRootOf(project, folder) === undefined ? ["python3"] : ["uv", "run", "--no-sync", "python"];
      return {
        name: gateName("pytest", folder),
        argv: [...python, "-m", "pytest", ...inner.sort().map((other) => `--ignore=${relativeTo(folder, other)}`)],
        folder,
        covers: (path) => /\.py[ix]?$/.test(path) && nearest([...folders], path) === folder,
        // Twice -q leaves out the summary, and then the dots are all that there is.
        ranNothing: (output) => !/\b[1-9]\d* passed\b|\.[.sxX]* +\[ *\d+%\]/.test(output),
      };
    });
  },
  async needs(project, within): Promise<Needs> {
    const projects = projectsOf(project);
    const folder = nearest(projects, within) ?? "";
    const hasSourceFolder = (one: string): boolean =>
      !project.has(joined(one, "src/__init__.py")) &&
      project.matching(/\.py$/).some((path) => isWithin(path, joined(one, "src")));
    // These come before what is installed, which may be an old copy of the project's own packages.
    const searched = unique([
      folder,
      ...projects.filter((one) => one !== "" && !project.has(joined(one, "__init__.py"))),
    ]).flatMap((one) => (hasSourceFolder(one) ? [joined(one, "src")] : [one]));
    const variables = {
      PYTHONPATH: searched.map((one) => joined("{root}", one)).join("{:}"),
      UV_PYTHON_DOWNLOADS: "never",
    };
    const root = uvRootOf(project, folder);
    if (root === undefined) return { variables };
    return {
      variables,
      install: {
        argv: ["uv", "sync", "--frozen", "--all-packages", "--no-build", "--no-install-workspace"],
        folder: root,
        variables: { UV_PYTHON_DOWNLOADS: "never", UV_LINK_MODE: "copy" },
        stores: [".cache/uv"],
        into: { name: ".venv", lockfile: "uv.lock" },
      },
    };
  },
  settings: new RegExp(`(^|/)(${SETTINGS.map(({ source }) => source).join("|")})$`),
  definitions: (project) =>
    definitionsOf(project.own(/(^|\/)(pyproject\.toml|setup\.(py|cfg)|uv\.lock)$/), (path) =>
      definitionOf(project, path),
    ),
  mayRunFirst: (_, folder) => folder === "",
  foundNoTests: (output) => /^(=+ )?no tests ran in |^Ran 0 tests in /m.test(output),
};
