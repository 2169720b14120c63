export const PROTOCOLS = ["openai-chat", "openai-responses", "anthropic", "gemini"] as const;

export interface Preset {
  protocol: (typeof PROTOCOLS)[number];
  baseUrl?: string;
  /** The first of these that is set holds the key. */
  keyVariables: readonly string[];
  needsKey: boolean;
  /** What the provider's own tools read. Where it names a proxy, the key is the proxy's and must go nowhere else. */
  urlVariable?: string;
}

function hosted(baseUrl: string, ...keyVariables: string[]): Preset {
  return { protocol: "openai-chat", baseUrl, keyVariables, needsKey: true };
}

export const PRESETS: ReadonlyMap<string, Preset> = new Map(
  Object.entries<Preset>({
    openai: {
      ...hosted("https://api.openai.com/v1", "OPENAI_API_KEY"),
      protocol: "openai-responses",
      urlVariable: "OPENAI_BASE_URL",
    },
    anthropic: {
      ...hosted("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
      protocol: "anthropic",
      urlVariable: "ANTHROPIC_BASE_URL",
    },
    gemini: {
      ...hosted("https://generativelanguage.googleapis.com/v1beta", "GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"),
      protocol: "gemini",
    },
    openrouter: hosted("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    groq: hosted("https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    mistral: hosted("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    huggingface: hosted("https://router.huggingface.co/v1", "HF_TOKEN"),
    qwen: hosted("https://dashscope-intl.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
    deepseek: hosted("https://api.deepseek.com", "DEEPSEEK_API_KEY"),
    glm: hosted("https://api.z.ai/api/paas/v4", "ZAI_API_KEY"),
    kimi: hosted("https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"),
    ollama: { ...hosted("http://127.0.0.1:11434/v1", "OLLAMA_API_KEY"), needsKey: false },
    llamacpp: { ...hosted("http://127.0.0.1:8080/v1", "LLAMA_API_KEY"), needsKey: false },
    compatible: { protocol: "openai-chat", keyVariables: ["COSM_COMPATIBLE_API_KEY"], needsKey: false },
  }),
);
