// Reads [[tex, isDisplay], ...] and writes [{html} or {error}, ...].
import { json } from "node:stream/consumers";
import katex from "katex";

const results = (await json(process.stdin)).map(([tex, displayMode]) => {
  try {
    const html = katex.renderToString(tex, { displayMode, strict: "error" });
    // The TeX source would otherwise show up in search results.
    return { html: html.replace(/<annotation.*?<\/annotation>/s, "") };
  } catch (error) {
    return { error: error.message };
  }
});
process.stdout.write(JSON.stringify(results));
