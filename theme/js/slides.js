// Shows one slide at a time, scaled to the window.
const slides = [...document.querySelectorAll(".slide")];
const [previous, counter, next] = document.querySelector("nav").children;
const current = () => Math.min(Math.max(Number(location.hash.slice(1)) || 1, 1), slides.length);
const dark = matchMedia("(prefers-color-scheme: dark)").matches;
document.documentElement.dataset.theme = dark ? "dark" : "light";

function show() {
  const slide = slides[current() - 1];
  for (const other of slides) other.hidden = other !== slide;
  counter.textContent = `${current()} of ${slides.length}`;
  const scale = Math.min((0.92 * innerWidth) / slide.offsetWidth, (innerHeight - 56) / slide.offsetHeight);
  slide.style.scale = Math.min(scale, 2.4);
}

const move = (step) => () => location.replace(`#${Math.min(Math.max(current() + step, 1), slides.length)}`);
previous.addEventListener("click", move(-1));
next.addEventListener("click", move(1));
addEventListener("keydown", (event) => {
  // A control keeps its arrow keys. Page Up and Page Down, which clickers send, always turn.
  const inControl = event.target.closest(".stein-controls, .stein-handles, input");
  const step = { PageDown: 1, PageUp: -1, ...(inControl ? {} : { ArrowRight: 1, ArrowLeft: -1 }) }[event.key];
  if (!step || event.altKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation();
  move(step)();
}, true);
addEventListener("hashchange", show);
addEventListener("resize", show);
const resized = new ResizeObserver(show); // as a figure does once it has its guess
for (const slide of slides) resized.observe(slide);
show();
