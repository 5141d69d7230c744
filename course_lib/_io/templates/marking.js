// An answer is an object from the server. What the marker typed and the sheet does not yet hold is
// in `drafts`, where it stays until a save succeeds.
const $ = (id) => document.getElementById(id);
const COLUMNS = ["mark", "comment"];
const LETTERS = "abcd";
const drafts = new Map();
const ticks = new Map();
let questions = [];
let question, answer, shownVersion, pause;
let trouble = "";
let queue = Promise.resolve();

const rounded = (points) => String(Math.round(points * 100) / 100);
const boxes = () => [...$("rubric").querySelectorAll("input")];
const everyAnswer = () => questions.flatMap((q) => q.answers);
const value = (a, column) => drafts.get(a.key)?.typed[column] ?? a[column];
const isChanged = (a) => a.stale && drafts.get(a.key)?.typed.mark === undefined;
const isLeft = (a) => !value(a, "mark").trim() || isChanged(a) || !!drafts.get(a.key)?.error;

async function ask(route, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(route, options).catch(() => {
    throw new Error("stein mark has stopped. Start it again, and use the address that it prints.");
  });
  const reply = await response.json();
  if (!response.ok) throw Object.assign(new Error(reply.error), { sheet: reply.sheet });
  return reply;
}

// One request at a time, so that an older reply cannot undo a newer one.
function inTurn(job) {
  queue = queue.then(job).then(showProgress);
}

function label(select, texts, chosen) {
  select.length = texts.length;
  texts.forEach((text, i) => select[i].text !== text && (select[i].text = text));
  if (select.selectedIndex !== chosen) select.selectedIndex = chosen;
}

function say(id, text) {
  if ($(id).textContent !== text) $(id).textContent = text;
}

function standing(a) {
  if (drafts.get(a.key)?.error) return "not saved";
  if (isChanged(a)) return "changed since it was marked";
  return isLeft(a) ? "to mark" : `marked ${value(a, "mark")}`;
}

function showProgress() {
  const all = everyAnswer();
  const failed = all.filter((a) => drafts.get(a.key)?.error);
  const names = failed.map((a) => a.student).join(", ");
  say("failure", failed.length ? `Not saved for ${names}. ${drafts.get(failed[0].key).error}` : trouble);
  $("failures").hidden = !failed.length && !trouble;
  if (!answer) return;
  const [left, changed] = [all.filter(isLeft).length, all.filter(isChanged).length];
  const count = left ? `${left} of ${all.length} left` : `All ${all.length} marked`;
  say("left", count + (changed ? `, ${changed} changed since marked` : ""));
  const titles = questions.map((q) => `${q.title} (${q.answers.filter(isLeft).length} left)`);
  label($("questions"), titles, questions.indexOf(question));
  const students = question.answers.map((a, i) => `${i + 1}. ${a.student}: ${standing(a)}`);
  label($("students"), students, question.answers.indexOf(answer));
  $("changed").hidden = !isChanged(answer);
  say("saved", drafts.size ? (failed.length ? "" : "Saving…") : answer.mark || answer.comment ? "Saved" : "");
}

function showQuestion() {
  $("question").innerHTML = question.question;
  $("model").innerHTML = question.model;
  $("possible").textContent = rounded(question.possible);
  $("rubric").innerHTML = question.rubric
    .map(({ html, points }, i) => `<label><input type="checkbox"><kbd>${LETTERS[i]}</kbd>${html}<b>${rounded(points)}</b></label>`)
    .join("");
  $("guide").scrollTop = 0;
}

async function showWork() {
  const { key } = answer;
  shownVersion = answer.version;
  $("answer").textContent = $("typed").textContent = "";
  try {
    const work = await ask(`answer/${key}`);
    if (key !== answer.key) return;
    $("answer").innerHTML = work.html;
    $("typed").textContent = work.text;
    shownVersion = work.version;
  } catch (error) {
    if (key === answer.key) $("answer").textContent = error.message;
  }
}

function show(next, focus = true) {
  if (!next) return;
  saveAll();
  const before = question;
  [answer, question] = [next, questions.find((q) => q.answers.includes(next))];
  if (question !== before) showQuestion();
  for (const column of COLUMNS) $(column).value = value(answer, column);
  boxes().forEach((box, i) => (box.checked = !!ticks.get(answer.key)?.[i]));
  $("invalid").hidden = true;
  $("work").scrollTop = 0;
  showWork();
  showProgress();
  if (!focus) return;
  $("mark").focus({ preventScroll: true });
  $("mark").select();
  scrollTo(0, 0);
}

function markIsValid() {
  const text = $("mark").value.trim().replace(",", ".");
  const valid = /^(\d+\.?\d*|\.\d+)?$/.test(text) && Number(text) <= question.possible + 0.00501;
  say("invalid", `Not saved. Give a number from 0 to ${rounded(question.possible)}, or leave it empty.`);
  $("invalid").hidden = valid;
  return valid;
}

function note(column) {
  if (!drafts.has(answer.key)) drafts.set(answer.key, { typed: {}, seen: {} });
  const draft = drafts.get(answer.key);
  if (!(column in draft.typed)) draft.seen[column] = answer[column];
  draft.typed[column] = $(column).value;
  if (column === "mark" || !draft.version) draft.version = shownVersion;
  draft.clashed = false;
  clearTimeout(pause);
  pause = setTimeout(saveAll, 300);
  showProgress();
}

async function save(key) {
  const draft = drafts.get(key);
  if (!draft || draft.clashed) return;
  const typed = { ...draft.typed };
  try {
    const saved = await ask(`answer/${key}`, { ...draft, typed });
    Object.assign(everyAnswer().find((a) => a.key === key), saved);
    draft.error = "";
    for (const column in typed) {
      draft.seen[column] = saved[column];
      if (draft.typed[column] === typed[column]) delete draft.typed[column];
    }
    if (!Object.keys(draft.typed).length) drafts.delete(key);
    if (key === answer.key && answer.version !== shownVersion) showWork();
  } catch (error) {
    draft.error = error.message;
    if (!error.sheet) return;
    const said = Object.entries(error.sheet).map(([column, cell]) => `the ${column} “${cell}”`);
    draft.error = `The sheet was edited elsewhere, and now has ${said.join(" and ")}. Try again to replace that with yours, or reload to keep it.`;
    Object.assign(draft.seen, error.sheet);
    draft.clashed = true;
  }
}

function saveAll() {
  clearTimeout(pause);
  for (const key of drafts.keys()) inTurn(() => save(key));
}

// Take in what a spreadsheet or a regrade has done meanwhile.
async function refresh() {
  let fresh;
  try {
    fresh = (await ask("state")).filter((q) => q.answers.length);
    trouble = "";
  } catch (error) {
    trouble = error.message;
    return;
  }
  questions = fresh;
  const all = everyAnswer();
  for (const key of drafts.keys()) if (!all.some((a) => a.key === key)) drafts.delete(key);
  const same = all.find((a) => a.key === answer?.key);
  if (!same) {
    answer = undefined;
    return show(all.find(isLeft) ?? all[0]);
  }
  for (const column of COLUMNS) {
    if (value(same, column) !== value(answer, column)) $(column).value = value(same, column);
  }
  [answer, question] = [same, questions.find((q) => q.answers.includes(same))];
  if (answer.version !== shownVersion) showWork();
}

function addUp() {
  const ticked = boxes().map((box) => box.checked);
  ticks.set(answer.key, ticked);
  $("mark").value = rounded(question.rubric.reduce((sum, line, i) => sum + line.points * ticked[i], 0));
  $("mark").select();
  markIsValid();
  note("mark");
  saveAll();
}

function goOn() {
  if (!markIsValid()) return $("mark").select();
  if (answer.stale) note("mark");
  const all = everyAnswer();
  const at = all.indexOf(answer);
  show([...all.slice(at + 1), ...all.slice(0, at)].find(isLeft) ?? answer);
}

const step = (by) => show(question.answers[question.answers.indexOf(answer) + by]);
const open = (q, focus) => q && show(q.answers.find(isLeft) ?? q.answers[0], focus);
const page = (by) => $("work").scrollBy(0, by * 0.8 * $("work").clientHeight);
const KEYS = {
  ArrowUp: () => step(-1),
  ArrowDown: () => step(1),
  PageUp: () => page(-1),
  PageDown: () => page(1),
  p: () => open(questions[questions.indexOf(question) - 1]),
  n: () => open(questions[questions.indexOf(question) + 1]),
  ...Object.fromEntries([...LETTERS].map((letter, i) => [letter, () => boxes()[i]?.click()])),
};

const form = document.querySelector("form");
form.onsubmit = (event) => {
  event.preventDefault();
  goOn();
};
form.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const inComment = event.target === $("comment");
  const action = event.key === "Enter" && !event.shiftKey ? goOn : !inComment && (KEYS[event.key] ?? KEYS[event.key.toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  action();
};
$("mark").oninput = () => {
  ticks.delete(answer.key);
  for (const box of boxes()) box.checked = false;
  markIsValid();
  note("mark");
};
$("comment").oninput = () => note("comment");
$("rubric").onchange = addUp;
$("previous").onclick = () => step(-1);
$("next").onclick = () => step(1);
$("students").onchange = (event) => show(question.answers[event.target.selectedIndex], false);
$("questions").onchange = (event) => open(questions[event.target.selectedIndex], false);
$("retry").onclick = () => {
  for (const draft of drafts.values()) draft.clashed = false;
  saveAll();
  inTurn(refresh);
  $("mark").focus();
};
addEventListener("blur", saveAll);
addEventListener("focus", () => {
  saveAll();
  inTurn(refresh);
});
addEventListener("beforeunload", (event) => drafts.size && event.preventDefault());
inTurn(refresh);
