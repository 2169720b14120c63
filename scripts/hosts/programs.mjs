// How each host's own program is installed, cut off from its vendor, and driven.
const call = (name, input, namespace) => ({ name, input, namespace });

export const PROGRAMS = {
  claude: {
    package: "@anthropic-ai/claude-code@2.1.358",
    model: "claude-sonnet-5",
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    }),
    home: () => ({}),
    args({ prompt, resumes, declines }) {
      const permissions = declines ? ["default"] : ["acceptEdits", "--allowedTools", "Bash,mcp__cosm"];
      return [
        "-p",
        prompt,
        "--model",
        this.model,
        ...(resumes ? ["--continue"] : []),
        "--permission-mode",
        ...permissions,
      ];
    },
    read: (file) => call("Read", { file_path: file }),
    edit: (file, old, fresh) => call("Edit", { file_path: file, old_string: old, new_string: fresh }),
    write: (file, content) => call("Write", { file_path: file, content }),
    shell: (command) => call("Bash", { command }),
    mcp: (tool, input) => call(`mcp__cosm__${tool}`, input),
    delegate: (prompt) =>
      call("Agent", { description: "Help", prompt, subagent_type: "general-purpose", run_in_background: false }),
    namesSubAgents: true,
  },

  codex: {
    package: "@openai/codex@0.177.3",
    model: "gpt-5.5",
    env: () => ({ DUMMY_KEY: "dummy" }),
    home: (url, project) => ({
      ".codex/config.toml": [
        'model_provider = "scripted"\ncheck_for_update_on_startup = false',
        "[analytics]\nenabled = false\n[features]\nplugins = false",
        `[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nenv_key = "DUMMY_KEY"`,
        `[projects.${JSON.stringify(project)}]\ntrust_level = "trusted"\n`,
      ].join("\n"),
    }),
    args({ prompt, resumes, declines, project }) {
      return [
        ...["exec", "--model", this.model, "--sandbox", declines ? "read-only" : "workspace-write"],
        // Its sandbox keeps git's folder, where the universe is, from the shell.
        ...(declines ? [] : ["--add-dir", `${project}/.git/cosm`]),
        // Nobody is there to approve the tools, or the hooks that this script has just installed.
        ...["-c", 'mcp_servers.cosm.default_tools_approval_mode="approve"', "--dangerously-bypass-hook-trust"],
        ...(resumes ? ["resume", "--last"] : []),
        prompt,
      ];
    },
    read: (file) => call("exec_command", { cmd: `cat ${file}` }),
    edit: (file, old, fresh) =>
      call("apply_patch", `*** Begin Patch\n*** Update File: ${file}\n@@\n-${old}\n+${fresh}\n*** End Patch\n`),
    write: (file, content) =>
      call(
        "apply_patch",
        `*** Begin Patch\n*** Add File: ${file}\n${content.replace(/^(?=.|\n)/gm, "+")}*** End Patch\n`,
      ),
    shell: (cmd) => call("exec_command", { cmd, login: false }),
    mcp: (tool, input) => call(tool, input, "mcp__cosm"),
    delegate: (message) => call("spawn_agent", { message }, "multi_agent_v1"),
    awaitHelper: (reply) => call("wait_agent", { targets: [/agent_id\W+([\w-]+)/.exec(reply)[1]] }, "multi_agent_v1"),
    namesSubAgents: true,
  },

  gemini: {
    package: "@google/gemini-cli@0.72.0",
    model: "gemini-2.5-pro",
    env: (url) => ({ GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url }),
    home: (_url, project) => ({
      ".gemini/trustedFolders.json": JSON.stringify({ [project]: "TRUST_FOLDER" }),
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    }),
    args({ prompt, resumes, declines }) {
      const resuming = resumes ? ["--resume", "latest"] : [];
      return ["-p", prompt, "--model", this.model, "--approval-mode", declines ? "default" : "yolo", ...resuming];
    },
    read: (file) => call("read_file", { file_path: file }),
    edit: (file, old, fresh) =>
      call("replace", { file_path: file, old_string: old, new_string: fresh, instruction: "Change a line" }),
    write: (file, content) => call("write_file", { file_path: file, content }),
    shell: (command) => call("run_shell_command", { command }),
    mcp: (tool, input) => call(`mcp_cosm_${tool}`, input),
    delegate: (prompt) => call("invoke_agent", { agent_name: "generalist", prompt }),
    handBack: call("complete_task", { result: { response: "Done." } }),
    namesSubAgents: false,
  },
};
