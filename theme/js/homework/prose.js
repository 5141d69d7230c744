// A handout's Markdown. Anyone can write a handout, so it gets no HTML and no images.
import MarkdownIt from "markdown-it";
import { pieces, typeset, withKatex } from "../derivation.js";
import { element } from "../dom.js";

const markdown = new MarkdownIt({ html: false }).disable("image");
markdown.validateLink = (url) => /^(https?:\/\/|mailto:)/i.test(url);
// The page has its own first heading.
markdown.core.ruler.push("demote", ({ tokens }) => tokens.forEach((token) => token.tag === "h1" && (token.tag = "h2")));
// Stands in for a formula while Markdown is at work, which would take its * and _ for italics.
const SLOT = /\uE000(\d+)\uE001/;

export function prose(text, { maths = true } = {}) {
  const parts = maths ? pieces(text) : [text];
  const html = markdown.render(parts.map((part, i) => (part.tex ? `\uE000${i}\uE001` : part)).join(""));
  const box = element("div", { className: "prose" });
  function draw() {
    box.innerHTML = html;
    for (const link of box.querySelectorAll("a")) Object.assign(link, { target: "_blank", rel: "noreferrer" });
    for (const node of box.querySelectorAll("*")) {
      const formula = (part) => (node.closest("code") ? `$${part.tex}$` : typeset(part));
      for (const words of [...node.childNodes].filter((child) => child instanceof Text)) {
        words.replaceWith(...words.data.split(SLOT).map((bit, i) => (i % 2 && parts[bit]?.tex ? formula(parts[bit]) : bit)));
      }
    }
  }
  if (parts.length > 1) withKatex(draw);
  else draw();
  new ResizeObserver(() => box.scrollWidth > box.clientWidth && (box.tabIndex = 0)).observe(box);
  return box;
}
