// The first screen: the verdict, its intervals, the cases that got worse, and the cost.

function overview(run, place) {
  const { result, headline, gate, worse, cost, spent, next, cases } = run.about;
  const measured = result.comparisons.filter((one) => one.estimate != null);
  const plotted = [...measured, ...preferenceRows(result.comparisons)];
  // The worst change comes first, and stands for its case.
  const worseCases = [...new Map(worse.toReversed().map((one) => [one.id, one])).values()].sort(
    (a, b) => a.after - a.before - (b.after - b.before),
  );
  const crowded = headline.filter((line) => line.verdict).length > 2;
  const isShown = (line) => !crowded || line.verdict || line.warns;
  const sentence = (line) => el("p", { class: line.verdict ? "verdict" : "remark" }, line.text);
  const errors = result.errors.map(incomplete);
  const others = (id) => {
    const count = worse.filter((one) => one.id === id).length - 1;
    return count > 0 ? ` (and ${count} more)` : "";
  };
  const chip = ({ id, candidate, before, after, flag }) =>
    el(
      "a",
      { class: "chip", href: linkTo({ ...place, case: id }) },
      `${cases.find((one) => one.id === id).label}${measured.length > 1 ? ` under ${candidate}${others(id)}` : ""}: ${percent(before)} → ${percent(after)}${flag === "regressed" ? ", regressed" : ""}`,
    );
  const standing = result.status === "no-result" ? "errored" : result.gate.blocked ? "failed" : "passed";
  const undecided = standing === "passed" && ["undecided", "deferred"].includes(result.gate.state);
  return el(
    "section",
    { class: "overview", "aria-label": "Verdict" },
    el(
      "div",
      { class: crowded ? "headline crowded" : "headline" },
      crowded && errors,
      headline.filter(isShown).map(sentence),
      crowded &&
        !headline.every(isShown) &&
        fold("These verdicts with all their remarks", () =>
          headline.map((line) => el("p", { class: line.verdict ? null : "remark" }, line.text)),
        ),
      !crowded && errors,
      next && el("p", {}, el("b", {}, "Next: "), withCommands(next)),
    ),
    plotted.length > 0 && plot(plotted),
    el(
      "div",
      { class: "tiles" },
      gate && tile("Gate", undecided ? mark("unrun", "undecided") : mark(standing), " ", gate),
      measured.length > 0 &&
        tile(
          "Cases that got worse",
          worse.length === 0 && "None.",
          worseCases.slice(0, 3).map(chip),
          worseCases.length > 3 &&
            el(
              "a",
              { class: "all", href: linkTo({ ...place, filter: "worse" }) },
              `Show all ${worseCases.length} cases`,
            ),
        ),
      tile("Cost", el("b", {}, cost), " ", el("span", { class: "quiet" }, spent || (cost ? "" : "Not reported."))),
    ),
  );
}

const withCommands = (sentence) =>
  sentence.split("`").map((part, index) => (index % 2 === 1 ? el("code", {}, part) : part));
const incomplete = (error) => el("p", { class: "incomplete" }, mark("errored"), " Incomplete: ", withCommands(error));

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
