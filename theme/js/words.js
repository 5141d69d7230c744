// How search and the page that it leads to agree on what a word is.
import { element } from "./dom.js";

export const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}_]*/gu;
export const plain = (word) => word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Highlights these plain words, wherever they stand in a node.
export function mark(node, words) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) if (!walker.currentNode.parentNode.closest("math")) texts.push(walker.currentNode);
  for (const text of texts) {
    for (const match of [...text.data.matchAll(WORD)].reverse().filter(([word]) => words.includes(plain(word)))) {
      const range = new Range();
      range.setStart(text, match.index);
      range.setEnd(text, match.index + match[0].length);
      range.surroundContents(element("mark"));
    }
  }
}
