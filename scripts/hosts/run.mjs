// Runs a host's real program against a scripted model, in a network namespace that has only loopback. Linux only.
// Usage: node scripts/hosts/run.mjs claude|codex|gemini [--only WORDS] [--programs DIR] [--cosm FILE] [--events FILE]
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isolated } from "./isolation.mjs";
import { PROGRAMS } from "./programs.mjs";
import { scenesFor } from "./scenes.mjs";
import { stageIn } from "./stage.mjs";

const { values, cast } = isolated(PROGRAMS, { only: { type: "string", default: "" }, events: { type: "string" } });
const { host } = cast;

for (const [name, scene] of Object.entries(scenesFor(host))) {
  if (!name.includes(values.only)) continue;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "cosm-host-")));
  try {
    const stage = stageIn(folder, cast);
    await scene(stage);
    if (values.events)
      writeFileSync(
        values.events,
        stage
          .events()
          .map((event) => `${JSON.stringify(event)}\n`)
          .join(""),
      );
    console.log(`ok      ${host}: ${name}`);
    rmSync(folder, { recursive: true });
  } catch (error) {
    console.log(`FAILED  ${host}: ${name}, in ${folder}\n${error.stack}`);
    process.exitCode = 1;
  }
}
