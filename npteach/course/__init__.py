"""What the notebooks need: one figure style, sliders, and the running example."""

from ..core.plotting import panels
from .example import running_example
from .figures import DATA, TRUTH, points, rug, setup
from .sliders import explore

__all__ = [
    "DATA",
    "TRUTH",
    "explore",
    "panels",
    "points",
    "rug",
    "running_example",
    "setup",
]
