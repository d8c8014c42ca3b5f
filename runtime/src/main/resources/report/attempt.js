// One attempt: why it failed, then what was decided, then what the agent did.

function statusOf(attempt) {
  const lost = attempt.score == null && itemsOf(attempt).some((item) => item.status === "errored");
  if (lost || attempt.outcome === "errored" || attempt.outcome === "cancelled") return "errored";
  return attempt.passed == null ? "unrun" : attempt.passed ? "passed" : "failed";
}

const itemsOf = (attempt) => [...(attempt.checks ?? []), ...(attempt.rubric ?? [])];

function reasonsOf(attempt) {
  if (attempt.passed) return [];
  if (attempt.detail) return [attempt.detail];
  return itemsOf(attempt)
    .filter((item) => (item.weight > 0 || item.required) && ["failed", "errored"].includes(item.status))
    .map((item) => `${item.text ?? item.label ?? item.id}: ${item.reason ?? item.evidence}`);
}

function attemptView(attempt, view) {
  const { blind, review } = view;
  const quotes = blind ? [] : (attempt.rubric ?? []).map((item) => item.quote).filter(Boolean);
  const checks = (attempt.checks ?? []).filter((check) => check.id !== "no-changes" || check.status !== "passed");
  const reasons = blind ? [] : reasonsOf(attempt);
  const part = (title, content) => content && el("section", {}, el("h4", {}, title), content);
  const list = (items, show) => items?.length > 0 && el("ul", {}, items.map(show));
  return el(
    "div",
    { class: "attempt" },
    reasons.length > 0 && el("ul", { class: "reasons" }, reasons.map((reason) => el("li", {}, reason))),
    !blind && el("p", { class: "quiet" }, factsOf(attempt).join(" · ")),
    attempt.slot &&
      part("Answer", attempt.answer == null ? "Not in this page; `assay show` has it." : verbatim(attempt.answer, quotes)),
    el(
      "div",
      { class: "verdicts" },
      !blind && part("Checks", list(checks, checkView)),
      part("Rubric", list(attempt.rubric, (item) => rubricView(item, attempt, view))),
    ),
    part("Not shown to the judge", !blind && list(attempt.unseenByJudge, (note) => el("li", {}, note))),
    (attempt.images ?? []).map((image) =>
      el("figure", {}, el("img", { src: image.data, alt: image.name }), el("figcaption", {}, image.name)),
    ),
    (attempt.files ?? []).map((file) =>
      fold(
        `${file.verb} ${file.path}`,
        () => (file.diff == null ? "There is no text to compare." : diff(file.diff, quotes)),
        attempt.files.length <= 2,
      ),
    ),
    attempt.moreFiles && el("p", { class: "quiet" }, `and ${plural(attempt.moreFiles, "more changed file")}`),
    // The timeline shows the skill being loaded, and so gives the condition away.
    !blind && attempt.steps && fold(`Timeline, ${plural(attempt.steps.length, "step")}`, () => timeline(attempt.steps, quotes)),
    !blind && attempt.provenance && fold("Provenance", () => table(null, [["attempt", attempt.id], ...attempt.provenance])),
    !blind && attempt.grades && fold("Earlier grades", () => list(attempt.grades, (grade) => el("li", {}, grade))),
    !blind && attempt.tries && fold("Earlier tries", () => list(attempt.tries, (one) => el("li", {}, `${one.id}: ${one.detail}`))),
    part("Feedback", list(attempt.feedback, (one) => el("li", {}, `${one.by}: ${one.text}`))),
    review && reviewForm("Feedback on this attempt", [["Send", () => ({})]], attempt, view),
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

function checkView(check) {
  const weight = check.required ? " (required)" : check.weight === 0 ? " (not counted)" : "";
  const evidence = el("div", { class: "quiet" }, check.evidence);
  return el("li", {}, mark(check.status), " ", check.label ?? check.id, weight, earned(check), evidence);
}

function auditAnswer({ by, met, score, text }) {
  return `In the audit, ${by} said: ${score == null ? (met ? "met" : "not met") : `${score} of 100`}. ${text}`;
}

const earned = (item) => item.credit != null && item.weight > 0 && el("b", {}, ` earns ${percent(item.credit)}`);

function rubricView(item, attempt, view) {
  const { judge, adjudication, audit } = item;
  const given = adjudication?.score == null ? "" : `, ${adjudication.score} of 100`;
  const ruled = adjudication && `${adjudication.by} rules ${adjudication.met ? "met" : "not met"}${given}: ${adjudication.text}`;
  const said = judge
    ? `${judge.by}: ${judge.status}${item.score == null ? "" : `, ${item.score} of 100`}. ${judge.reason}`
    : !adjudication && item.reason;
  const form = () => {
    const score = item.score != null && el("input", { type: "number", min: 0, max: 100, "aria-label": "Score out of 100", placeholder: "0–100" });
    const choices = [
      ["Met", () => ({ item: item.id, met: true })],
      ["Not met", () => ({ item: item.id, met: false })],
      ...(score ? [["Score", () => ({ item: item.id, score: score.valueAsNumber }), score]] : []),
    ];
    return reviewForm("Reason", choices, attempt, view);
  };
  return el(
    "li",
    {},
    !view.blind && [mark(item.status), " "],
    item.text === "[redacted]" ? item.id : item.text,
    !view.blind && earned(item),
    ruled && el("div", {}, el("b", {}, ruled)),
    !view.blind && [
      el("div", { class: "quiet" }, said, item.basis && ` (unquoted: ${item.basis})`),
      audit && el("div", {}, auditAnswer(audit)),
      item.quote && el("blockquote", {}, item.quote),
    ],
    view.review && fold("Adjudicate", form),
  );
}

function timeline(steps, quotes) {
  const step = (one) =>
    one.tool
      ? fold([one.status === "ok" ? "" : `(${one.status}) `, el("b", {}, one.tool), " ", one.target], () => [
          verbatim(one.text, quotes),
          one.result && verbatim(one.result),
        ])
      : [el("b", {}, one.who), verbatim(one.text, one.who === "agent" ? quotes : [])];
  return el("ol", {}, steps.map((one) => el("li", {}, step(one))));
}

function reviewForm(label, choices, attempt, view) {
  const text = el("textarea", { "aria-label": label, placeholder: label, rows: 2 });
  const outcome = el("span", { role: "alert", class: "incomplete" });
  const send = async (fields) => {
    outcome.textContent = await view.send({ slot: attempt.slot, text: text.value, blind: view.blind, ...fields });
  };
  const buttons = choices.map(([title, fields, input]) => [input, el("button", { click: () => send(fields()) }, title)]);
  return el("div", { class: "review" }, text, buttons, outcome);
}
