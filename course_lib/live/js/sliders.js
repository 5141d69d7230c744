// Mends ipywidgets' sliders for screen readers and for thumbs.

const HANDLE = ".noUi-handle, .ui-slider-handle"; // in ipywidgets 8 and 7
const mended = new WeakSet();

// The slider would take every touch. Leave swipes up and down to the page, and taps to the mouse.
function followThumb(track) {
  let start;
  track.addEventListener("touchstart", (event) => event.stopPropagation(), { capture: true, passive: true });
  track.addEventListener("pointerdown", (event) => (start = event.clientX));
  track.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" || !event.buttons || Math.abs(event.clientX - start) < 6) return;
    start = Infinity;
    const [{ left, width }, { min, max }] = [track.getBoundingClientRect(), track.noUiSlider.options.range];
    track.noUiSlider.set(min + ((max - min) * (event.clientX - left)) / width);
  });
}

// ipywidgets gives a handle no name, and announces its position instead of its value.
export function mendSliders(el, values) {
  el.closest(".stein-figure")?.querySelectorAll(".stein-controls > *").forEach((slider, i) => {
    if (!slider.matches(".widget-slider")) return;
    const [label, readout, handle, track] = [".widget-label", ".widget-readout", HANDLE, ".noUi-target"].map((part) => slider.querySelector(part));
    if (!handle) return;
    const announce = () => handle.getAttribute("aria-valuetext") !== readout.dataset.value && handle.setAttribute("aria-valuetext", readout.dataset.value);
    readout.dataset.value = values[i];
    announce();
    if (mended.has(handle)) return;
    mended.add(handle);
    readout.contentEditable = "false";
    handle.setAttribute("role", "slider");
    handle.setAttribute("aria-label", label.textContent);
    new MutationObserver(announce).observe(handle, { attributeFilter: ["aria-valuetext"] });
    if (track) followThumb(track);
  });
}
