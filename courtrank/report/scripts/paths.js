// The chosen teams' ratings and chances through the season.
const pathOf = (team) => times.map((_, day) => rated(team, day)).filter(Boolean);
const withRole = (rows, role) => rows.map((row) => ({ ...row, role }));
const keyed = (team, text) =>
  make("p", make(`span.key.${roleClass(team)}`, named(team)), " ", make("span", text));
const dayAt = (time) => nearest([...times.keys()], (day) => times[day] - time);
const calendar = (first) => ({
  season: [times[Math.min(first, last - 1)], times[last]],
  ticks: clamp(last - first, 1, 5),
});

// The grey lines are of the teams on the table's page on the last date, so a replay leaves them be.
const otherTeams = remembering((model) =>
  onPage(rankingOn(last, model).filter(isListed)).map((row) => row.team),
);
const others = () => otherTeams(state.model, state.conference, state.page);
const otherPaths = remembering(() => others().flatMap(pathOf));
const chosenPaths = remembering((model, teams) => {
  const rows = teams.flatMap((team, role) => withRole(pathOf(team), role));
  // The first weeks' wild ratings would flatten the rest, so they may run off the chart.
  const settled = [...otherPaths(model, others()), ...rows].filter(
    (row) => row.date >= times[last >> 2],
  );
  const ends = rows.filter((row) => row.date === times[last]).flatMap((row) => [row.low, row.high]);
  return { rows, span: spanOf([...settled.map((row) => row.value), ...ends], 0.08) };
});

const linesOn = (day) =>
  [...new Set([...chosen(), ...others()])]
    .map((team) => rated(team, day))
    .filter(Boolean)
    .sort((a, b) => a.rank - b.rank);

const onPaths = explorer("paths", {
  at(event) {
    const point = pointIn("paths", event);
    const day = point && dayAt(point.x);
    return point && { day, team: nearest(linesOn(day), (row) => row.value - point.y)?.team };
  },
  step(place, across, down) {
    const day = clamp((place?.day ?? state.day) + across, 0, last);
    const [teams, team] = [linesOn(day).map((row) => row.team), place?.team ?? chosen()[0]];
    return {
      day,
      team: down ? teams[clamp(teams.indexOf(team) + down, 0, teams.length - 1)] : team,
    };
  },
  redraw: drawPaths,
});

function drawPaths() {
  const { day, team } = onPaths.place ?? { day: state.day };
  const extra = team === undefined || chosen().includes(team) ? [] : [team];
  const lines = [...chosen(), ...extra].map((line) => {
    const row = rated(line, day);
    return keyed(line, row ? `${valueText(row.value)}, ranked ${row.rank}` : "not rated");
  });
  const tip = !onPaths.place && make("p", hint("a line"));
  fill($("paths-values"), make("p", make("b", dayText(times[day]))), lines, tip);
  draw("paths", (width) => {
    const { rows, span } = chosenPaths(state.model, chosen(), others());
    const pointed = withRole(extra.flatMap(pathOf), 2);
    const isDotted = (row) => row.date === times[day] && row.value > span[0] && row.value < span[1];
    return {
      layout: { width, height: $("paths-chart").clientHeight - 24 },
      datasets: {
        rows: otherPaths(state.model, others()),
        chosen: rows,
        pointed,
        cursor: [{ date: times[day] }],
        dots: [...rows, ...pointed].filter(isDotted).map((row) => ({ ...row })),
      },
      params: { span, ...calendar(0) },
    };
  });
}

const firstOdds = Math.min(...data.odds.filter(Boolean).map((path) => path.findIndex(Boolean)));
const chancePaths = remembering((teams) =>
  teams.flatMap((team, role) =>
    (data.odds[team] ?? []).flatMap((odds, day) =>
      odds ? [{ role, date: times[day], playoffs: odds.playoffs[0], title: odds.title[0] }] : [],
    ),
  ),
);

const onChances = explorer("chances", {
  at(event) {
    const point = pointIn("chances", event);
    return point && { day: Math.max(dayAt(point.x), firstOdds) };
  },
  step: (place, across) => ({ day: clamp((place?.day ?? state.day) + across, firstOdds, last) }),
  redraw: drawChances,
});

function drawChances() {
  if (!$("chances-chart")) return;
  const day = onChances.place?.day ?? state.day;
  const odds = chosen().map((team) => data.odds[team]?.[day]);
  const text = (row) =>
    row ? `${data.first_round}: ${row.playoffs[1]} · Title: ${row.title[1]}` : "no odds";
  const lines = chosen().map((team, role) => keyed(team, text(odds[role])));
  fill($("chances-values"), make("p", make("b", dayText(times[day]))), lines);
  const dots = odds.flatMap((row, role) =>
    Object.values(row ?? {}).map(([p]) => ({ role, p, date: times[day] })),
  );
  draw("chances", (width) => ({
    layout: { width, height: $("chances-chart").clientHeight - 30 },
    datasets: {
      rows: chancePaths(chosen()),
      cursor: day < firstOdds ? [] : [{ date: times[day] }],
      dots,
    },
    params: calendar(firstOdds),
  }));
}
