// All of a student's work as one file, to keep or to load in another browser.
import { saveFile } from "./dom.js";
import * as work from "./work.js";

// When each exercise had last changed, in the newest backup that holds it.
const BACKED_UP = "stein:backup";
const MOST_MEGABYTES = 5;
// What a backup holds besides exercises, and where each is stored. Of two entries, the newer is kept.
const BESIDES = Object.entries({ guesses: "stein-guess:1:", recall: "stein-recall:1:" });

export const count = (n) => `${n} exercise${n === 1 ? "" : "s"}`;

// How many exercises have changed since the last backup.
export function pending() {
  const saved = work.read(BACKED_UP) ?? {};
  return Object.entries(work.everything()).filter(([name, { at }]) => at !== saved[name] && work.state(name) !== "left").length;
}

function noteBackedUp(entries) {
  const times = Object.fromEntries(entries.map(([name, entry]) => [name, entry?.at]));
  work.write(BACKED_UP, { ...work.read(BACKED_UP), ...times });
}

export function save() {
  const today = new Date().toLocaleDateString("sv"); // Sweden writes dates as 2027-01-31
  const besides = BESIDES.map(([part, start]) => [part, Object.fromEntries(work.namesUnder(start).map((name) => [name, work.read(start + name)]))]);
  const content = JSON.stringify({ format: work.FORMAT, exercises: work.everything(), ...Object.fromEntries(besides) }, null, 1);
  saveFile(`stein-work-${today}.json`, "application/json", content);
  noteBackedUp(Object.entries(work.everything()));
}

// Resolves to a sentence that says what happened.
export async function load(file) {
  const refusal = (why) => `${file.name} ${why}. Nothing was changed.`;
  if (file.size > MOST_MEGABYTES * 1e6) return refusal(`is over ${MOST_MEGABYTES} MB, which is too large for a backup`);
  const backup = await file.text().then(JSON.parse).catch(() => null);
  if (backup?.cells) return refusal("is a notebook. Choose a file made by “Save a backup”");
  if (!Number.isInteger(backup?.format) || !(backup.exercises instanceof Object)) {
    return refusal("is damaged, or is not a file made by “Save a backup”");
  }
  if (backup.format > work.FORMAT) return refusal("comes from a newer edition of the book");
  const entries = Object.entries(backup.exercises);
  for (const [name, entry] of entries) work.merge(name, entry);
  const others = BESIDES.flatMap(([part, start]) => Object.entries(backup[part] ?? {}).map(([name, entry]) => [start + name, entry]));
  for (const [key, entry] of others) if (entry?.at > (work.read(key)?.at ?? 0)) work.write(key, entry);
  noteBackedUp(entries);
  if (!work.isStored()) return "This browser will not store your work, so the backup cannot be loaded here.";
  return `Loaded your work on ${count(entries.length)}${others.length ? ", with your guesses and review dates" : ""}. Where there were two answers, the older is under “Your earlier versions” in its exercise.`;
}
