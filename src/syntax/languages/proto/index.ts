import { dataLanguage } from "../../layers/data-language.ts";

export const proto = dataLanguage(
  { id: "proto", extensions: { ".proto": "Protocol Buffers" }, lineComment: "//" },
  () => import("./reader.ts"),
);
