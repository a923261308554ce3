// The controls change `state`; the table and the chosen team's charts are drawn from it.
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
  everyone
    .map((team) => rated(team, day))
    .filter(Boolean)
    .sort((a, b) => a.rank - b.rank);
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
    cell("own", rating ? signed(own, data.models[state.model].digits) : ""),
    cell("change", before ? signed(row.points - before.points) : ""),
    cell(
      `places ${places > 0 ? "up" : "down"}`,
      places ? `${places > 0 ? "▲" : "▼"}${Math.abs(places)}` : "",
    ),
  );
  return element;
}

function drawTable() {
  const model = data.models[state.model];
  const rows = onPage(ranking(state.day)).map((row, place) => ({ ...row, place }));
  const table = $("table");
  table.querySelector("th.own").textContent = model.rating ? model.unit : "";
  table.querySelector("th.reach").textContent = model.reach ? "±" : "";
  table.classList.toggle(
    "coded",
    data.teams.every((team) => team.code.length <= 4),
  );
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
        model.regularized[state.day]
          ? "Regularized: the games so far do not determine the ratings by themselves."
          : "",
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

function roadOf({ played_strength: played, remaining_strength: left }) {
  const parts = [
    played !== null && `${signed(played)} so far`,
    left !== null && `${signed(left)} to come`,
  ];
  return parts.filter(Boolean).join(", ");
}

const ofTeam = (rows) => rows.find((row) => row.team === state.team);

function drawSummary() {
  const now = rated(state.team, state.day);
  const [schedule, luck] = state.day === last ? [ofTeam(data.schedule), ofTeam(data.luck)] : [];
  $("team-name").textContent = nameOf(state.team);
  $("team-summary").textContent = [
    now
      ? `${recordOf(state.team)}, ranked ${now.rank} at ${signed(now.points)}${now.reach ? ` ± ${now.reach.toFixed(1)}` : ""}.`
      : "Not rated on this date.",
    schedule ? `Mean opponent: ${roadOf(schedule)}.` : "",
    luck ? `Its margins deserve ${luck.deserved_wins.toFixed(1)} wins.` : "",
  ].join(" ");
}

function drawPaths() {
  const cursor = () => [
    { date: dates[state.day], points: rated(state.team, state.day)?.points ?? null },
  ];
  const calendar = { season: [dates[0], dates[last]], ticks: Math.min(last, 5) };
  const beside = $("table").parentElement.offsetHeight - (data.odds.length ? 345 : 110); // level with the table
  draw("paths", (width) => {
    const rows = onPage(ranking(last)).flatMap((row) => pathOf(row.team));
    const chosen = pathOf(state.team).map((row) => ({
      ...row,
      tip: `${dayText(row.date)}: ${signed(row.points)}, ranked ${row.rank}`,
    }));
    // The first weeks' wild ratings would flatten the rest, so they may run off the chart.
    const settled = [...rows, ...chosen].filter((row) => row.date >= dates[last >> 2]);
    const ends = chosen.slice(-1).flatMap((row) => [row.low, row.high]);
    const span = spanOf([...settled.map((row) => row.points), ...ends], 0.08);
    const point = cursor().map((row) =>
      row.points < span[0] || row.points > span[1] ? { ...row, points: null } : row,
    );
    return {
      layout: { width, height: innerWidth > 1000 ? Math.max(beside, 200) : 280 },
      datasets: { rows, chosen, cursor: point },
      params: { span, ...calendar },
    };
  });
  const odds = ofTeam(data.odds);
  const rows = (odds?.days_ago ?? []).map((ago, i) => ({
    date: dates[last] - ago * DAY,
    playoffs: odds.playoffs[i] / 1000,
    title: odds.title[i] / 1000,
  }));
  draw("chances", (width) => ({
    layout: { width, height: 170 },
    datasets: { rows, cursor: cursor() },
    params: calendar,
  }));
}
