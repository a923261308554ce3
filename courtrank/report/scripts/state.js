// What the reader has chosen, kept in the page's address, and the ratings that it selects.
const state = {};
const conferences = new Set(members.map((team) => data.teams[team].conference));
const isPlaying = () => $("play").getAttribute("aria-pressed") === "true";
const isPaged = data.page < data.members;
const sections = [...document.querySelectorAll("main > section")].map((section) => section.id);
// The list or slider that made the newest entry in the history, until the reader lets go of it.
let stepping = null;

// Whatever the address has that this page lacks is left at its default.
function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const teamIn = (key) => members.find((team) => data.teams[team].code === asked.get(key)) ?? null;
  const date = /^\d{4}-\d\d-\d\d$/.test(asked.get("date")) ? asked.get("date") : data.dates[last];
  const [team, versus] = [teamIn("team"), teamIn("versus")];
  Object.assign(state, {
    model: Object.hasOwn(data.models, asked.get("model")) ? asked.get("model") : data.model,
    day: Math.max(
      data.dates.findLastIndex((known) => known <= date),
      0,
    ),
    team,
    versus: versus === team ? null : versus,
    conference:
      isPaged && conferences.has(asked.get("conference")) ? asked.get("conference") : null,
    page: Math.max(parseInt(asked.get("page")) - 1 || 0, 0),
    section: sections.includes(asked.get("section")) ? asked.get("section") : null,
  });
}

// Arrow keys change a `control` at every press, and a run of those is one step for Back.
function writeAddress(control = null) {
  const parts = {
    model: state.model !== data.model && state.model,
    date: state.day !== last && data.dates[state.day],
    team: data.teams[state.team]?.code,
    versus: data.teams[state.versus]?.code,
    conference: state.conference,
    page: state.page && state.page + 1,
    section: state.section,
  };
  const hash = String(new URLSearchParams(Object.entries(parts).filter(([, value]) => value)));
  if (hash === location.hash.slice(1)) return;
  history[control && control === stepping ? "replaceState" : "pushState"](null, "", `#${hash}`);
  stepping = control;
}

// Scrolling is no step for Back, and the rest of the address may be behind a running replay.
function forgetSection() {
  const asked = new URLSearchParams(location.hash.slice(1));
  asked.delete("section");
  state.section = null;
  history.replaceState(null, "", `#${asked}`);
}

// A team's figures on a date in the chosen model, or null if it has none.
function rated(team, day, { grids, digits } = data.models[state.model]) {
  if (!grids.rank[team][day]) return null;
  const row = { team, date: times[day] };
  for (const name in grids) row[name] = grids[name][team][day] / 10 ** digits[name];
  return { ...row, low: row.value - (row.reach ?? 0), high: row.value + (row.reach ?? 0) };
}

const rankingOn = (day, model) =>
  members
    .map((team) => rated(team, day, data.models[model]))
    .filter(Boolean)
    .sort((a, b) => a.rank - b.rank);
const rankingNow = remembering(rankingOn);
const ranking = () => rankingNow(state.day, state.model);
const isListed = (row) => !state.conference || data.teams[row.team].conference === state.conference;
const listed = () => ranking().filter(isListed);
const pageOf = (rows) => clamp(state.page, 0, Math.max(Math.ceil(rows.length / data.page) - 1, 0));
const onPage = (rows) => rows.slice(pageOf(rows) * data.page, (pageOf(rows) + 1) * data.page);

// Until a team is chosen, the panel shows the best. A team's role is its place in `chosen()`.
const best = rankingOn(last, data.model)[0]?.team ?? 0;
const chosen = () => [...new Set([state.team ?? best, state.versus])].filter((t) => t !== null);
const roleClass = (team) => ["first", "second"][chosen().indexOf(team)] ?? "";

function recordOf(team, day) {
  const { wins, losses, draws } = data.records;
  return [wins[team][day], losses[team][day], ...(draws[team][day] ? [draws[team][day]] : [])].join(
    "–",
  );
}

const valueText = (value) => signed(value, data.models[state.model].digits.value);
const reachText = (reach) => reach.toFixed(data.models[state.model].digits.value);
