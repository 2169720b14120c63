import { type DriftReport, findDrift } from "../graph/layers/drift.ts";
import { isRegular } from "../model/files.ts";
import type { Code, Position } from "./position.ts";

/** Scripts, CI and deployment files, which may set a variable and are not in the graph. */
const MAY_SET =
  /\.(?:ya?ml|toml|sh|bash|ps1|bat|mk|service|tfvars|tf|envrc|ini)$|(?:^|\/)(?:Makefile|Procfile|[Jj]ustfile|(?:package|app|launchSettings|devcontainer)\.json)$/;
const SETTING = /\b(?:name|key)"?\s*[:=]\s*["']?(\w+)|(?<![\w${])(\w+)"?[ \t]*\??[=:]/g;
const LARGEST_BYTES = 200_000;

export async function drift({ disk }: Position): Promise<DriftReport> {
  const report = await findDrift(await disk.view());
  if (!report.drift.some(({ kind }) => kind === "variable")) return report;
  const setElsewhere = await variablesInScripts(disk);
  return { ...report, drift: report.drift.filter(({ kind, name }) => kind !== "variable" || !setElsewhere.has(name)) };
}

async function variablesInScripts({ snapshot, tree }: Code): Promise<Set<string>> {
  const files = (await snapshot.trees.list(tree)).filter((entry) => isRegular(entry) && MAY_SET.test(entry.path));
  const sizes = await snapshot.contents.sizes(files.map(({ hash }) => hash));
  const names = new Set<string>();
  for (const file of files.filter(({ hash }) => (sizes.get(hash) ?? Number.POSITIVE_INFINITY) <= LARGEST_BYTES)) {
    const text = Buffer.from(await snapshot.contents.read(file))
      .toString()
      .replace(/^\s*#.*/gm, "");
    for (const [, listed, assigned] of text.matchAll(SETTING)) names.add(assigned ?? listed ?? "");
  }
  return names;
}
