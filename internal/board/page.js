// Keeps the page the same as the body that the server last sent.
const board = document.getElementById("board"), lost = document.getElementById("lost");

// Changes only what differs, so that a click, the focus and a selection outlive an update.
function patch(node, model) {
  const wanted = [...model.childNodes];
  while (node.childNodes.length > wanted.length) node.lastChild.remove();
  const children = [...node.childNodes];
  wanted.forEach((want, i) => {
    const child = children[i];
    if (!child) node.append(want);
    else if (child.isEqualNode(want)) return;
    else if (child.nodeName !== want.nodeName || !child.attributes) child.replaceWith(want);
    else {
      for (const name of child.getAttributeNames()) if (!want.hasAttribute(name)) child.removeAttribute(name);
      for (const { name, value } of want.attributes) if (child.getAttribute(name) !== value) child.setAttribute(name, value);
      patch(child, want);
    }
  });
}

// Shrinks the panels' type until all of it is in sight.
function fit() {
  for (const panel of board.querySelectorAll("aside, main:not(.named) .room")) {
    panel.style.fontSize = "";
    for (let size = 95; size >= 60 && panel.scrollHeight > panel.clientHeight + 1; size -= 5) panel.style.fontSize = size + "%";
  }
}

// Only the newest body is drawn, so a slow browser skips some and never falls behind.
let newest = null;
function draw() {
  const model = document.createElement("template");
  [model.innerHTML, newest] = [newest, null];
  patch(board, model.content);
  fit();
}

function listen() {
  const live = new EventSource("live" + location.search);
  live.onmessage = event => {
    if (newest === null) requestAnimationFrame(draw);
    newest = event.data;
    lost.hidden = true;
  };
  // A browser gives up for good on a proxy's error page.
  live.onerror = () => {
    lost.hidden = false;
    live.close();
    setTimeout(listen, 1000);
  };
}

// Sent as a navigation, the form would end the stream in some browsers.
board.onsubmit = event => {
  event.preventDefault();
  fetch(board.action, { method: "POST", body: new URLSearchParams(new FormData(board, event.submitter)) });
};
addEventListener("resize", fit);
listen();
