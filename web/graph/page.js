// Search, zoom and details for the page of `cosm visualize`. Names are only ever set as text.

const PALETTE = ["#3b82f6", "#f59e0b", "#14b8a6", "#a855f7", "#ec4899", "#65a30d", "#ef4444", "#0891b2", "#a16207"];
const OTHER = "#94a3b8";
const MOST_ROWS = 200;

const byId = (id) => document.getElementById(id);
const picture = JSON.parse(byId("picture").textContent);
const { nodes, edges } = picture;
const [canvas, search, panel] = ["canvas", "search", "panel"].map(byId);
const camera = { x: 0, y: 0, scale: 1 };
const scene = { pen: canvas.getContext("2d"), camera, size: { width: 0, height: 0 } };

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, children, properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat());
  return made;
}

function linkNodes() {
  const isRare = nodes.filter(({ depth }) => depth === 0).length * 10 < nodes.length;
  for (const node of nodes) Object.assign(node, { users: [], uses: [], isRare });
  for (const edge of edges) {
    Object.assign(edge, { source: nodes[edge.from], target: nodes[edge.to] });
    edge.source.uses.push(edge);
    edge.target.users.push(edge);
  }
  picture.ranked = nodes.toSorted((left, right) => right.users.length - left.users.length);
}

/** Symbols by their kind, and files by their folder. The commonest get a colour each. */
function colourNodes() {
  const keyOf = (node) => (picture.grain === "symbol" ? node.kind : `${node.group || "."}/`);
  const counts = new Map();
  for (const node of nodes) counts.set(keyOf(node), (counts.get(keyOf(node)) ?? 0) + 1);
  const commonest = [...counts].sort(([, left], [, right]) => right - left).slice(0, PALETTE.length);
  const colours = new Map(commonest.map(([key], at) => [key, PALETTE[at]]));
  for (const node of nodes) node.colour = colours.get(keyOf(node)) ?? OTHER;
  for (const [key, colour] of colours) {
    const swatch = element("i", []);
    swatch.style.background = colour;
    byId("legend").append(element("span", [swatch, key]));
  }
  if (edges.some(({ confidence }) => confidence === "likely")) byId("legend").append(element("span", "╌ likely"));
}

let frame = 0;
function redraw() {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    const style = getComputedStyle(document.documentElement);
    const names = ["ground", "surface", "border", "text", "quiet", "edge", "accent", "user", "used"];
    scene.theme = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    paint(scene, picture);
  });
}

let settling = 0;
function moved() {
  scene.isMoving = true;
  clearTimeout(settling);
  settling = setTimeout(() => {
    scene.isMoving = false;
    redraw();
  }, 150);
  redraw();
}

function fit(shapes = [...nodes, ...picture.groups]) {
  if (shapes.length === 0) return;
  const extent = (centre, length) => [
    shapes.reduce((least, shape) => Math.min(least, shape[centre] - shape[length] / 2), Number.POSITIVE_INFINITY),
    shapes.reduce((most, shape) => Math.max(most, shape[centre] + shape[length] / 2), Number.NEGATIVE_INFINITY),
  ];
  const [[left, right], [top, bottom]] = [extent("x", "width"), extent("y", "height")];
  const { width, height } = scene.size;
  camera.scale = Math.min(
    picture.style === "layers" ? 1.3 : 2.2,
    (width * 0.92) / (right - left),
    (height * 0.88) / (bottom - top),
  );
  camera.x = width / 2 - (camera.scale * (left + right)) / 2;
  camera.y = height * 0.49 - (camera.scale * (top + bottom)) / 2;
  redraw();
}

function zoom(factor, x = scene.size.width / 2, y = scene.size.height / 2) {
  const scale = Math.min(8, Math.max(0.02, camera.scale * factor));
  camera.x = x - ((x - camera.x) * scale) / camera.scale;
  camera.y = y - ((y - camera.y) * scale) / camera.scale;
  camera.scale = scale;
  moved();
}

function nodeAt({ offsetX, offsetY }) {
  const [x, y] = [(offsetX - camera.x) / camera.scale, (offsetY - camera.y) / camera.scale];
  const slack = 2 / camera.scale;
  return nodes.find(
    (node) => Math.abs(node.x - x) < node.width / 2 + slack && Math.abs(node.y - y) < node.height / 2 + slack,
  );
}

/** `entries` are pairs of a node and a note on it. */
function list(title, entries, className = "") {
  const rows = entries.slice(0, MOST_ROWS).map(([node, note]) => {
    const where = [node.group, note].filter(Boolean).join(" · ");
    const onclick = () => {
      show(node);
      fit([...scene.lit]);
    };
    return element("button", [element("span", node.label), element("small", where)], {
      className: "row",
      title: node.id,
      onclick,
    });
  });
  const more = entries.length > MOST_ROWS ? [element("p", `and ${entries.length - MOST_ROWS} more`)] : [];
  return [element("h3", `${title} (${entries.length.toLocaleString("en")})`, { className }), ...rows, ...more];
}

function detailsOf(node) {
  const noteOn = ({ kinds, count, confidence }) =>
    [kinds.join(", "), count > kinds.length && `×${count}`, confidence === "likely" && "(likely)"]
      .filter(Boolean)
      .join(" ");
  const size = node.size > 0 && counted(node.size, picture.grain === "symbol" ? "line" : "symbol");
  return [
    element("h2", node.label),
    element("p", node.id),
    element("p", [node.kind, node.line && `line ${node.line}`, size].filter(Boolean).join(" · ")),
    ...list(
      "Used by",
      node.users.map((edge) => [edge.source, noteOn(edge)]),
      "users",
    ),
    ...list(
      "Uses",
      node.uses.map((edge) => [edge.target, noteOn(edge)]),
      "uses",
    ),
  ];
}

function matches() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsAll = (text) => words.every((word) => text.toLowerCase().includes(word));
  if (words.length === 0) return undefined;
  const found = picture.ranked.filter(({ id }) => holdsAll(id));
  return found.sort(
    (left, right) => holdsAll(right.label) - holdsAll(left.label) || left.label.length - right.label.length,
  );
}

/** Shows a node's details or, with none, what the search finds. */
function show(node) {
  const found = node
    ? [node, ...node.users.map(({ source }) => source), ...node.uses.map(({ target }) => target)]
    : matches();
  Object.assign(scene, { selected: node, lit: found && new Set(found) });
  const overview = () => (found ?? picture.ranked).map((one) => [one, counted(one.users.length, "user")]);
  panel.replaceChildren(...(node ? detailsOf(node) : list(found ? "Matches" : "Most used first", overview())));
  panel.scrollTop = 0;
  redraw();
}

function listen() {
  let dragged;
  canvas.onpointerdown = (event) => {
    dragged = 0;
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (dragged !== undefined) {
      dragged += Math.hypot(event.movementX, event.movementY);
      camera.x += event.movementX;
      camera.y += event.movementY;
      return moved();
    }
    const hovered = nodeAt(event);
    canvas.style.cursor = hovered ? "pointer" : "grab";
    if (hovered !== scene.hovered) redraw();
    scene.hovered = hovered;
  };
  canvas.onpointerup = (event) => {
    if (dragged < 4) show(nodeAt(event));
    dragged = undefined;
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.002)), event.offsetX, event.offsetY);
  };
  byId("zoom-in").onclick = () => zoom(1.5);
  byId("zoom-out").onclick = () => zoom(1 / 1.5);
  byId("zoom-fit").onclick = () => fit();
  search.oninput = () => show();
  document.onkeydown = (event) => {
    if (event.key === "Enter" && event.target === search) panel.querySelector("button")?.click();
    if (event.key === "Escape") {
      search.value = "";
      show();
    }
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.focus();
  };
  matchMedia("(prefers-color-scheme: dark)").onchange = redraw;
  new ResizeObserver(() => {
    scene.size = { width: canvas.clientWidth, height: canvas.clientHeight };
    canvas.width = scene.size.width * devicePixelRatio;
    canvas.height = scene.size.height * devicePixelRatio;
    fit();
  }).observe(canvas);
}

const { title, grain, leftOut } = picture;
const omitted =
  leftOut.nodes + leftOut.edges > 0
    ? ` Left out: ${counted(leftOut.nodes, grain)}, ${counted(leftOut.edges, "edge")}.`
    : "";
document.title = `${title} · cosm`;
byId("title").replaceChildren(...title.split(/(?=#)|(?<=\/)/).flatMap((part) => [part, element("wbr", [])]));
byId("summary").textContent = `${counted(nodes.length, grain)}, ${counted(edges.length, "edge")}.${omitted}`;
linkNodes();
colourNodes();
listen();
show();
