// What Jupyter's loader expects of an extension, written out so that there is nothing to build.
{
  const show = new URL("show.js", document.currentScript.src);
  const plugin = {
    id: "loopbook-slides:plugin",
    autoStart: true,
    activate(app) {
      // JupyterLab loads the same extensions as RISE. Neither may wait for this one.
      if (app.name === "Rise") import(show).then(module => module.present(app));
    },
  };
  (window._JUPYTERLAB ??= {})["loopbook-slides"] = {
    init() {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
}
