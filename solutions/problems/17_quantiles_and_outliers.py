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
# # Solutions to the problems of chapter 17
#
# Each problem of [chapter 17](../../notebooks/17_quantiles_and_outliers.ipynb) is worked in full, and then checked by SymPy or numerically.

# %%
import numpy as np
import statsmodels.api as sm
import sympy as sp
from scipy import optimize, stats

import npteach as npt

rng = np.random.default_rng(17)

# %% [markdown]
# ## Problem 17.1
#
# *Minimise the check loss by hand for $1, 2, 4, 7, 16$.*
#
# (a) At $q = 7$ the points below are $6 + 5 + 3 = 14$ away in all, and the one above is 9 away, so the loss is $0.3 \times 14 + 0.7 \times 9 = 10.5$. In the same way the five losses are $17.5, 15, 12, 10.5, 15$. The loss is linear between observations, so the quantile is 7.
#
# (b) Between 4 and 7 the slope is $3 \times 0.4 - 2 \times 0.6 = 0$. Every $q$ from 4 to 7 is a minimiser, and (17.1) picks 4. Such a flat stretch can occur only when $n\tau$ is a whole number.
#
# (c) Every loss up to $q = 16$ rises by $0.7 \times 144$, and beyond 7 the slope is still positive, so the quantile stays at 7. The mean goes from 6 to 34.8.

# %%
y = np.array([1, 2, 4, 7, 16])


def losses(y, tau):
    u = y[:, None] - y
    return np.sum(u * (tau - (u < 0)), axis=0)


assert np.allclose(losses(y, 0.7), [17.5, 15, 12, 10.5, 15])
assert np.allclose(losses(y, 0.6)[2:4], losses(y, 0.6).min())
assert losses(np.array([1, 2, 4, 7, 160]), 0.7).argmin() == 3

# %% [markdown]
# ## Problem 17.2
#
# *How many loaves should the baker make?*
#
# (a) With perfect foresight the profit would be $(p - c)Y$. Each loaf too few loses $p - c$, and each loaf too many loses $c$. So the profit is $(p - c)Y - p\,\rho_\tau(Y - q)$, with $\tau = 1 - c/p$. The first term is free of $q$, and by Theorem 17.1 the best $q$ is $q_\tau$.
#
# (b) Here $\tau = 3/4$ and $F(t) = 1 - e^{-t/100}$, so $q_\tau = 100\log4 = 138.6$. By (17.3), baking 100 costs
#
# $$
# 4\int_{100}^{q_\tau}\left(e^{-t/100} - \tfrac14\right)dt = 400e^{-1} - 100\log4 = 8.52.
# $$

# %%
q, t = sp.symbols("q t", positive=True)
profit = 4 * sp.integrate(sp.exp(-t / 100), (t, 0, q)) - q  # Sales have mean ∫(1 − F).
(best,) = sp.solve(profit.diff(q), q)
assert np.isclose(float(best), 100 * np.log(4))
assert round(float(profit.subs(q, best) - profit.subs(q, 100)), 2) == 8.52

# %% [markdown]
# ## Problem 17.3
#
# *Count the residuals of a quantile regression, and move one of them.*
#
# (a) Raise the intercept by a small $\delta$. The $n_- + n_0$ rows on or below the fit each cost $(1 - \tau)\delta$ more, and the others $\tau\delta$ less. The change is $(n_- + n_0 - n\tau)\delta$, which at a minimum cannot be negative. Lowering the intercept changes the loss by $(n\tau - n_-)\delta$, which gives the other inequality. Adding a constant to $g$ leaves $\int g''^2$ alone, so the same holds for (17.7).
#
# (b) Raise $Y_i$ by $\Delta > 0$. For all $\theta$ near $\hat\theta$ that row's residual is positive both before and after, so the criterion rises by the constant $\tau\Delta$. Thus $\hat\theta$ is still a local minimiser. The criterion is convex, so a local minimiser is a global one.

# %%
B = sm.add_constant(rng.uniform(size=51))
y = B @ [1, 2] + rng.normal(size=51)
theta = sm.QuantReg(y, B).fit(0.3, p_tol=1e-10).params
e = y - B @ theta
assert np.sum(e < -1e-4) <= 51 * 0.3 <= np.sum(e < 1e-4)
raised = sm.QuantReg(y + 100 * (e > 0.01), B).fit(0.3, p_tol=1e-10).params
assert np.allclose(raised, theta, atol=1e-3)

# %% [markdown]
# ## Problem 17.4
#
# *Compare the median with the mean, and their bandwidths.*
#
# (a) The median has variance about $1/\{4nf(q_{0.5})^2\}$. For $N(\mu, \sigma^2)$ that is $\pi\sigma^2/(2n)$, or 1.57 times the mean's. The Laplace density is $\frac12$ at its median and has variance 2, so the median has $1/n$ against the mean's $2/n$.
#
# (b) Let $z = \Phi^{-1}(\tau)$. Then $q_\tau(x) = m(x) + \sigma z$, so both curves have the same second derivative, and the same bias. The conditional density at the quantile is $\varphi(z)/\sigma$, which makes the variance $\tau(1 - \tau)/\varphi(z)^2$ times the mean's. An error of the form $Ah^4 + C/h$ is least at $h = \{C/(4A)\}^{1/5}$. Hence
#
# $$
# \frac{h_\tau}{h_\text{mean}} = \left\{\frac{\tau(1 - \tau)}{\varphi(z)^2}\right\}^{1/5},
# $$
#
# which is 1.09 for the median and 1.35 for $\tau = 0.95$.

# %%
samples = rng.laplace(size=(1000, 1001))
assert 0.4 < np.median(samples, axis=1).var() / samples.mean(axis=1).var() < 0.65


def best_h(C):
    return optimize.minimize_scalar(lambda h: h**4 + C / h, bounds=(0.1, 5)).x


for tau, ratio in [(0.5, 1.09), (0.95, 1.35)]:
    C = tau * (1 - tau) / stats.norm.pdf(stats.norm.ppf(tau)) ** 2
    assert round(best_h(C) / best_h(1), 2) == ratio

# %% [markdown]
# ## Problem 17.5
#
# *Show that rearrangement does no harm, and that linear quantiles are parallel.*
#
# (a) When we expand the squares, only the cross terms change. The error before the exchange, less that after it, is $2(a_1 - a_2)(q_2 - q_1) \ge 0$. Any list can be sorted by finitely many exchanges of neighbours that are out of order, and none of these raises the error.
#
# (b) For $\tau_1 < \tau_2$, the difference $q_{\tau_2}(x) - q_{\tau_1}(x)$ is linear in $x$ and never negative. On the whole line that forces its slope to be zero. The conditional distribution then only shifts with $x$, and its spread is constant. So under heteroskedasticity linear quantiles can be right only on a restricted range, and fitted lines with different slopes must cross somewhere when extended.

# %%
a1, a2, q1, q2 = sp.symbols("a1 a2 q1 q2")
gain = (a1 - q1) ** 2 + (a2 - q2) ** 2 - (a2 - q1) ** 2 - (a1 - q2) ** 2
assert sp.expand(gain - 2 * (a1 - a2) * (q2 - q1)) == 0

truth = np.linspace(0, 1, 6)
noisy = truth + rng.normal(size=(1000, 6))
before, after = (np.sum((a - truth) ** 2, axis=1) for a in (noisy, np.sort(noisy)))
assert np.all(after <= before + 1e-12)

# %% [markdown]
# ## Problem 17.6
#
# *Find the mean of a squared residual, and the bias of a tempting variance estimate.*
#
# (a) The residual is $-\beta_i + \varepsilon_i - \sum_jS_{ij}\varepsilon_j$. Its mean is $-\beta_i$, and by independence its variance is $\sigma^2\{(1 - S_{ii})^2 + \sum_{j \ne i}S_{ij}^2\}$. Add the squared mean, and expand. For a local line $\beta_i^2$ is of order $h^4$, and the terms in $S$ are of order $1/(nh)$. Both are small beside the errors of the second smoothing, whose orders are $h^2$ and $(nh)^{-1/2}$.
#
# (b) The expression is the variance of the $Y_i$ under the weights $W_i$. Away from the ends, those weights give $X$ the distribution $N(x, h^2)$, so $cX$ has variance $c^2h^2$. The slope of the curve has been mistaken for noise. A local line reproduces a straight line, so its residuals vanish and (17.12) gives the right answer, 0.

# %%
x = np.linspace(0, 1, 201)
S = npt.local_polynomial(x, x**2, bandwidth=0.05).weights(x)
Y = 10 * x**2 + rng.normal(0, 0.2, (10_000, 201))
bias = S[100] @ (10 * x**2) - 2.5
expected = bias**2 + 0.04 * (1 - 2 * S[100, 100] + S[100] @ S[100])
assert np.isclose(np.mean((Y[:, 100] - Y @ S[100]) ** 2), expected, rtol=0.05)

W = stats.norm.pdf(x, 0.5, 0.05) / stats.norm.pdf(x, 0.5, 0.05).sum()
assert np.isclose(W @ (3 * x) ** 2 - (W @ (3 * x)) ** 2, 9 * 0.05**2)
assert np.allclose(S @ (3 * x), 3 * x, atol=1e-6)

# %% [markdown]
# ## Problem 17.7
#
# *What does the conformal guarantee leave open?*
#
# (a) We need $k \le N$, that is $0.95(N + 1) \le N$, and so $N \ge 19$.
#
# (b) The $G(R_i)$ are independent and uniform on $[0, 1]$, and $G(r)$ is the $k$th smallest. For it to lie at $u$, one of the $N$ must be there, $k - 1$ below and $N - k$ above. Its density is therefore proportional to $u^{k - 1}(1 - u)^{N - k}$, which is the stated Beta density. The mean is $p = k/(N + 1)$, as in Theorem 17.3, and the variance is $p(1 - p)/(N + 2)$. With $N = 99$ and $k = 90$ the standard deviation is 0.030. One calibration set can easily give 85% or 95%.
#
# (c) For large $N$, the margin $r$ is the 0.9-quantile of $|Y|$. For $r \le 1$ we have $P(|Y| \le r) = 0.9r + 0.001r$, so $r = 0.9/0.901 = 0.999$. The large group has coverage 99.9%, and the small one 1%. If we can see who is in which group, we should calibrate each separately, and Theorem 17.3 then holds within each.

# %%
assert (
    min(N for N in range(1, 99) if sp.ceiling(sp.Rational(19, 20) * (N + 1)) <= N) == 19
)

r = np.sort(rng.exponential(size=(5000, 99)))[:, 89]
assert abs(stats.expon.cdf(r).mean() - 0.9) < 0.002
assert abs(stats.expon.cdf(r).std() - 0.030) < 0.002


def coverages(r):
    return stats.uniform.cdf(r, scale=np.array([1, 100]))


r = optimize.brentq(lambda r: coverages(r) @ [0.9, 0.1] - 0.9, 0, 100)
assert np.allclose(coverages(r), [0.999, 0.01], atol=2e-4)

# %% [markdown]
# ## Problem 17.8
#
# *How widely should a heap be jittered?*
#
# (a) For $-w \le t \le 0$, the jittered response is at most $t$ with probability $p(1 + t/w)$. If $p > \tau$, this reaches $\tau$ at $t = -w(1 - \tau/p)$. For $t \ge 0$ the distribution function is that of $Y$, so if $p \le \tau$ the quantile is that of $Y$ too.
#
# (b) Here $p = \Phi(-\mu)$. For $\mu \ge 0$ the median is $\mu$, with slope 1. For $\mu < 0$ it is $-w\{1 - 1/(2p)\}$, whose slope is $w\phi(\mu)/(2p^2)$. At $\mu = 0$ that is $2w\phi(0)$, so the slopes agree if $w = 1/\{2\phi(0)\} = 1.25$. This is the width at which the jittered zeros have the same density as the responses just above them.
#
# (c) No. As $\mu \to -\infty$ every response is zero, and the median levels off at $-w/2$. A spline can follow that bend, but a line fitted to all the rows is pulled by it, and by an amount that depends on $w$. This is why Powell's estimator sets those rows aside.

# %%
w = 1 / (2 * stats.norm.pdf(0))


def jittered_median(mu):
    def cdf(t):
        return stats.norm.cdf(t - mu) if t > 0 else stats.norm.cdf(-mu) * (1 + t / w)

    return optimize.brentq(lambda t: cdf(t) - 0.5, -w, 10)


Y = rng.normal(-1, 1, 200_000)
drawn = np.median(np.where(Y > 0, Y, rng.uniform(-w, 0, len(Y))))
assert abs(drawn + w * (1 - 0.5 / stats.norm.cdf(1))) < 0.01
assert np.isclose(w, 1.25, atol=0.005) and np.isclose(jittered_median(-8), -w / 2)
assert all(np.isclose(jittered_median(mu) / mu, 1, atol=1e-3) for mu in [-1e-4, 1e-4])
