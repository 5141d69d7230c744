// Handouts and photos are large, so they go in IndexedDB, where they cannot crowd out what is typed.
//   handouts        {code: {title, at}}, where `at` is when it was last opened
//   handout/<code>  the notebook, as handout.js reads it
//   photos/<name>   an answer's photos, as data URLs
import * as idb from "idb-keyval";

const store = idb.createStore("stein-homework", "1");
// What the browser refused to store lasts as long as the page.
const unsaved = new Map();

export const isStored = (key) => (key ? !unsaved.has(key) : !unsaved.size);

export async function get(key) {
  try {
    return unsaved.get(key) ?? (await idb.get(key, store));
  } catch {
    return undefined;
  }
}

export async function update(key, change) {
  try {
    await idb.update(key, (stored) => change(unsaved.get(key) ?? stored), store);
    unsaved.delete(key);
  } catch {
    const stored = await get(key);
    unsaved.set(key, change(unsaved.get(key) ?? stored));
  }
}
