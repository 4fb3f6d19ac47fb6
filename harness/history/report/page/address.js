// The view lives in the address, after the "#", so that reloading or sending it shows the same.

const address = {
  // A plain anchor, such as #findings, names a place and says nothing of the view.
  read: () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : ""),

  // Each value is a string or a list of them; an empty one is left out.
  write(changes) {
    const fields = address.read();
    for (const [name, value] of Object.entries(changes)) {
      fields.delete(name);
      for (const each of [value].flat().filter(Boolean)) fields.append(name, each);
    }
    history.replaceState(null, "", `#${fields}`);
  },
};

function goTo(place) {
  const target = byId(place) ?? (place.startsWith("finding-") && findingIsGone());
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

// Unlike an ordinary anchor, it keeps the rest of the view.
function linkTo(place, text, view = {}) {
  const onclick = (event) => {
    event.preventDefault();
    address.write({ ...view, at: place });
    dispatchEvent(new HashChangeEvent("hashchange"));
  };
  return html("a", { href: `#${new URLSearchParams({ ...view, at: place })}`, onclick }, text);
}
