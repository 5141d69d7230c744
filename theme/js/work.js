// A student's work: kept in this browser, and written into the chapter's notebook on request.
// Each exercise has one entry, {answer, done}, under "stein:1:<name>". The 1 is the format's version.
const key = (name) => `stein:1:${name}`;
const unsaved = new Map();

export function load(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(key(name))) ?? {};
  } catch {
    return {};
  }
}

// Returns false if the browser refuses, in which case the work lasts only as long as the page.
export function save(name, work) {
  try {
    localStorage.setItem(key(name), JSON.stringify(work));
    unsaved.delete(name);
    return true;
  } catch {
    unsaved.set(name, work);
    return false;
  }
}

export function onChangeInAnotherTab(name, update) {
  addEventListener("storage", (event) => event.key === key(name) && update());
}

function filled(cell, kind, answer) {
  const starter = [cell.source].flat().join("");
  if (kind === "code") return answer;
  if (kind === "written") return `${starter.split("\n")[0]}\n\n${answer}`;
  const isPython = /^-?(0|[1-9]\d*)?\.?\d+$/.test(answer) && !/^-?0\d/.test(answer);
  return `${starter.split(" = ")[0]} = ${isPython ? answer : JSON.stringify(answer)}`;
}

export async function downloadNotebook(url, kinds) {
  const notebook = await (await fetch(url)).json();
  for (const cell of notebook.cells) {
    const name = cell.metadata.exercise;
    const { answer } = name ? load(name) : {};
    if (answer) cell.source = filled(cell, kinds.get(name), answer);
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
  link.download = url.split("/").at(-1);
  link.click();
}
