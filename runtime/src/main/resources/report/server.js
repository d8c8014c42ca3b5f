// Talks to `assay serve`. The address's key lets the page read, and the token lets it write.

const POLL_MS = 1000;
const storeKey = new URLSearchParams(location.search).get("key") ?? "";

// The token leaves the address at once, so that no link which is copied from it can write.
function takeToken() {
  const token = address.get("token");
  if (token) {
    keep("token", token);
    remember({ token: "" });
  }
  return Boolean(token);
}

const canWrite = () => kept("token") !== "";

// Gives the reply, or throws the server's own words.
async function request(path, query, options) {
  let reply;
  try {
    reply = await fetch(`${path}?${linkTo({ ...query, key: storeKey }).slice(1)}`, options);
  } catch {
    throw new Error(
      "The server is not there any more. Start `assay serve` again, and open the address that it prints.",
    );
  }
  if (reply.ok || reply.status === 304) return reply;
  const words = await reply.text();
  throw new Error(words.charAt(0).toUpperCase() + words.slice(1));
}

const ask = async (path, query) => (await request(path, query)).json();

async function post(path, query, body) {
  const headers = { "Content-Type": "application/json", "X-Assay-Token": kept("token") };
  return (await request(path, query, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

// It counts the views that have been shown, so that a late reply cannot draw over a later one.
let visit = 0;

function currentVisit() {
  const mine = visit;
  return () => mine === visit;
}

// The latest reply, so that a link within a large run does not fetch it again.
let lastWatched = { name: "", version: "", data: null };

// Shows some data now, and again whenever it changes, until the reader leaves. Gives a function that looks at once.
async function watch(path, query, show) {
  const [isCurrent, name] = [currentVisit(), path + linkTo(query)];
  const trouble = notice();
  let queued = Promise.resolve();
  let shown = null;

  async function look() {
    const known = lastWatched.name === name ? lastWatched : null;
    const reply = await request(path, query, { headers: known ? { "If-None-Match": known.version } : {} });
    const latest =
      reply.status === 304 && known
        ? known
        : { name, version: reply.headers.get("ETag") ?? "", data: await reply.json() };
    if (!isCurrent()) return;
    lastWatched = latest;
    trouble.remove();
    if (shown === null) show(latest.data, true);
    else if (shown !== latest) keepingPlace(() => show(latest.data, false));
    shown = latest;
  }

  function showTrouble(error) {
    if (isCurrent()) page.prepend(fill(trouble, messageOf(error)));
  }

  const lookAgain = () => (queued = queued.then(look).catch(showTrouble));

  // The store's list is whole only once each of its runs has been read.
  const isPartial = () => shown?.data.unread > 0 && !document.hidden && !trouble.isConnected;

  // A large run takes long to read, and the work on it needs the machine more.
  function poll(pause) {
    setTimeout(async () => {
      const start = performance.now();
      if (!isCurrent()) return;
      if (!document.hidden) await lookAgain();
      poll(isPartial() ? 0 : Math.max(POLL_MS, 3 * (performance.now() - start)));
    }, pause);
  }

  await look();
  poll(isPartial() ? 0 : POLL_MS);
  return lookAgain;
}
