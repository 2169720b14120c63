// Finds the participants that a module declares, by reading it. None of its code is run.
import type { Node, ObjectExpression, Program } from "oxc-parser";
import { sha256 } from "../../model/hash.ts";
import { attemptParse } from "../../syntax/languages/typescript/oxc.ts";
import type { Span } from "../../syntax/outline.ts";
import { lineFinder } from "../../syntax/parsing/lines.ts";
import { sourceReaderOf } from "../../syntax/readers.ts";
import { FOLDERS, type Role } from "../project/modules.ts";
import { importedPaths } from "./imports.ts";
import { kindNamed } from "./kinds.ts";
import { bare, keyOf, propertyOf, textOfNode } from "./literals.ts";

export interface Declaration {
  /** Its variable or "default", with its index if it is in an array. */
  name: string;
  /** The function that is called to make it. */
  kind: string;
  role: Role;
  /** Undefined when it is computed. */
  id: string | undefined;
  start: number;
  spec: ObjectExpression | undefined;
}

export interface Module {
  path: string;
  text: string;
  version: string;
  /** Absent when it cannot be parsed at all. */
  program: Program | undefined;
  comments: readonly Span[];
  declarations: Declaration[];
  imports: string[];
  problem?: { line: number; message: string };
}

/**
 * The top-level values that are exported, alone or in an array, by the name that they have in the module. Where the
 * value is not written beside its name, as with an import or a destructuring, the name stands for it.
 */
function exportedValues({ body }: Program): Map<string, Node> {
  const values = new Map<string, Node>();
  const exported = new Set(["default"]);
  const exportName = (identifier: Node & { name: string }): void => {
    exported.add(identifier.name);
    if (!values.has(identifier.name)) values.set(identifier.name, identifier);
  };
  for (const statement of body) {
    if (statement.type === "ExportDefaultDeclaration") {
      const value = bare(statement.declaration);
      if (value.type === "Identifier") exportName(value);
      else values.set("default", value);
    }
    const isExport = statement.type === "ExportNamedDeclaration";
    for (const { local } of isExport && !statement.source ? statement.specifiers : [])
      if (local.type === "Identifier") exportName(local);
    const declared = isExport ? statement.declaration : statement;
    for (const { id, init } of declared?.type === "VariableDeclaration" ? declared.declarations : []) {
      const [name, value] = id.type === "Identifier" ? [id.name, init ?? id] : [`${id.start}`, id];
      values.set(name, value);
      if (isExport) exported.add(name);
    }
  }
  for (const [name, value] of [...values]) {
    const list = bare(value);
    if (!exported.has(name) || list.type !== "ArrayExpression") continue;
    exported.delete(name);
    for (const [at, item] of list.elements.entries()) {
      if (item?.type === "Identifier") exportName(item);
      else if (item) {
        exported.add(`${name}[${at}]`);
        values.set(`${name}[${at}]`, item);
      }
    }
  }
  return new Map([...values].filter(([name]) => exported.has(name)));
}

/** The name that a function has where it comes from. */
function calleeName(callee: Node, { body }: Program): string {
  if (callee.type === "MemberExpression") return callee.property.type === "Identifier" ? callee.property.name : "";
  if (callee.type !== "Identifier") return "";
  const imports = body.flatMap((statement) => (statement.type === "ImportDeclaration" ? statement.specifiers : []));
  const from = imports.find(({ local }) => local.name === callee.name);
  return from?.type === "ImportSpecifier" && from.imported.type === "Identifier" ? from.imported.name : callee.name;
}

/** What another function makes is told by its name, such as `cosmEffector`, or else by its folder if it has an id. */
function roleOf(kind: string, path: string, hasId: boolean): Role | undefined {
  const roles = Object.keys(FOLDERS) as Role[];
  const named = roles.find((role) => kind.toLowerCase().endsWith(role === "neuron" ? "axon" : role));
  return kindNamed(kind)?.role ?? named ?? roles.find((role) => hasId && path.startsWith(`${FOLDERS[role]}/`));
}

function declarationsIn(program: Program, path: string): Declaration[] {
  return [...exportedValues(program)].flatMap(([name, value]) => {
    const outer = bare(value);
    const call = outer.type === "AwaitExpression" ? bare(outer.argument) : outer;
    if (call.type !== "CallExpression") return [];
    const [first] = call.arguments.map(bare);
    const spec = first?.type === "ObjectExpression" ? first : undefined;
    const id = spec && propertyOf(spec, "id");
    const kind = calleeName(bare(call.callee), program);
    // `z.object({ id: … })` has an id too.
    const role = roleOf(kind, path, id !== undefined && call.callee.type === "Identifier");
    return role ? [{ name, kind, role, id: textOfNode(id?.value), start: call.start, spec }] : [];
  });
}

export function parseModule(path: string, text: string): Module {
  const { result, problems } = attemptParse(text, sourceReaderOf(path)?.extension ?? "");
  const [first] = problems;
  return {
    path,
    text,
    version: sha256(text),
    program: result?.program,
    comments: result?.comments ?? [],
    declarations: result ? declarationsIn(result.program, path) : [],
    imports: result ? importedPaths(path, result.program) : [],
    problem: first && { line: lineFinder(text)(first.offset), message: first.message },
  };
}

/** Whether the module may export another participant, even one that is not drawn. */
export function hasCompany({ program }: Module, { name }: Declaration): boolean {
  if (!program) return true;
  const isInert = (node: Node): boolean => /Literal|Function|Class|^TS/.test(bare(node).type);
  const passesOn = (node: Node): boolean => node.type.startsWith("Export") && "source" in node && node.source !== null;
  const others = [...exportedValues(program)].filter(([other]) => other !== name);
  return program.body.some(passesOn) || others.some(([, value]) => !isInert(value));
}

/** Why no edit to the declaration could be sure of its effect, if that is so. */
export function obstacleTo({ spec, id }: Declaration): string | undefined {
  if (!spec) return "Its settings are not written out as one object.";
  const keys = spec.properties.map(keyOf);
  if (keys.includes(undefined)) return "Its settings hold a spread or a computed key, which could override an edit.";
  if (new Set(keys).size < keys.length) return "One of its settings is given twice.";
  return id === undefined ? "Its id is not written out as text." : undefined;
}
