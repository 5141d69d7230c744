// Keeps part of a page's state for when the reader comes back to it, or reloads it.
const returning = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);

export function keepForBack(name, get, set) {
  const key = `stein-back:${location.pathname}:${name}`;
  try {
    const kept = returning && JSON.parse(sessionStorage.getItem(key));
    addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(get())));
    if (kept) set(kept);
  } catch {} // a browser that stores nothing
}
