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
# # Sheet 20. Regression discontinuity
#
# You will estimate a jump by a single regression, bound its bias, ask whether a Senate seat has always been worth the same, and build an interval for a cutoff that few obey. Read [chapter 20](../../notebooks/20_regression_discontinuity.ipynb) first.
#
# Allow about 2 hours. There are 22 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

import npteach as npt
from npteach.course import panels, setup
from npteach.course.checks import (
    expect,
    expect_call,
    expect_choice,
    once_answered,
    secret,
    self_check,
)

setup()
seats = npt.datasets.senate().dropna(subset="vote")


# %% [markdown]
# ## Question 1. One regression for both sides (3 points)
#
# Applied papers usually fit the two local lines at once. With $D_i = \mathbf 1(X_i \ge c)$, they minimise
#
# $$
# \sum_i K_i\bigl\{Y_i - \alpha - \tau D_i - (\beta + \gamma D_i)(X_i - c)\bigr\}^2,
# $$
#
# where $K_i = \max(1 - \lvert X_i - c\rvert/h, 0)$. Write this with NumPy alone, and return $\hat\tau$. A row exactly at the cutoff is treated.


# %%
def jump(x, y, c, h):
    """Return the coefficient of D. x and y are arrays of equal length."""
    # BEGIN SOLUTION
    u, D = x - c, x >= c
    root_K = np.sqrt(np.maximum(1 - abs(u) / h, 0))
    columns = np.c_[D, np.ones(len(x)), u, D * u]
    return np.linalg.lstsq(root_K[:, None] * columns, root_K * y)[0][0]
    # END SOLUTION


# %%
@self_check
def question_1():
    x = np.arange(20.0)
    y = np.sin(x) + x**2 / 20 + 3 * (x >= 8)

    def fitted(c, kernel="triangular"):
        return npt.discontinuity(x, y, c, 6.5, kernel).estimate

    @secret
    def slips(x, y):
        K = np.maximum(1 - abs(x - 8) / 6.5, 0)

        def first(K, *columns):
            B = np.column_stack([*columns, x**0])
            return np.linalg.solve(B.T * K @ B, B.T * K @ y)[0]

        D, E, u = x >= 8, x > 8, x - 8
        return [
            first(K, D, u),
            first(K, D, x, D * x),
            first(K, E, u, E * u),
            first(K**2, D, u, D * u),
        ]

    words = [
        "Each side needs its own slope.",
        "That is the gap between the lines at 0. Measure x from the cutoff.",
        "A row exactly at the cutoff is treated.",
        "Multiplying the rows by K weights the squares by K². Use its root.",
    ]
    hints = dict(zip(words, slips(x, y)))
    hints["Weight the rows in the window by the kernel."] = fitted(8, "rectangular")
    expect_call(jump, [x, y, 8, 6.5], fitted(8), hints)
    x = np.linspace(-3, 2, 30)
    y = np.exp(x) - (x >= -1)
    expect_call(jump, [x, y, -1, 1.5], npt.discontinuity(x, y, -1, 1.5).estimate)
    # BEGIN HIDDEN TESTS
    data = npt.datasets.senate().dropna(subset="vote")
    x, y = data.margin.to_numpy(), data.vote.to_numpy()
    for c, h in [(0, 12), (25, 20)]:
        expect_call(jump, [x, y, c, h], npt.discontinuity(x, y, c, h).estimate)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Below the cutoff the line is $\alpha + \beta(x - c)$, and above it $\alpha + \tau + (\beta + \gamma)(x - c)$. The four coefficients leave each line free, so this is the chapter's estimator. Measuring $x$ from $c$ is what makes $\tau$ the gap *at the cutoff*.

# %% [markdown]
# ## Question 2. The worst that the bias can be
#
# The chapter estimated the bias. Another approach is to bound it. Let the cutoff be 0, and suppose that on each side $m(x)$ is within $Mx^2/2$ of its tangent at the cutoff, as it is if $\lvert m''\rvert \le M$. Then the jump $\hat\tau = \sum_iW_iY_i$ between local lines has
#
# $$
# \lvert\operatorname{bias}\hat\tau\rvert \le B = \frac M2\sum_i\lvert W_i\rvert X_i^2.
# $$
#
# ### Question 2a. The bound (3 points)
#
# Prove this, for a fixed design. Say where you use a property of local lines, and why no such bound holds for local means.

# %% [markdown]
# **Model answer.** On each side write $m(x)$ as its tangent at the cutoff plus a remainder $R(x)$, with $\lvert R(x)\rvert \le Mx^2/2$. The noise has mean 0, so $\operatorname{E}\hat\tau = \sum_iW_im(X_i)$. A local line reproduces lines, so the two tangents contribute exactly $m(0+) - m(0-) = \tau$. The bias is therefore $\sum_iW_iR(X_i)$, and the triangle inequality gives the bound. A local mean does not reproduce a slope, and $M$ puts no limit on the slope: a steep enough straight line, with $M = 0$, makes its bias as large as we please.
#
# **Rubric.**
#
# - 1 point: splits $m$ into a tangent and a remainder on each side.
# - 1 point: uses the reproduction of lines, and then the triangle inequality.
# - 1 point: explains that a local mean's bias depends on the slope, which is not bounded.

# %% [markdown]
# ### Question 2b. A bias-aware interval (3 points)
#
# With independent normal noise of standard deviation $\sigma$, the estimate has standard deviation $s = \sigma(\sum_iW_i^2)^{1/2}$. In the worst case its error is $N(B, s^2)$. Find the half-length $\ell$ for which $\hat\tau \pm \ell$ then covers 95% of the time. The absolute value of a normal variable has a *folded normal* distribution: `stats.foldnorm(t)` is that of $\lvert N(t, 1)\rvert$.


# %%
def half_length(W, x, M, sigma):
    """Return the half-length. W and x are arrays of equal length."""
    # BEGIN SOLUTION
    B, s = M / 2 * abs(W) @ x**2, sigma * np.sqrt(W @ W)
    return s * stats.foldnorm.ppf(0.95, B / s)
    # END SOLUTION


# %%
@self_check
def question_2b():
    @secret
    def lengths(W, x, M, sigma):
        s, B = sigma * np.linalg.norm(W), M * np.sum(abs(W * x**2)) / 2
        biases = np.array([B, 2 * B, M * W @ x**2 / 2])
        found = s * np.sqrt(stats.ncx2.ppf(0.95, 1, (biases / s) ** 2 + 1e-12))
        outer = s * stats.foldnorm.ppf(0.975, B / s)
        return [*found, B + 1.96 * s, found[0] / s, B + 1.645 * s, outer]

    x, W = np.array([-3.0, -2, -1, 1, 2, 3]), np.array([2, -1, -4, 4, 1, -2]) / 3
    right, *wrong = lengths(W, x, 0.04, 0.5)
    words = [
        "The bound has M/2, not M.",
        "Take the weights' absolute values, or the errors cancel.",
        "B + 1.96s is longer than it need be: bias puts most misses on one side.",
        "That is in standard deviations. Multiply by s.",
        "B + 1.645s is too short: with a small bias misses fall on both sides.",
        "The absolute error already counts both tails. Take its 95th percentile.",
    ]
    expect_call(
        half_length, [W, x, 0.04, 0.5], right, dict(zip(words, wrong)), rtol=1e-3
    )
    x, W = np.array([-2.0, -1, 0.5, 1]), np.array([1.0, -2, 2, -1])
    expect_call(half_length, [W, x, 1.5, 2.0], lengths(W, x, 1.5, 2.0)[0], rtol=1e-3)
    # BEGIN HIDDEN TESTS
    expect_call(half_length, [W, x, 0.0, 1.0], 1.96 * np.sqrt(10), rtol=1e-3)
    expect_call(half_length, [W, x, 4.0, 0.5], 15 + 1.645 * np.sqrt(2.5), rtol=1e-3)
    # END HIDDEN TESTS


# %% [markdown]
# Here is your half-length for the Senate, where $\sigma$ is about 10 near the cutoff, under three beliefs about the curvature.


# %%
@once_answered
def lengths_by_bandwidth():
    x, widths = seats.margin.to_numpy(), np.arange(4, 41, 2)
    B = np.c_[x >= 0, x**0, x, x * (x >= 0)]
    Ks = [np.maximum(1 - abs(x) / h, 0) for h in widths]
    Ws = [np.linalg.solve(B.T * K @ B, B.T * K)[0] for K in Ks]
    lengths = {M: [half_length(W, x, M, 10) for W in Ws] for M in [0.005, 0.02, 0.1]}
    (ax,) = panels(1)
    for M, curve in lengths.items():
        ax.plot(widths, curve, label=f"M = {M}")
    ax.set(xlabel="bandwidth (points)", ylabel="half-length (points)", ylim=(0, 12))
    ax.legend()
    plt.show()


# %% [markdown]
# **Explanation.** With no bias the half-length is $1.96s$, and with a large one it tends to $B + 1.645s$. The interval is valid at every bandwidth, so we may take the shortest. The more curvature we allow, the narrower the best window and the longer the interval. The catch is that $M$ must come from us: no sample can rule out a sharp bend just beside the cutoff.

# %% [markdown]
# ## Question 3. Has a seat always been worth the same?
#
# ### Question 3a. Two eras (3 points)
#
# Split `seats` into the elections with `year` before 1960, and the rest. In each, estimate the jump in `vote` at a `margin` of 0, using `npt.discontinuity` with a bandwidth of 18. Set `early` and `late` to the two bias-corrected jumps. Set `z` to `late - early` over its robust standard error, taking the eras to be independent.

# %%
# BEGIN SOLUTION: early, late, z
before, after = (
    npt.discontinuity(rows.margin, rows.vote, bandwidth=18)
    for rows in [seats[seats.year < 1960], seats[seats.year >= 1960]]
)
early, late = before.corrected, after.corrected
z = (late - early) / np.hypot(before.standard_error, after.standard_error)
print("before 1960: {:.1f}, from {:.1f} to {:.1f}".format(early, *before.interval()))
print("from 1960: {:.1f}, from {:.1f} to {:.1f}".format(late, *after.interval()))
print(f"z = {z:.2f}")
# END SOLUTION


# %%
@self_check
def question_3a():
    @secret
    def eras(split=1960, cutoff=0, bandwidth=18):
        data = npt.datasets.senate().dropna(subset="vote")
        parts = [data[data.year < split], data[data.year >= split]]
        return [npt.discontinuity(p.margin, p.vote, cutoff, bandwidth) for p in parts]

    a, b = eras()
    for era, (name, answer, fit) in enumerate([("early", early, a), ("late", late, b)]):
        hints = {
            "That is the local line's jump. Use the corrected one.": fit.estimate,
            "The elections of 1960 belong to the later era.": eras(1961)[era].corrected,
            "The third argument is the cutoff. Give the bandwidth by name.": eras(
                1960, 18, "mse"
            )[era].corrected,
        }
        expect(name, answer, fit.corrected, hints, rtol=5e-3)
    gap, errors = b.corrected - a.corrected, [a.standard_error, b.standard_error]
    hints = {"Variances add. Standard errors do not.": gap / sum(errors)}
    expect("z", z, gap / np.hypot(*errors), hints, rtol=5e-3)
    # BEGIN HIDDEN TESTS
    a, b = eras()
    variance = a.standard_error**2 + b.standard_error**2
    expect("z", z, (b.corrected - a.corrected) / variance**0.5, rtol=5e-3)
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 3b. The headline (3 points)
#
# Look at each era's interval, which its fit's `interval` method gives. A journalist writes: "Before 1960 a Senate seat gave a party no advantage. Today every sitting senator starts 12 points ahead." Say what is wrong with each sentence, and what your results do support.

# %% [markdown]
# **Model answer.** The early interval, from about −3 to 8 points, includes zero but also the whole century's estimate, so it does not show that there was no advantage. The later jump is 12 or 13 points, but its interval runs from about 7 to 18. It is a mean effect on the party's share in seats won very narrowly, against narrowly losing them, over 1960 to 2010. It does not describe every senator, safe seats or today. What the data support is that the effect in close seats was larger in the later era: the difference is about 10 points, with $z$ near 2.5. That test assumes independent eras, and would mean less if 1960 had been picked after trying several years.
#
# **Rubric.**
#
# - 1 point: an interval that includes zero is not evidence of no effect, with its limits quoted.
# - 1 point: the effect is a mean at the cutoff, and does not extend to every senator.
# - 1 point: bases the claim of a change on `z`, and not on one era's being significant and the other's not.

# %% [markdown]
# ## Question 4. A cutoff that few obey
#
# ### Question 4a. The ratio (2 points)
#
# Write the fuzzy design's estimate and its standard error, as in the chapter. The cutoff is 0. Use `npt.discontinuity`, with bias-corrected jumps and the one bandwidth `h` throughout.


# %%
def fuzzy(x, y, d, h):
    """Return the effect on compliers and its standard error. d is 1 if treated."""
    # BEGIN SOLUTION
    first_stage = npt.discontinuity(x, d, 0, h).corrected
    ratio = npt.discontinuity(x, y, 0, h).corrected / first_stage
    rest = npt.discontinuity(x, y - ratio * d, 0, h)
    return ratio, rest.standard_error / abs(first_stage)
    # END SOLUTION


def scholarship(n, compliers, seed):
    """Marks, results and treatments, where the effect is 1 for everybody."""
    rng = np.random.default_rng(seed)
    x, keenness = rng.uniform(-1, 1, n), rng.uniform(size=n)
    d = 1.0 * (keenness > 0.5 - np.sign(x) * compliers / 2)
    return x, x + d + 2 * keenness + 0.3 * rng.normal(size=n), d


# %%
@self_check
def question_4a():
    @secret
    def answers(x, y, d, h):
        Y, D = (npt.discontinuity(x, each, 0, h) for each in (y, d))
        ratio, size = Y.corrected / D.corrected, abs(D.corrected)
        se = npt.discontinuity(x, y - ratio * d, 0, h).standard_error
        return (
            [ratio, se / size],
            [ratio, Y.standard_error / size],
            [ratio, se],
            [ratio, np.hypot(Y.standard_error, ratio * D.standard_error) / size],
            [ratio, -se / size],
        )

    x, y, d = scholarship(300, 0.7, 1)
    right, alone, undivided, independent, _ = answers(x, y, d, 0.8)
    hints = {
        "The jump in d is noisy too. Use the jump in y less the ratio times d.": alone,
        "Divide the standard error by the size of the jump in d.": undivided,
        "The two jumps come from the same rows, and are not independent.": independent,
    }
    expect_call(fuzzy, [x, y, d, 0.8], right, hints)
    x, y, d = scholarship(200, -0.8, 2)  # Here the cutoff ends the treatment.
    right, *_, negative = answers(x, y, d, 0.9)
    hints = {"A standard error is positive, even if d jumps down.": negative}
    expect_call(fuzzy, [x, y, d, 0.9], right, hints)
    # BEGIN HIDDEN TESTS
    x, y, d = scholarship(400, 1, 3)
    sharp = npt.discontinuity(x, y, 0, 0.5)
    expect_call(fuzzy, [x, y, d, 0.5], [sharp.corrected, sharp.standard_error])
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 4b. An interval without a ratio (3 points)
#
# If the effect on compliers is $t$, then $Y - tD$ has no jump at the cutoff. So we can test any proposed $t$ without dividing by anything, and keep those that are not rejected. The result is the **Anderson–Rubin confidence set**. Write the test's p-value for each $t$ in an array, again with the cutoff 0 and the bandwidth `h`. What `npt.discontinuity` returns has a `p_value`.


# %%
def p_values(x, y, d, h, effects):
    """Return a p-value for each proposed effect in the array effects."""
    # BEGIN SOLUTION
    return np.array([npt.discontinuity(x, y - t * d, 0, h).p_value for t in effects])
    # END SOLUTION


# %%
@self_check
def question_4b():
    @secret
    def tested(x, y, d, h, effects):
        return [npt.discontinuity(x, y - t * d, 0, h).p_value for t in effects]

    (x, y, d), t = scholarship(300, 0.6, 4), np.array([0.5, 1, 2])
    hints = {
        "Subtract the proposed effect from the treated.": tested(x, y, d, 0.8, -t),
        "Use the treatment d, not eligibility.": tested(x, y, x >= 0, 0.8, t),
        "Pass the bandwidth on.": tested(x, y, d, "mse", t),
    }
    # The tolerance allows a normal distribution in place of Student's t.
    right = tested(x, y, d, 0.8, t)
    expect_call(p_values, [x, y, d, 0.8, t], right, hints, atol=0.01)
    (x, y, d), t = scholarship(200, 0.3, 5), np.array([-1.0, 3])
    expect_call(p_values, [x, y, d, 0.6, t], tested(x, y, d, 0.6, t), atol=0.01)
    # BEGIN HIDDEN TESTS
    x, y, d = scholarship(400, 0.5, 6)
    top, bottom = (npt.discontinuity(x, each, 0, 0.7) for each in (y, d))
    t = np.array([0, top.corrected / bottom.corrected])
    expect_call(p_values, [x, y, d, 0.7, t], [top.p_value, 1], atol=0.01)
    # END HIDDEN TESTS


# %% [markdown]
# The figure compares your p-values with those implied by the ratio and its standard error. Each method's 95% set is where its curve lies above the horizontal line.


# %%
@once_answered
def strong_and_weak():
    t, curves = np.linspace(-4, 4, 101), {}
    for share in [0.7, 0.2]:
        data = scholarship(2000, share, 20)
        ratio, se = fuzzy(*data, 0.6)
        delta = 2 * stats.norm.sf(abs(t - ratio) / se)
        curves[f"{share:.0%} compliers"] = p_values(*data, 0.6, t), delta
    for ax, (exact, delta) in zip(panels(curves), curves.values()):
        ax.plot(t, exact, label="Anderson–Rubin")
        ax.plot(t, delta, "-.", label="delta method")
        ax.axhline(0.05, color="0.4", linewidth=1)
        ax.set(xlabel="proposed effect", ylabel="p-value")
    ax.figure.axes[0].legend(loc="upper left", fontsize="small")
    plt.show()


# %% [markdown]
# ### Question 4c. Reading the figure (2 points)
#
# Which of these statements are true? There may be more than one. The figure stops at $\pm4$, so for (c), consider what the test becomes as $\lvert t\rvert$ grows.
#
# - **(a)** With many compliers, the two methods give much the same interval.
# - **(b)** The Anderson–Rubin set is always an interval centred on the ratio.
# - **(c)** If the jump in $D$ is not significant at 5%, the Anderson–Rubin set is unbounded.
# - **(d)** An unbounded set shows that the treatment has no effect.
# - **(e)** With few compliers, it is safer to compare treated with untreated units near the cutoff.
#
# Give your answer as a string of letters, such as `"b, d"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "a, c"
# END SOLUTION


# %%
@self_check
def question_4c():
    options = secret(
        {
            "a": True,
            "b": "Is the curve in the right panel symmetric about its peak?",
            "c": True,
            "d": "What is the true effect in `scholarship`?",
            "e": "Who takes the treatment, and how would they have done without it?",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** When the jump in $D$ is well determined, the ratio is nearly normal and the methods agree (a). As $\lvert t\rvert$ grows, $Y - tD$ is dominated by $tD$, so the test becomes that of a jump in $D$. If that test does not reject, no large enough effect is rejected either (c), and the set is no interval about the ratio (b). This is the right answer when the cutoff may have moved nobody: the data say little, which is different from saying that the effect is zero (d). The direct comparison is precise but measures keenness as well as treatment (e).
