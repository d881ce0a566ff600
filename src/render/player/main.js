// Loads the search, and puts the page together.

function introduce(search) {
  const title = search.name || `Maze ${search.id}`;
  const scaled = search.scale > 1 ? ` · scaled: a block is ${search.scale}x${search.scale} cells` : "";
  document.title = `${title} · mazemill`;
  setText("title", title);
  setText("question", `${search.name ? `id ${search.id} · ` : ""}${search.question}${scaled}`);
  if (search.scale > 1) {
    Object.assign(element("by-cell"), { disabled: true, title: "A scaled maze steps by level only" });
    setText("queue-title", "Queue of blocks, each named by its first cell");
    setText("reached-title", "Blocks reached");
    element("mixed").hidden = false;
  }
  element("costs").hidden = !search.hasCosts;
  element("heat").style.background = `linear-gradient(to right, ${search.heat.map((colour) => `rgb(${colour})`)})`;
  document.body.style.setProperty("--shape", search.cols / search.rows);
  document.querySelector("main").hidden = false;
}

if (isSupported) {
  const search = await Search.load(element("search").textContent);
  introduce(search);
  const viewport = new Viewport(element("board"), search);
  const board = new Board(search, viewport);
  const probe = new Probe(search, viewport);
  const player = new Player(search, board, probe);
  connectControls(player, viewport, probe);
  connectPointers(viewport, probe);
  connectWheel(viewport);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
    board.readTheme();
    player.show(player.step);
  });
}
