// Brings a chapter's exercises to life.
import * as kinds from "./answers.js";
import * as backup from "./backup.js";
import { setUp } from "./box.js";
import { button, element } from "./dom.js";
import { downloadNotebook } from "./notebook.js";

const PROGRESS = new URL("../../progress.html", document.currentScript.src).href;
let reminded = false;

// Once a visit, when there is something worth keeping.
function remindToBackUp(box) {
  if (reminded) return;
  reminded = true;
  navigator.storage?.persist?.();
  const words = "Your work is only in this browser, and Safari erases it after a week away. ";
  const save = button("Save a backup", () => (backup.save(), note.remove()));
  const note = element("p", { className: "reminder" }, words, save, ", or see ", element("a", { href: PROGRESS }, "your progress"), ".");
  box.after(note);
}

const kindOf = new Map();
for (const el of document.querySelectorAll(".exercise")) {
  const known = JSON.parse(el.dataset.exercise);
  setUp(el, known, kinds[known.kind], { rescue: backup.save, onRight: remindToBackUp });
  kindOf.set(known.name, known.kind);
}

const download = document.querySelector(".take-away [name=notebook]");
download.onclick = () => {
  const failure = document.querySelector(".take-away .failure");
  failure.hidden = true;
  downloadNotebook(download.value, kindOf).catch(() => (failure.hidden = false));
};
