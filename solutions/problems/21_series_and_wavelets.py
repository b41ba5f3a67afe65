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
# # Solutions to the problems of chapter 21
#
# Equation numbers refer to [chapter 21](../../notebooks/21_series_and_wavelets.ipynb). A cell after each solution checks it.

# %%
import numpy as np
import pywt
from scipy import linalg, stats

rng = np.random.default_rng(21)


def regressogram(Y, K):
    """Average within each of K equal bins, along the last axis."""
    means = Y.reshape(*Y.shape[:-1], K, -1).mean(axis=-1)
    return np.repeat(means, Y.shape[-1] // K, axis=-1)


# %% [markdown]
# ## Problem 21.1
#
# *Transform $Y = (5, 3, 1, 1, 0, 2, 8, 4)$, hard-threshold the details at 2, and invert.*
#
# (a) Apply (21.5) three times.
#
# | Round | Scaling coefficients | Details |
# |---|---|---|
# | 1 | $(8, 2, 2, 12)/\sqrt2$ | $(\sqrt2, 0, -\sqrt2, 2\sqrt2)$ |
# | 2 | $(5, 7)$ | $(3, -5)$ |
# | 3 | $6\sqrt2$ | $-\sqrt2$ |
#
# The transform is the last scaling coefficient and all the details. Its squares add up to $72 + 2 + 34 + 12 = 120$, as do those of $Y$.
#
# (b) The details $3$, $-5$ and $2\sqrt2$ survive. Solving (21.5) gives each pair back as $(c + d)/\sqrt2$ and $(c - d)/\sqrt2$. So $6\sqrt2$ becomes $(6, 6)$, then $(9, 3, 1, 11)/\sqrt2$, and finally $(4.5, 4.5, 1.5, 1.5, 0.5, 0.5, 7.5, 3.5)$.

# %%
coarse, *details = pywt.wavedec([5, 3, 1, 1, 0, 2, 8, 4], "haar")
root = np.sqrt(2)
by_hand = [6 * root, -root, 3, -5, root, 0, -root, 2 * root]
assert np.allclose(np.hstack([coarse, *details]), by_hand)

fit = pywt.waverec([coarse, *(d * (abs(d) > 2) for d in details)], "haar")
assert np.allclose(fit, [4.5, 4.5, 1.5, 1.5, 0.5, 0.5, 7.5, 3.5])

# %% [markdown]
# ## Problem 21.2
#
# *Find the regressogram's risk for $m(x) = \beta x$, and the best number of bins.*
#
# (a) A bin holds $q = n/K$ points, $1/n$ apart. The best constant in it is the mean of $m$, and the mean squared distance from that is $\beta^2$ times the variance of the points. The integers $1, \dots, q$ have variance $(q^2 - 1)/12$, so in every bin this is $\beta^2(q^2 - 1)/(12n^2) = \beta^2(K^{-2} - n^{-2})/12$. Theorem 21.1 adds $\sigma^2K/n$.
#
# (b) The derivative in $K$ is $-\beta^2/(6K^3) + \sigma^2/n$. It increases, and is zero at $K = \{\beta^2n/(6\sigma^2)\}^{1/3}$. With the given numbers, $K = 216^{1/3} = 6$.
#
# (c) The theorem needs $p \ge s - 1$, so degree 0 can use only $s = 1$. Part (a) shows that the resulting $n^{-2/3}$ is the true rate, and not merely a bound. A spline of degree 1 would have no approximation error at all.

# %%
m = 6 * (np.arange(36) + 0.5) / 36
Y = m + rng.normal(size=(5000, 36))
exact = {K: 3 * (K**-2 - 36**-2) + K / 36 for K in [2, 3, 4, 6, 9, 12, 18]}
for K, risk in exact.items():
    assert np.isclose(np.mean((regressogram(Y, K) - m) ** 2), risk, rtol=0.04)
assert min(exact, key=exact.get) == 6

# %% [markdown]
# ## Problem 21.3
#
# *Find the variance of a series estimator, at an end and on average, for polynomials and for the regressogram.*
#
# (a) By (21.1), $\hat m(x) = w^\top Y$ with $w = B(B^\top B)^{-1}b(x)$. The noise terms are uncorrelated, so the variance is $\sigma^2w^\top w$, in which one factor $(B^\top B)^{-1}$ cancels against $B^\top B$. That leaves $\sigma^2b(x)^\top(B^\top B)^{-1}b(x)$.
#
# (b) With $B^\top B \approx nI$, the variance is about $(\sigma^2/n)\sum_kb_k(x)^2$. At $x = 1$ the sum is $1 + 3 + \dots + (2K - 1) = K^2$, which gives $\sigma^2K^2/n$. Each $b_k^2$ integrates to 1, so the average is $\sigma^2K/n$. The standard error at an end is $\sqrt K$ times the typical one.
#
# (c) The orthonormal basis is $\sqrt K$ times the indicator of each bin. At any $x$ just one of these is not zero, so the variance is $\sigma^2K/n$ everywhere, the ends included.

# %%
n, K = 20_000, 8
x = (np.arange(n) + 0.5) / n
for B, at_end in [(np.vander(2 * x - 1, K), K**2), (np.eye(K)[(K * x).astype(int)], K)]:
    n_times_variance = n * np.sum(B * np.linalg.pinv(B).T, axis=1)
    assert np.isclose(n_times_variance[-1], at_end, rtol=0.01)
    assert np.isclose(n_times_variance.mean(), K)

# %% [markdown]
# ## Problem 21.4
#
# *Show that soft and hard thresholding are penalised least squares.*
#
# (a) The criterion is strictly convex. For $\theta > 0$ its derivative is $2(\theta - z + t)$, which has a zero there, at $z - t$, only if $z > t$. For $\theta < 0$ it is $2(\theta - z - t)$, with a zero at $z + t$ only if $z < -t$. When $\lvert z\rvert \le t$ the derivative is negative to the left of 0 and positive to the right, so the minimum is at 0. These are the three cases of $\text{soft}(z)$. In regression this penalty is known as the lasso.
#
# (b) Choosing $\theta = 0$ costs $z^2$. Any other choice costs at least $t^2$, with equality at $\theta = z$. So we keep $z$ when $z^2 > t^2$. At $\lvert z\rvert = t$ the two tie.
#
# (c) The derivative $2(\theta - z) + 2\lambda\theta$ is zero at $\theta = z/(1 + \lambda)$, the smoothing spline's rule (10.11). Only this one is linear. Both thresholding rules send $z = t$ to zero and $z = 2t$ to something else, which no linear rule can do.

# %%
theta, t = np.arange(-5000, 5001) / 1000, 1.5
for z in [-4, -1.6, -0.3, 1.4, 2.5]:
    penalties = [2 * t * abs(theta), t**2 * (theta != 0), 3 * theta**2]
    found = [theta[np.argmin((z - theta) ** 2 + penalty)] for penalty in penalties]
    rules = [pywt.threshold([z], t, rule)[0] for rule in ["soft", "hard"]] + [z / 4]
    assert np.allclose(found, rules)

# %% [markdown]
# ## Problem 21.5
#
# *Bound the chance that pure noise passes the universal threshold, and show that a smaller constant will not do.*
#
# (a) For $u \ge t$ we have $u/t \ge 1$, and $u\varphi(u) = -\varphi'(u)$. Hence
#
# $$
# P(Z_1 > t) = \int_t^\infty\varphi(u)\,du \le \frac1t\int_t^\infty u\varphi(u)\,du = \frac{\varphi(t)}t.
# $$
#
# (b) The probability of a union is at most the sum of the probabilities, whether or not the events are independent. There are $n$ variables with two tails each. At $t = \sqrt{2\log n}$ we have $\varphi(t) = 1/(n\sqrt{2\pi})$, so the bound is $2n\varphi(t)/t = 1/\sqrt{\pi\log n}$. At $n = 1{,}024$ it is 0.214: up to one estimate in five has a false spike somewhere.
#
# (c) The expected number is $2nP(Z_1 > t)$. At $t = \sqrt{c\log n}$, its ratio to $n^{1 - c/2}\sqrt{2/(\pi c\log n)}$ tends to 1. For $c < 2$ the power of $n$ outgrows the logarithm, so the expected number of false spikes tends to infinity.

# %%
t, bound = np.sqrt(2 * np.log(1024)), 1 / np.sqrt(np.pi * np.log(1024))
exact = 1 - (1 - 2 * stats.norm.sf(t)) ** 1024
simulated = np.mean(abs(rng.normal(size=(2000, 1024))).max(axis=1) > t)
assert round(bound, 3) == 0.214 and exact < bound and abs(simulated - exact) < 0.04

n, c = 1e12, 1.5
approximate = n ** (1 - c / 2) * np.sqrt(2 / (np.pi * c * np.log(n)))
assert np.isclose(2 * n * stats.norm.sf(np.sqrt(c * np.log(n))), approximate, rtol=0.03)
print(f"exact for independent variables {exact:.3f}, bound {bound:.3f}")

# %% [markdown]
# ## Problem 21.6
#
# *Find the noise variance on the two finest Haar levels, when noise terms $k$ apart have correlation $\gamma^k$.*
#
# (a) A finest detail has noise $(\varepsilon_1 - \varepsilon_2)/\sqrt2$, with variance $\sigma^2(1 - \gamma)$. On the next level the noise is $(\varepsilon_1 + \varepsilon_2 - \varepsilon_3 - \varepsilon_4)/2$. Of its six pairs, three are one place apart, with signs $+$, $-$ and $+$. Two are two apart and one is three apart, all with negative signs. The variance is
#
# $$
# \frac{\sigma^2}4\{4 + 2(\gamma - 2\gamma^2 - \gamma^3)\} = \sigma^2\left(1 + \frac\gamma2 - \gamma^2 - \frac{\gamma^3}2\right).
# $$
#
# (b) The variances are $0.4\sigma^2$ and $0.832\sigma^2$. With normal noise, (21.10) estimates $\sqrt{0.4}\,\sigma = 0.63\sigma$, which is right for the finest level alone. At $n = 1{,}024$ the threshold is then only $3.72\sqrt{0.4/0.832} = 2.58$ standard deviations of the next level's noise. About 1% of those coefficients pass, in place of 0.02%, and on coarser levels it is worse.

# %%
covariance = linalg.toeplitz(0.6 ** np.arange(16))
rows = [level[:, 0] for level in pywt.wavedec(np.eye(16), "haar")[:0:-1]]
variances = [row @ covariance @ row for row in rows]
assert np.allclose(variances[:2], [0.4, 0.832]) and np.all(np.diff(variances) > 0)
assert round(2 * stats.norm.sf(t * np.sqrt(0.4 / 0.832)), 2) == 0.01

# %% [markdown]
# ## Problem 21.7
#
# *Compare Haar thresholding with the regressogram on a curve that is constant except for $J$ jumps.*
#
# (a) A detail is zero unless $m$ changes within the block of points that it covers. The blocks of one level do not overlap, so each jump affects at most one of them. There are $\log_2n$ levels and one scaling coefficient, which makes at most $1 + J\log_2n$ non-zero coefficients. Each adds at most $\sigma^2/n$ to the ideal risk (21.7). By Theorem 21.3,
#
# $$
# \text{risk} \le \frac{\sigma^2}n\{1 + (2\log n + 1)(1 + J\log_2n)\} = O\!\left\{\frac{(\log n)^2}n\right\}.
# $$
#
# (b) The approximation error is zero in every other bin. Within this one, $m$ takes two values $\Delta$ apart in proportions $u$ and $1 - u$, so its mean squared distance from its mean is $\Delta^2u(1 - u)$. The bin holds a share $1/K$ of the points. By Theorem 21.1 the risk is $\Delta^2u(1 - u)/K + \sigma^2K/n$.
#
# (c) At $u = \frac12$ the risk is $\Delta^2/(4K) + \sigma^2K/n$. Since $a + b \ge 2\sqrt{ab}$, it is at least $\Delta\sigma/\sqrt n$, with equality at $K = \Delta\sqrt n/(2\sigma)$. Unless we know where the jump is, the regressogram can promise only $n^{-1/2}$. Thresholding has the parametric rate, apart from logarithms.

# %%
sizes, risks = 4 ** np.arange(4, 8), []
for n in sizes:
    K = round(2 * np.sqrt(n))  # The best K for a jump of 4, which we put mid-bin.
    m = 4.0 * (np.arange(n) >= (K // 3 + 0.5) * n / K)
    Y = m + rng.normal(size=(200, n))
    t = np.sqrt(2 * np.log(n))
    kept = [pywt.threshold(z, t, "soft") for z in pywt.wavedec(Y, "haar")]
    fits = regressogram(Y, K), pywt.waverec(kept, "haar")
    risks.append([np.mean((fit - m) ** 2) for fit in fits])
    assert np.isclose(risks[-1][0], 4 / np.sqrt(n), rtol=0.1)
    assert risks[-1][1] < (1 + (1 + t**2) * (1 + np.log2(n))) / n

binned, thresholded = np.polyfit(np.log(sizes), np.log(risks), 1)[0]
bound_slope = np.polyfit(np.log(sizes), np.log(np.log(sizes) ** 2 / sizes), 1)[0]
assert abs(binned + 1 / 2) < 0.03 and thresholded < bound_slope
print(f"slopes: regressogram {binned:.2f}, Haar {thresholded:.2f}")
print(f"slope of the upper bound (log n)²/n: {bound_slope:.2f}")
