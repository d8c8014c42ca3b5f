// One question of the queue: the choices, a reason, and feedback. All of it is a draft until it is saved.

const MET_CHOICES = [
  { key: "y", title: "Met", answer: { met: true } },
  { key: "n", title: "Not met", answer: { met: false } },
];

const PAIR_CHOICES = [
  { key: "a", title: "A is better", answer: { winner: "a" } },
  { key: "b", title: "B is better", answer: { winner: "b" } },
  { key: "t", title: "Tie", answer: { winner: "tie" } },
];

const keyButton = (title, key, click) => el("button", { click }, title, " ", el("kbd", { "aria-hidden": "true" }, key));

function scoringNote({ threshold }) {
  return `90–100 is excellent, 70–89 good, 50–69 partial and below 50 poor.${threshold == null ? "" : ` The threshold is ${threshold}: it is met from that score on.`}`;
}

// `save` takes an answer, and a function to call once the server has it. `keys` has what each key does.
function answerForm(question, key, save) {
  const { own, takesMet, takesScore, takesWinner } = question;
  const choices = takesWinner ? PAIR_CHOICES : takesMet ? MET_CHOICES : [];
  const isFeedback = choices.length === 0 && !takesScore;
  const label = isFeedback ? "Feedback" : "Reason, if you like";
  const reason = draftField("textarea", `${key}/reason`, { "aria-label": label, placeholder: label, rows: 1 });
  const score = takesScore ? scoreField(`${key}/score`) : null;
  const buttons = choices.map((choice) => keyButton(choice.title, choice.key, () => choose(choice)));
  const given =
    own?.score == null &&
    choices.find(({ answer }) => Object.entries(answer).every(([name, value]) => own?.[name] === value));
  let picked = choices.find((choice) => choice.key === kept(`${key}/choice`)) ?? (score?.value ? null : given || null);
  reason.value ||= own?.text ?? "";
  if (score && !picked) score.value ||= own?.score ?? "";

  // A choice moves the focus to the reason, so a change of mind lands there. Nobody means such letters as a reason.
  const correction = () =>
    /^(?:[yn]+|[abt])$/.test(reason.value) && choices.find((choice) => reason.value.endsWith(choice.key));

  function showChoice() {
    buttons.forEach((button, index) =>
      button.setAttribute("aria-pressed", String(choices[index] === (correction() || picked))),
    );
  }

  function choose(choice) {
    picked = choice;
    keep(`${key}/choice`, choice?.key);
    if (correction()) keep(`${key}/reason`, (reason.value = ""));
    if (choice && score) keep(`${key}/score`, (score.value = ""));
    showChoice();
    // On a phone that would bring up the keyboard.
    if (choice && !matchMedia("(pointer: coarse)").matches) reason.focus();
  }

  function submit() {
    if (correction()) choose(correction());
    const answer = picked?.answer ?? (score?.value ? { score: score.valueAsNumber } : null);
    if (!answer && !isFeedback)
      throw new Error(
        `First ${choices.length > 0 ? `choose with ${choices.map((one) => one.key).join(" or ")}` : "type a score"}, or skip it with j.`,
      );
    return save({ ...answer, text: reason.value }, () =>
      ["reason", "score", "choice"].forEach((field) => keep(`${key}/${field}`, "")),
    );
  }

  // The digit that is pressed lands in the field, in place of what it held.
  const typeScore = () => {
    score.value = "";
    score.focus();
  };
  reason.addEventListener("input", showChoice);
  score?.addEventListener("input", () => choose(null));
  showChoice();
  return {
    nodes: [buttons, score, reason],
    submit,
    keys: Object.fromEntries([
      ...choices.map((choice) => [choice.key, () => choose(choice)]),
      ...[...(score ? "0123456789" : "")].map((digit) => [digit, typeScore]),
      ...(isFeedback ? [["f", () => reason.focus()]] : []),
    ]),
  };
}

function revealedView({ attempts, item, candidate, outcome }, run) {
  const names = attempts.map(({ slot, condition }, index) => [
    attempts.length > 1 ? ` ${"AB"[index]} is ` : "This is ",
    el("a", { href: linkTo({ run, attempt: slot }) }, condition),
    ".",
  ]);
  return el(
    "div",
    { class: "revealed" },
    names,
    item && [
      " ",
      item.judge ? judgeSaid(item) : `The judge has not ruled: ${item.reason}.`,
      item.quote && el("q", {}, item.quote),
    ],
    outcome && ` By the judge, ${candidate}: ${OUTCOMES[outcome].word}.`,
  );
}
