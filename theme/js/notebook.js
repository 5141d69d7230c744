// The chapter's notebook, with the student's answers written into it.
import { asMarkdown } from "./derivation.js";
import { saveFile } from "./dom.js";
import * as work from "./work.js";

function filled(cell, kind, answer) {
  const starter = [cell.source].flat().join("");
  if (kind === "code") return answer;
  if (kind === "written") return `${starter.split("\n")[0]}\n\n${asMarkdown(answer)}`;
  const isPython = /^-?((0|[1-9]\d*)(\.\d+)?|\.\d+)$/.test(answer);
  return `${starter.split(" = ")[0]} = ${isPython ? answer : JSON.stringify(answer)}`;
}

export async function downloadNotebook(url, kinds) {
  const notebook = await (await fetch(url)).json();
  for (const cell of notebook.cells) {
    const name = cell.metadata.exercise;
    const answer = name && work.load(name).answer;
    if (answer) cell.source = filled(cell, kinds.get(name), answer);
  }
  saveFile(url.split("/").at(-1), "application/x-ipynb+json", JSON.stringify(notebook, null, 1));
}
