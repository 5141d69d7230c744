// What every part of a figure draws with.

const ruler = document.createElement("canvas").getContext("2d");
const widths = new Map();

export function textWidth(text, size, weight = 600) {
  const key = `${weight} ${size} ${text}`;
  if (!widths.has(key)) {
    ruler.font = `${weight} ${size}px system-ui, sans-serif`;
    widths.set(key, ruler.measureText(text).width);
  }
  return widths.get(key);
}

export function add(parent, tag, attributes = {}, text = "") {
  const node = ["div", "span"].includes(tag)
    ? document.createElement(tag)
    : document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(key, value);
  }
  if (text) node.textContent = text;
  return parent.appendChild(node);
}

// A role has a shape as well as a colour.
export function addDot(parent, cx, cy, size, role, name) {
  const [common, r] = [{ class: `dot ${role}`, "data-name": name }, size * 1.25];
  if (role === "true") return add(parent, "path", { ...common, d: `M${cx - r},${cy}l${r},${r} ${r},${-r} ${-r},${-r}z` });
  if (role === "you") return add(parent, "rect", { ...common, x: cx - size, y: cy - size, width: 2 * size, height: 2 * size, rx: 1 });
  if (role !== "miss") return add(parent, "circle", { ...common, cx, cy, r: size });
  const across = 2 * size;
  return add(parent, "path", { ...common, d: `M${cx - size},${cy - size}l${across},${across}m0,${-across}l${-across},${across}` });
}

// Where a pointer is, in a panel's own pixels. Slides enlarge the figure.
export function pointerIn(view, event) {
  const corner = view.svg.getBoundingClientRect();
  const scale = view.width / corner.width;
  return [(event.clientX - corner.left) * scale, (event.clientY - corner.top) * scale];
}
