import type { TestRules } from "../../test-rules.ts";

export const testing: TestRules = {
  isTestFile: (path) => /\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)(__tests__|tests?)\//.test(path),
  isTestCase: () => false,
  commandFor: () => undefined,
};
