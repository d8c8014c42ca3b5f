// Which side the judge prefers: the outcome of each pair, and its reasons.

const OUTCOMES = {
  win: { sign: "+", word: "won", tone: "passed" },
  loss: { sign: "−", word: "lost", tone: "failed" },
  tie: { sign: "=", word: "tied", tone: "quiet" },
  "no-result": { sign: "!", word: "no result", tone: "errored" },
};

const onlyPrefers = (result) => result.comparisons.some((one) => one.preference?.alone);

function pairMark({ outcome }) {
  const { sign, word, tone } = OUTCOMES[outcome];
  return el("span", { class: `mark ${tone}`, role: "img", "aria-label": word, title: word }, sign);
}

function pairMarks(pairs) {
  const picks = pairs.filter((pair) => pair.picked).map(() => ({ kind: "choice" }));
  const counted = Object.keys(OUTCOMES).map((outcome) => [
    outcome,
    pairs.filter((pair) => pair.outcome === outcome).length,
  ]);
  const marks =
    pairs.length <= MOST_MARKS
      ? pairs.map(pairMark)
      : counted.map(
          ([outcome, count]) => count !== 0 && el("span", { class: "marked" }, pairMark({ outcome }), `${count} `),
        );
  return pairs.length > 0 && el("div", {}, marks, reviewedMark(picks));
}

// Why the first pair with this outcome has it.
function pairTrouble(pairs, outcome) {
  const pair = pairs.find((one) => one.outcome === outcome);
  const [status, lead] = outcome === "loss" ? ["failed", "Lost"] : ["errored", "No result"];
  return (
    pair && {
      condition: pair.candidate,
      status,
      lead,
      text: pair.detail ?? `with ${pair.baseline} as A: ${pair.orders[0].reason}`,
    }
  );
}

function preferenceFolds(row, result, key) {
  return result.comparisons.map(({ baseline, candidate }) => {
    const pairs = row.pairs.filter((pair) => pair.candidate === candidate);
    const sideOf = ({ outcome }) => ({ win: candidate, loss: baseline, tie: "neither" })[outcome];
    const answer = (pair, candidateFirst) => {
      const order = pair.orders.find((one) => one.candidateFirst === candidateFirst);
      const cuts =
        order?.shortened.length > 0 && el("div", { class: "quiet" }, `Shortened: ${order.shortened.join("; ")}`);
      return order && [el("b", {}, `Chose ${sideOf(order)}. `), order.reason, cuts];
    };
    const rows = () =>
      pairs.map((pair) => [
        [
          pairMark(pair),
          ` ${pair.repeat}: ${OUTCOMES[pair.outcome].word}`,
          pair.flipped && ", flipped",
          el("div", { class: "quiet" }, pair.detail),
          pair.picked &&
            el("b", {}, withReason(`${signature(pair.picked)} chose ${sideOf(pair.picked)}`, pair.picked.text)),
        ],
        answer(pair, false),
        answer(pair, true),
      ]);
    const head = ["repeat", `${baseline} as A, ${candidate} as B`, `${candidate} as A, ${baseline} as B`];
    return (
      pairs.length > 0 &&
      fold(`Preference: ${candidate} against ${baseline}`, () => table(head, rows()), {
        open: true,
        key: `${key}/preference/${candidate}`,
      })
    );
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
      theseCases: {
        ...preference.theseCases,
        verdict: preference.theseCases.gate === "fail" ? "hurts" : preference.verdict,
      },
      similarCases: preference,
    }));
}

function preferenceHistory(lines) {
  const rows = lines.flatMap((line) =>
    line.conditions
      .filter((one) => one.preference)
      .map(({ name, preference }) => [
        line.run,
        name,
        difference(preference),
        `${preference.wins} won, ${preference.losses} lost, ${preference.ties} tied`,
        line.changed.length > 0 && `${line.changed.join(" and ")} changed`,
      ]),
  );
  return rows.length > 0 && table(["run", "condition", "preference in points", "pairs", ""], rows);
}
