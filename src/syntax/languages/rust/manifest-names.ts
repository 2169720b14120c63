export function manifestKind(fileName: string): string | undefined {
  return fileName === "Cargo.toml" ? fileName : undefined;
}
