// Shows one frame of a live figure. Python has computed every position and number.
import { drawAxes } from "./axes.js";
import { setUpGuess } from "./guess.js";
import { setUpHandles } from "./handles.js";
import { drawMarks, nameNearest } from "./marks.js";
import { mendSliders } from "./sliders.js";
import { setUpSteps } from "./steps.js";
import { add } from "./svg.js";

function drawStats(row, stats) {
  row?.replaceChildren();
  for (const [value, label, role] of stats) {
    const stat = add(row, "div");
    add(stat, "span", { class: `value ${role}` }, value);
    add(stat, "span", {}, ` ${label}`);
  }
}

function render({ model, el }) {
  const figure = model.get("figure");
  const { scale, controls, panels, pool, frames, texts } = figure;
  el.classList.add("stein-canvas");
  // JupyterLab would take the arrow keys, and it cancels what Enter does by default.
  el.dataset.lmSuppressShortcuts = true;
  el.onkeydown = (event) => {
    if (event.key !== "Enter" || !event.target.matches("button, input")) return;
    event.preventDefault();
    (event.target.closest("button") ?? event.target.form.querySelector(".main")).click();
  };
  el.innerHTML = figure.html;
  el.querySelector(".stein-alt")?.remove();
  const [body, stats, grid] = [".stein-body", ".stein-stats", ".stein-panels"].map((part) => el.querySelector(part));
  const [holders, firstAlt] = [[...(grid?.children ?? [])], grid?.getAttribute("aria-label")];
  let views = [];
  holders.forEach((holder, i) => {
    holder.onpointermove = holder.onpointerdown = (event) => nameNearest(el, views[i], event);
    holder.onpointerleave = (event) => event.pointerType === "mouse" && nameNearest(el);
  });

  const unpacked = [];
  function markAt(id) {
    const fields = pool[id].map((field) => pool[field]);
    return (unpacked[id] ??= Object.fromEntries(fields.flatMap((key, i) => (i % 2 ? [] : [[key, fields[i + 1]]]))));
  }

  // Colab's sliders give positions such as 7.000000000000001, and then leave their readout empty.
  const choice = (i) => Math.round(model.get(`choice_${i}`));
  const own = controls.map((control, i) => {
    const choose = (value) => model.set(`choice_${i}`, value);
    if (control.buttons) return setUpSteps(el, control, () => choice(i), choose);
    if (control.presets) return setUpHandles(el, model, control, choose);
  });
  let guess = { waiting: false, marks: [] };

  function draw() {
    const index = controls.reduce((n, control, i) => n * control.count + choice(i), 0);
    const [numbers, ...marks] = guess.waiting ? figure.guess.before : frames[index];
    body.classList.toggle("waiting", guess.waiting);
    el.closest(".stein-figure")?.classList.toggle("held", guess.waiting);
    grid?.setAttribute("aria-label", guess.waiting ? firstAlt : figure.alt);
    drawStats(stats, numbers.map((id) => pool[id]));
    nameNearest(el);
    views.forEach((view, i) => drawMarks(view, [...marks[i].map(markAt), ...(i === guess.panel ? guess.marks : [])]));
    for (const update of own) update?.(views[0], guess.waiting === (figure.guess?.kind === "marks"));
    mendSliders(el, controls.flatMap((_, i) => (own[i] ? [] : choice(i))).map((at, i) => texts[i][at]));
  }

  if (figure.guess) guess = setUpGuess(el, model, figure, draw);
  for (const name of ["places", ...controls.map((_, i) => `choice_${i}`)]) model.on(`change:${name}`, draw);
  // The whole figure is watched, since its sliders may arrive after the canvas.
  let whole;
  const resize = new ResizeObserver(() => {
    if (!body.clientWidth) return;
    if (views[0]?.width !== holders[0]?.clientWidth) views = holders.map((holder, i) => drawAxes(holder, panels[i], scale));
    if (!whole && (whole = el.closest(".stein-figure"))) requestAnimationFrame(() => resize.observe(whole));
    draw();
  });
  resize.observe(grid ?? body);
  draw();
  return () => resize.disconnect();
}

export default { render };
