import type { TestRules } from "../../test-rules.ts";

export const testing: TestRules = {
  isTestFile: (path) => /(?:^|\/)tests(?:\/|\.rs$)/.test(path),
  isTestCase: ({ kind }) => kind === "Test",
  isCalledImplicitly: (name) =>
    /^(?:fmt|drop|from|eq|cmp|partial_cmp|hash|next|into_iter|poll|(?:deref|index)(?:_mut)?|from_str|(?:de)?serialize|not|neg|(?:add|sub|mul|div|rem|bit(?:and|or|xor)|sh[lr])(?:_assign)?)$/.test(
      name,
    ),
  commandFor(path, cases): string[] {
    const home = /^(|.*?\/)(?:src|tests|examples|benches)\//.exec(path)?.[1] ?? "";
    // A filter matches any part of a test's path, so the modules above the file need not be known.
    const filters = cases.map(({ name }) => name.replace(/~\d+/g, "").replaceAll(".", "::"));
    return ["cargo", "test", "--manifest-path", `${home}Cargo.toml`, ...(filters.length > 0 ? ["--", ...filters] : [])];
  },
};
