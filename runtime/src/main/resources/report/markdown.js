// Markdown as elements. markdown-it gives the tokens. Nothing in a model's text loads, runs or can be clicked.

const MARKDOWN_TAGS = new Set([
  "p",
  "ul",
  "ol",
  "li",
  "blockquote",
  "table",
  "thead",
  "tbody",
  "tr",
  "th",
  "td",
  "strong",
  "em",
  "s",
]);

let markdownParser;

function rendered(text) {
  markdownParser ??= Object.assign(markdownit(), { normalizeLink: (link) => link });
  const front = /^---\r?\n(?=[\w-]+:)([^]*?)\r?\n---\r?\n/.exec(text);
  const root = el("div", { class: "markdown" }, front && codeBlock(front[1], "yaml"));
  addTokens(root, markdownParser.parse(text.slice(front?.[0].length ?? 0), {}));
  for (const empty of root.querySelectorAll("th:empty")) empty.replaceWith(el("td"));
  return root;
}

function addTokens(root, tokens) {
  const open = [{ node: root, link: null }];
  for (const token of tokens) {
    const parent = open[open.length - 1].node;
    // A tight list hides its paragraphs.
    if (token.hidden) continue;
    if (token.nesting > 0) {
      open.push({
        node: parent.appendChild(opened(token)),
        link: token.markup === "autolink" ? null : token.attrGet("href"),
      });
    } else if (token.nesting < 0) {
      const link = open.pop()?.link;
      if (link) parent.after(el("span", { class: "quiet" }, ` (${link})`));
    } else if (token.type === "inline") {
      addTokens(parent, token.children);
    } else {
      parent.append(leafOf(token));
    }
  }
}

// A model's headings are only styled, since real ones would break the page's own outline.
function opened(token) {
  if (token.type === "heading_open") return el("p", { class: `heading ${token.tag}` });
  if (token.type === "link_open") return el("span", { class: "link" });
  return el(MARKDOWN_TAGS.has(token.tag) ? token.tag : "span", { start: token.attrGet("start") });
}

function leafOf(token) {
  switch (token.type) {
    case "fence":
    case "code_block":
      return codeBlock(token.content, token.info.trim().split(/\s/)[0]);
    case "code_inline":
      return el("code", {}, token.content);
    case "softbreak":
    case "hardbreak":
      return el("br");
    case "hr":
      return el("hr");
    case "image":
      return el("span", { class: "quiet" }, `[image: ${token.content} (${token.attrGet("src").slice(0, 200)})]`);
    default:
      return visible(token.content);
  }
}
