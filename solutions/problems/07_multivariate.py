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
# # Solutions to the problems of chapter 7
#
# Equation numbers refer to [chapter 7](../../notebooks/07_multivariate.ipynb). A cell after each solution checks it.

# %%
import numpy as np
import sympy as sp
from scipy import stats

import npteach as npt

rng = np.random.default_rng(7)

# %% [markdown]
# ## Problem 7.1
#
# *Find the joint and conditional estimates from three points, with rectangular kernels.*
#
# (a) Each bump is a box of sides $2h_1 = 4$ and $2h_2 = 3$, so its height is $1/12$. The boxes on $(0, 0)$ and $(1, 2)$ cover $(\frac12, 1)$. The third does not, as $3 - \frac12 > h_1$. So $\hat f(\frac12, 1) = \frac13 \cdot \frac2{12} = \frac1{18}$.
#
# (b) The weights are $\frac12$, $\frac12$ and 0, and the effective sample size is $1/(\frac14 + \frac14) = 2$. The conditional density is an equal mixture of the uniform densities on $[-\frac32, \frac32]$ and $[\frac12, \frac72]$. Both have height $\frac13$ at 1, so $\hat f(1 \mid \frac12) = \frac13$. Its mean is $\frac12(0 + 2) = 1$.

# %%
f_hat = npt.multivariate_kde([[0, 0], [1, 2], [3, 1]], [2, 1.5], "rectangular")
given = f_hat.conditional(x1=0.5)
y = np.arange(-2, 4, 0.01) + 0.005
assert np.allclose([f_hat([0.5, 1]), given(1)], [1 / 18, 1 / 3])
assert np.isclose(0.01 * y @ given(y), 1)

# %% [markdown]
# ## Problem 7.2
#
# *Find the mean, covariance and correlation of the estimate.*
#
# (a) A draw from $\hat f$ is $X_J + HV$, where $J$ is a row chosen at random and $V$ is an independent standard normal vector. Its mean is $\bar X$. Covariances of independent vectors add, which gives $\hat\Sigma + HH^\top$, where $\hat\Sigma$ has the divisor $n$.
#
# (b) With $d = 2$, (7.9) gives $h = n^{-1/6}$. The diagonal rule multiplies each variance by $1 + h^2$ and leaves the covariance alone, so the correlation is $r/(1 + h^2)$. For the geyser $h^2 = 0.154$, and 0.9 falls to 0.78. The full rule multiplies the whole matrix by $1 + h^2$, so the correlation stays at 0.9.

# %%
geyser = npt.datasets.faithful()
for full, correlation in [(False, 0.78), (True, 0.9)]:
    f_hat = npt.multivariate_kde(geyser, "normal", full=full)
    draws = f_hat.sample(100_000, rng)
    assert np.allclose(np.cov(draws.T), geyser.cov(ddof=0) + f_hat.covariance, 0.02)
    assert abs(np.corrcoef(draws.T)[0, 1] - correlation) < 0.01

# %% [markdown]
# ## Problem 7.3
#
# *Find the highest-density regions of the standard normal density in the plane.*
#
# (a) A ring at radius $r$ has length $2\pi r$ and density $e^{-r^2/2}/(2\pi)$, so $P(T^\top T > t) = \int_{\sqrt t}^\infty re^{-r^2/2}\,dr = e^{-t/2}$.
#
# (b) The density falls with the radius, so the region is a disc $x^\top x \le t$ with $e^{-t/2} = 1 - p$. On its edge the height is $c = (1 - p)/(2\pi)$. Its area is $\pi t = -2\pi\log(1 - p)$.
#
# (c) The disc has area 18.8. By independence the square $[-a, a]^2$ has probability $\{2\Phi(a) - 1\}^2$, which is 0.95 at $a = 2.236$. Its area is 20.0, which is larger, as Proposition 7.1 requires.

# %%
T = rng.normal(size=(200_000, 2))
heights = stats.norm.pdf(T).prod(axis=1)
for p in [0.5, 0.95]:
    assert abs(np.mean(heights >= (1 - p) / (2 * np.pi)) - p) < 0.005
a = stats.norm.ppf((1 + 0.95**0.5) / 2)
assert np.allclose([np.pi * stats.chi2.ppf(0.95, 2), 4 * a**2], [18.8, 20], atol=0.05)

# %% [markdown]
# ## Problem 7.4
#
# *Find $\kappa_2$ for the radial Epanechnikov kernel, and match it to the Gaussian.*
#
# (a) By symmetry each of the $d$ coordinates contributes equally to $v^\top v = r^2$, so
#
# $$
# \begin{aligned}
# \kappa_2 &= \frac1d\int_0^1 r^2\,\frac{d + 2}{2c_d}(1 - r^2)\,d\,c_d\,r^{d-1}\,\mathrm{d}r \\
# &= \frac{d + 2}2\left(\frac1{d + 2} - \frac1{d + 4}\right) = \frac1{d + 4}.
# \end{aligned}
# $$
#
# (b) The leading bias depends on the kernel only through $h^2\kappa_2$, and the Gaussian has $\kappa_2 = 1$. So take the bandwidth $h\sqrt{d + 4}$. For $d = 1$ this is chapter 3's factor of $\sqrt5$.
#
# (c) Changing the sign of $v_1$ leaves $K$ alone, so $\operatorname{E}V_1 = \operatorname{E}V_1V_2 = 0$. The events $V_1 > 0.8$ and $V_2 > 0.8$ each have positive probability, but cannot both happen, since $0.8^2 + 0.8^2 > 1$.

# %%
r = sp.symbols("r", positive=True)
for d in range(1, 7):
    shell = (1 - r**2) * r ** (d - 1)
    mean_square = sp.integrate(r**2 * shell, (r, 0, 1)) / sp.integrate(shell, (r, 0, 1))
    assert mean_square / d == sp.Rational(1, d + 4)

# %% [markdown]
# ## Problem 7.5
#
# *Measure the boundary bias for uniform data in a cube.*
#
# $\operatorname{E}\hat f(x)$ is the share of the box $x + [-h, h]^d$ that lies inside the unit cube.
#
# (a) That share is 1 only if every coordinate of $x$ is in $[h, 1 - h]$. The estimate is biased on the rest, of volume $1 - (1 - 2h)^d$.
#
# (b) At a corner, half of each side of the box is inside, so the mean is $2^{-d}$.
#
# (c) The expected mass is the chance that $X + hV$ is in the cube. Given $V_j$, coordinate $j$ falls outside with probability $h|V_j|$, whose mean is $h/2$. The coordinates are independent, which gives $(1 - h/2)^d$.
#
# For $h = 0.1$ the three answers are 0.2, 0.5 and 0.95 on a line. In ten dimensions they are 0.89, 0.001 and 0.60: boundary bias affects most of the cube.

# %%
X, V = rng.random((50_000, 10)), rng.uniform(-1, 1, (50_000, 10))
biased = (np.abs(X - 0.5) > 0.4).any(axis=1)
inside = (np.abs(X + 0.1 * V - 0.5) < 0.5).all(axis=1)
corner = (V > 0).all(axis=1)
for event, chance in [(biased, 1 - 0.8**10), (inside, 0.95**10), (corner, 2**-10)]:
    assert abs(event.mean() - chance) < 4 * np.sqrt(chance * (1 - chance) / len(X))

# %% [markdown]
# ## Problem 7.6
#
# *Find the best ratio of two bandwidths.*
#
# (a) Substitute $y_j = x_j + h_jv_j$, so that $dy = h_1h_2\,dv$. Symmetry removes the same terms as in (7.5). The leading bias is $\frac12\kappa_2(h_1^2f_{11} + h_2^2f_{22})$, and the leading variance is $\kappa_1f/(nh_1h_2)$. So
#
# $$
# \begin{aligned}
# \text{AMISE} &= \frac{\kappa_2^2}4\Big\{h_1^4R(f_{11}) + 2h_1^2h_2^2\int f_{11}f_{22} + h_2^4R(f_{22})\Big\} \\
# &\quad + \frac{\kappa_1}{nh_1h_2}.
# \end{aligned}
# $$
#
# (b) With $h_1h_2$ fixed, only the terms $h_1^4R(f_{11})$ and $h_2^4R(f_{22})$ vary. Their product is fixed, so their sum is least when they are equal. That gives the stated ratio, whatever $h_1h_2$ is.
#
# (c) Put $x_j = \sigma_jz_j$. Each derivative in $x_j$ brings a factor $1/\sigma_j$, so $R(f_{jj}) = C/(\sigma_j^4\sigma_1\sigma_2)$, with the same $C$ for both. The ratio is $\sigma_2/\sigma_1$, as in the diagonal normal rule.
#
# (d) The leading bias vanishes if $(h_2/h_1)^2 = -f_{11}/f_{22}$, which is possible where the two curvatures have opposite signs. (Where both are zero, any ratio will do.) It cannot be done at a mode where both are negative.

# %%
# Minimise the integrated squared bias on a grid, with σ₁ = 1, σ₂ = 3 and h₁h₂ = 1.
x1, x2 = np.meshgrid(np.linspace(-6, 6, 61), np.linspace(-18, 18, 61))
f = stats.norm.pdf(x1) * stats.norm.pdf(x2, scale=3)
f11, f22 = (x1**2 - 1) * f, (x2**2 / 9 - 1) * f / 9
ratios = np.linspace(1, 5, 81)
squared_bias = [np.sum((f11 / ratio + f22 * ratio) ** 2) for ratio in ratios]
assert np.isclose(ratios[np.argmin(squared_bias)], 3)
assert np.isclose((np.sum(f11**2) / np.sum(f22**2)) ** 0.25, 3)

# %% [markdown]
# ## Problem 7.7
#
# *Find the error of a product of marginal estimates.*
#
# (a) Let $\hat g_j(x_j)$ have mean $\mu_j$ and variance $s_j^2$. Each factor uses its own column of the data, and the columns are independent. So the product has mean $\prod_j\mu_j$ and variance $\prod_j(\mu_j^2 + s_j^2) - \prod_j\mu_j^2$.
#
# (b) By Theorem 7.2 with $d = 1$, $\mu_j = g_j(x_j) + O(h^2)$ and $s_j^2 = O\{1/(nh)\}$. Multiplying out, the bias is $O(h^2)$. Every term of the variance has at least one factor $s_j^2$, so it is $O\{1/(nh)\}$ as $nh \to \infty$; its leading term is
#
# $$
# \frac{\kappa_1f(x)^2}{nh}\sum_j\frac1{g_j(x_j)},
# $$
#
# with the $\kappa_1$ of the one-dimensional kernel. Taking $h \propto n^{-1/5}$ makes the MSE $O(n^{-4/5})$. Stone's bound is for the worst case over all smooth densities, and we have assumed that $f$ lies in a far smaller class.
#
# (c) Each factor still converges in probability to its marginal density, so the product converges to $\prod_jg_j(x_j)$, which is not $f$. That bias never goes away. For the geyser the limit is the density of the shuffled data in Figure 7.1, with four groups where there should be two.

# %%
# At the centre of a standard normal density, with a Gaussian kernel.
n, d, h = 50, 3, 0.5
factors = stats.norm.pdf(rng.normal(size=(10_000, n, d)), scale=h).mean(axis=1)
estimates = factors.prod(axis=1)
mu = (2 * np.pi * (1 + h**2)) ** -0.5
s2 = (1 / (2 * np.pi * h * np.sqrt(2 + h**2)) - mu**2) / n
assert abs(estimates.mean() - mu**d) < 4 * stats.sem(estimates)
assert np.isclose(estimates.var(), (mu**2 + s2) ** d - mu ** (2 * d), rtol=0.07)
