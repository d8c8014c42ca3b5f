// One attempt: what went wrong, what the agent did, and what was decided.

function attemptView(attempt, row, view) {
  const key = `${view.id}/${attempt.slot}`;
  const work = view.redacted ? { nodes: [], wayTo: () => null } : workView(attempt, row.task, key);
  const checks = (attempt.checks ?? []).filter((check) => check.id !== "no-changes" || check.status !== "passed");
  const part = (title, content) => content && el("section", {}, el("h4", {}, title), content);
  const list = (items, show) => items?.length > 0 && el("ul", {}, items.map(show));
  const more = (title, content) => fold(title, content, { key: `${key}/${title}` });
  const entries = new Map();
  const entry = (item, ...content) => entries.set(item, el("li", {}, content)).get(item);
  const leadingTo = (way, content) => (way ? el("button", { class: "leads", click: way }, content) : content);
  const leading = (item, content) => leadingTo(work.wayTo(item), content);
  // A reason that rests on nothing in the work leads to its item, where it can be overruled.
  const wayFrom = (item) => item && (work.wayTo(item) ?? (() => goTo(entries.get(item))));
  const reason = ({ status, lead, text, item = null }) =>
    el("li", { "data-status": status }, leadingTo(wayFrom(item), [el("b", { class: status }, `${lead}: `), text]));
  const send = (review, saved) => view.send({ slot: attempt.slot, ...review }, saved);
  const ruling = (item) =>
    view.send &&
    item.why !== "by-design" &&
    adjudicationForm(item, `${key}/rule/${item.id}`, row.thresholds?.[item.id], send);
  const reasons = reasonsOf(attempt);
  return el(
    "div",
    { class: "attempt" },
    reasons.length > 0 && el("ul", { class: "reasons" }, reasons.map(reason)),
    el(
      "p",
      { class: "quiet" },
      factsOf(attempt).join(" · "),
      " ",
      copyLink({ ...view.place, case: row.id, attempt: attempt.slot }, "Link to this attempt"),
    ),
    work.nodes,
    statusOf(attempt) !== "errored" &&
      el(
        "div",
        { class: "verdicts" },
        part(
          "Checks",
          list(checks, (check) => entry(check, checkView(check, leading))),
        ),
        part(
          "Rubric",
          list(attempt.rubric, (item) =>
            entry(item, rubricView(item, row.thresholds?.[item.id], leading), ruling(item)),
          ),
        ),
      ),
    part(
      "Not shown to the judge",
      list(attempt.unseenByJudge, (note) => el("li", {}, note)),
    ),
    attempt.provenance && more("Provenance", () => table(null, [["attempt", attempt.id], ...attempt.provenance])),
    attempt.grades && more("Earlier grades", () => list(attempt.grades, (grade) => el("li", {}, grade))),
    attempt.tries &&
      more("Earlier tries", () => list(attempt.tries, (one) => el("li", {}, `${one.id}: ${one.detail}`))),
    part(
      "Feedback",
      list(attempt.feedback, (one) => el("li", {}, `${signature(one)}: ${one.text}`)),
    ),
    view.send &&
      reviewForm("Feedback on this attempt", `${key}/feedback`, [{ title: "Send", fields: () => ({}) }], send),
  );
}

function factsOf(attempt) {
  const { effort, user } = attempt;
  return [
    attempt.score == null ? "no score" : `score ${percent(attempt.score)}`,
    attempt.skillUsed && "skill used",
    attempt.blocked?.replace("-", " "),
    attempt.reusedFrom && `reused from ${attempt.reusedFrom}`,
    attempt.tokens != null && `${AMOUNTS.tokens(attempt.tokens)} tokens`,
    attempt.costUsd != null && (attempt.costEstimated ? "~" : "") + AMOUNTS["cost-usd"](attempt.costUsd),
    attempt.durationMs != null && AMOUNTS["duration-ms"](attempt.durationMs),
    user?.messages != null && `${plural(user.messages, "message")} from the simulated user`,
    user?.ending === "max-turns" && "the user reached its max-turns",
    effort?.toolCalls > 0 && `${plural(effort.toolCalls, "tool call")}, ${effort.failedCalls} failed`,
    effort?.recoveriesAttempted > 0 && `recovered ${effort.recoveriesVerified} of ${effort.recoveriesAttempted}`,
  ].filter(Boolean);
}

const itemMark = ({ status }) => (status === "errored" ? mark("ungraded") : mark(status, status));
const earned = (item) => item.credit != null && item.weight > 0 && el("b", {}, ` earns ${percent(item.credit)}`);
const signature = ({ by, blind }) => (blind ? `${by} (blind)` : by);
const withReason = (words, reason) => (reason ? `${words}: ${reason}` : `${words}.`);

function checkView(check, leading) {
  const weight = check.required ? " (required)" : check.weight === 0 ? " (not counted)" : "";
  return [
    itemMark(check),
    " ",
    nameOf(check),
    weight,
    earned(check),
    el("div", { class: "quiet" }, leading(check, check.evidence)),
  ];
}

const UNQUOTED = { whole: " (On the work as a whole.)", absence: " (On what is absent.)", picture: " (On a picture.)" };

function judgeSaid({ judge, score, basis }) {
  const ruling = { passed: "finds it met", failed: "finds it not met" }[judge.status] ?? "gave no ruling";
  return `The judge (${judge.by}) ${ruling}${score == null ? "" : `, ${score} of 100`}: ${judge.reason}${UNQUOTED[basis] ?? ""}`;
}

function rubricView(item, threshold, leading) {
  const { judge, adjudication, audit } = item;
  const verdict = ({ met, score }) => `${met ? "met" : "not met"}${score == null ? "" : `, ${score} of 100`}`;
  const said = judge ? judgeSaid(item) : !adjudication && item.reason;
  return [
    itemMark(item),
    " ",
    nameOf(item),
    threshold != null && el("span", { class: "quiet" }, ` (met from ${threshold} of 100)`),
    earned(item),
    adjudication &&
      el(
        "div",
        {},
        el("b", {}, withReason(`${signature(adjudication)} rules ${verdict(adjudication)}`, adjudication.text)),
      ),
    said && el("div", { class: "quiet" }, leading(item, [said, item.quote && el("q", {}, item.quote)])),
    audit && el("div", {}, withReason(`In the audit, ${signature(audit)} said ${verdict(audit)}`, audit.text)),
  ];
}

function adjudicationForm(item, key, threshold, send) {
  const form = () => {
    const score = threshold != null && scoreField(`${key}/score`);
    const choices = [
      { title: "Met", fields: () => ({ item: item.id, met: true }) },
      { title: "Not met", fields: () => ({ item: item.id, met: false }) },
      ...(score
        ? [{ title: "Score", fields: () => ({ item: item.id, score: score.valueAsNumber }), before: score }]
        : []),
    ];
    return reviewForm("Reason", key, choices, send);
  };
  return fold("Adjudicate", form, { key: `${key}/open`, open: kept(key) !== "" });
}
