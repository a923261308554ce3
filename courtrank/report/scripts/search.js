// Finds teams and conferences by any of their names, whatever the case, accents and punctuation.
const wordsOf = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’.]/gu, "")
    .split(/[\s\p{P}]+/u)
    .filter(Boolean);
const shortened = (word) => (word === "state" || word === "saint" ? "st" : word);
const plain = (words) => words.map(shortened).join("");
const spellings = data.teams.map((team) => [team.name, team.code, ...team.aliases].map(wordsOf));
const conferenceSpellings = data.teams.map((team) => team.conference_names.map(wordsOf));

const isAmong = (names, typed) => names.some((words) => plain(words) === plain(typed));
const isCalled = (team, typed) => isAmong(spellings[team], typed);
const playsIn = (team, typed) => isAmong(conferenceSpellings[team], typed);
const couldBe = (words, typed) =>
  typed.every((part) => words.some((word) => word.startsWith(part) || word === shortened(part)));
const isFound = (team, typed) =>
  isCalled(team, typed) ||
  playsIn(team, typed) ||
  spellings[team].some((words) => couldBe(words, typed));
const typedIn = (id) => ($(id)?.value.trim() ? wordsOf($(id).value) : null);

// The rows of the teams that the table's search box finds, with an exact name first.
function foundRows() {
  const typed = typedIn("find");
  const isExact = (row) => isCalled(row.team, typed);
  const rows = typed && ranking().filter((row) => isFound(row.team, typed));
  return rows && [...rows.filter(isExact), ...rows.filter((row) => !isExact(row))];
}

const FIRST_GAMES = 16;
function drawGames() {
  if (!$("find-game")) return;
  const typed = typedIn("find-game");
  const cards = [...document.querySelectorAll("#next .match")];
  // Part of a conference's name will do, unless it is the whole of another's.
  const isWhole = typed && members.some((team) => playsIn(team, typed));
  const fits = (team) =>
    isFound(team, typed) || (!isWhole && couldBe(conferenceSpellings[team].flat(), typed));
  const isOpen = $("more-games").getAttribute("aria-expanded") === "true";
  cards.forEach((card, place) => {
    card.hidden = typed
      ? !JSON.parse(card.dataset.teams).some(fits)
      : !isOpen && place >= FIRST_GAMES;
  });
  const count = cards.filter((card) => !card.hidden).length;
  $("more-games").hidden = Boolean(typed) || cards.length <= FIRST_GAMES;
  $("more-games").textContent = isOpen ? "Show fewer" : `Show all ${cards.length} games`;
  fill($("games-found"), typed && (count ? counted(count, "game") : "No match among these games."));
}
