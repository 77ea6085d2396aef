// Rays that play by themselves, to show a newcomer what to do.

import { prefersStillness } from "./dom.js";

const GOLDEN_ANGLE = 2.39996;
const TICK_MS = 50;
const [OUTWARD_MS, REST_MS] = [6500, 2200];

export class Tour {
  #timer = 0;
  #angle = 0.6 - GOLDEN_ANGLE;

  constructor(probe, onChange) {
    Object.assign(this, { probe, onChange });
  }

  get isPlaying() {
    return this.#timer !== 0;
  }

  /** Starts on `ray` if there is one, and goes on around the disk. */
  play(rays = Infinity, ray = this.#nextRay()) {
    this.stop();
    const { view } = this.probe;
    let elapsed = prefersStillness() && rays < Infinity ? OUTWARD_MS : 0;
    const tick = () => {
      if (document.hidden && this.probe.ray === ray) return;
      const leaf = view.radiusAt(ray.depth ?? 0.7 * view.disk.reach);
      const eased = Math.sin((Math.min(elapsed / OUTWARD_MS, 1) * Math.PI) / 2);
      if (elapsed <= OUTWARD_MS) this.probe.moveTo(ray, view.depthAt(leaf * eased));
      elapsed += TICK_MS;
      if (elapsed < OUTWARD_MS + REST_MS) return;
      if (rays > 1 && !(prefersStillness() && rays < Infinity)) this.play(rays - 1);
      else this.stop();
    };
    this.#timer = setInterval(tick, TICK_MS);
    tick();
    this.onChange();
  }

  stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
    this.onChange();
  }

  #nextRay() {
    this.#angle = (this.#angle + GOLDEN_ANGLE) % (2 * Math.PI);
    return { angle: this.#angle };
  }
}
