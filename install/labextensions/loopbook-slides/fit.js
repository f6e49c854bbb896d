// Scales the slide on show to the window, and down again when its content outgrows that.

// The style sheet's sizes are for a window of this size.
const WIDTH = 1280;
const HEIGHT = 720;
// Rather than shrink below this share of its size, a slide scrolls.
const SMALLEST = 0.5;
const STEP = 0.02;

export function keepFitted(deck) {
  let pending = false;
  const refit = () => {
    if (pending) return;
    pending = true;
    requestAnimationFrame(() => {
      pending = false;
      fit(deck.slide, deck.notebook.activeCell?.node);
    });
  };
  const sizes = new ResizeObserver(refit);
  const watch = () => {
    sizes.disconnect();
    for (const node of [deck.node, ...deck.slide.querySelectorAll(".jp-Cell, .cm-content")]) sizes.observe(node);
  };
  const cells = new MutationObserver(changes => {
    if (changes.some(({ addedNodes }) => [...addedNodes].some(node => node.matches?.(".jp-Cell, .cm-editor")))) watch();
  });
  cells.observe(deck.node, { childList: true, subtree: true });
  deck.onMove(() => {
    fit(deck.slide);
    watch();
  });
}

function fit(slide, activeCell) {
  const full = Math.min(innerWidth / WIDTH, innerHeight / HEIGHT);
  const fitsAt = steps => {
    slide.style.setProperty("--scale", full * (1 - steps * STEP));
    const wide = [...slide.querySelectorAll(".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown, pre")];
    return slide.scrollHeight <= slide.clientHeight && wide.every(node => node.scrollWidth <= node.clientWidth + 1);
  };
  if (fitsAt(0)) return;
  let [tooFew, enough] = [0, (1 - SMALLEST) / STEP];
  if (!fitsAt(enough)) {
    activeCell?.querySelector(".jp-OutputArea-child:last-child")?.scrollIntoView({ block: "nearest" });
    return;
  }
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (fitsAt(middle)) enough = middle;
    else tooFew = middle;
  }
  fitsAt(enough);
}
