// One pass over a file's raw text, which spares most files any further look, and the others most of their symbols.

const LAYERS = ["http", "sql", "env", "rpc"] as const;
export type Layer = (typeof LAYERS)[number];

/** Each pattern starts at punctuation and looks back for its words, which is three times as fast as seeking words. */
const PATTERNS: Record<Layer, RegExp[]> = {
  http: [
    /["'`](?:\/[a-zA-Z{:<$%]|https?:\/\/|(?:GET|POST|PUT|PATCH|DELETE) \/)|\}\/[a-z$]|\[Http|_(?:URL\b|router\()/,
    /\((?<=(?:\bfetch|\baxios|urlopen|JoinPath|NewRequest\w*|Router|[bB]lueprint|Hono|express|FastAPI|Flask|ServeMux|(?:Get|Post|Put|Patch|Delete|Request)Mapping)\()/,
    /\.(?:GET|POST|PUT|PATCH|DELETE|Group)\(|\.(?:Router(?:Group)?|Engine|ServeMux)\b|\.(?<=\b(?:axios|httpx|requests)\.)/,
    /\.(?:[gG]et|[pP]ost|[pP]ut|[pP]atch|[dD]elete|[rR]oute|request|use|Handle(?:Func)?|Mount)(?:\(["'`][/"'`]|[(<](?<=(?:[aA]pi|lient|http|app|router)\.\w+.))/,
  ],
  sql: [
    /["'`](?:[\s(]|\\n|--[^\r\n]{0,200}[\r\n]){0,200}(?:SELECT|UPDATE|WITH|ALTER|CREATE|DROP|INSERT|DELETE|REPLACE|TRUNCATE|select|insert|update\s+\S+\s+set|delete\s+from|with\s+\w+\s+(?:\w+\s+)?as|(?:create|alter|drop)\s+(?:table|view|temp\w*))\s/,
    /<<[<~-]["']?SQL|__tablename__|_table\b(?<=(?:db|create)_table)|\((?=["'])(?<=(?:Table|Schema::create)\()/,
  ],
  env: [
    /\.env\b(?<=(?:process|meta|Bun|Deno)\.env)|[.[](?<=(?:environ|ENV).)/,
    /\((?=\s{0,40}["'])(?<=(?:[eE]nv\w{0,20}!?|env::var\w{0,3})\()/,
  ],
  rpc: [/[./_]grpc\b|\.(?<=(?:\bgrpc|Grpc)\.)|\.(?<=pb\.)(?=\w+(?:Client|Server)\b)/],
};

/** A doc comment is matched too, so as to be stepped over. */
const DOC_COMMENT = /\/\*\*\s[\s\S]*?(?:\*\/|$)/;
const GROUPS = LAYERS.map((layer) => `(${PATTERNS[layer].map(({ source }) => source).join("|")})`);
const HINT = new RegExp([DOC_COMMENT.source, ...GROUPS].join("|"), "g");
const IN_COMMENT = /[\r\n][ \t]*(?:\/\/|# )[^\r\n]*$/;

export interface Hints {
  layers: Layer[];
  offsets: number[];
}

/** Undefined for a file with no sign of another layer. */
export function hintsIn(text: string): Hints | undefined {
  const layers = new Set<Layer>();
  const offsets: number[] = [];
  for (const found of text.matchAll(HINT)) {
    const layer = LAYERS.find((_, at) => found[at + 1] !== undefined);
    if (!layer || IN_COMMENT.test(text.slice(Math.max(0, found.index - 160), found.index))) continue;
    layers.add(layer);
    offsets.push(found.index);
  }
  return layers.size > 0 ? { layers: LAYERS.filter((layer) => layers.has(layer)), offsets } : undefined;
}
