import { cosmEffector } from "cosm";

/** cosm's operations, as tools. */
export const cosm = cosmEffector({ id: "cosm", cwd: "." });
