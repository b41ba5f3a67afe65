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
# # 2. The naive estimator
#
# How common are four-minute eruptions of Old Faithful? That is a question about the density at one point, and a [histogram](01_histogram.ipynb) answers it with the height of the bar above that point. We ask three histograms of the same 272 eruptions, all with bins half a minute wide, which differ only in their origin.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, rug, running_example, setup

setup()

# %%
eruptions = npt.datasets.faithful().eruptions.rename("eruption length (minutes)")

# %% jupyter={"source_hidden": true}
# Draw three histograms, shading the bin that holds 4.
for ax, origin in zip(panels(3), [3.55, 3.75, 3.95]):
    bars = npt.histogram(eruptions, bin_width=0.5, origin=origin)
    bars.plot(ax).bar(origin, bars(4), 0.5, align="edge", color="C1", alpha=0.3)
    ax.plot(4, bars(4), "o", color="C1")
    rug(eruptions, ax).set_title(f"origin {origin}: height {bars(4):.2f} at 4")
plt.show()


# %% [markdown]
# **Figure 2.1.** Three histograms of Old Faithful's eruptions, with the same bin width. The estimated density at four minutes (orange) runs from 0.26 to 0.52 as the origin moves.
#
# The third answer is twice the first, and the shaded bins show why. On the left, 4 lies at the top end of its bin and is judged by shorter eruptions, which are scarce. On the right it is judged by longer ones, which are plentiful. Only in the middle does the bin look equally far both ways. So why not give *every* point a bin of its own, with the point at its centre?
#
# That is the naive estimator, which we shall reach from the definition of a density. By the end of the chapter you will be able to
#
# - estimate a distribution function, with a guaranteed margin of error;
# - explain why a density is so much harder to estimate;
# - estimate one with no origin to choose, and find that estimate's bias and variance;
# - recognise the naive estimator and the averaged shifted histogram as two cases of one formula.
#
# From [chapter 1](01_histogram.ipynb) you need the histogram, bias and variance, and the mean and variance of a binomial count. Allow about two hours, and as long again for the problems.
#
# ## The empirical distribution function
#
# We begin with an easier question. Let $X_1, \dots, X_n$ be independent draws of a variable $X$ with density $f$. Its **distribution function** is $F(x) = P(X \le x)$, the area under $f$ to the left of $x$. This is a probability, and the obvious estimate of a probability is a proportion:
#
# $$
# \hat F(x) = \frac1n\sum_{i=1}^n \mathbf 1(X_i \le x). \tag{2.1}
# $$
#
# The **indicator** $\mathbf 1(\cdot)$ is 1 when the statement inside it is true and 0 otherwise, so the sum is a count. $\hat F$ is the **empirical distribution function**, or ECDF. In NumPy, `data[:, None] <= x` is a table of indicators, with a row for each observation and a column for each point, and we average down the columns.


# %%
def ecdf(x, data):
    return np.mean(data[:, None] <= x, axis=0)


truth, sample = running_example()
grid = np.linspace(-12, 12, 2401)  # Steps of 0.01.
print(f"at x = 0 the ECDF is {ecdf(0, sample)[0]:.2f}, and F is {truth.cdf(0):.2f}")

# %% jupyter={"source_hidden": true}
# Check our ECDF against the package's and SciPy's.
assert np.allclose(ecdf(grid, sample), npt.ecdf(sample)(grid))
assert np.allclose(ecdf(grid, sample), stats.ecdf(sample).cdf.evaluate(grid))

# %% [markdown]
# Those data are the running example, our 100 draws from $f = \tfrac12 N(-2, \text{sd } 2) + \tfrac12 N(4, \text{sd } 1)$. The package's `npt.ecdf(sample)` gives the same values, and returns them as a function that we can call or plot. To see how an ECDF is built, draw it for just five numbers, and then for the geyser.

# %%
five = np.array([1.0, 2.2, 2.9, 3.3, 6.0])

# %% jupyter={"source_hidden": true}
# Draw the two ECDFs.
left, right = panels(["Five observations", "272 eruptions"], share="y")
rug(five, npt.ecdf(five).plot(left))
left.plot(five, ecdf(five, five), "o", color="C0")
rug(eruptions, npt.ecdf(eruptions).plot(right))
plt.show()


# %% [markdown]
# **Figure 2.2.** The ECDFs of five numbers and of the 272 eruptions. Each observation adds a step of height $1/n$, so the curve is steep where the data are dense.
#
# The ECDF is a step function. It is flat between observations and jumps by $1/n$ at each one, or by $k/n$ where $k$ of them are tied. The dots show that at a jump it takes the upper value. The geyser's ECDF climbs steeply twice, and is nearly level between the short eruptions and the long ones.
#
# Notice what we did not have to choose: no width, and no origin. Nor have we lost anything but the order of the rows, since the data can be read back from the steps.
#
# ### How good is it?
#
# Fix $x$. Each observation falls at or below $x$ with probability $F(x)$, independently of the others, so the count $n\hat F(x)$ is binomial. A binomial count with $n$ trials and probability $p$ has mean $np$ and variance $np(1 - p)$. Dividing the count by $n$ divides its mean by $n$ and its variance by $n^2$, which proves our first result.
#
# > **Proposition 2.1 (Mean and variance of the ECDF).** Let $X_1, \dots, X_n$ be independent, each with distribution function $F$. At every $x$,
# >
# > $$
# > \operatorname{E}\hat F(x) = F(x), \qquad
# > \operatorname{Var}\hat F(x) = \frac{F(x)\{1 - F(x)\}}{n}. \tag{2.2}
# > $$
#
# There is no bias, and the variance falls like $1/n$. Remarkably, we can control the error at every $x$ at once. The **Kolmogorov–Smirnov statistic** $D = \sup_x \lvert\hat F(x) - F(x)\rvert$ is the largest vertical gap between the ECDF and the truth. (Read the supremum, $\sup$, as a maximum that may be approached without being reached.) The **Dvoretzky–Kiefer–Wolfowitz (DKW) inequality** says how seldom $D$ is large.
#
# > **Theorem 2.2 (DKW inequality).** Let $X_1, \dots, X_n$ be independent, each with distribution function $F$. For every $F$, every $n$ and every margin $c > 0$,
# >
# > $$
# > P(D > c) \le 2e^{-2nc^2}. \tag{2.3}
# > $$
#
# We quote this from Massart (1990), whose proof is beyond the course. To use it, set the right-hand side equal to a small probability $\alpha$. Taking logarithms gives $2nc^2 = \log(2/\alpha)$, and so
#
# $$
# c = \sqrt{\frac{\log(2/\alpha)}{2n}}. \tag{2.4}
# $$
#
# With probability at least $1 - \alpha$, the **DKW band** $\hat F \pm c$ contains the *whole* of $F$. A band with such a guarantee is a **simultaneous confidence band**, whereas a **pointwise** one makes its promise for one $x$ at a time. We trim the band to $[0, 1]$, where $F$ must lie.


# %%
def margin(n, alpha=0.05):
    return np.sqrt(np.log(2 / alpha) / (2 * n))


F_hat, c = npt.ecdf(sample), margin(100)
lower, upper = np.clip([F_hat(grid) - c, F_hat(grid) + c], 0, 1)

# %% jupyter={"source_hidden": true}
# Draw the ECDF, its band and the truth.
ax = plt.gca()
ax.step(grid, F_hat(grid), where="post", label="ECDF")
ax.fill_between(grid, lower, upper, alpha=0.2, label=f"95% band, ± {c:.3f}")
ax.plot(grid, truth.cdf(grid), label="truth", **TRUTH)
rug(sample, ax).set(xlim=(-9, 8), xlabel="x", ylabel="share at or below")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 2.3.** The ECDF of the running example, with its 95% DKW band. The true distribution function stays inside from end to end.
#
# One sample cannot test a promise about all samples. A band's **coverage** is the probability that it contains the truth, which we can estimate by drawing 2,000 samples from each of three very different distributions. SciPy computes $D$ for each.

# %%
rng = np.random.default_rng(2)
laws = {"normal": stats.norm, "exponential": stats.expon, "Cauchy": stats.cauchy}


def coverage(law):
    samples = law.rvs(size=(2000, 100), random_state=rng)
    gaps = stats.ks_1samp(samples, law.cdf, axis=1, method="asymp").statistic
    return np.mean(gaps <= c)


# %%
covered = pd.Series({name: coverage(law) for name, law in laws.items()})
covered.to_frame("coverage").T.round(3)

# %% jupyter={"source_hidden": true}
# Check the coverage by the exact distribution of D, and what is said of the geyser.
assert covered.between(0.935, 0.975).all()
assert 0.95 < stats.kstwo.cdf(c, 100) < 0.96
assert np.all((lower <= truth.cdf(grid)) & (truth.cdf(grid) <= upper))
assert round(eruptions.autocorr(), 2) == -0.55

# %% [markdown]
# Symmetric, skewed or heavy-tailed, the band holds about 95 times in 100. Problem 2.3 shows why the shape makes no difference. For a question about a probability or a percentile, the ECDF is often all that you need.
#
# The theorem does assume independence, which the geyser lacks. Its serial correlation, which we found in chapter 1, leaves $\hat F$ unbiased, but neither the variance in (2.2) nor the DKW guarantee can be taken for granted.
#
# ## Why not differentiate it?
#
# But our question was about the density, and an ECDF is poor at showing shape: the two peaks of the running example appear only as changes of slope. Since $f = F'$ and we have an excellent estimate of $F$, why not use $\hat F'$?
#
# Because a step function has slope zero between its jumps, and no finite slope at them. All the probability sits in $n$ spikes on the data, which is chapter 1's Dirac catastrophe again. We might try to repair it by joining the corners of the steps with straight lines. From one observation to the next the line rises by $1/n$, so its slope is $1/(n \times \text{spacing})$, where a **spacing** is the distance between two neighbours in the sorted sample. Let us compare those slopes with $f$ in two new samples from the running example.

# %%
ordered = {n: np.sort(truth.sample(n, rng)) for n in [100, 3000]}
slopes = {n: 1 / (n * np.diff(data)) for n, data in ordered.items()}

# %% jupyter={"source_hidden": true}
# Draw the slopes, and count those within a factor of two of the truth.
for ax, n in zip(panels(f"n = {n:,}" for n in ordered), ordered):
    ax.stairs(slopes[n], ordered[n], baseline=None, linewidth=0.6, color="C0")
    truth.plot(ax, zorder=3).set(yscale="log", xlim=(-7, 7), ylim=(1e-3, 1e3))
    ratio = slopes[n] / truth(ordered[n][1:])
    good = np.mean((ratio > 0.5) & (ratio < 2))
    print(f"n = {n:4}: {good:.0%} of the slopes are within a factor of two of f")
    assert 0.3 < good < 0.65
plt.show()


# %% [markdown]
# **Figure 2.4.** The slope of the ECDF from each observation to the next (blue) and the true density (dashed), on a logarithmic scale. A larger sample brings the slopes no closer to the truth.
#
# About half of the slopes are wrong by more than a factor of two, and thirty times as much data does not cure it. Each slope rests on a single random spacing, however large $n$ is, so nothing ever averages out. Problem 2.6 works out the limiting share.
#
# Two curves can be close everywhere and have quite different slopes. To get a slope from $\hat F$, we must measure it across a stretch that holds *many* observations.
#
# ## A window that slides
#
# Go back to what a density means. The probability of landing in the **window** $[x - h, x + h]$ is the area under $f$ there, which for small $h$ is nearly the height $f(x)$ times the width $2h$. Wherever $f$ is continuous,
#
# $$
# f(x) = \lim_{h \to 0}\frac{P(x - h \le X \le x + h)}{2h}
# = \lim_{h \to 0}\frac{F(x + h) - F(x - h)}{2h}. \tag{2.5}
# $$
#
# We have just seen what happens if we go all the way to the limit with a finite sample. So stop short. Fix a small $h > 0$, called the **bandwidth**, and replace the probability by a proportion:
#
# $$
# \hat f(x) = \frac{\#\{i : \lvert X_i - x\rvert \le h\}}{2nh}, \tag{2.6}
# $$
#
# where $\#$ counts the members of a set. This is the **naive estimator**: count the observations in the window, and divide by the sample size and by the window's width.


# %%
def naive(x, data, h):
    return np.mean(np.abs(data[:, None] - x) <= h, axis=0) / (2 * h)


print(f"at x = 4 the estimate is {naive(4, sample, 1)[0]:.3f}, and f is {truth(4):.3f}")

# %% jupyter={"source_hidden": true}
# Check our estimator against the package's.
assert np.allclose(naive(grid, sample, 1), npt.naive(sample, bandwidth=1)(grid))

# %% [markdown]
# Nothing in that function mentions an origin. The package has it as `npt.naive(data, bandwidth)`. There are two other ways to read the estimator, each of which shows something that (2.6) hides.
#
# ### It is the slope of a chord
#
# The share of the data in the window is the amount that the ECDF climbs across it. So
#
# $$
# \hat f(x) = \frac{\hat F(x + h) - \hat F(x - h)}{2h}, \tag{2.7}
# $$
#
# a **difference quotient**, which is (2.5) with hats on and the limit left off. (The subtraction drops any observation at exactly $x - h$, so the two formulas differ at those few values of $x$.)

# %% jupyter={"source_hidden": true}
# Check (2.7), and draw three chords with their slopes.
assert np.allclose(naive(grid, sample, 1), (F_hat(grid + 1) - F_hat(grid - 1)) / 2)

f_hat = npt.naive(sample, 1)
top, bottom = panels(["The ECDF", "The naive estimate, h = 1"], columns=1, share="x")
F_hat.plot(top)
rug(sample, f_hat.plot(bottom))
for centre in [-2, 1, 4]:
    ends = [centre - 1, centre + 1]
    top.plot(ends, F_hat(ends), "o-", color="C1")
    bottom.plot(centre, f_hat(centre), "o", color="C1")
    for ax in (top, bottom):
        ax.axvspan(*ends, color="C1", alpha=0.1, linewidth=0)
plt.show()


# %% [markdown]
# **Figure 2.5.** The naive estimate is the slope of a chord of the ECDF. Each orange chord spans a shaded window of width $2h = 2$, and its slope is the height of the orange dot below.
#
# A chord cuts through the small steps and keeps the overall climb. Slide the window along the axis, and the dot traces out the estimate.
#
# ### It is a sum of boxes
#
# "$X_i$ is within $h$ of $x$" is the same statement as "$x$ is within $h$ of $X_i$". So instead of standing at $x$ and looking for observations, we can stand at each observation and ask which points it counts for. Define a weight function, called the **rectangular kernel** (or uniform, or boxcar, kernel):
#
# $$
# K(v) = \tfrac12\,\mathbf 1(\lvert v\rvert \le 1). \tag{2.8}
# $$
#
# Then
#
# $$
# \begin{aligned}
# \hat f(x) &= \frac{1}{2nh}\sum_{i=1}^n \mathbf 1(\lvert X_i - x\rvert \le h) \\
# &= \frac{1}{nh}\sum_{i=1}^n \tfrac12\,\mathbf 1\!\left(\left\lvert\frac{X_i - x}{h}\right\rvert \le 1\right) \\
# &= \frac{1}{nh}\sum_{i=1}^n K\!\left(\frac{X_i - x}{h}\right).
# \end{aligned} \tag{2.9}
# $$
#
# The first line writes the count as a sum of indicators, the second divides the inequality by $h$, and the third uses (2.8). As a function of $x$, term $i$ is a box centred on $X_i$, of width $2h$ and height $1/(2nh)$. We can build the estimate for our five observations box by box, with $h = 0.75$.


# %%
def K(v):
    return 0.5 * (np.abs(v) <= 1)


fine = np.arange(-0.4995, 7.5, 0.001)  # No point falls on the edge of a box.
boxes = K((five[:, None] - fine) / 0.75) / (5 * 0.75)

# %% jupyter={"source_hidden": true}
# Check that the boxes add up to the estimate, and draw them.
assert np.allclose(boxes.sum(axis=0), npt.naive(five, 0.75)(fine))

colours = ["C1", "C2", "C3", "C4", "C5"]
top, bottom = panels(["One box each", "Their sum"], columns=1, share="x")
for i, (box, colour) in enumerate(zip(boxes, colours), start=1):
    top.fill_between(fine, i - 0.4, i + 0.4, where=box > 0, color=colour, alpha=0.35)
    top.plot(five[i - 1], i, "o", color="0.4")
top.set(ylabel="observation", yticks=range(1, 6))
bottom.stackplot(fine, boxes, colors=colours, alpha=0.35)
bottom.plot(fine, boxes.sum(axis=0), color="C0")
rug(five, bottom, color="0.2").set(xlabel="x", ylabel="density")
plt.show()

# %% [markdown]
# **Figure 2.6.** The naive estimate as a sum of boxes, for five observations and $h = 0.75$. Above, each observation sits in the middle of its own box. Below, the boxes are stacked, and the blue outline is their sum.
#
# Every box has area $2h \times 1/(2nh) = 1/n$, and there are $n$ of them. So the estimate has area 1 and is never negative: it is a density.
#
# It is tempting to say that the estimate jumps at the observations, as the ECDF does. Look at the lone point at 6: nothing happens there. The estimate steps up at $X_i - h$, where the observation enters the window, and down at $X_i + h$, where it leaves.

# %%
heights = boxes.sum(axis=0)
jumps = fine[1:][~np.isclose(heights[:-1], heights[1:])]
print("observations:", five)
print("jumps:       ", jumps.round(2))

# %% jupyter={"source_hidden": true}
# Check that the jumps are h either side of the observations, to within a grid step.
assert np.allclose(jumps - 0.0005, np.sort(np.r_[five - 0.75, five + 0.75]))

# %% [markdown]
# ## The bandwidth
#
# The origin has gone, but the width is still ours to choose. We try the running example at the four values of $h$ that we gave the histogram.

# %% jupyter={"source_hidden": true}
# Draw the estimate at four bandwidths.
bandwidths = [0.25, 1, 2.5, 5]
for ax, h in zip(panels(f"h = {h}" for h in bandwidths), bandwidths):
    npt.naive(sample, h).plot(ax, linewidth=1.2)
    truth.plot(ax)
    rug(sample, ax).set_xlim(-12, 12)
plt.show()


# %% [markdown]
# **Figure 2.7.** Naive estimates of the running example (blue) and the truth (dashed). The smallest bandwidth undersmooths, while the largest puts its peak in the true valley.
#
# At $h = 0.25$ a window holds only a few observations, and the estimate is undersmoothed. At $h = 1$ both peaks are clear. By $h = 2.5$ the narrow one has become a low plateau. At $h = 5$ something worse than blurring has happened: the estimate is highest *between* the true peaks, because a window centred in the valley reaches both of them.
#
# ### Bias and variance
#
# The mean and variance come as they did for the histogram. Chapter 1 called an estimator consistent in mean square if its mean squared error, $\operatorname{bias}^2 + \text{variance}$, tends to zero. On its own, the word asks for less: an estimator is **consistent** if, for every margin $c > 0$, the probability that its error exceeds $c$ in size tends to zero as $n \to \infty$. The first implies the second, since the probability of an error above $c$ is at most the mean squared error divided by $c^2$ (Markov's inequality).
#
# > **Theorem 2.3 (Mean, variance and consistency).** Let $X_1, \dots, X_n$ be independent with density $f$, and let $p = F(x + h) - F(x - h)$. For every $x$ and $h > 0$, the naive estimator has
# >
# > $$
# > \begin{aligned}
# > \operatorname{E}\hat f(x) &= \frac{p}{2h} = \frac{1}{2h}\int_{x-h}^{x+h} f(u)\,du, \\
# > \operatorname{Var}\hat f(x) &= \frac{p(1 - p)}{4nh^2}.
# > \end{aligned} \tag{2.10}
# > $$
# >
# > If $f$ is continuous at $x$, and $h \to 0$ and $nh \to \infty$ as $n \to \infty$, then $2nh\operatorname{Var}\hat f(x) \to f(x)$, and $\hat f(x)$ is consistent for $f(x)$.
#
# *Proof.* Each observation lands in the window with probability $p$, so the count in (2.6) is binomial, with mean $np$ and variance $np(1 - p)$. Dividing it by $2nh$ gives (2.10). As $h \to 0$, we have $p/(2h) \to f(x)$ by (2.5), so the bias vanishes. Also $p \to 0$, whence $2nh\operatorname{Var}\hat f(x) = (1 - p)\,p/(2h) \to f(x)$. As $nh \to \infty$, the variance itself must vanish too. ∎
#
# For a narrow window, then, the variance is about $f(x)/(2nh)$. The two conditions are those that the histogram needed. The slopes between neighbours met the first and broke the second: their windows shrank so fast that the count in each never grew.
#
# ### What centring gains
#
# Like a histogram, the estimator aims at an *average* of $f$. What have we gained? Take any interval $[b - h, b + h]$ that contains $x$, be it a window or a bin, and suppose that $f$ is nearly straight across it. Replacing $f$ by its tangent at $x$, which is a heuristic step, makes the average
#
# $$
# \begin{aligned}
# \frac{1}{2h}\int_{b-h}^{b+h} f(u)\,du
# &\approx \frac{1}{2h}\int_{b-h}^{b+h} \{f(x) + f'(x)(u - x)\}\,du \\
# &= f(x) + f'(x)(b - x),
# \end{aligned} \tag{2.11}
# $$
#
# because the average of $u$ over the interval is $b$. The bias is the slope of $f$ times the distance from $x$ to the interval's centre. In a bin, that distance can be as much as half the width. In a window it is always zero, and only the *curvature* of $f$ is left to cause bias. [Chapter 4](04_mise.ipynb) makes this precise.
#
# At $x = 3$ the side of the narrow peak is steep and almost straight. There we take three intervals of width 0.5: the window, and two bins that only just contain $x$, with centres $b = 2.76$ and $b = 3.24$. The table sets (2.11) beside the exact mean and standard deviation, from (2.10) with $b$ in place of $x$, and beside 10,000 simulated samples.


# %%
def mean_and_sd(centre, h, n=100):
    p = truth.cdf(centre + h) - truth.cdf(centre - h)
    return p / (2 * h), np.sqrt(p * (1 - p) / n) / (2 * h)


slope = (truth(3.001) - truth(2.999)) / 0.002
print(f"the truth: f(3) = {truth(3):.3f}, with slope {slope:.3f}")

# %% jupyter={"source_hidden": true}
# Tabulate (2.11) and (2.10) beside a simulation, and check that they agree.
samples = truth.sample(10_000 * 100, rng).reshape(10_000, 100)
rows = {}
for name, b in {"bin to the left": 2.76, "window": 3, "bin to the right": 3.24}.items():
    estimates = np.mean(np.abs(samples - b) <= 0.25, axis=1) / 0.5
    tangent = truth(3) + slope * (b - 3)
    mean, sd = mean_and_sd(b, 0.25)
    rows[name] = [tangent, mean, estimates.mean(), sd, estimates.std()]
    assert np.allclose(rows[name], [mean, mean, mean, sd, sd], rtol=0.03)

columns = ["by (2.11)", "mean", "simulated mean", "sd", "simulated sd"]
pd.DataFrame(rows, index=columns).T.round(3)


# %% [markdown]
# Both formulas agree with the simulation. The bin to the left is too low by about a fifth and the bin to the right too high by as much, which is the pattern of our opening figure. The window has next to no bias, and its standard deviation lies between theirs, so centring removes bias at no cost in variance. But we chose a place that favours centring, with much slope and hardly any curvature. On a peak it is the other way round, and there the window is biased too.
#
# The slider draws (2.10) at every $x$: the mean in orange, with two standard deviations on either side, and the estimate from our sample in blue. Before you move it, predict: as $h$ grows, will the orange band widen or narrow? Where does the orange curve fall below the truth, where does it rise above, and where will it stay about right for longest?


# %% jupyter={"source_hidden": true}
# Draw the exact mean and standard deviation, with a slider for h.
def draw(h=1.5):
    mean, sd = mean_and_sd(grid, h)
    ax = npt.naive(sample, h).plot(label="our estimate", linewidth=1.2)
    ax.plot(grid, mean, color="C1", label="mean ± 2 sd")
    ax.fill_between(grid, mean - 2 * sd, mean + 2 * sd, color="C1", alpha=0.15, lw=0)
    truth.plot(ax, label="truth").legend(loc="upper left")
    ax.set(xlim=(-10, 10), ylim=(0, 0.33), title=f"h = {h:g}")


explore(draw, h=[0.25, 0.35, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4, 5])

# %% [markdown]
# **Figure 2.8.** The exact mean of the naive estimator for samples of 100 (orange), with two standard deviations on either side. Averaging over the window lowers the peaks of the true density and fills its valley.
#
# <details><summary>Answer</summary>
#
# The mean falls below at the peaks, where the rest of the window is lower than its centre, and rises above in the valley and the tails. It stays right for longest on the flanks, near $x = -4$, 0, 3 and 5, where $f$ is nearly straight: what the window gains on one side it loses on the other. By $h = 5$ no stretch of $f$ is straight across a whole window, and the curves agree only where they happen to cross.
#
# Over both peaks the orange band narrows all the while. At $h = 5$ the estimate hardly varies from sample to sample, and the truth lies outside the band nearly everywhere. The DKW band was drawn round an estimate, to catch the truth. This one is drawn round the mean, to show where estimates fall, and is pointwise.
#
# </details>

# %% jupyter={"source_hidden": true}
# Check what is said of wide windows, for the sample and for the exact mean.
widest, spread = mean_and_sd(grid, 5)
assert -2 < grid[widest.argmax()] < 4 and -2 < grid[naive(grid, sample, 5).argmax()] < 4
assert np.mean((np.abs(widest - truth(grid)) > 2 * spread)[np.abs(grid) < 9]) > 0.8
for peak in [-2, 4]:
    means, sds = mean_and_sd(peak, np.linspace(0.25, 5, 50))
    assert np.all(means < truth(peak)) and np.all(np.diff(sds) < 0)

# %% [markdown]
# ### The window is $2h$ wide
#
# A histogram's $h$ is the *whole* width of a bin. The naive estimator's $h$ is *half* the width of its window. Give them the same $h$, and the naive estimate averages over twice as much of the axis.

# %% jupyter={"source_hidden": true}
# Check that the two estimates meet at the centres of the bins, and draw them.
bars = npt.histogram(sample, bin_width=2.5, origin=-10)
centres = bars.edges[:-1] + 1.25
assert np.allclose(npt.naive(sample, 1.25)(centres), bars(centres))

titles = ["Bins of 2.5, and h = 2.5", "Bins of 2.5, and h = 1.25"]
for ax, h in zip(panels(titles), [2.5, 1.25]):
    bars.plot(ax, color="C1", linewidth=1.2, label="histogram")
    ax.plot(centres, bars(centres), "o", color="C1", zorder=3)
    npt.naive(sample, h).plot(ax, color="C0", linewidth=1.2, label="naive")
ax.set_xticks([-10, -5, 0, 5])
ax.legend(loc="upper left")
plt.show()


# %% [markdown]
# **Figure 2.9.** A histogram with bins of width 2.5 (orange) and two naive estimates (blue). The like-for-like bandwidth is half the bin width, as on the right.
#
# On the left the naive estimate looks flatter than the histogram, but only because the comparison is unfair. On the right, with the widths matched, it passes through the middle of every bar's top. A histogram is a naive estimate that is worked out at a few evenly spaced points and held constant around each.
#
# ## Averaging the origin away
#
# There is another cure for the origin. If no origin is better than any other, use several and average the results. Take $m$ histograms with bins of width $h$, and shift each by $h/m$ from the last. Their mean is the **averaged shifted histogram**.


# %%
def averaged(x, data, h, m):
    origins = h * np.arange(m) / m
    return np.mean([npt.histogram(data, h, origin)(x) for origin in origins], axis=0)


# %% [markdown]
# The slider draws it with bins of width 2, for a sample of one observation at 0.3 and for the running example. The orange bar is the ordinary histogram, $m = 1$, in which the lone observation sits off centre. Before you move the slider, predict: as $m$ grows, will the shape on the left settle on the naive estimator's centred box?


# %% jupyter={"source_hidden": true}
# Draw the average beside one histogram, with a slider for m.
def draw_average(m=4):
    one, many = panels([f"One observation, m = {m}", "Our sample"], share=False)
    one.plot(grid, averaged(grid, [0.3], 2, 1), "C1", linewidth=1)
    one.plot(grid, averaged(grid, [0.3], 2, m), "C0")
    rug([0.3], one).set(xlim=(-3, 3.6), ylim=(0, 0.55), xlabel="x", ylabel="density")
    one.set(xticks=[-2, 0, 2], yticks=[0, 0.25, 0.5])
    many.plot(grid, averaged(grid, sample, 2, m))
    truth.plot(many).set(xlim=(-10, 10), ylim=(0, 0.25), yticks=[0, 0.1, 0.2])


explore(draw_average, m=[1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32])

# %% [markdown]
# **Figure 2.10.** The average of $m$ shifted histograms with bins of width 2 (blue). Averaging turns a lone observation's off-centre bar (orange) into steps that peak over the observation.
#
# <details><summary>Answer</summary>
#
# No. The steps become a triangle, with its apex on the observation and a base $2h$ wide. The estimate on the right settles down, and its jumps shrink away to nothing.
#
# </details>
#
# The limit can be found by asking how often $x$ and $X_i$ share a bin.
#
# > **Proposition 2.4 (Limit of the averaged shifted histogram).** For any data and any $x$, the average of $m$ histograms with bins of width $h$, each shifted by $h/m$ from the last, differs by less than $1/(mh)$ from
# >
# > $$
# > \frac{1}{nh}\sum_{i=1}^n \max\!\left(1 - \frac{\lvert X_i - x\rvert}{h},\ 0\right). \tag{2.12}
# > $$
#
# *Proof.* Let $r = \lvert X_i - x\rvert$. If $r \ge h$, the two points never share a bin, and term $i$ is zero. Otherwise a histogram separates them just when one of its edges falls between them, and it has at most one edge there. Taken together, the edges of all $m$ histograms are $h/m$ apart, so the number between the two points differs from $mr/h$ by less than 1. The fraction of histograms in which they share a bin is thus within $1/m$ of $1 - r/h$. In each of those, $X_i$ adds $1/(nh)$ to the height at $x$. Summing over the $n$ observations gives (2.12), with an error below $n \times 1/(nh) \times 1/m$. ∎

# %%
triangles = np.maximum(1 - np.abs(sample[:, None] - grid) / 2, 0).mean(axis=0) / 2
shifts = [1, 4, 16, 64, 256]
gaps = [np.abs(averaged(grid, sample, 2, m) - triangles).max() for m in shifts]
pd.DataFrame([gaps], ["largest distance"], [f"m = {m}" for m in shifts]).round(4)

# %% jupyter={"source_hidden": true}
# Check the bound of Proposition 2.4, with h = 2.
assert all(gap < 1 / (2 * m) for gap, m in zip(gaps, shifts))

# %% [markdown]
# Four times as many histograms leave about a quarter of the distance. Now compare (2.12) with (2.9). It is the same formula, with the **triangular kernel** $K(v) = \max(1 - \lvert v\rvert, 0)$ in place of the rectangular one. We have removed the origin in two quite different ways, and both led to one recipe: *put a shape of area $1/n$ on each observation, and add them up.*
#
# ## Back to the geyser
#
# We can now answer the opening question, with a window half a minute wide. Putting the observed share in place of $p$ in (2.10), and taking the square root, gives a standard error.

# %%
inside = eruptions.between(3.75, 4.25).to_numpy()
p = inside.mean()
se = np.sqrt(p * (1 - p) / 272) / 0.5
print(f"{inside.sum()} eruptions: density {p / 0.5:.2f}, standard error {se:.3f}")

# %% [markdown]
# That formula assumes independence, so we check it by chapter 1's batch means. Our estimate is the mean of those from 17 batches of 16 consecutive eruptions, and its standard error is their standard deviation over $\sqrt{17}$.

# %%
by_batch = inside.reshape(17, 16).mean(axis=1) / 0.5
print(f"standard error by batch means: {by_batch.std(ddof=1) / np.sqrt(17):.3f}")

# %% jupyter={"source_hidden": true}
# Check the answer by other bandwidths, kernels and batches, and count the ties.
assert np.isclose(npt.naive(eruptions, bandwidth=0.25)(4), p / 0.5)
others = [npt.naive(eruptions, h)(4) for h in [0.1, 0.2, 0.3, 0.4]]
others.append(npt.kde(eruptions, bandwidth=0.15, kernel="gaussian")(4))
assert np.allclose(others, p / 0.5, atol=se)
for batches in [8, 16, 34]:
    estimates = inside.reshape(batches, -1).mean(axis=1) / 0.5
    assert np.isclose(stats.sem(estimates), se, rtol=0.1)
assert abs(pd.Series(inside, dtype=float).autocorr()) < 0.05
assert np.sum(eruptions == 4.25) == 4
assert np.isclose(npt.histogram(eruptions, 0.5, 3.75)(4), (inside.sum() - 4) / 136)

# The outer bins of Figure 2.1 differ by more than chance: a paired test, by batches.
first, third = (eruptions.between(a, a + 0.5, "left").to_numpy() for a in [3.55, 3.95])
paired = (1.0 * third - first).reshape(17, 16).mean(axis=1)
assert paired.mean() > 3 * stats.sem(paired)

# %% [markdown]
# The two standard errors agree. Although one length predicts the next, landing in this particular window says little about whether the next eruption will. So the density near four minutes is about 0.43 a minute, with a 95% interval of two standard errors either way, from 0.33 to 0.53: some 3% to 5% of eruptions fall in each tenth of a minute there. Strictly, the interval is for the average of $f$ over the window, since a standard error says nothing about bias.
#
# The middle histogram of Figure 2.1 used the same interval and said 0.40. The difference is the four eruptions of exactly 4.25 minutes, which a bin leaves to its neighbour and a window includes.
#
# ### Rounded data
#
# Chapter 1 found that rounded data pile up on the edges of bins. A sliding window cannot dodge those piles, since its edges pass over every one. Narrow it a little, to $h = 0.2$, and watch the count as its centre passes 4.3 and its right edge reaches the round value 4.5.

# %%
near = np.array([4.299, 4.3, 4.301])
counts = (npt.naive(eruptions, bandwidth=0.2)(near) * 272 * 0.4).round().astype(int)
pd.DataFrame([counts], ["count"], [f"centre {x}" for x in near])

# %% jupyter={"source_hidden": true}
# Check the counts in whole thousandths of a minute, where arithmetic is exact.
whole = (1000 * eruptions).round().to_numpy()
assert counts.tolist() == [np.sum(np.abs(whole - x) <= 200) for x in [4299, 4300, 4301]]
assert counts.tolist() == [57, 65, 63]
assert [np.sum(eruptions == value) for value in (4.5, 4.1)] == [8, 2]
assert round(naive(4.3, eruptions.to_numpy(), 0.2)[0] * 272 * 0.4) == 65 - 10

# %% [markdown]
# Moving the window by a thousandth of a minute takes the count from 57 to 65, as the eight eruptions recorded as 4.5 enter together. Another thousandth, and two at 4.1 leave. (At 4.3 itself our own `naive` would miss all ten, because in floating point `4.5 - 4.3` and `4.3 - 4.1` are a shade over 0.2.) Jumps like these occur all along the curve.

# %%
ax = npt.naive(eruptions, bandwidth=0.2).plot()
rug(eruptions, ax)
plt.show()

# %% [markdown]
# **Figure 2.11.** The naive estimate of Old Faithful's eruption lengths, with $h = 0.2$ minutes. It shows two groups, with a ragged outline that jumps wherever an observation enters or leaves the window.
#
# The two groups are plain, and no choice of origin put them there. But the peak on the right is broken into many small ones. More data would shrink the jumps that single observations cause, but not those caused by rounding: if 3% of all eruptions are recorded as 4.5, then 3% of any large sample will enter the window at once. The fault lies with the rectangular kernel, which gives full weight to an observation just inside the window and none to one just outside. The triangular kernel has already shown that other shapes are allowed.

# %% jupyter={"source_hidden": true}
# Check the two groups without the curve: paired counts at 2, 3 and 4.4, by batches.
short, middle, long = (
    (np.abs(whole - x) <= 200).reshape(17, 16).mean(axis=1) for x in [2000, 3000, 4400]
)
for group in [short, long]:
    assert np.mean(group - middle) > 5 * stats.sem(group - middle)

# %% [markdown]
# ## What to remember
#
# - The ECDF jumps by $1/n$ at each observation. It is unbiased, needs no tuning, and lies within $\sqrt{\log(2/\alpha)/(2n)}$ of $F$ everywhere with probability at least $1 - \alpha$, if the observations are independent.
# - Its derivative is useless. To estimate a density we must average over a window, and accept some bias in return for less variance.
# - The naive estimate is $\#\{\lvert X_i - x\rvert \le h\}/(2nh)$. It is a count in a sliding window, the slope of a chord of the ECDF, and a sum of boxes.
# - It is a density and has no origin. Its window is $2h$ wide, where a bin is $h$ wide, and its jumps are at $X_i \pm h$.
# - Its variance is about $f(x)/(2nh)$. Where $f$ is continuous, it is consistent if $h \to 0$ and $nh \to \infty$.
# - A centred window cancels the bias that comes from the slope of $f$. The bias at peaks and valleys remains.
# - Averaging shifted histograms also removes the origin, and gives a sum of triangles.
#
# On [the exercise sheet](../exercises/02_naive_estimator/02_naive_estimator.ipynb) you put error bars on a median, wrap the estimator round a clock, and break it on rounded data. [Chapter 3](03_kernel_density.ipynb) keeps the recipe and replaces the box with a smooth bump.
#
# ## Problems
#
# Throughout, $\hat f$ is the naive estimator, and random observations are independent with density $f$. The last two problems are of examination standard.
#
# **Problem 2.1.** A sample consists of 1, 2, 2, 3.5 and 6. Take $h = 1$. (a) Find $\hat F(2)$, $\hat F(4)$, $\hat f(2.75)$ and $\hat f(4.75)$. (b) List the points at which $\hat f$ jumps, sketch it, and verify that its area is 1. (c) Evaluate (2.6) and (2.7) at $x = 3$, and explain why they differ.
#
# **Problem 2.2.** (a) For $x \le y$, show that $\operatorname{Cov}\{\hat F(x), \hat F(y)\} = F(x)\{1 - F(y)\}/n$. (b) Use this and (2.7) to derive the variance in (2.10) again. (c) Find the covariance of $\hat f(x)$ and $\hat f(y)$ when their windows do not overlap, and explain its sign.
#
# **Problem 2.3.** Let $F$ be continuous and strictly increasing. (a) Show that $U_i = F(X_i)$ is uniform on $(0, 1)$. (b) Deduce that the distribution of $D$ does not depend on $F$. (c) For $n = 1$, find $P(D > c)$ exactly, and verify (2.3).
#
# **Problem 2.4.** Hold the data fixed, with mean $\bar X$ and variance $\hat\sigma^2 = n^{-1}\sum_i (X_i - \bar X)^2$. Choose one observation at random and add $hV$ to it, where $V$ is independent of the choice and uniform on $[-1, 1]$. (a) Show that the result has density $\hat f$. (b) Find its mean and variance. (c) Do the same for the density (2.12). What bin width gives it the same variance as a naive estimate with bandwidth 1?
#
# **Problem 2.5.** Let $f(x) = e^{-x}$ for $x \ge 0$, and 0 otherwise. (a) Find $\operatorname{E}\hat f(x)$ for $x \ge h$, and for $\lvert x\rvert < h$. (b) Find the limit of $\operatorname{E}\hat f(0)$ as $h \to 0$. Which assumption of Theorem 2.3 fails? Chapter 3 returns to this error, under the name of boundary bias. (c) On average, how much of the area of $\hat f$ lies below zero? Approximate your answer for small $h$.
#
# **Problem 2.6.** Let $f$ be uniform on $(0, 1)$, and let $S$ be the smallest observation. You may assume that every spacing has the same distribution as $S$, so that each slope between neighbours, as in Figure 2.4, is distributed as $T = 1/(nS)$. (a) Find $P(nS > t)$, and its limit as $n \to \infty$. (b) Find the limit of $P(\tfrac12 < T < 2)$, and compare it with the simulation. Is $T$ consistent for the density? (c) Show that $\operatorname{E}T$ is infinite for every $n$.
#
# **Problem 2.7.** Suppose that $f \le M$, and that $\lvert f(u) - f(x)\rvert \le L\lvert u - x\rvert$ for all $u$ and $x$. (a) Show that the bias of $\hat f(x)$ is at most $Lh/2$ in size, and its variance at most $M/(2nh)$. (b) Find the $h$ that minimises the resulting bound on the mean squared error, and the bound at that $h$. (c) With $c$ as in (2.4), show that with probability at least $1 - \alpha$,
#
# $$
# \sup_x\,\lvert\hat f(x) - f(x)\rvert \le \frac{c}{h} + \frac{Lh}{2}.
# $$
#
# (d) Minimise this over $h$. By what factor must $n$ grow to halve the width of this band for $f$, and by what factor to halve that of the DKW band for $F$?
#
# ## Further reading
#
# Rosenblatt (1956) studied the difference quotient (2.7) as an estimator of a density, and went on to other weight functions. Silverman (1986) treats it under the name that we have used, as the step from the histogram to the kernel estimator. The averaged shifted histogram is due to Scott (1985), whose book, Scott (1992), develops it further.
#
# Dvoretzky, Kiefer and Wolfowitz (1956) proved (2.3) with an unspecified constant in front of the exponential, and Massart (1990) showed that the constant can be 2. Wasserman (2006) gives a short account of the ECDF and its band. For the order of Old Faithful's eruptions, which a density ignores, see Azzalini and Bowman (1990). The full references are in the [bibliography](../docs/bibliography.md).
