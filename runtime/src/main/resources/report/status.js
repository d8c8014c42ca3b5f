// What became of an attempt, and why. An error is never shown as a failure.

const STATUSES = {
  passed: { sign: "✓", words: "passed" },
  failed: { sign: "✗", words: "failed" },
  errored: { sign: "!", words: "errored" },
  ungraded: { sign: "?", words: "grading errored" },
  unrun: { sign: "·", words: "not fully graded" },
};

function mark(status, words = STATUSES[status].words) {
  return el("span", { class: `mark ${status}`, role: "img", "aria-label": words, title: words }, STATUSES[status].sign);
}

const itemsOf = (attempt) => [...(attempt.checks ?? []), ...(attempt.rubric ?? [])];
const isError = (status) => status === "errored" || status === "ungraded";

function statusOf(attempt) {
  if (attempt.outcome === "errored" || attempt.outcome === "cancelled") return "errored";
  if (attempt.score == null && itemsOf(attempt).some((item) => item.status === "errored")) return "ungraded";
  return attempt.passed == null ? "unrun" : attempt.passed ? "passed" : "failed";
}

// Each status that some of the attempts have, with their number.
function countsOf(attempts) {
  const statuses = attempts.map(statusOf);
  return Object.keys(STATUSES)
    .map((status) => ({ status, count: statuses.filter((one) => one === status).length }))
    .filter(({ count }) => count > 0);
}

function meanScore(attempts) {
  const scores = attempts.map((attempt) => attempt.score).filter((score) => score != null);
  return scores.length === 0 ? null : sum(scores, (score) => score) / scores.length;
}

const nameOf = (item) => (item.text && item.text !== "[redacted]" ? item.text : (item.label ?? item.id));

// Each reason has a status, a lead that says whose fault it is, a text, and any item that it is about.
function reasonsOf(attempt) {
  if (statusOf(attempt) === "errored") {
    const lead = attempt.fault === "simulated-user" ? "The simulated user errored" : "Errored";
    return [{ status: "errored", lead, text: attempt.detail ?? attempt.outcome }];
  }
  if (attempt.passed) return [];
  if (attempt.passed === false && (attempt.outcome === "limit-reached" || attempt.empty)) {
    return [{ status: "failed", lead: "Failed", text: attempt.detail ?? "it gave no answer" }];
  }
  return itemsOf(attempt)
    .filter(
      (item) =>
        (item.weight > 0 || item.required) &&
        (item.status === "failed" || item.status === "errored" || item.why === "blocked"),
    )
    .map((item) => {
      const [name, why] = [
        nameOf(item),
        item.adjudication ? `${item.adjudication.by} rules: ${item.reason}` : (item.reason ?? item.evidence),
      ];
      if (item.status !== "errored") return { status: "failed", lead: "Failed", text: `${name} — ${why}`, item };
      return {
        status: "ungraded",
        lead: item.text ? "The judge errored, not the agent" : "A check errored, not the agent",
        text: `${why} (${name})`,
        item,
      };
    });
}

// What people have said of an attempt, each with its kind.
function reviewsOf(attempt) {
  return [
    ...(attempt.rubric ?? []).flatMap(({ adjudication, audit }) => [
      adjudication && { ...adjudication, kind: "ruling" },
      audit && { ...audit, kind: "audit answer" },
    ]),
    ...(attempt.feedback ?? []).map((one) => ({ ...one, kind: "feedback" })),
  ].filter(Boolean);
}

function reviewedMark(reviews) {
  const kinds = [...new Set(reviews.map((review) => review.kind))].join(", ");
  return (
    reviews.length > 0 &&
    el("span", { class: "reviewed", role: "img", "aria-label": `has ${kinds}`, title: `has ${kinds}` }, "✎")
  );
}
