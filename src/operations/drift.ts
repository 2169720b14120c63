import * as z from "zod";
import { queryOf, revisionInput } from "./common.ts";
import { defineOperation } from "./operation.ts";

export const drift = defineOperation({
  name: "drift",
  description:
    "Find where layers disagree: HTTP calls with no route, SQL on missing tables or columns, variables that nothing sets.",
  needs: "universe",
  readOnly: true,
  input: z.object({
    rev: revisionInput.optional(),
    check: z.boolean().default(false).describe("Make `ok` false if anything is found"),
  }),
  output: z.object({
    ok: z.boolean(),
    drift: z.array(
      z.object({
        kind: z.enum(["route", "table", "column", "variable"]),
        path: z.string(),
        line: z.number(),
        address: z.string().describe("The symbol that holds the use"),
        name: z.string().describe("What was asked for"),
        nearest: z.string().optional().describe("What was most likely meant"),
      }),
    ),
    checked: z
      .object({ requests: z.number(), queries: z.number(), variables: z.number() })
      .describe("How many uses could be compared with the other layer"),
    unjudged_requests: z.number().describe("HTTP calls to another host, or of which too little is known"),
  }),
  handler: async ({ rev, check }, caller) => {
    const report = await caller.universe.drift(await queryOf(caller, rev, "all"));
    return { ok: !check || report.drift.length === 0, ...report };
  },
});
