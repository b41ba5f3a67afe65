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
# # 6. Adaptive estimates and boundaries
#
# How was pay distributed in the United States in 1976, and did the best paid form groups of their own? We smooth the hourly wages of 526 workers, first with the Sheather–Jones bandwidth of [chapter 5](05_cross_validation.ipynb), and then with one five times as large.

# %%
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import integrate, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, rug, running_example, setup

setup()
wages = npt.datasets.wage1().wage.rename("wage (dollars an hour)")

# %% jupyter={"source_hidden": true}
# Plot the estimate at the two bandwidths.
bandwidths = npt.select_bandwidth(wages, "sj") * np.array([1, 5])
for ax, h in zip(panels(f"h = {h:.2f}" for h in bandwidths), bandwidths):
    npt.kde(wages, h).plot(ax)
    rug(wages, ax).set_xlim(-3, 27)
plt.show()
assert wages.between(2.75, 3.5).sum() > 100

# %% [markdown]
# **Figure 6.1.** Two kernel estimates of the density of wages. The bandwidth that resolves the steep rise near 3 dollars leaves the tail full of bumps.
#
# The left curve shows a cliff just below 3 dollars, with over a hundred workers crowded along its top. Some of its bumps above 14 dollars are one person. The right curve has smoothed away the bumps and the cliff with them, and gives some probability to negative wages. A better selector will not help, because the two ends of the data want different bandwidths.
#
# By the end of this chapter you will be able to
#
# - let the bandwidth vary in the two classical ways, and say which of them gives a density;
# - explain Abramson's square-root law, and measure what it gains;
# - correct the bias at the edge of a density's support.
#
# You need the kernel estimate as data plus noise from [chapter 3](03_kernel_density.ipynb), its bias and variance from [chapter 4](04_mise.ipynb), leaving one out from chapter 5, and integration by parts. Allow about two hours, and as long again for the problems.
#
# ## One bandwidth is not enough
#
# To see the trouble against a known truth, we draw 100 values from a textbook model of pay: the **lognormal** distribution of $e^Z$, where $Z$ is standard normal.

# %%
rng = np.random.default_rng(6)
lognormal = stats.lognorm(1)
skewed = rng.lognormal(size=100)
grid = np.linspace(-2, 10, 1201)


# %% jupyter={"source_hidden": true}
# Plot two fixed-bandwidth estimates against the truth.
def against_truth(ax):
    """Add the lognormal density and our draws from it."""
    ax.plot(grid, lognormal.pdf(grid), **TRUTH)
    return rug(skewed, ax).set(xlim=(-2, 10), xlabel="x", ylabel="density")


for ax, h in zip(panels(["h = 0.15", "h = 0.8"]), [0.15, 0.8]):
    against_truth(npt.kde(skewed, h).plot(ax))
plt.show()

# %% [markdown]
# **Figure 6.2.** Estimates of the lognormal density (dashed). The small bandwidth reaches most of the way up the peak but leaves bumps in the tail. The large one smooths the tail and halves the peak.
#
# Chapter 4 says why. At a single point $x$, the mean squared error is about $\tfrac14h^4\kappa_2^2f''(x)^2 + \kappa_1f(x)/(nh)$. Setting its derivative in $h$ to zero gives the best bandwidth *for that point*:
#
# $$
# h^*(x) = \left\{\frac{\kappa_1\,f(x)}{\kappa_2^2\,f''(x)^2\,n}\right\}^{1/5}. \tag{6.1}
# $$
#
# It is small on a sharp peak and large on a gentle tail. Stretch a hill to twice its width and half its height: $f$ is divided by 2 and $f''$ by 8, so $h^*$ is multiplied by $(64/2)^{1/5} = 2$. The running example has just such a pair of hills.

# %%
truth, sample = running_example()
summits = np.array([-2, 4])
kappa1 = npt.KERNELS["gaussian"].kappa1  # And κ₂ = 1.
best = (kappa1 * truth(summits) / (truth.second_derivative(summits) ** 2 * 100)) ** 0.2
print(f"best h at the wide summit {best[0]:.2f}, at the narrow one {best[1]:.2f}")


# %% [markdown]
# Formula (6.1) is a poor recipe, though. It needs $f''$ at every point, which is harder to estimate than $f$, and it is infinite wherever $f''$ changes sign. Both methods in this chapter follow a cruder principle: *smooth more where the data are sparse*.
#
# ## Nearest neighbours
#
# The [naive estimator](02_naive_estimator.ipynb) fixes the width of a window and counts the observations inside. Turn that round: fix the count at $k$, and measure the width. Let $d_k(x)$ be the distance from $x$ to the $k$th nearest observation. The window $x \pm d_k(x)$ holds a share $k/n$ of the data, and share divided by width is the **nearest-neighbour estimate**,
#
# $$
# \hat f(x) = \frac{k}{2n\,d_k(x)}. \tag{6.2}
# $$
#
# This is the naive estimate with $h = d_k(x)$. Any other kernel can take the place of the box:
#
# $$
# \hat f(x) = \frac{1}{n\,d_k(x)}\sum_{i=1}^n K\!\left(\frac{X_i - x}{d_k(x)}\right). \tag{6.3}
# $$
#
# An estimator whose bandwidth depends on the point $x$ is called a **balloon estimator**. In code, we make chapter 3's table of distances, sort each column, and read off row $k$.


# %%
def distance(x, data, k):
    return np.sort(np.abs(data[:, None] - x), axis=0)[k - 1]


def knn(x, data, k):
    return k / (2 * len(data) * distance(x, data, k))


def knn_kernel(x, data, k, K=stats.norm.pdf):
    d = distance(x, data, k)
    return K((data[:, None] - x) / d).mean(axis=0) / d


# %% [markdown]
# The package has both, as `knn_density`.

# %%
plain = npt.knn_density(skewed, k=15)
smooth = npt.knn_density(skewed, k=15, kernel="gaussian")

# %% jupyter={"source_hidden": true}
# Check our functions against the package, and plot the window and the estimates.
assert np.allclose(knn(grid, skewed, 15), plain(grid))
assert np.allclose(knn_kernel(grid, skewed, 15), smooth(grid))

titles = ["The window, k = 15", "Plain (6.2)", "Gaussian kernel (6.3)"]
window, *others = panels(titles, share="x")
window.plot(grid, plain.distance(grid), color="C1")
window.set(xlabel="x", ylabel="$d_k(x)$", ylim=(0, 4.2))
for ax, f_hat in zip(others, [plain, smooth]):
    ax.plot(grid, f_hat(grid), linewidth=1.1)
    against_truth(ax)
    ax.set(xlim=(-2, 7), ylim=(-0.04, 1))
plt.show()

# %% [markdown]
# **Figure 6.3.** The distance to the 15th nearest of the 100 lognormal draws, and the two nearest-neighbour estimates built on it. They are jagged at the peak, and positive where there are no data.
#
# The window is narrow at the peak and wide in the tail, as we wished, but we have two new faults. The first is kinks. As $x$ moves, its $k$th neighbour is either approaching or receding, so $d_k$ is a zigzag whose slope is always $+1$ or $-1$. A smooth kernel cannot remove the corners, since they are in the bandwidth. The second is in the tails: however far out we go, the window stretches until it holds $k$ observations.
#
# > **Proposition 6.1 (Infinite area).** For any data and any $k \le n$, the nearest-neighbour estimate (6.2) has an infinite integral.
#
# *Proof.* To the right of all the data, $d_k(x) = x - c$, where $c$ is the $k$th largest observation. Integrate from any point $b$ out there to $L$, and let $L \to \infty$:
#
# $$
# \int_b^L \hat f(x)\,dx = \frac{k}{2n}\int_b^L\frac{dx}{x - c} = \frac{k}{2n}\log\frac{L - c}{b - c} \to \infty. \tag{6.4}
# $$
#
# So the right tail alone has an infinite area. ∎
#
# No constant can rescale such an estimate into a density. Each tenfold increase in $L$ should add about $(k/2n)\log 10$ to each tail, or 0.345 to the two together.

# %% jupyter={"source_hidden": true}
# Tabulate the area of each estimate between −L and L.
areas = {}
for L in [10, 100, 1000, 10_000]:
    x = np.sinh(np.linspace(-1, 1, 20_001) * np.arcsinh(L))  # Finest near 0.
    areas[L] = [np.trapezoid(f_hat(x), x) for f_hat in (plain, smooth)]

assert np.isclose(areas[10_000][0] - areas[1000][0], 0.15 * np.log(10), rtol=0.01)
table = pd.DataFrame(areas, index=["plain", "Gaussian kernel"])
table.rename_axis(columns="area within ±").round(2)

# %% [markdown]
# It does. The Gaussian version is worse still: from far away every observation is about one bandwidth off, so all $n$ of them count, and each tail is $\varphi(1)/\lvert x\rvert = 0.24/\lvert x\rvert$ in place of $0.075/\lvert x\rvert$.
#
# ### Counting the neighbour on the edge
#
# Formula (6.2) looks unbiased where $f$ is flat, as the naive estimate is. To see that it is not, let $U$ be the probability that a new observation falls within $d_k(x)$ of $x$. This is random, because the window depends on the sample.
#
# > **Proposition 6.2 (The window's probability).** For $n$ independent draws from any density, $U$ has the Beta density $u^{k-1}(1 - u)^{n-k}/B(k, n - k + 1)$ on $[0, 1]$, where $B(a, b) = (a-1)!\,(b-1)!/(a + b - 1)!$. If $f$ is uniform on an interval centred at $x$, and $k \ge 2$, then (6.2) has mean $kf(x)/(k - 1)$.
#
# *Proof.* Let $G(r) = P(\lvert X - x\rvert \le r)$ be the distribution function of an observation's distance from $x$, so that $U = G(d_k(x))$. A continuous variable put through its own distribution function is uniform on $[0, 1]$. The $n$ numbers $G(\lvert X_i - x\rvert)$ are therefore independent uniforms, and $U$ is the $k$th smallest. For it to fall at $u$, exactly $k - 1$ of the others must lie below $u$, each with chance $u$, and $n - k$ above, each with chance $1 - u$. That gives the Beta density, in which $B$ makes the area 1.
#
# If $f$ is flat across the window, its probability is its width times its height, $U = 2d_k(x)f(x)$. Then
#
# $$
# \begin{aligned}
# \operatorname{E}\hat f(x) &= \frac{k f(x)}{n}\operatorname{E}\frac1U && \text{put } 2d_k = U/f \text{ in (6.2)} \\
# &= \frac{k f(x)}{n}\,\frac{B(k - 1, n - k + 1)}{B(k, n - k + 1)} && 1/u \text{ lowers the power of } u \\
# &= \frac{k f(x)}{n}\,\frac{n}{k - 1} = \frac{k}{k - 1}\,f(x) && \text{cancel the factorials.}
# \end{aligned} \tag{6.5}
# $$
#
# That is the second claim. ∎
#
# Any continuous density is nearly flat across a small window, so we expect the same factor whenever $k/n$ is small. We test it where $f(x) = 1$.

# %%
ks = np.array([3, 5, 10, 20])
uniforms = rng.random((100, 20_000))  # A sample in each column.
heights = ks / (2 * 100 * np.sort(np.abs(uniforms - 0.5), axis=0)[ks - 1].T)
rows = {"mean estimate": heights.mean(axis=0), "k / (k − 1)": ks / (ks - 1)}
pd.DataFrame(rows, index=pd.Index(ks, name="k")).T.round(2)

# %% jupyter={"source_hidden": true}
# Check (6.5), and that the tied wages defeat the estimate at 3 dollars.
assert np.all(np.abs(heights.mean(axis=0) - ks / (ks - 1)) < 4 * stats.sem(heights))
assert distance(3, wages.to_numpy(), 34) == 0 < distance(3, wages.to_numpy(), 35)

# %% [markdown]
# With five neighbours the estimate is a quarter too high, however large $n$ is. The window stops the moment it touches an observation, so only the $k - 1$ strictly inside are evidence of crowding. Some books therefore put $k - 1$ in (6.2). The package keeps $k$, so multiply by $(k-1)/k$ when $k$ is small.
#
# Ties are a further hazard. Thirty-four workers earn exactly 3 dollars, so $d_k(3) = 0$ for every $k$ up to 34, and (6.2) is infinite there. Nearest neighbours are handy for comparing densities at a few points, as a classifier does, but to draw a whole distribution we need something better.
#
# ## A bandwidth for each observation
#
# The area went wrong because a bump changed its width as we walked along it. In a **sample-point estimator** the bandwidth belongs to the *observation* instead. Each $X_i$ gets an ordinary bump, narrow if it stands in a crowd and wide if it stands alone.
#
# To know who stands in a crowd we need the density, so we work in two stages. First make a rough **pilot estimate** $\tilde f$, such as the fixed-bandwidth one, and from it give each observation a **local bandwidth factor**
#
# $$
# \lambda_i = \left\{\frac{\tilde f(X_i)}{g}\right\}^{-\alpha},
# \qquad\text{where}\qquad \log g = \frac1n\sum_{i=1}^n\log\tilde f(X_i). \tag{6.6}
# $$
#
# Then give observation $i$ the bandwidth $h\lambda_i$. The result is the **adaptive kernel estimate**,
#
# $$
# \hat f(x) = \frac1n\sum_{i=1}^n K_{h\lambda_i}(X_i - x)
# = \frac1n\sum_{i=1}^n \frac{1}{h\lambda_i}K\!\left(\frac{X_i - x}{h\lambda_i}\right). \tag{6.7}
# $$
#
# The **sensitivity parameter** $\alpha$, between 0 and 1, says how strongly the widths respond to the pilot. At $\alpha = 0$ every factor is 1, and we have the fixed estimate again. Dividing by $g$, the geometric mean of the pilot's heights, frees the factors of units and makes their own geometric mean 1, so that $h$ is still the typical bandwidth.


# %%
def bumps(x, data, widths):
    """A column for each observation: its Gaussian bump, of its own width."""
    v = np.subtract.outer(x, data) / widths
    return np.exp(-(v**2) / 2) / (np.sqrt(2 * np.pi) * widths)


# %%
def adaptive(data, h, alpha=0.5, pilot=None):
    heights = pilot(data) if pilot else bumps(data, data, h).mean(axis=1)
    factors = (heights / np.exp(np.log(heights).mean())) ** -alpha
    return lambda x: bumps(x, data, h * factors).mean(axis=-1)


# %% [markdown]
# The package's version keeps the factors for us to inspect.

# %%
f_hat = npt.adaptive_kde(skewed, bandwidth=0.25)
print(f"factors from {f_hat.factors.min():.2f} to {f_hat.factors.max():.2f}")
print(f"area {integrate.quad(f_hat, -np.inf, np.inf)[0]:.6f}")

# %% jupyter={"source_hidden": true}
# Check our function against the package, and plot the bumps and their average.
assert np.allclose(adaptive(skewed, 0.25)(grid), f_hat(grid))
assert np.allclose(adaptive(skewed, 0.25, alpha=0)(grid), npt.kde(skewed, 0.25)(grid))

some = np.argsort(skewed)[[19, 59, 79, 89, 99]]
left, right = panels(["Five of the bumps", "The average of all 100"], share="x")
left.plot(grid, bumps(grid, skewed, 0.25 * f_hat.factors)[:, some], color="C1")
rug(skewed, left).set(xlabel="x", ylabel="density")
against_truth(f_hat.plot(right))
plt.show()


# %% [markdown]
# **Figure 6.4.** The adaptive estimate from the lognormal draws, with $h = 0.25$ and $\alpha = \frac12$. The bumps widen as the data thin, so their average has a sharp peak and a smooth tail.
#
# This estimate is a true density: every bump is non-negative and has area 1, whatever its width, so the same holds for their average. Nor has it any kinks, each bump being as smooth as $K$.
#
# The slider starts at $\alpha = \frac12$, with the fixed estimate for comparison. Before you move it, predict what happens at $\alpha = 1$. Will the peak rise or fall? Will the left tail get lighter or heavier?


# %% jupyter={"source_hidden": true}
# A slider for α, with the density on a linear and a logarithmic axis.
def draw(alpha=0.5):
    estimate, fixed = npt.adaptive_kde(skewed, 0.25, alpha=alpha), npt.kde(skewed, 0.25)
    leak = f"P(X < 0) = {estimate.cdf(0):.3f}, against {fixed.cdf(0):.3f}"
    left, right = panels([leak, "The same, on a logarithmic axis"], share="x")
    for ax in (left, right):
        ax.plot(grid, fixed(grid), color="C1", linewidth=1, label="fixed, α = 0")
        ax.plot(grid, estimate(grid), color="C0", label=f"adaptive, α = {alpha:.1f}")
        against_truth(ax)
    left.set_ylim(-0.04, 0.8)
    left.legend(loc="upper right")
    right.set(yscale="log", ylim=(1e-4, 1))
    right.set_yticks([1e-4, 0.01, 1], ["0.0001", "0.01", "1"])
    right.minorticks_off()


explore(draw, alpha=np.linspace(0, 1, 11))

# %% [markdown]
# **Figure 6.5.** Adaptive and fixed estimates of the lognormal density (dashed), both with $h = 0.25$. At $\alpha = \frac12$, adapting raises the peak and fills the deep troughs in the tail.
#
# <details><summary>Answer</summary>
#
# The peak rises all the way, from 0.51 at $\alpha = 0$ to 0.65 at $\alpha = 1$. Factors with a geometric mean of 1 cannot grow in the tail without shrinking in the crowd. The probability below zero comes mostly from the crowd, so it falls. But the far left tail gets heavier: at $\alpha = 1$ the widest bumps reach right across the peak, and show at the bottom left of the logarithmic panel.
#
# </details>
#
# ### Why a square root?
#
# The usual choice, $\alpha = \tfrac12$, is **Abramson's square-root law**. To see what is special about it, suppose that the pilot is perfect, so that an observation at $y$ gets the factor $\lambda(y) = \{f(y)/g\}^{-\alpha}$, with $g$ a constant. As in (3.3), a draw from the estimate is an observation plus noise. Hence $\operatorname{E}\hat f$ is the density of $X + h\lambda(X)V$, with $V$ drawn from $K$, and the bias is what that noise does to $f$.
#
# Start with a heuristic argument, and the simplest noise. Let probability sit on points $\delta$ apart, and let each point $y$ pass a share $p(y)$ of what it holds to each of its two neighbours. The point $x$ gains from both sides and loses to both, a net change of
#
# $$
# (pf)(x - \delta) + (pf)(x + \delta) - 2(pf)(x) \approx \delta^2(pf)''(x).
# $$
#
# This noise has variance $2p\delta^2$, where ours has $h^2\lambda^2\kappa_2$. Equating the two gives $\delta^2p = \frac12h^2\kappa_2\lambda^2$, and suggests that
#
# $$
# \operatorname{bias}\hat f(x) \approx \tfrac12h^2\kappa_2\,(\lambda^2f)''(x),
# \qquad \lambda^2f = g^{2\alpha}f^{1 - 2\alpha}. \tag{6.8}
# $$
#
# With $\alpha = 0$ this is chapter 4's bias. With $\alpha = \tfrac12$, $\lambda^2f$ is a constant, and *the $h^2$ term vanishes, whatever the shape of $f$*. A peak holds more probability than its surroundings but passes on a smaller share, so every point receives as much as it gives.
#
# Chapter 4's proof is awkward here, since the substitution $v = (y - x)/\{h\lambda(y)\}$ cannot be solved for $y$. It is easier to find the *average* bias near $x$. Take a weight function $\psi$ shaped like a narrow kernel centred on $x$, which has a continuous second derivative and is exactly zero outside an interval. Such a $\psi$ is called a **test function**. Just as a histogram's bar averages a density over a bin, $\int\psi q$ averages a density $q$ over that interval. It is also the expectation of $\psi(Y)$ when $Y$ has density $q$, which we can calculate without knowing a formula for $q$.
#
# > **Theorem 6.3 (Bias of the adaptive estimate).** Let $K$ be a symmetric density with finite variance $\kappa_2$, and let $\lambda_i = \lambda(X_i)$ for a fixed, positive, bounded function $\lambda$. Let $\psi$ be a test function on an interval where $(\lambda^2f)''$ is continuous. As $h \to 0$,
# > $\int\psi\operatorname{bias}\hat f = \frac12h^2\kappa_2\int\psi\,(\lambda^2f)'' + o(h^2)$.
#
# *Proof.* There are four steps.
#
# **Step 1: write the average as an expectation.** Since $\operatorname{E}\hat f$ is the density of $X + h\lambda V$, and $f$ that of $X$,
#
# $$
# \int\psi\operatorname{bias}\hat f = \operatorname{E}\{\psi(X + h\lambda V) - \psi(X)\}.
# $$
#
# **Step 2: expand $\psi$,** where chapter 4 expanded $f$. By Taylor's theorem the braces hold $h\lambda V\psi'(X) + \frac12h^2\lambda^2V^2\psi''(X)$ and a remainder. As $\lambda$ and $\psi''$ are bounded, the remainder's mean is $o(h^2)$, by the argument for Theorem 4.1.
#
# **Step 3: take expectations.** The noise $V$ is independent of $X$, with mean 0 and variance $\kappa_2$. The first term drops out, leaving $\frac12h^2\kappa_2\int\psi''\lambda^2f$.
#
# **Step 4: move the derivatives off $\psi$.** Integrate by parts twice. Nothing comes from the ends, where $\psi$ and $\psi'$ are zero, so
#
# $$
# \int\psi''\,\lambda^2f = -\int\psi'\,(\lambda^2f)' = \int\psi\,(\lambda^2f)''.
# $$
#
# Putting this into step 3 proves the theorem. ∎
#
# Thus (6.8) is right on average over any interval, however short. That it holds at each point needs further conditions, and we only quote it (Abramson 1982). We can check it at the peak of a standard normal, capping the factors at 5 to keep them bounded. With $g = \varphi(0)$, it predicts a bias of $(\alpha - \tfrac12)h^2\varphi(0)$.


# %%
def scaled_bias(alpha, h=0.05):
    y, peak = np.linspace(-6, 6, 12_001), stats.norm.pdf(0)
    factors = np.minimum((stats.norm.pdf(y) / peak) ** -alpha, 5)
    mean = np.trapezoid(bumps(0, y, h * factors) * stats.norm.pdf(y), y)
    return (mean - peak) / (h**2 * peak)


# %% jupyter={"source_hidden": true}
# Tabulate the bias at the peak, and check it against (6.8).
alphas = pd.Index([0, 0.25, 0.5, 0.75, 1], name="α")
biases = alphas.map(scaled_bias)
assert np.allclose(biases, alphas - 0.5, atol=0.02)
pd.DataFrame({"bias / (h²φ(0))": biases}, index=alphas).T.round(2) + 0

# %% [markdown]
# A fixed bandwidth flattens the peak, $\alpha = 1$ exaggerates it, and the square root leaves it alone.
#
# ### The widest bump
#
# The theorem needs bounded factors, and (6.6) does not supply them. An isolated observation's pilot height is just its own bump, $K(0)/(nh)$, so at $\alpha = \frac12$ its bandwidth is $h\sqrt{gnh/K(0)}$. With $h \propto n^{-1/5}$, that *grows* like $n^{1/5}$. Normal samples show it.

# %%
widest = {}
for n in [100, 1000, 10_000, 100_000]:
    fits = [npt.adaptive_kde(rng.normal(size=n), 1.06 * n**-0.2) for _ in range(5)]
    widest[n] = np.median([f.bandwidth * f.factors.max() for f in fits])
    print(f"n = {n:6}:  h = {fits[0].bandwidth:.2f},  widest bump {widest[n]:.1f}")

# %% jupyter={"source_hidden": true}
# Check the growth, and the limit that a bump's own height sets.
assert widest[100_000] > 2 * widest[100]
for f in fits:
    g = stats.gmean(f.pilot(f.x))
    assert f.factors.max() < 1.01 * np.sqrt(g * n * f.bandwidth / stats.norm.pdf(0))

# %% [markdown]
# In the largest samples, the widest bump has several times the standard deviation of the data. It carries only $1/n$ of the probability, which a plot hardly shows, but it spreads that over the whole range. The bias at $x$ then depends on the remote tails, and the $O(h^4)$ that (6.8) suggests can fail (Terrell and Scott 1992). Proofs therefore cap the factors. Our function and the package follow (6.6) with no cap, so do not read the probability of extreme values off either.
#
# With that caution, we can keep chapter 3's promise, and give the running example's two hills different bandwidths.

# %%
fixed, f_hat = npt.kde(sample, 0.6), npt.adaptive_kde(sample, 0.8)
widths = f_hat.bandwidth * f_hat.factors
print(f"median on the wide hill   {np.median(widths[sample < 1.5]):.2f}")
print(f"median on the narrow hill {np.median(widths[sample > 1.5]):.2f}")

# %% jupyter={"source_hidden": true}
# Plot each observation's bandwidth, and the two estimates.
left, right = panels(["Each observation's bandwidth", "The estimates"], share="x")
left.plot(sample, widths, "o", markersize=3)
left.axhline(0.6, color="C1", linewidth=1)
left.set(xlabel="x", ylabel="bandwidth", ylim=(0, None), xlim=(-9, 9))
fixed.plot(right, color="C1", linewidth=1, label="fixed, h = 0.6")
truth.plot(f_hat.plot(right, color="C0", label="adaptive, h = 0.8"))
rug(sample, right).legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 6.6.** The running example, smoothed adaptively (blue) and with a fixed bandwidth (orange). The narrow hill keeps a bandwidth near 0.6, while the wide hill gets a larger one, which calms its ripples.
#
# The square root gives a hill of half the height about $\sqrt2$ times the bandwidth, less than the factor of 2 that (6.1) asked for at the summits. The narrow peak has risen. In this sample the fixed estimate happened to reach the truth already, so the adaptive one overshoots.
#
# ## What does adapting gain?
#
# We raised $h$ to 0.8 just now without saying why. A fair comparison gives each method its own best bandwidth, so we estimate the MISE over a range of $h$, from 100 samples of 100, for three densities. The third is number 4 of chapter 5's fifteen, the kurtotic density: a narrow spike on a broad base.

# %% jupyter={"source_hidden": true}
# Draw the samples, and choose the points over which to integrate.
kurtotic = npt.marron_wand(4)
fine = np.r_[-5:-1:0.1, -0.99:2:0.02, 2.1:20:0.1]  # Finest under the sharp peaks.
cases = {
    "running example": (truth.pdf, np.linspace(-12, 10, 221)),
    "lognormal": (lognormal.pdf, fine),
    "kurtotic": (kurtotic.pdf, fine),
}
samples = {
    "running example": [truth.sample(100, rng) for _ in range(100)],
    "lognormal": [rng.lognormal(size=100) for _ in range(100)],
    "kurtotic": [kurtotic.sample(100, rng) for _ in range(100)],
}


# %%
def mise(name, estimator, beyond=-np.inf):
    """1000 times the mean ISE of estimator(data), over x > beyond."""
    f, x = cases[name]  # The true density, and a grid.
    x = x[x > beyond]
    errors = np.array([estimator(data)(x) for data in samples[name]]) - f(x)
    return 1000 * np.trapezoid(errors**2, x).mean()


# %% jupyter={"source_hidden": true}
# Plot each method's MISE against h.
curves, sensitivity = {}, {"adaptive": 0.5, "fixed": 0}
for ax, name, middle in zip(panels(cases, share=False), cases, [0.7, 0.2, 0.1]):
    hs = middle * 2 ** np.linspace(-1, 1, 9)
    curves[name] = pd.DataFrame(index=hs)
    for label, a in sensitivity.items():
        curves[name][label] = [mise(name, partial(adaptive, h=h, alpha=a)) for h in hs]
    ax.semilogx(curves[name], label=list(sensitivity))
    ax.set(xlabel="h", ylabel="MISE × 1000", ylim=(0, None))
    ax.set_xticks(hs[::4], [f"{h:g}" for h in hs[::4]])
    ax.minorticks_off()
ax.legend(loc="lower right", handlelength=1)
plt.show()

# %% [markdown]
# **Figure 6.7.** The MISE of the adaptive and fixed estimates at $n = 100$. The adaptive estimate's minimum lies at a larger $h$ for all three densities, and is clearly lower for two.

# %% jupyter={"source_hidden": true}
# Tabulate the ratios, at the best bandwidths and at the package's defaults.
best_h = pd.DataFrame({name: curve.idxmin() for name, curve in curves.items()})
least = pd.DataFrame({name: curve.min() for name, curve in curves.items()})
by_default = [mise(name, npt.adaptive_kde) / mise(name, npt.kde) for name in cases]

ratios = least.loc["adaptive"] / least.loc["fixed"]
assert ratios["kurtotic"] < ratios["running example"] < min(1, ratios["lognormal"])
assert by_default[2] < by_default[0] < 1 and abs(by_default[1] - 1) < 0.1
rows = {
    "best h": best_h.loc["adaptive"] / best_h.loc["fixed"],
    "MISE, each at its best h": ratios,
    "MISE, each at its default h": by_default,
}
pd.DataFrame(rows).T.rename_axis(columns="adaptive ÷ fixed").round(2)

# %% [markdown]
# The gain is modest: about a quarter of the error on the spike, and a tenth or so on the running example. It also needs a larger $h$, by a factor of about 1.4. At the same small $h$ the adaptive estimate is *worse* than the fixed one, because it narrows the bumps just where most of the variance is.
#
# Chapter 5's selectors, which were designed for the fixed estimate, would therefore tend to undersmooth. The default of `adaptive_kde` allows for this. It takes the default `kde` as its pilot, and sets $h$ so that the *narrowest* bump, $h\min_i\lambda_i$, has the pilot's bandwidth. The reasoning is that a selector's choice is ruled by the sharpest peak, so the peak may keep that bandwidth while the rest is smoothed more. The table's last row shows that this keeps most or all of the gain. If you give a number or name a rule, that is $h$ itself.
#
# On the lognormal, MISE sees next to no gain, although our eyes saw a large one. Squared error is dominated by the places where the density is high, and there the steep rise from zero defeats both methods. Score the tail alone:

# %%
for label, alpha in {"fixed": 0, "adaptive": 0.5}.items():
    estimator = partial(adaptive, h=best_h["lognormal"][label], alpha=alpha)
    whole, tail = mise("lognormal", estimator), mise("lognormal", estimator, beyond=3)
    print(f"{label:8}  MISE × 1000: {whole:.1f} in all, {tail:.2f} beyond x = 3")


# %% [markdown]
# Adapting removes more than half of the error in the tail. That is a small part of the total, but to someone who studies high incomes it is the part that matters.
#
# ### How much does the pilot matter?
#
# We seem to have swapped one choice for several, since the pilot has a kernel and a bandwidth of its own. One is often advised to undersmooth it, so that it misses no detail, and chapter 5 might suggest cross-validating it. We try these and others, keeping the final $h$ at its best value. As a yardstick, we also hand the estimator the true density.


# %% jupyter={"source_hidden": true}
# Tabulate the MISE with six pilots.
def with_pilots(name):
    f, h = cases[name][0], best_h[name]["adaptive"]
    pilots = {
        "Gaussian, h": lambda data: None,
        "Epanechnikov, h": lambda data: npt.kde(data, h, "epanechnikov"),
        "undersmoothed, h / 2": lambda data: npt.kde(data, h / 2),
        "oversmoothed, 2h": lambda data: npt.kde(data, 2 * h),
        "cross-validated": lambda data: npt.kde(data, "lscv"),
        "the true density": lambda data: f,
    }
    return {
        label: mise(name, lambda data, p=p: adaptive(data, h, pilot=p(data)))
        for label, p in pilots.items()
    }


by_pilot = pd.DataFrame({name: with_pilots(name) for name in cases})
by_pilot /= by_pilot.iloc[0]
assert np.allclose(by_pilot.iloc[:-1], 1, atol=0.15)
by_pilot.rename_axis(columns="MISE ÷ the first row's").round(2)

# %% [markdown]
# The five pilots that we could really use are within 15% of the first. Neither undersmoothing nor cross-validation brings a reliable gain. The pilot matters little because it only sets widths, and through a square root: where it is 20% too high, a bump is 9% too narrow, but has the same centre and area. The true density does better because a real pilot shares the sample's accidents, and so sharpens a chance cluster as if it were a peak.
#
# ## Boundaries
#
# Wages, durations and prices cannot be negative, but no kernel knows that. If $f$ jumps at 0 from zero to a positive height, half of a window centred there covers ground where no observation can fall. Chapters 3 and 4 met the result as boundary bias. The simplest correction is **reflection**, which folds back the probability that has leaked below zero, by adding $\hat f(-x)$ to the fixed-bandwidth estimate $\hat f(x)$.
#
# > **Proposition 6.4 (Boundary bias).** Let $K$ be a symmetric density with finite variance. Let $f$ be zero below 0, and have a bounded, continuous derivative on $[0, \infty)$. As $h \to 0$, $\operatorname{E}\hat f(0) \to \frac12f(0)$, whereas the reflected estimate has bias $2hf'(0)\int_0^\infty vK(v)\,dv + o(h)$ at 0.
#
# *Proof.* For the first claim,
#
# $$
# \begin{aligned}
# \operatorname{E}\hat f(0) &= \int_0^\infty K_h(y)f(y)\,dy && f \text{ is zero below } 0 \\
# &= \int_0^\infty K(v)f(hv)\,dv && \text{substitute } y = hv \\
# &\to f(0)\int_0^\infty K(v)\,dv = \tfrac12f(0) && \text{by symmetry.}
# \end{aligned} \tag{6.9}
# $$
#
# Reflection doubles the estimate at 0. So for the second claim, double the second line, and put $f(hv) = f(0) + hvf'(\xi)$, where $f'(\xi) \to f'(0)$ as in Theorem 4.1. ∎
#
# Without a correction, more data narrow the damaged strip but do not mend the value at the edge. We try 100,000 draws from the exponential density $e^{-x}$, for which $f(0) = 1$.

# %%
many = rng.exponential(size=100_000)
at_edge = {name: npt.kde(many, 0.02, name)(0) for name in npt.KERNELS}
at_edge["adaptive"] = npt.adaptive_kde(many, 0.02)(0)
pd.DataFrame(at_edge, index=["estimate at 0"]).T.round(2)


# %% [markdown]
# All six kernels give about a half. Adapting does no better, for its bumps are symmetric too. The reflected estimate is
#
# $$
# \hat f_{\text{refl}}(x) = \hat f(x) + \hat f(-x) \quad\text{for } x \ge 0, \tag{6.10}
# $$
#
# and zero below; in the package, `bounds=(0, np.inf)`. Its area is 1. By Proposition 6.4 its bias at the edge vanishes with $h$, though not as fast as $h^2$. Heuristically, its square over a strip of width proportional to $h$ adds a term in $h^3$ to the MISE, and balancing that against $1/(nh)$ gives the rate $n^{-3/4}$. Without reflection, chapter 4 found $n^{-1/2}$. If $f'(0) = 0$, reflection restores the full $n^{-4/5}$; Problem 6.7 shows how to do without that condition.
#
# The bandwidth must allow for reflection too. A selector that knows nothing of the edge takes the jump for a sharp feature, and chooses too small an $h$. Given `bounds`, the default counts the mirror images among its pairs of observations; the named rules do not.
#
# A second correction moves the edge out of reach. The logarithms $Z_i = \log X_i$ range over the whole line, so estimate *their* density, $f_Z$, in the usual way. Since $P(X \le x) = P(Z \le \log x)$, differentiating both sides gives the **transformation estimate**
#
# $$
# \hat f_{\log}(x) = \frac{\hat f_Z(\log x)}{x} \quad\text{for } x > 0. \tag{6.11}
# $$
#
# Do not forget the $1/x$ from the chain rule. A bump of width $h$ on the log scale has a width of about $hX_i$ on the original one, so this is an adaptive estimate too, with no need of a pilot.


# %%
def reflected(data, h="auto"):
    f = npt.kde(data, h)
    return lambda x: (x >= 0) * (f(x) + f(-x))


# %%
def by_logs(data, h="auto"):
    f_Z = npt.kde(np.log(data), h)

    def estimate(x):
        positive = np.where(x > 0, x, 1)  # Any stand-in will do where x ≤ 0.
        return (x > 0) * f_Z(np.log(positive)) / positive

    return estimate


# %% [markdown]
# We try them on the exponential, which is highest at the edge, and on the lognormal, which falls to zero there.

# %% jupyter={"source_hidden": true}
# Check the half at the edge and both corrections, and plot ten estimates by each.
assert np.allclose([at_edge[name] for name in npt.KERNELS], 0.5, atol=0.05)
assert np.allclose(
    reflected(skewed, 0.3)(grid), npt.kde(skewed, 0.3, bounds=(0, np.inf))(grid)
)
assert np.isclose(integrate.quad(by_logs(skewed), 0, np.inf)[0], 1)

repairs = {"uncorrected": npt.kde, "reflection": reflected, "logarithms": by_logs}
laws = {"exponential": stats.expon(), "lognormal": lognormal}
x = np.linspace(-0.6, 2.5, 621)

axes = iter(panels(f"{law}, {repair}" for law in laws for repair in repairs))
for law in laws.values():
    draws = law.rvs((10, 200), random_state=rng)
    for repair, ax in zip(repairs.values(), axes):
        estimates = np.array([repair(data, "sj")(x) for data in draws])
        ax.plot(x, estimates.T, color="C0", linewidth=0.7, alpha=0.6)
        ax.plot(x, law.pdf(x), **TRUTH)
        ax.set(xlabel="x", ylabel="density", ylim=(0, 1.6))
plt.show()

# %% [markdown]
# **Figure 6.8.** Estimates from ten samples of 200, with the Sheather–Jones bandwidth. Reflection suits the exponential density, and logarithms suit the lognormal.

# %% jupyter={"source_hidden": true}
# Tabulate each correction's MISE on the 100 lognormal samples.
scores = {
    label: mise("lognormal", lambda data, repair=repair: repair(data, "sj"))
    for label, repair in repairs.items()
}
scores["adaptive, best h"] = least["lognormal"]["adaptive"]

assert scores["logarithms"] < scores["adaptive, best h"] < scores["reflection"]
pd.DataFrame(scores, index=["lognormal MISE × 1000"]).round(1)

# %% [markdown]
# On the exponential, reflection stays a little low, as Proposition 6.4 predicts when $f'(0) < 0$. On the lognormal it props up a density that should fall to zero, and gains nothing.
#
# Logarithms are wild near the exponential's edge, where dividing by a tiny $x$ turns each of the smallest observations into a spike. On the lognormal they clearly beat the best adaptive estimate. That is their ideal case, the logarithms being exactly normal. As a working rule, *reflect if the density is high at the edge, and take logarithms if it falls to zero there.*
#
# ## Galaxies and wages
#
# The speed at which a galaxy recedes tells us its distance. If galaxies gather in clusters, with voids between them, their velocities should have several modes. We have 82 from one patch of sky.

# %%
velocity = (npt.datasets.galaxies().velocity / 1000).rename("velocity (1000 km/s)")
fixed, f_hat = npt.kde(velocity), npt.adaptive_kde(velocity)

# %% jupyter={"source_hidden": true}
# Plot both estimates, and check the group near 10 against a plain count.
ax = fixed.plot(color="C1", linewidth=1, label=f"fixed, h = {fixed.bandwidth:.2f}")
f_hat.plot(ax, color="C0", label=f"adaptive, h = {f_hat.bandwidth:.2f}")
rug(velocity, ax).set_xlim(5, 39)
ax.legend()
plt.show()

assert velocity.between(9, 10.5).sum() == (velocity < 16).sum() == 7
assert f_hat(9.7) < 0.65 * fixed(9.7) and fixed(9.7) < 7 / 82 / 1.5

# %% [markdown]
# **Figure 6.9.** The galaxies' velocities, by both methods at their default bandwidths. Adapting smooths the tails, and with them a tight group near 10.
#
# The two agree on a central mass with two summits. The adaptive estimate has absorbed the bump that two galaxies made at 16, and spread out the three beyond 32. But look at the seven near 10. They lie between 9 and 10.5, with no other below 16, just as a small cluster would. A plain count puts the density there at $7/(82 \times 1.5) = 0.057$, above even the fixed estimate, and adapting has nearly halved the peak. The method takes *low* to mean *broad*, so it blurs a feature that is low and sharp. [Chapter 14](14_uncertainty.ipynb) tests how many of the modes are real.
#
# Last, the wages. They have a long tail and thin out towards zero, so both adapting and logarithms should suit them. Each method takes its default bandwidth.

# %%
methods = {"fixed": npt.kde, "adaptive": npt.adaptive_kde, "logarithms": by_logs}

# %% jupyter={"source_hidden": true}
# Plot the wages by the three methods.
dollars = np.linspace(0, 27, 1351)
for ax, method in zip(panels(methods), methods.values()):
    ax.plot(dollars, method(wages)(dollars), linewidth=1.3)
    rug(wages, ax).set(xlabel=wages.name, ylabel="density")
plt.show()


# %% [markdown]
# **Figure 6.10.** Three estimates of the density of wages. Adapting and logarithms both keep the cliff and smooth the tail, which no single bandwidth could do.
#
# Is that better, or only prettier? We have no truth, but we can forecast, as in chapter 5. Leave out each very low or very high wage in turn, and record its **log score**: the logarithm of the density that the other 525 give to it. An isolated observation can dominate this score, so the lowest and the highest wage get rows of their own.


# %%
def log_score(method, data, i):
    return np.log(method(np.delete(data, i))(data[i]))


# %% jupyter={"source_hidden": true}
# Tabulate the mean log score in four groups of workers.
pay = np.sort(wages)
low, high = np.flatnonzero(pay <= 2), np.flatnonzero(pay > 14)
groups = {
    f"the lowest, {pay[0]:.2f}": low[:1],
    f"the other {len(low) - 1} up to 2": low[1:],
    f"the other {len(high) - 1} over 14": high[:-1],
    f"the highest, {pay[-1]:.2f}": high[-1:],
}
scored = pd.DataFrame(index=np.r_[low, high])
for label, method in methods.items():
    scored[label] = [log_score(method, pay, i) for i in scored.index]

forecasts = pd.DataFrame({name: scored.loc[i].mean() for name, i in groups.items()}).T
forecasts.columns.name = "mean log score"
forecasts.map(lambda score: f"{score:.1f}" if score > -10 else f"{score:.0f}")

# %% [markdown]
# Higher is better, and the large differences come from two workers. The fixed estimate all but rules out the highest wage, which lies over seven bandwidths beyond its neighbour. Logarithms fail in the same way at the other end, where they smooth least: the lowest wage, 53 cents, has a spike to itself in Figure 6.10. The adaptive estimate alone has no such failure.
#
# If the bumps above 14 dollars were real groups, the fixed estimate should forecast the other 20 workers there better than a smooth tail does. Both methods score the same workers, so the difference gets chapter 4's paired standard error, which is rough here because the forecasts share their data. For a second opinion, we count the modes that the fixed bandwidth finds in 21 draws from an exponential tail, which has no groups at all.

# %%
gain = (scored["fixed"] - scored["adaptive"]).loc[high[:-1]]
print(f"fixed less adaptive: {gain.mean():z.1f}, paired s.e. {stats.sem(gain):.1f}")


# %%
def modes(data, h):
    heights = bumps(np.arange(13, 50, 0.05), data, h).mean(axis=1)
    return np.sum((heights[1:-1] > heights[:-2]) & (heights[1:-1] > heights[2:]))


# %%
h, top = npt.kde(wages).bandwidth, pay[high]
tails = 14 + rng.exponential(top.mean() - 14, size=(300, len(top)))
by_chance = np.median([modes(data, h) for data in tails])
print(f"modes: {modes(top, h)} in the wages, {by_chance:.0f} in the median smooth tail")

# %% jupyter={"source_hidden": true}
# Check those two findings, and the cliff and the popular rates by plain counts.
assert abs(gain.mean()) < stats.sem(gain)
assert modes(top, h) <= by_chance
assert forecasts.min().idxmax() == "adaptive"
assert list(np.diff(np.searchsorted(pay, [2.25, 2.75, 3.25]))) == [11, 90]
assert [np.sum(pay == rate) for rate in [4.5, 6.25]] == [20, 18]

# %% [markdown]
# The difference is well within a standard error of zero, and chance alone usually makes at least as many modes as we saw. The bumps are therefore no evidence of separate groups at the top. Nor have we shown that there are none, for which 21 workers are too few.
#
# The rest of the picture is firmer. The density of pay rises abruptly to a peak at 3 dollars an hour, as plain counts confirm: 11 workers earn from 2.25 to just under 2.75, and 90 fall in the next half dollar. It then falls away in a long tail. The lesser peaks near 4.50 and 6.25 dollars, the first of which adapting smooths away, are popular rates of pay, reported exactly by 20 and 18 workers.
#
# ## What to remember
#
# - One bandwidth cannot serve both a sharp peak and a long tail.
# - The nearest-neighbour estimate gives each *point* a bandwidth, $d_k(x)$. It has kinks and an infinite area, and where $f$ is flat it is too high by a factor of $k/(k-1)$.
# - The adaptive estimate gives each *observation* a bandwidth, $h\{\tilde f(X_i)/g\}^{-\alpha}$. It is a true density. With bounded factors, $\alpha = \tfrac12$ cancels the leading bias; with no cap, the widest bump grows with $n$.
# - Adapting helps the tails a great deal and the MISE modestly. It wants a larger $h$ than the fixed estimate, and the pilot matters little.
# - At a boundary, a symmetric kernel finds half the density. Reflect if the density is high there, and take logarithms if it falls to zero.
#
# On [the exercise sheet](../exercises/06_adaptive/06_adaptive.ipynb) you turn nearest neighbours into a true density, cross-validate an adaptive estimate, and deal with data that have two edges. So far only the tails have been short of data. In [chapter 7](07_multivariate.ipynb) we add dimensions, until nearly everywhere is a tail.
#
# ## Problems
#
# The observations are independent throughout. The first three problems are routine, and the last three are of examination standard.
#
# **Problem 6.1.** The data are 0, 1, 3 and 7, and $k = 2$. (a) Find the nearest-neighbour estimate (6.2) at $x = 2$, 4 and 10. (b) For which $L$ does its area between 7 and $L$ alone exceed 1?
#
# **Problem 6.2.** At the data 0, 1 and 5, a pilot has the heights 0.4, 0.1 and 0.025. (a) Find $g$ and the factors (6.6) for $\alpha = \frac12$. What changes if the pilot is doubled? (b) Find the mean and variance of the density (6.7), with a Gaussian kernel and $h = 1$. (c) Show that, for any data and pilot, this variance is at least that of the fixed estimate with the same $h$. You may assume that an arithmetic mean of positive numbers is at least their geometric mean.
#
# **Problem 6.3.** Show that the bandwidth (6.1) is proportional to $f(x)^{-\alpha}$, and find $\alpha$, (a) for $f(x) = e^{-x}$ with $x > 0$; (b) in a tail where $f(x) = cx^{-p}$, with $p > 1$. (c) For which $p$ is $\alpha = \frac12$? Do heavier tails call for more adaptation, or less?
#
# **Problem 6.4.** Let $f(x) = e^{-x}$ for $x \ge 0$, and let the kernel be Gaussian. (a) Show that the reflected estimate has mean $2e^{h^2/2}\{1 - \Phi(h)\}$ at 0, and check this against Proposition 6.4. (b) Show that the leading term of its variance there is $2\kappa_1f(0)/(nh)$, twice the usual one. (c) Find the powers of $n$ in the best bandwidth and the least MSE at 0.
#
# **Problem 6.5.** Apply Theorems 4.1 and 4.2, assuming that their conditions hold for $f_Z$, to the transformation estimate (6.11). (a) Show that its bias is about $\frac12h^2\kappa_2\{f(x) + 3xf'(x) + x^2f''(x)\}$. (b) Find the leading term of its variance. Which fixed bandwidth has the same variance at $x$? (c) Use (b) to explain the two right-hand panels of Figure 6.8.
#
# **Problem 6.6.** The pilot is a kernel estimate with the same $K$ and $h$ as (6.7). (a) Show that every bandwidth satisfies $h\lambda_i \le h\{gnh/K(0)\}^\alpha$, and say when equality holds. (b) Treat $g$ as a constant, and let $h \propto n^{-a}$. For which $a$ does the bound tend to zero? (c) Evaluate the condition for $\alpha = \frac12$, and find the $\alpha$ that meet it when $a = \frac15$. (d) With $\alpha = \frac12$, show that raising every pilot height to at least $g/25$, with $g$ unchanged, caps the factors. What becomes of (6.8) where $f < g/25$?
#
# **Problem 6.7.** Let $f$ be zero below 0, with $f(0) > 0$ and a bounded, continuous $f''$ on $[0, \infty)$. Estimate $f(0)$ by $(nh)^{-1}\sum_iL(X_i/h)$, where the **boundary kernel** $L(v)$ is $a + bv$ on $[0, 1]$ and zero elsewhere. (a) Find the $a$ and $b$ that make the bias $O(h^2)$, and then its leading term. (b) Find the leading term of the variance, and compare it with that of reflection with the rectangular kernel. (c) What is the best rate for the MSE? Can the estimate be negative?
#
# **Problem 6.8.** Let $f = \varphi$ and $\lambda = (f/g)^{-\alpha}$. (a) Evaluate (6.8) at every $x$, and confirm the chapter's value at 0, for which $g = \varphi(0)$ and $\kappa_2 = 1$. (b) A balloon estimator uses the bandwidth $h\lambda(x)$ for every observation when it estimates $f(x)$. Find its leading bias. Does any $\alpha$ remove it? (c) Suppose that, with $\alpha = \frac12$ and capped factors, the sample-point estimator has bias of order $h^4$ and variance of order $1/(nh)$. Find the best rate for its MSE. What advantage has it over the fourth-order kernel of Problem 4.5?
#
# ## Further reading
#
# The nearest-neighbour estimate is due to Loftsgaarden and Quesenberry (1965). Breiman, Meisel and Purcell (1977) gave each observation its own bandwidth, and Abramson (1982) found the square-root law, which Hall and Marron (1988) studied further. Terrell and Scott (1992) compare balloon and sample-point estimators. Our two-stage recipe, with its geometric mean, follows Silverman (1986), which is the best place to start.
#
# For reflection see Schuster (1985), and for boundary kernels Jones (1993). Wand, Marron and Ruppert (1991) choose the transformation from the data. Full references are in the [bibliography](../docs/bibliography.md).
