// What the judge saw of an attempt or a pair, in its order.

// An attempt with more parts than this has its tool calls and results folded.
const MOST_OPEN_PARTS = 12;

function partView(part, key, open) {
  if (part.picture) return picture(part.picture, part.title);
  if (!part.text.trim())
    return el("p", { class: "no-text" }, el("b", {}, part.title), el("span", { class: "quiet" }, " (empty)"));
  const forms =
    { message: proseForms, file: codeForms, diff: diffForms }[part.kind]?.(part.text, part.title) ??
    codeForms(part.text, "");
  const start = part.kind === "call" && [" ", el("code", { class: "quiet" }, part.text.slice(0, 100).split("\n")[0])];
  return fold([el("b", {}, part.title), start], () => textView(forms, key).node, { open, key });
}

function sideView({ parts, shortened }, title, key) {
  const isOpen = (part) => parts.length <= MOST_OPEN_PARTS || !["call", "result"].includes(part.kind);
  return el(
    "div",
    { class: "column" },
    el("h3", {}, title),
    parts.map((part, index) => partView(part, `${key}/${index}`, isOpen(part))),
    shortened.length > 0 && el("p", { class: "quiet" }, `Shortened for the judge too: ${shortened.join("; ")}.`),
  );
}

function evidenceView({ evidence, rubric, work }) {
  const { task, reference, notes, inputs, sides } = evidence;
  const text = (title, content) =>
    fold(el("b", {}, title), () => prose(content, `${work}/${title}`), { open: true, key: `${work}/${title}` });
  return [
    text("Task", task),
    reference && text("Reference: what a good answer is like; others may be good too", reference),
    inputs.map((part, index) => partView(part, `${work}/input/${index}`, false)),
    (notes || rubric?.length > 1) &&
      fold(
        rubric?.length > 1 ? "The whole rubric, and how the judge was told to rule" : "How the judge was told to rule",
        () => [
          el("p", {}, notes),
          rubric &&
            el(
              "ul",
              {},
              rubric.map((item) => el("li", {}, item)),
            ),
        ],
      ),
    el(
      "div",
      { class: "columns" },
      sides.map((side, index) =>
        sideView(side, sides.length > 1 ? `Attempt ${"AB"[index]}` : "What the agent did", `${work}/${index}`),
      ),
    ),
  ];
}
