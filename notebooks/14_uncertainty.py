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
# # 14. Uncertainty
#
# How high is the peak of Old Faithful's long eruptions? Do the galaxies really fall into clusters? Is the Engel curve for food straight? Earlier chapters drew a curve for each question, and another sample would have drawn another. Nobody would publish a regression coefficient without its standard error, and a curve deserves the same care.
#
# By the end of this chapter you will be able to
#
# - explain why the obvious confidence band fails at a peak, and correct it;
# - widen a band so that it covers a whole curve at once;
# - choose among the ordinary, smoothed, residual and wild bootstraps;
# - test whether a mode or a bend is real, and say what the test could have missed.
#
# You need the bias and variance of [chapter 4](04_mise.ipynb), the bootstrap of [chapter 8](08_series.ipynb), linear smoothers from chapters [9](09_kernel_regression.ipynb) and [10](10_local_polynomials_and_splines.ipynb), and the robust standard errors of [chapter 13](13_semiparametric.ipynb). Allow about three hours, with a break before the two tests, and two more for the problems.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, special, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, rug, running_example, setup
from npteach.inference.modes import null_quantiles

setup()
rng = np.random.default_rng(14)


# %% [markdown]
# ## The obvious band
#
# At a fixed point $x$, a kernel estimate is the mean of $n$ independent terms, $Z_i = K_h(X_i - x)$. So it has the standard error of any mean, and by the central limit theorem it is nearly normal, provided that many observations lie near $x$. That suggests the interval
#
# $$
# \hat f(x) \pm c\,\text{se}(x), \qquad \text{se}(x)^2 = \frac1{n^2}\sum_{i=1}^n\{Z_i - \hat f(x)\}^2, \tag{14.1}
# $$
#
# where the **critical value** $c$ is 1.96 for 95% confidence. Drawn at every $x$, these intervals make a **confidence band**.


# %%
def phi(v):
    return np.exp(-(v**2) / 2) / np.sqrt(2 * np.pi)


def bumps(x, data, h, K=phi):
    """Z, with a row for each observation and a column for each point."""
    return K((np.asarray(data)[:, None] - x) / h) / h


def mean_and_se(Z):
    return Z.mean(axis=0), Z.std(axis=0) / np.sqrt(len(Z))


# %% jupyter={"source_hidden": true}
# Plot (14.1) for the geyser at two bandwidths, and compare it with the package.
eruptions = npt.datasets.faithful().eruptions.rename("eruption length (minutes)")
minutes = np.linspace(1, 5.6, 231)

ax = rug(eruptions)
for method, name in [("sj", "Sheather–Jones"), ("silverman", "Silverman")]:
    f_hat = npt.kde(eruptions, method)
    centre, se = mean_and_se(bumps(minutes, eruptions, f_hat.bandwidth))
    ax.plot(minutes, centre, label=f"{name}, h = {f_hat.bandwidth:.2f}")
    ax.fill_between(minutes, centre - 1.96 * se, centre + 1.96 * se, alpha=0.25)
ax.set(xlabel=eruptions.name, ylabel="density")
ax.legend(loc="upper center")
plt.show()

plain = npt.confidence_band(f_hat, points=minutes, correct_bias=False)
assert np.allclose([plain.centre, plain.standard_error], [centre, se])

# %% [markdown]
# **Figure 14.1.** Two 95% bands (14.1) for the density of the same 272 eruptions, at two respectable bandwidths. At the left-hand peak they do not touch.
#
# At least one of them must be wrong there. Worse, the more heavily smoothed band is the narrower, and looks the more trustworthy. (The geyser's serial correlation, which we check later, does not explain the gap.)
#
# ## What does it cover?
#
# To measure the band's coverage at $x$, the share of samples in which it contains its target there, we need a known truth. Take 1,000 samples of 500 from the running example, and smooth each at $h^*$, the bandwidth of [chapter 4](04_mise.ipynb) that minimises the asymptotic MISE. We score the band against two targets: the density $f$, and the estimate's own mean $\operatorname{E}\hat f$.

# %%
truth, _ = running_example()
grid = np.linspace(-5, 6, 56)
peak = np.argmin(abs(grid - 4))
h_star = truth.amise_bandwidth(500)

samples = [truth.sample(500, rng) for _ in range(1000)]
centres, ses = np.stack([mean_and_se(bumps(grid, X, h_star)) for X in samples], axis=1)

# %%
covers_f = abs(centres - truth(grid)) <= 1.96 * ses
covers_mean = abs(centres - truth.smoothed(h_star)(grid)) <= 1.96 * ses
print(f"at the peak, covers E f̂ in {covers_mean[:, peak].mean():.1%} of samples")
print(f"at the peak, covers f   in {covers_f[:, peak].mean():.1%} of samples")

# %% jupyter={"source_hidden": true}
# Plot 40 of the intervals, and the coverage along the curve.
assert covers_f[:, peak].mean() < 0.86 < 0.92 < covers_mean[:, peak].mean()
left, right = panels(["40 intervals at the peak, x = 4", "Coverage"], share=False)
middle, margin = centres[:40, peak], 1.96 * ses[:40, peak]
colours = np.where(covers_f[:40, peak], "C0", "C1")
left.vlines(range(1, 41), middle - margin, middle + margin, colors=colours)
left.axhline(truth(4), **TRUTH)
left.set(xlabel="sample", ylabel="density")
right.axhline(0.95, color="0.75", linewidth=0.8)
right.plot(grid, covers_f.mean(axis=0), label="of f")
right.plot(grid, covers_mean.mean(axis=0), color="C2", label="of E f̂")
right.set(xlabel="x", ylabel="share of samples", ylim=(0.7, 1))
right.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 14.2.** Left: 95% intervals for the running example's peak (dashed) from 40 samples, with the misses in orange. Right: the band covers the estimate's mean about 95% of the time, but covers $f$ less often where $f$ bends most.
#
# We were promised one miss in twenty, shared between the two sides. There are several times as many, and they fall below the truth. Since the band does cover $\operatorname{E}\hat f$, the standard error is sound, and the fault must lie with the bias.
#
# ### More data will not help
#
# > **Proposition 14.1 (Coverage with bias).** Suppose that $(\hat f - \operatorname{E}\hat f)/\operatorname{sd}\hat f$ at $x$ tends in distribution to a standard normal, that $\text{se}/\operatorname{sd}\hat f \to 1$ in probability, and that $\operatorname{bias}\hat f/\operatorname{sd}\hat f \to r$. Then the interval (14.1) has
# >
# > $$
# > \text{coverage of } f(x) \to \Phi(c - r) - \Phi(-c - r). \tag{14.2}
# > $$
#
# *Proof.* Split the error into noise and bias:
#
# $$
# \frac{\hat f - f}{\operatorname{sd}\hat f} = \frac{\hat f - \operatorname{E}\hat f}{\operatorname{sd}\hat f} + \frac{\operatorname{bias}\hat f}{\operatorname{sd}\hat f}.
# $$
#
# The right side tends to $N(r, 1)$, and the limit is the same with se in the denominators, since a factor that tends to 1 cannot change it (Slutsky's theorem). The interval covers $f(x)$ when this ratio lies between $-c$ and $c$. ∎
#
# In a correct parametric model $r$ vanishes as $n$ grows, which is why we are used to ignoring it. For a kernel estimate, take the bias from (4.7) and the leading term of the variance from (4.9). Then put in $nh^5 = \kappa_1/\{\kappa_2^2R(f'')\}$, which is what (4.14) says of $h^*$:
#
# $$
# r \approx \frac{\tfrac12h^2\kappa_2f''(x)}{\sqrt{\kappa_1f(x)/(nh)}}
# = \frac{\kappa_2f''(x)}{2\sqrt{\kappa_1f(x)}}\sqrt{nh^5}
# = \frac{f''(x)}{2\sqrt{f(x)\,R(f'')}}. \tag{14.3}
# $$
#
# The sample size has gone. The best bandwidth is best because it *balances* bias against noise, so it never lets the bias become negligible. We can check with the mixture's exact bias and variance.


# %%
def coverage(r):
    return stats.norm.cdf(1.96 - r) - stats.norm.cdf(-1.96 - r)


def exact_r(h, n):
    return (truth.smoothed(h)(4) - truth(4)) / np.sqrt(truth.variance(4, h, n))


# %%
r = {f"n = {n:,}": exact_r(truth.amise_bandwidth(n), n) for n in [500, 10**4, 10**6]}
r["limit"] = truth.second_derivative(4) / np.sqrt(4 * truth(4) * truth.roughness())
pd.Series(r).to_frame("r").assign(coverage=lambda table: coverage(table.r)).round(2)

# %% jupyter={"source_hidden": true}
# Check (14.2) against the simulation.
assert abs(coverage(r["n = 500"]) - covers_f[:, peak].mean()) < 0.04

# %% [markdown]
# A million observations give a very narrow band, which misses the peak about one time in six.
#
# The slider shows one sample's band, and its title gives the coverage at the peak by (14.2). As $h$ grows, will the band widen to admit its growing error? Which $h$ would give 95%?


# %% jupyter={"source_hidden": true}
# Draw one sample's band, with a slider for h.
def draw(h=0.8):
    x = np.linspace(-7, 8, 301)
    centre, se = mean_and_se(bumps(x, samples[0], h))
    plt.fill_between(x, centre - 1.96 * se, centre + 1.96 * se, alpha=0.25)
    plt.plot(x, centre)
    title = (
        f"h = {h:.2f}: covers the peak in {coverage(exact_r(h, 500)):.0%} of samples"
    )
    truth.plot(plt.gca()).set(xlim=(-7, 8), ylim=(0, 0.34), title=title)


explore(draw, h=np.geomspace(0.1, 1.6, 17))

# %% [markdown]
# **Figure 14.3.** One sample's estimate and 95% band, against the true density (dashed). At twice $h^*$ the band is slim, smooth and almost never right at the peak.
#
# <details><summary>Answer</summary>
#
# It narrows. Coverage is close to 95% only from about $h = 0.2$ downwards, which is half of $h^*$, and there the band is wide and ragged. This is deliberate **undersmoothing**, which [chapter 13](13_semiparametric.ipynb) advised for a coefficient. It works because $r$ is proportional to $h^{5/2}$, and it applies to any smoother. But no rule of chapter 5 says how far to go.
#
# </details>
#
# ## Correcting the bias
#
# We know what the bias is: about $\tfrac12h^2f''(x)$, for the Gaussian kernel. Why not estimate it and take it off? Differentiate the estimate twice. Each derivative brings out a factor $1/h$, and $\varphi''(v) = (v^2 - 1)\varphi(v)$, so with $v_i = (X_i - x)/h$,
#
# $$
# \begin{aligned}
# \tilde f(x) &= \hat f(x) - \tfrac12h^2\hat f''(x) \\
# &= \frac1{nh}\sum_{i=1}^n\left\{\varphi(v_i) - \tfrac12(v_i^2 - 1)\varphi(v_i)\right\} \\
# &= \frac1{nh}\sum_{i=1}^n M(v_i), \qquad M(v) = \tfrac12(3 - v^2)\varphi(v).
# \end{aligned} \tag{14.4}
# $$
#
# The corrected estimate is a kernel estimate again, with a new kernel $M$. A standard normal has moments $\int v^k\varphi = 1, 1, 3, 15$ for $k = 0, 2, 4, 6$, so
#
# $$
# \int M = \tfrac12(3 - 1) = 1, \qquad \int v^2M = \tfrac12(3 - 3) = 0, \qquad \int v^4M = \tfrac12(9 - 15) = -3.
# $$
#
# So $M$ is a **fourth-order kernel**: its first non-zero moment after the zeroth is the fourth. We met it in Problem 4.5, and in Figure 10.4 as the local quadratic's equivalent kernel.
#
# > **Proposition 14.2 (Bias of the corrected estimate).** Let $f$ have a bounded fourth derivative that is continuous at $x$. As $h \to 0$,
# >
# > $$
# > \operatorname{E}\tilde f(x) = f(x) - \frac{h^4}8f^{(4)}(x) + o(h^4). \tag{14.5}
# > $$
#
# *Proof.* As in chapter 4, $\operatorname{E}\tilde f(x) = \int M(v)f(x + hv)\,dv$. Expand $f(x + hv)$ to the fourth power of $hv$. The odd powers integrate to zero by symmetry, and this time so does $v^2$. That leaves $f(x)$ and $\frac1{24}h^4\int v^4M(v)f^{(4)}(\xi_v)\,dv$, with $\xi_v$ between $x$ and $x + hv$. By dominated convergence the integral tends to $-3f^{(4)}(x)$. ∎
#
# The bias has fallen from order $h^2$ to order $h^4$, while the standard deviation is still of order $1/\sqrt{nh}$. So at $h^*$ the ratio $r$ now shrinks like $h^2$.
#
# We cannot just move the old band to the new centre, because the correction has noise of its own. By (14.4), $\tilde f$ is a mean too, so apply (14.1) to *its* terms. Correcting the centre and the standard error together is called **robust bias correction** (Calonico, Cattaneo and Farrell 2018). We try it both ways on the same samples.


# %%
def M(v):
    return (3 - v**2) / 2 * phi(v)


corrected = [mean_and_se(bumps(grid, X, h_star, M)) for X in samples]
new_centres, new_ses = np.stack(corrected, axis=1)
error = abs(new_centres - truth(grid))
print(f"new se over old, on average: {np.mean(new_ses / ses):.2f}")

# %% jupyter={"source_hidden": true}
# Plot the two kernels, and the coverage of three bands.
hits = {
    "uncorrected": covers_f,
    "new centre, old se": error <= 1.96 * ses,
    "new centre, new se": error <= 1.96 * new_ses,
}
assert hits["new centre, old se"].mean() < 0.88
assert hits["new centre, new se"].mean(axis=0).min() > 0.91
left, right = panels(["The two kernels", "Coverage of f"], share=False)
v = np.linspace(-4, 4, 161)
left.plot(v, phi(v), label="φ")
left.plot(v, M(v), color="C2", label="M")
left.set(xlabel="v", ylabel="kernel")
for name, hit in hits.items():
    right.plot(grid, hit.mean(axis=0), label=name)
right.set(xlabel="x", ylabel="share of samples", ylim=(0.65, 1))
for ax, level, place in [(left, 0, "upper left"), (right, 0.95, "lower left")]:
    ax.axhline(level, color="0.75", linewidth=0.8, zorder=0)
    ax.legend(loc=place)
plt.show()

# %% [markdown]
# **Figure 14.4.** Left: the Gaussian kernel $\varphi$ and the fourth-order kernel $M$. Right: a corrected centre gives 95% coverage only with its own standard error (green).
#
# To have a second moment of zero, $M$ must dip below the axis. It is also taller than $\varphi$, and so noisier: $R(M) = \tfrac{27}{16}R(\varphi)$, which in large samples multiplies the standard error by 1.3. Ignore that, and the band fails *everywhere*, even where the uncorrected one was fine.
#
# > **Note.** Why not use $M$ for estimation too? One can. But $\tilde f$ may be negative, and if we widened $h$ to suit $M$, bias and noise would be in balance again and the band would fail as before. The band works because $h$ was chosen for $\varphi$, and is too small for $M$.
#
# ## One point, or the whole curve?
#
# In chapter 2's terms our band is *pointwise*: it is right 95% of the time at any one $x$ that was chosen in advance. But nobody reads a band like that. The eye runs along it and stops wherever something sticks out.

# %%
everywhere = hits["new centre, new se"].all(axis=1).mean()
print(f"samples in which the band holds the whole curve: {everywhere:.0%}")

# %% [markdown]
# Most of the time the truth escapes somewhere. A *simultaneous* band, like the DKW band, contains the whole curve in 95% of samples. It does so when the *largest* standardised error is at most $c$, so $c$ must be the 95th percentile of
#
# $$
# \max_x\frac{\lvert\tilde f(x) - f(x)\rvert}{\text{se}(x)}. \tag{14.6}
# $$
#
# ### Simulating the error curves
#
# We do not know $f$, but one sample is enough to imitate the errors. Let $Z_i(x)$ now be the terms of $\tilde f$. Bias apart, the real error is the mean of the $n$ independent curves $Z_i(x) - \operatorname{E}Z_i(x)$. Centre each at $\tilde f$ instead, and multiply it by its own standard normal $G_i$:
#
# $$
# U(x) = \frac1{n\,\text{se}(x)}\sum_{i=1}^n G_i\{Z_i(x) - \tilde f(x)\}.
# $$
#
# Given the data, $U(x)$ is standard normal, by (14.1). Because the same $G_i$ serve every $x$, neighbouring points move together, just as the real errors do. This is the **multiplier bootstrap**.


# %%
def error_curves(Z, repeats=4000):
    centre, se = mean_and_se(Z)
    return rng.normal(size=(repeats, len(Z))) @ (Z - centre) / (len(Z) * se)


# %%
fine = np.linspace(-5, 6, 221)
Z = bumps(fine, samples[0], h_star, M)
U = error_curves(Z)
c = np.quantile(abs(U).max(axis=1), 0.95)
print(f"c = {c:.2f}")

# %% jupyter={"source_hidden": true}
# Plot real and simulated error curves, and the largest errors.
axes = panels(["Real errors", "Simulated errors U", "Largest |U|"], share=False)
real = [mean_and_se(bumps(fine, X, h_star, M)) for X in samples[:12]]
for ax, curves in zip(axes, [[(f - truth(fine)) / s for f, s in real], U[:12]]):
    ax.plot(fine, np.transpose(curves[1:]), color="C0", alpha=0.3, linewidth=0.7)
    ax.plot(fine, curves[0], color="C0")
    ax.hlines([-1.96, 1.96, -c, c], -5, 6, ["C1", "C1", "C2", "C2"], linewidth=1)
    ax.set(xlabel="x", ylabel="standardised error", ylim=(-4.5, 4.5))
axes[2].hist(abs(U).max(axis=1), 40, color="0.7")
axes[2].axvline(1.96, color="C1")
axes[2].axvline(c, color="C2")
axes[2].set(xlabel="maximum over x", ylabel="simulated curves")
plt.show()
assert everywhere < 0.5 and 2.9 < c < 3.3

# %% [markdown]
# **Figure 14.5.** Standardised errors of $\tilde f$ in twelve samples (left), and twelve imitations made from one sample (middle), with one curve of each in bold. Most cross the pointwise limits ±1.96 (orange) somewhere. Only 5% of the simulated maxima (right) exceed the simultaneous $c$ (green).
#
# ### A formula for the critical value
#
# Can we find $c$ without simulating? **Bonferroni's inequality** says that the chance of any of $k$ misses is at most the sum of their chances, $2k\Phi(-c)$. But a curve that strays beyond $c$ stays out for several grid points, and that sum counts every one. Its $c$ grows without limit as the grid gets finer. It is better to count only the *step* on which the curve goes out.
#
# > **Theorem 14.3 (Crossing bound).** Let $U_1, \dots, U_k$ be jointly normal, with mean 0 and variance 1, and let $U_j$ and $U_{j+1}$ have correlation $\cos\theta_j$. For $c > 0$,
# >
# > $$
# > \begin{aligned}
# > P\bigl(\max_j\lvert U_j\rvert > c\bigr) &\le 2\Phi(-c) + 2\sum_{j=1}^{k-1}Q(c, \theta_j), \\
# > Q(c, \theta) &= \frac1\pi\int_0^{\theta/2}\exp\Bigl(-\frac{c^2}{2\cos^2u}\Bigr)\,du.
# > \end{aligned} \tag{14.6a}
# > $$
#
# *Proof.* If the sequence ever leaves $[-c, c]$, then either it starts outside, which has probability $2\Phi(-c)$, or at some step it crosses $c$ upwards or $-c$ downwards. By symmetry each crossing has probability $P(U_j \le c < U_{j+1})$. Add up these chances.
#
# To find one, write $U_j$ and $U_{j+1}$ as the projections of a standard normal point in the plane on two directions $\theta$ apart. The point's angle is uniform, and its distance from the origin exceeds $\rho$ with probability $e^{-\rho^2/2}$. At an angle $u$ from a direction, the projection exceeds $c$ when the distance exceeds $c/\cos u$. So $P(U_{j+1} > c)$ is the integral of $\exp\{-c^2/(2\cos^2u)\}/(2\pi)$ over $\lvert u\rvert < \pi/2$. For $P(U_j > c, U_{j+1} > c)$ the further direction decides, so the range is $\theta/2 < \lvert u\rvert < \pi/2$. The difference is $Q(c, \theta)$. ∎
#
# SciPy has this integral, as twice Owen's T function at $(c, \tan\frac12\theta)$. The correlations are those between neighbouring columns of $Z$. We set the bound equal to 0.05 and solve for $c$.


# %%
def critical_value(Z):
    theta = np.arccos(np.diag(np.corrcoef(Z.T), 1))

    def bound(c):
        return 2 * stats.norm.sf(c) + 4 * special.owens_t(c, np.tan(theta / 2)).sum()

    return optimize.brentq(lambda c: bound(c) - 0.05, 1, 10)


# %% jupyter={"source_hidden": true}
# Tabulate the three critical values on finer and finer grids.
values = {
    len(fine[::step]): {
        "simulated": np.quantile(abs(U[:, ::step]).max(axis=1), 0.95),
        "crossing bound": critical_value(Z[:, ::step]),
        "Bonferroni": stats.norm.isf(0.025 / len(fine[::step])),
    }
    for step in [20, 4, 1]
}
assert all(abs(v["simulated"] - v["crossing bound"]) < 0.1 for v in values.values())
pd.DataFrame(values).T.rename_axis("grid points").round(2)

# %% [markdown]
# The bound agrees with the simulation, because a curve seldom crosses so high a level twice. It also settles as the grid is refined. For a small angle, $Q \approx \theta e^{-c^2/2}/(2\pi)$, so (14.6a) becomes the **tube formula**,
#
# $$
# 2\Phi(-c) + \frac L\pi e^{-c^2/2}, \qquad L = \sum_j\theta_j. \tag{14.6b}
# $$
#
# The total angle $L$ is proportional to the number of bandwidths that the band spans (Problem 14.4). Does this $c$ deliver 95%? Strictly, each sample should find its own, but to save time we use the first sample's for all.

# %%
c = critical_value(bumps(grid, samples[0], h_star, M))
too_low = np.any(new_centres + c * new_ses < truth(grid), axis=1).mean()
too_high = np.any(new_centres - c * new_ses > truth(grid), axis=1).mean()
print(f"somewhere below the truth in {too_low:.1%} of samples, above in {too_high:.1%}")

# %% [markdown]
# ### Skewness
#
# No: it fails about three times as often as promised, and nearly always on one side. Where few observations are near $x$, a mean of bumps is skewed, as a small count is. A sample that happens to have too few there gets a low estimate *and* a small standard error, so its upper limit is doubly low.
#
# For a Poisson count $N$ the remedy is familiar: use the variance that holds *at the limit*. The upper limit $N + u$ then solves $u^2 = c^2(N + u)$, which leaves room above even a count of zero. We copy that form, $u^2 = c^2\text{se}^2 + 2\ell u$, whose solution is
#
# $$
# u = \ell + \sqrt{\ell^2 + c^2\text{se}^2}, \qquad \ell = \frac{a(2c^2 + 1)}6. \tag{14.6c}
# $$
#
# Here $a$ is the estimate's third cumulant (its third central moment) over its variance, about $\sum_iZ_i^3/(n^3\text{se}^2)$, which is the size of a typical term $Z_i/n$. (Where there are no data, we use what one more observation would add.) With plenty of data $u \approx c\,\text{se} + \ell$, and $\ell$ is the Cornish–Fisher correction to the percentile of a $t$ statistic, which we quote. The form in between is heuristic. The lower limit stays at $\tilde f - c\,\text{se}$.
#
# ### The package's band
#
# `npt.confidence_band` is these three pieces: the centre (14.4) with its own standard error, the critical value from (14.6a) if you ask for `simultaneous=True`, and the upper limit (14.6c). It uses 0.8 of the estimate's bandwidth, which more than halves the bias (14.5), or 0.8 of the normal reference bandwidth if that is smaller.
#
# It adds one allowance. Proposition 14.2 needs a smooth density, but durations and incomes often begin with a corner or a jump. Suppose that $f$ jumps from 0 to $d$ at the smallest observation. Half of a bump centred there lies over empty ground, so $\tilde f \approx d/2$, which is too low by $\tilde f$ just inside and too high by $\tilde f$ just outside. Let $s(x)$ be the share of a Gaussian bump at $x$ that lies outside the range of the data. Both limits move out by $\tilde f(x)\min\{2s(x), 1\}$, which vanishes a few bandwidths inside. This is a heuristic, and one stray value beyond the jump defeats it. If you know where the density ends, give `bounds`.
#
# In the fair trial below, each of 200 samples chooses its own bandwidth.

# %% jupyter={"source_hidden": true}
# Rebuild the package's band from the formulas, and then score it.
assert too_low > max(0.05, 3 * too_high)
band = npt.confidence_band(npt.kde(samples[0]), points=grid, simultaneous=True)
Z = bumps(grid, samples[0], h_band := band.bandwidth[0], M)
(centre, se), c = mean_and_se(Z), critical_value(Z)
one_more = 0.8 * M(0) / (500 * h_band)
a = np.maximum(np.sum(Z**3, axis=0) / (500**3 * se**2), one_more)
lift = a * (2 * c**2 + 1) / 6
assert abs(band.critical_value - c) < 0.01
beyond = stats.norm.cdf([min(samples[0]) - grid, grid - max(samples[0])], 0, h_band)
spill = centre * np.minimum(2 * beyond.sum(axis=0), 1)
assert np.allclose(band.lower, np.maximum(centre - spill - c * se, 0), atol=2e-4)
upper = centre + spill + lift + np.hypot(lift, c * se)
assert np.allclose(band.upper, upper, rtol=0.002)


def holds(fit, target, x, **options):
    band = npt.confidence_band(fit, points=x, **options)
    return (band.lower <= target(x)) & (target(x) <= band.upper)


fits = [npt.kde(X) for X in samples[:200]]
kinds = {
    "uncorrected": {"correct_bias": False},
    "pointwise": {},
    "simultaneous": {"simultaneous": True},
}
rows = {}
for name, options in kinds.items():
    hit = np.array([holds(fit, truth, grid, **options) for fit in fits])
    rows[name] = [hit[:, peak].mean(), hit.mean(), hit.all(axis=1).mean()]

assert rows["uncorrected"][0] < 0.88 < rows["pointwise"][0]
assert rows["pointwise"][2] < 0.5 and rows["simultaneous"][2] > 0.9
pd.DataFrame(rows, ["at the peak", "on average", "whole curve"]).T.round(2)

# %% [markdown]
# Each corrected band keeps its promise, the pointwise one at the peak and the simultaneous one for the whole curve. [The page on uncertainty](../docs/uncertainty.md) has a larger study. We can return to the geyser.

# %%
geyser = npt.kde(eruptions)
outer = npt.confidence_band(geyser, simultaneous=True)
top = npt.confidence_band(geyser, points=[4.4])
print(f"the density at 4.4 minutes: {top.lower[0]:.2f} to {top.upper[0]:.2f}")

# %% jupyter={"source_hidden": true}
# Plot both bands, their centre and the estimate.
inner, ax = npt.confidence_band(geyser), rug(eruptions)
for band, alpha, name in [(outer, 0.15, "simultaneous"), (inner, 0.3, "pointwise")]:
    limits = band.points, band.lower, band.upper
    ax.fill_between(*limits, color="C0", alpha=alpha, linewidth=0, label=name)
ax.plot(inner.points, inner.centre, ":", color="C1", label="centre of the bands")
geyser.plot(ax, color="C0", label="estimate").legend(loc="upper center")
plt.show()

short, valley, long = (abs(outer.points - x) < 0.3 for x in (2, 3, 4.4))
assert outer.upper[valley].min() < min(outer.lower[s].max() for s in (short, long))
assert outer.lower.max() < min(outer.upper[s].max() for s in (short, long))

# %% [markdown]
# **Figure 14.6.** Pointwise and simultaneous 95% bands for the density of eruption lengths. They are built around the corrected estimate (dotted), which is rougher than the ordinary one (solid) and higher at the peaks.
#
# Read the band as a corridor, and do not interpret its wiggles. Every curve that stays inside the outer one has a valley between two peaks, but either peak could be the higher.
#
# All this assumes independent rows. For the geyser, chapter 8's block bootstrap gives slightly smaller standard errors, as it did there, so the valley stands. With positive correlation the band could be much too narrow ([chapter 19](19_clusters_seasons_and_groups.ipynb)).

# %% jupyter={"source_hidden": true}
# Check that by resampling blocks of ten eruptions.
starts = rng.integers(272, size=(2000, 28, 1))
blocks = (starts + np.arange(10)).reshape(2000, -1)[:, :272] % 272
Z = bumps(np.array([2, 3, 4.4]), eruptions, top.bandwidth[0], M)
errors = {"independent rows": mean_and_se(Z)[1], "blocks": Z[blocks].mean(1).std(0)}
assert np.all(abs(errors["blocks"] / errors["independent rows"] - 0.95) < 0.3)
assert errors["blocks"].mean() < errors["independent rows"].mean()

# %% [markdown]
# ## The bootstrap
#
# ### Which bootstrap sees bias?
#
# [Chapter 8](08_series.ipynb) drew a band with no formula at all, from the percentiles of estimates on resampled data. Does this **ordinary bootstrap** escape the trouble? A resample's estimate $\hat f^*(x)$ is the mean of $n$ draws from $Z_1, \dots, Z_n$. Each draw has their mean and their variance, so, given the data,
#
# $$
# \operatorname{E}\hat f^*(x) = \hat f(x), \qquad \operatorname{Var}\hat f^*(x) = \text{se}(x)^2. \tag{14.7}
# $$
#
# The percentile band is therefore (14.1) over again, and needs the same remedies. So does chapter 8's, since a cosine series is a mean of terms too. The merit of this bootstrap lies elsewhere: it gives the variability of anything that we can compute, such as the position of a peak.
#
# It misses the bias because it draws from the bare sample, which has no density for $\hat f^*$ to be compared with. The smoothed bootstrap (3.3) draws from a pilot estimate $\hat f_g$, by adding $N(0, g^2)$ noise to resampled data. In that world the true density is known. Smoothing at $h$ adds a second normal, and variances add, so the bias there is
#
# $$
# \operatorname{E}\hat f^*_h - \hat f_g = \hat f_{\sqrt{g^2 + h^2}} - \hat f_g \approx \tfrac12h^2\hat f_g''. \tag{14.7a}
# $$

# %%
g, wider = h_star, np.hypot(h_star, h_star)
seen = [bumps(4, X, wider).mean() - bumps(4, X, g).mean() for X in samples[:300]]
bias = truth.smoothed(h_star)(4) - truth(4)
print(f"bias at the peak: {bias:.3f}; by (14.7a), on average: {np.mean(seen):.3f}")

# %% jupyter={"source_hidden": true}
# Check (14.7a) by drawing, and (14.7) by the coverage of percentile intervals.
X = samples[0]
drawn = rng.choice(X, 10**5) + g * rng.normal(size=10**5)
assert abs(bumps(4, drawn, h_star).mean() - bumps(4, X, wider).mean()) < 0.003
assert 0.5 < np.mean(seen) / bias < 1


def percentiles_cover(X, resamples):
    J = npt.series_density(X, (-15, 10)).cutoff
    terms = [bumps(4, X, h_star).ravel(), bumps(4, X, h_star, M).ravel()]
    for cutoff in (J, 2 * J):
        angle = np.pi * np.arange(1, cutoff + 1) / 25
        terms.append(
            (1 + 2 * np.cos(np.outer(X + 15, angle)) @ np.cos(19 * angle)) / 25
        )
    lower, upper = np.quantile(terms @ resamples, [0.025, 0.975], axis=1)
    return (lower <= truth(4)) & (truth(4) <= upper)


resamples = rng.multinomial(500, np.full(500, 1 / 500), 400).T / 500
shares = np.mean([percentiles_cover(X, resamples) for X in samples[:300]], axis=0)
assert shares[::2].max() < 0.9 < shares[1::2].min()

# %% [markdown]
# The smoothed bootstrap sees most of the bias, though not all, since the pilot's peak has already been flattened. Subtracting (14.7a) is much the same as our correction (14.4), and adds noise in the same way.
#
# ### Heteroskedasticity
#
# In a regression we have a choice of what to resample. The ordinary bootstrap draws whole rows $(X_i, Y_i)$. Or we can keep the $X_i$ and the fitted curve, and add fresh noise made from the residuals $e_i = Y_i - \hat m(X_i)$. The **residual bootstrap** draws that noise at random from all the residuals. The **wild bootstrap** leaves each one where it is, and tosses a coin for its sign:
#
# $$
# Y_i^* = \hat m(X_i) + e_iV_i, \qquad V_i = \pm1 \text{ with probability } \tfrac12 \text{ each}. \tag{14.8}
# $$
#
# It is the multiplier bootstrap again, with signs. A fit absorbs part of the noise, so we first divide each residual by $\sqrt{1 - S_{ii}}$, where $S$ is the smoother matrix. The motorcycle crash, with its strongly heteroskedastic noise, is a hard case.

# %%
crash = npt.datasets.mcycle()
time = crash.times.rename("time after impact (ms)")
accel = crash.accel.rename("acceleration (g)")
m_hat = npt.local_polynomial(time, accel)
e = m_hat.residuals / np.sqrt(1 - m_hat.leverage)

# %%
responses = {
    "The data": accel,
    "Residual bootstrap": m_hat.fitted + rng.choice(e, len(e)),
    "Wild bootstrap": m_hat.fitted + e * rng.choice([-1, 1], len(e)),
}

# %% jupyter={"source_hidden": true}
# Plot the data and the two resamples.
for ax, y in zip(panels(responses), responses.values()):
    points(time, y, ax).set_ylabel(accel.name)
plt.show()

# %% [markdown]
# **Figure 14.7.** The crash data and one resample of each kind. The residual bootstrap spreads the noise of the impact over the calm first 14 ms. The wild sample could pass for the real one.
#
# What does the wild bootstrap estimate? Given the $X_i$, the terms of $\hat m(x) = \sum_i W_i(x)Y_i$ are independent, and $Y_i$ has some variance $\sigma_i^2$. In a wild sample only the $V_i$ are random, and each has variance 1. So
#
# $$
# \operatorname{Var}\hat m(x) = \sum_{i=1}^n W_i(x)^2\sigma_i^2, \qquad
# \operatorname{Var}\hat m^*(x) = \sum_{i=1}^n W_i(x)^2e_i^2. \tag{14.9}
# $$
#
# So the wild bootstrap gives chapter 13's robust standard error, with a squared residual in place of each $\sigma_i^2$. The residual bootstrap replaces every $e_i^2$ by their variance, and so gives the classical one. `npt.bootstrap` does the resampling and refitting for any estimate in the course.

# %%
ms = np.linspace(5, 55, 101)
wild = npt.bootstrap(m_hat, points=ms, method="wild", repeats=300, rng=rng)
ordinary = npt.bootstrap(m_hat, points=ms, repeats=300, rng=rng)

# %% jupyter={"source_hidden": true}
# Check (14.9), and plot the standard errors and the package's band.
W = m_hat.weights(ms)
assert np.allclose(wild.standard_error, np.sqrt(W**2 @ e**2), rtol=0.17)
left, right = panels(["Standard errors", "95% pointwise band"], share=False)
left.plot(ms, wild.standard_error, label="wild")
left.plot(ms, ordinary.standard_error, label="ordinary")
left.plot(ms, np.sqrt(np.sum(W**2, axis=1)) * e.std(), label="residual")
left.set(xlabel=time.name, ylabel="standard error (g)", ylim=(0, 16))
left.legend(loc="upper left")
npt.confidence_band(m_hat).plot(right)
points(time, accel, m_hat.plot(right))
plt.show()

# %% [markdown]
# **Figure 14.8.** Left: three bootstraps' standard errors for the local linear fit. The residual bootstrap's are far too large in the calm first 14 ms, and too small on the rebound, near 35 ms. Right: the fit (solid), with a band for the mean acceleration and its centre (dotted).
#
# The wild and ordinary bootstraps largely agree. Prefer the wild one when rows are scarce, since it never leaves a window empty, and when you want to impose a hypothesis, as we soon shall.
#
# `confidence_band` treats a regression as it did a density. The centre is a local *quadratic* at a narrowed bandwidth, which has no $h^2$ bias ([chapter 10](10_local_polynomials_and_splines.ipynb)), or for a spline, a rougher one with the tapered penalty of [chapter 11](11_additive_models.ipynb), which frees it to bend at the ends. The variance is (14.9) with the centre's weights, and the covariances $\sum_iW_i(x)W_i(t)\sigma_i^2$ give the angles in (14.6a). Formula (14.6c) lengthens the side towards which the noise is skewed.
#
# How much rougher should that spline be? Its degrees of freedom are the sum of the leverages ([chapter 9](09_kernel_regression.ipynb)), and a lone row in a long tail can take nearly one for itself. So with a skewed regressor, a few more would be spent where there are hardly any data, and leave the crowded part as biased as before. The package goes by the *median* row. In `fit.rougher()`, the leverage that the bends give that row is multiplied by 1.25, and then raised by $4/n$. The factor narrows the window by a fifth, as we did for the kernel. The $4/n$ restores bends that REML may have shrunk to nothing.
#
# A window may hold only a few residuals, all small by chance. So the package also estimates each $\sigma_i^2$ from the nearest $n^{2/3}$ residuals, and takes whichever sum is larger. Student's $t$ replaces the normal, with degrees of freedom that reflect how many rows count at $x$.
#
# ### Where no band can help
#
# Every correction rested on a Taylor expansion, so we give the band heteroskedastic noise, a smooth peak, and then a jump.


# %% jupyter={"source_hidden": true}
# Simulate the coverage of 100 bands, and plot it.
def m(x):
    return np.exp(-(((x - 0.3) / 0.1) ** 2)) + 0.5 * (x > 0.75)


def trial(rng):
    X = rng.uniform(size=300)
    fit = npt.local_polynomial(X, m(X) + (0.1 + 0.3 * X) * rng.normal(size=300), 0.025)
    return [holds(fit, m, unit, correct_bias=choice) for choice in (False, True)]


unit = np.linspace(0.055, 0.945, 90)
before, after = np.mean([trial(rng) for _ in range(100)], axis=0)
assert before[unit < 0.5].min() < 0.85 < after[unit < 0.5].min()
assert after[unit > 0.5].min() < 0.8

left, right = panels(["The regression curve", "Coverage"], share="x")
left.plot(unit, m(unit), **TRUTH)
left.set(xlabel="x", ylabel="m(x)")
right.axhline(0.95, color="0.75", linewidth=0.8)
right.plot(unit, before, label="uncorrected")
right.plot(unit, after, color="C2", label="corrected")
right.set(xlabel="x", ylabel="share of samples", ylim=(0, 1))
right.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 14.9.** Coverage of 95% pointwise bands for the curve on the left, in 100 samples of 300. Bias correction rescues the smooth peak, but not the jump.
#
# Nothing in either band would warn you, and a spike narrower than $h$ would go the same way. A band assumes that the curve is smooth on the scale of the bandwidth, and [chapter 22](22_limits_of_estimation.ipynb) shows that no band can do without some such assumption. If you know where a jump may be, as at a tax threshold, fit each side separately, as [chapter 20](20_regression_discontinuity.ipynb) does.
#
# ## Are the modes real?
#
# Chapters [5](05_cross_validation.ipynb) and [6](06_adaptive.ipynb) left us with bumps that came and went with the bandwidth. Silverman (1981) turned that nuisance into a test. By Theorem 3.3, a Gaussian kernel estimate never gains a mode as $h$ grows, so there is a **critical bandwidth**,
#
# $$
# h_k = \text{the least } h \text{ at which } \hat f \text{ has at most } k \text{ modes}, \tag{14.10}
# $$
#
# and we can find it by repeatedly halving an interval. An accidental bump is easily smoothed away, and a real one resists. So a large $h_k$ is evidence against the null hypothesis that $f$ has at most $k$ modes.
#
# A mode is a place where $\hat f$ stops rising, and the slope $\hat f'(x)$ is a positive multiple of $\sum_i v_i\varphi(v_i)$. We count the dips on a fine grid, and add one.


# %%
def count_modes(data, h):
    x = np.arange(data.min() - h, data.max() + h, h / 6)
    v = (data[:, None] - x) / h
    rising = np.sum(v * np.exp(-(v**2) / 2), axis=0) > 0
    return np.sum(rising[:-1] < rising[1:]) + 1


# %%
def critical_bandwidth(data, k):
    low, high = 0, np.ptp(data)
    for _ in range(12):
        h = (low + high) / 2
        low, high = (h, high) if count_modes(data, h) > k else (low, h)
    return high


# %%
velocity = npt.datasets.galaxies().velocity.to_numpy() / 1000
critical = {k: critical_bandwidth(velocity, k) for k in [1, 2, 3, 4]}

# %% jupyter={"source_hidden": true}
# Plot the estimate at each critical bandwidth, and mark its shoulder.
x = np.linspace(3, 40, 741)
axes = panels(f"k = {k}: h = {h:.2f}" for k, h in critical.items())
for ax, h in zip(axes, critical.values()):
    f_hat = npt.kde(velocity, h)
    rising = np.diff(npt.kde(velocity, 0.99 * h)(x)) > 0
    turns = x[1:-1][rising[:-1] != rising[1:]]
    new = np.diff(turns).argmin()  # The new mode is still close to its dip.
    shoulder = turns[new : new + 2].mean()
    arrow = {"arrowstyle": "->", "color": "C1", "linewidth": 1.5}
    f_hat.plot(ax).annotate(
        "",
        (shoulder, f_hat(shoulder)),
        (shoulder, f_hat(shoulder) + 0.04),
        arrowprops=arrow,
    )
    rug(velocity, ax).set(xlim=(3, 40), ylim=(0, 0.18), xlabel="velocity (1000 km/s)")
plt.show()

# %% [markdown]
# **Figure 14.10.** The 82 galaxies' velocities, smoothed at the critical bandwidths for one to four modes. Each arrow marks the flat shoulder that would become another mode at any smaller $h$.
#
# Getting down to two modes takes heavy smoothing, and to three far less. How large is large? We need samples for which the null hypothesis is *true*, and the estimate at $h_k$ is the natural choice: it has $k$ modes, and is smoothed no more than it must be. So we use the smoothed bootstrap. By (3.4) that inflates the variance from the data's $s^2$ to $s^2 + h_k^2$, and the usual recipe shrinks it back:
#
# $$
# X_i^* = \bar X + \frac{X_{I_i} - \bar X + h_kG_i}{\sqrt{1 + h_k^2/s^2}}, \tag{14.11}
# $$
#
# where $I_i$ is a random index and $G_i$ is standard normal. Draw $B$ such samples. If $b$ of them have a larger critical bandwidth than ours, we take the p-value to be $(b + 1)/(B + 1)$: our own sample counts as one more draw, as under the null it would be. A larger critical bandwidth just means more than $k$ modes at $h_k$.


# %%
def silverman_test(data, k, B=999):
    h = critical_bandwidth(data, k)
    noisy = rng.choice(data, (B, len(data))) + h * rng.normal(size=(B, len(data)))
    noisy = data.mean() + (noisy - data.mean()) / np.sqrt(1 + h**2 / data.var())
    return (sum(count_modes(X, h) > k for X in noisy) + 1) / (B + 1)


# %% [markdown]
# ### Size and power
#
# A test's **size** is the chance that it rejects a true null hypothesis, which should not exceed the chosen level. Its **power** is the chance that it rejects a false one. To measure both, we test for a single mode at the 5% level, in 200 samples of 82 from each population below. The third, a normal peak on a uniform base, resembles the galaxies.

# %% jupyter={"source_hidden": true}
# Count the rejections, with B = 19, the least with which p can reach 0.05.
populations = {
    "one mode: normal": lambda: rng.normal(size=82),
    "one mode: t with 2 df": lambda: rng.standard_t(2, size=82),
    "one mode: peak on flat shoulders": lambda: np.where(
        rng.random(82) < 0.8, rng.normal(21, 2.2, 82), rng.uniform(9, 35, 82)
    ),
    "two normals, 3 sd apart": lambda: rng.normal(rng.choice([0, 3], 82)),
    "two normals, 4 sd apart": lambda: rng.normal(rng.choice([0, 4], 82)),
}


def rejects(data):
    return {
        "usual recipe": silverman_test(data, 1, B=19) <= 0.05,
        "npt.mode_test": npt.mode_test(data, repeats=19, rng=rng).p_value <= 0.05,
    }


rates = {
    name: pd.DataFrame(rejects(new()) for _ in range(200)).mean()
    for name, new in populations.items()
}
normal, heavy, flat, close, far = rates.values()
assert max(*normal, heavy.iloc[1], flat.iloc[1]) < 0.05
assert heavy.iloc[0] > 0.3 and flat.iloc[0] > 0.1
assert close.max() < 0.5 and far.iloc[1] < 0.5 < far.iloc[0]
pd.DataFrame(rates).T.rename_axis("share of samples rejected")

# %% [markdown]
# On normal data both versions are **conservative**: their size is below 5%. But with heavy tails the usual recipe often finds a false mode. A lone outlier makes $h_k$ large, and shrinking pulls it inwards in every null sample, so few can match it. The package does not shrink, and counts a mode only if it holds more than 2% of the rows, and more than one.
#
# The usual recipe also fails on flat shoulders. Flat stretches breed chance modes, but smoothing at $h_k$ rounds them into slopes, so null samples have too few. The package draws instead from a step density with the $k$ modes that remain at $h_k$. On each slope it takes Grenander's estimate, the monotone density of greatest likelihood ([chapter 18](18_shape_restrictions.ipynb)), and merges neighbouring steps unless they differ significantly. It omits strays beyond the outer modes.
#
# These safeguards cost power. Two equal normals have two modes once their means are over two standard deviations apart. Yet even at four the package usually misses them, so a large p-value says little.
#
# We fix the rule before looking: use the package's test at the 5% level, work upwards from $k = 1$, and stop at the first $k$ that is not rejected. To claim too many modes, this rule must reject the true number, so its chance of doing so is at most that one test's size.

# %%
tests = {k: npt.mode_test(velocity, k, repeats=4999, rng=rng) for k in [1, 2, 3]}

# %% jupyter={"source_hidden": true}
# Plot the null densities and distributions, and audit the verdict.
titles = [f"At most {k}: p = {test.p_value:.3f}" for k, test in tests.items()]
first, *axes = panels(["Null densities with one mode", *titles], share=False)
smoothed = npt.kde(velocity, critical[1])(x)
edges = null_quantiles(np.sort(velocity), [np.sum(velocity < x[smoothed.argmax()])])
first.stairs(1 / (83 * np.diff(edges)), edges, color="C0", lw=1.8, label="steps")
first.plot(x, smoothed, color="C1", label="smoothed")
rug(velocity, first).set(xlabel="velocity (1000 km/s)", ylabel="density")
first.legend()
for ax, (k, test) in zip(axes, tests.items()):
    assert np.isclose(test.critical_bandwidth, critical[k], rtol=0.015)
    test.plot(ax, bins=np.linspace(0, 4.5, 46))
plt.show()

assert 0.02 < tests[1].p_value < 0.05 and min(tests[k].p_value for k in (2, 3)) > 0.2
usual = [silverman_test(velocity, k) for k in tests]
assert max(usual[:2]) < 0.05 < usual[2]
assert list(np.histogram(velocity, [9, 12.5, 16, 27, 31, 35])[0]) == [7, 0, 72, 0, 3]

# %% [markdown]
# **Figure 14.11.** Top left: the galaxies' step density keeps the flat shoulders that the estimate at $h_1$ rounds off. Elsewhere: their critical bandwidths (blue lines) among 4,999 null draws (grey). One mode is narrowly rejected, and two are not.
#
# We report *modest evidence of at least two modes*. The first p-value is borderline: with the default 499 draws, simulation error (sd 0.008) could carry it past 0.05. The usual recipe claims at least three, but it fails on just this shape. A third group is unproven.
#
# Counting agrees. If the density rose all the way to the central mass, a galaxy between 9 and 16 would be at least as likely to lie in the upper half of that range as in the lower. All seven are in the lower half, which has a chance of at most $2^{-7}$; for the three between 27 and 35 the same argument gives only $1/8$. We chose these ranges by eye, which overstates both results, but only the slow group is well supported.
#
# For the geyser the answer is firmer.

# %%
p_values = [npt.mode_test(eruptions, k, repeats=199, rng=rng).p_value for k in (1, 2)]
print("at most one mode, p = {:.3f}; at most two, p = {:.3f}".format(*p_values))

# %% jupyter={"source_hidden": true}
# Audit the valley by counts in three equal windows, with the block bootstrap.
assert p_values[0] < 0.02 and p_values[1] > 0.1
windows = 1.0 * (abs(eruptions.to_numpy()[:, None] - [2, 3, 4.4]) < 0.4)
excess = windows[:, [0, 2]] - windows[:, [1]]
assert np.all(excess.mean(axis=0) > 6 * excess[blocks].mean(axis=1).std(axis=0))

# %% [markdown]
# One mode is rejected. The test assumes independent rows, but counts round either peak exceed the valley's by over six block-bootstrap standard errors. It does not confirm the shoulders on chapter 5's cross-validated curve, nor could it detect features so small.
#
# ## Is the Engel curve straight?
#
# A long tradition in economics makes a good's share of the budget linear in log total spending. A **specification test** tries such a model against every smooth alternative, so that we need not guess how it might fail.

# %%
engel = npt.datasets.engel95()
spending = engel.logexp.rename("log total spending")
span = np.linspace(*spending.quantile([0.01, 0.99]), 101)
goods = ["food", "motor", "leisure"]

# %% jupyter={"source_hidden": true}
# Plot each good's fit, its band and the band's centre, and the straight line.
axes = panels(goods, share="x")
for ax, good in zip(axes, goods):
    curve = npt.local_polynomial(spending, engel[good])
    band = npt.confidence_band(curve, points=span, simultaneous=True)
    ax.fill_between(span, band.lower, band.upper, alpha=0.2, linewidth=0)
    ax.plot(span, band.centre, ":", color="C0", label="band's centre")
    ax.plot(span, curve(span), color="C0", label="local linear")
    line = np.polyval(np.polyfit(spending, engel[good], 1), span)
    ax.plot(span, line, color="C1", linewidth=1.2, label="straight line")
    inside = (band.lower <= line) & (line <= band.upper)
    assert not inside[:10].all() if good == "leisure" else inside.all()
    ax.set(xlabel=spending.name)
axes[0].set(ylabel="share of the budget")
axes[2].legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 14.12.** Budget shares of food, motoring and leisure in 1,655 households, with simultaneous 95% bands, each on its own vertical scale. The least-squares line (orange) leaves leisure's band at the left, but stays inside the other two.
#
# Staying inside is no proof of straightness. A band looks for one large departure, whereas a test can add up many small ones.
#
# ### Do neighbouring residuals agree?
#
# Fit the line by least squares, and call its residuals $e_i$. If the line is right, they are close to the noise terms, which are independent with mean zero, so the product of two of them averages about zero. If the true curve runs above the line in one stretch and below it in another, then *neighbours tend to share a sign*. So add up the products of neighbours, with weights $K_{ij} = \varphi\{(X_i - X_j)/h\}$ (Zheng 1996):
#
# $$
# T = \frac{\sum_{i \ne j}K_{ij}e_ie_j}{\sqrt{2\sum_{i \ne j}K_{ij}^2e_i^2e_j^2}}. \tag{14.12}
# $$
#
# We leave out $i = j$ because a square is positive whether the line is right or not. The denominator estimates the numerator's standard deviation. For independent noise of mean zero, the products from different pairs are uncorrelated, so their variances add. Each pair appears twice, and contributes $(2K_{ij})^2\sigma_i^2\sigma_j^2$, which is $2K_{ij}^2\sigma_i^2\sigma_j^2$ for each of its two appearances.


# %%
def neighbours(X):
    K = phi((X[:, None] - X) / npt.select_bandwidth(X, "silverman"))
    return K - np.diag(np.diag(K))


def zheng(e, K):
    """(14.12), for each column of residuals."""
    variance = 2 * np.sum(e**2 * (K**2 @ e**2), axis=0)
    return np.sum(e * (K @ e), axis=0) / np.sqrt(variance)


# %% [markdown]
# In very large samples $T$ is standard normal under the null hypothesis, but it gets there slowly. So we use the wild bootstrap *around the line*. In those samples the line is true by construction, and the noise is as heteroskedastic as the data's. We fit the line afresh to each, just as we did to the data.


# %%
def wild_residuals(X, Y, B):
    """Residuals from a line: the data's in column 0, then those of B wild samples."""
    Q = np.linalg.qr(np.vander(X, 2))[0]
    signs = np.c_[np.ones(len(X)), rng.choice([-1, 1], (len(X), B))]
    noise = (Y - Q @ (Q.T @ Y))[:, None] * signs
    return noise - Q @ (Q.T @ noise)


def p_value(statistics):
    return np.mean(statistics >= statistics[0])


# %%
X = spending.to_numpy()
K = neighbours(X)
residuals = {good: wild_residuals(X, engel[good].to_numpy(), 499) for good in goods}
T = {good: zheng(e, K) for good, e in residuals.items()}

# %% jupyter={"source_hidden": true}
# Plot each statistic among its null draws.
titles = [f"{good}: p = {p_value(T[good]):.3f}" for good in goods]
for ax, good in zip(panels(titles), goods):
    ax.hist(T[good][1:], np.linspace(-2, 11, 53), color="0.7")
    ax.axvline(T[good][0])
    ax.set(xlabel="T", ylabel="null samples")
plt.show()
assert p_value(T["leisure"]) < 0.01 and p_value(T["food"]) > 0.3
assert p_value(T["motor"]) > 0.05

# %% [markdown]
# **Figure 14.13.** Zheng's statistic (blue lines) among 499 wild bootstrap draws (grey). It rejects a straight line for leisure, but not for food or motoring. The null distribution is skewed and centred below zero, since fitting a line leaves neighbouring residuals slightly opposed.
#
# ### What the test can miss
#
# Passing Zheng's test does not make motoring's curve straight. A test that looks for every kind of departure has little power to spare for any one kind, and the likeliest kind is a gentle bend.
#
# To aim at that, let $q$ be what is left of $X^2$ after regressing it on 1 and $X$. If the line is right, $\sum_iq_ie_i$ has mean zero, and variance about $\sum_iq_i^2e_i^2$. That gives the squared **robust score statistic** of (11.5b):
#
# $$
# S_2 = \frac{\bigl(\sum_iq_ie_i\bigr)^2}{\sum_iq_i^2e_i^2}. \tag{14.12a}
# $$
#
# It is nearly $\chi^2_1$ under the null hypothesis, and close to the squared robust $t$ statistic for adding $X^2$ to the regression. Likewise $S_3$ uses what is left of $X^3$ after the lower powers.
#
# We must not run three tests and report the one that we like. Instead, standardise each statistic by its bootstrap mean and standard deviation, and take the greatest. Doing the same in every wild sample gives a p-value that allows for the choice, just as (14.6) allowed for the choice of $x$.


# %%
def four_p_values(X, e, T):
    q = np.linalg.qr(np.vander(X, 4, increasing=True))[0][:, 2:].T
    three = np.vstack([T, (q @ e) ** 2 / (q**2 @ e**2)])
    greatest = np.max((three.T - three.mean(axis=1)) / three.std(axis=1), axis=1)
    return [p_value(statistics) for statistics in [*three, greatest]]


# %%
names = ["Zheng", "square", "cube", "greatest"]
found = [four_p_values(X, residuals[good], T[good]) for good in goods]
pd.DataFrame(found, goods, names).round(3)

# %% [markdown]
# Motoring is not straight after all, and food shows signs of a cubic term. Zheng's statistic missed both, so why keep it?

# %% jupyter={"source_hidden": true}
# Simulate the power of three tests against a bend and against a ripple.
design = np.linspace(-1, 1, 120)
sizes = np.linspace(0, 0.6, 5)
shapes = {"A bend, x²": design**2, "A ripple, sin 3πx": np.sin(3 * np.pi * design)}
near = phi((design[:, None] - design) / 0.1) - phi(0) * np.eye(120)


def rejections(curve):
    e = wild_residuals(design, curve + rng.normal(size=120), 99)
    return np.array(four_p_values(design, e, zheng(e, near))) <= 0.05


power = []
for ax, shape in zip(panels(shapes), shapes.values()):
    curves = np.outer(sizes, shape / shape.std())
    power.append(np.mean([[rejections(m) for m in curves] for _ in range(200)], axis=0))
    ax.axhline(0.05, color="0.75", linewidth=0.8)
    for j in (0, 1, 3):
        ax.plot(sizes, power[-1][:, j], "o-", label=names[j])
    ax.set(xlabel="sd of the departure ÷ sd of the noise", ylabel="power", ylim=(0, 1))
ax.legend(loc="upper left")
plt.show()

bend, ripple = (table[1:].mean(axis=0) for table in power)
assert bend[0] < bend[3] < bend[1] and ripple[1] + 0.3 < ripple[3] < ripple[0]
assert np.max(power[0][0] + power[1][0]) / 2 < 0.1

# %% [markdown]
# **Figure 14.14.** Power at the 5% level (grey line), from 200 samples of 120 at each point, with $h = 0.1$ on $[-1, 1]$. The test of the square is best against a bend, but has no power against a ripple. Taking the greatest of the three statistics gives up some power in each case, but detects both.
#
# `npt.specification_test` is this combined test, for a polynomial of any degree and its next two powers. It gives less weight to rows where the noise is above its median size, so that a few wild ones cannot tilt the line, and it enlarges the residuals for leverage before their signs are drawn. We try all seven goods, against a line and against a parabola.

# %%
table = pd.DataFrame(index=engel.columns[:7], columns=["line", "parabola"], dtype=float)
for good in table.index:
    for degree, name in enumerate(table, start=1):
        test = npt.specification_test(X, engel[good], degree, repeats=2999, rng=rng)
        table.loc[good, name] = test.p_value

# %% jupyter={"source_hidden": true}
# Set the p-values beside those of robust t tests, and audit fuel and fares.
for degree, name in [(2, "t test of square"), (3, "t test of cube")]:
    D = np.vander(X - X.mean(), degree + 1)
    fits = [
        sm.OLS(engel[good].to_numpy(), D).fit(cov_type="HC3") for good in table.index
    ]
    table[name] = [fit.pvalues[0] for fit in fits]

bent = ["catering", "alcohol", "motor", "leisure"]
assert table.loc[bent, ["line", "t test of square"]].max(axis=None) < 0.015
assert table.line["fuel"] < 0.01 < table.line["food"] < 0.09 < table.line["fares"]
assert table.parabola["motor"] < 0.05 and table["t test of cube"]["motor"] < 0.002
assert table.line[["catering", "alcohol", "fuel", "leisure"]].max() < 0.007
assert table.loc["food", ["line", "parabola"]].between(0.007, 0.05).all()
squares = sm.OLS(engel.fuel.to_numpy(), D[:, 2:]).fit().resid ** 2
weights = 1 / npt.nadaraya_watson(X, squares, 0.3).fitted
weighted = sm.WLS(engel.fuel.to_numpy(), D[:, 1:], weights).fit(cov_type="HC3")
assert weighted.pvalues[0] < 0.007
fares = sm.OLS(engel.fares.to_numpy(), D[:, 1:]).fit(cov_type="HC3")
gap = abs(fares.conf_int()[0]).max() * (np.ptp(span) / 2) ** 2
print(f"fares: mean share {engel.fares.mean():.3f}, largest plausible bow {gap:.3f}")
table.round(3)

# %% [markdown]
# We have tested seven lines, so Bonferroni's inequality would hold each to $0.05/7 = 0.007$. Even so, the line fails for catering, alcohol, fuel and leisure. Motoring is near that threshold, but the robust $t$ tests of its square and cube both pass it. The test of the square confirms the others too, except fuel, whose bend shows clearly only when the noisy rows count for less. Food's line is rejected at 5% if food is our only question, as it was at the start, but not as one of seven. For food and motoring even a parabola is doubtful, and the $t$ tests point to a cube. (Near a threshold, raise `repeats`.)
#
# Only fares gives no sign of a bend. Yet the 95% interval for its square allows a parabola that bows away from its chord by about as much as the mean share itself. When a test does not reject, report how large a departure the data still allow.
#
# ## What to remember
#
# - Estimate ± 1.96 standard errors is a band for $\operatorname{E}\hat f$. At a bandwidth chosen for accuracy it misses $f$ too often at peaks and valleys, however large the sample.
# - Correct the bias with a fourth-order kernel or a local quadratic, *and* use the corrected estimate's standard error. Or undersmooth. Neither helps at a jump.
# - A claim about shape needs a simultaneous band. Its critical value, usually about 3, comes from the multiplier bootstrap or from a bound on crossings.
# - The ordinary bootstrap measures variability and not bias; the smoothed bootstrap can estimate bias. Under heteroskedasticity use the ordinary or the wild bootstrap, and not the residual one.
# - To test a hypothesis, resample from a world in which it is true, and repeat in each resample every choice that you made on the data. Which world matters: an oversmoothed one makes chance modes look real.
# - A test that does not reject may only lack power. Silverman's gives a lower bound on the number of modes (for the galaxies, a tentative two), and Zheng's can miss a gentle bend.
#
# On [the exercise sheet](../exercises/14_uncertainty/14_uncertainty.ipynb) you correct a bias in another way, build bands and tests of your own, and ask whether earnings are quadratic in age. [Chapter 15](15_your_own_data.ipynb) puts the whole course to work on a file of yours.
#
# ## Problems
#
# **Problem 14.1.** At a certain point, an estimate's bias is half its standard deviation. (a) Find the coverage of the 95% interval. (b) Find it when the bandwidth is doubled, and when it is halved. (c) By what factor does halving the bandwidth widen the interval?
#
# **Problem 14.2.** Let $h = Cn^{-\gamma}$ with $0 < \gamma < 1$, and suppose that $f(x)$, $f''(x)$ and $f^{(4)}(x)$ are not zero. (a) For which $\gamma$ does the coverage of (14.1) tend to its stated level? (b) Answer the same question for the interval around $\tilde f$. (c) Show that if $h$ minimises the asymptotic MSE of $\hat f$ at $x$, then $\lvert r\rvert = \frac12$, and find $\lvert r\rvert$ for $\tilde f$ at its own best $h$.
#
# **Problem 14.3.** (a) Show that $R(M) = \frac{27}{16}R(\varphi)$. (You may use that $\varphi^2/R(\varphi)$ is the $N(0, \frac12)$ density.) (b) Find the large-sample coverage of a 95% interval that is centred on $\tilde f$ but uses the standard error of $\hat f$. Compare it with Figure 14.4.
#
# **Problem 14.4.** For small $h$, the errors of a Gaussian kernel estimate at points $\delta$ apart have correlation $\int\varphi(v)\varphi(v + \delta/h)\,dv/R(\varphi)$. (a) Evaluate this, and show that $L = A/(h\sqrt2)$ in (14.6b) for a fine grid over a range of length $A$. (For a small angle, $\cos\theta \approx 1 - \theta^2/2$.) (b) Ignoring the term $2\Phi(-c)$, find the 95% critical value when $A/h$ is 20, and when it is 200. (c) How fast does $c$ grow with $n$ if $h \propto n^{-1/5}$?
#
# **Problem 14.5.** A local average gives equal weight to $k$ of $n$ rows. Their noise has variance $\sigma^2$, and that of the other rows has variance $9\sigma^2$. Treat the residuals as equal to the noise. (a) Find the true variance of the average, and the expected variances by the wild and residual bootstraps. Evaluate the ratio of standard errors for $k/n = \frac14$. (b) Show that signs give every wild resample's noise a third moment of zero. (c) Find a two-point multiplier with mean 0, variance 1 and third moment 1. (If it takes the values $a$ and $b$, then $(V - a)(V - b) = 0$.)
#
# **Problem 14.6.** Under a null hypothesis, a statistic and its $B$ null draws are independent, with the same continuous distribution. Let $b$ of the draws exceed the statistic. (a) Show that $p = (b + 1)/(B + 1)$ has $P(p \le \alpha) \le \alpha$. (b) Find the size of the rule $b/B \le 0.05$ when $B = 20$. (c) A sample consists of the two points $\pm d$. Use Problem 3.5 to find its critical bandwidth $h_1$. What does this suggest about the effect of one far outlier?
#
# **Problem 14.7.** The noise is $N(0, \sigma^2)$ with $\sigma$ known, and the true curve is a line plus $\beta q_i$, with $q$ as in (14.12a). Put $\lambda = \beta^2\sum_iq_i^2/\sigma^2$. (a) Find the power of the 5% test based on $(\sum_iq_ie_i)^2/(\sigma^2\sum_iq_i^2)$, and the $\lambda$ at which it is 80%. (b) An omnibus test adds up $J$ such statistics, for directions that are orthogonal to the line and to one another, and include $q$. Find the mean and variance of the sum, and show that for large $J$ it needs $\lambda \approx 2.5\sqrt{2J}$ for the same power. (c) Zheng's test behaves like one with $J \propto 1/h$. How small a $\beta$ can each test detect, as a function of $n$ and $h$? *Hint:* the square of a $N(\mu, 1)$ variable has variance $2 + 4\mu^2$.
#
# ## Further reading
#
# Calonico, Cattaneo and Farrell (2018) compare robust bias correction with undersmoothing. Theorem 14.3 is a case of the improved Bonferroni inequality of Worsley (1982), with the integral of Owen (1956). Sun and Loader (1994) develop the tube formula for smoothers, and Wasserman (2006) gives a textbook account of bands.
#
# The bootstrap is due to Efron (1979), and its wild form to Wu (1986). Silverman (1981) proposed the test for modes, which Hall and York (2001) recalibrate to be less conservative. Härdle and Mammen (1993) use the wild bootstrap to test a parametric regression against a smooth one. Our statistic is that of Zheng (1996), and testing added powers goes back to Ramsey (1969). Full references are in the [bibliography](../docs/bibliography.md).
