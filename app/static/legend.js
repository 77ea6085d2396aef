// What the colours mean. Among labels, pointing at one or pressing it makes its dots stand out.

import { element } from "./dom.js";

const number = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function showLegend(box, { title, colours, labels, counts, span }, isolate) {
  const heading = element("h3", { title }, title);
  isolate(null);
  if (span) {
    const ramp = element("div", { className: "ramp" });
    ramp.style.background = `linear-gradient(to right, ${colours.slice(0, -1)})`;
    const ends = span.map((value) => element("span", {}, number.format(value)));
    box.replaceChildren(heading, ramp, element("div", { className: "ends" }, ...ends));
    return;
  }
  let pressed = null;
  const buttons = labels.map((label, code) => {
    const swatch = element("i");
    swatch.style.background = colours[code];
    const count = element("small", {}, counts[code].toLocaleString("en"));
    const button = element("button", { title: label }, swatch, element("span", {}, label), count);
    button.onpointerenter = () => isolate(code);
    button.onpointerleave = () => isolate(pressed);
    button.onclick = () => {
      pressed = pressed === code ? null : code;
      buttons.forEach((each, i) => (each.ariaPressed = i === pressed));
      isolate(pressed);
    };
    return button;
  });
  const list = element("div", { className: "labels" }, ...buttons);
  const find = element("input", { type: "search", placeholder: "Find a label", ariaLabel: "Find a label" });
  find.hidden = labels.length < 20;
  find.onkeydown = (event) => event.stopPropagation();
  find.oninput = () => {
    const wanted = find.value.toLowerCase();
    buttons.forEach((button, code) => (button.hidden = !labels[code].toLowerCase().includes(wanted)));
  };
  box.replaceChildren(heading, find, list);
}
