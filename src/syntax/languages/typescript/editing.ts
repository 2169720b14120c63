import type { EditRules } from "../../editing/rules.ts";
import { meaningOf } from "./meaning.ts";

export const editing: EditRules = { meaningOf };
