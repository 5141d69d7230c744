// Photos of work on paper, under a written answer.
import { button, element } from "../dom.js";
import * as shelf from "./shelf.js";

const LONGEST_SIDE = 1600; // pixels, at which a page of handwriting is still easy to read
const MOST = 10;
const key = (name) => `photos/${name}`;

export const photosOf = async (name) => (await shelf.get(key(name))) ?? [];
export const addPhotos = (name, more) => shelf.update(key(name), (photos = []) => [...new Set([...photos, ...more])]);
export const erasePhotos = (name) => shelf.update(key(name), () => []);

async function scaledDown(file) {
  const image = element("img", { src: URL.createObjectURL(file) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = element("canvas", { width, height });
  // JPEG would turn a transparent background black.
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, 0, 0, width, height);
  return canvas.toDataURL("image/jpeg", 0.8);
}

export function takePhotos({ el, known: { name, title }, button: { Photo }, say }) {
  const [area, gallery, picker] = el.querySelectorAll("textarea, .photos, input");

  async function draw(faults = []) {
    const figure = (src, i) => {
      const image = element("img", { src, alt: `Your photo ${i + 1} for ${title}` });
      return element("figure", {}, image, button(`Remove photo ${i + 1}`, () => remove(src)));
    };
    gallery.replaceChildren(...(await photosOf(name)).map(figure));
    if (!shelf.isStored(key(name))) faults.push("This browser will not store these photos. Save the file before you leave this page.");
    say({ status: faults.length ? "error" : "blank", message: faults.join("\n") });
  }

  async function remove(photo) {
    if (!confirm("Remove this photo from your answer?")) return;
    await shelf.update(key(name), (photos = []) => photos.filter((other) => other !== photo));
    Photo.focus();
    draw();
  }

  async function add(files) {
    const faults = [];
    for (const file of files) {
      if ((await photosOf(name)).length >= MOST) {
        faults.push(`${file.name} was left out. An answer takes up to ${MOST} photos.`);
        continue;
      }
      const photo = await scaledDown(file).catch(() => null);
      if (photo) await addPhotos(name, [photo]);
      else faults.push(`${file.name} is not a picture that this browser can read. Use a JPEG or PNG, or take a screenshot of it.`);
    }
    draw(faults);
  }

  Photo.onclick = () => picker.click();
  picker.onchange = () => (add([...picker.files]), (picker.value = ""));
  area.onpaste = (event) => {
    const { files } = event.clipboardData;
    // A word processor offers a picture of the copied text too.
    if (!files.length || event.clipboardData.types.includes("text/rtf")) return;
    event.preventDefault();
    add([...files]);
  };
  draw();
}
