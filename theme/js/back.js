// Keeps part of a page's state for when the reader comes back to it, or reloads it.
const returning = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);

export function keepForBack(name, get, set) {
  const key = `stein-back:${location.pathname}:${name}`;
  const attempt = (action) => {
    try {
      action();
    } catch {} // a browser that stores nothing
  };
  addEventListener("pagehide", () => attempt(() => sessionStorage.setItem(key, JSON.stringify(get()))));
  attempt(() => returning && key in sessionStorage && set(JSON.parse(sessionStorage[key])));
}
