import type { Program } from "oxc-parser";
import { factReaderOf } from "../../facts/reader.ts";
import type { FactReader } from "../../facts/rules.ts";
import { readManifest } from "./manifests.ts";
import { walkFile } from "./walk/modules.ts";

export const factReader: FactReader<Program> = factReaderOf((program, facts) => walkFile(facts, program), readManifest);
