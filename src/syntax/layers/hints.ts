// Tests on a file's raw text, which spare most files any further look. Each may say yes wrongly, and never no.

const HINTS = {
  http: /["'`}]\/(?!\/|\*)[\w{:<$"'`*]|["'`](?:https?:\/\/(?:localhost|127\.|[\w-]+[:/"'`])|[A-Z]{3,7} \/)|fetch\(|axios|httpx|requests\.|NewRequest|[rR]outer\b|[bB]lueprint|\.(?:Group|Mount|route)\(|\.(?:GET|POST|PUT|PATCH|DELETE)\(|baseURL|_(?:URL|url)\b|\[Http/,
  sql: /(?:["'`]|SQL\b)(?:\s|\\n|\(|--.*\n)*(?:select\s|insert\s+(?:into|or|ignore)|update\s+\S+\s|delete\s+from|with\s+\w+[\s\w(),]{0,200}as\s*\(|(?:create|alter|drop|truncate|replace|merge)\s+(?:table|into|temp|virtual|view|or\s|unlogged|materialized))|__tablename__|db_table|create_?table\b|[a-z]table\(["']|Schema::create/i,
  env: /[eE]nv(?:iron)?(?:\.|\[|::var)|[eE]nv\w*!?\(\s*["']|ENV[[.]|process\.env|EnvironmentVariable/,
  rpc: /[gG][rR][pP][cC]|tonic|pb\.\w+(?:Client|Server)\b/,
};

export type Layer = keyof typeof HINTS;

export function layersHintedAt(text: string): Layer[] {
  return (Object.keys(HINTS) as Layer[]).filter((layer) => HINTS[layer].test(text));
}
