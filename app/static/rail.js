// A disk whose point keeps to one ray: a sentence that can be made blander or more specific.
//
// A ray is { angle, depth } with a { dot } or a { text }. A page's class supplies `pick(pixel)`,
// `paintDots(pen)` and `showText(before)`, and may supply `release()`.

import { labelDepths, paintDisk } from "./backdrop.js";
import { Channel } from "./channel.js";
import { partsOf, say } from "./dom.js";
import { listen, lookingActions, onKeys } from "./gestures.js";
import { handle, polyline, rayPixels } from "./marks.js";
import { Stage } from "./stage.js";
import { Tooltip } from "./tooltip.js";
import { apart, clamp } from "./view.js";

const SHALLOWEST = 0.02;
const HANDLE = 15; // pixels within which a press takes the point itself
const HOME = 3; // pixels within which the point settles on its sentence's own depth
const KEY_STEP = 0.15;

export class Rail {
  data = null;
  ray = null;
  depth = 0;
  text = "";
  source = null;

  constructor(root, url, keys = {}) {
    Object.assign(this, { root, url, parts: partsOf(root) });
    const { parts } = this;
    this.stage = new Stage(parts.canvas, {
      paintBackdrop: (pen) => this.#paintBackdrop(pen),
      paintMarks: (pen) => this.ray && this.#paintMarks(pen),
      onView: () => {},
    });
    this.channel = new Channel(url, {
      onStatus: () => {
        parts.offline.hidden = this.channel.isOpen;
        this.stage.redraw();
      },
      onLost: () => this.streamlit.setTriggerValue("lost", true),
    });
    this.tooltip = new Tooltip(parts.tooltip, this.stage, this.channel);
    listen(this.stage, {
      begin: (pixel, event) => (event.altKey || !this.ray ? null : this.#grab(pixel)),
      hover: (pixel) => this.tooltip.point(pixel && this.ray && this.pick(pixel)),
    });
    const actions = {
      ...lookingActions(this.stage, () => this.#pixel),
      ArrowUp: () => this.moveTo(this.depth + KEY_STEP),
      ArrowDown: () => this.moveTo(this.depth - KEY_STEP),
      ...keys,
    };
    onKeys(parts.canvas, actions);
    parts.home.onclick = actions[0];
    parts.dial.oninput = () => this.moveTo(parts.dial.valueAsNumber);
  }

  update(data, streamlit) {
    Object.assign(this, { data, streamlit });
    this.channel.useMap(data.map);
    this.stage.view.disk = data.disk;
    this.parts.dial.max = data.disk.reach;
    this.stage.repaint();
  }

  destroy() {
    this.channel.close();
    this.stage.destroy();
  }

  take(ray, depth = ray.depth) {
    this.ray = ray;
    this.moveTo(depth);
  }

  moveTo(depth) {
    const { parts, ray } = this;
    this.depth = clamp(depth, Math.min(SHALLOWEST, ray.depth), this.data.disk.reach);
    parts.depth.textContent = `Depth ${this.depth.toFixed(1)}`;
    parts.dial.value = this.depth;
    const spot = { angle: ray.angle, ...(ray.dot === undefined ? { text: ray.text } : { dot: ray.dot }) };
    this.channel.ask("point", { ask: "decode", ray: spot, depths: [this.depth] }, (reply) => {
      say(parts.notice, reply.error);
      this.stage.redraw();
      if (reply.error || ray !== this.ray) return;
      [this.text, this.source] = [reply.texts[0], reply.source];
      this.showText();
    });
    this.stage.redraw();
  }

  release() {}

  get #pixel() {
    return this.stage.view.toScreen({ depth: this.depth, angle: this.ray.angle });
  }

  #grab(pixel) {
    const { view } = this.stage;
    const onHandle = apart(pixel, this.#pixel) < HANDLE;
    const picked = !onHandle && this.pick(pixel);
    if (picked) this.take(picked);
    const along = (at) => {
      const { depth, angle } = view.fromScreen(at);
      return view.radiusAt(depth) * Math.cos(angle - this.ray.angle);
    };
    // What is picked up keeps its offset from the pointer, so that it does not jump.
    const offset = onHandle || picked ? view.radiusAt(this.depth) - along(pixel) : 0;
    const move = (at) => {
      const radius = Math.max(along(at) + offset, 0);
      const isHome = Math.abs(radius - view.radiusAt(this.ray.depth)) * view.scale < HOME;
      this.moveTo(isHome ? this.ray.depth : view.depthAt(radius));
    };
    move(pixel);
    return { move, end: () => this.release() };
  }

  #paintBackdrop(pen) {
    paintDisk(pen);
    if (!this.data) return;
    this.paintDots(pen);
    labelDepths(pen);
  }

  #paintMarks(pen) {
    const { parts, ray } = this;
    const rail = (to, style) => polyline(pen, rayPixels(pen.view, ray.angle, 0, to), { colour: pen.theme.accent, ...style });
    rail(this.data.disk.reach, { width: 1.5, dash: [2, 6] });
    rail(this.depth, { width: 3 });
    this.tooltip.paint(pen);
    handle(pen, this.#pixel);
    parts.decoded.ariaBusy = this.channel.isBehind;
    parts.home.hidden = pen.view.isHome;
    parts.canvas.dataset.ready = this.channel.isOpen && Boolean(this.text);
  }
}
