// Draws one frame of a live figure as SVG. Python has computed every position and number.

const FONT = 13;
const HANDLE = ".noUi-handle, .ui-slider-handle"; // of a slider, in ipywidgets 8 and 7
const ruler = document.createElement("canvas").getContext("2d");

function textWidth(text, size) {
  ruler.font = `600 ${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}

function add(parent, tag, attributes = {}, text = "") {
  const node = ["div", "span"].includes(tag)
    ? document.createElement(tag)
    : document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(key, value);
  }
  node.textContent = text;
  return parent.appendChild(node);
}

const trace = (xs, ys) => xs.map((x, i) => `${x},${ys[i]}`);

// Each takes a mark whose positions are already in pixels.
const MARKS = {
  line(view, { x, y, role, size, dashed }) {
    const style = `line ${role}${dashed ? " dashed" : ""}`;
    add(view.clipped, "polyline", { points: trace(x, y), class: style, "stroke-width": size });
  },
  band(view, { x, y, y2, role }) {
    const points = [...trace(x, y), ...trace(x, y2).reverse()];
    add(view.clipped, "polygon", { points, class: `band ${role}` });
  },
  segments(view, { x, y, x2, y2, role, size, names }) {
    x.forEach((_, i) => {
      const at = { x1: x[i], y1: y[i], x2: x2[i], y2: y2[i], "data-name": names?.[i] };
      add(view.clipped, "line", { ...at, class: `line ${role}`, "stroke-width": size });
    });
  },
  points(view, { x, y, role, size, names }) {
    x.forEach((cx, i) => {
      const [cy, r] = [y[i], size * 1.25];
      const common = { class: `dot ${role}`, "data-name": names?.[i] };
      const diamond = `M${cx - r},${cy}l${r},${r} ${r},${-r} ${-r},${-r}z`;
      const cross = `M${cx - size},${cy - size}l${2 * size},${2 * size}m0,${-2 * size}l${-2 * size},${2 * size}`;
      const d = { true: diamond, miss: cross }[role];
      add(view.top, d ? "path" : "circle", d ? { ...common, d } : { ...common, cx, cy, r: size });
      if (names) view.named.push({ x: cx, y: cy, name: names[i] });
    });
  },
  labels(view, { x, y, texts, roles, side, small }) {
    const size = small ? 11 : FONT;
    const boxes = texts.map((text, i) => {
      const width = textWidth(text, size);
      const wanted = x[i] + ({ right: 7, left: -7 - width }[side] ?? -width / 2);
      const left = Math.max(0, Math.min(wanted, view.width - width));
      const middle = y[i] + ({ above: -size, below: size }[side] ?? 0);
      return { text, width, left, middle, role: roles[i] ?? roles[0] };
    });
    separate(boxes, size);
    for (const { text, width, left, middle, role } of boxes) {
      const [anchor, x] = side === "left" ? ["end", left + width] : ["start", left];
      const at = { x, y: middle, dy: "0.35em", "text-anchor": anchor, "font-size": size };
      add(view.words, "text", { ...at, class: `label ${role}` }, text);
    }
  },
};

function separate(boxes, gap) {
  boxes.sort((a, b) => a.middle - b.middle);
  for (let pass = 0; pass < 12; pass++) {
    boxes.forEach((a, i) => {
      for (const b of boxes.slice(i + 1)) {
        const overlap = gap - (b.middle - a.middle);
        if (overlap > 0 && a.left < b.left + b.width && b.left < a.left + a.width) {
          a.middle -= overlap / 2;
          b.middle += overlap / 2;
        }
      }
    });
  }
}

// Draw what holds still, for the panel's present size, and return where the marks go.
function drawAxes(holder, panel, steps) {
  const [width, height] = [holder.clientWidth, holder.clientHeight];
  holder.replaceChildren();
  const svg = add(holder, "svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true });
  const left = Math.max(2, ...panel.y.texts.map((text) => textWidth(text, 12))) + 8;
  const top = 8 + (panel.title ? 20 : 0) + (panel.y.label ? 20 : 0);
  const [right, bottom] = [width - panel.right, height - (panel.x.label ? 46 : 28)];
  const x = (step) => +(left + ((right - left) * step) / steps).toFixed(1);
  const y = (step) => +(bottom - ((bottom - top) * step) / steps).toFixed(1);

  add(svg, "text", { y: 17, class: "title" }, panel.title);
  add(svg, "text", { y: top - 12, class: "axis" }, panel.y.label);
  const end = { x: width - 2, y: bottom + 35, "text-anchor": "end" };
  add(svg, "text", { ...end, class: "axis" }, panel.x.label);
  panel.y.at.map(y).forEach((at, i) => {
    add(svg, "line", { x1: left, x2: right, y1: at, y2: at, class: "grid" });
    const place = { x: left - 6, y: at, dy: "0.35em", "text-anchor": "end" };
    add(svg, "text", { ...place, class: "tick" }, panel.y.texts[i]);
  });
  add(svg, "line", { x1: left, x2: right, y1: bottom, y2: bottom, class: "rule" });
  panel.x.at.map(x).forEach((at, i) => {
    add(svg, "line", { x1: at, x2: at, y1: bottom, y2: bottom + 4, class: "rule" });
    const half = textWidth(panel.x.texts[i], 12) / 2;
    const place = { x: Math.min(Math.max(at, half), width - half), y: bottom + 17 };
    add(svg, "text", { ...place, "text-anchor": "middle", class: "tick" }, panel.x.texts[i]);
  });
  const box = { x: left, y: top - 2, width: right - left, height: bottom - top + 4 };
  const clipped = add(svg, "svg", { ...box, viewBox: Object.values(box).join(" ") });
  return { holder, svg, width, x, y, clipped, top: add(svg, "g"), words: add(svg, "g") };
}

function drawMarks(view, ids, pool) {
  for (const layer of [view.clipped, view.top, view.words]) layer.replaceChildren();
  view.named = [];
  for (const fields of ids.map((id) => pool[id])) {
    const mark = {};
    for (let i = 0; i < fields.length; i += 2) {
      const [key, value] = [pool[fields[i]], pool[fields[i + 1]]];
      mark[key] = /^[xy]2?$/.test(key) ? value.map(view[key[0]]) : value;
    }
    MARKS[mark.kind](view, mark);
  }
}

// Name the dot nearest the pointer, and pick out its namesakes in every panel.
function point(el, view, event) {
  el.querySelector(".stein-tip")?.remove();
  let nearest;
  if (view) {
    const corner = view.svg.getBoundingClientRect();
    const scale = view.width / corner.width; // slides enlarge the figure
    const [x, y] = [(event.clientX - corner.left) * scale, (event.clientY - corner.top) * scale];
    const far = (dot) => Math.hypot(dot.x - x, dot.y - y);
    nearest = view.named.filter((dot) => far(dot) < 24).sort((a, b) => far(a) - far(b))[0];
  }
  for (const node of el.querySelectorAll("[data-name]")) {
    node.classList.toggle("faded", !!nearest && node.dataset.name !== nearest.name);
  }
  if (!nearest) return;
  const tip = add(view.holder, "div", { class: "stein-tip" }, nearest.name);
  const left = Math.min(nearest.x - tip.offsetWidth / 2, view.width - tip.offsetWidth);
  tip.style.left = `${Math.max(0, left)}px`;
  tip.style.top = `${nearest.y - tip.offsetHeight - 12}px`;
}

// ipywidgets gives a slider's handle no name, and announces its position instead of its value.
function nameSliders(el, values) {
  el.closest(".stein-figure")?.querySelectorAll(".stein-controls > *").forEach((slider, i) => {
    if (!slider.matches(".widget-slider")) return;
    const [label, readout, handle] = [".widget-label", ".widget-readout", HANDLE].map(
      (part) => slider.querySelector(part),
    );
    readout.contentEditable = "false";
    readout.dataset.value = values[i];
    handle.setAttribute("role", "slider");
    handle.setAttribute("aria-label", label.textContent);
    handle.setAttribute("aria-valuetext", values[i]);
  });
}

function render({ model, el }) {
  const { steps, controls, panels, pool, frames, alt, texts } = model.get("figure");
  el.classList.add("stein-canvas");
  const stats = add(el, "div", { class: "stein-stats", role: "status" });
  const grid = add(el, "div", { class: "stein-panels", role: "img", "aria-label": alt });
  let views = [];
  const holders = panels.map(({ height, phone_height }, i) => {
    const style = `--wide:${height}px;--narrow:${phone_height ?? height}px`;
    const holder = add(grid, "div", { class: "stein-panel", style });
    holder.onpointermove = holder.onpointerdown = (event) => point(el, views[i], event);
    holder.onpointerleave = (event) => event.pointerType === "mouse" && point(el);
    return holder;
  });

  function draw() {
    // Colab's sliders give positions such as 7.000000000000001, and then leave their readout empty.
    const choices = controls.map((_, i) => Math.round(model.get(`choice_${i}`)));
    const index = controls.reduce((n, c, i) => n * c.count + choices[i], 0);
    const [numbers, ...marks] = frames[index];
    stats.replaceChildren();
    for (const [value, label, role] of numbers.map((id) => pool[id])) {
      const stat = add(stats, "div");
      add(stat, "span", { class: `value ${role}` }, value);
      add(stat, "span", {}, ` ${label}`);
    }
    el.querySelector(".stein-tip")?.remove();
    views.forEach((view, i) => drawMarks(view, marks[i], pool));
    nameSliders(el, choices.map((choice, i) => texts[i][choice]));
  }

  controls.forEach((_, i) => model.on(`change:choice_${i}`, draw));
  const resize = new ResizeObserver(() => {
    if (!grid.clientWidth) return;
    views = holders.map((holder, i) => drawAxes(holder, panels[i], steps));
    draw();
  });
  resize.observe(grid);
  draw();
  return () => resize.disconnect();
}

export default { render };
