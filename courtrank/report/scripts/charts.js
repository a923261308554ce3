// Feeds the Vega-Lite charts, and lets a mouse, a finger or the keyboard read their values.
const charts = new Map();
let queue = Promise.resolve();
let waiting = 0;

// `parts` gets the width that is free. Only the newest request for a chart is drawn.
function draw(name, parts) {
  const element = $(`${name}-chart`);
  if (!element?.clientWidth) return;
  if (!charts.has(name)) charts.set(name, {});
  const chart = Object.assign(charts.get(name), { parts });
  document.body.setAttribute("aria-busy", ++waiting > 0);
  queue = queue
    .then(() => chart.view || new Promise((resume) => setTimeout(resume))) // lets the page paint
    .then(() => chart.parts === parts && show(name, chart, element, parts(element.clientWidth)))
    .catch(console.error)
    .finally(() => document.body.setAttribute("aria-busy", --waiting > 0));
}

// A chart is compiled again only for a new layout, and is sent only the lists that are new.
async function show(name, chart, element, { layout, datasets, params = {} }) {
  const sent = chart.datasets;
  chart.datasets = datasets;
  if (chart.layout === JSON.stringify(layout)) {
    for (const key in datasets)
      if (datasets[key] !== sent[key]) chart.view.data(key, datasets[key]);
    for (const key in params) {
      if (String(params[key]) !== String(chart.view.signal(key)))
        chart.view.signal(key, params[key]);
    }
    return chart.view.runAsync();
  }
  const spec = { ...structuredClone(specifications[name]), ...layout, datasets };
  if (layout.spec) spec.spec = { ...specifications[name].spec, ...layout.spec };
  for (const param of spec.params ?? []) param.value = params[param.name];
  chart.view?.finalize();
  chart.view = new vega.View(vega.parse(vega.compile(spec).spec), {
    container: element,
    renderer: "svg",
  });
  await chart.view.runAsync();
  element.querySelector("svg").setAttribute("aria-hidden", true); // the caption speaks for it
  chart.layout = JSON.stringify(layout);
}

// Where a pointer is, in the units of a chart's axes.
function pointIn(name, { clientX, clientY }) {
  const view = charts.get(name)?.view;
  if (!view) return null;
  const box = $(`${name}-chart`).querySelector("svg").getBoundingClientRect();
  const [left, top] = view.origin();
  return {
    x: Number(view.scale("x").invert(clientX - box.left - left)),
    y: view.scale("y").invert(clientY - box.top - top),
  };
}

const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  PageUp: [-7, 0],
  PageDown: [7, 0],
  Home: [-1e6, 0],
  End: [1e6, 0],
};

// Keeps the place in a chart that the reader points at, whose values go in the chart's caption.
// `at` finds a pointer's place, and `step` the one that an arrow key leads to from a place or null.
function explorer(name, { at, step, redraw }) {
  const [element, pointed] = [$(`${name}-chart`), { place: null }];
  const point = (place) => {
    if (JSON.stringify(place) === JSON.stringify(pointed.place)) return;
    pointed.place = place;
    element.classList.toggle("pointing", place !== null);
    redraw();
  };
  const listeners = {
    pointermove: (event) => point(at(event) ?? pointed.place),
    click: (event) => point(at(event) ?? pointed.place),
    pointerleave: (event) => event.pointerType === "mouse" && point(null),
    // Spoken only while the chart has the focus, or a replay would read out every date.
    focus: () => $(`${name}-values`).setAttribute("aria-live", "polite"),
    blur: () => {
      $(`${name}-values`).removeAttribute("aria-live");
      point(null);
    },
    keydown: (event) => {
      if (event.key === "Escape") point(null);
      if (!Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
      event.preventDefault();
      point(step(pointed.place, ...ARROWS[event.key]));
    },
  };
  for (const type in listeners) element?.addEventListener(type, listeners[type]);
  return pointed;
}

const hint = (what) => make("span.hint", `Point at ${what}, tap it, or use the arrow keys.`);
const nearest = (items, distance) =>
  items.reduce((a, b) => (Math.abs(distance(b)) < Math.abs(distance(a)) ? b : a), items[0]);

function spanOf(values, margin = 0.04) {
  const low = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const high = values.reduce((a, b) => Math.max(a, b), values[0] ?? 0);
  const room = Math.max((high - low) * margin, 0.1);
  return [low - room, high + room];
}
