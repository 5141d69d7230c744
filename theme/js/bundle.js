// Writes the book's scripts, styles and fonts to the folder named on the command line.
import { build } from "esbuild";

await build({
  entryPoints: { page: "js/page.js", widgets: "js/widgets.js", book: "css/book.css" },
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  logLevel: "error",
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
  assetNames: "fonts/[name]",
});
