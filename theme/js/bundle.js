// Writes the book's scripts, styles and fonts to the folder named on the command line.
// It reads {chapter: [names of its exercises]} from standard input.
import { text } from "node:stream/consumers";
import { build } from "esbuild";

const common = { bundle: true, minify: true, logLevel: "error" };
const worker = await build({ ...common, entryPoints: ["js/worker.js"], format: "esm", write: false });
const scripts = ["page", "progress", "widgets", "exercises", "katex", "slides"];
await build({
  ...common,
  outdir: process.argv[2],
  entryPoints: [...scripts.map((name) => `js/${name}.js`), "css/book.css", "css/slides.css"],
  entryNames: "[name]",
  define: { EXERCISES: await text(process.stdin), WORKER_SOURCE: JSON.stringify(worker.outputFiles[0].text) },
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
  assetNames: "fonts/[name]",
});
