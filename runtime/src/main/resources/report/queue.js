// Review as a queue: one question at a time, by keyboard. It asks the server for nothing but what the judge saw.

const QUEUES = new Map([
  [
    "rulings",
    {
      title: "Rulings",
      note: "Your ruling counts in place of the judge's. Yours decide the verdict only once all are made; to check the judge with fewer, take the audit.",
    },
  ],
  [
    "audit",
    {
      title: "Audit",
      note: "A random sample of the judge's rulings. From your first answer on, the verdict is corrected by them, and one that you skip widens its interval. You can change an answer until you leave for any result, or the server stops.",
    },
  ],
  [
    "pairs",
    {
      title: "Pairs",
      note: "Length is no merit in itself, and the order means nothing. Your choices are reported beside the judge's.",
    },
  ],
  ["feedback", { title: "Feedback", note: "Feedback changes no score. `assay improve` reads it." }],
]);

// What each key does in the question that is shown, or null while there is none.
let queueKeys = null;

addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  if (!queueKeys || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = target.matches("textarea, input[type=number]");
  const key = event.key.length === 1 && !event.shiftKey ? event.key.toLowerCase() : event.key;
  const isOurs =
    key === "Enter" ? !event.shiftKey && !target.matches("a, button, summary") : key === "Escape" || !isTyping;
  if (!isOurs || !Object.hasOwn(queueKeys, key)) return;
  if (!/\d/.test(key)) event.preventDefault();
  // A key that is held down must not answer questions which nobody has read.
  if (!event.repeat) queueKeys[key](event);
});

function queueHeading(queue, kind, site) {
  const tab = ([name, { title }]) =>
    queue.sizes[name] > 0 &&
    el(
      "a",
      { href: linkTo({ run: queue.run, review: name }), "aria-current": name === kind && "page" },
      `${title} (${queue.sizes[name]})`,
    );
  return el(
    "header",
    {},
    el("h1", {}, site.blindRun ? "Blind review" : "Review"),
    el("span", { class: "quiet" }, `${queue.run}, by ${site.reviewer}`),
    el("nav", { "aria-label": "Queues" }, [...QUEUES].map(tab), !site.blindRun && storeLink()),
  );
}

function queueEnd(queue, kind, site) {
  const open = queue.questions.findIndex((one) => !one.done);
  const [done, all] = [queue.questions.filter((one) => one.done).length, queue.questions.length];
  const link = (words, parts) =>
    el(
      "li",
      {},
      el("a", { href: linkTo({ run: queue.run, review: kind, size: address.get("size"), ...parts }) }, words),
    );
  return [
    el(
      "h2",
      { class: "statement" },
      all === 0 ? "This run has nothing to review here." : `${done} of ${all} answered, and saved.`,
    ),
    el(
      "ul",
      {},
      open >= 0 && link(`Go back to the ${all - done} that you skipped`, { at: open + 1 }),
      all > 0 && link("Go through them again", { at: 1 }),
      all < queue.rulings &&
        link(`Extend the sample to ${Math.min(queue.rulings, all + 20)} of ${queue.rulings} rulings`, {
          size: all + 20,
        }),
      site.blindRun
        ? el("li", {}, withCommands("Stop the server with Ctrl-C. `assay show` then gives the result."))
        : el("li", {}, runLink(queue.run, "See the result"), ", after which no review of this run is blind."),
    ),
  ];
}

// A link may leave the kind to the page, which takes the first that has questions.
async function firstQueue(run) {
  const asked = address.get("review") ?? "";
  const name = { run, kind: QUEUES.has(asked) ? asked : "rulings", size: address.get("size") };
  const queue = await ask("queue", name);
  const kind = QUEUES.has(asked) ? asked : ([...QUEUES.keys()].find((one) => queue.sizes[one] > 0) ?? "feedback");
  return { name: { ...name, kind }, queue: kind === name.kind ? queue : await ask("queue", { ...name, kind }) };
}

async function showQueue(run, site) {
  const isCurrent = currentVisit();
  const { name, queue } = await firstQueue(run);
  const { questions } = queue;
  const [card, evidence] = [
    el("section", { class: "question", "aria-label": "Question" }),
    el("section", { class: "evidence", "aria-label": "What the judge saw" }),
  ];
  const alert = el("p", { role: "alert", class: "incomplete" });
  let [isBusy, revealing, work] = [false, false, ""];
  if (!isCurrent()) return;

  // Keys are ignored between two questions, and an error leaves the question as it is.
  const step = (action) => async (event) => {
    if (isBusy) return;
    isBusy = card.inert = true;
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    let target = focused;
    try {
      alert.textContent = "";
      target = (await action(event)) ?? focused;
    } catch (error) {
      fill(alert, messageOf(error));
    }
    isBusy = card.inert = false;
    target.focus({ preventScroll: true });
  };

  // Shows a question, or the end after the last. Gives what is to have the focus.
  async function open(index, reveal = revealing) {
    const query = { ...name, id: questions[index]?.id };
    const revealed = reveal && query.id && (await ask("reveal", query));
    const question = query.id && (await ask("question", query));
    if (!isCurrent()) return null;
    // The address that led here may have named an attempt, and so its condition.
    address = new URLSearchParams();
    remember({ run: queue.run, review: name.kind, size: name.size, at: question && index + 1 });
    const mayReveal = !site.blindRun && name.kind !== "audit";
    const shown =
      question && questionCard({ ...question, revealed }, index, query, { questions, step, open, mayReveal });
    revealing = reveal;
    queueKeys = shown?.keys ?? null;
    fill(card, shown?.nodes ?? queueEnd(queue, name.kind, site), alert);
    if (work !== question?.work) {
      fill(evidence, question && evidenceView(question));
      scrollTo(0, 0);
    }
    work = question?.work;
    return Object.assign(card.querySelector("h2"), { tabIndex: -1 });
  }

  showPage(
    "Review",
    queueHeading(queue, name.kind, site),
    el("p", { class: "quiet intro" }, withCommands(QUEUES.get(name.kind)?.note ?? "")),
    card,
    evidence,
  );
  const first = address.has("at") ? Number(address.get("at")) - 1 : questions.findIndex((one) => !one.done);
  (await open(questions[first] ? first : questions.length))?.focus();
}
