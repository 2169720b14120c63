import type { Ecosystem } from "../gate.ts";
import { cargo } from "./cargo.ts";
import { dart } from "./dart.ts";
import { dotnet } from "./dotnet.ts";
import { go } from "./go.ts";
import { gradle } from "./gradle.ts";
import { maven } from "./maven.ts";
import { npm } from "./npm.ts";
import { pytest } from "./pytest.ts";

export const ecosystems: readonly Ecosystem[] = [npm, pytest, go, cargo, maven, gradle, dotnet, dart];

/** Those whose programs a command names, be it as a word or in a shell's text. */
export function ecosystemsOf(argv: readonly string[]): Ecosystem[] {
  const words = argv.flatMap((word) => word.split(/[\s;&|()]+/)).map((word) => word.replace(/^\.\//, ""));
  return ecosystems.filter(({ programs }) => words.some((word) => programs.test(word)));
}
