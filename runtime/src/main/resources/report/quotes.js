// Finds a judge's quotes in a text, and marks them in whatever shows it.

const PLAIN_FORMS = new Map(
  Object.entries({ "‘’‚′": "'", "“”„«»": '"', "‐‑‒–—−": "-", "…": "..." }).flatMap(([forms, plain]) =>
    [...forms].map((form) => [form, plain]),
  ),
);

// As Assay verifies a quote: without white space, emphasis or typographic punctuation.
const asVerified = (letter) => PLAIN_FORMS.get(letter) ?? (/[\s*_`]/.test(letter) ? "" : letter);

// Rendered Markdown has lost its other marks too.
const asRendered = (letter) => (/[\p{L}\p{N}]/u.test(letter) ? letter : "");

// The letters that count, and where in the text each stands.
function reduced(text, form) {
  const places = [];
  let letters = "";
  for (let at = 0; at < text.length; at++) {
    const letter = form(text[at]);
    letters += letter;
    for (let count = 0; count < letter.length; count++) places.push(at);
  }
  return { letters, places };
}

// Beside a longer fragment, one of a few letters would be found anywhere.
function fragmentsOf(quote, form) {
  const all = quote
    .split(/\[(?:\.\.\.|…)]|\.\.\.|…/)
    .flatMap((fragment) => (form === asRendered ? fragment.split(/^\s*(?:\d+[.)]|```\w*)/m) : [fragment]))
    .map((fragment) => reduced(fragment, form).letters)
    .filter(Boolean);
  const long = all.filter((fragment) => fragment.length >= 6);
  return long.length > 0 ? long : all;
}

function rangesOf(quote, { letters, places }, form) {
  let from = 0;
  return fragmentsOf(quote, form).flatMap((fragment) => {
    const at = letters.indexOf(fragment, from);
    if (at < 0) return [];
    from = at + fragment.length;
    return [[places[at], places[from - 1] + 1]];
  });
}

// How many of a quote's fragments a text has.
const quotedIn = (text, quote) => rangesOf(quote, reduced(text, asVerified), asVerified).length;

// Marks the quotes that `source` has in a node that shows it. Each mark names its item.
function markQuotes(node, source, quotes) {
  for (const { id, text } of quotes) {
    const fragments = quotedIn(source, text);
    if (fragments === 0) continue;
    const leaves = textNodes(node);
    const shown = leaves.map((leaf) => leaf.data).join("");
    const exact = rangesOf(text, reduced(shown, asVerified), asVerified);
    const ranges = exact.length >= fragments ? exact : rangesOf(text, reduced(shown, asRendered), asRendered);
    let start = 0;
    for (const leaf of leaves) {
      const length = leaf.length;
      // From the end, so that splitting the node leaves the earlier places as they are.
      for (const [from, to] of ranges.toReversed())
        markPart(leaf, Math.max(0, from - start), Math.min(length, to - start), id);
      start += length;
    }
  }
  return node;
}

function markPart(leaf, from, to, id) {
  if (from >= to) return;
  const range = new Range();
  range.setStart(leaf, from);
  range.setEnd(leaf, to);
  range.surroundContents(el("mark", { "data-item": id }));
}

function textNodes(node) {
  const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
  const leaves = [];
  while (walker.nextNode()) leaves.push(/** @type {Text} */ (walker.currentNode));
  return leaves;
}
