// The view in the page's address, so that a link restores it.

const PAUSE_MS = 350; // browsers limit how often the address may change

export class Address {
  #timer;
  #path = location.pathname;

  /** What the address held when the page opened. Numbers that are not finite are left out. */
  constructor() {
    const given = new URLSearchParams(location.search);
    const numbers = (name, count) => {
      const found = given.get(name)?.split(",").map(parseFloat);
      return found?.length === count && found.every(Number.isFinite) ? found : undefined;
    };
    const [depth, angle, zoom] = ["depth", "angle", "zoom"].map((name) => numbers(name, 1)?.[0]);
    this.place = depth === undefined || angle === undefined ? null : { depth, angle };
    this.placing = { zoom, centre: numbers("centre", 2), pan: numbers("pan", 2) };
    this.ray = given.get("ray") || undefined;
    this.ends = [given.get("a"), given.get("b")];
    this.presenting = given.has("present");
  }

  /** `fields` is called a moment later. A list of strings repeats its name. */
  write(view, fields) {
    this.#timer ||= setTimeout(() => {
      this.#timer = 0;
      if (location.pathname !== this.#path) return;
      const query = new URLSearchParams();
      const short = (value) => (typeof value === "number" ? +value.toFixed(6) : value);
      const pair = (point) => Math.hypot(...point) > 0 && point.map(short).join();
      const placing = { zoom: view.zoom > 1 && view.zoom, centre: pair(view.centre), pan: pair(view.pan) };
      for (const [name, values] of Object.entries({ ...fields(), ...placing })) {
        for (const value of [values].flat()) if (value || value === 0) query.append(name, short(value));
      }
      if (location.search !== `?${query}`) history.replaceState(history.state, "", `?${query}`);
    }, PAUSE_MS);
  }

  stop() {
    clearTimeout(this.#timer);
  }
}
