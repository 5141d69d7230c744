// homework.html: opens a handout from a file, a link or this browser, and joins its work to ours.
import { button, element } from "./dom.js";
import { entryIn, joined, read, Refusal, takesAnswer, TOO_LARGE } from "./homework/handout.js";
import { addPhotos, erasePhotos } from "./homework/photos.js";
import { handIn, saveAsFile } from "./homework/saving.js";
import { answerTo, idOf, layOut, nameOf, studentPart, titleOf } from "./homework/sheet.js";
import * as shelf from "./homework/shelf.js";
import * as work from "./work.js";

const PATIENCE = 30; // seconds
const [picker, notice, others, sheet] = ["input", ".notice", ".others", ".sheet"].map((s) => document.querySelector(`.homework ${s}`));
work.keepApart("homework");

// The handouts in this browser, as [code, {title}], the last one opened first.
const opened = async () => Object.entries((await shelf.get("handouts")) ?? {}).sort(([, a], [, b]) => b.at - a.at);

async function listOthers(current) {
  const rest = (await opened()).filter(([code]) => code !== current);
  const item = ([code, { title, at }]) => element("li", {}, button(title, () => reopen(code)), `, opened ${new Date(at).toLocaleDateString()}`);
  others.hidden = !rest.length;
  others.querySelector("ul").replaceChildren(...rest.map(item));
}

async function show(handout, news = []) {
  const { code, title } = handout;
  const [ending, save] = handIn(handout);
  await shelf.update("handouts", (all) => ({ ...all, [code]: { title, at: Date.now() } }));
  await listOthers(code);
  sheet.replaceChildren(...layOut(handout, save), ending);
  if (!shelf.isStored(`handout/${code}`)) news.push("This browser will not store the handout. Save your file before you leave, and open it to carry on.");
  notice.textContent = news.join("\n");
  // A reload brings back this tab's handout, whatever other tabs have opened since.
  history.replaceState(null, "", `?open=${code}`);
}

async function reopen(code) {
  const handout = await shelf.get(`handout/${code}`);
  if (!handout) return listOthers();
  takeIn(handout, (part) => work.load(nameOf(handout, part)).answer === undefined);
  await show(handout);
}

// Joins a file's answers to those here, and says where the two differed.
function takeIn(handout, wanted = () => true) {
  const [taken, left] = [[], []];
  for (const part of handout.parts.filter(takesAnswer).filter(wanted)) {
    const [ours, theirs] = [answerTo(handout, part), entryIn(part, handout.saved)];
    if (!theirs.answer || theirs.answer === ours) continue;
    work.merge(nameOf(handout, part), theirs);
    if (ours) (answerTo(handout, part) === ours ? left : taken).push(titleOf(handout, part));
  }
  const sentence = (titles, start, other) =>
    titles.length ? [`${start}: ${titles.join("; ")}. ${other} under “Your earlier versions”.`] : [];
  return [
    ...sentence(taken, "The file's answer has replaced the one here for", "What was here is"),
    ...sentence(left, "Your answer here may be newer than the file's, so it stays for", "The file's is"),
  ];
}

async function open(name, file) {
  let handout;
  try {
    if (file.size > HOMEWORK.mostBytes) throw new Refusal(TOO_LARGE);
    handout = read(await file.text());
  } catch (error) {
    notice.textContent = `${name} ${error instanceof Refusal ? error.message : "is damaged, or could not be read"}. Nothing was changed.`;
    return;
  }
  const kept = await shelf.get(`handout/${handout.code}`);
  const [ours, theirs] = [kept && idOf(kept), entryIn(studentPart(handout)).answer.trim()];
  if (!ours || !theirs || ours.toLowerCase() === theirs.toLowerCase()) return join(handout);
  notice.replaceChildren(
    `${name} has the id ${theirs}, but the work in this browser has the id ${ours}. Nothing was changed. If both are yours, correct the id here and open the file again.`,
    element("div", { className: "buttons" }, button(`Save the work of ${ours} to a file, and start from mine`, () => handOver(kept, handout))),
  );
}

// Two people's work must never be mixed, as it could be on a shared computer.
async function handOver(kept, handout) {
  await saveAsFile(kept);
  for (const part of kept.parts.filter(takesAnswer)) {
    work.erase(nameOf(kept, part));
    await erasePhotos(nameOf(kept, part));
  }
  await shelf.update(`handout/${kept.code}`, () => undefined);
  await join(handout);
}

async function join(handout) {
  const news = takeIn(handout);
  for (const part of handout.parts) if (part.photos.length) await addPhotos(nameOf(handout, part), part.photos);
  await shelf.update(`handout/${handout.code}`, (kept) => joined(handout, kept));
  await show(await shelf.get(`handout/${handout.code}`), news);
  navigator.storage?.persist?.();
}

// Stops just past the limit, however much a server sends.
async function download(url) {
  if (!/^https?:$/.test(new URL(url, location).protocol)) throw new Refusal("it is not a web address");
  const response = await fetch(url, { cache: "no-cache", referrerPolicy: "no-referrer", signal: AbortSignal.timeout(1000 * PATIENCE) });
  if (!response.ok) throw new Refusal(`its server answered ${response.status}`);
  const [reader, chunks] = [response.body.getReader(), []];
  for (let size = 0; size <= HOMEWORK.mostBytes; size += chunks.at(-1).length) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
  }
  reader.cancel();
  return new Blob(chunks);
}

async function follow(url) {
  notice.textContent = "Fetching the handout…";
  await listOthers();
  try {
    await open("The linked file", await download(url));
  } catch (error) {
    const why = error instanceof Refusal ? error.message : "its server is out of reach, or does not let other sites read its files";
    notice.textContent = `The handout could not be fetched: ${why}. Download it from your course's page, then press “Open a handout or saved file”.`;
  }
}

document.querySelector(".homework [name=open]").onclick = () => picker.click();
picker.onchange = async () => {
  const [file] = picker.files;
  if (file) await open(file.name, file);
  picker.value = "";
};
addEventListener("beforeunload", (event) => (work.isStored() && shelf.isStored()) || event.preventDefault());

const query = new URLSearchParams(location.search);
// An address that was pasted in as it stood keeps its own & and +.
const link = location.search.match(/^\?handout=(https?:\/\/.*)/)?.[1] ?? query.get("handout");
if (link) follow(link);
else opened().then(([last]) => reopen(query.get("open") ?? last?.[0]));
