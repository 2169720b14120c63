// Uses the packed extension in a real editor, on Python's json package, and asserts what is on the screen.
// Usage: node editors/vscode/check/run.mjs [FOLDER FOR SCREENSHOTS]
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startWorkbench, until } from "./workbench.mjs";

const COSM = process.env.COSM ?? fileURLToPath(new URL("../../../dist/cosm.js", import.meta.url));
const [pictures] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "cosm-editor-"));
const root = join(scratch, "my project");
const library = execFileSync("python3", ["-c", "import json; print(json.__path__[0], end='')"], { encoding: "utf8" });
cpSync(library, join(root, "json"), { recursive: true, filter: (path) => !path.includes("__pycache__") });

const cosm = (agent, args, input) =>
  JSON.parse(execFileSync(process.execPath, [COSM, "-C", root, "--json", "--agent", agent, ...args], { input }));
const lease = (agent, symbol, intent) => cosm(agent, ["lease", "acquire", symbol, "--ttl", "900", "-m", intent]);
const held = () => cosm("dana", ["lease", "list"]).leases.map(({ agent_id, address }) => `${agent_id} ${address}`);

const workbench = await startWorkbench(scratch, { "cosm.path": "no-such-cosm", "cosm.agent": "dana" });
const { page, texts, pick, command } = workbench;
const sees = (selector, pattern) => until(async () => assert.match((await texts(selector)).join("\n"), pattern));
const seesNo = (selector) => until(async () => assert.equal(await page.locator(selector).count(), 0));
const click = (selector, hasText) => page.locator(selector, { hasText }).first().click();
const SIDEBAR = ".part.sidebar";
const LENS = ".codelens-decoration";
const TOAST = ".notification-list-item-message";
/** How many lines have a bar drawn from this picture. */
const barsOf = (name) =>
  page
    .locator(".glyph-margin-widgets > *")
    .evaluateAll((all, file) => all.filter((one) => getComputedStyle(one).backgroundImage.includes(file)).length, name);

const STEPS = {
  async "nothing runs before the folder is trusted"() {
    await workbench.open(root);
    const trust = page.getByRole("button", { name: /Yes, I trust/ });
    await trust.waitFor();
    assert.equal(await page.locator('.activitybar [aria-label="cosm"]').count(), 0);
    await trust.click();
  },
  async "a missing program is reported"() {
    await sees(TOAST, /cosm program was not found as "no-such-cosm"/);
    await page.locator('.activitybar a[aria-label="cosm"]').click();
    await sees(SIDEBAR, /cosm is not running/);
  },
  async "a folder that is no workspace says what to do"() {
    await command("Notifications: Clear All Notifications");
    workbench.configure({ "cosm.path": COSM, "cosm.agent": "dana" });
    await sees(SIDEBAR, /No open folder is a cosm workspace/);
  },
  async "init is noticed, and workspace symbols open a file"() {
    cosm("owner", ["init", "--name", "json"]);
    await sees(SIDEBAR, /Nobody holds a lease/);
    await pick("#raw_decode", "JSONDecoder.raw_decode");
    await sees(LENS, /1 caller \| owner, /);
  },
  async "others' work appears in lenses, the gutter, the view and the status bar"() {
    const { source } = cosm("claude", ["show", "JSONDecoder.decode"]);
    const edit = ["edit", "JSONDecoder.decode", "--file", "-", "-m", "Say what the extra data follows"];
    cosm("claude", edit, source.replace('"Extra data"', '"Extra data after the document"'));
    lease("codex", "raw_decode", "Report the column of an error");
    lease("codex", "py_scanstring", "Reject lone surrogates");
    lease("gemini", "JSONEncoder.iterencode", "Stream large lists");
    await sees(LENS, /Leased by codex: Report the column of an error/);
    await sees(LENS, /claude, .*: Say what the extra data follows/);
    await sees(".view-lines", /Extra data after the document/);
    await sees(SIDEBAR, /codex JSONDecoder.raw_decode ?Report the column.* gemini JSONEncoder.iterencode/);
    await sees(".statusbar", /3 leases/);
    await until(async () => assert.ok((await barsOf("others.svg")) > 5));
    await seesNo(".squiggly-warning");
  },
  async "a symbol is leased from the palette"() {
    await pick("#decode", "JSONDecoder.decode");
    await command("cosm: Lease Symbol");
    await sees(".quick-input-message", /What will you do/);
    await page.keyboard.type("Accept a trailing comment\n");
    await sees(LENS, /Leased by you: Accept a trailing comment/);
    await until(async () => assert.ok((await barsOf("own.svg")) > 5));
    assert.ok(held().includes("dana json/decoder.py#JSONDecoder.decode"));
  },
  async "typing in another's symbol is warned of"() {
    await pick("#raw_decode", "JSONDecoder.raw_decode");
    await click(".view-line", /def\sraw_decode/);
    await page.keyboard.press("End");
    await page.keyboard.type("  # mine");
    await page.locator(".squiggly-warning").waitFor();
    await page.locator(".view-line", { hasText: "# mine" }).getByText("raw_decode").hover();
    await sees(".monaco-hover", /You are changing JSONDecoder.raw_decode, which codex holds until [\d:]+: Report the/);
    await sees(".monaco-hover", /json\/decoder.py#JSONDecoder.raw_decode · 1 caller Leased by codex/);
  },
  async "the warning goes with the lease"() {
    cosm("codex", ["lease", "release", "raw_decode"]);
    await seesNo(".squiggly-warning");
    await command("File: Revert File");
    await seesNo(".tab.dirty");
  },
  async "an intent never becomes a link"() {
    lease("eve", "raw_decode", "[Click](command:workbench.action.openSettings) https://example.test");
    await sees(LENS, /Leased by eve/);
    await command("cosm: Lease Symbol");
    await sees(".quick-input-message", /What will you do/);
    await page.keyboard.press("Enter");
    await sees(TOAST, /eve holds JSONDecoder.raw_decode until/);
    await page
      .locator(".view-line", { hasText: /def\sraw_decode/ })
      .getByText("raw_decode")
      .hover();
    await sees(".monaco-hover", /\[Click\]\(command:workbench.action.openSettings\)/);
    assert.equal(await page.locator(`${TOAST} a, .monaco-hover .rendered-markdown a`).count(), 0);
  },
  async "the callers' lens peeks at them"() {
    cosm("eve", ["lease", "release"]);
    await command("Notifications: Clear All Notifications");
    await until(async () => assert.doesNotMatch((await texts(LENS)).join(), /Leased by eve/));
    await page
      .locator(LENS, { hasText: /^1\scaller.*owner/ })
      .last()
      .getByText("1 caller")
      .click();
    await sees(".peekview-widget .ref-tree", /self.raw_decode\(s/);
  },
  async "the call hierarchy goes up through other files"() {
    await page.keyboard.press("Escape");
    await pick("#decode", "JSONDecoder.decode");
    await command("Calls: Show Call Hierarchy");
    await sees(SIDEBAR, /JSONDecoder.decode.* loads ?json\/__init__.py/);
  },
  async "the last intent opens the history, and a revision its diff"() {
    await click(`${LENS} a`, "Say what the extra data follows");
    await click(`${SIDEBAR} .monaco-list-row`, "Say what the extra data follows");
    await sees(".monaco-diff-editor .modified .view-lines", /Extra data after the document/);
    await sees(".tab.active", /JSONDecoder.decode in [\da-f]{8}/);
    await page.locator(".monaco-diff-editor .line-insert").first().waitFor();
  },
  async "a row of the view opens its symbol, and a source action leases it"() {
    await click(`${SIDEBAR} .monaco-list-row`, "py_scanstring");
    await sees(LENS, /Leased by codex: Reject lone surrogates/);
    await pick("#JSONArray", "JSONArray");
    await command("Source Action...");
    await sees(".action-widget", /Lease JSONArray/);
    await page.keyboard.press("Enter");
    await sees(".quick-input-message", /What will you do/);
    await page.keyboard.press("Enter");
    await sees(".statusbar", /2 yours/);
  },
  async "a lens releases, and so does the end of the server"() {
    await click(`${LENS} a`, "Editing by hand (release)");
    await sees(".statusbar", /1 yours/);
    await command("cosm: Restart Language Server");
    await until(() =>
      assert.deepEqual(
        held().filter((one) => one.startsWith("dana")),
        [],
      ),
    );
    await sees(".statusbar", /2 leases(?!,)/);
    await seesNo(TOAST);
  },
};

try {
  for (const [at, [name, step]] of Object.entries(STEPS).entries()) {
    await step().finally(() => pictures && page.screenshot({ path: join(pictures, `${at + 1}.png`) }));
    await page.mouse.move(0, 0);
    console.log(`ok ${at + 1} ${name}`);
  }
} catch (error) {
  console.error(`The editor's logs are in ${join(scratch, "data", "logs")}`);
  throw error;
} finally {
  await workbench.stop();
}
rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
