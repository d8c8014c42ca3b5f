// The store: what is running, each suite, the runs of folders, and every run.

const PAGE_OF_RUNS = 50;
const STATUS_MARKS = { passed: "passed", failed: "failed", incomplete: "errored" };

const DATES = new Intl.DateTimeFormat("en", {
  year: "numeric",
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  hourCycle: "h23",
});

const when = (created) => DATES.format(new Date(created));
const runLink = (id, words = id) => el("a", { href: linkTo({ run: id }), "data-key": `run/${id}/${words}` }, words);
const storeLink = () => el("a", { href: "#" }, "All runs");

// Groups keep the order of their first members.
function groupsOf(list, keyOf) {
  const groups = new Map();
  for (const one of list) (groups.get(keyOf(one)) ?? groups.set(keyOf(one), []).get(keyOf(one))).push(one);
  return [...groups.values()];
}

function standingOf(run) {
  if (run.live)
    return [
      el("progress", { value: run.made, max: run.planned, "aria-label": "Attempts made" }),
      ` ${run.made} of ${run.planned}`,
    ];
  return [
    mark(STATUS_MARKS[run.status] ?? "unrun", run.status),
    " ",
    el("span", { "aria-hidden": "true" }, run.status),
  ];
}

function resultOf(run) {
  const remarks = [
    run.purpose,
    run.simulated && "simulated",
    run.imported && "imported",
    run.unscored > 0 && !run.live && `${run.unscored} without a score`,
  ].filter(Boolean);
  return [
    run.live ? "in progress" : run.result,
    remarks.length > 0 && el("span", { class: "quiet" }, ` · ${remarks.join(" · ")}`),
  ];
}

// A table whose rows become cards on a narrow screen.
function listTable(columns, rows) {
  const cell = (content, index) =>
    el(index === 0 ? "th" : "td", { scope: index === 0 && "row", "data-title": columns[index] }, content);
  return el(
    "table",
    { class: "list" },
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        columns.map((title) => el("th", { scope: "col" }, title)),
      ),
    ),
    el(
      "tbody",
      {},
      rows.map((row) => el("tr", { class: "row" }, row.map(cell))),
    ),
  );
}

const titled = (title, ...content) =>
  el("section", { class: "part", "aria-label": title }, el("h2", {}, title), content);

// A list that starts short. `draw` makes the table of some of its items.
function paged(items, most, key, draw) {
  const holder = el("div");
  function show() {
    const shown = chosen.get(key) ?? most;
    const more = () => {
      chosen.set(key, shown + 4 * most);
      keepingPlace(show);
    };
    fill(
      holder,
      draw(items.slice(0, shown)),
      items.length > shown && el("button", { "data-key": key, click: more }, `Show more of ${items.length}`),
    );
  }
  show();
  return holder;
}

function suiteTable(suites) {
  const row = (runs) => {
    const last = runs.find((run) => !run.purpose) ?? runs[0];
    const name = [
      el("a", { href: linkTo({ suite: last.file }), "data-key": `suite/${last.file}` }, last.suite),
      el("div", { class: "quiet" }, last.file),
    ];
    return [name, runs.length, runLink(last.run, when(last.created)), standingOf(last), resultOf(last)];
  };
  return listTable(["suite", "runs", "last run", "status", "result"], suites.map(row));
}

function setTable(sets, runs) {
  const members = new Map(groupsOf(runs, (run) => run.set).map((group) => [group[0].set, group]));
  const row = (set) => {
    const counts = groupsOf(members.get(set.run) ?? [], (run) => (run.live ? "in progress" : run.status)).map(
      (group) => `${group.length} ${group[0].live ? "in progress" : group[0].status}`,
    );
    const name =
      set.targets.map((target) => target || ".").join(", ") + (set.against ? `, against ${set.against}` : "");
    return [runLink(set.run, `Overview of ${name}`), when(set.created), set.members, counts.join(", ")];
  };
  return listTable(["folder", "started", "skills and suites", "their runs"], sets.map(row));
}

// The two runs that are ticked, as a link that compares the later with the earlier.
function comparer(runs) {
  const picked = chosen.get("picked") ?? chosen.set("picked", new Set()).get("picked");
  const line = el("div", { class: "picked", role: "status" });
  function draw() {
    const [after, before] = runs.filter((run) => picked.has(run.run)).map((run) => run.run);
    line.classList.toggle("on", picked.size > 0);
    fill(
      line,
      picked.size === 2
        ? el("a", { href: linkTo({ before, after }) }, `Compare ${after} with ${before}`)
        : `Tick two runs to compare them${picked.size > 0 ? ` (${picked.size} ticked).` : ". A review is blind only if you have not opened the run."}`,
    );
  }
  const tick = (id) => () => {
    if (!picked.delete(id)) picked.add(id);
    draw();
  };
  draw();
  return {
    line,
    box: (id) =>
      el("input", {
        type: "checkbox",
        "aria-label": `Compare ${id}`,
        "data-key": `pick/${id}`,
        checked: picked.has(id),
        change: tick(id),
      }),
  };
}

// `about` has the title of the second column, and gives its cell.
function runTable(runs, about, { line, box }) {
  const actions = (run) =>
    !run.live &&
    el("a", { href: linkTo({ run: run.run, review: "first" }), "aria-label": `Review ${run.run}` }, "Review");
  const row = (run) => [
    [box(run.run), " ", runLink(run.run)],
    about.cell(run),
    standingOf(run),
    resultOf(run),
    run.cost,
    actions(run),
  ];
  return [
    line,
    paged(runs, PAGE_OF_RUNS, "runs", (some) =>
      listTable(["run", about.title, "status", "result", "cost", "review"], some.map(row)),
    ),
  ];
}

function storeNotices({ unread, damaged }) {
  return [
    unread > 0 && notice(`Reading ${plural(unread, "more run")}…`),
    firstFew(
      damaged.map((text) => el("p", { class: "incomplete" }, mark("errored"), " Cannot be read: ", text)),
      "div",
    ),
  ];
}

async function showStore() {
  const [body, line] = [el("div"), el("div", { class: "filtered" })];
  const search = el("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search suites and runs",
    value: address.get("search"),
    input: () => find(search.value),
  });
  let store;

  function find(words) {
    search.value = words;
    remember({ search: words });
    draw();
  }

  function draw() {
    const terms = searchTerms(address.get("search"));
    const fits = (...texts) => terms.every((term) => texts.flat().join("\n").toLowerCase().includes(term));
    const runs = store.runs.filter((run) =>
      fits(run.run, run.suite, run.file, run.status, run.result, run.purpose, run.agents),
    );
    const sets = store.sets.filter((set) => fits(set.run, set.targets));
    const live = runs.filter((run) => run.live);
    filterLine(line, runs.length, plural(store.runs.length, "run"), activeFilters(), () => find(""));
    fill(
      body,
      storeNotices(store),
      live.length > 0 &&
        titled(
          "In progress",
          listTable(
            ["suite", "attempts", "spent"],
            live.map((run) => [runLink(run.run, run.suite), standingOf(run), run.cost]),
          ),
        ),
      sets.length > 0 &&
        titled(
          "Folders",
          paged(sets, 3, "sets", (some) => setTable(some, store.runs)),
        ),
      titled(
        "Suites",
        paged(
          groupsOf(runs, (run) => run.file),
          20,
          "suites",
          suiteTable,
        ),
      ),
      titled("Runs", runTable(runs, { title: "suite", cell: (run) => run.suite }, comparer(store.runs))),
    );
  }

  await watch("store", {}, (data, first) => {
    store = data;
    if (first)
      showPage(
        "All runs",
        el("header", {}, el("h1", {}, "All runs"), el("span", { class: "quiet" }, `in ${store.store}`), search),
        line,
        body,
      );
    draw();
  });
}
