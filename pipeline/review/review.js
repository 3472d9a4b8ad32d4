// Steps through a reviewed game. Position n is the board just before move n.
const byId = (id) => document.getElementById(id);
const game = JSON.parse(byId("game").textContent);
const end = game.moves.length + 1;
const squareOf = (at) => [at % game.width, Math.floor(at / game.width)];
let now = game.first;

// Each cell of the tiling's block has its own stamps. A wrapped board shows some cells again.
function stamp(name, ...square) {
  const { block, repeat, again } = game.places;
  const uses = [square, ...(again[square] ?? [])].map(([x, y]) => {
    const [across, down] = [Math.floor(x / block[0]), Math.floor(y / block[1])];
    const cell = (y - down * block[1]) * block[0] + x - across * block[0];
    return `<use href="#${name}${cell || ""}" x="${across * repeat[0]}" y="${down * repeat[1]}"/>`;
  });
  return uses.join("");
}

const targets = {
  Home: () => 1,
  ArrowLeft: () => Math.max(now - 1, 1),
  ArrowRight: () => Math.min(now + 1, end),
  End: () => end,
  g: () => game.doubts.find((number) => number > now) ?? game.doubts[0] ?? now,
};

function show(number) {
  now = number;
  const flags = new Set();
  for (const [action, x, y] of game.moves.slice(0, now - 1)) {
    if (action === "flag" && !flags.delete(`${x},${y}`)) flags.add(`${x},${y}`);
  }
  const bare = new Set(now === end ? game.end.mines.map(String) : []);
  byId("covers").innerHTML = game.hiddenUntil
    .map((until, at) => {
      const square = squareOf(at);
      if (until < now || bare.has(String(square))) return "";
      return stamp(flags.has(String(square)) ? "flag" : "covered", ...square);
    })
    .join("");

  const [action, x, y, milliseconds, said] = game.moves[now - 1] ?? [];
  const marks = (game.offers[now] ?? []).filter(
    ([name, ...square]) => name !== "mine" || !flags.has(String(square)),
  );
  if (action) marks.push(["move", x, y]);
  byId("marks").innerHTML = marks.map((mark) => stamp(...mark)).join("");

  const heading = document.createElement("b");
  const did = action === "flag" && flags.has(`${x},${y}`) ? "unflag" : action;
  const when = milliseconds === null ? "" : `, at ${(milliseconds / 1000).toFixed(1)} s`;
  heading.textContent = action ? `Move ${now} of ${end - 1}: ${did} ${x},${y}${when}` : "The end";
  byId("said").replaceChildren(heading, action ? said : game.end.said);
  byId("slider").value = now;
  for (const [key, target] of Object.entries(targets)) {
    byId(key)?.setAttribute("aria-disabled", target() === now);
  }
}

for (const [key, target] of Object.entries(targets)) {
  byId(key)?.addEventListener("click", () => show(target()));
}
for (const button of document.querySelectorAll("[data-go]")) {
  button.addEventListener("click", () => {
    show(Number(button.dataset.go));
    byId("player").scrollIntoView();
  });
}
byId("slider").addEventListener("input", (event) => show(Number(event.target.value)));
addEventListener("keydown", (event) => {
  const target = targets[event.key === "G" ? "g" : event.key];
  if (!target || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(target());
});
show(now);
