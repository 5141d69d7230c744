// Hands a pasted table to Python, and shows what comes back.
import canvas from "../../course_lib/live/js/render.js";
import { element } from "./dom.js";
import * as python from "./python.js";

const page = document.querySelector(".own-numbers");
const [box, choices, verdict, results, slot, copied] = ["textarea", ".choices", ".verdict", ".results", ".stein-slot", ".copied"].map((part) => page.querySelector(part));
const [shrink, example, copy] = page.querySelectorAll("button");
const menus = [...choices.querySelectorAll("select")];
let chosen = {}; // what the reader has picked for this table
let running, undraw;

function say(status, ...lines) {
  verdict.dataset.status = status;
  verdict.replaceChildren(lines.join("\n"));
}

function offer(columns, picked) {
  choices.hidden = !columns;
  if (!columns) return;
  for (const menu of menus.slice(0, 2)) menu.replaceChildren(new Option("Choose…", ""), ...columns.map(([j, title]) => new Option(title, j)));
  for (const menu of menus) menu.value = picked[menu.name] ?? menu.options[0].value;
}

// Each cell is named, so that a phone can stack a row.
function table([headings, ...rows]) {
  const cell = (text, j) => {
    const node = element(j ? "td" : "th", j ? {} : { scope: "row" }, text);
    node.dataset.heading = headings[j];
    return node;
  };
  const head = element("tr", {}, ...headings.map((text) => element("th", { scope: "col" }, text)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows.map((row) => element("tr", {}, ...row.map(cell)))));
}

function show(reply) {
  offer(reply.columns, reply.choices);
  if (reply.message) return say("error", reply.message);
  say("right", reply.summary, ...reply.notes);
  results.hidden = false;
  undraw?.();
  undraw = canvas.render({ model: { get: () => reply.figure, on() {} }, el: slot });
  page.querySelector(".rows").replaceChildren(table(reply.rows));
  copied.textContent = "";
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(reply.copy);
      copied.textContent = "Copied, with all its digits. Paste it into your spreadsheet.";
    } catch {
      getSelection().selectAllChildren(page.querySelector("table"));
      copied.textContent = "This browser will not let the page copy. The table is selected, so copy it yourself.";
    }
  };
}

async function run() {
  results.hidden = true;
  if (running) return;
  const request = () => ({ module: "own_data", text: box.value.slice(0, Number(page.dataset.most) + 1), choices: chosen });
  const onProgress = ({ message }) => say("busy", message);
  let reply;
  // The table may change while Python works on it.
  while (running !== JSON.stringify(request())) {
    running = JSON.stringify(request());
    reply = await python.run(request(), { onProgress, onPrint() {} });
  }
  running = undefined;
  show(reply);
}

box.onfocus = python.preload;
box.oninput = ({ inputType }) => {
  results.hidden = true;
  if (!running) say("blank");
  if (inputType !== "insertFromPaste" && box.value) return;
  chosen = {};
  choices.hidden = true;
  if (box.value) run();
};
shrink.onclick = run;
example.onclick = () => {
  if (box.value.trim() && box.value !== page.dataset.example && !confirm("Replace your table with the example?")) return;
  [box.value, chosen] = [page.dataset.example, {}];
  run();
};
for (const menu of menus) menu.onchange = () => ((chosen = { ...chosen, [menu.name]: menu.value }), run());
