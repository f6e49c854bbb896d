// RISE has no room for a second document, so Jupyter's handling of local links shows nothing.

export function followLinks(deck) {
  const { baseUrl } = JSON.parse(document.getElementById("jupyter-config-data").textContent);
  const files = `${baseUrl}files/`;
  const follow = event => {
    const link = event.target.closest("a[href]");
    if (link?.origin !== location.origin) return;
    const [, anchor] = link.getAttribute("href").match(/^#(.*)/) ?? [];
    if (anchor === undefined && !link.pathname.startsWith(files)) return;
    event.preventDefault();
    event.stopPropagation();
    if (anchor !== undefined) goToHeading(deck, decodeURIComponent(anchor));
    else if (link.pathname.endsWith(".ipynb")) location.assign(`${baseUrl}rise/${link.pathname.slice(files.length)}`);
    else open(link.href);
  };
  deck.node.addEventListener("click", follow, true);
}

function goToHeading(deck, id) {
  const quoted = CSS.escape(id);
  const cell = deck.notebook.widgets.find(({ node }) => node.querySelector(`[id="${quoted}"], [data-jupyter-id="${quoted}"]`));
  if (cell) deck.select(cell);
}
