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
# # 4. Bias, variance and the best bandwidth
#
# How high is the peak of Old Faithful's long eruptions? [Chapter 3](03_kernel_density.ipynb) placed it at 4.4 minutes, but found that its height depends on the bandwidth. We begin by following the estimate at that one point as $h$ varies.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import sympy as sp
from scipy import integrate, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, rug, running_example, setup

setup()
eruptions = npt.datasets.faithful().eruptions

# %% jupyter={"source_hidden": true}
# Plot the estimate at 4.4 minutes against h.
widths = np.geomspace(0.02, 1, 50)

ax = plt.gca()
for quarter in np.split(eruptions.to_numpy(), 4):
    heights = [npt.kde(quarter, h)(4.4) for h in widths]
    (grey,) = ax.plot(widths, heights, color="0.7", linewidth=1)
(blue,) = ax.semilogx(widths, [npt.kde(eruptions, h)(4.4) for h in widths])
ax.legend([blue, grey], ["all 272 eruptions", "a quarter of them"])
ax.set(xlabel="h (minutes)", ylabel="estimated density at 4.4", ylim=(0, 0.9))
ax.set_xticks([0.02, 0.1, 0.3, 1], ["0.02", "0.1", "0.3", "1"])
plt.show()

# %% [markdown]
# **Figure 4.1.** The Gaussian kernel estimate of the density of eruption lengths at 4.4 minutes, from all the eruptions and from four consecutive runs of 68. The runs disagree at small $h$. At large $h$ they agree, on a number that keeps sinking.
#
# Every point on the blue curve is a legitimate kernel estimate, and nothing so far tells us how wrong any of them is. For that we need the error as a formula in $h$.
#
# By the end of this chapter you will be able to
#
# - derive the bias and variance of a kernel density estimator;
# - find the bandwidth, and the kernel, that make its error least;
# - say how much more data it takes to halve the error, and when these large-sample answers mislead.
#
# You need the estimator and its constants $\kappa_1$ and $\kappa_2$ from chapter 3, the bias and variance of a count from chapters 1 and 2, and Taylor's theorem. The notebook's folded cells check the algebra with SymPy, a library that calculates with symbols. Allow about two hours, and as long again for the problems.
#
# ## Measuring error
#
# Let $X_1, \dots, X_n$ be independent draws from a density $f$, and fix a point $x$. The estimate $\hat f(x) = n^{-1}\sum_i K_h(X_i - x)$, where $K_h(u) = K(u/h)/h$, depends on the sample, so it is a random variable, with a distribution of its own. With the running example we can see that distribution: draw 4,000 samples of 100, and record each one's estimate at the narrow peak, $x = 4$.

# %%
truth, _ = running_example()
rng = np.random.default_rng(4)
samples = truth.sample(4000 * 100, rng).reshape(4000, 100)
gaussian = npt.KERNELS["gaussian"]


def estimates(x, h):
    """The Gaussian kernel estimate at x, from each of the samples."""
    return gaussian((samples - x) / h).mean(axis=1) / h


# %% jupyter={"source_hidden": true}
# Plot the distribution of the estimate at x = 4, for three bandwidths.
at_peak = {h: estimates(4, h) for h in [0.1, 0.4, 1]}
assert np.isclose(at_peak[0.4][0], npt.kde(samples[0], 0.4)(4))

for ax, values in zip(panels(f"h = {h}" for h in at_peak), at_peak.values()):
    ax.hist(values, bins=np.linspace(0, 0.5, 51), density=True)
    ax.axvline(truth(4), **TRUTH)
    ax.set(xlabel="estimate of f(4)", ylabel="density over samples")
plt.show()

# %% [markdown]
# **Figure 4.2.** Estimates of the running example's $f(4)$ from 4,000 samples of 100. As $h$ grows they become less scattered, but their centre moves away from the truth (dashed).
#
# As in [chapter 1](01_histogram.ipynb), there are two ways to miss. At $h = 0.1$ the estimates are centred on the truth but widely scattered, which is variance. At $h = 1$ they are tightly grouped in the wrong place, which is bias. To say that $h = 0.4$ beats both, we weigh the two faults by the mean squared error (MSE). Chapter 1 split it in two, and we now prove the split for any estimator. Write $\mu$ for $\operatorname{E}\hat f(x)$, so that $\operatorname{bias}\hat f = \mu - f$, dropping the argument $x$ for a moment:
#
# $$
# \begin{aligned}
# \text{MSE}(x) &= \operatorname{E}(\hat f - f)^2 \\
# &= \operatorname{E}\{(\hat f - \mu) + (\mu - f)\}^2 && \text{add and subtract } \mu \\
# &= \operatorname{E}(\hat f - \mu)^2 + (\mu - f)^2 \\
# &\qquad + 2(\mu - f)\operatorname{E}(\hat f - \mu) && \mu - f \text{ is not random} \\
# &= \operatorname{Var}\hat f + (\operatorname{bias}\hat f)^2 && \operatorname{E}(\hat f - \mu) = 0.
# \end{aligned} \tag{4.1}
# $$
#
# To judge the whole curve, take the integrated squared error (0.1), $\text{ISE} = \int(\hat f - f)^2$, and average it over samples. This is the mean integrated squared error (MISE). The integrand is never negative, so we may take the expectation inside the integral and use (4.1):
#
# $$
# \text{MISE} = \operatorname{E}\int(\hat f - f)^2dx = \int\{\operatorname{bias}\hat f(x)\}^2dx + \int\operatorname{Var}\hat f(x)\,dx. \tag{4.2}
# $$
#
# The ISE scores one estimate, and the MISE scores the method. To find it we need the mean and the variance of $\hat f(x)$.
#
# ## The exact mean and variance
#
# The estimate is an ordinary sample mean, of the $n$ variables $Z_i = K_h(X_i - x)$. So
#
# $$
# \begin{aligned}
# \operatorname{E}\hat f(x) &= \frac1n\sum_{i=1}^n \operatorname{E}Z_i && \text{expectation is linear} \\
# &= \operatorname{E}Z_1 && \text{the } X_i \text{ are identically distributed} \\
# &= \int K_h(y - x)f(y)\,dy && X_1 \text{ has density } f.
# \end{aligned} \tag{4.3}
# $$
#
# This weighted average of $f$ around $x$ is the convolution of $K_h$ with $f$: in chapter 3's terms, the density of an observation plus the noise $hV$. The estimator is centred on a smoothed version of the truth, and the bias is what the smoothing changes. Likewise
#
# $$
# \begin{aligned}
# \operatorname{Var}\hat f(x) &= \frac1{n^2}\sum_{i=1}^n \operatorname{Var}Z_i && \text{independence: no covariances} \\
# &= \frac1n\left\{\operatorname{E}Z_1^2 - (\operatorname{E}Z_1)^2\right\} && \text{identical distribution} \\
# &= \frac1n\left\{\int K_h(y - x)^2f(y)\,dy - \big(\operatorname{E}\hat f(x)\big)^2\right\} && X_1 \text{ has density } f.
# \end{aligned} \tag{4.4}
# $$
#
# Nothing has been approximated, and with the rectangular kernel these two formulas are (2.10). Let us do the integrals numerically for the Gaussian kernel, at $x = 4$ and $h = 1$, where $K_h$ is just $K$, and compare them with the right-hand histogram. From then on we use the package's `truth.smoothed` and `truth.variance`.

# %%
mean = integrate.quad(lambda y: gaussian(y - 4) * truth(y), -10, 15)[0]
square = integrate.quad(lambda y: gaussian(y - 4) ** 2 * truth(y), -10, 15)[0]
variance = (square - mean**2) / 100

print(f"mean      exact {mean:.4f}     simulated {at_peak[1].mean():.4f}")
print(f"variance  exact {variance:.6f}   simulated {at_peak[1].var():.6f}")

# %% jupyter={"source_hidden": true}
# Check the integrals against the simulation, reference values and the package.
assert abs(at_peak[1].mean() - mean) < 4 * stats.sem(at_peak[1])
assert abs(at_peak[1].var() / variance - 1) < 4 * np.sqrt(2 / 4000)
assert np.allclose([mean, variance], [0.14348484, 0.00025842012], atol=0)
assert np.allclose([mean, variance], [truth.smoothed(1)(4), truth.variance(4, 1, 100)])

# %% [markdown]
# The simulation agrees, up to its own noise. But $h$ is buried inside these integrals, so they do not show how to choose it. To bring it out, we ask what happens in large samples.
#
# ## The bias
#
# Besides independent draws from $f$, we make three assumptions.
#
# | Assumption | What it is for |
# |---|---|
# | **A1.** $K$ is a bounded, symmetric density with finite variance. | It gives $\int K = 1$, $\int vK = 0$, and finite $\kappa_2 = \int v^2K$ and $\kappa_1 = \int K^2$. |
# | **A2.** $f''$ is continuous, bounded and square-integrable. | Close to $x$, the density is nearly a parabola. |
# | **A3.** As $n \to \infty$, $h \to 0$ and $nh \to \infty$. | As in (1.7), the window shrinks, yet holds ever more observations. |
#
# We write $o(h^2)$ for anything that still tends to zero after division by $h^2$, and $O(h^2)$ for anything that stays bounded after it.
#
# > **Theorem 4.1 (Bias).** Under A1 and A2, at each $x$, as $h \to 0$,
# > $\operatorname{bias}\hat f(x) = \frac12h^2\kappa_2f''(x) + o(h^2)$.
#
# *Proof.* There are four steps, which recur throughout the course.
#
# **Step 1: substitute.** In (4.3), measure distance from $x$ in bandwidths. Put $v = (y - x)/h$, so that $y = x + hv$ and $dy = h\,dv$:
#
# $$
# \operatorname{E}\hat f(x) = \int\frac1h K\!\left(\frac{y - x}{h}\right)f(y)\,dy = \int K(v)f(x + hv)\,dv. \tag{4.5}
# $$
#
# **Step 2: expand.** Now $h$ appears only as a small step away from $x$, which calls for Taylor's theorem. For some point $\xi$ between $x$ and $x + hv$, which depends on $h$ and $v$,
#
# $$
# \begin{aligned}
# f(x + hv) &= f(x) + hvf'(x) + \tfrac12h^2v^2f''(\xi) \\
# &= f(x) + hvf'(x) + \tfrac12h^2v^2f''(x) + \tfrac12h^2v^2\{f''(\xi) - f''(x)\}.
# \end{aligned} \tag{4.6}
# $$
#
# The second line adds and subtracts a term, so as to show a parabola and what the parabola misses.
#
# **Step 3: integrate each term** against $K$, taking outside whatever does not involve $v$:
#
# $$
# \begin{aligned}
# \operatorname{E}\hat f(x) ={}& f(x)\int K(v)\,dv && \text{this integral is } 1 \\
# &+ hf'(x)\int vK(v)\,dv && \text{this is } 0 \text{, by symmetry} \\
# &+ \tfrac12h^2f''(x)\int v^2K(v)\,dv && \text{this is } \kappa_2 \\
# &+ \tfrac12h^2\int v^2K(v)\{f''(\xi) - f''(x)\}\,dv && \text{this tends to } 0.
# \end{aligned}
# $$
#
# Why does the last integral vanish? As $h \to 0$, $\xi$ is squeezed towards $x$, so the braces tend to zero because $f''$ is continuous. They are also bounded, and $v^2K(v)$ has finite area, so the limit may pass inside the integral (the dominated convergence theorem).
#
# **Step 4: subtract $f(x)$.** That leaves
#
# $$
# \operatorname{bias}\hat f(x) = \tfrac12h^2\kappa_2f''(x) + o(h^2). \tag{4.7}
# $$
#
# This is the theorem. ∎
#
# The slope of $f$ has dropped out, as it did for the centred window in (2.11). To this order only *curvature* causes bias, whatever the kernel.

# %% jupyter={"source_hidden": true}
# Check (4.7) by SymPy, for any f and three kernels. The term in h³ cancels too.
x, v = sp.symbols("x v", real=True)
h, n = sp.symbols("h n", positive=True)
f = sp.Function("f")
taylor = f(x + h * v).series(h, 0, 4).removeO().doit()

kernels = {  # K(v), and the end of its support.
    "gaussian": (sp.exp(-(v**2) / 2) / sp.sqrt(2 * sp.pi), sp.oo),
    "epanechnikov": (3 * (1 - v**2 / 5) / (4 * sp.sqrt(5)), sp.sqrt(5)),
    "biweight": (15 * (1 - v**2) ** 2 / 16, 1),
}


def integral(g, end):
    """The integral of g over v from −end to end, a term at a time."""
    terms = (term.as_independent(v) for term in sp.Add.make_args(sp.expand(g)))
    return sum(
        outside * sp.integrate(inside, (v, -end, end)) for outside, inside in terms
    )


means = {name: integral(K * taylor, end) for name, (K, end) in kernels.items()}

for name, (K, end) in kernels.items():
    claim = h**2 * integral(v**2 * K, end) * f(x).diff(x, 2) / 2
    assert sp.expand(means[name] - f(x) - claim) == 0

# %% [markdown]
# To test the theorem, estimate the whole curve from each of the 4,000 samples, average the curves, and subtract the truth.

# %%
grid = np.linspace(-10, 10, 101)
curves = {h: np.column_stack([estimates(x, h) for x in grid]) for h in [0.4, 1]}
simulated_bias = {h: curves[h].mean(axis=0) - truth(grid) for h in curves}

# %% jupyter={"source_hidden": true}
# Plot the simulated bias beside (4.7).
for ax, width in zip(panels((f"h = {w}" for w in curves), share="x"), curves):
    ax.plot(grid, simulated_bias[width], "o", ms=3, label="simulated")
    ax.plot(grid, width**2 * truth.second_derivative(grid) / 2, label="formula (4.7)")
    ax.set(xlabel="x", ylabel="bias", ylim=np.array([-0.12, 0.06]) * width**2)
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 4.3.** The bias follows the curvature of $f$. The vertical scales differ by the ratio of $h^2$, about 6, so that formula (4.7) looks the same in both panels.
#
# The bias is negative at the peaks, $-2$ and $4$, and positive in the valley and the tails. It is far worse at the narrow peak, where $f$ bends most. At $h = 0.4$ the formula is good. At $h = 1$ it has the right shape but exaggerates, because the kernel is now as wide as the narrow hill, and no parabola fits a whole hill.
#
# ## The variance
#
# > **Theorem 4.2 (Variance).** Under A1 and A2, at each $x$, as $h \to 0$,
# > $\operatorname{Var}\hat f(x) = \kappa_1f(x)/(nh) - f(x)^2/n + O(h/n)$.
#
# *Proof.* We apply the same steps to (4.4).
#
# **Step 1: substitute.** Squaring $K_h$ gives $1/h^2$, and $dy = h\,dv$ cancels only one of the two. The leftover $1/h$ is why a small bandwidth gives a large variance.
#
# $$
# \int K_h(y - x)^2f(y)\,dy = \int\frac1{h^2}K(v)^2f(x + hv)\,h\,dv = \frac1h\int K(v)^2f(x + hv)\,dv. \tag{4.8}
# $$
#
# **Step 2: expand** by the first line of (4.6), and integrate each term against $K^2$:
#
# $$
# \begin{aligned}
# &\frac1h\int K(v)^2f(x + hv)\,dv \\
# &\quad = \frac{f(x)}h\int K(v)^2dv && \text{this integral is } \kappa_1 \\
# &\qquad + f'(x)\int vK(v)^2dv && \text{this is } 0 \text{, as } K^2 \text{ is symmetric} \\
# &\qquad + \frac h2\int v^2K(v)^2f''(\xi)\,dv && \text{this is bounded, as } K \text{ and } f'' \text{ are} \\
# &\quad = \frac{\kappa_1f(x)}h + O(h).
# \end{aligned}
# $$
#
# **Step 3: square the mean.** By (4.7), $\big(\operatorname{E}\hat f(x)\big)^2 = \{f(x) + O(h^2)\}^2 = f(x)^2 + O(h^2)$.
#
# **Step 4: subtract, and divide by $n$.** The $O(h^2)$ is absorbed by the larger $O(h)$:
#
# $$
# \operatorname{Var}\hat f(x) = \frac{\kappa_1f(x)}{nh} - \frac{f(x)^2}{n} + O\!\left(\frac hn\right). \tag{4.9}
# $$
#
# This is the theorem. ∎
#
# Where $f(x) > 0$, the first term comes to dwarf the second. With the rectangular kernel, $\kappa_1 = \frac12$, it is the $f(x)/(2nh)$ of Theorem 2.3, and the second term is what the binomial's factor $1 - p$ takes away. For any kernel, $nh$ plays the part that $n$ plays for a sample mean.

# %% jupyter={"source_hidden": true}
# Check by SymPy that what (4.9) leaves out of n Var vanishes with h.
for name, (K, end) in kernels.items():
    exact = (integral(K**2 * taylor, end) / h - means[name] ** 2) / n
    claim = integral(K**2, end) * f(x) / (n * h) - f(x) ** 2 / n
    assert sp.expand(n * (exact - claim)).subs(h, 0) == 0

# %% jupyter={"source_hidden": true}
# Plot the simulated variance beside (4.9).
for ax, width in zip(panels((f"h = {w}" for w in curves), share="x"), curves):
    first = gaussian.kappa1 * truth(grid) / (100 * width)
    ax.plot(grid, 1000 * curves[width].var(axis=0), "o", ms=3, label="simulated")
    ax.plot(grid, 1000 * (first - truth(grid) ** 2 / 100), label="formula (4.9)")
    ax.plot(grid, 1000 * first, linewidth=1, label="its first term")
    ax.set(xlabel="x", ylabel="variance × 1000", ylim=(0, 0.62 / width))
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 4.4.** The variance follows the height of $f$. Here the vertical scales differ by the ratio of $1/h$.
#
# At $h = 0.4$ the two-term formula fits well and the first term alone is too high. At $h = 1$ the formula still serves on the wide hill, and fails on the narrow one, as it did for the bias.
#
# The two theorems explain A3. The bias vanishes if $h \to 0$, and the variance if $nh \to \infty$. With both, the MSE tends to zero, so the estimator is consistent for $f(x)$, for every density that satisfies A2.
#
# ## The best bandwidth
#
# Put the two results into (4.2), writing $R(g) = \int g^2$ for the **roughness** of a function. Squaring (4.7) and integrating gives
#
# $$
# \int\{\operatorname{bias}\hat f(x)\}^2dx = \tfrac14h^4\kappa_2^2R(f'') + o(h^4). \tag{4.10}
# $$
#
# <details><summary>May we integrate a remainder over the whole line?</summary>
#
# Not always, but here we may. Taylor's theorem with the remainder as an integral turns (4.5) into
#
# $$
# \frac{\operatorname{bias}\hat f(x)}{h^2} = \int\!\!\int_0^1 v^2K(v)(1 - t)\,f''(x + thv)\,dt\,dv.
# $$
#
# This is a weighted sum of shifted copies of $f''$, with weights that total $\kappa_2/2$. The integrated squared difference between a square-integrable function and its shifted copy is bounded, and tends to zero with the shift. So the sum tends to $\kappa_2f''/2$ in integrated square, which is (4.10).
#
# </details>
#
# The variance needs no expansion. Integrate (4.8) over $x$, and swap the order of the two integrals, as we may when nothing is negative:
#
# $$
# \frac1h\int K(v)^2\left\{\int f(x + hv)\,dx\right\}dv = \frac1h\int K(v)^2dv = \frac{\kappa_1}h,
# $$
#
# because a shifted density still has area 1. So (4.4) gives exactly
#
# $$
# \int\operatorname{Var}\hat f(x)\,dx = \frac{\kappa_1}{nh} - \frac{R(\operatorname{E}\hat f)}{n}. \tag{4.11}
# $$
#
# By (4.10), $R(\operatorname{E}\hat f)$ tends to $R(f)$, which is finite because a density with a bounded $f''$ is itself bounded. So the second term becomes negligible beside the first. Keeping the leading term of each equation gives the **asymptotic MISE** (AMISE):
#
# $$
# \text{AMISE}(h) = \tfrac14h^4\kappa_2^2R(f'') + \frac{\kappa_1}{nh}. \tag{4.12}
# $$
#
# The squared bias rises with $h$ while the variance falls, which is the bias–variance trade-off. To find the best compromise, differentiate and set the result to zero:
#
# $$
# h^3\kappa_2^2R(f'') - \frac{\kappa_1}{nh^2} = 0
# \quad\Longleftrightarrow\quad
# h^4\kappa_2^2R(f'') = \frac{\kappa_1}{nh}. \tag{4.13}
# $$
#
# The second derivative, $3h^2\kappa_2^2R(f'') + 2\kappa_1/(nh^3)$, is positive, so this is the one minimum. Multiply by $h$, divide by $\kappa_2^2R(f'')$ and take the fifth root:
#
# $$
# h^* = \left\{\frac{\kappa_1}{\kappa_2^2\,R(f'')\,n}\right\}^{1/5}. \tag{4.14}
# $$
#
# How small is the error there? By (4.13), the squared bias at $h^*$ is a quarter of the variance, so
#
# $$
# \begin{aligned}
# \text{AMISE}(h^*) &= \frac54\cdot\frac{\kappa_1}{nh^*} && \text{the variance, and a quarter more} \\
# &= \frac54\cdot\frac{\kappa_1}{n}\cdot\frac{\kappa_2^{2/5}R(f'')^{1/5}n^{1/5}}{\kappa_1^{1/5}} && \text{insert (4.14)} \\
# &= \tfrac54\,C(K)\,R(f'')^{1/5}\,n^{-4/5} && \text{where } C(K) = \kappa_2^{2/5}\kappa_1^{4/5}.
# \end{aligned} \tag{4.15}
# $$
#
# We have proved the chapter's main result.
#
# > **Theorem 4.3 (Optimal bandwidth).** Under A1 to A3, $\text{MISE} = \text{AMISE}(h) + o\{h^4 + 1/(nh)\}$. The AMISE is least at the **asymptotically optimal bandwidth** $h^*$ of (4.14), which is proportional to $n^{-1/5}$. Its least value, (4.15), is proportional to $n^{-4/5}$.

# %% jupyter={"source_hidden": true}
# Check (4.14) and (4.15) by having SymPy minimise the AMISE afresh.
k1, k2, R = sp.symbols("kappa_1 kappa_2 R", positive=True)
amise = h**4 * k2**2 * R / 4 + k1 / (n * h)
(solution,) = sp.solve(amise.diff(h), h)

fifth = sp.Rational(1, 5)
C = (k2**2 * k1**4) ** fifth
assert amise.diff(h, 2).is_positive
assert sp.simplify(solution - (k1 / (k2**2 * R * n)) ** fifth) == 0
assert sp.simplify(amise.subs(h, solution) - 5 * C * (R / n**4) ** fifth / 4) == 0

# %% [markdown]
# For the running example we know $f''$, so we can put numbers in. The Gaussian kernel has $\kappa_2 = 1$.

# %%
roughness = integrate.quad(lambda t: truth.second_derivative(t) ** 2, -20, 20)[0]
h_star = (gaussian.kappa1 / (roughness * 100)) ** (1 / 5)
print(f"R(f″) = {roughness:.4f}, and at n = 100, h* = {h_star:.3f}")

# %% jupyter={"source_hidden": true}
# Check both against reference values and the package.
assert np.allclose([roughness, h_star], [0.055680547, 0.55072947])
assert np.isclose(h_star, truth.amise_bandwidth(100))

# %% jupyter={"source_hidden": true}
# Plot the AMISE and its two terms.
hs = np.linspace(0.1, 1.2, 111)
squared_bias, variance = hs**4 * roughness / 4, gaussian.kappa1 / (100 * hs)
assert np.allclose(squared_bias + variance, truth.amise(hs, 100))

ax = plt.gca()
ax.plot(hs, 1000 * (squared_bias + variance), label="AMISE")
ax.plot(hs, 1000 * squared_bias, linewidth=1, label="squared bias")
ax.plot(hs, 1000 * variance, linewidth=1, label="variance")
ax.axvline(h_star, ymax=0.6, color="0.5", linestyle=":", label="h*")
ax.set(xlabel="h", ylabel="integrated error × 1000", ylim=(0, 25))
ax.legend(loc="upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 4.5.** The running example's AMISE at $n = 100$, with its two terms. The minimum is where their slopes cancel, which is to the left of where they cross.
#
# Chapter 3 found this minimum by simulation. Notice that the best estimate is biased: a fifth of its AMISE is squared bias.
#
# Formula (4.14) says four things.
#
# - More data call for less smoothing, but slowly. Halving $h^*$ takes $2^5 = 32$ times as many observations.
# - A rough density needs a small bandwidth, because $R(f'')$ is its total squared curvature.
# - The kernel enters through its canonical bandwidth $\delta_K = (\kappa_1/\kappa_2^2)^{1/5}$, by which (3.5) matched bandwidths.
# - We cannot use it as it stands. To estimate $f$ well, it asks us to know $f''$.
#
# It is often said that the bias does not depend on the sample size, and indeed there is no $n$ in (4.3). But that holds only while $h$ is fixed. The table gives the exact bias at the peak, from (4.3), with $h$ fixed and with $h$ following (4.14), which is the package's `truth.amise_bandwidth`.

# %%
rows = {}
for size in [100, 1000, 10_000]:
    shrunk = truth.amise_bandwidth(size)
    bias = [truth.smoothed(h)(4) - truth(4) for h in (h_star, shrunk)]
    rows[f"n = {size:,}"] = [shrunk, *bias]

pd.DataFrame(rows, index=["h*", "bias at h = 0.55", "bias at h*"]).T.round(4)

# %% [markdown]
# With a fixed bandwidth the bias never moves. With $h^* \propto n^{-1/5}$, it falls like $h^2 \propto n^{-2/5}$, or by nearly 60% for each tenfold increase in $n$.
#
# ## The best kernel
#
# The minimum (4.15) is a product of three factors: one for the kernel, one for the density and one for the sample size. Only the first is ours to choose. Since $C(K) = (\kappa_1\sqrt{\kappa_2})^{4/5}$, the kernel and the sample size enter together, as $(\kappa_1\sqrt{\kappa_2}/n)^{4/5}$. Two kernels therefore do equally well when their sample sizes are proportional to $\kappa_1\sqrt{\kappa_2}$, as chapter 3 claimed. Which kernel makes this least?
#
# > **Theorem 4.4 (Optimal kernel).** Among kernels that satisfy A1, $C(K)$ is least for Epanechnikov's kernel and its rescalings, and for no other.
#
# *Proof.* Stretching a kernel by a factor $s$ divides $\kappa_1$ by $s$ and multiplies $\kappa_2$ by $s^2$, so $\kappa_1\sqrt{\kappa_2}$ does not change. We may therefore stretch every candidate until $\kappa_2 = 1$, and look for the least $\kappa_1 = R(K)$.
#
# Take the parabola $q(v) = \frac{3}{4\sqrt5}(1 - v^2/5)$. Epanechnikov's kernel $K_E$ equals $q$ on $[-\sqrt5, \sqrt5]$, and is zero outside, where $q$ is negative.

# %% jupyter={"source_hidden": true}
# Plot Epanechnikov's kernel, its parabola and the Gaussian kernel.
u = np.linspace(-3.5, 3.5, 701)
ax = plt.gca()
ax.plot(u, npt.KERNELS["epanechnikov"](u), label="Epanechnikov's kernel")
ax.plot(u, 3 / (4 * np.sqrt(5)) * (1 - u**2 / 5), "C0:", label="the parabola q")
ax.plot(u, gaussian(u), "C1", label="a rival: the Gaussian")
ax.fill_between(u, gaussian(u), where=u**2 > 5, color="C1", alpha=0.4)
ax.set(xlabel="v", ylabel="K(v)", ylim=(-0.15, 0.42))
ax.legend(loc="lower center")
plt.show()

# %% [markdown]
# **Figure 4.6.** Two kernels of variance 1. Epanechnikov's is the positive part of the parabola $q$. Beyond $\pm\sqrt5$ the parabola is negative, while a rival's tails (shaded) cannot be.
#
# Let $K$ be any rival, and $D = K - K_E$. Both kernels have area 1 and variance 1, so $\int D = 0$ and $\int v^2D = 0$. Since $q$ is a combination of $1$ and $v^2$, it follows that $\int qD = 0$. Then
#
# $$
# \begin{aligned}
# &R(K) - R(K_E) \\
# &= R(D) + 2\int K_ED && \text{expand } (K_E + D)^2 \\
# &= R(D) + 2\int(K_E - q)D && \textstyle\int qD = 0 \\
# &= R(D) + 2\int_{|v| > \sqrt5}(-q)K && \text{inside, } K_E = q \text{; outside, } K_E = 0 \\
# &\ge 0 && \text{outside, } q < 0 \text{ and } K \ge 0.
# \end{aligned} \tag{4.16}
# $$
#
# Equality needs $R(D) = 0$, that is, $K = K_E$. ∎
#
# The last line used $K \ge 0$; Problem 4.5 shows what a kernel gains by giving that up.
#
# How much does the choice matter? We try three kernels, each at its own $h^*$, on the same 300 samples of 1,000.

# %% jupyter={"source_hidden": true}
# Check by SymPy that K_E has area 1 and variance 1, and that stretching leaves C alone.
q, end = kernels["epanechnikov"]
assert integral(q, end) == integral(v**2 * q, end) == 1
assert sp.simplify(C.subs({k1: k1 / h, k2: k2 * h**2}) - C) == 0

# %%
rivals = [npt.KERNELS[name] for name in ["epanechnikov", "gaussian", "rectangular"]]
fine = np.linspace(-12, 12, 241)


def ise(data, h, K=gaussian):
    return np.trapezoid((npt.kde(data, h, K)(fine) - truth(fine)) ** 2, fine)


def contest(rng):
    data = truth.sample(1000, rng)
    return [ise(data, truth.amise_bandwidth(1000, K), K) for K in rivals]


errors = npt.monte_carlo(contest, 300, rng).mean(axis=0)

# %% jupyter={"source_hidden": true}
# Tabulate the simulated MISE beside C(K), and check their order.
table = pd.DataFrame({"C": {K.name: K.kappa2**0.4 * K.kappa1**0.8 for K in rivals}})
table["C over the best"] = table["C"] / table["C"].min()
table["simulated MISE over the best"] = errors / errors.min()

assert errors[0] < errors[1] < errors[2] < 1.1 * errors[0]
table.round(3)

# %% [markdown]
# The order is as predicted, and the differences are only a few per cent. Chapter 3's *efficiency* is the middle column raised to the power $-5/4$, which turns a ratio of errors into a ratio of sample sizes.
#
# ## How good are the asymptotics?
#
# We let $n$ go to infinity, and then set it to 100. Was that reasonable? In one important case we can tell, because the MISE has a closed form. The integrated squared bias multiplies out to $\int(\operatorname{E}\hat f)^2 - 2\int f\operatorname{E}\hat f + \int f^2$. Add the integrated variance (4.11), and collect the two terms in $\int(\operatorname{E}\hat f)^2$:
#
# $$
# \text{MISE} = \frac{\kappa_1}{nh} + \left(1 - \frac1n\right)\int(\operatorname{E}\hat f)^2 - 2\int f\operatorname{E}\hat f + \int f^2. \tag{4.17}
# $$
#
# Now let the kernel be Gaussian, so that $\kappa_1 = 1/(2\sqrt\pi)$, and let $f(x) = \sum_l w_l\,\varphi_{\sigma_l}(x - \mu_l)$ be a mixture of normals with weights $w_l$, where $\varphi_s$ is the $N(0, s^2)$ density. We need one fact. If $A \sim N(a, s^2)$ and $B \sim N(b, t^2)$ are independent, then $A - B \sim N(a - b, s^2 + t^2)$. Its density at zero can be found by integrating over the value $y$ that $A$ and $B$ share, or read from that normal distribution, so
#
# $$
# \int\varphi_s(y - a)\,\varphi_t(y - b)\,dy = \varphi_{\sqrt{s^2 + t^2}}(a - b). \tag{4.18}
# $$
#
# In (4.3) the kernel is $\varphi_h(y - x)$, so (4.18) says that $\operatorname{E}\hat f$ is the same mixture with $h^2$ added to each variance. Each integrand in (4.17) is then a product of two mixtures, of which two, one or none have been smoothed. Apply (4.18) to every pair of components, and we have the formula of Marron and Wand (1992):
#
# $$
# \begin{aligned}
# \text{MISE} &= \frac1{2\sqrt\pi\,nh} + \left(1 - \frac1n\right)\Omega_2 - 2\Omega_1 + \Omega_0, \\
# \Omega_a &= \sum_l\sum_m w_lw_m\,\varphi_s(\mu_l - \mu_m), \qquad s^2 = ah^2 + \sigma_l^2 + \sigma_m^2.
# \end{aligned} \tag{4.19}
# $$


# %%
def omega(f, a, h):
    s = np.sqrt(a * h**2 + f.sds[:, None] ** 2 + f.sds**2)
    return f.weights @ stats.norm.pdf(f.means[:, None] - f.means, 0, s) @ f.weights


def exact_mise(f, h, n):
    first = 1 / (2 * np.sqrt(np.pi) * n * h)
    return first + (1 - 1 / n) * omega(f, 2, h) - 2 * omega(f, 1, h) + omega(f, 0, h)


# %% jupyter={"source_hidden": true}
# Check (4.19) against the package.
assert np.allclose([exact_mise(truth, h, 100) for h in hs], truth.mise(hs, 100))

# %% [markdown]
# The package has this as `truth.mise`, and `truth.best_bandwidth` minimises it numerically. For a single normal, $N(\mu, \sigma^2)$, each $\Omega_a$ is just $\{2\pi(ah^2 + 2\sigma^2)\}^{-1/2}$, and (4.19) becomes Fryer's (1976) formula:
#
# $$
# \begin{aligned}
# \text{MISE} = \frac1{2\sqrt\pi}\bigg[&\frac1n\left(\frac1h - \frac1{\sqrt{\sigma^2 + h^2}}\right) \\
# &+ \frac1\sigma + \frac1{\sqrt{\sigma^2 + h^2}} - \frac{2\sqrt2}{\sqrt{2\sigma^2 + h^2}}\bigg].
# \end{aligned} \tag{4.20}
# $$
#
# The term in $1/n$ is the integrated variance, and the other three are the integrated squared bias. Mind the square bracket: $1/(2\sqrt\pi)$ multiplies *all* of it. Applied to the first line alone, it would leave the squared bias $2\sqrt\pi \approx 3.5$ times too large.
#
# For a standard normal, (4.20) is least at $h = 0.758$ when $n = 10$, and at $h = 0.445$ when $n = 100$, where the MISE is 0.0054. Expanding it for small $h$ gives back the two terms of the AMISE, which is an independent test of Theorem 4.3.

# %% jupyter={"source_hidden": true}
# Check by SymPy that the leading terms of (4.20) are those of the AMISE.
sigma = sp.Symbol("sigma", positive=True)
front = 1 / (2 * sp.sqrt(sp.pi))
noise = (1 / h - 1 / sp.sqrt(sigma**2 + h**2)) / n
blur = 1 / sigma + 1 / sp.sqrt(sigma**2 + h**2) - sp.sqrt(8 / (2 * sigma**2 + h**2))

bell = sp.exp(-(v**2) / (2 * sigma**2)) / (sigma * sp.sqrt(2 * sp.pi))
normal_roughness = integral(bell.diff(v, 2) ** 2, sp.oo)
assert sp.simplify(sp.limit(front * blur / h**4, h, 0) - normal_roughness / 4) == 0
assert sp.limit(front * noise * n * h, h, 0) == front

# %% jupyter={"source_hidden": true}
# Check (4.20) against (4.19) and reference values, for N(0, 1).
normal = npt.NormalMixture(weights=[1], means=[0], sds=[1])
fryer = sp.lambdify((h, n), (front * (noise + blur)).subs(sigma, 1))

for size, known in [(10, 0.75846043), (100, 0.44547248)]:
    best = normal.best_bandwidth(size)
    assert np.allclose([best, fryer(best, size)], [known, normal.mise(best, size)])
assert np.isclose(fryer(best, 100), 0.0054097306)

# %% [markdown]
# Now we can put three versions of the running example's MISE on one picture: exact, asymptotic, and the average ISE of 500 simulated samples.

# %%
tried = np.geomspace(0.15, 1.5, 9)


def experiment(rng):
    data = truth.sample(100, rng)
    return [ise(data, h) for h in tried]


ises = npt.monte_carlo(experiment, 500, rng)

# %% jupyter={"source_hidden": true}
# Check the simulation against (4.19), and plot both beside the AMISE.
simulated, standard_error = ises.mean(axis=0), stats.sem(ises)
assert np.all(np.abs(simulated - truth.mise(tried, 100)) < 4 * standard_error)

hs = np.linspace(0.1, 1.6, 151)
ax = plt.gca()
ax.plot(tried, 1000 * simulated, "o", zorder=3, label="simulated")
ax.plot(hs, 1000 * truth.amise(hs, 100), label="asymptotic (4.12)")
ax.plot(hs, 1000 * truth.mise(hs, 100), label="exact (4.19)", **TRUTH)
ax.set(xlabel="h", ylabel="MISE × 1000", ylim=(0, 25))
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# **Figure 4.7.** The running example's MISE at $n = 100$. The simulation follows the exact formula. The AMISE is too high at every $h$, but its minimum is in nearly the right place.
#
# On the left the AMISE is too high because we dropped the negative term of (4.11), and on the right because (4.7) exaggerates the bias. What does it cost to trust it?

# %%
best = truth.best_bandwidth(100)
least, at_star = truth.mise([best, h_star], 100)
print(f"exact best h = {best:.3f}, with MISE {least:.5f}")
print(f"h* = {h_star:.3f} adds {at_star / least - 1:.0%} to the MISE")
print(f"at h*, the AMISE is {truth.amise(h_star, 100) / at_star - 1:.0%} too high")

# %% jupyter={"source_hidden": true}
# Check these against reference values.
assert np.allclose([best, least], [0.61641653, 0.0049440310])
assert round(truth.amise(h_star, 100) / at_star, 2) == 1.27

# %% [markdown]
# As a measure of the error the AMISE is 27% too high, so do not quote one for the other. As a guide to the *bandwidth* it is very good: $h^*$ is a tenth too small, but the MISE is so flat near its minimum that this costs only 2%.
#
# ### When the sample is not large
#
# Whether a sample is "large" depends on the density. Marron and Wand's *claw* has five thin spikes on top of a normal curve.

# %% jupyter={"source_hidden": true}
# Plot two estimates of the claw, each at its h*.
claw = npt.marron_wand(10)
for ax, size in zip(panels(["n = 30", "n = 1,000"]), [30, 1000]):
    data = claw.sample(size, rng)
    npt.kde(data, claw.amise_bandwidth(size)).plot(ax)
    rug(data, claw.plot(ax)).set_xlim(-3, 3)
plt.show()

# %% [markdown]
# **Figure 4.8.** The claw (dashed), and two estimates of it, each at its $h^*$. With 1,000 observations the estimate finds the spikes. With 30 it has bumps too, but their heights are mostly luck.
#
# The slider shows the exact and asymptotic MISE as $n$ changes, with a dot at each minimum. Predict first: which way will the minimum move as $n$ grows? And what is the best bandwidth for the claw when the sample is too small to show its spikes?

# %% jupyter={"source_hidden": true}
# Draw the exact and asymptotic MISE, with a slider for n.
wide = np.geomspace(0.01, 3, 80)
densities = {"running example": truth, "claw": claw}


def draw(n=20):
    for ax, f in zip(panels(densities), densities.values()):
        exact, asymptotic = f.mise(wide, n), f.amise(wide, n)
        ax.loglog(wide, exact, marker="o", markevery=[exact.argmin()], **TRUTH)
        ax.loglog(wide, asymptotic, "C1o-", markevery=[asymptotic.argmin()])
        ax.set(xlabel="h", ylabel="MISE", ylim=(1e-5, 3))
        ax.set_xticks([0.01, 0.1, 1], ["0.01", "0.1", "1"])
        ax.set_yticks([0.0001, 0.01, 1], ["0.0001", "0.01", "1"])
        ax.minorticks_off()
    ax.legend(["exact", "asymptotic"], loc="lower right", title=f"n = {n:,}")


explore(draw, n=[m * 10**k for k in range(1, 5) for m in (1, 2, 5)] + [100_000])

# %% [markdown]
# **Figure 4.9.** Exact and asymptotic MISE against $h$, with a dot at each minimum. At $n = 20$ the two minima are close for the running example and far apart for the claw.
#
# <details><summary>Answer</summary>
#
# The minimum moves down and to the left, and the two dots close up. For the running example they are never far apart. For the claw at $n = 20$, the best $h$ is five times $h^*$, and has half its error: with so few observations it pays to ignore the spikes and estimate the hill beneath them. The AMISE cannot know that, because it lets the bias grow like $h^4$ for ever, whereas a spike that has been flattened can do no more harm. Between $n = 50$ and $n = 100$ the spikes become worth estimating, and the best $h$ jumps from 0.4 to 0.1.
#
# </details>
#
# Formula (4.19) says how much $h^*$ adds to the claw's least MISE.

# %%
for size in [20, 50, 100, 1000]:
    best, star = claw.best_bandwidth(size), claw.amise_bandwidth(size)
    extra = claw.mise(star, size) / claw.mise(best, size) - 1
    print(f"n = {size:4}: best h {best:.2f}, h* {star:.2f}, which adds {extra:.0%}")

# %% [markdown]
# So $h^*$ is a safe guide only once the sample is large enough to show the density's finest features. Before that, it can double the MISE.
#
# ## How fast does the error fall?
#
# We have now derived the $n^{-4/5}$ that [chapter 0](00_why_nonparametric.ipynb) measured. The power of $n$ at which an estimator's error falls is its **rate of convergence**. Halving the MISE takes $2^{5/4} \approx 2.4$ times the data, where a correct parametric model, with its $1/n$, needs twice the data.
#
# The histogram converges more slowly. Chapter 1 quoted its AMISE and best width as (1.7a), and we can now derive them by a heuristic argument, which ignores the remainders. Take a bin of width $h$ and centre $b$. By (2.11) the bias at $x$ is about $f'(x)(b - x)$, and across a narrow bin the slope is nearly $f'(b)$. So this bin's share of the integrated squared bias is about
#
# $$
# f'(b)^2\int_{b - h/2}^{b + h/2}(b - x)^2dx = f'(b)^2\,\frac{h^3}{12} = \frac{h^2}{12}\cdot f'(b)^2h.
# $$
#
# Added over the bins, the terms $f'(b)^2h$ are a Riemann sum for $R(f')$. By (1.6) the variance is about $f(x)/(nh)$, which integrates to $1/(nh)$. The total has derivative $hR(f')/6 - 1/(nh^2)$, and where that is zero the squared bias is half the variance. Hence
#
# $$
# \begin{aligned}
# \text{AMISE}(h) &= \frac{h^2R(f')}{12} + \frac1{nh},
# \qquad h^* = \left\{\frac6{R(f')\,n}\right\}^{1/3}, \\
# \text{AMISE}(h^*) &= \frac3{2nh^*} \propto n^{-2/3}.
# \end{aligned} \tag{4.21}
# $$
#
# The first line is (1.7a), which for a normal density gave Scott's rule (1.8). The second is the histogram's rate.
#
# We now simulate both estimators, each at its own $h^*$, with `truth.ise` to score each estimate. As in chapter 0, we read each rate as a slope on logarithmic axes.

# %% jupyter={"source_hidden": true}
# Check (4.21) and Scott's constant by SymPy.
binned, width = h**2 * R / 12 + 1 / (n * h), sp.cbrt(6 / (R * n))
assert sp.simplify(binned.diff(h).subs(h, width)) == 0
assert sp.simplify(binned.subs(h, width) - 3 / (2 * n * width)) == 0

scott = width.subs({R: integral(bell.diff(v) ** 2, sp.oo), n: 1}) / sigma
assert round(float(scott), 2) == 3.49

# %%
sizes = np.array([100, 1000, 10_000, 100_000])
kernel_h = np.array([truth.amise_bandwidth(size) for size in sizes])
bin_h = (6 / (truth.roughness(derivative=1) * sizes)) ** (1 / 3)


def race(rng):
    drawn = [truth.sample(size, rng) for size in sizes]
    return [
        [truth.ise(npt.kde(data, h)) for data, h in zip(drawn, kernel_h)],
        [truth.ise(npt.histogram(data, h, origin=0)) for data, h in zip(drawn, bin_h)],
    ]


results = npt.monte_carlo(race, 80, rng).mean(axis=0)

# %% jupyter={"source_hidden": true}
# Plot the simulated MISE against n, and check the two slopes.
theory = {"kernel": 1.25 * gaussian.kappa1 / kernel_h, "histogram": 1.5 / bin_h}
ax = plt.gca()
for name, mise, rate, colour in zip(theory, results, [-4 / 5, -2 / 3], ["C0", "C1"]):
    slope = np.polyfit(np.log(sizes), np.log(mise), 1)[0]
    ax.loglog(sizes, mise, "o", color=colour, label=f"{name}: fitted slope {slope:.2f}")
    ax.loglog(sizes, theory[name] / sizes, color=colour, linewidth=1)
    assert abs(slope - rate) < 0.06
ax.set(xlabel="n", ylabel="MISE")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 4.10.** The kernel estimator's MISE falls faster than the histogram's. Each dot is the mean ISE of 80 samples from the running example. The lines are the minima (4.15) and (4.21), with nothing fitted.
#
# The dots' slopes are close to $-4/5$ and $-2/3$. At small $n$ the dots lie below the lines, since the AMISE overstates the error there, and that tends to make the fitted slopes a little shallow. The histogram has about twice the kernel's error at $n = 100$ and five times at $n = 100{,}000$, and the gap goes on widening.
#
# ### When the density is not smooth
#
# The rate $n^{-4/5}$ rests on A2. Take that away: let $f$ be uniform on $[0, 1]$, which jumps at both ends. By (4.3), the Gaussian kernel estimate has mean $\Phi(x/h) - \Phi\{(x - 1)/h\}$, where $\Phi$ is the standard normal distribution function.

# %%
t = np.arange(-0.49995, 1.5, 0.0001)  # These points straddle the jumps.


def expected(h):
    return gaussian.cdf(t / h) - gaussian.cdf((t - 1) / h)


# %% jupyter={"source_hidden": true}
# Plot the mean of the estimate at three bandwidths.
ax = plt.gca()
for width in [0.1, 0.03, 0.01]:
    ax.plot(t, expected(width), label=f"h = {width}")
ax.plot(t, stats.uniform.pdf(t), label="truth", **TRUTH)
ax.set(xlabel="x", ylabel="mean of the estimate")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 4.11.** The mean of the estimate for a uniform density. At each jump it is half the true height, however small $h$ is.
#
# This is chapter 3's boundary bias. Shrinking $h$ confines it to a narrower interval without making it smaller. Heuristically, a bias of fixed size over a width proportional to $h$ contributes $h$ to the MISE, in place of $h^4$. Balancing that against $1/(nh)$ gives a rate of only $n^{-1/2}$. The exact MISE, from (4.2) and (4.11), bears this out.

# %%
hs = np.geomspace(0.001, 0.2, 60)
smoothed = np.array([expected(h) for h in hs])
squared_bias = np.trapezoid((smoothed - stats.uniform.pdf(t)) ** 2, t)
n_times_variance = gaussian.kappa1 / hs - np.trapezoid(smoothed**2, t)

# %%
least = [np.min(squared_bias + n_times_variance / size) for size in sizes]
slope = np.polyfit(np.log(sizes), np.log(least), 1)[0]
print(f"slope of the least MISE against n: {slope:.2f}")

# %% jupyter={"source_hidden": true}
# Check that slope against −1/2.
assert abs(slope + 1 / 2) < 0.03

# %% [markdown]
# Two jumps have spoilt the rate for the whole curve. Quantities that cannot be negative often have such a boundary at zero, and [chapter 6](06_adaptive.ipynb) repairs it.
#
# ## Back to the geyser
#
# We do not know the geyser's $f$, but we can ask what would happen under a plausible stand-in: one normal for the eruptions under three minutes, and one for the rest. Its exact formulas give the bias and the standard deviation of the estimate at 4.4 minutes, for samples of 272.

# %%
groups = eruptions.groupby(eruptions > 3)
stand_in = npt.NormalMixture(groups.size(), groups.mean(), groups.std())
rule = npt.select_bandwidth(eruptions, "silverman")
choices = {
    "Silverman's h / 10": rule / 10,
    "the stand-in's h*": stand_in.amise_bandwidth(272),
    "Silverman's h": rule,
}


# %%
def report(h):
    bias = stand_in.smoothed(h)(4.4) - stand_in(4.4)
    sd = np.sqrt(stand_in.variance(4.4, h, 272))
    return {"h": h, "estimate": npt.kde(eruptions, h)(4.4), "bias": bias, "sd": sd}


geyser = pd.DataFrame({name: report(h) for name, h in choices.items()}).T
geyser.round(3)

# %% [markdown]
# At a tenth of Silverman's bandwidth the error is nearly all variance. At Silverman's own it is nearly all bias, which is the more dangerous case: a standard deviation of 0.03 suggests precision, while the stand-in's bias is over four times as large. At $h^*$ both are modest.
#
# The table leans on the stand-in, and its standard deviations also lean on independence, which (4.4) used and the geyser lacks. Chapter 1's batch means need neither. The estimate is the mean of the $Z_i = K_h(X_i - 4.4)$, so average these within 34 batches of eight consecutive eruptions, and take the usual standard error of their mean, `stats.sem`. Batches of one give the standard error that assumes independence.


# %%
def batch_means(h, length=8):
    Z = gaussian((eruptions.to_numpy() - 4.4) / h) / h
    return Z.reshape(-1, length).mean(axis=1)


for length in [1, 8]:
    se = [stats.sem(batch_means(h, length)) for h in choices.values()]
    print(f"standard errors from batches of {length}:", np.round(se, 3))

# %% [markdown]
# Standard errors from 34 batches are rough, being themselves uncertain by about an eighth. At the narrowest bandwidth the two rows agree. At the other two, allowing for dependence takes off about a fifth, as we might expect when alternation steadies the share of long eruptions in a batch. Problem 4.8 shows why the bandwidth should matter.
#
# Do the data bear out the bias too? Two estimates from the same rows share much of their noise, so their separate standard errors say little about their difference. Instead, subtract them term by term, and take the standard error of the mean difference. This is a **paired standard error**, and we shall use one whenever two methods meet on the same data.

# %%
narrow, middle, broad = (batch_means(h) for h in choices.values())
drop = middle - broad
print(f"h* less Silverman's h: {drop.mean():.2f}, paired s.e. {stats.sem(drop):.3f}")

# %% jupyter={"source_hidden": true}
# Check the correlation, the height by a plain count, and the errors by autocovariances.
assert round(eruptions.autocorr(), 2) == -0.55
assert np.allclose([z.mean() for z in (narrow, middle, broad)], geyser.estimate)
assert abs(eruptions.between(4.2, 4.6).mean() / 0.4 - middle.mean()) < 0.05
assert abs(drop.mean() - (geyser.bias.iloc[1] - geyser.bias.iloc[2])) < stats.sem(drop)

for width in choices.values():
    Z = gaussian((eruptions.to_numpy() - 4.4) / width) / width
    lags = np.correlate(Z - Z.mean(), Z - Z.mean(), "full")[271 - 4 : 271 + 5] / 272
    assert np.isclose(np.sqrt(lags.sum() / 272), stats.sem(batch_means(width)), 0.15)

# %% [markdown]
# Moving from $h^*$ to Silverman's $h$ lowers the estimate by 0.11, or three paired standard errors, where the stand-in predicts 0.10.
#
# So the peak's height is about 0.6, with a standard error of about 0.05, and even at $h^*$ we expect smoothing to have lowered it slightly. [Chapter 14](14_uncertainty.ipynb) builds error bands for the whole curve.
#
# ## What to remember
#
# - Mean squared error is squared bias plus variance, at a point (MSE) or integrated over the curve (MISE).
# - The bias is about $\frac12h^2\kappa_2f''(x)$ and follows the curvature. The variance is about $\kappa_1f(x)/(nh)$ and follows the height.
# - They balance at $h^* = \{\kappa_1/(\kappa_2^2R(f'')n)\}^{1/5}$, where the error falls like $n^{-4/5}$: slower than a correct model's $n^{-1}$, and faster than the histogram's $n^{-2/3}$.
# - Epanechnikov's kernel is the best, by a few per cent.
# - These are large-sample results for smooth densities. They mislead at a jump, and for features too fine for the sample to show.
#
# On [the exercise sheet](../exercises/04_mise/04_mise.ipynb) you derive and test such results yourself, and ask when a parametric model is the better buy. Our best bandwidth still depends on the unknown $f$. [Chapter 5](05_cross_validation.ipynb) lets the data choose it.
#
# ## Problems
#
# Unless a problem says otherwise, the observations are independent and A1 to A3 hold. The first two are routine, and the last three are of examination standard.
#
# **Problem 4.1.** A Gaussian kernel estimate with $h = 0.3$ is made from 200 standard normal observations. (a) Use (4.7) and both terms of (4.9) to approximate its bias and standard deviation at $x = 0$. (b) Find the exact bias there from (4.18). (c) At which $x$ does the leading term of the bias vanish?
#
# **Problem 4.2.** Let $h = cn^{-a}$ with $c > 0$, and take a point at which neither $f$ nor $f''$ is zero. (a) For which $a$ does A3 hold? (b) For these, find the power of $n$ at which the MSE falls, and evaluate it at $a = 1/9$, $1/5$ and $1/3$. (c) For which $a$ does the bias become negligible beside the standard deviation?
#
# **Problem 4.3.** (a) Find the bandwidth that minimises the leading terms of $\text{MSE}(x)$ at a point where neither $f$ nor $f''$ is zero. (b) Show that the bias is then half the standard deviation, in absolute value. (c) Treating $\hat f(x)$ as normal, find the probability that $\hat f(x) \pm 1.96$ standard deviations contains $f(x)$. What happens at twice this bandwidth?
#
# **Problem 4.4.** Drop symmetry from A1, and let $K$ be the uniform density on $[0, 1]$. (a) Find the leading terms of the bias and the variance. (b) Assuming that they may be integrated, find the AMISE, its minimiser and its rate. (c) Show that the least AMISE is $3^{1/3}$ times the histogram's, and explain why the histogram does better.
#
# **Problem 4.5.** A **fourth-order kernel** is a symmetric function with integral 1, second moment 0, and a fourth moment that is finite and not zero. (a) Show that $L(v) = \frac12(3 - v^2)\varphi(v)$ is one. The standard normal's fourth and sixth moments are 3 and 15. (b) If $f$ has a bounded, continuous fourth derivative, find the leading term of the bias with this kernel, and the best rate for the MSE. (c) Why does this not contradict Theorem 4.4, and what is wrong with the estimate as a density?
#
# **Problem 4.6.** Estimate $f'(x)$ by the derivative $\hat f'(x)$ of a Gaussian kernel estimate. Suppose that $f'$, $f''$ and $f'''$ are bounded and continuous. (a) Show that its bias is $\frac12h^2f'''(x) + o(h^2)$. (b) Show that the leading term of its variance is $f(x)R(\varphi')/(nh^3)$, and evaluate $R(\varphi')$. (c) Find the powers of $n$ in the best bandwidth and in the least MSE. What rate would $h \propto n^{-1/5}$ give?
#
# **Problem 4.7.** Prove that $\text{MISE} < \text{AMISE}$ for every $n$ and $h$, as Figure 4.7 suggests. Start from (4.11) and from the double integral for the bias in the note below (4.10). You may use the inequality $(\int gw)^2 \le \int w\int g^2w$ for a weight function $w \ge 0$.
#
# **Problem 4.8.** Each $X_i$ has density $f$, but neighbours may be dependent: we know only that two observations are independent when they are more than $m$ places apart, for a fixed $m$. (a) Suppose that every pair $(X_i, X_j)$ with $i \ne j$ has a joint density that is at most $M$. Show that the dependence changes $\operatorname{Var}\hat f(x)$ by $O(1/n)$, and so leaves its leading term alone. (b) Suppose instead that each of $n/2$ independent values was entered twice in a row by mistake. What are the leading term and $h^*$ now, and which assumption of (a) fails? (c) At which of the geyser's three bandwidths should dependence matter most, in proportion to the variance?
#
# ## Further reading
#
# Rosenblatt (1956) introduced the kernel density estimator and studied its mean squared error; Parzen (1962) developed its large-sample theory. The optimal kernel is named after Epanechnikov (1969), although Hodges and Lehmann (1956) had solved the same minimisation in a study of rank tests. The exact MISE is due to Fryer (1976) for a normal density and to Marron and Wand (1992) for mixtures, and the histogram's AMISE to Scott (1979).
#
# Silverman (1986) and Wand and Jones (1995) cover this chapter's ground at about its level. Tsybakov (2009) gives bounds that hold at every $n$, and proves what we have not: that no estimator can improve on the rate $n^{-4/5}$ uniformly over densities with two derivatives. [Chapter 22](22_limits_of_estimation.ipynb) proves a bound of that kind for regression. Full references are in the [bibliography](../docs/bibliography.md).
