// Elements are built, never parsed from text, so a sentence cannot become markup.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The elements that carry a data-part, by that name. */
export function partsOf(root) {
  const found = [...root.querySelectorAll("[data-part]")];
  return Object.fromEntries(found.map((part) => [part.dataset.part, part]));
}

/** Shows the text, or hides the element if there is none. */
export function say(part, text) {
  part.toggleAttribute("hidden", !text);
  if (text && part.textContent !== text) part.textContent = text;
}

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
