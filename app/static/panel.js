// The words beside the explorer's disk: the live sentence, and the card of a typed one.

import { element, say } from "./dom.js";
import { withListedWords, withNewWords } from "./words.js";

const TURN = 2 * Math.PI;

export function showPlace(parts, probe, topics) {
  const angle = ((probe.ray.angle % TURN) + TURN) % TURN;
  const topic = topics.findLast(({ start }) => start <= angle);
  say(parts.depth, `Depth ${probe.depth.toFixed(1)}`);
  say(parts.topic, topic?.name);
  parts.held.hidden = !probe.isHeld;
}

export function showSentence(part, text, before) {
  const shown = JSON.stringify([text, before]);
  if (part.shown === shown) return;
  part.shown = shown;
  part.classList.toggle("long", text.length > 120);
  part.replaceChildren(...withNewWords(text, before));
}

/** What was typed, beside what the decoder makes of its point. */
export function sentenceCard({ text, reconstruction, unknown }, heading) {
  const row = (name, ...words) => [element("dt", {}, name), element("dd", { dir: "auto" }, ...words)];
  const typed = row(heading, ...withListedWords(text, unknown));
  typed[1].className = "unknown";
  const rows = [...typed, ...row("Decoded", ...withNewWords(reconstruction, text))];
  if (unknown.length) {
    rows.push(...row("Unknown", `${unknown.join(", ")}. The model reads and writes <unk> for a word that it never met.`));
    rows.at(-1).className = "warning";
  }
  return rows;
}
