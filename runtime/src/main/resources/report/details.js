// The sections below the grid.

function details(run) {
  const { result, guidance, iterations, history } = run.about;
  const notes = [
    ...result.leftOut.map((note) => `Left out: ${note}`),
    ...result.unconfined.map((what) => `Unconfined: ${what} ran in a temporary folder, which is no sandbox.`),
    ...result.warnings.map((warning) => `Before the run: ${warning}`),
    result.fresh && `Sampled afresh: ${result.fresh}`,
  ].filter(Boolean);
  const compared = result.comparisons.filter((one) => one.breakdown);
  return el(
    "section",
    { class: "sections" },
    compared.map((one) => fold(`${one.candidate} against ${one.baseline}, in detail`, () => breakdown(one))),
    guidance.length > 0 && fold("What differs in the guidance", () => guidanceView(guidance)),
    (result.agreement || result.rubricFeedback.length > 0) && fold("The judge", () => judgeView(result)),
    (iterations.length > 0 || result.grades.length > 1) &&
      fold("Earlier runs and grades", () => [
        iterations.length > 0 &&
          table(
            ["run", "result"],
            iterations.map((one) => [one.run, one.result]),
          ),
        table(
          ["grade of this run", "by", "made"],
          result.grades.map((one) => [one.number, one.command, one.created]),
        ),
      ]),
    history.length > 0 &&
      fold("History", () => [!onlyPrefers(result) && historyChart(history), preferenceHistory(history)], {
        open: true,
      }),
    notes.length > 0 &&
      fold(`Notes (${notes.length})`, () =>
        el(
          "ul",
          {},
          notes.map((note) => el("li", {}, note)),
        ),
      ),
  );
}

function guidanceView(changes) {
  const change = ({ path, title, diff }) => [
    el("p", {}, el("b", {}, path), el("span", { class: "quiet" }, ` in ${title}`)),
    textView(diffForms(diff, path), `guidance/${title}/${path}`).node,
  ];
  return changes.length > 0 ? changes.map(change) : el("p", { class: "quiet" }, "The guidance is the same.");
}

function breakdown({ breakdown: parts, differences }) {
  const { baseline, candidate } = parts;
  const sides = (title, show) => [title, show(baseline), show(candidate), ""];
  const uses = parts.resources.map(({ resource, before, after, difference: added }) => {
    const change = (value) => signed(value, AMOUNTS[resource]);
    return [
      `${resource.replace(/-.*/, "")} for one attempt`,
      AMOUNTS[resource](before),
      AMOUNTS[resource](after),
      added ? `${change(added.estimate)} (${change(added.lower)} to ${change(added.upper)})` : "–",
    ];
  });
  const grouped = (title, groups) =>
    groups?.length > 0 &&
    table(
      [title, "cases", "baseline", "candidate", "difference in points"],
      groups
        .slice(0, 200)
        .map((one) => [
          one.label === "[redacted]" ? one.name : one.label,
          one.cases,
          percent(one.before),
          percent(one.after),
          difference({ ...one.interval, estimate: one.estimate }),
        ]),
    );
  const idle = (parts.idleChecks ?? []).slice(0, 200);
  return [
    table(
      ["what differs", ""],
      differences.map((one) => [one.factor, one.detail]),
    ),
    table(
      ["", "baseline", "candidate", "difference"],
      [
        sides(`pass@${candidate.k}, some repeat passes`, (side) => rate(side.anyPass)),
        sides(`pass^${candidate.k}, every repeat passes`, (side) => rate(side.allPass)),
        sides("spread between repeats", (side) =>
          side.spread == null ? "–" : `${Math.round(side.spread * 100)} points`,
        ),
        ...uses,
      ],
    ),
    grouped("tag", parts.byTag),
    grouped("prompt file", parts.byTarget),
    grouped("check", parts.byCheck),
    idle.length > 0 &&
      table(
        ["tells nothing apart", ""],
        idle.map((one) => [one.label, one.alwaysMet ? "always met" : "never met"]),
      ),
    el("p", { class: "quiet" }, "These intervals are not corrected for being many. They describe, and decide nothing."),
  ];
}

function judgeView({ agreement, rubricFeedback }) {
  const kappa = agreement?.kappa;
  return [
    agreement &&
      table(
        ["", "judge: met", "judge: not met"],
        [
          ["adjudicated met", agreement.bothPass, agreement.onlyPerson],
          ["adjudicated not met", agreement.onlyJudge, agreement.bothFail],
        ],
      ),
    kappa &&
      el(
        "p",
        {},
        `Kappa ${kappa.estimate.toFixed(2)} (${kappa.lower.toFixed(2)} to ${kappa.upper.toFixed(2)}). `,
        "It is fair only if the attempts were picked at random and reviewed blind.",
      ),
    rubricFeedback.length > 0 &&
      table(
        ["case", "on its rubric"],
        rubricFeedback.flatMap((one) => one.remarks.map((remark) => [one.case, remark])),
      ),
  ];
}

function historyChart(lines) {
  const [width, height] = [900, 200];
  const x = (index) => 50 + (index / Math.max(1, lines.length - 1)) * (width - 220);
  const y = (score) => 20 + (1 - score) * (height - 45);
  const names = [...new Set(lines.flatMap((line) => line.conditions.map((one) => one.name)))];
  const labelled = [];
  // Labels of equal scores go below one another.
  const free = (at) =>
    labelled.some((taken) => Math.abs(taken - at) < 13) ? free(at + 13) : labelled[labelled.push(at) - 1];
  const series = names.map((name, order) => {
    const dots = lines
      .map((line, index) => ({ line, index, score: line.conditions.find((one) => one.name === name)?.all.score }))
      .filter((dot) => dot.score != null);
    const last = dots.at(-1);
    const path = dots.map((dot) => `${x(dot.index)},${y(dot.score)}`).join(" ");
    return [
      el("polyline", { points: path, "stroke-dasharray": ["6 4", "none", "2 3", "10 3 2 3"][order % 4] }),
      dots.map((dot) =>
        el(
          "circle",
          { cx: x(dot.index), cy: y(dot.score), r: 3 },
          el("title", {}, `${dot.line.run}: ${percent(dot.score)}`),
        ),
      ),
      last && el("text", { x: x(last.index) + 8, y: free(y(last.score) + 4) }, `${name} ${percent(last.score)}`),
    ];
  });
  const changes = lines.map(
    (line, index) =>
      line.changed.length > 0 && [
        el("line", { class: "zero", x1: x(index), x2: x(index), y1: 14, y2: y(0) }),
        el("text", { class: "axis", x: x(index), y: 10 }, `${line.changed.join(" and ")} changed`),
      ],
  );
  return el(
    "svg",
    {
      class: "history",
      viewBox: `0 0 ${width} ${height}`,
      role: "img",
      "aria-label": "The mean score of each recorded run",
    },
    [0, 0.5, 1].map((score) => [
      el("line", { class: "tick", x1: x(0), x2: width - 170, y1: y(score), y2: y(score) }),
      el("text", { class: "axis", x: 22, y: y(score) + 4 }, percent(score)),
    ]),
    [0, lines.length - 1].map((index) =>
      el("text", { class: "axis", x: x(index), y: height - 6 }, lines[index].created.slice(0, 10)),
    ),
    changes,
    series,
  );
}

// It stands above the grid, which has a row for each of hundreds of queries.
function triggerTables({ skills, collisions }, redacted) {
  const examples = (one) => (redacted ? "" : one.examples.map((query) => el("div", {}, query)));
  const pairs = () =>
    table(
      ["expected", "loaded instead", "attempts", "share", redacted ? "" : "for example"],
      collisions.map((one) => [
        one.expected,
        one.loaded,
        `${one.taken}/${one.attempts}`,
        rate(one.rate),
        examples(one),
      ]),
    );
  const rates = () =>
    table(
      ["skill", "queries", "recall", "false triggers", ""],
      skills.map((one) => [
        one.name,
        one.claimed + one.refused,
        rate(one.recall),
        rate(one.falseTriggerRate),
        one.passed === false && "wrong",
      ]),
    );
  return el(
    "section",
    { class: "sections" },
    collisions.length > 0 && fold("Who takes whose queries", pairs, { open: true }),
    skills.length > 1 && fold("Each skill", rates, { open: true }),
  );
}
