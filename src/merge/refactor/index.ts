export { moveSymbol } from "./move.ts";
export { renameSymbol } from "./rename.ts";
export type { LeftReference, Refactoring } from "./workbench.ts";
