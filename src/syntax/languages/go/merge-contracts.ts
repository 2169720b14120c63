import type { ContractRules } from "../../merge-rules.ts";

const NUMBERS = "int int8 int16 int64 uint uint16 uint32 uint64 uintptr float32 float64".split(" ");

const PLATFORM_FILE =
  /_(aix|android|darwin|dragonfly|freebsd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|386|amd64|arm|arm64|loong64|mips\w*|ppc64\w*|riscv64|s390x|wasm)(_test)?\.go$/;

export const contracts: ContractRules = {
  isHoisted: () => true,
  primitives: {
    ...Object.fromEntries(NUMBERS.map((name) => [name, ["a number"]])),
    // A rune literal may be reported as a string or as a number.
    byte: ["a number", "a string", "uint8"],
    uint8: ["a number", "a string", "byte"],
    rune: ["a number", "a string", "int32"],
    int32: ["a number", "a string", "rune"],
    string: ["a string"],
    bool: ["a boolean"],
  },
  containers: [/^\[\](.+)$/, /^\*(.+)$/, /^map\[\w+\](.+)$/],
  // A call that is a statement of its own throws its results away.
  bindsResults: (lineStart) => !/^(go |defer )?[\w.]*$/.test(lineStart),
  clashes: (name, files) => {
    const packages = files.map(({ text }) => /^\uFEFF?package\s+(\S+)/m.exec(text)?.[1]);
    const isConditional = files.some(({ path, text }) => PLATFORM_FILE.test(path) || /^\/\/go:build /m.test(text));
    return !/^(init|_)(~\d+)?$/.test(name) && new Set(packages).size === 1 && !isConditional;
  },
};
