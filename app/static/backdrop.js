// The disk itself: its rim, depth rings and topic wedges.

import { TURN, label, polyline, rayPixels, spot, styled } from "./marks.js";
import { apart } from "./view.js";

const NARROWEST_LABELLED = 75; // pixels across a wedge

export function paintDisk(pen, topics = []) {
  const { view, theme } = pen;
  styled(pen, { fillStyle: theme.paper }, () => pen.fillRect(0, 0, view.size + 1, view.size + 1));
  const middle = view.framed([0, 0]);
  spot(pen, middle, view.scale, { fill: theme.tint, width: 0, alpha: 0.7 });
  spot(pen, middle, view.scale, { edge: theme.ink, width: 1.2, alpha: 0.45 });
  for (const depth of view.disk.rings) {
    const [x, y, radius] = view.ring(depth);
    spot(pen, [x, y], radius, { edge: theme.ink, width: 1, alpha: 0.14 });
  }
  for (const { start } of topics) {
    const edge = rayPixels(view, start, view.depthAt(0.1), Infinity);
    polyline(pen, edge, { colour: theme.ink, alpha: 0.1 });
  }
}

export function labelDepths(pen) {
  const { view } = pen;
  const [root, taken] = [view.toScreen({ depth: 0, angle: 0 }), []];
  const faint = { size: 11, weight: 400, alpha: 0.75, taken };
  spot(pen, root, 3, { fill: pen.theme.ink, width: 0 });
  if (isVisible(view, root)) label(pen, [root[0], root[1] + 16], "root", faint);
  view.disk.rings.forEach((depth, i) => {
    const pixel = view.toScreen({ depth, angle: -TURN / 4 });
    if (isVisible(view, pixel)) label(pen, pixel, i ? `${depth}` : `depth ${depth}`, faint);
  });
}

/** The coarsest topics are named around the rim; finer ones appear inside as they get room. */
export function labelTopics(pen, levels) {
  for (const topic of levels[0]) nameOnRim(pen, topic);
  if (pen.view.isHome) return;
  const [taken, named] = [[], []];
  for (const topics of levels.toReversed()) {
    for (const { name, start, end, depth } of topics) {
      if (named.some((finer) => finer >= start && finer < end)) continue;
      const at = (angle) => pen.view.toScreen({ depth, angle });
      const middle = at((start + end) / 2);
      const roomy = apart(at(start), middle) + apart(middle, at(end)) > NARROWEST_LABELLED;
      const fits = roomy && isVisible(pen.view, middle);
      if (fits && label(pen, middle, name, { size: 13, taken })) named.push(start);
    }
  }
}

const isVisible = (view, pixel) => pixel.every((part) => part > 0 && part < view.size);

function nameOnRim(pen, { name, start, end }) {
  const { view, theme } = pen;
  const onRim = (angle) => Math.atan2(...view.moved(Infinity, angle).reverse());
  const span = (onRim(end) - onRim(start) + 2 * TURN - 1e-9) % TURN;
  const [middle, radius] = [onRim(start) + span / 2, view.scale + 11];
  const font = `600 13px ${theme.font}`;
  styled(pen, { font, fillStyle: theme.ink, globalAlpha: 0.8, textBaseline: "middle" }, () => {
    const width = (text) => pen.measureText(text).width;
    const text = [name, name.split(",")[0]].find((each) => width(each) < span * radius - 8);
    if (!text) return;
    // Upright on both halves. Letters that join, or run from the right, cannot be set one by one.
    const way = Math.sin(middle) < 0 ? 1 : -1;
    const pieces = /^[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}]*$/u.test(text) ? [...text] : [text];
    const [x, y] = view.framed([0, 0]);
    pieces.forEach((piece, i) => {
      const along = width(pieces.slice(0, i + 1).join("")) - width(piece) / 2 - width(text) / 2;
      const angle = middle + (way * along) / radius;
      styled(pen, { textAlign: "center" }, () => {
        pen.translate(x + radius * Math.cos(angle), y - radius * Math.sin(angle));
        pen.rotate(-angle - (way * TURN) / 4);
        pen.fillText(piece, 0, 0);
      });
    });
  });
}
