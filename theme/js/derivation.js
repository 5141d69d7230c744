// A derivation is plain text, with maths between dollar signs. It is previewed, and goes into notebooks.
import { element } from "./dom.js";

const TYPESETTER = new URL("katex.js", document.currentScript.src).href;
const MATHS = /\$\$([^]+?)\$\$|\\\[([^]+?)\\\]|\$([^$\n]+)\$(?!\d)|\\\((.+?)\\\)/g;

// The text in order, as strings and as {tex, display}.
export function pieces(text) {
  const found = [];
  let from = 0;
  for (const match of text.matchAll(MATHS)) {
    const display = match[1] ?? match[2];
    found.push(text.slice(from, match.index), { tex: display ?? match[3] ?? match[4], display: !!display });
    from = match.index + match[0].length;
  }
  return [...found, text.slice(from)];
}

let loading;

// Draws now, and again if KaTeX has yet to arrive.
export function withKatex(draw) {
  if (!window.steinKatex) {
    loading ??= document.head.appendChild(element("script", { src: TYPESETTER, onerror: () => (loading = null) }));
    loading.addEventListener("load", draw);
  }
  draw();
}

export function preview(text, box) {
  const parts = pieces(text);
  box.hidden = parts.length === 1;
  if (!box.hidden) withKatex(() => box.replaceChildren(...parts.map(typeset)));
}

export function typeset(part, i, parts) {
  // Displayed maths ends its own line.
  if (typeof part === "string") return parts[i - 1]?.display ? part.replace(/^ *\n/, "") : part;
  const node = element("span", {}, part.tex);
  const options = { displayMode: part.display, throwOnError: false, strict: false, maxSize: 10 };
  window.steinKatex?.render(part.tex, node, { ...options, errorColor: "currentColor" });
  return node;
}

// Markdown that shows just what the preview does. It would otherwise take a*b*c for italics.
export function asMarkdown(text) {
  const plain = (words) =>
    words
      .replace(/\\(?![a-zA-Z])|[*`~<[|]|&(?=[\w#]+;)|\b_|_\b/g, "\\$&")
      .replaceAll("$", "\\\\$")
      .replace(/(?<=\n)[ \t]+/g, (indent) => "&nbsp;".repeat(indent.length))
      .replace(/(?<=\n)(?:[-+#>=]|(\d+)([.)]))/g, (mark, digits, stop) => (digits ? `${digits}\\${stop}` : `\\${mark}`))
      .replace(/ *\n/g, "  \n");
  const maths = ({ tex, display }) => (display ? `$$${tex.replace(/\n\s*\n/g, "\n")}$$` : `$${tex.trim()}$`);
  return pieces(`\n${text}`).map((part) => (typeof part === "string" ? plain(part) : maths(part))).join("").trim();
}
