// Says how old the page is when it is opened, which only the reader's clock can tell.
const WEEKS = 14 * DAY;

function drawAge() {
  if (!$("age")) return;
  const { oldFrom, daysBehind, written } = $("age").dataset;
  const now = new Date();
  const today = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()) - daysBehind * DAY;
  const sinceWritten = now - Date.parse(written);
  const sentences = present([
    today >= Date.parse(oldFrom) &&
      `This page stops at ${dayText(times[last])}, ${counted((today - times[last]) / DAY, "day")} ago. `,
    sinceWritten >= WEEKS &&
      `This page was written ${counted(Math.floor(sinceWritten / DAY), "day")} ago. `,
  ]);
  $("age").prepend(sentences[0] ?? "");
  $("age").hidden = !$("age").textContent.trim();
}
