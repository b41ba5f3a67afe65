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
# # Solutions to the problems of chapter 15
#
# Equation numbers refer to [chapter 15](../../notebooks/15_your_own_data.ipynb). A cell after each solution checks it.

# %%
import numpy as np
import sympy as sp
from scipy import signal, stats

rng = np.random.default_rng(15)

# %% [markdown]
# ## Problem 15.1
#
# *Find the effective size of 900 rows of weight 1 and 100 of weight 9.*
#
# (a) The weights add up to 1,800 and their squares to 9,000, so (15.3) gives $1800^2/9000 = 360$.
#
# (b) If the weights have mean $\bar w$, then $\sum_i w_i = n\bar w$ and $\sum_i w_i^2 = n\bar w^2(1 + c^2)$. Hence $n_\text{eff} = n/(1 + c^2)$, which equals $n$ exactly when all the weights are equal.
#
# (c) The bandwidth grows by the factor $(1000/360)^{1/5} = 1.23$.

# %%
w = np.repeat([1, 9], [900, 100])
assert np.isclose(1000 / (1 + (w.std() / w.mean()) ** 2), 360)
weighted_means = rng.normal(size=(4000, 1000)) @ w / w.sum()
assert np.isclose(1 / weighted_means.var(), 360, rtol=0.1)
print(f"{(1000 / 360) ** 0.2:.2f}")

# %% [markdown]
# ## Problem 15.2
#
# *What does an error of 27 do to a mean of 20 rows, to the estimated noise, and to a median?*
#
# (a) The row has weight $1/20$, so the fitted value moves by $27/20 = 1.35$. That is twelve times its standard error, $0.5/\sqrt{20}$.
#
# (b) The error adds $\frac{19}{20}\Delta$ to its own residual, and $-\frac1{20}\Delta$ to 19 others. The squares of these add up to $\frac{19}{20}\Delta^2$, and their products with the clean residuals have mean zero. The clean RSS has mean $190\sigma^2$, so the estimate has mean $0.25 + 0.95 \times 729/190 = 3.9$. The noise appears to have four times its true standard deviation, everywhere along the curve.
#
# (c) Raising one value moves each order statistic at most to the next one up. The median is $\frac12(Y_{(10)} + Y_{(11)})$, so it rises by at most $\frac12(Y_{(12)} - Y_{(10)})$, however large the error.

# %%
clean = rng.normal(0, 0.5, (2000, 10, 20))
typed = clean.copy()
typed[:, 0, 0] += 27
assert np.allclose((typed - clean)[:, 0].mean(axis=1), 1.35)
assert np.isclose(typed.var(axis=2, ddof=1).mean(), 3.895, rtol=0.01)
ordered = np.sort(clean[:, 0])
moved = np.median(typed[:, 0], axis=1) - np.median(ordered, axis=1)
assert (moved <= (ordered[:, 11] - ordered[:, 9]) / 2 + 1e-12).all()

# %% [markdown]
# ## Problem 15.3
#
# *Exponential incomes are reported with probability $a(x)e^{-\gamma y}$. What do the complete cases estimate?*
#
# (a) By (15.1), their density is proportional to $e^{-\gamma y}e^{-y/m}$. That is the exponential density with rate $\gamma + 1/m$, whose mean is $m(x)/\{1 + \gamma m(x)\}$.
#
# (b) The rate exceeds $\gamma$, so the mean is below $1/\gamma$. The factor $a(x)$ cancels in (15.1). The curve is flattened most where incomes are highest.
#
# (c) Multiplying the complete cases' density by $e^{\gamma y}$ leaves a multiple of $e^{-y/m}$, so the weighted mean is $m(x)$. But the complete cases reveal only $\gamma + 1/m(x)$. Every smaller $\gamma$, zero included, fits them equally well with another curve $m$. It must come from outside, such as a follow-up of those who did not answer.

# %%
y, m, gamma = sp.symbols("y m gamma", positive=True)
seen = sp.exp(-(gamma + 1 / m) * y)


def mean(density):
    return sp.integrate(y * density, (y, 0, sp.oo)) / sp.integrate(
        density, (y, 0, sp.oo)
    )


assert sp.simplify(mean(seen) - m / (1 + gamma * m)) == 0
assert sp.simplify(mean(sp.simplify(seen * sp.exp(gamma * y))) - m) == 0

# %% [markdown]
# ## Problem 15.4
#
# *How large is the ripple that rounding leaves in a Gaussian kernel estimate?*
#
# (a) Replacing $x$ by $x + \delta$ only renumbers the terms. Integrating each term over one period covers a different stretch of the kernel, and the stretches fill the line, so $\delta^{-1}\int_0^\delta r = \int K_h = 1$.
#
# (b) The cosine has period $\delta$ too, so the same argument gives
#
# $$
# \begin{aligned}
# \frac2\delta\int_0^\delta r(x)\cos\frac{2\pi x}\delta\,dx &= 2\int K_h(u)\cos\frac{2\pi u}\delta\,du \\
# &= 2e^{-2\pi^2h^2/\delta^2}.
# \end{aligned}
# $$
#
# (c) At $h = \delta/4$ the estimate swings 58% above and below the truth, as the orange curve does. At $h = \delta/2$ the swing is 1.4%, too small to see.

# %%
t = np.arange(200) / 200
for h, ripple in (0.25, 0.582), (0.5, 0.0144):
    r = stats.norm.pdf(np.arange(-9, 10)[:, None], t, h).sum(axis=0)
    assert np.isclose(r.mean(), 1)
    assert np.isclose(2 * np.mean(r * np.cos(2 * np.pi * t)), ripple, rtol=0.005)

# %% [markdown]
# ## Problem 15.5
#
# *How much weaker is a band than a test of one contrast?*
#
# (a) The intervals fail to overlap when the estimates differ by more than $6s$. The contrast has standard error $s\sqrt{2(1 - \rho)}$, so this needs $\lvert z\rvert > 6/\sqrt{2(1 - \rho)}$. That is 4.24 at $\rho = 0$ and 6 at $\rho = \frac12$, where the test asks for 1.96.
#
# (b) A power of 80% means a true fall of $1.96 + 0.84 = 2.80$ standard errors. The two intervals separate with probability $\Phi(2.80 - 4.24) = 0.075$. So they miss, more than nine times in ten, a fall that the test usually finds. (The whole band does somewhat better, as it may show the fall between other points.)

# %%
fall = 2.8 * np.sqrt(2) + rng.normal(size=100_000) - rng.normal(size=100_000)
assert np.isclose(np.mean(fall / np.sqrt(2) > 1.96), 0.8, atol=0.006)
assert np.isclose(np.mean(fall > 6), 0.075, atol=0.005)

# %% [markdown]
# ## Problem 15.6
#
# *With correlation $\rho^{\lvert i - j\rvert}$, when does cross-validation prefer two neighbours to many?*
#
# (a) Each of the $2k$ neighbours has weight $1/(2k)$, and two lie at each distance, so the covariance is
#
# $$
# \frac{\sigma^2}k\sum_{j=1}^k\rho^j = \frac{\sigma^2\rho(1 - \rho^k)}{k(1 - \rho)}.
# $$
#
# (b) For $k = 1$ the two neighbours have correlation $\rho^2$, so their mean has variance $\sigma^2(1 + \rho^2)/2$. It has no bias, and (15.4) gives $\sigma^2\{1 + (1 + \rho^2)/2 - 2\rho\}$. As $k \to \infty$ the variance and the covariance both fall like $1/k$, leaving $\sigma^2$.
#
# (c) Cross-validation prefers $k = 1$ when $\rho^2 - 4\rho + 1 < 0$, that is, when $\rho > 2 - \sqrt3 = 0.27$. Yet as an estimate of $m$ the mean of two neighbours has a squared error of at least $\sigma^2/2$, whereas that of many tends to zero. The neighbours predict the row well because they predict its noise.

# %%
for rho in 0.1, 2 - np.sqrt(3), 0.7:
    e = signal.lfilter([np.sqrt(1 - rho**2)], [1, -rho], rng.normal(size=400_000))
    error = np.mean((e[1:-1] - (e[:-2] + e[2:]) / 2) ** 2)
    assert np.isclose(error, 1 + (1 + rho**2) / 2 - 2 * rho, rtol=0.02)
    three = np.convolve(e, np.array([1, 1, 1, 0, 1, 1, 1]) / 6, "same")
    assert np.isclose(np.mean(e * three), (rho + rho**2 + rho**3) / 3, atol=0.01)
    print(f"rho = {rho:.2f}: prediction error {error:.2f}")

# %% [markdown]
# ## Problem 15.7
#
# *Estimate $f$ from the length-biased density $g(x) = xf(x)/\mu$.*
#
# (a) A stay's chance of selection is proportional to its length, so $w_i = 1/X_i$. Under $g$, $\operatorname{E}(1/X) = \int f/\mu = 1/\mu$. By the law of large numbers $n/\sum_i X_i^{-1} \to \mu$.
#
# (b) The estimate becomes the mean of $n$ independent terms $Z_i = \mu K_h(X_i - x)/X_i$. Their mean is $\int K_h(u - x)f(u)\,du$, as for an ordinary estimate, so the bias is the same. Substituting $u = x + hv$,
#
# $$
# \begin{aligned}
# \operatorname{E}Z^2 &= \mu\int K_h(u - x)^2\,\frac{f(u)}u\,du \\
# &= \frac\mu h\int K(v)^2\,\frac{f(x + hv)}{x + hv}\,dv \sim \frac{\kappa_1\mu f(x)}{hx}.
# \end{aligned}
# $$
#
# The compact kernel keeps $u$ away from zero. The squared mean stays bounded, so the variance is asymptotically $\dfrac\mu x \cdot \dfrac{\kappa_1f(x)}{nh}$.
#
# (c) This is the usual variance times $\mu/x$: smaller for stays longer than the mean, which the survey favours, and larger for short ones. The effective sample size is one figure for the whole sample, and does not give the precision at a particular point.

# %%
# If f is the gamma density of shape 3, then its mean is 3 and g has shape 4.
stays, h = rng.gamma(4, size=1_000_000), 0.05
assert np.isclose(stats.hmean(stays), 3, rtol=0.01)
for x in 1.5, 6:
    Z = 3 * (abs(stays - x) < h) / (2 * h) / stays  # Rectangular, with R(K) = 1/2.
    f = stats.gamma.pdf(x, 3)
    assert np.isclose(Z.mean(), f, rtol=0.05)
    assert np.isclose(Z.var(), 3 / x * f / (2 * h), rtol=0.06)
