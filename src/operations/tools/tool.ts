// A tool is an operation of the table, with fewer arguments and an answer in a model's words.
import * as z from "zod";
import type { Lease, Lineage } from "../../model/shapes.ts";
import { type Contexts, type Operation, runOperation } from "../operation.ts";

/** What one call acts in, and as whom. */
export type Seat = Contexts["universe"] & { lineage?: Lineage };

export interface Reply<Facts = object> {
  lines: readonly (string | false | undefined)[];
  facts: Facts;
  /** The addresses that the call worked on. Leases there are still in use. */
  used?: string[];
  granted?: Lease[];
}

export interface Tool<Input extends z.ZodObject = z.ZodObject, Facts extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  description: string;
  effect: "reads" | "leases" | "writes";
  needsWorkspace?: true;
  input: Input;
  /** What a program is given beside the text. Several hosts show the model these too, so they are few and short. */
  facts: Facts;
  run(input: z.output<Input>, seat: Seat): Promise<Reply<z.output<z.ZodObject<Facts>>>>;
}

export function defineTool<Input extends z.ZodObject, Facts extends z.ZodRawShape>(tool: Tool<Input, Facts>): Tool {
  return tool as unknown as Tool;
}

export function perform<Input extends z.ZodType, Output extends z.ZodType>(
  operation: Operation<Input, Output>,
  input: z.input<Input>,
  { lineage: _, ...context }: Seat,
): Promise<z.output<Output>> {
  return runOperation(operation, input, context);
}

/** Without what says nothing to a model, and would be paid for in every request. */
export function jsonSchemaOf(schema: z.ZodObject, io: "input" | "output"): { type: "object" } {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io,
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      // Gemini's function declarations have no exclusive bounds.
      for (const key of ["minLength", "exclusiveMinimum", "additionalProperties", "default"]) delete jsonSchema[key];
    },
  });
  return { ...rest, type: "object" };
}
