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
# # Sheet 14. Uncertainty
#
# You will remove a bias in a new way and measure what that does for coverage, build a simultaneous band and a specification test from the wild bootstrap, and find out how much of the evidence for a mode rests on three galaxies. Read [chapter 14](../../notebooks/14_uncertainty.ipynb) first.
#
# Allow about 2½ hours. There are 24 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

import npteach as npt
from npteach.course import panels, points, rug, setup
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
# ## Question 1. A correction without derivatives
#
# Let $\hat f_h$ be the Gaussian kernel estimate with bandwidth $h$. Doubling $h$ multiplies its bias by about four, so the gap between two estimates reveals the bias. That suggests
#
# $$
# \check f(x) = \frac{4\hat f_h(x) - \hat f_{2h}(x)}{3}.
# $$
#
# ### Question 1a. Its bias (3 points)
#
# Suppose that $f$ has four continuous derivatives.
#
# 1. Expand $\operatorname{E}\hat f_h(x)$ as far as the term in $h^4$.
# 2. Find the leading term of the bias of $\check f$, and compare it with (14.5).
# 3. Write $\check f$ as a kernel estimate with bandwidth $h$. What is its kernel $L$, and why must $L$ be negative somewhere?

# %% [markdown]
# **Model answer.** By (4.5), $\operatorname{E}\hat f_h(x) = \int\varphi(v)f(x + hv)\,dv$. Expand $f(x + hv)$ by Taylor's theorem. The odd moments of $\varphi$ are 0 by symmetry, and its second and fourth are 1 and 3, so
#
# $$
# \operatorname{E}\hat f_h = f + \tfrac12h^2f'' + \tfrac18h^4f'''' + o(h^4).
# $$
#
# Putting $2h$ for $h$ multiplies the second term by 4 and the third by 16. Expectation is linear, so
#
# $$
# \operatorname{E}\check f = \frac{4 - 1}3f + \frac{4 - 4}3\cdot\frac{h^2}2f'' + \frac{4 - 16}3\cdot\frac{h^4}8f'''' + o(h^4) = f - \frac{h^4}2f'''' + o(h^4).
# $$
#
# The bias has the same order as in (14.5), and is four times as large. With $v = (X_i - x)/h$, a bump of $\hat f_{2h}$ is $\varphi(v/2)/(2h)$, so $L(v) = \tfrac43\varphi(v) - \tfrac16\varphi(v/2)$. Its second moment is $\tfrac43 - \tfrac13\cdot4 = 0$. A continuous function with area 1 that was never negative would have a positive second moment.
#
# **Rubric.**
#
# - 1 point: the expansion, with the reason that the odd terms vanish and the factor $3/24$.
# - 1 point: the $h^2$ terms cancel, leaving $-\tfrac12h^4f''''$, four times the bias in (14.5).
# - 1 point: the kernel $L$, with its factor $\tfrac12$ for the wider bump, and the argument from its second moment.

# %% [markdown]
# ### Question 1b. Its standard error (3 points)
#
# Write $\check f$ and a standard error that matches it. As in (14.1), divide by $n$ and not $n - 1$ in a variance. Take care: the two estimates come from the same data.


# %%
def two_bandwidths(x, data, h):
    """Return two arrays: the corrected estimate, and its standard error.

    Each has a value for each point of the array x. data is an array too.
    """
    # BEGIN SOLUTION
    gaps = data[:, None] - x
    Z = (4 * stats.norm.pdf(gaps, scale=h) - stats.norm.pdf(gaps, scale=2 * h)) / 3
    return Z.mean(axis=0), Z.std(axis=0) / np.sqrt(len(data))
    # END SOLUTION


# %%
@self_check
def question_1b():
    def reference(x, data, h):
        # Leaving out each row in turn gives the standard error of any mean.
        def estimate(rows):
            return (4 * npt.kde(rows, h)(x) - npt.kde(rows, 2 * h)(x)) / 3

        n = len(data)
        left_out = [estimate(np.delete(data, i)) for i in range(n)]
        return estimate(data), np.std(left_out, axis=0) * (n - 1) / np.sqrt(n)

    x, data = np.array([-0.5, 0.4, 1.6]), npt.marron_wand(2).sample(20, 0)
    centre, se = reference(x, data, 0.4)
    narrow, wide = (
        npt.confidence_band(
            npt.kde(data, h), points=x, correct_bias=False
        ).standard_error
        for h in (0.4, 0.8)
    )
    independent = np.hypot(4 * narrow, wide) / 3
    hints = {
        "That is the standard error of the uncorrected estimate.": (centre, narrow),
        "The two estimates are not independent.": (centre, independent),
        "That is the spread of one term, not of their mean.": (centre, se * 20**0.5),
        "That is a variance. Take its square root.": (centre, se**2),
        "In the variance, divide by n and not n - 1.": (centre, se * (20 / 19) ** 0.5),
    }
    expect_call(two_bandwidths, [x, data, 0.4], (centre, se), hints)
    x, data = np.array([2.0, 5.0]), np.array([1.0, 2.5, 3.0, 4.5, 7.0])
    expect_call(two_bandwidths, [x, data, 1.1], reference(x, data, 1.1))
    # BEGIN HIDDEN TESTS
    x, data = np.linspace(8, 34, 7), npt.datasets.galaxies().velocity.to_numpy() / 1000
    expect_call(two_bandwidths, [x, data, 1.5], reference(x, data, 1.5))
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Combine the two bumps of each observation *first*. The observations are independent, so $\check f$ is then an ordinary mean and (14.1) applies. The two estimates rise and fall together, so subtracting one cancels some of the other's noise. Adding their variances would miss that, and give too wide a band.

# %% [markdown]
# ## Question 2. Scoring a band (3 points)
#
# A simulation has made one band from each of many samples. Score the method in two ways.
#
# - Its *worst pointwise* coverage: find the coverage at each point, and take the smallest.
# - Its *simultaneous* coverage: the share of samples whose band holds the truth at every point.


# %%
def score(lower, upper, truth):
    """Return the worst pointwise coverage and the simultaneous coverage, from 0 to 1.

    lower and upper have a row for each sample and a column for each point.
    truth is an array with the true value at each point.
    """
    # BEGIN SOLUTION
    hit = (lower <= truth) & (truth <= upper)
    return hit.mean(axis=0).min(), hit.all(axis=1).mean()
    # END SOLUTION


# %%
@self_check
def question_2():
    truth, errors = np.array([1.0, 2.0, 3.0]), np.zeros((10, 3))
    errors[[0, 1, 2], 0], errors[[2, 3], 1], errors[4, 2] = 2, -2, 2
    hints = {
        "That is the average over the points. Take the worst.": (0.8, 0.5),
        "Find the coverage of each point (a column), not of each sample.": (1 / 3, 0.5),
        "Simultaneous coverage asks for every point of a row at once.": (0.7, 0.8),
        "Those are the shares of misses.": (0.3, 0.5),
    }
    centres = truth + errors
    expect_call(score, [centres - 1, centres + 1, truth], (0.7, 0.5), hints)
    lower = np.array([[4.0, -2], [6, -2], [4, -3], [3, -1.5]])
    expect_call(score, [lower, lower + 1.5, np.array([5.0, -1.0])], (0.5, 0.25))
    # BEGIN HIDDEN TESTS
    truth = np.linspace(-2, 2, 5)
    centres = truth + 3 * np.eye(8, 5) - 3 * np.eye(8, 5, k=-1)
    expect_call(score, [centres - 0.5, centres + 0.5, truth], (6 / 8, 2 / 8))
    # END HIDDEN TESTS


# %% [markdown]
# Here are your band and the uncorrected one, scored by your function, on 400 samples of 500 from a skewed density.


# %%
@once_answered
def trial():
    f, x = npt.marron_wand(2), np.linspace(-0.5, 2, 26)
    h = f.amise_bandwidth(500)
    results = {"uncorrected": [], "two bandwidths": []}
    for seed in range(400):
        data = f.sample(500, seed)
        results["two bandwidths"].append(two_bandwidths(x, data, h))
        plain = npt.confidence_band(npt.kde(data, h), points=x, correct_bias=False)
        results["uncorrected"].append((plain.centre, plain.standard_error))
    for name, bands in results.items():
        centre, se = np.stack(bands, axis=1)
        worst, whole = score(centre - 1.96 * se, centre + 1.96 * se, f(x))
        print(
            f"{name:14}  worst point {worst:.0%}, whole curve {whole:.0%}, mean se {se.mean():.3f}"
        )


# %% [markdown]
# **Explanation.** An average over the points would hide a failure at the peak among the many points at which the band is fine. The correction lifts the worst point most of the way to 95%, for a little more width. It does not make the band simultaneous: that needs a larger critical value.

# %% [markdown]
# ## Question 3. A simultaneous band for a regression (3 points)
#
# The chapter found a simultaneous critical value for a density. Do the same for a smoother $\hat m(x) = \sum_i W_i(x)Y_i$ with residuals $e_i$, by the wild bootstrap. Each set of signs $V_1, \dots, V_n$ imitates one error curve, $\sum_i W_i(x)e_iV_i$. Standardise it at each point by the wild standard error of (14.9), and then follow (14.6). Use `np.quantile` for the percentile.


# %%
def critical_value(W, e, signs, level):
    """Return the c for a simultaneous band at this level, such as 0.95.

    W has a row for each point and a column for each observation. e holds the residuals.
    signs, all +1 or -1, has a row for each observation and a column for each resample.
    """
    # BEGIN SOLUTION
    errors = W @ (e[:, None] * signs)
    se = np.sqrt(W**2 @ e**2)
    return np.quantile(np.max(abs(errors) / se[:, None], axis=0), level)
    # END SOLUTION


# %%
@self_check
def question_3():
    def problem(n, points, seed):
        rng = np.random.default_rng(seed)
        x = np.linspace(0, 1, n)
        fit = npt.local_polynomial(x, (0.2 + x) * rng.normal(size=n), 0.1)
        signs = np.where(rng.random((n, 400)) < 0.5, -1, 1)
        return fit.weights(np.linspace(0, 1, points)), fit.residuals, signs

    right, one_sided, pointwise, pooled = secret([2.4681, 2.3172, 1.9279, 3.2335])
    hints = {
        "A band can fail on either side. Take absolute values.": one_sided,
        "Take each resample's largest error, and then the percentile.": pointwise,
        "That standard error assumes equal noise. Use (14.9).": pooled,
    }
    expect_call(critical_value, [*problem(60, 15, 0), 0.95], right, hints, rtol=1e-3)
    expect_call(critical_value, [*problem(40, 10, 2), 0.9], secret(2.21604), rtol=1e-3)
    # BEGIN HIDDEN TESTS
    W, e, signs = problem(90, 25, 1)
    unit_rows = W * e / np.linalg.norm(W * e, axis=1, keepdims=True)
    largest = np.linalg.norm(unit_rows @ signs, np.inf, axis=0)
    expect_call(
        critical_value, [W, e, signs, 0.8], np.quantile(largest, 0.8), rtol=1e-3
    )
    # END HIDDEN TESTS


# %% [markdown]
# Here is your critical value at work on the earnings of 205 Canadian men. To correct the bias, the smoother is a local quadratic at the bandwidth chosen for a local line. The grid of ages is made finer and finer, and Bonferroni's $c$ is shown for comparison. [Chapter 0](../../notebooks/00_why_nonparametric.ipynb) asked whether the dip in the forties is real. If a level line fits inside the band across those ages, the band cannot confirm it.

# %%
men = npt.datasets.cps71()
age, logwage = men.age.to_numpy(float), men.logwage.to_numpy()
coins = np.where(np.random.default_rng(14).random((len(age), 1999)) < 0.5, -1, 1)


# %%
@once_answered
def earnings_band():
    h = npt.local_polynomial(age, logwage).bandwidth
    fit = npt.local_polynomial(age, logwage, h, degree=2)
    e = fit.residuals / np.sqrt(1 - fit.leverage)
    for size in [5, 50, 500]:
        x = np.linspace(22, 62, size)
        c = critical_value(fit.weights(x), e, coins, 0.95)
        bonferroni = stats.norm.isf(0.025 / size)
        print(f"{size:3} points: c = {c:.2f}, Bonferroni's c = {bonferroni:.2f}")
    margin = c * np.sqrt(fit.weights(x) ** 2 @ e**2)
    middle = (x >= 30) & (x <= 55)
    low, high = (fit(x) - margin)[middle].max(), (fit(x) + margin)[middle].min()
    print(f"from 30 to 55 the band holds any level from {low:.2f} to {high:.2f}")
    ax = points(age, logwage)
    ax.fill_between(x, fit(x) - margin, fit(x) + margin, alpha=0.25)
    ax.plot(x, fit(x), label="local quadratic")
    ax.plot(x, np.polyval(np.polyfit(age, logwage, 2), x), label="one parabola")
    ax.set(xlabel="age (years)", ylabel="log earnings", ylim=(10.3, 15.3))
    ax.legend(loc="lower center", ncols=2)
    plt.show()


# %% [markdown]
# **Explanation.** The order is: standardise, take the largest over the points, and only then take a percentile over the resamples. On five distant points the errors are nearly independent, and Bonferroni is about right. Once the grid is much finer than $h$, new points merely repeat their neighbours, so your $c$ settles while Bonferroni's goes on climbing. A level line does fit inside the band from 30 to 55, so this band cannot confirm the dip. Nor does it rule one out, since it holds curves that dip as well.

# %% [markdown]
# ## Question 4. Are earnings quadratic in age?
#
# `npt.specification_test` tests polynomials. You will test any model that is linear in its coefficients, $Y = D\beta + \varepsilon$, where the design matrix $D$ has a column for each term. Here is the statistic (14.12), for one vector of residuals.


# %%
def statistic(e, K):
    """T, from the residuals and the weights K_ij, which are 0 on the diagonal."""
    return e @ K @ e / np.sqrt(2 * e**2 @ K**2 @ e**2)


def neighbours(x):
    """The weights K_ij, with Silverman's bandwidth."""
    K = stats.norm.pdf((x[:, None] - x) / npt.select_bandwidth(x, "silverman"))
    return K - np.diag(np.diag(K))


# %% [markdown]
# ### Question 4a. The test (3 points)
#
# Fit the model by least squares, make a wild sample around it from each column of `signs`, and return the p-value as the chapter defines it. Use the residuals as they are, without enlarging them.


# %%
def p_value(D, y, K, signs):
    """Return the wild bootstrap p-value of the model with design matrix D.

    signs has a row for each observation and a column for each resample.
    """
    # BEGIN SOLUTION
    hat = D @ np.linalg.pinv(D)
    fitted = hat @ y
    e = y - fitted
    wild = fitted[:, None] + e[:, None] * signs
    null = np.array([statistic(column, K) for column in (wild - hat @ wild).T])
    return (np.sum(null >= statistic(e, K)) + 1) / (len(null) + 1)
    # END SOLUTION


# %%
@self_check
def question_4a():
    def problem(n, bend, seed):
        rng = np.random.default_rng(seed)
        x = np.linspace(1, 5, n)
        y = np.log(x) + bend * np.sin(3 * x) + 0.2 * x * rng.normal(size=n)
        signs = np.where(rng.random((n, 199)) < 0.5, -1, 1)
        return np.c_[np.ones(n), np.log(x)], y, neighbours(x), signs

    right, not_refitted, uncounted, lower_tail = secret(
        [0.015, 0.025, 0.01005025, 0.99]
    )
    hints = {
        "Fit the model afresh to each wild sample.": not_refitted,
        "The data count as one more draw: add 1 to both counts.": uncounted,
        "It is a large T that counts against the model.": lower_tail,
    }
    expect_call(p_value, problem(50, 0.1, 0), right, hints)
    expect_call(p_value, problem(35, 0, 2), secret(0.645))
    # BEGIN HIDDEN TESTS
    from scipy.linalg import null_space

    D, y, K, signs = problem(70, 0, 1)
    D = np.c_[D, D[:, 1] ** 2]
    N = null_space(D.T)
    e = N @ (N.T @ y)
    T = [statistic(N @ (N.T @ (e * V)), K) for V in [1, *signs.T]]
    expect_call(p_value, [D, y, K, signs], np.mean(np.array(T) >= T[0]))
    # END HIDDEN TESTS


# %% [markdown]
# Before trusting a test, try it on a true model. The first line below does so, with a true parabola and uneven noise at the men's own ages. Then come three models of their real earnings.


# %%
@once_answered
def three_models():
    K, z = neighbours(age), (age - 40) / 10
    rng, parabola = np.random.default_rng(14), np.vander(z, 3)
    made_up = -(z**2) + (1 + abs(z)) * rng.normal(size=(200, len(z)))
    p = np.array([p_value(parabola, y, K, coins[:, :39]) for y in made_up])
    print(f"a true model is rejected at the 5% level in {np.sum(p <= 0.05)} of 200\n")
    designs = {
        "a parabola": parabola,
        "a quartic": np.vander(z, 5),
        "lines that bend at 27 and 55": np.c_[
            np.vander(z, 2), abs(age - 27), abs(age - 55)
        ],
    }
    for name, D in designs.items():
        print(f"{name:29} p = {p_value(D, logwage, K, coins):.4f}")


# %% [markdown]
# **Explanation.** The data's residuals have had a fit taken out of them, which makes neighbours slightly opposed and pulls $T$ down. The resamples must go through the same fit. Otherwise their statistics are too large, the p-value is too large, and the test loses power.

# %% [markdown]
# ### Question 4b. The verdict (3 points)
#
# A colleague reads that output and writes: "The parabola is rejected. The broken line has a large p-value, which proves that earnings change course abruptly at 27 and at 55." The colleague chose those two ages by looking at the figure in question 3.
#
# Say what is right, using the p-values and the figure, and give two separate reasons why the rest does not follow.

# %% [markdown]
# **Model answer.** The parabola is indeed rejected, with a p-value far below 1%, by a test that keeps roughly its level on a true model. The figure shows why: earnings climb steeply in the twenties and then level off, so the parabola is too high for the youngest men and too low just before 30. But a large p-value only says that the test found nothing against a model. The quartic passes too, and has no corners at all, so these data cannot tell an abrupt change from a gradual one. Secondly, the two ages were fitted to these data by eye, and the bootstrap does not repeat that choice in each resample. The real residuals have had more structure taken out of them than the resampled ones, so the broken line's p-value is too large.
#
# **Rubric.**
#
# - 1 point: accepts the rejection of the parabola, and says where it fails.
# - 1 point: failing to reject is not proof, as the smooth quartic also passes.
# - 1 point: the bends were chosen from the same data, and the resamples do not allow for that, so the p-value is too large.

# %% [markdown]
# ## Question 5. How fragile is a mode?
#
# ### Question 5a. A sample from the null (2 points)
#
# Write (14.11), with its shrinking. The random numbers are given to you, and $s^2$ is the data's variance with divisor $n$.


# %%
def null_sample(data, h, rows, noise):
    """Return the array of X*, from arrays of indices I (rows) and normals G (noise)."""
    # BEGIN SOLUTION
    spread_out = data[rows] - data.mean() + h * noise
    return data.mean() + spread_out / np.sqrt(1 + h**2 / data.var())
    # END SOLUTION


# %%
@self_check
def question_5a():
    data = np.array([7.0, 7.0, 13.0, 13.0])  # With h = 4, the shrinkage is 3/5.
    rows, noise = np.array([0, 2, 3, 3]), np.array([0.5, -1.0, 0.0, 2.0])
    smooth = np.array([9.0, 9.0, 13.0, 21.0])
    hints = {
        "That has variance s² + h². Shrink it.": smooth,
        "Shrink towards the data's mean, not towards 0.": 0.6 * smooth,
        "Divide by a ratio of standard deviations.": 10 + 0.36 * (smooth - 10),
        "In s², divide by n and not n - 1.": 10 + (3 / 7) ** 0.5 * (smooth - 10),
    }
    expect_call(null_sample, [data, 4.0, rows, noise], [9.4, 9.4, 11.8, 16.6], hints)
    data, rows = np.array([-4.0, 4.0]), np.array([0, 1, 1])
    arguments = [data, 3.0, rows, np.array([1.0, 0.0, -2.0])]
    expect_call(null_sample, arguments, [-0.8, 3.2, -1.6])
    # BEGIN HIDDEN TESTS
    data = np.array([-7.0, 3.0])
    rows, noise = np.array([1, 0]), np.array([2 / 3, -1.75])
    expect_call(null_sample, [data, 12.0, rows, noise], [3.0, -12.0])
    # END HIDDEN TESTS


# %% [markdown]
# Here are the galaxies, and two of your samples from the usual recipe's null density with a single mode. All three are smoothed alike.

# %%
velocity = np.sort(npt.datasets.galaxies().velocity.to_numpy()) / 1000


# %%
@once_answered
def forgeries():
    rng, n = np.random.default_rng(14), len(velocity)
    h = npt.mode_test(velocity, repeats=1).critical_bandwidth
    draws = [
        null_sample(velocity, h, rng.integers(n, size=n), rng.normal(size=n))
        for _ in range(2)
    ]
    axes = panels(["The galaxies", "A null sample", "Another"])
    for ax, data in zip(axes, [velocity, *draws]):
        rug(data, npt.kde(data, 1).plot(ax)).set_xlabel("velocity (1000 km/s)")
    plt.show()


# %% [markdown]
# **Explanation.** Without the shrinkage the null samples would be more spread out than the data. Their critical bandwidths would be larger in proportion, and the test more conservative. But (14.11) pulls outliers inwards and rounds off flat shoulders, and either can make the test reject too often. So `npt.mode_test` draws from a step density instead, which stays flat wherever the data allow. Notice that samples from a density with one mode can show several bumps at this bandwidth: seeing a bump is not evidence enough.

# %% [markdown]
# ### Question 5b. Three galaxies fewer (2 points)
#
# With all 82 galaxies, the critical bandwidth for at most two modes is 2.50 thousand km/s, and the usual recipe takes its size as evidence for a third group. `velocity` is sorted. Predict what happens to that bandwidth in each of these cases, and then find out. Count every local maximum of the Gaussian estimate on a fine grid, and search over $h$. `npt.mode_test` will not serve here, since it ignores a mode that holds a single observation.
#
# - `h_none`: the three fastest galaxies are removed, leaving none of their group.
# - `h_one`: the two fastest are removed, leaving one.


# %%
# BEGIN SOLUTION: h_none, h_one
def least_bandwidth(data, modes):
    x, low, high = np.linspace(5, 40, 1401), 0.3, 5.0
    for _ in range(14):
        h = (low + high) / 2
        rising = np.diff(npt.kde(data, h)(x)) > 0
        too_many = np.sum(rising[:-1] & ~rising[1:]) > modes
        low, high = (h, high) if too_many else (low, h)
    return high


h_none, h_one = least_bandwidth(velocity[:-3], 2), least_bandwidth(velocity[:-2], 2)
print(f"{h_none:.2f}, {h_one:.2f}")
# END SOLUTION


# %%
@self_check
def question_5b():
    answers = {"h_none": (h_none, secret(0.936)), "h_one": (h_one, secret(1.889))}
    hints = {
        "That is for all 82. Remove the largest velocities.": 2.5,
        "That is the critical bandwidth for one mode.": 3.044,
        "The lone galaxy's mode has not been counted.": answers["h_none"][1],
    }
    for name, (answer, right) in answers.items():
        expect(name, answer, right, hints, rtol=0.01)
    # BEGIN HIDDEN TESTS
    # Just below a critical bandwidth there is a third mode, and just above, none.
    ordered = np.sort(npt.datasets.galaxies().velocity) / 1000
    x = np.linspace(7, 35, 2801)
    for name, kept in [("h_none", 79), ("h_one", 80)]:
        for factor, modes in [(0.985, 3), (1.015, 2)]:
            h = factor * np.squeeze(answers[name][0])
            f = stats.norm.pdf(x[:, None], ordered[:kept], h).sum(axis=1)
            found = np.sum((f[1:-1] > f[:-2]) & (f[1:-1] > f[2:]))
            assert found == modes, f"{name} is not where a third mode appears."
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Without the three, the critical bandwidth falls from 2.5 to under 1, so the usual recipe's third mode, which `npt.mode_test` does not confirm, rests on them alone. Yet a single one of them restores more than half of the loss. The statistic measures how *isolated* a bump is, far more than how much probability it holds. That is why `npt.mode_test` ignores modes that hold very few rows. Before you report a mode in a tail, count the observations in it, and check that they are not errors of recording.

# %% [markdown]
# ## Question 6. Reading a band (2 points)
#
# A thesis shows a local linear fit with a cross-validated bandwidth, and a 95% pointwise band from the percentiles of an ordinary bootstrap. Which of these statements are true? There may be more than one.
#
# - **(a)** About 95% of the observations should lie inside the band.
# - **(b)** At a sharp peak of the true curve, the band is more likely to lie below the truth than above it.
# - **(c)** Raising the number of resamples from 500 to 50,000 would bring the coverage at that peak close to 95%.
# - **(d)** A theory's curve leaves the band over one short stretch. That is not enough to reject it at the 5% level.
# - **(e)** With ten times the data, and the bandwidth chosen again, the bias would become negligible beside the band's width.
#
# Give your answer as a string of letters, such as `"a, c"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "b, d"
# END SOLUTION


# %%
@self_check
def question_6():
    options = secret(
        {
            "a": "What is the band for? What happens to its width as n grows?",
            "b": True,
            "c": "By (14.7), around which curve do the resamples scatter?",
            "d": True,
            "e": "Where is n in (14.3)?",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** Smoothing lowers peaks, and the band goes down with the estimate (b). Even the true curve leaves a pointwise band somewhere in most samples (d). The band is for the mean of $Y$, and shrinks to nothing as $n$ grows, while the observations stay as scattered as ever (a). More resamples find the percentiles of the same biased distribution more precisely (c). A bandwidth chosen for accuracy shrinks the bias and the noise at the same rate (e).
