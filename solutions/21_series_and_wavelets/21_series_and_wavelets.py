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
# # Sheet 21. Series regression and wavelets
#
# You will build a regression spline and the inverse Haar transform, improve on the universal threshold in two ways, and look for a sudden change in the flow of the Nile. Read [chapter 21](../../notebooks/21_series_and_wavelets.ipynb) first.
#
# Allow about 2 hours. There are 24 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pywt
from scipy import interpolate, stats
from statsmodels.datasets import nile

import npteach as npt
from npteach.course import panels, points, setup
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
# ## Question 1. A regression spline from powers (3 points)
#
# B-splines are not the only basis for splines. Those of degree $p \ge 1$ with interior knots $t_1, \dots, t_J$ are also spanned by the *truncated power basis*,
#
# $$
# 1,\ x,\ \dots,\ x^p,\quad (x - t_1)_+^p,\ \dots,\ (x - t_J)_+^p,
# $$
#
# where $u_+ = \max(u, 0)$. Use it to fit a regression spline by least squares. `np.linalg.lstsq(B, Y)[0]` gives the coefficients.


# %%
def regression_spline(x, X, Y, knots, p):
    """Fit Y on X with these interior knots, and return the fit at the array x."""
    # BEGIN SOLUTION

    def basis(u):
        powers = [u**k for k in range(p + 1)]
        return np.column_stack(powers + [np.maximum(u - t, 0) ** p for t in knots])

    return basis(x) @ np.linalg.lstsq(basis(X), Y)[0]
    # END SOLUTION


# %%
@self_check
def question_1():
    def by_scipy(x, X, Y, knots, p):
        t = np.r_[[X[0]] * (p + 1), knots, [X[-1]] * (p + 1)]
        return interpolate.make_lsq_spline(X, Y, t, p)(x)

    @secret
    def slips(x, X, Y, knots, p):
        def fit(powers, knot_term):
            b, B = (
                np.c_[u[:, None] ** np.array(powers), knot_term(u[:, None] - knots)]
                for u in (x, X)
            )
            return b @ np.linalg.lstsq(B, Y)[0]

        return {
            "The powers of x run up to p itself.": fit(
                range(p), lambda u: u.clip(0) ** p
            ),
            "Include the constant.": fit(range(1, p + 1), lambda u: u.clip(0) ** p),
            "Raise each knot's term to the power p.": fit(
                range(p + 1), lambda u: u.clip(0)
            ),
            "Take the positive part before the power.": fit(
                range(p + 1), lambda u: (u**p).clip(0)
            ),
        }

    x, X, knots = (
        np.array([0.1, 0.45, 0.9]),
        np.linspace(0, 1, 15),
        np.array([0.3, 0.6]),
    )
    Y = np.cos(9 * X)
    hints = {
        "That is one polynomial. Each knot's term is zero to its left.": np.polyval(
            np.polyfit(X, Y, 3), x
        )
    }
    case = [x, X, Y, knots, 3]
    hints |= slips(*case)
    expect_call(regression_spline, case, by_scipy(*case), hints, rtol=1e-5)
    x, X = np.array([0.5, 2.0, 3.5]), np.linspace(0, 2, 15) ** 2
    case = [x, X, np.sin(2 * X), np.array([1.5]), 2]
    expect_call(regression_spline, case, by_scipy(*case), slips(*case), rtol=1e-5)
    # BEGIN HIDDEN TESTS
    x, X = np.linspace(-0.9, 0.9, 7), np.linspace(-1, 1, 40)
    for p in [1, 3]:
        case = [x, X, np.exp(np.sin(5 * X)), np.array([-0.5, 0.1, 0.4]), p]
        expect_call(regression_spline, case, by_scipy(*case), rtol=1e-5)
    # END HIDDEN TESTS


# %% [markdown]
# Your function accepts any knots. Both cubic fits below have nine coefficients, but the second spends its knots where the curve bends, and so ripples less at the ends.


# %%
@once_answered
def crash_knots():
    crash = npt.datasets.mcycle()
    X, Y, x = crash.times.to_numpy(), crash.accel.to_numpy(), np.linspace(3, 57, 200)
    choices = {
        "five equally spaced knots": np.linspace(X.min(), X.max(), 7)[1:-1],
        "five knots from 14 to 34": np.linspace(14, 34, 5),
    }
    for ax, knots in zip(panels(choices), choices.values()):
        points(X, Y, ax).plot(x, regression_spline(x, X, Y, knots, 3))
        ax.set(xlabel="time (ms)", ylabel="acceleration (g)")
    plt.show()


# %% [markdown]
# **Explanation.** The term $(x - t)_+^p$ changes the $p$th derivative at $t$ and leaves the lower ones continuous, which is just the freedom that a knot allows. The check compares your fit with one on B-splines: least squares depends on the space of curves, and not on the basis chosen for it. The figure shows that the knots' places matter as well as their number: moved to where the curve bends, the same five give a calmer right-hand half. With many knots the truncated powers become nearly collinear, so software prefers B-splines.

# %% [markdown]
# ## Question 2. The inverse Haar transform (3 points)
#
# One step of the Haar transform is
#
# $$
# c_k = \frac{Y_{2k-1} + Y_{2k}}{\sqrt2}, \qquad d_k = \frac{Y_{2k-1} - Y_{2k}}{\sqrt2}.
# $$
#
# Solve for the two $Y$s, and so undo the whole transform, without PyWavelets.


# %%
def inverse_haar(coarse, details):
    """Return the data that have these Haar coefficients.

    coarse is the array of scaling coefficients. details is a list of arrays from
    coarse to fine: the first is as long as coarse, and each is twice the one before.
    """
    # BEGIN SOLUTION
    c = coarse
    for d in details:
        c = np.column_stack([c + d, c - d]).ravel() / np.sqrt(2)
    return c
    # END SOLUTION


# %%
@self_check
def question_2():
    Y = np.array([3.0, 1, 4, 1, 5, 9, 2, 6])
    coarse, *details = pywt.wavedec(Y, "haar")

    def each_step_times(factor):
        levels = zip([coarse, *details], [3, 3, 2, 1])
        return pywt.waverec([z * factor**steps for z, steps in levels], "haar")

    hints = {
        "Each step divides by √2.": each_step_times(2**0.5),
        "Each step divides by √2, not by 2.": each_step_times(0.5**0.5),
        "The detail is added for the first of a pair.": pywt.waverec(
            [coarse, *(-d for d in details)], "haar"
        ),
        "Interleave the sums and the differences.": [
            3.0,
            8.5,
            0.5,
            2.0,
            1.0,
            5.5,
            4.5,
            6.0,
        ],
    }
    expect_call(inverse_haar, [coarse, details], Y, hints)
    Y = np.array([2.0, -7, 1, 8])
    coarse, *details = pywt.wavedec(Y, "haar")
    expect_call(inverse_haar, [coarse, details], Y)
    coarse, *details = pywt.wavedec(Y, "haar", level=1)
    expect_call(inverse_haar, [coarse, details], Y)
    # BEGIN HIDDEN TESTS
    Y = np.random.default_rng(0).normal(size=48)
    coarse, *details = pywt.wavedec(Y, "haar", level=4)
    expect_call(inverse_haar, [coarse, details], Y)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Adding and subtracting the two equations gives $Y_{2k-1} = (c_k + d_k)/\sqrt2$ and $Y_{2k} = (c_k - d_k)/\sqrt2$. The inverse has the same form as the step itself, because the step's matrix is orthogonal and symmetric.

# %% [markdown]
# ## Question 3. The universal threshold (2 points)
#
# Write $t = \hat\sigma\sqrt{2\log n}$, where $\hat\sigma$ is the median absolute value of the finest details, divided by 0.6745.


# %%
def universal(finest, n):
    """Return the threshold, from the finest details and the number of observations."""
    # BEGIN SOLUTION
    return np.median(np.abs(finest)) / 0.6745 * np.sqrt(2 * np.log(n))
    # END SOLUTION


# %%
@self_check
def question_3():
    d = np.array([0.4, -1.0, 9.0, -0.2, 1.6, -2.2, 0.7, -1.4])
    right = secret(4.18945)
    hints = {
        "Take absolute values before the median.": right / 12,
        "Use the median: one large coefficient ruins a mean.": right * 2.0625 / 1.2,
        "Divide the median by 0.6745.": right * 0.6745,
        "n counts the observations, not the finest details.": right * 0.75**0.5,
        "The logarithm is natural.": right / np.log(10) ** 0.5,
        "The logarithm is natural, not to base 2.": right / np.log(2) ** 0.5,
        "Measure the details from 0, not from their median.": right * 1.3 / 1.2,
    }
    expect_call(universal, [d, 16], right, hints, rtol=1e-4)
    expect_call(universal, [np.array([-3.0, 0.5, 2, 5]), 8], secret(7.55868), rtol=1e-4)
    # BEGIN HIDDEN TESTS
    d = np.random.default_rng(1).normal(0, 3, 128)
    right = stats.median_abs_deviation(np.r_[d, -d], scale="normal") * 3.330218
    expect_call(universal, [d, 256], right, rtol=1e-4)
    # END HIDDEN TESTS


# %% [markdown]
# With your threshold we can build the chapter's estimator. It keeps `len(Y) / 2**level` scaling coefficients untouched.


# %%
def denoise(Y, rule="hard", wavelet="sym8", level=5):
    coarse, *details = pywt.wavedec(Y, wavelet, "periodization", level)
    t = universal(details[-1], len(Y))
    kept = [pywt.threshold(d, t, rule) for d in details]
    return pywt.waverec([coarse, *kept], wavelet, "periodization")


# %% [markdown]
# ## Question 4. A threshold chosen from the data
#
# Soft thresholding did badly in the chapter because the universal threshold is too high for it. To choose a better one we need an estimate of the error that does not involve $\theta$.
#
# ### Question 4a. Stein's unbiased risk estimate (3 points)
#
# Let $z \sim N(\theta, \sigma^2)$. Integration by parts gives *Stein's identity*, $\operatorname{E}\{(z - \theta)g(z)\} = \sigma^2\operatorname{E}g'(z)$, for any continuous $g$ that is differentiable except at a few points and has a bounded derivative. Take this as given. Write $\text{soft}(z) = z + g(z)$, and show that for a fixed threshold $t$,
#
# $$
# \operatorname{E}\{\text{soft}(z) - \theta\}^2 = \operatorname{E}\{\sigma^2 - 2\sigma^2\,\mathbf 1(\lvert z\rvert \le t) + \min(z^2, t^2)\}.
# $$
#
# Why does the same argument fail for hard thresholding?

# %% [markdown]
# **Model answer.** Here $g(z) = -z$ for $\lvert z\rvert \le t$, and $-t\operatorname{sign}(z)$ otherwise. It is continuous, with $g(z)^2 = \min(z^2, t^2)$ and, except at $\pm t$, $g'(z) = -\mathbf 1(\lvert z\rvert \le t)$. Expand the square, and use Stein's identity on the cross term:
#
# $$
# \begin{aligned}
# \operatorname{E}\{z - \theta + g(z)\}^2 &= \sigma^2 + 2\operatorname{E}\{(z - \theta)g(z)\} + \operatorname{E}g(z)^2 \\
# &= \sigma^2 + 2\sigma^2\operatorname{E}g'(z) + \operatorname{E}g(z)^2.
# \end{aligned}
# $$
#
# Substituting for $g'$ and $g^2$ gives the result. For hard thresholding, $g$ is $-z$ inside $[-t, t]$ and zero outside. It jumps at $\pm t$, so the identity does not apply.
#
# **Rubric.**
#
# - 1 point: finds $g$, its square and its derivative.
# - 1 point: expands the square, and applies the identity to the cross term.
# - 1 point: says that the hard rule's $g$ is not continuous.

# %% [markdown]
# ### Question 4b. The estimate, in code (2 points)
#
# Add the expression inside that last expectation over an array of coefficients. The total is known as SURE.


# %%
def sure(z, t, sigma):
    """Return SURE, one number, for soft thresholding of the array z at the number t."""
    # BEGIN SOLUTION
    return np.sum(sigma**2 * (1 - 2 * (np.abs(z) <= t)) + np.minimum(z**2, t**2))
    # END SOLUTION


# %%
@self_check
def question_4b():
    z = np.array([0.5, -1.0, 4.0, -6.0, 2.0])
    hints = {
        "That is the mean. Add the terms.": 19.25 / 5,
        "Both of the first two terms have σ², not σ.": 21.25,
        "Compare the absolute value of z with t.": 11.25,
        "Count the coefficients within the threshold, not those beyond it.": 27.25,
    }
    expect_call(sure, [z, 3.0, 2.0], 19.25, hints)
    expect_call(sure, [np.array([-0.2, 1.5, 3.0]), 1.0, 0.5], 2.29)
    hints = {"A coefficient of size exactly t counts as within the threshold.": 10}
    expect_call(sure, [np.array([-2.0, 5.0]), 2.0, 1.0], 8, hints)
    # BEGIN HIDDEN TESTS
    z = np.random.default_rng(2).normal(0, 3, 50)
    for t, sigma in [(0.0, 1.3), (2.5, 0.7), (50.0, 3.0)]:
        fit = np.sign(z) * np.clip(abs(z) - t, 0, None)
        right = np.sum((z - fit) ** 2) + sigma**2 * (2 * np.count_nonzero(fit) - 50)
        expect_call(sure, [z, t, sigma], right)
    # END HIDDEN TESTS


# %% [markdown]
# This estimator gives each level the soft threshold with the least SURE, up to the universal one.


# %%
def sure_denoise(Y):
    coarse, *details = pywt.wavedec(Y, "sym8", "periodization", 5)
    highest = universal(details[-1], len(Y))
    sigma = highest / np.sqrt(2 * np.log(len(Y)))
    choices = np.linspace(0, highest, 21)
    best = [choices[np.argmin([sure(d, t, sigma) for t in choices])] for d in details]
    kept = [pywt.threshold(d, t, "soft") for d, t in zip(details, best)]
    return pywt.waverec([coarse, *kept], "sym8", "periodization")


# %% [markdown]
# ## Question 5. Cycle spinning (3 points)
#
# A wavelet estimate depends on where the pairs happen to start, as a histogram depends on its origin. The cure is the same: average over origins. For each $s = 0, 1, \dots, \text{shifts} - 1$, rotate the data $s$ places to the right with `np.roll(Y, s)`, apply the estimator, and rotate the result back. *Cycle spinning* is the mean of these curves.


# %%
def cycle_spin(Y, estimator, shifts):
    """Return the mean curve. estimator takes an array and returns one as long."""
    # BEGIN SOLUTION
    fits = [np.roll(estimator(np.roll(Y, s)), -s) for s in range(shifts)]
    return np.mean(fits, axis=0)
    # END SOLUTION


# %%
@self_check
def question_5():
    def pair_means(Y):
        return np.repeat(Y.reshape(-1, 2).mean(axis=1), 2)

    Y = np.array([0.0, 4, 8, 0, 12, 4])
    right = np.array([2, 4, 5, 5, 7, 5])
    hints = {
        "Rotate each estimate back before you average.": [2, 2, 5, 5, 7, 7],
        "That is the total. Take the mean.": 2 * right,
    }
    expect_call(cycle_spin, [Y, pair_means, 2], right, hints)
    Y = np.array([3.0, 0, 6, 9])
    hints = {
        "Rotate to the right first, and then back to the left.": [13, 7, 7, 16],
        "The shifts start at 0.": [16, 10, 10, 13],
    }
    expect_call(cycle_spin, [Y, np.cumsum, 3], [11, 11, 11, 14], hints)
    # BEGIN HIDDEN TESTS
    Y = np.random.default_rng(3).normal(size=12)
    weights = np.arange(12.0) ** 2
    right = Y * weights[(np.arange(12)[:, None] + np.arange(5)) % 12].mean(axis=1)
    expect_call(cycle_spin, [Y, lambda v: v * weights, 5], right)
    expect_call(cycle_spin, [Y, pair_means, 1], pair_means(Y))
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** The first check spins a regressogram with two points to a bin, and the result is a moving average with weights $\frac14, \frac12, \frac14$. In the same way, averaging shifted histograms led to a kernel estimate.

# %% [markdown]
# ## Question 6. What do the refinements buy?
#
# Here are 20 samples from Doppler at $n = 512$, with $\sigma = 1$.

# %%
doppler = pywt.data.demo_signal("Doppler", 512)
doppler = 7 * doppler / doppler.std()
samples = doppler + np.random.default_rng(21).normal(size=(20, 512))


# %% [markdown]
# ### Question 6a. The experiment (3 points)
#
# Estimate four risks, each as the mean of $(\hat m - m)^2$ over all the points and all the samples.
#
# - `soft_risk` and `hard_risk`: `denoise` with the rules `"soft"` and `"hard"`.
# - `sure_risk`: `sure_denoise`.
# - `spun_risk`: `denoise` with the hard rule, cycle-spun over 16 shifts.


# %%
# BEGIN SOLUTION: soft_risk, hard_risk, sure_risk, spun_risk
def risk(estimator):
    return np.mean([(estimator(Y) - doppler) ** 2 for Y in samples])


soft_risk = risk(lambda Y: denoise(Y, "soft"))
hard_risk = risk(denoise)
sure_risk = risk(sure_denoise)
spun_risk = risk(lambda Y: cycle_spin(Y, denoise, 16))
print(f"{soft_risk:.4f}, {hard_risk:.4f}, {sure_risk:.4f}, {spun_risk:.4f}")
# END SOLUTION


# %%
@self_check
def question_6a():
    answers = {
        "soft_risk": (soft_risk, secret([0.8423, 1.6401])),
        "hard_risk": (hard_risk, secret([0.2757, 1.0291])),
        "sure_risk": (sure_risk, secret([0.3206, 0.7094])),
        "spun_risk": (spun_risk, secret([0.16583, 0.9125])),
    }
    for name, (answer, (right, residual)) in answers.items():
        hints = {
            "Average over the points as well as the samples.": 512 * right,
            "The risk is a mean square. Do not take its root.": right**0.5,
            "Compare each fit with the true curve, not with its sample.": residual,
        }
        expect(name, answer, right, hints, rtol=2e-3)
    # BEGIN HIDDEN TESTS
    m = pywt.data.demo_signal("Doppler", 512)
    m = 7 * m / m.std()
    Y = m + np.random.default_rng(21).normal(size=(20, 512))

    def fits(rule, shift=0):
        coarse, *details = pywt.wavedec(
            np.roll(Y, shift, 1), "sym8", "periodization", 5
        )
        t = (
            np.sqrt(2 * np.log(512))
            / 0.6745
            * np.median(abs(details[-1]), axis=1, keepdims=True)
        )
        kept = [pywt.threshold(d, t, rule) for d in details]
        return np.roll(
            pywt.waverec([coarse, *kept], "sym8", "periodization"), -shift, 1
        )

    for name, fit in {
        "soft_risk": fits("soft"),
        "hard_risk": fits("hard"),
        "spun_risk": sum(fits("hard", shift) for shift in range(16)) / 16,
    }.items():
        expect(name, answers[name][0], np.mean((fit - m) ** 2), rtol=5e-3)
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 6b. The verdict (3 points)
#
# Use your numbers to say what each refinement buys, and why it works. A colleague concludes that cycle-spun thresholding should replace the smoothing spline in all her work. Give two situations in which that would be a mistake, each with its reason.

# %% [markdown]
# **Model answer.** SURE cuts the risk of soft thresholding from 0.84 to 0.32. It chooses lower thresholds on the levels that hold signal, so the large coefficients are biased much less. Cycle spinning cuts the risk of hard thresholding from 0.28 to 0.17, the least of the four. Each shift leaves its false wiggles in different places, and averaging partly cancels them. The experiment used one curve, chosen to favour wavelets. On a curve that is equally smooth everywhere there is little to adapt to, and a spline usually has less risk. With scattered $x$, the sorted values of $m$ are jagged and their coefficients are no longer sparse, whereas a spline uses the actual $x$.
#
# **Rubric.**
#
# - 1 point: compares `sure_risk` with `soft_risk`, and explains the gain by the smaller bias of lower thresholds.
# - 1 point: compares `spun_risk` with `hard_risk`, and explains the gain by averaging errors that depend on the shift.
# - 1 point: two sound situations with reasons, such as a smooth curve, unequal spacing, or ends that do not meet.

# %% [markdown]
# ## Question 7. The Nile (2 points)
#
# The Nile's annual flow at Aswan is a standard example of a sudden change. We take the 64 years from 1871 to 1934, and threshold their Haar transform: as it stands, after a rotation by one year, and with cycle spinning.


# %%
@once_answered
def river():
    data = nile.load_pandas().data[:64]
    year, flow = data.year.to_numpy(), data.volume.to_numpy(copy=True)

    def steps(Y):
        return denoise(Y, "hard", "haar", 6)

    fits = {
        "as it stands": steps(flow),
        "rotated by one year": np.roll(steps(np.roll(flow, 1)), -1),
        "all 64 rotations": cycle_spin(flow, steps, 64),
    }
    for ax, (name, fit) in zip(panels(fits), fits.items()):
        points(year, flow, ax).step(year, fit, where="mid")
        ax.set(xlabel="year", ylabel="flow (10⁸ m³)")
        print(f"{name}: largest fall after {year[np.diff(fit).argmin()]:.0f}")
    plt.show()


# %% [markdown]
# Which of these statements are true? There may be more than one.
#
# - **(a)** The steps between 1910 and 1920 in the first panel must be real, since they passed the universal threshold.
# - **(b)** The coarse Haar wavelets step only at a few fixed places, so the estimate's steps need not be where the flow changed.
# - **(c)** The cycle-spun estimate is linear in the data, because it is an average.
# - **(d)** Haar wavelets are local, so the flows of the 1870s have no effect on the cycle-spun estimate for 1934.
# - **(e)** If wet years tend to follow wet years, $\hat\sigma$ from the finest level overstates the noise on the coarse levels.
#
# Give your answer as a string of letters, such as `"a, c"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "b"
# END SOLUTION


# %%
@self_check
def question_7():
    options = secret(
        {
            "a": "Do those steps survive a rotation by one year?",
            "b": True,
            "c": "Is each of the curves in that average linear in the data?",
            "d": "Which years become neighbours when the series is rotated?",
            "e": "What does positive correlation do to a difference of neighbours?",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** The steps between 1910 and 1920 vanish when the pairing moves by a year (a), and the main fall moves with it, from 1898 to 1897 (b). Cycle spinning favours no origin and puts the largest fall after 1898, as does the search for a single step in the cell below. An average of nonlinear estimates is still nonlinear (c). Rotation joins the drier 1930s to the wetter 1870s, and the estimate blurs that artificial jump as it does the real one (d). Positive correlation makes differences of neighbours small and long sums variable, so $\hat\sigma$ *understates* the coarse levels' noise (e).

# %%
# EXPLANATION
flow = nile.load_pandas().data.volume.to_numpy()[:64]
squares = [k * flow[:k].var() + (64 - k) * flow[k:].var() for k in range(1, 64)]
last = 1871 + np.argmin(squares)
assert last == 1898
print(f"The best single step, by least squares, comes after {last}.")
