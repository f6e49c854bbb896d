// The stepper is a custom element around a timeline's <img>. Its shadow root
// keeps it apart from the page and from other steppers, and it takes its
// colours from the text around it, so it follows any theme. The run's own words
// only ever become text nodes.
if (!customElements.get("ELEMENT")) customElements.define("ELEMENT", class extends HTMLElement {
  connectedCallback() {
    if (this.shadowRoot) return;
    this.run = JSON.parse(this.dataset.run);
    if (!this.run.steps.length) return;
    this.attachShadow({ mode: "open" }).innerHTML = `<style>
      :host { display: block; font: 13px/1.4 system-ui, sans-serif; text-align: left; --line: #8886; --tint: #8882; --blue: #2b83dc }
      ::slotted(small) { display: none }
      #all { outline: 0 }
      #picture { position: relative; width: fit-content; max-width: 100%; cursor: pointer }
      #cursor, #future, #later { position: absolute; pointer-events: none; box-sizing: border-box }
      #cursor { border: 2px solid; border-radius: 6px }
      #future, #later { background: var(--jp-layout-color0, Canvas); opacity: .65 }
      #bar { display: flex; gap: 6px; align-items: center; margin: 3px 10px }
      button { font: inherit; color: inherit; background: var(--tint); border: 1px solid var(--line); border-radius: 5px; padding: 2px 10px; cursor: pointer; white-space: nowrap }
      button[aria-disabled=true] { opacity: .45; cursor: default }
      input { flex: 1; min-width: 40px; accent-color: var(--blue) }
      #count { min-width: 10.5em; text-align: right }
      #detail { margin: 0 10px; overflow-wrap: anywhere }
      p { margin: 4px 0; min-height: 2.8em; font-size: 14px }
      #source, #output { font-family: Menlo, Consolas, monospace; white-space: pre-wrap }
      #source { border-left: 3px solid var(--blue); padding-left: 6px }
      #source:empty { display: none }
      #panels { display: grid; grid-template-columns: repeat(auto-fit, minmax(170px, 1fr)); gap: 6px; margin: 6px 0 }
      section { background: var(--tint); border-radius: 6px; padding: 4px 8px; min-height: 4.2em }
      ul { list-style: none; margin: 0; padding: 0 }
      ul:empty::after { content: "none"; opacity: .7; font: italic 13px system-ui, sans-serif }
      .new { font-weight: 700 }
      </style><div id="all" tabindex="-1" role="group" aria-label="Stepper">
      <div id="picture"><slot></slot><div id="future"></div><div id="later"></div><div id="cursor"></div></div>
      <div id="bar"><button id="back">‹ Back</button><button id="next">Step ›</button>
      <input id="slider" type="range" min="0" value="0" aria-label="Step"><span id="count"></span></div>
      <div id="detail"><p aria-live="polite"><b id="why"></b> <span id="did"></span></p><div id="source"></div><div id="panels">
      <section><b>Ready queue</b><ul id="ready"></ul></section><section><b>Timers</b><ul id="timers"></ul></section>
      <section><b>Waiting</b><ul id="waiting"></ul></section><section><b>Output so far</b><ul id="output"></ul></section>
      </div></div></div>`;
    // JupyterLab would take the arrow keys for itself.
    this.dataset.lmSuppressShortcuts = "true";
    this.$("slider").max = this.run.steps.length;
    this.$("slider").oninput = event => this.go(+event.target.value);
    this.$("back").onclick = () => this.go(this.at - 1);
    this.$("next").onclick = () => this.go(this.at + 1);
    this.$("picture").onclick = event => this.point(event);
    this.$("all").onkeydown = event => this.press(event);
    this.go(0);
  }

  $(id) { return this.shadowRoot.getElementById(id); }

  point(event) {
    const box = this.$("picture").getBoundingClientRect();
    const scale = this.run.width / box.width;
    const x = (event.clientX - box.left) * scale, y = (event.clientY - box.top) * scale;
    this.go(this.run.steps.findLastIndex(({ box: [left, top, , height] }) => left <= x && top <= y && y <= top + height) + 1);
    this.$("all").focus();
  }

  press(event) {
    const to = { ArrowLeft: this.at - 1, ArrowRight: this.at + 1, Home: 1, End: Infinity, Escape: 0 }[event.key];
    if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    // Escape gives the keys back, to the notebook or to the slides.
    if (event.key == "Escape") this.shadowRoot.activeElement.blur();
    this.go(to);
  }

  list(id, items = []) {
    this.$(id).replaceChildren(...items.map(textContent => Object.assign(document.createElement("li"), { textContent })));
  }

  // Step 0 is the whole picture, with the panels closed.
  go(to) {
    const { steps, width, height } = this.run;
    const at = this.at = this.$("slider").value = Math.max(0, Math.min(to, steps.length));
    const step = steps[at - 1];
    this.$("back").ariaDisabled = at == 0;
    this.$("next").ariaDisabled = at == steps.length;
    this.$("count").textContent = this.$("slider").ariaValueText = step ? `step ${at} of ${steps.length}, at ${step.clock}` : `${steps.length} step${steps.length == 1 ? "" : "s"}`;
    for (const id of ["detail", "cursor", "future", "later"]) this.$(id).hidden = !step;
    if (!step) return;

    const percent = (part, whole) => 100 * part / whole + "%";
    const place = (id, x, y, w, h) => Object.assign(this.$(id).style, { left: percent(x, width), top: percent(y, height), width: percent(w, width), height: percent(h, height) });
    const [x, y, w, h] = step.box, [, lastY, , lastH] = steps.at(-1).box;
    place("cursor", x, y, w, h);
    place("future", x + w, y, at < steps.length ? width - x - w : 0, h);
    place("later", 0, y + h, width, lastY + lastH - y - h);
    for (const id of ["why", "did"]) this.$(id).textContent = step[id] ?? "";
    this.$("source").textContent = step.source?.join("\n") ?? "";
    for (const id of ["ready", "timers", "waiting"]) this.list(id, step[id]);

    const lines = steps.slice(0, at).flatMap(s => s.output ?? []);
    this.list("output", lines.length > 7 ? ["…", ...lines.slice(-6)] : lines);
    if (step.output) for (const item of [...this.$("output").children].slice(-step.output.length)) item.className = "new";
  }
});
