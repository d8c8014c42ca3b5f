// Code and diffs, coloured. Prism gives the tokens, and the elements are made here.

const LANGUAGE_OF_ENDING = {
  mjs: "js",
  cjs: "js",
  jsonl: "json",
  zsh: "sh",
  console: "sh",
  htm: "html",
  vue: "html",
  h: "c",
  cc: "cpp",
  hpp: "cpp",
  rs: "rust",
  golang: "go",
  cfg: "ini",
};

// Some of Prism's patterns take time that grows with the square of the text. So a huge line, as in a
// minified file, stays plain, and a long text is coloured in pieces that end at a line's end.
const LONGEST_COLOURED_LINE = 1000;
const PIECES = /[^]{1,10000}(?:\n|$)/g;

// Takes a language's name, or a text that ends with a file's.
function grammarOf(name) {
  const ending = /\w*$/.exec(name.slice(-20))?.[0].toLowerCase() ?? "";
  const known = (object, key) => (Object.hasOwn(object, key) ? object[key] : null);
  const grammar = known(Prism.languages, known(LANGUAGE_OF_ENDING, ending) ?? ending);
  return typeof grammar === "object" ? grammar : null;
}

function coloured(text, grammar) {
  const nodes = (token) => {
    if (typeof token === "string") return token;
    return Array.isArray(token)
      ? token.map(nodes)
      : el("span", { "data-token": [token.type, token.alias ?? []].flat().join(" ") }, nodes(token.content));
  };
  return grammar && text.split("\n").every((line) => line.length <= LONGEST_COLOURED_LINE)
    ? (text.match(PIECES) ?? []).map((piece) => nodes(Prism.tokenize(piece, grammar)))
    : text;
}

function codeBlock(text, name = "") {
  return /^(diff|patch)$|\.(diff|patch)$/.test(name)
    ? diffBlock(text, "")
    : el("pre", {}, coloured(text, grammarOf(name)));
}

// The signs are drawn by the styles, so that a quote can run over several lines and a copy has none.
function diffBlock(text, name) {
  const grammar = grammarOf(name);
  const line = (one) => {
    const tag = { "+": "ins", "-": "del" }[one[0]];
    if (one.startsWith("@@")) return el("span", { class: "line hunk" }, one);
    return el(tag ?? "span", { class: "line" }, coloured(tag || one[0] === " " ? one.slice(1) : one, grammar));
  };
  return el(
    "pre",
    { class: "diff" },
    text
      .replace(/\r?\n$/, "")
      .split(/\r?\n/)
      .map(line),
  );
}

const withoutSigns = (diff) => diff.replace(/^[+-]/gm, " ");
