// A formula or table that is too wide, even once it has wrapped, is set smaller.
const SMALLEST = 0.68;

function fit(holder) {
  holder.style.fontSize = "";
  let scale = 1;
  while (holder.scrollWidth > holder.clientWidth && scale > SMALLEST) {
    scale = Math.max(SMALLEST, (0.99 * scale * holder.clientWidth) / holder.scrollWidth);
    holder.style.fontSize = `${scale}em`;
  }
  // Whatever still scrolls sideways must be within reach of the keyboard.
  if (holder.scrollWidth > holder.clientWidth) holder.tabIndex = 0;
}

const widths = new WeakMap();
const resized = new ResizeObserver((entries) => {
  const changed = entries.filter(({ target, contentRect }) => widths.get(target) !== contentRect.width);
  for (const { target, contentRect } of changed) widths.set(target, contentRect.width);
  requestAnimationFrame(() => changed.forEach(({ target }) => fit(target)));
});
for (const table of document.querySelectorAll(".text_html table")) table.closest(".text_html").classList.add("table-holder");
const holders = document.querySelectorAll(".formula, .pst-scrollable-table-container, .table-holder");
for (const holder of holders) resized.observe(holder);
document.fonts.addEventListener("loadingdone", () => holders.forEach(fit));

for (const printed of document.querySelectorAll(".printed")) printed.tabIndex = 0;
