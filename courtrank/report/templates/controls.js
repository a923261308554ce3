// Each control changes `state` and redraws what depends on it.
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
  const place = names.includes(typed)
    ? names.indexOf(typed)
    : names.findIndex((name) => name.includes(typed));
  if (!typed || place < 0) return;
  Object.assign(state, { team: rows[place].team, page: Math.floor(place / data.page) });
  drawPage();
}

for (const pager of document.querySelectorAll(".pager")) {
  for (let first = 0; first < everyone.length; first += data.page) {
    pager.add(
      new Option(
        `${first + 1}–${Math.min(first + data.page, everyone.length)} of ${everyone.length}`,
        first / data.page,
      ),
    );
  }
  pager.onchange = () => {
    state.page = Number(pager.value);
    state.team = onPage(ranking(state.day))[0]?.team ?? state.team;
    drawPage();
  };
}
document.querySelector(".switch").onchange = ({ target }) => {
  state.model = target.value;
  drawPage();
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
