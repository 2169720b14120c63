// Each hook of an agent's turn, on 2,000 files of Go's standard library, against starting Node to do nothing.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyCorpus } from "./support/corpora.mjs";
import { medianMs } from "./support/measure.mjs";
import { bareNode, cosm, run } from "./support/programs.mjs";

const PATH = "bufio/bufio.go";
const HEAD = "func (b *Reader) ReadString(delim byte) (string, error) {";

export async function hooks({ quick }) {
  const { folder, size } = copyCorpus("go", { files: quick ? 20 : 2000, including: [PATH] });
  run(cosm(folder, "init"));
  const file = join(folder, PATH);
  const send = (hook_event_name, fields) => {
    const input = JSON.stringify({ session_id: "bench", model: "none", hook_event_name, ...fields });
    // A hook that failed would be quick, and would say so here.
    assert.equal(run({ ...cosm(folder, "hook", "claude"), input }), "");
  };
  const replace = (old, fresh) => writeFileSync(file, readFileSync(file, "utf8").replace(old, fresh));
  /** The two hooks of an edit, and the tool between them. */
  const edit = (name, change) => {
    const call = (round) => {
      const [old_string, new_string] = change(round);
      return { tool_name: "Edit", tool_use_id: "edit", tool_input: { file_path: file, old_string, new_string } };
    };
    return {
      [`before ${name}`]: (round) => send("PreToolUse", call(round)),
      [`tool: ${name}`]: (round) => replace(...change(round)),
      [`after ${name}`]: (round) => send("PostToolUse", call(round)),
    };
  };
  const shell = { tool_name: "Bash", tool_use_id: "shell", tool_input: { command: `gofmt -l ${PATH}` } };
  const { node, ...ms } = await medianMs(quick ? 1 : 15, {
    node: () => run(bareNode),
    "at a prompt": () => send("UserPromptSubmit", { prompt: "Change ReadString" }),
    "after a read": () => send("PostToolUse", { tool_name: "Read", tool_input: { file_path: file } }),
    // Moving a method's uses to other lines makes the write path resolve it again. The second edit is that of `startup`.
    ...edit("an edit that adds a line", (round) => [HEAD, `${HEAD}\n\t_ = ${round}`]),
    ...edit("an edit within a line", (round) => [`${HEAD}\n\t_ = ${round}`, `${HEAD}\n\t_ = 1${round}`]),
    "before a command": () => send("PreToolUse", shell),
    "after a command": () => send("PostToolUse", shell),
    "at the stop": () => send("Stop"),
  });
  assert.deepEqual(JSON.parse(run(cosm(folder, "status"))).changes, []);
  const timed = Object.entries(ms).filter(([name]) => !name.startsWith("tool"));
  return timed.map(([name, value]) => ({
    label: `hook ${name} on ${size}`,
    unit: "ms",
    value,
    against: ["node -e 0", node],
    atMost: 8,
  }));
}
