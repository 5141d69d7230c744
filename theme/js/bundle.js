// Writes the book's scripts, styles and fonts to the folder named on the command line.
import { build } from "esbuild";

const common = { outdir: process.argv[2], bundle: true, minify: true, logLevel: "error" };
await build({ ...common, entryPoints: ["js/worker.js"], format: "esm" });
await build({
  ...common,
  entryPoints: ["js/page.js", "js/widgets.js", "js/exercises.js", "js/slides.js", "css/book.css", "css/slides.css"],
  entryNames: "[name]",
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
  assetNames: "fonts/[name]",
});
