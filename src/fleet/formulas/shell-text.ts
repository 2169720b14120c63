// Telling which words of a command another program will read as code.
const SHELL = /^(ba|da|z|k|mk|a|c|tc|fi)?sh$/;

const SCRIPT_FILE = /^[^-].*\.\w+$/;
/** Programs whose operands may be a command. */
const RUNS_OTHERS = /^(env|nice|nohup|timeout|time|sudo|doas|xargs|stdbuf|setsid|flock|script|su|runuser|sshpass)$/;

/** Programs, and the flag after which comes a script. */
const TAKES_SCRIPT: readonly [program: RegExp, flag: RegExp][] = [
  [SHELL, /^-[a-zA-Z]*c[a-zA-Z]*$|^--command/],
  [/^(su|runuser|flock|script|npx|npm)$/, /^-[a-z]*c$|^--(command|call)/],
  [/^python[\d.]*$/, /^-[a-zA-Z]*c$/],
  [/^(node|nodejs|bun|tsx)$/, /^-(e|p|pe)$|^--(eval|print)/],
  [/^(perl|ruby|lua|osascript|rscript)$/, /^-[a-zA-Z]*[eE]$/],
  [/^php$/, /^-r$/],
  [/^deno$/, /^eval$/],
  [/^env$/, /^-[a-z]*S|^--split-string/],
];

/** Programs that join all the words after that flag into a script; or, with no flag, all of their words. */
const JOINS_WORDS: readonly [program: RegExp, flag?: RegExp][] = [
  [/^cmd$/, /^\/[ck]$/i],
  [/^(pwsh|powershell)$/, /^-c(ommand)?$/i],
  [/^(ssh|watch|eval)$/],
];

const programOf = (word: string): string => word.toLowerCase().replace(/^.*[\\/]|\.exe$/g, "");

/** The first word from `start` on that is no option, nor the value of a shell's `-o`. */
function operandFrom(words: readonly string[], start: number): number {
  return words.findIndex(
    (word, at) => at >= start && !/^[-+]\S*$/.test(word) && !/^[-+]\w*o$/.test(words[at - 1] ?? ""),
  );
}

function scriptsOfProgram(words: readonly string[], at: number): number[] {
  const program = programOf(words[at] ?? "");
  const after = (flag: RegExp): number => words.findIndex((word, where) => where > at && flag.test(word));
  for (const [name, flag] of JOINS_WORDS) {
    const isProgram = at === 0 || RUNS_OTHERS.test(programOf(words[0] ?? ""));
    const start = flag ? after(flag) : isProgram ? at : -1;
    if (name.test(program) && start >= 0) return [...words.keys()].slice(start + 1);
  }
  if (/^[gmn]?awk$/.test(program) && after(/^-[fvF]/) < 0) return [operandFrom(words, at + 1)];
  const [, flag] = TAKES_SCRIPT.find(([name]) => name.test(program)) ?? [];
  const start = flag ? after(flag) : -1;
  // After the name of a script's file, the flags are that script's own.
  const isOfFile = SCRIPT_FILE.test(words[at + 1] ?? "") && !RUNS_OTHERS.test(program);
  if (start < 0 || isOfFile) return [];
  // A script may be glued to its flag, and one that is a variable's value may look like an option.
  const end = words[start]?.includes("=") ? start : operandFrom(words, start + 1);
  return [...words.keys()].slice(start, end < 0 ? undefined : end + 1);
}

/** Their places. Any word may be the program, since `env`, `nice` and their like come before it. */
export function scriptsIn(words: readonly string[]): Set<number> {
  return new Set(words.flatMap((_, at) => scriptsOfProgram(words, at)));
}
