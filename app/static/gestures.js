// What mouse, pen and fingers mean on a stage. Looking around is handled here; the rest is the page's.

import { apart } from "./view.js";

/**
 * `begin(pixel, event)` returns a drag, `{ move(pixel), end() }`, or nothing for a pan.
 * `hover(pixel)` gets null when the pointer leaves.
 */
export function listen(stage, { begin, hover = () => {} }) {
  const { canvas } = stage;
  const pointers = new Map();
  let drag = null;

  const pixelOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const endDrag = () => {
    drag?.end?.();
    drag = null;
  };

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    hover(null);
    endDrag();
    if (pointers.size === 1 && event.button === 0) drag = begin(pixelOf(event), event);
  });

  const onMove = (event) => {
    const [pixel, before] = [pixelOf(event), pointers.get(event.pointerId)];
    if (!before) return event.type === "pointermove" && hover(pixel);
    if (!apart(pixel, before)) return;
    pointers.set(event.pointerId, pixel);
    if (drag) return drag.move(pixel);
    const other = [...pointers.values()].find((each) => each !== pixel);
    stage.look((view) => {
      if (other) view.zoomAt(other, apart(pixel, other) / (apart(before, other) || 1));
      view.panBy(pixel.map((part, i) => (part - before[i]) / pointers.size));
    });
  };
  // pointermove waits for the next frame; where there is a raw event, the decoder starts sooner.
  for (const type of ["pointerrawupdate", "pointermove"]) canvas.addEventListener(type, onMove);

  canvas.addEventListener("lostpointercapture", (event) => {
    pointers.delete(event.pointerId);
    endDrag();
  });
  canvas.addEventListener("pointerleave", () => hover(null));
  canvas.addEventListener("dblclick", (event) => stage.glideTo(stage.view.centredOn(pixelOf(event))));

  const zoom = (event) => {
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
    if (pixels > 0 && stage.view.zoom === 1 && !event.ctrlKey) return; // the page scrolls instead
    event.preventDefault();
    hover(null);
    stage.look((view) => view.zoomAt(pixelOf(event), Math.exp(-pixels / 450)));
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}

/** Runs the action that a key names, unless the key belongs to the browser or to a button. */
export function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    const pressesButton = event.key === " " && event.target.matches("button");
    if (!action || event.ctrlKey || event.metaKey || event.altKey || pressesButton) return;
    event.preventDefault();
    event.stopPropagation();
    action(event);
  });
}

/** Keys and buttons that look around. */
export function lookingActions(stage, focus) {
  const zoom = (factor) => () => stage.look((view) => view.zoomAt(focus(), factor));
  return { "+": zoom(1.5), "=": zoom(1.5), "-": zoom(1 / 1.5), 0: () => stage.glideTo({}) };
}
