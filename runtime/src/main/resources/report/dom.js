// Every string reaches the page as a text node or an attribute's value, and never as markup.

const SVG_TAGS = new Set(["svg", "line", "rect", "circle", "text", "polyline", "title"]);

function el(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

// Replaces a node's children. Lists are flattened, and false and null are left out.
function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child instanceof Node) node.append(child);
    else if (child !== false && child != null) node.append(visible(String(child)));
  }
  return node;
}

// Control characters are shown as pictures, and those that would reorder the text by their codes.
function visible(text) {
  return (
    text
      // eslint-disable-next-line no-control-regex -- finding them is the point
      .replace(/[\x00-\x08\x0b\x0c\x0e-\x1f]/g, (c) => String.fromCharCode(0x2400 + c.charCodeAt(0)))
      .replace(/[\u202a-\u202e\u2066-\u2069]/g, (c) => `\\u${c.charCodeAt(0).toString(16)}`)
  );
}

const page = /** @type {HTMLElement} */ (document.getElementById("page"));

function showPage(title, ...content) {
  document.title = `${title} · Assay`;
  fill(page, content);
}

// What the reader has opened or chosen, by key, so that it survives when the data changes.
const chosen = new Map();

// The content is made only when the section is opened.
function fold(title, content, { open = false, key = String(title) } = {}) {
  const section = el("details", {}, el("summary", { "data-key": key }, title));
  section.addEventListener("toggle", () => {
    chosen.set(key, section.open);
    if (section.open && section.childElementCount === 1) section.append(el("div", {}, content()));
  });
  return (chosen.get(key) ?? open) ? unfold(section) : section;
}

// The browser's own event would fill it only later.
function unfold(section) {
  section.open = true;
  section.dispatchEvent(new Event("toggle"));
  return section;
}

// Redraws a part of the page. The elements that have a key keep their focus, caret and scrolling.
function keepingPlace(redraw) {
  const keyed = () => /** @type {HTMLElement[]} */ ([...page.querySelectorAll("[data-key]")]);
  const active = /** @type {HTMLTextAreaElement | null} */ (document.activeElement);
  const [key, start, end] = [active?.dataset.key, active?.selectionStart, active?.selectionEnd];
  const scrolled = new Map(
    keyed()
      .filter((node) => node.scrollTop > 0)
      .map((node) => [node.dataset.key, node.scrollTop]),
  );
  const top = scrollY;
  redraw();
  for (const node of keyed()) {
    if (scrolled.has(node.dataset.key)) node.scrollTop = scrolled.get(node.dataset.key) ?? 0;
    if (key && node.dataset.key === key && !active?.isConnected) {
      node.focus({ preventScroll: true });
      if (node instanceof HTMLTextAreaElement) node.setSelectionRange(start ?? 0, end ?? 0);
    }
  }
  scrollTo(0, top);
}

// Makes these a node's children without moving those that it has, which would lose a selection.
function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  nodes.forEach(
    (node, index) => parent.children[index] === node || parent.insertBefore(node, parent.children[index] ?? null),
  );
}

function goTo(node, block = "center") {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block });
}

// An empty heading would be read out as one, so it is a plain cell.
function table(head, rows) {
  const heading = (cell) => (cell ? el("th", { scope: "col" }, cell) : el("td"));
  return el(
    "div",
    { class: "scroll", tabindex: 0 },
    el(
      "table",
      { class: "plain" },
      head && el("tr", {}, head.map(heading)),
      rows.map((row) =>
        el(
          "tr",
          {},
          row.map((cell) => el("td", {}, cell)),
        ),
      ),
    ),
  );
}

// Each choice is a value, or a value and its words.
function menu(label, choices, selected, change) {
  const option = (choice) => {
    const [value, words] = Array.isArray(choice) ? choice : [choice, choice];
    return el("option", { value, selected: value === (selected ?? "") }, words);
  };
  return el(
    "select",
    { "aria-label": label, "data-key": label, change: (event) => change(event.target.value) },
    choices.map(option),
  );
}

const tile = (title, ...content) => el("div", { class: "tile" }, el("h2", {}, title), content);
const notice = (...content) => el("p", { class: "notice", role: "status" }, content);
