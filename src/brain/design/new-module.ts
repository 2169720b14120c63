// The module of a participant that has just been placed.
import { CosmError } from "../../model/errors.ts";
import type { KindName } from "./kinds.ts";

/** Stricter than the bus is, since it names a file too. Windows keeps a few names for devices. */
export function checkNewId(id: string): void {
  if (/^[a-z][\w-]{0,59}$/i.test(id) && !/^(con|prn|aux|nul|com\d|lpt\d)$/i.test(id)) return;
  const hint = "Begin with a letter, and use up to 60 letters, digits, - and _, as in code-review.";
  throw new CosmError("invalid", `${JSON.stringify(id)} cannot be a participant's name`, hint);
}

const neuron = (id: string): string => `import { axon, type Fields, type NeuronContext } from "cosm/signals";

export async function handle(input: Fields, context: NeuronContext) {
  return { response: \`\${context.id} was given \${JSON.stringify(input)}\` };
}

export default axon({
  id: ${id},
  neuron: handle,
});
`;

const tools = (id: string): string => `import { effector } from "cosm/signals";
import { z } from "zod";

export default effector({
  id: ${id},
  tools: {
    echo: {
      description: "Gives back its text",
      input: z.object({ text: z.string() }),
      run: ({ text }) => text,
    },
  },
});
`;

/** It is the default export, so that no id can clash with a keyword or an import. `port` is for those that need one. */
export function newModule(kind: KindName, name: string, port: number): string {
  const id = JSON.stringify(name);
  if (kind === "axon") return neuron(id);
  if (kind === "effector") return tools(id);
  const settings = {
    cliReceptor: [],
    httpReceptor: [`port: ${port}`],
    chatReceptor: [`port: ${port}`],
    mcpEffector: ['command: "cosm"', 'args: ["mcp"]'],
    engram: ['store: "memory"'],
  }[kind];
  const lines = [`id: ${id}`, ...settings].map((line) => `  ${line},\n`).join("");
  return `import { ${kind} } from "cosm/signals";\n\nexport default ${kind}({\n${lines}});\n`;
}
