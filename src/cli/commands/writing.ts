import { CosmError } from "../../model/errors.ts";
import type { Written } from "../../operations/common.ts";
import { type CommandSpec, type Flag, type Invocation, operationCommand } from "../command.ts";
import { readText } from "../read-input.ts";
import { writtenLines } from "../render/changes.ts";
import { DRY_RUN, INTENT, MESSAGE, WRITING, writeInputOf } from "./flags.ts";

const writing = (): Promise<typeof import("../../operations/writing.ts")> => import("../../operations/writing.ts");
const FILE: Flag = { flags: "-f, --file <file>", help: "holds the new text; - for standard input" };
const IF_VERSION: Flag = { flags: "--if-version <version>", help: "refuse unless the symbol still has this version" };
const recording = { group: "Change", input: writeInputOf, render: (answer: Written) => writtenLines(answer) } as const;

export async function inputWithSource(invocation: Invocation): Promise<object> {
  return { ...writeInputOf(invocation), source: await readText(invocation.given.file, invocation.cwd) };
}

/** A list of edits, or an object that has it under `edits`. */
async function batchInput(invocation: Invocation): Promise<object> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const text = (await readText(invocation.given.file, invocation.cwd)) ?? "";
  const errors: { error: Parameters<typeof printParseErrorCode>[0]; offset: number; length: number }[] = [];
  const batch = parse(text, errors, { allowTrailingComma: true });
  const [problem] = errors;
  if (!problem) return { ...writeInputOf(invocation), edits: Array.isArray(batch) ? batch : batch?.edits };
  const line = text.slice(0, problem.offset).split("\n").length;
  throw new CosmError(
    "invalid",
    `The batch is not JSON: ${printParseErrorCode(problem.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase()} at line ${line}`,
    "See the example in: cosm apply --help",
  );
}

export const writingCommands: CommandSpec[] = [
  operationCommand({
    ...recording,
    usage: "edit <symbol>",
    summary: "Replace a symbol, its body, or a piece of it",
    flags: [
      FILE,
      { flags: "--body", help: "the new text is only the body" },
      { flags: "--replace <old>", help: "instead of --file: text that occurs once in the symbol" },
      { flags: "--with <new>", help: "what that text becomes" },
      INTENT,
      IF_VERSION,
      ...WRITING,
    ],
    examples: [
      'cosm edit Router.Dispatch --file new.go -m "Reject empty paths"',
      "cosm edit tax --replace '// 10' --with '// 5' -m \"Raise the tax\"",
      "echo 'return 0' | cosm edit discount --body --file - -m \"End the sale\" --release",
    ],
    operation: async () => (await writing()).edit,
    input: inputWithSource,
  }),
  operationCommand({
    ...recording,
    usage: "add <path>",
    summary: "Add symbols to a file, new or not",
    flags: [
      { ...FILE, required: true },
      { flags: "--before <symbol>", help: "put them before this symbol" },
      { flags: "--after <symbol>", help: "put them after this symbol" },
      { flags: "--into <symbol>", help: "put them at the end of this class, interface or test block" },
      INTENT,
      ...WRITING,
    ],
    examples: ['cosm add shop/prices.py --file method.py --into Cart -m "Count items"'],
    operation: async () => (await writing()).add,
    input: inputWithSource,
  }),
  operationCommand({
    ...recording,
    usage: "remove <symbol>",
    summary: "Delete a symbol",
    flags: [INTENT, IF_VERSION, ...WRITING],
    examples: ['cosm remove discount -m "Nothing uses it"'],
    operation: async () => (await writing()).remove,
  }),
  operationCommand({
    ...recording,
    usage: "import add <path> <spec>",
    summary: "Add an import to a file",
    flags: [MESSAGE, ...WRITING],
    examples: ["cosm import add route/router.go strings", "cosm import add shop/prices.py 'from math import floor'"],
    operation: async () => (await writing()).addImport,
  }),
  operationCommand({
    ...recording,
    usage: "import remove <path> <spec>",
    summary: "Remove an import from a file",
    flags: [MESSAGE, ...WRITING],
    examples: ["cosm import remove route/router.go strings"],
    operation: async () => (await writing()).removeImport,
  }),
  operationCommand({
    ...recording,
    usage: "apply",
    summary: "Make a batch of edits that lands whole or not at all",
    flags: [
      { flags: "-f, --file <file>", help: "a JSON list of edits; - for standard input", required: true },
      INTENT,
      ...WRITING,
    ],
    examples: [
      'cosm apply --file batch.json -m "Round the tax down"',
      '# batch.json: [{"op": "add_import", "path": "shop/prices.py", "spec": "math"},',
      '#   {"op": "edit", "symbol": "tax", "replace": "amount // 10", "with": "math.floor(amount / 10)"}]',
    ],
    operation: async () => (await writing()).apply,
    input: batchInput,
  }),
  operationCommand({
    ...recording,
    usage: "rename <symbol> <name>",
    summary: "Rename a symbol with its references",
    flags: [MESSAGE, ...WRITING],
    examples: ["cosm rename Router.Dispatch Route"],
    operation: async () => (await writing()).rename,
  }),
  operationCommand({
    ...recording,
    usage: "move <symbol> <path>",
    summary: "Move a symbol to another file, and mend the imports",
    flags: [MESSAGE, ...WRITING],
    examples: ["cosm move tax shop/taxes.py"],
    operation: async () => (await writing()).move,
  }),
  operationCommand({
    ...recording,
    usage: "commit [targets...]",
    summary: "Record edits made with any editor",
    flags: [INTENT, { flags: "--revert", help: "undoing another agent's change is meant" }, ...WRITING],
    examples: ['cosm commit -m "Tidy the prices"', 'cosm commit Cart.total README.md -m "Only these two"'],
    operation: async () => (await writing()).commit,
  }),
  operationCommand({
    ...recording,
    usage: "restore <targets...>",
    summary: "Bring back files or symbols on disk",
    flags: [{ flags: "--rev <revision>", help: "as this revision has them, instead of the newest" }, DRY_RUN],
    examples: ["cosm restore shop/prices.py", "cosm restore tax --rev HEAD~3"],
    operation: async () => (await writing()).restore,
  }),
];
