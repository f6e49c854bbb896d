// Shows a picture in the element of an output: the timeline, and a stepper for each run.
// A shadow root keeps it apart from the page. It takes its colours and its size from
// the page's prose, so it follows any theme. A run's own words only become text nodes.
function (output, data) {
  const style = `
    :host { display: block; font: var(--jp-content-font-size1, 1em)/1.35 system-ui, sans-serif; text-align: left; white-space: normal;
      color: var(--jp-content-font-color1, inherit); --line: #8886; --tint: #8882; --blue: #2b83dc }
    [hidden] { display: none !important }
    #picture { position: relative; max-width: 100%; cursor: pointer }
    svg { display: block; width: 100%; height: auto }
    #picture div { position: absolute; pointer-events: none; box-sizing: border-box }
    .cursor { border: 2px solid; border-radius: 6px }
    .veil { background: var(--jp-layout-color0, Canvas); opacity: .65 }
    #steppers { display: flex; flex-wrap: wrap; gap: 0 1.5em; max-width: 58em; margin: 0 .7em }
    .stepper { flex: 1 1 26em; min-width: 0; outline: 0 }
    .bar { display: flex; gap: .4em; align-items: center; margin: .2em 0; white-space: nowrap }
    .title { max-width: 7em; overflow: hidden; text-overflow: ellipsis }
    button { font: inherit; color: inherit; background: var(--tint); border: 1px solid var(--line); border-radius: 5px; padding: .1em .6em; cursor: pointer }
    button[aria-disabled=true] { opacity: .45; cursor: default }
    input { flex: 1; width: 2em; accent-color: var(--blue) }
    .count { min-width: 9.5em; text-align: right }
    .detail { overflow-wrap: anywhere }
    p { margin: .3em 0; min-height: 2.7em }
    .source, .output, pre { font: var(--jp-code-font-size, 1em)/1.4 Menlo, Consolas, monospace; white-space: pre-wrap }
    .source { border-left: 3px solid var(--blue); padding-left: .4em }
    .panels { display: grid; grid-template-columns: repeat(auto-fit, minmax(10.5em, 1fr)); gap: .4em; margin: .4em 0 }
    section { background: var(--tint); border-radius: 6px; padding: .3em .6em; min-height: 4em }
    ul { list-style: none; margin: 0; padding: 0 }
    li { padding-left: .8em; text-indent: -.8em }
    ul:empty::after { content: attr(data-none); opacity: .7; font-style: italic }
    .new { font-weight: 700 }
    details { margin: 0 .7em }`;

  const make = (tag, properties, ...children) => {
    const node = Object.assign(document.createElement(tag), properties);
    node.append(...children);
    return node;
  };

  class Stepper {
    constructor(data, run, picture) {
      Object.assign(this, { data, run, parts: {} });
      const part = (tag, name, properties, ...children) => this.parts[name] = make(tag, { className: name, ...properties }, ...children);
      this.node = make("div", { className: "stepper", tabIndex: -1, role: "group", ariaLabel: run.title || data.labels.stepper, hidden: !run.steps.length },
        make("div", { className: "bar" },
          part("b", "title", { hidden: data.runs.length < 2 }, run.title),
          part("button", "back", { onclick: () => this.go(this.at - 1) }, data.labels.back),
          part("button", "next", { onclick: () => this.go(this.at + 1) }, data.labels.next),
          part("input", "slider", { type: "range", max: run.steps.length, ariaLabel: data.labels.stepper, oninput: event => this.go(+event.target.value) }),
          part("span", "count")),
        part("div", "detail", {},
          make("p", { ariaLive: "polite" }, part("b", "why"), " ", part("span", "did")),
          part("div", "source"), part("div", "panels")));
      this.node.onkeydown = event => this.press(event);
      this.overlays = ["veil", "veil", "cursor", "cursor"].map(className => picture.appendChild(make("div", { className })));
      this.go(0);
    }

    // Goes to the step that is drawn at a point of the picture, if one is.
    point(x, y) {
      const hit = ([left, top, width, height] = []) => left <= x && x <= left + width && top <= y && y <= top + height;
      const index = this.run.steps.findLastIndex(step => hit(step.byOrder) || hit(step.byTime));
      if (index < 0) return;
      this.go(index + 1);
      this.node.focus({ preventScroll: true });
    }

    press(event) {
      const to = { ArrowLeft: this.at - 1, ArrowRight: this.at + 1, Home: 1, End: Infinity, Escape: 0 }[event.key];
      if (to === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      event.stopPropagation();
      this.go(to);
      if (event.key == "Escape") this.node.getRootNode().host.returnKeys();
    }

    // Step 0 is the whole picture, with the panels closed.
    go(to) {
      const { parts, run: { steps } } = this;
      const at = this.at = parts.slider.value = Math.max(0, Math.min(to, steps.length));
      const step = steps[at - 1];
      parts.back.ariaDisabled = at == 0;
      parts.next.ariaDisabled = at == steps.length;
      parts.count.textContent = parts.slider.ariaValueText = (step ?? this.run).count;
      for (const node of [parts.detail, ...this.overlays]) node.hidden = !step;
      if (!step) return;
      for (const name of ["why", "did", "source"]) parts[name].textContent = step[name];
      this.mark(step);
      this.list(step);
    }

    // Frames the step on both axes, and veils the steps to come.
    mark(step) {
      const [left, top, width, height] = this.run.frame, [x, y, w, h] = step.byOrder;
      const rest = step == this.run.steps.at(-1) ? 0 : left + width - x - w;
      const boxes = [[x + w, y, rest, h], [left, y + h, width, top + height - y - h], step.byOrder, step.byTime];
      this.overlays.forEach((node, i) => {
        node.hidden = !boxes[i];
        boxes[i]?.forEach((pixels, j) => node.style[["left", "top", "width", "height"][j]] = 100 * pixels / this.data.size[j % 2] + "%");
      });
    }

    list(step) {
      const { labels, items } = this.data;
      const names = ["ready", "timers", "waiting", "shared", "output"].filter(name => name in (step.panels ?? {}));
      this.parts.panels.replaceChildren(...names.map(name => {
        const indexes = step.panels[name] ?? [], firstNew = indexes.length - (name == "output" && step.printed || 0);
        const list = make("ul", { className: name }, ...indexes.map((index, i) => make("li", { className: i < firstNew ? "" : "new" }, items[index])));
        list.dataset.none = labels.none;
        return make("section", {}, make("b", {}, labels[name]), list);
      }));
    }
  }

  if (!customElements.get("ELEMENT")) customElements.define("ELEMENT", class extends HTMLElement {
    leaveSlide = () => this.shadowRoot.activeElement?.blur();

    connectedCallback() {
      if (!this.shadowRoot) this.build(this.data);
      document.addEventListener("slidechanged", this.leaveSlide, true);
      // The output before this one is the timeline for pages without scripts. Where
      // it cannot be found and hidden, it is left to be the only one.
      const still = this.closest(".jp-OutputArea-child")?.previousElementSibling;
      if (still?.querySelector(".jp-RenderedSVG")) still.style.display = "none";
      this.shadowRoot.getElementById("picture").hidden = !this.closest(".jp-OutputArea-child");
    }

    disconnectedCallback() { document.removeEventListener("slidechanged", this.leaveSlide, true); }

    build(data) {
      const picture = make("div", { id: "picture", innerHTML: data.svg });
      picture.style.width = data.ems + "em";
      const steppers = data.runs.map(run => new Stepper(data, run, picture));
      picture.onclick = event => {
        const box = picture.getBoundingClientRect(), scale = data.size[0] / box.width;
        for (const stepper of steppers) stepper.point((event.clientX - box.left) * scale, (event.clientY - box.top) * scale);
      };
      this.attachShadow({ mode: "open" }).append(make("style", {}, style), picture,
        make("div", { id: "steppers" }, ...steppers.map(stepper => stepper.node)),
        make("details", { hidden: !!this.closest(".reveal") }, make("summary", {}, data.labels.asText), make("pre", {}, data.text)));
      // JupyterLab would take the arrow keys for itself.
      this.dataset.lmSuppressShortcuts = "true";
    }

    // Lab's shortcuts work only while a cell has the focus. Slides listen to the whole page.
    returnKeys() {
      this.leaveSlide();
      if (!this.closest(".reveal")) this.closest(".jp-Cell")?.focus({ preventScroll: true });
    }
  });
  output.append(make("ELEMENT", { className: "loopbook-picture", data }));
}
