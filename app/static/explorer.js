// The Explore page's disk and panel: this file joins the parts.

import { Address } from "./address.js";
import { labelDepths, labelTopics, paintDisk } from "./backdrop.js";
import { Branches } from "./branches.js";
import { Channel } from "./channel.js";
import { Cloud } from "./cloud.js";
import { element, partsOf, say } from "./dom.js";
import { listen, lookingActions, onKeys } from "./gestures.js";
import { Ladder } from "./ladder.js";
import { showLegend } from "./legend.js";
import { chain, handle, polyline, rayPixels, spot } from "./marks.js";
import { sentenceCard, showPlace, showSentence } from "./panel.js";
import { Probe } from "./probe.js";
import { Stage } from "./stage.js";
import { Tooltip } from "./tooltip.js";
import { Tour } from "./tour.js";
import { apart } from "./view.js";

const OPENING_RAYS = 4;
const KEY_TURN = Math.PI / 60;
const REPORT_MS = 400;

let left = null; // how the viewer left the disk for another page

export default class Explorer {
  data = {};
  cloud = null;
  mode = "drag";
  lasso = null;
  touched = false;
  #updates = Promise.resolve();
  #report;

  constructor(root, url) {
    Object.assign(this, { root, url, parts: partsOf(root), address: new Address() });
    const { parts } = this;
    const onError = (message) => say(parts.notice, message);
    this.channel = new Channel(url, {
      onStatus: () => this.#showStatus(),
      onLost: () => this.streamlit.setTriggerValue("lost", true),
    });
    this.stage = new Stage(parts.canvas, {
      paintBackdrop: (pen) => this.#paintBackdrop(pen),
      paintMarks: (pen) => this.#paintMarks(pen),
      onView: () => this.#remember(),
    });
    const { channel, stage } = this;
    this.ladder = new Ladder(parts.ladder, (depth) => this.goTo(this.probe.ray, depth));
    this.probe = new Probe({
      view: stage.view,
      channel,
      ladder: this.ladder,
      onMove: () => this.#moved(),
      onText: () => this.#showText(),
      onError,
    });
    this.branches = new Branches(parts.branches, {
      channel,
      onChoose: (node) => this.goTo(node, node.depth),
      onChange: () => this.#showBranches(),
      onError,
    });
    this.tooltip = new Tooltip(parts.tooltip, stage, channel);
    this.tour = new Tour(this.probe, () => {
      parts.play.ariaPressed = this.tour.isPlaying;
      parts.decoded.ariaLive = this.tour.isPlaying ? "off" : "polite";
    });
    listen(stage, { begin: (...press) => this.#begin(...press), hover: (pixel) => this.#hover(pixel) });
    this.#bindActions();
  }

  /** In turn, since one may wait for its dots. */
  update(data, streamlit) {
    this.streamlit = streamlit;
    const failed = (error) => say(this.parts.notice, error.message);
    this.#updates = this.#updates.then(() => this.#apply(data)).catch(failed);
  }

  destroy() {
    const { data, probe, stage, branches } = this;
    const kept = { ray: probe.ray, depth: probe.depth, placing: stage.view.placing, tree: branches.root };
    left = this.touched && probe.ray ? { name: data.name, typed: data.typed?.text, ...kept } : null;
    this.tour.stop();
    this.probe.stop();
    this.address.stop();
    clearTimeout(this.#report);
    this.channel.close();
    this.stage.destroy();
  }

  goTo(ray, depth) {
    this.#takeOver();
    this.probe.moveTo(ray, depth);
  }

  async #apply(data) {
    const { parts, stage } = this;
    const before = this.data;
    const changed = (name) => JSON.stringify(data[name]) !== JSON.stringify(before[name]);
    if (changed("map")) {
      [this.cloud, stage.view.disk] = [null, data.disk];
      this.#showStatus();
      this.cloud = await Cloud.load(`${this.url}/cloud/${data.map}`, stage.view);
    }
    this.data = data;
    this.cloud.colour(data.paint);
    if (changed("legend") || changed("map")) {
      showLegend(parts.legend, data.legend, (code) => {
        if (this.cloud) this.cloud.isolated = code;
        stage.repaint();
      });
    }
    say(parts.caption, data.caption);
    say(parts.found, data.found);
    parts.interpolate.lastChild.textContent = data.firstEnd ? "…to here" : "Interpolate";
    say(parts.firstEnd, data.firstEnd && `From “${data.firstEnd}” Move to the other end, or press Esc.`);
    if (data.typed) {
      const knows = data.knows ? [element("dt", {}, "Knows"), element("dd", { className: "aside" }, data.knows)] : [];
      parts.typed.replaceChildren(...sentenceCard(data.typed, "Typed"), ...knows);
    }

    this.channel.useMap(data.map);
    if (!before.map) this.#open();
    else if (changed("name")) this.#startOver();
    else if (changed("typed") && data.typed) this.goTo(data.typed, data.typed.depth);
    else if (changed("chosen") && data.chosen) {
      this.goTo(data.chosen, data.chosen.depth);
      this.root.scrollIntoView({ behavior: "smooth" });
    }
    if (changed("wantsPoint") || changed("map")) this.#reportPoint();
    this.#showText();
    this.#remember();
    stage.repaint();
  }

  #open() {
    const { place, placing, ray: text, presenting } = this.address;
    const { typed } = this.data;
    this.stage.view.placing = placing;
    if (place) {
      const own = text && { text };
      this.goTo(text && text === typed?.text ? typed : { angle: place.angle, ...own }, place.depth);
    } else if (left?.name === this.data.name && left.typed === typed?.text) {
      [this.stage.view.placing, this.branches.root] = [left.placing, left.tree];
      this.goTo(left.ray, left.depth);
    } else this.#startOver(placing);
    if (presenting) this.#present(true);
  }

  #startOver(placing = {}) {
    const { typed } = this.data;
    this.stage.view.placing = placing;
    this.branches.clear();
    if (typed) this.goTo(typed, typed.depth);
    else this.tour.play(this.touched ? 1 : OPENING_RAYS);
  }

  #takeOver() {
    this.touched = true;
    this.tour.stop();
    say(this.parts.notice, null);
  }

  #bindActions() {
    const { parts, probe, stage, tour } = this;
    const deeper = (way) => () => this.goTo(probe.ray, probe.depth + (way * stage.view.disk.reach) / 36);
    const turn = (way) => () => this.goTo({ angle: probe.ray.angle + way * KEY_TURN }, probe.depth);
    const send = (name) => () => {
      this.#takeOver();
      if (probe.text) this.streamlit.setTriggerValue(name, probe.sentence);
    };
    const actions = {
      ...lookingActions(stage, () => stage.view.toScreen(probe.place)),
      ArrowUp: deeper(1),
      ArrowDown: deeper(-1),
      ArrowLeft: turn(1),
      ArrowRight: turn(-1),
      Home: () => this.goTo(probe.ray, 0),
      PageDown: () => tour.play(1),
      n: () => tour.play(1),
      " ": () => (tour.isPlaying ? this.#takeOver() : tour.play(Infinity, probe.ray)),
      b: () => {
        this.#takeOver();
        if (probe.text) this.branches.growFrom({ ...probe.place, text: probe.text });
      },
      p: () => this.#present(!this.root.popover),
      f: async () => {
        if (document.fullscreenElement) return document.exitFullscreen();
        await document.documentElement.requestFullscreen();
        this.#present(true); // afterwards, so that it lies on top
      },
      Escape: () => {
        if (this.root.popover) this.#present(false);
        else if (this.data.firstEnd) this.streamlit.setTriggerValue("interpolate", { cancelled: true });
        else this.streamlit.setTriggerValue("lasso", { outline: [] });
      },
      back: () => this.goTo(this.data.typed, this.data.typed.depth),
      pin: send("pin"),
      interpolate: send("interpolate"),
      prune: () => this.branches.clear(),
      table: () => document.querySelector(".st-key-tables")?.scrollIntoView({ behavior: "smooth" }),
    };
    const whenReady = (action) => () => this.cloud && probe.ray && action();
    const ready = Object.fromEntries(Object.entries(actions).map(([key, act]) => [key, whenReady(act)]));
    onKeys(this.root, ready);
    for (const button of this.root.querySelectorAll("[data-does]")) button.onclick = ready[button.dataset.does];
    const modes = [...this.root.querySelectorAll("[data-mode]")];
    for (const button of modes) {
      button.onclick = () => {
        this.mode = parts.canvas.dataset.tool = button.dataset.mode;
        for (const each of modes) each.ariaPressed = each === button;
      };
    }
  }

  /** A popover lies in the browser's top layer, above all of Streamlit's own. */
  #present(on) {
    this.root.popover = null;
    if (on) Object.assign(this.root, { popover: "manual" }).showPopover();
    else if (document.fullscreenElement) document.exitFullscreen();
    if (on && !this.touched) this.tour.play();
    this.parts.present.lastChild.textContent = on ? "Leave" : "Present";
    this.parts.canvas.focus({ preventScroll: true });
    this.#remember();
  }

  #begin(pixel, event) {
    const mode = event.shiftKey ? "lasso" : event.altKey ? "pan" : this.mode;
    if (!this.cloud || mode === "pan") return null;
    const wasTouring = this.tour.isPlaying;
    this.#takeOver();
    if (mode === "lasso") return this.#beginLasso(pixel);
    if (wasTouring) this.probe.ray = null; // a passing point is not what the hand was after
    return this.probe.grab(pixel, this.#pick(pixel, event.pointerType === "touch" ? 14 : 7));
  }

  #beginLasso(pixel) {
    const { view } = this.stage;
    this.lasso = [pixel];
    return {
      move: (next) => {
        if (apart(next, this.lasso.at(-1)) > 3) this.lasso.push(next);
        this.stage.redraw();
      },
      end: () => {
        const outline = this.lasso.map((each) => view.unframed(each));
        this.streamlit.setTriggerValue("lasso", { outline, centre: view.centre });
        this.lasso = null;
        this.stage.redraw();
      },
    };
  }

  #pick(pixel, reach) {
    const marked = [this.data.typed, ...this.data.pins, ...this.branches.nodes];
    const mark = marked.find((each) => each && apart(pixel, this.stage.view.toScreen(each)) < reach + 3);
    return mark ?? this.cloud.pick(pixel, reach);
  }

  #hover(pixel) {
    const target = pixel && this.cloud ? this.#pick(pixel, 7) : null;
    if (target?.dot !== undefined) target.label = this.data.legend.labels[this.cloud.codes[target.dot]];
    this.tooltip.point(target);
  }

  #moved() {
    if (this.branches.root && this.branches.current !== this.probe.ray) this.#showBranches();
    this.stage.redraw();
    this.#remember();
    this.#reportPoint();
  }

  #showText() {
    const { parts, probe } = this;
    const onTyped = Boolean(probe.ray?.text) && probe.ray.text === this.data.typed?.text;
    showSentence(parts.decoded, probe.text, probe.before);
    this.ladder.show(probe.text);
    parts.typed.hidden = !onTyped;
    parts.back.hidden = onTyped || !this.data.typed;
    say(parts.source, !onTyped && probe.source && `On the ray to: ${probe.source}`);
    this.stage.redraw();
  }

  #showBranches() {
    this.branches.show(this.probe.ray);
    this.parts.tree.hidden = !this.branches.root;
    this.parts.branch.ariaBusy = Boolean(this.branches.growing);
    this.stage.redraw();
  }

  #showStatus() {
    this.parts.offline.hidden = this.channel.isOpen;
    this.parts.canvas.dataset.ready = "false"; // until it is next drawn
    this.stage.redraw();
  }

  #remember() {
    const { probe } = this;
    this.address.write(this.stage.view, () => ({
      ...this.data.address,
      ...(this.touched && !this.tour.isPlaying && probe.ray && { ...probe.place, ray: probe.source }),
      present: this.root.popover && "1",
    }));
  }

  /** Only while the page lists the point's relatives, since each report reruns its script. */
  #reportPoint() {
    const { probe } = this;
    clearTimeout(this.#report);
    if (!this.data.wantsPoint) return;
    const report = () => this.streamlit.setStateValue("point", { ask: "decode", map: this.data.map, ray: probe.spot, depths: [probe.depth] });
    this.#report = setTimeout(report, REPORT_MS);
  }

  #paintBackdrop(pen) {
    paintDisk(pen, this.data.topics?.[0]);
    if (!this.cloud?.codes) return;
    this.cloud.paint(pen);
    labelDepths(pen);
    labelTopics(pen, this.data.topics);
    chain(pen, this.data.pins);
  }

  #paintMarks(pen) {
    const { view, theme } = pen;
    const { parts, probe } = this;
    if (!this.cloud || !probe.ray) return;
    const { angle } = probe.ray;
    const [here, behind] = [view.toScreen(probe.place), rayPixels(view, angle, 0, probe.depth)];
    polyline(pen, rayPixels(view, angle, probe.depth, Infinity), { colour: theme.ink, alpha: 0.6, dash: [2, 5] });
    polyline(pen, behind, { colour: theme.paper, width: 7, alpha: 0.8 });
    polyline(pen, behind, { colour: theme.accent, width: 3 });
    for (const { depth } of this.ladder.rungs) spot(pen, view.toScreen({ depth, angle }), 4, { fill: theme.accent });
    this.branches.paint(pen);
    if (this.data.typed) spot(pen, view.toScreen(this.data.typed), 11, { edge: theme.ink, width: 2 });
    this.tooltip.paint(pen);
    handle(pen, here);
    if (this.lasso) polyline(pen, [...this.lasso, this.lasso[0]], { colour: theme.ink, width: 1.5, dash: [5, 4] });

    showPlace(parts, probe, this.data.topics[0]);
    parts.hint.hidden = this.touched || Boolean(this.root.popover);
    if (!this.touched) parts.hint.style.translate = `${Math.min(here[0] + 14, view.size - 210)}px ${here[1] + 22}px`;
    parts.home.disabled = view.isHome;
    parts.decoded.ariaBusy = this.channel.isBehind;
    parts.canvas.dataset.ready = this.channel.isOpen && Boolean(probe.text);
  }
}
