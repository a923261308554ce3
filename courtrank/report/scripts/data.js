// Unpacks the page's data, and writes its figures. Names reach the page only as text.
const $ = (id) => document.getElementById(id);

async function unpacked(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length).map((_, place) => letters.charCodeAt(place));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const data = await unpacked($("data").textContent);
// A grid has a row for each team, stored as the steps from one date to the next.
for (const grids of [data.records, ...Object.values(data.models).map((model) => model.grids)]) {
  for (const row of Object.values(grids).flat()) {
    for (let day = 1; day < row.length; day++) row[day] += row[day - 1];
  }
}

const DAY = 86_400_000;
const times = data.dates.map((date) => Date.parse(date));
const last = times.length - 1;
const members = Array.from({ length: data.members }, (_, team) => team);
const nameOf = (team) => data.teams[team].name;
const labelOf = (team) => data.teams[team].label;

const signed = (value, digits = 1) => {
  const text = Math.abs(value).toFixed(digits);
  return (Number(text) ? (value < 0 ? "−" : "+") : "") + text;
};
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const halves = (wins) => (wins === 0.5 ? "½" : String(wins).replace(".5", "½"));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const dateFormat = (parts) => {
  const { format } = new Intl.DateTimeFormat("en-GB", { ...parts, timeZone: "UTC" });
  return (date) => format(new Date(date));
};
const dayText = dateFormat({ day: "numeric", month: "short", year: "numeric" });
const shortDayText = dateFormat({ day: "numeric", month: "short" });

// make("td.rank", 3) is a cell of that class. Children that are false or null are left out.
function make(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  element.append(...present(children));
  return element;
}
const present = (children) => children.flat().filter((child) => child || child === 0);
const fill = (element, ...children) => element?.replaceChildren(...present(children));
// Isolated, so that a name in a right-to-left script does not turn the figures beside it around.
const named = (team) => make("bdi", nameOf(team));

// A function that runs again only when its key changes.
function remembering(compute) {
  let key, value;
  return (...parts) => {
    if (key !== String(parts)) [key, value] = [String(parts), compute(...parts)];
    return value;
  };
}
