import { resolve } from "node:path";
import type { CommandSpec } from "../command.ts";

type Demo = (options: { folder?: string; print(text: string): void }) => Promise<object>;

/** A demo prints as it goes, so nothing is left to print at its end. */
export function demoRun(load: () => Promise<Demo>): CommandSpec["run"] {
  return async ({ given, cwd, json }) => {
    const folder = typeof given.dir === "string" ? resolve(cwd, given.dir) : undefined;
    const print = (text: string): void => void (json || process.stdout.write(text));
    return { value: await (await load())({ folder, print }), text: () => "" };
  };
}
