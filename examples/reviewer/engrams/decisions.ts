import { engram } from "cosm/signals";

/** What people have answered, so that nobody is asked twice. With "sqlite:FILE" it outlasts the process. */
export const decisions = engram({ id: "decisions", store: "memory" });
