// The Chat page's disk: candidate replies, one of which is held and can be dragged.

import { element } from "./dom.js";
import { badge, polyline, rayPixels } from "./marks.js";
import { showSentence } from "./panel.js";
import { Rail } from "./rail.js";
import { apart } from "./view.js";

const REACH = 13; // pixels within which a reply is picked

export default class Chat extends Rail {
  constructor(root, url) {
    super(root, url, {
      ArrowLeft: () => this.#step(1),
      ArrowRight: () => this.#step(-1),
      Enter: () => this.#send(),
    });
    this.parts.send.onclick = () => this.#send();
  }

  update(data, streamlit) {
    const isNew = data.name !== this.data?.name;
    super.update(data, streamlit);
    if (!isNew) return;
    this.replies = data.replies.map((reply, dot) => ({ ...reply, dot }));
    this.parts.replies.replaceChildren(...this.replies.map((reply) => this.#item(reply)));
    this.take(this.replies[Math.floor((this.replies.length - 1) / 2)]);
  }

  take(reply) {
    super.take(reply);
    [this.text, this.source] = [reply.text, reply.text];
    this.showText();
    [...this.parts.replies.children].forEach((item, i) => (item.firstChild.ariaPressed = i === reply.dot));
  }

  pick(pixel) {
    const gaps = this.replies.map((reply) => apart(this.stage.view.toScreen(reply), pixel));
    const least = Math.min(...gaps);
    return least < REACH ? this.replies[gaps.indexOf(least)] : null;
  }

  paintDots(pen) {
    for (const { angle, depth } of this.replies) {
      polyline(pen, rayPixels(pen.view, angle, 0, depth), { colour: pen.theme.ink, alpha: 0.18 });
    }
    for (const reply of this.replies) badge(pen, pen.view.toScreen(reply), reply.dot + 1);
  }

  showText() {
    showSentence(this.parts.decoded, this.text, this.ray.text);
  }

  #item(reply) {
    const words = element("span", { dir: "auto" }, reply.text);
    const actions = { onclick: () => this.take(reply), ondblclick: () => this.#send() };
    return element("li", {}, element("button", actions, element("small", {}, `${reply.dot + 1}`), words));
  }

  #step(by) {
    this.take(this.replies.at((this.ray.dot + by) % this.replies.length));
  }

  #send() {
    this.streamlit.setTriggerValue("say", { text: this.text, name: this.data.name });
  }
}
