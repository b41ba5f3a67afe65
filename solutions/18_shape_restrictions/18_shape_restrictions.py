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
# # Sheet 18. Shape restrictions
#
# You will compute isotonic regression from a formula, use it on who goes out to work, fit a concave curve with no penalty, and compare two ways to make a smoother monotone. Read [chapter 18](../../notebooks/18_shape_restrictions.ipynb) first.
#
# Allow about 2 hours. There are 24 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import optimize

import npteach as npt
from npteach.course import DATA, points, setup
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
# ## Question 1. The max–min formula (3 points)
#
# Isotonic regression has a closed form. Among the stretches of data that contain position $i$, choose the start to make the weighted mean large, and the end to make it small:
#
# $$
# \hat m_i = \max_{j \le i}\ \min_{k \ge i}\ \frac{w_jY_j + \dots + w_kY_k}{w_j + \dots + w_k}.
# $$
#
# Write it. Loops are fine.


# %%
def max_min(i, Y, w):
    """Return the increasing fit at position i (from 0), for arrays Y and w."""

    # BEGIN SOLUTION
    def mean(j, k):
        return np.average(Y[j : k + 1], weights=w[j : k + 1])

    return max(min(mean(j, k) for k in range(i, len(Y))) for j in range(i + 1))
    # END SOLUTION


# %%
@self_check
def question_1():
    Y, w = np.array([1.0, 6, 2, 5, 0, 8]), np.array([1.0, 3, 1, 2, 1, 2])
    fit = optimize.isotonic_regression
    hints = {
        "That ignores the weights.": fit(Y).x[2],
        "That is the decreasing fit. Take the max over starts, and the min over ends.": (
            fit(Y, weights=w, increasing=False).x[2]
        ),
    }
    expect_call(max_min, [2, Y, w], fit(Y, weights=w).x[2], hints)
    Y, w = np.array([3.0, -1, 2, 7]), np.array([1.0, 4, 2, 1])
    hints = {"A stretch may start at i, and may end there.": 3 / 7}
    for i in [0, 2, 3]:
        expect_call(max_min, [i, Y, w], fit(Y, weights=w).x[i], hints)
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng(1)
    Y, w = np.arange(9) / 3 + rng.normal(size=9), rng.uniform(0.5, 3, 9)
    for i in range(9):
        expect_call(max_min, [i, Y, w], fit(Y, weights=w).x[i])
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** The best start and end are those of the block that holds $i$. Pooling is far quicker, but the formula shows something that the algorithm hides: raising any one response can never lower any fitted value.

# %% [markdown]
# ## Question 2. Who works?
#
# ### Question 2a. From rows to a curve (4 points)
#
# Real rows are unsorted and have ties. Write a function that finds their increasing isotonic regression, and evaluates it at new points. At a point $x$, use the fit at the greatest observed value that is at most $x$. Below all the data, use the first fitted value.
#
# From here on you may use `optimize.isotonic_regression(Y, weights=w).x`.


# %%
def staircase(x, X, Y):
    """Return the increasing fit of Y on X, at each point of the array x."""
    # BEGIN SOLUTION
    values, group, counts = np.unique(X, return_inverse=True, return_counts=True)
    means = np.bincount(group, Y) / counts
    fit = optimize.isotonic_regression(means, weights=counts).x
    return fit[np.maximum(np.searchsorted(values, x, side="right") - 1, 0)]
    # END SOLUTION


# %%
@self_check
def question_2a():
    X, Y = np.array([4.0, 2, 1, 2, 6, 2]), np.array([1.0, 4, 0, 8, 9, 3])
    x = np.array([0, 1.9, 2, 5, 7])
    hints = {
        "Weight each mean by its number of rows.": [0, 0, 3, 3, 9],
        "Below the data, an index of -1 picks the last value.": [9, 0, 4, 4, 9],
        "At an observed value, use that value's own fit.": [0, 0, 0, 4, 9],
        "Hold each level until the next value; do not interpolate.": [
            0,
            3.6,
            4,
            6.5,
            9,
        ],
    }
    expect_call(staircase, [x, X, Y], [0, 0, 4, 4, 9], hints)
    X, Y = np.array([3.0, -1, 3, 0]), np.array([2.0, 5, 6, 1])
    hints = {
        "Rows with the same X must share a height. Average them first.": [
            6,
            8 / 3,
            8 / 3,
        ]
    }
    expect_call(staircase, [np.array([3.0, -1, 2]), X, Y], [4, 3, 3], hints)
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng(2)
    X = rng.integers(12, size=60).astype(float)
    Y = X / 6 + rng.normal(size=60)
    order = np.lexsort([-Y, X])  # Ties in falling order are always pooled.
    right = optimize.isotonic_regression(Y[order]).x
    expect_call(staircase, [X[order] + 0.7, X, Y], right)
    # END HIDDEN TESTS


# %% [markdown]
# In `mroz`, `inlf` is 1 for a married woman in the labour force, and `exper` is her years of past work. The figure shows your estimate of the chance of working. Each dot is the share who work at one level of experience, and its area shows the number of women.


# %%
@once_answered
def who_works():
    women = npt.datasets.mroz()
    X, Y = women.exper.to_numpy(float), women.inlf.to_numpy(float)
    shares, years = women.groupby("exper").inlf.agg(["mean", "size"]), np.arange(46.0)
    ax = plt.gca()
    ax.scatter(shares.index, shares["mean"], 2 * shares["size"], DATA, alpha=0.6)
    ax.step(years, staircase(years, X, Y), where="post", label="isotonic")
    free = npt.smoothing_spline(X, Y, df=5)
    ax.plot(years, free(years), label="free spline, 5 df")
    ax.set(xlabel="years of experience", ylabel="chance of working")
    ax.legend(loc="lower center")
    plt.show()


# %% [markdown]
# ### Question 2b. Reading the staircase (2 points)
#
# Which of these statements are true? There may be more than one.
#
# - **(a)** An isotonic fit to zeros and ones can never leave $[0, 1]$.
# - **(b)** The long level step from 11 to 20 years shows that the true chance is constant there.
# - **(c)** The staircase never falls, which is evidence that the true chance never falls.
# - **(d)** If the one woman with 45 years of experience had been working, the fit there would be exactly 1.
# - **(e)** Resampling the women is a proven way to get a 95% interval for the staircase at 10 years.
#
# Give your answer as a string of letters, such as `"a, c"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "a, d"
# END SOLUTION


# %%
@self_check
def question_2b():
    options = secret(
        {
            "a": True,
            "b": "What does the fit look like when the truth is a rising line?",
            "c": "Could any data have made it fall?",
            "d": True,
            "e": "Look again at the chapter's second trap.",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** Every fitted value is a mean of responses (a). The last is at least the last response, so one woman could take it to 1 (d): that is the spiking problem. Steps appear even when the truth rises steadily (b), the fit is increasing whatever the data (c), and the ordinary bootstrap is not consistent for it (e).

# %% [markdown]
# ## Question 3. Concave least squares (4 points)
#
# Concavity, like monotonicity, is enough to make least squares work with no penalty. Let $t_1 < \dots < t_q$ be the distinct values of $X$. The best concave curve can be taken to be straight between them, so write it as
#
# $$
# g(x) = \alpha + \beta x - \sum_{j=2}^{q-1}\gamma_j\max(x - t_j, 0).
# $$
#
# At $t_j$ the slope drops by $\gamma_j$. Decide which coefficients must be restricted, and find the fitted values. The call `optimize.lsq_linear(B, Y, (lower, upper), method="bvls").x` gives least squares coefficients within bounds, which may be infinite.


# %%
def concave_fit(X, Y):
    """Return the concave least squares fit at each row, in the order given."""
    # BEGIN SOLUTION
    knots = np.unique(X)[1:-1]
    B = np.column_stack([np.ones(len(X)), X, -np.maximum(X[:, None] - knots, 0)])
    lower = np.r_[-np.inf, -np.inf, np.zeros(len(knots))]
    return B @ optimize.lsq_linear(B, Y, (lower, np.inf), method="bvls").x
    # END SOLUTION


# %%
@self_check
def question_3():
    @secret
    def nearest(X, Y):
        t, group, counts = np.unique(X, return_inverse=True, return_counts=True)
        slopes = np.diff(np.eye(len(t)), axis=0) / np.diff(t)[:, None]
        M = -np.diff(slopes, axis=0).T / np.sqrt(counts)[:, None]
        z = np.bincount(group, Y) / np.sqrt(counts)
        return ((z + M @ optimize.nnls(M, -z)[0]) / np.sqrt(counts))[group]

    @secret
    def bounded(X, Y, *columns):
        B = np.column_stack([*columns, -np.maximum(X[:, None] - np.unique(X)[1:-1], 0)])
        return B @ optimize.nnls(B, Y)[0]

    X, Y = np.array([0.0, 1, 3, 4, 7, 8]), np.array([1.0, 5, 4, 7, 6, 2])
    hints = {
        "That is convex. The slope must drop at each knot.": -nearest(X, -Y),
        "That joins the points. Which coefficients need a bound?": Y,
    }
    expect_call(concave_fit, [X, Y], nearest(X, Y), hints, atol=1e-3)
    X, Y = np.array([2.0, 0, 5, 2, 3]), np.array([-4.0, -1, -9, -2, -7])
    hints = {
        "The intercept and the first slope may be negative.": bounded(X, Y, X**0, X),
        "The first slope may be negative.": bounded(X, Y, X**0, -(X**0), X),
    }
    expect_call(concave_fit, [X, Y], nearest(X, Y), hints, atol=1e-3)
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng(3)
    X = rng.integers(-5, 8, size=30).astype(float)
    Y = rng.normal(size=30) - X**2 / 10
    expect_call(concave_fit, [X, Y], nearest(X, Y), atol=1e-3)
    # END HIDDEN TESTS


# %%
@once_answered
def earnings():
    men = npt.datasets.cps71().sort_values("age")
    X, Y = men.age.to_numpy(float), men.logwage.to_numpy()
    ax = points(men.age, men.logwage)
    ax.plot(X, concave_fit(X, Y), label="concave least squares")
    ax.plot(X, npt.smoothing_spline(X, Y, shape="concave")(X), label="concave spline")
    ax.set(ylabel="log earnings")
    ax.legend(loc="lower center")
    plt.show()


# %% [markdown]
# **Explanation.** Only the $\gamma_j$ are restricted, to be at least 0. Most of them end up exactly 0, so the data choose a few corners, just as they choose the jumps of an isotonic fit. The two curves differ most at the ends, where the unpenalised one is free to dive towards a low observation.

# %% [markdown]
# ## Question 4. Sort or project?
#
# A kernel smoother's fitted values need not be increasing, even when the truth is. One repair is to take their isotonic regression. A simpler one, called **rearrangement**, is to sort them. Each row of `smoothed` holds a Nadaraya–Watson fit, on an even grid, to one of 200 samples from the curve `truth`.

# %%
grid = np.linspace(0, 1, 100)
truth = 4 * np.maximum(grid - 0.5, 0) ** 2
kernel = np.exp(-0.5 * ((grid[:, None] - grid) / 0.03) ** 2)
noise = np.random.default_rng(18).normal(0, 0.3, (200, 100))
smoothed = (truth + noise) @ (kernel / kernel.sum(axis=0))

# %% [markdown]
# ### Question 4a. The experiment (3 points)
#
# Repair each row in both ways, and find its sum of squared errors: the squared differences from `truth`, added over the grid.
#
# - `sorted_ratio`: the mean of these sums after sorting, divided by their mean before any repair.
# - `projected_ratio`: the same for isotonic regression.
# - `harmed`: the number of samples whose sum is made larger by either repair.

# %%
# BEGIN SOLUTION: sorted_ratio, projected_ratio, harmed
projected = np.array([optimize.isotonic_regression(row).x for row in smoothed])
before, after_sorting, after_projecting = (
    np.sum((fits - truth) ** 2, axis=1)
    for fits in [smoothed, np.sort(smoothed, axis=1), projected]
)
sorted_ratio = after_sorting.mean() / before.mean()
projected_ratio = after_projecting.mean() / before.mean()
harmed = np.sum(np.maximum(after_sorting, after_projecting) > before)
print(f"{sorted_ratio:.3f}, {projected_ratio:.3f}, {harmed}")
# END SOLUTION


# %%
@self_check
def question_4a():
    answers = {
        "sorted_ratio": (sorted_ratio, secret([0.7469, 0.7515])),
        "projected_ratio": (projected_ratio, secret([0.5672, 0.5648])),
    }
    for name, (answer, (right, mean_ratio)) in answers.items():
        hints = {
            "Divide the error after the repair by the error before.": 1 / right,
            "Compare sums of squares, and not their roots.": right**0.5,
            "Take the ratio of the means, not the mean of the ratios.": mean_ratio,
            "The error has not changed. Repair along each row, not down the columns.": 1,
        }
        expect(name, answer, right, hints, rtol=5e-3)
    expect("harmed", harmed, secret(0), {"That counts those that are helped.": 200})
    # BEGIN HIDDEN TESTS
    total = np.sum((smoothed - truth) ** 2)
    for name, repair in {
        "sorted_ratio": np.sort,
        "projected_ratio": lambda row: optimize.isotonic_regression(row).x,
    }.items():
        right = sum(np.sum((repair(row) - truth) ** 2) for row in smoothed) / total
        expect(name, answers[name][0], right, rtol=5e-3)
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 4b. Why sorting is safe (3 points)
#
# Theorem 18.1 covers the projection. Prove that sorting, too, never increases the sum of squared errors when the truth is increasing. Begin with two fitted values that are in the wrong order. Then explain why projection gains more in this experiment, by considering the half of the range where the truth is level.

# %% [markdown]
# **Model answer.** Take positions $i < j$, with fitted values $a > b$ and true values $m_i \le m_j$. Swapping the fitted values lowers the sum of squared errors by
#
# $$
# \begin{aligned}
# &(a - m_i)^2 + (b - m_j)^2 - (b - m_i)^2 - (a - m_j)^2 \\
# &\qquad = 2(a - b)(m_j - m_i) \ge 0.
# \end{aligned}
# $$
#
# Swapping neighbours that are out of order sorts any list in finitely many steps, and no step raises the error. Where the truth is level, $m_j = m_i$ and a swap gains nothing: sorting merely moves the errors about, turning noise into a false upward trend. Projection averages the violators, so that their errors partly cancel.
#
# **Rubric.**
#
# - 1 point: finds the change from one swap, and its sign.
# - 1 point: extends it to a full sort, by a finite sequence of swaps.
# - 1 point: says that on a level stretch sorting only permutes the errors, whereas pooling averages them.

# %% [markdown]
# ## Question 5. Grenander's spike
#
# ### Question 5a. The height at zero (3 points)
#
# Grenander's estimate is the slope of the least concave majorant of the empirical distribution function $\hat F$. The majorant leaves the origin along the steepest line that reaches a corner of $\hat F$. Use this to find $\hat f(0+)$, the estimate's height just to the right of zero, without any pooling.


# %%
def height_at_zero(X):
    """Return Grenander's estimate just above zero, for an array of positive data."""
    # BEGIN SOLUTION
    return np.max(np.arange(1, len(X) + 1) / (len(X) * np.sort(X)))
    # END SOLUTION


# %%
@self_check
def question_5a():
    def by_pooling(X):
        values, counts = np.unique(X, return_counts=True)
        w = np.diff(values, prepend=0)
        heights = counts / (len(X) * w)
        return optimize.isotonic_regression(heights, weights=w, increasing=False).x[0]

    X = np.array([2.5, 9, 2, 3, 6])
    hints = {
        "That is the line to the first corner. A later one may be steeper.": 0.1,
        "The distribution function rises by 1/n at each point, not by 1.": 1.0,
        "Sort the data first.": 0.3,
        "At the ith smallest point, the top of the step is i/n.": 2 / 15,
    }
    expect_call(height_at_zero, [X], by_pooling(X), hints)
    X = np.array([0.5, 4, 0.5, 0.4])
    expect_call(height_at_zero, [X], by_pooling(X))
    # BEGIN HIDDEN TESTS
    for X in np.random.default_rng(5).exponential(size=(4, 30)):
        expect_call(height_at_zero, [X], by_pooling(X))
    # END HIDDEN TESTS


# %% [markdown]
# The standard exponential density has height 1 at zero. The next cell prints the quartiles of your estimate of that height, over 400 samples of each size.


# %%
@once_answered
def spike():
    rng = np.random.default_rng(18)
    for n in [30, 300, 3000]:
        heights = [height_at_zero(X) for X in rng.exponential(size=(400, n))]
        print(f"n = {n:4}:", np.quantile(heights, [0.25, 0.5, 0.75]).round(1))


# %% [markdown]
# ### Question 5b. Will more data help? (2 points)
#
# A colleague needs the density at zero, and proposes to collect more data until $\hat f(0+)$ settles down. Use the table to reply, give the reason for what it shows, and suggest something better.

# %% [markdown]
# **Model answer.** It will never settle. At every sample size the median is about twice the truth, and the quartiles are no closer together at 3,000 than at 30. The estimate is the greatest of the ratios $i/(nX_{(i)})$, where $X_{(i)}$ is the $i$th smallest observation. The first few of these each rest on a handful of points however large $n$ is, and taking the greatest picks out whichever is most too high. It is better to read $\hat f$ a little way inside, at a point that approaches zero slowly enough for the number of observations below it to grow. A kernel estimate with a boundary correction would also do.
#
# **Rubric.**
#
# - 1 point: says that neither the bias nor the spread shrinks, because the maximum rests on the few smallest observations.
# - 1 point: a remedy that averages a growing number of observations.
