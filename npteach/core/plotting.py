"""Axes for the estimates to draw on. Matplotlib loads only when one does."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes
else:
    Axes = Any


def labelled_axes(ax: Axes | None, xlabel: str, ylabel: str) -> Axes:
    """Return ``ax``, or the current axes, with labels where it has none yet."""
    import matplotlib.pyplot as plt

    ax = ax or plt.gca()
    for axis, text in [(ax.xaxis, xlabel), (ax.yaxis, ylabel)]:
        if not axis.get_label_text():
            axis.set_label_text(literal(text))
    return ax


def literal(name: Any) -> str:
    """A name as text, since "$ per $100" is not mathematics."""
    return str(name).replace("$", r"\$")


def note(ax: Axes, text: str) -> None:
    """Say something small in the top corner."""
    ax.text(1, 1, text, transform=ax.transAxes, ha="right", va="top", size=8)


def panels(
    titles: int | Iterable[str],
    columns: int | None = None,
    *,
    share: bool | str = True,
    height: float | None = None,
) -> list[Axes]:
    """A figure with one panel for each title, or with that many untitled panels.

    Up to three panels make one row; four make two by two; more go three to a row.
    ``share`` says which scales they have in common: True, "x", "y" or False.
    ``height`` is that of one row, in inches.
    """
    import matplotlib.pyplot as plt

    names = [""] * titles if isinstance(titles, int) else list(titles)
    columns = columns or (2 if len(names) == 4 else min(len(names), 3))
    rows = -(-len(names) // columns)
    height = height or (2.2 if rows > 1 else 3.3 if columns == 1 else 3.0)
    sharex, sharey = share in (True, "x"), share in (True, "y")
    size = (7 if columns == 1 else 8, rows * height)
    _, grid = plt.subplots(
        rows,
        columns,
        sharex=sharex,
        sharey=sharey,
        figsize=size,
        squeeze=False,
        layout="constrained",
    )
    axes = list(grid.flat)
    for i, (ax, name) in enumerate(zip(axes, names)):
        ax.set_title(name)
        lowest = i + columns >= len(names)  # A shared axis is labelled once.
        ax.xaxis.label.set_visible(lowest or not sharex)
        ax.yaxis.label.set_visible(i % columns == 0 or not sharey)
        ax.tick_params(labelbottom=lowest or not sharex)
    for ax in axes[len(names) :]:
        ax.remove()
    return axes[: len(names)]
