// Prints what the TypeScript compiler makes of each call under a folder, in the form that accuracy.mjs reads.
import ts from "typescript";

const files = ts.sys.readDirectory(process.argv[2], [".ts", ".tsx"]);
const program = ts.createProgram(files, {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  allowImportingTsExtensions: true,
  strict: true,
  noEmit: true,
});
const checker = program.getTypeChecker();

function placeOf(node, name) {
  const file = node.getSourceFile();
  return { file: file.fileName, line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1, name };
}

function nameIn(node) {
  if (ts.isPropertyAccessExpression(node)) return node.name;
  if (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isAsExpression(node))
    return nameIn(node.expression);
  return ts.isIdentifier(node) || node.kind === ts.SyntaxKind.SuperKeyword ? node : undefined;
}

function callAt(name) {
  const found = checker.getSymbolAtLocation(name);
  const symbol = found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
  const declarations = (symbol?.declarations ?? []).filter(
    (one) => !ts.isInterfaceDeclaration(one) && !ts.isTypeAliasDeclaration(one) && !ts.isModuleDeclaration(one),
  );
  const targets = declarations.map((one) => placeOf(one.name ?? one, one.name?.getText() ?? "default"));
  return { ...placeOf(name, name.getText()), targets, implicit: false };
}

const calls = [];
function visit(node) {
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isDecorator(node);
  const callee = isCall ? node.expression : ts.isTaggedTemplateExpression(node) ? node.tag : undefined;
  const name = callee && nameIn(callee);
  if (name) calls.push(callAt(name));
  ts.forEachChild(node, visit);
}
for (const file of files) visit(program.getSourceFile(file));
console.log(JSON.stringify({ files, calls }));
