// The chosen team's panel: its figures, results, coming games and players.
const STAGES = { play_in: data.play_in_name, playoff: "Playoffs", cup_final: "Cup final" };
const resultsOf = data.teams.map(() => []);
for (const game of data.results) for (const team of game.teams) resultsOf[team].push(game);

const playedBy = (team) => resultsOf[team].filter((game) => game.date <= data.dates[state.day]);
const meetings = (team, other) => playedBy(team).filter((game) => game.teams.includes(other));

// A game from one team's side. Each of its pairs has the home side first.
function seenBy(team, game) {
  const side = game.teams.indexOf(team);
  const [own, against] = side ? [...(game.score ?? [])].reverse() : (game.score ?? []);
  return {
    opponent: game.teams[1 - side],
    venue: side && !game.neutral ? "at " : "v ",
    outcome: own > against ? "W" : own < against ? "L" : "D",
    score: game.scored ? ` ${own}–${against}` : "",
    chance: game.chances?.[side],
    margin: "margin" in game && signed(side ? -game.margin : game.margin),
    wins: game.wins?.[side],
  };
}

// Two teams' wins over each other, and then each of their games.
function headToHead(team, other) {
  const games = meetings(team, other);
  if (!games.length)
    return [
      make("p", named(team), " had not met ", named(other), ` by ${dayText(times[state.day])}.`),
    ];
  const wins = [team, other].map((side) => halves(seenBy(side, games.at(-1)).wins));
  const lines = games.map((game) => {
    const { outcome, score } = seenBy(team, game);
    const stage = game.stage === "cup_final" ? ", the Cup final, which is not counted" : "";
    return `${outcome}${score} (${shortDayText(game.date)}${stage})`;
  });
  return [
    make("p", named(team), " ", make("b", wins.join("–")), " against ", named(other)),
    make("p.hint", lines.join(", ")),
  ];
}

function gameRow(team, game) {
  const { opponent, venue, outcome, score, chance, margin } = seenBy(team, game);
  const tags = present([STAGES[game.stage], game.neutral && "neutral"]).join(", ");
  return make(
    "tr",
    make("td.date", shortDayText(game.date)),
    make(
      "td.name",
      venue,
      make("bdi.long", nameOf(opponent)),
      make("bdi.short", labelOf(opponent)),
      tags && make("small", ` ${tags}`),
    ),
    game.score &&
      make("td.result", make(`b.${{ W: "up", L: "down", D: "" }[outcome]}`, outcome), score),
    make("td", chance, game.published && "*"),
    data.in_points && make("td", margin),
  );
}

const playerRow = (player) =>
  make(
    `tr.${player.missing ? "missing" : ""}`,
    make("td.name", make("bdi", player.name)),
    [player.value, player.minutes, player.plays].map((text) => make("td", text)),
  );

// A list that is empty gives way to a sentence.
function drawList(id, rows) {
  if (!$(id)) return;
  fill($(id).querySelector("tbody"), rows);
  for (const part of $(id).querySelectorAll(".scroll, .if-any")) part.hidden = !rows.length;
  $(id).querySelector(".if-none").hidden = rows.length > 0;
}

function drawPanel() {
  const [team, versus] = chosen();
  const { facts, players, conference } = data.teams[team];
  const now = rated(team, state.day);
  $("team-choice").value = team;
  $("versus-choice").value = versus ?? "";
  for (const heading of document.querySelectorAll(".team-name")) fill(heading, named(team));
  const inPostseason = playedBy(team).some((game) => ["play_in", "playoff"].includes(game.stage));
  const standing = now
    ? `${recordOf(team, state.day)}${inPostseason ? " with the postseason" : ""}, ranked ${now.rank} at ` +
      `${valueText(now.value)}${now.reach ? ` ± ${reachText(now.reach)}` : ""}`
    : `Not rated by ${state.model} on this date`;
  fill($("team-summary"), standing, conference && [" · ", make("bdi", conference)]);
  fill($("head-to-head"), versus !== undefined && headToHead(team, versus));
  fill(
    $("team-facts"),
    facts.map(([label, text]) => make("div", make("dt", label), make("dd", text))),
  );
  drawList(
    "results",
    playedBy(team)
      .reverse()
      .map((game) => gameRow(team, game)),
  );
  const coming = data.coming.filter((game) => game.teams.includes(team)).slice(0, data.most_coming);
  drawList(
    "coming",
    coming.map((game) => gameRow(team, game)),
  );
  drawList("players", players.map(playerRow));
  const missing = players.filter((player) => player.missing).map((player) => player.name);
  fill(
    $("missing"),
    missing.length
      ? `Likely to be missing: ${missing.join(", ")}.`
      : "No regular is likely to be missing.",
  );
}
