// The first screen: the verdict, its intervals, the cases that got worse, and the cost.

function overview(run, openCase) {
  const { result, headline, gate, worse, cost, spent, next, cases } = run.about;
  const measured = result.comparisons.filter((one) => one.estimate != null);
  const plotted = [...measured, ...preferenceRows(result.comparisons)];
  const tile = (title, ...content) => el("div", { class: "tile" }, el("h2", {}, title), content);
  const standing = result.status === "no-result" ? "errored" : result.gate.blocked ? "failed" : "passed";
  const undecided = standing === "passed" && ["undecided", "deferred"].includes(result.gate.state);
  return el(
    "section",
    { class: "overview", "aria-label": "Verdict" },
    el(
      "div",
      { class: "headline" },
      headline.map((line) => el("p", { class: line.verdict ? "verdict" : "remark" }, line.text)),
      result.errors.map((error) => el("p", { class: "incomplete" }, mark("errored"), " Incomplete: ", error)),
      next && el("p", {}, el("b", {}, "Next: "), next),
    ),
    plotted.length > 0 && plot(plotted),
    el(
      "div",
      { class: "tiles" },
      gate && tile("Gate", mark(undecided ? "unrun" : standing), " ", gate),
      measured.length > 0 &&
        tile(
          "Cases that got worse",
          worse.length === 0 && "None.",
          worse.slice(0, 4).map((one) =>
            el(
              "button",
              { class: "chip", click: () => openCase(one.id), title: `under ${one.candidate}` },
              `${cases.find(({ id }) => id === one.id).label} ${percent(one.before)} → ${percent(one.after)}${one.flag === "regressed" ? ", regressed" : ""}`,
            ),
          ),
          worse.length > 4 && `and ${worse.length - 4} more`,
        ),
      tile("Cost", el("b", {}, cost), " ", el("span", { class: "quiet" }, spent)),
    ),
  );
}

function plot(comparisons) {
  const [width, rowHeight] = [440, 52];
  const height = comparisons.length * rowHeight;
  const x = (difference) => 20 + ((difference + 1) / 2) * (width - 40);
  const margin = comparisons[0].margin;
  const bar = (interval, y, kind) =>
    el("line", { class: kind, x1: x(interval.lower), x2: x(interval.upper), y1: y, y2: y });
  const rows = comparisons.map((one, index) => {
    const y = index * rowHeight + 29;
    return [
      el("text", { x: 20, y: y - 13 }, one.candidate),
      one.judgeError && bar(one.judgeError.judgeAlone, y - 8, "alone"),
      bar(one.theseCases, y, `these ${one.theseCases.verdict}`),
      bar(one.similarCases, y + 12, "similar"),
      el("circle", { cx: x(one.estimate), cy: y, r: 5 }),
    ];
  });
  return el(
    "figure",
    {},
    el(
      "svg",
      { viewBox: `0 0 ${width} ${height + 18}`, role: "img", "aria-label": "The intervals of the verdicts" },
      el("rect", { class: "margin", x: x(-margin), width: x(margin) - x(-margin), y: 0, height }),
      [-1, -0.5, 0, 0.5, 1].map((tick) => [
        el("line", { class: tick ? "tick" : "zero", x1: x(tick), x2: x(tick), y1: 0, y2: height }),
        el("text", { class: "axis", x: x(tick), y: height + 14 }, points(tick)),
      ]),
      rows,
    ),
    el(
      "figcaption",
      {},
      "Points. Thick: these cases. Thin: similar cases. Shaded: the margin.",
      comparisons.some((one) => one.judgeError) && " Dotted: by the judge alone.",
    ),
  );
}
