// An Effector serves tools.
import type { ZodType } from "zod";
import { CosmError } from "../../model/errors.ts";
import { someOf } from "../../model/text.ts";
import type { Fields } from "../envelope.ts";
import type { SignalContext } from "./context.ts";
import { checked } from "./input.ts";
import { checkCount, checkName } from "./names.ts";

/** Each of our effectors answers this tool with `{ tools, total }`: as many as fit, from `args.offset` on. */
export const LIST_TOOLS = "__list_tools__";

export interface Tool<Args = Fields> {
  description: string;
  input?: ZodType<Args>;
  /** With no `input`, it is given the fields as sent. What it throws is told to the caller, whose task goes on. */
  run(args: unknown extends Args ? Fields : Args, context: SignalContext): unknown;
}

export type ToolInfo = { name: string; description: string; input_schema: Fields };

/** An effector at work. */
export interface Toolbox {
  readonly tools: readonly ToolInfo[];
  call(tool: string, args: Fields, context: SignalContext): unknown;
  close?(): Promise<void>;
}

export interface EffectorSettings {
  id: string;
  /** "tools" by default. */
  kind?: string;
  /** Ends a call that takes this long. By default, when its caller gives up. */
  timeoutMs?: number;
  /** How many calls run at once: 100 by default. */
  concurrency?: number;
  version?: string;
}

export interface Effector extends EffectorSettings {
  readonly role: "effector";
  open(): Promise<Toolbox>;
}

export function effectorOver(settings: EffectorSettings, open: Effector["open"]): Effector {
  checkName("an effector's id", settings.id);
  checkCount(`The concurrency of ${settings.id}`, settings.concurrency);
  return { ...settings, role: "effector", open };
}

async function describe([name, { description, input }]: [string, Tool]): Promise<ToolInfo> {
  const schema = input && (await import("zod")).toJSONSchema(input, { io: "input", unrepresentable: "any" });
  return { name, description, input_schema: { type: "object", ...schema } };
}

type Tools<Args> = { [Name in keyof Args]: Tool<Args[Name]> };

export function effector<Args>(spec: EffectorSettings & { tools: Tools<Args> }): Effector {
  const tools = new Map(Object.entries(spec.tools as Fields) as [string, Tool][]);
  const call: Toolbox["call"] = (name, args, context) => {
    const tool = tools.get(name);
    if (tool) return tool.run(checked(tool.input, args) as Fields, context);
    throw new CosmError("not_found", `${spec.id} has no tool ${name}`, `It has ${someOf([...tools.keys()], 20)}.`);
  };
  return effectorOver(spec, async () => ({ tools: await Promise.all([...tools].map(describe)), call }));
}
