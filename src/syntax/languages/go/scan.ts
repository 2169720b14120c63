import { slashCommentScanner } from "../../parsing/scan.ts";

export const scan = slashCommentScanner(/"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"?|'(?:[^'\\\r\n]|\\.){1,10}'|`[^`]*`/);
