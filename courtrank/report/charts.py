"""The charts, with no data in them: the page's script fills their named data and parameters.

Colours are the style sheet's variables, so a chart follows dark mode without being redrawn.
`make charts` writes them to built/charts.json, so users need neither this file nor Altair.
"""

import json
from typing import Any

import altair as alt

INK, MUTED, FAINT, LINE, COOL, WARM = (
    f"var(--{name})" for name in ("ink", "muted", "faint", "line", "cool", "warm")
)
_SIGNED = "datum.value ? format(datum.value, '+~f') : '0'"
# The panel's team, the one that it is compared with, and the one that the reader points at.
_BY_ROLE = alt.Color(
    "role:N", scale=alt.Scale(domain=[0, 1, 2], range=[WARM, COOL, INK]), legend=None
)
_CONFIG = {
    "background": "transparent",
    "font": '-apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, Arial, sans-serif',
    "padding": 0,
    "aria": False,
    "view": {"stroke": None},
    "text": {"color": INK, "fontSize": 12},
    "axis": {
        "domain": False,
        "ticks": False,
        "gridColor": LINE,
        "labelColor": MUTED,
        "labelFontSize": 11,
        "labelPadding": 6,
        "titleColor": MUTED,
        "titleFontSize": 11,
        "titleFontWeight": "normal",
        "titlePadding": 8,
    },
}


def specifications() -> dict[str, Any]:
    """Checked against Vega-Lite's schema, whose address the page has no use for."""
    charts = (paths, chances, talent, calibration)
    made = {make.__name__: make().to_dict() | {"config": _CONFIG} for make in charts}
    for chart in made.values():
        del chart["$schema"]
    return made


def _chart(data: str = "rows") -> alt.Chart:
    return alt.Chart(alt.NamedData(data))


def _layers(*layers: Any, **parameters: Any) -> Any:
    chart = alt.layer(*layers).add_params(*(alt.param(n, v) for n, v in parameters.items()))
    return chart.properties(autosize=alt.AutoSizeParams(type="fit-x", contains="padding"))


def _span(**more: Any) -> alt.Scale:
    return alt.Scale(domain=alt.ExprRef("span"), nice=False, zero=False, **more)


def _dates() -> alt.X:
    label = "utcFormat(datum.value, utcdate(datum.value) == 1 ? '%b' : '%-d %b')"
    axis = alt.Axis(
        title=None, grid=False, tickCount=alt.ExprRef("ticks"), labelExpr=label, labelSeparation=8
    )
    return alt.X("date:T", scale=alt.Scale(type="utc", domain=alt.ExprRef("season")), axis=axis)


def _cursor() -> Any:
    return _chart("cursor").mark_rule(color=MUTED, strokeDash=[2, 3]).encode(x=_dates())


def paths() -> Any:
    axis = alt.Axis(title=None, tickCount=6, labelExpr=_SIGNED, minExtent=38)
    value = alt.Y("value:Q", scale=_span(), axis=axis)
    others = _chart().encode(x=_dates(), y=value, detail="team:N")
    chosen, pointed, dots = (
        _chart(name).encode(x=_dates(), color=_BY_ROLE) for name in ("chosen", "pointed", "dots")
    )
    return _layers(
        others.mark_line(color=FAINT, strokeWidth=1, opacity=0.45, clip=True),
        chosen.mark_area(opacity=0.12, clip=True).encode(y=alt.Y("low:Q", stack=None), y2="high:Q"),
        pointed.mark_line(strokeWidth=1.5, clip=True).encode(y=value),
        chosen.mark_line(strokeWidth=2.5, strokeJoin="round", clip=True).encode(y=value),
        _cursor(),
        dots.mark_circle(size=80, opacity=1).encode(y=value),
        span=[-1, 1],
        season=[0, 1],
        ticks=5,
    )


def chances() -> Any:
    axis = alt.Axis(title=None, values=[0, 0.5, 1], format="%", minExtent=38)
    playoffs = alt.Y("playoffs:Q", scale=alt.Scale(domain=[0, 1]), axis=axis)
    rows = _chart().encode(x=_dates(), color=_BY_ROLE)
    return _layers(
        rows.mark_line(strokeWidth=1.5, strokeDash=[4, 3]).encode(y=playoffs),
        rows.mark_line(strokeWidth=2.5, strokeJoin="round").encode(y="title:Q"),
        _cursor(),
        _chart("dots").mark_circle(size=50, opacity=1).encode(x=_dates(), y="p:Q", color=_BY_ROLE),
        season=[0, 1],
        ticks=5,
    )


def talent() -> Any:
    axis = alt.Axis(title=None, tickCount=3, labelExpr=_SIGNED, grid=False, labelFlush=True)
    peak = alt.Scale(domain=alt.ExprRef("[0, 1.55 * peak]"), nice=False)

    names = ("prior", "posterior")
    prior, posterior = (
        alt.Chart().encode(
            x=alt.X(f"{name}_points:Q", scale=_span(), axis=axis),
            y=alt.Y(f"{name}_density:Q", scale=peak, axis=None, stack=None),
        )
        for name in names
    )
    once = alt.Chart().transform_filter("datum.z == 0")
    name = once.mark_text(align="left", limit=alt.ExprRef("room"), x=0, y=8)
    value = once.mark_text(align="left", color=MUTED, x=0, y=23)
    panel = alt.layer(
        once.mark_rule(color=LINE, y=20, y2="height", clip=True).encode(x=alt.datum(0)),
        prior.mark_area(color=FAINT, opacity=0.45, clip=True),
        posterior.mark_area(color=COOL, opacity=0.3, clip=True),
        posterior.mark_line(color=COOL, strokeWidth=1.5, clip=True),
        name.encode(text="name:N"),
        value.encode(text="value:N"),
        once.mark_rect(
            color="transparent", stroke=WARM, cornerRadius=4, xOffset=-5, x2Offset=5, yOffset=-4
        ).encode(
            strokeOpacity=alt.when("datum.place == pointed")
            .then(alt.value(1))
            .otherwise(alt.value(0))
        ),
        data=alt.NamedData("rows"),
    )
    panels = (
        panel.facet(
            alt.Facet(
                "place:O",
                title=None,
                header=alt.Header(labelExpr="''", labelFontSize=0, labelPadding=0),
            ),
            spacing={"row": 14, "column": 20},
        )
        .transform_calculate(z="sequence(-3.5, 3.6, 0.125)")
        .transform_flatten(["z"])
        .transform_calculate(
            **{f"{n}_points": f"datum.{n} + datum.z * datum.{n}_spread" for n in names},
            **{f"{n}_density": f"densityNormal(datum.z) / datum.{n}_spread" for n in names},
        )
    )
    values: dict[str, Any] = {"span": [-1, 1], "peak": 1, "room": 100, "pointed": -1}
    return panels.add_params(*(alt.param(name, value) for name, value in values.items()))


def calibration() -> Any:
    share, ticks = alt.Scale(domain=[0, 1]), [0, 0.25, 0.5, 0.75, 1]
    across = alt.Axis(title="Forecast for the home side", format="%", values=ticks)
    up = alt.Axis(title="Its share of the wins", format="%", values=ticks)
    bands = _chart().encode(x=alt.X("predicted:Q", scale=share, axis=across))
    ideal = alt.Chart(alt.sequence(0, 2, as_="predicted")).encode(x="predicted:Q", y="predicted:Q")
    return _layers(
        ideal.mark_line(color=FAINT, strokeDash=[4, 4], strokeWidth=1.5),
        bands.mark_rule(color=COOL, strokeWidth=6, opacity=0.28).encode(y="low:Q", y2="high:Q"),
        bands.mark_circle(size=72, opacity=1).encode(
            y=alt.Y("observed:Q", scale=share, axis=up),
            color=alt.when("datum.place == pointed")
            .then(alt.value(WARM))
            .otherwise(alt.value(COOL)),
        ),
        pointed=-1,
    )


if __name__ == "__main__":
    print(json.dumps(specifications(), sort_keys=True))
