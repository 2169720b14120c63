import { refactoringOf } from "../../classes/renaming.ts";
import { bracketPairs, codeOnly } from "../../parsing/scan.ts";
import { editing, NAMESPACE } from "./editing.ts";
import { CALLED_BY_NAME } from "./testing.ts";

const KEYWORDS = new Set(
  `abstract as base bool break byte case catch char checked class const continue decimal default delegate do double else
  enum event explicit extern false finally fixed float for foreach goto if implicit in int interface internal is lock long
  namespace new null object operator out override params private protected public readonly ref return sbyte sealed short
  sizeof stackalloc static string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using var
  virtual void volatile while`.split(/\s+/),
);

export const refactoring = refactoringOf(editing, {
  isKeyword: (name) => KEYWORDS.has(name),
  calledByName: CALLED_BY_NAME,
  namespace: NAMESPACE,
  hasNamedConstructors: true,
  lendsName: ({ text }, { start, end }) => {
    if (!/^\s*[,})]/.test(text.slice(end, end + 200))) return false;
    const code = codeOnly(text, editing.scan(text));
    const around = [...bracketPairs(code)].filter(([open, close]) => open < start && end <= close);
    const open = around.reduce((innermost, [each]) => Math.max(innermost, each), -1);
    const isBare = /[{(,]\s*[\w.?!]*$/.test(code.slice(open, start));
    const opening = code.slice(Math.max(0, open - 200), open + 1);
    const isTuple = /\bvar\s+\w+\s*=\s*\($/.test(opening) && code.slice(open, end + 1).includes(",");
    return isBare && (isTuple || /\bnew\s*\{$/.test(opening));
  },
  whyFixed: ({ text }, { name, codeStart, nameStart }) => {
    const head = text.slice(codeStart, nameStart);
    if (name === "this" || /^operator\W*$/.test(name)) return "it has no name of its own";
    if (/\bpartial\b/.test(head)) return "it is partial, and other files may declare it too";
    if (/\bextern\b/.test(head)) return "code outside C# is linked to its name";
    const isNamedAsType = /[\p{L}\p{N}_]+(?=\??\s+$)/u.exec(head)?.[0] === name;
    return isNamedAsType ? "it is named as its type is, so a use may mean either" : undefined;
  },
});
