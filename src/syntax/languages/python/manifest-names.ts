export function manifestKind(fileName: string): string | undefined {
  return fileName === "pyproject.toml" || fileName === "setup.cfg" ? fileName : undefined;
}
