import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { CosmError } from "../../model/errors.ts";
import { plural } from "../../model/text.ts";
import type { DepotPlace } from "../../store/depot.ts";
import type { Outcome } from "../command.ts";
import type { Given, ServerCommand } from "./command.ts";
import { databaseAt } from "./database-url.ts";

function placeOf(text: string): DepotPlace {
  if (text.includes("://")) return databaseAt(text);
  if (text !== "") return { data: resolve(text) };
  throw new CosmError("usage", "Give a folder or a postgres:// URL for each place", "See: topocosm copy --help");
}

async function copy(given: Given): Promise<Outcome> {
  const [source, target] = [placeOf(String(given.from)), placeOf(String(given.to))];
  if ("data" in source && !existsSync(join(source.data, "catalog.db")))
    throw new CosmError("not_found", `${source.data} holds no server's data`, "Give the folder that --data names.");
  const { openDepot } = await import("../../store/open-depot.ts");
  const { copyDepot } = await import("../../server/copy-depot.ts");
  const from = await openDepot(source);
  const copied = await openDepot(target)
    .then((to) => copyDepot(from, to).finally(() => to.close()))
    .finally(() => from.close());
  return {
    value: copied,
    text: () => `Copied ${plural(copied.universes.length, "universe")} and ${plural(copied.tokens, "token")}.\n`,
    warnings: copied.problems.map(({ universe, message }) => `${universe} is damaged: ${message}`),
    status: copied.problems.length > 0 ? 1 : 0,
  };
}

export const copyCommand: ServerCommand = {
  usage: "copy <from> <to>",
  summary: "Back up, restore or move a server's data: each is a folder or a PostgreSQL URL",
  flags: [],
  examples: ["topocosm copy topocosm-data /backups/monday", "topocosm copy topocosm-data postgres://cosm@db/cosm"],
  run: copy,
};
