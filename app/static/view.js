// From the unit disk to the screen: a Möbius move, then a pan and a zoom. Points are [x, y].

const MARGIN = 21; // pixels outside the rim, for the topics' names
const MOST_ZOOM = 400;
const FARTHEST_CENTRE = 0.995;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const apart = ([x, y], [u, v]) => Math.hypot(x - u, y - v);

export function within([x, y], radius) {
  const shrink = Math.min(radius / Math.hypot(x, y) || 0, 1);
  return [x * shrink, y * shrink];
}

/** (z - a) / (1 - āz): the disk's rigid motion that takes a to the centre. */
function mobius([x, y], [a, b]) {
  const [re, im] = [1 - a * x - b * y, b * x - a * y];
  const size = re * re + im * im;
  return [((x - a) * re + (y - b) * im) / size, ((y - b) * re - (x - a) * im) / size];
}

export class View {
  disk = { curvature: 1, reach: 1, rings: [] };
  size = 1;
  centre = [0, 0];
  pan = [0, 0];
  zoom = 1;

  /** Pixels for a unit of the disk. */
  get scale() {
    return Math.max(this.size / 2 - MARGIN, 1) * this.zoom;
  }

  get isHome() {
    return this.zoom === 1 && !Math.hypot(...this.centre, ...this.pan);
  }

  radiusAt(depth) {
    const { curvature, reach } = this.disk;
    return curvature ? Math.tanh((Math.sqrt(curvature) * depth) / 2) : Math.min(depth / reach, 1);
  }

  depthAt(radius) {
    const { curvature, reach } = this.disk;
    return curvature ? (2 * Math.atanh(Math.min(radius, 1))) / Math.sqrt(curvature) : radius * reach;
  }

  /** Where a point of the moved disk is drawn. */
  framed([x, y]) {
    const half = this.size / 2;
    return [half + (x - this.pan[0]) * this.scale, half - (y - this.pan[1]) * this.scale];
  }

  unframed([x, y]) {
    const half = this.size / 2;
    return [this.pan[0] + (x - half) / this.scale, this.pan[1] - (y - half) / this.scale];
  }

  moved(depth, angle) {
    const radius = this.radiusAt(depth);
    return mobius([radius * Math.cos(angle), radius * Math.sin(angle)], this.centre);
  }

  toScreen({ depth, angle }) {
    return this.framed(this.moved(depth, angle));
  }

  /** The point of the disk under a pixel, or the rim's nearest. */
  under(pixel) {
    return mobius(within(this.unframed(pixel), 1), [-this.centre[0], -this.centre[1]]);
  }

  /** A point at or past the rim is held inside it. */
  fromScreen(pixel) {
    const [x, y] = this.under(pixel);
    const depth = this.depthAt(Math.hypot(x, y));
    return { depth: Math.min(depth, this.disk.reach), angle: Math.atan2(y, x) };
  }

  /** A Möbius move keeps circles circles: [x, y, radius] in pixels. */
  ring(depth) {
    const [radius, offset] = [this.radiusAt(depth), Math.hypot(...this.centre)];
    const room = 1 - (radius * offset) ** 2;
    const middle = this.centre.map((part) => (-part * (1 - radius ** 2)) / room);
    return [...this.framed(middle), (this.scale * radius * (1 - offset ** 2)) / room];
  }

  zoomAt(pixel, factor) {
    const before = this.unframed(pixel);
    this.zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    const after = this.unframed(pixel);
    const pan = this.pan.map((part, i) => part + before[i] - after[i]);
    this.pan = within(pan, factor < 1 ? 1.5 * (1 - 1 / this.zoom) : 1.2);
  }

  panBy([x, y]) {
    this.pan = within([this.pan[0] - x / this.scale, this.pan[1] + y / this.scale], 1.2);
  }

  get placing() {
    return { centre: this.centre, pan: this.pan, zoom: this.zoom };
  }

  set placing({ centre = [0, 0], pan = [0, 0], zoom = 1 }) {
    this.centre = this.disk.curvature ? within(centre, FARTHEST_CENTRE) : [0, 0];
    this.pan = within(pan, 1.2);
    this.zoom = clamp(zoom, 1, MOST_ZOOM);
  }

  /** The placing that brings a pixel to the middle. In flat space that is a plain shift. */
  centredOn(pixel) {
    if (!this.disk.curvature) return { pan: this.under(pixel), zoom: 2 * this.zoom };
    return { centre: within(this.under(pixel), this.radiusAt(this.disk.reach)) };
  }
}
