// The Transfer page's disk: a sentence among the labels, and its rewrite.

import { Cloud } from "./cloud.js";
import { say } from "./dom.js";
import { showLegend } from "./legend.js";
import { showSentence } from "./panel.js";
import { Rail } from "./rail.js";
import { withNewWords } from "./words.js";

const REACH = 9; // pixels within which a dot is picked

export default class Rewriter extends Rail {
  cloud = null;

  update(data, streamlit) {
    const before = this.data;
    super.update(data, streamlit);
    this.parts.heading.textContent = `Rewritten as ${data.label}`;
    this.parts.swatch.style.background = data.legend.colours[data.legend.labels.indexOf(data.label)];
    const unknown = data.typed.unknown.join(", ");
    say(this.parts.unknown, unknown && `Words that this model does not know: ${unknown}.`);
    const sameModel = data.name === before?.name;
    if (!sameModel) this.#loadDots(data).catch((error) => say(this.parts.notice, error.message));
    const sameSentence = sameModel && [this.source, before.typed.text].includes(data.typed.text);
    if (!sameSentence) this.take(data.typed);
    else this.moveTo(this.depth);
  }

  pick(pixel) {
    const dot = this.cloud?.pick(pixel, REACH);
    return dot && { ...dot, label: this.data.legend.labels[this.cloud.codes[dot.dot]] };
  }

  release() {
    const { dot } = this.ray;
    if (dot !== undefined && this.ray !== this.announced) this.streamlit.setTriggerValue("pick", dot + 1);
    this.announced = this.ray;
  }

  paintDots(pen) {
    this.cloud?.paint(pen);
  }

  showText() {
    this.parts.original.replaceChildren(...withNewWords(this.source, this.text));
    showSentence(this.parts.decoded, this.text, this.source);
  }

  async #loadDots({ map, name, paint, legend }) {
    this.cloud = null;
    const cloud = await Cloud.load(`${this.url}/cloud/${map}`, this.stage.view);
    if (name !== this.data.name) return;
    cloud.colour(paint);
    this.cloud = cloud;
    showLegend(this.parts.legend, legend, (code) => {
      cloud.isolated = code;
      this.stage.repaint();
    });
  }
}
