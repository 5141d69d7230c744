// Takes a prediction, keeps it, and holds the result back until then.
// Each is stored under "stein-guess:1:<name>", as {guess, at}. A null guess means "just show me".

// Each reads the form, says what was guessed, and tells whether a stored guess still makes sense.
const GUESSES = {
  number: {
    read: (form) => form.querySelector("input").value.trim(),
    // Where the answer is a share, 70% is 0.7.
    value: (text, high) => (/\d/.test(text) ? Number(text.replace(",", ".").replace("−", "-").replace(/\s*%$/, high > 1 ? "" : "e-2")) : NaN),
    fits: (text, { low, high }) => typeof text === "string" && low <= GUESSES.number.value(text, high) && GUESSES.number.value(text, high) <= high,
    say: (text) => `You guessed ${text}.`,
  },
  choice: {
    read: (form, event) => event.submitter.value,
    fits: (text, { options }) => Object.hasOwn(options, text),
    say: (text, { options }) => `You chose “${text}”. ${options[text]}`,
  },
  marks: {
    read: (form, event, model, handles) => (model.get("places").length ? model.get("places") : handles.presets[0]).map((place) => handles.words[place]),
    fits: (words, spec, handles) => words.length === handles.names.length && [...words].every((word) => handles.words.includes(word)),
    say: () => "",
  },
};

// A number is drawn beside the truth, as two lines across its panel.
function marksFor(text, { low, high, at: [start, end, truth], axis }, scale) {
  const across = axis === "x" ? "y" : "x";
  const yours = start + ((end - start) * (GUESSES.number.value(text, high) - low)) / (high - low);
  return [[truth, "ink", "answer"], [yours, "you", "you"]].flatMap(([at, role, word]) => [
    { kind: "line", [axis]: [at, at], [across]: [0, scale], role, size: 1.5, dashed: true },
    { kind: "labels", [axis]: [at], [across]: [0.6 * scale], texts: [word], roles: [role], side: at === Math.min(yours, truth) ? "left" : "right" },
  ]);
}

// Returns the guess's state: whether the figure is `waiting`, and any `marks` to add to a `panel`.
export function setUpGuess(el, model, { guess: spec, controls, scale }, redraw) {
  const [key, kind, handles] = [`stein-guess:1:${spec.name}`, GUESSES[spec.kind], controls.find((control) => control.presets)];
  const [form, outcome] = el.querySelectorAll(".stein-guess, .stein-outcome");
  // In the book, the explanation waits in a fold. A link, a search or printing may open it.
  const fold = [...document.querySelectorAll("details[data-guess]")].find(({ dataset }) => dataset.guess === spec.name);
  const state = { waiting: true, marks: [], panel: spec.panel };

  function show(entry) {
    const guess = entry?.guess != null && kind.fits(entry.guess, spec, handles) ? entry.guess : undefined;
    state.waiting = !entry;
    const guessed = guess !== undefined;
    state.marks = guessed && spec.at ? marksFor(guess, spec, scale) : [];
    if (guessed && spec.kind === "marks") model.set("places", guess.map((word) => handles.words.indexOf(word)));
    outcome.firstChild.textContent = entry ? `${guessed ? kind.say(guess, spec) : ""} ${spec.answer}` : "";
    if (fold) fold.open = !state.waiting;
  }
  function commit(entry) {
    try {
      if (entry) localStorage.setItem(key, JSON.stringify({ ...entry, at: Date.now() }));
      else localStorage.removeItem(key);
    } catch {} // a browser that stores nothing
    show(entry);
    redraw();
    (entry ? outcome : form.querySelector("input, button")).focus({ preventScroll: true });
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const guess = kind.read(form, event, model, handles);
    const fits = kind.fits(guess, spec, handles);
    form.lastChild.textContent = fits ? "" : `Type a number from ${spec.low} to ${spec.high}.`;
    if (fits) commit({ guess });
  };
  form.elements.show.onclick = () => commit({ guess: null });
  outcome.lastChild.onclick = () => commit();
  const follow = () => fold.open === state.waiting && (show(fold.open && {}), redraw());
  fold?.addEventListener("toggle", follow);
  if (fold) for (const type of ["beforeprint", "afterprint"]) addEventListener(type, follow);

  let stored;
  try {
    stored = JSON.parse(localStorage.getItem(key));
  } catch {}
  show(stored ?? (fold?.open && {}));
  return state;
}
