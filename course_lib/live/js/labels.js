// Puts each label at the spot nearest the one that it asked for where it covers nothing.
import { add, textWidth } from "./svg.js";

// What it costs to cover each thing, counted in pixels of moving away.
const COST = { label: 5000, dot: 300, line: 80, faint: 12, side: 9 };
const SIDES = ["right", "left", "above", "below"];
const NUDGES = [0, -4, 4, -8, 8, -12, 12, -17, 17, -23, 23, -30, 30]
  .flatMap((dy) => [0, -10, 10, -22, 22, -36, 36].map((dx) => [dx, dy]));
// For each side that may be asked for, the places to try, nearest first.
const TRIES = Object.fromEntries(
  SIDES.map((asked) => [
    asked,
    SIDES.flatMap((side) => NUDGES.map(([dx, dy]) => ({ side, dx, dy, cost: Math.hypot(dx, dy) + (side === asked ? 0 : COST.side) })))
      .sort((a, b) => a.cost - b.cost),
  ]),
);

// Everything in the way, as strokes with a radius. A dot is a stroke of no length.
function obstacles(marks) {
  return marks.flatMap(({ kind, x, y, x2, y2, size, role }) => {
    const stroke = (x, y, x2, y2, r, cost) => ({ x, y, x2, y2, r, cost });
    const cost = role === "muted" ? COST.faint : COST.line;
    if (kind === "points") return x.map((_, i) => stroke(x[i], y[i], x[i], y[i], size * 1.25, COST.dot));
    if (kind === "segments") return x.map((_, i) => stroke(x[i], y[i], x2[i], y2[i], size / 2, cost));
    if (kind === "line") return x.slice(1).map((_, i) => stroke(x[i], y[i], x[i + 1], y[i + 1], size / 2, cost));
    return [];
  });
}

function crosses({ x, y, x2, y2, r }, { left, right, top, bottom }) {
  if (Math.max(x, x2) < left - r || Math.min(x, x2) > right + r) return false;
  if (Math.max(y, y2) < top - r || Math.min(y, y2) > bottom + r) return false;
  // The box's middle must be further from the line than any of its corners reaches.
  const [dx, dy] = [x2 - x, y2 - y];
  const away = Math.abs(dx * ((top + bottom) / 2 - y) - dy * ((left + right) / 2 - x));
  return away <= Math.abs(dx) * ((bottom - top) / 2 + r) + Math.abs(dy) * ((right - left) / 2 + r);
}

function place(view, { x, y, width, size, asked }, strokes, taken) {
  const reach = { left: x - width - 50, right: x + width + 50, top: y - 55, bottom: y + 55 };
  const near = strokes.filter((stroke) => crosses(stroke, reach));
  let best = { cost: Infinity };
  for (const { side, dx, dy, cost: moved } of TRIES[asked]) {
    if (moved >= best.cost) break;
    const wanted = x + dx + ({ right: 7, left: -7 - width }[side] ?? -width / 2);
    const level = y + dy + ({ above: -size, below: size }[side] ?? 0);
    const left = Math.max(view.left - 3, Math.min(wanted, view.width - width));
    const middle = Math.max(view.top - 1, Math.min(level, view.bottom - size / 2));
    const box = { left, right: left + width, top: middle - size / 2, bottom: middle + size / 2, middle };
    box.cost = moved + Math.hypot(left - wanted, middle - level) / 2;
    for (const other of taken) {
      if (box.left < other.right + 4 && other.left < box.right + 4 && box.top < other.bottom && other.top < box.bottom) box.cost += COST.label;
    }
    for (const stroke of near) if (crosses(stroke, box) && (box.cost += stroke.cost) >= best.cost) break;
    if (box.cost < best.cost) best = box;
  }
  return best;
}

export function drawLabels(view, marks) {
  view.words.replaceChildren();
  const labels = marks.filter(({ kind }) => kind === "labels");
  const [strokes, taken] = [labels.length ? obstacles(marks) : [], []];
  for (const { x, y, texts = [], roles, side, small } of labels) {
    const size = small ? 11 : 13;
    texts.forEach((text, i) => {
      const box = place(view, { x: x[i], y: y[i], width: textWidth(text, size), size, asked: side }, strokes, taken);
      taken.push(box);
      const at = { x: box.left.toFixed(1), y: box.middle.toFixed(1), dy: "0.35em", "font-size": size };
      add(view.words, "text", { ...at, class: `label ${roles[i] ?? roles[0]}` }, text);
    });
  }
}
