"""Pictures of an additive model's components."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.estimate import bulk
from ..core.inputs import Array
from ..core.plotting import Axes, labelled_axes, literal, note
from .columns import evaluate, labels_of
from .model import axes_for
from .terms import Term

GREY: dict[str, Any] = {"color": "0.55", "linestyle": "none", "alpha": 0.6}


def draw_terms(model: Any, ax: Any, style: dict[str, Any]) -> list[Axes]:
    """Draw every term, on a pair of axes each."""
    terms = model.design.terms
    axes = axes_for(len(terms), ax)
    for i, term in enumerate(terms):
        if ax is None and term.surface:
            # The panels share a scale of effects, which a map cannot.
            figure: Any = axes[i].figure
            place = axes[i].get_subplotspec()
            axes[i].remove()
            axes[i] = figure.add_subplot(place)
        draw_term(model, term, axes[i], style).tick_params(labelleft=True)
    return axes


def draw_term(model: Any, term: Term, ax: Axes | None, style: dict[str, Any]) -> Axes:
    """Draw one term: a map of a surface, a bar for each level, or else a curve."""
    style, values = {"color": "C0"} | style, model.design.columns[term.name]
    rows = np.linspace(0, len(values) - 1, min(len(values), 3000)).astype(int)
    rows = rows[values[rows, -1] > 0] if term.by else rows
    if term.surface:
        return _map(model, term, values[rows], ax, style["color"])
    two_values = values.shape[1] == 1 and len(np.unique(values)) == 2
    draw = _levels if term.name in model.design.levels or two_values else _curve
    return draw(model, term, rows, ax, style)


def _axes(model: Any, ax: Axes | None, xlabel: str, x: Array, partial: Array) -> Axes:
    """Labelled axes with the partial residuals, which on a link's scale say little."""
    links = {"binomial": "log odds of ", "poisson": "log "}
    link = links.get(model._fit.family.name, "")
    ax = labelled_axes(ax, xlabel, f"effect on {link}{model.design.response}")
    # The more points there are, the finer they are drawn, so that the fit shows.
    size, edge = np.clip(80 / (len(x) or 1) ** 0.5, 2.5, 6), float(len(x) < 70)
    if not link:
        ax.plot(x, partial, ".", markersize=size, markeredgewidth=edge, **GREY)
    return ax


def _levels(
    model: Any, term: Term, rows: Array, ax: Axes | None, style: dict[str, Any]
) -> Axes:
    """An error bar for each level, over the partial residuals of these rows."""
    design, name = model.design, term.name
    if name in design.levels:
        plain = name in design.data
        labels = design.data[name] if plain else evaluate(name, design.data, {})
        levels = design.levels[name]
        x = pd.Index(levels).get_indexer(labels_of(labels))
    else:
        ends, x = np.unique(design.columns[name][:, 0], return_inverse=True)
        levels = [f"{end:g}" for end in ends]
    seen, first = np.unique(x, return_index=True)
    bars = model.component(name, design.data.iloc[first], level=0.95)
    # Spread a level's points sideways, by the golden ratio, so that all show.
    jittered = x[rows] + 0.4 * (rows * 0.618034 % 1 - 0.5)
    partial = model._effect(name, design.columns[name]) + model.residuals
    ax = _axes(model, ax, name, jittered, partial[rows])
    ax.errorbar(
        seen, bars.effect, bars.upper - bars.effect, fmt="o", capsize=4, **style
    )
    ticks = seen[:: 1 + len(seen) // 13]
    ax.set_xticks(ticks, [literal(levels[i]) for i in ticks])
    return ax


def _curve(
    model: Any, term: Term, rows: Array, ax: Axes | None, style: dict[str, Any]
) -> Axes:
    """A curve and its band, over the partial residuals and a rug of these rows."""
    design, name = model.design, term.name
    effect = model._effect(name, design.columns[name])
    if len(term.labels) == 1:
        x, xlabel = design.columns[name][:, 0], term.labels[0]
        xlabel += f", for {term.by} = {term.level}" if term.by else ""
        t = at = np.linspace(*bulk(x[rows] if term.by else x, detail=0), 300)
    else:  # Several columns: follow their one variable, or else the effect itself.
        source = design.data[term.variables[0]]
        single = len(set(term.variables)) == 1 and source.dtype == float
        x, xlabel = (source.to_numpy(), source.name) if single else (effect, name)
        order = rows[np.argsort(x[rows])]
        t, at = x[order], design.data.iloc[order]
    curve = model.component(name, at, level=0.95)
    rows = rows[(x[rows] >= t[0]) & (x[rows] <= t[-1])]
    ax = _axes(model, ax, xlabel, x[rows], (effect + model.residuals)[rows])
    foot = np.full(len(rows), 0.02)
    ax.plot(x[rows], foot, "|", transform=ax.get_xaxis_transform(), **GREY)
    band = curve.lower, curve.upper
    ax.fill_between(t, *band, color=style["color"], alpha=0.2, linewidth=0, zorder=2)
    ax.plot(t, curve.effect, **style)
    if len(rows) < len(x) and not (term.by or model._fit.family.likelihood):
        note(ax, f"{len(rows):,} of {len(x):,} points shown")
    return ax


def _map(model: Any, term: Term, shown: Array, ax: Axes | None, colour: Any) -> Axes:
    """Contours of a surface, with the data that hold it up."""
    a, b = (
        np.linspace(*bulk(x, detail=0), 60) for x in model.design.columns[term.name].T
    )
    effect = model.component(term.name, np.stack(np.meshgrid(a, b), axis=-1)).effect
    ax = labelled_axes(ax, *term.labels)
    ax.plot(*shown.T, ".", markersize=3, **GREY)
    contours = ax.contour(a, b, effect.to_numpy().reshape(60, 60), colors=[colour])
    ax.clabel(contours, fmt="%g")
    ax.set(xlim=a[[0, -1]], ylim=b[[0, -1]])
    return ax
