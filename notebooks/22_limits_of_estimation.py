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
# # 22. The limits of estimation
#
# How hard was the head thrown back in the simulated motorcycle crash of [chapter 10](10_local_polynomials_and_splines.ipynb)? The acceleration is most negative about 21 milliseconds after impact. Three smoothers give three depths for that trough.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import fft, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(22)
times, accel = npt.datasets.mcycle()[["times", "accel"]].to_numpy().T

# %%
fits = {
    "local line, h = 2": npt.local_polynomial(times, accel, 2),
    "local cubic, h = 2": npt.local_polynomial(times, accel, 2, degree=3),
    "spline, 12 df": npt.smoothing_spline(times, accel, df=12),
}

# %% jupyter={"source_hidden": true}
# Plot the three fits around the trough.
t = np.linspace(12, 30, 181)
ax = points(times[abs(times - 21) < 9], accel[abs(times - 21) < 9])
for name, fit in fits.items():
    ax.plot(t, fit(t), label=f"{name}: {fit(21):.1f} g".replace("-", "−"))
ax.set(xlabel="time after impact (ms)", ylabel="acceleration (g)")
ax.legend(loc="upper center")
plt.show()

# %% [markdown]
# **Figure 22.1.** Three estimates of the head's acceleration, with their values at 21 ms. The highest and the lowest are about 17 g apart.
#
# Might a fourth method, not yet invented, find the depth to within 1 g from the same readings? More generally, [chapter 4](04_mise.ipynb) found that a kernel estimate's squared error falls like $n^{-4/5}$, and kernel regression has the same rate. Could a cleverer method beat that rate? Trying methods one by one will never settle the matter, so we need an argument that covers all of them at once.
#
# By the end of this chapter you will be able to
#
# - say what it means for a rate to be the best possible, and build an estimator that attains it;
# - prove that no estimator does better, from two curves that the data cannot tell apart;
# - justify the normal approximation behind a confidence interval;
# - say what it costs to estimate a whole curve at once, or not to know how smooth it is.
#
# You need Taylor's theorem and the bias–variance split from chapter 4, linear smoothers from [chapter 9](09_kernel_regression.ipynb), local polynomials from chapter 10, and coverage from [chapter 14](14_uncertainty.ipynb). Allow about three hours, and as long again for the problems.
#
# ## What does "best" mean?
#
# We use the simplest regression model, with equally spaced points and independent normal noise of known variance:
#
# $$
# Y_i = m(X_i) + \varepsilon_i, \qquad X_i = i/n, \qquad \varepsilon_i \sim N(0, \sigma^2). \tag{22.1}
# $$
#
# The target is $m(x)$ at one point inside $(0, 1)$. An estimator $\hat m(x)$ is now *any* function of the data. Its **risk** is its mean squared error, $\operatorname{E}_m\{\hat m(x) - m(x)\}^2$, where the subscript says which curve generated the data. (Chapter 21 averages this over the design points.)
#
# No estimator has the least risk at every curve. The one that ignores the data and answers 7 is unbeatable whenever $m(x) = 7$. To rule out such luck, we judge an estimator by its greatest risk over a class of curves. The class cannot hold all curves, or even all continuous ones, since a spike at $x$ can be too narrow to touch any neighbouring observation. It must limit how fast a curve can change.
#
# Take $\beta > 0$, and let $\ell$ be the greatest integer *strictly* below $\beta$. The **Hölder class** $\mathcal H(\beta, L)$ consists of the curves on $[0, 1]$ with $\ell$ derivatives for which
#
# $$
# \lvert m^{(\ell)}(s) - m^{(\ell)}(t)\rvert \le L\lvert s - t\rvert^{\beta - \ell} \quad\text{for all } s, t. \tag{22.2}
# $$
#
# Think of $\beta$ as the number of derivatives, which may be fractional, and of $L$ as a bound on the last. With $\beta = 1$ no chord is steeper than $L$, although kinks are allowed; such curves are called **Lipschitz**. With $\beta = 2$ the slope is Lipschitz, as it is when $\lvert m''\rvert \le L$. This is the smoothness that we have assumed for most of the course.
#
# A curve in the class stays close to $T$, its Taylor polynomial of degree $\ell$ at $x$. By Taylor's theorem $m(t) - T(t) = \{m^{(\ell)}(\xi) - m^{(\ell)}(x)\}(t - x)^\ell/\ell!$ for some $\xi$ between $x$ and $t$ (take $\xi = t$ if $\ell = 0$), and so
#
# $$
# \lvert m(t) - T(t)\rvert \le L\lvert t - x\rvert^\beta. \tag{22.3}
# $$
#
# The **minimax risk** is the least worst-case risk that any estimator can have:
#
# $$
# M_n = \inf_{\hat m}\ \sup_{m \in \mathcal H(\beta, L)}\operatorname{E}_m\{\hat m(x) - m(x)\}^2. \tag{22.4}
# $$
#
# Read sup and inf as maximum and minimum, except that they need not be attained. We shall trap $M_n$ between an upper bound, for which one good estimator is enough, and a lower bound, which must defeat them all. If both fall with $n$ at the same rate, that is the **minimax rate**.
#
# ## The upper bound
#
# Since $m$ is locally almost a polynomial, fit one of degree $p \ge \ell$, by least squares, to the observations within $h$ of $x$. This is chapter 10's local polynomial with the rectangular kernel. Put $v_i = (X_i - x)/h$, $z(v) = (1, v, \dots, v^p)^\top$ and $e_1 = (1, 0, \dots, 0)^\top$. The estimate is the fitted intercept, $\hat m(x) = \sum_i W_iY_i$, with
#
# $$
# W_i = e_1^\top\Bigl\{\sum_j z(v_j)z(v_j)^\top\Bigr\}^{-1}z(v_i). \tag{22.5}
# $$
#
# The sum runs over the window $\lvert v_j\rvert \le 1$, outside which the weights are zero. If $Z$ has the rows $z(v_i)^\top$ inside the window and zeros outside, (22.5) is the first row of $(Z^\top Z)^{-1}Z^\top$, which NumPy calls `pinv(Z)`.


# %%
def weights(X, x, h, p):
    v = (X - x) / h
    Z = np.vander(v, p + 1, increasing=True) * (abs(v) <= 1)[:, None]
    return np.linalg.pinv(Z)[0]


def design(n):
    return np.arange(1, n + 1) / n


# %% [markdown]
# The $v_j$ are $1/(nh)$ apart. Divided by $nh$, the matrix in braces is therefore a Riemann sum, which tends to $A = \int_{-1}^1 z(v)z(v)^\top dv$ as $nh \to \infty$. This limit is invertible, since $a^\top Aa$ is the integral of a squared polynomial, and is positive unless $a = 0$. So, uniformly across the window,
#
# $$
# nhW_i - K(v_i) \to 0, \qquad K(v) = e_1^\top A^{-1}z(v) \ \text{ on } [-1, 1]. \tag{22.6}
# $$
#
# This $K$ is the fit's equivalent kernel, and it satisfies $\int K(v)z(v)^\top dv = e_1^\top A^{-1}A = e_1^\top$. That is, $K$ integrates to 1, and its moments $\int v^kK(v)\,dv$ vanish for $k = 1, \dots, p$. The **order** of a kernel is the least $k \ge 1$ for which this moment is not zero. Symmetric densities have order 2, and anything beyond is a **higher-order kernel**. We met kernels of order 4 in Problem 4.5, and in chapter 14 as a correction for bias.

# %% jupyter={"source_hidden": true}
# Plot the weights beside their limits, and check them against the package.
v = np.linspace(-1, 1, 201)
limits = {1: 0.5 + 0 * v, 3: (9 - 15 * v**2) / 8}
limits[5] = 15 * (15 - 70 * v**2 + 63 * v**4) / 128

X, h = design(100), 0.205
for ax, (p, K) in zip(
    panels(f"p = {p}: order {p + 1}" for p in limits), limits.items()
):
    W = weights(X, 0.5, h, p)
    ax.axhline(0, color="0.8", linewidth=0.8)
    ax.plot((X - 0.5) / h, 100 * h * W, "o", ms=3, label="nh × weight")
    ax.plot(v, K, color="C1", linewidth=1, label="K(v)")
    ax.set(xlabel="v", ylabel="nh × weight", xlim=(-1.3, 1.3))
    assert np.allclose(W @ np.vander(X - 0.5, p + 1, True), np.eye(p + 1)[0])
    assert abs(100 * h * W - np.interp((X - 0.5) / h, v, K, 0, 0)).max() < 0.05
ax.figure.axes[0].legend(loc="upper left")
plt.show()

package = npt.local_polynomial(times, accel, 4.1, "rectangular", degree=3, exact=True)
assert np.isclose(weights(times, 21, 4.1, 3) @ accel, package(21))

# %% [markdown]
# **Figure 22.2.** The weights of local polynomials of degrees 1, 3 and 5, on 41 equally spaced points, follow kernels of orders 2, 4 and 6. To cancel its second moment, a kernel must be negative somewhere.
#
# Two quantities will recur, a bandwidth and the size of an error:
#
# $$
# h_n = \left(\frac{\sigma^2}{L^2n}\right)^{1/(2\beta + 1)}, \qquad
# r_n^2 = L^2h_n^{2\beta} = \frac{\sigma^2}{nh_n}. \tag{22.7}
# $$
#
# This $h_n$ is the bandwidth at which the two expressions for $r_n^2$ agree, and it makes $r_n^2$ proportional to $n^{-2\beta/(2\beta + 1)}$.
#
# > **Theorem 22.1 (Upper bound).** In model (22.1), use the weights (22.5) with $p \ge \ell$ and $h = h_n$. There is a constant $C$, depending only on $p$, such that for all large $n$ the risk is at most $Cr_n^2$ at every $m$ in $\mathcal H(\beta, L)$.
#
# *Proof.* We bound the weights, and through them the bias and the variance.
#
# **Step 1: bound the weights.** For large $n$ the window lies inside $[0, 1]$, and $nh$ is large. As $K$ is bounded, (22.6) gives $\lvert W_i\rvert \le B/(nh)$ for some constant $B$. The window holds at most $2nh + 1 \le 3nh$ points, so
#
# $$
# \sum_i\lvert W_i\rvert \le 3B, \qquad \sum_i W_i^2 \le \frac{3B^2}{nh}. \tag{22.8}
# $$
#
# **Step 2: the bias.** Least squares fits a polynomial of degree $p$ or less without error, so $\sum_i W_iT(X_i) = T(x) = m(x)$. Only the remainder (22.3) is left:
#
# $$
# \lvert\operatorname{bias}\hat m(x)\rvert = \Bigl\lvert\sum_i W_i\{m(X_i) - T(X_i)\}\Bigr\rvert \le 3BLh^\beta.
# $$
#
# **Step 3: add the variance,** which is $\sigma^2\sum_i W_i^2$. The risk is at most
#
# $$
# 9B^2L^2h^{2\beta} + \frac{3B^2\sigma^2}{nh}, \tag{22.9}
# $$
#
# and at $h = h_n$ this is $12B^2r_n^2$. ∎
#
# At $\beta = 2$ we recover $n^{-4/5}$. Four derivatives and a fourth-order kernel give $n^{-8/9}$, so the familiar rate can be beaten by assuming more. To see the rates, we simulate the curves $\lvert 4(t - \frac12)\rvert^\beta$, whose Taylor remainders at $x = \frac12$ are of the full order that (22.3) allows. Each gets the least degree that the theorem permits, $p = \beta - 1$. We try 30 bandwidths, on 2,000 samples of each size, with $\sigma = 1$.

# %%
sizes, widths = np.array([100, 400, 1600, 6400]), np.geomspace(0.012, 0.48, 30)


def simulate(n, beta, p):
    """The estimates of m(1/2) = 0, a column for each h, and each column's sd."""
    W = np.column_stack([weights(design(n), 0.5, h, p) for h in widths])
    Y = abs(4 * (design(n) - 0.5)) ** beta + rng.normal(size=(2000, n))
    return Y @ W, np.sqrt((W**2).sum(axis=0))


# %%
runs = {beta: [simulate(n, beta, beta - 1) for n in sizes] for beta in [1, 2, 4]}
least_risk = {
    beta: np.array([(estimates**2).mean(axis=0).min() for estimates, _ in run])
    for beta, run in runs.items()
}


# %% jupyter={"source_hidden": true}
# Plot the curves and their least risks, and check the slopes.
def log_slope(x, y):
    return np.polyfit(np.log(x), np.log(y), 1)[0]


left, right = panels(2, share=False)
t = np.linspace(0.2, 0.8, 121)
for beta, risk in least_risk.items():
    slope = log_slope(sizes, risk)
    left.plot(t, abs(4 * (t - 0.5)) ** beta, label=f"β = {beta}")
    right.loglog(sizes, risk, "o-", label=f"β = {beta}: slope −{-slope:.2f}")
    assert abs(slope + 2 * beta / (2 * beta + 1)) < 0.04
left.set(xlabel="t", ylabel="m(t)")
right.set(xlabel="n", ylabel="risk at the best h")
left.legend()
right.legend()
plt.show()

# %% [markdown]
# **Figure 22.3.** Three curves, and the risk of a local polynomial of degree $\beta - 1$ at their midpoint, with the best bandwidth for each $n$. The fitted slopes are close to $-2/3$, $-4/5$ and $-8/9$. The last two rates are so alike that, at these sample sizes, the constants matter as much.
#
# ## The lower bound
#
# Suppose that two curves in the class differ at $x$, yet produce much the same data. An estimator that was accurate under both would reveal which of them had been used. If nothing can reveal that, no such estimator exists. This is **Le Cam's two-point method**.
#
# Let $m_0$ be zero everywhere, and let $m_1$ have a bump at $x$:
#
# $$
# m_1(t) = Lh^\beta g\!\left(\frac{t - x}h\right), \qquad
# g(v) = \gamma(1 - v^2)^{\ell + 1} \ \text{ on } [-1, 1], \tag{22.10}
# $$
#
# with $g = 0$ elsewhere. The $\ell$th derivative of $g$ is continuous, bounded, and of bounded slope, so a small enough constant $\gamma > 0$ puts $g$ in $\mathcal H(\beta, 1)$ on the whole line. For $\beta = 2$, the greatest $\lvert g''\rvert$ is $8\gamma$, and we take $\gamma = 1/8$. Then $m_1$ is in $\mathcal H(\beta, L)$ whatever $h$ is: differentiating $\ell$ times turns its $h^\beta$ into $h^{\beta - \ell}$, which the rescaled distance in (22.2) cancels. Smoothness thus forces a narrow bump to be low.
#
# One panel below has data from $m_0$, and the other from $m_1$, with $\beta = 2$, $L = 100$ and $\sigma = 1$. Which is which? Widen the bump until you are sure, and then find the $h$ at which your confidence gives out.


# %%
def bump(t, x, h, L):
    return L * h**2 * np.maximum(1 - ((t - x) / h) ** 2, 0) ** 2 / 8


def separation(difference, sigma):
    return np.sqrt(np.sum(difference**2)) / sigma


# %% jupyter={"source_hidden": true}
# A slider for the width of the bump. The noise stays fixed.
pair_noise = rng.normal(size=(2, 200))


def two_curves(h=0.14):
    X = design(200)
    m1 = bump(X, 0.5, h, 100)
    D = separation(m1, 1)
    for ax, Y in zip(panels(["sample A", "sample B"]), pair_noise + [m1, 0 * m1]):
        points(X, Y, ax)
        ax.plot(X, m1, color="C1", label="m₁")
        ax.plot(X, 0 * X, color="C0", label="m₀")
        ax.set(xlabel="t", ylabel="Y", ylim=(-3.2, 4.2))
    ax.legend(loc="upper right", ncols=2)
    chance = stats.norm.cdf(-D / 2)
    ax.figure.suptitle(f"D = {D:.1f}: the best test errs on {chance:.0%} of samples")


explore(two_curves, h=np.linspace(0.06, 0.34, 15))

# %% [markdown]
# **Figure 22.4.** Two candidate curves, drawn over one sample of 200 from each. They differ at $x = \frac12$, but while the bump is narrow the samples look alike. The heading is explained by Lemma 22.2.
#
# <details><summary>Which sample has the bump?</summary>
#
# Sample A. It is plain by about $h = 0.3$.
#
# </details>
#
# ### How well can two curves be told apart?
#
# Perhaps a formula sees what the eye cannot. A **test** is any rule that looks at the data and names $m_0$ or $m_1$. Let $f_0$ and $f_1$ be the joint densities of $Y = (Y_1, \dots, Y_n)$ under the two curves, and $P_0$ and $P_1$ the probabilities. The evidence for $m_1$ is the log-likelihood ratio, $\Lambda = \log\{f_1(Y)/f_0(Y)\}$. Its mean when $m_1$ is true is the **Kullback–Leibler divergence**,
#
# $$
# \text{KL} = \int f_1(y)\log\frac{f_1(y)}{f_0(y)}\,dy. \tag{22.11}
# $$
#
# It is zero if the distributions are the same. It is never negative, since $\log u \le u - 1$ gives $-\text{KL} \le \int f_1(f_0/f_1 - 1) = 0$. Independent observations have a product for their density, so their divergences add. For normal noise we can find it explicitly. Write $\delta_i = m_1(X_i) - m_0(X_i)$ and $U_i = Y_i - m_0(X_i)$. The densities' constants cancel, leaving
#
# $$
# \begin{aligned}
# \Lambda &= \sum_i\frac{U_i^2 - (U_i - \delta_i)^2}{2\sigma^2}
# = \frac1{\sigma^2}\sum_i\delta_iU_i - \frac{D^2}2, \\
# D^2 &= \frac1{\sigma^2}\sum_i\delta_i^2.
# \end{aligned} \tag{22.12}
# $$
#
# We call $D$ the **separation** of the curves. The $U_i$ are independent and normal, with mean 0 under $m_0$ and $\delta_i$ under $m_1$. So $\Lambda$ is $N(-D^2/2, D^2)$ in the first case and $N(D^2/2, D^2)$ in the second, which shows that $\text{KL} = D^2/2$. As usual, $\Phi$ is the standard normal distribution function.
#
# > **Lemma 22.2 (The best test).** With independent $N(0, \sigma^2)$ noise, any fixed design and $D > 0$, every test has
# >
# > $$
# > P_0(\text{names } m_1) + P_1(\text{names } m_0) \ge 2\Phi(-D/2). \tag{22.13}
# > $$
# >
# > The test that names $m_1$ when $\Lambda > 0$ attains this bound.
#
# *Proof.* Let $G$ be the set of data on which a test names $m_1$. The left side is the integral of $f_0$ over $G$ plus that of $f_1$ over the rest. Each possible $y$ contributes either $f_0(y)$ or $f_1(y)$, and the total is least if it always contributes the smaller: that is, if $G$ is where $f_1 > f_0$, or $\Lambda > 0$. This test errs when $\Lambda$ strays from its mean by $D^2/2$, or $D/2$ standard deviations, in the wrong direction. Under either curve that has probability $\Phi(-D/2)$. ∎

# %%
m1 = bump(design(200), 0.5, 0.14, 100)
D = separation(m1, 1)
log_ratio = (m1 + rng.normal(size=(10_000, 200))) @ m1 - D**2 / 2
print(f"mean of Λ   {log_ratio.mean():.2f}, and KL = {D**2 / 2:.2f}")
print(f"error rate  {np.mean(log_ratio <= 0):.2f}", end=", ")
print(f"and Φ(−D/2) = {stats.norm.cdf(-D / 2):.2f}")

# %% jupyter={"source_hidden": true}
# Check those figures, (22.12) against the densities, and the bump's curvature.
assert abs(log_ratio.mean() - D**2 / 2) < 4 * stats.sem(log_ratio)
assert abs(np.mean(log_ratio <= 0) - stats.norm.sf(D / 2)) < 0.02
Y = pair_noise[0]
direct = np.sum(stats.norm.logpdf(Y, m1) - stats.norm.logpdf(Y))
assert np.isclose(direct, Y @ m1 - D**2 / 2)
assert 99 < abs(np.diff(bump(design(10_000), 0.5, 0.14, 100), 2)).max() * 1e8 <= 100

# %% [markdown]
# ### From testing to estimation
#
# > **Lemma 22.3 (Le Cam's bound).** In the setting of Lemma 22.2, let $\Delta = \lvert m_1(x) - m_0(x)\rvert$. Every estimator has, at one of the two curves, a risk of at least
# >
# > $$
# > \frac{\Delta^2}4\,\Phi(-D/2). \tag{22.14}
# > $$
#
# *Proof.* Turn the estimator into a test that names whichever curve is nearer to $\hat m(x)$ at $x$. Whenever the test is wrong, the estimate is at least $\Delta/2$ from the truth. So the risk at each curve is at least $\Delta^2/4$ times the test's chance of error there. By (22.13), one of those two chances is at least $\Phi(-D/2)$. ∎
#
# Only the last step used normal noise, and any other number computed from the curve could have taken the place of $m(x)$.
#
# It remains to choose the bump. A wide one has a large $\Delta$ but is easily detected, so we take it as wide as we can while $D$ stays bounded.
#
# > **Theorem 22.4 (Lower bound).** In model (22.1) there is a constant $c > 0$, depending only on $\beta$, such that $M_n \ge cr_n^2$ whenever $nh_n \ge 1$.
#
# *Proof.* Take the curves (22.10) with $h = h_n$, both of which are in the class. The bump's height is $\Delta = \gamma Lh_n^\beta = \gamma r_n$. As $nh_n \ge 1$, between 1 and $3nh_n$ observations lie under it. None has $\delta_i$ above $\Delta$, so by (22.7)
#
# $$
# D^2 \le \frac{3nh_n\gamma^2r_n^2}{\sigma^2} = 3\gamma^2.
# $$
#
# The sample size has cancelled. Lemma 22.3 now gives every estimator a worst-case risk of at least $\frac14\gamma^2\Phi(-\sqrt3\,\gamma/2)\,r_n^2$. ∎
#
# Together, Theorems 22.1 and 22.4 say that **the minimax rate is $n^{-2\beta/(2\beta + 1)}$**. No spline, wavelet or neural network can guarantee better than $n^{-4/5}$ over the curves with a bounded second derivative. The same $h_n$ serves both proofs, because detail on a finer scale is too faint to detect, and a smoother loses little by averaging over it.
#
# Be careful of what this does not say. It concerns the worst case, so an estimator may do far better at a particular curve. The awkward curve $m_1$ also changes with $n$. Finally, our constants are crude: two estimators with the minimax rate can have very different risks in a sample of 100.
#
# ## The distribution of the error
#
# Chapter 14 treated an estimate as normally distributed. In model (22.1) that is exact, but real noise is seldom normal. The usual central limit theorem does not help, because the terms $W_i\varepsilon_i$ have different variances, and all of them change with $n$.
#
# We quote a version that allows this. For each $n$, take independent variables $V_i$ with mean zero, whose sum has standard deviation $s$. **Lyapunov's condition** is that $\sum_i\operatorname{E}\lvert V_i\rvert^3/s^3 \to 0$, and it implies that $\sum_i V_i/s$ tends in distribution to $N(0, 1)$: for every $u$, its chance of being at most $u$ tends to $\Phi(u)$.
#
# > **Theorem 22.5 (Asymptotic normality).** In (22.1), let the noise terms be independent, with mean 0, variance $\sigma^2$ and $\operatorname{E}\lvert\varepsilon_i\rvert^3 \le \rho$, but not necessarily normal. Use the weights (22.5), and put $s^2 = \sigma^2\sum_i W_i^2$. If $h \to 0$ and $nh \to \infty$, then $\{\hat m(x) - \operatorname{E}\hat m(x)\}/s$ tends in distribution to $N(0, 1)$.
#
# *Proof.* Put $V_i = W_i\varepsilon_i$. Since $\sum_i\lvert W_i\rvert^3 \le \max_i\lvert W_i\rvert\sum_i W_i^2$,
#
# $$
# \frac{\sum_i\operatorname{E}\lvert V_i\rvert^3}{s^3} \le \frac\rho{\sigma^3}\cdot\frac{\max_i\lvert W_i\rvert}{(\sum_i W_i^2)^{1/2}}. \tag{22.15}
# $$
#
# By step 1 of Theorem 22.1, the largest weight is at most $B/(nh)$. The weights add up to 1, and at most $3nh$ of them are not zero. The Cauchy–Schwarz inequality, $(\sum a_ib_i)^2 \le \sum a_i^2\sum b_i^2$, with $a_i = W_i$ and $b_i = 1$ in the window, then gives $\sum_i W_i^2 \ge 1/(3nh)$. The bound is thus of order $(nh)^{-1/2}$, and Lyapunov's condition holds. ∎
#
# What counts is the number of observations in the window. We try skewed noise, an exponential variable less its mean, with $n = 200$ throughout.

# %%
skewed = rng.exponential(size=(10_000, 200)) - 1
cubic = {h: weights(design(200), 0.5, h, 3) for h in [0.0125, 0.0625, 0.3125]}
scores = {h: skewed @ W / np.sqrt(W @ W) for h, W in cubic.items()}

# %% jupyter={"source_hidden": true}
# Plot the standardised errors, and check their skewness against its formula.
z = np.linspace(-4, 4, 41)
titles = [f"{np.sum(abs(design(200) - 0.5) <= h)} points in the window" for h in scores]
for ax, h in zip(panels(titles), scores):
    ax.hist(scores[h], bins=z, density=True)
    ax.plot(z, stats.norm.pdf(z), **TRUTH)
    ax.set(xlabel="standardised error", ylabel="density over samples")
    W = cubic[h]
    assert abs(stats.skew(scores[h]) - 2 * np.sum(W**3) / (W @ W) ** 1.5) < 0.2
plt.show()

# %% [markdown]
# **Figure 22.5.** The standardised error of a local cubic under exponential noise approaches the standard normal (dashed) as the window fills.
#
# The theorem centres the estimate on its own mean. To centre it on $m(x)$, we need the bias to be negligible beside $s$. If $p \ge \ell$, step 2 of Theorem 22.1 makes the squared bias at most a multiple of $h^{2\beta}$, while $s^2 \ge \sigma^2/(3nh)$. So it is enough that $nh^{2\beta + 1} \to 0$, which means that $h$ is of smaller order than $h_n$. This is the undersmoothing of chapter 14.
#
# ## The whole curve at once
#
# A simultaneous band must control the greatest error along the curve, $\sup_x\lvert\hat m(x) - m(x)\rvert$, which is the **uniform error**. The bound on the bias is the same at every interior $x$, but the noise now has many chances to be large. We shall use the fact that a standard normal variable has $P(\lvert Z\rvert > u) \le e^{-u^2/2}$. Adding these probabilities for $J$ such variables, independent or not, gives
#
# $$
# P\bigl(\max_j\lvert Z_j\rvert > u\bigr) \le Je^{-u^2/2}, \tag{22.16}
# $$
#
# which becomes small once $u^2$ passes $2\log J$. Heuristically, estimates a few bandwidths apart are independent, so a curve behaves like some multiple of $1/h$ separate estimates. Its greatest squared standardised error should be near $2\log(1/h)$ plus a constant, as the tube formula (14.6b) also suggests. With $h \propto n^{-1/5}$, that is a line in $\log n$ with slope $2/5$.
#
# To test this, smooth pure noise with a Gaussian kernel. We join the ends of the interval to avoid boundary effects, which lets the fast Fourier transform compute all $n$ weighted sums at once.


# %%
def squared_errors(n):
    """In one sample, the squared standardised error at a point, and its maximum."""
    W = np.exp(-(((design(n) - 0.5) / (n**-0.2 / 16)) ** 2) / 2)
    Z = fft.irfft(fft.rfft(rng.normal(size=n)) * fft.rfft(W)) / np.sqrt(W @ W)
    return Z[0] ** 2, np.max(Z**2)


counts = 4 ** np.arange(3, 8)
means = [np.mean([squared_errors(n) for _ in range(1000)], axis=0) for n in counts]

# %% jupyter={"source_hidden": true}
# Plot both against log n, and check the slopes.
ax = plt.gca()
for name, mean, theory in zip(
    ["at one point", "maximum"], np.transpose(means), [0, 0.4]
):
    slope = np.polyfit(np.log(counts), mean, 1)[0]
    label = f"{name}: slope {round(slope, 2) + 0:.2f}".replace("-", "−")
    ax.plot(np.log(counts), mean, "o-", label=label)
    assert abs(slope - theory) < 0.08
ax.set(xlabel="log n", ylabel="mean squared standardised error", ylim=(0, 9))
ax.legend(loc="center right", reverse=True)
plt.show()

# %% [markdown]
# **Figure 22.6.** With $h \propto n^{-1/5}$, the squared error at one point averages one variance at every $n$. Its maximum over the curve grows in step with $\log n$, at close to the predicted slope of 0.4.
#
# So for the uniform error, the variance in (22.9) is multiplied by $\log n$, as if the sample had only $n/\log n$ observations. Balancing the terms again gives a squared error of order
#
# $$
# \left(\frac{\log n}n\right)^{2\beta/(2\beta + 1)}. \tag{22.17}
# $$
#
# We quote the result that this is the minimax rate for the uniform error. The proof hides a bump in one of many places. The integrated squared error averages over $x$ instead of maximising, and its minimax rate has no logarithm.
#
# ## When the smoothness is unknown
#
# The bandwidth $h_n$ depends on $\beta$ and $L$, which nobody knows. An estimator is **adaptive** if it does about as well without them. (Chapter 6 used the word for a bandwidth that varies from place to place.) Cross-validation seeks a bandwidth for the whole curve; **Lepski's method** seeks one for a single point.
#
# Take $J$ increasing bandwidths, with estimates $\hat m_j$ of $m(x)$ and standard deviations $s_1 \ge \dots \ge s_J$. The narrowest window is noisy but nearly unbiased. Widen it for as long as the new estimate agrees with every earlier one, to within that one's noise:
#
# $$
# \lvert\hat m_j - \hat m_i\rvert \le \lambda s_i \quad\text{for all } i < j. \tag{22.18}
# $$
#
# The first disagreement is a sign of bias, so stop just before it. Condition (22.18) puts $\hat m_j$ above the greatest of the earlier $\hat m_i - \lambda s_i$, and below the least of the $\hat m_i + \lambda s_i$. The function below tracks those two limits for many samples at once, one to a row.


# %%
def lepski(estimates, s, threshold):
    low = np.maximum.accumulate(estimates - threshold * s, axis=1)
    high = np.minimum.accumulate(estimates + threshold * s, axis=1)
    agrees = (low <= estimates) & (estimates <= high)
    return np.cumprod(agrees, axis=1).sum(axis=1) - 1  # The last j before a failure.


# %% jupyter={"source_hidden": true}
# Plot the method at work on the sample with the median error, and check it by a loop.
estimates, s = runs[1][2]
threshold = np.sqrt(np.log(1600))
chosen = lepski(estimates, s, threshold)
for row, j in zip(estimates[:50], chosen):
    agrees = [all(abs(row[k] - row[:k]) <= threshold * s[:k]) for k in range(30)]
    assert j == [*agrees, False].index(False) - 1

typical = np.argsort(abs(estimates[np.arange(len(chosen)), chosen]))[len(chosen) // 2]
row, j = estimates[typical], chosen[typical]
ax = plt.gca()
ax.errorbar(widths, row, threshold * s, fmt="o", ms=3, lw=1, label="estimate ± λs")
ax.plot(widths[: j + 1], np.full(j + 1, row[j]), color="C1", linewidth=1)
ax.plot(widths[j], row[j], "o", color="C1", ms=8, label="Lepski's choice")
ax.axhline(0, label="truth", **TRUTH)
ax.set(xscale="log", xlabel="h", ylabel="estimate of m(½)")
ax.set_xticks([0.02, 0.05, 0.1, 0.2, 0.4], ["0.02", "0.05", "0.1", "0.2", "0.4"])
ax.legend(loc="upper left", ncols=3)
plt.show()

# %% [markdown]
# **Figure 22.7.** Lepski's method on 1,600 observations from the kinked curve of Figure 22.3. Of our 2,000 samples, this one has the median error. The window widens until an estimate leaves an interval to its left, by which time some bias has crept in.
#
# > **Proposition 22.6 (Lepski's method).** Let each $\hat m_j$ be normal, and let $k$ be any index such that $\lvert\operatorname{bias}\hat m_j\rvert \le \lambda s_j/4$ for all $j \le k$. With probability at least $1 - Je^{-\lambda^2/32}$, the chosen estimate is within $\frac32\lambda s_k$ of $m(x)$.
#
# *Proof.* By (22.16), with at least that probability every $\hat m_j$ is within $\lambda s_j/4$ of its own mean. Suppose that this happens. For $j \le k$ the whole error is then at most $\lambda s_j/2$, so any two of these estimates satisfy (22.18), and the method gets at least as far as $k$. Wherever it stops, (22.18) keeps it within $\lambda s_k$ of $\hat m_k$, which is within $\lambda s_k/2$ of the truth. ∎
#
# The method thus competes with the best $k$, which it was never told. There is a cost, however, which we find heuristically. A false alarm, in which noise alone violates (22.18), leaves us with a very noisy estimate, so to keep the risk small its probability must fall like a power of $n$. That needs $\lambda^2 \propto \log n$. With bandwidths in geometric progression, the best $k$ then has an $h$ at which $L^2h^{2\beta}$ is of the order of $\sigma^2\log n/(nh)$, and we arrive at the rate (22.17) again. We test it on our earlier simulations, with $\lambda^2 = \log n$. The proof's constants would ask for a much larger threshold. The degree must be chosen in advance, and a local line serves for every $\beta \le 2$. It is what both of these simulations used, since in a symmetric window its weights are those of a local mean.


# %%
def lepski_risk(n, estimates, s):
    chosen = lepski(estimates, s, np.sqrt(np.log(n)))
    return np.mean(estimates[np.arange(len(chosen)), chosen] ** 2)


adaptive = {
    beta: np.array([lepski_risk(n, *run) for n, run in zip(sizes, runs[beta])])
    for beta in [1, 2]
}

# %% jupyter={"source_hidden": true}
# Tabulate the risk over that of the best h, and its slope against n / log n.
price = pd.DataFrame(
    {f"β = {beta}": risk / least_risk[beta] for beta, risk in adaptive.items()},
    index=[f"risk ratio at n = {n}" for n in sizes],
)
slopes = [log_slope(sizes / np.log(sizes), risk) for risk in adaptive.values()]
assert np.allclose(slopes, [-2 / 3, -4 / 5], rtol=0, atol=0.08)
assert (price.iloc[-1] > price.iloc[0]).all() and (price > 2).all(axis=None)
assert np.allclose(*(weights(design(400), 0.5, 0.101, p) for p in [0, 1]))
price.loc["slope against n / log n"] = slopes
price.round(2)

# %% [markdown]
# The ratios compare Lepski's risk with that of the best fixed bandwidth, in Figure 22.3. One rule, told nothing about $\beta$, follows each curve's own rate: on logarithmic axes, its risk against $n/\log n$ has slopes a little short of $-2/3$ and $-4/5$ at these sample sizes. But it pays for its ignorance with several times the risk, by a ratio that grows with $n$.
#
# At a point the logarithm is unavoidable. An estimator that attains the minimax rate on a smoother class must lose a logarithmic factor on a rougher one, as Problem 22.8 shows. For the integrated squared error, in contrast, there are estimators that adapt with no loss of rate.
#
# ## Honest intervals cannot adapt
#
# If the estimate can adapt, we might hope for a confidence interval that does too, by being short whenever the curve happens to be smooth. An interval is **honest** over a class if it has its stated coverage at *every* curve in the class. We state the answer without proof; Problem 22.7 leads you through one.
#
# > **Theorem 22.7 (No adaptive intervals).** In model (22.1), let $\alpha < \frac12$, and let an interval cover $m(x)$ with probability at least $1 - \alpha$ at every $m$ in $\mathcal H(\beta, L)$. For large $n$, its expected length is at least $c'r_n$ even when $m = 0$, where $c' > 0$ depends only on $\alpha$ and $\beta$.
#
# Figure 22.4 shows why. Data from the perfectly smooth $m_0$ could well have come from $m_1$, so an honest interval must usually reach both. A band that is honest for the whole curve is honest at each point, and cannot escape either. The data can show that a curve is rough, but they can never establish that it is smooth.
#
# Every band therefore rests on an assumption that the data cannot confirm. Chapter 14's correction for bias assumes more derivatives than the estimate uses. The alternative is to state $L$ openly, and allow for the worst bias. When $\lvert m''\rvert \le L$, Taylor's remainder after a line is at most $\frac12L(t - x)^2$, so for the weights of a local line, on any fixed design, this is an honest 95% interval:
#
# $$
# \hat m(x) \pm (b + 1.96\,s), \qquad b = \frac L2\sum_i\lvert W_i\rvert(X_i - x)^2. \tag{22.19}
# $$
#
# ## Back to the crash
#
# The times are unequally spaced, but neither (22.14) nor (22.19) needs them to be equal. We do assume independent normal noise, with one variance around the trough. We estimate it from the residuals of a cubic, fitted to the readings within 5 ms.

# %%
near = abs(times - 21) <= 5
trend = np.polynomial.Polynomial.fit(times[near], accel[near], 3)
sigma = np.std(accel[near] - trend(times[near]), ddof=4)
print(f"σ is about {sigma:.0f} g, from {near.sum()} readings")


# %% [markdown]
# The spline in Figure 22.1 has a second derivative of up to 7 g/ms². Smoothing flattens a curve, so we try $L = 10$ and two larger values. For the lower bound, a bump and its negative are both in the class, which doubles $\Delta$. For the interval we take the $h$ that makes it shortest, a choice that depends on the responses only through $\sigma$.


# %%
def lower_bound(h, L):
    difference, gap = 2 * bump(times, 21, h, L), 2 * bump(21, 21, h, L)
    return np.sqrt(gap**2 / 4 * stats.norm.cdf(-separation(difference, sigma) / 2))


def local_line(h, L):
    W = weights(times, 21, h, 1)
    b, s = L / 2 * abs(W) @ (times - 21) ** 2, sigma * np.sqrt(W @ W)
    return {"estimate": W @ accel, "±": b + 1.96 * s, "RMSE at most": np.hypot(b, s)}


# %% jupyter={"source_hidden": true}
# Tabulate the shortest interval and the greatest lower bound, for three values of L.
def summary(L):
    hs = np.arange(0.9, 5, 0.2)  # These fall between the recorded times.
    best = min((local_line(h, L) for h in hs), key=lambda line: line["±"])
    return best | {"minimax RMSE at least": max(lower_bound(h, L) for h in hs)}


crash = pd.DataFrame({f"L = {L}": summary(L) for L in [10, 20, 40]}).T
crash.round(1)

# %% jupyter={"source_hidden": true}
# Check σ and the depth by other methods, and the coverage at the most curved truth.
spline, first = fits["spline, 12 df"], crash.iloc[0]
assert abs(np.std((accel - spline(times))[near], ddof=3) / sigma - 1) < 0.15
ties = pd.Series(accel[near]).groupby(times[near])
pooled = (ties.var() * (ties.size() - 1)).sum() / (ties.size() - 1).sum()
assert round(np.sqrt(pooled)) == 26
assert round(abs(np.diff(spline(np.arange(16, 26, 0.1)), 2)).max() / 0.01) == 7
depths = np.array([fit(21) for fit in fits.values()])
assert round(np.ptp(depths)) == 17
assert (abs(depths - first["estimate"]) < first["±"]).all()
assert round(first["RMSE at most"] / first["minimax RMSE at least"], 1) == 2.4
assert (crash["minimax RMSE at least"] < crash["RMSE at most"]).all()

Y = 5 * (times - 21) ** 2 + rng.normal(0, sigma, (4000, len(times)))
for h in [1.1, 2.1, 3.1]:
    errors = Y @ weights(times, 21, h, 1)
    assert np.mean(abs(errors) <= local_line(h, 10)["±"]) > 0.95

# %% [markdown]
# The last two columns give root mean squared errors (RMSE), in g. With $L = 10$, a local line with the rectangular kernel guarantees an RMSE of about 9.1, and no method can guarantee less than about 3.8. Our hoped-for accuracy of 1 g is out of reach: a new method could improve on the local line's guarantee by a factor of 2.4 at most.
#
# The honest interval is $-114 \pm 20$ g, and it contains all three estimates of Figure 22.1. Allowing four times the curvature widens it by about a third. All these figures treat $\sigma$ as known. It comes from only 41 readings, and the spread among those taken at equal times suggests 26 g instead. A larger $\sigma$ would widen the intervals and raise the lower bounds.
#
# ## What to remember
#
# - The minimax risk is the least worst-case risk over a class of curves. Over a Hölder class with smoothness $\beta$, it falls like $n^{-2\beta/(2\beta + 1)}$ at a point.
# - A local polynomial, which acts as a higher-order kernel, attains that rate. Nothing beats it, because a bump of width $h_n$ cannot be reliably detected.
# - The estimate is asymptotically normal about its own mean when the window holds many observations.
# - Controlling the uniform error replaces $n$ by $n/\log n$. So does adapting to an unknown $\beta$ at a point.
# - An honest interval is as long as the roughest curves in its class require, however smooth the data look.
#
# On [the exercise sheet](../exercises/22_limits_of_estimation/22_limits_of_estimation.ipynb) you trap a minimax risk between two numbers, and shorten the honest interval.
#
# This is the end of the course. [Chapter 0](00_why_nonparametric.ipynb) measured the price of doing without a parametric model, and we now know that no ingenuity can remove it. It can be lowered only by knowing more about the curve: that it is smoother, or additive, or partly linear. When you report an estimate, say which such assumptions you made, and show how far the conclusion depends on them.
#
# ## Problems
#
# Unless a problem says otherwise, model (22.1) holds.
#
# **Problem 22.1.** (a) With $u = t - \frac12$, find the greatest $\beta$ for which each of $\lvert u\rvert^{1/2}$, $\lvert u\rvert$ and $u\lvert u\rvert$ lies in a Hölder class, and the least $L$ for that $\beta$. (b) By what factor must $n$ grow to halve $r_n$, when $\beta = \frac12$, 1, 2 and 4? What is the limit as $\beta \to \infty$?
#
# **Problem 22.2.** (a) Find the kernel (22.6) for $p = 2$, and its order. (b) Show that $\int K^2 = K(0)$ for every $p$. At a given $h$, how much more variable is a local quadratic than a local line? (c) Prove that a kernel of order greater than 2 must take negative values.
#
# **Problem 22.3.** Suppose that $m$ is known to be constant. Apply Lemma 22.3 to two constants, and choose their difference to make the bound greatest. You will need a short numerical search. Compare the result with the risk of the sample mean.
#
# **Problem 22.4.** Let $X_1, \dots, X_n$ be independent, with a density $f$ in $\mathcal H(\beta, L)$ that is at most $F$. Let $K$ be bounded, zero outside $[-1, 1]$, and of order at least $\ell + 1$. Show that the kernel density estimator attains the rate $n^{-2\beta/(2\beta + 1)}$ at each point.
#
# **Problem 22.5.** Find a lower bound on the minimax rate for (a) the slope $m'(x)$, when $\beta > 1$, by moving the bump off centre; (b) $m(x)$ in $d$ dimensions, with the $n$ points on a regular grid in the unit cube. In (b), assume that $Lh^\beta g\{(t - x)/h\}$ is in the class for some bounded $g$ that is positive at 0 and vanishes outside $[-1, 1]^d$.
#
# **Problem 22.6.** (a) For any two positive densities, prove that $\int\min(f_0, f_1) \ge \frac12e^{-\text{KL}}$. Write $f_0f_1$ as the smaller density times the larger, and apply the Cauchy–Schwarz inequality, $(\int ab)^2 \le \int a^2\int b^2$, to $\int(f_0f_1)^{1/2}$. Then use Jensen's inequality, $\operatorname{E}e^V \ge e^{\operatorname{E}V}$. Sums may replace the integrals. (b) Let the $Y_i$ be independent and binary, with $P(Y_i = 1) = m(i/n)$. Show that the minimax risk is again at least a multiple of $n^{-2\beta/(2\beta + 1)}$. Start from $m_0 = \frac12$, and use $\log u \le u - 1$.
#
# **Problem 22.7.** (a) Deduce from Lemma 22.2 that $P_1(G) - P_0(G) \le 2\Phi(D/2) - 1$ for every event $G$. (b) Use this to prove Theorem 22.7.
#
# **Problem 22.8.** (a) A normal variable has $\operatorname{E}e^V = \exp(\operatorname{E}V + \frac12\operatorname{Var}V)$. Show that $\operatorname{E}_0e^{2\Lambda} = e^{D^2}$, and hence that $P_1(G)^2 \le e^{D^2}P_0(G)$ for every event $G$. (b) Suppose that an estimator's risk at $m = 0$ is at most $n^{-q}r_n^2$, for some $q > 0$. Show that for large $n$ its worst-case risk over $\mathcal H(\beta, L)$ is at least a multiple of (22.17). Widen the bump until $D^2$ may reach $\frac12q\log n$. (c) Why does this apply to any estimator that attains the minimax rate on a smoother class?
#
# ## Further reading
#
# The reduction of estimation to testing is due to Le Cam (1973). Stone (1980) established the optimal rates at a point, and Stone (1982) those for the whole curve. Bickel and Rosenblatt (1973) studied the greatest deviation of a kernel density estimate. Lepski's method and the logarithmic cost of adaptation are in Lepskii (1990), and Brown and Low (1996) derive that cost from an inequality like that of Problem 22.8. Low (1997) proved that honest intervals cannot adapt. Armstrong and Kolesár (2020) turn intervals such as (22.19) into a practical method.
#
# Tsybakov (2009) is the natural next book, with lower bounds that use many curves in place of two. Giné and Nickl (2016) treat adaptation and confidence sets at a more advanced level. Full references are in the [bibliography](../docs/bibliography.md).
