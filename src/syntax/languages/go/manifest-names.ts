export function manifestKind(fileName: string): string | undefined {
  return fileName === "go.mod" ? fileName : undefined;
}
