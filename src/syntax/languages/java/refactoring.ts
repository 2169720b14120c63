import { isNamedAsFile, refactoringOf } from "../../classes/renaming.ts";
import { editing, PACKAGE } from "./editing.ts";
import { CALLED_BY_NAME } from "./testing.ts";

const KEYWORDS = new Set(
  `_ abstract assert boolean break byte case catch char class const continue default do double else enum extends false
  final finally float for goto if implements import instanceof int interface long native new null package private
  protected public return short static strictfp super switch synchronized this throw throws transient true try var void
  volatile while yield`.split(/\s+/),
);

export const refactoring = refactoringOf(editing, {
  isKeyword: (name) => KEYWORDS.has(name),
  calledByName: CALLED_BY_NAME,
  namespace: PACKAGE,
  hasNamedConstructors: true,
  whyFixed: (doc, symbol) => {
    if (isNamedAsFile(doc, symbol)) return "its file would have to be renamed with it";
    const head = doc.text.slice(symbol.codeStart, symbol.nameStart);
    if (/\bnative\b/.test(head)) return "code outside Java is linked to its name";
    const owner = doc.outline.symbols[symbol.parent];
    const isElement = owner && /@\s*interface\s+$/.test(doc.text.slice(owner.codeStart, owner.nameStart));
    if (isElement && symbol.name === "value") return "annotations give it without naming it";
    return symbol.name === "serialVersionUID" ? "serialization looks for it by that name" : undefined;
  },
});
