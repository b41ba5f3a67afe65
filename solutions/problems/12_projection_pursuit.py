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
# # Solutions to the problems of chapter 12
#
# Each problem of [chapter 12](../../notebooks/12_projection_pursuit.ipynb) is worked in full, and then checked by SymPy or by simulation.

# %%
import numpy as np
import sympy as sp

rng = np.random.default_rng(12)
x1, x2, x3, x4, t = sp.symbols("x1 x2 x3 x4 t", real=True)

# %% [markdown]
# ## Problem 12.1
#
# *Write $(3x_1 - 4x_2 + 1)^2$ as a ridge. Find a ridge's gradient, and show that $x_1x_2$ is not a ridge.*
#
# (a) The vector $(3, -4)^\top$ has length 5. So $\beta = (0.6, -0.8)^\top$ with $g(t) = (5t + 1)^2$, or $\beta = (-0.6, 0.8)^\top$ with $g(t) = (1 - 5t)^2$.
#
# (b) By the chain rule, $\partial g(\beta^\top x)/\partial x_j = g'(\beta^\top x)\beta_j$, so the gradient is $g'(\beta^\top x)\,\beta$.
#
# (c) The gradient of $x_1x_2$ is $(x_2, x_1)^\top$. It is $(0, 1)^\top$ at $(1, 0)$ and $(1, 0)^\top$ at $(0, 1)$, and these are not multiples of one vector.

# %%
index = (3 * x1 - 4 * x2) / 5
for sign in (1, -1):
    g = (1 + sign * 5 * t) ** 2
    assert sp.expand(g.subs(t, sign * index) - (3 * x1 - 4 * x2 + 1) ** 2) == 0

ridge = sp.Function("g")(index)
assert sp.simplify(4 * ridge.diff(x1) + 3 * ridge.diff(x2)) == 0

# %% [markdown]
# ## Problem 12.2
#
# *Compare the effect of weight when $m = 1/(a + bT)$ and when $m = e^{a - bT}$.*
#
# (a) Let $w$ be weight's entry in the index. The derivative of $m$ in weight is $-bw/(a + bT)^2 = -bw\,m^2$ in the first model, and $-bw\,m$ in the second.
#
# (b) Doubling $m$ multiplies the effect by 4 in the first model and by 2 in the second. The rates for a 30 mpg car are 10 and 5 mpg per 1000 lb.
#
# (c) Each model has two free constants, so it can match the other's height and slope in the middle of the data. They then part more the further we go from the middle. Add cars at the extremes of the index, above all very light ones, where the reciprocal rises much faster. More cars of middling weight would help little.

# %%
a, b = sp.symbols("a b", positive=True)
for m, power in [(1 / (a + b * t), 2), (sp.exp(a - b * t), 1)]:
    assert sp.simplify(m.diff(t) + b * m**power) == 0
    print(f"effect proportional to m^{power}: {2.5 * (30 / 15) ** power:.0f} mpg")

# %% [markdown]
# ## Problem 12.3
#
# *Take a Gauss–Newton step by hand, with $g(t) = t^2$.*
#
# (a) The indexes are 1.4, 0.2 and 1.6, whose squares are the three partial residuals.
#
# (b) At $\beta = (1, 0)^\top$ the indexes are 1, 1 and 2. So the residuals are $e = (0.96, -0.96, -1.44)^\top$, and the slopes $g' = 2t$ are 2, 2 and 4. Let $J$ have rows $g'(\beta^\top X_i)X_i^\top$, namely $(2, 2)$, $(2, -2)$ and $(8, 0)$. Then
#
# $$
# J^\top J = \begin{pmatrix} 72 & 0 \\ 0 & 8 \end{pmatrix}, \qquad
# J^\top e = \begin{pmatrix} -11.52 \\ 3.84 \end{pmatrix},
# $$
#
# and $\delta = (-0.16, 0.48)^\top$. Rescaling $\beta + \delta = (0.84, 0.48)^\top$ gives $(0.868, 0.496)^\top$, at 29.7°. One step has covered four fifths of the way to the exact fit at 36.9°.
#
# (c) With $g(t) = t$, the right-hand side of (12.4) is $\sum_i\{r_i - (\beta + \delta)^\top X_i\}^2$ exactly. Its minimiser $\beta + \delta$ is the least-squares vector, whatever $\beta$ was.

# %%
X, r = np.array([[1, 1], [1, -1], [2, 0]]), np.array([1.96, 0.04, 2.56])
assert np.allclose((X @ [0.8, 0.6]) ** 2, r)

beta = np.array([1, 0])
delta = np.linalg.lstsq(2 * (X @ beta)[:, None] * X, r - (X @ beta) ** 2)[0]
assert np.allclose(delta, [-0.16, 0.48])
print(f"new angle {np.degrees(np.arctan2(*(beta + delta)[::-1])):.1f}°")

assert np.allclose(beta + np.linalg.lstsq(X, r - X @ beta)[0], np.linalg.lstsq(X, r)[0])

# %% [markdown]
# ## Problem 12.4
#
# *Show that a quadratic form of rank $r$ needs exactly $r$ ridges.*
#
# (a) Write $A = \sum_{k=1}^r \lambda_k\beta_k\beta_k^\top$, with non-zero eigenvalues $\lambda_k$ and unit eigenvectors $\beta_k$. Then $x^\top Ax = \sum_k \lambda_k(\beta_k^\top x)^2$. In the example $A$ has 1 on the diagonal and 2 off it. Its eigenvalues are 3 and $-1$, along $(1, 1)^\top$ and $(1, -1)^\top$, so
#
# $$
# 3\left(\frac{x_1 + x_2}{\sqrt2}\right)^2 - \left(\frac{x_1 - x_2}{\sqrt2}\right)^2
# $$
#
# is the required sum.
#
# (b) If $x^\top Ax = \sum_{k=1}^M g_k(\beta_k^\top x)$, the matrices of second derivatives agree: $2A = \sum_k g_k''(\beta_k^\top x)\,\beta_k\beta_k^\top$. A sum of $M$ matrices of rank at most 1 has rank at most $M$, so $M \ge r$.
#
# (c) The matrix has two diagonal blocks, each with eigenvalues $\pm\frac12$. Its rank is 4, so four ridges are needed.

# %%
ridges = 3 * (x1 + x2) ** 2 / 2 - (x1 - x2) ** 2 / 2
assert sp.expand(ridges) == x1**2 + 4 * x1 * x2 + x2**2
assert sp.hessian(x1 * x2 + x3 * x4, [x1, x2, x3, x4]).rank() == 4

# %% [markdown]
# ## Problem 12.5
#
# *Find what one ridge explains of $Y = aX_1^2 + bX_2^2 + \varepsilon$, at each angle.*
#
# (a) As in the chapter, $X_1 = cT - sU$ and $X_2 = sT + cU$, where $c = \cos\theta$, $s = \sin\theta$, and $U$ is a standard normal independent of $T$. Hence $\operatorname{E}[X_1^2 \mid T] = c^2T^2 + s^2 = 1 + c^2(T^2 - 1)$, and likewise for $X_2$ with $s^2$ in place of $c^2$. So
#
# $$
# \operatorname{E}[Y \mid T] = a + b + (ac^2 + bs^2)(T^2 - 1).
# $$
#
# Since $\operatorname{Var} T^2 = 2$, its variance is $2(ac^2 + bs^2)^2$.
#
# (b) The variance is $2(3c^2 - 1)^2$. From 8 at 0° it falls to 0 where $c^2 = 1/3$, at 54.7°, and rises to 2 at 90°. It is symmetric about 90° and has period 180°. The global maximum is therefore at 0°, and an inferior one at 90°. Starts between 54.7° and 125.3° lead to the second: a share $70.5/180 = 0.39$.
#
# (c) The variance is $2a^2$ at every angle. The bowl $a(x_1^2 + x_2^2)$ is unchanged by rotation, so the directions are not identifiable, and a sample picks one by its noise.

# %%
X = rng.normal(size=(400_000, 2))
Y = 2 * X[:, 0] ** 2 - X[:, 1] ** 2
for theta in np.radians([0, 30, 54.7, 90]):
    T = X @ [np.cos(theta), np.sin(theta)]
    slope, height = np.polyfit(T**2 - 1, Y, 1)
    assert np.allclose([slope, height], [3 * np.cos(theta) ** 2 - 1, 1], atol=0.05)

theta = np.linspace(0, np.pi, 100_001)
uphill = np.gradient(2 * (3 * np.cos(theta) ** 2 - 1) ** 2)
assert abs(np.mean(uphill * (np.pi / 2 - theta) > 0) - 0.39) < 0.005

# %% [markdown]
# ## Problem 12.6
#
# *Find the mean $R^2$ of a straight ridge on pure noise, with a fixed direction and with the best one.*
#
# The centred responses lie in the space of vectors that sum to zero, which has dimension $n - 1$. Suppose that the centred regressors in a fit span $k$ of those dimensions. Choose an orthonormal basis whose first $k$ members span them, and let $Z_1, \dots, Z_{n-1}$ be the coordinates of the centred responses. Then
#
# $$
# R^2 = \frac{Z_1^2 + \dots + Z_k^2}{Z_1^2 + \dots + Z_{n-1}^2}.
# $$
#
# The $Z_j$ are independent and identically distributed, so the $n - 1$ ratios $Z_j^2/\sum_l Z_l^2$ have the same mean. They add to 1, so each has mean $1/(n - 1)$, and $\operatorname{E} R^2 = k/(n - 1)$.
#
# (a) A fixed index is one regressor, so $k = 1$.
#
# (b) As the direction and the ridge's slope vary, their product ranges over all vectors of coefficients. The best straight ridge is thus the multiple regression, with $k = d$.
#
# (c) With $n = 32$ and $d = 5$ the means are 0.03 and 0.16. The second is close to the linear model's typical $R^2$ on the shuffles. The final plot has a single index on its axis, yet the search for that index has multiplied the spurious fit by five. Curves and further ridges raise it again.

# %%
X, Y = rng.normal(size=(32, 5)), rng.normal(size=(32, 20_000))
X, Y = X - X.mean(axis=0), Y - Y.mean(axis=0)
for columns in (X @ np.ones((5, 1)), X):
    rss = np.linalg.lstsq(columns, Y)[1]
    r_squared = 1 - rss / np.sum(Y**2, axis=0)
    assert abs(r_squared.mean() - columns.shape[1] / 31) < 0.003
    print(f"k = {columns.shape[1]}: mean R² {r_squared.mean():.2f}")

# %% [markdown]
# ## Problem 12.7
#
# *Find the multiple in Proposition 12.2, and show that the result can fail without normal regressors.*
#
# (a) Here $T$ is standard normal, so the multiple is $\operatorname{E}[Tg(T)]$. The normal density has derivative $-t\varphi(t)$, and $g\varphi$ vanishes at both ends, so
#
# $$
# \int t\,g(t)\varphi(t)\,dt = \int g'(t)\varphi(t)\,dt = \operatorname{E}g'(T).
# $$
#
# This is Stein's lemma. For $t^2$ the multiple is $\operatorname{E} 2T = 0$: least squares sees nothing. For $t^3$ it is $\operatorname{E} 3T^2 = 3$.
#
# (b) Both regressors have variance 1, so $\Sigma = I$ and the slopes are $\operatorname{E} X_jY$. Expand the cube. Odd moments vanish, which leaves $\operatorname{E} X_jY = \operatorname{E} X_j^4 + 3$. The fourth moment is 3 for the normal and $9/5$ for the uniform, so the slopes are 6 and 4.8. Their angle is 38.7°, which is 6.3° from the true 45°.
#
# The vector $W$ is still uncorrelated with $T$, but no longer independent of it, so it can be correlated with $T^3$. The error does not shrink as the sample grows, though this direction would still make a good start.

# %%
phi = sp.exp(-(t**2) / 2) / sp.sqrt(2 * sp.pi)
assert [sp.integrate(t * g * phi, (t, -sp.oo, sp.oo)) for g in (t**2, t**3)] == [0, 3]

X = np.c_[rng.normal(size=10**6), rng.uniform(-np.sqrt(3), np.sqrt(3), 10**6)]
slopes = np.linalg.lstsq(X, X.sum(axis=1) ** 3)[0]
assert np.allclose(slopes, [6, 4.8], atol=0.08)
print(f"angle {np.degrees(np.arctan2(slopes[1], slopes[0])):.0f}°")

# %% [markdown]
# ## Problem 12.8
#
# *Show that $e^{x_1x_2}$ is not a finite sum of smooth ridges.*
#
# (a) By the chain rule, $D_v\,g(\beta^\top x) = (v^\top\beta)\,g'(\beta^\top x)$, which is 0 when $v$ is perpendicular to $\beta$. Choose a non-zero $v_k$ perpendicular to each $\beta_k$. The operators commute, so on the $k$th ridge we may apply $D_{v_k}$ first. Their product therefore removes every ridge.
#
# (b) Let $v_k = (p_k, q_k)^\top$. For any polynomial $P$,
#
# $$
# D_{v_k}\big(Pe^{x_1x_2}\big) = \big\{(p_kx_2 + q_kx_1)P + D_{v_k}P\big\}\,e^{x_1x_2}.
# $$
#
# The first term in braces raises the degree by one, and the second lowers it. By induction from $P = 1$, the $M$ operators leave a polynomial whose terms of highest degree are $\prod_k (p_kx_2 + q_kx_1)$.
#
# (c) No factor of that product is the zero polynomial, so the product is not zero either, and terms of lower degree cannot cancel it. Thus $D_{v_1} \cdots D_{v_M} e^{x_1x_2} \ne 0$ for every choice of non-zero vectors, and by (a) no finite sum will do.

# %%
p, q = sp.symbols("p1:4"), sp.symbols("q1:4")
f = sp.exp(x1 * x2)
for pk, qk in zip(p, q):
    f = pk * f.diff(x1) + qk * f.diff(x2)

leading = sp.prod(pk * x2 + qk * x1 for pk, qk in zip(p, q))
assert sp.Poly(sp.expand(f / sp.exp(x1 * x2) - leading), x1, x2).total_degree() < 3
