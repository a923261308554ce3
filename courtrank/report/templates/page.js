// The controls change `state`; each function below draws one part of the page from it.
const DAY = 86_400_000;
const dates = data.dates.map(Date.parse);
const last = dates.length - 1;
const everyone = data.teams.map((_, team) => team);
const state = { model: data.model, day: last, page: 0, team: null };
const nameOf = (team) => data.teams[team].name;
const labelOf = (team, width) => data.teams[team][width < 440 ? "code" : "name"];
const onPage = (rows) => rows.slice(state.page * data.page, (state.page + 1) * data.page);

function rated(team, day) {
  const model = data.models[state.model];
  const rank = model.rank[day]?.[team];
  if (!rank) return null;
  const points = model.points[day][team] / 10;
  const reach = (model.reach?.[day][team] ?? 0) / 10;
  return { team, rank, points, reach, low: points - reach, high: points + reach, date: dates[day] };
}

const ranking = (day) =>
  everyone.map((team) => rated(team, day)).filter(Boolean).sort((a, b) => a.rank - b.rank);
const pathOf = (team) => dates.map((_, day) => rated(team, day)).filter(Boolean);

function recordOf(team) {
  const [wins, losses, draws] = ["wins", "losses", "draws"].map((k) => data[k][state.day][team]);
  return `${wins}–${losses}${draws ? `–${draws}` : ""}`;
}

function tableRow(row) {
  const { rating } = data.models[state.model];
  const before = rated(row.team, state.day - data.week);
  const places = before ? before.rank - row.rank : 0;
  const own = rating && rating[state.day][row.team] / 1000;
  const button = Object.assign(document.createElement("button"), { title: nameOf(row.team) });
  button.append(labelOf(row.team, $("table").clientWidth));
  const element = document.createElement("tr");
  element.dataset.team = row.team;
  element.classList.toggle("chosen", row.team === state.team);
  element.append(
    cell("rank", row.rank),
    cell("name", button),
    cell("record", recordOf(row.team)),
    cell("points", signed(row.points)),
    cell("reach", row.reach ? row.reach.toFixed(1) : ""),
    cell("plot", ""),
    cell("own", rating ? signed(own, state.model === "elo" ? 0 : 3) : ""),
    cell("change", before ? signed(row.points - before.points) : ""),
    cell(`places ${places > 0 ? "up" : "down"}`, places ? `${places > 0 ? "▲" : "▼"}${Math.abs(places)}` : ""),
  );
  return element;
}

function drawTable() {
  const model = data.models[state.model];
  const rows = onPage(ranking(state.day)).map((row, place) => ({ ...row, place }));
  const table = $("table");
  table.querySelector("th.own").textContent = model.rating ? model.unit : "";
  table.querySelector("th.reach").textContent = model.reach ? "±" : "";
  table.classList.toggle("coded", data.teams.every((team) => team.code.length <= 4));
  table.classList.toggle("in-points", !model.rating);
  table.tBodies[0].replaceChildren(...rows.map(tableRow));
  table.parentElement.style.setProperty("--rows", onPage(everyone).length);
  $("date").textContent = dayText(dates[state.day]);
  $("day").setAttribute("aria-valuetext", $("date").textContent);
  $("about").textContent = model.about;
  $("caveat").textContent = !rows.length
    ? `${state.model} has no ratings to show on this date.`
    : [
        model.reach ? "Bars are 95% intervals." : `${state.model} gives no intervals.`,
        `The home floor is worth ${signed(model.home[state.day])} points.`,
        model.regularized[state.day] ? "Regularized: the games so far do not determine the ratings by themselves." : "",
      ].join(" ");
  const { offsetLeft, offsetWidth, offsetHeight } = table.querySelector("th.plot");
  const height = table.tBodies[0].offsetHeight;
  const padding = { top: offsetHeight, left: 14, right: 6, bottom: 0 };
  $("intervals-chart").style.left = `${offsetLeft}px`;
  $("intervals-chart").hidden = !rows.length;
  if (!rows.length) return;
  draw("intervals", () => ({
    layout: { width: Math.max(offsetWidth - padding.left - padding.right, 1), height, padding },
    datasets: { rows, zero: [{ points: 0 }] },
    params: { span: spanOf(rows.flatMap((row) => [row.low, row.high])), chosen: state.team },
  }));
}

const ofTeam = (rows) => rows.find((row) => row.team === state.team);

function drawSummary() {
  const now = rated(state.team, state.day);
  const [schedule, luck] = state.day === last ? [ofTeam(data.schedule), ofTeam(data.luck)] : [];
  $("team-name").textContent = nameOf(state.team);
  $("team-summary").textContent = [
    now ? `${recordOf(state.team)}, ranked ${now.rank} at ${signed(now.points)}${now.reach ? ` ± ${now.reach.toFixed(1)}` : ""}.` : "Not rated on this date.",
    schedule?.played_strength != null ? `Opponents so far average ${signed(schedule.played_strength)}.` : "",
    schedule?.remaining_strength != null ? `Those to come, ${signed(schedule.remaining_strength)}.` : "",
    luck ? `Its margins deserve ${luck.deserved_wins.toFixed(1)} wins.` : "",
  ].join(" ");
}

function drawPaths() {
  const cursor = () => [{ date: dates[state.day], points: rated(state.team, state.day)?.points ?? null }];
  const calendar = { season: [dates[0], dates[last]], ticks: Math.min(last, 5) };
  draw("paths", (width) => {
    const rows = onPage(ranking(last)).flatMap((row) => pathOf(row.team));
    const chosen = pathOf(state.team).map((row) => ({ ...row, tip: `${dayText(row.date)}: ${signed(row.points)}, ranked ${row.rank}` }));
    // The first weeks' wild ratings would flatten the rest, so they may run off the chart.
    const settled = [...rows, ...chosen].filter((row) => row.date >= dates[last >> 2]);
    const ends = chosen.slice(-1).flatMap((row) => [row.low, row.high]);
    const span = spanOf([...settled.map((row) => row.points), ...ends], 0.08);
    const point = cursor().map((row) => (row.points < span[0] || row.points > span[1] ? { ...row, points: null } : row));
    return {
      layout: { width, height: Math.min(Math.max(data.page * 15, 240), width * 1.25, innerHeight * 0.55) },
      datasets: { rows, chosen, cursor: point },
      params: { span, ...calendar },
    };
  });
  const odds = ofTeam(data.odds);
  const rows = (odds?.days_ago ?? []).map((ago, i) => ({ date: dates[last] - ago * DAY, playoffs: odds.playoffs[i] / 1000, title: odds.title[i] / 1000 }));
  draw("chances", (width) => ({ layout: { width, height: 170 }, datasets: { rows, cursor: cursor() }, params: calendar }));
}

const wins = new Map(data.matrix.map(([winner, loser, count]) => [`${winner} ${loser}`, count]));

function matrixCell(winner, row, loser, column) {
  const [won, lost] = [`${winner} ${loser}`, `${loser} ${winner}`].map((pair) => wins.get(pair) ?? 0);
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
  const rows = teams.flatMap((winner, row) => teams.map((loser, column) => matrixCell(winner, row, loser, column)));
  draw("matrix", (width) => {
    const winners = teams.map((team) => labelOf(team, width - 200));
    const room = Math.min(Math.max(...winners.map((name) => name.length)) * 7 + 6, width / 4, 180);
    const step = Math.max(Math.min((width - room - 8) / teams.length, teams.length > 16 ? 28 : 44), 10);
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
  const rows = onPage([...data.talent].sort((a, b) => b.posterior - a.posterior));
  const curves = rows.flatMap((row) => [[row.prior, row.prior_spread], [row.posterior, row.posterior_spread]]);
  const text = (mean, spread) => `${signed(mean)} ± ${(1.96 * spread).toFixed(1)}`;
  if (!rows.length) return;
  draw("talent", (width) => {
    const columns = Math.min(Math.max(Math.floor(width / 170), 3), rows.length);
    const room = Math.floor((width - 4 - 20 * (columns - 1)) / columns);
    const named = rows.map((row, place) => ({
      ...row,
      place,
      name: `${labelOf(row.team, width)}  ${signed(row.posterior)}`,
      tip: `${nameOf(row.team)}: ${text(row.prior, row.prior_spread)} before, ${text(row.posterior, row.posterior_spread)} now`,
    }));
    const span = spanOf(curves.flatMap(([mean, spread]) => [mean - 2.5 * spread, mean + 2.5 * spread]));
    const peak = Math.max(...curves.map(([, spread]) => 0.4 / spread));
    return {
      layout: { columns, spec: { width: room, height: rows.length > 12 ? 76 : 120 }, usermeta: { page: state.page } },
      datasets: { rows: named },
      params: { span, peak, room },
    };
  });
}

function drawList(name, more) {
  const all = data[name];
  const half = Math.floor(data.page / 2);
  const rows = all.length > data.page ? [...all.slice(0, half), null, ...all.slice(-half)] : all;
  draw(name, (width) => ({
    layout: { width, height: 21 * rows.length },
    datasets: { rows: rows.map((row, place) => ({ ...(row && { ...row, ...more(row) }), place })) },
    params: { names: rows.map((row) => (row ? labelOf(row.team, width) : "⋮")), room: width * 0.38 },
  }));
}

function drawLists() {
  drawList("schedule", ({ team, played_strength: played, remaining_strength: left }) => {
    const parts = [played !== null && `${signed(played)} played`, left !== null && `${signed(left)} remaining`];
    return { from: played ?? left, to: left ?? played, tip: `${nameOf(team)}: ${parts.filter(Boolean).join(", ")}` };
  });
  drawList("luck", (row) => ({ tip: `${nameOf(row.team)}: ${counted(row.wins, "win")}, ${row.deserved_wins.toFixed(1)} deserved` }));
}

function drawCalibration() {
  const rows = data.bands
    .filter((band) => band.model === $("scored").value)
    .map((band) => ({ ...band, tip: `${counted(band.games, "game")} forecast at about ${(100 * band.predicted).toFixed(1)}%: won ${halves(Math.round(2 * band.games * band.observed) / 2)}` }));
  draw("calibration", (width) => ({ layout: { width, height: Math.min(width - 50, 300) }, datasets: { rows } }));
}

function drawDay() {
  drawTable();
  drawSummary();
  drawPaths();
}

function drawPage() {
  for (const pager of document.querySelectorAll(".pager")) pager.value = state.page;
  drawDay();
  drawMatrix();
  drawTalent();
}

function drawAll() {
  drawPage();
  drawLists();
  drawCalibration();
}

function setDay(day) {
  state.day = $("day").value = day;
  drawDay();
}

let timer = null;
function setPlaying(isPlaying) {
  clearInterval(timer);
  $("play").setAttribute("aria-pressed", isPlaying);
  if (!isPlaying) return;
  if (state.day === last) setDay(1);
  const advance = () => (state.day < last ? setDay(state.day + 1) : setPlaying(false));
  timer = setInterval(advance, Math.min(Math.max(15_000 / last, 100), 600));
}

function findTeam({ target }) {
  const typed = target.value.trim().toLowerCase();
  const rows = ranking(state.day);
  const names = rows.map((row) => nameOf(row.team).toLowerCase());
  const place = names.includes(typed) ? names.indexOf(typed) : names.findIndex((name) => name.includes(typed));
  if (!typed || place < 0) return;
  Object.assign(state, { team: rows[place].team, page: Math.floor(place / data.page) });
  drawPage();
}

for (const pager of document.querySelectorAll(".pager")) {
  for (let first = 0; first < everyone.length; first += data.page) {
    pager.add(new Option(`${first + 1}–${Math.min(first + data.page, everyone.length)} of ${everyone.length}`, first / data.page));
  }
  pager.onchange = () => {
    state.page = Number(pager.value);
    state.team = onPage(ranking(state.day))[0]?.team ?? state.team;
    drawPage();
  };
}
document.querySelector(".switch").onchange = ({ target }) => {
  state.model = target.value;
  drawDay();
  drawMatrix();
};
$("table").onclick = ({ target }) => {
  const row = target.closest("tr[data-team]");
  if (!row) return;
  state.team = Number(row.dataset.team);
  drawDay();
  $("table").querySelector(".chosen button").focus({ preventScroll: true });
  $("team").scrollIntoView({ block: "nearest" });
};
$("day").oninput = () => {
  setPlaying(false);
  setDay($("day").valueAsNumber);
};
$("play").onclick = () => setPlaying($("play").getAttribute("aria-pressed") === "false");
$("find")?.addEventListener("input", findTeam);
$("scored")?.addEventListener("change", drawCalibration);

// A phone's address bar resizes the window on every scroll, so only a new width redraws.
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth !== innerWidth) drawAll();
  drawnWidth = innerWidth;
});
state.team = ranking(last)[0]?.team ?? 0;
drawAll();
