// Reads a handout, blank or worked on, and writes it again with a student's answers.
// A handout is {code, title, saved, metadata, parts}, with one part for each cell.
import { filled, sourceOf } from "../notebook.js";

const FORMAT = 3;
const MOST_CELLS = 2000;
const MOST_CHARACTERS = 100_000; // in one cell
const ROLES = ["intro", "set-up", "student", "question", "data", "answer", "check"];
const KINDS = ["code", "number", "choice", "written", "problem"];
const ID_LINE = /^student_id\s*=.*/m;
const LITERAL = /^(\w+) *= *(?:"((?:[^"\\\n]|\\.)*)"|'([^'\\\n]*)'|([-+]?[\d.][\d.,e-]*|\.\.\.)) *(?:#.*)?$/;
const MARKER = /^\*\*Your answer to .*/;
const ATTACHED = /\n*!\[[^\]\n]*\]\(attachment:[^)\n]*\)/g;

// Its message completes a sentence that starts with the file's name.
export class Refusal extends Error {}
export const TOO_LARGE = `is over the limit of ${HOMEWORK.mostBytes / 1e6} MB`;

const text = (value) => (typeof value === "string" ? value : "");

function refuseUnlessHandout(notebook, content) {
  const refuse = (why) => {
    throw new Refusal(why);
  };
  if (!content.trim()) refuse("is empty. Download it again");
  if (content.startsWith("PK")) refuse("is a zip file. Unpack it, and open the .ipynb file inside");
  if (/^\s*</.test(content)) refuse("is a web page, perhaps one for signing in. Download the .ipynb file itself, and open that");
  if (notebook?.exercises) refuse("is a backup of your work in the book. Load it on the page “Your progress”");
  if (!Array.isArray(notebook?.cells)) refuse("is damaged, or is not a notebook. A handout's name ends in .ipynb");
  const { stein } = notebook.metadata ?? {};
  if (stein?.format > FORMAT) refuse("comes from a newer edition of the book. Use the address that your instructor gave you, or JupyterLab");
  if (stein?.format !== FORMAT || !notebook.cells.some((cell) => cell?.metadata?.role === "answer")) {
    refuse(
      content.includes("student_id")
        ? "has lost the labels that this page needs, as can happen in Colab. It can still be graded, so finish it there and hand it in. Or open the original handout here, and copy your answers across"
        : "is a notebook, but not a handout for this page. It may be a chapter, or a handout from an earlier edition. Open it in JupyterLab or Colab",
    );
  }
  if (!/^[\w-]+$/.test(text(stein.code)) || !notebook.cells.every((cell) => cell?.cell_type)) refuse("is damaged. Download it again");
  if (notebook.cells.length > MOST_CELLS) refuse(`has over ${MOST_CELLS} cells, which is the limit`);
}

function picturesIn({ attachments }) {
  const found = Object.values(attachments ?? {}).flatMap((formats) => Object.entries(formats ?? {}));
  const pictures = found.filter(([type]) => /^image\/[\w+]+$/.test(type));
  return pictures.map(([type, source]) => `data:${type};base64,${sourceOf({ source }).replace(/\s/g, "")}`);
}

// A cell that the student added, or copied, has the role "added", and is edited like an answer.
function toPart(cell, taken) {
  const { role, exercise, about, kind, letters } = (cell.metadata ??= {});
  const source = sourceOf(cell).replaceAll("\r\n", "\n");
  const part = { type: cell.cell_type, source, metadata: cell.metadata, id: text(cell.id), photos: picturesIn(cell) };
  const words = part.type === "code" ? source : source.replace(ATTACHED, "");
  if (words.length > MOST_CHARACTERS) throw new Refusal(`has a cell of over ${MOST_CHARACTERS.toLocaleString("en")} characters, which is the limit`);
  const name = text(exercise ?? about);
  const key = `${role} ${name}`;
  if (!ROLES.includes(role) || taken.has(key) || (role === "answer" && !KINDS.includes(kind))) {
    let own = `added ${part.id || source}`;
    while (taken.has(own)) own += "+";
    taken.add(own);
    const { role, exercise, about, kind, ...metadata } = cell.metadata;
    return { ...part, source: words, metadata, role: "added", key: own, kind: part.type === "code" ? "code" : "written", starter: "" };
  }
  taken.add(key);
  const variable = name.replaceAll("-", "_");
  const starters = {
    code: HOMEWORK.starters[name] ?? source,
    written: `**Your answer to \`${name}\`:**\n\n${HOMEWORK.placeholder}`,
    choice: `${variable} = ""  # a letter`,
  };
  const starter = starters[kind] ?? `${variable} = ...  # a number`;
  // An answer is graded only in its own type of cell, which a stray key in Jupyter can change.
  if (takesAnswer({ role })) part.type = kind === "written" ? "markdown" : "code";
  return { ...part, source: words, role, key, name, kind, variable, starter, letters: [...(letters ?? "")].map(String) };
}

export function read(content) {
  let notebook;
  try {
    notebook = JSON.parse(content);
  } catch {} // refused below
  refuseUnlessHandout(notebook, content);
  const { code, title, saved } = notebook.metadata.stein;
  const taken = new Set();
  const parts = notebook.cells.map((cell) => toPart(cell, taken));
  if (!taken.has("student ")) parts.unshift(toPart({ cell_type: "code", source: "", metadata: { role: "student" } }, taken));
  return { code, title: text(title) || "Homework", saved: Date.parse(saved) || 0, metadata: notebook.metadata, parts };
}

// The handout just opened, with any cells that only the one already here has, each in its place.
export function joined(opened, kept) {
  const parts = opened.parts.map((part) => ({ ...part, photos: [] }));
  let place = 0;
  for (const part of kept?.parts ?? []) {
    const found = parts.findIndex(({ key }) => key === part.key);
    if (found >= 0) place = found + 1;
    else if (["added", "answer"].includes(part.role)) parts.splice(place++, 0, part);
  }
  return { ...opened, parts };
}

export const takesAnswer = ({ role }) => ["student", "answer", "added"].includes(role);

// In a notebook, a number or a letter may have been worked out by a program.
export const isProgram = ({ variable }, answer) => answer.includes("\n") || answer.startsWith(`${variable} =`);

function literal(line, variable) {
  const [, name, double, single, bare] = line.trim().match(LITERAL) ?? [];
  if (name !== variable) return undefined;
  try {
    return bare === "..." ? "" : (bare ?? single ?? JSON.parse(`"${double}"`));
  } catch {
    return double;
  }
}

// What a cell says, as it would have been typed here, or "" if it has not been touched.
function answerIn(part) {
  const { role, kind, source, starter, variable } = part;
  if (role === "student") return literal(source.match(ID_LINE)?.[0] ?? "", "student_id") ?? "";
  if (source.trim() === starter || !source.trim()) return "";
  if (kind === "written") return source.replace(MARKER, "").replace(HOMEWORK.placeholder, "").trim();
  if (kind === "code" || kind === "problem") return source;
  const value = literal(source, variable);
  const fits = value !== undefined && (kind === "number" || !value || part.letters.includes(value));
  if (fits) return value;
  return isProgram(part, source) ? source : `${source}\n`;
}

export function sourceWith(part, answer) {
  const { role, kind, source, starter } = part;
  if (role === "student") {
    const line = `student_id = ${JSON.stringify(answer.trim())}`;
    return ID_LINE.test(source) ? source.replace(ID_LINE, () => line) : `${line}\n${source}`;
  }
  if (!answer.trim()) return starter;
  if (answer === answerIn(part)) return source;
  if (kind === "problem" || (kind !== "written" && isProgram(part, answer))) return answer;
  return filled(starter, kind, answer).replace(/^\n+/, "");
}

// A cell's answer, as work.js keeps one. If the cell is as this page saved it, its time is known.
export function entryIn(part, saved) {
  const { answer, at } = part.metadata.typed ?? {};
  const untouched = typeof answer === "string" && sourceWith(part, answer).trim() === part.source.trim();
  return untouched ? { answer, at } : { answer: answerIn(part), at: saved };
}

function toCell(part, work) {
  const cell = { cell_type: part.type, id: part.id, metadata: part.metadata, source: part.source };
  if (part.type === "code") Object.assign(cell, { execution_count: null, outputs: [] });
  if (!work) return cell;
  const { answer = "", at, photos } = work;
  cell.source = sourceWith(part, answer);
  cell.metadata = { ...part.metadata, typed: { answer, at } };
  if (photos.length) cell.source = cell.source.replace(HOMEWORK.placeholder, "").trimEnd();
  photos.forEach((photo, i) => {
    const [, type, data] = photo.match(/^data:(.+?);base64,(.*)/);
    const name = `photo-${i + 1}.${type.match(/\/(\w+)/)[1]}`;
    cell.attachments = { ...cell.attachments, [name]: { [type]: data } };
    cell.source += `\n\n![Photo ${i + 1}](attachment:${name})`;
  });
  return cell;
}

// `work` maps each part that takes an answer to {answer, at, photos}.
export function write({ metadata, parts }, work) {
  const cells = parts.map((part) => toCell(part, work.get(part)));
  const ids = new Set();
  for (const cell of cells) {
    while (!cell.id || ids.has(cell.id)) cell.id = Math.random().toString(36).slice(2);
    ids.add(cell.id);
  }
  const stein = { ...metadata.stein, saved: new Date().toISOString() };
  return JSON.stringify({ cells, metadata: { ...metadata, stein }, nbformat: 4, nbformat_minor: 5 }, null, 1);
}
