import { isNamedAsFile, refactoringOf } from "../../classes/renaming.ts";
import { editing, NAMESPACE } from "./editing.ts";
import { CALLED_BY_NAME } from "./testing.ts";

const KEYWORDS = new Set(
  `abstract and array as bool break callable case catch class clone const continue declare default do echo else elseif
  empty eval exit extends false final finally float fn for foreach function global goto if implements include instanceof
  insteadof int interface isset iterable list match mixed namespace never new null object or parent print private
  protected public readonly require return self static string switch throw trait true try unset use var void while xor
  yield`.split(/\s+/),
);

export const refactoring = refactoringOf(editing, {
  // A member may be named as a keyword is.
  isKeyword: (name, { parent }) => parent < 0 && KEYWORDS.has(name.toLowerCase()),
  calledByName: CALLED_BY_NAME,
  namespace: NAMESPACE,
  hasNamedConstructors: false,
  whyFixed: (doc, symbol) => {
    if (isNamedAsFile(doc, symbol)) return "its file would have to be renamed with it, for the autoloader to find it";
    const isGuarded = symbol.parent < 0 && new RegExp(`_exists\\s*\\([^)]*\\b${symbol.name}["']`).test(doc.text);
    return isGuarded ? "its file tests for it by its name in a string" : undefined;
  },
});
