// Writes the book's scripts, styles and fonts to the folder named on the command line.
// It reads the constants that the scripts are given, as {NAME: value}, from standard input.
import { json } from "node:stream/consumers";
import { build } from "esbuild";

const common = { bundle: true, minify: true, logLevel: "error" };
const worker = await build({ ...common, entryPoints: ["js/worker.js"], format: "esm", write: false });
const scripts = ["page", "progress", "widgets", "exercises", "code", "recall", "own-numbers", "search", "homework", "katex", "slides"];
const constants = { ...(await json(process.stdin)), WORKER_SOURCE: worker.outputFiles[0].text };
await build({
  ...common,
  outdir: process.argv[2],
  entryPoints: [...scripts.map((name) => `js/${name}.js`), "css/book.css", "css/homework.css", "css/slides.css"],
  entryNames: "[name]",
  define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
  alias: { "@lumino/widgets": "./js/lumino.js" },
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
  external: ["fonts/icons.ttf"], // which assets.py makes
  assetNames: "fonts/[name]",
});
