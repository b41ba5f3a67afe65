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
# # Solutions to the problems of chapter 11
#
# Each problem of [chapter 11](../../notebooks/11_additive_models.ipynb) is worked in full, and then checked by SymPy or numerically.

# %%
import numpy as np
import sympy as sp
from scipy import stats

import npteach as npt

rng = np.random.default_rng(11)

# %% [markdown]
# ## Problem 11.1
#
# *Centre two components, and count a model's degrees of freedom.*
#
# (a) $\operatorname{E}X_1 = 1/2$ and $\operatorname{E}X_2^2 = 1/3$, so $\alpha = 3 + 1 + 2 = 6$, $f_1(x) = 2x - 1$ and $f_2(x) = 6x^2 - 2$. Centring uses only each regressor's own distribution, so independence does not matter.
#
# (b) The model has $1 + 3 + 1 + 3 = 8$ degrees of freedom, and the dispersion is $84/42 = 2$. Two more add 4 to the AIC, so we need $50\log(\text{RSS}/84) < -4$, or $\text{RSS} < 84e^{-0.08} = 77.5$.

# %%
x = sp.symbols("x")
f1, f2 = 2 * x - 1, 6 * x**2 - 2
assert sp.integrate(f1, (x, 0, 1)) == sp.integrate(f2, (x, 0, 1)) == 0
assert sp.expand(6 + f1 + f2) == 3 + 2 * x + 6 * x**2

data = dict(zip("yab", rng.normal(size=(3, 50)))) | {"g": np.arange(50) % 4}
small, large = (npt.additive(f"y ~ s(a, df={df}) + b + C(g)", data) for df in (3, 5))
assert np.isclose(small.df_resid, 42)
assert np.isclose(large.aic - small.aic, 50 * np.log(large.rss / small.rss) + 4)
assert round(84 * np.exp(-4 / 50), 1) == 77.5

# %% [markdown]
# ## Problem 11.2
#
# *Backfit two factors by hand.*
#
# (a) $\bar Y = 5$, so the centred responses are $(-5, -1, 1, 5)$. Their means by $X_1$ give $\hat f_1 = (-3, -3, 3, 3)$. The partial residuals for $X_2$ are then $(-2, 2, -2, 2)$, and $\hat f_2 = (-6, 2, 2, 2)/3$.
#
# In the second sweep the partial residuals for $X_1$ are $(-9, -5, 1, 13)/3$, so $\hat f_1 = (-7, -7, 7, 7)/3$. Those for $X_2$ are $(-8, 4, -4, 8)/3$, so $\hat f_2 = (-24, 8, 8, 8)/9$.
#
# (b) By Proposition 11.2 the limit is the least-squares fit. It has three parameters for three distinct cells, so it fits their means, 0, 4 and 8. Each factor's step is therefore 4, and centring gives $\hat f_1 = (-2, -2, 2, 2)$ and $\hat f_2 = (-3, 1, 1, 1)$. The residuals $(0, 0, -2, 2)$ have mean 0 at every level of either factor, so a sweep changes nothing.

# %%
y = np.array([0, 4, 6, 10]) - 5
same = [np.equal.outer(g, g) for g in ([0, 0, 1, 1], [0, 1, 1, 1])]
S1, S2 = (each / each.sum(axis=1, keepdims=True) for each in same)
f2, history = np.zeros(4), []
for _ in range(40):
    f1 = S1 @ (y - f2)
    f2 = S2 @ (y - f1)
    history.append([f1, f2])
assert np.allclose(3 * np.array(history[0]), [[-9, -9, 9, 9], [-6, 2, 2, 2]])
assert np.allclose(9 * np.array(history[1]), [[-21, -21, 21, 21], [-24, 8, 8, 8]])
assert np.allclose(history[-1], [[-2, -2, 2, 2], [-3, 1, 1, 1]])

# %% [markdown]
# ## Problem 11.3
#
# *Compare a component with the regression on its variable alone.*
#
# (a) Given $X_1 = x$, $X_2$ is $N(rx, 1 - r^2)$, so $\operatorname{E}[X_2^2 - 1 \mid X_1 = x] = r^2(x^2 - 1)$. The curve is $\beta x + r^2(x^2 - 1)$, which equals $f_1(x) = \beta x$ only if $r = 0$. Otherwise it has a bend that belongs to $X_2$.
#
# (b) With unlimited data a smoother takes a conditional mean, so the first step gives $r^2(x^2 - 1)$, although $f_1 = 0$. The second takes the mean of $Y - r^2(X_1^2 - 1)$ given $X_2 = x$. By symmetry that is $(1 - r^4)(x^2 - 1)$, whose error is $-r^4(x^2 - 1)$.

# %%
r = 0.8
x1, x2 = rng.multivariate_normal([0, 0], [[1, r], [r, 1]], 400_000).T
y = x2**2 - 1
assert np.allclose(np.polyfit(x1, 2 * x1 + y, 2), [r**2, 2, -(r**2)], atol=0.02)
second = np.polyfit(x2, y - r**2 * (x1**2 - 1), 2)
assert np.allclose(second, (1 - r**4) * np.array([1, 0, -1]), atol=0.02)

# %% [markdown]
# ## Problem 11.4
#
# *Find the posterior of one coefficient, and its interval's coverage for a fixed truth.*
#
# (a) Put $\tau^2 = \sigma^2/(\lambda\rho)$ in Proposition 10.4. Its share $\tau^2/(\sigma^2 + \tau^2)$ becomes $1/(1 + \lambda\rho)$, our $c$. Alternatively, the posterior density is proportional to the likelihood times the prior, $\exp[-\{(z - \theta)^2 + \lambda\rho\theta^2\}/(2\sigma^2)]$. Completing the square, the braces hold $(\theta - cz)^2/c$ plus a term free of $\theta$.
#
# (b) For fixed $\theta$, the error $cz - \theta$ is normal with mean $-(1 - c)\theta$ and standard deviation $c\sigma$. With $\delta = (1 - c)\theta/(c\sigma)$, the coverage is
#
# $$
# \Phi(\delta + 2/\sqrt c) - \Phi(\delta - 2/\sqrt c).
# $$
#
# (c) Here $\delta = 3\theta/\sigma$ and $2/\sqrt c = 4$, which gives 0.9999, 0.84 and 0.02. The 95% is an average over the prior, whose standard deviation is only $0.58\sigma$. A sharp peak needs larger coefficients on rough functions than the prior expects, so the band covers too seldom there, and too often where the curve is straight.

# %%
z, theta, c = sp.symbols("z theta c")
braces = (z - theta) ** 2 + (1 / c - 1) * theta**2
assert sp.expand(braces - (theta - c * z) ** 2 / c).diff(theta) == 0

truths = np.array([0, 1, 2])
exact = stats.norm.cdf(3 * truths + 4) - stats.norm.cdf(3 * truths - 4)
covered = abs(rng.normal(truths, 1, (100_000, 3)) / 4 - truths) < 1
assert np.allclose([exact, covered.mean(axis=0)], [0.9999, 0.84, 0.02], atol=0.007)

# %% [markdown]
# ## Problem 11.5
#
# *Compute a score test and an $F$ test from five rows.*
#
# (a) Under the null hypothesis the residuals are $e = (-3, -1, -2, 2, 4)$, and $Z$ is already centred. The products $u_i = Z_ie_i$ are $(6, 1, 0, 2, 8)$, so the statistic is $17^2/105 = 2.75$, with $p = 0.10$ by $\chi^2_1$. The slope explains $17^2/10 = 28.9$ of a total of 34, so $F = 28.9/(5.1/3) = 17$, with $p = 0.03$.
#
# (b) By the Cauchy–Schwarz inequality, $(\sum_i 1 \cdot u_i)^2 \le n\sum_i u_i^2$. With five rows, then, $\chi^2_1$ could never give a $p$ below 0.025. That is why the package refers the statistic to $n$ times a beta variable, here with parameters $\frac12$ and $\frac12(n - 1)$. It is the same as a one-sample $t$ test of the $u_i$, and gives $p = 0.09$.
#
# (c) The residuals become proportional to $(-1, -1, -1, -1, 4)$, and the $u_i$ to $(2, 1, 0, -1, 8)$. The limit is $100/70 = 1.43$. One large response raises the estimated variance along with the sum, so it cannot make the test reject. The price is low power in a small sample, where a large $p$ is weak evidence for the null hypothesis.

# %%
Z = np.arange(-2, 3)


def score(y):
    u = Z * (y - np.mean(y))
    return u.sum() ** 2 / np.sum(u**2)


line = stats.linregress(Z, [1, 3, 2, 6, 8])
assert np.isclose((line.slope / line.stderr) ** 2, 17) and round(line.pvalue, 2) == 0.03
assert np.isclose(score(np.array([1, 3, 2, 6, 8])), 289 / 105)
assert np.isclose(score(np.array([1, 3, 2, 6, 1e9])), 10 / 7)
assert max(score(y) for y in rng.normal(Z, 1, (1000, 5))) <= 5
assert np.allclose(stats.chi2.sf([289 / 105, 5], 1), [0.097, 0.025], atol=1e-3)
by_beta = stats.beta.sf(289 / 105 / 5, 1 / 2, 2)
assert np.isclose(by_beta, stats.ttest_1samp([6, 1, 0, 2, 8], 0).pvalue)
assert round(by_beta, 2) == 0.09

# %% [markdown]
# ## Problem 11.6
#
# *Compare three variances of one slope.*
#
# (a) The derivative of $\lVert Y - bx - \theta w\rVert^2 + \kappa\theta^2$ in $b$ vanishes at $\hat b = x^\top(Y - \hat\theta w)$, the least-squares slope. Treating $\hat\theta w$ as known gives the variance $\sigma^2x^\top x = \sigma^2$.
#
# (b) $A$ has rows $(1, r)$ and $(r, 1 + \kappa)$, and determinant $D = 1 + \kappa - r^2$. The first entry of $\sigma^2A^{-1}$ is $\sigma^2(1 + \kappa)/D = \sigma^2(1 + r^2/D)$.
#
# (c) The first row of $A^{-1}B^\top Y$ is $\hat b = \{(1 + \kappa)x - rw\}^\top Y/D$. Its variance is
#
# $$
# \begin{aligned}
# &\sigma^2\,\frac{(1 + \kappa)^2 - 2r^2(1 + \kappa) + r^2}{D^2} \\
# &\quad = \sigma^2\Big(1 + \frac{r^2}{D}\cdot\frac{1 - r^2}{D}\Big).
# \end{aligned}
# $$
#
# Since $0 < 1 - r^2 \le D$, it lies between (a) and (b). So the sequential table understates even the sampling variance, while (11.5) adds the bias that shrinking $\theta$ passes to $\hat b$. All three agree if $r = 0$, or in the limit $\kappa \to \infty$, where there is no bend to estimate.

# %%
r, kappa = sp.symbols("r kappa")
gram = sp.Matrix([[1, r], [r, 1]])
inverse, D = (gram + sp.diag(0, kappa)).inv(), 1 + kappa - r**2
assert sp.cancel(inverse[0, 0] - 1 - r**2 / D) == 0
assert sp.cancel((inverse * gram * inverse)[0, 0] - 1 - r**2 * (1 - r**2) / D**2) == 0

# %% [markdown]
# ## Problem 11.7
#
# *What is estimated under exact concurvity?*
#
# (a) The data reveal only $g(x) = \alpha + f_1(x) + f_2(x^2)$. The odd part of $f_1$ is $\{g(x) - g(-x)\}/2$. Any centred even function $u(x^2)$ can be moved from $f_2$ to $f_1$, as in (11.8), so the even part is not determined.
#
# (b) A quadratic that is not identically zero has at most two roots. With three values of $X_1$ the columns $1$, $X_1$ and $X_1^2$ are therefore linearly independent, and Proposition 11.2 applies.
#
# (c) Take $\hat f_1 = 0$ and $\hat f_2(x_2) = x_2 - \bar X_2$. The fit is perfect and neither component has any roughness, so (11.4) is zero, and by (b) this is the only minimiser. The whole effect goes to the wrong regressor at every sample size. The penalty has made the answer unique by preferring the smoother explanation; the data have no say.
#
# (d) The pair $(X_1, X_2)$ lies on a parabola, so it has no joint density, let alone one bounded away from 0.

# %%
a = rng.uniform(-1, 1, 100)
data = {"a": a, "b": a**2, "y": a**2 - 1 / 3}
for df in (2, 5):
    fit = npt.additive(f"y ~ s(a, df={df}) + s(b, df={df})", data)
    assert np.allclose(fit.components, np.c_[0 * a, a**2 - np.mean(a**2)], atol=1e-6)
