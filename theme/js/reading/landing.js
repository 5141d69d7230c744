// Opens whatever hides the place that a link leads to, and marks the words that were searched for.
import { mark } from "../words.js";

function land() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (!target) return;
  const hidden = target.closest("details:not([open])");
  for (let fold = target.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
  if (hidden) target.scrollIntoView({ behavior: "instant" });
  return target;
}

addEventListener("hashchange", land);
const [target, words] = [land(), new URLSearchParams(location.search).get("find")];
if (target && words) {
  const steps = target.closest(".stein-steps");
  if (steps) steps.closest(".stein-slot").dataset.step = [...target.parentNode.children].indexOf(target);
  mark(target, words.split(" "));
  // Figures and fonts above it may still change its place.
  const place = steps?.closest(".stein-slot") ?? target.querySelector("mark") ?? target;
  const show = () => place.scrollIntoView({ block: "center", behavior: "instant" });
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") addEventListener("load", () => document.fonts.ready.then(show));
}
