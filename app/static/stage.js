// A canvas in two layers: a backdrop, redrawn when the view changes, and marks over it.

import { prefersStillness } from "./dom.js";
import { View } from "./view.js";

const GLIDE_MS = 550;

export class Stage {
  view = new View();
  #layer = document.createElement("canvas");
  #stale = true;
  #frame = 0;
  #glide = 0;

  constructor(canvas, { paintBackdrop, paintMarks, onView }) {
    Object.assign(this, { canvas, paintBackdrop, paintMarks, onView });
    this.observer = new ResizeObserver(() => this.repaint());
    this.observer.observe(canvas);
    // The style sheet gives the colour a transition, whose end announces a change of theme.
    canvas.addEventListener("transitionend", () => this.repaint());
  }

  repaint() {
    this.#stale = true;
    this.redraw();
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  /** Changes the view, at once. */
  look(change) {
    cancelAnimationFrame(this.#glide);
    change(this.view);
    this.repaint();
    this.onView();
  }

  glideTo({ centre = [0, 0], pan = [0, 0], zoom = 1 }) {
    const [from, began] = [this.view.placing, performance.now()];
    const step = () => {
      const t = prefersStillness() ? 1 : Math.min((performance.now() - began) / GLIDE_MS, 1);
      const eased = t * t * (3 - 2 * t);
      const mix = (a, b) => a * (1 - eased) + b * eased;
      this.look((view) => {
        view.placing = {
          centre: from.centre.map((part, i) => mix(part, centre[i])),
          pan: from.pan.map((part, i) => mix(part, pan[i])),
          zoom: mix(from.zoom, zoom),
        };
      });
      if (t < 1) this.#glide = requestAnimationFrame(step);
    };
    step();
  }

  destroy() {
    this.observer.disconnect();
    cancelAnimationFrame(this.#frame);
    cancelAnimationFrame(this.#glide);
  }

  #draw() {
    this.#frame = 0;
    if (!this.canvas.clientWidth) return;
    if (this.#stale) {
      this.#stale = false;
      this.#measure();
      this.paintBackdrop(this.#pen(this.#layer, { willReadFrequently: true }));
    }
    const pen = this.#pen(this.canvas, {});
    pen.drawImage(this.#layer, 0, 0, this.view.size, this.view.size);
    this.paintMarks(pen);
  }

  #measure() {
    this.view.size = this.canvas.clientWidth;
    const pixels = Math.round(this.view.size * Math.min(devicePixelRatio, 2));
    for (const canvas of [this.canvas, this.#layer]) {
      if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
    }
    const style = getComputedStyle(this.canvas);
    const read = (name) => style.getPropertyValue(`--st-${name}`);
    this.theme = {
      paper: read("background-color"),
      tint: read("secondary-background-color"),
      ink: read("text-color"),
      accent: read("primary-color"),
      font: read("font"),
    };
  }

  /** A drawing context in CSS pixels, which carries the view and the theme. */
  #pen(canvas, options) {
    const pen = canvas.getContext("2d", { alpha: false, ...options });
    const density = canvas.width / this.view.size;
    pen.setTransform(density, 0, 0, density, 0, 0);
    return Object.assign(pen, { view: this.view, theme: this.theme, density });
  }
}
