// The point that is being read: a ray, a depth on it, and what the decoder says there.
//
// A ray is { angle }, and with it a { dot } or a { text } whose direction it keeps.

import { apart, clamp } from "./view.js";

const SHALLOWEST = 0.02; // at the root itself a ray would lose its direction
const ROOT_ZONE = 0.13; // of the radius; in here the angle is too unsteady to settle on a ray
const RAIL = 26; // pixels that a hand may stray from its ray
const STILL_MS = 130;
const GAPS_AT_ONCE = 8;

export class Probe {
  ray = null;
  depth = 0;
  text = "";
  source = null; // the sentence whose ray this is
  #previous = "";
  #stillness;

  constructor({ view, channel, ladder, onMove, onText, onError }) {
    Object.assign(this, { view, channel, ladder, onMove, onText, onError });
  }

  get place() {
    return { depth: this.depth, angle: this.ray.angle };
  }

  get isHeld() {
    return this.depth >= this.view.disk.reach;
  }

  /** The sentence against which the new words are marked. */
  get before() {
    return this.ladder.above(this.text) ?? (this.ladder.rungs.length > 1 ? "" : this.#previous);
  }

  /** The sentence meant by pointing here: a dot's own while on that dot, else the decoded one. */
  get sentence() {
    return (Math.abs(this.depth - this.ray.depth) < 0.01 && this.source) || this.text;
  }

  /** The point as the server reads it. */
  get spot() {
    const { angle, dot, text } = this.ray;
    return { angle, dot, text };
  }

  moveTo(ray, depth) {
    if (ray !== this.ray) {
      this.ladder.clear();
      this.source = null;
    }
    this.ray = ray;
    this.depth = clamp(depth, SHALLOWEST, Math.max(this.view.disk.reach, ray.depth ?? 0));
    this.onMove();
    this.#read("point", [this.depth], ([text]) => {
      if (text !== this.text) [this.#previous, this.text] = [this.text, text];
    });
    clearTimeout(this.#stillness);
    this.#stillness = setTimeout(() => this.#fillGaps(), STILL_MS);
  }

  /** Picks up the point itself, else a dot, else empty space, and returns the drag. */
  grab(pixel, dot) {
    const { view } = this;
    const nearRoot = (at) => view.radiusAt(view.fromScreen(at).depth) < ROOT_ZONE / view.zoom;
    const own = this.ray && apart(pixel, view.toScreen(this.place)) < 13 ? this.ray : null;
    const ray = nearRoot(pixel) ? null : (own ?? dot);
    const start = ray ? { depth: ray === own ? this.depth : ray.depth, angle: ray.angle } : view.fromScreen(pixel);
    // The point keeps its offset from the pointer, so that it does not jump when picked up.
    const offset = ray ? view.toScreen(start).map((part, i) => part - pixel[i]) : [0, 0];
    this.moveTo(ray ?? { angle: start.angle }, start.depth);

    const move = (pointer) => {
      const at = pointer.map((part, i) => part + offset[i]);
      const place = view.fromScreen(at);
      const stray = apart(view.toScreen(place), view.toScreen({ ...place, angle: this.ray.angle }));
      const isFree = this.ray.dot === undefined && !this.ray.text;
      const leaves = stray > RAIL || (isFree && nearRoot(at) && stray > 0.5);
      this.moveTo(leaves ? { angle: place.angle } : this.ray, place.depth);
    };
    return { move };
  }

  stop() {
    clearTimeout(this.#stillness);
  }

  #fillGaps() {
    const gaps = this.ladder.gaps(this.depth, this.view.disk.reach).slice(-GAPS_AT_ONCE);
    const { ray, depth } = this;
    const next = () => ray === this.ray && depth === this.depth && this.#fillGaps();
    if (gaps.length) this.#read("ladder", gaps, next);
  }

  #read(kind, depths, then) {
    const { ray } = this;
    this.channel.ask(kind, { ask: "decode", ray: this.spot, depths }, (reply) => {
      if (reply.error) return ray === this.ray && this.onError(reply.error);
      if (ray === this.ray) {
        reply.texts.forEach((text, i) => this.ladder.add(depths[i], text));
        this.source = reply.source;
      }
      then(reply.texts);
      this.onText();
    });
  }
}
