// The charts of the report's own date, which the slider leaves alone.
const wins = new Map(data.matrix.map(([winner, loser, count]) => [`${winner} ${loser}`, count]));

function matrixCell(winner, row, loser, column) {
  const [won, lost] = [`${winner} ${loser}`, `${loser} ${winner}`].map(
    (pair) => wins.get(pair) ?? 0,
  );
  const score = won + lost ? `${halves(won)}–${halves(lost)} against` : "has not met";
  const tip = row === column ? null : `${nameOf(winner)} ${score} ${nameOf(loser)}`;
  return { row, column, wins: won, games: won + lost, label: halves(won), tip };
}

function drawMatrix() {
  const teams = onPage(ranking(last)).map((row) => row.team);
  if (!$("order")) return;
  $("order").textContent = state.model;
  $("matrix-chart").hidden = !teams.length;
  if (!teams.length) return;
  const rows = teams.flatMap((winner, row) =>
    teams.map((loser, column) => matrixCell(winner, row, loser, column)),
  );
  draw("matrix", (width) => {
    const winners = teams.map((team) => labelOf(team, width - 200));
    const room = Math.min(Math.max(...winners.map((name) => name.length)) * 7 + 6, width / 4, 180);
    const step = Math.max(
      Math.min((width - room - 8) / teams.length, teams.length > 16 ? 28 : 44),
      10,
    );
    const losers = teams.map((team) => data.teams[team].code);
    // A few long playoff series should not wash out the rest.
    const counts = rows.map((row) => row.wins).sort((a, b) => a - b);
    const span = [0, Math.max(2, counts[Math.floor(counts.length * 0.98)])];
    return {
      layout: { width: step * teams.length, height: step * teams.length },
      datasets: { rows },
      params: { winners, losers, span, room, size: Math.min(step * 0.76, 12) },
    };
  });
}

function drawTalent() {
  const shown = onPage(ranking(last)).map((row) => row.team);
  const rows = data.talent.filter(
    (row) => data.page === everyone.length || shown.includes(row.team),
  );
  rows.sort((a, b) => b.posterior - a.posterior);
  const curves = rows.flatMap((row) => [
    [row.prior, row.prior_spread],
    [row.posterior, row.posterior_spread],
  ]);
  const text = (mean, spread) => `${signed(mean)} ± ${(1.96 * spread).toFixed(1)}`;
  if (!rows.length) return;
  draw("talent", (width) => {
    const columns = Math.min(Math.max(Math.floor(width / 170), 3), rows.length);
    const room = Math.floor((width - 4 - 20 * (columns - 1)) / columns);
    const named = rows.map((row, place) => ({
      ...row,
      place,
      name: labelOf(row.team, width),
      value: signed(row.posterior),
      tip: `${nameOf(row.team)}: ${text(row.prior, row.prior_spread)} before, ${text(row.posterior, row.posterior_spread)} now`,
    }));
    const span = spanOf(
      curves.flatMap(([mean, spread]) => [mean - 2.5 * spread, mean + 2.5 * spread]),
    );
    const peak = Math.max(...curves.map(([, spread]) => 0.4 / spread));
    return {
      layout: {
        columns,
        spec: { width: room, height: rows.length > 12 ? 88 : 130 },
        usermeta: rows.map((row) => row.team),
      },
      datasets: { rows: named },
      params: { span, peak, room },
    };
  });
}

function drawList(name, valuesOf, more) {
  const all = data[name];
  const half = Math.floor(data.page / 2);
  const rows = all.length > data.page ? [...all.slice(0, half), null, ...all.slice(-half)] : all;
  const span = spanOf(all.flatMap(valuesOf).filter((value) => value !== null));
  draw(name, (width) => ({
    layout: { width, height: 21 * rows.length },
    datasets: { rows: rows.map((row, place) => ({ ...(row && { ...row, ...more(row) }), place })) },
    params: {
      names: rows.map((row) => (row ? labelOf(row.team, width) : "⋮")),
      room: width * 0.38,
      span,
    },
  }));
}

function drawLists() {
  const strengths = (row) => [row.played_strength, row.remaining_strength];
  drawList("schedule", strengths, (row) => {
    const [played, left] = strengths(row);
    return { from: played ?? left, to: left ?? played, tip: `${nameOf(row.team)}: ${roadOf(row)}` };
  });
  drawList(
    "luck",
    (row) => [0, row.luck],
    (row) => ({
      tip: `${nameOf(row.team)}: ${counted(row.wins, "win")}, ${row.deserved_wins.toFixed(1)} deserved`,
    }),
  );
}

function drawCalibration() {
  const rows = data.bands
    .filter((band) => band.model === $("scored").value)
    .map((band) => ({
      ...band,
      tip: `${counted(band.games, "game")} forecast at about ${(100 * band.predicted).toFixed(1)}%: won ${halves(Math.round(2 * band.games * band.observed) / 2)}`,
    }));
  draw("calibration", (width) => ({
    layout: { width, height: Math.min(width - 50, 300) },
    datasets: { rows },
  }));
}
