// Cases by conditions. Only the rows that are shown are built, and only those that change are built again.

const PAGE_OF_ROWS = 100;
const MOST_MARKS = 10;

// The pixels that the name of a case needs, and each condition. A narrower grid is drawn as cards.
const [CASE_WIDTH, CELL_WIDTH] = [260, 115];

function rowsOf(run) {
  const { cases, worse, result } = run.about;
  const rows = new Map(cases.map((one) => [one.id, { ...one, attempts: [], followUps: [], pairs: [], worse: [] }]));
  for (const attempt of run.attempts) rows.get(attempt.case).attempts.push(attempt);
  for (const attempt of run.followUps) rows.get(attempt.case).followUps.push(attempt);
  for (const one of worse) rows.get(one.id).worse.push(one);
  for (const { candidate, baseline, preference } of result.comparisons) {
    for (const pair of preference?.pairs ?? []) rows.get(pair.case).pairs.push({ ...pair, candidate, baseline });
  }
  for (const row of rows.values())
    row.cells = result.conditions.map(({ name }) => row.attempts.filter((attempt) => attempt.condition === name));
  return [...rows.values()];
}

// Gives the section, `show` for a run's data, and `arrive`, which goes to what the address names.
function grid() {
  const [head, body, controls] = [el("thead"), el("tbody"), el("div", { class: "controls" })];
  const [count, legend] = [el("span", { class: "quiet", role: "status" }), el("p", { class: "quiet legend" })];
  const line = el("div", { class: "filtered" });
  const more = el("button", { click: showMore }, "Show more");
  const cases = el("table", { class: "grid" }, head, body);
  const section = el(
    "section",
    { "aria-label": "Cases" },
    el("div", { class: "filters" }, controls, count),
    legend,
    line,
    cases,
    more,
  );
  const built = new Map();
  let rows = [];
  let shown = PAGE_OF_ROWS;
  let view;

  // A row is built again only if its data has changed.
  function nodesOf(row) {
    const known = built.get(row.id);
    if (known?.row === row) return known.nodes;
    const data = (one) => JSON.stringify([one.attempts, one.followUps, one.pairs, one.worse, one.thresholds]);
    const nodes =
      known && known.live === view.live && data(known.row) === data(row) ? known.nodes : caseRows(row, view);
    built.set(row.id, { row, nodes, live: view.live });
    return nodes;
  }

  function draw() {
    const fitting = rows.filter(rowFilter());
    const opened = fitting.slice(shown).filter((row) => row.id === address.get("case"));
    arrange(body, [...fitting.slice(0, shown), ...opened].flatMap(nodesOf));
    count.textContent = `${fitting.length} of ${plural(rows.length, "case")}`;
    more.hidden = fitting.length <= shown;
    filterLine(line, fitting.length, plural(rows.length, "case"), activeFilters(), showAll);
  }

  function showMore() {
    shown += 5 * PAGE_OF_ROWS;
    draw();
  }

  function drawControls() {
    const changed = () => {
      if (!rows.filter(rowFilter()).some((row) => row.id === address.get("case"))) remember({ case: "", attempt: "" });
      draw();
    };
    fill(controls, filterControls([...new Set(rows.flatMap((row) => row.tags))].sort(), changed));
  }

  function showAll() {
    remember(NO_FILTER);
    drawControls();
    draw();
    controls.querySelector("input").focus();
  }

  function show(run, next) {
    const first = !view;
    view = next;
    // The worse cases come first, but a row does not move while it is being read.
    const places = new Map(rows.map((row, index) => [row.id, index]));
    rows = rowsOf(run).sort((a, b) =>
      first ? Math.sign(b.worse.length) - Math.sign(a.worse.length) : (places.get(a.id) ?? 0) - (places.get(b.id) ?? 0),
    );
    if (first) {
      followAddress(rows);
      drawControls();
    }
    const columns = view.result.conditions.length;
    cases.style.setProperty("--conditions", columns);
    cases.classList.toggle("wide", columns > MOST_COLUMNS);
    fill(head, gridHeading(run));
    fill(legend, legendOf(rows, view.result));
    fit();
    draw();
  }

  const fit = () =>
    cases.classList.toggle(
      "cards",
      page.clientWidth < Math.max(700, CASE_WIDTH + CELL_WIDTH * view.result.conditions.length),
    );
  new ResizeObserver(() => view && requestAnimationFrame(fit)).observe(section);

  function arrive() {
    const [id, slot] = [address.get("case"), address.get("attempt")];
    const [row, panel] = built.get(id)?.nodes ?? [];
    const attempt = [...(panel?.querySelectorAll(".column") ?? [])].find((one) => one.dataset.attempt === slot);
    if (attempt) attempt.classList.add("linked");
    if ((id && !row) || (slot && !attempt))
      section.prepend(notice(`This run has no ${slot ? `attempt ${slot}` : `case ${id}`}.`));
    if (id || slot || activeFilters().length > 0) goTo(attempt ?? row?.querySelector(".case") ?? section, "start");
  }

  return { section, show, arrive };
}

// A link to an attempt need not name its case, and no filter may hide what a link names.
function followAddress(rows) {
  const slot = address.get("attempt");
  const named = rows.find((row) =>
    slot
      ? [...row.attempts, ...row.followUps].some((attempt) => attempt.slot === slot)
      : row.id === address.get("case"),
  );
  if (named) remember({ case: named.id, ...(!rowFilter()(named) && NO_FILTER) });
}

function legendOf(rows, result) {
  const key = (status) =>
    el("span", {}, el("span", { class: `mark ${status}` }, STATUSES[status].sign), " ", STATUSES[status].words);
  return [
    !onlyPrefers(result) && Object.keys(STATUSES).map(key),
    el("span", {}, "✎ reviewed"),
    rows.some((row) => row.pairs.length > 0) &&
      el("span", {}, "Against the baseline: + won, − lost, = tied, ! no result"),
  ];
}

function gridHeading({ about: { result }, attempts }) {
  const heading = ({ name, score, unrun }) => {
    const counts = countsOf(attempts.filter((attempt) => attempt.condition === name)).filter(
      ({ status }) => isError(status) || !onlyPrefers(result),
    );
    const parts = counts.map(({ status, count }) =>
      el("span", { class: isError(status) ? status : "quiet" }, `${count} ${STATUSES[status].words}`),
    );
    const total = !onlyPrefers(result) && el("span", {}, score == null ? "no score" : percent(score));
    return el(
      "th",
      { scope: "col" },
      breakable(name),
      el("div", { class: "counts" }, total, parts, unrun > 0 && el("span", { class: "quiet" }, `${unrun} unrun`)),
    );
  };
  return el(
    "tr",
    {},
    el("th", { scope: "col", class: "first" }, "case"),
    result.conditions.map(heading),
    el("th", { scope: "col", class: "why" }, "what went wrong"),
  );
}

// A long name breaks at its separators, and not within a word.
const breakable = (name) => name.split(/(?<=[/@:])/).map((part) => [part, el("wbr")]);

// The first failure of a candidate, one that got worse if any did, and the first error under any condition.
function troublesOf(row, { comparisons }) {
  const candidates = comparisons.filter((one) => one.gated).map((one) => one.candidate);
  const all = row.attempts.flatMap((attempt) =>
    reasonsOf(attempt).map((reason) => ({ ...reason, condition: attempt.condition })),
  );
  const failures = all.filter(
    (one) => one.status === "failed" && (candidates.length === 0 || candidates.includes(one.condition)),
  );
  const failure =
    failures.find((one) => one.condition === row.worse[0]?.candidate) ?? failures[0] ?? pairTrouble(row.pairs, "loss");
  return [failure, all.find((one) => isError(one.status)) ?? pairTrouble(row.pairs, "no-result")].filter(Boolean);
}

function cellView(attempts, pairs, result) {
  const marked = (attempt) =>
    el("span", { class: "marked" }, mark(statusOf(attempt)), reviewedMark(reviewsOf(attempt)));
  const counted = ({ status, count }) => el("span", { class: "marked" }, mark(status), `${count} `);
  const marks =
    attempts.length <= MOST_MARKS
      ? attempts.map(marked)
      : [countsOf(attempts).map(counted), reviewedMark(attempts.flatMap(reviewsOf))];
  return [
    !onlyPrefers(result) && [el("span", { class: "score" }, percent(meanScore(attempts))), " ", marks],
    pairMarks(pairs),
  ];
}

function caseRows(row, view) {
  const { conditions, triggers } = view.result;
  const key = `${view.id}/case/${row.id}`;
  const panel = el("tr", { class: "panel" });
  const label = triggers ? `${row.tags[0].replaceAll("-", " ")}: ${row.task ?? row.id}` : row.label;
  const button = el("button", { class: "case", "data-key": key }, label);
  function setOpen(open) {
    chosen.set(key, open);
    panel.hidden = !open;
    button.setAttribute("aria-expanded", String(open));
    fill(panel, open && el("td", { colspan: conditions.length + 2 }, casePanel(row, view)));
  }
  // A click on a condition's cell opens that condition, where there are too many to show them all.
  function toggle(event) {
    const attempts =
      conditions.length > MOST_COLUMNS ? (row.cells[event.target.closest("td")?.cellIndex - 1] ?? []) : [];
    const slot = (attempts.find((attempt) => statusOf(attempt) !== "passed") ?? attempts[0])?.slot;
    const open = panel.hidden || (slot && slot !== address.get("attempt"));
    if (slot) chosen.delete(`${key}/conditions`);
    remember({ case: open ? row.id : "", attempt: open ? slot : "" });
    setOpen(Boolean(open));
  }
  const cell = ({ name }, index) =>
    el(
      "td",
      { class: "cell", "data-title": name },
      cellView(
        row.cells[index],
        row.pairs.filter((pair) => pair.candidate === name),
        view.result,
      ),
    );
  const trouble = ({ condition, status, lead, text }) =>
    el(
      "div",
      { title: text },
      conditions.length > 1 && el("b", {}, condition, " · "),
      el("span", { class: status }, `${lead}: `),
      text,
    );
  const worse =
    row.worse.length > 0 &&
    el("span", { class: "worse", title: `under ${row.worse.map((one) => one.candidate).join(" and ")}` }, "▼ worse");
  setOpen(chosen.get(key) ?? address.get("case") === row.id);
  return [
    el(
      "tr",
      { class: "row", click: toggle },
      el("th", { scope: "row" }, button, worse),
      conditions.map(cell),
      el("td", { class: "why quiet" }, troublesOf(row, view.result).map(trouble)),
    ),
    panel,
  ];
}
