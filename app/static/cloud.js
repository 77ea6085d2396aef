// A map's dots. They are blended straight into the pixels, which keeps a million of them quick.

import { clamp } from "./view.js";

const [HIDDEN, FADED, PLAIN, FOUND] = [0, 1, 2, 3]; // a dot's state, as the server sends it
const OPACITY = { [FADED]: 0.16, [PLAIN]: 0.85, [FOUND]: 1 };

const bytesOf = (base64) => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
};

/** [offset in bytes, opacity] for each pixel of a round dot. */
function stampOf(radius, opacity, rowLength) {
  const [reach, stamp] = [Math.ceil(radius), []];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = clamp(radius + 0.5 - Math.hypot(x, y), 0, 1);
      if (cover > 0.15) stamp.push(4 * (y * rowLength + x), Math.round(256 * cover * opacity));
    }
  }
  return Int32Array.from(stamp);
}

export class Cloud {
  isolated = null; // a colour's code, whose dots alone stand out

  static async load(url, view) {
    const response = await fetch(url);
    if (!response.ok) throw new Error(await response.text());
    return new Cloud(new Float32Array(await response.arrayBuffer()), view);
  }

  constructor(numbers, view) {
    this.count = numbers.length / 2;
    this.depths = numbers.subarray(0, this.count);
    this.angles = numbers.subarray(this.count);
    this.xs = this.depths.map((depth, i) => view.radiusAt(depth) * Math.cos(this.angles[i]));
    this.ys = this.depths.map((depth, i) => view.radiusAt(depth) * Math.sin(this.angles[i]));
    this.pixels = new Float32Array(numbers.length);
  }

  colour({ codes, states, colours }) {
    [this.codes, this.states] = [bytesOf(codes), bytesOf(states)];
    const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    this.channels = Uint8Array.from(colours.flatMap(channels));
  }

  at(dot) {
    return { dot, depth: this.depths[dot], angle: this.angles[dot] };
  }

  /** The visible dot nearest to a pixel, if one is within reach. */
  pick([x, y], reach) {
    let [nearest, least] = [null, reach * reach];
    const { pixels, states } = this;
    for (let i = 0; i < this.count; i++) {
      const square = (pixels[2 * i] - x) ** 2 + (pixels[2 * i + 1] - y) ** 2;
      if (square < least && states[i] !== HIDDEN) [nearest, least] = [i, square];
    }
    return nearest === null ? null : this.at(nearest);
  }

  paint(pen) {
    this.#place(pen.view);
    const image = pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
    const closeness = pen.view.zoom / (1 - Math.hypot(...pen.view.centre) ** 2);
    const crowd = this.count / Math.min(closeness, 30);
    const radius = clamp((0.2 * pen.view.size) / Math.sqrt(crowd), 0.6, 5);
    for (const state of [FADED, PLAIN, FOUND]) {
      const size = pen.density * (state === FOUND ? radius + 1 : radius);
      const stamp = stampOf(size, OPACITY[state], image.width);
      this.#blend(image, state, stamp, Math.ceil(size), pen.density);
    }
    pen.putImageData(image, 0, 0);
  }

  /** `View.toScreen` for every dot, written out so that it makes no arrays. */
  #place(view) {
    const { xs, ys, pixels } = this;
    const [[a, b], [left, top], { scale }] = [view.centre, view.framed([0, 0]), view];
    for (let i = 0; i < xs.length; i++) {
      const re = 1 - a * xs[i] - b * ys[i];
      const im = b * xs[i] - a * ys[i];
      const stretch = scale / (re * re + im * im);
      pixels[2 * i] = left + ((xs[i] - a) * re + (ys[i] - b) * im) * stretch;
      pixels[2 * i + 1] = top - ((ys[i] - b) * re - (xs[i] - a) * im) * stretch;
    }
  }

  #blend({ data, width }, state, stamp, edge, density) {
    const { pixels, codes, states, channels, isolated } = this;
    const bytes = new Uint8Array(data.buffer);
    for (let i = 0; i < codes.length; i++) {
      const aside = isolated !== null && codes[i] !== isolated && states[i] !== HIDDEN;
      if ((aside ? FADED : states[i]) !== state) continue;
      const x = Math.floor(pixels[2 * i] * density);
      const y = Math.floor(pixels[2 * i + 1] * density);
      if (x < edge || y < edge || x >= width - edge || y >= width - edge) continue;
      const red = channels[3 * codes[i]];
      const green = channels[3 * codes[i] + 1];
      const blue = channels[3 * codes[i] + 2];
      for (let k = 0; k < stamp.length; k += 2) {
        const at = 4 * (y * width + x) + stamp[k];
        bytes[at] += ((red - bytes[at]) * stamp[k + 1]) >> 8;
        bytes[at + 1] += ((green - bytes[at + 1]) * stamp[k + 1]) >> 8;
        bytes[at + 2] += ((blue - bytes[at + 2]) * stamp[k + 1]) >> 8;
      }
    }
  }
}
