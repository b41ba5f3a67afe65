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
# # 3. Kernel density estimation
#
# How long does a long eruption of Old Faithful most often last? The question asks for a mode of the density, and the best that chapter 2 could offer was the [naive estimate](02_naive_estimator.ipynb), which slides a window along the axis and counts the eruptions inside it.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from matplotlib.collections import LineCollection
from scipy import integrate, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, rug, running_example, setup

setup()

# %%
eruptions = npt.datasets.faithful().eruptions.rename("eruption length (minutes)")

npt.naive(eruptions, bandwidth=0.2).plot()
rug(eruptions)
plt.show()

# %% [markdown]
# **Figure 3.1.** The naive estimate of the density of 272 eruption lengths, with $h = 0.2$ minutes. It jumps whenever an observation enters or leaves the window, which gives it many small modes.
#
# There are short eruptions and long ones. But where exactly is the peak of the long ones, and how steeply does the density fall on either side? This curve cannot say. Its slope is zero wherever it has one, and its jumps come from the edges of the window, not from the geyser. We can remove them by changing one ingredient.
#
# By the end of this chapter you will be able to
#
# - write a kernel density estimator in one line, and prove that it gives a density;
# - find an estimate's mean and variance, and simulate from it;
# - compare kernels fairly, and say whether the kernel or the bandwidth deserves your attention;
# - get the same curve from three libraries.
#
# You need bias, variance and the running example from [chapter 1](01_histogram.ipynb), the naive estimator from chapter 2, and integration by substitution. Allow about two hours, and as long again for the problems.
#
# ## From boxes to bumps
#
# Chapter 2 reached one recipe by two routes: put a shape of area $1/n$ on each observation, and add them up. The sliding window gave boxes (2.9), whose edges make the sum jump. Averaging shifted histograms gave triangles (2.12), which let an observation's influence fade with distance, but leave corners. The next step is a shape with neither edges nor corners. Seven observations are enough to see the difference.

# %%
seven = np.array([-2.1, -1.3, -0.4, 0.0, 1.9, 4.2, 5.0])
grid = np.linspace(-10, 10, 2001)  # Steps of 0.01.
coarse = grid[::10]  # Steps of 0.1, for simulations.

# %% jupyter={"source_hidden": true}
# Plot: one shape on each observation, and their sum.
shapes = {
    "boxes": stats.uniform(-1, 2).pdf,
    "triangles": stats.triang(0.5, -1.5, 3).pdf,
    "bumps": stats.norm(0, 0.6).pdf,
}
for ax, shape in zip(panels(f"A sum of {name}" for name in shapes), shapes.values()):
    pieces = np.array([shape(grid - point) / 7 for point in seven])
    for piece in pieces:
        ax.fill_between(grid, piece, color="C1", alpha=0.25, linewidth=0.5)
    ax.plot(grid, pieces.sum(axis=0))
    rug(seven, ax).set(xlim=(-5, 8), xlabel="x", ylabel="density")
plt.show()

# %% [markdown]
# **Figure 3.2.** Three density estimates from seven observations. Each orange shape has area 1/7, and the blue curve is their sum. All three sums are high where the data crowd together, but only the right-hand one is smooth.
#
# Whatever the shape, it is called the **kernel**, $K$. Centre it on an observation $X_i$, stretch it sideways by the bandwidth $h > 0$, and average over the $n$ observations:
#
# $$
# \hat f(x) = \frac{1}{nh}\sum_{i=1}^n K\!\left(\frac{X_i - x}{h}\right). \tag{3.1}
# $$
#
# This is the **kernel density estimator**, often shortened to KDE. It is (2.9) with $K$ left for us to choose. The argument of $K$, which we call $v$, is the signed distance from $x$ to $X_i$, measured in bandwidths. Stretching a bump by $h$ multiplies its area by $h$; the $1/h$ in front undoes that. We shall often write $K_h(u) = K(u/h)/h$ for the **scaled kernel**, so that (3.1) is a plain average, $\hat f(x) = n^{-1}\sum_i K_h(X_i - x)$.
#
# Not every function will do as a kernel. We ask four things of it.
#
# | Condition | Why |
# |---|---|
# | $\int K(v)\,dv = 1$ | Each observation then contributes a probability of $1/n$. |
# | $K(v) \ge 0$ | The estimate is then never negative. |
# | $K(-v) = K(v)$ | Each bump is then centred on its observation: $\int vK(v)\,dv = 0$. |
# | $\kappa_1 = \int K(v)^2dv$ and $\kappa_2 = \int v^2K(v)\,dv$ are finite | They measure how tall and how wide the bump is, and will govern the estimate's variance and bias. |
#
# In short, $K$ is a symmetric probability density, and $\kappa_2$ is its variance. Chapter 2's box and triangle both qualify. Other books write $R(K)$ for $\kappa_1$ and $\mu_2(K)$ for $\kappa_2$, and call $K$ a **second-order kernel**, because $\int v^jK(v)\,dv$ is zero for $j = 1$ but not for $j = 2$.
#
# ## Writing it
#
# The usual choice of $K$ is the standard normal density, $\varphi(v) = e^{-v^2/2}/\sqrt{2\pi}$, which in this role is called the **Gaussian kernel**.


# %%
def gaussian(v):
    return np.exp(-(v**2) / 2) / np.sqrt(2 * np.pi)


# %% [markdown]
# Formula (3.1) says: for each observation, add one bump.


# %%
def kde_by_loop(x, data, h):
    total = np.zeros(len(x))
    for X_i in data:
        total += gaussian((X_i - x) / h)
    return total / (len(data) * h)


# %% [markdown]
# NumPy can do the loop for us. As in chapter 2, `data[:, None] - x` is a table of distances, with a row for each observation. Apply $K$ to the whole table and average down the columns.


# %%
def kde(x, data, h, K=gaussian):
    return K((data[:, None] - x) / h).mean(axis=0) / h


# %% [markdown]
# The package's `npt.kde` computes the same sum, and returns the estimate as a function that we can call or plot. We try it on the running example (1.4): 100 draws from an equal mixture of a wide component, $N(-2, \text{sd } 2)$, and a narrow one, $N(4, \text{sd } 1)$.

# %%
truth, sample = running_example()
f_hat = npt.kde(sample, bandwidth=0.6)

ax = f_hat.plot(label="estimate, h = 0.6")
truth.plot(ax, label="truth")
rug(sample, ax).legend()
plt.show()

# %% [markdown]
# **Figure 3.3.** A Gaussian kernel estimate from 100 draws of the running example, with $h = 0.6$. It finds both components, and adds ripples to the wide one.
#
# We told the estimator nothing about normal distributions or about two groups, yet from 100 numbers it has recovered the broad shape. The ripples on the left are sampling noise: another sample would put them elsewhere.

# %% jupyter={"source_hidden": true}
# Check: the loop, the one-line version and the package agree.
assert np.allclose(kde_by_loop(grid, sample, 0.6), kde(grid, sample, 0.6))
assert np.allclose(kde(grid, sample, 0.6), f_hat(grid))

# %% [markdown]
# ## What kind of function is it?
#
# The two results of this section hold the data fixed. They are true of every sample, however it was collected, and need no assumption about $f$.
#
# > **Proposition 3.1 (The estimate is a density).** Let $K$ be a symmetric probability density and $h > 0$. For any $X_1, \dots, X_n$, the estimate (3.1) is a probability density. If $K$ is continuous, or has $r$ continuous derivatives, then the same is true of $\hat f$.
#
# *Proof.* No term of the sum is negative. For the area, integrate (3.1) term by term, and in each term substitute $v = (x - X_i)/h$, so that $dx = h\,dv$:
#
# $$
# \int \hat f(x)\,dx
# = \frac{1}{nh}\sum_{i=1}^n \int K(-v)\,h\,dv
# = \frac1n \sum_{i=1}^n 1 = 1. \tag{3.2}
# $$
#
# The middle step uses the kernel's symmetry and its unit area. Finally, a finite sum of continuous functions is continuous, and a finite sum can be differentiated term by term. ∎
#
# That explains Figure 3.2. A box gives jumps, a triangle gives a continuous curve with corners, and the Gaussian kernel gives derivatives of all orders. Since we chose this smoothness, it is no evidence that $f$ is smooth.
#
# If $\hat f$ is a density, what is it the density *of*? Pick one of the observations at random, each with probability $1/n$, and call it $X_I$. Draw $V$ from the density $K$, independently, and form
#
# $$
# X^* = X_I + hV. \tag{3.3}
# $$
#
# > **Proposition 3.2 (Data plus noise).** Let $K$ be a symmetric probability density with finite variance $\kappa_2$. With the data held fixed, $X^*$ has density $\hat f$, and
# >
# > $$
# > \operatorname{E} X^* = \bar X, \qquad
# > \operatorname{Var} X^* = \frac1n\sum_{i=1}^n (X_i - \bar X)^2 + h^2\kappa_2. \tag{3.4}
# > $$
#
# *Proof.* If observation $i$ was picked, $X^*$ is $V$ stretched by $h$ and shifted to $X_i$, so its density at $x$ is $K_h(x - X_i)$, which by symmetry is $K_h(X_i - x)$. Averaging over the $n$ equally likely picks gives $\hat f(x)$. Next, $X_I$ has the sample's mean $\bar X$ and the sample's variance with divisor $n$, while $hV$ has mean 0 and variance $h^2\kappa_2$. Means add, and so do the variances of independent terms. ∎
#
# Adding independent variables is called **convolution** of their distributions, so $\hat f$ is the convolution of the empirical distribution with $K_h$. Drawing new samples by (3.3) is the **smoothed bootstrap**, which returns in [chapter 14](14_uncertainty.ipynb). It takes one line.

# %%
rng = np.random.default_rng(3)
h = 0.6
X_star = rng.choice(sample, 200_000) + h * rng.normal(size=200_000)

# %% [markdown]
# We can now find the estimate's mean and variance in three ways: from (3.4), with $\kappa_2 = 1$ for the Gaussian kernel; by integrating the curve numerically; and from these draws.

# %% jupyter={"source_hidden": true}
# Check and table: (3.2) and (3.4), by integration and by simulation.
area, mean, square = (np.trapezoid(grid**k * f_hat(grid), grid) for k in range(3))
assert np.allclose([area, mean, square], [1, sample.mean(), np.mean(sample**2) + h**2])
assert np.allclose([X_star.mean(), X_star.var()], [mean, square - mean**2], atol=0.1)
print(f"area under the estimate {area:.4f}")

pd.DataFrame(
    {
        "the data": [sample.mean(), sample.var()],
        "formula (3.4)": [sample.mean(), sample.var() + h**2],
        "integrated": [mean, square - mean**2],
        "simulated": [X_star.mean(), X_star.var()],
    },
    index=["mean", "variance"],
).round(2)

# %% [markdown]
# The integrals match the formula, as does the simulation up to its own noise. The estimate keeps the sample's mean and adds $h^2 = 0.36$ to its variance. Smoothing therefore always spreads the data out, taking probability from the peaks and giving it to the valleys and the tails. We saw this bias in the naive estimator; [the next chapter](04_mise.ipynb) measures it for any kernel.
#
# ## The bandwidth
#
# We have two things to choose, $h$ and $K$. Take $h$ first.

# %% jupyter={"source_hidden": true}
# Plot: the running example at three bandwidths.
bandwidths = [0.2, 1, 2]
for ax, h in zip(panels(f"h = {h}" for h in bandwidths), bandwidths):
    npt.kde(sample, h).plot(ax)
    truth.plot(ax)
    rug(sample, ax).set_xlim(-10, 10)
plt.show()

# %% [markdown]
# **Figure 3.4.** Gaussian kernel estimates (blue) of the running example (dashed) at three bandwidths. The smallest invents modes, and the largest loses a real one.
#
# A smooth kernel has not freed us from chapter 1's trade between variance and bias. At $h = 0.2$ the estimate is undersmoothed, and its noise now comes as rounded peaks, which are easier to mistake for discoveries than a histogram's ragged bars. At $h = 1$ they have gone, at the price of lowering both true peaks. At $h = 2$ it is oversmoothed: the right-hand peak has lost nearly half its height, and the valley has filled.
#
# The number of modes fell at each step. With this kernel it could not have risen.
#
# > **Theorem 3.3 (Modes and the bandwidth).** Let $K$ be the Gaussian kernel. For any fixed data, the number of modes of $\hat f$ never increases as $h$ increases.
#
# We quote this from Silverman (1981) without proof. It lets us rank the modes of an estimate by how much smoothing each survives, which is the basis of chapter 14's test for the number of modes. The assumption matters: in Problem 3.6 another kernel gains a mode as $h$ grows.

# %% jupyter={"source_hidden": true}
# Check: on our sample the number of modes falls with h, to two at 1 and one at 2.
slopes = [np.diff(kde(grid, sample, h)) for h in np.arange(1, 11) / 5]
modes = [np.sum((slope[:-1] > 0) & (slope[1:] <= 0)) for slope in slopes]
assert modes == sorted(modes, reverse=True) and (modes[4], modes[9]) == (2, 1)

# %% [markdown]
# One bandwidth has to serve the whole curve. Does it suit both components equally? The slider shows estimates from many samples, and splits their mean integrated squared error (MISE) into the parts to the left and right of the valley. Before you move it, predict: which component needs the larger $h$, the wide one or the narrow one?

# %% jupyter={"source_hidden": true}
# Slider: estimates from 30 other samples, and their error on each side of the valley.
others = [truth.sample(100, rng) for _ in range(30)]


def draw(h=0.5):
    curves = np.array([kde(coarse, other, h) for other in others])
    squared = np.mean((curves - truth(coarse)) ** 2, axis=0)
    ax = plt.gca()
    lines = [np.column_stack([coarse, curve]) for curve in curves]
    ax.add_collection(LineCollection(lines, color="0.75", linewidth=0.5))
    ax.plot(coarse, kde(coarse, sample, h))
    ax.plot(coarse, truth(coarse), **TRUTH)
    for side, position in [(coarse < 1.5, -9.5), (coarse >= 1.5, 5.5)]:
        error = np.trapezoid(squared[side], coarse[side])
        ax.text(position, 0.31, f"error × 1000: {1000 * error:.1f}")
    ax.axvline(1.5, color="0.5", linewidth=0.8, linestyle=":")
    ax.set(xlim=(-10, 10), ylim=(0, 0.35), title=f"h = {h:g}")
    ax.set(xlabel="x", ylabel="density")
    ax.set(xticks=[-10, -5, 0, 5, 10], yticks=[0, 0.1, 0.2, 0.3])


explore(draw, h=[0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1, 1.2, 1.5, 2, 3, 4])

# %% [markdown]
# **Figure 3.5.** Estimates from our sample (blue) and from 30 other samples of 100 (grey), with the truth dashed. The numbers are the grey curves' mean integrated squared error on each side of the dotted line. At $h = 0.5$ the curves ripple on the left, while on the right most already fall short of the peak.
#
# <details><summary>Answer</summary>
#
# The wide one. The error on the right is least at about 0.5 or 0.6, while the error on the left goes on falling until $h$ is 0.8 or 1. A gently curved density changes little across a bump, so it can afford more averaging. Any single $h$ is a compromise; [chapter 6](06_adaptive.ipynb) lets the bandwidth vary from place to place.
#
# </details>
#
# ## The kernel
#
# Six kernels are in common use. All but the Gaussian are **compact kernels**: they are zero outside a finite interval, their **support**.
#
# | Kernel | $K(v)$ on its support | Support |
# |---|---|---|
# | rectangular | $\frac12$ | $[-1, 1]$ |
# | triangular | $1 - \lvert v\rvert$ | $[-1, 1]$ |
# | biweight | $\frac{15}{16}(1 - v^2)^2$ | $[-1, 1]$ |
# | triweight | $\frac{35}{32}(1 - v^2)^3$ | $[-1, 1]$ |
# | Epanechnikov | $\frac{3}{4\sqrt5}\left(1 - \frac{v^2}{5}\right)$ | $[-\sqrt5, \sqrt5]$ |
# | Gaussian | $\varphi(v)$ | the whole line |

# %% jupyter={"source_hidden": true}
# Plot: the six kernels.
v = np.linspace(-3, 3, 1201)
for ax, K in zip(panels(npt.KERNELS), npt.KERNELS.values()):
    ax.plot(v, K(v))
    ax.set(xlabel="v", ylabel="K(v)")
plt.show()

# %% [markdown]
# **Figure 3.6.** The six kernels on common axes. Each has area 1, but they differ in width as well as in shape.
#
# Measured by its standard deviation $\sqrt{\kappa_2}$, the triweight is a third as wide as the Gaussian. The package keeps all six in `npt.KERNELS`. We can compute their constants from the definitions, integrating from 0 to the end of the support, `K.support`, and doubling.


# %%
def constants(K):
    kappa1 = 2 * integrate.quad(lambda v: K(v) ** 2, 0, K.support)[0]
    kappa2 = 2 * integrate.quad(lambda v: v**2 * K(v), 0, K.support)[0]
    return {"κ₁": kappa1, "κ₂": kappa2}


table = pd.DataFrame({name: constants(K) for name, K in npt.KERNELS.items()}).T
table.round(5)

# %% jupyter={"source_hidden": true}
# Check: the integrals equal the package's constants.
assert np.allclose(table, [[K.kappa1, K.kappa2] for K in npt.KERNELS.values()])

# %% [markdown]
# ### Comparing kernels fairly
#
# Drawing all six kernels with the same $h$ would mostly compare their widths. A narrow kernel with a large $h$ is the same thing as a wide one with a small $h$, so we need a rate of exchange between bandwidths.
#
# We borrow one result from chapter 4. For a large sample of independent draws from a smooth density, and a small $h$,
#
# $$
# \text{MISE} \approx a\,h^4\kappa_2^2 + \frac{\kappa_1}{nh},
# $$
#
# where $a$ depends on $f$ alone. The first term is the squared bias and the second the variance. Their ratio is $an \cdot h^5\kappa_2^2/\kappa_1$, so two kernels strike the same balance when they have the same value of $h^5\kappa_2^2/\kappa_1$. Taking fifth roots, that happens when $h$ is proportional to the kernel's **canonical bandwidth** $\delta_K$, so that kernel $B$ at $h_B$ matches kernel $A$ at $h_A$:
#
# $$
# \delta_K = \left(\frac{\kappa_1}{\kappa_2^2}\right)^{1/5},
# \qquad
# h_B = h_A\,\frac{\delta_B}{\delta_A}. \tag{3.5}
# $$
#
# > **Proposition 3.4 (Canonical bandwidth).** Let $K$ be a kernel with finite $\kappa_1$ and $\kappa_2$, and put $C(K) = (\kappa_1\sqrt{\kappa_2})^{4/5}$. If $h = t\,\delta_K$ for some $t > 0$, then $a\,h^4\kappa_2^2 + \kappa_1/(nh) = C(K)\{a\,t^4 + 1/(nt)\}$.
#
# *Proof.* By (3.5), $\delta_K^4\kappa_2^2$ and $\kappa_1/\delta_K$ are both equal to $\kappa_1^{4/5}\kappa_2^{2/5} = C(K)$. Substitute $h = t\,\delta_K$ and take out this common factor. ∎
#
# The two choices have come apart. In this approximation the amount of smoothing, $t$, has the same best value for every kernel, and the kernel's shape only multiplies the error by a constant.

# %%
table["δ"] = (table["κ₁"] / table["κ₂"] ** 2) ** (1 / 5)
table[["δ"]].round(3)

# %% [markdown]
# To match a Gaussian $h$ of 0.6, for instance, the biweight needs $0.6 \times 2.036/0.776 = 1.57$. We compare all six kernels on 500 draws, first without this conversion and then with it.


# %%
def matched(h, kernel):
    """The bandwidth at which this kernel smooths like a Gaussian one with h."""
    return h * table["δ"][kernel] / table["δ"]["gaussian"]


large = truth.sample(500, rng)

# %% jupyter={"source_hidden": true}
# Plot: six kernels, at equal and at matched bandwidths.
left, right = panels(["The same h = 0.6", "h matched to a Gaussian 0.6"])
for name in npt.KERNELS:
    npt.kde(large, 0.6, name).plot(left, linewidth=1)
    npt.kde(large, matched(0.6, name), name).plot(right, linewidth=1, label=name)
left.set_xlim(-8, 8)
right.set(xlim=(-8, 8), ylim=(0, 0.27))
right.legend(loc="upper left", ncols=2)
plt.show()

# %% [markdown]
# **Figure 3.7.** Six kernels on the same 500 draws. At equal $h$ (left) the four narrow kernels give rougher curves than the two wide ones. At matched bandwidths (right) the curves can hardly be told apart, except for the small jumps that the rectangular kernel always leaves.
#
# From the left-hand panel alone, one might conclude that the kernel matters a good deal. One sample cannot settle the question either way, so we average the ISE over 400 samples of 100, for each kernel at five matched bandwidths.

# %%
f_true = truth(coarse)


def ise(data, h, kernel):
    error = kde(coarse, data, matched(h, kernel), npt.KERNELS[kernel]) - f_true
    return np.trapezoid(error**2, coarse)


# %%
def experiment(rng):
    data = truth.sample(100, rng)
    return [[ise(data, h, kernel) for kernel in npt.KERNELS] for h in bandwidths]


bandwidths = [0.15, 0.3, 0.6, 1.2, 2.4]
mean_ise = npt.monte_carlo(experiment, 400, rng).mean(axis=0)

# %% jupyter={"source_hidden": true}
# Plot: mean ISE against the bandwidth, for each kernel.
ax = plt.gca()
ax.loglog(bandwidths, 1000 * mean_ise, "o-", linewidth=1, label=list(npt.KERNELS))
ax.set(xlabel="h, on the Gaussian scale", ylabel="mean ISE × 1000")
ax.set_xticks(bandwidths, map(str, bandwidths))
ax.set_yticks([5, 10, 20, 40], ["5", "10", "20", "40"])
ax.minorticks_off()
ax.legend(ncols=2, loc="upper center")
plt.show()

# %% [markdown]
# **Figure 3.8.** Mean integrated squared error over 400 samples of 100 from the running example, on logarithmic axes. At matched bandwidths the error changes far more with $h$ than with the kernel.

# %% jupyter={"source_hidden": true}
# Check and summary: the cost of a wrong kernel, and of a wrong bandwidth.
errors = pd.DataFrame(mean_ise, index=bandwidths, columns=list(npt.KERNELS))
wrong_kernel = errors.loc[0.6].max() / errors.loc[0.6].min()
halved, doubled = errors.gaussian[[0.3, 1.2]] / errors.gaussian[0.6]

print(f"worst kernel over best, at h = 0.6: {wrong_kernel:.2f}")
print(f"h = 0.3 over h = 0.6, Gaussian:     {halved:.2f}")
print(f"h = 1.2 over h = 0.6, Gaussian:     {doubled:.2f}")
assert wrong_kernel < 1.15
assert min(halved, doubled) > 1.5

# %% [markdown]
# The six lines run nearly parallel, as Proposition 3.4 predicts, and fan out only at large $h$, where the approximation behind it fails. At the minimum, the worst kernel has less than a tenth more error than the best. Halving $h$ adds about 70% to the error; doubling it roughly doubles the error. *The bandwidth matters, and the kernel hardly does.*
#
# The difference between kernels can also be stated as a sample size. Chapter 4 shows that, in large samples and each at its best $h$, two kernels do equally well when their sample sizes are proportional to $\kappa_1\sqrt{\kappa_2}$. The **Epanechnikov kernel** makes this as small as it can be, and a kernel's **efficiency** is Epanechnikov's value divided by its own.

# %%
cost = table["κ₁"] * np.sqrt(table["κ₂"])
efficiency = cost["epanechnikov"] / cost
efficiency.to_frame("efficiency").round(5)

# %% jupyter={"source_hidden": true}
# Check: two of the efficiencies, against their known values.
assert np.allclose(efficiency[["rectangular", "gaussian"]], [0.92952, 0.95120])

# %% [markdown]
# The Gaussian's 0.95 says that 100 observations with it are worth 95 with the best kernel. Even the rectangular kernel scores 0.93.
#
# ### When the kernel does show
#
# Kernels agree when many bumps overlap, so that no single bump's shape survives the averaging. With few observations, as in our sample of seven, that fails.

# %% jupyter={"source_hidden": true}
# Plot: three kernels on seven observations.
three = ["epanechnikov", "triangular", "biweight"]
for ax, name in zip(panels(three), three):
    npt.kde(seven, matched(0.5, name), name).plot(ax)
    rug(seven, ax)
plt.show()

# %% [markdown]
# **Figure 3.9.** Three kernels on seven observations, each matched to a Gaussian $h$ of 0.5. Over the isolated observation at 1.9, each estimate shows the shape of its kernel.
#
# Epanechnikov's kernel meets zero at an angle, so its estimate has a corner wherever a bump ends. The biweight meets zero with zero slope and, by Proposition 3.1, leaves no corners.
#
# Where a density tails away, even a large sample has few observations. A logarithmic axis shows what happens in the right-hand tail of our 500 draws.

# %% jupyter={"source_hidden": true}
# Plot: the right-hand tail, on a logarithmic axis.
tail = np.linspace(4, 9.5, 1101)
ax = plt.gca()
for name in ["gaussian", "epanechnikov", "biweight"]:
    ax.semilogy(tail, npt.kde(large, matched(0.4, name), name)(tail), label=name)
ax.plot(tail, truth(tail), label="truth", **TRUTH)
rug(large, ax).set(xlim=(4, 9.5), ylim=(1e-7, 1), xlabel="x", ylabel="density")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 3.10.** The right-hand tail of three estimates from 500 draws, each matched to a Gaussian $h$ of 0.4. They agree where there are observations (grey ticks), and part from one another and from the truth beyond the last.
#
# The two compact kernels drop to exactly zero, declaring larger values impossible, while the Gaussian estimate falls away at a rate set by $h$. Beyond the last observation you are looking at the kernel and not at the data, so a kernel estimate is the wrong tool for the chance of a record flood.
#
# The opposite case is a density that stops abruptly, as that of a waiting time may at zero. Bumps near such an edge spill over it, whichever of our kernels we use, leaving the estimate too low just inside. Problem 3.8 measures this **boundary bias**, and chapter 6 corrects it.
#
# In practice, use the Gaussian kernel unless you have a reason not to, and spend your effort on $h$.
#
# ## Back to the geyser
#
# With real data there is no dashed line to aim at. A common place to start is **Silverman's rule of thumb**, for the Gaussian kernel:
#
# $$
# h = 0.9\,\min\!\left(s, \frac{\text{IQR}}{1.34}\right) n^{-1/5}, \tag{3.6}
# $$
#
# where $s$ is the sample's standard deviation and IQR its interquartile range. Like Scott's rule for bins in (1.8), it makes $h$ proportional to the spread of the data, but it shrinks $h$ more slowly as $n$ grows. [Chapter 5](05_cross_validation.ipynb) explains where it comes from. To use it in the package, ask for it by name: `npt.kde(eruptions, "silverman")`.

# %%
iqr = eruptions.quantile(0.75) - eruptions.quantile(0.25)
rule = 0.9 * min(eruptions.std(), iqr / 1.34) * len(eruptions) ** (-1 / 5)
print(f"Silverman's h = {rule:.8f} minutes")

# %% jupyter={"source_hidden": true}
# Plot: the eruptions at four multiples of the rule.
multiples = [0.1, 0.5, 1, 2]
titles = [f"{m} × the rule: h = {m * rule:.3f}" for m in multiples]
for ax, m in zip(panels(titles), multiples):
    npt.kde(eruptions, m * rule).plot(ax)
    rug(eruptions, ax).set_xlim(0.5, 6.5)
plt.show()

# %% [markdown]
# **Figure 3.11.** Gaussian kernel estimates of the eruption lengths at four multiples of Silverman's bandwidth. Two modes survive even twice the rule; the many others at a tenth of it are gone by half.
#
# Surviving heavy smoothing suggests that two groups are real, and plain counts agree: the three one-minute bins from 1.5 to 4.5 hold 92, 12 and 103 eruptions. About the narrow spikes the figure is silent. Noise would produce such spikes, but smoothing would erase real ones too, as it erased a real mode in Figure 3.4.
#
# The rule itself is too smooth. Its estimate puts 5% of the probability below 1.6 minutes, or 14 eruptions' worth, although none was shorter than that. The rule took its scale from the whole sample, 90% of whose variance is due to the gap between the groups. Half the rule follows the data better.
#
# So where is the mode of the long eruptions, and what share of eruptions are short? The estimate's `cdf` integrates it for us.

# %%
minutes = np.linspace(3, 6, 601)


def summary(f):
    mode = minutes[f(minutes).argmax()]
    return {"mode": mode, "its height": f(mode), "P(under 3 min)": f.cdf(3)}


# %%
rows = {f"{m} × the rule": summary(npt.kde(eruptions, m * rule)) for m in multiples}
pd.DataFrame(rows).T.round(2)

# %% [markdown]
# Over a twentyfold range of $h$, the mode stays within about 0.1 of 4.4 minutes, whereas its *height* changes by a factor of more than two. The share of short eruptions is 0.36 throughout, because 3 minutes lies in the valley, where there is little probability for smoothing to carry across. Repeating an analysis at several bandwidths, and reporting what they agree on, is called a **sensitivity analysis**.
#
# All four rows come from the same eruptions, however, so their agreement says nothing about sampling error. Nor does it guard against a fault that all kernel estimates share. We therefore answer both questions again without a kernel, by counting and by fitting a skewed bell curve (the skew-normal family) to the long eruptions. We also repeat the kernel estimate, at half the rule, on each half of the record.

# %% jupyter={"source_hidden": true}
# Check and table: the conclusions about the geyser, by other methods.
lengths = eruptions.to_numpy()
short = lengths < 3
by_rule = npt.kde(eruptions, "silverman")
skew_normal = stats.skewnorm(*stats.skewnorm.fit(lengths[~short]))
fitted_mode = minutes[skew_normal.pdf(minutes).argmax()]
between = short.var() * (lengths[~short].mean() - lengths[short].mean()) ** 2

assert np.isclose(rule, npt.select_bandwidth(eruptions, "silverman"))
assert list(np.histogram(lengths, [1.5, 2.5, 3.5, 4.5, 5.5])[0][:3]) == [92, 12, 103]
assert lengths.min() == 1.6 and round(len(lengths) * by_rule.cdf(1.6)) == 14
assert round(between / lengths.var(), 2) == 0.9
assert round(np.corrcoef(lengths[1:], lengths[:-1])[0, 1], 2) == -0.55
assert abs(fitted_mode - 4.4) < 0.1 and abs(short.mean() - by_rule.cdf(3)) < 0.005

audit = {"no kernel": {"mode": fitted_mode, "P(under 3 min)": short.mean()}}
for name, half in zip(["first 136", "last 136"], np.split(lengths, 2)):
    audit[f"{name} eruptions"] = summary(npt.kde(half, rule / 2))
pd.DataFrame(audit).T.drop(columns="its height").round(2)

# %% [markdown]
# Every method finds that a little over a third of eruptions are short. The mode is less certain: the two halves differ by more than 0.2 minutes, as much as all our bandwidths did. A long eruption most often lasts about 4.4 minutes, give or take a tenth or two.
#
# The geyser's serial correlation does not bias any of this, since the estimate ignores the order of the rows. It matters once we want a standard error, as we shall in the next chapter.
#
# ## The same curve from other libraries
#
# SciPy and statsmodels both have this estimator. Hand each of them our $h$, and they ought to draw our curve. We try SciPy with the Gaussian kernel, and statsmodels with Epanechnikov's, which it calls `"epa"`.

# %%
x = np.linspace(0.5, 6.5, 601)
ours = npt.kde(eruptions, rule)(x)
epanechnikov = npt.kde(eruptions, rule, "epanechnikov")(x)
by_scipy = stats.gaussian_kde(eruptions, bw_method=rule)(x)


# %%
def by_statsmodels(h, kernel):
    model = sm.nonparametric.KDEUnivariate(eruptions.to_numpy())
    model.fit(kernel=kernel, bw=h, fft=False)
    # Where no bump reaches, statsmodels gives NaN for 0.
    return np.nan_to_num(np.hstack([model.evaluate(point) for point in x]))


# %% jupyter={"source_hidden": true}
# Plot: the same number passed as the bandwidth to each library.
left, right = panels([f"Gaussian, h = {rule:.3f}", f"Epanechnikov, h = {rule:.3f}"])
left.plot(x, ours, label="npteach")
left.plot(x, by_scipy, label="SciPy")
right.plot(x, epanechnikov, label="npteach")
right.plot(x, by_statsmodels(rule, "epa"), label="statsmodels")
for ax in (left, right):
    ax.set(xlabel=eruptions.name, ylabel="density", ylim=(0, 0.7))
    ax.legend(loc="upper center", ncols=2)
plt.show()

# %% [markdown]
# **Figure 3.12.** The same data and the same number for the bandwidth give different curves. SciPy smooths more than we do (left), and statsmodels' Epanechnikov kernel smooths much less (right).
#
# None of the three libraries has a bug. They mean different things by "bandwidth".
#
# - SciPy's `bw_method` is a *multiple of the sample's standard deviation*. Here that is 1.14, so the damage is small enough to go unnoticed. Had we measured in seconds, SciPy's $h$ would have been 68 times ours.
# - statsmodels, like most software, puts the Epanechnikov kernel on $[-1, 1]$. Ours has variance 1 and lives on $[-\sqrt5, \sqrt5]$, so their $h$ must be $\sqrt5$ times ours.
#
# Once we convert, the curves agree to rounding error.

# %%
by_scipy = stats.gaussian_kde(eruptions, bw_method=rule / eruptions.std())(x)
stretched = by_statsmodels(np.sqrt(5) * rule, "epa")

print("SciPy agrees:      ", np.allclose(by_scipy, ours))
print("statsmodels agrees:", np.allclose(stretched, epanechnikov))

# %% jupyter={"source_hidden": true}
# Check: the agreement is to rounding error, for statsmodels' Gaussian kernel too.
assert np.abs(ours - by_scipy).max() < 1e-10
assert np.abs(ours - by_statsmodels(rule, "gau")).max() < 1e-10
assert np.abs(epanechnikov - stretched).max() < 1e-10

# %% [markdown]
# > **Note.** R's `density` uses yet another convention: its `bw` is the standard deviation of the scaled kernel, $h\sqrt{\kappa_2}$. When you report a bandwidth, name the kernel and the software too.
#
# ## What to remember
#
# - A kernel density estimate is an average of scaled kernels, one on each observation: $\hat f(x) = n^{-1}\sum_i K_h(X_i - x)$.
# - It is a density, as smooth as its kernel, and is the distribution of the data plus noise of variance $h^2\kappa_2$.
# - A small $h$ gives variance and a large $h$ gives bias. Narrow features need a smaller $h$ than wide ones.
# - Report the features that survive a range of bandwidths, remembering that this does not measure sampling error.
# - Once $h$ is scaled by the canonical bandwidth $(\kappa_1/\kappa_2^2)^{1/5}$, the kernel hardly matters, except where observations are few.
# - Libraries disagree about what a bandwidth is. Convert before you compare.
#
# On [the exercise sheet](../exercises/03_kernel_density/03_kernel_density.ipynb) you build the estimator yourself and test these claims. Our simulation found the least error near $h = 0.6$. [Chapter 4](04_mise.ipynb) derives where that minimum lies, and how fast it falls as the sample grows.
#
# ## Problems
#
# The first three are routine, and the last two are of examination standard.
#
# **Problem 3.1.** The data are 0, 1 and 3. With the triangular kernel and $h = 2$, find $\hat f(1)$ and $\hat f(2)$, the set on which $\hat f$ is positive, and the mean and variance of the density $\hat f$.
#
# **Problem 3.2.** Let $K(v) = c(1 - v^2)$ on $[-1, 1]$, and 0 elsewhere. (a) Find $c$, $\kappa_1$, $\kappa_2$ and $\delta_K$. (b) Any kernel $K$ can be stretched to $L(v) = K(v/b)/b$, for $b > 0$. Show that $\delta_L = \delta_K/b$, and that $L$ is as efficient as $K$. (c) Which $b$ turns the kernel of (a) into this chapter's Epanechnikov kernel?
#
# **Problem 3.3.** Change units by $Y_i = a + bX_i$, with $b > 0$. (a) Let $\hat g$ be the estimate from the $Y_i$ with bandwidth $bh$. Show that $\hat g(a + bx) = \hat f(x)/b$. (b) Show that Silverman's rule (3.6) makes this change of bandwidth by itself. (c) Eruptions in minutes are smoothed with $h = 0.335$. A colleague converts them to seconds but keeps the number 0.335. Which $h$ in minutes is that, and what will the estimate look like?
#
# **Problem 3.4.** Write $\hat\sigma^2 = n^{-1}\sum_i(X_i - \bar X)^2$, and let $X^*$ be as in (3.3). (a) Find the $c > 0$ for which $\bar X + c(X^* - \bar X)$ has variance $\hat\sigma^2$. (b) Show that this variable's density is itself a kernel estimate, and give its data and bandwidth. (c) With the Gaussian kernel and $h = 0.9\,\hat\sigma n^{-1/5}$, by what percentage does $\operatorname{Var}X^*$ exceed $\hat\sigma^2$ at $n = 272$? How large must $n$ be to bring that below 1%?
#
# **Problem 3.5.** The data are $-1$ and $1$, and the kernel is Gaussian. Show that $\hat f'(x) = 0$ exactly when $x = \tanh(x/h^2)$. Deduce that $\hat f$ has two modes if $h < 1$, and one if $h \ge 1$. When there are two, are they at the observations?
#
# **Problem 3.6.** Keep the data $-1$ and $1$, but use $K(v) = \frac34(1 - v^2)$ on $[-1, 1]$. Count the modes of $\hat f$ for $h \le 1$, for $1 < h < 2$ and for $h \ge 2$. What does this say about Theorem 3.3?
#
# **Problem 3.7.** Let $X_1, \dots, X_n$ be independent $N(0, \sigma^2)$, and let the kernel be Gaussian. (a) Show that $\operatorname{E}\hat f$ is the density of $X_1 + hV$, where $V$ is an independent standard normal, and name that distribution. (b) Find $\operatorname{E}\hat f(0)/f(0)$. How small must $h/\sigma$ be for the peak to lose at most 5% of its height on average? (c) Show that
#
# $$
# \operatorname{Var}\hat f(0) = \frac1{2\pi n}\left(\frac1{h\sqrt{2\sigma^2 + h^2}} - \frac1{\sigma^2 + h^2}\right).
# $$
#
# (d) Deduce that the bias and variance at 0 both tend to zero if $h \to 0$ and $nh \to \infty$.
#
# **Problem 3.8.** Let the $X_i$ be uniform on $[0, 1]$, let $K$ be a kernel with support $[-1, 1]$, and let $h \le \frac12$. (a) Show that $\hat f(x)$ is unbiased for $h \le x \le 1 - h$. (b) Find $\operatorname{E}\hat f(x)$ for $0 \le x < h$. Does the bias at 0 vanish as $h \to 0$? (c) Show that the probability which $\hat f$ puts outside $[0, 1]$ has expectation $h\int\lvert v\rvert K(v)\,dv$, and evaluate it for the triangular kernel. (d) Show that $\hat f(x) + \hat f(-x)$ is unbiased for $f(x)$ when $0 \le x \le 1 - h$.
#
# ## Further reading
#
# Rosenblatt (1956) and Parzen (1962) are the founding papers, and the estimator is often named after them. Epanechnikov (1969) studied the kernel that bears his name; the canonical bandwidth comes from Marron and Nolan (1988). Theorem 3.3 is in Silverman (1981).
#
# Silverman (1986), the source of the rule of thumb, is the book to read next. Wand and Jones (1995) give more of the theory, and Scott (1992) goes on to several dimensions. Azzalini and Bowman (1990) analyse a record of Old Faithful's eruptions. Full references are in the [bibliography](../docs/bibliography.md).
