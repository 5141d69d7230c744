// Asks recall questions one at a time: a chapter's own, or on the review page those that are due.
import * as kinds from "./answers.js";
import { button, element } from "./dom.js";
import { daysLeft, record } from "./schedule.js";

const deck = document.querySelector(".recall");
const [counter, next, ending] = [".effort", "[name=Next]", ".ending"].map((part) => deck.querySelector(part));
const [cards, reviewing] = [[...deck.querySelectorAll(".question")], "review" in deck.dataset];
const left = (card) => daysLeft(card.dataset.card);
const shuffled = (list) => list.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);
const link = (page, words) => element("a", { href: deck.dataset.root + page }, words);
let queue, place, missed;

// Takes one from each chapter in turn.
function mixed(some) {
  const turns = {};
  const numbered = shuffled(some).map((card) => [(turns[card.dataset.chapter] = (turns[card.dataset.chapter] ?? 0) + 1), card]);
  return numbered.sort(([a], [b]) => a - b).map(([, card]) => card);
}

function ask(card) {
  const others = [...card.children].filter((version) => version !== card.last);
  const el = (card.last = shuffled(others)[0] ?? card.last);
  const [verdict, why, buttons, options] = [".verdict", ".why", ".buttons", "[role=radiogroup]"].map((part) => el.querySelector(part));
  const [known, [Check, forgot]] = [JSON.parse(el.dataset.known), buttons.children];
  const setAnswered = (answered) => {
    why.hidden = next.hidden = !answered;
    buttons.hidden = answered;
    for (const input of el.querySelectorAll("input")) input.disabled = answered;
  };
  function report({ status, heading, message = "" }) {
    verdict.dataset.status = status;
    verdict.replaceChildren(element("strong", {}, `${heading} `), message);
    if (status !== "right" && status !== "wrong") return;
    setAnswered(true);
    verdict.focus();
    record(card.dataset.card, status === "right");
    // A miss is asked once more, after the rest.
    if (status === "wrong" && !missed.has(card)) queue.push(card);
    if (status === "wrong") missed.add(card);
    if (status === "wrong" && reviewing) verdict.append(" This is from ", link(`chapters/${card.dataset.chapter}.html`, card.dataset.title), ".");
  }
  const otherwise = { ...known.otherwise, message: "" };
  kinds[known.kind]({ el, known: { ...known, otherwise }, button: { Check }, report }).set("");
  forgot.onclick = () => report({ status: "wrong", heading: "Here it is." });
  options?.append(...shuffled([...options.children]));
  verdict.replaceChildren();
  setAnswered(false);
  el.classList.add("current");
  counter.textContent = missed.has(card) ? "A second try at one that you missed" : `Question ${place + 1} of ${new Set(queue).size}`;
  return el.querySelector("input");
}

function finish() {
  const met = cards.filter((card) => left(card) !== undefined);
  const days = Math.min(...met.map(left));
  const when = days <= 0 ? "today" : days === 1 ? "tomorrow" : `in ${days} days`;
  const asked = new Set(queue).size;
  const score = asked ? `You recalled ${asked - missed.size} of ${asked} at the first try. ` : "Nothing is due today. ";
  const words = !met.length
    ? ["Nothing to review yet. Answer the questions at the end of ", link(`chapters/${cards[0].dataset.chapter}.html#can-you-recall`, "a chapter"), " first."]
    : reviewing
      ? [score, `The next question is due ${when}.`]
      : [score, "These will come back on the ", link("review.html", "review page"), `, starting ${when}.`];
  const soonest = () => mixed(shuffled(met).sort((a, b) => left(a) - left(b)).slice(0, 10));
  const again = button(reviewing ? "Practise anyway" : "Go through them again", () => start(reviewing ? soonest() : cards).focus());
  ending.replaceChildren(element("p", {}, ...words), ...(met.length ? [element("div", { className: "buttons" }, again)] : []));
  counter.textContent = "";
  return ending;
}

// Returns what should have the keyboard.
function show() {
  deck.querySelector(".current")?.classList.remove("current");
  ending.replaceChildren();
  next.hidden = true;
  return queue[place] ? ask(queue[place]) : finish();
}

function start(some) {
  [queue, place, missed] = [[...some], 0, new Set()];
  return show();
}

next.onclick = () => (place++, show().focus());
deck.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches(".verdict") && next.click());
deck.classList.add("live");
start(reviewing ? mixed(cards.filter((card) => left(card) <= 0)) : cards);
