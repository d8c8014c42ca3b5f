// Which side the judge prefers: the outcome of each pair, and its reasons.

const OUTCOMES = {
  win: { sign: "+", word: "won", tone: "passed" },
  loss: { sign: "−", word: "lost", tone: "failed" },
  tie: { sign: "=", word: "tied", tone: "quiet" },
  "no-result": { sign: "!", word: "no result", tone: "errored" },
};

const onlyPrefers = (run) => run.about.result.comparisons.some((one) => one.preference?.alone);

// The pairs of each case, with their comparisons.
function pairsByCase(run) {
  const byCase = new Map(run.about.cases.map((one) => [one.id, []]));
  for (const comparison of run.about.result.comparisons) {
    for (const pair of comparison.preference?.pairs ?? []) byCase.get(pair.case).push({ ...pair, comparison });
  }
  return byCase;
}

function pairMark({ outcome }) {
  const { sign, word, tone } = OUTCOMES[outcome];
  return el("span", { class: `mark ${tone}`, role: "img", "aria-label": word, title: word }, sign);
}

function pairMarks(pairs) {
  const count = (outcome) => pairs.filter((pair) => pair.outcome === outcome).length;
  const marks = pairs.length <= 10 ? pairs.map(pairMark) : `${count("win")} won, ${count("loss")} lost`;
  return pairs.length > 0 && el("div", {}, marks);
}

function reasonForLoss(pairs) {
  const pair = pairs.find(({ outcome }) => outcome === "loss" || outcome === "no-result");
  return pair && (pair.detail ?? `with ${pair.comparison.baseline} as A: ${pair.orders[0].reason}`);
}

function preferenceFolds(row, run) {
  return run.about.result.comparisons.map((comparison) => {
    const { baseline, candidate } = comparison;
    const pairs = row.pairs.filter((pair) => pair.comparison === comparison);
    const answer = (pair, candidateFirst) => {
      const order = pair.orders.find((one) => one.candidateFirst === candidateFirst);
      const chosen = { win: candidate, loss: baseline, tie: "neither" }[order?.outcome];
      const cuts = order?.shortened.length > 0 && el("div", { class: "quiet" }, `Shortened: ${order.shortened.join("; ")}`);
      return order && [el("b", {}, `Chose ${chosen}. `), order.reason, cuts];
    };
    const rows = () =>
      pairs.map((pair) => [
        [pairMark(pair), ` ${pair.repeat}: ${OUTCOMES[pair.outcome].word}`, pair.flipped && ", flipped", el("div", { class: "quiet" }, pair.detail)],
        answer(pair, false),
        answer(pair, true),
      ]);
    const head = ["repeat", `${baseline} as A, ${candidate} as B`, `${candidate} as A, ${baseline} as B`];
    return pairs.length > 0 && fold(`Preference: ${candidate} against ${baseline}`, () => table(head, rows()), true);
  });
}

// Each preference as a row of the plot, which draws the interval on these cases thick.
function preferenceRows(comparisons) {
  return comparisons
    .filter((one) => one.preference?.estimate != null)
    .map(({ candidate, margin, preference }) => ({
      candidate: `${candidate}, by preference`,
      margin,
      estimate: preference.estimate,
      theseCases: { ...preference.theseCases, verdict: preference.theseCases.gate === "fail" ? "hurts" : preference.verdict },
      similarCases: preference,
    }));
}

function preferenceHistory(lines) {
  const rows = lines.flatMap((line) =>
    line.conditions
      .filter((one) => one.preference)
      .map(({ name, preference: { wins, losses, ties, estimate, lower, upper } }) => [
        line.run,
        name,
        `${points(estimate)} (${points(lower)} to ${points(upper)})`,
        `${wins} won, ${losses} lost, ${ties} tied`,
        line.changed.length > 0 && `${line.changed.join(" and ")} changed`,
      ]),
  );
  return rows.length > 0 && table(["run", "condition", "preference in points", "pairs", ""], rows);
}
