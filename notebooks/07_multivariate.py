# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # 7. Several variables and the curse of dimensionality
#
# Old Faithful has just erupted for two minutes. How long must we wait for the next eruption? Our data give the length of 272 eruptions and the wait that followed each, and we know how to estimate the density of either. But those two curves cannot answer the question. Shuffle the waits, so that each is paired with the wrong eruption, and neither curve changes at all.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import ndimage, optimize, special, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(7)
geyser = npt.datasets.faithful()
X = geyser.to_numpy()


# %% jupyter={"source_hidden": true}
# Plot the data, as recorded and shuffled.
def scatter(data, ax):
    points(data[:, 0], data[:, 1], ax).set(xlim=(0.3, 6.3), ylim=(30, 110))
    ax.set(xlabel="eruption length (minutes)", ylabel="wait (minutes)")


left, right = panels(["As recorded", "With the waits shuffled"])
scatter(X, left)
scatter(np.column_stack([X[:, 0], rng.permutation(X[:, 1])]), right)
plt.show()


# %% [markdown]
# **Figure 7.1.** Old Faithful's eruptions and the waits that followed them. Shuffling the waits changes neither variable's distribution, but turns two groups into four.
#
# The real geyser follows a short eruption with a short wait, and a long one with a long wait. What tells the two panels apart is the **joint density**, a surface over the plane whose volume above any region is that region's probability.
#
# By the end of this chapter you will be able to
#
# - estimate a joint density, and choose its bandwidth matrix;
# - draw highest-density regions, and forecast from a conditional density;
# - derive the rate $n^{-4/(d+4)}$ for $d$ variables, and explain why it limits us to a few.
#
# You need the kernel estimate of [chapter 3](03_kernel_density.ipynb), its bias and variance from [chapter 4](04_mise.ipynb) and cross-validation from [chapter 5](05_cross_validation.ipynb), with determinants, covariance matrices and partial derivatives. Allow about two hours, and as long again for the problems.
#
# ## Kernels in several dimensions
#
# Each observation $X_i$ is now a column of $d$ numbers, and so is the point $x$. We write $v^\top$ for a transpose (many books use a prime), so $v^\top v$ is the squared length of $v$. The idea is unchanged: put a bump on each observation and average. The kernel $K$ is a symmetric density in $d$ dimensions, and there are two ways to make one from a kernel $k$ of chapter 3.
#
# A **product kernel** multiplies one copy for each coordinate, $K(v) = k(v_1)\cdots k(v_d)$. Its integral is a product of $d$ ones. A **radial kernel** spins the shape of $k$ round the origin, so that it depends only on the distance $\sqrt{v^\top v}$. The Gaussian kernel is both at once, because multiplying exponentials adds their exponents:
#
# $$
# K(v) = \varphi(v_1)\cdots\varphi(v_d) = (2\pi)^{-d/2}\exp\!\left(-\tfrac12v^\top v\right). \tag{7.1}
# $$
#
# Spinning Epanechnikov's parabola gives a dome, $1 - v^\top v$, over the unit ball $v^\top v \le 1$. To scale it we need its integral. The unit ball has volume $c_d = \pi^{d/2}/\Gamma(d/2 + 1)$, where $\Gamma$ is the gamma function. That is $2$, $\pi$ and $4\pi/3$ for $d = 1, 2, 3$. A ball of radius $r$ has volume $c_dr^d$, so a thin shell has volume $d\,c_dr^{d-1}$ times its thickness. Adding up the shells,
#
# $$
# \int_0^1 (1 - r^2)\,d\,c_d\,r^{d-1}\,\mathrm{d}r = c_d\left(1 - \frac{d}{d + 2}\right) = \frac{2c_d}{d + 2}.
# $$
#
# So the **radial Epanechnikov kernel** is
#
# $$
# K(v) = \frac{d + 2}{2c_d}\,(1 - v^\top v) \quad\text{for } v^\top v \le 1, \text{ and 0 elsewhere.} \tag{7.2}
# $$
#
# In the code, the last axis of the array `v` holds the $d$ coordinates.


# %%
def gaussian(v):
    d = v.shape[-1]
    return (2 * np.pi) ** (-d / 2) * np.exp(-np.sum(v**2, axis=-1) / 2)


def product(v):
    return np.prod(npt.KERNELS["epanechnikov"](v), axis=-1)


def radial(v):
    d = v.shape[-1]
    c_d = np.pi ** (d / 2) / special.gamma(d / 2 + 1)
    return (d + 2) / (2 * c_d) * np.maximum(1 - np.sum(v**2, axis=-1), 0)


# %% jupyter={"source_hidden": true}
# Draw the three kernels, and check that each has volume 1.
side = np.linspace(-4, 4, 201)  # Steps of 0.04.
plane = np.stack(np.meshgrid(side, side), axis=-1)

titles = ["Gaussian", "product Epanechnikov", "radial Epanechnikov"]
for ax, K in zip(panels(titles), [gaussian, product, radial]):
    assert abs(K(plane).sum() * 0.04**2 - 1) < 1e-3
    ax.contourf(side, side, K(plane), K(plane).max() * np.linspace(0.01, 1, 9))
    ax.set(xlabel="$v_1$", ylabel="$v_2$", xlim=(-3.3, 3.3), ylim=(-3.3, 3.3), aspect=1)
plt.show()


# %% [markdown]
# **Figure 7.2.** Three kernels in the plane, each of volume 1 and shaded relative to its own peak.
#
# The product kernel stands on a square, reaching $\sqrt5$ along each axis, and the radial one on a disc of radius 1, so the same bandwidth smooths far less with the radial kernel. As in chapter 3, the shape matters little once the widths are matched, so we shall mostly use the Gaussian.
#
# ### The bandwidth matrix
#
# In one dimension a bump can only be stretched. In the plane it can be stretched by a different amount in each direction, and tilted. A $d \times d$ **bandwidth matrix** $H$ does all of this. If $V$ is a draw from $K$, the bump on $X_i$ is the density of $X_i + HV$. The map $v \mapsto Hv$ multiplies volumes by $\det H$, which we take to be positive, so that is what we must divide by:
#
# $$
# \hat f(x) = \frac{1}{n\det H}\sum_{i=1}^n K\!\left(H^{-1}(X_i - x)\right). \tag{7.3}
# $$
#
# With $d = 1$ this is (3.1). With the Gaussian kernel, $V$ has the identity matrix $I$ as its covariance, so each bump is a normal density with covariance matrix $HH^\top$. We may use a multiple of $I$, a diagonal matrix or a full one.


# %%
def kde(x, data, H, K=gaussian):
    v = (data[:, None] - x) @ np.linalg.inv(H).T  # Observations × points × d.
    return K(v).mean(axis=0) / np.linalg.det(H)


# %% jupyter={"source_hidden": true}
# Draw the estimate from five points with each kind of matrix.
five = np.array([[-2.2, -2.0], [-1.2, -0.8], [0.2, 0.0], [2.2, 1.9], [1.8, -2.2]])
matrices = {
    "One h: H = hI": 0.45 * np.eye(2),
    "Diagonal H": np.diag([0.7, 0.3]),
    "Full H": np.array([[0.55, 0.32], [0.32, 0.55]]),
}
for ax, H in zip(panels(matrices), matrices.values()):
    values = kde(plane.reshape(-1, 2), five, H).reshape(201, 201)
    ax.contourf(side, side, values, np.linspace(0.01, 0.17, 9), extend="max")
    points(*five.T, ax, color="0.75", alpha=1)
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect=1)
plt.show()

# %% [markdown]
# **Figure 7.3.** Estimates from the same five observations with three kinds of bandwidth matrix.
#
# The lone point at the lower right shows the bump itself: a circle, an ellipse along the axes, a tilted ellipse. Only the tilted bumps join the other four points into a ridge.
#
# One $h$ makes sense only if the variables have the same units and a similar spread. The geyser's do not: the waits spread twelve times as widely as the eruptions. A diagonal $H$, with a bandwidth $h_j$ for each variable, is the least that real data need.
#
# The package takes a number, a vector of the $h_j$, or a matrix. Its values agree with (7.3), and with statsmodels and SciPy.

# %%
f_hat = npt.multivariate_kde(geyser, bandwidth=[0.2, 4])
by_formula = kde(np.array([[2, 55]]), X, np.diag([0.2, 4]))[0]
print(f"at (2, 55): {by_formula:.5f} by (7.3), {f_hat([2, 55]):.5f} by the package")

# %% jupyter={"source_hidden": true}
# Check the package against (7.3), statsmodels and SciPy.
H = np.array([[0.2, 0.0], [1.5, 4.0]])
for K, options in [
    (gaussian, {}),
    (product, {"kernel": "epanechnikov"}),
    (radial, {"kernel": "epanechnikov", "radial": True}),
]:
    assert np.allclose(kde(X, X, H, K), npt.multivariate_kde(X, H, **options)(X))

with warnings.catch_warnings(action="ignore", category=FutureWarning):
    # It warns of a change to its random numbers, of which we use none.
    by_statsmodels = sm.nonparametric.KDEMultivariate(X, "cc", bw=[0.2, 4])
assert np.allclose(by_statsmodels.pdf(X), kde(X, X, np.diag([0.2, 4])))

by_scipy = stats.gaussian_kde(X.T, bw_method=0.3)
assert np.allclose(by_scipy(X.T), kde(X, X, 0.3 * np.linalg.cholesky(np.cov(X.T))))

# %% [markdown]
# > **Note.** statsmodels uses a diagonal $H$. SciPy always tilts its bumps, making $HH^\top$ a multiple of the data's covariance matrix; `np.linalg.cholesky` finds an $H$ with a given $HH^\top$. R's `ks` package, like many papers, gives the name $H$ to our $HH^\top$.
#
# ## Highest-density regions
#
# A contour labelled "density 0.009" tells a reader little. It is more use to draw the contour that encloses, say, half of the probability. Many regions hold half, so we take the densest places first. The **highest-density region** of probability $p$ is $A = \{x : f(x) \ge c\}$, with the height $c$ chosen to make $\int_A f = p$.
#
# > **Proposition 7.1 (Smallest region).** Let $f$ be a density, and let $A = \{x : f(x) \ge c\}$, with $c > 0$, have probability $p$. Any region $B$ with probability at least $p$ has at least the volume of $A$.
#
# *Proof.* Write $|A|$ for volume. The function $f - c$ is non-negative on $A$ and negative elsewhere, so no region gives it a greater integral than $A$ does. Thus $p - c|A| \ge \int_B f - c|B| \ge p - c|B|$, which gives $|B| \ge |A|$. ∎
#
# We use $\hat f$ for $f$, and can find $c$ with no integral. Let $T$ be a draw from $\hat f$. It falls in the region exactly when $\hat f(T) \ge c$, so
#
# $$
# p = P\{\hat f(T) \ge c\}, \qquad\text{and } c \text{ is the } 1 - p \text{ quantile of } \hat f(T). \tag{7.4}
# $$
#
# We draw $T$ as in chapter 3, as data plus noise. The package's `f_hat.levels(p)` does the same, and `f_hat.plot()` draws the contours.

# %%
T = rng.choice(X, 20_000) + rng.normal(size=(20_000, 2)) @ f_hat.bandwidth.T
p = np.array([0.25, 0.5, 0.75, 0.95])
by_hand = np.quantile(f_hat(T), 1 - p)

# %% jupyter={"source_hidden": true}
# Check the heights by a sum over a grid, and count the data in each region.
assert np.allclose(by_hand, f_hat.levels(p), rtol=0.06)

(lengths, waits), values = f_hat.grid(200)
masses = values * (lengths[1] - lengths[0]) * (waits[1] - waits[0])
held = [masses[values >= c].sum() for c in by_hand]
assert np.allclose(held, p, atol=0.015)

inside = [np.mean(f_hat(X) >= c) for c in by_hand]
columns = {"p": p, "c": by_hand, "probability inside": held, "data inside": inside}
pd.DataFrame(columns).round(4).round({"probability inside": 2, "data inside": 2})


# %% jupyter={"source_hidden": true}
# Shade the highest-density regions.
def shade(f, p, ax):
    """Shade the regions of the probabilities p, and return their numbers of pieces."""
    axes, values = f.grid(150)
    heights = f.levels(p)
    colours = plt.cm.Blues(np.linspace(0.65, 0.2, len(p)))
    ax.contourf(*axes, values.T, [*heights[::-1], 1], colors=colours[::-1])
    for share, colour in zip(p, colours):
        ax.fill([], [], color=colour, label=f"{share:.0%}")
    points(*X.T, ax, color="0.25", markersize=2).set(xlim=(0.7, 6), ylim=(33, 106))
    ax.set(xlabel="eruption length (minutes)", ylabel="wait (minutes)")
    return [ndimage.label(values >= c)[1] for c in heights]


ax = panels(1, height=4.5)[0]
assert shade(f_hat, p, ax)[:3] == [2, 2, 2]
ax.legend(title="probability", loc="lower right")
plt.show()

# %% [markdown]
# **Figure 7.4.** Highest-density regions of the geyser's estimated density, with bandwidths of 0.2 and 4 minutes. Each region includes the darker ones.
#
# The regions come in two pieces, as no ellipse from a fitted normal could. In the table, each holds more of the data than its label says. The label is a probability under $\hat f$, which is more spread out than the data, and each observation also sits on top of its own bump.
#
# We chose those bandwidths by eye. To do better we need the error.
#
# ## Bias and variance in $d$ dimensions
#
# Take $H = hI$, as we may after putting the variables on one scale, so that $\det H = h^d$. For product and radial kernels, symmetry gives $\int v_jK = 0$ and $\int v_jv_lK = 0$ for $j \ne l$. Write $\kappa_2 = \int v_j^2K$ and $\kappa_1 = \int K^2$, and let subscripts on $f$ denote partial derivatives. The **Laplacian** $\nabla^2f = \sum_j f_{jj}$ adds up the curvatures along the axes.
#
# > **Theorem 7.2 (Bias and variance).** Let the $X_i$ be independent draws from a bounded density $f$ whose second partial derivatives are bounded and continuous. Let $K$ be a bounded product or radial kernel with finite $\kappa_2$, and let $H = hI$. At each $x$, as $h \to 0$,
# >
# > $$
# > \begin{aligned}
# > \operatorname{bias}\hat f(x) &= \tfrac12h^2\kappa_2\nabla^2f(x) + o(h^2), \\
# > \operatorname{Var}\hat f(x) &= \frac{\kappa_1f(x) + o(1)}{nh^d}.
# > \end{aligned}
# > $$
#
# *Proof.* The $n$ terms of (7.3) have one mean. Substitute $y = x + hv$, so that $dy = h^d\,dv$, and expand $f$ by Taylor's theorem:
#
# $$
# \begin{aligned}
# \operatorname{E}\hat f(x) &= \int \frac{1}{h^d}K\!\left(\frac{y - x}{h}\right)f(y)\,dy = \int K(v)f(x + hv)\,dv \\
# &= \int K(v)\Big\{f(x) + h\sum_j v_jf_j(x) \\
# &\qquad\qquad + \frac{h^2}{2}\sum_{j,l}v_jv_lf_{jl}(x)\Big\}dv + o(h^2) \\
# &= f(x) + \tfrac12h^2\kappa_2\,\nabla^2f(x) + o(h^2).
# \end{aligned} \tag{7.5}
# $$
#
# The last line uses symmetry. Taylor's remainder, divided by $h^2$, tends to zero at each $v$ and is at most a multiple of $v^\top v$, so dominated convergence makes its integral $o(h^2)$. For the variance, use independence and the same substitution:
#
# $$
# \begin{aligned}
# \operatorname{Var}\hat f(x) &= \frac1n\left\{\int \frac{1}{h^{2d}}K\!\left(\frac{y - x}{h}\right)^2f(y)\,dy - (\operatorname{E}\hat f(x))^2\right\} \\
# &= \frac{1}{nh^d}\int K(v)^2f(x + hv)\,dv - \frac{(\operatorname{E}\hat f(x))^2}{n} \\
# &= \frac{\kappa_1f(x) + o(1)}{nh^d},
# \end{aligned} \tag{7.6}
# $$
#
# because $f$ is bounded and continuous. ∎
#
# The bias is of order $h^2$, as on a line. The dimension enters through the variance, since the number of observations under a bump is proportional to $nh^d$. Halve $h$ on a line and you keep half of your neighbours; in five dimensions you keep one in 32. Now square the bias, add the variance and integrate over $x$, using $\int f = 1$ and writing $R(g) = \int g^2$ as before:
#
# $$
# \text{AMISE}(h) = \tfrac14h^4\kappa_2^2R(\nabla^2f) + \frac{\kappa_1}{nh^d}. \tag{7.7}
# $$
#
# We quote, without proof, that the remainders stay negligible after integration if the second derivatives are also square-integrable.
#
# > **Corollary 7.3 (Optimal bandwidth and rate).** If also $0 < R(\nabla^2f) < \infty$, the AMISE is least at
# >
# > $$
# > \begin{aligned}
# > h^* &= \left\{\frac{d\,\kappa_1}{\kappa_2^2\,R(\nabla^2f)\,n}\right\}^{1/(d+4)}, \\
# > \text{and}\quad \text{AMISE}(h^*) &\propto n^{-4/(d+4)}.
# > \end{aligned} \tag{7.8}
# > $$
#
# *Proof.* The derivative of (7.7), $h^3\kappa_2^2R(\nabla^2f) - d\kappa_1/(nh^{d+1})$, increases through zero at $h^*$. There the second term of (7.7) is $4/d$ times the first, which is proportional to $h^4$. ∎
#
# ## Choosing $H$
#
# Two of the methods of chapter 5 carry straight over.
#
# The normal reference rule (5.2), or *normal rule* for short, pretends that $f$ is normal. Take it to be standard normal for now. Differentiating (7.1) twice gives $f_{jj} = (x_j^2 - 1)f$, so $\nabla^2f = (x^\top x - d)f$. Squaring (7.1) gives $f^2 = (2\pi)^{-d}e^{-x^\top x}$, which is $(4\pi)^{-d/2}$ times the density of $Z/\sqrt2$, where $Z$ is a vector of $d$ independent standard normals. Each $Z_j^2$ has mean 1 and variance $3 - 1 = 2$. Their sum $Z^\top Z$ therefore has mean $d$ and variance $2d$, so $\tfrac12Z^\top Z - d$ has mean $-d/2$ and variance $d/2$, and
#
# $$
# \begin{aligned}
# R(\nabla^2f) &= \int (x^\top x - d)^2f(x)^2\,dx \\
# &= (4\pi)^{-d/2}\operatorname{E}\left(\tfrac12Z^\top Z - d\right)^2 \\
# &= (4\pi)^{-d/2}\left(\frac d2 + \frac{d^2}{4}\right).
# \end{aligned}
# $$
#
# The Gaussian kernel is this same $f$, with $\kappa_1 = R(f) = (4\pi)^{-d/2}$ and $\kappa_2 = 1$, so (7.8) becomes
#
# $$
# h = \left\{\frac{4}{(d + 2)\,n}\right\}^{1/(d+4)}. \tag{7.9}
# $$
#
# To return to the data's units, either multiply by each variable's standard deviation, which gives a diagonal $H$, or set $HH^\top = h^2\hat\Sigma$, with $\hat\Sigma$ the sample covariance matrix, which gives a full one.
#
# Least-squares cross-validation minimises $\int\hat f^2 - \frac2n\sum_i\hat f_{-i}(X_i)$, as in (5.8), but over the entries of $H$. As in (5.7), $\int\hat f^2$ is an average over all pairs of observations of two bumps convolved, and two Gaussian bumps convolve to one with twice the covariance. So it is the mean, over the observations, of the estimate with bandwidth $\sqrt2H$. To leave $X_i$ out, take $n\hat f(X_i)$, subtract the height $K(0)/\det H$ of its own bump, and divide by $n - 1$.


# %%
def normal_rule(n, d):
    return (4 / ((d + 2) * n)) ** (1 / (d + 4))


def lscv(data, H):
    n, d = data.shape
    own = gaussian(np.zeros(d)) / np.linalg.det(H)
    left_out = (n * kde(data, data, H) - own) / (n - 1)
    return kde(data, data, np.sqrt(2) * H).mean() - 2 * left_out.mean()


# %% [markdown]
# Try the search by hand first. The slider keeps the bumps' standard deviations at 0.2 and 4 minutes, and tilts them by changing their correlation. A lower score is better. The data have a correlation of 0.9. Before you move the slider, predict: which tilt will score best?


# %% jupyter={"source_hidden": true}
# Draw the estimate, and one bump, at a given tilt.
def draw_tilt(correlation=0.9):
    H = np.array([[0.2, 0], [4 * correlation, 4 * np.sqrt(1 - correlation**2)]])
    axes, values = npt.multivariate_kde(X, H).grid(80)
    title = f"LSCV × 1000 = {1000 * lscv(X, H):.2f} (with no tilt, {untilted:.2f})"
    ax = panels([title], height=3.8)[0]
    ax.contourf(*axes, values.T, np.linspace(0.001, 0.045, 12), extend="max")
    angle = np.linspace(0, 2 * np.pi, 101)
    ax.plot(*([[1.3], [92]] + 2 * H @ [np.cos(angle), np.sin(angle)]), color="C1")
    scatter(X, ax)


untilted = 1000 * lscv(X, np.diag([0.2, 4]))
explore(draw_tilt, correlation=np.arange(-6, 7) * 0.15)

# %% [markdown]
# **Figure 7.5.** The estimate with tilted bumps, and its LSCV score. The orange ellipse shows one bump, out to two standard deviations. Copying the data's correlation of 0.9 scores worse than no tilt at all.
#
# <details><summary>Answer</summary>
#
# About 0.45, and it is barely better than no tilt. At 0.9 the score is *worse* than at 0: the bumps have become thin, and the edges of the estimate look combed. At $-0.9$, across the grain of the data, it is worse still. We shall see in a moment why 0.9 is too much.
#
# </details>
#
# ### The package's default
#
# The normal rule takes its scale from the standard deviation, which overstates the width of a density's features when there are groups or outliers. The default of `multivariate_kde`, `"auto"`, keeps (7.9) and changes the scale. For each variable it finds chapter 5's default bandwidth $\hat h_j$, and asks which normal density would have that as its best. For a sample of $m$, (5.2) says $\hat h_j = \{4/(3m)\}^{1/5}\sigma$, so the scale $\sigma = \hat h_j(3m/4)^{1/5}$ replaces the standard deviation.
#
# One variable alone reveals finer detail than the joint estimate can resolve. So $\hat h_j$ is computed, not from all $n$ values, but from $m = n^{5/(d+4)}$ evenly spaced quantiles, the number that makes $m^{-1/5} = n^{-1/(d+4)}$. With `full=True` the same is done along the principal axes of the standardised data: the perpendicular directions along which they are uncorrelated, which are the eigenvectors of their correlation matrix. This is a heuristic: it needs no search over matrices, but it sees only structure that shows along those axes.

# %%
n, d = X.shape
m = int(n ** (5 / (d + 4)))
quantiles = np.quantile(X, (np.arange(m) + 0.5) / m, axis=0, method="hazen")
scales = np.array([npt.kde(q).bandwidth for q in quantiles.T]) * (3 * m / 4) ** 0.2
print(f"scales {scales.round(1)}, in place of {X.std(axis=0, ddof=1).round(1)}")
print(f"bandwidths {(normal_rule(n, d) * scales).round(2)}")

# %% [markdown]
# Now compare the three methods, with and without a tilt.

# %%
fits = {
    f"{rule}, {shape}": npt.multivariate_kde(geyser, rule, full=shape == "full")
    for rule in ["normal", "auto", "lscv"]
    for shape in ["diagonal", "full"]
}
best = fits["lscv, diagonal"]

# %% jupyter={"source_hidden": true}
# Shade two regions of each estimate, and count their pieces.
figure, grid = plt.subplots(
    3, 2, figsize=(7.5, 7.5), sharex=True, sharey=True, layout="constrained"
)
pieces = {}
for ax, (name, f) in zip(grid.flat, fits.items()):
    pieces[name] = shade(f, [0.5, 0.95], ax)
    ax.set_title(name)
    ax.label_outer()
grid[0, 0].legend(title="probability", loc="lower right")
plt.show()
assert all(half == 2 for half, _ in pieces.values())
assert pieces["normal, diagonal"][1] == 1

# %% [markdown]
# **Figure 7.6.** The 50% and 95% highest-density regions under three bandwidth selectors, with a diagonal $H$ (left) and a full one (right). The normal rule oversmooths; the default and LSCV follow the two groups.
#
# As in one dimension, the normal rule mistakes the gap between the groups for spread, and its full version draws both groups out along the line that joins them. All six estimates split the 50% region in two. Whether the 95% region splits depends on the bandwidth, so we should make nothing of that.
#
# The table describes each bump and gives its score. All the scores come from the same serially correlated rows, so each one's excess over the diagonal LSCV fit's gets a paired standard error, by batch means as in chapter 4.


# %% jupyter={"source_hidden": true}
# Tabulate the bumps and their scores, and check the rules against the formulas.
def score_by_row(H):
    left_out = (n * kde(X, X, H) - gaussian(np.zeros(d)) / np.linalg.det(H)) / (n - 1)
    return 1000 * (kde(X, X, np.sqrt(2) * H) - 2 * left_out)


rows = {}
for name, f in fits.items():
    sd = np.sqrt(np.diag(f.covariance))  # f.covariance is HH′.
    excess = score_by_row(f.bandwidth) - score_by_row(best.bandwidth)
    # The score is a mean over pairs, in which each row counts twice.
    se = 2 * stats.sem(excess.reshape(16, 17).mean(axis=1))
    correlation, score = f.covariance[0, 1] / sd.prod(), 1000 * lscv(X, f.bandwidth)
    rows[name] = [*sd, correlation, score, excess.mean(), se]
    assert excess.mean() > 3 * se if "normal" in name else abs(excess.mean()) < 0.5

h = normal_rule(n, d)
assert np.allclose(fits["normal, diagonal"].bandwidth, h * np.diag(geyser.std()))
assert np.allclose(fits["normal, full"].covariance, h**2 * geyser.cov())
assert np.allclose(npt.multivariate_kde(X).bandwidth, h * np.diag(scales), rtol=0.01)
assert np.isclose(best.search.minimum, lscv(X, best.bandwidth), rtol=1e-3)
for nudge in [(0.9, 1), (1.1, 1), (1, 0.9), (1, 1.1)]:
    assert lscv(X, best.bandwidth) < lscv(X, best.bandwidth @ np.diag(nudge))

labels = ["sd, eruption", "sd, wait", "corr.", "LSCV × 1000", "excess", "se"]
pd.DataFrame(rows, index=labels).T.round(dict(zip(labels, [2, 1, 1, 1, 2, 2])))

# %% [markdown]
# The normal rule loses by several standard errors. The other four scores lie within half a unit of one another, although LSCV has the advantage of minimising this very score. But why does a tilt gain so little, when the data are so strongly correlated?

# %%
short = geyser.eruptions < 3
for name, part in [("all", geyser), ("short", geyser[short]), ("long", geyser[~short])]:
    print(f"correlation among {name} eruptions: {part.corr().iloc[0, 1]:.2f}")

# %% [markdown]
# The full normal rule copies the correlation of the whole sample, most of which comes from where the two groups lie. A bump should be shaped like the density *near it*, and within a group the correlation is only about a third. The default and LSCV both find a tilt of about that size without being told of any groups.
#
# A full $H$ helps most when the data lie along one narrow, slanting ridge, as on the exercise sheet. But it has $d(d + 1)/2$ entries to choose, against $d$, and LSCV was noisy enough with one. We keep the diagonal, cross-validated estimate.
#
# Chapter 5 told us to plot the criterion before trusting it, because these data are full of ties.

# %% jupyter={"source_hidden": true}
# Plot the criterion along each bandwidth.
chosen = np.diag(best.bandwidth)
multiples = np.geomspace(0.02, 5, 30)

for j, ax in enumerate(panels(["Varying $h_1$", "Varying $h_2$"], share="y")):
    trials = np.tile(chosen, (len(multiples), 1))
    trials[:, j] *= multiples
    scores = [1000 * lscv(X, np.diag(trial)) for trial in trials]
    assert scores[0] < 1000 * best.search.minimum
    ax.semilogx(trials[:, j], scores)
    ax.plot(chosen[j], 1000 * best.search.minimum, "o")
    ax.set(xlabel=f"bandwidth for {geyser.columns[j]} (minutes)", ylim=(-26, -12))
    ax.set(ylabel="LSCV × 1000")
plt.show()

# %% [markdown]
# **Figure 7.7.** LSCV as one bandwidth varies, with the other held at its chosen value. The choice (dot) is an interior minimum; ties send the score far lower at tiny bandwidths.
#
# Ties in *one* variable are enough to spoil the criterion: bumps squeezed flat along the lines of whole minutes predict the recorded waits very well, and say nothing about the geyser. As in chapter 5, the package takes the interior minimum. If you hand `lscv` to an optimiser yourself, start it near the normal rule and look at what comes back.
#
# Serial correlation does no more harm than in chapter 5: leaving out the four eruptions on either side of each observation as well hardly moves the choice.


# %% jupyter={"source_hidden": true}
# Cross-validate again, dropping every pair of rows that are close in time.
def lscv_apart(log_h):
    h = np.exp(log_h)
    convolved = gaussian(gaps / (np.sqrt(2) * h)).mean() / 2
    squared = gaussian(np.zeros(d)) / (2 * n) + (1 - 1 / n) * convolved
    return (squared - 2 * gaussian(gaps / h).mean()) / h.prod()


earlier, later = np.triu_indices(n, 5)
gaps = X[later] - X[earlier]
search = optimize.minimize(
    lscv_apart, np.log(chosen), method="Nelder-Mead", options={"xatol": 0.01}
)
apart = np.exp(search.x)
assert np.allclose(apart, chosen, rtol=0.15)

# %% [markdown]
# ## Marginal and conditional densities
#
# In this section $x$ and $X_i$ are single numbers again. Call the eruption's length $x$ and the wait $y$, with bandwidths $h_1$ and $h_2$. With a product kernel and a diagonal $H$, (7.3) reads $\hat f(x, y) = n^{-1}\sum_i k_{h_1}(X_i - x)\,k_{h_2}(Y_i - y)$. Integrating over $y$ turns each second factor into 1, so the **marginal density** of $x$ is just chapter 3's estimate from the $X_i$. The **conditional density** of $y$ given $x$ is the joint density divided by that marginal:
#
# $$
# \begin{aligned}
# \hat f(y \mid x) &= \frac{\hat f(x, y)}{\hat f(x)} = \sum_{i=1}^n W_i(x)\,k_{h_2}(Y_i - y), \\
# W_i(x) &= \frac{k_{h_1}(X_i - x)}{\sum_l k_{h_1}(X_l - x)}.
# \end{aligned} \tag{7.10}
# $$
#
# It is a kernel estimate from the waits, in which each counts according to how closely its eruption resembles ours. The weights $W_i(x)$ add up to 1.

# %%
h1, h2 = np.diag(best.bandwidth)
y = np.linspace(30, 110, 321)


def weights(x):
    closeness = stats.norm.pdf(X[:, 0], x, h1)
    return closeness / closeness.sum()


# %% jupyter={"source_hidden": true}
# Check (7.10), and the marginal, against the package.
by_formula = weights(2) @ stats.norm.pdf(X[:, [1]], y, h2)
assert np.allclose(by_formula, best.conditional(eruptions=2)(y))
assert np.allclose(best.marginal("waiting")(y), npt.kde(geyser.waiting, h2)(y))


# %% [markdown]
# How many eruptions does a slice rest on? A weighted mean of independent values with variance $\sigma^2$ has variance $\sigma^2\sum_i W_i^2$, the same as a plain mean of $1/\sum_i W_i^2$ of them. That is the **effective sample size**, or effective number of observations; for serially correlated rows it is only a guide. Before you move the slider, predict: after what length of eruption is the wait hardest to forecast? And where should you trust the curve least?


# %% jupyter={"source_hidden": true}
# Draw the conditional density beside the data that it rests on.
def draw(length=2.0):
    effective = 1 / np.sum(weights(length) ** 2)
    titles = [
        f"Effective number of eruptions: {effective:.0f}",
        "The wait that follows",
    ]
    left, right = panels(titles, share=False)
    scatter(X, left)
    left.axvspan(length - 2 * h1, length + 2 * h1, alpha=0.2)
    right.plot(y, best.conditional(eruptions=length)(y), label=f"after {length:g} min")
    right.plot(y, best.marginal("waiting")(y), linewidth=1, label="after any")
    right.set(xlabel="wait (minutes)", ylabel="density", ylim=(0, 0.14))
    right.legend(loc="upper center", ncols=2)


explore(draw, length=np.arange(1.5, 6.1, 0.25))


# %% [markdown]
# **Figure 7.8.** The conditional density of the wait (right) comes mostly from the eruptions within $2h_1$ of the given length (left, shaded). After a two-minute eruption, only the first mode of the marginal density remains.
#
# <details><summary>Answer</summary>
#
# Within the range of the data the curve is widest at about 3.5 minutes, between the two groups, though few eruptions support that. It deserves least trust wherever the band is nearly empty: a slice at 3 minutes rests on about 4 eruptions, against 58 at 2 minutes. Now go to 6 minutes, longer than any eruption on record. The band is empty, yet the curve has the tallest peak of all. It is little more than the bump on one observation. The weights add up to 1 however far away the data are, so a conditional density never looks short of data. You have to count.
#
# </details>
#
# For our forecast, we read off the 10%, 50% and 90% points of the conditional density.


# %%
def forecast(f):
    return np.interp([0.1, 0.5, 0.9], f.cdf(y), y)


rows = {f"after {x} minutes": forecast(best.conditional(eruptions=x)) for x in [2, 4.5]}
rows["after any eruption"] = forecast(best.marginal("waiting"))
pd.DataFrame(rows, index=["10%", "50%", "90%"]).T.round().astype(int)

# %% jupyter={"source_hidden": true}
# Check the forecast by plain quantiles, and on rows that it has not seen.
near = X[np.abs(X[:, 0] - 2) <= 0.25, 1]
plain = np.quantile(near, [0.1, 0.5, 0.9])
assert np.allclose(plain, rows["after 2 minutes"], atol=3)
assert np.ptp(plain) < np.ptp(np.quantile(X[:, 1], [0.1, 0.9])) / 2
print(f"the {len(near)} waits after 1.75 to 2.25 minutes have the quantiles {plain}")

past, future = X[: n // 2], X[n // 2 :]
W = special.softmax(-(((future[:, [0]] - past[:, 0]) / h1) ** 2) / 2, axis=1)
below = np.sum(W * stats.norm.cdf(future[:, [1]], past[:, 1], h2), axis=1)
covered = np.mean(np.abs(below - 0.5) < 0.4)
assert 0.75 < covered < 0.92
print(f"80% intervals from the first half of the rows hold {covered:.0%} of the second")

lengths = np.arange(1.75, 5.1, 0.25)
widths = [np.ptp(forecast(best.conditional(eruptions=x))) for x in lengths]
assert abs(lengths[np.argmax(widths)] - 3.5) <= 0.25
assert np.allclose([1 / np.sum(weights(x) ** 2) for x in [3, 2]], [4, 58], atol=1.5)


# %% [markdown]
# After a two-minute eruption, expect to wait about 54 minutes, and four times in five between 46 and 62. Knowing the eruption's length has more than halved the width of the forecast. Plain quantiles of the nearby waits agree. Their interval is a little narrower, since the kernel adds $h_2^2$ to the variance. The *mean* of (7.10) is $\sum_i W_i(x)Y_i$, and [chapter 9](09_kernel_regression.ipynb) builds regression on it.
#
# ## The curse of dimensionality
#
# If a second variable helped so much, why not use ten? Formula (7.3) works for any $d$, but the sample that it needs for a given accuracy grows exponentially with $d$. This is the **curse of dimensionality**, and we look at it in four ways.
#
# ### The error falls more slowly
#
# By (7.8) the error falls as $n^{-4/(d+4)}$. We test that on the standard normal density, with $h$ from (7.9). So that different $d$ can be compared, we divide the MISE by $R(f) = (4\pi)^{-d/2}$, which is the error of the useless estimate $\hat f = 0$.
#
# For this density there is an exact answer. Formula (4.17) still holds, with $h^d$ in place of $h$. The mean $\operatorname{E}\hat f$ is the density of an observation plus noise, so it is normal with variance $1 + h^2$ in each coordinate. Each integral is then a product of $d$ one-dimensional ones, and by (4.18) normal densities with variances $s^2$ and $t^2$ give $\{2\pi(s^2 + t^2)\}^{-d/2}$. The sum of the variances is $2 + 2h^2$ for $\int(\operatorname{E}\hat f)^2$, and $2 + h^2$ for $\int f\operatorname{E}\hat f$. Dividing by $R(f)$, which is also $\kappa_1$,
#
# $$
# \frac{\text{MISE}}{R(f)} = \frac{1}{nh^d} + \frac{1 - 1/n}{(1 + h^2)^{d/2}} - \frac{2}{(1 + h^2/2)^{d/2}} + 1. \tag{7.11}
# $$
#
# To check this by simulation we need each sample's ISE, and a grid in eight dimensions is out of the question. **Importance sampling** supplies it: if $T$ is drawn from a density $g$, here $(f + \hat f)/2$, the mean of $\{\hat f(T) - f(T)\}^2/g(T)$ is the ISE. We use 40 such points in each of 200 samples.


# %%
def exact_error(n, d):
    h = normal_rule(n, d)
    squared = 1 / (n * h**d) + (1 - 1 / n) * (1 + h**2) ** (-d / 2)
    return squared - 2 * (1 + h**2 / 2) ** (-d / 2) + 1


# %% jupyter={"source_hidden": true}
# Simulate the error, check it against (7.11), and plot both.
def simulated_error(n, d):
    def experiment(rng):
        f_hat = npt.multivariate_kde(rng.normal(size=(n, d)), normal_rule(n, d))
        T = np.vstack([rng.normal(size=(20, d)), f_hat.sample(20, rng)])
        estimate, f = f_hat(T), gaussian(T)
        return np.mean((estimate - f) ** 2 / ((estimate + f) / 2))

    ise = npt.monte_carlo(experiment, 200, rng) * (4 * np.pi) ** (d / 2)
    assert abs(ise.mean() - exact_error(n, d)) < 4 * stats.sem(ise)
    return ise.mean()


sizes = np.array([100, 400, 1600, 6400])
errors = {d: [simulated_error(n, d) for n in sizes] for d in [1, 2, 4, 8]}

ax = plt.gca()
for d, error in errors.items():
    ax.loglog(sizes, error, "o", label=f"d = {d}")
    ax.loglog(sizes, exact_error(sizes, d), **TRUTH)
ax.set(xlabel="n", ylabel="MISE / R(f)")
ax.set_xticks(sizes, map(str, sizes))
ax.minorticks_off()
ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
plt.show()


# %% [markdown]
# **Figure 7.9.** The relative MISE for a standard normal density, by simulation (dots) and by (7.11) (dashed). With each step up in $d$ the line is both higher and flatter.
#
# On these logarithmic axes, a slope is the power of $n$ at which the error falls.


# %% jupyter={"source_hidden": true}
# Tabulate the slopes and the bandwidths.
def slope(n, error):
    return np.polyfit(np.log(n), np.log(error), 1)[0]


rows = {
    f"d = {d}": {
        "simulated slope": slope(sizes, error),
        "exact slope": slope(sizes, exact_error(sizes, d)),
        "exact slope, n a million times larger": slope(
            sizes, exact_error(1e6 * sizes, d)
        ),
        "−4/(d + 4)": -4 / (d + 4),
        "h, n = 100": normal_rule(100, d),
        "h, n = 6400": normal_rule(6400, d),
    }
    for d, error in errors.items()
}
pd.DataFrame(rows).round(2)

# %% [markdown]
# The slopes are already near $-4/(d + 4)$, and close in on it as $n$ grows. At that rate, halving the error takes $2^{(d+4)/4}$ times as much data: 2.4 times on a line, and 8 times in eight dimensions. The bandwidths tell the same story. With 6,400 observations in eight dimensions we must smooth more heavily than with 100 in one, and the error is about ten times as large.
#
# ### Neighbourhoods are not local
#
# Why must the bumps be so wide? Scatter 100 points uniformly in the cube $[0, 1]^d$, and take a small cube of side $s$ inside it. Its volume is $s^d$. So it expects $100s^d$ points, and it holds at least one with probability $1 - (1 - s^d)^{100}$. To expect five points, it needs a side of $0.05^{1/d}$.

# %%
dimensions = pd.Index([1, 2, 3, 5, 10], name="d")
volume = 0.2 ** dimensions.to_series()
cubes = pd.DataFrame({"volume at side 0.2": volume, "points expected": 100 * volume})
cubes["P(any point)"] = 1 - (1 - volume) ** 100
cubes["side to expect five"] = 0.05 ** (1 / dimensions)
cubes.map("{:.3g}".format)

# %% jupyter={"source_hidden": true}
# Check the row for five dimensions by simulation.
assert np.allclose(cubes.loc[5], [0.00032, 0.032, 0.0315, 0.549], rtol=1e-3)

occupied = (rng.random((10_000, 100, 5)) < 0.2).all(axis=2).any(axis=1)
print(f"d = 5: a point fell in the cube in {occupied.mean():.1%} of 10,000 samples")
assert abs(occupied.mean() - 0.0315) < 4 * stats.sem(occupied)

# %% [markdown]
# On a line, a window of width 0.2 expects 20 points. In five dimensions it expects 0.032, and is empty 97 times in 100. To expect a mere five points it must span 55% of the range of *every* variable.

# %% jupyter={"source_hidden": true}
# Draw the cube that expects five points.
cloud = rng.random((100, 10))
for ax, d in zip(panels(f"d = {d}" for d in [2, 5, 10]), [2, 5, 10]):
    s = 0.05 ** (1 / d)
    within = (np.abs(cloud[:, :d] - 0.5) < s / 2).all(axis=1)
    points(*cloud[:, :2].T, ax).plot(*cloud[within, :2].T, "o")
    ax.add_patch(
        plt.Rectangle((0.5 - s / 2, 0.5 - s / 2), s, s, fill=False, color="C0")
    )
    ax.set(xlabel="$x_1$", ylabel="$x_2$", xlim=(0, 1), ylim=(0, 1), aspect=1)
plt.show()


# %% [markdown]
# **Figure 7.10.** A central cube that expects five of 100 uniform points, seen along its first two coordinates. The points inside it are blue.
#
# The grey points within a square look like neighbours, but each is too far away in some coordinate that we cannot see. In many dimensions a neighbourhood can be small, or it can have data in it, but not both.
#
# ### How many observations would be enough?
#
# Silverman (1986) turned this into sample sizes. Take an easy task: estimate a standard normal density at its centre, with a Gaussian kernel and the best possible $h$. Ask only that the **relative MSE**, $\operatorname{E}\{\hat f(0) - f(0)\}^2/f(0)^2$, be under 0.1, which allows a typical error of about 30%.
#
# The ratio $\hat f(0)/f(0)$ is the mean of $n$ independent terms $U_i = h^{-d}\exp\{-X_i^\top X_i/(2h^2)\}$, and each $U_i$ is a product of $d$ independent factors. For a standard normal number $Z$, merging the two exponents gives $\operatorname{E}e^{-aZ^2/2} = (1 + a)^{-1/2}$. Use that with $a = 1/h^2$, and then with $a = 2/h^2$:
#
# $$
# \begin{aligned}
# \operatorname{E}U_i &= h^{-d}(1 + 1/h^2)^{-d/2} = (1 + h^2)^{-d/2} = B, \\
# \operatorname{E}U_i^2 &= h^{-2d}(1 + 2/h^2)^{-d/2} = \{h^2(2 + h^2)\}^{-d/2}.
# \end{aligned}
# $$
#
# So $B$ is the share of the peak's height that survives smoothing. Squared bias plus variance is, with no approximation,
#
# $$
# \text{relative MSE} = (1 - B)^2 + \frac{\{h^2(2 + h^2)\}^{-d/2} - B^2}{n}. \tag{7.12}
# $$
#
# For each $n$ we minimise this over $h$, and then we search for the least $n$ that brings the minimum under 0.1.


# %%
def at_best_h(n, d):
    """The least relative MSE, and the h that gives it."""

    def relative_mse(h):
        B = (1 + h**2) ** (-d / 2)
        return (1 - B) ** 2 + ((h**2 * (2 + h**2)) ** (-d / 2) - B**2) / n

    found = optimize.minimize_scalar(relative_mse, bounds=(0.1, 2))
    return found.fun, found.x


def least_n(d):
    return int(optimize.brentq(lambda n: at_best_h(n, d)[0] - 0.1, 1, 1e7)) + 1


# %%
needed = {d: least_n(d) for d in range(1, 11)}
pd.DataFrame(needed, index=["n"]).rename_axis(columns="d")

# %% jupyter={"source_hidden": true}
# Check the sizes against the package, and those that the text quotes.
assert needed == {d: npt.required_sample_size(d) for d in needed}
assert [*needed.values()] == [4, 19, 67, 223, 768, 2788, 10730, 43684, 187275, 841566]


# %% [markdown]
# Rounded to three figures, these are Silverman's numbers. What four observations do on a line takes 768 in five dimensions and over 840,000 in ten. Each further variable multiplies the sample size by between three and five. A simulation that uses none of our algebra agrees for $d$ up to 5: these sizes bring the error down to 0.1, and half as many do not.


# %% jupyter={"source_hidden": true}
# Simulate the relative MSE at the centre, and check it against (7.12).
def simulate_centre(n, d):
    exact, h = at_best_h(n, d)

    def hundred_samples(rng):
        return gaussian(rng.normal(size=(100, n, d)) / h).mean(axis=1) / h**d

    estimates = npt.monte_carlo(hundred_samples, 50, rng).ravel()
    squares = (estimates / gaussian(np.zeros(d)) - 1) ** 2
    assert abs(squares.mean() - exact) < 4 * stats.sem(squares)
    return [n, h, exact, squares.mean(), stats.sem(squares)]


rows = {
    (size, d): simulate_centre(needed[d] // divisor, d)
    for size, divisor in [("as in the table", 1), ("half as many", 2)]
    for d in range(1, 6)
}
labels = ["n", "h", "by (7.12)", "simulated", "standard error"]
check = pd.DataFrame(rows, index=labels).T.rename_axis(["size", "d"])

assert (check.simulated["half as many"] > 0.1).all()

# %% [markdown]
# ### Nearly everywhere is a tail
#
# That was the centre, where data are densest. Where are the rest of them? For a standard normal $X$, the squared distance from the centre, $X^\top X$, has the chi-squared distribution with $d$ degrees of freedom. We can ask how much probability lies beyond a distance of 1.645, and how much lies where the density is below a hundredth of its peak, which means $X^\top X > 2\log 100$.

# %%
beyond = stats.chi2.sf(1.645**2, dimensions)
thin = stats.chi2.sf(2 * np.log(100), dimensions)
columns = {"beyond 1.645": beyond, "where f is under 1% of its peak": thin}
pd.DataFrame(columns, dimensions).map("{:.2%}".format)

# %% [markdown]
# In one dimension 90% of the probability lies within 1.645 of the centre. In ten, 98.75% lies beyond it, and half lies where the density is so low that on a line we would have ignored it. This is called the **empty space phenomenon**.
#
# It is sometimes retold as "a high-dimensional normal is hollow: its density is greatest on a shell". Let us draw the density, and beside it the distances of 5,000 draws.

# %% jupyter={"source_hidden": true}
# Plot the density along a ray, and the distances of draws.
assert np.allclose(beyond[[0, -1]], [0.1, 0.9875], atol=5e-5)
r = np.linspace(0, 6, 301)
titles = ["The density, along a ray", "The distance of a draw"]
left, right = panels(titles, share="x")
for colour, d in [("C0", 1), ("C1", 3), ("C2", 10)]:
    profile = gaussian(r[:, None] * np.eye(d)[0]) / gaussian(np.zeros(d))
    assert np.allclose(profile, np.exp(-(r**2) / 2))
    distances = np.linalg.norm(rng.normal(size=(5000, d)), axis=1)
    right.hist(
        distances, r[::10], density=True, color=colour, alpha=0.5, label=f"d = {d}"
    )
    right.plot(r, stats.chi.pdf(r, d), **TRUTH)
left.plot(r, profile, label="every d", **TRUTH)
left.set(xlabel="distance from the centre, r", ylabel="f / f(0)")
left.legend()
right.set(xlabel="distance from the centre, r", ylabel="density of the distance")
right.legend()
plt.show()

# %% [markdown]
# **Figure 7.11.** The standard normal density peaks at the centre in every dimension (left), while the distance of a draw from the centre grows with $d$ (right; the exact densities are dashed).
#
# The retelling is wrong: only the *mass* moves out. Probability is density times volume, and the shell at distance $r$ has a volume proportional to $r^{d-1}$. The product $r^{d-1}e^{-r^2/2}$ peaks at $r = \sqrt{d - 1}$, which is 3 in ten dimensions. A small ball at the centre is still likelier to catch an observation than the same ball anywhere else.
#
# ### What to do about it
#
# A faster computer will not help, and a better-shaped bump helps very little, since the trouble is that there are no data nearby. Stone (1980) proved that no estimator has a better rate at a point over all densities with two bounded derivatives; [chapter 22](22_limits_of_estimation.ipynb) shows how such bounds are proved. With hundreds of observations, trust a kernel estimate in two dimensions, and perhaps three. Beyond that, look at marginals of one or two variables, or assume some structure: that effects add, as in [chapter 11](11_additive_models.ipynb), or that only a few directions matter, as in [chapter 12](12_projection_pursuit.ipynb).
#
# ## What to remember
#
# - In $d$ dimensions the bandwidth is a matrix, and $\hat f(x) = (n\det H)^{-1}\sum_i K(H^{-1}(X_i - x))$. Give each variable its own bandwidth, and tilt the bumps only if the data are tilted *locally*.
# - A highest-density region is the smallest that holds its probability. A conditional density is a kernel estimate with weights, and rests on far fewer than $n$ observations.
# - The bias is still of order $h^2$, but the variance is of order $1/(nh^d)$. So the best $h$ is wider, and the error falls only as $n^{-4/(d+4)}$.
# - In many dimensions small neighbourhoods are empty, and most of the mass lies where the density is low. The density itself still peaks at the centre.
#
# On [the exercise sheet](../exercises/07_multivariate/07_multivariate.ipynb) you build a new kernel, measure what tilting gains, and watch the curse overtake a survey of households. [Chapter 8](08_series.ipynb) returns to one variable, and estimates a density with no bumps at all.
#
# ## Problems
#
# **Problem 7.1.** The data are $(0, 0)$, $(1, 2)$ and $(3, 1)$. Use the product of rectangular kernels, $k = \frac12$ on $[-1, 1]$, with $h_1 = 2$ and $h_2 = \frac32$. (a) Find $\hat f(\frac12, 1)$. (b) At $x = \frac12$, find the weights in (7.10), the effective sample size, $\hat f(1 \mid x)$ and the conditional mean.
#
# **Problem 7.2.** (a) Find the mean and covariance matrix of the density (7.3) with a Gaussian kernel. (b) Let $d = 2$, let the sample correlation be $r$, and use the divisor $n$ in all sample variances and covariances. What is the correlation of $\hat f$ under the diagonal normal rule, and under the full one? Evaluate both for $n = 272$ and $r = 0.9$.
#
# **Problem 7.3.** Let $T$ have the standard normal density $f$ in the plane. (a) By adding up thin rings, show that $P(T^\top T > t) = e^{-t/2}$. (b) Find the height $c$ and the area of the highest-density region of probability $p$. (c) For $p = 0.95$, compare that area with the area of the central square, with sides along the axes, that has the same probability.
#
# **Problem 7.4.** (a) By adding up shells, show that the radial Epanechnikov kernel (7.2) has $\kappa_2 = 1/(d + 4)$. (b) Which bandwidth gives it the same leading bias as a Gaussian kernel with bandwidth $h$? (c) For $d = 2$, show that the coordinates of a draw from it are uncorrelated, but not independent.
#
# **Problem 7.5.** The data are uniform on $[0, 1]^d$. Use the product of rectangular kernels with $H = hI$ and $h < \frac12$. (a) On what share of the cube is $\hat f$ biased? (b) Find $\operatorname{E}\hat f$ at a corner. (c) Show that the expected mass of $\hat f$ inside the cube is $(1 - h/2)^d$. Evaluate all three for $h = 0.1$, with $d = 1$ and $d = 10$.
#
# **Problem 7.6.** Let $d = 2$, and let $H$ be diagonal, with entries $h_1$ and $h_2$ of the same order. (a) Adapt the proof of Theorem 7.2 to find the leading bias and variance, and write down the AMISE. (b) By holding $h_1h_2$ fixed, show that at its minimum $h_2/h_1 = \{R(f_{11})/R(f_{22})\}^{1/4}$. (c) Evaluate this ratio when the variables are independent normals with standard deviations $\sigma_1$ and $\sigma_2$. (d) At which points can a choice of $h_2/h_1$ remove the leading bias?
#
# **Problem 7.7.** Suppose that the $d$ coordinates are independent, with marginal densities $g_1, \dots, g_d$, each positive at $x_j$ and meeting the conditions of Theorem 7.2. Estimate $f(x)$ by $\prod_j\hat g_j(x_j)$, a product of one-dimensional estimates with the bandwidth $h$. (a) Find its mean and variance exactly, in terms of those of the factors. (b) Show that, for fixed $d$, its MSE can fall as $n^{-4/5}$. Why does this not contradict the result of Stone (1980)? (c) What does it converge to if the coordinates are dependent? Which figure of this chapter shows that for the geyser?
#
# ## Further reading
#
# Cacoullos (1966) extended the kernel estimate to several variables. Wand and Jones (1993) compare the kinds of bandwidth matrix, and Duong and Hazelton (2005) study cross-validation for a full one. Hyndman (1996) makes the case for highest-density regions and computes them by (7.4). For conditional densities see Hyndman, Bashtannyk and Grunwald (1996).
#
# The curse of dimensionality owes its name to Bellman; see Bellman (1961). Our table of sample sizes recomputes that of Silverman (1986). Scott (1992) is the standard book on this chapter's subject, and Wand and Jones (1995) give the theory for a general $H$. Full references are in the [bibliography](../docs/bibliography.md).
