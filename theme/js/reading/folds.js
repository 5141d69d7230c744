// Opens the folds that the reader had open, and those that printing needs.
import { keepForBack } from "../back.js";
import { read } from "../work.js";

// The figure above each does this too, but only once it has loaded.
for (const fold of document.querySelectorAll("details.waiting")) fold.open ||= !!read(`stein-guess:1:${fold.dataset.guess}`);

const folds = [...document.querySelectorAll("article details")];
keepForBack(
  "folds",
  () => ({ open: folds.map((fold) => fold.open), top: scrollY }),
  ({ open, top }) => {
    if (open.length !== folds.length) return;
    folds.forEach((fold, i) => (fold.open ||= open[i]));
    addEventListener("load", () => scrollTo({ top, behavior: "instant" }));
  },
);

let opened = [];
addEventListener("beforeprint", () => {
  opened.push(...document.querySelectorAll("details:is(.waiting, .exercise, .sd-dropdown):not([open])"));
  for (const fold of opened) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of opened) fold.open = false;
  opened = [];
});
