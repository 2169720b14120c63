import { expect } from "vitest";
import type { View } from "../graph/view.ts";
import type { Refactoring } from "../merge/refactor/index.ts";
import type { Place } from "../model/code.ts";
import { project, viewOf } from "./project.ts";

type Refactor = (view: View, place: Place, argument: string) => Promise<Refactoring>;

export function checksFor(refactor: Refactor) {
  const run = async (address: string, argument: string, fixture: string | Record<string, string>) => {
    const [path, name] = address.split("#");
    return refactor(await viewOf(fixture), { path, name }, argument);
  };
  return {
    run,
    /** In `fixture`, `«old→new»` marks what changes. A file that is empty before the change does not exist yet. */
    async check(address: string, argument: string, fixture: string) {
      const side = (kept: string) =>
        Object.entries(project(fixture)).map(([path, text]) => [path, text.replace(/«([^→]*)→([^»]*)»/g, kept)]);
      const before = Object.fromEntries(side("$1").filter(([, text]) => text.trim() !== ""));
      const result = await run(address, argument, before);
      expect({ ...before, ...Object.fromEntries(result.texts) }).toEqual(Object.fromEntries(side("$2")));
      return result;
    },
  };
}
