// Brings a chapter's exercises to life.
import * as kinds from "./answers.js";
import * as backup from "./backup.js";
import { setUp } from "./box.js";
import { button, element } from "./dom.js";
import { downloadNotebook } from "./notebook.js";
import * as work from "./work.js";

const PROGRESS = new URL("../../progress.html", document.currentScript.src).href;
const EDITOR = new URL("code.js", document.currentScript.src).href;
const UNFOLD = "stein:unfold";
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

let fetching;
const fetchEditor = () =>
  (fetching ??= new Promise((onload, onerror) => document.head.append(element("script", { src: EDITOR, onload, onerror }))));

const kindOf = new Map();
const boxes = document.querySelectorAll(".exercise");
for (const el of boxes) {
  const known = JSON.parse(el.dataset.exercise);
  const options = { rescue: backup.save, onRight: remindToBackUp };
  kindOf.set(known.name, known.kind);
  el.open ||= work.state(known.name) !== "left" || work.read(UNFOLD) === true;
  if (known.kind !== "code") {
    setUp(el, known, kinds[known.kind], options);
    continue;
  }
  let started;
  el.ontoggle = async () => {
    if (started || !el.open) return;
    started = true;
    try {
      await fetchEditor();
    } catch {
      fetching = started = undefined;
      el.querySelector(".verdict").textContent = "The editor could not be fetched. Close this exercise and open it again.";
      return;
    }
    setUp(el, known, window.steinCode, options);
  };
  el.ontoggle();
}

const unfold = document.querySelector(".take-away [name=unfold]");
unfold.checked = work.read(UNFOLD) === true;
unfold.onchange = () => {
  work.write(UNFOLD, unfold.checked);
  for (const el of boxes) el.open = unfold.checked;
};

const download = document.querySelector(".take-away [name=notebook]");
download.onclick = () => {
  const failure = document.querySelector(".take-away .failure");
  failure.hidden = true;
  downloadNotebook(download.value, kindOf).catch(() => (failure.hidden = false));
};
