import type { Language } from "../language.ts";
import { c } from "./c/index.ts";
import { csharp } from "./csharp/index.ts";
import { go } from "./go/index.ts";
import { java } from "./java/index.ts";
import { php } from "./php/index.ts";
import { python } from "./python/index.ts";
import { ruby } from "./ruby/index.ts";
import { rust } from "./rust/index.ts";
import { typescript } from "./typescript/index.ts";

export const languages: readonly Language[] = [go, python, typescript, rust, java, csharp, c, ruby, php];
