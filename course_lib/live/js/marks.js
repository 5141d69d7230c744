// Draws a frame's marks in one panel. Python has computed every position.
import { drawLabels } from "./labels.js";
import { add, addDot, pointerIn } from "./svg.js";

const trace = (xs, ys) => xs.map((x, i) => `${x},${ys[i]}`);

// Each takes a mark whose positions are already in pixels.
const MARKS = {
  line(group, { x, y, role, size, dashed }) {
    add(group, "polyline", { points: trace(x, y), class: `line ${role}${dashed ? " dashed" : ""}`, "stroke-width": size });
  },
  band(group, { x, y, y2, role }) {
    add(group, "polygon", { points: [...trace(x, y), ...trace(x, y2).reverse()], class: `band ${role}` });
  },
  segments(group, { x, y, x2, y2, role, size, names }) {
    x.forEach((x1, i) => {
      add(group, "line", { x1, y1: y[i], x2: x2[i], y2: y2[i], "data-name": names?.[i], class: `line ${role}`, "stroke-width": size });
    });
  },
  points(group, { x, y, role, size, names }) {
    x.forEach((cx, i) => addDot(group, cx, y[i], size, role, names?.[i]));
  },
  cloud(group, { x, y, role, size }) {
    add(group, "path", { d: `M${trace(x, y).join("h0M")}h0`, class: `cloud ${role}`, "stroke-width": 2 * size });
  },
  labels() {}, // which wait until everything else has its place
};

const inPixels = (view, mark) =>
  Object.fromEntries(Object.entries(mark).map(([key, value]) => [key, /^[xy]2?$/.test(key) ? value.map(view[key[0]]) : value]));

// A mark that was in the last frame too is left alone.
export function drawMarks(view, marks) {
  const before = view.drawn;
  view.drawn = marks.map((mark, i) => {
    if (before[i]?.mark === mark) return before[i];
    const [placed, group] = [inPixels(view, mark), add(document.createDocumentFragment(), "g")];
    MARKS[mark.kind](group, placed);
    return { mark, placed, group, layer: mark.kind === "points" ? view.dots : view.clipped };
  });
  for (const old of before) if (!view.drawn.includes(old)) old.group.remove();
  const next = new Map();
  for (const { group, layer } of view.drawn.toReversed()) {
    if (group.parentNode !== layer) layer.insertBefore(group, next.get(layer) ?? null);
    next.set(layer, group);
  }
  drawLabels(view, view.drawn.map(({ placed }) => placed));
}

// Name the dot nearest the pointer, and pick out its namesakes in every panel.
export function nameNearest(el, view, event) {
  el.querySelector(".stein-tip")?.remove();
  let nearest;
  if (view) {
    const [x, y] = pointerIn(view, event);
    const far = (dot) => Math.hypot(dot.x - x, dot.y - y);
    nearest = view.drawn
      .filter(({ mark }) => mark.kind === "points" && mark.names)
      .flatMap(({ placed }) => placed.names.map((name, i) => ({ name, x: placed.x[i], y: placed.y[i] })))
      .filter((dot) => far(dot) < 24)
      .sort((a, b) => far(a) - far(b))[0];
  }
  for (const node of el.querySelectorAll(nearest ? "[data-name]" : ".faded")) {
    node.classList.toggle("faded", !!nearest && node.dataset.name !== nearest.name);
  }
  if (nearest) showTip(view, nearest.x, nearest.y, nearest.name);
}

export function showTip(view, x, y, text) {
  const tip = add(view.holder, "div", { class: "stein-tip" }, text);
  tip.style.left = `${Math.max(0, Math.min(x - tip.offsetWidth / 2, view.width - tip.offsetWidth))}px`;
  tip.style.top = `${y - tip.offsetHeight - 12}px`;
}
