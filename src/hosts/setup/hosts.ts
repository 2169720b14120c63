// What each host is given.
import { shellWord } from "../../model/text.ts";
import type { HostName } from "../names.ts";
import { SECTION, SKILLS } from "./guidance.ts";
import { type HookTable, jsonHooks, jsonServer, type Part, section, skill, tomlServer } from "./parts.ts";
import type { SettingsFiles } from "./settings-files.ts";

/** Above the hook's own deadline, so that the hook can say why it gave up. */
const TIMEOUT_SECONDS = 30;

const PLAIN_HOOK = /^(?!.* --agent )(?:[\w./#~@:+-]+ )+hook \w+(?: \|\| exit 1|; exit 0)?$/;

/** `ending` keeps a cosm that is missing, or too old to have hooks, from ending with a status that blocks. */
function hookCommand(host: HostName, ending: string): Pick<HookTable, "command" | "runsHook" | "isPlain"> {
  return {
    command: (program) => `${program.map(shellWord).join(" ")} hook ${host}${ending}`,
    runsHook: (command) => new RegExp(`cosm(\\.\\w+|@\\S+)?['"]? (\\S+ )*hook ${host}\\b`).test(command),
    isPlain: (command) => PLAIN_HOOK.test(command.replace(/'[^']*'|\\'/g, "x")),
  };
}

const skillsIn = (folder: string): Part[] =>
  Object.entries(SKILLS).map(([name, content]) => skill(`${folder}/skills/${name}/SKILL.md`, content));

const AGENTS = section("AGENTS.md", SECTION);

/** A host's own file of instructions, unless that takes AGENTS.md in. */
function ownInstructions(files: SettingsFiles, path: string): Part {
  const part = section(path, SECTION);
  return /^@(\.\/)?AGENTS\.md\b/m.test(files.read(path)) ? { ...part, add: part.remove } : part;
}

const CLAUDE_EDITS = "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell";

export interface Host {
  title: string;
  parts(files: SettingsFiles): Part[];
  /** What the user must still do in the host. */
  next: string;
}

export const HOSTS: Readonly<Record<HostName, Host>> = {
  claude: {
    title: "Claude Code",
    parts: (files) => [
      jsonServer(".mcp.json"),
      jsonHooks(".claude/settings.json", {
        ...hookCommand("claude", " || exit 1"),
        timeout: TIMEOUT_SECONDS,
        events: {
          UserPromptSubmit: "",
          SubagentStart: "",
          PreToolUse: `^(${CLAUDE_EDITS}|mcp__cosm__.*)$`,
          PostToolUse: `${CLAUDE_EDITS}|Read`,
          PostToolUseFailure: CLAUDE_EDITS,
          Stop: "",
          SubagentStop: "",
          SessionEnd: "",
        },
      }),
      AGENTS,
      // It reads AGENTS.md only where there is no such file.
      ...["CLAUDE.md", ".claude/CLAUDE.md"]
        .filter((path) => files.exists(path))
        .slice(0, 1)
        .map((path) => ownInstructions(files, path)),
      ...skillsIn(".claude"),
    ],
    next: "Start Claude Code here, and approve the cosm server when it asks.",
  },
  codex: {
    title: "Codex",
    parts: () => [
      tomlServer(".codex/config.toml"),
      jsonHooks(".codex/hooks.json", {
        ...hookCommand("codex", " || exit 1"),
        timeout: TIMEOUT_SECONDS,
        events: {
          UserPromptSubmit: "",
          PreToolUse: "^(apply_patch|Bash|mcp__cosm__.*)$",
          PostToolUse: "^(apply_patch|Bash)$",
          Stop: "",
          SubagentStop: "",
          Interrupt: "",
          SessionEnd: "",
        },
      }),
      AGENTS,
      ...skillsIn(".agents"),
    ],
    next: "Start Codex here, trust the project, and approve cosm's hooks under /hooks. Its sandbox keeps .git from the shell, so for cosm commands there add: --add-dir .git/cosm",
  },
  gemini: {
    title: "Gemini CLI",
    parts: (files) => [
      jsonServer(".gemini/settings.json"),
      jsonHooks(".gemini/settings.json", {
        // It takes any status above 1 for a refusal. PowerShell, its shell on Windows, may have no `||`.
        ...hookCommand("gemini", "; exit 0"),
        timeout: TIMEOUT_SECONDS * 1000,
        events: {
          BeforeAgent: "",
          BeforeTool: "^(replace|write_file|run_shell_command|mcp_cosm_.*)$",
          AfterTool: "^(replace|write_file|run_shell_command|read_file)$",
          AfterAgent: "",
          SessionEnd: "",
        },
      }),
      AGENTS,
      ownInstructions(files, "GEMINI.md"),
      ...skillsIn(".agents"),
    ],
    next: "Start Gemini CLI here, and trust the folder.",
  },
  cursor: {
    title: "Cursor",
    parts: () => [
      jsonServer(".cursor/mcp.json"),
      jsonHooks(".cursor/hooks.json", {
        ...hookCommand("cursor", ""),
        timeout: TIMEOUT_SECONDS,
        isFlat: true,
        events: {
          beforeSubmitPrompt: "",
          preToolUse: "^(Write|StrReplace|ApplyPatch|Delete|Shell|MCP:.*)$",
          postToolUse: "^(Write|StrReplace|ApplyPatch|Delete|Shell|Read)$",
          stop: "",
          sessionEnd: "",
        },
      }),
      AGENTS,
      ...skillsIn(".agents"),
    ],
    next: "Open this folder in Cursor, and switch the cosm server on in its MCP settings.",
  },
};
