// The Interpolate page's disk: the plane of the root and two sentences, and the ways between them.

import { Address } from "./address.js";
import { labelDepths, paintDisk } from "./backdrop.js";
import { Channel } from "./channel.js";
import { element, partsOf, say } from "./dom.js";
import { listen, lookingActions, onKeys } from "./gestures.js";
import { badge, handle, labelNear, polyline, rayPixels, spot } from "./marks.js";
import { sentenceCard, showSentence } from "./panel.js";
import { Stage } from "./stage.js";
import { apart, clamp } from "./view.js";
import { withNewWords } from "./words.js";

const SNAP = 12; // pixels from a path within which the point keeps to it
const KEY_STEPS = 32;
const DASHES = { geodesic: [], line: [7, 6], arc: [1, 6] };

export default class Plane {
  data = null;
  place = null;
  path = null; // the one that the point is on
  text = "";

  constructor(root, url) {
    Object.assign(this, { root, parts: partsOf(root), address: new Address() });
    this.stage = new Stage(this.parts.canvas, {
      paintBackdrop: (pen) => this.data && this.#paintBackdrop(pen),
      paintMarks: (pen) => this.data && this.#paintMarks(pen),
      onView: () => this.#remember(),
    });
    this.channel = new Channel(url, {
      onStatus: () => {
        this.parts.offline.hidden = this.channel.isOpen;
        this.stage.redraw();
      },
      onLost: () => this.streamlit.setTriggerValue("lost", true),
    });
    const move = (pixel) => this.#moveNear(pixel);
    listen(this.stage, { begin: (pixel, event) => (event.altKey ? null : (move(pixel), { move })) });
    const deeper = (by) => () => this.moveTo({ ...this.place, depth: this.place.depth + by });
    const actions = {
      ...lookingActions(this.stage, () => this.stage.view.toScreen(this.place)),
      ArrowLeft: () => this.#slide(-1),
      ArrowRight: () => this.#slide(1),
      ArrowUp: deeper(0.15),
      ArrowDown: deeper(-0.15),
    };
    onKeys(root, actions);
    this.parts.home.onclick = actions[0];
  }

  update(data, streamlit) {
    const before = this.data;
    Object.assign(this, { data, streamlit });
    this.channel.useMap(data.map);
    this.stage.view.disk = data.disk;
    this.parts.ends.replaceChildren(...data.ends.flatMap((end, i) => sentenceCard(end, "AB"[i])));
    this.parts.ancestor.textContent = data.ancestor.text;
    this.parts.paths.replaceChildren(...data.paths.map((path) => this.#column(path)));
    const sameEnds = JSON.stringify(before?.address) === JSON.stringify(data.address);
    if (!sameEnds) this.stage.view.placing = before ? {} : this.address.placing;
    const linked = data.ends.every((end, i) => end.text === this.address.ends[i]);
    const kept = before ? sameEnds && this.place : linked && this.address.place;
    if (kept) this.moveTo(kept, data.paths.find((path) => path.name === this.path?.name));
    else this.moveTo(data.ancestor, data.paths[0]);
    this.stage.repaint();
  }

  destroy() {
    this.address.stop();
    this.channel.close();
    this.stage.destroy();
  }

  moveTo({ depth, angle }, path = null) {
    const { parts, data } = this;
    this.place = { depth: clamp(depth, 0.02, data.disk.reach), angle };
    this.path = path;
    parts.depth.textContent = `Depth ${this.place.depth.toFixed(1)}`;
    parts.on.textContent = path ? `on the ${path.title.toLowerCase()}` : "in the open plane";
    parts.held.hidden = depth < data.disk.reach;
    const ray = { angle, between: data.ends.map((end) => end.text) };
    this.channel.ask("point", { ask: "decode", ray, depths: [this.place.depth] }, (reply) => {
      say(parts.notice, reply.error);
      this.stage.redraw();
      if (reply.error || reply.texts[0] === this.text) return;
      showSentence(parts.decoded, reply.texts[0], this.text);
      this.text = reply.texts[0];
    });
    this.stage.redraw();
    this.#remember();
  }

  #nearest(path, pixel) {
    const gaps = path.curve.map((place) => apart(this.stage.view.toScreen(place), pixel));
    const index = gaps.indexOf(Math.min(...gaps));
    return { path, index, gap: gaps[index] };
  }

  /** The path that the point is on holds it from further away, so it does not hop where they meet. */
  #moveNear(pixel) {
    const near = this.data.paths.map((path) => this.#nearest(path, pixel));
    const held = near.find(({ path, gap }) => path === this.path && gap < 2 * SNAP);
    const snap = held ?? near.find(({ gap }) => gap < SNAP);
    if (snap) this.moveTo(snap.path.curve[snap.index], snap.path);
    else this.moveTo(this.stage.view.fromScreen(pixel));
  }

  #slide(way) {
    const path = this.path ?? this.data.paths[0];
    const { index } = this.#nearest(path, this.stage.view.toScreen(this.place));
    const stride = Math.ceil(path.curve.length / KEY_STEPS);
    this.moveTo(path.curve[clamp(index + way * stride, 0, path.curve.length - 1)], path);
  }

  #column(path) {
    const items = path.steps.map((step, i) => {
      const words = element("span", { dir: "auto" }, ...withNewWords(step.text, path.steps[i - 1]?.text));
      if (step.shallowest) words.append(element("em", {}, "nearest the common ancestor"));
      const onclick = () => this.moveTo(step, path);
      const button = element("button", { onclick }, element("small", {}, step.depth.toFixed(1)), words);
      return element("li", { className: step.text === path.steps[i - 1]?.text ? "repeat" : "" }, button);
    });
    const title = element("h3", {}, element("i", { className: path.name }), path.title);
    const steps = element("ol", { className: "ladder" }, ...items);
    return element("section", {}, title, element("p", { className: "aside" }, path.about), steps);
  }

  #remember() {
    this.address.write(this.stage.view, () => ({ ...this.data.address, ...this.place }));
  }

  #paintBackdrop(pen) {
    const { view, theme } = pen;
    const { ends, paths, ancestor } = this.data;
    paintDisk(pen);
    for (const { angle, depth } of ends) polyline(pen, rayPixels(view, angle, 0, depth), { colour: theme.ink, alpha: 0.2 });
    labelDepths(pen);
    for (const { name, curve, steps } of paths.toReversed()) {
      const [colour, width] = name === "geodesic" ? [theme.accent, 3] : [theme.ink, 1.6];
      polyline(pen, curve.map((place) => view.toScreen(place)), { colour, width, dash: DASHES[name] });
      for (const step of steps) spot(pen, view.toScreen(step), width + 1.5, { fill: colour });
    }
    const [pixels, fork] = [ends.map((end) => view.toScreen(end)), view.toScreen(ancestor)];
    const taken = [[fork[0] - 20, fork[1] - 32, 40, 44]];
    spot(pen, fork, 11, { edge: theme.accent, width: 2 });
    labelNear(pen, [fork[0], fork[1] + 6], "common ancestor", taken);
    pixels.forEach((pixel, i) => badge(pen, pixel, "AB"[i]));
  }

  #paintMarks(pen) {
    handle(pen, pen.view.toScreen(this.place));
    this.parts.decoded.ariaBusy = this.channel.isBehind;
    this.parts.home.hidden = pen.view.isHome;
    this.parts.canvas.dataset.ready = this.channel.isOpen && Boolean(this.text);
  }
}
