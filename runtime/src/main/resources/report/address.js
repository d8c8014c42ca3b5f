// What the reader is looking at lives in the address's fragment, so it survives a reload and can be linked.

let address = new URLSearchParams(location.hash.slice(1));

const linkTo = (parts) => `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value))}`;

// Changes the address without leaving the view. An empty value removes its key.
function remember(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) address.set(key, value);
    else address.delete(key);
  }
  history.replaceState(null, "", `#${address}`);
}

// Calls `show` now, and whenever a link is followed or an address is pasted, even the same one.
function onAddress(show) {
  addEventListener("popstate", () => {
    const left = address;
    address = new URLSearchParams(location.hash.slice(1));
    chosen.clear();
    show(left);
  });
  show(null);
}

// A click copies the link where the browser allows that. The address then holds it too.
function copyLink(parts, label) {
  const copy = async (event) => {
    event.preventDefault();
    remember(parts);
    try {
      await navigator.clipboard.writeText(link.href);
      link.textContent = "Copied";
    } catch {
      link.textContent = "It is in the address bar";
    }
  };
  const link = el("a", { class: "copy", href: linkTo(parts), click: copy }, label);
  return link;
}
