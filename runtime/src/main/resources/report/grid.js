// Cases by conditions, with filters. Only the rows that are shown are built.

const PAGE_OF_ROWS = 100;

const FILTERS = {
  all: () => true,
  failed: (row) => row.attempts.some((attempt) => statusOf(attempt) === "failed") || row.pairs.some((pair) => pair.outcome === "loss"),
  errored: (row) => row.attempts.some((attempt) => statusOf(attempt) === "errored") || row.pairs.some((pair) => pair.outcome === "no-result"),
  different: (row) => new Set(row.cells.map((cell) => percent(meanScore(cell)))).size > 1 || row.pairs.some((pair) => ["win", "loss"].includes(pair.outcome)),
};

const STAGES = {
  confirm: "to test what looked wrong",
  anew: "to check the reused attempts",
  dropped: "no longer counted",
};

function meanScore(attempts) {
  const scores = attempts.map((attempt) => attempt.score).filter((score) => score != null);
  return scores.length === 0 ? null : scores.reduce((sum, score) => sum + score) / scores.length;
}

function rowsOf(run) {
  const byCase = new Map(run.about.cases.map((one) => [one.id, []]));
  for (const attempt of run.attempts) byCase.get(attempt.case).push(attempt);
  const worse = new Set(run.about.worse.map((one) => one.id));
  const pairs = pairsByCase(run);
  return run.about.cases.map((one) => {
    const attempts = byCase.get(one.id);
    const cells = run.about.result.conditions.map(({ name }) => attempts.filter((attempt) => attempt.condition === name));
    return { ...one, attempts, cells, pairs: pairs.get(one.id), worse: worse.has(one.id) };
  });
}

function mentions(row, words) {
  row.text ??= [row.id, row.task, ...row.attempts.flatMap((attempt) => [attempt.answer, ...reasonsOf(attempt)])]
    .join("\n")
    .toLowerCase();
  return row.text.includes(words.toLowerCase());
}

function grid(run, view) {
  const { state, blind } = view;
  const rows = blind ? rowsOf(run) : rowsOf(run).sort((a, b) => b.worse - a.worse);
  const body = el("tbody");
  const count = el("span", { class: "quiet", role: "status" });
  const more = el("button", { click: showMore }, "Show more");
  let shown = Math.max(PAGE_OF_ROWS, rows.findIndex((row) => row.id === state.get("case")) + 1);

  function draw() {
    const filter = (!blind && FILTERS[state.get("filter")]) || FILTERS.all;
    const [tag, words] = [state.get("tag"), state.get("search")];
    const fitting = rows.filter((row) => filter(row) && (!tag || row.tags.includes(tag)) && (!words || mentions(row, words)));
    body.replaceChildren(...fitting.slice(0, shown).flatMap((row) => caseRows(row, run, view)));
    count.textContent = `${fitting.length} of ${plural(rows.length, "case")}`;
    more.hidden = fitting.length <= shown;
  }

  function showMore() {
    shown += 5 * PAGE_OF_ROWS;
    draw();
  }

  const set = (key) => (event) => {
    view.remember(key, event.target.value);
    draw();
  };
  const tags = [...new Set(rows.flatMap((row) => row.tags))].sort();
  const radio = (name) =>
    el("label", {}, el("input", { type: "radio", name: "filter", value: name, checked: name === (state.get("filter") ?? "all"), change: set("filter") }), name);
  const heading = ({ name, score, passed, attempts, scored }) =>
    el("th", { scope: "col" }, name, el("div", { class: "quiet" }, scored ? `${percent(score)}, ${passed} of ${attempts} passed` : !onlyPrefers(run) && "no score"));
  const legend = [
    !onlyPrefers(run) && "✓ passed  ✗ failed  ! errored  · not fully graded",
    rows.some((row) => row.pairs.length > 0) && "Against the baseline: + won  − lost  = tied  ! no result",
  ];
  draw();
  return el(
    "section",
    { "aria-label": "Cases" },
    el(
      "div",
      { class: "filters" },
      !blind && el("div", { role: "radiogroup", "aria-label": "Show" }, Object.keys(FILTERS).map(radio)),
      tags.length > 0 &&
        el(
          "select",
          { "aria-label": "Tag", change: set("tag") },
          el("option", { value: "" }, "any tag"),
          tags.map((tag) => el("option", { value: tag, selected: tag === state.get("tag") }, tag)),
        ),
      el("input", { type: "search", "aria-label": "Search", placeholder: "Search", value: state.get("search"), input: set("search") }),
      count,
      !blind && el("span", { class: "quiet legend" }, legend.filter(Boolean).join("    ")),
    ),
    el(
      "table",
      { class: "grid" },
      el(
        "thead",
        {},
        el("tr", {}, el("th", { scope: "col" }, "case"), !blind && [run.about.result.conditions.map(heading), el("th", { scope: "col", class: "why" }, "first reason for failure")]),
      ),
      body,
    ),
    more,
  );
}

function caseRows(row, run, view) {
  const open = view.state.get("case") === row.id;
  const panel = el("tr", { class: "panel", hidden: !open });
  const fill = () => panel.replaceChildren(el("td", { colspan: view.blind ? 1 : row.cells.length + 2 }, casePanel(row, run, view)));
  const label = run.about.result.triggers ? `${row.tags[0].replaceAll("-", " ")}: ${row.task ?? row.id}` : row.label;
  const button = el("button", { class: "case", "aria-expanded": String(open) }, label);
  const toggle = () => {
    if (panel.hidden) fill();
    panel.hidden = !panel.hidden;
    button.setAttribute("aria-expanded", String(!panel.hidden));
    view.remember("case", panel.hidden ? "" : row.id);
  };
  const cell = (attempts, index) => {
    const pairs = pairMarks(row.pairs.filter((pair) => pair.comparison.candidate === run.about.result.conditions[index].name));
    if (onlyPrefers(run)) return el("td", {}, pairs);
    const statuses = attempts.map(statusOf);
    const marks = statuses.length <= 10 ? statuses.map(mark) : `${statuses.filter((one) => one === "passed").length}/${statuses.length}`;
    return el("td", {}, el("span", { class: "score" }, percent(meanScore(attempts))), " ", marks, pairs);
  };
  if (open) fill();
  const candidates = run.about.result.comparisons.filter((one) => one.gated).map((one) => one.candidate);
  const why = row.attempts.filter((attempt) => candidates.length === 0 || candidates.includes(attempt.condition)).flatMap(reasonsOf)[0] ?? reasonForLoss(row.pairs);
  const title = el("th", { scope: "row" }, button, !view.blind && row.worse && el("span", { class: "worse" }, "▼ worse"));
  return [el("tr", { class: "row", click: toggle }, title, !view.blind && [row.cells.map(cell), el("td", { class: "why quiet" }, why)]), panel];
}

function casePanel(row, run, view) {
  const explanations = view.blind ? [] : run.about.explanations.filter((one) => one.case === row.id);
  const columns = view.blind
    ? shuffled(row.attempts).map((attempt, index) => el("div", {}, el("h3", {}, `Attempt ${index + 1}`), attemptView(attempt, view)))
    : row.cells.map((attempts, index) => column(run.about.result.conditions[index].name, attempts, view));
  return [
    row.task && fold(`Task: ${row.task.trim().split("\n")[0].slice(0, 160)}`, () => verbatim(row.task)),
    explanations.map((one) => fold(`Key differences, where A is ${one.a} and B is ${one.b}`, () => verbatim(one.text), true)),
    !view.blind && preferenceFolds(row, run),
    el("div", { class: "columns" }, columns),
    !view.blind && followUpFolds(row, run, view),
  ];
}

function followUpFolds(row, run, view) {
  return Object.entries(STAGES).map(([stage, why]) => {
    const attempts = run.followUps.filter((attempt) => attempt.case === row.id && attempt.stage === stage);
    const under = (name) => attempts.filter((attempt) => attempt.condition === name);
    const order = run.about.result.conditions.map(({ name }) => name);
    const names = [...new Set([...order, ...attempts.map((attempt) => attempt.condition)])].filter((name) => under(name).length > 0);
    return (
      names.length > 0 &&
      fold(
        `Outside the scores: ${plural(attempts.length, "attempt")}, ${why}`,
        () => el("div", { class: "columns" }, names.map((name) => column(name, under(name), view))),
        attempts.some((attempt) => attempt.slot && attempt.slot === view.state.get("slot")),
      )
    );
  });
}

// The order must tell nothing, and must stay the same when the page is loaded again.
function shuffled(attempts) {
  const key = (attempt) =>
    [...`${attempt.durationMs}${attempt.id}${attempt.case}`].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 0x01000193), 0x811c9dc5);
  return attempts.toSorted((a, b) => key(a) - key(b));
}

function column(name, attempts, view) {
  const holder = el("div");
  const tabs = attempts.map((attempt) =>
    el("button", { "aria-label": `${name}, repeat ${attempt.repeat}, ${statusOf(attempt)}`, click: () => show(attempt) }, mark(statusOf(attempt)), ` ${attempt.repeat}`),
  );
  function show(attempt) {
    tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", String(attempts[index] === attempt)));
    holder.replaceChildren(attemptView(attempt, view));
  }
  const first =
    attempts.find((attempt) => attempt.slot && attempt.slot === view.state.get("slot")) ??
    attempts.find((attempt) => statusOf(attempt) !== "passed") ??
    attempts[0];
  if (first) show(first);
  return el("div", {}, el("h3", {}, name, " ", tabs), first ? holder : "Not run.");
}
