"""Gaussian kernel sums in a few dimensions, by binning and the FFT.

The bandwidth is 1, and each column of z and of t is a point.
"""

from functools import reduce
from itertools import product

import numpy as np
from scipy import fft, ndimage

from .inputs import Array
from .kernels import GAUSSIAN
from .rows import CHUNK, chunks

NODES = 8  # Lattice nodes to a bandwidth. Each axis errs by under 3e-5 of the peak.
MARGIN = 6  # Bandwidths of empty lattice on each side of the data.


def worth_binning(sides: Array, n: int, m: int) -> bool:
    """Compare a lattice's rough cost with that of n rows' terms at m points."""
    log_nodes = np.log(NODES * (sides + 2 * MARGIN)).sum()
    if log_nodes > np.log(2**22):
        return False
    if sides.max() > 10 * MARGIN and np.exp(log_nodes) > 16 * (n + m):
        return False  # Wide and mostly empty: its halves will fit their data better.
    within_reach = np.minimum(1, 2 * GAUSSIAN.reach / (1 + sides)).prod()
    return 4 * np.exp(log_nodes) + 4 ** len(sides) * (n + m) < n * m * within_reach


def binned_sums(z: Array, t: Array, w: Array) -> Array:
    """Σ w φ(z − t), for a vector of weights or for each column of a matrix of them.

    Linear binning would need over 50 nodes to a bandwidth on every axis. Sharing each
    observation among three nodes, by a quadratic B-spline, needs only 8.
    """
    if w.ndim > 1:
        return np.column_stack([binned_sums(z, t, column) for column in w.T])
    origin, d = z.min(axis=1, keepdims=True) - MARGIN, len(z)
    needed = NODES * (z.max(axis=1) + MARGIN - origin.ravel())
    shape = [fft.next_fast_len(int(size) + 1, real=True) for size in needed]
    strides = np.cumprod([1.0, *shape[:0:-1]])[::-1]
    bins = np.zeros(np.prod(shape))
    for rows in chunks(len(w), CHUNK // d):
        u = z[:, rows] - (origin + 0.5 / NODES)
        u *= NODES
        first = np.floor(u)
        u -= first
        node = (strides @ first).astype(np.intp)
        below, above = (1 - u) ** 2, u**2
        shares = [below, 2 - below - above, above]  # On each axis they sum to 2.
        for share in shares:
            share[0] *= w[rows]
        for steps in product(range(3), repeat=d):
            share = reduce(np.multiply, [shares[s][j] for j, s in enumerate(steps)])
            np.add.at(bins[int(strides @ steps) :], node, share)
    # Binning smooths with variance 1/4 and the cubic spline that reads the lattice
    # with variance 1/3, so the convolution supplies only the rest of NODES².
    smooth = _blurred(bins.reshape(shape), sd=(NODES**2 - 1 / 4 - 1 / 3) ** 0.5)
    sums = ndimage.map_coordinates(smooth, NODES * (t - origin), prefilter=False)
    return (NODES / 2) ** d * sums


def _blurred(bins: Array, sd: float) -> Array:
    """Convolve in place with a Gaussian of this sd, in nodes, by the FFT."""
    size, other_axes = bins.shape[-1], range(bins.ndim - 1)
    # Its transform is a Gaussian too, which wipes out the frequencies beyond these.
    kept = 1 + int(GAUSSIAN.reach * size / (2 * np.pi * sd))
    spectrum = fft.fftn(np.fft.rfft(bins)[..., :kept], axes=other_axes)
    ndimage.fourier_gaussian(spectrum, sd, size, output=spectrum)
    spectrum = fft.ifftn(spectrum, axes=other_axes, overwrite_x=True)
    return np.fft.irfft(spectrum, size, out=bins)
