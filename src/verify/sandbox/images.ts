const IMAGES: readonly [programs: RegExp, image: string][] = [
  [/^(node|np[mx]|pnpm|yarn|corepack)$/, "docker.io/library/node:22"],
  [/^(python3?|pytest|uv)$/, "ghcr.io/astral-sh/uv:python3.12-bookworm"],
  [/^go$/, "docker.io/library/golang:1"],
  [/^cargo$/, "docker.io/library/rust:1"],
  [/^mvnw?$/, "docker.io/library/maven:3-eclipse-temurin-21"],
  [/^gradlew?$/, "docker.io/library/gradle:jdk21"],
  [/^dotnet$/, "mcr.microsoft.com/dotnet/sdk:9.0"],
  [/^dart$/, "docker.io/library/dart:stable"],
  [/^flutter$/, "ghcr.io/cirruslabs/flutter:stable"],
];

/** The image for the first program that a command names, be it as a word or in a shell's text. */
export function imageFor(argv: readonly string[]): string {
  const words = argv.flatMap((word) => word.split(/[\s;&|()/]+/));
  const [image] = words.flatMap((word) => IMAGES.filter(([programs]) => programs.test(word)));
  return image?.[1] ?? "docker.io/library/buildpack-deps:stable";
}
