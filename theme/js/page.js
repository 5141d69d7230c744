// What every page does for its reader.
import "./reading/fitting.js";
import "./reading/folds.js";
import "./reading/landing.js";
import "./reading/previews.js";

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

// A phone's contents cover the page, so they must close before it moves.
for (const dialog of document.querySelectorAll("#pst-primary-sidebar-modal, #pst-secondary-sidebar-modal")) {
  dialog.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link?.pathname !== location.pathname) return;
    event.preventDefault();
    dialog.addEventListener("close", () => location.assign(link.href), { once: true });
    dialog.close();
  });
}

// A browser brings a control into view, but not the numbers that it changes.
addEventListener("focusin", ({ target }) => {
  const figure = target.matches?.(":focus-visible:not(input[type=text])") && target.closest(".stein-figure");
  if (!figure) return;
  requestAnimationFrame(() => {
    for (const node of [figure, target]) node.scrollIntoView({ block: "nearest", behavior: "instant" });
  });
});
