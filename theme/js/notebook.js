// The chapter's notebook, with the student's answers written into it.
import { asMarkdown } from "./derivation.js";
import { saveFile } from "./dom.js";
import * as work from "./work.js";

export const sourceOf = (cell) => [cell.source].flat().join("");

// The source of a cell that began as `starter`, with this answer in it.
export function filled(starter, kind, answer) {
  if (kind === "code") return answer;
  if (kind === "written") return `${starter.split("\n")[0]}\n\n${asMarkdown(answer)}`;
  const isPython = /^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)$/.test(answer);
  return `${starter.split(" = ")[0]} = ${isPython ? answer : JSON.stringify(answer)}`;
}

// A checked answer that earned its tick is the one to hand in. Any later edit follows it, as text.
function withWork(cell, kind) {
  if (!kind) return [cell];
  const { answer, passed } = work.load(cell.metadata.exercise);
  const best = (kind !== "written" && passed) || answer;
  if (!best) return [cell];
  const later = { cell_type: "markdown", id: `${cell.id}-later`, metadata: {} };
  const heading = "Above is the answer that earned your tick. You later changed it to this:";
  const cells = [{ ...cell, source: filled(sourceOf(cell), kind, best) }];
  return answer && answer !== best ? [...cells, { ...later, source: `${heading}\n\n${answer.replace(/^/gm, "    ")}` }] : cells;
}

export async function downloadNotebook(url, kinds) {
  const notebook = await (await fetch(url)).json();
  notebook.cells = notebook.cells.flatMap((cell) => withWork(cell, kinds.get(cell.metadata.exercise)));
  saveFile(url.split("/").at(-1), "application/x-ipynb+json", JSON.stringify(notebook, null, 1));
}
