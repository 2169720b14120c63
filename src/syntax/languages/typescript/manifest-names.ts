export function manifestKind(fileName: string): string | undefined {
  if (fileName === "package.json") return fileName;
  return /^(?:[tj]sconfig(?:[.-].*)?|.*\.tsconfig)\.json$/.test(fileName) ? "tsconfig.json" : undefined;
}
