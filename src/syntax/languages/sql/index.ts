import { dataLanguage } from "../../layers/data-language.ts";

export const sql = dataLanguage(
  { id: "sql", extensions: { ".sql": "SQL" }, lineComment: "--" },
  () => import("./reader.ts"),
);
