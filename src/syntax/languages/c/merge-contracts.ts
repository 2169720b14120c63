import type { ContractRules } from "../../merge-rules.ts";

const NUMBERS = `bool char short int long float double unsigned size_t ssize_t int8_t int16_t int32_t int64_t uint8_t
  uint16_t uint32_t uint64_t`.split(/\s+/);
const CHARACTERS = ["char *", "char*", "const char *", "const char*"];
const STRINGS = ["std::string", "const std::string&", "const std::string &", "std::string_view"];

export const contracts: ContractRules = {
  isHoisted: () => true,
  // Anything else may have a prototype in a header.
  isHiddenAbove: ({ name, parent, codeStart }, text, use) =>
    parent < 0 && text.startsWith("static", codeStart) && !text.slice(0, use).split(/\W+/).includes(name),
  primitives: Object.fromEntries([
    ...NUMBERS.map((name) => [name, ["a number", "a boolean", ...NUMBERS]]),
    ...CHARACTERS.map((name) => [name, ["a string", "a null", ...CHARACTERS]]),
    ...STRINGS.map((name) => [name, ["a string", ...CHARACTERS, ...STRINGS]]),
  ]),
  containers: [],
};
