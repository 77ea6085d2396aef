// The sentence under the pointer.

import { element } from "./dom.js";
import { spot } from "./marks.js";

export class Tooltip {
  target = null; // a dot, or anything else with a place and a text

  constructor(box, stage, channel) {
    Object.assign(this, { box, stage, channel });
  }

  point(target) {
    if (target === this.target || (target?.dot !== undefined && target.dot === this.target?.dot)) return;
    this.target = target;
    this.box.hidden = true;
    this.stage.canvas.classList.toggle("over-dot", Boolean(target));
    this.stage.redraw();
    if (target?.text) this.#show(target, target.text);
    else if (target) {
      this.channel.ask("hover", { ask: "dot", dot: target.dot }, (reply) => {
        if (target === this.target && !reply.error) this.#show(target, reply.text);
      });
    }
  }

  paint(pen) {
    if (this.target) spot(pen, pen.view.toScreen(this.target), 7, { edge: pen.theme.ink, width: 2 });
  }

  #show(target, text) {
    const { box } = this;
    const [[x, y], { size }] = [this.stage.view.toScreen(target), this.stage.view];
    const facts = [`depth ${target.depth.toFixed(1)}`, target.label].filter(Boolean).join(" · ");
    box.replaceChildren(element("div", { dir: "auto" }, text), element("small", {}, facts));
    box.hidden = false;
    box.style.left = `${Math.max(Math.min(x - box.offsetWidth / 2, size - box.offsetWidth), 0)}px`;
    box.style.top = `${y > box.offsetHeight + 16 ? y - box.offsetHeight - 14 : y + 16}px`;
  }
}
