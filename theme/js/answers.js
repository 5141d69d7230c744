// Numbers, choices and written answers. Each sets up its own buttons, and returns how to get and set the
// answer, as code.js does. Every verdict was written, or is computed, by Python.
import { preview } from "./derivation.js";
import * as work from "./work.js";

// The twin of readings() in questions.py, whose patterns it is given, so that numbers need no Python.
export function readings(typed, { pattern, dressing, grouped }) {
  const text = typed.toLowerCase().replace(new RegExp(dressing, "g"), "").replaceAll("−", "-");
  const mark = text.match(grouped)?.[1];
  const matches = [text, ...(mark ? [text.replaceAll(mark, "")] : [])].map((each) => each.match(pattern));
  const values = matches.filter(Boolean).map((match) => {
    const [top, bottom] = [match[1], match[3] ?? "1"].map((part) => Number(part.replace(",", ".")));
    return top / bottom / (match[2] ? 100 : 1);
  });
  return values.filter(Number.isFinite);
}

// These three take an answer, and pass no judgment on it.
export function field({ el, changed }) {
  const input = el.querySelector("input");
  input.oninput = changed;
  return { get: () => input.value, set: (text) => (input.value = text) };
}

export function options({ el, changed }) {
  const radios = [...el.querySelectorAll("input")];
  for (const radio of radios) radio.onchange = changed;
  return {
    get: () => radios.find((radio) => radio.checked)?.value ?? "",
    set: (letter) => radios.forEach((radio) => (radio.checked = radio.value === letter)),
  };
}

export function notes({ el, changed }) {
  const [area, typeset] = el.querySelectorAll("textarea, .preview");
  area.oninput = () => (preview(area.value, typeset), changed());
  return { get: () => area.value, set: (text) => preview((area.value = text), typeset) };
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
  return field({ el, changed });
}

export function choice({ el, known, button, changed, report }) {
  const picked = options({ el, changed });
  button.Check.onclick = () => report(known.verdicts[picked.get()] ?? known.blank);
  return picked;
}

export function written({ el, known, button, changed, report }) {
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
  return notes({ el, changed });
}
