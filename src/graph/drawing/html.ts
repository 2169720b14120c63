// A picture as one page that needs no other file and no network.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { layoutOf } from "./layout.ts";
import type { Picture } from "./picture.ts";

/** Browsers turn CRLF into LF before they hash a script, and a checkout may have either. */
const asset = (name: string): string =>
  readFileSync(createRequire(import.meta.url).resolve(`#web/graph/${name}`), "utf8").replaceAll("\r\n", "\n");

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** Names reach the page only as JSON, which its script shows as text. The policy lets nothing else run or load. */
export async function htmlOf(picture: Picture): Promise<string> {
  const { style, nodes, routes, groups } = await layoutOf(picture);
  const positions = new Map(picture.nodes.map(({ id }, at) => [id, at]));
  const data = {
    ...picture,
    style,
    groups,
    nodes: picture.nodes.map((node, at) => ({ ...node, ...nodes[at] })),
    edges: picture.edges.map((edge, at) => ({
      ...edge,
      from: positions.get(edge.from),
      to: positions.get(edge.to),
      route: routes[at],
    })),
  };
  const [css, script] = [asset("page.css"), ["drawing.js", "page.js"].map(asset).join("\n")];
  const head = [
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(css)}">`,
    `<style>${css}</style>`,
    `<script type="application/json" id="picture">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>`,
    `<script type="module">${script}</script>`,
  ];
  return asset("page.html").replace("</head>", () => `${head.join("\n")}\n</head>`);
}
