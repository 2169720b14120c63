import type { Confidence, EdgeKind, Place } from "../../model/code.ts";
import { groupBy } from "../../model/collections.ts";
import type { ArgumentShape, Use } from "../../syntax/facts/builder.ts";
import type { Span } from "../../syntax/outline.ts";
import type { View } from "../view.ts";
import { functionsOf } from "./calls.ts";
import { Layout } from "./layout.ts";
import { follow, NO_OUTCOME, type Outcome } from "./links.ts";
import { Session } from "./session.ts";
import type { Meaning } from "./values.ts";

export type { ArgumentShape, LiteralKind } from "../../syntax/facts/builder.ts";
export { unresolvedKey } from "./keys.ts";

export interface CalleeParameter {
  name: string;
  optional: boolean;
  /** Takes the remaining positional arguments, or with `keywordOnly` the remaining keywords. */
  variadic: boolean;
  keywordOnly: boolean;
  /** As written, on one line; "" when there is none. */
  type: string;
}

/** A signature as a call sees it: without the receiver. */
export interface CalleeSignature {
  parameters: CalleeParameter[];
  /** The type of each result as written; empty when none is declared. */
  results: string[];
}

/** One occurrence of a name that is not a local variable. The span is that of the name as written. */
export interface Site extends Span {
  from: Place;
  /** Counted from 1. */
  line: number;
  text: string;
  kind: EdgeKind;
  /**
   * - `resolved`: it is declared in the tree, and has a `target` unless no symbol or file stands for the declaration.
   * - `external`: a builtin, or from outside the tree.
   * - `unknown`: could not tell, as with a member of a receiver whose type is not known.
   * - `missing`: an unbound name, or a member that a known module or a fully known type lacks.
   */
  status: "resolved" | "external" | "unknown" | "missing";
  target?: Place;
  confidence?: Confidence;
  /** The name is not the target's own but that of a field or the like, which is no symbol and counts toward `target`. */
  viaField: boolean;
  /** It surely means one of the overloads that `target` is among, and only which one is in doubt. */
  amongOverloads: boolean;
  /** In an import or export statement. */
  inImport: boolean;
  /** The name was given by an alias (`import { a as b }`, a default import), so renaming the target leaves it alone. */
  viaAlias: boolean;
  /** `{ name }`, where the name is both key and value. */
  shorthand: boolean;
  /** `pkg.` in `pkg.F`, dot included. */
  qualifier?: Span;
  /** Runs when the file is loaded, and not only when some function is called. */
  atLoad: boolean;
  /** For a call. `signatures` has one entry for each overload, and none when the target's parameters are not known. */
  call?: { arguments: ArgumentShape; signatures: CalleeSignature[] };
}

const RECEIVER: CalleeParameter = { name: "self", optional: false, variadic: false, keywordOnly: false, type: "" };

function signaturesOf(session: Session, meaning: Meaning): CalleeSignature[] {
  if (meaning.status !== "resolved") return [];
  const callees = functionsOf(session, meaning.value(), false).filter(({ context }) => context.file);
  return callees.flatMap(({ signatures, unbound }) =>
    signatures.map(({ parameters, resultTexts = [] }) => ({
      parameters: [
        ...(unbound ? [RECEIVER] : []),
        ...parameters.map(({ name, optional = false, variadic = false, keywordOnly = false, text = "" }) => ({
          name,
          optional,
          variadic,
          keywordOnly,
          type: text,
        })),
      ],
      results: resultTexts,
    })),
  );
}

function siteOf(
  path: string,
  text: string,
  use: Use,
  { meaning, links }: Outcome,
  signatures: CalleeSignature[],
): Site {
  const { start, end, line, usage, atLoad } = use;
  const [link] = links;
  const homes = new Set(links.map(({ to }) => `${to.path}#${to.name.replace(/~\d+$/, "")}`));
  return {
    from: { path, name: use.place },
    start,
    end,
    line,
    text: text.slice(start, end),
    kind: link?.kind ?? (usage.role as EdgeKind),
    status: meaning.status,
    target: link?.to,
    confidence: link && (link.exact ? "exact" : "likely"),
    viaField: link?.viaField ?? false,
    amongOverloads: links.length > 1 && homes.size === 1 && !meaning.doubtful,
    inImport: usage.inImport ?? false,
    viaAlias: usage.viaAlias === true || meaning.renamed === true,
    shorthand: usage.shorthand ?? false,
    qualifier: usage.qualifier && { start: usage.qualifier.start, end: usage.qualifier.end },
    atLoad: atLoad && usage.role !== "uses_type" && usage.role !== "implements",
    call: usage.arguments && { arguments: usage.arguments, signatures },
  };
}

/**
 * Every site in a file, in text order. Unless its uses are given as `written`, the file is parsed again, which spares
 * the index a position for every name.
 */
export async function sitesIn(view: View, path: string, written?: readonly Use[]): Promise<Site[]> {
  const document = await view.document(path);
  if (!document) return [];
  const {
    text,
    reader: { language, extension },
  } = document;
  const [parser, factReader, rules] = await Promise.all([
    language.parser(),
    language.factReader(),
    language.resolution(),
  ]);
  const uses = (
    written ?? parser.parse(text, extension, (tree, outline) => factReader.readUses(tree, text, outline).uses)
  ).filter(({ usage }) => usage.role !== "overrides" && usage.role !== "satisfies");
  const session = await Session.open(rules, Layout.of(language, await view.paths()), view);
  await session.catalog.loadFiles([path]);
  const [file] = session.catalog.filesAt([path]);
  if (!file) return [];
  const sites = await session.answerAll(
    file,
    [...groupBy(uses, ({ place }) => place).values()].map((own) => () => own),
    (use, context) => {
      const outcome = follow(session, { role: use.usage.role, arity: use.usage.arity, expr: use.expr }, context);
      const site = siteOf(path, text, use, outcome, use.usage.arguments ? signaturesOf(session, outcome.meaning) : []);
      const lead =
        site.target || outcome.meaning.module === undefined ? undefined : session.leadOf(outcome.meaning.module);
      return lead === undefined ? site : { ...site, target: { path: lead, name: "" }, confidence: "exact" as const };
    },
    (use) => siteOf(path, text, use, NO_OUTCOME, []),
  );
  return sites.flat().sort((left, right) => left.start - right.start);
}
