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
# # 5. Choosing the bandwidth: cross-validation
#
# How sharp are the two peaks in the length of Old Faithful's eruptions? In [chapter 3](03_kernel_density.ipynb) their positions hardly depended on the bandwidth, but their heights did, and chapter 4 could pick a bandwidth only by assuming a shape for the density. We begin with three candidates.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import optimize, special, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, rug, running_example, setup

setup()
faithful = npt.datasets.faithful()
eruptions = faithful.eruptions.rename("eruption length (minutes)")
waiting = faithful.waiting.rename("wait for the next eruption (minutes)")

# %% jupyter={"source_hidden": true}
# Plot the estimate at three bandwidths.
bandwidths = [0.05, 0.15, 0.35]
for ax, h in zip(panels(f"h = {h}" for h in bandwidths), bandwidths):
    npt.kde(eruptions, h).plot(ax)
    rug(eruptions, ax).set_xlim(0.8, 6)
plt.show()

# %% [markdown]
# **Figure 5.1.** Gaussian kernel estimates from 272 eruptions. All show two groups, but the short eruptions' peak is over twice as high at the smallest bandwidth as at the largest.
#
# Most people would pick the middle one. Choosing by eye is a good way to explore, but two people will stop in different places, each near the picture that they expected, and nobody can look at the thousand estimates in a simulation. We need a **bandwidth selector**, a rule that turns a sample into a bandwidth.
#
# By the end of this chapter you will be able to
#
# - derive and code a rule of thumb, a plug-in rule and cross-validation;
# - say when each fails, and how the package's default combines two of them;
# - choose and defend a bandwidth for rounded data.
#
# You need the kernel estimator from chapter 3, the MISE from [chapter 4](04_mise.ipynb), and integration by parts. Allow about two hours, and as long again for the problems.
#
# ## Rules of thumb
#
# Chapter 4 found in (4.14) that the asymptotic MISE is least at
#
# $$
# h^* = \left\{\frac{\kappa_1}{\kappa_2^2\,R(f'')\,n}\right\}^{1/5}, \tag{5.1}
# $$
#
# where $\kappa_1 = \int K^2$ and $\kappa_2 = \int v^2K$. Unfortunately this asks for the roughness $R(f'') = \int (f'')^2$ of the very density that we are trying to estimate. We can guess it, estimate it, or forget the formula and test each $h$ on unseen data. The kernel is the Gaussian, $\varphi$, unless we say otherwise.
#
# To guess it, pretend that $f$ is normal, with mean $\mu$ and standard deviation $\sigma$. With $z = (x - \mu)/\sigma$, its second derivative is $(z^2 - 1)\varphi(z)/\sigma^3$, so
#
# $$
# \begin{aligned}
# R(f'') &= \frac{1}{\sigma^5}\int (z^4 - 2z^2 + 1)\,\varphi(z)^2\,dz \\
# &= \frac{1}{2\sqrt\pi\,\sigma^5}\left(\frac34 - 2\cdot\frac12 + 1\right) = \frac{3}{8\sqrt\pi\,\sigma^5}.
# \end{aligned}
# $$
#
# The fractions are the fourth and second moments of $N(0, \tfrac12)$, whose density is $2\sqrt\pi\,\varphi^2$. Put this in (5.1), with $\kappa_1 = 1/(2\sqrt\pi)$ and $\kappa_2 = 1$, and we have the kernel estimator's normal reference rule:
#
# $$
# h = \left(\frac{4}{3n}\right)^{1/5}\sigma \approx 1.06\,\sigma\,n^{-1/5}. \tag{5.2}
# $$
#
# How good is it? For a normal mixture (4.19) gives the exact MISE, so we can score any bandwidth by its **MISE ratio**, $\text{MISE}(h)/\min_h \text{MISE}(h)$. A ratio of 1 is perfect. We give the rule every chance, by telling it the running example's true $\sigma$.


# %%
def mise_ratio(f, h, n):
    return f.mise(h, n) / f.mise(f.best_bandwidth(n), n)


truth, sample = running_example()
n = len(sample)

# %%
h_best = truth.best_bandwidth(n)
h_normal = (4 / (3 * n)) ** (1 / 5) * truth.sd
print(f"best h {h_best:.3f}, normal reference {h_normal:.3f}")
print(f"its MISE ratio {mise_ratio(truth, h_normal, n):.1f}")

# %% jupyter={"source_hidden": true}
# Check both numbers against reference values.
assert round(h_normal, 3) == 1.430 and round(mise_ratio(truth, h_normal, n), 1) == 2.8

# %% [markdown]
# The bandwidth is more than twice too large: the rule took a large $\sigma$ to mean one broad hill, where there are two narrow ones far apart. Its mistakes nearly all go this way, because the normal is among the smoothest densities with a given variance. Skewness, heavy tails and extra modes all call for a smaller $h$.
#
# ### Where Silverman's rule comes from
#
# Silverman (1986) made two repairs, both downwards.
#
# 1. **A robust scale.** A few distant values inflate the standard deviation $s$, but hardly move the interquartile range. A normal's quartiles lie $0.67\sigma$ either side of its mean, so $\text{IQR}/1.34$ also estimates $\sigma$. Use whichever is smaller.
# 2. **A smaller constant.** Since 1.06 is too large for almost everything but the normal, lower it to 0.9. This number is a judgement and not a theorem.
#
# Together they give (3.6), which we took on trust:
#
# $$
# h = 0.9\,\min\!\left(s, \frac{\text{IQR}}{1.34}\right) n^{-1/5}. \tag{5.3}
# $$
#
# To test the repairs, we spoil a normal density in two ways: by giving a tenth of the population a larger standard deviation, or by splitting it into two groups.


# %% jupyter={"source_hidden": true}
# Plot both rules' exact MISE ratios as the density departs from the normal.
def ratios_of_rules(f):
    iqr = 2 * optimize.brentq(lambda x: f.cdf(x) - 0.75, 0, 10)  # f is symmetric.
    scales = np.array([1.06 * f.sd, 0.9 * min(f.sd, iqr / 1.34)])
    return mise_ratio(f, scales * n ** (-1 / 5), n)


sds, gaps = np.linspace(1, 10, 25), np.linspace(0, 8, 25)
heavy = [ratios_of_rules(npt.NormalMixture([9, 1], [0, 0], [1, s])) for s in sds]
split = [ratios_of_rules(npt.NormalMixture([1, 1], [-d, d], [1, 1])) for d in gaps / 2]
assert 1.05 < split[0][1] < 1.15 and np.max(heavy, axis=0)[1] < 1.15

left, right = panels(["Heavy tails", "Two groups, each with sd 1"], share="y")
left.plot(sds, heavy, label=["normal reference", "Silverman"])
left.set(xlabel="sd of the wide tenth", ylabel="MISE ratio")
left.legend()
right.plot(gaps, split)
right.set_xlabel("distance between the groups")
plt.show()

# %% [markdown]
# **Figure 5.2.** MISE ratios at $n = 100$ when the rules are told the true spread. Silverman's rule resists heavy tails, but neither rule copes with separated groups.
#
# Both panels begin at the normal density, where the smaller constant adds about a tenth to the error. Once two groups are more than three or four standard deviations apart, as the geyser's are, both measures of spread are measuring the gap between them.
#
# ## Plug-in rules
#
# A plug-in rule estimates $R(f'')$ from the data and substitutes it in (5.1). If $f$ has four derivatives, which die away in the tails, then integrating by parts twice leaves no boundary terms:
#
# $$
# R(f'') = \int f''f'' = -\int f'''f' = \int f^{(4)}f = \operatorname{E}f^{(4)}(X).
# $$
#
# An expectation can be estimated by an average. So take a preliminary kernel estimate, with a **pilot bandwidth** $g$, differentiate it four times, and average it over the observations. Each derivative brings a factor $1/g$, and $\varphi^{(4)}(v) = (v^4 - 6v^2 + 3)\varphi(v)$. We write $\hat R_r$ for such an estimate of the roughness of the $r$th derivative:
#
# $$
# \hat R_2(g) = \frac{1}{n(n-1)\,g^5}\sum_{i=1}^n\sum_{j=1}^n \varphi^{(4)}\!\left(\frac{X_i - X_j}{g}\right). \tag{5.4}
# $$
#
# The divisor $n(n-1)$, in place of $n^2$, is only a convention. But now we need $g$. Smoothing flattens $f$, which makes $\hat R_2$ too small, while the $n$ terms with $i = j$ make it too large, and the best pilot lets these two biases cancel. That best pilot depends on $R(f''')$, whose estimate $\hat R_3$ needs a pilot of its own, and so on for ever.
#
# Sheather and Jones (1991) cut the chain with a normal reference, but only two steps up, where a wrong guess does much less damage. We take their constants on trust. The method has three steps.
#
# 1. Compute $\hat R_2$ and $\hat R_3$ once, with pilots that would suit a normal density.
# 2. Tie the pilot to the bandwidth, by $g(h) = 1.357\,(\hat R_2/\hat R_3)^{1/7}h^{5/7}$.
# 3. Find the $h$ that reproduces itself when its pilot is used in (5.1):
#
# $$
# h = \left\{\frac{\kappa_1}{\hat R_2(g(h))\,n}\right\}^{1/5}. \tag{5.5}
# $$
#
# Since $h$ stands on both sides, `brentq` searches for the value at which their difference is zero. For $\hat R_3$ we integrate by parts three times, which changes the sign and calls for $\varphi^{(6)}$. Every even derivative of $\varphi$ is $\varphi$ times a *Hermite polynomial*, which SciPy supplies. The expression `data[:, None] - data` is the table of all the differences $X_i - X_j$.


# %%
def gaussian(v):
    return np.exp(-(v**2) / 2) / np.sqrt(2 * np.pi)


def roughness(data, r, g):
    """Estimate R of the r-th derivative of f. With r = 2 this is (5.4)."""
    n, v = len(data), (data[:, None] - data) / g
    total = np.sum(special.eval_hermitenorm(2 * r, v) * gaussian(v))
    return (-1) ** r * total / (n * (n - 1) * g ** (2 * r + 1))


# %%
def sheather_jones(data):
    n, scale = len(data), min(data.std(ddof=1), stats.iqr(data) / 1.349)
    R2 = roughness(data, 2, 1.24 * scale * n ** (-1 / 7))  # Two normal references.
    R3 = roughness(data, 3, 1.23 * scale * n ** (-1 / 9))

    def mismatch(h):
        g = 1.357 * (R2 / R3) ** (1 / 7) * h ** (5 / 7)
        return h - (1 / (2 * np.sqrt(np.pi) * roughness(data, 2, g) * n)) ** (1 / 5)

    return optimize.brentq(mismatch, scale / 100, 2 * scale)


# %% jupyter={"source_hidden": true}
# Check our function against the package.
assert np.isclose(sheather_jones(sample), npt.select_bandwidth(sample, "sj"))

# %% [markdown]
# This is the **Sheather–Jones bandwidth**. `npt.kde` accepts the name of a selector in place of a number, as in `npt.kde(sample, "sj")`, and `npt.select_bandwidth` returns the number alone.

# %% jupyter={"source_hidden": true}
# Plot the estimate that each of the three rules gives.
rules = {"normal": "normal reference", "silverman": "Silverman", "sj": "Sheather–Jones"}
for ax, rule in zip(panels(3), rules):
    f_hat = npt.kde(sample, rule)
    truth.plot(f_hat.plot(ax))
    rug(sample, ax).set(title=f"{rules[rule]}: h = {f_hat.bandwidth:.2f}", xlim=(-9, 9))
plt.show()

# %% [markdown]
# **Figure 5.3.** Three selectors on the running example, whose density is dashed. The rules of thumb, which must now estimate the spread, flatten the narrow peak and fill the valley. Sheather–Jones lands very near the best bandwidth, 0.62.
#
# The plug-in rule still leans on an asymptotic formula, and faintly on the normal. Our third approach needs neither.
#
# ## Least-squares cross-validation
#
# [Chapter 1](01_histogram.ipynb) found that fit to the sample cannot choose $h$, because spikes on the observations fit best. Forecasters meet the same trouble, so they fit a model to one stretch of data and score its predictions on another. That is **cross-validation**. A density estimate is a forecast too, of where the next observation will fall.
#
# Start from what we want to be small, the integrated squared error (0.1), and expand the square:
#
# $$
# \text{ISE}(h) = \int(\hat f - f)^2 = \int \hat f^2 \;-\; 2\int \hat f f \;+\; R(f). \tag{5.6}
# $$
#
# The last term, $R(f) = \int f^2$, is unknown, but does not involve $h$. Dropping it moves the whole curve down and leaves its minimum where it was.
#
# The first term involves only the data. Write the square of the sum as a double sum, and substitute $u = (X_i - x)/h$ in each integral:
#
# $$
# \begin{aligned}
# \int \hat f^2
# &= \frac{1}{n^2h^2}\sum_i\sum_j \int K\!\left(\frac{X_i - x}{h}\right) K\!\left(\frac{X_j - x}{h}\right) dx \\
# &= \frac{1}{n^2h}\sum_i\sum_j \int K(u)\,K\!\left(u - \frac{X_i - X_j}{h}\right) du \\
# &= \frac{1}{n^2h}\sum_i\sum_j (K*K)\!\left(\frac{X_i - X_j}{h}\right).
# \end{aligned} \tag{5.7}
# $$
#
# The last step uses the symmetry of $K$ and the definition of the convolution, $(K*K)(v) = \int K(u)K(v - u)\,du$. This is the density of the sum of two independent draws from $K$, so for the Gaussian kernel it is the $N(0, 2)$ density.
#
# The middle term is the forecast. $\int \hat f f$ is the mean of $\hat f(X)$ for a *new* observation $X$: the height that the estimate gives, on average, to what happens next. We have no new observations, but each old one is new to an estimate that was made without it. Define the **leave-one-out estimate**
#
# $$
# \hat f_{-i}(x) = \frac{1}{(n-1)h}\sum_{j \ne i} K\!\left(\frac{X_j - x}{h}\right),
# $$
#
# and let each observation take its turn as the test case. That gives the **least-squares cross-validation** (LSCV) criterion of Rudemo (1982) and Bowman (1984),
#
# $$
# \text{LSCV}(h) = \int \hat f^2 - \frac2n\sum_{i=1}^n \hat f_{-i}(X_i), \tag{5.8}
# $$
#
# and we choose the $h$ that minimises it. The second term rewards an estimate for being high where unseen data fall, and the first penalises it for being high anywhere. Nothing needs refitting $n$ times: in the table of all pairs, leaving one out just removes the diagonal.


# %%
def held_out(data, h, K=gaussian):
    """The leave-one-out estimate at each observation."""
    table = K((data[:, None] - data) / h)
    return (table.sum(axis=1) - K(0.0)) / ((len(data) - 1) * h)


def square(data, h, KK=lambda v: gaussian(v / np.sqrt(2)) / np.sqrt(2)):
    """The integral of the squared estimate, by (5.7)."""
    return KK((data[:, None] - data) / h).mean() / h


def lscv(data, h):
    return square(data, h) - 2 * held_out(data, h).mean()


# %% [markdown]
# In the left panel below, each orange dot is one forecast: the height $\hat f_{-i}(X_i)$ that the other 99 observations give to $X_i$. The bandwidth starts too small. Predict: if you shrink it further, the blue curve will shoot up at every observation, but will the dots go with it?

# %% jupyter={"source_hidden": true}
# Draw the forecasts and the criterion, with a slider for h.
trials = np.geomspace(0.03, 3, 49)
scores = [lscv(sample, h) for h in trials]


def draw(h=trials[15]):
    left, right = panels([f"h = {h:.2g}", "The criterion"], share=False)
    npt.kde(sample, h).plot(left, linewidth=1.2)
    left.plot(sample, held_out(sample, h), "o", color="C1", markersize=3)
    truth.plot(left).set(xlim=(-9, 9), ylim=(-0.02, 0.5))
    right.semilogx(trials, scores)
    right.plot(h, lscv(sample, h), "o", color="C1")
    right.set(xlabel="h", ylabel="LSCV")
    right.set_xticks([0.03, 0.3, 3], ["0.03", "0.3", "3"])
    right.minorticks_off()


explore(draw, h=trials[::3])

# %% [markdown]
# **Figure 5.4.** The estimate with its leave-one-out forecasts (left), and LSCV with the current $h$ marked (right). At a small bandwidth the forecasts fall short of the estimate's spikes.
#
# <details><summary>Answer</summary>
#
# No. Each spike is mostly an observation's own kernel, which its forecast may not use, so the dots scatter and the isolated ones fall to zero. Now start from $h = 3$. Down to about 0.7 the curve and the dots rise together, since a sharper estimate really does predict better. After that the dots' mean levels off while $\int\hat f^2$ goes on growing, and the criterion turns up.
#
# </details>
#
# Nothing in (5.8) is special to the Gaussian kernel. Each of the package's six kernels carries its $K*K$, as `K.convolution`. Dividing by `K.from_gaussian` converts a bandwidth to the Gaussian one that smooths as much.

# %% jupyter={"source_hidden": true}
# Cross-validate each kernel, checking (5.7) by integration and (5.8) by the package.
grid = np.linspace(-15, 15, 6001)
rows = {}
for name, K in npt.KERNELS.items():
    f_hat = npt.kde(sample, "lscv", name)
    h, first = f_hat.bandwidth, square(sample, f_hat.bandwidth, K.convolution)
    score = first - 2 * held_out(sample, h, K).mean()
    assert np.isclose(first, np.trapezoid(f_hat(grid) ** 2, grid), rtol=2e-3)
    assert np.isclose(score, f_hat.search.minimum, rtol=1e-3)
    rows[name] = [h, h / K.from_gaussian]

pd.DataFrame(rows, index=["h", "on the Gaussian scale"]).T.round(2)

# %% [markdown]
# Cross-validation was not told about chapter 3's canonical bandwidths, yet once converted its six choices nearly agree.
#
# ### Why one must be left out
#
# Could we use $\hat f(X_i)$ in (5.8) and save the bother? We compare both versions with their target. For a normal mixture $\int\hat f f$ is known exactly: it is the average over the observations of `truth.smoothed(h)`, the convolution of $f$ with the kernel.

# %%
target = [square(sample, h) - 2 * truth.smoothed(h)(sample).mean() for h in trials]
left_in = [square(sample, h) - 2 * npt.kde(sample, h)(sample).mean() for h in trials]

# %% jupyter={"source_hidden": true}
# Plot both criteria and their target.
assert np.all(np.diff(left_in) > 0)

ax = plt.gca()
ax.semilogx(trials, scores, label="one left out")
ax.plot(trials, left_in, label="none left out")
ax.plot(trials, target, label="the target, ISE − R(f)", **TRUTH)
ax.plot(trials[np.argmin(scores)], min(scores), "o", color="C0")
ax.plot(trials[np.argmin(target)], min(target), "o", color="black")
ax.set(xlabel="h", ylabel="criterion")
ax.legend(loc="lower right")
plt.show()

# %% [markdown]
# **Figure 5.5.** On this sample LSCV has its minimum (dot) in about the same place as its target. With nothing left out, the criterion always prefers a smaller $h$.
#
# To see why, let $h \to 0$. If no two observations are equal, only the $n$ terms with $i = j$ survive in each double sum. Since $(K*K)(0) = \int K^2 = \kappa_1$,
#
# $$
# \int\hat f^2 - \frac2n\sum_i \hat f(X_i) \;\approx\; \frac{\kappa_1 - 2K(0)}{nh} \;\to\; -\infty. \tag{5.9}
# $$
#
# The numerator is negative because $\kappa_1 = \int K\cdot K \le K(0)\int K = K(0)$ for any kernel that peaks at zero. We are back at the Dirac catastrophe of (1.11). Leaving one out removes the $2K(0)$, and the criterion goes to $+\infty$ instead.
#
# ## Right on average, and noisy
#
# > **Theorem 5.1 (LSCV is unbiased).** Let $X_1, \dots, X_n$, with $n \ge 2$, be independent draws from a density with finite $R(f)$, and let $K$ be a bounded, symmetric density. For every fixed $h > 0$, the expectation of $\text{LSCV}(h)$ is $\text{MISE}(h) - R(f)$.
#
# *Proof.* Let $X$ be a new observation, and take any $j \ne i$. Then
#
# $$
# \begin{aligned}
# \operatorname{E}\hat f_{-i}(X_i) &= \operatorname{E} K_h(X_j - X_i) && \text{a mean of } n - 1 \text{ like terms} \\
# &= \operatorname{E} K_h(X_j - X) && \text{independence} \\
# &= \operatorname{E}\hat f(X) && \text{a mean of } n \text{ like terms} \\
# &= \operatorname{E}\int\hat f f && \text{averaging over } X \text{ first.}
# \end{aligned}
# $$
#
# Taking expectations in (5.6) and (5.8), and subtracting, gives
#
# $$
# \operatorname{E}\,\text{LSCV}(h) = \text{MISE}(h) - R(f). \tag{5.10}
# $$
#
# This is the theorem. ∎
#
# We used no Taylor series and no smoothness of $f$. The theorem gives LSCV its other name, *unbiased cross-validation*. We test it on 300 samples.

# %%
rng = np.random.default_rng(5)
hs = 0.6 * 2 ** np.linspace(-2, 2, 13)  # The middle one is 0.6.

samples = npt.monte_carlo(lambda rng: truth.sample(n, rng), 300, rng)
curves = np.array([[lscv(data, h) for h in hs] for data in samples])

# %% jupyter={"source_hidden": true}
# Check (5.10), and plot it beside the leave-one-out mean and its target.
forecasts = [held_out(data, 0.6).mean() for data in samples]
integrals = truth.smoothed(0.6)(samples).mean(axis=1)

expected = truth.mise(hs, n) - truth.roughness(0)
assert np.all(np.abs(curves.mean(axis=0) - expected) < 4 * stats.sem(curves))
assert 1.6 < np.std(forecasts) / np.std(integrals) < 2.8

left, right = panels(["LSCV in 20 samples", "The middle term at h = 0.6"], share=False)
left.semilogx(hs, curves[:20].T, color="0.75", linewidth=0.8)
left.plot(hs, curves.mean(axis=0), linewidth=2.5, label="mean of 300")
left.plot(hs, expected, label="MISE − R(f)", **TRUTH)
left.set(xlabel="h", ylabel="LSCV", ylim=(None, -0.055))
left.set_xticks(hs[::3], [f"{h:g}" for h in hs[::3]])
left.minorticks_off()
left.legend(loc="upper center", ncols=2)
points(integrals, forecasts, right).axline((0.1, 0.1), slope=1, **TRUTH)
right.set(xlabel=r"$\int \hat f f$", ylabel="leave-one-out mean")
plt.show()

# %% [markdown]
# **Figure 5.6.** Left: single LSCV curves (grey) stray widely, but their mean is $\text{MISE} - R(f)$. Right: in 300 samples, the leave-one-out mean against the integral that it estimates, with the line of equality dashed.
#
# Most of a curve's error is a harmless shift up or down. But the curves also tilt, and a small tilt moves so flat a minimum a long way.
#
# The right panel corrects a common slip: the leave-one-out mean *estimates* $\int\hat f f$, and does not *equal* it. It swings about twice as far, because one sample supplies both the forecasts and the test cases (Problem 5.7).
#
# Does more data cure the noise? We let LSCV and Sheather–Jones choose on 60 samples at each of four sizes.


# %%
def choices(f, n, methods, repeats):
    """The bandwidths chosen: a row for each sample, a column for each method."""

    def experiment(rng):
        data = f.sample(n, rng)
        return [npt.select_bandwidth(data, method) for method in methods]

    return npt.monte_carlo(experiment, repeats, rng)


# %%
sizes = [100, 500, 5_000, 50_000]
chosen = {size: choices(truth, size, ["lscv", "sj"], 60) for size in sizes}
means = {size: mise_ratio(truth, chosen[size], size).mean(axis=0) for size in sizes}
pd.DataFrame(means, index=["mean MISE ratio of LSCV", "of Sheather–Jones"]).round(2)

# %% jupyter={"source_hidden": true}
# Plot the chosen bandwidths, and check how they settle.
for j, ax in enumerate(panels(["LSCV", "Sheather–Jones"])):
    ratios = [chosen[size][:, j] / truth.best_bandwidth(size) for size in sizes]
    ax.boxplot(ratios, tick_labels=[f"{size:,}" for size in sizes])
    ax.axhline(1, **TRUTH)
    ax.set(xlabel="n", ylabel="chosen h / best h")
plt.show()

assert means[50_000][1] < means[50_000][0] < means[100][0]
spread = {size: chosen[size].std(axis=0) / chosen[size].mean(axis=0) for size in sizes}
assert spread[50_000][0] > spread[500][1]

# %% [markdown]
# **Figure 5.7.** Bandwidths chosen for the running example, relative to the best. LSCV is centred near it but noisy, with some choices far too small. Sheather–Jones is steady, and in small samples too large.
#
# The MISE ratio needs one caution. It gives the error that a bandwidth would make on *fresh* samples, but in practice we use it on the sample that chose it. So return to our 300 samples, and compute each one's ISE at the lowest point of its own LSCV curve.


# %%
def ise(data, h):
    middle = truth.smoothed(h)(data).mean()
    return square(data, h) - 2 * middle + truth.roughness(0)  # (5.6)


# %%
picks = hs[curves.argmin(axis=1)]
on_fresh = mise_ratio(truth, picks, n).mean()
at_picks = np.mean([ise(data, h) for data, h in zip(samples, picks)])
on_own = at_picks / np.mean([ise(data, h_best) for data in samples])
print(f"ratio on fresh samples {on_fresh:.2f}, on the sample that chose h {on_own:.2f}")

# %% jupyter={"source_hidden": true}
# Check that the second is the larger.
assert on_own > on_fresh

# %% [markdown]
# The second number is the one that matters in practice, and it is larger. A sample that happens to be clumpy persuades LSCV that the clumps are real, so it gets a small bandwidth just when it needs a large one. MISE ratios therefore flatter a noisy selector. We keep them because they are far steadier than the ISE. With enough data even this loss disappears, by a result that we quote from Stone (1984).
#
# > **Theorem 5.2 (Asymptotic optimality).** Let the observations be independent draws from a bounded density. Let $K$ be a symmetric density that is Lipschitz continuous, has compact support and peaks at zero. If $\hat h$ minimises LSCV, then $\text{ISE}(\hat h)/\min_h\text{ISE}(h) \to 1$ with probability one.
#
# A selector with this property is **asymptotically optimal**. *Lipschitz continuous* means that no chord of $K$ is steeper than some fixed slope, and *compact support* that $K$ is zero outside a bounded interval. So the theorem, as stated, covers kernels such as Epanechnikov's, and not the Gaussian. The approach to the limit is slow: for smooth densities, Hall and Marron (1987) showed that the relative error of $\hat h$ shrinks only like $n^{-1/10}$. In Figure 5.7, LSCV varies more with 50,000 observations than Sheather–Jones does with 500.
#
# ## Likelihood cross-validation
#
# There is another natural score for a forecast: the logarithm of the density that it gave to what happened. That is the log-likelihood (1.9), which collapsed because each observation was scored by an estimate that contained it. Leaving one out repairs it too. **Likelihood cross-validation**, `"mlcv"` in the package, maximises
#
# $$
# \text{MLCV}(h) = \frac1n\sum_{i=1}^n \log \hat f_{-i}(X_i). \tag{5.11}
# $$

# %%
found = optimize.minimize_scalar(
    lambda h: -np.log(held_out(sample, h)).mean(), bounds=(0.2, 2)
)
print(f"likelihood cross-validation: h = {found.x:.2f}")

# %% jupyter={"source_hidden": true}
# Check it against the package.
assert np.isclose(found.x, npt.select_bandwidth(sample, "mlcv"), rtol=1e-3)

# %% [markdown]
# On our sample it agrees with LSCV. But the largest observation is 5.6, and below we add one more, at 14. Predict: as this outlier moves further out, will its influence fade or grow? Will LSCV follow?


# %% jupyter={"source_hidden": true}
# Draw both cross-validated estimates, with a slider for the outlier.
def draw(outlier=14):
    data = np.append(sample, outlier)
    for ax, method in zip(panels(2), ["lscv", "mlcv"]):
        f_hat = npt.kde(data, method)
        truth.plot(f_hat.plot(ax))
        title = f"{method.upper()}: h = {f_hat.bandwidth:.2f}"
        rug(data, ax).set(title=title, xlim=(-10, 36), ylim=(0, 0.22))


explore(draw, outlier=range(6, 35, 2))

# %% [markdown]
# **Figure 5.8.** The running example with one outlier added. LSCV ignores it, while likelihood cross-validation oversmooths the whole curve.
#
# <details><summary>Answer</summary>
#
# It grows, and LSCV does not follow. A forecast of zero changes LSCV by one bounded term, but it sends the log-likelihood to $-\infty$. With the Gaussian kernel, a point at a distance $D$ from its nearest neighbour contributes about $-D^2/(2h^2)$ to the sum in (5.11), and the only remedy is to raise $h$ everywhere.
#
# </details>
#
# A sample from a heavy-tailed distribution, such as that of incomes, nearly always has such a point, and more data only widen the gaps in its tail. Do not use likelihood cross-validation there.
#
# ## The default bandwidth
#
# Sheather–Jones is steady, but its pilot can smooth narrow peaks away. LSCV finds them, and sometimes finds peaks that are not there. The package's default, `"auto"`, starts from the first and moves towards the second as far as the evidence warrants.
#
# Write $h_\text{SJ}$ for the plug-in bandwidth, and $h_\text{CV}$ for the minimiser of LSCV at or below it. We look only downwards, since the plug-in's serious mistakes are bandwidths too large. The evidence is the gain $G = \text{LSCV}(h_\text{SJ}) - \text{LSCV}(h_\text{CV})$, which we must compare with its noise.
#
# Treat $n - 1$ as $n$ in (5.8). Then LSCV is the constant $\kappa_1/(nh)$ plus $n^{-2}\sum_{i \ne j}\gamma_h(X_i - X_j)$, where $\gamma_h = (K*K)_h - 2K_h$. So a pair adds $d_{ij}/n^2$ to $G$, where $d_{ij}$ is its $\gamma$ at $h_\text{SJ}$ less its $\gamma$ at $h_\text{CV}$. Each pair occurs twice. If different pairs were uncorrelated, with means near zero, the standard error would be
#
# $$
# \text{se} = \frac1{n^2}\Big(2\sum_{i \ne j}d_{ij}^2\Big)^{1/2}. \tag{5.11a}
# $$
#
# With $z = G/\text{se}$, the default is a weighted geometric mean:
#
# $$
# h = h_\text{SJ}^{\,1 - w}\,h_\text{CV}^{\,w}, \qquad w = \min(z/3,\ 1). \tag{5.11b}
# $$
#
# No gain leaves the plug-in bandwidth alone, and a gain of three standard errors hands the choice to LSCV. The argument is heuristic. Because $h_\text{CV}$ was chosen to make $G$ large, $z$ is not standard normal, and the 3 is a judgement, like Silverman's 0.9.


# %%
def gamma(u, h):
    return (gaussian(u / h / np.sqrt(2)) / np.sqrt(2) - 2 * gaussian(u / h)) / h


def z_score(data, h_sj, h_cv):
    u = (data[:, None] - data)[~np.eye(len(data), dtype=bool)]  # Pairs with i ≠ j.
    d = gamma(u, h_sj) - gamma(u, h_cv)
    se = np.sqrt(2 * np.sum(d**2)) / len(data) ** 2  # (5.11a)
    return (lscv(data, h_sj) - lscv(data, h_cv)) / se if h_cv < h_sj else 0


# %%
def auto(data):
    h_sj = sheather_jones(data)
    h_cv = min(h_sj * np.geomspace(0.2, 1, 30), key=lambda h: lscv(data, h))
    z = z_score(data, h_sj, h_cv)
    return {"SJ": h_sj, "CV": h_cv, "z": z, "h": h_sj * (h_cv / h_sj) ** min(z / 3, 1)}


# %% [markdown]
# We try it on our sample, and on 400 draws from each of two harder densities, numbers 3 and 10 in Figure 5.9 below.

# %%
hard = {f.name: f.sample(400, 5) for f in map(npt.marron_wand, [3, 10])}
examples = {"Running example": sample, **hard}
steps = pd.DataFrame({name: auto(data) for name, data in examples.items()}).T
steps.round(2)

# %% jupyter={"source_hidden": true}
# Check our function against the package's default.
defaults = [npt.kde(data).bandwidth for data in examples.values()]
assert np.allclose(steps.h, defaults, rtol=0.04)

# %% [markdown]
# On the running example no smaller bandwidth scores better, so the plug-in stands. On the skewed sample the evidence is moderate, and $h$ goes most of the way. On the claw $z$ exceeds 3, and LSCV decides.
#
# ## Fifteen densities, six selectors
#
# One example can flatter any method. Marron and Wand (1992) built fifteen normal mixtures, each to pose a different difficulty, and they have been the standard test ever since.

# %% jupyter={"source_hidden": true}
# Plot the fifteen densities.
densities = [npt.marron_wand(number) for number in range(1, 16)]
names = [f"{number}. {f.name}" for number, f in enumerate(densities, start=1)]

for ax, f in zip(panels(names, columns=3, share="x", height=1.25), densities):
    f.plot(ax, linewidth=0.9).set(xlim=(-3.2, 3.2), ylim=(0, None), yticks=[])
plt.show()

# %% [markdown]
# **Figure 5.9.** The Marron–Wand densities, each on its own vertical scale. Some are gentle, and others have features on two very different scales.
#
# We draw 15 samples of 400 from each, let the selectors choose, and average their MISE ratios. Likelihood cross-validation, much the slowest, gets five samples of its own.

# %%
methods = ["normal", "silverman", "sj", "lscv", "auto"]
results = pd.DataFrame(index=names, columns=[*methods, "mlcv"], dtype=float)
for name, f in zip(names, densities):
    for group, repeats in [(methods, 15), (["mlcv"], 5)]:
        picked = choices(f, 400, group, repeats)
        results.loc[name, group] = mise_ratio(f, picked, 400).mean(axis=0)

# %% jupyter={"source_hidden": true}
# Plot the table, and check what the text says of it.
shown = pd.concat([results, results.agg(["mean", "max"])])
worst = results.max()
assert worst["lscv"] < worst.drop(["lscv", "auto"]).min() and worst["auto"] < 1.3
assert results.mean().idxmin() == "auto"
assert (results.sj.iloc[[2, 9, 11, 13, 14]] > 1.2).all()

(ax,) = panels(["Mean MISE ratio at n = 400"], height=5)
ax.imshow(np.log(shown), vmin=0, vmax=np.log(8), aspect="auto")
for (i, j), value in np.ndenumerate(shown):
    colour = "white" if value > 3.5 else "black"
    ax.text(j, i, f"{value:.2f}", ha="center", va="center", color=colour)
ax.axhline(14.5, color="black", linewidth=1)
ax.set_xticks(range(6), ["normal", "Silverman", "SJ", "LSCV", "auto", "MLCV"], size=9)
ax.set_yticks(range(17), [*names, "mean", "worst case"])
plt.show()

# %% [markdown]
# **Figure 5.10.** Six selectors on fifteen densities: 1 is perfect, and darker is worse. Only LSCV and the default avoid a large error on all of them. SJ is Sheather–Jones.
#
# With so few samples, small differences are noise, but the pattern is not. Remember too that this ratio flatters a noisy selector.
#
# - The rules of thumb are excellent on gentle densities, and can give several times the least error on the others. The quartiles rescue Silverman's rule on number 5.
# - Sheather–Jones is at or near the best wherever the density is smooth on one scale. It oversmooths numbers 3, 10, 12, 14 and 15. The spikes of 11 and 13 hold so little probability that even the best bandwidth ignores them.
# - LSCV loses to its noise on the easy densities, but has no disaster.
# - The default stays close to Sheather–Jones on the easy densities and to LSCV on the hard ones. It seldom wins a row outright, yet has the lowest mean.
# - MLCV fails where a sharp peak comes with a long tail, as in numbers 3 to 5, and it misses the claw.
#
# That is why `npt.kde` uses `"auto"` unless told otherwise. When it is much smaller than `"sj"`, the data hold evidence of fine structure, and you should look at both curves.
#
# ## Back to the geyser
#
# With real data, plot the criterion before trusting its minimum.

# %% jupyter={"source_hidden": true}
# Plot LSCV for both of Old Faithful's variables.
views = [(eruptions, 0.001, 1, (-0.6, -0.2)), (waiting, 0.1, 20, (-0.035, -0.015))]
for ax, (column, low, high, ylim) in zip(panels(2, share=False), views):
    hs = np.geomspace(low, high, 70)
    ax.semilogx(hs, [lscv(column.to_numpy(), h) for h in hs])
    search = npt.kde(column, "lscv").search
    ax.plot(search.best, search.minimum, "o", color="C1")
    ax.set(title=column.name, xlabel="h (minutes)", ylabel="LSCV", ylim=ylim)
plt.show()

# %% [markdown]
# **Figure 5.11.** LSCV for Old Faithful. Each curve has a shallow local minimum (dot), and then falls without limit as $h \to 0$.
#
# The cause is **ties**, observations with exactly the same value. The times were rounded, and leaving one out is no test if an equal one stays in.
#
# > **Proposition 5.3 (Ties).** Let $K$ be a bounded, symmetric density that tends to zero in its tails, and let $T$ pairs of observations be tied. As $h \to 0$, $h\,\text{LSCV}(h)$ tends to the limit (5.12). If that is negative, $\text{LSCV}(h) \to -\infty$.
#
# *Proof.* The term for any two unequal values tends to zero. What survives in (5.7) is the $n$ terms with $i = j$ and the $2T$ from tied pairs, each counted in both orders. In the leave-one-out sum only the $2T$ survive. So
#
# $$
# h\,\text{LSCV}(h) \;\to\; \frac{(n + 2T)\,\kappa_1}{n^2} - \frac{4T\,K(0)}{n(n-1)}. \tag{5.12}
# $$
#
# Dividing a negative limit by $h$ sends the criterion to $-\infty$. ∎
#
# Treat $n - 1$ as $n$, and solve for $T$. For the Gaussian kernel $K(0)/\kappa_1 = \sqrt2$, so the limit is negative when
#
# $$
# T > \frac{n}{4K(0)/\kappa_1 - 2} = \frac{n}{4\sqrt2 - 2} \approx 0.2735\,n. \tag{5.13}
# $$
#
# A value that occurs $c$ times makes $c(c-1)/2$ pairs, so this takes very little rounding.

# %%
counts = {name: faithful[name].value_counts() for name in faithful}
tied = {name: int((c * (c - 1) // 2).sum()) for name, c in counts.items()}
limit = len(faithful) / (4 * np.sqrt(2) - 2)

print(f"tied pairs: {tied}, against a limit of {limit:.0f}")

# %% jupyter={"source_hidden": true}
# Check the counts against reference values.
assert tied == {"eruptions": 313, "waiting": 915} and round(limit) == 74

# %% [markdown]
# Both are far over the limit. The criterion is not wrong, since the *recorded* waits really are spikes at whole minutes, but that is a fact about the clock. So we take the lowest **interior minimum**, one with higher values on both sides, as `"lscv"` does.
#
# The default must not count ties as evidence either. It searches no lower than the rounding step, and does not let tied observations predict each other beyond what rounding explains. A heap, such as a mass of zeros, is first cut down towards the counts of its neighbours, since it would look like a peak of no width.

# %%
selectors = [*methods, "mlcv"]
table = pd.DataFrame(
    {c: {m: npt.select_bandwidth(faithful[c], m) for m in selectors} for c in faithful}
)
table.T.round(3)

# %% jupyter={"source_hidden": true}
# Check LSCV by reference values, by unrounding and by leaving out neighbours.
assert np.allclose(table.loc["lscv"], [0.1026267, 2.639415], rtol=1e-6)
assert np.allclose(table.loc["auto"], table.loc["sj"], rtol=0.05)
assert round(eruptions.autocorr(), 2) == -0.55

apart = np.abs(np.subtract.outer(range(272), range(272))) > 4
for name, step in [("eruptions", 1 / 60), ("waiting", 1)]:
    x, h_cv = faithful[name].to_numpy(), table.loc["lscv", name]
    unrounded = x + step * rng.uniform(-0.5, 0.5, (5, 272))
    again = np.median([npt.select_bandwidth(data, "lscv") for data in unrounded])
    u, near = (x[:, None] - x)[apart], h_cv * np.geomspace(0.6, 1.6, 25)
    blocked = min(near, key=lambda h: square(x, h) - 2 * gaussian(u / h).mean() / h)
    assert np.allclose([again, blocked], h_cv, rtol=0.1)

# %% [markdown]
# The four selectors that look at the shape agree roughly. The two rules of thumb, which look only at the spread, are much larger, as we expect of separated groups. The default finds little evidence for a smaller bandwidth, and stays beside Sheather–Jones.
#
# Theorem 5.1 assumed independence, and these rows are serially correlated. But leaving out four neighbours on each side, as well as the observation itself, changes LSCV's bandwidths by under a tenth. Spreading each value at random over its rounding interval matters no more.

# %% jupyter={"source_hidden": true}
# Plot both variables' densities at three bandwidths.
labels = {"auto": "default", "lscv": "LSCV", "silverman": "Silverman"}
axes = panels(2, columns=1, share=False, height=2.7)
for ax, column in zip(axes, [eruptions, waiting]):
    for method, width in zip(labels, [2.2, 1, 1]):
        f_hat = npt.kde(column, method)
        label = f"{labels[method]}, h = {f_hat.bandwidth:.2f}"
        f_hat.plot(ax, linewidth=width, label=label)
    rug(column, ax).legend(loc="upper left", bbox_to_anchor=(1, 1))
plt.show()

# %% [markdown]
# **Figure 5.12.** Old Faithful's eruption lengths and waits. The default and LSCV give similar curves, while Silverman's rule flattens the peak of short eruptions.

# %% jupyter={"source_hidden": true}
# Tabulate the position and height of both peaks of the eruption lengths.
short, long = np.linspace(1, 3, 2001), np.linspace(3, 6, 3001)
rows = {}
for method in labels:
    f = npt.kde(eruptions, method)
    peaks = [x[f(x).argmax()] for x in (short, long)]
    rows[method] = [*peaks, *f(peaks), f.cdf(3)]

columns = ["short peak", "long peak", "short height", "long height", "P(under 3 min)"]
pd.DataFrame(rows, index=columns).T.round(2)

# %% [markdown]
# A little over a third of eruptions are short, and crowd around 1.9 minutes. The rest spread more widely around 4.5. Is the second peak really the higher? Both heights come from the same dependent rows, so we take a paired standard error, from batches of eight as in chapter 4.

# %%
h = table.loc["auto", "eruptions"]
Z = gaussian((eruptions.to_numpy()[:, None] - [1.9, 4.46]) / h) / h
first, second = Z.reshape(-1, 8, 2).mean(axis=1).T
for name, z in [("short", first), ("long", second), ("difference", second - first)]:
    print(f"{name:10} {z.mean():.2f}, standard error {stats.sem(z):.2f}")

# %% jupyter={"source_hidden": true}
# Check the heights and the share of short eruptions by plain counts.
counted = [eruptions.between(x - 0.25, x + 0.25).mean() / 0.5 for x in (1.9, 4.46)]
assert np.allclose(counted, Z.mean(axis=0), atol=0.06)
assert abs((eruptions < 3).mean() - rows["auto"][-1]) < 0.01
assert abs((second - first).mean()) < stats.sem(second - first)

# %% [markdown]
# The data do not say which peak is higher: the difference could be anywhere from about $-0.1$ to $0.2$. We would publish the default curve, $h = 0.14$, and report two peaks with heights of 0.55 to 0.6 per minute, each with a standard error of 0.05. Smoothing lowers peaks, so the true heights are probably somewhat greater. Silverman's rule takes more than a third off the short one.
#
# The shoulders on LSCV's curve fade at the default bandwidth, so we neither report them nor rule them out. A small ISE is no promise that every bump is real, and [chapter 14](14_uncertainty.ipynb) shows how to test one.
#
# ## What to remember
#
# - The best bandwidth depends on $R(f'')$. The normal reference rule guesses it, and Silverman's rule adds a robust scale and a smaller constant. Both oversmooth separated groups.
# - Sheather–Jones estimates $R(f'')$. It is steady, but can miss fine structure.
# - LSCV is $\int\hat f^2$ less twice the mean leave-one-out forecast. Its expectation is exactly $\text{MISE} - R(f)$. It is asymptotically optimal, and noisy.
# - The default moves from Sheather–Jones towards LSCV in proportion to the evidence.
# - A point that helps to predict itself drives $h$ to zero, and so do more than about $0.27n$ tied pairs. Plot the criterion, and take its interior minimum.
# - One isolated observation can set the bandwidth of likelihood cross-validation.
#
# On [the exercise sheet](../exercises/05_cross_validation/05_cross_validation.ipynb) you cross-validate a histogram, repair the collapse in another way, and choose a bandwidth for new data. Even the best single bandwidth is a compromise: the geyser's short eruptions want a smaller one than its long ones. [Chapter 6](06_adaptive.ipynb) lets it vary.
#
# ## Problems
#
# Unless a problem says otherwise, the observations are independent and the kernel is Gaussian. The first three are routine, and the last three are of examination standard.
#
# **Problem 5.1.** A sample of 243 has standard deviation 12 and interquartile range 10.72. (a) Find the bandwidths of the normal reference rule and of Silverman's rule. What does the gap between the two estimates of $\sigma$ suggest? (b) How large a sample with the same spread would halve them? (c) Find the constant that replaces 1.06 for the Epanechnikov kernel, with $\kappa_1 = 3/(5\sqrt5)$ and $\kappa_2 = 1$.
#
# **Problem 5.2.** By (4.12) and (4.13), the AMISE at $ch^*$ is $(c^4 + 4/c)/5$ times its minimum. (a) In large normal samples, what does Silverman's 0.9 add to the error? (b) A selector's $\log c$ has mean $b$ and variance $\tau^2$, both small. Show that its mean ratio is about $1 + 2(b^2 + \tau^2)$. (c) Compare a selector with $b = 0$ and $\tau = 0.25$ with one that has $b = 0.15$ and $\tau = 0.08$.
#
# **Problem 5.3.** A sample gives $h_\text{SJ} = 0.4$, $h_\text{CV} = 0.1$, $G = 0.003$ and $\text{se} = 0.002$. (a) Find the default bandwidth. What would it be if $G$ were 0.009? (b) Every observation is multiplied by $a > 0$, which multiplies $h_\text{SJ}$ by $a$. What happens to $h_\text{CV}$, $G$, $z$ and the default? (c) Why can $z$ not be standard normal?
#
# **Problem 5.4.** (a) A fraction $p$ of $m$ distinct values are entered twice by mistake. By (5.13), for which $p$ does LSCV tend to $-\infty$? (b) Draws from a smooth $f$ are rounded to a small step $\delta$. Show that the expected number of tied pairs is about $\frac12n(n - 1)\,\delta R(f)$. (c) At what $n$ does this reach the limit (5.13), for standard normal data given to two decimals?
#
# **Problem 5.5.** This problem finds the constant 1.24 in `sheather_jones`. Let $f$ be $N(0, \sigma^2)$, and write $\varphi_s$ for the $N(0, s^2)$ density. (a) Use (4.18) to find $\operatorname{E}\varphi_g(X_1 - X_2 - b)$. By differentiating four times in $b$, show that $\operatorname{E}\varphi_g^{(4)}(X_1 - X_2) = 3(2\pi)^{-1/2}(2\sigma^2 + g^2)^{-5/2}$. (b) Find the exact mean of $\hat R_2(g)$ in (5.4). (c) Find the leading terms of its two biases for small $g$ and large $n$, and the pilot bandwidth at which they cancel.
#
# **Problem 5.6.** Suppose that there are no ties, and let $D_i$ be the distance from $X_i$ to its nearest neighbour. (a) Show that at a maximum of MLCV, $h^2 = n^{-1}\sum_i\sum_{j \ne i}w_{ij}(X_i - X_j)^2$, with weights $w_{ij} \ge 0$ that sum to 1 for each $i$. (b) Deduce that $h^2 \ge n^{-1}\sum_iD_i^2$, and find $h$ when $n = 2$. (c) If $P(X > x)$ falls like $x^{-a}$, the gap between the two largest observations is of order $n^{1/a}$. For which $a$ does (b) prevent $h$ from tending to zero?
#
# **Problem 5.7.** Let $U = n^{-1}\sum_i\hat f_{-i}(X_i)$ and $\mu(x) = \operatorname{E}K_h(X_1 - x)$. Put $\zeta_1 = \operatorname{Var}\mu(X_1)$ and $\zeta_2 = \operatorname{Var}K_h(X_1 - X_2)$. (a) Show that $\int\hat ff$ has variance $\zeta_1/n$. (b) By counting the pairs of pairs that share an index, show that $\operatorname{Var}U = \{4(n - 2)\zeta_1 + 2\zeta_2\}/\{n(n - 1)\}$. (c) For fixed $h$ and large $n$, find the slope of the regression of $U$ on $\int\hat ff$ and the ratio of their standard deviations. Compare Figure 5.6.
#
# ## Further reading
#
# Likelihood cross-validation came first, in Duin (1976) among others; Hall (1987) analysed its trouble with tails. Least-squares cross-validation is due to Rudemo (1982) and Bowman (1984), its optimality to Stone (1984), and its slow convergence to Hall and Marron (1987). The plug-in rule is that of Sheather and Jones (1991), and the test densities are from Marron and Wand (1992).
#
# Jones, Marron and Sheather (1996) survey the selectors and favour plug-in rules. A paper by Loader (1999) puts the case against them, and the two are best read together. The compromise (5.11b) is this package's own, so state the bandwidth itself when you report an estimate. Silverman (1986) and Wand and Jones (1995) treat bandwidth selection at about this chapter's level. Full references are in the [bibliography](../docs/bibliography.md).
