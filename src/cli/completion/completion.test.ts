import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { COSM } from "../../testing/cli.ts";
import { requireProgram } from "../../testing/programs.ts";
import { repository, SHOP, scratch } from "../../testing/repository.ts";
import { completions } from "./index.ts";

test("completes commands, flags, choices, symbols, leases and branches", async () => {
  const seat = await repository();
  await seat.run("lease.acquire", { symbols: ["discount"] });
  const offered = async (line: string, cwd = seat.root) => {
    const invocation = { given: {}, agent: "ann", isNamed: false, cwd, json: false };
    const { files, candidates } = await completions(line.split(" "), invocation);
    return [...candidates.map(({ text }) => text), ...(files ? ["FILES"] : [])].join(" ");
  };
  expect(await offered("lea")).toBe("lease");
  expect(await offered("--agent lease lease re")).toBe("renew release");
  expect(await offered("setup c", scratch())).toBe("claude codex cursor");
  expect(await offered("show --r")).toBe("--rev");
  expect(await offered("completion ")).toBe("bash zsh fish");
  expect(await offered("search --by w")).toBe("words");
  expect(await offered("show ")).toBe("Cart Cart.size Cart.total discount pay tax");
  expect(await offered("edit -m tax t")).toBe("tax total");
  expect(await offered("show tax ")).toBe("");
  expect(await offered("impact pay shop/prices.py#Cart.t")).toBe("shop/prices.py#Cart.total FILES");
  expect(await offered("show prices.py#d", join(seat.root, "shop"))).toBe("prices.py#discount");
  expect(await offered("lease release d")).toBe("discount");
  expect(await offered("show tax --rev=m")).toBe("--rev=main");
  expect(await offered("outline ")).toBe("FILES");
  expect(await offered("show t", scratch())).toBe("");
  expect(await offered(`-C ${seat.root} show ta`, scratch())).toBe("tax");
});

// Each types lines with a Tab at their end into a real shell on a terminal, where `cosm show` prints its argument.
const TYPIST = `zmodload zsh/zpty; zpty shell "$1"; shift
for line in "$@"; do zpty -w shell "$line"; done
zpty -r shell output '*end:*'; print -r -- "$output"`;

const SHELLS = {
  bash: ["--norc -i", "source <(cosm completion bash)"],
  zsh: ["-f -i", "autoload compinit; compinit -uD; source <(cosm completion zsh)"],
  fish: ["--no-config -i", "cosm completion fish | source"],
};

test.for(Object.entries(SHELLS))("%s completes symbols, and their text stays text", async ([name, start], context) => {
  const [zsh, shell] = [requireProgram(context, "zsh"), requireProgram(context, name)];
  const { root } = await repository({ ...SHOP, "odd $(file).py": "def rare():\n    pass\n" });
  const bin = scratch({
    cosm: `#!/bin/sh\ncase $1 in complet*) exec '${process.execPath}' '${COSM}' "$@";; *) echo "$1:$2:$3.";; esac\n`,
  });
  chmodSync(join(bin, "cosm"), 0o755);
  const lines = ["cosm sho\tCart.to\t", "cosm show odd\\ \\$\\(file\\).py#r\t", "cosm outline READ\t", "cosm end"];
  const { stdout } = spawnSync(zsh, ["-fc", TYPIST, "zsh", `${shell} ${start[0]}`, `${start[1]}`, ...lines], {
    cwd: root,
    env: { PATH: bin + delimiter + process.env.PATH, HOME: scratch(), TERM: "xterm" },
    encoding: "utf8",
    timeout: 60_000,
  });
  expect(stdout.match(/(show|outline):.*:\./g)).toEqual([
    "show:Cart.total:.",
    "show:odd $(file).py#rare:.",
    "outline:README.md:.",
  ]);
});
