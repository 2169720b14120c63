export { moveSymbol } from "./move.ts";
export { renameSymbol } from "./rename.ts";
export type { Refactoring } from "./workbench.ts";
