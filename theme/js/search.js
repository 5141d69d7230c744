// Finds passages, and lists the best of them under their pages.
import MiniSearch from "minisearch";
import { button, element } from "./dom.js";
import { WORD, mark, plain } from "./words.js";

const [FIRST_FEW, MOST, SNIPPET] = [3, 300, 220];
const passages = Object.entries(window.steinPassages).flatMap(([page, list]) =>
  list.map(([anchor, heading, text]) => ({ page, title: list[0][2], anchor, heading, text })),
);
const index = new MiniSearch({ fields: ["text"], tokenize: (text) => text.match(WORD) ?? [], processTerm: plain });
index.addAll(passages.map(({ text }, id) => ({ id, text })));

// Every word must be there, or begin a word that is. Spelling is forgiven only if nothing is.
// Earlier chapters count for more, since they explain what later ones only mention.
function find(query) {
  const phrase = plain(query.trim());
  const boostDocument = (id) => (passages[id].page.startsWith("chapters/") ? 6 - (5 * id) / passages.length : 1) * (plain(passages[id].text).includes(phrase) ? 2 : 1);
  const options = { combineWith: "AND", prefix: (word) => word.length > 2, boostDocument };
  const exact = index.search(query, options);
  return exact.length ? exact : index.search(query, { ...options, fuzzy: 0.2 });
}

function result({ id, terms }) {
  const { page, title, anchor, heading, text } = passages[id];
  const first = [...text.matchAll(WORD)].find(([word]) => terms.includes(plain(word))).index;
  const start = first < SNIPPET / 2 ? 0 : text.indexOf(" ", first - SNIPPET / 3) + 1;
  const end = text.indexOf(" ", start + SNIPPET);
  const snippet = element("span", {}, `${start ? "… " : ""}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`);
  mark(snippet, terms);
  const href = `${page}.html?${new URLSearchParams({ find: terms.join(" ") })}#${anchor}`;
  return element("li", {}, element("a", { href }, element("b", {}, heading === title ? "Opening" : heading), snippet));
}

function pageOf(hits) {
  const list = element("ul", {}, ...hits.slice(0, FIRST_FEW).map(result));
  const more = button(`${hits.length - FIRST_FEW} more in this page`, () => {
    more.remove();
    list.append(...hits.slice(FIRST_FEW).map(result));
    list.children[FIRST_FEW].firstChild.focus();
  });
  return element("section", {}, element("h2", {}, passages[hits[0].id].title), list, ...(hits.length > FIRST_FEW ? [more] : []));
}

const input = document.querySelector("article input[name=q]");
const [status, results] = document.querySelector("#search-results").children;

function show() {
  const [hits, pages] = [find(input.value), {}];
  for (const hit of hits.slice(0, MOST)) (pages[passages[hit.id].page] ??= []).push(hit);
  const count = `${hits.length} passage${hits.length === 1 ? "" : "s"}${hits.length > MOST ? `, of which these are the best ${MOST}` : ""}.`;
  status.textContent = hits.length ? count : input.value.trim() && "No passage has all of those words. Try fewer.";
  results.replaceChildren(...Object.values(pages).map(pageOf));
}

input.value = new URLSearchParams(location.search).get("q") ?? "";
input.oninput = show;
input.onchange = () => history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
if (!input.value) input.focus();
show();
