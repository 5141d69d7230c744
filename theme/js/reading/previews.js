// Shows a term's definition, an equation or a reference beside the link to it.
import { element } from "../dom.js";

const LINKS = 'article a:is([href*="#term-"], [href*="#equation-"], [href*="references.html#"]):not(.number, .headerlink)';
const pages = {};
let current, timer;

// What the link leads to. A book that is opened from a folder cannot read its other pages.
async function content(link) {
  const address = link.href.split("#")[0];
  const fetched = () => fetch(address).then(async (reply) => new DOMParser().parseFromString(await reply.text(), "text/html"));
  const here = link.pathname === location.pathname;
  const page = here ? document : location.protocol !== "file:" && (await (pages[address] ??= fetched()).catch(() => void delete pages[address]));
  const target = page && page.getElementById(decodeURIComponent(link.hash.slice(1)));
  if (!target) return;
  const copy = (target.matches("dt") ? [...target.parentNode.children].find((n) => n.matches("dd") && target.compareDocumentPosition(n) & Node.DOCUMENT_POSITION_FOLLOWING) : target).cloneNode(true);
  for (const node of copy.querySelectorAll(".label, .backrefs")) node.remove();
  for (const node of copy.querySelectorAll("[id]")) node.removeAttribute("id");
  for (const inner of copy.querySelectorAll("a")) inner.href = new URL(inner.getAttribute("href"), address);
  return element("div", { className: target.matches(".equation") ? "equation" : "" }, ...copy.childNodes);
}

function close() {
  clearTimeout(timer);
  current?.link.removeAttribute("aria-describedby");
  current?.box?.remove();
  current = undefined;
}

// Resolves to whether there was anything to show.
async function open(link) {
  close();
  const mine = (current = { link });
  const shown = await content(link);
  if (!shown || current !== mine) return !!shown;
  const onward = element("a", { href: link.href, className: "onward", tabIndex: -1 }, "Go there");
  const box = (mine.box = element("div", { className: "link-preview", id: "link-preview", role: "tooltip" }, shown, onward));
  box.onpointerenter = () => clearTimeout(timer);
  box.onpointerleave = leave;
  link.setAttribute("aria-describedby", box.id);
  document.body.append(box);
  const [{ left, top, bottom }, width] = [link.getBoundingClientRect(), document.documentElement.clientWidth];
  const below = bottom + box.offsetHeight + 12 < innerHeight || top < box.offsetHeight + 70;
  box.style.left = `${Math.max(8, Math.min(left - 20, width - box.offsetWidth - 8))}px`;
  box.style.top = `${scrollY + (below ? bottom + 6 : top - box.offsetHeight - 6)}px`;
  return true;
}

function soon(action, delay) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}
const leave = (event) => event.pointerType === "mouse" && soon(() => current?.link.matches(":focus-visible") || close(), 250);

for (const link of document.querySelectorAll(LINKS)) {
  let touched;
  link.removeAttribute("title");
  link.onpointerenter = (event) => event.pointerType === "mouse" && soon(() => current?.link === link || open(link), 200);
  link.onpointerleave = leave;
  link.onfocus = () => link.matches(":focus-visible") && open(link);
  link.onblur = () => link.matches(":hover") || current?.box?.matches(":hover") || soon(close, 250);
  // A finger cannot hover, so its first tap previews and its second follows.
  link.onpointerdown = (event) => (touched = event.pointerType !== "mouse" && current?.link !== link);
  link.onclick = (event) => {
    if (!touched) return;
    touched = false;
    event.preventDefault();
    open(link).then((shown) => shown || location.assign(link.href));
  };
}
addEventListener("pointerdown", ({ target }) => current?.box?.contains(target) || current?.link.contains(target) || close());
addEventListener("keydown", (event) => event.key === "Escape" && close());
for (const type of ["hashchange", "pagehide"]) addEventListener(type, close);
