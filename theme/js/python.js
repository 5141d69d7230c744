// The page's side of the worker: it loads Python, runs one job at a time, and never waits for ever.
const FOLDER = new URL("../python/", document.currentScript.src).href;
const MEGABYTES = 10;
const PATIENCE = { downloading: 20, starting: 90, running: 60 }; // seconds
const NEEDS_SERVER =
  "Browsers run Python only for pages that come from a web server. In the book's folder, " +
  "run “python -m http.server” and open the address that it prints.";

let worker, phase, job, timer;
let received = 0;

function enter(next, complaint) {
  phase = next;
  clearTimeout(timer);
  if (complaint) timer = setTimeout(complaint, 1000 * PATIENCE[phase]);
  const megabytes = Math.min(received / 1e6, MEGABYTES);
  const progress = {
    downloading: { message: `Fetching Python (about ${MEGABYTES} MB, once)…`, share: megabytes / MEGABYTES },
    starting: { message: "Starting Python…", share: 1 },
    running: { message: "Running…" },
  }[phase];
  if (progress) job?.onProgress(progress);
}

function finish(verdict) {
  const ending = job;
  job = undefined;
  ending?.resolve(verdict);
}

// Ending the worker is the only way to stop Python.
function discard() {
  worker.terminate();
  worker = undefined;
  enter("absent");
}

function fail(why) {
  const what = phase === "running" ? "Python could not carry on" : "Python could not be loaded";
  discard();
  finish({ status: "error", message: `${what}: ${why}. Your work is safe.`, retry: true });
}

const stalled = () => fail("the download has stalled");

function advance() {
  if (phase === "downloading") enter("downloading", stalled);
  if (phase === "starting") enter("starting", () => fail("it did not start"));
  if (phase !== "ready" || !job) return;
  enter("running", () => stop(`Stopped after ${PATIENCE.running} seconds. Is there an endless loop?`));
  worker.postMessage(job.request);
}

export function preload() {
  if (worker || location.protocol === "file:") return;
  worker = new Worker(URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })), { type: "module" });
  worker.onerror = (event) => fail(event.message ?? "this browser cannot run it");
  worker.onmessage = ({ data, target }) => {
    if (target !== worker) return;
    if ("failure" in data) return fail(data.failure);
    if ("printed" in data) return job?.onPrint(data.printed);
    if (data.finished) finish(data.verdict);
    received = data.received ?? received;
    enter(data.received ? "downloading" : data.starting ? "starting" : "ready");
    advance();
  };
  worker.postMessage({ folder: FOLDER });
  received = 0;
  enter("downloading", stalled);
}

export function stop(message = "Stopped.") {
  finish({ status: "error", message });
  if (phase !== "running") return;
  discard();
  preload();
}

// Resolves to a verdict, or to null for a program that only ran.
export function run(request, { onProgress, onPrint }) {
  if (location.protocol === "file:") return Promise.resolve({ status: "error", message: NEEDS_SERVER });
  stop("Stopped, to run another exercise.");
  return new Promise((resolve) => {
    job = { request, onProgress, onPrint, resolve };
    preload();
    advance();
  });
}
