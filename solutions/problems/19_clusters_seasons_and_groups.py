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
# # Solutions to the problems of chapter 19
#
# Each problem of [chapter 19](../../notebooks/19_clusters_seasons_and_groups.ipynb) is worked in full, and then checked by SymPy or numerically.

# %%
import numpy as np
import sympy as sp
from scipy import linalg, optimize, stats

rng = np.random.default_rng(19)

# %% [markdown]
# ## Problem 19.1
#
# *Plan a survey of schools with $\rho = 0.2$.*
#
# (a) By (19.3), $D = 1 + 24 \times 0.2 = 5.8$, so the 1,000 pupils are worth $1000/5.8 = 172$.
#
# (b) The interval reaches $1.96/\sqrt{5.8} = 0.814$ true standard errors each way, so it covers with probability $2\Phi(0.814) - 1 = 0.58$.
#
# (c) With 50 pupils in each school, $D = 10.8$ and the effective size is $2000/10.8 = 185$. With 80 schools it is $2000/5.8 = 345$. Double the schools.
#
# (d) The variance is $\sigma^2\{\rho + (1 - \rho)/k\}/G$, and the budget makes $G$ proportional to $1/(100 + k)$. So we minimise $(100 + k)\{\rho + (1 - \rho)/k\}$. Its derivative is $\rho - 100(1 - \rho)/k^2$, which rises through zero at $k = \sqrt{100(1 - \rho)/\rho} = 20$.


# %%
def covariance(k, rho):
    """That of the noise in one cluster, when σ = 1."""
    return rho + (1 - rho) * np.eye(k)


def effective_size(G, k):
    return G / covariance(k, 0.2).mean()


sizes = [effective_size(*plan) for plan in [(40, 25), (40, 50), (80, 25)]]
assert np.allclose(sizes, [172, 185, 345], atol=0.5)
assert round(2 * stats.norm.cdf(1.96 * np.sqrt(sizes[0] / 1000)) - 1, 2) == 0.58
assert max(range(1, 60), key=lambda k: effective_size(1 / (100 + k), k)) == 20

# %% [markdown]
# ## Problem 19.2
#
# *Find the cluster sandwich of a mean by hand.*
#
# (a) The mean is 5, the residuals are $(-4, -2)$, $(-1, 1)$ and $(2, 4)$, and each weight is $1/6$. Ignoring the clusters gives $42/36 = 7/6$. The $U_g$ are $-1$, 0 and 1, so (19.4) gives 2.
#
# (b) With $k$ rows to a cluster, $U_g = k(\bar Y_g - \bar Y)/n = (\bar Y_g - \bar Y)/G$. There is $p = 1$ coefficient, so CR1's factor is $G/(G - 1)$, and CR1 is $\sum_g(\bar Y_g - \bar Y)^2/\{G(G - 1)\} = s^2/G$. Here that is $9/3 = 3$. We are simply treating the clusters' means as the data, which explains the $G - 1$ degrees of freedom.
#
# (c) Zero, since residuals from a mean add up to zero. One cluster holds no information on how clusters vary.

# %%
Y = np.array([[1, 3], [4, 6], [7, 9]])
terms = (Y - Y.mean()) / 6
sandwich = np.sum(terms.sum(axis=1) ** 2)
assert np.allclose([np.sum(terms**2), sandwich, terms.sum()], [7 / 6, 2, 0])
assert np.isclose(1.5 * sandwich, stats.sem(Y.mean(axis=1)) ** 2)

# %% [markdown]
# ## Problem 19.3
#
# *Find the design effect of a slope.*
#
# (a) The slope has weights $W_i = X_i/Q$, with $Q = \sum_iX_i^2$, so $\sum_iW_i^2 = 1/Q$. Expanding each cluster's square,
#
# $$
# \sum_g\Bigl(\sum_{i \in g}X_i\Bigr)^2 = Q + \sum_g\sum_{i \ne j \in g}X_iX_j = Q\{1 + (k - 1)\rho_X\}.
# $$
#
# So (19.2) is $\sigma^2/Q$ times $1 - \rho + \rho\{1 + (k - 1)\rho_X\} = 1 + (k - 1)\rho_X\rho$.
#
# (b) If $X$ is constant within clusters, then $\rho_X = 1$ and we recover (19.3). If it has mean 0 in each, the left side above is 0, so $(k - 1)\rho_X = -1$ and the design effect is $1 - \rho$. The shocks $a_g$ cancel, and ignoring the clusters overstates the variance.

# %%
X = rng.normal(size=(6, 1)) + rng.normal(size=(6, 4))
X -= X.mean()
rho_X = np.sum(X.T @ X * (1 - np.eye(4))) / (3 * np.sum(X**2))
between = np.repeat(X.mean(axis=1, keepdims=True), 4, axis=1)
for x, D in [(X, 1 + 3 * rho_X * 0.3), (between, 1.9), (X - between, 0.7)]:
    assert np.isclose(np.trace(x @ covariance(4, 0.3) @ x.T) / np.sum(x**2), D)

# %% [markdown]
# ## Problem 19.4
#
# *Cross-validate a constant in noise with $\rho_k = \phi^k$.*
#
# (a) The geometric series gives $1 + 2\phi/(1 - \phi) = (1 + \phi)/(1 - \phi)$, which is 2.57 at $\phi = 0.44$.
#
# (b) The prediction is unbiased. Its two rows are $2k$ steps apart, so its MSE is $\sigma^2(1 + \phi^{2k})/2$. Each has weight $1/2$ and covariance $\phi^k\sigma^2$ with $\varepsilon_t$, so (19.5) gives $\sigma^2(3 - 4\phi^k + \phi^{2k})/2$.
#
# (c) The true curve scores $\sigma^2$. The two rows do better if $\phi^{2k} - 4\phi^k + 1 < 0$, that is, if $\phi^k > 2 - \sqrt3 = 0.27$. At $\phi = 0.44$ that holds only for $k = 1$, since $\phi^2 = 0.19$. The last term is $-2\phi^k\sigma^2$, which is $-0.015\sigma^2$ at $k = 6$ and $-0.006\sigma^2$ at $k = 7$. So a gap of one row on each side stops the worst mistake, but it takes $k = 7$ to make the score nearly fair.

# %%
assert round(linalg.toeplitz(0.44 ** np.arange(600)).sum() / 600, 1) == 2.6
phi = sp.symbols("phi")
error = sp.Matrix([-1, 2, -1]) / 2
scores = {}
for k in range(1, 8):
    correlations = sp.Matrix(
        3, 3, [phi ** (k * lag) for lag in [0, 1, 2, 1, 0, 1, 2, 1, 0]]
    )
    score = (error.T * correlations * error)[0]
    assert sp.expand(score - (3 - 4 * phi**k + phi ** (2 * k)) / 2) == 0
    scores[k] = score.subs(phi, 0.44)
assert [k for k, score in scores.items() if score < 1] == [1]
assert [round(2 * 0.44**k, 3) for k in (6, 7)] == [0.015, 0.006]

# %% [markdown]
# ## Problem 19.5
#
# *Relate a periodic spline's $\lambda$ to its degrees of freedom.*
#
# (a) Counting each $j \ge 1$ twice is the same as summing over positive and negative $j$. If $\lambda$ is small the terms change slowly, and if the days are many the sum's ends hardly matter. With $v = \lambda^{1/4}j$,
#
# $$
# \text{df} \approx \int\frac{dj}{1 + \lambda j^4} = \lambda^{-1/4}\int\frac{dv}{1 + v^4} = \frac{\pi}{\sqrt2}\,\lambda^{-1/4}.
# $$
#
# (b) Ten degrees of freedom need $\lambda = (\pi/\sqrt{200})^4 = 0.00244$. The annual harmonic keeps $1/(1 + \lambda) = 99.8\%$ of its size, and the twelfth keeps $1/(1 + 12^4\lambda) = 1.9\%$.
#
# (c) A curve with no penalty is a straight line, and the only periodic lines are constants. So as $\lambda \to \infty$ a periodic spline tends to the mean, with 1 df, whereas an ordinary one tends to the least-squares line, with 2.

# %%
lam, j = (np.pi / np.sqrt(200)) ** 4, np.arange(-182, 183)
assert np.isclose(np.sum(1 / (1 + lam * j**4)), 10, atol=0.001)
assert np.allclose(1 / (1 + lam * np.array([1, 12]) ** 4), [0.998, 0.019], atol=5e-4)

# %% [markdown]
# ## Problem 19.6
#
# *When does selection bias a regression curve?*
#
# (a) By Bayes' rule, the density of $Y$ given $X = x$ among sampled rows is proportional to $\pi(x, y)f(y \mid x)$. Its mean is
#
# $$
# \frac{\operatorname{E}[\pi Y \mid x]}{\operatorname{E}[\pi \mid x]} = m(x) + \frac{\operatorname{Cov}(\pi, Y \mid x)}{\operatorname{E}[\pi \mid x]}.
# $$
#
# If $\pi$ depends on $X$ alone, it is constant given $x$, and the covariance is 0.
#
# (b) As the window narrows, (19.9) estimates the ratio of the means of $Y/\pi$ and $1/\pi$ among sampled rows at $x$. By the same rule these are $m(x)/\operatorname{E}[\pi \mid x]$ and $1/\operatorname{E}[\pi \mid x]$, whose ratio is $m(x)$.
#
# (c) Complete the square: $by - (y - m)^2/(2\sigma^2)$ is $-(y - m - b\sigma^2)^2/(2\sigma^2)$ plus a constant. The sampled $Y$ is normal with mean $m(x) + b\sigma^2$. If $\sigma$ is constant, the curve is shifted but keeps its shape.

# %%
Y = rng.normal(2, 0.5, 400_000)
chance = np.exp(0.8 * (Y - Y.max()))
kept = rng.random(len(Y)) < chance
assert abs(Y[kept].mean() - (2 + 0.8 * 0.5**2)) < 0.01
assert abs(np.average(Y[kept], weights=1 / chance[kept]) - 2) < 0.01

# %% [markdown]
# ## Problem 19.7
#
# *Find the level and power of the test by overlap.*
#
# (a) Take the standard errors to be 1 and $r$. The intervals are apart when the difference exceeds $1.96(1 + r)$ in size, and its standard error is $\sqrt{1 + r^2}$. The level is $2\Phi\{-1.96(1 + r)/\sqrt{1 + r^2}\}$. It is least at $r = 1$, where it is $2\Phi(-2.77) = 0.0056$, and tends to 0.05 as $r \to \infty$.
#
# (b) We need $c\sqrt2 = 1.96$, so $c = 1.386$, which gives 83.4% intervals.
#
# (c) Neglecting the far tail, the right test has power 0.8 when the difference is $1.96 + 0.84 = 2.80$ of its standard errors. The test by overlap then has power $\Phi(2.80 - 2.77) = 0.51$.
#
# (d) Worse. A correlation $\rho$ lowers the variance of the difference to $1 + r^2 - 2\rho r$, and leaves both intervals as they were. The hurdle is then still more standard errors high.

# %%
first, second = rng.normal(size=(2, 200_000))
shift = np.sqrt(2) * optimize.brentq(lambda d: stats.norm.sf(1.96 - d) - 0.8, 0, 5)
assert abs(np.mean(abs(first - second) > 2 * 1.96) - 0.0056) < 0.001
assert abs(np.mean(abs(first - second) > 2 * stats.norm.isf(0.083)) - 0.05) < 0.002
assert abs(np.mean(abs(first + shift - second) > 2 * 1.96) - 0.51) < 0.01
