// Shows what is done, tried and left: in the contents, in each chapter's list and on progress.html.
import * as backup from "./backup.js";
import { element } from "./dom.js";
import { daysLeft } from "./schedule.js";
import * as work from "./work.js";

const all = (selector) => document.querySelectorAll(selector);
const WORDS = { done: "✓ done", tried: "◐ tried", left: "○ left" };

function tally(names) {
  const counts = { done: 0, tried: 0, left: 0 };
  for (const name of names) counts[work.state(name)]++;
  const words = `${counts.done} of ${names.length} exercises done, ${counts.tried} tried, ${counts.left} left`;
  return { ...counts, words };
}

function markContents() {
  const begun = Object.keys(work.everything()).length > 0;
  for (const link of all(".bd-sidenav a")) {
    const names = EXERCISES[link.pathname.match(/chapters\/([\w-]+)(\.html)?$/)?.[1]];
    link.querySelector(".meter")?.remove();
    if (!names || !begun) continue;
    const { done, words } = tally(names);
    const pips = names.map((name) => element("i", { className: work.state(name) }));
    const label = { className: "meter", role: "img", ariaLabel: words, title: words };
    link.append(element("span", label, ...pips, `${done}/${names.length}`));
  }
}

let shown;

function show() {
  // This runs at every key press, and few of those change what it shows.
  const pending = backup.pending();
  const states = JSON.stringify([pending, Object.keys(work.everything()).map((name) => [name, work.state(name)])]);
  if (states === shown) return;
  shown = states;
  markContents();
  for (const node of all(".tally")) {
    node.textContent = tally(EXERCISES[node.dataset.chapter] ?? Object.values(EXERCISES).flat()).words;
  }
  for (const node of all(".exercise-list .state")) {
    node.dataset.state = work.state(node.dataset.of);
    node.textContent = WORDS[node.dataset.state];
  }
  for (const node of all(".backup .pending")) {
    node.textContent = pending ? `Not yet backed up: your work on ${backup.count(pending)}.` : "";
  }
}

work.watch(show);

const review = [...all(".bd-sidenav a")].find((link) => /\/review(\.html)?$/.test(link.pathname));
const badge = review.appendChild(element("span", { className: "due" }));
work.watch((key) => {
  if (key && !key.startsWith("stein-recall")) return;
  const due = CARDS.filter((name) => daysLeft(name) <= 0).length;
  badge.textContent = due ? ` ${due} due` : "";
});

for (const area of all(".backup")) {
  const picker = area.querySelector("input");
  area.querySelector("[name=save]").onclick = backup.save;
  area.querySelector("[name=load]").onclick = () => picker.click();
  picker.onchange = async () => {
    area.querySelector("[role=status]").textContent = await backup.load(picker.files[0]);
    picker.value = "";
  };
}
