import type * as z from "zod";
import type { Tool } from "../../operations/tools/tool.ts";
import type { Sitting } from "../sitting.ts";

type Lines = readonly (string | false | undefined)[];

/** A tool as the loop runs it. One that writes makes one revision at most, which is what lets a call be resumed. */
export interface AgentTool<Input extends z.ZodObject = z.ZodObject>
  extends Pick<Tool, "name" | "description" | "effect"> {
  input: Input;
  run(input: z.output<Input>, sitting: Sitting): Promise<Lines>;
}

export function agentTool<Input extends z.ZodObject>(tool: AgentTool<Input>): AgentTool {
  return tool as unknown as AgentTool;
}
