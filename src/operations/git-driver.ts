import * as z from "zod";
import { installDriver, removeDriver } from "../git/driver-install.ts";
import { warningSchema } from "../model/shapes.ts";
import { defineOperation } from "./operation.ts";

export const install = defineOperation({
  name: "git.install-driver",
  description: "Make git's merge, rebase and cherry-pick in this repository merge by symbol. No tracked file changes.",
  needs: "nothing",
  readOnly: false,
  input: z.object({ remove: z.boolean().optional().describe("Take the driver out again") }),
  output: z.object({ changed: z.array(z.string()).describe("The files written"), warnings: z.array(warningSchema) }),
  handler: ({ remove }, { cwd }) => (remove ? removeDriver : installDriver)(cwd),
});

export const gitDriverOperations = { "git.install-driver": install };
