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
# # 8. Series estimates
#
# How many numbers does it take to describe the wait for Old Faithful? A normal density takes two, and misses that there are short waits and long ones. A kernel estimate finds both, but its formula contains all 272 observations. We set it beside a curve that is made from seven numbers.

# %%
import time
import timeit

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import ndimage, optimize, signal, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, rug, running_example, setup

setup()
waiting = npt.datasets.faithful().waiting.rename("waiting time (minutes)")
geyser = npt.series_density(waiting, interval=(40, 100), max_terms=20)

# %% jupyter={"source_hidden": true}
# Plot the series estimate beside a kernel estimate.
assert geyser.cutoff == 6
ax = geyser.plot(label="series: 7 coefficients")
npt.kde(waiting, 2.5).plot(ax, label="kernel: 272 observations")
rug(waiting, ax).legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 8.1.** Two estimates of the density of the wait between eruptions: a cosine series, and a Gaussian kernel estimate with $h = 2.5$ minutes. They agree on the two modes, and differ on the depth of the valley.
#
# The blue curve is an **orthogonal series estimate**: a weighted sum of a few fixed functions, in which the data choose both the multiples and the number of terms.
#
# By the end of this chapter you will be able to
#
# - build a series estimate, and derive its MISE exactly;
# - choose its number of terms from the data, and repair it when it goes negative;
# - say when it beats a kernel estimate, and how binning makes either one fast;
# - use the bootstrap to judge how sure we can be of that valley.
#
# You need the MISE from [chapter 4](04_mise.ipynb), the idea of cross-validation from [chapter 5](05_cross_validation.ipynb), reflection from [chapter 6](06_adaptive.ipynb), and integration by parts. No Fourier analysis is assumed. Allow about two hours, and as long again for the problems.
#
# ## A density as a sum of cosines
#
# Our fixed functions are defined on $[0, 1]$, so the first step is to choose an interval $[a, b]$ that holds the data, and map it there. If $X$ has density $f$, then
#
# $$
# U = \frac{X - a}{b - a} \quad\text{has density}\quad g(u) = (b - a)\,f\bigl(a + (b - a)u\bigr). \tag{8.1}
# $$
#
# We shall estimate $g$, and divide by $b - a$ to return to $f$. The functions are waves of rising frequency, the **cosine basis**:
#
# $$
# \varphi_0(u) = 1, \qquad \varphi_j(u) = \sqrt2\cos(\pi j u) \quad\text{for } j = 1, 2, \dots \tag{8.2}
# $$
#
# They have nothing to do with the normal densities $\varphi_s$ of chapter 4, whose letter they borrow.


# %%
def basis(u, J):
    """A table with a row for each point u, and a column for each j from 0 to J."""
    j = np.arange(J + 1)
    return np.where(j == 0, 1, np.sqrt(2)) * np.cos(np.pi * j * u[:, None])


# %% jupyter={"source_hidden": true}
# Plot the first six basis functions.
u = np.linspace(0, 1, 1001)
for ax, phi in zip(panels((f"j = {j}" for j in range(6)), height=1.6), basis(u, 5).T):
    ax.plot(u, phi)
    ax.set(xlabel="u", ylabel=r"$\varphi_j(u)$")
plt.show()

# %% [markdown]
# **Figure 8.2.** The first six functions of the cosine basis. The function $\varphi_j$ crosses zero $j$ times, and is flat at both ends.
#
# Adding a multiple of $\varphi_1$ tilts a density to one side, $\varphi_2$ can heap it in the middle, and higher frequencies supply ever finer detail.
#
# The basis is **orthonormal**: $\int_0^1\varphi_j\varphi_k$ is 1 if $j = k$, and 0 otherwise. For $j, k \ge 1$ that follows from the identity
#
# $$
# \varphi_j(u)\,\varphi_k(u) = \cos\bigl(\pi(j - k)u\bigr) + \cos\bigl(\pi(j + k)u\bigr), \tag{8.3}
# $$
#
# because $\cos(\pi m u)$ integrates to 0 for every whole number $m$ except $m = 0$. The same fact settles the cases with $\varphi_0$. So the functions behave like perpendicular axes of unit length. We quote one more fact from Fourier analysis, that no axis is missing: the basis is **complete**. Any $g$ with a finite $R(g) = \int g^2$ can be written as
#
# $$
# g(u) = \sum_{j=0}^\infty \theta_j\varphi_j(u), \qquad \theta_j = \int_0^1 \varphi_j(u)\,g(u)\,du, \tag{8.4}
# $$
#
# in the sense that the integrated squared error of the partial sums tends to 0. To see why the **Fourier coefficient** $\theta_j$ must be that integral, multiply the sum by $\varphi_j$ and integrate: every other term vanishes. The cross terms vanish likewise when we square the sum and integrate. That leaves **Parseval's identity**, which is Pythagoras' theorem with infinitely many axes:
#
# $$
# R(g) = \sum_{j=0}^\infty \theta_j^2. \tag{8.5}
# $$
#
# Let us find the running example's coefficients on $[-10, 10]$, and rebuild it from the terms up to a **cut-off** $J$, also called the truncation point.

# %%
truth, sample = running_example()
a, b = -10, 10
u, grid = np.linspace(0, 1, 1001), np.linspace(a, b, 1001)
g = (b - a) * truth(grid)
theta = np.trapezoid(basis(u, 60) * g[:, None], u, axis=0)
print(f"R(g) = {np.trapezoid(g**2, u):.4f}, sum of squares = {np.sum(theta**2):.4f}")

# %% jupyter={"source_hidden": true}
# Check orthonormality and Parseval's identity, and plot the partial sums.
cosines = basis(u, 60)
products = [np.trapezoid(cosines * phi[:, None], u, axis=0) for phi in cosines.T]
assert np.allclose(products, np.eye(61))
assert np.isclose(np.sum(theta**2), np.trapezoid(g**2, u))

cutoffs = [1, 2, 4, 6, 7, 10]
for ax, J in zip(panels(f"J = {J}" for J in cutoffs), cutoffs):
    ax.plot(grid, basis(u, J) @ theta[: J + 1] / (b - a))
    ax.plot(grid, truth(grid), **TRUTH)
    ax.set(xlabel="x", ylabel="density")
plt.show()

# %% [markdown]
# **Figure 8.3.** Partial sums of the running example's cosine series, made from its true coefficients. By $J = 6$ there are two modes of the wrong shape, and at 10 the sum is close to the density (dashed).
#
# No data were used, so all of this error is bias. Notice that a partial sum can dip below zero, a fault that the estimate will inherit.
#
# ## A coefficient is a mean
#
# Look again at $\theta_j$ in (8.4). It is a function of $u$ integrated against the density of $U$, which is to say an expectation, $\theta_j = \operatorname{E}\varphi_j(U)$. The natural estimate is a sample mean:
#
# $$
# \hat\theta_j = \frac1n\sum_{i=1}^n \varphi_j(U_i), \qquad
# \hat g_J(u) = \sum_{j=0}^J \hat\theta_j\varphi_j(u). \tag{8.6}
# $$
#
# This $\hat g_J$ is called the **projection estimator**. An observation outside $[a, b]$ counts as 0 in every sum, so $\hat\theta_0$ is the share of the data inside. That is usually 1, and our theory will assume that $f$ has no mass outside.


# %%
def coefficients(data, a, b, J):
    inside = data[(a <= data) & (data <= b)]
    return basis((inside - a) / (b - a), J).sum(axis=0) / len(data)


def series(x, terms, a, b):
    """The density at points x of [a, b], given the multiple of each cosine."""
    return basis((x - a) / (b - a), len(terms) - 1) @ terms / (b - a)


theta_hat = coefficients(sample, a, b, 30)

# %% [markdown]
# Why not use a thousand terms, and be rid of the bias? The slider adds the estimated terms one at a time. Before you move it, predict: ten of them do well, so what will thirty look like?


# %% jupyter={"source_hidden": true}
# A slider for the cut-off J.
def draw(J=10):
    left, right = panels([f"J = {J}", "Coefficients"], share=False)
    left.plot(grid, series(grid, theta_hat[: J + 1], a, b))
    left.plot(grid, truth(grid), **TRUTH)
    rug(sample, left).set(xlabel="x", ylabel="density", xlim=(a, b), ylim=(-0.05, 0.3))
    right.vlines(range(31), 0, theta_hat, ["C0"] * (J + 1) + ["0.8"] * (30 - J), lw=4)
    right.plot(theta[:31], "k.", label="true")
    right.set(xlabel="j", ylabel=r"$\hat\theta_j$", ylim=(-0.8, 1.1))
    left.set(xticks=[-10, 0, 10], yticks=[0, 0.1, 0.2, 0.3])
    right.set(xticks=[0, 10, 20, 30], yticks=[-0.5, 0, 0.5, 1])
    right.legend()


explore(draw, J=[*range(13), 15, 20, 25, 30])

# %% [markdown]
# **Figure 8.4.** Left: the projection estimate from the running example's 100 observations. Right: the estimated coefficients, blue if in use and grey if not. The true coefficients (dots) die away, but their estimates go on scattering about zero.
#
# <details><summary>Answer</summary>
#
# Worse. Later terms add ripples, which by $J = 30$ have split the wide mode into spikes. Each estimated coefficient is out by about 0.1, however small the true one, so a late term brings as much noise as an early one and no signal. The cut-off is therefore a smoothing parameter, with a large $J$ like a small $h$.
#
# </details>
#
# ## The error, exactly
#
# Let the observations be independent. A sample mean is unbiased, and its variance is that of one term divided by $n$. So $\operatorname{E}\hat\theta_j = \theta_j$ and $\operatorname{Var}\hat\theta_j = d_j/n$, where for $j \ge 1$
#
# $$
# \begin{aligned}
# d_j &= \operatorname{E}\varphi_j(U)^2 - \theta_j^2 && \text{the variance of } \varphi_j(U) \\
# &= \operatorname{E}\bigl[1 + \cos(2\pi jU)\bigr] - \theta_j^2 && \text{(8.3) with } k = j \\
# &= \theta_0 + \theta_{2j}/\sqrt2 - \theta_j^2 && \text{by (8.2) and (8.4),}
# \end{aligned} \tag{8.7}
# $$
#
# and $d_0 = 0$. As $j$ grows the last two terms die away, and $d_j$ settles at $d = \theta_0$, which is 1 when all the mass is inside the interval. (In this chapter $d$ is not a dimension.) That explains the slider's scatter of $\sqrt{1/100} = 0.1$.
#
# > **Theorem 8.1 (Exact MISE).** Let $U_1, \dots, U_n$ be independent draws from a density $g$ on $[0, 1]$ with $R(g) < \infty$. For every $n$ and every fixed $J$, the projection estimator has
# >
# > $$
# > \text{MISE}(J) = \sum_{j \le J}\frac{d_j}{n} + \sum_{j > J}\theta_j^2. \tag{8.8}
# > $$
#
# *Proof.* The error $\hat g_J - g$ is itself a cosine series, whose coefficients are $\hat\theta_j - \theta_j$ up to $J$ and $-\theta_j$ afterwards. By Parseval's identity, the ISE is the sum of their squares. Take expectations: as $\hat\theta_j$ is unbiased, $\operatorname{E}(\hat\theta_j - \theta_j)^2$ is its variance, $d_j/n$. ∎
#
# The first sum is the integrated variance, and the second the integrated squared bias. Chapter 4 needed Taylor's theorem and a large sample to get this far. By (8.1), the error in $f$ is (8.8) divided by $b - a$.

# %%
j = np.arange(31)
d = np.where(j == 0, 0, theta[0] + theta[2 * j] / np.sqrt(2) - theta[j] ** 2)
variance = np.cumsum(d / 100) / (b - a)
squared_bias = (np.sum(theta**2) - np.cumsum(theta[j] ** 2)) / (b - a)
mise = variance + squared_bias
print(f"at n = 100 the best cut-off is {mise.argmin()}, with MISE {mise.min():.4f}")

# %% jupyter={"source_hidden": true}
# Simulate the MISE at every cut-off, and plot it with the formula.
rng = np.random.default_rng(8)


def every_cutoff(rng):
    terms = cosines[:, j] * coefficients(truth.sample(100, rng), a, b, 30) / (b - a)
    errors = terms.cumsum(axis=1) - truth(grid)[:, None]  # A column for each J.
    return np.trapezoid(errors**2, grid, axis=0)


simulated = npt.monte_carlo(every_cutoff, 500, rng).mean(axis=0)
assert np.allclose(simulated, mise, rtol=0.1)
assert mise.argmin() == 10

ax = plt.gca()
ax.plot(j, mise, label="MISE, by (8.8)")
ax.plot(j, squared_bias, label="squared bias", linewidth=1)
ax.plot(j, variance, label="variance", linewidth=1)
ax.plot(j, simulated, "o", color="C0", fillstyle="none", label="simulated")
ax.set(xlabel="cut-off J", ylabel="error in f, at n = 100")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 8.5.** The exact MISE of the projection estimator on the running example, with its two parts, and the mean ISE of 500 simulated samples. A few terms too many cost little, and a few too few cost a great deal.
#
# ### The rate of convergence
#
# The variance grows like $J/n$ for any density. How fast the bias falls depends on how fast the coefficients decay, and that measures the smoothness of $g$. Suppose that $g''$ is continuous and $g'(0) = g'(1) = 0$. Integrating by parts twice shows that $g''$ has coefficients $-(\pi j)^2\theta_j$, so Parseval's identity gives $\sum_j j^4\theta_j^2 = R(g'')/\pi^4$. More generally, the densities with $\sum_j j^{2\beta}\theta_j^2 \le Q$ form a **Sobolev class** of smoothness $\beta$. Think of them as having $\beta$ derivatives, even after reflection about 0 and 1.
#
# > **Theorem 8.2 (Rate).** In the setting of Theorem 8.1, suppose that $\sum_j j^{2\beta}\theta_j^2 \le Q$ for some $\beta > 0$, and let $J$ be $n^{1/(2\beta + 1)}$ rounded down. Then, for every $n$,
# >
# > $$
# > \text{MISE}(J) \le (2 + Q)\,n^{-2\beta/(2\beta + 1)}. \tag{8.8a}
# > $$
#
# *Proof.* Since $\varphi_j^2 \le 2$, every $d_j$ is at most 2, and the variance in (8.8) is at most $2J/n$. Each omitted term has $j \ge J + 1$, so
#
# $$
# \sum_{j > J}\theta_j^2 \le \sum_{j > J}\Bigl(\frac{j}{J + 1}\Bigr)^{2\beta}\theta_j^2 \le \frac{Q}{(J + 1)^{2\beta}}.
# $$
#
# Now use $J \le n^{1/(2\beta + 1)} \le J + 1$ in the two bounds. ∎
#
# With $\beta = 2$ this is the kernel estimator's rate, $n^{-4/5}$. A kernel that is never negative does no better on a smoother density, whereas the series' rate approaches $n^{-1}$ as $\beta$ grows. [Chapter 22](22_limits_of_estimation.ipynb) asks whether any method can do better. Meanwhile the theorem's $J$ depends on $\beta$, which we do not know.

# %% jupyter={"source_hidden": true}
# Check the identity for R(g''), and the bound, on g = 30u²(1 − u)².
smooth = np.trapezoid(cosines * (30 * u**2 * (1 - u) ** 2)[:, None], u, axis=0)
Q = 720 / np.pi**4  # R(g'') is 720.
assert np.isclose(np.sum(np.arange(61.0) ** 4 * smooth**2), Q, rtol=1e-3)
for n in 10 ** np.arange(1, 7):
    k = np.arange(1, int(n**0.2) + 1)
    exact = np.sum(1 + smooth[2 * k] / np.sqrt(2) - smooth[k] ** 2) / n
    assert exact + np.sum(smooth[k[-1] + 1 :] ** 2) <= (2 + Q) * n**-0.8

# %% [markdown]
# ## Letting the data choose
#
# ### The cut-off
#
# By Parseval again, $\sum_{j > J}\theta_j^2 = R(g) - \sum_{j \le J}\theta_j^2$, which turns (8.8) into
#
# $$
# \text{MISE}(J) = R(g) + \sum_{j \le J}\left(\frac{d_j}{n} - \theta_j^2\right). \tag{8.9}
# $$
#
# Including term $j$ adds $d_j/n$ to the variance and removes $\theta_j^2$ from the squared bias. As in cross-validation, $R(g)$ is the same for every $J$ and can be ignored. The obvious estimate of $\theta_j^2$ is biased upwards, since a mean square is a squared mean plus a variance: $\operatorname{E}\hat\theta_j^2 = \theta_j^2 + d_j/n$. Using $\hat\theta_j^2 - d_j/n$ instead brings in $d_j/n$ a second time, and gives an unbiased estimate of the sum in (8.9). This strategy is called **unbiased risk estimation**. Replacing every $d_j$ by $\hat d = \hat\theta_0$ gives the rule of Efromovich (1999):
#
# $$
# \hat J = \text{the } J \le J_n \text{ that minimises } \sum_{j \le J}\left(\frac{2\hat d}{n} - \hat\theta_j^2\right), \tag{8.10}
# $$
#
# where $J_n$ is a cap on the search. A term with $\theta_j = 0$ has $\hat\theta_j^2$ of about $\hat d/n$, so on average it raises the sum by $\hat d/n$. Without the 2 it would add nothing on average, and the sum would have no tendency to turn upwards.
#
# ### The weights
#
# A term need not be all in or all out. Multiplying $\hat\theta_j$ by a weight $w$ between 0 and 1 is called **shrinkage**. The product has bias $(w - 1)\theta_j$ and variance $w^2d_j/n$, so
#
# $$
# \begin{aligned}
# \operatorname{E}(w\hat\theta_j - \theta_j)^2 &= (1 - w)^2\theta_j^2 + w^2\frac{d_j}{n}, \\
# \text{which is least at}\quad w &= \frac{\theta_j^2}{\theta_j^2 + d_j/n},
# \end{aligned} \tag{8.11}
# $$
#
# as you can see by setting the derivative in $w$ to zero. The best weight is signal over signal plus noise. We have just estimated the numerator by $\hat\theta_j^2 - \hat d/n$ and the denominator by $\hat\theta_j^2$. Writing $(z)_+$ for the larger of $z$ and 0, the estimator is
#
# $$
# \hat g(u) = \sum_{j=0}^{\hat J}\hat w_j\hat\theta_j\varphi_j(u), \qquad
# \hat w_0 = 1, \quad \hat w_j = \left(1 - \frac{\hat d}{n\hat\theta_j^2}\right)_+, \tag{8.12}
# $$
#
# and $\hat f$ is $\hat g$ mapped back to $[a, b]$. The constant keeps its full weight because it carries all the area. In the package, $J_n$ is `max_terms` and (8.12) is `.raw`.


# %%
def choose_weights(theta_hat, n):
    noise = theta_hat[0] / n
    J = np.cumsum(2 * noise - theta_hat**2).argmin()
    return np.r_[1, np.maximum(1 - noise / theta_hat[1 : J + 1] ** 2, 0)]


# %%
weights = choose_weights(theta_hat, n=100)
kept = theta_hat[: len(weights)]
raw = series(grid, weights * kept, a, b)
pd.DataFrame({"coefficient": kept, "weight": weights}).rename_axis("j").T.round(2)

# %% jupyter={"source_hidden": true}
# Check that the package gives the same estimate.
f_hat = npt.series_density(sample, (a, b), max_terms=30)
assert np.allclose(theta_hat, f_hat.coefficients)
assert np.allclose(weights, f_hat.weights) and np.allclose(raw, f_hat.raw(grid))
assert f_hat.cutoff == 10 and weights[5] == 0

# %% [markdown]
# On this sample the rule finds the best cut-off, 10. Large coefficients pass almost untouched, $\hat\theta_8$ is halved, and $\hat\theta_5$, which is smaller than its own noise, is dropped.
#
# ### How far to search
#
# The customary cap is $J_n = \lfloor 4 + \tfrac12\log n\rfloor$, where the brackets mean rounding down. That is 6 at $n = 100$, and only 10 at a million.

# %% jupyter={"source_hidden": true}
# Plot the criterion, and the estimates under two caps.
cap = int(4 + np.log(100) / 2)
capped = npt.series_density(sample, (a, b), max_terms=cap)

left, right = panels(["The criterion (8.10)", "The estimate (8.12)"], share=False)
f_hat.search.plot(left).axvline(cap, color="C1", linewidth=1)
left.set_ylabel("criterion")
right.plot(grid, raw, label="$J_n$ = 30")
right.plot(grid, capped.raw(grid), label=f"$J_n$ = {cap}")
rug(sample, truth.plot(right)).legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 8.6.** Left: the criterion that chooses the cut-off is still falling at the customary cap of 6 (orange line). Right: stopped there, the estimate loses about a quarter of the tall peak.
#
# That is one sample. We repeat the comparison on 200 more.


# %% jupyter={"source_hidden": true}
# Simulate the MISE under each cap, and under the package's default.
def with_caps(rng):
    data = truth.sample(100, rng)
    fits = [npt.series_density(data, (a, b), max_terms=J_n) for J_n in (cap, 30, None)]
    return [truth.ise(fit.raw) for fit in fits]


short, long, default = npt.monte_carlo(with_caps, 200, rng).mean(axis=0)
print(f"MISE with J fixed at {cap}: {mise[cap]:.4f}, and at 10: {mise[10]:.4f}")
print(f"MISE with J chosen up to {cap}: {short:.4f}, and up to 30: {long:.4f}")
assert cap == 6 and round(mise[cap] / mise[10]) == 3
assert mise[10] < long < 0.6 * short and default < 0.6 * short

# %% [markdown]
# Stopping at 6 triples the MISE of the best cut-off. Having to estimate the cut-off and weights raises the error too, but only to about half of what the customary cap gives. No cap that depends on $n$ alone can suit every problem, since $\varphi_j$ has a half-period of $(b - a)/j$ in the units of $x$: double the interval, and the same detail takes twice as many terms. By default the package therefore starts with one term for each kernel bandwidth that fits in the interval. If you set `max_terms` yourself and $\hat J$ lands on or near it, raise it.
#
# > **Note.** The interval is a choice that matters. If the variable has natural limits, as a share does, give them. Otherwise take a little more than the range of the data.
#
# ## Making it a density
#
# Every basis function but the constant has area 0, so $\hat f$ has area 1. Yet both estimates in Figure 8.6 go below zero. Cosines can make a flat tail only by cancelling one another, which a few noisy ones cannot do exactly. An estimate that is never negative and has area 1 is called a **bona fide density**, and we make one in three steps.
#
# *Clip.* Cutting off the negative parts adds area, so lower the curve first:
#
# $$
# \check f(x) = \bigl(\hat f(x) - c\bigr)_+, \quad\text{with the } c \ge 0 \text{ for which } \int_a^b\check f = 1. \tag{8.13}
# $$
#
# The area falls steadily as $c$ rises, so a root finder will locate $c$. This step never increases the ISE, as you will prove on the sheet.

# %%
c = optimize.brentq(lambda c: np.trapezoid(np.maximum(raw - c, 0), grid) - 1, 0, 1)
clipped = np.maximum(raw - c, 0)
print(f"c = {c:.4f}")

# %% [markdown]
# *Prune.* A ripple has crests as well as troughs, and the crests survive as separate bumps. The troughs were certainly errors, so the amount that clipping changed is a yardstick for how large a ripple can be. Drop each bump, meaning each stretch $B$ on which $\check f > 0$, for which
#
# $$
# \int_B\check f^2 \le 2\int_a^b(\hat f - \check f)^2. \tag{8.14}
# $$
#
# The factor 2 is a rule of thumb. Finally, *rescale* what is left to have area 1.

# %%
threshold = 2 * np.trapezoid((raw - clipped) ** 2, grid)
bump, _ = ndimage.label(clipped > 0)  # Number the bumps 1, 2, ..., and the gaps 0.
squares = np.bincount(bump, clipped**2) * (grid[1] - grid[0])
pruned = clipped * (squares[bump] > threshold)
repaired = pruned / np.trapezoid(pruned, grid)
print(f"the bumps have {squares[1]:.5f} and {squares[2]:.5f}, against {threshold:.5f}")

# %% jupyter={"source_hidden": true}
# Check the repair against the package, and plot its stages.
assert np.allclose([c, threshold], [f_hat.shift, f_hat.threshold], rtol=1e-3)
assert np.allclose(repaired, f_hat(grid), atol=1e-5)
assert bump.max() == 2 and sample.max() < grid[bump == 2].min()

stages = {"Raw": f_hat.raw, "Clipped": f_hat.clipped, "Pruned and rescaled": f_hat}
for ax, stage in zip(panels(stages), stages.values()):
    ax.axhline(0, color="0.75", linewidth=0.8)
    ax.plot(grid, stage(grid))
    rug(sample, truth.plot(ax)).set_ylim(-0.035, 0.22)
plt.show()

# %% [markdown]
# **Figure 8.7.** The repair of the running example's estimate. Clipping removes the negative parts, but leaves a bump near 8.5 with no observation under it. Pruning removes that bump.
#
# The right-hand curve is what `npt.series_density` gives when you call or plot it.
#
# ### What the repair can destroy
#
# Rule (8.14) looks at a bump's size, and never at whether there are data under it. Try it on the galaxies of [chapter 6](06_adaptive.ipynb).

# %%
velocity = (npt.datasets.galaxies().velocity / 1000).rename("velocity (1000 km/s)")
galaxies = npt.series_density(velocity, (5, 40), max_terms=50)
lost = velocity[galaxies(velocity) == 0]
print(f"{len(lost)} of {len(velocity)} galaxies have an estimated density of 0")

# %% jupyter={"source_hidden": true}
# Plot the galaxies' estimate, and check the loss under other choices.
ax = galaxies.plot(label="repaired", zorder=3)
speeds = np.linspace(5, 40, 701)
ax.plot(speeds, galaxies.raw(speeds), linewidth=1, label="raw")
ax.plot(lost, np.full(len(lost), -0.025), "k^", label="observed, at density 0")
rug(velocity, ax).set_ylim(bottom=-0.045)
ax.legend()
plt.show()

assert len(lost) == 5 and galaxies.clipped(lost).min() > 0  # Pruning did it.
for interval in [(0, 45), (7, 37), (8, 36)]:
    assert npt.series_density(velocity, interval, max_terms=50)(velocity).min() == 0

samples = [truth.sample(100, rng) for _ in range(300)]
lowest = [npt.series_density(x, (a, b), max_terms=30)(x).min() for x in samples]
assert 0.1 < np.mean(np.array(lowest) == 0) < 0.35

# %% [markdown]
# **Figure 8.8.** A series estimate for the velocities of 82 galaxies, before and after repair. The small groups near 16 and 33 are little larger than the ripples, and are pruned with them.
#
# The tall, narrow peaks need high frequencies, which ripple across the whole interval. After the repair, the estimate says that five galaxies that were observed are impossible. Nor is this rare: in a simulation, about one sample in five from the running example has such a point. Squared error hardly notices a thin tail, but a log-likelihood becomes $-\infty$. If you need the logarithm of a density, or want to flag unusual values, use a Gaussian kernel.
#
# ## Series or kernel?
#
# ### Accuracy
#
# We let each method choose its own smoothing, the series by (8.10) and the kernel by chapter 5's default, and simulate the MISE on three densities. Besides the running example there is $3(1 - x)^2$ on $[0, 1]$, which is highest at an edge, and the lognormal of chapter 6, with its sharp peak and long tail. Within a row of the table both methods see the same 100 samples, so their difference gets a paired standard error.


# %% jupyter={"source_hidden": true}
# Simulate both methods, and tabulate their MISE.
def contest(f, sampler, n, interval, max_terms, bounds=None):
    """Squared errors, indexed by sample, method and point; and the points."""
    x = np.linspace(*interval, 601)

    def experiment(rng):
        data = sampler(n, rng)
        by_series = npt.series_density(data, interval, max_terms=max_terms)
        by_kernel = npt.kde(data, bounds=bounds)
        return [(fit(x) - f(x)) ** 2 for fit in (by_series, by_kernel)]

    return npt.monte_carlo(experiment, 100, rng), x


def summary(errors, x):
    ise = 1000 * np.trapezoid(errors, x)
    difference = ise[:, 0] - ise[:, 1]
    return [*ise.mean(axis=0), difference.mean(), stats.sem(difference)]


edge = (stats.beta(1, 3).pdf, lambda n, rng: rng.beta(1, 3, n))
lognormal = (stats.lognorm(1).pdf, lambda n, rng: rng.lognormal(size=n))
results = {
    "running example, n = 100": contest(truth, truth.sample, 100, (a, b), 30),
    "running example, n = 10,000": contest(truth, truth.sample, 10_000, (a, b), 60),
    "edge, n = 1,000": contest(*edge, 1000, (0, 1), 30),
    "edge, kernel reflected": contest(*edge, 1000, (0, 1), 30, bounds=(0, 1)),
    "lognormal, n = 1,000": contest(*lognormal, 1000, (0, 30), 400),
}
table = pd.DataFrame(
    [summary(*result) for result in results.values()],
    index=list(results),
    columns=["series", "kernel", "difference", "se"],
)
z = (table.difference / table.se).to_numpy()
assert min(z[0], -z[1], -z[2], z[3], z[4]) > 3
table.rename_axis(columns="MISE × 1000").round(3)

# %% [markdown]
# Neither method wins everywhere.
#
# - *In a small sample* the kernel is ahead. With its cut-off fixed at 10 the series had a MISE of 5.2 in these units, so it loses by having to choose: it judges each coefficient from one noisy number, and sometimes judges wrongly.
# - *In a large sample from a very smooth density* the series overtakes it, as Theorem 8.2 suggests. The running example is almost flat at both ends of the interval, and its coefficients fall so fast that a few more terms remove nearly all the bias.
# - *At a known boundary* the series needs no correction. A cosine is its own mirror image about 0 and about 1, so reflection is built in, and the series easily beats a plain kernel estimate. But a kernel that reflects too, with a bandwidth chosen accordingly, takes the lead back. Both keep reflection's boundary bias, since they arrive at an edge with slope 0.
# - *With a sharp feature* the series loses. One might blame the lognormal's long tail, where the cosines must cancel, so let us see where the error lies.

# %% jupyter={"source_hidden": true}
# Plot each method's MSE on the lognormal.
errors, x = results["lognormal, n = 1,000"]
mse = pd.DataFrame(errors.mean(axis=0).T, index=x, columns=["series", "kernel"])
ax = mse.plot(xlim=(0, 6), xlabel="x", ylabel="MSE, on the lognormal", logy=True)
ax.set_ylim(1e-5, 0.1)
plt.show()

tail = np.trapezoid(mse.series[mse.index >= 3]) / np.trapezoid(mse.series)
print(f"share of the series' MISE that lies beyond 3: {tail:.0%}")
assert tail < 0.2

# %% [markdown]
# **Figure 8.9.** The MSE of each method at each point, for 1,000 lognormal observations, on a logarithmic scale. Both do worst on the steep rise from 0. Beyond about 0.5, the series has the larger error all the way along.
#
# The tail holds only about a tenth of the error. A cosine is not local: the high frequencies that the rise needs are present everywhere else too, where they bring only noise. Like a kernel's, that noise is greatest where the density is high.
#
# ### Speed, and binning
#
# To draw a kernel estimate at $M$ points by its formula takes $nM$ evaluations of $K$. A series takes $nJ_n$ cosines to find the coefficients, and then $M\hat J$ to draw the curve. With 30 terms and 1,000 points, that is a large saving, and it is often given as the reason to prefer series.
#
# But the saving comes from summarising the data *before* evaluating anything, and a kernel estimate can do that too. Lay down $M$ nodes $t_1, \dots, t_M$, a small step $\Delta$ apart. **Linear binning** shares each observation between the two nodes on either side of it, the nearer node getting more: one that is a quarter of the way from $t_k$ to $t_{k+1}$ gives them $\tfrac34$ and $\tfrac14$.


# %%
def linear_bins(data, nodes):
    position = (data - nodes[0]) / (nodes[1] - nodes[0])
    M = len(nodes)
    left = np.minimum(position.astype(int), M - 2)  # The last node has no successor.
    share = position - left
    return np.bincount(left, 1 - share, M) + np.bincount(left + 1, share, M)


# %% jupyter={"source_hidden": true}
# Plot five observations and their binned counts.
few, posts = np.array([0.25, 2.5, 3.9, 4.2, 4.6]), np.arange(7.0)
(ax,) = panels(1, height=2.2)
ax.vlines(posts, 0, linear_bins(few, posts), linewidth=5, label="count at each node")
ax.plot(few, np.zeros(5), "o", color="0.5", label="observations")
ax.set(xlabel="x", ylabel="count", xlim=(-0.3, 5.3))
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 8.10.** Linear binning of five observations on nodes one unit apart. The observation at 0.25 has become $\tfrac34$ at 0 and $\tfrac14$ at 1, and the three on the right have pooled most of their weight at 4.
#
# If $N_k$ is the count at node $k$, the **binned kernel estimate** at node $l$ is the right-hand side of
#
# $$
# \hat f(t_l) \approx \frac1n\sum_{k=1}^M N_k\,K_h\bigl((k - l)\Delta\bigr). \tag{8.15}
# $$
#
# The data are visited once, to make the counts. The kernel is needed only at multiples of $\Delta$, and the sum slides that one list of values along the counts. Such a sum is a discrete convolution. A short list can be slid directly, and the **fast Fourier transform** (FFT) does the job for any list in about $M\log M$ steps: it turns both lists into sums of sines and cosines, for which convolving is just multiplying coefficients.
#
# > **Proposition 8.3 (Binning error).** Let $K$ be Gaussian, and let all the data lie in $[t_1, t_M]$. At every node, the two sides of (8.15) differ by at most $\frac18(\Delta/h)^2K_h(0)$.
#
# *Proof.* Sharing $X_i$ between two nodes replaces $K_h(X_i - t_l)$ by the straight line through its values at those nodes. A chord of width $\Delta$ misses a curve by at most $\Delta^2/8$ times the largest absolute value of its second derivative, which for the Gaussian $K_h$ is $K_h(0)/h^2$. The error in the estimate is the mean of $n$ such errors. ∎

# %%
big, h = truth.sample(50_000, rng), 0.17
nodes, step = np.linspace(-15, 10, 1001, retstep=True)
K_h = stats.norm(0, h).pdf


def binned_kde(data):
    taps = K_h(step * np.arange(-50, 51))  # Out to seven bandwidths on each side.
    return signal.fftconvolve(linear_bins(data, nodes), taps, mode="same") / len(data)


# %% jupyter={"source_hidden": true}
# Compare the binned estimate with the exact one, and with the bound.
direct = npt.kde(big, h, exact=True)(nodes)
error = np.abs(binned_kde(big) - direct).max()
assert error < (step / h) ** 2 / 8 * K_h(0)
print(f"largest error: {error / direct.max():.2%} of the estimate's peak")

# %% [markdown]
# With only seven nodes to a bandwidth, the error is already too small to draw. The means in (8.6) can be taken over binned data too, with each node weighted by its count. We time all four routes on these 50,000 observations, using SciPy for the plain kernel sum.


# %% jupyter={"source_hidden": true} tags=["nbval-ignore-output"]
# Time each route from the data to a curve on 1,001 points.
def binned_series(data):
    counts = linear_bins(data, nodes)
    return counts @ basis(np.linspace(0, 1, len(nodes)), 30) / len(data)


ends = nodes[0], nodes[-1]
assert np.allclose(binned_series(big), coefficients(big, *ends, 30), atol=1e-3)
runners = {
    "kernel, unbinned": lambda: stats.gaussian_kde(big, h / big.std(ddof=1))(nodes),
    "series, unbinned": lambda: series(nodes, coefficients(big, *ends, 30), *ends),
    "kernel, binned": lambda: binned_kde(big),
    "series, binned": lambda: series(nodes, binned_series(big), *ends),
}
for name, run in runners.items():
    times = timeit.repeat(run, timer=time.process_time, number=1, repeat=2)
    print(f"{name:18} {1000 * min(times):7.1f} ms")

# %% [markdown]
# Your times will differ, but the pattern should not: the series beats the plain kernel sum many times over, and is itself beaten by the binned kernel estimate.
#
# The package's kernel estimates summarise a large sample in a similar way, called **pooling**. The observations in each cell of width $h/40$ become one, placed at their mean and weighted by their number, and the usual formula is applied to those. Deviations from a mean add up to zero, so the error is again of second order in the width. Empty cells cost nothing, whereas a distant outlier would stretch a grid of nodes. Pass `exact=True` to turn pooling off.
#
# What remains special about a series is its size. A few coefficients are the whole estimate, and they can be stored, sent, or updated as data arrive.
#
# ## Back to the geyser
#
# How sure can we be of the valley between short waits and long ones? We should like to see the estimate from many other samples of 272, but have only one. The **bootstrap** lets the sample stand in for the population: draw 272 values from it *with replacement*, estimate again, and repeat. If the observations are independent, the spread of these estimates imitates the spread that new samples would give. We shall come back to that condition.
#
# The method `refit` keeps the interval, cut-off and weights, and recomputes the coefficients and the repair from other data, quickly enough for a thousand resamples. It may seem more thorough to let each resample choose its own cut-off and weights, so we try that as well. A **percentile band** holds, at each point, the middle 95% of the resampled estimates.

# %%
waits, minutes = waiting.to_numpy(), np.linspace(40, 100, 121)
resamples = rng.choice(waits, (1000, 272))
fixed = np.array([geyser.refit(data)(minutes) for data in resamples])
afresh = [npt.series_density(data, (40, 100), max_terms=20) for data in resamples]

# %% jupyter={"source_hidden": true}
# Plot the two percentile bands.
bands = {
    "Cut-off and weights held fixed": fixed,
    "Chosen again in each resample": [fit(minutes) for fit in afresh],
}
for ax, curves in zip(panels(bands), bands.values()):
    lower, upper = np.quantile(curves, [0.025, 0.975], axis=0)
    ax.fill_between(minutes, lower, upper, alpha=0.25, linewidth=0)
    rug(waiting, geyser.plot(ax))
plt.show()

assert 0.25 < np.mean([fit.cutoff >= 2 * geyser.cutoff for fit in afresh]) < 0.42

# %% [markdown]
# **Figure 8.11.** The series estimate of the waiting times, with pointwise 95% percentile bands from 1,000 resamples. Choosing the smoothing again in each resample (right) makes the band wider and ragged.
#
# About a third of the resamples choose at least twice the original cut-off. A resample's coefficient carries both the sample's error and the resampling's, so a term with $\theta_j = 0$ has a mean square of about $2/n$. That cancels the $2\hat d/n$ in (8.10), and the criterion no longer turns upwards. The rule takes the repeated values in a resample for real spikes, much as cross-validation took ties in [chapter 5](05_cross_validation.ipynb). Choose the smoothing once, on the real data, and remember that the band then leaves out the uncertainty of that choice.
#
# ### The waits are not independent
#
# The waits alternate as the eruptions do, with a correlation of −0.54 between neighbours. Each $\hat\theta_j$ is still unbiased, but its variance is no longer $d_j/n$, so (8.8) and the rule (8.10) are only a guide here. Resampling single rows destroys the dependence. The **block bootstrap** preserves most of it, by drawing runs of consecutive rows and joining them end to end. We draw 34 runs of eight, and compare standard errors at the two modes and in the valley.

# %%
starts = rng.integers(272 - 7, size=(1000, 34, 1))
in_blocks = waits[starts + np.arange(8)].reshape(1000, 272)
points = [54, 66, 80]
by_block = np.array([geyser.refit(data)(points) for data in in_blocks])
by_row = fixed[:, np.isin(minutes, points)]

# %% jupyter={"source_hidden": true}
# Tabulate the standard errors, and check them by the autocovariances.
assert round(waiting.autocorr(), 2) == -0.54
assert np.mean(waits[1:][waits[:-1] < 66] > 66) > 0.9
for heights in (by_row, by_block):
    assert np.mean(heights.argmin(axis=1) == 1) > 0.99
    assert np.allclose(
        np.quantile(heights[:, 1], [0.025, 0.975]), [2e-3, 9e-3], 0, 1e-3
    )
ratio = by_block.std(axis=0) / by_row.std(axis=0)
assert max(ratio[0], ratio[2]) < 0.95 and 0.85 < ratio[1] < 1.15

# The raw estimate is the mean of these terms, a column for each point.
at_points = basis((np.array(points) - 40) / 60, 6)
terms = (basis((waits - 40) / 60, 6) * geyser.weights) @ at_points.T / 60
centred = terms - terms.mean(axis=0)
lagged = sum((1 - k / 8) * (centred[k:] * centred[:-k]).sum(0) for k in range(1, 8))
by_formula = np.sqrt((centred**2).sum(0) + 2 * lagged) / 272
assert np.allclose(by_formula, by_block.std(axis=0), rtol=0.15)

pd.DataFrame(
    [geyser(points), by_row.std(axis=0), by_block.std(axis=0)],
    index=["estimate", "se, single rows", "se, blocks"],
    columns=pd.Index(points, name="minutes"),
).round(4)

# %% [markdown]
# At the modes, resampling single rows *overstates* the uncertainty, because alternation keeps the share of short waits steadier than independent draws would. In the valley the two schemes agree. Under either, more than 99% of the resamples are lower at 66 minutes than at both 54 and 80.
#
# A method with no cosines in it should find the valley too. The waits are recorded in whole minutes, so we count those within three minutes of each point.

# %%
counts = [int(np.sum(np.abs(waits - point) <= 3)) for point in points]
share = stats.binomtest(counts[1], 272).proportion_ci()
print(f"counts near 54, 66 and 80: {counts}")
print(f"mean density near 66: from {share.low / 7:.4f} to {share.high / 7:.4f}")

# %% jupyter={"source_hidden": true}
# Check the counts by blocks, and compare the two estimates at 66 in pairs.
near = (np.abs(in_blocks[..., None] - points) <= 3).sum(axis=1)
assert np.mean(near.argmin(axis=1) == 1) > 0.99
assert np.isclose(near[:, 1].std(), stats.binom.std(272, counts[1] / 272), rtol=0.2)

gap = npt.kde(waits, 2.5)(66) - geyser(66)
gaps = stats.norm.pdf(in_blocks, 66, 2.5).mean(axis=1) - by_block[:, 1]
print(f"kernel less series at 66: {gap:.4f}, with paired se {gaps.std():.4f}")
assert gap > 2.5 * gaps.std()

# %% [markdown]
# The counts confirm the valley, but its depth is less sure than the band suggests. At 66 minutes the band runs from about 0.002 to 0.009, while the count's 95% interval for the mean density over those seven minutes reaches 0.013. The kernel estimate of Figure 8.1 lies near the top of the band, which might look like agreement. But both estimates come from the same rows, and they differ by about three paired standard errors. That points to different expectations, in which case at least one of them is biased there.
#
# > **Note.** A percentile band shows variability and nothing else. The 95% applies to one point at a time, and a bias that all the resampled estimates share is invisible to it. [Chapter 14](14_uncertainty.ipynb) measures what that costs, and mends it.
#
# ## What to remember
#
# - A density on an interval is a sum of cosines. Each Fourier coefficient is an expectation, which a sample mean estimates.
# - The MISE is exact: each term that is kept adds about $1/n$, and each that is left out adds $\theta_j^2$. With smoothness $\beta$, a good cut-off gives the rate $n^{-2\beta/(2\beta + 1)}$.
# - Unbiased risk estimation chooses the cut-off. Too few terms are far worse than too many, and the number needed grows with the interval.
# - The raw estimate can be negative. Clipping, pruning and rescaling make it a density, but one that may be zero at an observed point.
# - Series do well in large samples from smooth densities, and badly when one sharp feature calls for high frequencies. At a known boundary, cosines have reflection built in.
# - Speed comes from summarising the data first, which binning does for kernels too.
# - The bootstrap measures variability. Resample blocks when neighbouring rows are dependent.
#
# On [the exercise sheet](../exercises/08_series/08_series.ipynb) you cross-validate a cut-off, find a rate of convergence, and prove that clipping never hurts. That ends our study of densities. [Chapter 9](09_kernel_regression.ipynb) turns to how one variable depends on another, and [chapter 21](21_series_and_wavelets.ipynb) brings series to that problem.
#
# ## Problems
#
# Unless a problem says otherwise, the observations are independent and all lie in the interval.
#
# **Problem 8.1.** Fifty observations on $[10, 30]$ give $\hat\theta_0, \dots, \hat\theta_5 = 1$, $0.40$, $-0.10$, $0.30$, $0.15$, $-0.05$. (a) Find $\hat J$ from (8.10), with $J_n = 5$. (b) Find the weights in (8.12). (c) Evaluate $\hat f$ at 10, 20 and 30. Does it need repair?
#
# **Problem 8.2.** Let $g(u) = 1 + c\cos(\pi u)$, with $0 < c \le 1$. (a) Find every $\theta_j$ and $d_j$. (b) Find $\text{MISE}(J)$ for every $J$. (c) For which $n$ is the wrong model, $J = 0$, better than the right one, $J = 1$? Evaluate your answer at $c = 0.2$.
#
# **Problem 8.3.** Let $D_J(t) = \frac12 + \sum_{j=1}^J\cos(\pi jt)$. (a) Show that $\hat g_J(u) = n^{-1}\sum_i\{D_J(U_i - u) + D_J(U_i + u)\}$. (b) Multiply by $2\sin(\pi t/2)$, and use $2\sin A\cos B = \sin(B + A) - \sin(B - A)$, to find $D_J$ in closed form, and find its first positive zero. (c) Read (a) as a kernel estimate. What plays the part of $h$, what does the second term do, and why can the estimate be negative?
#
# **Problem 8.4.** Suppose that $\theta_j = 0$ and $d_j = 1$, and treat $Z = \sqrt n\,\hat\theta_j$ as standard normal. (a) Find the probability that term $j$ lowers the criterion (8.10), and the probability that the formula for $\hat w_j$ in (8.12) is positive. Ignore the cut-off, here and in (b). (b) Integrate by parts to show that $n\operatorname{E}(\hat w_j\hat\theta_j)^2 = 4\{\varphi(1) - 1 + \Phi(1)\}$, where $\varphi$ and $\Phi$ are the standard normal density and distribution function. Compare it with no shrinkage. (c) In a resample the variance of $Z$ is doubled. What does the first probability become?
#
# **Problem 8.5.** Suppose that $|\theta_j| \le Cr^j$ for every $j \ge 1$, where $0 < r < 1$. (a) Find a cut-off for which the MISE is $O(n^{-1}\log n)$. (b) If $r = \frac12$, how many more terms does your cut-off take when $n$ is multiplied by 64? (c) By what factor does the cut-off of Theorem 8.2 grow, with $\beta = 2$?
#
# **Problem 8.6.** Write $v_j = d_j/n$. (a) Find the least value of the mean squared error in (8.11). (b) Show that it lies between $\frac12\min(\theta_j^2, v_j)$ and $\min(\theta_j^2, v_j)$. (c) Suppose that $|\theta_j|$ never increases with $j$, and that $d_j = 1$ for $j \ge 1$. Show that the best fixed weights can at most halve the MISE of the best cut-off. (d) Give a density for which they gain far more, and say which assumption it breaks.
#
# **Problem 8.7.** (a) Show that linear binning preserves the sample mean. (b) Show that it adds at most $\Delta^2/4$ to the sample's variance (with divisor $n$), and about $\Delta^2/6$ if the observations are spread evenly between nodes. (c) **Simple binning** moves each observation to its nearest node. Find a bound like that of Proposition 8.3. (d) How many nodes to a bandwidth does each bound need to guarantee an error of at most $0.001K_h(0)$?
#
# **Problem 8.8.** The terms $Z_1, \dots, Z_n$ have a common mean and variance $\sigma^2$, and the correlation of $Z_i$ with $Z_{i+k}$ is $\rho^k$, where $|\rho| < 1$. (a) Find $n\operatorname{Var}\bar Z$ and its limit. (b) Resampling single rows estimates it as about $\sigma^2$. By what factor is the standard error wrong if $\rho = -0.54$? (c) The block bootstrap treats $n/L$ blocks of length $L$ as independent. What does it estimate, and how far out is its standard error at $L = 8$? (d) Why does the factor in (b) not apply to the geyser's density estimate at 66 minutes?
#
# ## Further reading
#
# Orthogonal series estimates of a density are due to Čencov (1962); Kronmal and Tarter (1968) developed the Fourier version. Our cut-off, weights and pruning follow Efromovich (1999), a whole book built on the cosine basis, and the clipping step goes back to Gajek (1986). Silverman (1986) gives a short account in section 2.7. For Sobolev classes, and for proofs that rates such as that of Theorem 8.2 cannot be improved, see Tsybakov (2009).
#
# Silverman (1982) computed kernel estimates by the FFT, and Wand (1994) treats binning in several dimensions. Efron (1979) introduced the bootstrap, which Künsch (1989) extended to dependent data by resampling blocks. Azzalini and Bowman (1990) study Old Faithful as a time series. Full references are in the [bibliography](../docs/bibliography.md).
