// An opened case: its task, and its attempts side by side.

const STAGES = {
  confirm: "to test what looked wrong",
  anew: "to check the reused attempts",
  dropped: "no longer counted",
};

// More columns than this are too narrow to read, so the reader chooses among them.
const MOST_COLUMNS = 3;

function casePanel(row, view) {
  const key = `${view.id}/case/${row.id}`;
  const { conditions } = view.result;
  const holder = el("div", { class: "columns" });
  const shown = new Set(chosen.get(`${key}/conditions`) ?? firstConditions(row, view));
  const columns = new Map();
  const columnOf = ({ name }, index) =>
    columns.get(name) ?? columns.set(name, column(name, row.cells[index], row, view)).get(name);
  const draw = () =>
    arrange(
      holder,
      conditions.flatMap((condition, index) => (shown.has(condition.name) ? [columnOf(condition, index)] : [])),
    );
  const choice = ({ name }) => {
    const toggle = (event) => {
      if (!shown.delete(name)) shown.add(name);
      event.target.setAttribute("aria-pressed", String(shown.has(name)));
      chosen.set(`${key}/conditions`, shown);
      draw();
    };
    return el(
      "button",
      { "aria-pressed": String(shown.has(name)), "data-key": `${key}/show/${name}`, click: toggle },
      name,
    );
  };
  const text = (title, content, open = false) =>
    fold(title, () => prose(content, `${key}/${title}`), { open, key: `${key}/${title}` });
  draw();
  return [
    el(
      "h2",
      { class: "panel-title" },
      row.id,
      row.tags.map((tag) => el("span", { class: "tag" }, tag)),
      copyLink({ ...view.place, case: row.id, attempt: "" }, "Link to this case"),
    ),
    row.task && text(`Task: ${row.task.trim().split("\n")[0].slice(0, 160)}`, row.task),
    row.reference && text("Reference", row.reference),
    view.explanations
      .filter((one) => one.case === row.id)
      .map((one) => text(`Key differences, where A is ${one.a} and B is ${one.b}`, one.text, true)),
    preferenceFolds(row, view.result, key),
    conditions.length > MOST_COLUMNS &&
      el("div", { class: "choices", role: "group", "aria-label": "Conditions to show" }, conditions.map(choice)),
    holder,
    followUpFolds(row, view, key),
  ];
}

// Of many conditions, the one that the reader asked for or that most needs a look, with its baseline.
function firstConditions(row, view) {
  const { conditions } = view.result;
  if (conditions.length <= MOST_COLUMNS) return conditions.map(({ name }) => name);
  const asked = row.attempts.find((attempt) => attempt.slot === address.get("attempt"))?.condition;
  const wanted = asked ?? row.worse[0]?.candidate ?? troublesOf(row, view.result)[0]?.condition;
  const one =
    conditions.find(({ name }) => name === wanted) ?? conditions.find(({ baseline }) => baseline) ?? conditions[0];
  return [one.name, one.baseline ?? conditions.find(({ baseline }) => baseline === one.name)?.name];
}

function followUpFolds(row, view, key) {
  return Object.entries(STAGES).map(([stage, why]) => {
    const attempts = row.followUps.filter((attempt) => attempt.stage === stage);
    const under = (name) => attempts.filter((attempt) => attempt.condition === name);
    const order = view.result.conditions.map(({ name }) => name);
    const names = [...new Set([...order, ...attempts.map((attempt) => attempt.condition)])].filter(
      (name) => under(name).length > 0,
    );
    return (
      names.length > 0 &&
      fold(
        `Outside the scores: ${plural(attempts.length, "attempt")}, ${why}`,
        () =>
          el(
            "div",
            { class: "columns" },
            names.map((name) => column(name, under(name), row, view)),
          ),
        {
          open: attempts.some((attempt) => attempt.slot === address.get("attempt")),
          key: `${key}/${stage}`,
        },
      )
    );
  });
}

function column(name, attempts, row, view) {
  const key = `${view.id}/repeat/${row.id}/${name}/${attempts[0]?.stage}`;
  const node = el("div", { class: "column" });
  const holder = el("div");
  const tab = (attempt) => {
    const choose = () => {
      remember({ case: row.id, attempt: attempt.slot });
      show(attempt);
    };
    return el(
      "button",
      { "data-key": `${view.id}/${attempt.slot}/tab`, title: `repeat ${attempt.repeat}`, click: choose },
      mark(statusOf(attempt)),
      ` ${attempt.repeat}`,
      reviewedMark(reviewsOf(attempt)),
    );
  };
  const tabs = attempts.map(tab);
  function show(attempt) {
    chosen.set(key, attempt.slot);
    node.dataset.attempt = attempt.slot;
    tabs.forEach((one, index) => one.setAttribute("aria-pressed", String(attempts[index] === attempt)));
    fill(holder, attemptView(attempt, row, view));
  }
  const first =
    attempts.find((attempt) => attempt.slot === address.get("attempt")) ??
    attempts.find((attempt) => attempt.slot === chosen.get(key)) ??
    attempts.find((attempt) => statusOf(attempt) !== "passed") ??
    attempts[0];
  if (first) show(first);
  return fill(
    node,
    el(
      "div",
      { class: "column-title" },
      el("h3", {}, name),
      el("div", { role: "group", "aria-label": `Repeats of ${name}` }, tabs),
    ),
    first ? holder : "Not run.",
  );
}
