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
# # Sheet 22. The limits of estimation
#
# You will trap a minimax risk between two numbers, let the data choose a bandwidth at one point, and put an honest interval on the earnings of 40-year-olds. Read [chapter 22](../../notebooks/22_limits_of_estimation.ipynb) first.
#
# Allow about 2 hours. There are 27 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import optimize, stats

import npteach as npt
from npteach.course import setup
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
# ## Question 1. The worst case for given weights
#
# Throughout, $Y_i = m(X_i) + \varepsilon_i$, with fixed $X_i$ and independent $N(0, \sigma^2)$ noise. The class is $\mathcal H(1, L)$, the curves with $\lvert m(s) - m(t)\rvert \le L\lvert s - t\rvert$. Let $\hat m(x) = \sum_i W_iY_i$, with weights that add up to 1 and are never negative. Its worst-case risk is then exactly
#
# $$
# \Bigl(L\sum_i W_i\lvert X_i - x\rvert\Bigr)^2 + \sigma^2\sum_i W_i^2.
# $$
#
# ### Question 1a. The proof (3 points)
#
# Show that no curve in the class gives a greater risk than this, saying where you use each condition on the weights. Name a curve that gives exactly this risk. What is the worst-case risk if the weights do not add up to 1?

# %% [markdown]
# **Model answer.** The variance is $\sigma^2\sum_i W_i^2$ at every curve. As the weights add up to 1, the bias is $\sum_i W_i\{m(X_i) - m(x)\}$. As they are never negative, its absolute value is at most $\sum_i W_iL\lvert X_i - x\rvert$. The curve $m(t) = L\lvert t - x\rvert$ is in the class, by the triangle inequality, and gives equality in every term.
#
# The class contains every constant $a$, at which the bias is $a(\sum_i W_i - 1)$. Unless the weights add up to 1, this is unbounded, and the worst-case risk is infinite.
#
# **Rubric.**
#
# - 1 point: bounds the bias, saying where each condition on the weights is used, and adds the variance.
# - 1 point: a curve in the class that attains the bound.
# - 1 point: the risk is unbounded, with a reason.

# %% [markdown]
# ### Question 1b. The code (3 points)
#
# Write that worst-case risk for Nadaraya–Watson with the triangular kernel. Its weights are proportional to $\max(h - \lvert X_i - x\rvert, 0)$.


# %%
def worst_risk(X, x, h, L, sigma):
    """Return the worst-case risk at the number x, for the design points in X."""
    # BEGIN SOLUTION
    distance = np.abs(X - x)
    W = np.maximum(h - distance, 0)
    W = W / W.sum()
    return (L * W @ distance) ** 2 + sigma**2 * W @ W
    # END SOLUTION


# %%
@self_check
def question_1b():
    @secret
    def parts(X, x, h, L, sigma):
        kink = npt.nadaraya_watson(X, L * abs(X - x), h, "triangular")
        return float(kink(x)), sigma**2 * np.sum(kink.weights(x) ** 2)

    @secret
    def slips(X, x, h, L, sigma):
        K = np.maximum(h - abs(X - x), 0)
        return K.sum(), L * K @ (X - x) / K.sum()

    for arguments in [
        [np.array([0.0, 1.0, 1.5, 3.0, 6.0]), 1.2, 2.0, 3.0, 0.5],
        [np.arange(1, 21) / 20, 0.1, 0.33, 4.0, 2.0],
    ]:
        bias, variance = parts(*arguments)
        right, sigma = bias**2 + variance, arguments[-1]
        total, signed = slips(*arguments)
        hints = {
            "Scale the weights so that they add up to 1.": right * total**2,
            "The worst bias uses the distances' absolute values.": signed**2 + variance,
            "Square the bias before you add the variance.": bias + variance,
            "That is the root of the risk.": right**0.5,
            "The variance has σ², not σ.": bias**2 + variance / sigma,
        }
        expect_call(worst_risk, arguments, right, hints)
    # BEGIN HIDDEN TESTS
    arguments = [np.random.default_rng(1).normal(size=40), -0.4, 0.7, 1.5, 1.2]
    bias, variance = parts(*arguments)
    expect_call(worst_risk, arguments, bias**2 + variance)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** This is Theorem 22.1 with no unknown constant. Whatever $h$ we try, the result is an upper bound on the minimax risk.

# %% [markdown]
# ## Question 2. The best test (2 points)
#
# For this question only, let each observation have its own standard deviation $\sigma_i$. Dividing $Y_i$ by $\sigma_i$ loses nothing, and makes the variances equal. Use that idea and Lemma 22.2 to find how often the best test between two curves errs. That is the average of its two error probabilities.


# %%
def least_error(m0, m1, sigmas):
    """Return the best test's chance of error.

    The three arrays hold the two curves and the noise's sd at each design point.
    """
    # BEGIN SOLUTION
    D = np.sqrt(np.sum(((m1 - m0) / sigmas) ** 2))
    return stats.norm.cdf(-D / 2)
    # END SOLUTION


# %%
@self_check
def question_2():
    m0, m1 = np.array([1.0, 0.0, 2.0]), np.array([2.0, -4.0, 3.0])
    sigmas, right = np.array([1.0, 2.0, 0.5]), secret(0.0668072)
    hints = {
        "That is the sum of the two error probabilities. Halve it.": 2 * right,
        "That is the chance of being right.": 1 - right,
        "The test's cut-off lies halfway between the curves.": secret(0.0013499),
        "You have used D² where D belongs.": secret(3.39767e-06),
    }
    expect_call(least_error, [m0, m1, sigmas], right, hints, rtol=1e-4)
    arguments = [np.array([0.5, 1.0]), np.array([1.7, 4.2]), np.array([2.0, 4.0])]
    expect_call(least_error, arguments, secret(0.3085375), rtol=1e-4)
    # BEGIN HIDDEN TESTS
    expect_call(least_error, [m0, m0, sigmas], 0.5)
    # With one observation, the best test cuts at the midpoint.
    arguments = [np.array([3.0]), np.array([1.0]), np.array([0.7])]
    expect_call(least_error, arguments, stats.norm(1, 0.7).sf(2))
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** After the division the noise has variance 1, so $D^2 = \sum_i\{m_1(X_i) - m_0(X_i)\}^2/\sigma_i^2$. A difference between the curves counts for little where the noise is large.

# %% [markdown]
# ## Question 3. A lower bound (3 points)
#
# The curve $m_1(t) = L\max(h - \lvert t - x\rvert, 0)$ is in $\mathcal H(1, L)$, and so is $m_0 = -m_1$. Write Le Cam's bound for this pair: $\frac14\Delta^2$ times the best test's chance of error, where $\Delta$ is the distance between the curves at $x$.


# %%
def le_cam(X, x, h, L, sigma):
    """Return the lower bound on the minimax risk at x. sigma is one number."""
    # BEGIN SOLUTION
    m1 = L * np.maximum(h - np.abs(X - x), 0)
    gap = 2 * L * h
    return gap**2 / 4 * least_error(-m1, m1, np.full(len(X), sigma))
    # END SOLUTION


# %%
@self_check
def question_3():
    @secret
    def bound(X, x, h, L, sigma):
        half_gaps = np.interp(X, [x - h, x, x + h], [0, L * h, 0])
        return (L * h) ** 2 * stats.norm.sf(np.linalg.norm(half_gaps), scale=sigma)

    X = np.array([0.0, 1.0, 1.5, 3.0, 6.0])
    right, from_zero = bound(X, 1.2, 2.0, 0.4, 1.5), bound(X, 1.2, 2.0, 0.2, 1.5)
    hints = {
        "The curves are 2Lh apart at x.": right / 4,
        "The estimate need only be half the gap from the truth.": 4 * right,
        "That compares m₁ with zero. Compare it with −m₁.": from_zero,
        "The test, too, is between m₁ and −m₁.": 4 * from_zero,
        "Δ is the gap at x itself, which need not be a design point.": 0.9**2 * right,
    }
    expect_call(le_cam, [X, 1.2, 2.0, 0.4, 1.5], right, hints)
    arguments = [np.arange(1, 21) / 20, 0.1, 0.33, 4.0, 2.0]
    expect_call(le_cam, arguments, bound(*arguments))
    # BEGIN HIDDEN TESTS
    # With no observation under the bump, a test can only guess.
    expect_call(le_cam, [X, 4.5, 1.0, 3.0, 0.2], 9 / 2)
    arguments = [np.random.default_rng(3).normal(size=40), -0.4, 0.7, 0.5, 1.2]
    expect_call(le_cam, arguments, bound(*arguments))
    # END HIDDEN TESTS


# %%
@once_answered
def both_bounds():
    X, hs = np.arange(1, 201) / 200, np.geomspace(0.01, 0.1, 60)
    ax = plt.gca()
    ax.plot(hs, [worst_risk(X, 0.5, h, 5, 0.5) for h in hs], label="upper bounds")
    ax.plot(hs, [le_cam(X, 0.5, h, 5, 0.5) for h in hs], label="lower bounds")
    ax.set(xlabel="h", ylabel="risk", title="n = 200, L = 5 and σ = 0.5")
    ax.legend()
    plt.show()


# %% [markdown]
# **Explanation.** Every point on the upper curve is above the minimax risk, and every point on the lower curve is below it. The lower bound is weak for a narrow bump, whose $\Delta$ is small, and for a wide one, which is easily detected.

# %% [markdown]
# ## Question 4. Trapping the minimax risk
#
# ### Question 4a. The experiment (3 points)
#
# Take $X_i = i/n$, $x = 0.5$, $L = 5$ and $\sigma = 0.5$, and search over the bandwidths `np.geomspace(0.005, 0.1, 100)`. Find the tightest upper bound and the tightest lower bound on the minimax risk, for $n = 200$ and for $n = 1600$.
#
# Put them in the lists `upper` and `lower`, with $n = 200$ first.

# %%
# BEGIN SOLUTION: upper, lower
hs = np.geomspace(0.005, 0.1, 100)
designs = [np.arange(1, n + 1) / n for n in [200, 1600]]
upper = [min(worst_risk(X, 0.5, h, 5, 0.5) for h in hs) for X in designs]
lower = [max(le_cam(X, 0.5, h, 5, 0.5) for h in hs) for X in designs]
print(np.array([upper, lower]).round(5))
# END SOLUTION


# %%
@self_check
def question_4a():
    above = np.array(secret([0.02346, 0.005881]))
    below = np.array(secret([0.007072, 0.001777]))
    hints = {
        "Put n = 200 first.": above[::-1],
        "Give the risk, not its root.": above**0.5,
    }
    expect("upper", upper, above, hints, rtol=0.01)
    hints = {
        "Put n = 200 first.": below[::-1],
        "Give the risk, not its root.": below**0.5,
        "Every h gives a true lower bound, so the tightest is the greatest.": secret(
            [3.2303e-05, 0]
        ),
        "The design points are i/n, which are 1/n apart.": secret([0.007153, 0.001779]),
    }
    expect("lower", lower, below, hints, rtol=0.01)
    # BEGIN HIDDEN TESTS
    # With integrals in place of the sums, both bounds have closed forms in h.
    h, n = np.geomspace(0.005, 0.1, 500), np.array([[200], [1600]])
    risks = (5 * h / 3) ** 2 + 0.25 * 2 / (3 * n * h)
    bounds = (5 * h) ** 2 * stats.norm.sf(10 * np.sqrt(2 * n * h**3 / 3))
    expect("upper", upper, risks.min(axis=1), rtol=0.03)
    expect("lower", lower, bounds.max(axis=1), rtol=0.03)
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 4b. The verdict (3 points)
#
# What rate do your numbers show, and is it the one that the chapter predicts? A colleague's new estimator has a simulated risk of 0.002 at $n = 200$, on a curve in the class. Does that contradict your lower bound? If the colleague went on to claim a risk of at most 0.002 at *every* curve in the class, what would you say?

# %% [markdown]
# **Model answer.** Multiplying $n$ by 8 divides both bounds by 4, and $8^{-2/3} = 1/4$. That is the rate $n^{-2\beta/(2\beta + 1)}$ at $\beta = 1$. A risk of 0.002 at one curve is no contradiction, because the bound of 0.0071 is on the worst case. At a constant curve, for instance, the sample mean has risk $0.25/200 = 0.00125$. The second claim must be false, however the estimator works: at one of the two curves of question 3, with the best $h$, its risk is at least 0.0071. The colleague can find out which by simulating both.
#
# **Rubric.**
#
# - 1 point: gets the rate $n^{-2/3}$ from the numbers, and matches it to $\beta = 1$.
# - 1 point: no contradiction, as the bound concerns the worst case and not each curve.
# - 1 point: rejects the second claim, because the lower bound holds for every estimator.

# %% [markdown]
# ## Question 5. Intersecting intervals (3 points)
#
# A close relative of Lepski's method treats the two estimates in each comparison alike. Order the estimates from the narrowest window to the widest, and give each the interval $\hat m_j \pm \lambda s_j$. Choose the last $j$ for which the intervals up to and including the $j$th still have a point in common.


# %%
def intersect(estimates, s, threshold):
    """Return the chosen estimate itself. estimates and s are arrays of equal length."""
    # BEGIN SOLUTION
    low = np.maximum.accumulate(estimates - threshold * s)
    high = np.minimum.accumulate(estimates + threshold * s)
    return estimates[low <= high][-1]
    # END SOLUTION


# %%
@self_check
def question_5():
    estimates = np.array([0.0, 0.7, 1.6, 2.3, 2.8, 3.2, 6.0])
    s = np.array([1.0, 0.8, 0.6, 0.3, 0.25, 0.2, 0.1])
    hints = {
        "That is the first estimate to fail. Stop just before it.": 2.8,
        "That is Lepski's rule. Here the intervals need only overlap.": 1.6,
        "That is the position. Return the estimate.": 3,
        "Compare with all the earlier intervals, not only the last.": 3.2,
    }
    expect_call(intersect, [estimates, s, 2.0], 2.3, hints)
    estimates, s = np.array([5.0, 5.8, 4.2, 3.5]), np.array([2.0, 0.6, 0.5, 0.4])
    hints = {"Compare with all the earlier intervals, not only the first.": 3.5}
    expect_call(intersect, [estimates, s, 1.0], 5.8, hints)
    hints = {
        "If the intervals never part, take the widest window.": 4.2,
        "That is the narrowest window, but these intervals never part.": 5,
    }
    expect_call(intersect, [estimates, s, 3.0], 3.5, hints)
    # BEGIN HIDDEN TESTS
    expect_call(intersect, [np.array([1.0, 4.0, 1.1]), np.array([1, 0.5, 0.2]), 1.5], 1)
    expect_call(intersect, [np.array([-2.0]), np.array([1.0]), 2.0], -2)
    # END HIDDEN TESTS


# %% [markdown]
# The next cell tries your rule at $x = 0.5$ on a flat curve and on a kinked one, with 400 observations and $\sigma = 1$. Before you run it, guess whether one threshold will be best for both.


# %%
@once_answered
def thresholds():
    distance = abs(np.arange(1, 401) / 400 - 0.5)
    W = np.maximum(np.geomspace(0.01, 0.5, 12) - distance[:, None], 0)
    W /= W.sum(axis=0)
    noise = np.random.default_rng(5).normal(size=(400, 400))
    s, lambdas = np.linalg.norm(W, axis=0), np.linspace(0.25, 3, 12)
    ax = plt.gca()
    for name, m in {"flat": 0 * distance, "kinked": 8 * distance}.items():
        rows = (m + noise) @ W
        chosen = np.array([[intersect(row, s, t) for row in rows] for t in lambdas])
        ax.semilogy(lambdas, np.mean(chosen**2, axis=1), "o-", label=name)
    ax.set(xlabel="threshold λ", ylabel="simulated risk")
    ax.legend()
    plt.show()


# %% [markdown]
# **Explanation.** The common part of the intervals runs from the greatest lower end to the least upper end, and once empty it stays empty. No threshold suits both curves. On the flat one every early stop is a false alarm, so a large $\lambda$ is best. On the kinked one a large $\lambda$ lets much bias pass unnoticed. This conflict is the price of adaptation.

# %% [markdown]
# ## Question 6. Earnings at 40
#
# ### Question 6a. A shorter honest interval (3 points)
#
# An estimate is normal with standard deviation $s$, and its bias is at most $b$ in absolute value. The chapter's interval, $\hat m(x) \pm (b + 1.96s)$, is longer than it need be, since a bias that makes one tail likelier makes the other less likely. The coverage of $\hat m(x) \pm c$ is least when the bias is $\pm b$, where it is
#
# $$
# \Phi\!\left(\frac{c - b}s\right) - \Phi\!\left(\frac{-c - b}s\right).
# $$
#
# Find the $c$ at which this equals a given level. `optimize.brentq(f, low, high)` finds a zero of a function that changes sign between two points. Choose points that will serve for any $b$, $s$ and level.


# %%
def half_length(b, s, level):
    """Return the least c for which the coverage is at least level, such as 0.95."""

    # BEGIN SOLUTION
    def excess(c):
        return stats.norm.cdf((c - b) / s) - stats.norm.cdf((-c - b) / s) - level

    return optimize.brentq(excess, 0, b + 10 * s)
    # END SOLUTION


# %%
@self_check
def question_6a():
    @secret
    def exact(b, s, level):
        return s * np.sqrt(stats.ncx2.ppf(level, 1, (b / s) ** 2))

    for b, s, level in [(0.2, 0.5, 0.95), (1.0, 3.0, 0.8), (4.0, 5.0, 0.99)]:
        right, z = exact(b, s, level), stats.norm.ppf([level, (1 + level) / 2])
        hints = {
            "That is the chapter's interval. This one is shorter.": b + z[1] * s,
            "That ignores the bias.": z[1] * s,
            "That counts misses on one side only.": b + z[0] * s,
            "That is in standard deviations. Multiply by s.": right / s,
        }
        expect_call(half_length, [b, s, level], right, hints, rtol=1e-3)
    # BEGIN HIDDEN TESTS
    expect_call(half_length, [0.0, 2.0, 0.99], 2 * stats.norm.ppf(0.995), rtol=1e-3)
    expect_call(half_length, [4.0, 0.5, 0.9], 4 + stats.norm.ppf(0.9) / 2, rtol=1e-3)
    # END HIDDEN TESTS


# %% [markdown]
# `cps71` holds the log earnings and ages of 205 Canadian men. Suppose that, from age 30 to 50, mean log earnings change by at most $L$ a year. A change of 0.01 in the logarithm is one of about 1% in earnings. For each of three values of $L$, the next cell finds the bandwidth, in whole years up to 10, whose honest 95% interval at age 40 is shortest. It estimates $\sigma$ from the spread among men of the same age, and treats the noise as normal.


# %%
@once_answered
def earnings_at_40():
    men = npt.datasets.cps71().query("30 <= age <= 50")
    within = men.logwage - men.groupby("age").logwage.transform("mean")
    sigma = np.sqrt(np.sum(within**2) / (len(men) - men.age.nunique()))
    distance = abs(men.age.to_numpy() - 40)

    def interval(h, L):
        W = np.maximum(h - distance, 0) / np.maximum(h - distance, 0).sum()
        c = half_length(L * W @ distance, sigma * np.sqrt(W @ W), 0.95)
        return c, h, W @ men.logwage.to_numpy()

    for L in [0.01, 0.03, 0.1]:
        c, h, estimate = min(interval(h, L) for h in range(1, 11))
        print(f"L = {L:.2f}:  h = {h:2},  {estimate:.2f} ± {c:.2f}")


# %% [markdown]
# ### Question 6b. What the intervals mean (2 points)
#
# Which of these statements are true? There may be more than one.
#
# - **(a)** The interval for $L = 0.1$ is also honest over the curves whose slope is at most 0.01.
# - **(b)** A fitted curve that was nearly flat around 40 would establish that $L = 0.01$ is large enough.
# - **(c)** With $L$ fixed and ages recorded exactly, it would take about eight times as many men to halve the length of the shortest interval.
# - **(d)** A larger $L$ calls for a narrower window, because each year of distance may then bring more bias.
# - **(e)** An interval built around Lepski's estimate could be honest for $L = 0.1$, and yet shrink like $n^{-1/2}$ if the curve were flat.
#
# Give your answer as a string of letters, such as `"b, c"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "a, c, d"
# END SOLUTION


# %%
@self_check
def question_6b():
    options = secret(
        {
            "a": True,
            "b": "Would a steep but narrow bump at 40 show in the fitted curve?",
            "c": True,
            "d": True,
            "e": "Look again at Theorem 22.7, which allows any method.",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** The classes are nested, so honesty over the larger implies honesty over the smaller (a). The bound on the bias is proportional to $L$, which shifts the balance towards a small $h$ (d). A smooth fit cannot exclude a narrow bump (b). The length falls like $n^{-1/3}$, so halving it takes eight times the data, and not four (c), and by Theorem 22.7 no honest interval shrinks faster, even at a flat curve (e).

# %% [markdown]
# ### Question 6c. The report (2 points)
#
# Report the mean log earnings at 40 in two or three sentences, for an economist who has not read this chapter. Say which $L$ you chose and why, whether the data can confirm it, and how much your conclusion depends on it.

# %% [markdown]
# **Model answer.** Mean log earnings at 40 are estimated at 13.69, with a 95% interval of 13.52 to 13.86 that allows for the bias from pooling nearby ages. It assumes that typical earnings change by at most about 3% a year between 30 and 50, which seems reasonable once the rapid rises of early career are over. The sample cannot confirm that assumption, but the estimate hardly depends on it: allowing 10% a year gives 13.68, and widens the margin from 0.17 to 0.24.
#
# **Rubric.**
#
# - 1 point: gives an interval with its $L$, explained as a rate of change of earnings and defended by knowledge from outside the sample.
# - 1 point: says that the data cannot confirm $L$, and shows how the interval changes with it.

# %% [markdown]
# **Explanation.** Two other methods agree with that estimate. The plain mean's standard error assumes neither normal noise nor equal variances, but it makes no allowance for bias.

# %%
# EXPLANATION
men = npt.datasets.cps71()
near = men.logwage[men.age.between(36, 44)]
print(f"mean at ages 36 to 44: {near.mean():.2f}, standard error {near.sem():.2f}")
print(f"spline with 6 df: {npt.smoothing_spline(men.age, men.logwage, df=6)(40):.2f}")
