// The sentences met so far along one ray, from the root outward.

import { element } from "./dom.js";
import { withNewWords } from "./words.js";

const GRID = 36; // depths at which a ray is read, from the root to the rim

export class Ladder {
  #readings = [];
  #drawn = "";

  constructor(list, onChoose) {
    Object.assign(this, { list, onChoose });
  }

  clear() {
    this.#readings = [];
  }

  add(depth, text) {
    this.#readings.push({ depth, text });
    this.#readings.sort((a, b) => a.depth - b.depth);
  }

  /** Each sentence once, in the middle of the first stretch of the ray that says it. */
  get rungs() {
    const first = new Map();
    this.#readings.forEach(({ depth, text }, i) => {
      if (!first.has(text)) first.set(text, { from: i, to: i });
      else if (first.get(text).to === i - 1) first.get(text).to = i;
    });
    return [...first.values()].map(({ from, to }) => this.#readings[Math.ceil((from + to) / 2)]);
  }

  above(text) {
    const { rungs } = this;
    return rungs[rungs.findIndex((rung) => rung.text === text) - 1]?.text;
  }

  /** Depths short of this one that a quick drag, or a grab far out, has skipped. */
  gaps(depth, reach) {
    const step = reach / GRID;
    const grid = Array.from({ length: Math.floor(depth / step) }, (_, i) => (i + 1) * step);
    return grid.filter((at) => !this.#readings.some((read) => Math.abs(read.depth - at) < step / 2));
  }

  show(current) {
    const { rungs } = this;
    const drawn = JSON.stringify([current, rungs.map((rung) => [rung.text, rung.depth.toFixed(1)])]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const items = rungs.map(({ depth, text }, i) => {
      const words = element("span", { dir: "auto" }, ...withNewWords(text, rungs[i - 1]?.text));
      const onclick = () => this.onChoose(depth);
      const button = element("button", { onclick }, element("small", {}, depth.toFixed(1)), words);
      return element("li", { className: text === current ? "current" : "" }, button);
    });
    const hadFocus = this.list.contains(document.activeElement);
    this.list.replaceChildren(...items);
    const item = items.find((each) => each.className);
    if (hadFocus) item?.firstChild.focus({ preventScroll: true });
    if (item) this.list.scrollTop = item.offsetTop + 2 * item.offsetHeight - this.list.clientHeight;
  }
}
