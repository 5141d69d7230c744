// The one file to hand in, and what a student should know before saving it.
import { button, element, saveFile } from "../dom.js";
import * as work from "../work.js";
import { isProgram, takesAnswer, TOO_LARGE, write } from "./handout.js";
import { photosOf } from "./photos.js";
import { idOf, isUnreadable, nameOf, placeOf, template, titleOf } from "./sheet.js";

async function workOn(handout) {
  const entry = async (name) => ({ ...work.load(name), photos: await photosOf(name) });
  return new Map(await Promise.all(handout.parts.filter(takesAnswer).map(async (part) => [part, await entry(nameOf(handout, part))])));
}

function gap(part, { answer = "", passed, photos }) {
  const text = answer.trim();
  if (part.role === "added") return "";
  if (part.role === "student") return text ? "" : "is missing, and your data depend on it";
  if (!(text || photos.length) || text === part.starter) return "is not answered";
  if (passed && passed !== answer) return "has changed since it passed Check";
  if (part.kind === "code" && !passed && text.includes(`return "${HOMEWORK.unwritten}"`)) return "is not finished";
  if (part.kind === "problem" && text.split("\n").some((line) => line.startsWith(`${part.variable} = ...`))) return "is not finished";
  return part.kind === "number" && !isProgram(part, answer) && isUnreadable(answer) ? "cannot be read as a number" : "";
}

const fileSafe = (text) => [...text.replace(/[^\p{L}\p{M}\p{N}@.]+/gu, "-")].slice(0, 40).join("").replace(/^[-.]+|[-.]+$/g, "");

export async function saveAsFile(handout) {
  const name = `${fileSafe(handout.title) || "homework"}_${fileSafe(idOf(handout)) || "no-id"}.ipynb`;
  const file = new Blob([write(handout, await workOn(handout))]);
  saveFile(name, "application/x-ipynb+json", file);
  return [name, file];
}

// The page's last section, and a function that saves at once, whatever is missing.
export function handIn(handout) {
  const el = template("hand-in");
  const notice = el.querySelector(".notice");

  async function save() {
    const [name, file] = await saveAsFile(handout);
    notice.textContent =
      file.size > HOMEWORK.mostBytes
        ? `${name} ${TOO_LARGE}, so it cannot be graded. Remove some photos, and save again.`
        : `Saved ${name} with your downloads. Now hand it in, the way that your instructor asks.`;
  }

  el.querySelector("button").onclick = async () => {
    const gaps = [...(await workOn(handout))].map(([part, entry]) => [part, gap(part, entry)]).filter(([, words]) => words);
    if (!gaps.length) return save();
    const item = ([part, words]) => element("li", {}, element("a", { href: `#${placeOf(handout, part)}` }, titleOf(handout, part)), ` ${words}.`);
    const anyway = element("div", { className: "buttons" }, button("Save it anyway", save));
    notice.replaceChildren(element("p", {}, "Not saved yet:"), element("ul", {}, ...gaps.map(item)), anyway);
    notice.scrollIntoView({ block: "nearest" });
  };
  // What it said no longer holds once the work changes.
  work.watch(() => notice.replaceChildren());
  return [el, save];
}
