import { slashCommentScanner } from "../../parsing/scan.ts";

const PLAIN = String.raw`"[^"\\\r\n]*(?:\\.[^"\\\r\n]*)*"`;
const HOLE = String.raw`\{(?:[^"{}\r\n]|${PLAIN})*\}`;

const LITERALS = [
  String.raw`("{3,})[\s\S]*?\1`,
  String.raw`(?:\$@|@\$)"(?:[^"{]|""|\{\{|${HOLE})*"`,
  String.raw`@\$?"[^"]*(?:""[^"]*)*"`,
  String.raw`\$"(?:[^"\\{\r\n]|\\.|\{\{|${HOLE})*"`,
  `${PLAIN}?`,
  String.raw`'(?:[^'\\\r\n]|\\.){1,10}'`,
  // A directive counts as a literal: its text is no code, and unlike a comment it belongs to no symbol.
  String.raw`#(?<=(?:^|[\r\n\uFEFF])[ \t]*#)[^\r\n]*`,
];

export const scan = slashCommentScanner(new RegExp(LITERALS.join("|")));
