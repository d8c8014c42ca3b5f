// The overview of a folder: a row for each skill, with all the intervals on one scale.

const GATE_MARKS = { good: "passed", bad: "failed", plain: "unrun" };

function folderView(folder, links) {
  const block = ({ name, reason, broken }) =>
    el(
      "li",
      {},
      el("b", {}, name),
      ": ",
      reason,
      broken.map((line) => el("div", {}, line)),
    );
  const gate =
    folder.errors.length > 0 && folder.blocks.length === 0
      ? mark("errored")
      : mark(GATE_MARKS[folder.gateTone], { good: "passed", bad: "blocked" }[folder.gateTone] ?? "undecided");
  return [
    el(
      "header",
      {},
      el("h1", {}, folder.title),
      el("span", { class: "quiet" }, folder.created, folder.redacted && " · redacted"),
      el("nav", { "aria-label": "Related pages" }, el("span", { class: "quiet" }, folder.run), links),
    ),
    el(
      "section",
      { class: "summary", "aria-label": "Findings" },
      folder.simulated && el("p", { class: "remark" }, folder.simulated),
      el("p", { class: "verdict" }, folder.headline),
      folder.notRun && el("p", { class: "remark" }, folder.notRun),
      firstFew(folder.errors.map(incomplete), "div"),
      el("p", {}, el("b", {}, "Next: "), withCommands(folder.next)),
      el(
        "div",
        { class: "tiles" },
        tile("Gate", gate, " ", folder.gate, firstFew(folder.blocks.map(block), "ul")),
        tile("Cost", folder.spent),
      ),
    ),
    folder.rows.length > 0 && skillTable(folder),
    el(
      "footer",
      { class: "quiet" },
      folder.remarks.map((remark) => el("p", {}, remark)),
    ),
  ].filter(Boolean);
}

// The rest are folded, so that the table stays on the first screen.
function firstFew(items, tag) {
  const most = 3;
  return [
    items.length > 0 && el(tag, {}, items.slice(0, most)),
    items.length > most && fold(`${items.length - most} more`, () => el(tag, {}, items.slice(most))),
  ];
}

function skillTable(folder) {
  const drawn = folder.rows.some((row) => row.gain);
  const rows = folder.rows.map((row) => ({ ...row, node: skillRow(row, folder, drawn) }));
  const [count, line, controls] = [
    el("span", { class: "quiet", role: "status" }),
    el("div", { class: "filtered" }),
    el("div", { class: "controls" }),
  ];

  function filter(changes) {
    remember(changes);
    const [finding, terms] = [address.get("finding"), searchTerms(address.get("search"))];
    for (const row of rows)
      row.node.hidden =
        Boolean(finding && row.finding !== finding) || !terms.every((term) => row.name.toLowerCase().includes(term));
    const shown = rows.filter((row) => !row.node.hidden).length;
    count.textContent = `${shown} of ${rows.length}`;
    filterLine(line, shown, rows.length, [finding, ...activeFilters()].filter(Boolean), () =>
      reset({ finding: "", search: "" }),
    );
  }

  function reset(changes) {
    filter(changes);
    fill(
      controls,
      menu(
        "Finding",
        [["", "any finding"], ...new Set(rows.map((row) => row.finding))],
        address.get("finding"),
        (finding) => filter({ finding }),
      ),
      el("input", {
        type: "search",
        "aria-label": "Search",
        placeholder: "Search",
        "data-key": "Search",
        value: address.get("search"),
        input: (event) => filter({ search: event.target.value }),
      }),
    );
  }

  const heading = ({ key, title }) => [
    el("th", { scope: "col", class: key }, title),
    key === "gain" && drawn && el("th", { scope: "col", class: "plot" }, gainAxis(folder.limit)),
  ];
  reset({});
  return el(
    "section",
    { "aria-label": "Skills" },
    el(
      "div",
      { class: "filters" },
      controls,
      count,
      drawn && el("span", { class: "quiet legend" }, "Bar: the interval. Dot: the estimate. Shaded: the margin."),
    ),
    line,
    el(
      "table",
      { class: "skills" },
      el("thead", {}, el("tr", {}, el("th", { scope: "col", class: "name" }, "name"), folder.columns.map(heading))),
      el(
        "tbody",
        {},
        rows.map((row) => row.node),
      ),
    ),
    folder.correction && el("p", { class: "quiet" }, folder.correction),
  );
}

function skillRow(row, { columns, limit }, drawn) {
  const link = row.link && el("a", { href: row.link, id: `row-${row.run}` }, row.name);
  const cell = ({ key, title }, index) => {
    // A figure, and the interval in brackets after it.
    const [figure, interval] = row.cells[index].split(/ (?=\()/);
    return [
      el(
        "td",
        { class: key, "data-title": title },
        interval
          ? [el("span", { class: "figure" }, figure), " ", el("span", { class: "quiet" }, interval)]
          : figure || null,
      ),
      key === "gain" && drawn && el("td", { class: "plot" }, gainBar(row.gain, limit)),
    ];
  };
  // A click that ends a selection, or is on the link itself, is left to the browser.
  const open = (event) => link && event.target !== link && getSelection()?.isCollapsed && link.click();
  return el(
    "tr",
    { class: link ? "row" : "row unlinked", "data-tone": row.tone, click: open },
    el("th", { scope: "row", class: "name" }, link || row.name),
    columns.map(cell),
  );
}

const GAIN_TICKS = [-1, -0.5, 0, 0.5, 1];

// The ends leave room for a label, or for a dot.
const gainPlace = (difference, limit) => 50 + 44 * Math.max(-1, Math.min(1, difference / limit));

function gainAxis(limit) {
  const label = (tick) => el("text", { class: "axis", x: `${gainPlace(tick, 1)}%`, y: 14 }, points(tick * limit));
  return el(
    "svg",
    { height: 18, role: "img", "aria-label": `The intervals, from ${points(-limit)} to ${points(limit)} points` },
    GAIN_TICKS.map(label),
  );
}

// The cell before it has the same in figures.
function gainBar(gain, limit) {
  const x = (difference) => `${gainPlace(difference, limit)}%`;
  return el(
    "svg",
    { "aria-hidden": "true" },
    gain &&
      el("rect", {
        class: "margin",
        x: x(-gain.margin),
        width: `${2 * (gainPlace(gain.margin, limit) - 50)}%`,
        y: 0,
        height: "100%",
      }),
    GAIN_TICKS.map((tick) =>
      el("line", { class: tick ? "tick" : "zero", x1: x(tick * limit), x2: x(tick * limit), y1: 0, y2: "100%" }),
    ),
    gain && [
      el("line", { class: "these", x1: x(gain.lower), x2: x(gain.upper), y1: "50%", y2: "50%" }),
      el("circle", { cx: x(gain.estimate), cy: "50%", r: 5 }),
    ],
  );
}
