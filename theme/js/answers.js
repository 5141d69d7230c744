// The four kinds of answer. Each sets up its own buttons, and returns how to get and set the answer.
// Every verdict was written, or is computed, by Python.
import { preview } from "./derivation.js";
import { createEditor } from "./editor.js";
import * as python from "./python.js";
import * as work from "./work.js";

// The twin of readings() in questions.py, whose patterns it is given, so that numbers need no Python.
function readings(typed, { pattern, dressing, grouped }) {
  const text = typed.toLowerCase().replace(new RegExp(dressing, "g"), "").replaceAll("−", "-");
  const mark = text.match(grouped)?.[1];
  const matches = [text, ...(mark ? [text.replaceAll(mark, "")] : [])].map((each) => each.match(pattern));
  const values = matches.filter(Boolean).map((match) => {
    const [top, bottom] = [match[1], match[3] ?? "1"].map((part) => Number(part.replace(",", ".")));
    return top / bottom / (match[2] ? 100 : 1);
  });
  return values.filter(Number.isFinite);
}

export function number({ el, known, button, changed, report }) {
  const input = el.querySelector("input");
  button.Check.onclick = () => {
    const values = readings(input.value, known);
    const range = known.ranges.find(([low, high]) => values.some((value) => low <= value && value <= high));
    const verdict = range?.[2] ?? (values.length ? known.otherwise : known.unreadable);
    report(input.value.trim() ? verdict : known.blank);
  };
  input.onkeydown = (event) => void (event.key === "Enter" && button.Check.click());
  input.oninput = changed;
  return { get: () => input.value, set: (text) => (input.value = text) };
}

export function choice({ el, known, button, changed, report }) {
  const radios = [...el.querySelectorAll("input")];
  const get = () => radios.find((radio) => radio.checked)?.value ?? "";
  for (const radio of radios) radio.onchange = changed;
  button.Check.onclick = () => report(known.verdicts[get()] ?? known.blank);
  return { get, set: (letter) => radios.forEach((radio) => (radio.checked = radio.value === letter)) };
}

export function written({ el, known, button, changed, report }) {
  const [notes, typeset] = el.querySelectorAll("textarea, .preview");
  button.Compare.onclick = () => {
    const solution = button.Agrees.closest("details");
    solution.open = true;
    solution.querySelector("summary").focus();
  };
  button.Agrees.onclick = () => report({ status: "right", message: "Ticked, by your own judgment." });
  button.Differs.onclick = () => {
    work.save(known.name, { done: false, passed: undefined });
    report({ status: "blank", message: "Find the first step where the two part ways, and try again from there." });
  };
  notes.oninput = () => (preview(notes.value, typeset), changed());
  return { get: () => notes.value, set: (text) => preview((notes.value = text), typeset) };
}

export function code({ el, known, button, changed, report, say, replace }) {
  const [copy, printed] = el.querySelectorAll(".editor pre, .printed");
  const starter = copy.textContent;
  const editor = createEditor({
    parent: copy.parentNode,
    text: work.load(known.name).answer ?? starter,
    label: `Code for ${known.title}. Shift+Enter checks it. Escape, then Tab, leaves the editor.`,
    onChange: changed,
    onSubmit: () => button.Check.click(),
  });
  addEventListener("beforeprint", () => (copy.textContent = editor.get()));
  copy.parentNode.addEventListener("focusin", python.preload);

  let running = false;
  let ran;
  const setRunning = (now) => {
    running = now;
    button.Stop.ariaDisabled = !now;
    button.Run.ariaDisabled = button.Check.ariaDisabled = now;
  };
  async function run(check) {
    if (running) return;
    setRunning(true);
    const source = (ran = editor.get());
    printed.textContent = "";
    const verdict = await python.run(
      { name: known.name, source, check },
      { onProgress: (progress) => say({ status: "busy", ...progress }), onPrint: (text) => printed.append(text) },
    );
    setRunning(false);
    if (verdict?.retry) say({ ...verdict, retry: () => run(check) });
    else if (source !== editor.get()) say({ status: "blank", message: "The code changed while it ran. Try it again." });
    else if (verdict) report(verdict);
    else say({ status: "blank", message: printed.textContent ? "" : "It ran, and printed nothing. To see a value, print() it." });
  }
  setRunning(false);
  button.Run.onclick = () => run(false);
  button.Check.onclick = () => run(true);
  button.Stop.onclick = () => running && python.stop();
  for (const [key, more] of [[button.Indent, true], [button.Unindent, false]]) {
    key.onmousedown = (event) => event.preventDefault(); // or a phone would put its keyboard away
    key.onclick = () => editor.indent(more);
  }

  const beforeReset = () => editor.get() === starter && work.load(known.name).earlier.find(({ why }) => why === "reset");
  button.Reset.onclick = () => replace(beforeReset()?.answer ?? starter, "reset");
  return {
    ...editor,
    starter,
    refresh() {
      printed.classList.toggle("stale", ran !== editor.get());
      button.Reset.textContent = beforeReset() ? "Undo reset" : "Reset";
    },
  };
}
