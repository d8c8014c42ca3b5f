// The card above the evidence: the question, where the reviewer stands, and what each key does.

function standingNotes(question, questions) {
  return [
    `${questions.filter((one) => one.done).length} answered.`,
    question.blind
      ? "Blind."
      : "Not blind: you have seen attempts at this case with their conditions, or could tell them apart.",
    question.closed
      ? "It has an answer from an earlier sitting, which cannot be changed."
      : question.own && "You have answered it.",
    !canWrite() && "Read-only: to answer, open the address that `assay serve` printed.",
    question.takesScore && scoringNote(question),
  ]
    .filter(Boolean)
    .join(" ");
}

// Feedback belongs to the attempt, so its draft is the same in each question on it.
function feedbackForm(question, query, sendAndStay) {
  const label = "Feedback on this attempt";
  const field = draftField("textarea", `queue/${question.work}/feedback`, {
    "aria-label": label,
    placeholder: label,
    rows: 1,
  });
  const node = el("div", { class: "answer", hidden: !field.value }, field, keyButton("Send", "Enter", sendAndStay));
  return {
    node,
    field,
    start() {
      node.hidden = false;
      field.focus();
    },
    async send() {
      if (field.value.trim()) await post("answers", query, { text: field.value });
      field.value = "";
      keep(field.dataset.key, "");
    },
  };
}

// `queue` has the questions, and the means to move among them. Gives the nodes, and what each key does.
function questionCard(question, index, query, queue) {
  const { questions, step, open } = queue;
  const sendAndStay = () => feedback.send().then(() => open(index));
  const feedback = feedbackForm(question, query, step(sendAndStay));
  const takesFeedback = canWrite() && (query.kind === "rulings" || query.kind === "audit");
  const mayAnswer = canWrite() && !question.closed;
  const form = answerForm(question, `queue/${query.id}`, async (answer, saved) => {
    if (takesFeedback) await feedback.send();
    await post("answers", query, answer);
    saved();
    questions[index].done = true;
    const next = questions.findIndex((one, at) => at > index && !one.done);
    return open(next < 0 ? questions.length : next);
  });
  // The second half of a double click lands on the next question's button.
  const save = (event) => (event.detail > 1 ? null : event.target === feedback.field ? sendAndStay() : form.submit());
  const actions = [
    mayAnswer && { title: "Save and next", key: "Enter", act: step(save) },
    { title: "Next", key: "j", act: step(() => open(index + 1)) },
    index > 0 && { title: "Back", key: "k", act: step(() => open(index - 1)) },
    takesFeedback && { title: "Feedback", key: "f", act: feedback.start },
    queue.mayReveal && {
      title: question.revealed ? "Stop revealing" : "Reveal the judge",
      key: "R",
      act: step(() => open(index, !question.revealed)),
    },
  ].filter(Boolean);
  const statement = el(
    "h2",
    { class: "statement" },
    el("span", { class: "position" }, `${index + 1} of ${questions.length}`),
    " ",
    question.text,
  );
  return {
    keys: {
      ...(mayAnswer && form.keys),
      ...Object.fromEntries(actions.map(({ key, act }) => [key, act])),
      Escape: () => statement.focus(),
    },
    nodes: [
      statement,
      el("p", { class: "quiet" }, withCommands(standingNotes(question, questions))),
      question.revealed && revealedView(question.revealed, query.run),
      el(
        "div",
        { class: "answer" },
        mayAnswer && form.nodes,
        actions.map(({ title, key, act }) => keyButton(title, key, act)),
      ),
      takesFeedback && feedback.node,
      question.feedback.map((text) => el("p", { class: "quiet" }, `Your feedback: ${text}`)),
    ],
  };
}
