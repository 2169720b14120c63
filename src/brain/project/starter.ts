// The project that `cosm brain init` writes.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CosmError, systemCode } from "../../model/errors.ts";
import { linkTypes, TYPES_FILE } from "./library.ts";

const NEURON = `import { axon, type Fields, type NeuronContext } from "cosm/signals";

/** A Neuron is a plain async function. What it returns is the task's output. */
export async function greet(input: Fields, context: NeuronContext) {
  // A question pauses the task until somebody answers.
  const name = String(input.prompt || (await context.ask("What is your name?")));

  const visits = await context.recall("notes", { tag: name });
  await context.imprint("notes", { content: \`Met \${name}\`, tags: [name] });

  // A tool that fails never ends the task.
  const time = await context.callTool("clock", "now", { zone: "UTC" });
  const hello = visits.length > 0 ? "Welcome back" : "Hello";
  return { response: \`\${hello}, \${name}! It is \${time.ok ? time.result : "late"}.\` };
}

// An Axon gives it a name on the bus, and says what it is wired to.
export default axon({
  id: "greeter",
  neuron: greet,
  capabilities: ["greet"],
  engrams: ["notes"],
  effectors: ["clock"],
});
`;

const ENGRAM = `import { engram } from "cosm/signals";

// An Engram is memory. To keep it between runs, make its store "sqlite:notes.db".
export default engram({ id: "notes", store: "memory" });
`;

const EFFECTOR = `import { effector } from "cosm/signals";
import { z } from "zod";

// An Effector serves tools.
export default effector({
  id: "clock",
  tools: {
    now: {
      description: "The time of day in a time zone",
      input: z.object({ zone: z.string() }),
      run: ({ zone }) => new Date().toLocaleTimeString("en-GB", { timeZone: zone, timeStyle: "long" }),
    },
  },
});
`;

const RECEPTOR = `import { cliReceptor } from "cosm/signals";

// A Receptor is where tasks come in. This one sends each line that you type, as { prompt }.
export default cliReceptor({ id: "terminal", neuron: "greeter" });
`;

const WAIT = `import { type Dendrite, type Fields, outputOf } from "cosm/signals";

/** Sends a task, and waits for its reply. */
export default async function wait(dendrite: Dendrite, input: Fields) {
  const reply = await dendrite.dispatchAndWait({ neuron: "greeter", input: { prompt: "Ada", ...input } });
  console.log(outputOf(reply).response);
}
`;

const SUBSCRIBE = `import type { Dendrite, Fields } from "cosm/signals";

/** Sends a task, and follows every Signal of its trace. */
export default async function subscribe(dendrite: Dendrite, input: Fields) {
  const run = await dendrite.dispatchAndSubscribe({ neuron: "greeter", input: { prompt: "Ada", ...input } });
  for await (const signal of run) console.log(signal.type.padEnd(13), JSON.stringify(signal.payload));
}
`;

const SEND = `import type { Dendrite, Fields } from "cosm/signals";

/** Sends a task, and waits for nothing. */
export default async function send(dendrite: Dendrite, input: Fields) {
  const task = await dendrite.dispatch({ neuron: "greeter", input: { prompt: "Ada", ...input } });
  console.log(\`Sent as \${task.trace_id}\`);
}
`;

const README = `# A brain

Participants that react to Signals on one bus. It needs cosm, and no install.

\`\`\`sh
cosm brain run                    # host them all, and type a name at the prompt
cosm brain run --once wait        # one task: wait for its reply,
cosm brain run --once subscribe   # follow each of its Signals,
cosm brain run --once send        # or only send it
cosm genesis --open               # place and wire participants on a canvas
cosm prism --open                 # watch the Signals, while it runs
\`\`\`

Every participant that is exported by a module in these folders is hosted:

- \`receptors/\`, where tasks come in
- \`neurons/\`, which do the work
- \`effectors/\`, which serve tools
- \`engrams/\`, which remember

The scripts in \`once/\` take an input too: \`--input '{"prompt": "Grace"}'\`.
`;

const TSCONFIG = `{
  // That file says where cosm's types are on this machine. "cosm brain run" and "cosm genesis" write it.
  "extends": "./${TYPES_FILE}",
  "compilerOptions": {
    "target": "es2023",
    "module": "preserve",
    "strict": true,
    "allowImportingTsExtensions": true,
    "noEmit": true,
    "skipLibCheck": true
  },
  "exclude": ["removed", "node_modules"]
}
`;

const STARTER = {
  "receptors/terminal.ts": RECEPTOR,
  "neurons/greeter.ts": NEURON,
  "effectors/clock.ts": EFFECTOR,
  "engrams/notes.ts": ENGRAM,
  "once/wait.ts": WAIT,
  "once/subscribe.ts": SUBSCRIBE,
  "once/send.ts": SEND,
  "tsconfig.json": TSCONFIG,
  "README.md": README,
};

function create(file: string, text: string): boolean {
  try {
    mkdirSync(dirname(file), { recursive: true });
  } catch (error) {
    if (!["EEXIST", "ENOTDIR"].includes(systemCode(error))) throw error;
    throw new CosmError("exists", `A file is in the way of the folder ${dirname(file)}`, "Name another folder.");
  }
  try {
    writeFileSync(file, text, { flag: "wx" });
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  }
}

/** Files that are there already are `kept` as they are. */
export function initProject(root: string): { written: string[]; kept: string[] } {
  const written: string[] = [];
  const kept: string[] = [];
  for (const [path, text] of Object.entries(STARTER)) (create(join(root, path), text) ? written : kept).push(path);
  linkTypes(root);
  return { written, kept };
}
