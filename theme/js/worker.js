// Runs Python away from the page, so that no program can freeze it.
const FOLDER = new URL("../python/", import.meta.url).href;

async function download(name) {
  const response = await fetch(FOLDER + name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${name} gave status ${response.status}`);
  return response.arrayBuffer();
}

async function start() {
  const step = (number, text) => postMessage({ progress: [number, 4, text] });
  step(1, "Fetching Python (about 12 MB, once)…");
  const archives = Promise.all(["numpy.whl", "course.zip"].map(download));
  const { loadPyodide } = await import(`${FOLDER}pyodide.mjs`);
  const python = await loadPyodide();
  step(2, "Fetching NumPy…");
  for (const archive of await archives) {
    python.unpackArchive(archive, "zip", { extractDir: "." });
  }
  step(3, "Starting NumPy…");
  return python.pyimport("course_lib.exercises.in_page").respond;
}

const ready = start();

onmessage = async ({ data: { name, source, check } }) => {
  try {
    const respond = await ready;
    postMessage({ running: true });
    postMessage({ result: JSON.parse(respond(name, source, check)) });
  } catch (error) {
    postMessage({ failure: String(error.message ?? error).trim().split("\n").at(-1) });
  }
};
