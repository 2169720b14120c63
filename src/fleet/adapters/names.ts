/** `cosm` is our own agent, and `command` any program that reads its briefing from standard input. */
export const ADAPTER_NAMES = ["cosm", "claude", "codex", "gemini", "aider", "command"] as const;
export type AdapterName = (typeof ADAPTER_NAMES)[number];
