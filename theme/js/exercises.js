// Wires up each exercise on the page. Every verdict was written, or is computed, by Python.
import { createEditor } from "./editor.js";
import * as python from "./python.js";
import * as work from "./work.js";

function readNumber(text, pattern) {
  const match = text.toLowerCase().replace(/\s/g, "").replaceAll("−", "-").match(pattern);
  if (!match) return NaN;
  const [top, bottom] = [match[1], match[3] ?? "1"].map((part) => Number(part.replace(",", ".")));
  return top / bottom / (match[2] ? 100 : 1);
}

function typed(input, changed) {
  input.addEventListener("input", changed);
  return { get: () => input.value, set: (text) => (input.value = text) };
}

// Each kind sets up its own buttons, and returns how to get and set its answer.
const KINDS = {
  number({ el, known, button, changed, report }) {
    const input = el.querySelector("input");
    button.Check.onclick = () => {
      const value = readNumber(input.value, known.pattern);
      const range = known.ranges.find(([low, high]) => low <= value && value <= high);
      const verdict = Number.isFinite(value) ? (range?.[2] ?? known.otherwise) : known.unreadable;
      report(input.value.trim() ? verdict : known.blank);
    };
    input.addEventListener("keydown", (event) => event.key === "Enter" && button.Check.click());
    return typed(input, changed);
  },

  choice({ el, known, button, changed, report }) {
    const radios = [...el.querySelectorAll("input")];
    const get = () => radios.find((radio) => radio.checked)?.value ?? "";
    for (const radio of radios) radio.onchange = changed;
    button.Check.onclick = () => report(known.verdicts[get()] ?? known.blank);
    return { get, set: (letter) => radios.forEach((r) => (r.checked = r.value === letter)) };
  },

  written({ el, known, button, changed, report }) {
    const notes = el.querySelector("textarea");
    button.Compare.onclick = () => {
      if (!notes.value.trim()) return report(known.blank);
      el.querySelector("details:last-of-type").open = true;
      report(["right", "No program marks this one. Compare your reasoning with the solution."]);
    };
    return typed(notes, changed);
  },

  code({ el, known, button, changed, report, say }) {
    const [copy, printed] = el.querySelectorAll(".editor pre, .printed");
    const starter = copy.textContent;
    let beforeReset;
    const editor = createEditor({
      parent: copy.parentNode,
      text: work.load(known.name).answer ?? starter,
      label: `Code for ${known.title}. Shift+Enter checks it. Escape, then Tab, leaves the editor.`,
      onChange() {
        copy.textContent = editor.get();
        button.Reset.textContent = "Reset";
        beforeReset = undefined;
        changed();
      },
      onSubmit: () => button.Check.click(),
    });
    copy.textContent = editor.get();

    let running = false;
    const setRunning = (now) => {
      running = now;
      button.Stop.ariaDisabled = !now;
      button.Run.ariaDisabled = button.Check.ariaDisabled = now;
    };
    async function run(check) {
      if (running) return;
      setRunning(true);
      const source = editor.get();
      const { output, verdict } = await python.run({ name: known.name, source, check }, (step, steps, text) => {
        const box = say(["busy", text]);
        if (steps) box.append(Object.assign(document.createElement("progress"), { value: step, max: steps, ariaLabel: text }));
      });
      setRunning(false);
      printed.textContent = output;
      printed.hidden = !output;
      if (check && source === editor.get()) report(verdict);
      else say(verdict ?? ["blank", output ? "" : "It ran, and printed nothing."]);
    }
    setRunning(false);
    button.Run.onclick = () => run(false);
    button.Check.onclick = () => run(true);
    button.Stop.onclick = () => running && python.stop();
    button.Reset.onclick = () => {
      const [current, restoring] = [editor.get(), beforeReset];
      editor.set(restoring ?? starter);
      if (restoring !== undefined || current === starter) return;
      beforeReset = current;
      button.Reset.textContent = "Undo reset";
    };
    return editor;
  },
};

const exercises = [...document.querySelectorAll(".exercise")];
const kinds = new Map();

function showProgress() {
  const done = exercises.filter((el) => work.load(el.id).done);
  for (const el of exercises) el.querySelector(".done").hidden = !done.includes(el);
  document.querySelector(".tally").textContent = `${done.length} of ${exercises.length} exercises done.`;
}

for (const el of exercises) {
  const known = JSON.parse(el.dataset.exercise);
  const box = el.querySelector(".verdict");
  let restoring = false;
  kinds.set(known.name, known.kind);

  function say([status, text]) {
    box.dataset.status = status;
    box.textContent = text;
    return box;
  }
  function store(done) {
    if (!work.save(known.name, { answer: answer.get(), done })) {
      box.append(" This browser will not store your work. Download the notebook before you leave.");
    }
    showProgress();
  }
  function restore() {
    const saved = work.load(known.name).answer;
    restoring = true;
    if (saved !== undefined && saved !== answer.get()) answer.set(saved);
    restoring = false;
  }
  const answer = KINDS[known.kind]({
    el,
    known,
    say,
    button: Object.fromEntries([...el.querySelectorAll(".buttons button")].map((b) => [b.name, b])),
    changed() {
      if (restoring) return;
      // Advice stays in view while the student acts on it; praise does not outlive the answer.
      if (box.dataset.status === "right" || box.textContent.includes("will not store")) say(["blank", ""]);
      store(false);
    },
    report(verdict) {
      say(verdict);
      store(verdict[0] === "right");
    },
  });
  restore();
  work.onChangeInAnotherTab(known.name, () => (restore(), showProgress()));
}
showProgress();

document.querySelector(".take-away a[download]").onclick = (event) => {
  if (!exercises.some((el) => work.load(el.id).answer)) return;
  event.preventDefault();
  work.downloadNotebook(event.target.href, kinds).catch(() => {
    document.querySelector(".tally").textContent =
      "The notebook could not be fetched. The book must come from a web server to add your work to it.";
  });
};
