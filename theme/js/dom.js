// Text that is passed as a child stays text.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

export function saveFile(name, type, content) {
  element("a", { href: URL.createObjectURL(new Blob([content], { type })), download: name }).click();
}
