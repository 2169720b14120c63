import { dataLanguage } from "../../layers/data-language.ts";

const NAMED =
  /^(?:(docker-compose|compose)(?:[.-][\w.-]+)?\.ya?ml|(?:dockerfile|containerfile)\.[\w-]+|\.env\..+\.example)$/;

/** The files that set variables of the environment. */
export const config = dataLanguage(
  {
    id: "config",
    extensions: {
      ".tf": "Terraform",
      ".compose.yaml": "Compose",
      dockerfile: "Dockerfile",
      containerfile: "Dockerfile",
      "env.example": "Dotenv",
      "env.sample": "Dotenv",
      ".env.template": "Dotenv",
      ".env.dist": "Dotenv",
      "example.env": "Dotenv",
    },
    extensionFor(name) {
      const found = NAMED.exec(name);
      if (!found || name.endsWith(".md")) return undefined;
      return found[1] ? ".compose.yaml" : name.startsWith(".env") ? "env.example" : "dockerfile";
    },
    // A real `.env` may hold secrets. Only its names are read, and having no symbols it is never shown.
    manifestKind: (name) => (/^\.env\.[\w.-]+$|\.env$/.test(name) ? ".env" : undefined),
    lineComment: "#",
  },
  () => import("./reader.ts"),
);
