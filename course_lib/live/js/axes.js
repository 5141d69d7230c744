// What holds still in a panel: its title, legend and axes.
import { add, addDot, textWidth } from "./svg.js";

const KEY_ROW = 18;

// Returns the height that the legend took.
function drawKey(svg, entries, top, width) {
  let [x, y] = [0, top + KEY_ROW / 2];
  for (const [text, role, shape] of entries) {
    const sample = shape === "dot" ? 14 : 22;
    const length = sample + textWidth(text, 12);
    if (x && x + length > width) [x, y] = [0, y + KEY_ROW];
    const entry = add(svg, "g", { class: "key" });
    if (shape === "dot") addDot(entry, x + 5, y, 4, role);
    else if (shape === "band") add(entry, "rect", { x, y: y - 5, width: 17, height: 10, class: `band ${role}` });
    else add(entry, "path", { d: `M${x},${y}h17`, class: `line ${role} ${shape}`, "stroke-width": 2 });
    add(entry, "text", { x: x + sample, y, dy: "0.35em", class: role }, text);
    x += length + 14;
  }
  return entries.length ? y + KEY_ROW / 2 - top : 0;
}

// Draws for the panel's present size, and returns where the marks go.
export function drawAxes(holder, panel, scale) {
  const [width, height] = [holder.clientWidth, holder.clientHeight];
  holder.replaceChildren();
  const svg = add(holder, "svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true });
  const left = Math.max(2, ...panel.y.texts.map((text) => textWidth(text, 12, 400))) + 8;
  const heading = panel.title ? 22 : 0;
  const top = 8 + heading + drawKey(svg, panel.key, heading, width) + (panel.y.label ? 20 : 0);
  const [right, bottom] = [width - panel.right, height - (panel.x.label ? 42 : 26)];
  const x = (step) => Math.round(10 * (left + ((right - left) * step) / scale)) / 10;
  const y = (step) => Math.round(10 * (bottom - ((bottom - top) * step) / scale)) / 10;

  add(svg, "text", { y: 16, class: "title" }, panel.title);
  add(svg, "text", { y: top - 13, class: "axis" }, panel.y.label);
  add(svg, "text", { x: width - 2, y: bottom + 34, "text-anchor": "end", class: "axis" }, panel.x.label);
  panel.y.at.map(y).forEach((at, i) => {
    add(svg, "line", { x1: left, x2: right, y1: at, y2: at, class: "grid" });
    add(svg, "text", { x: left - 6, y: at, dy: "0.35em", "text-anchor": "end", class: "tick" }, panel.y.texts[i]);
  });
  add(svg, "line", { x1: left, x2: right, y1: bottom, y2: bottom, class: "rule" });
  let taken = -Infinity;
  panel.x.at.map(x).forEach((at, i) => {
    add(svg, "line", { x1: at, x2: at, y1: bottom, y2: bottom + 4, class: "rule" });
    const half = textWidth(panel.x.texts[i], 12, 400) / 2;
    const middle = Math.min(Math.max(at, half), width - half);
    if (Math.abs(middle - taken) < 2 * half + 3) return; // a narrow panel names fewer ticks
    taken = middle;
    add(svg, "text", { x: middle, y: bottom + 17, "text-anchor": "middle", class: "tick" }, panel.x.texts[i]);
  });
  const box = { x: left, y: top - 2, width: right - left, height: bottom - top + 4 };
  const clipped = add(svg, "svg", { ...box, viewBox: Object.values(box).join(" "), class: "strokes" });
  const [dots, words] = ["dots", "words"].map((name) => add(svg, "g", { class: name }));
  return { holder, svg, width, left, right, top, bottom, x, y, clipped, dots, words, drawn: [] };
}
