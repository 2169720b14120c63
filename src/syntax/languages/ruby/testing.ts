import type { TestRules } from "../../test-rules.ts";

export const testing: TestRules = {
  isTestFile: (path) => /(?:^|\/)(?:(?:test|spec)_[^/]*|[^/]*_(?:test|spec))\.rb$/.test(path),
  isTestCase: ({ kind, name }) => kind === "Method" && /\.test_[^.]*$/.test(name),
  // The whole file: RSpec picks a case by a line of its code, and a symbol's first line may be a comment.
  commandFor: (path) => (/(?:^|\/)spec\//.test(path) ? ["rspec", path] : ["ruby", "-Ilib", "-Itest", path]),
  fixtureOf: ({ name }) => (/\.(?:setup|teardown)$/.test(name) ? { scope: "parent" } : undefined),
  isCalledImplicitly: (name) => /^(?:\W+|to_\w+|inspect|each|hash|eql\?|call|coerce|method_missing)$/.test(name),
};
