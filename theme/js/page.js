// Whatever scrolls sideways must be within reach of the keyboard.
const wide = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const scrolls = target.scrollWidth > target.clientWidth || target.matches(".printed");
    if (scrolls) target.tabIndex = 0;
  }
});
for (const node of document.querySelectorAll(".formula, pre:not(.editor pre), .highlight, dt.sig")) {
  wide.observe(node);
}

// The theme names these something other than what they say, which defeats voice control.
for (const node of document.querySelectorAll("details.hide > summary, .search-button-field")) {
  node.removeAttribute("aria-label");
}
for (const node of document.querySelectorAll(".citation")) node.role = "listitem";

for (const [selector, name] of [
  [".primary-toggle", "Contents of the book"],
  [".secondary-toggle", "Contents of this page"],
]) {
  for (const button of document.querySelectorAll(selector)) button.ariaLabel = name;
}
