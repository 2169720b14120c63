import { fileNameOf } from "../../facts/paths.ts";
import type { FileInfo } from "../../facts/rules.ts";

const UNIX = "aix android darwin dragonfly freebsd hurd illumos ios linux netbsd openbsd solaris".split(" ");
const SYSTEMS = [...UNIX, "js", "plan9", "wasip1", "windows", "zos"];
const PROCESSORS =
  "386 amd64 arm arm64 loong64 mips mips64 mips64le mipsle ppc64 ppc64le riscv64 s390x sparc64 wasm".split(" ");
const IMPLIED = new Map([
  ["android", "linux"],
  ["illumos", "solaris"],
  ["ios", "darwin"],
]);
const MAYBE = 0.5;
const LONGEST_CONDITION = 400;

const isPlatform = (tag: string): boolean => SYSTEMS.includes(tag) || PROCESSORS.includes(tag);

function tokensOf(condition: string): string[] {
  return condition.match(/&&|\|\||[\w.]+|\S/g)?.slice(0, LONGEST_CONDITION) ?? [];
}

/** 1 or 0, or `MAYBE` when it hangs on tags that `truthOf` does not know. */
function truth(tokens: readonly string[], truthOf: (tag: string) => number): number {
  let at = 0;
  const take = (token: string): boolean => tokens[at] === token && ++at > 0;
  function single(): number {
    if (take("!")) return 1 - single();
    if (!take("(")) return truthOf(tokens[at++] ?? "");
    const inner = any();
    take(")");
    return inner;
  }
  function all(): number {
    const left = single();
    return take("&&") ? Math.min(left, all()) : left;
  }
  function any(): number {
    const left = all();
    return take("||") ? Math.max(left, any()) : left;
  }
  return any();
}

const platforms = new WeakMap<FileInfo, bigint>();

/** One bit for each system and processor on which the file may be built. */
function platformsOf(file: FileInfo): bigint {
  let bits = platforms.get(file);
  if (bits !== undefined) return bits;
  const suffixes = fileNameOf(file.path)
    .replace(/(_test)?\.go$/, "")
    .split("_")
    .slice(1)
    .slice(-2);

  const named = isPlatform(suffixes.at(-1) ?? "") ? suffixes.filter(isPlatform) : [];
  const condition = [...named, `(${file.header.condition ?? "any"})`].join("&&");
  const tokens = tokensOf(condition);
  bits = 0n;
  for (const system of SYSTEMS) {
    for (const processor of PROCESSORS) {
      const truthOf = (tag: string): number => {
        if (tag === "unix") return Number(UNIX.includes(system));
        return isPlatform(tag) ? Number([system, processor, IMPLIED.get(system)].includes(tag)) : MAYBE;
      };
      bits = (bits << 1n) | BigInt(truth(tokens, truthOf) > 0);
    }
  }
  platforms.set(file, bits);
  return bits;
}

/** Whether the file is built only when someone passes a tag of the project's own. */
export function isOptIn({ header: { condition } }: FileInfo): boolean {
  const isStandard = (tag: string): boolean =>
    isPlatform(tag) || /^(?:unix|cgo|gc|go1\.\d+|goexperiment\..*)$/.test(tag);
  return condition !== undefined && truth(tokensOf(condition), (tag) => (isStandard(tag) ? MAYBE : 0)) === 0;
}

export function areBuiltTogether(from: FileInfo, to: FileInfo): boolean {
  if (to.path.endsWith("_test.go") && !from.path.endsWith("_test.go")) return false;
  const [ours, theirs] = [from.header.condition, to.header.condition];
  return ours !== `!${theirs}` && theirs !== `!${ours}` && (platformsOf(from) & platformsOf(to)) !== 0n;
}
