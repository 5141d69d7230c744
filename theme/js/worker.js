// Runs Python away from the page, so that no program can freeze it.
// Every file is fetched and unpacked here, so it cannot matter what type a web server gives it.
const FILES = {
  "pyodide.mjs": "text/javascript",
  "pyodide.asm.mjs": "text/javascript",
  "pyodide.asm.wasm": "application/wasm",
  "pyodide-lock.json": "application/json",
  "python_stdlib.zip": "",
  "numpy.zip": "",
  "course.zip": "",
};
let received = 0;

async function download(folder, name) {
  const response = await fetch(`${folder}${name}.bin`, { cache: "no-cache" });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, onward) {
      postMessage({ received: (received += chunk.length) });
      onward.enqueue(chunk);
    },
  });
  const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return [name, new Blob([await new Response(bytes).arrayBuffer()], { type: FILES[name] })];
}

async function start(folder) {
  const files = Object.fromEntries(await Promise.all(Object.keys(FILES).map((name) => download(folder, name))));
  postMessage({ starting: true });
  const module = (name) => import(URL.createObjectURL(files[name]));
  // Pyodide asks for its files by address, and is answered with the copies in hand.
  self.fetch = async (url) => new Response(files[String(url).split("/").at(-1)]);
  const { loadPyodide } = await module("pyodide.mjs");
  const { default: createPyodideModule } = await module("pyodide.asm.mjs");
  const python = await loadPyodide({ indexURL: folder, createPyodideModule });
  for (const name of ["numpy.zip", "course.zip"]) {
    python.unpackArchive(await files[name].arrayBuffer(), "zip", { extractDir: "." });
  }
  python.pyimport("course_lib.exercises.in_page").warm_up();
  return python;
}

let python;

onmessage = async ({ data: { folder, module = "exercises", ...request } }) => {
  try {
    if (folder) {
      python = await start(folder);
      postMessage({ ready: true });
    } else {
      const { respond } = python.pyimport(`course_lib.${module}.in_page`);
      const verdict = JSON.parse(respond(JSON.stringify(request), (printed) => postMessage({ printed })));
      postMessage({ finished: true, verdict });
    }
  } catch (error) {
    postMessage({ failure: String(error.message ?? error).trim().split("\n").at(-1) });
  }
};
