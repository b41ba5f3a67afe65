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
# # Solutions to the problems of chapter 14
#
# Equation numbers refer to [chapter 14](../../notebooks/14_uncertainty.ipynb). A cell after each solution checks it.

# %%
import numpy as np
import sympy as sp
from scipy import integrate, optimize, stats

rng = np.random.default_rng(14)
phi, Phi = stats.norm.pdf, stats.norm.cdf

# %% [markdown]
# ## Problem 14.1
#
# *The bias is half the standard deviation. Find the coverage at $h$, $2h$ and $h/2$.*
#
# (a) By (14.2) with $r = \frac12$, the coverage is $\Phi(1.46) - \Phi(-2.46) = 0.92$.
#
# (b) The bias is proportional to $h^2$ and the standard deviation to $h^{-1/2}$, so $r \propto h^{5/2}$. Doubling $h$ gives $r = 2.83$ and a coverage of 0.19. Halving it gives $r = 0.088$ and 0.949.
#
# (c) By $\sqrt2$. Undersmoothing costs 41% in width, whereas oversmoothing by the same factor ruins the interval.

# %%
r = 0.5 * np.array([1, 2, 0.5]) ** 2.5
covered = np.mean(abs(rng.normal(size=(200_000, 1)) + r) <= 1.96, axis=0)
assert np.allclose(covered, [0.92, 0.19, 0.949], atol=0.006)
print((Phi(1.96 - r) - Phi(-1.96 - r)).round(3))

# %% [markdown]
# ## Problem 14.2
#
# *For which $h = Cn^{-\gamma}$ are the two intervals valid? What is $r$ at the best $h$?*
#
# Let the bias be $Bh^k$ and the variance $V/(nh)$, with $k = 2$ for $\hat f$ and $k = 4$ for $\tilde f$. Then $r^2 = B^2nh^{2k+1}/V$. Since $\gamma < 1$, we have $nh \to \infty$ and the noise is asymptotically normal. By Proposition 14.1 the coverage tends to its stated level exactly when $r \to 0$, that is, when $\gamma > 1/(2k + 1)$.
#
# (a) For $\hat f$ we need $\gamma > \frac15$, which excludes the optimal rate.
#
# (b) For $\tilde f$ we need $\gamma > \frac19$, which includes $\frac15$.
#
# (c) The derivative of $B^2h^{2k} + V/(nh)$ vanishes where $2kB^2h^{2k} = V/(nh)$, so $r^2 = 1/(2k)$. That gives $\lvert r\rvert = \frac12$ for $\hat f$ and $1/\sqrt8 = 0.35$ for $\tilde f$. At its own best bandwidth, the corrected estimate is again biased by a fixed share of its standard deviation.

# %%
B, V, n, h = sp.symbols("B V n h", positive=True)
for k in (2, 4):
    (best,) = sp.solve(sp.diff(B**2 * h ** (2 * k) + V / (n * h), h), V)
    assert sp.simplify(B**2 * n * h ** (2 * k + 1) / best) == sp.Rational(1, 2 * k)

# %% [markdown]
# ## Problem 14.3
#
# *Find $R(M)$, and the coverage if the corrected estimate keeps the old standard error.*
#
# (a) We have $M^2 = \frac14(9 - 6v^2 + v^4)\varphi^2$. The $N(0, \frac12)$ distribution has second moment $\frac12$ and fourth moment $\frac34$, so
#
# $$
# \frac{R(M)}{R(\varphi)} = \frac14\Bigl(9 - 3 + \frac34\Bigr) = \frac{27}{16}.
# $$
#
# (b) A kernel estimate's variance is about $R(K)f(x)/(nh)$, so the true standard deviation is $\sqrt{27/16} = 1.30$ times the one used. The interval reaches only $1.96/1.30 = 1.51$ true standard deviations each way, and covers with probability $2\Phi(1.51) - 1 = 0.87$. This does not depend on $x$, which is why the orange curve in Figure 14.4 is low everywhere. That curve is slightly lower still, because at $n = 500$ the ratio of standard errors is a little above 1.30.

# %%
R_M = integrate.quad(lambda v: ((3 - v**2) / 2 * phi(v)) ** 2, -12, 12)[0]
ratio = R_M / integrate.quad(lambda v: phi(v) ** 2, -12, 12)[0]
assert np.isclose(ratio, 27 / 16)
assert round(2 * Phi(1.96 / ratio**0.5) - 1, 2) == 0.87

# %% [markdown]
# ## Problem 14.4
#
# *Find the tube formula's $L$ and $c$ for a Gaussian kernel estimate.*
#
# (a) With $t = \delta/h$, completing the square gives $\varphi(v)\varphi(v + t) = e^{-t^2/4}\varphi(v + t/2)^2$. So the correlation is $\cos\theta = e^{-t^2/4}$. For small $t$, the two sides are $1 - \theta^2/2$ and $1 - t^2/4$, whence $\theta \approx \delta/(h\sqrt2)$. Adding over $A/\delta$ steps gives $L = A/(h\sqrt2)$.
#
# (b) Solving $Le^{-c^2/2}/\pi = 0.05$ gives $c = \sqrt{2\log\{L/(0.05\pi)\}}$. This is 3.00 for $A/h = 20$, and 3.69 for 200. Ten times the range needs a band only 23% wider.
#
# (c) Now $L \propto n^{1/5}$, so $c^2 = \frac25\log n + \text{constant}$, and $c$ grows like $\sqrt{\log n}$.
#
# The check smooths white noise over 20 bandwidths, and counts the curves that leave $\pm3$.

# %%
c = np.sqrt(2 * np.log(np.array([20, 200]) / np.sqrt(2) / (0.05 * np.pi)))
assert np.allclose(c, [3.00, 3.69], atol=0.005)

W = phi(np.arange(-5, 25, 0.5)[:, None] - np.linspace(0, 20, 201))
U = rng.normal(size=(20_000, len(W))) @ (W / np.linalg.norm(W, axis=0))
escapes = np.mean(abs(U).max(axis=1) > c[0])
assert abs(escapes - 0.05) < 0.007
print(f"{escapes:.3f}")

# %% [markdown]
# ## Problem 14.5
#
# *Compare the wild and residual bootstraps for an average of $k$ quiet rows.*
#
# (a) The weights are $1/k$, so by (14.9) the true variance is $\sigma^2/k$. The wild bootstrap's is $\sum e_i^2/k^2$ over those $k$ rows, whose expectation is the same. The residual bootstrap gives every row the variance of all $n$ residuals. Neglecting their mean, its expected variance is $\{k + 9(n - k)\}\sigma^2/(nk)$. For $k/n = \frac14$ that is $7\sigma^2/k$, so the standard error is $\sqrt7 = 2.6$ times too large.
#
# (b) Given the data, $\operatorname{E}(e_iV_i)^3 = e_i^3\operatorname{E}V_i^3 = 0$. Signs therefore cannot imitate skewed noise.
#
# (c) Let $V$ take the values $a$ and $b$, so that $(V - a)(V - b) = 0$, or $V^2 = (a + b)V - ab$. Taking expectations gives $ab = -1$. Multiplying by $V$ first gives $\operatorname{E}V^3 = a + b = 1$. So $a$ and $b$ are $(1 \pm \sqrt5)/2$. For the mean to be zero, the positive value must have probability $(5 - \sqrt5)/10 = 0.28$.

# %%
e = rng.normal(size=(2000, 400)) * np.repeat([1, 3], [100, 300])
wild, residual = np.sum(e[:, :100] ** 2, axis=1) / 100**2, e.var(axis=1) / 100
assert np.allclose([wild.mean(), residual.mean()], [0.01, 0.07], rtol=0.02)

a, b, p = (1 + sp.sqrt(5)) / 2, (1 - sp.sqrt(5)) / 2, (5 - sp.sqrt(5)) / 10
assert [sp.expand(p * a**k + (1 - p) * b**k) for k in (1, 2, 3)] == [0, 1, 1]

# %% [markdown]
# ## Problem 14.6
#
# *Justify the p-value $(b + 1)/(B + 1)$, and find $h_1$ for two points.*
#
# (a) All orderings of the $B + 1$ values are equally likely, so $b + 1$, the statistic's rank from the top, is uniform on $1, \dots, B + 1$. Hence $P(p \le \alpha) = \lfloor\alpha(B + 1)\rfloor/(B + 1) \le \alpha$. (Bootstrap draws come from an estimated null distribution, so for them this is only approximate.)
#
# (b) The rule rejects when $b$ is 0 or 1, which has probability $2/21 = 0.095$: nearly twice the level claimed.
#
# (c) Measured in units of $d$, the points are $\pm1$ and the bandwidth is $h/d$. So by Problem 3.5 there are two modes for $h < d$ and one otherwise, and $h_1 = d$. The critical bandwidth is proportional to the gap. One far outlier can therefore make it as large as we please, although it holds only $1/n$ of the data.

# %%
draws = rng.normal(size=(50_000, 21))
above = np.sum(draws[:, 1:] > draws[:, :1], axis=1)
assert abs(np.mean(above / 20 <= 0.05) - 2 / 21) < 0.005
assert abs(np.mean((above + 1) / 21 <= 0.05) - 1 / 21) < 0.005

x = np.linspace(-3, 3, 601)
for width, modes in [(0.98, 2), (1.02, 1)]:
    f = phi(x, -1, width) + phi(x, 1, width)
    assert np.sum((f[1:-1] > f[:-2]) & (f[1:-1] > f[2:])) == modes

# %% [markdown]
# ## Problem 14.7
#
# *Compare the power of a test in one direction with that of a test in $J$ directions.*
#
# (a) Since $q$ is orthogonal to the line, $\sum_iq_ie_i = \sum_iq_iY_i$, which is normal with mean $\beta\sum_iq_i^2$ and variance $\sigma^2\sum_iq_i^2$. The statistic is thus the square of a $N(\sqrt\lambda, 1)$ variable, and the power is $\Phi(\sqrt\lambda - 1.96) + \Phi(-\sqrt\lambda - 1.96)$. The second term is negligible, so 80% needs $\lambda = (1.96 + 0.84)^2 = 7.8$.
#
# (b) The square of a $N(\mu, 1)$ variable has mean $1 + \mu^2$ and variance $2 + 4\mu^2$. The other $J - 1$ statistics are independent of the first and have $\mu = 0$, so the sum has mean $J + \lambda$ and variance $2J + 4\lambda$. For large $J$ it is nearly normal, and the test rejects above $J + 1.645\sqrt{2J}$. The power is 80% when $\lambda = 1.645\sqrt{2J} + 0.84\sqrt{2J + 4\lambda}$. This $\lambda$ is of order $\sqrt J$, and so negligible beside $J$ under the root, which leaves $\lambda \approx 2.5\sqrt{2J}$.
#
# (c) $\sum_iq_i^2$ grows like $n$, so $\lambda \propto n\beta^2$. The directed test detects $\beta$ of order $n^{-1/2}$. Zheng's needs $n\beta^2$ of order $h^{-1/2}$, or $\beta$ of order $n^{-1/2}h^{-1/4}$, which is larger by a factor that grows as $h$ shrinks.


# %%
def needed(J):
    c = stats.chi2.isf(0.05, J)
    return optimize.brentq(lambda lam: stats.ncx2.sf(c, J, lam) - 0.8, 1, 5000)


assert round(needed(1), 1) == 7.8
assert np.isclose(needed(10_000), 2.5 * np.sqrt(20_000), rtol=0.02)
print(f"λ needed: {needed(1):.1f} for J = 1, and {needed(20):.1f} for J = 20")
