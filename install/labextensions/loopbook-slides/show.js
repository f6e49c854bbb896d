// A slide show is a performance: it starts with no cell run, and never changes its notebook.

import { Deck } from "./deck.js";
import { keepFitted } from "./fit.js";
import { followLinks } from "./links.js";
import { Notes } from "./notes.js";

const EXERCISE = /\btutorial\.(?:Check|Predict|Answer)\(\s*("[^"\n]+"|`[^`]+`)/;

export async function present(app) {
  await addStyleSheet(new URL("slides.css", import.meta.url));
  await appearance(".reveal.ready section.present > section.present");
  const panel = app.shell.currentWidget;
  panel.context.save = async () => {};
  for (const { model } of panel.content.widgets) model.clearExecution?.();

  const deck = new Deck(panel);
  const notes = new Notes(deck);
  keepFitted(deck);
  followLinks(deck);
  for (const event of ["keydown", "pointerdown"]) addEventListener(event, dismissNotice, true);
  deck.onMove(dismissNotice);
  listenForKeys(deck, {
    // Jupyter would fold the selected cell's heading with these.
    arrowleft: () => tellReveal("prev"),
    arrowright: () => tellReveal("next"),
    h: () => hint(app, deck),
    r: () => runEarlierCells(app, deck),
    t: () => notes.open() || say(deck.words("The browser blocked the notes' window. Allow this page to open windows.")),
  });
  panel.addClass("loopbook-ready");
  deck.selectIn(deck.slide);
}

function tellReveal(method) {
  postMessage(JSON.stringify({ method, args: [] }), location.origin);
}

function addStyleSheet(href) {
  return new Promise(onload => document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload })));
}

function appearance(selector) {
  return new Promise(resolve => {
    const look = () => document.querySelector(selector) && resolve(observer.disconnect());
    const observer = new MutationObserver(look);
    observer.observe(document.body, { subtree: true, attributeFilter: ["class"] });
    look();
  });
}

// listenForKeys takes its keys before Jupyter and Reveal do, but not from someone who is typing or stepping.
function listenForKeys(deck, actions) {
  const listener = event => {
    const [target] = event.composedPath();
    const key = event.key.toLowerCase();
    const typing = target.isContentEditable || target.matches("textarea, input:not([type=range])");
    const stepping = key.startsWith("arrow") && event.target.matches(".loopbook-picture");
    const control = event.ctrlKey || event.metaKey;
    let action = typing || stepping || control || event.altKey || event.shiftKey ? undefined : actions[key];
    if (control && key === "s") action = () => say(deck.words("A slide show saves nothing. To change the notebook, open it in JupyterLab."));
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  };
  addEventListener("keydown", listener, true);
}

// hint runs tutorial.Hint for the selected exercise, or else the slide's first, in a cell below it.
function hint(app, deck) {
  const { notebook } = deck;
  const source = cell => cell.model.sharedModel.getSource();
  const exercise = [notebook.activeCell, ...deck.cells].find(cell => cell.model.type === "code" && EXERCISE.test(source(cell)));
  if (!exercise) return say(deck.words("This slide shows no exercise."));
  const call = `tutorial.Hint(${source(exercise).match(EXERCISE)[1]})`;
  const below = notebook.widgets.indexOf(exercise) + 1;
  if (!notebook.widgets[below] || source(notebook.widgets[below]) !== call) {
    notebook.model.sharedModel.insertCell(below, { cell_type: "code", source: call, metadata: { trusted: true } });
  }
  notebook.activeCellIndex = below;
  app.commands.execute("notebook:run-cell").then(() => deck.cells.includes(exercise) && deck.select(exercise));
}

async function runEarlierCells(app, deck) {
  say(deck.words("Running the cells before this slide…"));
  const selected = deck.notebook.activeCell;
  deck.select(deck.cells[0]);
  const running = app.commands.execute("notebook:run-all-above");
  deck.select(selected);
  say(deck.words((await running) === false ? "A cell before this slide failed." : "The cells before this slide have run."));
}

// say shows a notice until the presenter's next key or click.
function say(text) {
  dismissNotice();
  const notice = Object.assign(document.createElement("div"), { className: "loopbook-notice", role: "status", textContent: text });
  document.querySelector(".reveal").append(notice);
}

function dismissNotice() {
  document.querySelector(".loopbook-notice")?.remove();
}
