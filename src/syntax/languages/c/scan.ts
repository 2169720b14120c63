import { slashCommentScanner } from "../../parsing/scan.ts";

const RAW_STRING = /(?<!\w)(?:u8|[uUL])?R"(?<mark>[^\s()\\]{0,16})\([\s\S]*?\)\k<mark>"/;
const STRING = /"[^"\\\r\n]*(?:\\(?:\r\n|[\s\S])[^"\\\r\n]*)*"?/;
/** A quote within a number parts its digits. */
const CHARACTER = /'(?<!\b\d[\w']{0,80}')(?:[^'\\\r\n]|\\.){1,10}'/;

export const scan = slashCommentScanner(new RegExp(`${RAW_STRING.source}|${STRING.source}|${CHARACTER.source}`));
