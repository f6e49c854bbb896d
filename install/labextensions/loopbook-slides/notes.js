// The speaker's notes, in a window of their own that follows the show. Reveal's
// own loads the deck a second time, which throws the first back to its start.

const STYLE = `body { font: 20px/1.45 system-ui, sans-serif; margin: 1em 1.5em; color-scheme: light }
  h1 { font-size: 1.1em } footer { color: #555; margin-top: 2em } summary, .jp-InternalAnchorLink { display: none }`;

const KEYS = { " ": "next", ArrowRight: "next", PageDown: "next", ArrowLeft: "prev", PageUp: "prev" };

export class Notes {
  #deck;
  #window;

  constructor(deck) {
    this.#deck = deck;
    deck.onMove(() => this.#write());
    addEventListener("pagehide", () => this.#window?.close());
  }

  // open reports false if the browser allows no new window.
  open() {
    this.#window = window.open("", "loopbook-notes", "popup,width=720,height=540");
    if (!this.#window) return false;
    this.#window.onkeydown = event => {
      const method = event.key === " " && event.shiftKey ? "prev" : KEYS[event.key];
      if (!method) return;
      event.preventDefault();
      postMessage(JSON.stringify({ method, args: [] }), location.origin); // Reveal listens for this
    };
    this.#write();
    this.#window.focus();
    return true;
  }

  #write() {
    if (!this.#window || this.#window.closed) return;
    const { document: page } = this.#window;
    const deck = this.#deck;
    const { slide, slides } = deck;
    const element = (tag, textContent) => Object.assign(page.createElement(tag), { textContent });
    const number = slides.indexOf(slide) + 1;
    const notes = [...slide.querySelectorAll("aside.notes .jp-Cell")].map(cell =>
      page.importNode(cell.querySelector(".jp-RenderedMarkdown") ?? element("pre", sourceOf(this.#deck, cell)), true),
    );
    page.head.replaceChildren(element("title", deck.words("Speaker notes")), element("style", STYLE));
    page.body.replaceChildren(
      element("h1", name(deck, slide, number)),
      ...(notes.length > 0 ? notes : [element("p", deck.words("This slide has no notes."))]),
      element("footer", number < slides.length ? deck.words("Next: %s", name(deck, slides[number], number + 1)) : deck.words("This is the last slide.")),
    );
    for (const fold of page.querySelectorAll("details")) fold.open = true;
  }
}

function sourceOf(deck, node) {
  return deck.notebook.widgets.find(cell => cell.node === node).model.sharedModel.getSource();
}

function name(deck, slide, number) {
  const heading = slide.querySelector(":is(h1, h2, h3, h4):not(aside *)")?.textContent.replace(/¶$/, "");
  return deck.words("Slide %s", heading ? `${number}, ${heading}` : number);
}
