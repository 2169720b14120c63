import * as z from "zod";
import { crossingsSchema, linksSchema } from "../universe/links/index.ts";
import { defineOperation } from "./operation.ts";

const input = z.object({ universe: z.string().trim().min(1).describe("The name of another universe on the server") });

const add = defineOperation({
  name: "link.add",
  description:
    "Resolve this universe's imports and HTTP calls into another, so that the other's blast radius reaches here.",
  needs: "universe",
  readOnly: false,
  input,
  output: linksSchema.extend(crossingsSchema.shape),
  handler: async (given, { universe }) => ({ ...(await universe.link(given)), ...(await universe.links()) }),
});

const remove = defineOperation({
  name: "link.remove",
  description: "End a link to another universe.",
  needs: "universe",
  readOnly: false,
  input,
  output: linksSchema,
  handler: async (given, { universe }) => {
    await universe.unlink(given);
    return universe.links();
  },
});

const list = defineOperation({
  name: "link.list",
  description: "The universes that this one uses, and those that use it.",
  needs: "universe",
  readOnly: true,
  input: z.object({}),
  output: linksSchema,
  handler: (_input, { universe }) => universe.links(),
});

export const linkOperations = { "link.add": add, "link.remove": remove, "link.list": list };
