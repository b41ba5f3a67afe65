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
# # 9. Kernel regression
#
# So far we have asked how variables are distributed. Most empirical questions are of another kind: how does one variable change with another? At Old Faithful, long eruptions go with long waits. How long, on average, is an eruption that goes with a wait of 50 minutes, or 65, or 80? The usual first move is to fit a line by least squares, and to add powers if that looks wrong.

# %%
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import sympy as sp
from scipy import stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, rug, setup

setup()

# %%
geyser = npt.datasets.faithful()
waiting = geyser.waiting.rename("waiting time (minutes)")
eruptions = geyser.eruptions.rename("eruption length (minutes)")
X, Y = waiting.to_numpy(), eruptions.to_numpy()

# %% jupyter={"source_hidden": true}
# Plot three least-squares polynomials.
minutes = np.linspace(43, 96, 213)
degrees = {"linear": 1, "quadratic": 2, "cubic": 3}
for ax, degree in zip(panels(degrees), degrees.values()):
    polynomial = np.polynomial.Polynomial.fit(waiting, eruptions, degree)
    points(waiting, eruptions, ax).plot(minutes, polynomial(minutes))
plt.show()

# %% [markdown]
# **Figure 9.1.** Least-squares polynomials for the length of 272 eruptions against the wait that followed each. None follows both clouds.
#
# The line climbs steadily through two clouds that are nearly level, and the quadratic is nearly the same line. The cubic bends in the middle, but curls up on the left and dives on the right, where the data do no such thing. What a polynomial does in one place dictates what it does everywhere.
#
# From here on we estimate such curves without choosing a formula.
#
# By the end of this chapter you will be able to
#
# - write a kernel regression in three lines;
# - derive its bias and variance, and predict what the bandwidth, the kernel and the spacing of the data do to them;
# - cross-validate it from a single fit, and say where not to trust it.
#
# You need least squares, the bias and variance of a kernel density estimate from [chapter 4](04_mise.ipynb), cross-validation from [chapter 5](05_cross_validation.ipynb), and conditional densities from [chapter 7](07_multivariate.ipynb). Allow about two hours, and as long again for the problems.
#
# ## From densities to means
#
# The data are now $n$ independent pairs $(X_i, Y_i)$, of a **regressor** and a **response**. Our target is the **regression function**, the mean of $Y$ among cases with $X = x$. If the pair has joint density $f(x, y)$, and $X$ alone has density $f(x)$, then
#
# $$
# m(x) = \operatorname{E}[Y \mid X = x] = \frac{\int y\,f(x, y)\,dy}{f(x)}. \tag{9.1}
# $$
#
# We already know how to estimate both densities. Take [chapter 7](07_multivariate.ipynb)'s product kernel estimate, $\hat f(x, y) = n^{-1}\sum_i K_h(X_i - x)K_b(Y_i - y)$, where $K_h(u) = K(u/h)/h$. Cutting it at a wait $x$ gives a conditional density of the eruption's length, whose mean we can find numerically.

# %%
joint = npt.multivariate_kde(geyser[["waiting", "eruptions"]], bandwidth=[3, 0.25])
three, lengths = np.array([50, 65, 80]), np.linspace(0, 7, 281)
slices = [joint.conditional(waiting=wait)(lengths) for wait in three]
means = np.trapezoid(lengths * slices, lengths)

# %% jupyter={"source_hidden": true}
# Plot the three conditional densities and their means.
ax = points(waiting, eruptions)
for wait, density in zip(three, slices):
    ax.fill_betweenx(lengths, wait, wait + 7 * density, color="C1", alpha=0.4)
ax.plot(three, means, "o", markersize=8)
ax.set_ylim(1, 5.7)
plt.show()

# %% [markdown]
# **Figure 9.2.** Estimated conditional densities of eruption length (orange, on their sides) at waits of 50, 65 and 80 minutes, with their means (blue).
#
# At 65 minutes the slice draws on both clouds, and the mean falls between them. A regression reports the average, which need not be a typical value.
#
# There is no need to integrate numerically. Put the estimate into the numerator of (9.1):
#
# $$
# \begin{aligned}
# \int y\,\hat f(x, y)\,dy &= \frac1n\sum_{i=1}^n K_h(X_i - x)\int y\,K_b(Y_i - y)\,dy \\
# &= \frac1n\sum_{i=1}^n K_h(X_i - x)\int (Y_i - bv)K(v)\,dv \\
# &= \frac1n\sum_{i=1}^n K_h(X_i - x)\,Y_i.
# \end{aligned}
# $$
#
# We put $v = (Y_i - y)/b$, and then used $\int K = 1$ and $\int vK = 0$. The second bandwidth has vanished. Divide by $\hat f(x) = n^{-1}\sum_i K_h(X_i - x)$, and we have the **Nadaraya–Watson estimator**:
#
# $$
# \hat m(x) = \frac{\sum_i K_h(X_i - x)\,Y_i}{\sum_i K_h(X_i - x)} = \sum_{i=1}^n W_i(x)\,Y_i,
# \qquad W_i(x) = \frac{K_h(X_i - x)}{n\hat f(x)}. \tag{9.2}
# $$
#
# The **weights** $W_i(x)$ are those of (7.10): they are never negative and add up to 1. So the estimate is a *local average* of the responses, in which observations count for less the further they lie from $x$. In code, the $1/h$ of $K_h$ cancels from the ratio.


# %%
def nadaraya_watson(x, X, Y, h):
    K = stats.norm.pdf((X - x[:, None]) / h)  # A row for each x.
    return K @ Y / K.sum(axis=1)


# %% [markdown]
# Our function should reproduce the three means of Figure 9.2. The package's version is `npt.nadaraya_watson(X, Y, h)`, which returns a curve that you can call.

# %%
print("by integration:", means.round(3))
print("by (9.2):      ", nadaraya_watson(three, X, Y, 3).round(3))
print("the package:   ", npt.nadaraya_watson(X, Y, 3)(three).round(3))

# %% jupyter={"source_hidden": true}
# Check (9.2) against the integrals, the package, statsmodels and R's ksmooth.
ours = nadaraya_watson(minutes, X, Y, 3)
with warnings.catch_warnings(action="ignore", category=FutureWarning):
    theirs = sm.nonparametric.KernelReg(Y, X, var_type="c", reg_type="lc", bw=[3])

assert np.allclose(nadaraya_watson(three, X, Y, 3), means)
assert np.allclose(ours, npt.nadaraya_watson(X, Y, bandwidth=3)(minutes))
assert np.allclose(ours, theirs.fit(minutes)[0])

from_r = [1.9955148, 2.7127648, 4.3175598]  # kernel="normal", bandwidth=9
converted = nadaraya_watson(three, X, Y, 9 / 4 / stats.norm.ppf(0.75))
assert np.allclose(converted, [1.9955286, 2.7128576, 4.3175541], rtol=1e-7)
assert np.allclose(converted, from_r, rtol=0, atol=1e-4)

# %% [markdown]
# Take care over two things when you copy this estimator from elsewhere. R's `ksmooth(kernel="normal", bandwidth=9)` puts the kernel's *quartiles* at $\pm 9/4$, so its $h$ is 3.34. And if a formula has lost its $Y_i$, what is left, $n^{-1}\sum_i K_h(X_i - x)$, is the density of the waits.

# %%
rows = {
    "h = 3.34, as in R": nadaraya_watson(three, X, Y, 3.34),
    "h = 9": nadaraya_watson(three, X, Y, 9),
    "no Y in the formula": npt.kde(X, 3.34)(three),
}
pd.DataFrame(rows, index=three).T.round(2)

# %% [markdown]
# An eruption of 0.02 minutes should make anyone suspicious: a regression has the units of $Y$.
#
# The slider shows the whole curve. Predict first: what does it become as $h \to 0$? And as $h \to \infty$, where a density estimate would sink to zero?


# %% jupyter={"source_hidden": true}
# Slider: the estimate, and the weights at 65 minutes.
def draw(h=3):
    fit = npt.nadaraya_watson(waiting, eruptions, h)
    ax = fit.plot(points(waiting, eruptions))
    ax.scatter(waiting, eruptions, s=1500 * fit.weights(65), color="C1", alpha=0.4)
    ax.plot(65, fit(65), "o", color="C0", markersize=8)
    ax.set(xlim=(41, 98), ylim=(1.2, 5.4), title=f"h = {h:.3g}")


explore(draw, h=3 * 1.5 ** np.arange(-6, 9))


# %% [markdown]
# **Figure 9.3.** The Nadaraya–Watson estimate with a Gaussian kernel. The area of each orange disc is proportional to that observation's weight in the estimate at 65 minutes (blue dot).
#
# <details><summary>Answer</summary>
#
# As $h \to 0$ all the weight goes to the nearest observations. The waits are whole minutes, so the curve jumps from the mean of one column of points to the mean of the next, and the estimate at 65 rests on three eruptions. As $h \to \infty$ every weight tends to $1/n$, and the curve to a *horizontal* line at $\bar Y$. It does not tend to the least-squares line. On the way there, the two levels are pulled towards each other: by $h = 10$ the curve misses the middle of the lower cloud.
#
# </details>
#
# ## Two other ways to weight
#
# The values $X_1, \dots, X_n$ are called the **design**. In a **random design** they are drawn from a density $f$, as in a survey or at the geyser. In a **fixed design** someone chooses them, as with doses in an experiment, usually at equal steps or at equally spaced quantiles of some $f$. Either way we can write
#
# $$
# Y_i = m(X_i) + \varepsilon_i, \tag{9.3}
# $$
#
# where, given the design, the **noise** terms $\varepsilon_i$ are independent with mean 0. We take them to have a common variance $\sigma^2$, which is called **homoskedasticity**. A variance $\sigma^2(x)$ that changes with $x$ is **heteroskedasticity**.
#
# Fixed designs suggest a different route. If we could see all of $m$, we could smooth it by the convolution $\int K_h(u - x)\,m(u)\,du$. We see it only at the design points, with noise, so we approximate that integral. Sort the pairs so that $X_1 < \dots < X_n$. A Riemann sum, with each height multiplied by the gap on its left, gives the **Priestley–Chao estimator**:
#
# $$
# \hat m(x) = \sum_{i=2}^n (X_i - X_{i-1})\,K_h(X_i - x)\,Y_i. \tag{9.4}
# $$
#
# Or give each observation the cell of the axis that is nearest to it, and integrate the kernel exactly over that cell. The cells' edges are the midpoints $s_i = (X_i + X_{i+1})/2$, with $s_0 = X_1$ and $s_n = X_n$. This is the **Gasser–Müller estimator**:
#
# $$
# \hat m(x) = \sum_{i=1}^n Y_i\int_{s_{i-1}}^{s_i} K_h(u - x)\,du. \tag{9.5}
# $$
#
# If several observations share one $X$, first replace them by one with their mean $Y$. Otherwise most of them get gaps of zero, and the order of the rows decides which ones count.
#
# Like (9.2), both have the form $\sum_i W_i(x)Y_i$, with weights that depend on the design and not on the responses. Any such estimator is called a **linear smoother**, and its weights tell us everything about it.


# %%
def priestley_chao_weights(x, X, h):
    return np.diff(X, prepend=X[0]) * stats.norm.pdf(X, x, h)


def gasser_muller_weights(x, X, h):
    s = np.r_[X[0], (X[:-1] + X[1:]) / 2, X[-1]]
    return np.diff(stats.norm.cdf(s, x, h))


# %% [markdown]
# The package's estimates give their weights through `.weights(x)`. We draw all three sets at $x = 0.5$, for 40 points on $[0, 1]$.

# %%
methods = {
    "Nadaraya–Watson": npt.nadaraya_watson,
    "Gasser–Müller": npt.gasser_muller,
    "Priestley–Chao": npt.priestley_chao,
}

# %% jupyter={"source_hidden": true}
# Check our weights against the package's, and plot them on two designs.
rng = np.random.default_rng(9)
designs = {"fixed": np.linspace(0, 1, 40), "random": np.sort(rng.random(40))}
by_hand = {
    "Gasser–Müller": gasser_muller_weights,
    "Priestley–Chao": priestley_chao_weights,
}
for name, weights in by_hand.items():
    fit = methods[name](designs["random"], np.ones(40), 0.1, normalise=False)
    assert np.allclose(fit.weights(0.5), weights(0.5, designs["random"], 0.1))

axes = iter(panels(f"{name}, {kind}" for kind in designs for name in methods))
for design in designs.values():
    for method, ax in zip(methods.values(), axes):
        W = method(design, np.ones(40), 0.1).weights(0.5)
        ax.stem(design, W, basefmt=" ")
        ax.set(xlabel="design point", ylabel="weight at 0.5", xlim=(0.2, 0.8))
plt.show()

# %% [markdown]
# **Figure 9.4.** The weights of three estimators at $x = 0.5$, with $h = 0.1$, on an even grid (top) and on a uniform random design (bottom).
#
# On the even grid the three are practically one estimator. On the random design they part. Nadaraya–Watson's weights still trace the kernel, so two points that nearly coincide count twice as much as one. The other two weight each *stretch of the axis* by its length, however many points it holds. In this sample the lonely point near 0.55 gets their largest weight, while the two close pairs on either side of it must share theirs, and Priestley–Chao gives nearly all of each share to the left-hand point.
#
# ### Weights that do not add up
#
# Nothing in (9.4) or (9.5) makes the weights add up to 1. To see the damage, smooth the easiest data there are, $Y_i = 1$ with no noise, on a grid with a gap in it. The estimate is then the sum of the weights.

# %% jupyter={"source_hidden": true}
# Plot the sums of the weights, with and without normalising.
gapped = np.r_[np.linspace(0, 0.35, 36), np.linspace(0.65, 1, 36)]
ones = np.ones(len(gapped))

for ax, name in zip(panels(by_hand), by_hand):
    literal = methods[name](gapped, ones, 0.04, normalise=False)
    normalised = methods[name](gapped, ones, 0.04)
    literal.plot(ax, label="as written")
    normalised.plot(ax, label="normalised")
    ax.axhline(1, label="truth", **TRUTH)
    rug(gapped, ax).set(ylim=(-0.2, 3.7), ylabel="estimate")
    assert np.allclose(literal([0, 1]), 0.5, atol=0.06)
    assert np.allclose(normalised.grid()[1], 1)
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 9.5.** Gasser–Müller and Priestley–Chao applied to the constant 1, on a design with a gap. As written, neither recovers it; normalised, both do.
#
# At each end half of the kernel hangs over the edge, and both formulas return about half of the truth. Gasser–Müller's cells cover the gap. Priestley–Chao falls to zero in it, and then overshoots wildly at the first point beyond, which is credited with the whole gap's width. The remedy is to **normalise**: divide by the sum of the weights, as (9.2) does. The package does so by default, and so shall we.
#
# ## Bias and variance
#
# Throughout this section we hold the design fixed, so that only the noise is random. For a random design, that means that every mean and variance of $\hat m$ is conditional on $X_1, \dots, X_n$.
#
# > **Proposition 9.1 (Moments of a linear smoother).** Under (9.3), with independent noise of mean 0 and variance $\sigma^2$, any linear smoother has the exact mean and variance (9.6).
#
# $$
# \operatorname{E}\hat m(x) = \sum_i W_i(x)\,m(X_i), \qquad
# \operatorname{Var}\hat m(x) = \sigma^2\sum_i W_i(x)^2. \tag{9.6}
# $$
#
# *Proof.* The weights are constants, so $\hat m(x) = \sum_i W_i(x)m(X_i) + \sum_i W_i(x)\varepsilon_i$ is a constant plus independent terms of mean 0, whose variances add. ∎
#
# The estimator aims at a local average of the truth. Its variance is that of a plain mean of $1/\sum_i W_i(x)^2$ responses, chapter 7's effective sample size. With $k$ weights that add up to 1, that number is largest, at $k$, when they are equal: ragged weights are noisy.
#
# To bring out $h$ we let $n$ grow. Recall that $\kappa_1 = \int K^2$ and $\kappa_2 = \int v^2K$.
#
# > **Theorem 9.2 (Bias and variance of Nadaraya–Watson).** In Proposition 9.1, let the $X_i$ be independent draws from $f$, with $f(x) > 0$. Let $m$, $f$ and their first two derivatives be bounded and continuous, and let $K$ be a bounded, symmetric density with finite variance. As $h \to 0$ and $nh \to \infty$, the bias and variance of (9.2) have the leading terms $h^2\kappa_2\{\frac12m''(x) + m'(x)f'(x)/f(x)\}$ and $\kappa_1\sigma^2/\{nhf(x)\}$. What they omit is negligible, in probability, beside $h^2 + (nh)^{-1/2}$ for the bias and beside $(nh)^{-1}$ for the variance.
#
# "In probability" is needed because both depend on the random design. The proof takes the next two subsections. Our kernels give next to no weight to distant points, so in practice the smoothness is needed only near $x$, which must lie *inside* the range of the design.
#
# ### The bias
#
# **Step 1: write it as a ratio.** The weights add up to 1, so we may take $m(x)$ inside the sum in (9.6):
#
# $$
# \begin{aligned}
# \operatorname{bias}\hat m(x) &= \sum_i W_i(x)\{m(X_i) - m(x)\} = \frac{A}{\hat f(x)}, \\
# \text{where}\quad A &= \frac1n\sum_i K_h(X_i - x)\{m(X_i) - m(x)\}.
# \end{aligned} \tag{9.7}
# $$
#
# Both $A$ and $\hat f(x)$ depend on the design. But each is a sample mean, so we can hope that it settles near its expectation over designs.
#
# **Step 2: find the expectation of $A$.** Write $g(u) = \{m(u) - m(x)\}f(u)$. The steps from (4.5) to (4.7) used only that $f$ is smooth, and never that it is a density, so they apply to $g$:
#
# $$
# \begin{aligned}
# \operatorname{E}A &= \int K_h(u - x)\,g(u)\,du && \text{as in (4.3)} \\
# &= \int K(v)\,g(x + hv)\,dv && \text{substitute, as in (4.5)} \\
# &= g(x) + \tfrac12h^2\kappa_2\,g''(x) + o(h^2) && \text{expand, as in (4.6).}
# \end{aligned}
# $$
#
# **Step 3: differentiate $g$.** By the product rule, twice,
#
# $$
# g''(u) = m''(u)f(u) + 2m'(u)f'(u) + \{m(u) - m(x)\}f''(u).
# $$
#
# At $u = x$ the braces are zero. That removes the last term, and makes $g(x) = 0$ too.
#
# **Step 4: check that $A$ stays near its expectation.** Drop the negative term of the variance, and substitute as before. The slope of $m$ is at most some number $L$, so the braces are at most $Lh\lvert v\rvert$:
#
# $$
# \begin{aligned}
# \operatorname{Var}A &\le \frac1n\int K_h(u - x)^2\{m(u) - m(x)\}^2f(u)\,du \\
# &= \frac1{nh}\int K(v)^2\{m(x + hv) - m(x)\}^2f(x + hv)\,dv \\
# &\le \frac{L^2h}{n}\int v^2K(v)^2f(x + hv)\,dv = O\!\left(\frac hn\right).
# \end{aligned}
# $$
#
# This is $h^2$ times the order of the variance that we are about to find, and a variable is seldom many standard deviations from its mean (Chebyshev's inequality). So the randomness of the design adds a negligible share to the error.
#
# **Step 5: divide.** Chapter 4 showed that $\hat f(x)$ is consistent, so in large samples we may replace it by $f(x)$:
#
# $$
# \operatorname{bias}\hat m(x) \approx h^2\kappa_2\left\{\frac12m''(x) + \frac{m'(x)f'(x)}{f(x)}\right\}. \tag{9.8}
# $$
#
# The first term is a density estimate's bias, $\frac12h^2\kappa_2f''$, over again: smoothing lowers peaks and fills valleys. The second is new, and is called **design bias**. If the window holds more points on one side of $x$, the average leans towards that side, and if $m$ slopes, that moves it up or down. Even a straight line is estimated with bias.

# %% jupyter={"source_hidden": true}
# Check (9.8) by another route: expand the ratio of two convolutions with SymPy.
x, v, h = sp.symbols("x v h", real=True)
m, f = sp.Function("m")(x), sp.Function("f")(x)
bell = sp.exp(-(v**2) / 2) / sp.sqrt(2 * sp.pi)
moments = [sp.integrate(v**k * bell, (v, -sp.oo, sp.oo)) for k in range(4)]


def convolved(g):
    return sum(h**k * moments[k] * g.diff(x, k) / sp.factorial(k) for k in range(4))


claim = m.diff(x, 2) / 2 + m.diff(x) * f.diff(x) / f
error = sp.cancel((convolved(m * f) / convolved(f) - m) / h**2)
assert sp.simplify(error.subs(h, 0) - claim) == 0

# %% [markdown]
# ### The variance
#
# **Step 1: write it as a ratio.** Put the weights (9.2) into (9.6):
#
# $$
# \operatorname{Var}\hat m(x) = \frac{\sigma^2}{n\hat f(x)^2}\cdot\frac1n\sum_i K_h(X_i - x)^2.
# $$
#
# **Step 2: recognise the last factor.** By (4.8) its expectation is about $\kappa_1f(x)/h$. It also settles there, for it is $\kappa_1/h$ times a kernel density estimate, whose kernel $K^2/\kappa_1$ meets all of chapter 4's conditions.
#
# **Step 3: divide,** replacing $\hat f(x)$ by $f(x)$ as before. One $f(x)$ cancels:
#
# $$
# \operatorname{Var}\hat m(x) \approx \frac{\kappa_1\sigma^2}{nh\,f(x)}. \tag{9.9}
# $$
#
# This completes the proof of Theorem 9.2. ∎
#
# A density estimate's variance, $\kappa_1f(x)/(nh)$, had $f$ in the numerator. Here it is in the denominator, because this is the variance of a mean of $nhf(x)/\kappa_1$ observations. A regression is noisiest where the data are thinnest. On a fixed design at the quantiles of $f$, our sample means become Riemann sums for the same integrals, so (9.8) and (9.9) hold there too. Under heteroskedasticity, $\sigma^2(x)$ takes the place of $\sigma^2$, provided that it is continuous and bounded.
#
# ### What weighting by gaps changes
#
# The argument here is heuristic, and we shall test it by simulation. For the other two estimators, $W_i(x) \approx D_iK_h(X_i - x)$, where $D_i$ is the width of the gap or the cell. Their mean (9.6) is a Riemann sum for $\int K_h(u - x)\,m(u)\,du$, in which $f$ does not appear. By (4.7) with $m$ in place of $f$, the bias is about $\frac12h^2\kappa_2m''(x)$. There is *no design bias*.
#
# For the variance we need the mean of $D_i^2$. Near $x$ there are $nf(x)$ points to a unit of length, so the mean gap is $\mu = 1/\{nf(x)\}$. Write $\operatorname{E}D_i^2 = c\mu^2$. The window holds many gaps, so their squares average out:
#
# $$
# \begin{aligned}
# \operatorname{Var}\hat m(x) &\approx \sigma^2\,c\mu^2\sum_i K_h(X_i - x)^2 && \text{by (9.6)} \\
# &\approx \sigma^2\,c\mu^2\,\frac{n\kappa_1f(x)}{h} && \text{step 2 above} \\
# &= c\,\frac{\kappa_1\sigma^2}{nh\,f(x)} && \text{insert } \mu.
# \end{aligned} \tag{9.10}
# $$
#
# On a fixed design every nearby gap is about $\mu$, so $c = 1$. On a random one, a gap exceeds $t$ when all the other points miss a stretch of that length, which has probability about $\{1 - f(x)t\}^{n-1} \approx e^{-t/\mu}$. The gaps are thus nearly exponential, and nearly independent, each with variance $\mu^2$. A mean square is the squared mean plus the variance, so Priestley–Chao has $c = 1 + 1 = 2$. A Gasser–Müller cell is the average of two gaps, which halves the variance: $c = 1 + \frac12$.
#
# ### The experiment
#
# We take $m(x) = \sin 2\pi x$, $\sigma = 1$, $n = 500$ and $h = 0.04$. The design density on $[0, 1]$ is proportional to $e^{-2x}$, so that $f'/f = -2$. There is no need to simulate the noise, because (9.6) gives the exact bias and variance for any one design. What is left to chance is the design itself, so we average over 500 random ones.

# %%
n, h = 500, 0.04
law = stats.truncexpon(2, scale=0.5)
inside = np.linspace(0.15, 0.85, 15)
truth = np.sin(2 * np.pi * inside)


# %%
def bias_and_variance(X):
    """Formula (9.6) with σ = 1. Each result has a row for each method."""
    m = np.sin(2 * np.pi * X)
    W = np.array([method(X, m, h).weights(inside) for method in methods.values()])
    return W @ m - truth, np.sum(W**2, axis=-1)


# %%
fixed_bias, fixed_variance = bias_and_variance(law.ppf((np.arange(n) + 0.5) / n))
runs = npt.monte_carlo(lambda rng: bias_and_variance(law.ppf(rng.random(n))), 500, rng)
random_bias, random_variance = runs.mean(axis=0)

# %% [markdown]
# Against these we set the large-sample formulas, in which a Gaussian kernel has $\kappa_2 = 1$.

# %%
m1, m2 = 2 * np.pi * np.cos(2 * np.pi * inside), -4 * np.pi**2 * truth  # m′, m″
biases = h**2 * np.array([m2 / 2 - 2 * m1, m2 / 2, m2 / 2])
variance = npt.KERNELS["gaussian"].kappa1 / (n * h * law.pdf(inside))

# %% jupyter={"source_hidden": true}
# Plot the simulated bias and variance against the formulas.
left, right = panels(["Bias, random design", "Variance, random design"], share="x")
for k, (name, c, marker) in enumerate(zip(methods, [1, 1.5, 2], "os+")):
    left.plot(inside, random_bias[k], f"C{k}{marker}", ms=5)
    left.plot(inside, biases[k], f"C{k}", linewidth=1)
    right.plot(inside, random_variance[k], f"C{k}{marker}", ms=5, label=name)
    right.plot(inside, c * variance, f"C{k}", linewidth=1)
left.set(xlabel="x", ylabel="bias")
right.set(xlabel="x", ylabel="variance", ylim=(0, None))
right.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 9.6.** Bias and variance for $m(x) = \sin 2\pi x$, on a random design that thins out to the right. Markers are averages over 500 designs; lines are the large-sample formulas, with nothing fitted.
#
# On the left, the two gap-weighted estimators share one line, which follows the curvature. Nadaraya–Watson leaves it wherever $m$ slopes, most of all at $x = 0.5$: the curvature is zero there, but the crowded side of the window is the high side. On the right, every variance rises as the data thin out, and here Nadaraya–Watson is the best of the three. To estimate $c$, the table divides each variance by (9.9) and averages over the 15 points.

# %%
variances = {"fixed design": fixed_variance, "random design": random_variance}
c = {kind: np.mean(found / variance, axis=1) for kind, found in variances.items()}
pd.DataFrame(c, index=list(methods)).round(2)

# %% jupyter={"source_hidden": true}
# Check the variance factors and the biases.
assert np.allclose(list(c.values()), [[1, 1, 1], [1, 1.5, 2]], rtol=0.05)
assert np.allclose([fixed_bias, random_bias], biases, rtol=0, atol=0.005)

# %% [markdown]
# The factors are as predicted. So on a random design we must choose between an extra bias and at least half as much variance again. We stay with Nadaraya–Watson for now. [Chapter 10](10_local_polynomials_and_splines.ipynb) escapes the choice.
#
# ## Choosing the bandwidth
#
# Write $B(x)$ for the braces in (9.8). The mean squared error, squared bias plus variance, and its minimiser are about
#
# $$
# \begin{aligned}
# \text{MSE}(x) &\approx h^4\kappa_2^2B(x)^2 + \frac{\kappa_1\sigma^2}{nh\,f(x)}, \\
# h^* &= \left\{\frac{\kappa_1\sigma^2}{4\kappa_2^2B(x)^2f(x)\,n}\right\}^{1/5},
# \end{aligned} \tag{9.11}
# $$
#
# by the same differentiation as in (4.13), provided that $B(x) \ne 0$. Once more $h$ should shrink like $n^{-1/5}$, and the error then falls like $n^{-4/5}$. The formula is full of unknowns, so we let the data choose.
#
# ### The smoother matrix
#
# Evaluate the estimate at the design points, and stack the weights in an $n \times n$ **smoother matrix** $S$, with $S_{ij} = W_j(X_i)$. The vector of fitted values is then $SY$. Least squares has such a matrix too, the hat matrix $Z(Z^\top Z)^{-1}Z^\top$, where the columns of $Z$ are the regressors: for a cubic, the powers 0 to 3 of the wait.

# %% jupyter={"source_hidden": true}
# Plot two smoother matrices and the cubic's hat matrix.
ordered = np.sort(X)
matrices = {}
for h in [1.5, 5]:  # The weights do not depend on the responses, so any will do.
    fit = npt.nadaraya_watson(ordered, np.ones(272), h)
    matrices[f"kernel, h = {h}"] = fit.weights(ordered)
Z = np.vander(ordered - X.mean(), 4)
matrices["cubic"] = Z @ np.linalg.solve(Z.T @ Z, Z.T)

axes = panels(f"{name}: trace {S.trace():.1f}" for name, S in matrices.items())
for ax, S in zip(axes, matrices.values()):
    image = ax.imshow(S, cmap="RdBu", vmin=-0.04, vmax=0.04)
    ax.set(xlabel="column j", ylabel="row i")
plt.colorbar(image, ax=axes, label="weight", shrink=0.7, extend="both")
plt.show()

# %% [markdown]
# **Figure 9.7.** Smoother matrices for the geyser, with the rows in order of waiting time: Nadaraya–Watson at two bandwidths, and the least-squares cubic. Blue weights are positive and red ones negative.
#
# A kernel's weights lie in a band along the diagonal, which widens with $h$. It is pinched near row 100, between the two clouds, where a window holds few observations. The cubic's reach everywhere, and some are negative: its fit at the shortest waits depends on the longest.
#
# The diagonal entry $S_{ii}$ is the **leverage** of observation $i$, the weight of $Y_i$ in its own fitted value. In least squares the leverages add up to the number of coefficients, 4 for a cubic. So for any linear smoother we define the **effective degrees of freedom** as
#
# $$
# \text{df} = \operatorname{trace}S = \sum_i S_{ii}. \tag{9.12}
# $$
#
# For Nadaraya–Watson it runs from 1, when the fit is $\bar Y$, up to the number of distinct $X_i$. Unlike $h$ it has no units, and it lets us compare different methods: at $h = 5$ the kernel fit is about as flexible as the cubic.
#
# ### Leaving one out
#
# We cannot choose $h$ by minimising the **residual sum of squares**, $\text{RSS} = \sum_i\{Y_i - \hat m(X_i)\}^2$, since each $Y_i$ helps to predict itself, and helps most when $h$ is tiny. As in [chapter 5](05_cross_validation.ipynb), we predict it from the others. Write $\hat m_{-i}$ for the fit without observation $i$, and define the **leave-one-out cross-validation** criterion
#
# $$
# \text{CV}(h) = \frac1n\sum_{i=1}^n\{Y_i - \hat m_{-i}(X_i)\}^2. \tag{9.13}
# $$
#
# Each difference is $\varepsilon_i$ plus the error $m(X_i) - \hat m_{-i}(X_i)$. That fit never saw $\varepsilon_i$, so the cross term has mean zero. The expectation of CV is therefore $\sigma^2$, which is free of $h$, plus the average mean squared error that we want to minimise.
#
# It looks like $n$ fits, but one will do.
#
# > **Proposition 9.3 (Leave-one-out residuals).** For the Nadaraya–Watson estimator with any data, kernel and bandwidth, if $S_{ii} < 1$ then $Y_i - \hat m_{-i}(X_i) = \{Y_i - \hat m(X_i)\}/(1 - S_{ii})$.
#
# *Proof.* Dropping observation $i$ from (9.2) removes its weight $S_{ii}$, and rescales the others to add up to 1:
#
# $$
# \begin{aligned}
# Y_i - \hat m_{-i}(X_i) &= Y_i - \frac{\hat m(X_i) - S_{ii}Y_i}{1 - S_{ii}} \\
# &= \frac{Y_i - \hat m(X_i)}{1 - S_{ii}},
# \end{aligned} \tag{9.14}
# $$
#
# since the terms in $S_{ii}Y_i$ cancel. ∎
#
# Each residual is inflated by just enough to undo its own pull on the curve, as 272 refits confirm.

# %%
fit = npt.nadaraya_watson(X, Y, 3)
refits = np.hstack(
    [nadaraya_watson(X[[i]], np.delete(X, i), np.delete(Y, i), 3) for i in range(272)]
)
print(f"CV from 272 refits: {np.mean((Y - refits) ** 2):.6f}")
print(f"CV from one fit:    {np.mean((fit.residuals / (1 - fit.leverage)) ** 2):.6f}")

# %% jupyter={"source_hidden": true}
# Check (9.14) row by row.
assert np.allclose(Y - refits, fit.residuals / (1 - fit.leverage))
assert np.allclose(Y - refits, fit.loo_residuals)

# %% [markdown]
# > **Note.** The same shortcut is exact for least squares. For Gasser–Müller and Priestley–Chao, dropping a point would also change its neighbours' gaps. The package keeps the gaps as they are, and uses (9.14).
#
# Given no bandwidth, the package minimises (9.13).

# %%
best = npt.nadaraya_watson(waiting, eruptions)
print(f"h = {best.bandwidth:.2f} minutes, with {best.df:.1f} degrees of freedom")

# %% jupyter={"source_hidden": true}
# Plot CV and RSS/n against h.
tried = np.geomspace(0.33, 12, 40)
trials = [npt.nadaraya_watson(X, Y, h) for h in tried]
left_out = [np.mean(fit.loo_residuals**2) for fit in trials]
left_in = [np.mean(fit.residuals**2) for fit in trials]

ax = plt.gca()
ax.semilogx(tried, left_out, label="CV: each point left out")
ax.semilogx(tried, left_in, label="RSS/n: each point left in")
ax.plot(best.bandwidth, best.search.minimum, "C0o")
ax.set(xlabel="h (minutes)", ylabel="mean squared residual", xlim=(0.33, 12))
ax.set_xticks([0.5, 1, 2, 5, 10], ["0.5", "1", "2", "5", "10"])
ax.set_ylim(0.1, 0.24)
ax.legend(loc="upper left")
plt.show()

assert np.isclose(best.search.minimum, np.mean(best.loo_residuals**2))
assert best.search.minimum < 1.001 * min(left_out)

# %% [markdown]
# **Figure 9.8.** The cross-validation criterion and the mean squared residual for the geyser. Only cross-validation penalises a bandwidth that is too small; the dot marks its choice.
#
# The orange curve would drive $h$ to zero. (It levels off only because tied waits must share one fitted value.) The blue one turns up again, with its minimum at 3.8 minutes. The valley is shallow, because most of CV is the noise variance, which no bandwidth can remove.
#
# Ties wrecked cross-validation in chapter 5, but tied $X_i$ do no harm here, since each has its own noise. Exact copies of a row do share their noise, so the package leaves them out together, unless the response is so rounded that equal rows arise by chance, as the geyser's do. Nor does it let one isolated row, which has no $\hat m_{-i}$ at small bandwidths, force $h$ up for all the rest (Problem 9.1).
#
# ### When the rows are dependent
#
# Our argument for CV needed $\varepsilon_i$ to be uncorrelated with the noise of the rows that predict it. The geyser's rows are serially correlated, so we make the test that chapters 5 and 7 made for densities: leave out the five rows on either side of row $i$ as well, and see whether the choice moves.

# %%
apart = abs(np.arange(272)[:, None] - np.arange(272)) > 5


def block_residuals(h):
    K = stats.norm.pdf((X - X[:, None]) / h) * apart
    return Y - K @ Y / K.sum(axis=1)


# %%
block_h = min(np.arange(1, 8, 0.1), key=lambda h: np.mean(block_residuals(h) ** 2))
print(f"h with neighbours in time left out: {block_h:.1f}")
for name, values in {"eruptions": Y, "residuals": best.residuals}.items():
    print(f"lag-one correlation of the {name}: {pd.Series(values).autocorr():.2f}")

# %% jupyter={"source_hidden": true}
# Check that dependence hardly moves the bandwidth.
assert np.isclose(block_h, best.bandwidth, rtol=0.1)
assert -0.25 < pd.Series(best.residuals).autocorr() < -0.1

# %% [markdown]
# It hardly moves. The curve accounts for much of the dependence, and the rows that predict $Y_i$ are its neighbours in *waiting time*, of which few are also its neighbours in the record. When the regressor is time itself the two coincide, and positively correlated noise can drive $h$ far too low (Problem 9.7). For rows that share noise in known groups, [chapter 19](19_clusters_seasons_and_groups.ipynb) introduces the package's `cluster=` argument.
#
# ### The kernel, again
#
# The constants $\kappa_1$ and $\kappa_2$ enter (9.11) just as they entered a density estimate's error. So kernels should again smooth alike at equal $h/\delta_K$, where $\delta_K = (\kappa_1/\kappa_2^2)^{1/5}$ is chapter 3's canonical bandwidth, and the kernel should hardly matter. We let cross-validation, which knows nothing of $\delta_K$, choose $h$ for each.

# %%
fits = {k: npt.nadaraya_watson(waiting, eruptions, kernel=k) for k in npt.KERNELS}
scores = [np.mean(fit.loo_residuals**2) for fit in fits.values()]
matched = [fit.bandwidth / fit.kernel.canonical for fit in fits.values()]
print(f"CV runs from {min(scores):.4f} to {max(scores):.4f}")
print(f"h/δ runs from {min(matched):.1f} to {max(matched):.1f}")

# %% jupyter={"source_hidden": true}
# Plot the six kernels' fits, and the Gaussian's at three bandwidths.
left, right = panels(["Six kernels, each at its own best h", "One kernel, three h"])
for name, fit in fits.items():
    fit.plot(left, linewidth=1, label=f"{name}, {fit.bandwidth:.1f}")
for h in best.bandwidth * np.array([1, 1 / 3, 3]):
    npt.nadaraya_watson(waiting, eruptions, h).plot(right, lw=1, label=f"h = {h:.1f}")
for ax in (left, right):
    ax.legend(loc="lower right", handlelength=1)
plt.show()

assert max(scores) / min(scores) < 1.01
assert max(matched) / min(matched) < 1.3

# %% [markdown]
# **Figure 9.9.** Left: six kernels, each with the cross-validated $h$ given in the legend. Right: the Gaussian kernel at its cross-validated $h$, at a third of it and at three times it.
#
# The six bandwidths differ by a factor of three, but divided by $\delta_K$ they agree to about a fifth. The curves nearly coincide, apart from the rectangular kernel's steps, and their scores are within 1% of each other. The same factor of three with *one* kernel gives quite different curves.
#
# ## Where it fails
#
# Our derivation needed $x$ to be inside the design, with $f(x) > 0$. To take both conditions away, we smooth a straight line with no noise at all, on the grid with a gap.

# %% jupyter={"source_hidden": true}
# Plot two estimates of a noiseless line, and check that an empty window warns.
kernels = {"gaussian": 0.04, "biweight": 0.105}  # Matched, as in chapter 3.
for ax, name in zip(panels(kernels), kernels):
    fit = npt.nadaraya_watson(gapped, gapped, kernels[name], name)
    fit.plot(ax).plot([0, 1], [0, 1], **TRUTH)
    rug(gapped, ax).set(ylabel="estimate")
plt.show()

with warnings.catch_warnings(record=True, action="always") as caught:
    assert np.isnan(fit(0.5))
assert caught

# %% [markdown]
# **Figure 9.10.** Nadaraya–Watson estimates of a noiseless straight line (dashed), with matched bandwidths. Both are biased at the ends of the data and beside the gap.
#
# Wherever the window is evenly filled the line is recovered. At the ends the curve bends away from it, since all the neighbours lie on one side.

# %%
for h in [0.08, 0.04, 0.02]:
    print(f"h = {h}: bias at 0 is {npt.nadaraya_watson(gapped, gapped, h)(0):.3f}")

# %% [markdown]
# The neighbours' average distance is proportional to $h$, and so is this bias, the regression form of **boundary bias**: it roughly halves when $h$ does. That is a lower power than the $h^2$ of (9.8), so in large samples it dwarfs the bias inside.
#
# In the gap, the Gaussian estimate follows the nearer group of points and then leaps to the other, inventing a step where there are no data. The biweight's window is empty in the middle, so (9.2) is $0/0$; the package returns NaN, with a warning. Draw the data with the curve, and do not read the curve where there are none.
#
# ## Back to the geyser
#
# We can now score the kernel fit and the polynomials by leaving one out, and we add a quintic, which has about as many degrees of freedom as the kernel fit. All are scored on the same rows, so we subtract their squared errors row by row, and give the mean difference a paired standard error.

# %%
rows = {"kernel": [best.df, np.mean(best.loo_residuals**2), 0, 0]}
for name, degree in (degrees | {"quintic": 5}).items():
    ols = sm.OLS(Y, np.vander(stats.zscore(X), degree + 1)).fit()
    errors = (ols.resid / (1 - ols.get_influence().hat_matrix_diag)) ** 2
    excess = errors - best.loo_residuals**2
    rows[name] = [degree + 1, errors.mean(), excess.mean(), stats.sem(excess)]
pd.DataFrame(rows, index=["df", "CV", "excess over kernel", "paired se"]).T.round(3)

# %% jupyter={"source_hidden": true}
# Check the polynomials against R, and the conclusions by second methods.
rss = [sm.OLS(Y, np.vander(X - X.mean(), k)).fit().ssr for k in [2, 3, 4]]
assert np.allclose(rss, [66.561776, 64.650151, 48.124881], rtol=1e-7)

# Hold out eight runs of consecutive rows in turn, choosing h afresh each time.
excess = []
for run in np.split(np.arange(272), 8):
    rest = np.delete(X, run), np.delete(Y, run)
    rivals = np.polynomial.Polynomial.fit(*rest, 3), npt.nadaraya_watson(*rest)
    cubic_error, kernel_error = (np.mean((Y[run] - m(X[run])) ** 2) for m in rivals)
    excess.append(cubic_error - kernel_error)
assert np.mean(excess) > max(0.03, 2 * stats.sem(excess))

# Plain means within two minutes of each wait, and a line within each cloud.
near = [Y[abs(X - wait) <= 2] for wait in three]
assert all(abs(y.mean() - m) < stats.sem(y) for y, m in zip(near, best(three)))
assert near[1].std() > 3 * near[0].std()
for cloud in [X <= 60, X >= 75]:
    line = sm.OLS(Y[cloud], sm.add_constant(X[cloud])).fit(cov_type="HC3")
    assert np.abs(line.conf_int()[1]).max() < 0.03
assert np.isclose(np.polyfit(X, Y, 1)[0], 0.076, atol=0.001)

# %% [markdown]
# The kernel fit's error is nearly a quarter below the cubic's, a margin of over three standard errors. That comparison is slightly optimistic, since $h$ was chosen by the same score, and the standard error treats the rows as independent. But the margin survives when we hold out runs of consecutive rows and choose $h$ afresh each time. The quintic closes most of the gap, and what remains is under two standard errors.

# %%
print(", ".join(f"{best(wait):.1f} at {wait} minutes" for wait in three))

# %% jupyter={"source_hidden": true}
# Plot the cross-validated fit and the cubic.
ax = best.plot(points(waiting, eruptions), label="kernel, cross-validated", zorder=3)
cubic = np.polynomial.Polynomial.fit(X, Y, 3)
ax.plot(minutes, cubic(minutes), linewidth=1, label="cubic")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 9.11.** The cross-validated Nadaraya–Watson estimate for the geyser, with the least-squares cubic. The kernel fit stays within both clouds.
#
# The three means that we set out to find are 2.0, 2.7 and 4.3 minutes. The curve rises steeply between the clouds, where the share of long eruptions grows, and gently within them: a line fitted to the waits up to 60 minutes, or to those from 75, has a slope below 0.03 even at the top of its confidence interval, against 0.076 overall. The middle mean is much the least certain. Data are thin there, and the noise is heteroskedastic, with over three times the standard deviation that it has at 50 minutes.
#
# A visitor might go further: "we have waited 80 minutes, so expect an eruption of 4.3." But in these data `waiting` is the time to the *next* eruption. It comes after the eruption in its row, so our curve describes the pairs and cannot forecast. To forecast, we must pair each wait with the eruption in the following row, taking the rows as consecutive.

# %%
wait, following = X[:-1], Y[1:]
forecast = npt.nadaraya_watson(wait, following)
print(f"forecast after 50 minutes {forecast(50):.1f}, after 80 {forecast(80):.1f}")

# %%
errors = {
    "our curve": following - best(wait),
    "the overall mean": following - following.mean(),
    "a fit to the right pairs": forecast.loo_residuals,
}
(pd.DataFrame(errors) ** 2).mean().round(2).to_frame("mean squared error")

# %% jupyter={"source_hidden": true}
# Check the reversal by plain means, and the ranking in runs of consecutive rows.
assert forecast(50) > forecast(80)
assert following[wait < 68].mean() > following[wait >= 68].mean() + 1
by_run = (pd.DataFrame(errors) ** 2).groupby(np.arange(271) // 34).mean()
gains = -np.diff(by_run, axis=1)
assert np.all(gains.mean(axis=0) > 3 * stats.sem(gains))

# %% [markdown]
# As a forecast, our curve is far worse than ignoring the wait. The right pairs even slope the other way, because short eruptions tend to be followed by long ones: this is the serial correlation again, now put to use.
#
# To sum up, we weigh kernel regression against a parametric model.
#
# | Gains | Costs |
# |---|---|
# | It is consistent for any smooth $m$, while a wrong formula stays wrong. | Its mean squared error falls like $n^{-4/5}$, against $n^{-1}$ for a right formula, and more slowly still with several regressors. |
# | It can show a shape that nobody thought to try. | There are no coefficients to report, and a bandwidth to choose. |
# | A wild observation disturbs only its neighbourhood. | It is biased at peaks, at the boundary and under an uneven design. |
# | It is a weighted mean, whose weights we can inspect. | It cannot cross a gap or extrapolate. |
#
# ## What to remember
#
# - Putting kernel density estimates into $\operatorname{E}[Y \mid X = x]$ gives the Nadaraya–Watson estimator, a local average of the $Y_i$.
# - Its bias is about $h^2\kappa_2(\frac12m'' + m'f'/f)$ and its variance about $\kappa_1\sigma^2/(nhf)$. The bandwidth matters, and the kernel hardly does.
# - Gasser–Müller and Priestley–Chao weight by the gaps, and must be normalised. They have no design bias, but 1.5 and 2 times the variance on a random design.
# - A linear smoother has fitted values $SY$. The diagonal of $S$ gives its degrees of freedom and, for Nadaraya–Watson and least squares, its exact leave-one-out residuals.
# - Cross-validation assumes that a row's noise is uncorrelated with that of the rows that predict it.
# - At the boundary the bias is of order $h$, and in a gap the estimate means nothing.
#
# On [the exercise sheet](../exercises/09_kernel_regression/09_kernel_regression.ipynb) you smooth a motorcycle crash, fool cross-validation, and estimate a probability. Boundary bias and design bias have one cause, a lopsided window on a slope, and [chapter 10](10_local_polynomials_and_splines.ipynb) deals with both by one change.
#
# ## Problems
#
# Unless a problem says otherwise, the estimator is Nadaraya–Watson and the noise is independent with variance $\sigma^2$.
#
# **Problem 9.1.** Take $X = (0, 1, 2, 4)$, $Y = (1, 3, 2, 6)$, the triangular kernel $K(v) = \max(1 - \lvert v\rvert, 0)$ and $h = 3$. (a) Find the smoother matrix, the fitted values and the degrees of freedom. (b) Find CV from (9.14), and confirm the last row's term by refitting. (c) For which $h$ is (9.13) undefined?
#
# **Problem 9.2.** The design density is bounded away from zero on an interval of length $L$, and zero outside it. (a) Show that $S_{ii} = K(0)/\{nh\hat f(X_i)\}$. (b) Argue that $\text{df} \approx K(0)L/h$ when $nh$ is large and $h$ is small, whatever the density. (c) The geyser's waits run from 43 to 96 minutes. Compare this approximation with the 5.4 degrees of freedom found at $h = 3.78$.
#
# **Problem 9.3.** Let $X \sim N(0, \tau^2)$ and $m(x) = a + bx$, and use the Gaussian kernel. (a) Find the bias from (9.8). (b) Now hold $h$ fixed as $n \to \infty$. Show that $\hat m(x)$ tends to a straight line, find its slope, and reconcile this with (a). (c) By how much is the slope understated when $h = \tau/2$?
#
# **Problem 9.4.** The design is uniform on $[0, 1]$, and $m'(0) \ne 0$. (a) Following the proof of Theorem 9.2, show that the leading terms of the bias and variance at $x = 0$ are $2hm'(0)\int_0^\infty vK(v)\,dv$ and $2\kappa_1\sigma^2/(nh)$. (b) Evaluate the bias for the Gaussian kernel. (c) At what rate does the MSE at 0 fall with the best $h$ for that point, and with $h \propto n^{-1/5}$?
#
# **Problem 9.5.** For any linear smoother on a fixed design, let $R$ be the average over the design points of the mean squared error of $\hat m(X_i)$. (a) Show that $\operatorname{Cov}\{Y_i, \hat m(X_i)\} = \sigma^2S_{ii}$. (b) Deduce that $\operatorname{E}[\text{RSS}/n] = R + \sigma^2 - 2\sigma^2\,\text{df}/n$, and give an unbiased estimate of $R$ when $\sigma^2$ is known. (c) Show that CV makes nearly the same correction to $\text{RSS}/n$ when the leverages are small and equal.
#
# **Problem 9.6.** On a random design, give Nadaraya–Watson and Gasser–Müller the same kernel, and each its own best bandwidth at $x$. (a) Show from (9.10) and (9.11) that Nadaraya–Watson has the smaller large-sample MSE exactly when $\lvert m'' + 2m'f'/f\rvert < \frac94\lvert m''\rvert$. (b) For which $x$ is that so if $m(x) = e^x$ and the design is standard normal? (c) Which estimator would you prefer on a uniform design, and which for a straight line on an uneven one?
#
# **Problem 9.7.** Let $X_i = i/n$. Neighbouring noise terms have correlation $\rho$, with $\lvert\rho\rvert < \frac12$, and all other pairs are uncorrelated. Use the Gaussian kernel, ignore the boundary, and take $nh$ to be large. (a) Show that the variance (9.9) is multiplied by $1 + 2\rho$. (b) Show that the cross term in the expectation of CV is about $-4\rho\sigma^2K(0)/(nh)$. (c) Show that for $\rho$ above about 0.27 the resulting approximation to the expectation of CV increases with $h$ throughout. What will cross-validation do? (d) Which rows should be left out to remove the cross term?
#
# ## Further reading
#
# Nadaraya (1964) and Watson (1964) proposed the local average independently. The two estimators that weight by gaps are due to Priestley and Chao (1972) and Gasser and Müller (1979). Fan (1992) compares the bias and variance of Nadaraya–Watson and Gasser–Müller on a random design, and shows how a local line improves on both.
#
# Härdle (1990) is a book-length account of kernel regression; Wand and Jones (1995) and Wasserman (2006) treat it more briefly. For smoother matrices and degrees of freedom, see Buja, Hastie and Tibshirani (1989). Opsomer, Wang and Yang (2001) review what correlated noise does to the choice of bandwidth. Full references are in the [bibliography](../docs/bibliography.md).
