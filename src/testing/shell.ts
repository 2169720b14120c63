// A shell with the built cosm on its PATH, and a git that has none of the user's configuration.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { shellWord } from "../model/text.ts";
import { COSM } from "./cli.ts";
import { scratch } from "./repository.ts";

export function shellAt(cwd: string) {
  const programs = { cosm: COSM, "git-remote-cosm": join(COSM, "..", "git-remote-cosm.js") };
  const bin = scratch({ gitconfig: "[user]\nname = Tess\nemail = tess@example.com\n[maintenance]\nauto = false\n" });
  for (const [name, file] of Object.entries(programs))
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${shellWord(process.execPath)} ${shellWord(file)} "$@"\n`, {
      mode: 0o755,
    });
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(COSM|GIT)_|_COLOR$/.test(name))),
    PATH: bin + delimiter + process.env.PATH,
    GIT_CONFIG_GLOBAL: join(bin, "gitconfig"),
    GIT_CONFIG_NOSYSTEM: "1",
    COSM_AGENT: "alice",
  };
  const run = (line: string) => {
    const { status, stdout, stderr } = spawnSync("sh", ["-c", line], { cwd, env, encoding: "utf8" });
    return { status, stdout, stderr };
  };
  /** What a line that must succeed prints. */
  const ok = (line: string) => {
    const { status, stdout, stderr } = run(line);
    expect(status, `${line}\n${stdout}${stderr}`).toBe(0);
    return stdout;
  };
  return { run, ok };
}
