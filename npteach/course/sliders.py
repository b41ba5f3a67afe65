"""Sliders that redraw a figure."""

import gc
import inspect
import os
from base64 import b64encode
from collections.abc import Callable, Iterable
from html import escape
from string import Template
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display

from .description import describe
from .figures import png

HINT = "Run this cell to choose {}, after all those above it: use Run > Run All Cells."

# A saved widget outlives its kernel, and JupyterLab then shows an error in its place.
# So a still follows each widget, and these rules show whichever of the two is of use.
STILL = Template("""<style>
.jp-OutputArea-child:has(.npteach-slider:not(.jupyter-widgets-disconnected))
  + :has(.npteach-still),
.jp-OutputArea-child:not(:has(.npteach-slider:not(.jupyter-widgets-disconnected))
  ):has(+ * .npteach-still) { display: none !important; }
.jp-OutputArea .npteach-still > div { display: block !important; }
</style>
<div class="npteach-still"><p>$hint</p><div style="display: none">$picture</div></div>
""")


def explore(draw: Callable[..., Any], **choices: Iterable[Any]) -> None:
    """Show a control for each keyword, and redraw the figure when one moves.

    ``draw`` takes those keywords and makes one figure. Each control starts at the
    choice nearest to ``draw``'s default for it, or else in the middle. Numbers get a
    slider, and text a menu. For example::

        def draw(h=0.5):
            npt.kde(sample, h).plot()

        explore(draw, h=np.geomspace(0.1, 3, 15))
    """
    options = {name: list(values) for name, values in choices.items()}
    controls = controls_for(draw, options)

    def chosen() -> dict[str, Any]:
        return {name: options[name][c.index] for name, c in controls.items()}

    def picture(drawn: dict[str, Any]) -> str:
        # The values travel with the image, so it never stands under other ones.
        values = ", ".join(f"{name} = {c.label}" for name, c in controls.items())
        return (
            f"<div>{escape(values)}</div>"
            f'<img src="data:image/png;base64,{b64encode(drawn["image/png"]).decode()}"'
            f' alt="{escape(drawn["text/plain"])}" style="max-width: 100%">'
        )

    def redraw(_: Any) -> None:
        try:
            figure.value = picture(frame(draw, chosen()))
        except Exception as error:  # The old picture would be a wrong one.
            figure.value = escape(f"Cannot draw this: {error!r}")

    # These are drawn outside the widget machinery, which would swallow an error.
    first = frame(draw, chosen())
    if os.environ.get("NPTEACH_MODE") == "test":
        for name, values in options.items():
            for end in (
                values if isinstance(values[0], str) else values[:1] + values[-1:]
            ):
                frame(draw, chosen() | {name: end})

    hint = HINT.format(" and ".join(options))
    if "NPTEACH_MODE" in os.environ:  # These outputs are stored, for other kernels.
        display({"text/plain": hint}, first, raw=True)
        return
    # A sweep for garbage through every loaded library would stall some redraws.
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    # The picture is part of the widget, which a reloaded page gets from the kernel.
    figure = ipywidgets.HTML(picture(first))
    box = ipywidgets.VBox([*controls.values(), figure]).add_class("npteach-slider")
    for control in controls.values():
        control.observe(redraw, "index")
    still = STILL.substitute(hint=escape(hint), picture=figure.value)
    display(box._repr_mimebundle_() | first, {"text/html": still}, raw=True)


def controls_for(
    draw: Callable[..., Any], options: dict[str, list[Any]]
) -> dict[str, ipywidgets.Widget]:
    """A slider or a menu for each list of options, set to draw's default."""
    parameters = inspect.signature(draw).parameters
    return {
        name: _control(name, values, getattr(parameters.get(name), "default", None))
        for name, values in options.items()
    }


def _control(name: str, values: list[Any], default: Any) -> ipywidgets.Widget:
    if not values:
        raise ValueError(f"{name} needs at least one value to choose from.")
    look = {"description": name, "style": {"description_width": "initial"}}
    if isinstance(values[0], str):
        start = values.index(default) if default in values else 0
        return ipywidgets.Dropdown(options=values, index=start, **look)
    start = len(values) // 2
    if isinstance(default, int | float | np.number):
        start = int(np.abs(np.subtract(values, default, dtype=float)).argmin())
    labels = [(f"{v:.3g}" if abs(v) < 1000 else f"{v:,.0f}", v) for v in values]
    return ipywidgets.SelectionSlider(
        options=labels, index=start, readout=False, layout={"width": "26em"}, **look
    )


def frame(draw: Callable[..., Any], settings: dict[str, Any]) -> dict[str, Any]:
    """Call draw, and return its figure as an image and a description."""
    before = set(plt.get_fignums())
    try:
        with plt.ioff():
            plt.figure()  # In case draw uses the current axes.
            draw(**settings)
        return {"image/png": png(plt.gcf()), "text/plain": describe(plt.gcf())}
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
