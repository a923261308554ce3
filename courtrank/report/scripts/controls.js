// Each control changes `state`, from which all is drawn again.
function drawAll() {
  const date = dayText(times[state.day]);
  $("model").value = state.model;
  $("day").value = state.day;
  $("day").setAttribute("aria-valuetext", date);
  for (const place of document.querySelectorAll(".chosen-date")) fill(place, date);
  document.body.classList.toggle("looking-back", state.day !== last);
  for (const part of [
    drawTable,
    drawPagers,
    drawPanel,
    drawPaths,
    drawChances,
    drawMatrix,
    drawTalent,
  ])
    part();
}

function update(changes, control) {
  Object.assign(state, changes);
  drawAll();
  writeAddress(control);
}

// Whether the address names a section that is off the screen, or under the bar.
function isAwayFromSection() {
  if (!state.section) return false;
  const { top, bottom } = $(state.section).getBoundingClientRect();
  return top >= innerHeight || bottom <= document.querySelector(".bar").offsetHeight;
}

// The team that was chosen before stays as the comparison. The table turns to the new team.
function choose(team, versus = team === state.team ? state.versus : state.team, control = null) {
  const conference = isListed({ team }) ? state.conference : null;
  const rows = conference ? listed() : ranking();
  const page = Math.max(Math.floor(rows.findIndex((row) => row.team === team) / data.page), 0);
  if ($("find")) $("find").value = "";
  update({ team, versus: versus === team ? null : versus, conference, page }, control);
}

function chooseInTable(team) {
  choose(team);
  const row = $("table").querySelector(`[data-team="${team}"]`);
  const isBeside = $("team").offsetTop < $("table").offsetTop;
  row.querySelector("button").focus({ preventScroll: true });
  if (isBeside) row.scrollIntoView({ block: "nearest", behavior: "instant" });
  else $("team").scrollIntoView({ behavior: "instant" });
}

// The replay waits while the table is pressed, or the row would be gone before the click came.
let [timer, isHeld] = [null, false];
function stopReplay() {
  clearInterval(timer);
  $("play").setAttribute("aria-pressed", false);
}

function startReplay() {
  $("play").setAttribute("aria-pressed", true);
  if (state.day === last) state.day = 0;
  timer = setInterval(advance, clamp(15_000 / last, 100, 600));
}

function advance() {
  if (isHeld) return;
  state.day += 1;
  if (state.day < last) return drawAll();
  stopReplay();
  update({});
}

function on(selector, type, listener) {
  for (const element of document.querySelectorAll(selector))
    element.addEventListener(type, listener);
}

on("#model", "change", ({ target }) => update({ model: target.value }, target));
on("#day", "input", ({ target }) => {
  stopReplay();
  state.day = target.valueAsNumber;
  drawAll();
});
on("#day", "change", ({ target }) => writeAddress(target));
for (const type of ["pointerdown", "focusout", "popstate"])
  addEventListener(type, () => (stepping = null));
on("#play", "click", () => {
  if (!isPlaying()) return startReplay();
  stopReplay();
  update({});
});
on("#table", "pointerdown", () => (isHeld = true));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => (isHeld = false));
on("#table", "click", ({ target }) => {
  const row = target.closest("tr[data-team]");
  if (row) chooseInTable(Number(row.dataset.team));
});
on("#team-choice", "change", ({ target }) => choose(Number(target.value), state.versus, target));
on("#versus-choice", "change", ({ target }) =>
  update({ team: chosen()[0], versus: target.value ? Number(target.value) : null }, target),
);
on(".pager", "change", ({ target }) => update({ page: Number(target.value) }, target));
on("select.conference", "change", ({ target }) =>
  update({ conference: target.value || null, page: 0 }, target),
);
on("#find", "input", drawTable);
on("#find", "keydown", (event) => {
  const rows = (event.key === "Enter" && foundRows()) || [];
  if (rows.length !== 1 && !(rows.length && isCalled(rows[0].team, typedIn("find")))) return;
  event.preventDefault();
  chooseInTable(rows[0].team);
});
on("#find-game", "input", drawGames);
on("#more-games", "click", ({ target }) => {
  target.setAttribute("aria-expanded", target.getAttribute("aria-expanded") === "false");
  drawGames();
});
on("#scored", "change", drawCalibration);
// A link to a section would otherwise wipe the choices from the address.
on("nav a", "click", (event) => {
  event.preventDefault();
  state.section = event.target.hash.slice(1);
  writeAddress();
  $(state.section).focus({ preventScroll: true });
  $(state.section).scrollIntoView();
});
addEventListener("popstate", () => {
  stopReplay();
  readAddress();
  drawAll();
  if (isAwayFromSection()) $(state.section).scrollIntoView({ behavior: "instant" });
});

// A phone's address bar resizes the window on every scroll, so only a new width redraws.
let drawnWidth = innerWidth;
addEventListener("resize", () => {
  if (drawnWidth === innerWidth) return;
  drawnWidth = innerWidth;
  drawAll();
  drawCalibration();
});

const byName = [...members].sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
for (const id of ["team-choice", "versus-choice"])
  $(id).append(...byName.map((team) => new Option(nameOf(team), team)));
readAddress();
drawAge();
drawGames();
drawAll();
drawCalibration();
document.body.setAttribute("aria-busy", waiting > 0);
await queue;
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  $(state.section)?.scrollIntoView({ behavior: "instant" });
}
// Only once the page is at rest, since a link scrolls past other sections on the way to its own.
let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(() => isAwayFromSection() && forgetSection(), 200);
});
