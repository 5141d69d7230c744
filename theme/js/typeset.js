// Reads [[tex, isDisplay], ...] and writes [{html} or {error}, ...].
import { json } from "node:stream/consumers";
import katex from "katex";

const strict = (code) => (code === "htmlExtension" ? "ignore" : "error");

const results = (await json(process.stdin)).map(([tex, displayMode]) => {
  try {
    const html = katex.renderToString(tex, { displayMode, trust: ({ command }) => command === "\\htmlClass", strict });
    // Nothing reads the TeX source, and it would be copied along with the formula.
    return { html: html.replace(/<annotation.*?<\/annotation>/s, "") };
  } catch (error) {
    return { error: error.message };
  }
});
process.stdout.write(JSON.stringify(results));
