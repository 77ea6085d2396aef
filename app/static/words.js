// Marks the words that a sentence has and an earlier one lacks.

import { element } from "./dom.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const UNKNOWN = "<unk>";
const partsOf = (text) =>
  text.split(/(<unk>)/).flatMap((piece) => (piece === UNKNOWN ? { segment: piece, isWordLike: true } : [...segmenter.segment(piece)]));
const wordsIn = (parts) => parts.filter((part) => part.isWordLike);
const spelling = (word) => word.segment.toLowerCase();

/** Those of `words` that are outside their longest common subsequence with `before`. */
function added(words, before) {
  const shared = Array.from({ length: words.length + 1 }, () => Array(before.length + 1).fill(0));
  const same = (i, j) => spelling(words[i]) === spelling(before[j]);
  for (let i = words.length - 1; i >= 0; i--) {
    for (let j = before.length - 1; j >= 0; j--) {
      shared[i][j] = same(i, j) ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  const fresh = new Set(words);
  for (let i = 0, j = 0; i < words.length && j < before.length; ) {
    if (same(i, j)) {
      fresh.delete(words[i++]);
      j++;
    } else if (shared[i + 1][j] > shared[i][j + 1]) i++;
    else j++;
  }
  return fresh;
}

/** Nodes for `parts`, with neighbouring marked words in one mark. */
function marking(parts, marked) {
  const nodes = [];
  parts.forEach((part, i) => {
    const bridges = /^[ -]$/.test(part.segment) && marked.has(parts[i - 1]) && marked.has(parts[i + 1]);
    const title = "A word that the model does not know";
    const shown = part.segment === UNKNOWN ? element("abbr", { title }, UNKNOWN) : part.segment;
    if (!marked.has(part) && !bridges) nodes.push(shown);
    else if (nodes.at(-1)?.tagName === "MARK") nodes.at(-1).append(shown);
    else nodes.push(element("mark", {}, shown));
  });
  return nodes;
}

export function withNewWords(text, before) {
  const parts = partsOf(text);
  return marking(parts, before ? added(wordsIn(parts), wordsIn(partsOf(before))) : new Set());
}

export function withListedWords(text, listed) {
  const parts = partsOf(text);
  return marking(parts, new Set(parts.filter((part) => listed.includes(part.segment))));
}
