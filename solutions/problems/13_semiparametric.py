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
# # Solutions to the problems of chapter 13
#
# Each problem of [chapter 13](../../notebooks/13_semiparametric.ipynb) is worked in full, and then checked by SymPy or by simulation.

# %%
import numpy as np
import sympy as sp
from scipy import spatial, stats

rng = np.random.default_rng(13)


def slope(u, v):
    """The least-squares slope of v on u, through the origin."""
    return np.sum(u * v, axis=-1) / np.sum(u * u, axis=-1)


# %% [markdown]
# ## Problem 13.1
#
# *Find the differencing and within estimates from six rows with tied $X$.*
#
# (a) $\Delta Z = (1, 1, -1, 1, 1)$ and $\Delta Y = (1, 4, -1, 4, -2)$, so the estimate is $8/5 = 1.6$. With the last two rows exchanged, $\Delta Z = (1, 1, -1, 2, -1)$ and $\Delta Y = (1, 4, -1, 2, 2)$, which gives $8/8 = 1$.
#
# (b) In each group the deviations of $Z$ are $(-1, 0, 1)$. Those of $Y$ are $(-2, -1, 3)$ and $(-2, 2, 0)$. The estimate is $(5 + 2)/4 = 1.75$, in any order.
#
# (c) The within estimate does not move, since the group's mean rises by 10 too. The third $\Delta Y$ rises by 10 and its $\Delta Z$ is $-1$, so the differencing estimate falls by $10/5$, to $-0.4$. Differencing removes $f$ only if it changes little between neighbours.

# %%
Z, Y = np.array([[0, 1, 2, 1, 2, 3], [1, 2, 6, 5, 9, 7]])
group, swap = np.repeat([0, 1], 3), [0, 1, 2, 3, 5, 4]
assert np.isclose(slope(np.diff(Z), np.diff(Y)), 1.6)
assert np.isclose(slope(np.diff(Z[swap]), np.diff(Y[swap])), 1)
assert np.isclose(slope(np.diff(Z), np.diff(Y + 10 * group)), -0.4)

dummies = np.column_stack([Z, group, 1 - group])
for response in [Y, Y + 10 * group]:
    assert np.isclose((np.linalg.pinv(dummies) @ response)[0], 1.75)

# %% [markdown]
# ## Problem 13.2
#
# *Find the limit of linear regression in the simulated world.*
#
# (a) $V$ is uncorrelated with any function of $X$. About $x = 1/2$, the function $a$ is even and $x - 1/2$ is odd, so their product integrates to 0.
#
# (b) By (a), including $X$ does not change the limit, which is $\operatorname{Cov}(Z, Y)/\operatorname{Var}Z = 1 + \operatorname{Cov}\{a(X), f(X)\}/\operatorname{Var}Z$. Now $\operatorname{E}a = 4/\pi$ and $\operatorname{E}a^2 = 2$, so $\operatorname{Var}Z = 2 - 16/\pi^2 + 1/4 = 0.629$. The term $x$ in $f$ contributes nothing, by (a), and the cosine has mean 0. So the covariance is
#
# $$
# -2\int_0^1\sin\pi x\cos2\pi x\,dx = \int_0^1(\sin\pi x - \sin3\pi x)\,dx = \frac{4}{3\pi}.
# $$
#
# The limit is $1 + 0.424/0.629 = 1.675$. The chapter's interval covers this number, and not $\beta$.

# %%
x = sp.symbols("x", real=True)
a, f = 2 * sp.sin(sp.pi * x), x - sp.cos(2 * sp.pi * x)


def cov(u, v):
    both, first, second = (sp.Integral(w, (x, 0, 1)).evalf(8) for w in (u * v, u, v))
    return float(both - first * second)


assert abs(cov(a, x)) < 1e-6 and np.isclose(cov(a, f), 4 / (3 * np.pi))
assert round(1 + cov(a, f) / (cov(a, a) + 0.25), 3) == 1.675

# %% [markdown]
# ## Problem 13.3
#
# *Prove the Frisch–Waugh–Lovell theorem.*
#
# (a) $S^\top = S$ by inspection, and $S^2 = B(B^\top B)^{-1}(B^\top B)(B^\top B)^{-1}B^\top = S$. So $M = I - S$ has $M^\top = M$ and $M^2 = I - 2S + S = M$. Robinson's estimator is $Z^\top M^\top MY/Z^\top M^\top MZ = Z^\top MY/Z^\top MZ$, which is backfitting's $Z^\top\tilde Y/Z^\top\tilde Z$. A local line has neither property, and so the two differ there.
#
# (b) Write the multiple regression as $Y = bZ + Bc + e$, where $e$ is orthogonal to $Z$ and to $B$. Then $MB = 0$ and $Me = e$, so $MY = bMZ + e$. Multiplying by $Z^\top$ gives $Z^\top MY = bZ^\top MZ$.
#
# (c) Take one indicator column for each distinct value of $X$. Then $S$ replaces each entry by its group's mean.

# %%
B = np.vander(rng.uniform(size=30), 4)
Z, Y = rng.normal(size=(2, 30))
M = np.eye(30) - B @ np.linalg.pinv(B)
multiple = (np.linalg.pinv(np.column_stack([Z, B])) @ Y)[0]
assert np.allclose([slope(M @ Z, M @ Y), Z @ M @ Y / (Z @ M @ Z)], multiple)

# %% [markdown]
# ## Problem 13.4
#
# *Which rates of smoothing leave $\hat\beta$ root-$n$ consistent?*
#
# (a) Double residuals have bias of order $n^{-4\gamma}$, which is negligible if $\gamma > 1/8$. Backfitting has $n^{-2\gamma}$, and needs $\gamma > 1/4$. The usual $\gamma = 1/5$ serves the first only, so backfitting must undersmooth.
#
# (b) We need $2p/(2p + d) > 1/2$, that is, $p > d/2$. With two derivatives, $d \le 3$. Ten controls would need more than five derivatives.
#
# (c) Least squares gives $r_a$ of order $n^{-1/2}$, so $\sqrt n\,r_ar_f$ is of the order of $r_f$. It is enough that $r_f \to 0$, however slowly.

# %%
gamma, p, d = sp.symbols("gamma p d", positive=True)
half = sp.Rational(1, 2)
assert sp.solve(4 * gamma - half) == [sp.Rational(1, 8)]
assert sp.solve(2 * gamma - half) == [sp.Rational(1, 4)]
rate = 2 * p / (2 * p + d)
assert sp.solve(rate - half, p) == [d / 2]
assert [k for k in range(1, 11) if rate.subs({p: 2, d: k}) > half] == [1, 2, 3]

# %% [markdown]
# ## Problem 13.5
#
# *How wrong is the classical standard error when the noise has standard deviation $0.1 + |V|$?*
#
# (a) The moments of $|V|$, from the first to the fourth, are 0.3989, 0.25, 0.1995 and 0.1875. Since $\operatorname{E}[\varepsilon^2 \mid V] = 0.01 + 0.2|V| + V^2$,
#
# $$
# \begin{aligned}
# \operatorname{E}\varepsilon^2 &= 0.01 + 0.0798 + 0.25 = 0.3398, \\
# \operatorname{E}[V^2\varepsilon^2] &= 0.0025 + 0.0399 + 0.1875 = 0.2299.
# \end{aligned}
# $$
#
# The ratio is $\operatorname{E}[V^2\varepsilon^2]/(\sigma_V^2\operatorname{E}\varepsilon^2) = 2.71$.
#
# (b) The true standard error is $\sqrt{2.71} = 1.645$ times the classical one, so the coverage is $2\Phi(1.96/1.645) - 1 = 0.77$, close to that in Figure 13.6.
#
# (c) The true variance less the classical one is $\{\operatorname{E}[V^2\varepsilon^2] - \operatorname{E}V^2\operatorname{E}\varepsilon^2\}/\sigma_V^4 = \operatorname{Cov}(V^2, \varepsilon^2)/\sigma_V^4$.

# %%
normal = stats.norm(scale=0.5)
noise = normal.expect(lambda v: (0.1 + abs(v)) ** 2)
ratio = normal.expect(lambda v: v**2 * (0.1 + abs(v)) ** 2) / (0.25 * noise)
assert round(ratio, 2) == 2.71
assert round(2 * stats.norm.cdf(1.96 / np.sqrt(ratio)) - 1, 2) == 0.77

# %% [markdown]
# ## Problem 13.6
#
# *Find the paired standard error of Robinson's estimate less the differencing estimate.*
#
# (a) With the rows sorted by $X$, the errors are about
#
# $$
# \frac{\sum_i V_i\varepsilon_i}{n\sigma_V^2} \quad\text{and}\quad \frac{\sum_i(2V_i - V_{i-1} - V_{i+1})\varepsilon_i}{2n\sigma_V^2}.
# $$
#
# Products with different $\varepsilon_i$ have mean 0, and $\operatorname{E}[V_i(2V_i - V_{i-1} - V_{i+1})] = 2\sigma_V^2$. So the covariance is $v = \sigma^2/(n\sigma_V^2)$, Robinson's own variance. The correlation is $1/\sqrt{1.5} = 0.82$.
#
# (b) The difference has variance $v + 1.5v - 2v = v/2$, so its standard error is 0.71 of Robinson's.
#
# (c) Independence would give the standard error $0.05\sqrt{2.5} = 0.079$, and $z = 1.4$. The paired one is $0.05\sqrt{0.5} = 0.035$, and $z = 3.1$. The estimates disagree, which suggests that Robinson's was oversmoothed.

# %%
V, noise = rng.normal(size=(2, 4000, 300))
first, second = slope(V, noise), slope(np.diff(V), np.diff(noise))
assert abs(np.corrcoef(first, second)[0, 1] - 1.5**-0.5) < 0.03
assert abs(300 * np.var(first - second) - 0.5) < 0.05
assert np.allclose(0.11 / (0.05 * np.sqrt([2.5, 0.5])), [1.4, 3.1], atol=0.05)

# %% [markdown]
# ## Problem 13.7
#
# *Find the limit of double residuals from nearest neighbours, with and without cross-fitting.*
#
# The constants cancel from the residuals, and $\varepsilon$ is independent of $\tilde Z$, so only $V$ matters. Let $\bar V_k$ be its mean over the $k$ nearest neighbours, and $k^*$ the larger of $k_Z$ and $k_Y$. One set of neighbours contains the other, so the two means have covariance $\sigma_V^2/k^*$. We need
#
# $$
# \beta\,\frac{\operatorname{E}(V_i - \bar V_{k_Z})(V_i - \bar V_{k_Y})}{\operatorname{E}(V_i - \bar V_{k_Z})^2}.
# $$
#
# (a) When row $i$ is among its neighbours, $\operatorname{E}V_i\bar V_k = \sigma_V^2/k$. The limit is
#
# $$
# \beta\,\frac{1 - 1/k_Z - 1/k_Y + 1/k^*}{1 - 1/k_Z} = \beta\,\frac{1 - 1/\min(k_Z, k_Y)}{1 - 1/k_Z}.
# $$
#
# (b) Under cross-fitting $\operatorname{E}V_i\bar V_k = 0$, and the limit is $\beta(1 + 1/k^*)/(1 + 1/k_Z)$.
#
# (c) As multiples of $\beta$:
#
# | $(k_Z, k_Y)$ | Same rows | Cross-fitted |
# |---|---|---|
# | (20, 4) | 0.79 | 1 |
# | (4, 4) | 1 | 1 |
# | (4, 20) | 1 | 0.84 |
#
# The first row is the chapter's simulation, and the second shows that one smoother for both is safe. In the third, the noise in $\hat a$ inflates the denominator. With $k$ fixed the errors $r_a$ and $r_f$ do not tend to 0, so Theorem 13.2 promises nothing in any row: it needs both $k$ to grow with $n$.

# %%
X, (V, noise) = rng.uniform(size=(80_000, 1)), rng.normal(size=(2, 80_000))
Y, tree = V + 0.3 * noise, spatial.KDTree(X[:40_000])
same, other = slice(40_000), slice(40_000, None)
for rows, limits in [(same, [0.79, 1, 1]), (other, [1, 1, 0.84])]:
    nearest = tree.query(X[rows], 20)[1]
    for (k_Z, k_Y), limit in zip([(20, 4), (4, 4), (4, 20)], limits):
        Z_tilde = V[rows] - V[nearest[:, :k_Z]].mean(axis=1)
        Y_tilde = Y[rows] - Y[nearest[:, :k_Y]].mean(axis=1)
        assert abs(slope(Z_tilde, Y_tilde) - limit) < 0.02

# %% [markdown]
# ## Problem 13.8
#
# *When is a sideways shift identifiable, and when is it also an upward shift?*
#
# (a) $g(x - \delta z) = b\delta z + (c - bx)$, so $\beta = b\delta$. Then $\delta = 0.056/0.109 = 0.51$, and the scale is $e^\delta = 1.67$, close to the single-index estimate.
#
# (b) The group with $z = 0$ determines $g$. If two shifts fit the other group, then $g(x - \delta_1) = g(x - \delta_2)$, which forces $\delta_1 = \delta_2$ when $g$ is one-to-one. For $g = \sin$, the shifts $\delta$ and $\delta + 2\pi$ cannot be told apart.
#
# (c) The model is partially linear exactly when $g(x - \delta) - g(x)$ is a constant $\beta$. Put $q(x) = g(x) + \beta x/\delta$. Then $q(x - \delta) - q(x) = g(x - \delta) - g(x) - \beta$, so the condition says that $q$ has period $\delta$. Conversely, a line of slope $-b$ plus any function of that period has the constant difference $b\delta$.

# %%
b, c, delta = sp.symbols("b c delta", positive=True)
g = c - b * x + sp.sin(2 * sp.pi * x / delta)
assert sp.expand(g.subs(x, x - delta) - g) == b * delta
assert round(np.exp(0.056 / 0.109), 2) == 1.67
