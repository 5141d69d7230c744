// Lays a handout out in the book's own boxes.
import { field, notes, options, readings } from "../answers.js";
import { code } from "../code.js";
import { setUp } from "../box.js";
import { element } from "../dom.js";
import * as python from "../python.js";
import * as work from "../work.js";
import { isProgram, sourceWith, takesAnswer } from "./handout.js";
import { takePhotos } from "./photos.js";
import { prose } from "./prose.js";

const NEEDS_ID = "Your data depend on your student id. Give it first, at the top of the page.";

export const template = (name) => element("div", { innerHTML: HOMEWORK.parts[name] }).firstChild;

// What a part's work is stored under. The id is no part of it, so changing the id loses nothing.
export const nameOf = (handout, part) => `${handout.code}/${part.key}`;
export const answerTo = (handout, part) => work.load(nameOf(handout, part)).answer ?? "";
export const studentPart = (handout) => handout.parts.find(({ role }) => role === "student");
export const idOf = (handout) => answerTo(handout, studentPart(handout)).trim();

export function titleOf({ parts }, { role, name }) {
  if (role !== "answer") return role === "student" ? "Your student id" : "A cell that you added";
  const question = parts.find((part) => part.role === "question" && part.name === name);
  return question?.source.match(/^#+ (?:Exercise: )?(.+)/m)?.[1] ?? name;
}

export const isUnreadable = (text) => text.trim() && !readings(text, HOMEWORK.reading).length;

const KINDS = {
  student(tools) {
    const input = tools.el.querySelector("input");
    let last;
    input.onfocus = () => (last = input.value.trim());
    input.onchange = () => {
      const message = "Your answers are kept. Your data depend on your id, so run each problem again, and redo any number that you typed in.";
      if (last && last !== input.value.trim()) tools.say({ status: "blank", message });
    };
    return field(tools);
  },
  number(tools) {
    const input = tools.el.querySelector("input");
    input.onchange = () => tools.say(isUnreadable(input.value) ? { ...HOMEWORK.reading.unreadable, heading: "" } : { status: "blank" });
    input.addEventListener("input", () => isUnreadable(input.value) || input.onchange());
    return field(tools);
  },
  choice(tools) {
    const { name, letters } = tools.known;
    const option = (value) => element("label", {}, element("input", { type: "radio", name, value }), `(${value})`);
    tools.el.querySelector("[role=radiogroup]").append(...letters.map(option));
    return options(tools);
  },
  written: (tools) => (takePhotos(tools), notes(tools)),
  code: (tools) => code(tools, tools.known.request),
  problem(tools) {
    const { known, button, say } = tools;
    const editor = code(tools, known.request);
    const run = button.Run.onclick;
    button.Run.onclick = () => (known.hasData && !idOf(known.handout) ? say({ status: "error", message: NEEDS_ID }) : run());
    work.watch(() => queueMicrotask(() => say({ status: "blank" })), nameOf(known.handout, studentPart(known.handout)));
    return editor;
  },
};

// The cells that run with this one: its own question's, the set-up, the id, earlier added ones,
// and the earlier answers that any of those use.
function around(handout, part) {
  const { parts } = handout;
  const place = parts.indexOf(part);
  const start = parts.findLastIndex(({ role }, i) => role === "question" && i < place);
  const next = parts.findIndex(({ role }, i) => role === "question" && i > place);
  const end = part.role === "answer" ? (next < 0 ? parts.length : next) : place;
  const runs = ({ type, role }, i) =>
    type === "code" && (["set-up", "student", "added"].includes(role) || (i > start && role !== "check"));
  const source = (other) => (takesAnswer(other) ? sourceWith(other, answerTo(handout, other)) : other.source);
  const after = parts.filter((other, i) => place < i && i < end && runs(other, i)).map(source);
  const before = [];
  for (let i = place - 1; i >= 0; i--) {
    const { role, type, variable } = parts[i];
    const used = () => [...before, source(part), ...after].some((text) => text.split(/\W+/).includes(variable));
    if (runs(parts[i], i) || (role === "answer" && type === "code" && used())) before.unshift(source(parts[i]));
  }
  return { before, after };
}

function dataBox(handout, part) {
  const el = template("data");
  const printed = el.querySelector("pre");
  el.querySelector("button").onclick = async () => {
    const id = idOf(handout);
    if (!id) return (printed.textContent = NEEDS_ID);
    let data = "";
    const verdict = await python.run(
      { name: part.name, source: part.source, check: false, ...around(handout, part) },
      { onProgress: ({ message }) => (printed.textContent = message), onPrint: (text) => (data += text) },
    );
    printed.textContent = id === idOf(handout) ? data + (verdict?.message ?? "") : "";
  };
  work.watch(() => printed.replaceChildren(), nameOf(handout, studentPart(handout)));
  return el;
}

function answerBox(handout, part, rescue) {
  const [name, title] = [nameOf(handout, part), titleOf(handout, part)];
  const added = part.role === "added";
  const computed = added ? part.kind === "code" : ["number", "choice"].includes(part.kind) && isProgram(part, answerTo(handout, part));
  const kind = part.role === "student" ? "student" : computed ? "problem" : part.kind;
  const el = template(kind);
  el.querySelector(".editor pre")?.append(part.starter);
  el.querySelector(".verdict").before(element("p", { className: "done" }, "✓ An answer of yours has passed Check."));
  el.querySelector(".unstored button").textContent = "save the file";
  if (kind !== "student") el.querySelector("input[type=text], textarea, [role=radiogroup]")?.setAttribute("aria-label", `Your answer to ${title}`);
  if (added) el.prepend(element("p", { className: "effort added" }, `${title}. It is handed in too.`));
  const request = (answer) => ({
    name: part.name ?? "",
    source: answer.trim() ? sourceWith(part, answer) : "",
    variable: kind === "problem" ? part.variable : "",
    ...around(handout, part),
  });
  setUp(el, { name, title, handout, request, letters: part.letters, hasData: part.kind === "problem" }, KINDS[kind], { rescue });
  return Object.assign(el, { id: placeOf(handout, part) });
}

export const placeOf = (handout, part) => `part-${handout.parts.indexOf(part)}`;

export function layOut(handout, rescue) {
  const nodes = handout.parts.some(({ role }) => role === "intro") ? [] : [element("h2", {}, handout.title)];
  let section;
  const open = (properties) => nodes.push((section = element("div", { className: "exercise", ...properties })));
  for (const part of handout.parts) {
    if (part.role === "intro") nodes.push(prose(part.source, { maths: false }));
    else if (part.role === "student") nodes.push(answerBox(handout, part, rescue));
    else if (!["set-up", "check"].includes(part.role)) {
      if (part.role === "question") open({ id: part.name && `exercise-${part.name}` });
      else if (!section) open();
      section.append(part.role === "question" ? prose(part.source) : part.role === "data" ? dataBox(handout, part) : answerBox(handout, part, rescue));
    }
  }
  return nodes;
}
