import { slashCommentScanner } from "../../parsing/scan.ts";

export const scan = slashCommentScanner(
  /"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"""|"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"?|'(?:[^'\\\r\n]|\\.){1,10}'/,
);
