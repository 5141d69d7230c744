// Keeps one exercise's answer, verdict, tick and earlier versions in step with the stored work.
import { button, element } from "./dom.js";
import * as work from "./work.js";

const WHY = {
  passed: "The version that earned your tick",
  reset: "Before you pressed Reset",
  restore: "Before you brought another version back",
  file: "From a file that you loaded",
  "before loading": "Before you loaded a file",
};

// `kind` is one of those in answers.js. `rescue` saves work that the browser will not store.
export function setUp(el, known, kind, { rescue, onRight }) {
  const [box, evidence, warning, versions] = [".verdict", ".evidence", ".unstored", ".versions"].map((s) => el.querySelector(s));
  let said = { status: "blank" }; // the last verdict, with the answer that it was about
  let drawn;
  let following = false;

  // Advice stays in view while the student acts on it, but as advice about the earlier answer.
  function current() {
    if (said.about === undefined || said.about === answer.get()) return said;
    return said.status === "right" ? { status: "blank" } : { ...said, status: "stale", heading: "Before your edit:" };
  }

  function drawVerdict() {
    const { status, heading, message, share, retry, example, picture } = current();
    const look = JSON.stringify([status, message, example, !!retry]);
    if (look !== drawn) {
      drawn = look;
      box.dataset.status = status;
      box.replaceChildren(...[heading && element("strong", {}, `${heading} `), message].filter(Boolean));
      if (retry) box.append(" ", button("Try again", retry));
      if (share !== undefined) box.append(element("progress", { ariaLabel: message }));
      evidence.replaceChildren();
      if (example) {
        const add = () => answer.set(`${answer.get().trimEnd()}\n\n${example}\n`);
        evidence.append(element("pre", { tabIndex: 0 }, example), button("Add this trial to my code", add));
      }
      if (picture?.startsWith("data:image/svg")) {
        evidence.prepend(element("img", { src: picture, width: 320, height: 172, alt: "Your numbers beside the expected ones" }));
      }
    }
    if (share !== undefined) box.querySelector("progress").value = share;
  }

  function drawVersions({ passed, earlier }) {
    const others = work.keeping([{ answer: passed, why: "passed" }], earlier).filter((v) => v.answer !== answer.get());
    const look = JSON.stringify(others);
    if (look === versions.dataset.look) return;
    versions.dataset.look = look;
    versions.hidden = !others.length;
    versions.querySelector("div").replaceChildren(
      ...others.flatMap(({ answer, why }) => [
        element("p", {}, `${WHY[why] ?? "An earlier version"}: `, button("Bring it back", () => replace(answer, "restore"))),
        element("pre", {}, answer),
      ]),
    );
  }

  function refresh() {
    const entry = work.load(known.name);
    following = true;
    if (entry.answer !== undefined && entry.answer !== answer.get()) answer.set(entry.answer);
    following = false;
    el.querySelector(".done").hidden = !entry.done;
    warning.hidden = work.isStored() || entry.answer === undefined;
    answer.refresh?.();
    drawVerdict();
    drawVersions(entry);
  }

  function say(verdict) {
    said = verdict;
    answer.refresh?.();
    drawVerdict();
  }

  function replace(text, why) {
    const displaced = [{ answer: answer.get(), why }].filter((version) => version.answer !== answer.starter);
    work.save(known.name, { answer: text, earlier: work.keeping(displaced, work.load(known.name).earlier) });
  }

  const answer = kind({
    el,
    known,
    say,
    replace,
    button: Object.fromEntries([...el.querySelectorAll("button[name]")].map((b) => [b.name, b])),
    changed: () => following || work.save(known.name, { answer: answer.get() }),
    report(verdict) {
      say({ ...verdict, about: answer.get() });
      if (verdict.status !== "right") return;
      work.save(known.name, { answer: answer.get(), done: true, passed: answer.get() });
      onRight?.(evidence);
    },
  });
  warning.querySelector("button").onclick = rescue;
  work.watch(refresh, known.name);
}
