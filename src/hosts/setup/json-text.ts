// Changes to JSON with comments that leave every other byte alone, and that can be taken back to the byte. The parser's
// own `modify` formats the lines around a change.
import {
  applyEdits,
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { lineEndOf } from "../../merge/line-ends.ts";
import { linesOf } from "../../model/text.ts";
import { settingsError } from "./settings-files.ts";

const isBlank = (text: string): boolean => text.trim() === "";

export class JsonText {
  private readonly path: string;
  private current: string;

  /** `text` has no BOM. */
  constructor(path: string, text: string) {
    this.path = path;
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    const [error] = errors;
    if (error) {
      const words = printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase();
      throw settingsError(
        path,
        `has a syntax error at line ${linesOf(`${text.slice(0, error.offset)}.`).length}: ${words}`,
      );
    }
    const lineEnd = lineEndOf(text) ?? "\n";
    this.current = root ? text : `${isBlank(text) ? "" : text.trimEnd() + lineEnd}{}${lineEnd}`;
    this.container([], "object");
  }

  /** Empty when there is nothing in it, not even a comment. */
  get text(): string {
    return this.current.replace(/\s/g, "") === "{}" ? "" : this.current;
  }

  get(path: JSONPath): unknown {
    const node = this.nodeAt(path);
    return node && JSON.parse(JSON.stringify(getNodeValue(node)));
  }

  /** The items of the array at `path`; none if it is missing. */
  items(path: JSONPath): unknown[] {
    return this.container(path, "array") ? (this.get(path) as unknown[]) : [];
  }

  keys(path: JSONPath): string[] {
    return this.container(path, "object")?.children?.map(({ children }) => children?.[0]?.value) ?? [];
  }

  set(path: string[], value: unknown): void {
    const node = this.nodeAt(path);
    const [above, key = ""] = [path.slice(0, -1), path.at(-1)];
    const parent = this.container(above, "object");
    if (node) this.splice(node.offset, node.offset + node.length, this.written(value, this.marginAt(node.offset)));
    else if (parent) this.insert(parent, value, key);
    else this.set(above, { [key]: value });
  }

  append(path: string[], value: unknown): void {
    const array = this.container(path, "array");
    if (array) this.insert(array, value);
    else this.set(path, [value]);
  }

  /** With it go the containers that it leaves empty, as far out as those `depth` levels down. */
  remove(path: JSONPath, depth = 1): void {
    const value = this.nodeAt(path);
    const node = value?.parent?.type === "property" ? value.parent : value;
    const parent = node?.parent;
    if (!node || !parent) return;
    const previous = parent.children?.[parent.children.indexOf(node) - 1];
    const end = node.offset + node.length;
    const comma = this.commaAfter(node) ?? (previous && this.commaAfter(previous));
    const kept = this.current.slice(0, node.offset).trimEnd().length;
    const sharesComment = this.current
      .slice(0, kept)
      .split(/[\r\n]/)
      .at(-1)
      ?.includes("//");
    // The line end after a comment must stay, unless another follows.
    const start = sharesComment && !/^,?[ \t]*[\r\n]/.test(this.current.slice(end)) ? node.offset : kept;
    const cuts = [
      { offset: start, length: end - start },
      ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
    ];
    this.current = applyEdits(
      this.current,
      cuts.map((cut) => ({ ...cut, content: "" })),
    );
    const left = this.nodeAt(path.slice(0, -1));
    if (!left || !isBlank(this.current.slice(left.offset + 1, left.offset + left.length - 1))) return;
    this.splice(left.offset + 1, left.offset + left.length - 1, "");
    if (path.length > depth) this.remove(path.slice(0, -1), depth);
  }

  private nodeAt(path: JSONPath): Node | undefined {
    const root = parseTree(this.current, [], { allowTrailingComma: true });
    return root && findNodeAtLocation(root, path);
  }

  private container(path: JSONPath, type: "object" | "array"): Node | undefined {
    const node = this.nodeAt(path);
    const where = path.join(".") || "its top";
    if (node && node.type !== type) throw settingsError(this.path, `must have an ${type} at ${where}`);
    // A host reads the last of two such keys, and an edit would go to the first.
    const keys = type === "object" ? (node?.children?.map(({ children }) => children?.[0]?.value) ?? []) : [];
    const twice = keys.find((key, at) => keys.indexOf(key) !== at);
    if (twice !== undefined) throw settingsError(this.path, `has the key ${JSON.stringify(twice)} twice at ${where}`);
    return node;
  }

  private splice(start: number, end: number, text: string): void {
    this.current = this.current.slice(0, start) + text + this.current.slice(end);
  }

  private commaAfter({ offset, length }: Node): number | undefined {
    const scanner = createScanner(this.current, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return this.current[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  }

  private marginAt(offset: number): string {
    return (
      /^[ \t]*/.exec(
        this.current
          .slice(0, offset)
          .split(/[\r\n]/)
          .at(-1) ?? "",
      )?.[0] ?? ""
    );
  }

  private get indent(): string {
    return /^[ \t]+(?=")/m.exec(this.current)?.[0] ?? "  ";
  }

  private written(value: unknown, margin: string): string {
    return JSON.stringify(value, null, this.indent).replaceAll("\n", (lineEndOf(this.current) ?? "\n") + margin);
  }

  private insert(parent: Node, value: unknown, key?: string): void {
    const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
    const close = parent.offset + parent.length - 1;
    const at = this.current.slice(0, close).trimEnd().length;
    const last = parent.children?.at(-1);
    const hasTrailingComma = last !== undefined && this.commaAfter(last) !== undefined;
    const lineEnd = lineEndOf(this.current) ?? "\n";
    const outer = this.marginAt(parent.offset);
    const isOnOneLine = !/[\r\n]/.test(this.current.slice(parent.offset, close));
    const margin = last && this.marginAt(last.offset) !== outer ? this.marginAt(last.offset) : outer + this.indent;
    const item =
      last && isOnOneLine
        ? ` ${label}${JSON.stringify(value)}`
        : lineEnd + margin + label + this.written(value, margin);
    this.splice(at, at, item + (hasTrailingComma ? "," : "") + (!last && isOnOneLine ? lineEnd + outer : ""));
    if (last && !hasTrailingComma) this.splice(last.offset + last.length, last.offset + last.length, ",");
  }
}
