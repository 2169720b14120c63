import type { Language } from "../language.ts";
import { go } from "./go/index.ts";
import { python } from "./python/index.ts";
import { typescript } from "./typescript/index.ts";

export const languages: readonly Language[] = [go, python, typescript];
