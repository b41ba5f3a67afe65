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
# # Sheet 17. Quantiles and outliers
#
# You will estimate quantile curves, turn two of them into an interval with a guarantee, find out when a median beats a mean, and measure how unequal earnings are at each age. Read [chapter 17](../../notebooks/17_quantiles_and_outliers.ipynb) first.
#
# Allow about 2 hours. There are 24 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

import npteach as npt
from npteach.course import points, setup
from npteach.course.checks import (
    expect,
    expect_call,
    expect_choice,
    once_answered,
    secret,
    self_check,
)

setup()


# %% [markdown]
# ## Question 1. Scoring a quantile (2 points)
#
# Forecasts $q_i$ of the $\tau$-quantile are judged by their mean check loss,
#
# $$
# \frac1n\sum_{i=1}^n\rho_\tau(Y_i - q_i), \qquad \rho_\tau(u) = u\,\{\tau - \mathbf 1(u < 0)\}.
# $$
#
# Write it.


# %%
def mean_loss(Y, q, tau):
    """Return the mean check loss. Y and q are arrays of equal length."""
    # BEGIN SOLUTION
    u = Y - q
    return np.mean(u * (tau - (u < 0)))
    # END SOLUTION


# %%
@self_check
def question_1():
    Y, q = np.array([1.0, 4.0, 9.0, 2.0]), np.array([2.0, 2.0, 3.0, 2.0])
    hints = {
        "The residual is Y − q. A point above its forecast costs τ a unit.": 0.425,
        "That is the total. Take the mean.": 7.3,
        "That is the mean absolute error. The two sides have different prices.": 2.25,
        "A loss is never negative. Check the points below their forecasts.": 1.775,
    }
    expect_call(mean_loss, [Y, q, 0.9], 1.825, hints)
    expect_call(mean_loss, [np.array([0.0, 5.0]), np.array([4.0, 3.0]), 0.25], 1.75)
    # BEGIN HIDDEN TESTS
    Y, q = np.random.default_rng(1).normal(size=(2, 40))
    for tau in [0.05, 0.5]:
        right = np.maximum(tau * (Y - q), (1 - tau) * (q - Y)).mean()
        expect_call(mean_loss, [Y, q, tau], right)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** By Theorem 17.1 the true quantile has the least expected loss. So this score, on held-out rows, can choose between quantile curves just as squared error chooses between mean curves.

# %% [markdown]
# ## Question 2. A local quantile (3 points)
#
# The chapter fitted a local line. A local *constant* needs no iteration. Give row $i$ a weight $W_i$ proportional to $\exp\{-\frac12(X_i - x)^2/h^2\}$, with the weights summing to 1. Theorem 17.1 says that $\sum_iW_i\rho_\tau(Y_i - q)$ is least at the **weighted quantile**: the smallest $Y_j$ for which
#
# $$
# \sum_{i=1}^nW_i\,\mathbf 1(Y_i \le Y_j) \ge \tau.
# $$
#
# Write it. `np.argsort` and `np.cumsum` will help.


# %%
def local_quantile(x, X, Y, tau, h):
    """Return the weighted τ-quantile of the array Y at the number x."""
    # BEGIN SOLUTION
    order = np.argsort(Y)
    K = np.exp(-0.5 * ((X[order] - x) / h) ** 2)
    share = np.cumsum(K) / K.sum()
    return Y[order][np.argmax(share >= tau)]
    # END SOLUTION


# %%
@self_check
def question_2():
    @secret
    def weighted(x, X, Y, tau, h):
        K = stats.norm.pdf(X, x, h)
        return np.quantile(Y, tau, weights=K, method="inverted_cdf")

    X = np.linspace(0, 10, 200)
    Y = 3 * np.sin(37 * X) - X
    right, total = weighted(3, X, Y, 0.8, 3), np.exp(-((X - 3) ** 2) / 18).sum()
    hints = {
        "That has the share τ above it. Count from below.": weighted(3, X, Y, 0.2, 3),
        "That ignores the weights.": np.quantile(Y, 0.8, method="inverted_cdf"),
        "That is one too early: the share must reach τ.": Y[right > Y].max(),
        "Put the weights in the same order as the sorted Y.": weighted(
            3, X, np.sort(Y), 0.8, 3
        ),
        "Divide the distance by h before squaring.": weighted(3, X, Y, 0.8, 3**0.5),
        "The exponent has a factor of ½.": weighted(3, X, Y, 0.8, 3 / 2**0.5),
        "Scale the weights so that they sum to 1.": weighted(3, X, Y, 0.8 / total, 3),
    }
    expect_call(local_quantile, [3.0, X, Y, 0.8, 3.0], right, hints)
    arguments = [14.0, 2 * X[::-1], Y**2, 0.3, 0.9]
    expect_call(local_quantile, arguments, weighted(*arguments))
    arguments = [2.0, np.array([1.0, 3.0]), np.array([5.0, 2.0]), 0.5, 1.0]
    expect_call(local_quantile, arguments, 2, {"A share of exactly τ is enough.": 5})
    # BEGIN HIDDEN TESTS
    X, Y = npt.datasets.gagurine()[["age", "gag"]].to_numpy().T
    for x, tau, h in [(15.0, 0.05, 1.0), (2.0, 0.5, 0.4), (8.0, 0.95, 2.0)]:
        expect_call(local_quantile, [x, X, Y, tau, h], weighted(x, X, Y, tau, h))
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** This inverts (17.10) with $b = 0$. The answer is always one of the observed responses, so it cannot be a negative concentration, and a higher $\tau$ cannot give a lower value, so the curves never cross. Like any local constant, it has boundary bias.

# %% [markdown]
# ## Question 3. An interval that follows the spread
#
# ### Question 3a. The margin (2 points)
#
# Given $N$ conformity scores, the conformal margin is the $k$th smallest, where $k = \lceil(1 - \alpha)(N + 1)\rceil$. Write it. You may assume that $k \le N$.


# %%
def margin(scores, alpha):
    """Return the conformal margin of an array of scores."""
    # BEGIN SOLUTION
    k = int(np.ceil((1 - alpha) * (len(scores) + 1)))
    return np.sort(scores)[k - 1]
    # END SOLUTION


# %%
@self_check
def question_3a():
    scores = np.random.default_rng(3).permutation(np.arange(1.0, 21) ** 2)
    hints = {
        "Python counts from 0, so the kth smallest has index k − 1.": 18**2,
        "Use N + 1, for the new row, and round up.": 16**2,
        "Take one of the scores, without interpolating.": np.quantile(scores, 0.8),
    }
    expect_call(margin, [scores, 0.2], 17**2, hints)
    scores = np.array([0.5, -2.0, 3.0, -1.0, 1.5, -4.0])
    expect_call(margin, [scores, 0.7], -1.0, {"Keep the scores' signs.": 1.5})
    # BEGIN HIDDEN TESTS
    expect_call(margin, [np.arange(100.0, 0, -1), 0.05], 96)
    expect_call(margin, [np.arange(10.0), 0.1], 9)
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 3b. Conformalised quantile regression (3 points)
#
# Two quantile curves, $\hat q_\text{low}$ and $\hat q_\text{high}$, have been fitted to a training set. Score each calibration row by how far it lies outside them,
#
# $$
# R_i = \max\{\hat q_\text{low}(X_i) - Y_i,\ Y_i - \hat q_\text{high}(X_i)\},
# $$
#
# which is negative for a row between the curves. Let $r$ be the margin of these scores. Work out which values of $y$ would have a score of at most $r$ at a new $x$, and return the two ends of that interval.


# %%
def interval(x, low, high, X, Y, alpha):
    """Return the lower and upper limits at the number x.

    low and high are functions. The arrays X and Y are the calibration set.
    """
    # BEGIN SOLUTION
    r = margin(np.maximum(low(X) - Y, Y - high(X)), alpha)
    return low(x) - r, high(x) + r
    # END SOLUTION


# %%
@self_check
def question_3b():
    X, Y = np.arange(1.0, 7), np.array([1.5, 5.0, 1.0, 6.0, 13.0, 5.5])
    hints = {
        "Those are the curves themselves. Move them by the margin.": [10, 20],
        "A positive margin should widen the interval.": [12, 18],
        "The two ends move in opposite directions.": [12, 22],
        "One score covers both tails, so do not halve α.": [7, 23],
    }
    arguments = [10.0, lambda x: x, lambda x: 2 * x, X, Y, 0.3]
    expect_call(interval, arguments, [8, 22], hints)
    X, Y = np.array([2.0, 4.0, 6.0, 8.0]), np.array([0.0, 1.0, -1.0, 2.0])
    hints = {"Keep the scores' signs: curves too far apart must move in.": [-5, 6]}
    arguments = [5.0, lambda x: -x, lambda x: x + 1, X, Y, 0.5]
    expect_call(interval, arguments, [-1, 2], hints)
    # BEGIN HIDDEN TESTS
    X, Y = np.zeros(10), np.arange(10.0)
    expect_call(interval, [0.0, np.sin, np.cos, X, Y, 0.25], [-7, 8])
    # END HIDDEN TESTS


# %% [markdown]
# Here is your interval for the chapter's children. Half of them train the 5% and 95% curves, and the other half calibrate them.


# %%
@once_answered
def conformal_chart():
    X, Y = npt.datasets.gagurine()[["age", "gag"]].to_numpy().T
    train, rest = np.split(np.random.default_rng(17).permutation(len(X)), 2)
    low, high = (
        npt.smoothing_spline(X[train], Y[train], df=6, quantile=tau)
        for tau in (0.05, 0.95)
    )
    ages = np.linspace(0, 17, 69)
    limits = np.array([interval(x, low, high, X[rest], Y[rest], 0.1) for x in ages])
    ax = points(X[rest], Y[rest])
    ax.fill_between(ages, *limits.T, alpha=0.25, label="conformal 90% interval")
    ax.plot(ages, low(ages), color="C1", linewidth=1, label="5% and 95% curves")
    ax.plot(ages, high(ages), color="C1", linewidth=1)
    ax.set(xlabel="age (years)", ylabel="GAG concentration")
    ax.legend()
    plt.show()


# %% [markdown]
# **Explanation.** The score is at most $r$ exactly when $\hat q_\text{low}(x) - r \le y \le \hat q_\text{high}(x) + r$. The proof of Theorem 17.3 applies unchanged. The curves supply the shape, wide for infants and narrow later, and calibration corrects the overall coverage. A negative margin pulls in curves that were too cautious.

# %% [markdown]
# ## Question 4. Mean or median?
#
# Each row of these arrays is a sample of 51 values, centred on 0. In `clean` they are standard normal. In `dirty`, each has had a 5% chance of being multiplied by 10, as if its decimal point had slipped.

# %%
rng = np.random.default_rng(4)
clean = rng.normal(size=(4000, 51))
dirty = clean * np.where(rng.random(clean.shape) < 0.05, 10, 1)

# %% [markdown]
# ### Question 4a. The experiment (3 points)
#
# Estimate the centre of every sample by its median and by its mean. Divide the median's mean squared error by the mean's, to get `clean_ratio` and `dirty_ratio`.

# %%
# BEGIN SOLUTION: clean_ratio, dirty_ratio
clean_ratio, dirty_ratio = (
    np.mean(np.median(samples, axis=1) ** 2) / np.mean(samples.mean(axis=1) ** 2)
    for samples in (clean, dirty)
)
print(f"{clean_ratio:.2f}, {dirty_ratio:.2f}")
# END SOLUTION


# %%
@self_check
def question_4a():
    @secret
    def ratio(samples):
        return np.sum(np.median(samples, 1) ** 2) / np.sum(np.mean(samples, 1) ** 2)

    for name, answer, samples in [
        ("clean_ratio", clean_ratio, clean),
        ("dirty_ratio", dirty_ratio, dirty),
    ]:
        right = ratio(samples)
        hints = {
            "Put the median's error on top.": 1 / right,
            "Compare mean squared errors, not their roots.": right**0.5,
            "Each sample is a row. Check your axis.": ratio(samples.T),
        }
        expect(name, answer, right, hints, rtol=0.02)
    # BEGIN HIDDEN TESTS
    expect("clean_ratio", clean_ratio, np.pi / 2, rtol=0.1)
    expect("dirty_ratio", dirty_ratio, np.pi / 2 / 0.955**2 / 5.95, rtol=0.1)
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 4b. The theory (3 points)
#
# A value in `dirty` is $N(0, 1)$ with probability 0.95, and otherwise $N(0, 10^2)$. Use (17.8) to predict `dirty_ratio`. Then explain, by their influence functions, why the slips harm one estimator so much more than the other.

# %% [markdown]
# **Model answer.** One value has variance $0.95 + 0.05 \times 100 = 5.95$, so the mean has variance $5.95/n$. The density at the median is $f(0) = (0.95 + 0.05/10)\varphi(0) = 0.381$, so the median has variance about $1/\{4nf(0)^2\} = 1.72/n$. The ratio is 0.29, close to the experiment's. The mean's influence function is $y$, so a value ten times as large adds a hundred times as much to its variance. The median's is $\pm1/\{2f(0)\}$, whatever the size of $y$. It suffers only because the slips thin the density at the centre by 4.5%.
#
# **Rubric.**
#
# - 1 point: the mean's variance, $5.95/n$.
# - 1 point: the density at 0, the median's variance, and a ratio near 0.29.
# - 1 point: contrasts the unbounded influence of the mean with the bounded influence of the median.

# %% [markdown]
# ## Question 5. Inequality and age
#
# `earnings` holds the hourly earnings of 61,395 American workers. A common measure of inequality is the **90/10 ratio**, the 90th percentile divided by the 10th.

# %%
workers = npt.datasets.earnings()
age, pay = workers.age.to_numpy(float), workers.earnings.to_numpy()

# %% [markdown]
# ### Question 5a. The ratio (3 points)
#
# Use your `local_quantile`, with $h = 1$, to find the 90/10 ratio at the ages 25, 40 and 55. Put the three numbers, in that order, in `ratios`.

# %%
# BEGIN SOLUTION: ratios
ratios = [
    local_quantile(x, age, pay, 0.9, 1) / local_quantile(x, age, pay, 0.1, 1)
    for x in [25, 40, 55]
]
print(np.round(ratios, 2))
# END SOLUTION


# %%
@self_check
def question_5a():
    low, high = np.array(secret([[6.5, 8.316, 8.5], [21.635, 33.846, 34.615]]))
    hints = {
        "Divide the 90th percentile by the 10th.": low / high,
        "That is the gap in dollars. Take the ratio.": high - low,
        "A ratio of logarithms is not a ratio of pay.": np.log(high) / np.log(low),
    }
    expect("ratios", ratios, high / low, hints, rtol=0.01)
    # BEGIN HIDDEN TESTS
    # The plain quantiles of those within a year of each age should be close.
    near = [workers.earnings[abs(workers.age - x) <= 1] for x in [25, 40, 55]]
    plain = [group.quantile(0.9) / group.quantile(0.1) for group in near]
    expect("ratios", ratios, plain, rtol=0.06)
    # END HIDDEN TESTS


# %%
@once_answered
def earnings_chart():
    ages, ax = np.arange(22, 65, 3), plt.gca()
    for tau in [0.9, 0.5, 0.1]:
        curve = [local_quantile(x, age, pay, tau, 1) for x in ages]
        ax.plot(ages, curve, label=f"{tau:.0%}")
    ax.set(xlabel="age (years)", ylabel="earnings (dollars an hour)", ylim=(0, None))
    ax.legend()
    plt.show()


# %% [markdown]
# ### Question 5b. What it shows (2 points)
#
# Describe how inequality changes with age, and say which end of the distribution is responsible. A journalist concludes from the figure that "a low-paid worker of 25 can expect almost no rise in thirty years". Does that follow?

# %% [markdown]
# **Model answer.** The ratio rises from about 3.3 at 25 to 4.1 at 40, and is the same at 55. The top is responsible: the 90th percentile climbs by 60%, and the 10th by about 30%. The journalist's claim does not follow. A quantile curve compares different people at each age, and does not follow anyone. A worker at the 10th percentile at 25 may be at the median by 55. Today's 55-year-olds also belong to another generation, and only those in work are counted.
#
# **Rubric.**
#
# - 1 point: inequality rises, mostly before 40, because the upper quantile grows faster.
# - 1 point: rejects the claim, because people change rank or because the ages are different cohorts.

# %% [markdown]
# ## Question 6. What is guaranteed? (3 points)
#
# A clinic builds a 90% split conformal interval for GAG from a random sample of its patients. Which of these statements are true? There may be more than one.
#
# - **(a)** A new infant at this clinic has at least a 90% chance of being covered.
# - **(b)** If the fitted curve is a badly chosen straight line, the interval covers less than 90% of new patients.
# - **(c)** The training rows would have served equally well for calibration.
# - **(d)** With enough data, the interval becomes as narrow as we please.
# - **(e)** If the interval is built for log GAG, the exponentials of its ends give an interval for GAG with the same coverage.
#
# Give your answer as a string of letters, such as `"a, c"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "e"
# END SOLUTION


# %%
@self_check
def question_6():
    options = secret(
        {
            "a": "Look at the chapter's table of coverage by age.",
            "b": "Where does the proof use the quality of the curve?",
            "c": "What would the scores be, if the curve passed through its own rows?",
            "d": "That is true of a confidence band. What must this interval contain?",
            "e": True,
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** The proof uses only the ranks of the scores, so a poor curve costs width but not coverage (b). An increasing transformation does not change whether a value is inside (e). The coverage is marginal, and infants may get far less (a). Training rows have smaller residuals than a new row, so they are not exchangeable with it (c). More data remove the error of the curve, but not the differences between children (d).
