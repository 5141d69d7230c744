// Dots that the reader drags along their rows. Python has tabulated what each place scores.
import { showTip } from "./marks.js";
import { add, addDot, pointerIn } from "./svg.js";

const closest = (values, to) => values.reduce((best, value, i) => (Math.abs(value - to) < Math.abs(values[best] - to) ? i : best), 0);

function frameFor({ each, between, edges }, places) {
  let total = 0;
  places.forEach((place, i) => {
    total += each[i]?.[place] ?? 0;
    for (const other of places.slice(0, i)) total += between[other]?.[place] ?? 0;
  });
  return edges.filter((edge) => edge < total).length;
}

// `choose` shows a frame. Returns a function that draws the dots, in a view and free to move or not.
export function setUpHandles(el, model, spec, choose) {
  const { x, y, words, names, role, presets } = spec;
  const places = () => (model.get("places").length ? model.get("places") : presets[0]);
  const [stage, buttons] = [el.querySelector(".stein-stage"), el.querySelectorAll(".stein-presets button")];
  const layer = add(stage, "div", { class: "stein-handles", role: "group", "aria-label": "Left and right move a dot. Up and down choose another." });
  const dots = names.map((name, row) =>
    add(layer, "div", { class: role, role: "slider", tabindex: row ? -1 : 0, "aria-label": name, "aria-valuemin": 0, "aria-valuemax": x.length - 1 }),
  );
  let view, dragged;

  function move(row, to) {
    const place = Math.max(0, Math.min(to, x.length - 1));
    model.set("places", places().with(row, place));
    view.holder.querySelector(".stein-tip")?.remove();
    showTip(view, view.x(x[place]), view.y(y[row]), `${names[row]}: ${words[place]}`);
  }
  function pick(row) {
    dots.forEach((dot, i) => (dot.tabIndex = i === row ? 0 : -1));
    dots[row].focus({ preventScroll: true });
  }

  layer.onkeydown = (event) => {
    const row = dots.indexOf(event.target);
    const along = { ArrowLeft: -1, ArrowRight: 1, PageDown: -5, PageUp: 5, Home: -Infinity, End: Infinity }[event.key];
    const down = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (event.altKey || event.metaKey || !(along || down)) return;
    event.preventDefault();
    if (along) move(row, places()[row] + along);
    else pick((row + down + dots.length) % dots.length);
  };
  // A finger that goes up or down is scrolling, so nothing moves until it goes sideways or lifts.
  layer.onpointerdown = (event) => {
    const [across, down] = pointerIn(view, event);
    if (event.button || down < view.top - 8 || down > view.bottom + 4 || across < view.left - 12) return;
    dragged = { row: closest(y.map(view.y), down), from: event.clientX };
    layer.setPointerCapture(event.pointerId);
  };
  layer.onpointermove = layer.onpointerup = (event) => {
    const lifted = event.type === "pointerup";
    if (!dragged || !(lifted || Math.abs(event.clientX - dragged.from) > 4)) return;
    pick(dragged.row);
    move(dragged.row, closest(x.map(view.x), pointerIn(view, event)[0]));
    dragged = lifted ? undefined : { ...dragged, from: Infinity };
  };
  layer.onpointercancel = () => (dragged = undefined);
  layer.addEventListener("focusout", () => view.holder.querySelector(".stein-tip")?.remove());
  buttons.forEach((button, i) => (button.onclick = () => model.set("places", presets[i])));
  model.on("change:places", () => choose(frameFor(spec, places())));

  return (panel, free) => {
    view = panel;
    layer.inert = buttons[0].parentNode.hidden = !free;
    if (!view) return;
    layer.style.cssText = `width:${view.width}px;height:${view.bottom + 8}px`;
    // Printing may rescale the drawing, so paper gets dots that are part of it.
    view.svg.querySelector(".on-paper")?.remove();
    const printed = add(view.svg, "g", { class: "on-paper" });
    places().forEach((place, row) => {
      addDot(printed, view.x(x[place]), view.y(y[row]), 4, role);
      dots[row].style.translate = `${view.x(x[place])}px ${view.y(y[row])}px`;
      dots[row].setAttribute("aria-valuenow", place);
      dots[row].setAttribute("aria-valuetext", words[place]);
    });
  };
}
