// The page's side of the worker: one job at a time, started when first needed.
const WORKER = new URL("worker.js", document.currentScript.src);
const LIMIT_SECONDS = 60;
let worker, finish;

// Ending the worker is the only way to stop Python. The next job starts a new one.
export function stop(message = "Stopped.") {
  if (!finish) return;
  worker.terminate();
  worker = undefined;
  finish({ output: "", verdict: ["error", message] });
}

export function run(job, onProgress) {
  if (location.protocol === "file:") {
    const advice =
      "Browsers run Python only for pages that come from a web server. In the book's folder, " +
      "run “python -m http.server” and open the address that it prints.";
    return Promise.resolve({ output: "", verdict: ["error", advice] });
  }
  stop("Stopped, to run another exercise.");
  worker ??= new Worker(WORKER, { type: "module" });
  return new Promise((resolve) => {
    let timer;
    finish = (result) => {
      clearTimeout(timer);
      finish = undefined;
      resolve(result);
    };
    const fail = (why) => stop(`Python could not carry on (${why}). Your work is safe: try again.`);
    worker.onerror = (event) => fail(event.message ?? "it did not load");
    worker.onmessage = ({ data }) => {
      if (data.progress) onProgress(...data.progress);
      else if (data.failure) fail(data.failure);
      else if (data.result) finish(data.result);
      else {
        onProgress(0, 0, "Running…");
        const message = `Stopped after ${LIMIT_SECONDS} seconds. Is there an endless loop?`;
        timer = setTimeout(stop, 1000 * LIMIT_SECONDS, message);
      }
    };
    worker.postMessage(job);
  });
}
