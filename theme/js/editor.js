import { defaultKeymap, history, historyKeymap, indentLess, indentMore, indentWithTab } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

// The rest of a wrapped line hangs to the right of its start, since indents have meaning in Python.
const hangingIndents = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, i) => doc.line(i + 1));
  const hang = ({ text }) => ({ attributes: { style: `--hang: ${Math.min(text.search(/\S|$/), 16) + 2}ch` } });
  return Decoration.set(lines.map((line) => Decoration.line(hang(line)).range(line.from)));
});

export function createEditor({ parent, text, label, onChange, onSubmit }) {
  const submit = (key) => ({ key, run: () => (onSubmit(), true) });
  const view = new EditorView({
    parent,
    doc: text,
    extensions: [
      lineNumbers(),
      history(),
      pythonLanguage,
      indentUnit.of("    "),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      EditorView.lineWrapping,
      hangingIndents,
      keymap.of([submit("Mod-Enter"), submit("Shift-Enter"), indentWithTab, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange()),
    ],
  });
  // The site's shortcuts, such as "/" for search, spare form fields but do not know this for one.
  view.dom.addEventListener("keydown", (event) => event.stopPropagation());
  return {
    get: () => view.state.doc.toString(),
    set: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    indent: (more) => ((more ? indentMore : indentLess)(view), view.focus()),
  };
}
