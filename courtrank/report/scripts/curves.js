// The talent curves and the calibration chart, which are of the report's own date.
const beliefText = (row, name) =>
  `${signed(row[name], data.digits)} ± ${row[`${name}_reach`].toFixed(data.digits)}`;
function talentColumns() {
  // A name that is cut already must not be cut again, or it loses what tells it apart.
  const [least, room] = talentRows().some((row) => row.name.includes("…")) ? [1, 230] : [2, 170];
  const fitting = Math.floor($("talent-chart").clientWidth / room);
  return clamp(fitting, least, Math.max(talentRows().length, 2));
}
const talentOf = remembering((teams) =>
  data.talent
    .filter((row) => !isPaged || teams.includes(row.team))
    .map((row, place) => ({
      ...row,
      place,
      name: nameOf(row.team).length > 22 ? labelOf(row.team) : nameOf(row.team),
      value: beliefText(row, "posterior"),
    })),
);
const talentRows = () => talentOf(isPaged ? others() : []);
const talentPanels = () => [...$("talent-chart").querySelectorAll(".mark-rect path")];

const onTalent = explorer("talent", {
  at({ clientX: x, clientY: y }) {
    const boxes = talentPanels().map((panel) => panel.getBoundingClientRect());
    const place = boxes.findIndex(
      (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom + 20,
    );
    return place < 0 ? null : place;
  },
  step(place, across, down) {
    const next =
      place === null
        ? 0
        : clamp(place + across + down * talentColumns(), 0, talentRows().length - 1);
    talentPanels()[next]?.scrollIntoView({ block: "nearest", behavior: "instant" });
    return next;
  },
  redraw: drawTalent,
});

function drawTalent() {
  if (!$("talent-chart")) return;
  const rows = talentRows();
  const row = rows[onTalent.place];
  const values = row && [
    named(row.team),
    `: ${beliefText(row, "prior")} before the season, ${row.value} now`,
  ];
  fill($("talent-values"), values ?? hint("a curve"));
  const curves = rows.flatMap((row) =>
    ["prior", "posterior"].map((name) => [row[name], row[`${name}_spread`]]),
  );
  if (!rows.length) return;
  draw("talent", (width) => {
    const columns = talentColumns();
    const room = Math.floor((width - 10 - 24 * (columns - 1)) / columns);
    return {
      layout: {
        columns,
        spec: { width: room, height: rows.length > 12 ? 88 : 130 },
        usermeta: rows.map((row) => row.team),
      },
      datasets: { rows },
      params: {
        span: spanOf(
          curves.flatMap(([mean, spread]) => [mean - 2.5 * spread, mean + 2.5 * spread]),
        ),
        peak: Math.max(...curves.map(([, spread]) => 0.4 / spread)),
        room,
        pointed: onTalent.place ?? -1,
      },
    };
  });
}

const bandsOf = remembering((kind, model) =>
  data.bands[kind]
    .filter((band) => band.model === model)
    .map((band, place) => ({ ...band, place })),
);
const bands = () =>
  bandsOf(
    $("scored").selectedOptions[0].dataset.kind,
    $("scored").selectedOptions[0].dataset.model,
  );

const onCalibration = explorer("calibration", {
  at(event) {
    const point = pointIn("calibration", event);
    return point && nearest(bands(), (band) => band.predicted - point.x).place;
  },
  step: (place, across) => (place === null ? 0 : clamp(place + across, 0, bands().length - 1)),
  redraw: drawCalibration,
});

function drawCalibration() {
  if (!$("scored")) return;
  const band = bands()[onCalibration.place];
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  const values =
    band &&
    `${counted(band.games, "game")} forecast at ${percent(band.predicted)} for the home side, which took ${percent(band.observed)} of the wins.`;
  fill($("calibration-values"), values ?? hint("a dot"));
  draw("calibration", (width) => ({
    layout: { width, height: $("calibration-chart").clientHeight - 50 },
    datasets: { rows: bands() },
    params: { pointed: onCalibration.place ?? -1 },
  }));
}
