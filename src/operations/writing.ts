import * as z from "zod";
import { CosmError } from "../model/errors.ts";
import { symbolSchema } from "../model/shapes.ts";
import type { Action, Edit } from "../universe/requests.ts";
import {
  callerOf,
  intentInput,
  pathInput,
  revisionInput,
  rooted,
  send,
  symbolInput,
  type Written,
  write,
  writeInput,
  writeOutput,
  written,
} from "./common.ts";
import { type Contexts, defineOperation } from "./operation.ts";

type Context = Contexts["universe"];

const intended = writeInput.extend({ intent: intentInput });
const symbolsOutput = writeOutput.extend({ symbol: symbolSchema.optional(), symbols: z.array(symbolSchema) });
const versionInput = z.string().optional().describe("Refuse unless the symbol still has this version");

const editInput = z.object({
  symbol: symbolInput,
  source: z.string().optional().describe("The symbol's new text, doc comment included"),
  body: z.boolean().optional().describe("`source` is only the body"),
  replace: z.string().min(1).optional().describe("Instead of `source`: text that occurs once in the symbol"),
  with: z.string().optional().describe("What `replace` becomes"),
  version: versionInput,
});
const addInput = z.object({
  path: pathInput,
  source: z.string(),
  before: symbolInput.optional(),
  after: symbolInput.optional(),
  into: symbolInput.optional(),
});
const removeInput = z.object({ symbol: symbolInput, version: versionInput });
const importInput = z.object({
  path: pathInput,
  spec: z.string().min(1).describe("An import statement, or a module's name"),
});

const batchEdit = z.discriminatedUnion("op", [
  editInput.extend({ op: z.literal("edit") }).strict(),
  addInput.extend({ op: z.literal("add") }).strict(),
  removeInput.extend({ op: z.literal("remove") }).strict(),
  importInput.extend({ op: z.enum(["add_import", "remove_import"]) }).strict(),
]);

function editOf(context: Context, edit: z.infer<typeof batchEdit>): Edit {
  if (edit.op === "add") {
    const { source, before, after, into } = edit;
    return { op: "add", path: rooted(context, edit.path, true), source, before, after, into };
  }
  if (edit.op !== "edit" && edit.op !== "remove")
    return { op: edit.op, path: rooted(context, edit.path), spec: edit.spec };
  const target = { symbol: rooted(context, edit.symbol), ifVersion: edit.version };
  if (edit.op === "remove") return { op: "remove", ...target };
  const { source, body, replace, with: replacement } = edit;
  if (source !== undefined && (replace ?? replacement) === undefined)
    return { op: body ? "body" : "edit", source, ...target };
  if (source === undefined && !body && replace !== undefined && replacement !== undefined)
    return { op: "replace", old: replace, new: replacement, ...target };
  throw new CosmError(
    "usage",
    `The edit of ${edit.symbol} needs either new text (--file; "source" in a batch) or both "replace" and "with"`,
    "For example: cosm edit NAME --file new.go -m INTENT",
  );
}

async function writeSymbols(
  context: Context,
  name: string,
  input: z.infer<typeof writeInput>,
  action: Action,
): Promise<z.infer<typeof symbolsOutput>> {
  const receipt = await send(context, name, input, action);
  return { ...written(context, input, receipt), symbol: receipt.symbols[0], symbols: receipt.symbols };
}

const single = (context: Context, edit: z.infer<typeof batchEdit>): Action => ({
  type: "edit",
  edits: [editOf(context, edit)],
});

export const edit = defineOperation({
  name: "edit",
  description: "Replace a symbol, its body, or one piece of its text. Records a revision and writes the file.",
  needs: "universe",
  readOnly: false,
  input: intended.extend(editInput.shape),
  output: symbolsOutput,
  handler: (input, context) => writeSymbols(context, "edit", input, single(context, { ...input, op: "edit" })),
});

export const add = defineOperation({
  name: "add",
  description: "Add symbols to a file, which is made if it is new: at its end, or before, after or into a symbol.",
  needs: "universe",
  readOnly: false,
  input: intended.extend(addInput.shape),
  output: symbolsOutput,
  handler: (input, context) => writeSymbols(context, "add", input, single(context, { ...input, op: "add" })),
});

export const remove = defineOperation({
  name: "remove",
  description: "Delete a symbol. One that is still used needs `force`.",
  needs: "universe",
  readOnly: false,
  input: intended.extend(removeInput.shape),
  output: writeOutput,
  handler: (input, context) => write(context, "remove", input, single(context, { ...input, op: "remove" })),
});

const importWrite = writeInput.extend(importInput.shape);

function writeImport(context: Context, verb: "add" | "remove", input: z.infer<typeof importWrite>): Promise<Written> {
  const intent = input.intent ?? `${verb === "add" ? "Add" : "Remove"} import: ${input.spec}`;
  return write(context, `import ${verb}`, { ...input, intent }, single(context, { ...input, op: `${verb}_import` }));
}

export const addImport = defineOperation({
  name: "import.add",
  description: "Add an import to a file, unless it has it.",
  needs: "universe",
  readOnly: false,
  input: importWrite,
  output: writeOutput,
  handler: (input, context) => writeImport(context, "add", input),
});

export const removeImport = defineOperation({
  name: "import.remove",
  description: "Remove an import, or one name of it, from a file.",
  needs: "universe",
  readOnly: false,
  input: importWrite,
  output: writeOutput,
  handler: (input, context) => writeImport(context, "remove", input),
});

export const apply = defineOperation({
  name: "apply",
  description: "Make several edits, in order, as one revision. If one is refused, none is made.",
  needs: "universe",
  readOnly: false,
  input: intended.extend({ edits: z.array(batchEdit).min(1) }),
  output: symbolsOutput,
  handler: (input, context) =>
    writeSymbols(context, "apply", input, { type: "edit", edits: input.edits.map((one) => editOf(context, one)) }),
});

export const rename = defineOperation({
  name: "rename",
  description: "Rename a symbol with every exact reference and import. Warnings list the likely references left.",
  needs: "universe",
  readOnly: false,
  input: writeInput.extend({
    symbol: symbolInput,
    name: z.string().min(1).describe("The new name, without its class or file"),
  }),
  output: symbolsOutput,
  handler: (input, context) =>
    writeSymbols(context, "rename", input, { type: "rename", symbol: rooted(context, input.symbol), name: input.name }),
});

export const move = defineOperation({
  name: "move",
  description: "Move a top-level symbol to another file, and mend the imports.",
  needs: "universe",
  readOnly: false,
  input: writeInput.extend({ symbol: symbolInput, path: pathInput }),
  output: symbolsOutput,
  handler: (input, context) =>
    writeSymbols(context, "move", input, {
      type: "move",
      symbol: rooted(context, input.symbol),
      path: rooted(context, input.path, true),
    }),
});

const targetsInput = z.array(z.string()).describe("Symbols, files or folders");

export const commit = defineOperation({
  name: "commit",
  description: "Record edits that were made to files by any means; all of them if no target is named.",
  needs: "workspace",
  readOnly: false,
  input: intended.extend({ targets: targetsInput.default([]) }),
  output: writeOutput,
  handler: async (input, context) => {
    const targets = input.targets.map((target) => rooted(context, target));
    return written(
      context,
      input,
      await (await import("../workspace/sync.ts")).commit(context.workspace, callerOf(context, input), targets),
    );
  },
});

export const restore = defineOperation({
  name: "restore",
  description: "Put files or symbols on disk back as they are recorded, or as a revision has them. Records nothing.",
  needs: "workspace",
  readOnly: false,
  input: writeInput.pick({ dryRun: true }).extend({ targets: targetsInput.min(1), rev: revisionInput.optional() }),
  output: writeOutput,
  handler: (input, context) =>
    write(context, "restore", input, {
      type: "restore",
      targets: input.targets.map((target) => rooted(context, target)),
      from: input.rev,
    }),
});
