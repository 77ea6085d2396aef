// Lines, dots and labels, drawn with a stage's pen. Positions are pixels.

export const TURN = 2 * Math.PI;

export function styled(pen, style, draw) {
  pen.save();
  Object.assign(pen, { lineCap: "round", lineJoin: "round" }, style);
  pen.beginPath();
  draw();
  pen.restore();
}

export function polyline(pen, pixels, { colour, width = 1, alpha = 1, dash = [] }) {
  styled(pen, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha }, () => {
    pen.setLineDash(dash);
    for (const pixel of pixels) pen.lineTo(...pixel);
    pen.stroke();
  });
}

/** Pixels along a ray, which a Möbius move bends. */
export function rayPixels(view, angle, from, to) {
  const [near, far] = [view.radiusAt(from), view.radiusAt(to)];
  return Array.from({ length: 49 }, (_, i) => {
    const radius = far - (far - near) * (1 - i / 48) ** 2;
    return view.toScreen({ depth: view.depthAt(radius), angle });
  });
}

export function spot(pen, pixel, radius, { fill, edge = pen.theme.paper, width = 1.5, alpha = 1 }) {
  styled(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: width, globalAlpha: alpha }, () => {
    pen.arc(...pixel, radius, 0, TURN);
    if (fill) pen.fill();
    if (width) pen.stroke();
  });
}

export function handle(pen, pixel) {
  spot(pen, pixel, 17, { fill: pen.theme.accent, width: 0, alpha: 0.22 });
  spot(pen, pixel, 8.5, { fill: pen.theme.accent, width: 2.5 });
}

export function badge(pen, pixel, text) {
  spot(pen, pixel, 10, { fill: pen.theme.ink });
  const font = `700 12px ${pen.theme.font}`;
  styled(pen, { fillStyle: pen.theme.paper, font, textAlign: "center" }, () => {
    pen.fillText(text, pixel[0], pixel[1] + 4);
  });
}

/** Text on a plate, clear of the boxes already in `taken`. Says whether there was room. */
export function label(pen, [x, y], text, { size = 12, weight = 600, alpha = 1, taken = [] } = {}) {
  pen.font = `${weight} ${size}px ${pen.theme.font}`;
  const [width, height] = [pen.measureText(text).width + 10, size + 7];
  const box = [Math.max(Math.min(x - width / 2, pen.view.size - width), 0), y - height / 2];
  const covers = ([left, top, w, h]) =>
    box[0] < left + w && left < box[0] + width && box[1] < top + h && top < box[1] + height;
  if (taken.some(covers)) return false;
  taken.push([...box, width, height]);
  styled(pen, { fillStyle: pen.theme.paper, globalAlpha: 0.85 }, () => {
    pen.roundRect(...box, width, height, 5);
    pen.fill();
  });
  styled(pen, { fillStyle: pen.theme.ink, globalAlpha: alpha, textBaseline: "middle" }, () => {
    pen.fillText(text, box[0] + 5, y + 0.5);
  });
  return true;
}

/** A label above or below a pixel, whichever has room. */
export function labelNear(pen, [x, y], text, taken) {
  const onCanvas = [x, y].every((part) => part > 0 && part < pen.view.size);
  const letters = [...text];
  const short = letters.length > 46 ? `${letters.slice(0, 45).join("")}…` : text;
  return onCanvas && [-22, 22, -42, 42].some((dy) => label(pen, [x, y + dy], short, { taken }));
}

export function chain(pen, pins) {
  const pixels = pins.map((pin) => pen.view.toScreen(pin));
  polyline(pen, pixels, { colour: pen.theme.ink, width: 1.5, alpha: 0.8 });
  const taken = pixels.map(([x, y]) => [x - 10, y - 10, 20, 20]);
  pins.forEach((pin, i) => labelNear(pen, pixels[i], `${i + 1}. ${pin.text}`, taken));
  pixels.forEach((pixel, i) => badge(pen, pixel, i + 1));
}
