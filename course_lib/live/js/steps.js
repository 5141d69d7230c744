// The text and buttons of a figure that is built up in steps.

// Returns a function that brings them up to date.
export function setUpSteps(el, { count, buttons }, get, set) {
  const [items, [back, counter, next]] = [el.querySelectorAll(".stein-steps li"), el.querySelector(".stein-steps .stein-row").children];
  const step = () => get() % items.length;
  back.onclick = () => step() && set(get() - 1);
  next.onclick = () => set((get() + 1) % count);
  return () => {
    items.forEach((item, i) => item.classList.toggle("current", i === step()));
    back.ariaDisabled = !step();
    counter.textContent = `${step() + 1} of ${items.length}`;
    next.textContent = buttons[(step() + 1) % items.length];
  };
}
