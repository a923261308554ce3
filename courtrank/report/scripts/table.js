// The ratings table, on the chosen date and in the chosen model.
function interval(row, [low, high]) {
  const plot = make("span.interval");
  const place = (value) => `${(100 * (value - low)) / (high - low)}%`;
  const marks = { zero: 0, low: row.low, at: row.value, high: row.high };
  for (const name in marks) plot.style.setProperty(`--${name}`, place(marks[name]));
  return plot;
}

function tableRow(row, span) {
  const places = row.was && row.was - row.rank;
  const button = make("button", named(row.team));
  button.setAttribute("aria-pressed", chosen().includes(row.team));
  const element = make(
    `tr.${roleClass(row.team)}`,
    make("td.rank", row.rank),
    make("td.name", button),
    make("td.record", recordOf(row.team, state.day)),
    make("td.value", valueText(row.value)),
    make("td.reach", "reach" in row && reachText(row.reach)),
    make("td.plot", interval(row, span)),
    make("td.own", "rating" in row && signed(row.rating, data.models[state.model].digits.rating)),
    make("td.change", row.was > 0 && valueText(row.change)),
    make(
      `td.places.${places > 0 ? "up" : "down"}`,
      places !== 0 && `${places > 0 ? "▲" : "▼"}${Math.abs(places)}`,
    ),
  );
  element.dataset.team = row.team;
  return element;
}

function drawTable() {
  const [model, table, found] = [data.models[state.model], $("table"), foundRows()];
  const rows = found?.slice(0, data.page) ?? onPage(listed());
  const span = spanOf(rows.flatMap((row) => [row.low, row.high]));
  const focused = table.querySelector("tr:focus-within")?.dataset.team;
  fill(
    table.tBodies[0],
    rows.map((row) => tableRow(row, span)),
  );
  table.querySelector(`[data-team="${focused}"] button`)?.focus({ preventScroll: true });
  fill(table.querySelector("th.own"), model.unit);
  fill(
    table.querySelector("th.plot"),
    model.grids.reach ? "95% interval" : make("span.unseen", "Plot"),
  );
  table.classList.toggle("no-own", !model.grids.rating);
  table.classList.toggle("no-reach", !model.grids.reach);
  fill($("about"), make("b", state.model), model.about && ` · ${model.about}`);
  fill(
    $("found"),
    found && (found.length ? counted(found.length, "team") : "No match among the rated teams."),
  );
  const notes = ranking().length
    ? [
        data.postseason_from !== null &&
          data.postseason_from <= data.dates[state.day] &&
          "Records include the postseason.",
        `The home floor is worth ${valueText(model.home[state.day])}${data.in_points ? " points" : ""}.`,
        model.regularized[state.day] > 0 &&
          "Regularized: the games so far do not determine the ratings by themselves.",
      ]
    : [`${state.model} has no ratings to show on this date.`];
  fill($("caveat"), present(notes).join(" "));
}

function drawPagers() {
  const rows = listed();
  for (const pager of document.querySelectorAll(".pager")) {
    const pages = Array.from({ length: Math.ceil(rows.length / data.page) }, (_, page) => {
      const end = Math.min((page + 1) * data.page, rows.length);
      return new Option(`${page * data.page + 1}–${end} of ${rows.length}`, page);
    });
    fill(pager, pages);
    pager.value = pageOf(rows);
  }
  for (const select of document.querySelectorAll("select.conference"))
    select.value = state.conference ?? "";
}
