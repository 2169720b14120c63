// Links between universes: the requests, and their answers.
import * as z from "zod";
import { impactedSchema } from "../../model/shapes.ts";
import type { Store } from "../../store/store.ts";

export const linkedSchema = impactedSchema
  .pick({
    address: true,
    path: true,
    qualified_name: true,
    kind: true,
    start_line: true,
    depth: true,
    confidence: true,
  })
  .extend({ universe: z.string() });
/** A dependant in another universe. */
export type Linked = z.infer<typeof linkedSchema>;

export const linksSchema = z.object({
  universe: z.string(),
  uses: z.array(z.string()).describe("The universes that its imports and requests resolve into"),
  used_by: z.array(z.string()),
});
export type Links = z.infer<typeof linksSchema>;

export const crossingsSchema = z.object({
  users: z.number().describe("Symbols here that depend on the other universe"),
  used: z.number().describe("Symbols there that they depend on"),
});
export type Crossings = z.infer<typeof crossingsSchema>;

export interface LinkRequests {
  links(): Promise<Links>;
  /** Makes this universe a user of `universe`. Doing so twice is harmless. */
  link(input: { universe: string }): Promise<Crossings>;
  unlink(input: { universe: string }): Promise<void>;
}

export interface Neighbour {
  name: string;
  store: Store;
}

/** The universes that one caller may read, and the links among them. No other can be found through it. */
export interface Neighbourhood {
  find(name: string): Promise<Neighbour | undefined>;
  usersOf(name: string): Promise<string[]>;
  usedBy(name: string): Promise<string[]>;
  setLink(user: string, used: string, isLinked: boolean): Promise<void>;
}
