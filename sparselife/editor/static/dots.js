// Turns a density map, a byte for each dot, into a picture.

import { fromBase64 } from "./wire.js";

const THUMBNAIL_SIDE = 64; // pixels
const LARGEST_CELL = 10;
const FAINTEST = 0.55; // the opacity of a dot that holds one live cell among very many

/** The red, green and blue of `#rrggbb`. */
export function channels(colour) {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

/** A pixel for each byte. Given one colour the bytes are densities, and given a list, states. */
function palette(colour) {
  const bytes = new Uint8ClampedArray(256 * 4);
  if (Array.isArray(colour)) {
    colour.forEach((each, state) => state && bytes.set([...channels(each), 255], state * 4));
  } else {
    const shaded = channels(colour);
    for (let density = 1; density < 256; density++) {
      bytes.set([...shaded, 255 * FAINTEST + (1 - FAINTEST) * density], density * 4);
    }
  }
  return new Uint32Array(bytes.buffer);
}

export function drawDots(canvas, { width, height }, densities, colour) {
  const image = new ImageData(width, height);
  const [pixels, colours] = [new Uint32Array(image.data.buffer), palette(colour)];
  for (let index = 0; index < pixels.length; index++) pixels[index] = colours[densities[index]];
  Object.assign(canvas, { width, height }).getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

/** For a picture in a reply, whose `dots` are in base 64. */
export function drawPicture(canvas, picture, colour) {
  return drawDots(canvas, picture, fromBase64(picture.dots), colour);
}

export function drawThumbnail(canvas, picture, colour) {
  const fit = Math.floor(THUMBNAIL_SIDE / Math.max(picture.width, picture.height));
  canvas.style.width = `${picture.width * Math.min(fit, LARGEST_CELL)}px`;
  return drawPicture(canvas, picture, picture.colours ?? colour);
}
