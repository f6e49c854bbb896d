// Shows a game in the element of an output. It only walks the positions that it is given.
// As in stepper.js, a shadow root keeps it apart, and a run's own words only become text nodes.
function (output, data) {
  const style = `
    :host { display: block; font: var(--jp-content-font-size1, 1em)/1.35 system-ui, sans-serif; text-align: left; white-space: normal;
      max-width: 58em; margin: 0 .7em; overflow-wrap: anywhere;
      color: var(--jp-content-font-color1, inherit); --line: #8886; --tint: #8882; --blue: #2b83dc; --red: #e4551b }
    .bar { display: flex; flex-wrap: wrap; gap: .4em; align-items: center; margin: .4em 0 }
    .bar b { flex: 1 1 auto }
    button { font: inherit; color: inherit; background: var(--tint); border: 1px solid var(--line); border-radius: 5px; padding: .1em .6em; cursor: pointer }
    button:disabled { opacity: .45; cursor: default }
    .move { background: #1a6fc4; border-color: #1a6fc4; color: #fff }
    .cards, .panels { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(var(--card, 15em), 100%), 1fr)); gap: .4em; margin: .4em 0 }
    section { background: var(--tint); border-radius: 6px; padding: .3em .6em }
    .card .bar { min-height: 1.8em; margin: .1em 0 }
    .status { min-height: 1.35em }
    .ended { opacity: .65 }
    ul { list-style: none; margin: 0; padding: 0 }
    ul:empty::after { content: attr(data-none); opacity: .7; font-style: italic }
    .listing, .output, code { font: var(--jp-code-font-size, 1em)/1.4 Menlo, Consolas, monospace; white-space: pre-wrap }
    .listing li { border-left: 3px solid transparent; padding-left: 4.5ch; text-indent: -4ch; opacity: .65 }
    .listing .here { border-color: var(--blue); background: #2b83dc30; opacity: 1 }
    .waiting .here { border-color: var(--red); background: #e4551b30 }
    code { user-select: all }
    p { margin: .3em 0 }
    p:empty { display: none }
    .ending, .caveat { font-weight: 700; border-left: 3px solid var(--blue); padding-left: .5em }
    .bad, .caveat { border-color: var(--red) }`;

  const make = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };
  const { labels, texts, positions } = data;
  const host = make("div", { className: "loopbook-game" });
  const board = make("div", { role: "group", ariaLabel: labels.title });
  const news = make("div", { className: "news", ariaLive: "polite" });
  const footer = make("div", {});
  host.attachShadow({ mode: "open" }).append(make("style", {}, style), board, news, footer);
  // JupyterLab would take Enter and Space for itself.
  host.dataset.lmSuppressShortcuts = "true";
  // Long lines get two cards to a row.
  if (Object.values(data.listings).flat().some(line => texts[line].length > 40)) board.style.setProperty("--card", "24em");
  let made = data.made ?? [];

  // Returns the last position that is known on the way of the moves, and the last move.
  const walk = () => made.reduce(([at], number) => {
    const move = at.moves[number - 1];
    return [positions[move.to] ?? at, move];
  }, [positions[0], { to: 0, said: data.opening }]);

  // The focus stays on the button that was pressed, or goes to one that is left.
  const go = (moves, name) => {
    made = moves;
    draw();
    const usable = [...board.querySelectorAll("button:enabled")];
    (usable.find(button => button.name == name) ?? usable.find(button => button.className == "move") ?? usable[0])?.focus({ preventScroll: true });
  };
  const button = (className, label, moves, disabled) => make("button", { className, name: label, disabled, onclick: () => go(moves, label) }, label);

  const listing = (task, line) => {
    const lines = data.listings[task] ?? [], room = 9;
    const first = Math.max(0, Math.min(lines.indexOf(line) - 4, lines.length - room));
    return lines.slice(first, first + room).map(text => make("li", text == line ? { className: "here", ariaCurrent: "step" } : {}, texts[text]));
  };

  const panel = (name, items = []) => {
    const list = make("ul", { className: name }, ...items.map(text => make("li", {}, texts[text])));
    list.dataset.none = labels.none;
    return make("section", {}, make("b", {}, labels[name]), list);
  };

  const draw = () => {
    const [at, last] = walk(), beyond = last.to < 0;
    const movesOf = task => (at.moves ?? []).flatMap((move, i) => move.task == task ? [button("move", texts[move.label], [...made, i + 1], beyond)] : []);
    const card = ([task, name, status, state, line]) => make("section", { className: "card " + ["ended", "", "", "waiting"][state] },
      make("div", { className: "bar" }, make("b", {}, texts[name]), ...movesOf(task)),
      make("div", { className: "status" }, texts[status]),
      make("ul", { className: "listing" }, ...listing(task, line)));
    board.replaceChildren(
      make("p", { className: "caveat" }, data.caveat),
      make("div", { className: "bar" }, make("b", {}, labels.title), ...movesOf(0),
        button("undo", labels.undo, made.slice(0, -1), !made.length), button("restart", labels.restart, [], !made.length)),
      make("div", { className: "cards" }, ...(at.cards ?? []).map(card)),
      make("p", {}, texts[at.more ?? 0]));
    news.replaceChildren(
      ...(last.said ?? []).map(text => make("p", {}, texts[text])),
      make("p", { className: at.bad ? "ending bad" : "ending" }, texts[at.ending ?? 0]),
      beyond ? make("p", { className: "ending" }, labels.beyond, " ", make("code", {}, data.call.join(made.join(", ")))) : "");
    footer.replaceChildren(
      make("div", { className: "panels" }, ...positions.some(p => p.shared) ? [panel("shared", at.shared)] : [], panel("output", at.output)),
      make("p", {}, labels.moves, " ", made.length ? make("code", { className: "made" }, made.join(", ")) : labels.none));
  };
  draw();
  output.append(host);
}
