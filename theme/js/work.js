// A student's work, kept in this browser. Each exercise has one entry, under "stein:1:<name>".
// The 1 is the format's version. Every field may be absent:
//   answer   what is in the box now
//   done     whether the exercise has its tick
//   passed   the answer that earned the tick
//   earlier  [{answer, why}], newest first: answers that something other than typing replaced
//   at       when the entry last changed, in milliseconds since 1970
export const FORMAT = 1;
let prefix = `stein:${FORMAT}:`;
const MOST_EARLIER = 20;
// What the browser refused to store lasts as long as the page, and all its scripts can see it.
const unsaved = (window.steinUnsaved ??= new Map());

// Keeps this script's entries apart from the book's, and so out of its progress and backups.
export const keepApart = (name) => (prefix = `stein-${name}:${FORMAT}:`);

export function read(key) {
  try {
    return unsaved.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
  dispatchEvent(Object.assign(new Event("stein-work"), { key }));
}

export const isStored = () => unsaved.size === 0;

const text = (value) => (typeof value === "string" ? value : undefined);

function whole(entry) {
  const { answer, done, passed, earlier, at } = entry ?? {};
  return {
    answer: text(answer),
    done: done === true,
    passed: done === true ? (text(passed) ?? text(answer)) : undefined,
    earlier: [earlier].flat().filter((version) => text(version?.answer)),
    at: Number(at) || 0,
  };
}

export const load = (name) => whole(read(prefix + name));

export function save(name, change) {
  write(prefix + name, { ...load(name), ...change, at: Date.now() });
}

export const erase = (name) => write(prefix + name, null);

export function state(name) {
  const { answer, done, earlier } = load(name);
  return done ? "done" : answer || earlier.length ? "tried" : "left";
}

// The list of earlier versions with these in front, each answer once.
export function keeping(versions, earlier) {
  const all = [...versions, ...earlier].filter(({ answer }) => answer?.trim());
  return all.filter((v, i) => all.findIndex(({ answer }) => answer === v.answer) === i).slice(0, MOST_EARLIER);
}

// The rest of each stored key that begins like this.
export function namesUnder(start) {
  const keys = [...unsaved.keys()];
  try {
    keys.push(...Object.keys(localStorage));
  } catch {} // a browser that stores nothing
  return keys.filter((key) => key.startsWith(start)).map((key) => key.slice(start.length)).sort();
}

export const everything = () => Object.fromEntries(namesUnder(prefix).map((name) => [name, load(name)]));

// Join an entry from elsewhere to ours. The newer answer goes in the box, and the other is kept.
export function merge(name, entry) {
  const [ours, theirs] = [load(name), whole(entry)];
  const [newer, older] = theirs.at >= ours.at || !ours.answer ? [theirs, ours] : [ours, theirs];
  const answer = newer.answer ?? older.answer;
  const why = older === ours ? "before loading" : "file";
  const displaced = [older.answer, older.passed].filter((other) => other !== answer).map((answer) => ({ answer, why }));
  write(prefix + name, {
    answer,
    done: newer.done || older.done,
    passed: newer.passed ?? older.passed,
    earlier: keeping(displaced, [...newer.earlier, ...older.earlier]),
    at: Math.max(ours.at, theirs.at),
  });
}

// Calls back now, and whenever work may have changed: here, in another tab, or while away.
// Given a name, it spares the caller changes to other exercises.
export function watch(update, name) {
  const listen = ({ key }) => (!name || !key || key === prefix + name) && update(key);
  for (const type of ["stein-work", "storage", "pageshow"]) addEventListener(type, listen);
  update();
}
