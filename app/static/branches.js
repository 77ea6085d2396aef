// A tree of ever more specific sentences, grown from the point. A node is a ray with children.

import { element } from "./dom.js";
import { polyline, spot } from "./marks.js";
import { withNewWords } from "./words.js";

const WIDEST_FAN = 0.9; // radians

function* descent(node) {
  yield node;
  for (const child of node.children) yield* descent(child);
}

/** Radii are true. Angles are shared out around the parent's, so that the tree can be read. */
function fanOut(node, width) {
  const share = width / node.children.length;
  node.children.forEach((child, i) => {
    child.angle = node.angle + width / 2 - share * (i + 0.5);
    fanOut(child, Math.min(share * 1.3, WIDEST_FAN));
  });
}

export class Branches {
  root = null;
  growing = null;
  current = null;

  constructor(list, { channel, onChoose, onChange, onError }) {
    Object.assign(this, { list, channel, onChoose, onChange, onError });
  }

  get nodes() {
    return this.root ? [...descent(this.root)] : [];
  }

  clear() {
    this.root = this.growing = null;
    this.onChange();
  }

  /** Adds to the tree if the sentence is in it, and otherwise starts another. */
  growFrom({ text, depth, angle }) {
    let node = this.nodes.find((each) => each.text === text);
    node ??= this.root = { text, depth, angle, children: [] };
    this.growing = node;
    node.seed = (node.seed ?? -1) + 1;
    this.onChange();
    this.channel.ask("branch", { ask: "branch", text, seed: node.seed }, (reply) => {
      if (this.growing === node) this.growing = null;
      const fresh = reply.branches?.filter((new_) => !this.nodes.some((old) => old.text === new_.text));
      node.children.push(...(fresh ?? []).map((branch) => ({ ...branch, children: [] })));
      if (this.root) fanOut(this.root, WIDEST_FAN);
      this.onChange();
      const advice = text.includes("<unk>") ? "It cannot branch from an unknown word." : "Try again, or from a shorter sentence.";
      if (!fresh?.length) this.onError(reply.error ?? `The model found nothing to add. ${advice}`);
    });
  }

  show(current) {
    this.current = current;
    const item = (node, parent) => {
      const words = element("span", { dir: "auto" }, ...withNewWords(node.text, parent?.text));
      const choose = element("button", { onclick: () => this.onChoose(node) }, words);
      const grow = element("button", { className: "grow", title: "Branch from here", ariaLabel: `Branch from: ${node.text}` }, "+");
      grow.onclick = () => this.growFrom(node);
      grow.ariaBusy = node === this.growing;
      const row = element("div", { className: node === current ? "current" : "" }, choose, grow);
      const below = element("ul", {}, ...node.children.map((child) => item(child, node)));
      return element("li", {}, row, below);
    };
    this.list.replaceChildren(...(this.root ? [item(this.root)] : []));
  }

  paint(pen) {
    const { view, theme } = pen;
    for (const node of this.nodes) {
      for (const child of node.children) {
        const curve = Array.from({ length: 17 }, (_, i) => {
          const [t, turned] = [i / 16, 1 - (1 - i / 16) ** 2];
          const angle = node.angle + (child.angle - node.angle) * turned;
          return view.toScreen({ depth: node.depth + (child.depth - node.depth) * t, angle });
        });
        polyline(pen, curve, { colour: theme.paper, width: 5, alpha: 0.8 });
        polyline(pen, curve, { colour: theme.ink, width: 1.8 });
      }
    }
    for (const node of this.nodes) spot(pen, view.toScreen(node), 5.5, { fill: theme.ink });
  }
}
