// Paints a picture on a canvas. It shares one module with page.js, and html.ts puts both in the page.

const LABEL_FONT = "system-ui, sans-serif";
const MOST_LABELS = 220;

/** `text`, or as much of its end as fits: the end of a name or path tells the most. */
function fitted(pen, text, width) {
  let kept = [...text].slice(-80);
  if (kept.length === [...text].length && pen.measureText(text).width <= width) return text;
  while (kept.length > 1 && pen.measureText(`…${kept.join("")}`).width > width) kept = kept.slice(1);
  return `…${kept.join("")}`;
}

/** Traces an edge, and gives its last two points. */
function trace(pen, { source, target, route }) {
  if (route) {
    pen.moveTo(...route[0]);
    for (let at = 1; at < route.length - 1; at++) {
      const [[x, y], [nextX, nextY]] = [route[at], route[at + 1]];
      pen.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
    }
    pen.lineTo(...route.at(-1));
    return route.slice(-2);
  }
  const [dx, dy] = [target.x - source.x, target.y - source.y];
  const bend = [source.x + dx / 2 + dy / 7, source.y + dy / 2 - dx / 7];
  const share = target.width / 2 / Math.hypot(bend[0] - target.x, bend[1] - target.y);
  const end = [target.x + (bend[0] - target.x) * share, target.y + (bend[1] - target.y) * share];
  pen.moveTo(source.x, source.y);
  pen.quadraticCurveTo(...bend, ...end);
  return [bend, end];
}

function paintEdges({ pen, camera }, edges, { colour, alpha, width, arrow }) {
  Object.assign(pen, { strokeStyle: colour, fillStyle: colour, globalAlpha: alpha, lineWidth: width / camera.scale });
  for (const edge of edges) {
    pen.setLineDash(arrow && edge.confidence === "likely" ? [5 / camera.scale, 4 / camera.scale] : []);
    pen.beginPath();
    const [[fromX, fromY], [x, y]] = trace(pen, edge);
    pen.stroke();
    if (!arrow) continue;
    const angle = Math.atan2(y - fromY, x - fromX);
    pen.beginPath();
    pen.moveTo(x, y);
    for (const turn of [angle - 0.4, angle + 0.4]) pen.lineTo(x - arrow * Math.cos(turn), y - arrow * Math.sin(turn));
    pen.fill();
  }
  pen.setLineDash([]);
}

function paintBox({ pen, theme, selected, hovered }, node) {
  const { x, y, width, height, group } = node;
  const [left, top] = [x - width / 2, y - height / 2];
  const isMarked = node.depth === 0 || node === selected || node === hovered;
  Object.assign(pen, { fillStyle: theme.surface, lineWidth: isMarked ? 2 : 1 });
  pen.strokeStyle = node === selected ? theme.text : isMarked ? theme.accent : theme.border;
  pen.beginPath();
  pen.roundRect(left, top, width, height, 8);
  pen.fill();
  pen.stroke();
  pen.fillStyle = node.colour;
  pen.beginPath();
  pen.roundRect(left + 6, top + 9, 4, height - 18, 2);
  pen.fill();
  Object.assign(pen, { textAlign: "left", fillStyle: theme.text, font: `600 13px ${LABEL_FONT}` });
  // The box was sized without the font, so a name that is a little too wide is squeezed.
  pen.fillText(fitted(pen, node.label, width * 1.1), left + 16, group ? y - 7 : y, width - 22);
  Object.assign(pen, { fillStyle: theme.quiet, font: `10.5px ${LABEL_FONT}` });
  pen.fillText(fitted(pen, group, width - 20), left + 16, y + 9);
}

function paintDot({ pen, theme, camera, selected, hovered }, node) {
  pen.fillStyle = node.colour;
  pen.beginPath();
  pen.arc(node.x, node.y, node.width / 2, 0, 2 * Math.PI);
  pen.fill();
  if (node !== selected && node !== hovered && !(node.depth === 0 && node.isRare)) return;
  Object.assign(pen, { strokeStyle: theme.text, lineWidth: 2 / camera.scale });
  pen.stroke();
}

function paintGroups({ pen, theme, camera }, groups) {
  Object.assign(pen, { fillStyle: theme.edge, strokeStyle: theme.border, lineWidth: 1 / camera.scale });
  for (const { x, y, width } of groups) {
    pen.beginPath();
    pen.arc(x, y, width / 2, 0, 2 * Math.PI);
    pen.globalAlpha = 0.06;
    pen.fill();
    pen.globalAlpha = 1;
    pen.stroke();
  }
}

/** Labels keep their size at any zoom. The most wanted are placed first, and one that would overlap is left out. */
function paintLabels({ pen, theme, camera, size, selected, hovered, lit }, { nodes, groups }) {
  const taken = [];
  const place = (label, x, y, font, colour) => {
    const [across, down] = [x * camera.scale + camera.x, y * camera.scale + camera.y];
    if (taken.length >= MOST_LABELS || across < 0 || down < 0 || across > size.width || down > size.height) return;
    pen.font = `${font} ${LABEL_FONT}`;
    const text = fitted(pen, label, 220);
    const half = pen.measureText(text).width / 2 + 4;
    if (taken.some((box) => Math.abs(box.across - across) < box.half + half && Math.abs(box.down - down) < 16)) return;
    taken.push({ across, down, half });
    pen.fillStyle = colour;
    pen.strokeText(text, across, down);
    pen.fillText(text, across, down);
  };
  const name = (node) => place(node.label, node.x, node.y + node.width / 2 + 8 / camera.scale, "12px", theme.text);
  Object.assign(pen, {
    globalAlpha: 1,
    textAlign: "center",
    strokeStyle: theme.ground,
    lineWidth: 3,
    lineJoin: "round",
  });
  for (const node of [hovered, selected]) if (node) name(node);
  for (const node of lit ?? []) name(node);
  for (const { label, x, y, width } of groups)
    if (width * camera.scale > 56) place(label, x, y - width / 2, "600 12px", theme.quiet);
  for (const node of lit ? [] : nodes) if (node.width * camera.scale > (nodes.length > 400 ? 13 : 6)) name(node);
}

/** `scene` has the pen, camera, size and theme, and the nodes that are selected, hovered and `lit`. */
export function paint(scene, picture) {
  const { pen, camera, size, theme, selected, lit } = scene;
  const { edges, style } = picture;
  const inLayers = style === "layers";
  const ratio = devicePixelRatio;
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  pen.clearRect(0, 0, size.width, size.height);
  pen.textBaseline = "middle";
  pen.setTransform(ratio * camera.scale, 0, 0, ratio * camera.scale, ratio * camera.x, ratio * camera.y);
  paintGroups(scene, picture.groups);

  const arrow = inLayers ? 9 : 8 / camera.scale;
  const alpha = inLayers ? 0.9 : Math.min(0.45, Math.max(0.07, 9 / Math.sqrt(edges.length)));
  const background = { colour: theme.edge, alpha: lit ? alpha / 4 : alpha, width: 1, arrow: inLayers && arrow };
  // Thousands of curves take longer than a frame, so they wait until the view is still.
  if (!(scene.isMoving && edges.length > 1500)) paintEdges(scene, edges, background);
  paintEdges(scene, selected?.users ?? [], { colour: theme.user, alpha: 0.8, width: 1.4, arrow });
  paintEdges(scene, selected?.uses ?? [], { colour: theme.used, alpha: 0.8, width: 1.4, arrow });

  for (const node of picture.nodes) {
    pen.globalAlpha = !lit || lit.has(node) ? 1 : 0.22;
    (inLayers ? paintBox : paintDot)(scene, node);
  }
  pen.setTransform(ratio, 0, 0, ratio, 0, 0);
  if (!inLayers) paintLabels(scene, { nodes: picture.ranked, groups: picture.groups });
}
