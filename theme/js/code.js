// An answer in Python: its editor, and the buttons that run it.
import { createEditor } from "./editor.js";
import * as python from "./python.js";
import * as work from "./work.js";

// Without a Check button, it only runs. `request` says what Python is to do with the code.
export function code({ el, known, button, changed, report, say, replace }, request = (source) => ({ name: known.name, source })) {
  const main = button.Check ?? button.Run;
  const [copy, printed] = el.querySelectorAll(".editor pre, .printed");
  const starter = copy.textContent;
  const editor = createEditor({
    parent: copy.parentNode,
    text: work.load(known.name).answer ?? starter,
    label: `Code for ${known.title}. Shift+Enter ${main.name.toLowerCase()}s it. Escape, then Tab, leaves the editor.`,
    onChange: changed,
    onSubmit: () => main.click(),
  });
  addEventListener("beforeprint", () => (copy.textContent = editor.get()));
  copy.parentNode.addEventListener("focusin", python.preload);

  let running = false;
  let ran;
  const asked = () => JSON.stringify(request(editor.get()));
  const setRunning = (now) => {
    running = now;
    button.Stop.ariaDisabled = !now;
    button.Run.ariaDisabled = main.ariaDisabled = now;
  };
  async function run(check) {
    if (running) return;
    setRunning(true);
    ran = asked();
    printed.textContent = "";
    const verdict = await python.run(
      { ...request(editor.get()), check },
      { onProgress: (progress) => say({ status: "busy", ...progress }), onPrint: (text) => printed.append(text) },
    );
    setRunning(false);
    if (verdict?.retry) say({ ...verdict, retry: () => run(check) });
    else if (ran !== asked()) say({ status: "blank", message: "The code changed while it ran. Try it again." });
    else if (verdict) report(verdict);
    else say({ status: "blank", message: printed.textContent ? "" : "It ran, and printed nothing. To see a value, print() it." });
  }
  setRunning(false);
  main.onclick = () => run(true);
  button.Run.onclick = () => run(false);
  button.Stop.onclick = () => running && python.stop();
  for (const [key, more] of [[button.Indent, true], [button.Unindent, false]]) {
    key.onmousedown = (event) => event.preventDefault(); // or a phone would put its keyboard away
    key.onclick = () => editor.indent(more);
  }

  const beforeReset = () => editor.get() === starter && work.load(known.name).earlier.find(({ why }) => why === "reset");
  button.Reset.onclick = () => replace(beforeReset()?.answer ?? starter, "reset");
  return {
    ...editor,
    starter,
    refresh() {
      printed.classList.toggle("stale", ran !== asked());
      button.Reset.textContent = beforeReset() ? "Undo reset" : "Reset";
    },
  };
}

// A chapter fetches this script only when one of its code exercises is opened.
window.steinCode = code;
