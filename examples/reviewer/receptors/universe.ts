import { universeEvents } from "cosm";

/** Puts each event of the universe on the bus. */
export const universe = universeEvents({ id: "universe", cwd: "." });
