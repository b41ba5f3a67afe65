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
# # 1. The histogram
#
# [Chapter 0](00_why_nonparametric.ipynb) claimed that Old Faithful has two kinds of eruption, and showed you a curve with two peaks that came out of a package. Could you have found that shape for yourself? And how would you know that it belongs to the geyser, and not to the method?
#
# The histogram answers both questions, and nearly every difficulty of the course appears in it in its simplest form. By the end of this chapter you will be able to
#
# - turn counts into an estimate of a density;
# - find its bias and variance, and say when both vanish;
# - choose a bin width, and recognise when a standard rule has chosen badly;
# - explain why maximum likelihood cannot choose the width for you.
#
# You need the binomial distribution, a little calculus, and chapter 0's integrated squared error. Allow about two hours, and as long again for the problems.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import npteach as npt
from npteach.course import TRUTH, explore, panels, rug, running_example, setup

setup()

# %% [markdown]
# The usual first look is a summary. The data are the lengths of 272 eruptions, and of the wait that followed each, both in minutes.

# %%
faithful = npt.datasets.faithful()
faithful.describe().round(2)

# %% [markdown]
# The mean eruption is half a minute shorter than the median (the row marked 50%), so the distribution is skewed. But one skewed peak could give these numbers as easily as two separate ones. To see a shape, we must ask how crowded the data are at one place and at another. Let us count the eruptions within a quarter of a minute of three lengths: a short one, the mean, and a long one.

# %%
eruptions = faithful.eruptions.rename("eruption length (minutes)")

for length in [2, eruptions.mean(), 4.5]:
    close = np.sum(np.abs(eruptions - length) <= 0.25)
    print(f"within 0.25 of {length:.2f} minutes: {close} eruptions")

# %% [markdown]
# Many, then few, then many: with no model at all, three counts have found two peaks, or **modes**, and the valley between them. If we count all along the axis, we have a histogram.
#
# ## From counts to a density
#
# We treat the observations $X_1, \dots, X_n$ as independent draws from an unknown **density** $f$. That is, the chance that an observation falls between $a$ and $b$ is the area $\int_a^b f(x)\,dx$. We want an **estimator** $\hat f$, a rule that turns the sample into a guess at the whole function.
#
# Choose an **origin** $x_0$ and a **bin width** $h > 0$, and cut the line into the **bins**
#
# $$
# B_m = [x_0 + mh,\ x_0 + (m+1)h), \qquad m = 0, \pm1, \pm2, \dots \tag{1.1}
# $$
#
# Each bin holds its left edge and not its right, so every number lies in exactly one. The origin is any one edge: the bins run on for ever in both directions. Let $N_m$ be the number of observations in $B_m$. Why not plot these counts and stop?

# %% jupyter={"source_hidden": true}
# Figure: counts and densities at two widths.
left, right = panels(["Counts", "Counts ÷ nh"], share="x")
for h in [0.5, 0.2]:
    counts, edges = np.histogram(eruptions, np.arange(1.5, 5.6, h).round(1))
    left.stairs(counts, edges, linewidth=1.7, label=f"h = {h}")
    right.stairs(counts / (len(eruptions) * h), edges, linewidth=1.7)
rug(eruptions, left).set(xlabel=eruptions.name, ylabel="count", ylim=(-4, 77))
rug(eruptions, right).set(xlabel=eruptions.name, ylabel="density", ylim=(-0.04, 0.74))
left.legend(loc="upper left")
plt.show()


# %% [markdown]
# **Figure 1.1.** Old Faithful's eruptions in bins of two widths. The counts depend on the width; divided by $nh$, they are on one scale.
#
# The grey ticks along the foot, called a **rug**, mark the observations. On the left, the same geyser gets two very different heights, because a wider bin catches more eruptions. Twice the data would double the heights again. *Counts are not densities.*
#
# Why divide by $nh$? Write $p_m$ for the probability that an observation falls in $B_m$, and approximate it in two ways:
#
# $$
# \frac{N_m}{n} \;\approx\; p_m = \int_{B_m} f(u)\,du \;\approx\; h\,f(x) \qquad \text{for } x \text{ in } B_m. \tag{1.2}
# $$
#
# First, the share of the sample that fell in the bin stands in for its probability. Second, a rectangle of width $h$ and height $f(x)$ stands in for the area under the curve. Dividing through by $h$ gives the **histogram estimator**:
#
# $$
# \hat f(x) = \frac{N_m}{nh} \qquad \text{for } x \text{ in } B_m. \tag{1.3}
# $$
#
# It is itself a density: it is never negative, and the bar over $B_m$ has area $N_m/n$, so the areas add up to 1. Its heights are probabilities *per minute*, which may well exceed 1.
#
# Keep an eye on the two approximations in (1.2). The first is good when the bin holds many observations, which calls for a wide bin. The second is good when $f$ hardly changes across the bin, which calls for a narrow one.
#
# ## Writing it
#
# By (1.1), the number of the bin that holds $x$ is $(x - x_0)/h$, rounded down. To evaluate (1.3), find that number and count the observations that share it.


# %%
def histogram(x, data, h, origin):
    m = np.floor((x - origin) / h)
    count = np.sum(np.floor((data - origin) / h) == m)
    return count / (len(data) * h)


print(f"estimated density at 4.2 minutes: {histogram(4.2, eruptions, 0.5, 1.5):.3f}")

# %% [markdown]
# Is that close to the truth? With a geyser we shall never know. To judge an estimator we need data whose density we chose ourselves, such as the **running example** that will be with us for much of the course. Toss a fair coin. On heads, draw from a normal distribution with mean $-2$ and standard deviation 2; on tails, from one with mean 4 and standard deviation 1. The result has the **mixture** density
#
# $$
# f = \tfrac12 N(-2, \text{sd } 2) + \tfrac12 N(4, \text{sd } 1). \tag{1.4}
# $$
#
# `running_example()` returns this density and 100 draws from it, always the same 100.

# %%
truth, sample = running_example()

rug(sample, truth.plot())
plt.show()

# %% [markdown]
# **Figure 1.2.** The running example has a low, wide peak and a tall, narrow one, each with half of the probability. We can see the dashed truth; an estimator sees only the rug.
#
# The package's `npt.histogram` returns the estimate as a function, which we can call or plot. It agrees with our three lines, so we use it from here on.

# %%
f_hat = npt.histogram(sample, bin_width=1, origin=-10)
ours = histogram(4, sample, 1, -10)
print(f"at x = 4: package {f_hat(4):.3f}, ours {ours:.3f}, truth {truth(4):.3f}")

# %% jupyter={"source_hidden": true}
# Check: the package agrees everywhere with our function, and with NumPy.
grid = np.arange(-9.975, 10, 0.05)
assert np.allclose(f_hat(grid), [histogram(x, sample, 1, -10) for x in grid])

heights, edges = np.histogram(sample, np.arange(-10, 11), density=True)
assert np.allclose(f_hat(edges[:-1]), heights)

# %% [markdown]
# ## The bin width
#
# We had two things to choose, $h$ and $x_0$. Keep the origin at $-10$, and vary the width. The helper `panels` makes one set of axes for each title.

# %%
widths = [0.25, 1, 2.5, 5]
for ax, h in zip(panels(f"h = {h}" for h in widths), widths):
    npt.histogram(sample, h, origin=-10).plot(ax)
    rug(sample, truth.plot(ax)).set(xlim=(-10, 10), xticks=range(-10, 11, 5))
plt.show()

# %% [markdown]
# **Figure 1.3.** One sample of 100 from the running example, at four bin widths. Narrow bins invent modes, and wide ones erase a real one.
#
# At $h = 0.25$ there are peaks everywhere, nearly all of them accidents of this sample. The estimate is **undersmoothed**. At $h = 5$ the accidents have gone, but so has the valley: the estimate is **oversmoothed**. The middle widths find both modes, one raggedly and one coarsely.
#
# Look at the gaps in the first panel. *Empty bins are allowed*, and the estimate there is zero. Do not drop them, since a gap may be the most interesting thing in the data. But do not take them literally either: the true density is positive in every one of these.
#
# ## Two ways to be wrong
#
# The first and last panels are bad in different ways, which one sample cannot show. We have to ask what would happen if we collected the data again.
#
# We repeat the experiment with chapter 0's `npt.monte_carlo`, which stacks the results. Each repeat draws 100 new observations and evaluates their histogram on a grid, once for each width.

# %%
rng = np.random.default_rng(1)
grid = np.arange(-9.975, 10, 0.05)


def experiment(rng):
    data = truth.sample(100, rng)
    return [npt.histogram(data, h, origin=-10)(grid) for h in widths]


estimates = npt.monte_carlo(experiment, 1000, rng)

# %% jupyter={"source_hidden": true}
# Figure: the mean and the middle 90% of the simulated histograms.
for j, ax in enumerate(panels(f"h = {h}" for h in widths)):
    low, high = np.quantile(estimates[:, j], [0.05, 0.95], axis=0)
    ax.fill_between(grid, low, high, alpha=0.25, linewidth=0)
    ax.plot(grid, estimates[:, j].mean(axis=0))
    truth.plot(ax).set(xlim=(-10, 10), xticks=range(-10, 11, 5))
plt.show()


# %% [markdown]
# **Figure 1.4.** The average of 1,000 histograms of 100 observations (blue), with a band that holds the middle 90% at each $x$. As the bins widen, the band narrows and the average leaves the dashed truth.
#
# At $h = 0.25$ the method is right on average, although any one sample may be far out. At $h = 5$ the samples all make the same mistake. These two errors have names. The **bias** at $x$ is the gap between the average estimate and the truth, $\operatorname{E}\hat f(x) - f(x)$. The **variance**, $\operatorname{Var}\hat f(x)$, measures how much the estimate changes from one sample to the next. For a histogram we can find both exactly.
#
# > **Theorem 1.1 (Mean and variance).** Let $X_1, \dots, X_n$ be independent with density $f$, and let the bins be fixed before the data are seen. For $x$ in $B_m$,
# >
# > $$
# > \operatorname{E}\hat f(x) = \frac{p_m}{h} = \frac1h\int_{B_m} f(u)\,du, \tag{1.5}
# > $$
# >
# > $$
# > \operatorname{Var}\hat f(x) = \frac{p_m(1 - p_m)}{nh^2} \approx \frac{f(x)}{nh}. \tag{1.6}
# > $$
# >
# > The approximation is for small $h$, with $f$ continuous and positive at $x$.
#
# *Proof.* Each observation falls in $B_m$ with probability $p_m$, independently of the others. So $N_m$ is binomial, with mean $np_m$ and variance $np_m(1 - p_m)$. Dividing it by $nh$ divides its mean by $nh$ and its variance by $(nh)^2$. As $h \to 0$, continuity gives $p_m/h \to f(x)$, and $1 - p_m \to 1$. ∎
#
# In code, `truth.cdf(b)` is the probability of a value below $b$, so $p_m$ is its change across the bin. We return the standard deviation (sd), which has the same units as the bias.


# %%
def bias_and_sd(x, h, n=100, origin=-10):
    edge = origin + h * np.floor((x - origin) / h)
    p = truth.cdf(edge + h) - truth.cdf(edge)
    return p / h - truth(x), np.sqrt(p * (1 - p) / n) / h


# %% [markdown]
# The table holds these against the simulation at $x = 4.125$, near the top of the tall peak.

# %% jupyter={"source_hidden": true}
# Table and check: formula and simulation agree within four standard errors.
at = np.abs(grid - 4.125).argmin()
rows = {}
for j, h in enumerate(widths):
    bias, sd = bias_and_sd(4.125, h)
    errors = estimates[:, j, at] - truth(4.125)
    allowed = 4 * sd / np.sqrt(1000)
    assert np.allclose([errors.mean(), errors.std()], [bias, sd], atol=allowed)
    rows[f"h = {h}"] = [bias, errors.mean(), sd, errors.std()]

columns = ["bias by (1.5)", "simulated bias", "sd by (1.6)", "simulated sd"]
pd.DataFrame(rows, index=columns).T.round(3)

# %% [markdown]
# Going down the table, the bias grows in size as the standard deviation shrinks. This is the **bias–variance trade-off**. By (1.5) a histogram estimates the *average of $f$ over the bin*, and averaging lowers peaks and fills valleys. By (1.6) its variance is governed by $nh$, since only the observations in the bin, about $nhf(x)$ of them, have any say.
#
# One number combines the two. For any random quantity, the mean of its square is the square of its mean plus its variance. Applied to the error $\hat f(x) - f(x)$, that gives the **mean squared error**,
#
# $$
# \text{MSE} = \operatorname{E}\big(\hat f(x) - f(x)\big)^2 = \operatorname{bias}^2 + \text{variance}.
# $$
#
# Do more data cure both? The slider starts at 100,000 observations, and scores each histogram by its integrated squared error, $\text{ISE} = \int(\hat f - f)^2$. Before you shrink the sample, predict: which picture will change least? At about what size will the narrowest bins lose their lead?

# %% jupyter={"source_hidden": true}
# Slider: three fixed widths, as the sample grows.
plenty = truth.sample(100_000, rng)


def draw_size(n=100_000):
    for ax, h in zip(panels(3), [0.25, 1, 5]):
        estimate = npt.histogram(plenty[:n], h, origin=-10)
        error = np.trapezoid((estimate(grid) - truth(grid)) ** 2, grid)
        truth.plot(estimate.plot(ax)).set_title(f"h = {h}: ISE = {error:.4f}")
        top = 0.3 if n >= 1000 else 0.6
        ax.set(xlim=(-9, 9), ylim=(0, top), xticks=[-5, 0, 5], yticks=[0, top / 2, top])
    ax.figure.set_layout_engine("none")  # Fixed margins redraw faster.
    for j, panel in enumerate(ax.figure.axes):
        panel.set_position([0.09 + 0.305 * j, 0.16, 0.29, 0.74])


explore(draw_size, n=[30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000])

# %% [markdown]
# **Figure 1.5.** Histograms of a large sample from the running example. The variance has all but gone, leaving the bias of each width.
#
# <details><summary>Answer</summary>
#
# The widest bins change least. They soon settle on a staircase, and further data only make us surer of that wrong answer. The narrowest lose to $h = 1$ at about 1,000 observations or fewer. There is no $n$ in (1.5), so more data reduce the bias only if we also narrow the bins.
#
# </details>
#
# The width must therefore depend on the sample size. An estimator is **consistent** (in mean square) if its MSE tends to zero as $n$ grows.
#
# > **Theorem 1.2 (Consistency).** In the setting of Theorem 1.1, let $\lvert f'\rvert \le L$ everywhere. Then, for any origin,
# >
# > $$
# > \text{MSE} \le \frac{L^2h^2}{4} + \frac{f(x) + Lh/2}{nh}.
# > $$
# >
# > So the histogram is consistent at every $x$ if
# >
# > $$
# > h \to 0 \quad\text{and}\quad nh \to \infty \qquad\text{as } n \to \infty. \tag{1.7}
# > $$
#
# *Proof.* By (1.5) the bias is the average of $f(u) - f(x)$ over $u$ in the bin. The mean value theorem gives $\lvert f(u) - f(x)\rvert \le L\lvert u - x\rvert$. The average of $\lvert u - x\rvert$ is greatest when $x$ is at an edge, where it is $h/2$, so the bias is at most $Lh/2$ in size. Hence $p_m/h \le f(x) + Lh/2$, while by (1.6) the variance is at most $(p_m/h)/(nh)$. Add the squared bias to the variance. ∎
#
# The bins must shrink, but slowly enough that each holds more and more observations. This is what makes the histogram *nonparametric*. It does have parameters, a height for each bin, but their number grows with the data.


# %% jupyter={"source_hidden": true}
# Check: the bound of Theorem 1.2, and the size at which h = 0.25 overtakes h = 1.
def mse(h, n):
    bias, sd = bias_and_sd(grid, h, n)
    return bias**2 + sd**2


def mise(h, n):
    return np.trapezoid(mse(h, n), grid)


slope = np.gradient(truth(grid), grid)
L = np.abs(slope).max()
for h in widths:
    for n in [100, 100_000]:
        bound = (L * h / 2) ** 2 + (truth(grid) + L * h / 2) / (n * h)
        assert np.all(mse(h, n) <= bound)
assert mise(0.25, 900) > mise(1, 900) and mise(0.25, 1300) < mise(1, 1300)

# %% [markdown]
# ## The origin
#
# The width at least means something: it is the finest detail that we hope to see. The origin means nothing, so it ought not to matter.

# %%
origins = [0, 0.9]
for ax, origin in zip(panels(f"h = 1.5, origin {x0}" for x0 in origins), origins):
    npt.histogram(eruptions, 1.5, origin).plot(ax)
    rug(eruptions, ax)
plt.show()


# %% [markdown]
# **Figure 1.6.** The same eruptions in bins of the same width have one mode or two, according to the origin.
#
# On the left, the middle bin spans the thin stretch above 3 minutes *and* most of the long eruptions; on the right, it happens to sit over the gap. We chose those bins to make mischief. The slider moves the origin by a fraction of a bin, for that width and for a more sensible one. Predict: what will a shift of 1 look like? Can any shift merge the groups in the narrower bins?


# %% jupyter={"source_hidden": true}
# Slider: the origin moves by a fraction of a bin.
def draw_origin(shift=0.6):
    for ax, h in zip(panels(["h = 1.5", "h = 0.5"]), [1.5, 0.5]):
        npt.histogram(eruptions, h, 0).plot(ax, color="C1", linewidth=1)
        npt.histogram(eruptions, h, shift * h).plot(ax, color="C0")
        rug(eruptions, ax).set(xlim=(0, 7), ylim=(0, 0.65))
        ax.set(xticks=[2, 4, 6], yticks=[0, 0.3, 0.6])


explore(draw_origin, shift=np.linspace(0, 1, 11))

# %% [markdown]
# **Figure 1.7.** The eruptions with the origin at 0 (orange), and shifted by a fraction of a bin (blue). Narrower bins keep both modes, but the origin still changes their shapes.
#
# <details><summary>Answer</summary>
#
# A shift of one whole bin gives the same edges as no shift. The narrower bins always find two groups. Yet the short eruptions form a block a minute wide at a shift of 0, and a sharp peak at 0.6. A feature that comes and goes with the origin is no finding about the geyser.
#
# </details>
#
# ### Values on an edge
#
# Even with the same width and origin, two programs can disagree. Our bins hold their left edges, whereas R's `hist` closes its bins on the right, as $(a, b]$. A continuous variable has no chance of landing exactly on an edge. But real data are rounded, and both data and edges favour round numbers.

# %%
edges = np.arange(1.5, 5.6, 0.5)
ours = npt.histogram(eruptions, 0.5, origin=1.5).counts
as_in_r = pd.cut(eruptions, edges, right=True).value_counts(sort=False).to_numpy()
print(f"{eruptions.isin(edges).sum()} eruptions lie exactly on an edge")

# %% jupyter={"source_hidden": true}
# Table and check: the counts by each convention, against R's.
assert ours.tolist() == [51, 41, 5, 7, 30, 73, 61, 4]
assert as_in_r.tolist() == [55, 37, 5, 9, 34, 75, 54, 3]

names = [f"{a}–{a + 0.5}" for a in edges[:-1]]
pd.DataFrame([ours, as_in_r], index=["[a, b), ours", "(a, b], R's"], columns=names)

# %% [markdown]
# Seven of the eight counts differ, though neither row is wrong. If you cannot reproduce somebody's histogram, look at the edges first. Floating point adds a hazard of its own: `2.3 / 0.1` is a shade under 23, so with $h = 0.1$ and $x_0 = 0$ our three-line `histogram` would put 2.3 in the bin that *ends* there.
#
# ## Back to the geyser
#
# With real data there is no dashed line. What we can do is try several widths, and see what lasts.

# %% jupyter={"source_hidden": true}
# Figure: the eruptions in ever narrower bins.
narrowing = [0.5, 0.2, 0.1, 0.05, 0.02]
titles = [f"h = {h} minutes" for h in narrowing]
for ax, h in zip(panels(titles, columns=1, height=1.3), narrowing):
    npt.histogram(eruptions, h, origin=1.5).plot(ax, linewidth=1.2)
    rug(eruptions, ax)
plt.show()

# %% [markdown]
# **Figure 1.8.** Old Faithful's eruptions at five bin widths. The two groups appear at every width; the narrow spikes do not.
#
# At 0.2 we learn something more: the short eruptions are packed tightly around 2 minutes, while the long ones are more spread out. From 0.1 down, the picture breaks into spikes, like the undersmoothed running example.
#
# Could the valley be chance? Our opening counts were 75, 17 and 80, and a binomial count has a standard deviation below the square root of its mean, so 9 or less here. That assumes independence, however, and these rows are in time order.

# %%
print(f"correlation of each eruption with the next: {eruptions.autocorr():.2f}")

# %% [markdown]
# A short eruption is nearly always followed by a long one. This **serial correlation** leaves the mean (1.5) intact, since expectations add with or without independence, but the variance (1.6) need not hold. To allow for it, cut the record into 17 batches of 16 successive eruptions, and count within each. If the dependence fades within a few eruptions, the batches are nearly independent, so the variance of the total is about 17 times the variance among the batches. Its square root is a **standard error**: an estimate of a standard deviation over repeated samples. Working from batches in this way is the method of **batch means**.

# %%
batches = eruptions.to_numpy().reshape(17, 16)
for length in [2, eruptions.mean(), 4.5]:
    counts = np.sum(np.abs(batches - length) <= 0.25, axis=1)
    se = np.sqrt(17 * counts.var(ddof=1))
    print(f"near {length:.2f} minutes: {counts.sum()}, standard error {se:.1f}")

# %% [markdown]
# The alternation makes the peaks' counts steadier than independent draws would. By either reckoning, a drop of about 60 into the valley is far beyond chance.
#
# Some of the fine detail is not chance either. Convert the lengths to whole seconds, and look at their last digit.

# %%
seconds = (60 * eruptions).round().astype(int)
digits = (seconds % 10).value_counts().sort_index()
pd.DataFrame({"eruptions": digits.rename_axis("last digit")}).T


# %% [markdown]
# Each digit should turn up about 27 times, give or take 5, but 0 turns up 52 times. The geyser does not own a watch, so this is presumably the observers' taste for round numbers, known as **heaping** or digit preference. Very narrow bins describe how the data were written down as well as what was measured.


# %% jupyter={"source_hidden": true}
# Check: each conclusion about the geyser, by a second method.
def z_by_batches(terms):
    """A total over its standard error, from 17 batches of successive rows."""
    totals = np.reshape(np.asarray(terms, float), (17, 16)).sum(axis=1)
    return totals.sum() / np.sqrt(17 * totals.var(ddof=1))


def near(length):
    return (np.abs(eruptions - length) <= 0.25).astype(int)


# Each peak less the valley, paired within batches; then the valley at every origin.
assert all(z_by_batches(near(peak) - near(eruptions.mean())) > 5 for peak in [2, 4.5])
for shift in np.linspace(0, 1, 11):
    short, valley, long = npt.histogram(eruptions, 0.5, shift * 0.5)([1.9, 3, 4.4])
    assert 3 * valley < min(short, long)

# The short group is the tighter, by standard deviation and by interquartile range.
is_short = eruptions < 3
groups = [eruptions[is_short], eruptions[~is_short]]
assert groups[0].std() < 0.7 * groups[1].std()
short_iqr, long_iqr = (g.quantile(0.75) - g.quantile(0.25) for g in groups)
assert short_iqr < 0.7 * long_iqr
assert eruptions.shift(-1)[is_short].dropna().ge(3).mean() > 0.9

# The excess of zeros does not rest on independence.
assert z_by_batches((seconds % 10 == 0) - 0.1) > 3

# %% [markdown]
# ## Rules for the width
#
# The bound in Theorem 1.2 is roughly $ah^2 + b/(nh)$, for constants $a$ and $b$. Its derivative, $2ah - b/(nh^2)$, is zero when $h^3 = b/(2an)$, which suggests a width proportional to $n^{-1/3}$. It takes eight times the data to halve the bins.
#
# To choose one width for the whole curve, integrate the MSE over $x$. The result is the **mean integrated squared error**, or MISE, which is also the mean of the ISE. Write $R(g) = \int g(x)^2dx$, so that $R(f')$ is large for a density with steep sides.
#
# > **Theorem 1.3 (The best width).** In the setting of Theorem 1.1, let $f$ have two continuous derivatives, with $R(f')$ and $R(f'')$ finite. Under (1.7), apart from terms of smaller order,
# >
# > $$
# > \text{MISE} \approx \frac{h^2R(f')}{12} + \frac1{nh},
# > \quad\text{which is least at}\quad
# > h^* = \left\{\frac{6}{nR(f')}\right\}^{1/3}. \tag{1.7a}
# > $$
#
# We quote this from Scott (1979) and Freedman and Diaconis (1981); [chapter 4](04_mise.ipynb) gives a heuristic derivation. The second term is the integral of (1.6), and Problem 1.3 shows where the 12 comes from.
#
# Unfortunately $h^*$ depends on the density that we are trying to estimate. A **normal reference rule** pretends, only for choosing $h$, that $f$ is normal with standard deviation $\sigma$. Then $R(f') = 1/(4\sqrt\pi\,\sigma^3)$, so that $h^* = 3.49\,\sigma n^{-1/3}$. That is the second of three common rules, in which $s$ is the sample's standard deviation and IQR its interquartile range, from the 25% point to the 75% point:
#
# $$
# \begin{aligned}
# h_{\text{Sturges}} &= (\max X_i - \min X_i)\,/\,\lceil 1 + \log_2 n\rceil, \\
# h_{\text{Scott}} &= 3.49\,s\,n^{-1/3}, \\
# h_{\text{FD}} &= 2\,\text{IQR}\,n^{-1/3}.
# \end{aligned} \tag{1.8}
# $$
#
# **Sturges's rule** cuts the range into equal bins, adding one each time the sample doubles; the brackets $\lceil\ \rceil$ mean rounding up. **Scott's rule** puts $s$ for $\sigma$. The **Freedman–Diaconis rule** measures spread by the IQR, which a few outliers cannot inflate.


# %%
def rules(data):
    n = len(data)
    iqr = np.quantile(data, 0.75) - np.quantile(data, 0.25)
    return {
        "Sturges": (data.max() - data.min()) / np.ceil(1 + np.log2(n)),
        "Scott": 3.49 * np.std(data, ddof=1) * n ** (-1 / 3),
        "Freedman–Diaconis": 2 * iqr * n ** (-1 / 3),
    }


# %% jupyter={"source_hidden": true}
# Figure: the eruptions at the width that each rule chooses.
chosen = rules(eruptions)
titles = [f"{name}: h = {h:.2f}" for name, h in chosen.items()]
for ax, h in zip(panels(titles), chosen.values()):
    npt.histogram(eruptions, h, origin=1.55).plot(ax)
    rug(eruptions, ax)
plt.show()

# %% [markdown]
# **Figure 1.9.** The eruptions at the widths given by three rules, with the origin at 1.55. The last two keep both groups but blur them.
#
# Scott's and the Freedman–Diaconis rule see a large spread and conclude that the density is broad, when that spread is mostly the gap between two narrow groups. Sturges's does better here. Does it in general? For the running example we know $f$, and so can set the rules beside $h^*$. We take the first $n$ of `plenty`, the 100,000 draws behind Figure 1.5.

# %%
R = np.trapezoid(np.gradient(truth(grid), grid) ** 2, grid)  # R(f′)
sizes = [100, 3000, 100_000]
table = pd.DataFrame({n: rules(plenty[:n]) for n in sizes}).rename_axis(columns="n")
table.loc["h* of (1.7a)"] = [(6 / (n * R)) ** (1 / 3) for n in sizes]
table.round(2)

# %% [markdown]
# A thousand times the data narrows Scott's and the Freedman–Diaconis bins about tenfold, as it should, but leaves them more than twice too wide. Sturges's bins start as the narrowest of the three and end as much the widest. His rule oversmooths large samples.
#
# A **plug-in rule** does better by estimating $R(f')$ from the data, and putting the estimate into (1.7a). We can make a rough one for the geyser by fitting a normal curve to each group, split at 3 minutes. Far apart, the two curves contribute separately to $R(f')$, each in proportion to the square of its share $w$ of the data.

# %%
groups = eruptions.groupby(eruptions < 3)
w, sd = groups.size() / len(eruptions), groups.std()
R_hat = np.sum(w**2 / (4 * np.sqrt(np.pi) * sd**3))
h_plug_in = (6 / (len(eruptions) * R_hat)) ** (1 / 3)
print(f"plug-in width: {h_plug_in:.2f} minutes")


# %% [markdown]
# That is close to the 0.2 that served us well in Figure 1.8. Formula (1.7a) assumes independent rows, but its cube root is forgiving: even half the variance would narrow the bins by only a fifth.
#
# Given no width, `npt.histogram` uses a plug-in rule, with an estimate of $R(f')$ that does not need to be told about groups. [Chapter 5](05_cross_validation.ipynb) builds a rule of the same kind for smoother estimators. On data rounded to whole minutes, say, it makes the width a whole number of minutes too, for a reason that the sheet explores. Treat any rule as a first look, and try half and twice its width.


# %% jupyter={"source_hidden": true}
# Check: the rules against NumPy, Theorem 1.3 and the table against the exact MISE,
# and the geyser's widths by how well they predict rows that are held out.
def held_out_error(h):
    """ISE less R(f), with each batch held out in turn, averaged over origins."""
    scores = np.zeros(len(batches))
    for origin in h * np.arange(5) / 5:
        for j, batch in enumerate(batches):
            f = npt.histogram(np.delete(batches, j, axis=0).ravel(), h, origin)
            scores[j] += np.sum(f.counts**2) / (256**2 * h) - 2 * f(batch).mean()
    return scores / 5


for name, h in zip(["sturges", "scott", "fd"], chosen.values()):
    bins = len(np.histogram_bin_edges(eruptions, name)) - 1
    assert bins == np.ceil(np.round(np.ptp(eruptions) / h, 9))

sturges, scott, fd, best = table[100_000]
assert table[100].iloc[:3].idxmin() == table[100_000].idxmax() == "Sturges"
assert min(scott, fd) > 2 * best
assert mise(best, 100_000) < mise(scott, 100_000) < mise(sturges, 100_000)
assert np.isclose(mise(best, 100_000), 3 / (2 * 100_000 * best), rtol=0.05)

at_plug_in = held_out_error(h_plug_in)
for name in ["Scott", "Freedman–Diaconis"]:
    excess = held_out_error(chosen[name]) - at_plug_in
    assert excess.mean() > 2 * excess.std(ddof=1) / np.sqrt(len(batches))
    assert held_out_error(chosen["Sturges"]).mean() < (at_plug_in + excess).mean()

# %% [markdown]
# ## Why not maximum likelihood?
#
# Statistics has a general method for fitting a model: choose the member that makes the data most probable. Why not let it choose the density? Under a candidate density $g$, the **likelihood** of independent observations is the product $g(X_1)\cdots g(X_n)$. Taking its logarithm and dividing by $n$ does not change which $g$ wins, so we score $g$ by its mean **log-likelihood**,
#
# $$
# \ell(g) = \frac1n\sum_{i=1}^n \log g(X_i). \tag{1.9}
# $$
#
# The method starts well.
#
# > **Proposition 1.4 (Maximum likelihood).** Fix the bins. Among densities that are constant on each bin, the histogram has the greatest likelihood.
#
# *Proof.* Let $g$ have height $g_m$ on $B_m$. The $N_m$ terms of (1.9) from that bin are equal, so, summing over the occupied bins,
#
# $$
# \begin{aligned}
# \ell(g) - \ell(\hat f)
# &= \sum_m \frac{N_m}{n}\,\log\frac{g_m}{N_m/(nh)} \\
# &\le \sum_m \frac{N_m}{n}\left(\frac{g_m}{N_m/(nh)} - 1\right) \\
# &= \sum_m h\,g_m - 1 \;\le\; 0.
# \end{aligned} \tag{1.10}
# $$
#
# The second line uses $\log t \le t - 1$. The third holds because the counts add up to $n$, and $g$ has an area of at most 1 on these bins. ∎
#
# Now let likelihood choose the width as well. We halve $h$ again and again, scoring each histogram on the sample from which it was made.

# %%
halvings = 5 / 2 ** np.arange(17)
scores = [np.log(npt.histogram(sample, h, -10)(sample)).mean() for h in halvings]

# %% jupyter={"source_hidden": true}
# Figure and check: the score rises at every halving, and ends on the bound (1.11).
assert np.all(np.diff(scores) > 0)
assert np.isclose(scores[-1], -np.log(100 * halvings[-1]))

ax = plt.gca()
ax.semilogx(halvings, scores, "o-", label="the histogram")
ax.axhline(np.log(truth(sample)).mean(), label="the true density", **TRUTH)
ax.set(xlabel="bin width h, shrinking to the right", ylabel="mean log-likelihood")
ax.invert_xaxis()
ax.legend()
plt.show()

# %% [markdown]
# **Figure 1.10.** A histogram's log-likelihood on its own sample has no maximum. As the bins shrink, it passes that of the density that generated the data.
#
# The reason takes one line. Every observation's bin holds at least one observation, namely itself, so $\hat f(X_i) \ge 1/(nh)$, and
#
# $$
# \ell(\hat f) \ge \log\frac1{nh} \to \infty \qquad\text{as } h \to 0. \tag{1.11}
# $$
#
# Once every observation has a bin to itself the bound is exact, which is the straight stretch on the right. What do these high-scoring estimates look like?

# %% jupyter={"source_hidden": true}
# Figure: a close-up of the histogram as its bins shrink.
shrinking = [0.5, 0.05, 0.005]
for ax, h in zip(panels(f"h = {h}" for h in shrinking), shrinking):
    npt.histogram(sample, h, origin=-10).plot(ax, linewidth=1)
    rug(sample, truth.plot(ax)).set(xlim=(-5.5, -2.3), ylim=(-0.1, 2.1))
plt.show()

# %% [markdown]
# **Figure 1.11.** Part of the running example's wide peak. As the bins shrink, the histogram collapses into a spike of area $1/n$ on each observation.
#
# In the limit each spike is a *Dirac delta*, a lump of probability at a single point, and the collapse is known as the **Dirac catastrophe**. The corners are not to blame: smooth bumps on the observations, made ever narrower, also send the likelihood to infinity. Over *all* densities, there is no maximum likelihood estimate.
#
# The fault is **overfitting**. We examined the estimate on the very data that built it, and it passed by memorising them. Two fairer tests are its ISE, and the share of 10,000 *new* observations that land where it is zero.

# %% jupyter={"source_hidden": true}
# Table and check: three scores at five widths, on a grid that resolves the spikes.
fresh = truth.sample(10_000, rng)
fine = np.arange(-9.9995, 10, 0.001)
rows = {}
for h in [5, 1, 0.5, 0.05, 0.005]:
    f = npt.histogram(sample, h, origin=-10)
    score, missed = np.log(f(sample)).mean(), np.mean(f(fresh) == 0)
    ise = np.trapezoid((f(fine) - truth(fine)) ** 2, fine)
    rows[f"h = {h}"] = [f"{score:.2f}", f"{missed:.0%}", f"{ise:.3f}"]
assert missed > 0.9

columns = ["mean log-likelihood", "new data called impossible", "ISE"]
pd.DataFrame(rows, index=columns).T

# %% [markdown]
# The likelihood rises all the way down the table. The ISE falls at first, as the bias goes, and then soars with the variance. The estimate with the highest likelihood is by far the furthest from the truth, and rules out nearly everything that happens next.
#
# Having given up a *shape*, we must assume *smoothness*: that the density near an observation is much like the density at it. The width $h$ is a **smoothing parameter**, which says how near is near. Fit to the sample cannot choose it, but fit to data that the estimate has *not* seen can, as [chapter 5](05_cross_validation.ipynb) shows.
#
# ## What to remember
#
# - A histogram estimates a density by $\hat f(x) = N_m/(nh)$. Areas are probabilities, counts are not densities, and bins may be empty.
# - Narrow bins give variance, of about $f(x)/(nh)$. Wide bins give bias, because the histogram estimates the average of $f$ over a bin.
# - It is consistent if $h \to 0$ and $nh \to \infty$. The best $h$ is proportional to $n^{-1/3}$. Rules based on the overall spread blur separate groups, so a plug-in rule estimates $R(f')$ instead.
# - The origin changes the picture; on rounded data, so does the side on which bins are closed. Trust features that survive other widths and origins, and are large beside their standard errors.
# - Unrestricted maximum likelihood collapses to spikes on the data. Smoothness has to be imposed.
#
# On [the exercise sheet](../exercises/01_histogram/01_histogram.ipynb) you build a histogram with unequal bins, and find out how often one shows peaks that are not there. Every estimator in this course has a smoothing parameter, but the origin is a nuisance that we can be rid of. [Chapter 2](02_naive_estimator.ipynb) does that, by giving each $x$ a bin of its own.

# %% [markdown]
# ## Problems
#
# The observations are independent throughout. Problems 1.1 and 1.2 are routine; 1.6 and 1.7 are of examination standard.
#
# **Problem 1.1.** Ten durations, in minutes, are 1.6, 1.8, 1.9, 2.0, 2.3, 3.6, 4.0, 4.1, 4.4 and 4.7. Take $h = 0.5$.
#
# - (a) Find $\hat f(2.1)$ with the origin at 0, and with the origin at 0.25.
# - (b) With the origin at 0, what probability does $\hat f$ give to the interval from 1.75 to 2.25?
# - (c) The data and the bins are converted to seconds. What happens to the first answer in (a), and to (b)?
#
# **Problem 1.2.** Two bins of width $h$ have probabilities $p$ and $q$, and counts $N$ and $M$, in a sample of $n$.
#
# - (a) Show that the first bar's standard deviation, divided by its mean, is $\sqrt{(1 - p)/(np)}$. For small $p$, what expected count makes this 10%?
# - (b) What is the distribution of $N + M$? Deduce that $\operatorname{Cov}(N, M) = -npq$, and find $\operatorname{Var}(N - M)$.
# - (c) Neighbouring bins hold 30 and 22 of 272 observations. Is that good evidence that the density falls from the first to the second? Is it good evidence that it is level?
#
# **Problem 1.3.** Let $f(x) = 2x$ on $[0, 1]$, with $k$ bins of width $h = 1/k$ and the origin at 0.
#
# - (a) Show that the bias at $x$ is $2(c - x)$, where $c$ is the centre of the bin that holds $x$.
# - (b) Show that the integrated squared bias is $h^2/3$. Compare it with (1.7a), taking $R(f')$ over $[0, 1]$.
# - (c) Taking the integrated variance as $1/(nh)$, find the best number of bins for $n = 1500$.
#
# **Problem 1.4.** Let $f$ be uniform on $[0, 1]$, and $h = 1/k$ for a whole number $k$.
#
# - (a) With the origin at 0, show that the MISE is exactly $(k - 1)/n$. Which $k$ is best?
# - (b) With the origin at $h/2$, show that the integrated squared bias is $h/2$.
# - (c) Taking the integrated variance in (b) as $1/(nh)$, find the best $h$ and its MISE. Why does Theorem 1.3 not apply?
#
# **Problem 1.5.** This problem measures the cost of a wrong width, by the approximation (1.7a).
#
# - (a) Show that the width $ch^*$ has $(c^2 + 2/c)/3$ times the MISE of $h^*$. Which is worse, half of $h^*$ or twice?
# - (b) Verify that a normal density has $R(f') = 1/(4\sqrt\pi\,\sigma^3)$. Its IQR is $1.349\sigma$. What does the Freedman–Diaconis rule cost in a large normal sample?
# - (c) Let $f = \frac12N(-a, 1) + \frac12N(a, 1)$, with $a$ so large that the overlap can be ignored. Show that in a large sample Scott's rule has $c = 2^{-1/3}\sqrt{1 + a^2}$, and find its cost at $a = 5$.
#
# **Problem 1.6.** Every bin of a histogram is cut in half, with the origin unchanged.
#
# - (a) Use Proposition 1.4 to show that $\ell(\hat f)$ cannot fall.
# - (b) Let $t_m$ be the share of the observations in $B_m$ that lie in its left half. Show that $\ell(\hat f)$ rises by $\sum_m (N_m/n)\{\log 2 - H(t_m)\}$, where $H(t) = -t\log t - (1 - t)\log(1 - t)$ and $0\log 0 = 0$. What is the largest possible rise, and when does it occur?
# - (c) Give two observations, an origin and two widths for which the *narrower* bins have the lower likelihood.
#
# **Problem 1.7.** Let $R(f)$ be finite, and write $S = \sum_m p_m^2$.
#
# - (a) Show that the integrated variance is exactly $(1 - S)/(nh)$, and the integrated squared bias exactly $R(f) - S/h$.
# - (b) Show that $\hat S = \sum_m N_m(N_m - 1)/\{n(n - 1)\}$ is unbiased for $S$. Hence find an unbiased estimator of $\text{MISE} - R(f)$. Why is that enough for choosing $h$?
# - (c) What does your estimator do as $h \to 0$ if no two observations are equal? Show that it tends to $-\infty$ if more than $n(n - 1)/\{2(n + 1)\}$ pairs are tied. What does that imply for rounded data?
#
# ## Further reading
#
# Sturges (1926) gave his rule long before the histogram was studied as an estimator. Scott (1979) and Freedman and Diaconis (1981) found the width that minimises its MISE, and Wand (1997) developed plug-in rules for that width. Rudemo (1982) chose it by cross-validation, which is close to the method of Problem 1.7. Good and Gaskins (1971) rescued maximum likelihood by adding a penalty for roughness.
#
# Among the standard texts, Scott (1992) treats histograms most fully, while Silverman (1986) uses them, as we do, to motivate smoother estimators. Azzalini and Bowman (1990) study Old Faithful as a time series. The [bibliography](../docs/bibliography.md) has the full references.
