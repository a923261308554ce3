// The win matrix on the chosen date, in the order of the ratings table.
const matrixTeams = () => onPage(listed()).map((row) => row.team);

// A few long playoff series should not wash out the rest.
const tallies = data.results.map((game) => Math.max(...game.wins)).sort((a, b) => a - b);
const deepest = Math.max(tallies[Math.floor(tallies.length * 0.98)] ?? 0, 3);

function matrixRow(team, teams) {
  const latest = new Map(playedBy(team).map((game) => [seenBy(team, game).opponent, game]));
  const cup = playedBy(team).find((game) => game.stage === "cup_final");
  const cells = teams.map((other) => {
    if (!latest.has(other)) return make(other === team ? "td.self" : "td");
    const { wins } = seenBy(team, latest.get(other));
    const cell = make("td.heat", halves(wins), cup?.teams.includes(other) && make("sup", "*"));
    cell.style.setProperty("--p", Math.min(0.12 + (0.88 * wins) / deepest, 1));
    return cell;
  });
  return make(
    "tr",
    Object.assign(make("th.name", make("bdi", labelOf(team))), { scope: "row" }),
    cells,
  );
}

const drawCells = remembering((teams) => {
  const heading = (team) =>
    Object.assign(make("th", make("span", make("bdi", labelOf(team)))), { scope: "col" });
  const rows = teams.map((team) => matrixRow(team, teams));
  fill(
    $("matrix"),
    make("thead", make("tr", make("td.name"), teams.map(heading))),
    make("tbody", rows),
  );
  $("cup-note").hidden = !$("matrix").querySelector("sup");
});

const cellAt = (place) => place && $("matrix").tBodies[0].rows[place.row]?.cells[place.column + 1];

const onMatrix = explorer("matrix", {
  at({ target }) {
    const cell = target.closest("tbody td");
    return cell && { row: cell.parentElement.sectionRowIndex, column: cell.cellIndex - 1 };
  },
  step(place, across, down) {
    const inside = (number) => clamp(number, 0, matrixTeams().length - 1);
    const next = {
      row: inside((place?.row ?? 0) + down),
      column: inside((place?.column ?? 0) + across),
    };
    cellAt(next)?.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return next;
  },
  redraw: drawMatrix,
});

function drawMatrix() {
  if (!$("matrix")) return;
  // A replay is smoother for not drawing what nobody sees.
  if (isPlaying() && $("matrix").getBoundingClientRect().top > innerHeight) return;
  const [teams, { place }] = [matrixTeams(), onMatrix];
  drawCells(teams, state.day);
  $("matrix").querySelector(".pointed")?.classList.remove("pointed");
  const cell = cellAt(place);
  cell?.classList.add("pointed");
  const [team, other] = cell ? [teams[place.row], teams[place.column]] : [];
  const idle = teams.length
    ? hint("a cell")
    : `${state.model} has no order for the teams on this date.`;
  fill($("matrix-values"), !cell ? idle : team === other ? named(team) : headToHead(team, other));
}
