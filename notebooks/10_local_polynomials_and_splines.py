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
# # 10. Local polynomials and splines
#
# When a household has 1% more to spend, how much more goes on food? The answer lies in the slope of an **Engel curve**, the mean share of the budget that a good takes at each level of total spending. We draw it for 1,655 British households in 1995, by the Nadaraya–Watson estimator of [chapter 9](09_kernel_regression.ipynb), with the means of ten equal groups as a check.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import interpolate, linalg, stats
from statsmodels.nonparametric.smoothers_lowess import lowess

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, rug, setup

setup()
rng = np.random.default_rng(10)

# %%
engel = npt.datasets.engel95()
spending = engel.logexp.rename("log total spending")
food = engel.food.rename("food's share of the budget")
tenths = engel.groupby(pd.qcut(spending, 10, labels=False)).mean()
mean = npt.nadaraya_watson(spending, food, 0.3)

# %% jupyter={"source_hidden": true}
# Plot the local mean and the ten group means.
ax = mean.plot(points(spending, food, alpha=0.2), label="Nadaraya–Watson, h = 0.3")
ax.plot(tenths.logexp, tenths.food, "D", color="C1", label="mean of each tenth")
ax.set(xlim=(4.2, 7), ylim=(0, 0.55))
ax.legend()
plt.show()

# %% [markdown]
# **Figure 10.1.** Food's share of the budget against log total spending. The Nadaraya–Watson curve is flatter than the means of ten equal groups of households.
#
# The curve passes below the means of the poorer groups and above those of the richer ones. These means lie nearly on a straight line, so there is no peak for smoothing to cut. The culprit is the design bias of (9.8), and it spoils the slope, the very thing that we want to know.
#
# In this chapter we remove it, and meet the two smoothers that most people use.
#
# By the end you will be able to
#
# - write a local polynomial, say which biases it removes, and estimate a derivative with it;
# - derive the smoothing spline, and read it as a rule for shrinking coefficients;
# - explain how a prior on those coefficients lets the data choose the spline's smoothness.
#
# You need least squares in matrix form, eigenvalues, orthonormal bases from [chapter 8](08_series.ipynb), and linear smoothers and cross-validation from chapter 9. No Bayesian statistics is assumed. Allow about three hours, in two sittings with a break before the splines, and as long again for the problems.
#
# ## A local mean cannot follow a slope
#
# To isolate the fault, let the data lie exactly on the line $m(x) = x$, as they did in Figure 9.10, and add a design that is bell-shaped like log spending. At $x = 1.9$ we mark the window's **centre of gravity**, the kernel-weighted mean of the $X_i$.

# %% jupyter={"source_hidden": true}
# Plot Nadaraya–Watson on a noiseless line, for two designs.
ranks = (np.arange(60) + 0.5) / 60
designs = {"An even design": 4 * ranks - 2, "A bell-shaped one": stats.norm.ppf(ranks)}
for ax, X in zip(panels(designs), designs.values()):
    npt.nadaraya_watson(X, X, 0.6).plot(ax, label="Nadaraya–Watson")
    ax.plot(X, X, label="truth", **TRUTH)
    centre = np.average(X, weights=stats.norm.pdf(X, 1.9, 0.6))
    ax.plot([centre, 1.9], [centre, centre], color="C1")
    ax.plot(centre, centre, "o", color="C1", label="centre of gravity")
    rug(X, ax).set(xlabel="x", ylabel="m(x)")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 10.2.** Nadaraya–Watson estimates of a noiseless line. The estimate at 1.9 is the line's height at the window's centre of gravity (orange dot), carried sideways.
#
# The boundary bias on the left and the design bias on the right are one fault. A lopsided window finds the height of $m$ at its centre of gravity, and reports it at $x$.
#
# To see that in symbols, take any linear smoother $\hat m(x) = \sum_i W_i(x)Y_i$, with $Y_i = m(X_i) + \varepsilon_i$. With the design held fixed, (9.6) gives $\operatorname{E}\hat m(x) = \sum_i W_i(x)\,m(X_i)$. Expand each $m(X_i)$ about $x$ by Taylor's theorem, and collect terms:
#
# $$
# \begin{aligned}
# \operatorname{E}\hat m(x) &= m(x)M_0 + m'(x)M_1 + \tfrac12 m''(x)M_2 + \cdots, \\
# \text{where}\quad M_k &= \sum_{i=1}^n W_i(x)(X_i - x)^k.
# \end{aligned} \tag{10.1}
# $$
#
# The **moments** $M_k$ of the weights decide the bias. Nadaraya–Watson has $M_0 = 1$, so it gets a constant right. But nothing makes $M_1$ zero, and $M_1$ is just the centre of gravity minus $x$. Let $f$ be the density of the $X_i$, and recall that $\kappa_2 = \int v^2K$. In a large sample sums become integrals, and with $v = (X_i - x)/h$,
#
# $$
# \begin{aligned}
# M_1 &\approx h\,\frac{\int vK(v)f(x + hv)\,dv}{\int K(v)f(x + hv)\,dv} \\
# &\approx \begin{cases}
# h^2\kappa_2\,f'(x)/f(x) & \text{in the interior,} \\
# 2h\int_0^\infty vK(v)\,dv & \text{at a left-hand boundary.}
# \end{cases}
# \end{aligned} \tag{10.2}
# $$
#
# In the interior we put $f(x + hv) \approx f(x) + hvf'(x)$ and used $\int vK(v)\,dv = 0$. At the boundary $f(x + hv)$ is 0 for $v < 0$ and about $f(x)$ for $v > 0$, so $f(x)$ cancels and the denominator is $\tfrac12$.
#
# Multiplied by $m'(x)$, the first case is chapter 9's design bias. The second is its boundary bias, which we can now put at $0.8h\,m'(x)$ for the Gaussian kernel. To be rid of both, we need weights with $M_1 = 0$.
#
# ## Fit a line instead
#
# A weighted mean is the constant that best fits the data in the window. If the trouble is that the data slope, let the fit slope too. At each $x$, choose $\beta_0$ and $\beta_1$ to minimise
#
# $$
# \sum_{i=1}^n K_h(X_i - x)\,\bigl\{Y_i - \beta_0 - \beta_1(X_i - x)\bigr\}^2, \tag{10.3}
# $$
#
# and keep the line's height at $x$, $\hat m(x) = \hat\beta_0$. This is the **local linear estimator**, or local line. It is weighted least squares, so we know the solution. The line passes through the kernel-weighted means $\bar X_x$ and $\bar Y_x$, and its slope is the weighted covariance over the weighted variance:
#
# $$
# \begin{aligned}
# \hat\beta_1 &= \frac{\sum_i K_h(X_i - x)(X_i - \bar X_x)Y_i}{\sum_i K_h(X_i - x)(X_i - \bar X_x)^2}, \\
# \hat m(x) &= \bar Y_x + \hat\beta_1(x - \bar X_x).
# \end{aligned} \tag{10.4}
# $$
#
# Now $\bar Y_x$ is the Nadaraya–Watson estimate and $\bar X_x$ the centre of gravity. So (10.4) says: start from the local mean, at the place where it belongs, and walk along the local slope to $x$.


# %%
def local_line(x, X, Y, h, K=stats.norm.pdf):
    """The height and the slope, at the number x, of the line fitted around x."""
    k = K((X - x) / h)
    X_bar, Y_bar = k @ X / k.sum(), k @ Y / k.sum()
    slope = k @ ((X - X_bar) * Y) / (k @ (X - X_bar) ** 2)
    return Y_bar + slope * (x - X_bar), slope


# %% [markdown]
# Does it mend the Engel curve, at the same $h$? The package's version is `npt.local_polynomial`, which fits a line unless told otherwise.

# %%
at = tenths.logexp.to_numpy()
heights, slopes = np.transpose([local_line(x, spending, food, 0.3) for x in at])
shares = {"group mean": tenths.food, "local mean": mean(at), "local line": heights}
pd.DataFrame(shares).set_axis(range(1, 11)).rename_axis("tenth").round(3)

# %% jupyter={"source_hidden": true}
# Check (10.4) against the package and statsmodels.
line = npt.local_polynomial(spending, food, 0.3)
with warnings.catch_warnings(action="ignore", category=FutureWarning):
    theirs = sm.nonparametric.KernelReg(food, spending, "c", reg_type="ll", bw=[0.3])

assert np.allclose(heights, theirs.fit(at)[0])
assert np.allclose(line(at), heights, rtol=0, atol=1e-3 * food.std())
literal = npt.local_polynomial(spending, food, 0.3, exact=True)
assert np.allclose([heights, slopes], [literal(at), literal.derivative(at)])

# %% [markdown]
# The local line stays with the groups' means throughout, while the local mean is too low by 0.014 at one end and too high by 0.022 at the other.
#
# ### What it gains, and what it costs
#
# Formula (10.4) is linear in the $Y_i$, so this is another linear smoother. Being a least-squares fit, it also keeps the leave-one-out shortcut (9.14). Its moments need no algebra.
#
# > **Proposition 10.1 (A local line reproduces lines).** For any design and bandwidth, and any $x$ at which two distinct $X_i$ have positive kernel weight, the local linear weights have $M_0 = 1$ and $M_1 = 0$.
#
# *Proof.* If the $Y_i$ lie on a line, that line alone makes (10.3) zero, so the estimator returns it. The weights do not depend on the responses, so we may try any that we like. With $Y_i = 1$ the estimate is $M_0$, and must be 1. With $Y_i = X_i - x$, a line of height 0 at $x$, the estimate is $M_1$, and must be 0. ∎
#
# What remains of (10.1) is the curvature term. In the interior the correction in (10.4) is small and the weights are nearly those of Nadaraya–Watson, so $M_2 \approx h^2\kappa_2$ and the variance is as before. That argument is heuristic; we quote the result from Fan and Gijbels (1996).
#
# > **Theorem 10.2 (Bias and variance of the local line).** Let the $X_i$ be independent draws from $f$, and the noise independent with mean 0 and variance $\sigma^2$. Let $f$ and $m''$ be bounded, and continuous at an interior point $x$ with $f(x) > 0$. Let $K$ be a bounded, symmetric density, either Gaussian or zero outside an interval. As $h \to 0$ and $nh \to \infty$, the bias and variance given the design, with $\kappa_1 = \int K^2$, have the leading terms
# >
# > $$
# > \operatorname{bias}\hat m(x) \approx \tfrac12h^2\kappa_2\,m''(x), \qquad
# > \operatorname{Var}\hat m(x) \approx \frac{\kappa_1\sigma^2}{nhf(x)}. \tag{10.5}
# > $$
#
# The design density has gone from the bias. We test this on $m(x) = \sin 2x$ and 500 exponential $X_i$, a design with a boundary at 0 and $f'/f = -1$ beyond it.


# %%
def experiment(rng):
    X = rng.exponential(size=500)
    Y = np.sin(2 * X) + 0.5 * rng.normal(size=500)
    return [npt.local_polynomial(X, Y, 0.15, degree=p)(grid) for p in (0, 1)]


grid = np.linspace(0, 2, 41)
errors = npt.monte_carlo(experiment, 400, rng) - np.sin(2 * grid)
bias, sd = errors.mean(axis=0), errors.std(axis=0)

# %% jupyter={"source_hidden": true}
# Plot the bias and standard deviation, and check them against the theory.
curvature_term = 0.15**2 / 2 * -4 * np.sin(2 * grid)
design_term = 0.15**2 * 2 * np.cos(2 * grid) * -1
left, right = panels(
    ["Bias (dashed: interior theory)", "Standard deviation"], share="x"
)
for p, name, colour in [(1, "local line", "C0"), (0, "local mean", "C1")]:
    left.plot(grid, bias[p], color=colour)
    right.plot(grid, sd[p], color=colour, label=name)
for theory in (curvature_term, curvature_term + design_term):
    left.plot(grid[8:], theory[8:], **TRUTH)
left.axhline(0, color="0.75", linewidth=0.8, zorder=0)
left.set(xlabel="x", ylabel="bias")
right.set(xlabel="x", ylabel="standard deviation", ylim=(0, 0.11))
right.legend(loc="lower right")
plt.show()

print(f"at 0, local mean: bias {bias[0, 0]:.2f}, sd {sd[0, 0]:.2f}")
print(f"at 0, local line: bias {bias[1, 0]:.2f}, sd {sd[1, 0]:.2f}")
assert np.abs(bias[1] - curvature_term)[8:].max() < 0.015
assert np.abs(bias[0] - curvature_term - design_term)[8:].max() < 0.015

# %% [markdown]
# **Figure 10.3.** Bias and standard deviation over 400 samples with an exponential design. A local mean is badly biased at the boundary. A local line is not, but is more variable there.
#
# In the interior each bias follows its theory, and the two standard deviations are nearly equal: the design bias has gone, without the extra variance that Gasser–Müller paid to remove it. At the boundary the local mean's bias is near the $0.8 \times 0.15 \times 2 = 0.24$ that (10.2) predicts. The local line has next to none, but its standard deviation there is over half as large again, since walking from $\bar X_x$ out to the boundary is extrapolation.
#
# ## Higher degrees
#
# Why stop at a line? The **local polynomial** of degree $p$ minimises
#
# $$
# \sum_{i=1}^n K_h(X_i - x)\,\Bigl\{Y_i - \sum_{k=0}^p \beta_k(X_i - x)^k\Bigr\}^2, \tag{10.6}
# $$
#
# and again keeps $\hat\beta_0$. Degree 0 is Nadaraya–Watson. The proof of Proposition 10.1 shows that it reproduces any polynomial of degree $p$, given $p + 1$ distinct $X_i$ in the window, and so $M_1 = \dots = M_p = 0$.
#
# The weights $W_i(x)$, drawn against $X_i$, are called the **equivalent kernel**: the kernel that a plain weighted mean would need in order to give the same answer. Before you move the slider, predict: how can weights that all lie to the right of $x = 0$ have their centre of gravity *at* 0?

# %% jupyter={"source_hidden": true}
# Slider: the equivalent kernels of degrees 0 to 3.
even = np.linspace(0, 1, 1001)
# The weights do not depend on Y, so any response will do.
smoothers = [npt.local_polynomial(even, even, 0.08, degree=p) for p in range(4)]


def draw_weights(x=0.0):
    ax = plt.gca()
    ax.axhline(0, color="0.75", linewidth=0.8)
    ax.axvline(x, color="0.75", linewidth=0.8)
    for p, width in enumerate([4, 1.5, 4, 1.5]):
        W = smoothers[p].weights(x)
        ax.plot(even, W / W.max(), linewidth=width, label=f"degree {p}")
    ax.set(xlim=(-0.02, 0.7), ylim=(-0.55, 1.1), title=f"The weights at x = {x:.3f}")
    ax.set(xlabel="Xᵢ", ylabel="weight ÷ largest")
    ax.legend(loc="upper right")


explore(draw_weights, x=np.linspace(0, 0.35, 15))

# %% [markdown]
# **Figure 10.4.** Equivalent kernels of local polynomials on an even design on $[0, 1]$, with $h = 0.08$. At the boundary, every degree above 0 gives some observations negative weight.
#
# <details><summary>Answer</summary>
#
# Some must be negative: the higher degrees pile weight on the nearest points, and balance them with negative weights further in. By $x = 0.3$ the four curves have merged into two. Degrees 0 and 1 are the same Gaussian bump, and degrees 2 and 3 share a narrower one with negative side lobes, the fourth-order kernel of Problem 4.5. A local polynomial builds the right kernel for each place without being told where the data end.
#
# </details>
#
# The weights give the bias through their moments, and the variance as $\sigma^2\sum_i W_i(x)^2$. We tabulate both, with distances in bandwidths and variances as multiples of the local mean's in the interior.


# %% jupyter={"source_hidden": true}
# Tabulate the moments and variances, and check that M₁ to Mₚ vanish.
def moments(x, fit):
    W, v = fit.weights(x), (even - x) / fit.bandwidth
    variance = W @ W / np.sum(smoothers[0].weights(0.5) ** 2)
    return {f"M{k}": W @ v**k for k in range(5)} | {"variance": variance}


places = {"interior": 0.5, "boundary": 0.0}
rows = {(at, s.degree): moments(x, s) for at, x in places.items() for s in smoothers}
for (_, p), row in rows.items():
    assert np.allclose([row[f"M{k}"] for k in range(p + 1)], [1] + p * [0])

pd.DataFrame(rows).T.rename_axis(["x", "degree"]).round(2) + 0  # No −0.00.

# %% [markdown]
# At the boundary each degree clears one more moment, and the variance climbs steeply. In the interior, symmetry clears the odd moments anyway, so the degrees come in pairs with equal variance. Going from 0 to 1, or from 2 to 3, removes the leading boundary bias and design bias at no cost in interior variance, which is why odd degrees are preferred. Going from 1 to 3 removes the $h^2$ bias at peaks, and multiplies the variance by 1.69.
#
# That compares degrees at one $h$, but each should have its own, so we let cross-validation choose. The `mcycle` data have a sharp trough to test them on. They record the acceleration of a head in a simulated motorcycle crash, in multiples of gravity.

# %%
crash = npt.datasets.mcycle()
time = crash.times.rename("time after impact (ms)")
accel = crash.accel.rename("acceleration (g)")
fits = [npt.local_polynomial(time, accel, degree=p) for p in range(4)]

# %% jupyter={"source_hidden": true}
# Plot the four cross-validated fits.
titles = [f"degree {m.degree}: h = {m.bandwidth:.1f}, df = {m.df:.0f}" for m in fits]
for ax, fit in zip(panels(titles), fits):
    fit.plot(points(time, accel, ax))
plt.show()

# %% [markdown]
# **Figure 10.5.** Local polynomials for the motorcycle crash, each at its cross-validated bandwidth. Degrees 2 and 3 reach the trough with wider windows and fewer degrees of freedom than degrees 0 and 1.
#
# The local mean needs a narrow window to reach the trough, and so it wiggles after 35 ms. Higher degrees can bend inside the window. Do they predict better than the local line?

# %%
squares = pd.DataFrame({fit.degree: fit.loo_residuals**2 for fit in fits})
excess = squares.sub(squares[1], axis=0)
scores = {"CV": squares.mean(), "excess": excess.mean(), "paired se": excess.sem()}
pd.DataFrame(scores).rename_axis("degree").round(1)

# %% jupyter={"source_hidden": true}
# Check the paired comparisons, and again with a bootstrap of the rows.
ratio = (excess.mean() / excess.sem()).to_numpy()
assert ratio[0] > 2 and np.all((ratio[2:] > -2) & (ratio[2:] < 0))
resampled = excess.to_numpy()[rng.integers(133, size=(2000, 133))].mean(axis=1)
assert np.quantile(resampled[:, 0], 0.025) > 0

# %% [markdown]
# The line beats the mean by over two paired standard errors. Degrees 2 and 3 do better still, but by margins that 133 readings do not establish. Degree 1 is a sound default, and 2 or 3 is worth trying when there are sharp peaks.
#
# ## Derivatives
#
# The other coefficients are useful too. Compare the polynomial in (10.6) with Taylor's, and $\beta_k$ stands where $m^{(k)}(x)/k!$ does. So
#
# $$
# \hat m^{(k)}(x) = k!\,\hat\beta_k \tag{10.7}
# $$
#
# estimates the $k$th derivative, for $k \le p$. (This is the slope of the local fit, which is close to the slope of the curve $\hat m$ but not the same.)


# %% jupyter={"source_hidden": true}
# Plot ten local lines through noisy sine waves, and their slopes.
def wave(x):
    return np.sin(2 * np.pi * x)


X = np.linspace(0, 1, 200)
left, right = panels(["Ten curves", "Their slopes"], share="x")
for Y in wave(X) + 0.5 * rng.normal(size=(10, 200)):
    fit = npt.local_polynomial(X, Y, 0.05)
    fit.plot(left, color="C0", linewidth=0.8)
    right.plot(X, fit.derivative(X), color="C0", linewidth=0.8)
left.plot(X, wave(X), **TRUTH)
right.plot(X, 2 * np.pi * np.cos(2 * np.pi * X), **TRUTH)
left.set(ylabel="m(x)")
right.set(xlabel="x", ylabel="m′(x)")
plt.show()

# %% [markdown]
# **Figure 10.6.** Local linear estimates of a sine wave (left) and of its slope (right), from ten samples of 200 evenly spaced points, with $h = 0.05$. A bandwidth that gives good curves gives noisy slopes, above all at the boundaries.
#
# Why are slopes so noisy? Look at (10.4). In the interior $\bar X_x \approx x$, and the denominator of $\hat\beta_1$ is about $nf(x)h^2\kappa_2$. The numerator is a sum of independent terms, so its variance is $\sigma^2\sum_i K_h(X_i - x)^2(X_i - x)^2 \approx \sigma^2nf(x)h\int v^2K(v)^2dv$. Divide by the square of the denominator:
#
# $$
# \operatorname{Var}\hat m'(x) \approx \frac{\sigma^2\int v^2K(v)^2dv}{nh^3f(x)\,\kappa_2^2}. \tag{10.8}
# $$
#
# Where (10.5) had $h$, this has $h^3$. If $m$ has a third derivative the squared bias is still of order $h^4$, so the two now balance at $h \propto n^{-1/7}$, with a mean squared error of order $n^{-4/7}$ instead of $n^{-4/5}$. So in large samples a slope wants a wider window than cross-validation chooses for the curve. It also wants one more degree: a lopsided window on a curved $m$ biases a line's slope, and a local quadratic removes that bias (Problem 10.5).
#
# ## Lowess
#
# The local line that you will meet most often is **lowess**, which makes two changes to ours. Its bandwidth at $x$ is the distance that takes in a fraction `frac` of the data, like the nearest-neighbour bandwidth of [chapter 6](06_adaptive.ipynb), and its kernel is the tricube, $(1 - \lvert v\rvert^3)^3$ on $[-1, 1]$. And it refits `it` times, giving less weight to points with large residuals. With the refitting turned off, our own function reproduces statsmodels' version.


# %%
def tricube(v):
    return np.maximum(1 - np.abs(v) ** 3, 0) ** 3


def our_lowess(x, X, Y, frac):
    h = np.sort(np.abs(X - x))[int(frac * len(X)) - 1]
    return local_line(x, X, Y, h, tricube)[0]


# %% [markdown]
# We try it on the crash, first as it comes, and then with one reading spoilt.

# %% jupyter={"source_hidden": true}
# Check our lowess against statsmodels', and plot it with and without an outlier.
theirs = lowess(accel, time, frac=0.2, it=0, return_sorted=False)
assert np.allclose([our_lowess(x, time, accel, 0.2) for x in time], theirs)

spoilt = accel.mask(time == 8.2, 150)

left, right = panels(["The data", "One reading spoilt"])
points(time, accel, left).plot(*lowess(accel, time, 0.2).T, label="lowess, frac = 0.2")
left.plot(*lowess(accel, time).T, color="C2", label="lowess, default frac = 2/3")
points(time, spoilt, right).plot(*lowess(spoilt, time, 0.2).T, label="lowess")
fits[1].refit(time, spoilt).plot(right, color="C1", label="local line")
left.legend(loc="upper left")
right.legend()
plt.show()

# %% [markdown]
# **Figure 10.7.** Left: lowess with its default fraction flattens the crash. Right: one spoilt reading drags the local line towards it, and lowess ignores it.
#
# You must choose the fraction yourself, and resistance has its price. Lowess is not linear in $Y$, so it has no smoother matrix or leave-one-out shortcut. If the noise is skewed, it discounts the long tail and no longer estimates the mean. [Chapter 17](17_quantiles_and_outliers.ipynb) resists outliers by estimating the median instead.
#
# ## The smoothing spline
#
# Our second smoother has no window at all. We want a curve that is close to the data and not too wiggly, so write down both wishes and optimise. Among all functions $g$ with two derivatives, the **smoothing spline** is the one that minimises
#
# $$
# \sum_{i=1}^n \{Y_i - g(X_i)\}^2 + \lambda\int g''(x)^2dx. \tag{10.9}
# $$
#
# The integral is the $R(g'')$ of [chapter 4](04_mise.ipynb), which from now on we call simply the curve's **roughness**. The **penalty** $\lambda > 0$ sets how much roughness counts against fit. Straight lines have no roughness, so as $\lambda \to \infty$ we get the least-squares line. As $\lambda \to 0$ the curve passes through the data, or through their mean where the $X_i$ are tied.
#
# ### The answer is made of cubics
#
# A search over all functions sounds hopeless, but it collapses. Call the distinct values of $X_i$ the **knots**, $t_1 < \dots < t_q$. A **natural cubic spline** is a cubic between neighbouring knots and a straight line beyond the outer ones, with the pieces joined so that the second derivative is continuous. We take it as known that exactly one passes through any given heights at the knots.
#
# > **Theorem 10.3 (The minimiser is a natural cubic spline).** If $q \ge 2$ and $\lambda > 0$, then among functions with a continuous second derivative (10.9) has exactly one minimiser, and it is a natural cubic spline with knots $t_1, \dots, t_q$.
#
# *Proof.* Take any candidate $g$, let $s$ be the natural cubic spline with the same heights, and put $d = g - s$, which is zero at every knot. The two curves have the same sum of squares. For their roughness, we need the cross term. We integrate it by parts between each pair of knots, and the end terms $s''d'$ of neighbouring pieces cancel, because both factors are continuous:
#
# $$
# \begin{aligned}
# \int s''d''\,dx &= -\int_{t_1}^{t_q} s'''d'\,dx \\
# &= -\sum_{j=1}^{q-1} c_j\,\{d(t_{j+1}) - d(t_j)\} = 0.
# \end{aligned}
# $$
#
# The first step also uses $s'' = 0$ at and beyond the outer knots. The second holds because $s'''$ is a constant $c_j$ between knots, and the third because $d$ is zero at them.
#
# Expanding the square in $\int(s'' + d'')^2$ therefore gives $R(g'') = R(s'') + R(d'')$. So $s$ beats $g$ unless $d'' = 0$, and then $d$ is a line through the zeros at the knots, and $g$ is $s$. It remains to choose the $q$ heights, in which (10.9) is a strictly convex quadratic, with one minimum. ∎
#
# ### Writing it
#
# Let $b_j$ be the natural cubic spline that is 1 at knot $j$ and 0 at the others. The spline with heights $a_1, \dots, a_q$ is $\sum_j a_jb_j$. Define the matrices $B_{ij} = b_j(X_i)$ and $\Omega_{jk} = \int b_j''b_k''$. Then (10.9) is $\lVert Y - Ba\rVert^2 + \lambda a^\top\Omega a$. Its gradient is $-2B^\top(Y - Ba) + 2\lambda\Omega a$, which is zero at
#
# $$
# \begin{aligned}
# \hat a &= (B^\top B + \lambda\Omega)^{-1}B^\top Y, \\
# \text{so}\quad S &= B(B^\top B + \lambda\Omega)^{-1}B^\top.
# \end{aligned} \tag{10.10}
# $$
#
# This is least squares with $\lambda\Omega$ added, a form known as **ridge regression**, and it is one more linear smoother, with fitted values $SY$. SciPy's interpolator gives us all the $b_j$ at once as `b(t)`, and their second derivatives as `b(t, 2)`. Each $b_j''b_k''$ is a quadratic between knots, so Simpson's rule, which uses the ends and the middle of each interval, integrates it exactly.


# %%
def spline_basis(X):
    t = np.unique(X)
    b = interpolate.CubicSpline(t, np.eye(len(t)), bc_type="natural")
    simpson = [(1 / 6, t[:-1]), (4 / 6, (t[:-1] + t[1:]) / 2), (1 / 6, t[1:])]
    return b, sum(w * (b(u, 2).T * np.diff(t)) @ b(u, 2) for w, u in simpson)


# %% [markdown]
# Formula (10.10) now takes one line. We try $\lambda = 20$ on the crash.

# %%
b, Omega = spline_basis(time)
B = b(time)
S = B @ np.linalg.solve(B.T @ B + 20 * Omega, B.T)
print(f"{len(Omega)} knots; λ = 20 gives {np.trace(S):.2f} degrees of freedom")

# %% jupyter={"source_hidden": true}
# Check (10.10) against the package, and against SciPy with ties averaged.
spline = npt.smoothing_spline(time, accel, df=np.trace(S))
knots, tied = np.unique(time), accel.groupby(time)
theirs = interpolate.make_smoothing_spline(knots, tied.mean(), w=tied.size(), lam=20)

assert np.allclose(S @ accel, spline.fitted) and np.isclose(spline.penalty, 20)
assert np.allclose(S @ accel, theirs(time))

# %% [markdown]
# The penalty is in the units of $x$ cubed, so its size tells us little. It is more useful to state the degrees of freedom, $\operatorname{trace}S$, which run from 2 for a line to $q$. That is what `npt.smoothing_spline(x, y, df)` asks for.
#
# How many degrees of freedom will it take to reach the bottom of the trough? And what will the weights look like, given that (10.9) mentions no kernel? Guess, and then use the slider.


# %% jupyter={"source_hidden": true}
# Slider: the spline, and its weights at two times.
def draw_spline(df=12):
    fit = npt.smoothing_spline(time, accel, df)
    left, right = panels([f"df = {df}, λ = {fit.penalty:,.3f}", "Weights"], share="x")
    fit.plot(points(time, accel, left)).set(ylim=(-145, 85))
    for x, colour in [(16, "C1"), (44, "C2")]:
        W = fit.weights(x)
        right.plot(time, W / W.max(), color=colour, label=f"at {x} ms")
    rug(time, right).set(xlabel=time.name, ylabel="weight ÷ largest", ylim=(-0.5, 1.4))
    right.legend(loc="upper center", ncols=2)


explore(draw_spline, df=[2, 3, 4, 5, 6, 8, 10, 12, 14, 17, 20, 25, 30, 40, 60])

# %% [markdown]
# **Figure 10.8.** A smoothing spline for the crash (left), and its equivalent kernels at 16 and 44 ms (right). The kernel is wider where readings are sparse.
#
# <details><summary>Answer</summary>
#
# About 12. With 8 the trough is still too shallow, and beyond 20 the curve chases the noise on the right. The weights are a bump with small negative lobes, much like the local cubic's, which narrows as df rises. So a spline behaves like a kernel smoother, and one that widens its window by itself where readings are sparse.
#
# </details>
#
# ### Smoothing is shrinking
#
# A change of basis makes (10.10) transparent. Two symmetric matrices, one of them positive definite, can be made diagonal together: some matrix $A$ has $A^\top B^\top BA = I$ and $A^\top\Omega A$ diagonal. Finding it is what `linalg.eigh` does when it is given both. The columns of $A$ are the heights of splines $\psi_1, \dots, \psi_q$, the **Demmler–Reinsch basis**, with two properties.
#
# 1. They are orthonormal over the data: $\sum_i\psi_k(X_i)\psi_l(X_i)$ is 1 if $k = l$, and 0 otherwise.
# 2. Their second derivatives are orthogonal: $\int\psi_k''\psi_l'' = 0$ for $k \ne l$.
#
# Let $\rho_k = R(\psi_k'')$ be the roughness of each, in increasing order, and $z_k = \sum_i\psi_k(X_i)Y_i$ its least-squares coefficient.

# %%
rho, A = linalg.eigh(Omega, B.T @ B)  # Column k of A holds ψₖ at the knots.
A *= np.sign(A[0])  # An eigenvector's sign is arbitrary.
z = (B @ A).T @ accel

# %% [markdown]
# Put $g = \sum_k\theta_k\psi_k$ into (10.9) and expand both squares. The two properties remove every cross term, as in Parseval's identity (8.5), and leave
#
# $$
# Q_0 + \sum_{k=1}^q\bigl\{(z_k - \theta_k)^2 + \lambda\rho_k\theta_k^2\bigr\},
# $$
#
# where $Q_0 = \sum_i Y_i^2 - \sum_k z_k^2$ is the scatter among tied observations, which no curve can fit. One problem in $q$ unknowns has become $q$ problems in one. The derivative of term $k$ vanishes at $\theta_k = z_k/(1 + \lambda\rho_k)$. So $S$ has the eigenvalues $1/(1 + \lambda\rho_k)$, besides zeros, and its trace is their sum:
#
# $$
# \hat m(x) = \sum_{k=1}^q \frac{z_k}{1 + \lambda\rho_k}\,\psi_k(x),
# \qquad \text{df} = \sum_{k=1}^q\frac{1}{1 + \lambda\rho_k}. \tag{10.11}
# $$

# %% jupyter={"source_hidden": true}
# Check (10.11), and plot some basis functions and the shrinkage factors.
assert np.allclose(B @ A @ (z / (1 + 20 * rho)), S @ accel)

left, right = panels(["Three of the ψₖ", "The factors 1/(1 + λρₖ)"], share=False)
ms = np.linspace(knots[0], knots[-1], 400)
left.plot(ms, b(ms) @ A[:, [2, 3, 7]], label=["k = 3", "k = 4", "k = 8"])
left.set(xlabel=time.name, ylabel="ψₖ", ylim=(-0.3, 0.4))
left.legend(loc="upper center", ncols=3)
for penalty, colour in [(1, "C3"), (20, "C4"), (1000, "C5")]:
    kept = 1 / (1 + penalty * rho)
    label = f"λ = {penalty}, df = {kept.sum():.0f}"
    right.plot(range(1, 41), kept[:40], ".-", color=colour, label=label)
right.set(xlabel="k", ylabel="share of zₖ kept")
right.legend()
plt.show()

# %% [markdown]
# **Figure 10.9.** Left: three Demmler–Reinsch functions for the crash's design. Right: the share of each coefficient that the spline keeps, for three penalties.
#
# The $\psi_k$ are waves of rising frequency, and (10.11) shrinks them as (8.12) shrank the cosines. The first two span the straight lines, have $\rho_k = 0$, and are never shrunk. The rest are shrunk more the rougher they are, and the degrees of freedom count how many are kept, in fractions.
#
# ## Letting the data choose
#
# Cross-validation could choose $\lambda$, shortcut and all. The package uses a steadier method, which estimates $\lambda$ by maximum likelihood, and for that we need a model in which $\lambda$ appears. Since the spline treats each coefficient separately, we begin with just one.
#
# ### One coefficient
#
# Let the noise be independent and normal, with variance $\sigma^2$, which for now we take as known. Each $z_k$ is a weighted sum of the $Y_i$ whose squared weights add up to 1. So, dropping the subscript,
#
# $$
# z = \theta + \varepsilon, \qquad \varepsilon \sim N(0, \sigma^2),
# $$
#
# where $\theta$ is the coefficient that we would get from noiseless data. How much of $z$ should we keep? In (8.11) the best share was signal over signal plus noise, which depends on the unknown $\theta$.
#
# So suppose that $\theta$ was itself drawn at random, independently of the noise, from $N(0, \tau^2)$. A distribution that describes a parameter before we see the data is called a **prior**. This one gives $\theta$ a typical size $\tau$, and either sign. We simulate both stages, with $\tau = 2$ and $\sigma = 1$, and ask what $\theta$ was in the cases where $z$ came out near 3.

# %%
theta = rng.normal(0, 2, size=200_000)  # Draw from the prior,
seen = theta + rng.normal(0, 1, size=200_000)  # and then add noise.
near_3 = np.abs(seen - 3) < 0.1
print(f"variance of z: {seen.var():.1f}")
print(f"mean of θ when z is near 3: {theta[near_3].mean():.1f}")

# %% jupyter={"source_hidden": true}
# Plot θ against z, and check the posterior's mean and variance.
ax = points(seen[:1500], theta[:1500], alpha=0.25)
ends = np.array([-7, 7])
ax.plot(ends, ends, color="C1", linewidth=1, label="keep all of z")
ax.plot(ends, 0.8 * ends, color="C0", label="keep 0.8 of z")
slices = pd.Series(theta).groupby(seen.round()).mean().loc[-6:6]
ax.plot(slices, "o", color="C0", label="mean of θ near each z")
ax.set(xlabel="observed coefficient z", ylabel="true coefficient θ", xlim=ends)
ax.legend(loc="upper left")
plt.show()

assert abs(theta[near_3].mean() - 2.4) < 0.05 and abs(theta[near_3].var() - 0.8) < 0.08

# %% [markdown]
# **Figure 10.10.** Coefficients drawn from a prior with variance 4, and observed with noise of variance 1. Among cases with a given $z$, the true coefficient averages $0.8z$.
#
# The mean is 2.4, well short of 3. Small values of $\theta$ are commoner than large ones, so a $z$ of 3 is more often a smaller $\theta$ pushed up by noise than a larger one pushed down. The distribution of $\theta$ given $z$, a vertical slice through the figure, is called the **posterior**.
#
# > **Proposition 10.4 (Shrinkage from a normal prior).** Let $z = \theta + \varepsilon$, where $\theta \sim N(0, \tau^2)$ and $\varepsilon \sim N(0, \sigma^2)$ are independent. Then $z \sim N(0, \sigma^2 + \tau^2)$, and the posterior of $\theta$ is $N(cz, c\sigma^2)$, where $c = \tau^2/(\sigma^2 + \tau^2)$.
#
# *Proof.* Independent normals add, and so do their variances. Next, $\theta - cz$ has covariance $\tau^2 - c(\sigma^2 + \tau^2) = 0$ with $z$. The two are jointly normal, so they are independent, and knowing $z$ leaves $\theta - cz$ normal with mean 0. Its variance is $(1 - c)^2\tau^2 + c^2\sigma^2 = c\sigma^2$. ∎
#
# The posterior mean keeps the share $c$ of $z$, or $4/5$ in our simulation. This is (8.11) with $\tau^2$ in place of $\theta^2$. Nobody has told us $\tau$, but the first half of the proposition says that $\tau$ shows in the size of $z$. The $N(0, \sigma^2 + \tau^2)$ density at the observed $z$ is a likelihood for $\tau$, called the **marginal likelihood** because $\theta$ has been averaged out. Minus twice its logarithm is a constant plus
#
# $$
# \log(\sigma^2 + \tau^2) + \frac{z^2}{\sigma^2 + \tau^2}.
# $$
#
# The second term is large if the prior is too narrow to explain $z$, and the first if it is needlessly wide. Their sum is least when $\sigma^2 + \tau^2 = z^2$, or at $\tau = 0$ if $z^2 < \sigma^2$. With $\sigma = 1$, a $z$ of 3 gives $\hat\tau^2 = 8$ and we keep $8/9$ of it, while a $z$ of 0.8 could well be noise and we keep none. Estimating a prior from the data in this way is called **empirical Bayes**.
#
# ### A prior for the whole curve
#
# One number is a poor sample from which to estimate a variance. We do better by tying all the coefficients' variances to one parameter, and the spline tells us how. It keeps the share $1/(1 + \lambda\rho_k)$ of $z_k$, while the posterior mean keeps $c = 1/(1 + \sigma^2/\tau_k^2)$. The two agree when
#
# $$
# \tau_k^2 = \frac{\sigma^2}{\lambda\rho_k}.
# $$
#
# So the smoothing spline is the posterior mean under a prior in which the $\theta_k$ are independent, and the rougher the wave, the smaller we expect its coefficient to be. A large $\lambda$ narrows all these priors together. For $k = 1$ and 2 we have $\rho_k = 0$ and an infinite variance: the prior has no opinion about the curve's level or tilt.
#
# Orthonormal weights give the $z_k$ independent noise. For $k \ge 3$ they are therefore independent, and by Proposition 10.4,
#
# $$
# z_k \sim N(0, \sigma^2u_k), \qquad u_k = 1 + \frac{1}{\lambda\rho_k}. \tag{10.12}
# $$
#
# So $z_k$ should have a size of about $\sigma\sqrt{u_k}$. The slider sets this beside the crash's coefficients, with $\sigma = 23$, near the standard deviation of the residuals. Which $\lambda$ makes the curve follow the points? What goes wrong on either side of it?


# %% jupyter={"source_hidden": true}
# Slider: the coefficients' sizes, and the standard deviation that (10.12) predicts.
def draw_prior(penalty=10):
    k, ax = np.arange(3, 41), plt.gca()
    ax.semilogy(k, np.abs(z[2:40]).clip(1), "o", color="0.5", label="observed |zₖ|")
    ax.plot(k, 23 * np.sqrt(1 + 1 / (penalty * rho[2:40])), label="predicted, σ√uₖ")
    ax.axhline(23, color="C1", linewidth=1, label="noise alone, σ")
    ax.set(xlabel="k", ylabel="size of coefficient", ylim=(0.8, 2e4))
    ax.set_title(f"λ = {penalty:g}, df = {np.sum(1 / (1 + penalty * rho)):.0f}")
    ax.legend(loc="upper right")


explore(draw_prior, penalty=[0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 10000])

# %% [markdown]
# **Figure 10.11.** The sizes of the crash's coefficients $z_3$ to $z_{40}$ (any below 1 is drawn at 1), with the standard deviation that the prior and the noise together predict. After $k = 9$ they are about the size of the noise.
#
# <details><summary>Answer</summary>
#
# About 10. With $\lambda = 1000$ the curve drops to the noise too soon, and leaves $z_6$ to $z_9$ four or more standard deviations out. With $\lambda = 0.1$ it expects large coefficients as far as $k = 20$, and they do not come. An occasional point far *below* the curve is no surprise, as a normal variable can fall near zero.
#
# </details>
#
# ### Restricted maximum likelihood
#
# The marginal likelihood does what you have just done by eye, and estimates $\sigma$ as well.
#
# **Step 1: choose the data.** We leave out $z_1$ and $z_2$, about which the prior says nothing. Hence the name, **restricted maximum likelihood**, or REML. That leaves $q - 2$ of the $z_k$. If some $X_i$ are tied, the data have $n - q$ further coordinates, which are pure $N(0, \sigma^2)$ noise and have the sum of squares $Q_0$.
#
# **Step 2: multiply their densities.** As with one coefficient, each $z_k$ adds $\log(\sigma^2u_k) + z_k^2/(\sigma^2u_k)$ to minus twice the log-likelihood. The ties add $(n - q)\log\sigma^2 + Q_0/\sigma^2$. Apart from a constant, the total is
#
# $$
# \begin{aligned}
# &(n - 2)\log\sigma^2 + \sum_{k\ge3}\log u_k + \frac{Q}{\sigma^2}, \\
# &\text{where}\quad Q = Q_0 + \sum_{k\ge3}\frac{z_k^2}{u_k}.
# \end{aligned}
# $$
#
# **Step 3: estimate $\sigma^2$.** The derivative in $\sigma^2$ vanishes at $\hat\sigma^2 = Q/(n - 2)$. Put that in and drop the constants, and it remains to minimise
#
# $$
# \text{REML}(\lambda) = (n - 2)\log Q + \sum_{k\ge3}\log u_k. \tag{10.13}
# $$
#
# A smaller $\lambda$ widens the prior. That lowers the first term, by explaining more, and raises the second.


# %%
def reml(penalty, z, rho, Y):
    u = 1 + 1 / (penalty * rho[2:])
    Q = Y @ Y - z @ z + np.sum(z[2:] ** 2 / u)
    return (len(Y) - 2) * np.log(Q) + np.log(u).sum()


# %% [markdown]
# We search a grid, and compare the result with what the package chooses when it is given no `df`.

# %%
best = min(np.geomspace(0.1, 1000, 1001), key=lambda p: reml(p, z, rho, accel))
automatic = npt.smoothing_spline(time, accel)
print(f"by (10.13):  λ = {best:.1f}, df = {np.sum(1 / (1 + best * rho)):.1f}")
print(f"the package: λ = {automatic.penalty:.1f}, df = {automatic.df:.1f}")
print(f"CV = {np.mean(automatic.loo_residuals**2):.0f}")

# %% jupyter={"source_hidden": true}
# Check the package's λ, and the slider's σ and answer.
assert np.isclose(best, automatic.penalty, rtol=0.01)
assert round(automatic.noise_variance**0.5) == 23
assert np.all(np.abs(z[5:9]) > 4 * 23 * np.sqrt(1 + 1 / (1000 * rho[5:9])))

# %% [markdown]
# The spline's cross-validation score is as low as the best local polynomial's, although we never tried to minimise it.
#
# ### Does it work when the prior is false?
#
# Real curves are not drawn from our prior, so we judge REML by its results. It and cross-validation get the same 1,000 samples of 100 noisy points on a sine wave.

# %% jupyter={"source_hidden": true}
# Simulate both selectors in the Demmler–Reinsch basis, and check the package's.
X = np.linspace(0, 1, 100)
roughness, Psi = linalg.eigh(spline_basis(X)[1])  # With no ties, B is the identity.
roughness[:2] = 0
samples = wave(X) + 0.5 * rng.normal(size=(1000, 100))
Z, dfs, criteria, losses = samples @ Psi, [], [], []
for penalty in np.geomspace(1e-7, 0.3, 80):
    kept = 1 / (1 + penalty * roughness)
    fitted, u = (Z * kept) @ Psi.T, 1 + 1 / (penalty * roughness[2:])
    cv = np.mean(((samples - fitted) / (1 - Psi**2 @ kept)) ** 2, axis=1)
    criteria.append([cv, 98 * np.log(Z[:, 2:] ** 2 @ (1 / u)) + np.log(u).sum()])
    losses.append(np.mean((fitted - wave(X)) ** 2, axis=1))
    dfs.append(kept.sum())

choice = np.argmin(criteria, axis=0)
chosen, mse = np.take(dfs, choice), np.take_along_axis(np.array(losses), choice, 0)
summary = pd.DataFrame(index=["cross-validation", "REML"])
summary[["least df", "median df", "most df"]] = np.quantile(chosen, [0, 0.5, 1], 1).T
summary["% over 12 df"] = 100 * np.mean(chosen > 12, axis=1)
summary["MSE × 1000"] = 1000 * mse.mean(axis=1)

assert chosen[1].std() < chosen[0].std() / 3 and mse[1].mean() < mse[0].mean()
assert np.mean(mse[0] - mse[1]) > 3 * stats.sem(mse[0] - mse[1])
# The package agrees to within our grid's step of 5%, or else is smoother.
ratios = [npt.smoothing_spline(X, Y).df for Y in samples[:15]] / chosen[1, :15]
assert ratios.max() < 1.05 and np.median(ratios) > 0.95
summary.round(1)

# %% [markdown]
# The typical choices are close, but now and then cross-validation mistakes noise for signal, as it did for densities in [chapter 5](05_cross_validation.ipynb). REML hardly ever does, and on this curve its mean squared error is smaller by over three paired standard errors. Both methods undersmooth if neighbouring noise terms are positively correlated.
#
# Heteroskedasticity can mislead REML too. Where a thin tail of the design is also noisy, the $\psi_k$ that live there have large $z_k$, and (10.12), with its single $\sigma^2$, takes them for signal. So the package also estimates the noise where the curve spends its degrees of freedom: the mean of $\{Y_i - \hat m(X_i)\}^2/(1 - S_{ii})$, weighted by the leverages $S_{ii}$. When that exceeds the usual estimate of $\sigma^2$ it takes its place, and the curve comes out smoother. For the crash it is the smaller of the two, which is why (10.13) gave the package's answer. [Chapter 19](19_clusters_seasons_and_groups.ipynb) extends the idea to rows that share noise.
#
# > **Note.** SciPy's `make_smoothing_spline` and R's `smooth.spline` choose by a form of cross-validation, so their automatic curves differ from ours.
#
# ## Beyond the data
#
# Outside the outer knots there is nothing to fit and bending is still penalised, so the spline continues as a straight line. A local polynomial continues whatever it finds in the last few readings, which for the crash end at 57.6 ms.


# %% jupyter={"source_hidden": true}
# Plot the extrapolations, and check them against (10.6) solved by np.polyfit.
def by_formula(x, fit):
    k = stats.norm.pdf(fit.x, x, fit.bandwidth)
    return np.polyfit(fit.x - x, fit.y, fit.degree, w=np.sqrt(k))[-1]


later = np.linspace(45, 64, 96)
left, right = panels(["By the formulas", "By the package"])
for ax in (left, right):
    points(time, accel, ax).plot(later, automatic(later), label="spline")
    ax.axvspan(time.max(), 64, color="0.93", zorder=0)
    ax.set(xlim=(45, 64), ylim=(-30, 60), xticks=range(45, 64, 5))
for p in (0, 1, 3):
    left.plot(later, [by_formula(x, fits[p]) for x in later], linewidth=1)
    right.plot(later, fits[p](later), linewidth=1, label=f"degree {p}")
right.legend(loc="upper left")
plt.show()

assert np.allclose([by_formula(x, fits[3]) for x in time], fits[3].fitted)
literal = npt.local_polynomial(time, accel, fits[3].bandwidth, degree=3, exact=True)
assert np.allclose([by_formula(x, literal) for x in later], literal(later))
assert np.allclose(fits[3].refit(time, 2 * time)(later), 2 * later)
assert np.allclose(automatic.derivative([58, 66, 200], order=2), 0)
for fit in fits:
    assert np.max(np.sum(fit.weights(later) ** 2, axis=1)) < 4.01
leverage = automatic.leverage
local_noise = np.average(automatic.residuals**2 / (1 - leverage), weights=leverage)
assert local_noise < automatic.noise_variance

# %% [markdown]
# **Figure 10.12.** Four smoothers at the end of the crash and beyond it (shaded). Left: the formulas as they stand. Right: the package widens a local polynomial's window where its variance would explode.
#
# On the left the local mean settles on the last reading, while the line and the cubic extrapolate from a handful of noisy points, with a variance that grows without limit. The same can happen inside a gap in the design.
#
# On the right the package departs from (10.6), following Seifert and Gasser (1996): where the estimate could be much noisier than a single $Y_i$, it increases $h$ until that is no longer so. The result is still a local polynomial, so Proposition 10.1 holds, and no fitted value at an $X_i$ changes. The price is more bias where $m$ bends. Far from all the data it returns NaN, and `exact=True` gives (10.6) as it stands.
#
# Limiting the variance does not make an extrapolation right: the cubic still wanders, and even the spline's sober straight line rests on the last few readings.
#
# ## Back to the households
#
# Let $x$ be log total spending and $m(x)$ a good's mean share of it. Mean spending on the good is $m(x)e^x$, whose logarithm is $\log m(x) + x$. The **elasticity**, the percentage by which it rises when total spending rises by 1%, is the derivative of that:
#
# $$
# \eta(x) = 1 + \frac{m'(x)}{m(x)}. \tag{10.14}
# $$
#
# A good is a *necessity* where $\eta < 1$ and a *luxury* where $\eta > 1$. Slopes are fragile, so we estimate each in two ways, by the automatic spline and by a local quadratic with a wide window, and only for the middle 90% of households.


# %%
def elasticity(fit, x):
    return 1 + fit.derivative(x) / fit(x)


goods = ["food", "alcohol", "leisure"]
curves = {good: npt.smoothing_spline(spending, engel[good]) for good in goods}

# %% jupyter={"source_hidden": true}
# Plot each good's elasticity by both methods.
middle = np.linspace(*spending.quantile([0.05, 0.95]), 101)
for ax, (good, curve) in zip(panels(goods), curves.items()):
    local = npt.local_polynomial(spending, engel[good], 0.4, degree=2)
    ax.axhline(1, color="0.75", linewidth=0.8)
    ax.plot(middle, elasticity(curve, middle), label="spline")
    ax.plot(middle, elasticity(local, middle), label="local quadratic")
    ax.set(xlabel=spending.name, ylabel="elasticity", ylim=(0, 2.5))
    assert np.allclose(elasticity(curve, middle), elasticity(local, middle), atol=0.3)
ax.legend(loc="lower center")
plt.show()

# %% [markdown]
# **Figure 10.13.** Elasticities of three goods by two smoothers. Food lies below 1 and leisure above it, while the estimate for alcohol falls through 1.
#
# Two smoothers of the same rows share their noise, so their agreement says little about precision. For a rough standard error, we fit a least-squares line within each third of the households, and put its slope and the group's mean share into (10.14). The slope's standard error allows for heteroskedasticity; we ignore the much smaller uncertainty of the mean.

# %% jupyter={"source_hidden": true}
# Tabulate the elasticity, with its standard error, from a line in each third.
thirds = engel.groupby(pd.qcut(spending, 3, ["poorest", "middle", "richest"]))
eta, se = pd.DataFrame(), pd.DataFrame()
for third, group in thirds:
    for good in goods:
        ols = sm.OLS(group[good], sm.add_constant(group.logexp)).fit(cov_type="HC3")
        eta.loc[third, good] = 1 + ols.params.logexp / group[good].mean()
        se.loc[third, good] = ols.bse.logexp / group[good].mean()

distance = (eta - 1) / se
assert distance.food.max() < -2 and distance.leisure.min() > 2
assert distance.alcohol.richest < -3 and 0 < distance.alcohol.poorest < 2
fall = eta.alcohol.poorest - eta.alcohol.richest
assert fall > 2.5 * np.hypot(se.alcohol.poorest, se.alcohol.richest)
eta.map("{:.2f}".format) + se.map(" ({:.2f})".format)

# %% [markdown]
# Food is a necessity in every third, and leisure a luxury. Alcohol's elasticity falls by about three standard errors from the poorest third to the richest, where it is a necessity. A model with one elasticity for each good could never have shown that. For the poorest it may be a luxury, but that estimate is under two standard errors above 1. The hump for leisure is too uncertain to interpret.
#
# Last, we set food's elasticity at the median beside what Figure 10.1 would have told us. A local mean has no slope of its own, so we take a difference along its curve.

# %%
median = spending.median()
print(f"spline:                    {elasticity(curves['food'], median):.2f}")
print(f"local line, h = 0.30:      {elasticity(line, median):.2f}")
for fit in (mean, npt.nadaraya_watson(spending, food)):
    slope = (fit(median + 0.01) - fit(median - 0.01)) / 0.02
    print(f"Nadaraya–Watson, h = {fit.bandwidth:.2f}: {1 + slope / fit(median):.2f}")

# %% [markdown]
# Around the median, households that spend 1% more in all spend a little under half a per cent more on food. The flattened curve would have said nearly two-thirds. Left to cross-validation, Nadaraya–Watson halves its window, and escapes part of the bias.
#
# All this compares different households, and they differ in more than spending: [chapter 13](13_semiparametric.ipynb) allows for children, and [chapter 14](14_uncertainty.ipynb) puts bands around such curves.
#
# ## What to remember
#
# - A local mean estimates $m$ at its window's centre of gravity, so it is biased wherever $m$ slopes and the data are lopsided: at a boundary, and under an uneven design.
# - A local polynomial of degree $p$ reproduces polynomials of degree $p$ for any design. The local line removes both biases, and costs variance mainly at the boundary.
# - The other coefficients estimate derivatives, which are much noisier than the curve.
# - Lowess is a local line with a nearest-neighbour window and resistance to outliers. Choose its fraction yourself.
# - The smoothing spline minimises squared error plus $\lambda\int g''^2$. It is a natural cubic spline that shrinks rough components more than smooth ones. Describe it by its degrees of freedom.
# - That shrinkage is the posterior mean under a normal prior in which rougher components are smaller. REML chooses $\lambda$ by the marginal likelihood of the coefficients.
# - No smoother knows anything beyond the data.
#
# On [the exercise sheet](../exercises/10_local_polynomials_and_splines/10_local_polynomials_and_splines.ipynb) you build local polynomials of any degree and a cousin of the spline, and find out what fools them. So far we have had one regressor. [Chapter 11](11_additive_models.ipynb) handles several, with a spline for each.
#
# ## Problems
#
# The noise is independent with variance $\sigma^2$ throughout.
#
# **Problem 10.1.** Take $X = (0, 1, 2)$, $Y = (1, 3, 2)$, the triangular kernel $K(v) = \max(1 - \lvert v\rvert, 0)$ and $h = 3$. (a) Find the weights and the estimate at $x = 0$, for the local mean and for the local line. (b) Find $M_1$ and the variance for each. (c) Find both biases if $m(x) = x + x^2$.
#
# **Problem 10.2.** The design is uniform on $[0, 1]$, the kernel is rectangular on $[-1, 1]$, and $nh$ is large. (a) Show from (10.4) that the local line's weights at $x = 0$ are about $(4 - 6X_i/h)/(nh)$ for $X_i \le h$. (b) Find the leading terms of its bias and variance there. (c) Compare each with its value in the interior.
#
# **Problem 10.3.** Fit a local quadratic at an interior point of an even design, and write $\mu_4 = \int v^4K$. (a) Replace the sums in the normal equations of (10.6) by integrals, and show that the equivalent kernel, scaled to integrate to 1 in $v = (X_i - x)/h$, is $(\mu_4 - \kappa_2v^2)K(v)/(\mu_4 - \kappa_2^2)$. (b) For the Gaussian kernel, obtain the interior $M_4 = -3h^4$ and the variance ratio 1.69 of the chapter's table. You may use $\int v^2\varphi^2 = \kappa_1/2$ and $\int v^4\varphi^2 = 3\kappa_1/4$. (c) If $m$ has four continuous derivatives, how fast can the mean squared error fall?
#
# **Problem 10.4.** Take $X = (-1, 0, 1)$. (a) Show that the natural cubic spline with heights $a_1, a_2, a_3$ has roughness $\frac32(a_1 - 2a_2 + a_3)^2$. Start from its second derivative, which is linear between knots. (b) Find $\psi_3$ at the knots, and $\rho_3$. (c) Find the fitted values and the degrees of freedom for $Y = (0, 3, 0)$, as functions of $\lambda$. (d) If $\sigma = 1$ is known, which $\lambda$ maximises the marginal likelihood of $z_3$?
#
# **Problem 10.5.** Let $m(u) = u^2$. (a) Show that the local line's slope has expectation $2\bar X_x + s_3/s_2$, where $s_k$ is the kernel-weighted mean of $(X_i - \bar X_x)^k$. (b) Find its bias at $x = 0$ and in the interior, in the setting of Problem 10.2. (c) Show that the local quadratic's slope is unbiased for any design on which it exists.
#
# **Problem 10.6.** We observe $z \sim N(\theta, \sigma^2)$, with $\sigma$ known. (a) For a fixed $\theta$, find the mean squared error of $cz$, and the best constant $c$. (b) Average that error over the prior $N(0, \tau^2)$, and minimise it again. Where did you use normality? (c) Now $J$ independent coefficients share that prior. Show that empirical Bayes, with one marginal likelihood for them all, keeps the share $\max(1 - J\sigma^2/\sum_k z_k^2, 0)$ of each. (d) If every $\theta_k$ is in fact 0, how often is more than half kept when $J = 1$, and when $J = 20$? Use a table of $\chi^2$.
#
# **Problem 10.7.** Let $\hat m$ be the smoothing spline with penalty $\lambda$, and RSS its residual sum of squares. (a) Show that $Q$ in (10.13) is the least value of (10.9), $\text{RSS} + \lambda R(\hat m'')$. (b) Show that $dQ/d\lambda = R(\hat m'')$. (c) Deduce that at a finite, positive minimiser of (10.13), $\lambda R(\hat m'') = \hat\sigma^2(\text{df} - 2)$. (d) Hence show that REML's $\hat\sigma^2$ is $\text{RSS}/(n - \text{df})$.
#
# ## Further reading
#
# Cleveland (1979) introduced lowess. Fan (1992) showed that the local line removes design bias without extra variance, and Fan and Gijbels (1996) is the standard book on local polynomials. Seifert and Gasser (1996) study their variance where the design is sparse.
#
# Reinsch (1967) gave an algorithm for the cubic smoothing spline, and Silverman (1984) found its equivalent kernel. Green and Silverman (1994) is a gentle book-length account. The link between splines and priors is due to Kimeldorf and Wahba (1970). REML comes from Patterson and Thompson (1971), who devised it for variance components; Wahba (1985) compares it, under the name GML, with generalised cross-validation. Wood (2017) treats its use in larger models. Full references are in the [bibliography](../docs/bibliography.md).
