// Draws every frame of each figure in the figure's own place, and lists what the words run into.
// It measures what the browser laid out, and shares no geometry with the code that places labels.
async (script) => {
  const module = new Blob([script.replace(/^import .*/gm, "")], { type: "text/javascript" });
  const { default: canvas } = await import(URL.createObjectURL(module));
  const stored = JSON.parse(document.querySelector('script[type*="widget-state"]').textContent);
  const faults = new Map();
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

  // The ink of a line of text is shorter than its box.
  function ink(text) {
    const { x, y, width, height } = text.getBBox();
    return { x: x + 0.5, y: y + 0.2 * height, width: width - 1, height: 0.6 * height };
  }
  function runsThrough(stroke, box) {
    const { x, y, width, height } = stroke.getBBox();
    if (!overlap({ x: x - 1, y: y - 1, width: width + 2, height: height + 2 }, box)) return false;
    const ends = stroke.points ? [...stroke.points] : ["1", "2"].map((n) => ({ x: +stroke.getAttribute(`x${n}`), y: +stroke.getAttribute(`y${n}`) }));
    const shown = stroke.ownerSVGElement.viewBox.baseVal;
    return ends.slice(1).some((b, i) => {
      const [a, pixels] = [ends[i], Math.min(2000, Math.ceil(Math.hypot(b.x - ends[i].x, b.y - ends[i].y))) || 1];
      for (let n = 0; n <= pixels; n++) {
        const at = { x: a.x + ((b.x - a.x) * n) / pixels, y: a.y + ((b.y - a.y) * n) / pixels, width: 0, height: 0 };
        if (overlap(at, box) && overlap(at, shown)) return true;
      }
    });
  }
  function* trouble(svg) {
    const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent).map((text) => [text, ink(text)]);
    const dots = svg.querySelector(".label") ? [...svg.querySelectorAll(".dots .dot")].map((dot) => dot.getBBox()) : [];
    for (const [i, [text, box]] of texts.entries()) {
      const words = `"${text.textContent}"`;
      if (box.x < -2 || box.x + box.width > svg.viewBox.baseVal.width + 2) yield `${words} is cut off`;
      for (const [other, its] of texts.slice(0, i)) if (overlap(box, its)) yield `${words} covers "${other.textContent}"`;
      if (!text.matches(".label")) continue;
      if (/^([○●◆×▮—] |- - |dashed:)/.test(text.textContent)) yield `${words} is a legend among the data`;
      if (dots.some((dot) => overlap(dot, box))) yield `${words} covers a dot`;
      // A label's halo keeps it legible over a faint guide line.
      if ([...svg.querySelectorAll(".strokes .line:not(.muted)")].some((line) => runsThrough(line, box))) yield `${words} covers a line`;
    }
  }

  for (const [number, slot] of [...document.querySelectorAll(".stein-slot")].entries()) {
    for (let fold = slot.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
    const { figure } = stored[stored[slot.dataset.model].state.children[0].replace("IPY_MODEL_", "")].state;
    if (!figure.panels.length) continue;
    // One control that runs through every frame, and through the one that waits for a guess.
    const frames = [...figure.frames, ...(figure.guess ? [figure.guess.before] : [])];
    const state = { figure: { ...figure, frames, guess: null, controls: [{ count: frames.length }], texts: [[]] }, choice_0: 0 };
    const el = document.createElement("div");
    let draw;
    slot.replaceChildren(el);
    canvas.render({ model: { get: (name) => state[name], on: (_, callback) => (draw = callback) }, el });
    while (!el.querySelector("svg")) await new Promise(requestAnimationFrame);
    const seen = new Set();
    for (const [at, [, ...marks]] of frames.entries()) {
      state.choice_0 = at;
      draw();
      const found = [...el.querySelectorAll(".stein-panel > svg")].flatMap((svg, i) => {
        const look = `${i}:${marks[i]}`;
        return seen.has(look) ? [] : (seen.add(look), [...trouble(svg)]);
      });
      for (const stat of el.querySelectorAll(".stein-stats > div")) {
        if (stat.scrollWidth > stat.clientWidth || stat.scrollHeight > stat.clientHeight) found.push(`"${stat.lastChild.textContent}" spills`);
      }
      for (const fault of found.map((what) => `figure ${number + 1}: ${what}`)) faults.set(fault, [...(faults.get(fault) ?? []), at]);
    }
  }
  return [...faults].map(([fault, frames]) => `${fault}, in ${frames.length} frames from ${frames[0]}`);
}
