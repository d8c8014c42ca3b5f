// What an agent did, shown as work: its answer, its files, its pictures and the conversation.

const isMarkdown = (name) => /\.(md|markdown)$/i.test(name);

const proseForms = (text) => ({
  Rendered: { text, draw: () => rendered(text) },
  Source: { text, draw: () => el("pre", {}, text) },
});
const codeForms = (text, name) =>
  isMarkdown(name) ? proseForms(text) : { Text: { text, draw: () => codeBlock(text, name) } };
const diffForms = (diff, name) => ({ Changes: { text: withoutSigns(diff), draw: () => diffBlock(diff, name) } });

// A text in one or more forms, with a button for each. `find` gives an item's mark, in whichever form has it.
function textView(forms, key, quotes = []) {
  const names = Object.keys(forms);
  const holder = el("div", { class: "text", tabindex: 0, "data-key": `${key}/text` });
  const buttons = names.map((name) => el("button", { "data-key": `${key}/${name}`, click: () => show(name) }, name));
  function show(name) {
    chosen.set(`${key}/form`, name);
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(names[index] === name)));
    fill(holder, markQuotes(forms[name].draw(), forms[name].text, quotes));
  }
  function find(id) {
    const marked = () => [...holder.querySelectorAll("mark")].find((one) => one.dataset.item === id);
    const first = chosen.get(`${key}/form`);
    for (const name of [...names, first]) if (!marked()) show(name);
    return marked();
  }
  show(chosen.get(`${key}/form`) ?? names[0]);
  return {
    node: el("div", { class: "work" }, names.length > 1 && el("div", { class: "forms" }, buttons), holder),
    find,
  };
}

const prose = (text, key) => textView(proseForms(text), key).node;
const verbatim = (text, key) => textView(codeForms(text, ""), key).node;
const picture = (data, name) =>
  el("figure", {}, el("img", { src: data, alt: `The picture ${name}` }), el("figcaption", {}, name));

// A place is where a reason can lead. `open` makes it visible, and gives an item's mark or else the place itself.
function placeOf(forms, key, quotes, title, open) {
  let view;
  const content = () => (view = textView(forms, key, quotes)).node;
  const node = title ? fold(title, content, { open, key }) : content();
  return {
    node,
    texts: Object.values(forms).map((form) => form.text),
    open(id) {
      if (title) unfold(node);
      return view.find(id) ?? node;
    },
  };
}

function filePlace(file, key, quotes, open) {
  const forms = {
    ...(file.diff != null && diffForms(file.diff, file.path)),
    ...(file.text != null && codeForms(file.text, file.extracted ? "" : file.path)),
  };
  const title = [
    el("span", { class: "quiet" }, file.verb),
    " ",
    el("b", {}, file.path),
    file.extracted && el("span", { class: "quiet" }, ", as text"),
  ];
  if (Object.keys(forms).length > 0)
    return { ...placeOf(forms, `${key}/file/${file.path}`, quotes, title, open), path: file.path };
  const node = el("p", { class: "no-text" }, title);
  return { node, texts: [], open: () => node, path: file.path };
}

function stepPlace(step, key, quotes) {
  if (!step.tool) {
    const place = placeOf(proseForms(step.text), key, step.who === "agent" ? quotes : []);
    return {
      ...place,
      node: el("li", { class: step.who === "agent" ? "said" : "said user" }, el("b", {}, step.who), place.node),
    };
  }
  const title = [
    step.status !== "ok" && el("span", { class: "errored" }, `(${step.status}) `),
    el("b", {}, step.tool),
    " ",
    el("code", {}, step.target),
  ];
  let call;
  const content = () => [
    (call = textView(codeForms(step.text, ""), key, quotes)).node,
    step.result && ["Result:", verbatim(step.result, `${key}/result`)],
  ];
  const section = fold(title, content, { key });
  return { node: el("li", {}, section), open: (id) => unfold(section) && (call.find(id) ?? section) };
}

// The messages and tool calls in their order, from the task to the answer.
function conversationPlace(attempt, task, key, quotes) {
  const steps = [{ who: "user", text: task }, ...attempt.steps, { who: "agent", text: attempt.answer }].filter(
    (step) => step.tool || step.text,
  );
  const calls = steps.filter((step) => step.tool).length;
  let places = [];
  const content = () =>
    el(
      "ol",
      { class: "conversation" },
      (places = steps.map((step, index) => stepPlace(step, `${key}/step/${index}`, quotes))).map((place) => place.node),
    );
  const node = fold(
    `Conversation: ${plural(steps.length - calls, "message")}, ${plural(calls, "tool call")}`,
    content,
    { key: `${key}/conversation` },
  );
  const own = steps.map((step) => (step.tool || step.who === "agent" ? step.text : ""));
  return {
    node,
    texts: own,
    open: (id, quote) => unfold(node) && places[bestOf(own, (text) => quotedIn(text, quote))].open(id),
  };
}

// The index of the first with the highest count; -1 if all have none.
function bestOf(list, count) {
  const counts = list.map(count);
  const most = counts.reduce((a, b) => Math.max(a, b), 0);
  return most > 0 ? counts.indexOf(most) : -1;
}

// A check's evidence gives what it found in quotation marks.
function quoteOf(item) {
  const found = item.status === "failed" && /^found "(.+?)"/.exec(item.evidence ?? "");
  return item.quote ?? (found ? found[1] : null);
}

// `wayTo` gives a function that shows what an item rests on: its quote, or a file that it names. Null if there is none.
function workView(attempt, task, key) {
  const quotes = itemsOf(attempt)
    .map((item) => ({ id: item.id, text: quoteOf(item) }))
    .filter((quote) => quote.text);
  const answer = attempt.answer ? placeOf(proseForms(attempt.answer), `${key}/answer`, quotes) : null;
  const images = attempt.images ?? [];
  const files = (attempt.files ?? []).map((file, _, all) => filePlace(file, key, quotes, all.length <= 3));
  const conversation = attempt.steps ? conversationPlace(attempt, task, key, quotes) : null;
  const places = [answer, ...files, conversation].filter((place) => place !== null);

  function wayTo(item) {
    const quote = quoteOf(item);
    const quoting =
      quote &&
      places[bestOf(places, (place) => place.texts.reduce((most, text) => Math.max(most, quotedIn(text, quote)), 0))];
    const words = `${nameOf(item)} ${item.reason ?? item.evidence}`;
    const place = quoting || files.find((file) => words.includes(file.path));
    return place ? () => goTo(place.open(item.id, quote), quoting ? "center" : "start") : null;
  }

  const noAnswer = attempt.answer == null ? "Not in this page; `assay show` has it." : "None.";
  const nodes = [
    el("h4", {}, "Answer"),
    answer?.node ?? el("p", { class: "quiet" }, noAnswer),
    files.length + images.length > 0 && el("h4", {}, "Files"),
    files.map((file) => file.node),
    attempt.moreFiles && el("p", { class: "quiet" }, `and ${plural(attempt.moreFiles, "more changed file")}`),
    images.map((image) => picture(image.data, image.name)),
    conversation?.node,
  ];
  return { nodes, wayTo };
}
