// The slides that RISE has made of a notebook. RISE moves each cell's node into a
// <section> once, at the start, and knows nothing of later changes.

export class Deck {
  #listeners = [];

  constructor(panel) {
    this.node = panel.node;
    this.notebook = panel.content;
    this.#followEdits();
    for (const event of ["slidechanged", "fragmentshown", "fragmenthidden"]) {
      this.node.addEventListener(event, ({ fragment }) => {
        this.selectIn(event === "fragmentshown" ? fragment : this.slide);
        this.#listeners.forEach(listener => listener());
      });
    }
  }

  // words returns a message in the notebook's language. kernel/notebook lists those that are translated.
  words(english, value) {
    const translated = this.notebook.model.getMetadata("loopbook")?.slide_words?.[english];
    return String(translated ?? english).replace("%s", () => value);
  }

  get slides() {
    return [...this.node.querySelectorAll(".slides > section > section")];
  }

  get slide() {
    return this.node.querySelector(".slides > section.present > section.present");
  }

  // The cells that the room can see.
  get cells() {
    const { slide } = this;
    return this.notebook.widgets.filter(
      ({ node }) => slide.contains(node) && !node.closest("aside.notes, .reveal-skip, .fragment:not(.visible)"),
    );
  }

  // onMove calls listener now, and after each step through the show.
  onMove(listener) {
    this.#listeners.push(listener);
    listener();
  }

  select(cell) {
    this.notebook.mode = "command";
    this.notebook.activeCellIndex = this.notebook.widgets.indexOf(cell);
    cell.node.focus({ preventScroll: true });
  }

  // selectIn aims the keys at the first code cell of what has just appeared.
  selectIn(part) {
    const { cells, notebook } = this;
    const code = cells.filter(cell => cell.model.type === "code");
    // The presenter who moves to a cell brings its slide on, and keeps that cell.
    const chosen = cells.includes(notebook.activeCell) ? notebook.activeCell : undefined;
    const cell = part === this.slide ? (chosen ?? code[0]) : (code.find(({ node }) => part.contains(node)) ?? chosen);
    if (cells.length > 0) this.select(cell ?? cells.at(-1));
  }

  // The notebook puts a new cell in its own viewport, which the show hides, and
  // looks for a deleted one there.
  #followEdits() {
    const { notebook } = this;
    notebook.viewportNode.removeChild = node => node.remove();
    new MutationObserver(() => {
      for (const cell of notebook.widgets.filter(({ node }) => node.parentNode === notebook.viewportNode)) {
        const before = this.cells.findLast(other => notebook.widgets.indexOf(other) < notebook.widgets.indexOf(cell));
        if (before) before.node.after(cell.node);
        else this.slide.prepend(cell.node);
        if (cell === notebook.activeCell) cell.ready.then(() => (notebook.mode === "edit" ? cell.editor : cell.node).focus());
      }
    }).observe(notebook.viewportNode, { childList: true });
  }
}
