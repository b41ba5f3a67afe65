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
# # Sheet 5. Choosing the bandwidth
#
# You will make a rule of thumb of your own, cross-validate two estimators that the chapter did not, break the criterion and mend it, and choose a bandwidth for a survey of galaxies. Read [chapter 5](../../notebooks/05_cross_validation.ipynb) first.
#
# Allow about 2½ hours. There are 24 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy import stats

import npteach as npt
from npteach.course import panels, rug, setup
from npteach.course.checks import expect_call, once_answered, secret, self_check

setup()


# %% [markdown]
# ## Question 1. A rule of thumb of your own (2 points)
#
# The normal reference rule assumes that $f$ is a normal density, stretched to have the sample's standard deviation $s$. Any other shape could play that part. For a Gaussian kernel,
#
# $$
# h^* = \left\{\frac{1}{2\sqrt\pi\,R(f'')\,n}\right\}^{1/5}.
# $$
#
# Work out what happens to $R(f'')$ when a density is stretched sideways by a factor $c$. Then write the rule for any reference shape. The shape is a normal mixture: `shape.sd` is its standard deviation, and `shape.roughness()` its $R(f'')$, both before stretching.


# %%
def reference_rule(s, n, shape):
    """Return h* for n draws from shape, once it is stretched to have sd s."""
    # BEGIN SOLUTION
    c = s / shape.sd
    return (1 / (2 * np.sqrt(np.pi) * (shape.roughness() / c**5) * n)) ** (1 / 5)
    # END SOLUTION


# %%
@self_check
def question_1():
    shape = npt.NormalMixture([1, 1], [-4, 4], [3, 3])  # Its sd is 5.
    right = secret(2.73350)
    hints = {
        "That is h* for the shape as it stands. Stretch it first.": right / 2,
        "The shape's own sd is not 1. By what factor must it stretch?": right * 5,
        "Check the power of c: each derivative brings a factor 1/c.": right * 2**-0.8,
        "Check the power of c: the stretched density must keep area 1.": right
        * 2**-0.4,
    }
    expect_call(reference_rule, [10.0, 200, shape], right, hints, rtol=2e-3)
    shape = npt.marron_wand(2)
    right = shape.amise_bandwidth(30)
    expect_call(reference_rule, [shape.sd, 30, shape], right, rtol=2e-3)
    # BEGIN HIDDEN TESTS
    normal = npt.NormalMixture([1], [7], [4])
    expect_call(reference_rule, [0.5, 80, normal], 0.5 / 60**0.2, rtol=2e-3)
    claw = npt.marron_wand(10)
    right = 3 * claw.amise_bandwidth(500)
    expect_call(reference_rule, [3 * claw.sd, 500, claw], right, rtol=2e-3)
    # END HIDDEN TESTS


# %%
@once_answered
def rules_for_the_geyser():
    eruptions = npt.datasets.faithful().eruptions
    for shape in map(npt.marron_wand, [1, 6, 7]):
        h = reference_rule(eruptions.std(), len(eruptions), shape)
        print(f"{shape.name:18} h = {h:.3f}")
    print(f"{'Sheather–Jones':18} h = {npt.select_bandwidth(eruptions, 'sj'):.3f}")


# %% [markdown]
# **Explanation.** The stretched density is $f(x/c)/c$, so its second derivative is $f''(x/c)/c^3$. Squaring gives $c^{-6}$ and integrating gives one $c$ back, so $R(f'')$ is divided by $c^5$ and $h^*$ is multiplied by $c$. That is why every rule of thumb is a constant times a scale times $n^{-1/5}$. With two separated groups as its reference, the rule comes close to Sheather–Jones on the geyser. But we had to know the shape to choose it.

# %% [markdown]
# ## Question 2. Cross-validating a histogram
#
# The criterion
#
# $$
# \text{LSCV}(h) = \int\hat f^2 - \frac2n\sum_{i=1}^n \hat f_{-i}(X_i)
# $$
#
# makes sense for any density estimator. Take a histogram with bins $[x_0 + mh,\ x_0 + (m+1)h)$, of which bin $m$ holds $N_m$ observations.
#
# ### Question 2a. The formula (3 points)
#
# Show, with a reason for each step, that
#
# $$
# \text{LSCV}(h) = \frac{2}{(n-1)h} - \frac{n+1}{n^2(n-1)h}\sum_m N_m^2.
# $$
#
# If no two observations are equal, what does the criterion do as $h \to 0$?

# %% [markdown]
# **Model answer.** On bin $m$, whose width is $h$, the estimate is the constant $N_m/(nh)$. So
#
# $$
# \int\hat f^2 = \sum_m h\left(\frac{N_m}{nh}\right)^2 = \frac{1}{n^2h}\sum_m N_m^2.
# $$
#
# If $X_i$ is in bin $m$, leaving it out leaves $N_m - 1$ there, of $n - 1$ in all, so $\hat f_{-i}(X_i) = (N_m - 1)/\{(n-1)h\}$. There are $N_m$ such observations, and $\sum_m N_m = n$, so
#
# $$
# \frac2n\sum_i \hat f_{-i}(X_i) = \frac{2}{n(n-1)h}\sum_m N_m(N_m - 1) = \frac{2}{n(n-1)h}\sum_m N_m^2 - \frac{2}{(n-1)h}.
# $$
#
# Subtract. The coefficient of $\sum_m N_m^2$ is $\{(n - 1) - 2n\}/\{n^2(n-1)h\}$, which gives the formula. For small enough $h$ every count is 0 or 1, so $\sum_m N_m^2 = n$ and the criterion is $1/(nh)$. It goes to $+\infty$: there is no collapse.
#
# **Rubric.**
#
# - 1 point: the integral of the square, with the bin's width.
# - 1 point: the leave-one-out term, with both $N_m - 1$ and $n - 1$, and the algebra that joins the two.
# - 1 point: the limit $+\infty$, from counts of 0 and 1.

# %% [markdown]
# ### Question 2b. The code (3 points)
#
# Write the criterion. The origin is any one edge, and there may be data on both sides of it. `np.floor` and `np.unique` will help.


# %%
def histogram_lscv(data, h, origin):
    """Return LSCV for the histogram of the array data, with bins of width h."""
    # BEGIN SOLUTION
    n = len(data)
    _, N = np.unique(np.floor((data - origin) / h), return_counts=True)
    return (2 - (n + 1) * np.sum(N**2) / n**2) / ((n - 1) * h)
    # END SOLUTION


# %%
@self_check
def question_2b():
    def by_definition(data, h, origin):
        left_out = [
            npt.histogram(np.delete(data, i), h, origin)(x) for i, x in enumerate(data)
        ]
        return npt.histogram(data, h, origin)(data).mean() - 2 * np.mean(left_out)

    data = np.array([-0.7, -0.1, 0.05, 0.1, 0.3, 0.4, 0.45, 0.6, 1.6])
    right = by_definition(data, 0.5, 0.2)
    hints = {
        "Did you divide by the bin width?": right * 0.5,
        "The edges are measured from the origin.": by_definition(data, 0.5, 0),
        "Round down, not towards 0: two bins have merged.": by_definition(
            np.where(data < 0.2, data + 0.5, data), 0.5, 0.2
        ),
        "Each point is still counted in its own bin.": -npt.histogram(data, 0.5, 0.2)(
            data
        ).mean(),
    }
    expect_call(histogram_lscv, [data, 0.5, 0.2], right, hints)
    data = np.array([1.1, 1.6, 1.9, 2.3, 2.4, 4.2])
    expect_call(histogram_lscv, [data, 1.0, 0.5], by_definition(data, 1.0, 0.5))
    # BEGIN HIDDEN TESTS
    data = npt.marron_wand(6).sample(40, 1)
    for h, origin in [(0.3, 0.0), (1.1, -7.0)]:
        expect_call(histogram_lscv, [data, h, origin], by_definition(data, h, origin))
    # END HIDDEN TESTS


# %% [markdown]
# Here is your criterion for the log spending of 1,655 British households, with two origins.


# %%
@once_answered
def best_bins():
    spending = npt.datasets.engel95().logexp.rename("log of total spending")
    widths = np.geomspace(0.02, 0.8, 80)
    curves = {
        origin: [histogram_lscv(spending.to_numpy(), h, origin) for h in widths]
        for origin in (0.0, 5.0)
    }
    left, right = panels(["The criterion", "Each origin's best histogram"], share=False)
    for origin, curve in curves.items():
        h = widths[np.argmin(curve)]
        left.semilogx(
            widths, curve, linewidth=1, label=f"origin {origin:g}: h = {h:.2f}"
        )
        npt.histogram(spending, h, origin).plot(right)
    left.set(xlabel="bin width h", ylabel="LSCV")
    left.set_xticks([0.03, 0.1, 0.3], ["0.03", "0.1", "0.3"])
    left.minorticks_off()
    left.legend()
    plt.show()


# %% [markdown]
# **Explanation.** The counts are all that the criterion needs, so it costs one pass through the data. The curve is jagged because it jumps whenever an edge crosses an observation, and the origin changes which tooth is lowest. Read it as a broad valley, and do not hand it to an optimiser that follows slopes.

# %% [markdown]
# ## Question 3. Cross-validating the naive estimator (3 points)
#
# The naive estimator has the rectangular kernel, $K(v) = \tfrac12$ for $\lvert v\rvert \le 1$. Find $(K*K)(v) = \int K(u)K(v - u)\,du$ on paper, by sketching two boxes whose centres are $v$ apart. Then write LSCV for this kernel in NumPy alone, from equations (5.7) and (5.8) of the chapter. The data may contain ties: leave out only the observation itself, and keep its twins.


# %%
def naive_lscv(data, h):
    """Return LSCV for the rectangular kernel, given the array data and the number h."""
    # BEGIN SOLUTION
    n, v = len(data), np.abs(data[:, None] - data) / h
    square = np.mean(np.maximum(2 - v, 0) / 4) / h
    neighbours = np.sum(v <= 1) - n  # Less each point's pairing with itself.
    return square - 2 * (neighbours / 2) / (n * (n - 1) * h)
    # END SOLUTION


# %%
@self_check
def question_3():
    def terms(data, h):
        f, x = npt.naive(data, h), np.linspace(-8, 8, 160_001)
        left_out = [npt.naive(np.delete(data, i), h)(t) for i, t in enumerate(data)]
        return np.trapezoid(f(x) ** 2, x), np.mean(left_out), f(data).mean()

    data = np.array([0.0, 0.3, 0.5, 1.2, 1.6, 3.5])
    square, left_out, left_in = terms(data, 0.8)
    right = square - 2 * left_out
    hints = {
        "Each point is still helping to predict itself.": square - 2 * left_in,
        "With one left out, n − 1 points remain.": square - 2 * left_out * 5 / 6,
        "The first term needs K∗K, not K.": left_in - 2 * left_out,
        "The leave-one-out mean counts twice.": square - left_out,
        "Did you divide by the bandwidth?": right * 0.8,
    }
    expect_call(naive_lscv, [data, 0.8], right, hints, rtol=2e-3)

    tied = np.array([0.0, 0.0, 0.5, 1.2, 1.6, 3.5])
    square, left_out, _ = terms(tied, 0.8)
    twins = 2 * 0.5 / (6 * 5 * 0.8)  # What the tied pair adds to the mean forecast.
    hints = {"An observation's twin stays in.": square - 2 * (left_out - twins)}
    expect_call(naive_lscv, [tied, 0.8], square - 2 * left_out, hints, rtol=2e-3)
    square, left_out, _ = terms(data, 1.45)
    expect_call(naive_lscv, [data, 1.45], square - 2 * left_out, rtol=2e-3)
    # BEGIN HIDDEN TESTS
    data = npt.marron_wand(2).sample(30, 2)
    for h in [0.4, 1.5]:
        square, left_out, _ = terms(data, h)
        expect_call(naive_lscv, [data, h], square - 2 * left_out, rtol=2e-3)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Two boxes of width 2 whose centres are $v$ apart overlap on a length $2 - \lvert v\rvert$, where their product is $\tfrac14$. So $K*K$ is the triangle $(2 - \lvert v\rvert)/4$ on $[-2, 2]$, twice as wide as the kernel. The diagonal stays in the first term, which is the integral of the full estimate, and leaves only the second.

# %% [markdown]
# ## Question 4. Rounded data
#
# ### Question 4a. Will it collapse? (2 points)
#
# Equation (5.12) of the chapter gives the limit of $h\,\text{LSCV}(h)$ as $h \to 0$, for a sample with $T$ tied pairs. The criterion collapses when this limit is negative. Compute it, for any sample and any kernel.


# %%
def small_h_limit(data, K):
    """Return the limit of h × LSCV(h) as h goes to 0, for the array data.

    K is one of npt.KERNELS: K(0.0) is its height and K.kappa1 its κ₁.
    """
    # BEGIN SOLUTION
    n, c = len(data), np.unique(data, return_counts=True)[1]
    T = np.sum(c * (c - 1) / 2)
    return (n + 2 * T) * K.kappa1 / n**2 - 4 * T * K(0.0) / (n * (n - 1))
    # END SOLUTION


# %%
@self_check
def question_4a():
    data = np.array([3.0, 1.0, 1.0, 2.0, 1.0, 5.0, 3.0, 1.0])
    hints = {
        "T counts pairs, not repeats. How many pairs do four 1s make?": secret(
            -0.04346
        ),
        "You have counted each tied pair twice.": secret(-0.24026),
    }
    K = npt.KERNELS["gaussian"]
    expect_call(small_h_limit, [data, K], secret(-0.10250), hints, rtol=1e-3)
    data, K = np.array([2.0, 7.0, 2.0, 4.0, 9.0]), npt.KERNELS["triangular"]
    expect_call(small_h_limit, [data, K], secret(-0.0133333), rtol=1e-3)
    # BEGIN HIDDEN TESTS
    for digits, name in [(1, "biweight"), (6, "epanechnikov")]:
        data, K = npt.marron_wand(1).sample(50, 3).round(digits), npt.KERNELS[name]
        v = np.minimum(np.abs(data[:, None] - data) / 1e-9, 10)  # A tiny h.
        right = K.convolution(v).mean() - 2 * K(v[~np.eye(50, dtype=bool)]).mean()
        expect_call(small_h_limit, [data, K], right, rtol=1e-3)
    # END HIDDEN TESTS


# %%
@once_answered
def how_little_rounding():
    K, rng = npt.KERNELS["gaussian"], np.random.default_rng(5)
    for n in [30, 300, 3_000, 30_000]:
        data = rng.normal(size=n)
        safe = [d for d in range(8) if small_h_limit(data.round(d), K) > 0]
        print(f"{n:6,} standard normal draws collapse with under {min(safe)} decimals")


# %% [markdown]
# **Explanation.** A value that occurs $c$ times makes $c(c-1)/2$ pairs. At a fixed precision $T$ therefore grows like $n^2$, while the threshold grows only like $n$. Each tenfold increase in the sample needs about one more decimal, so every data set collapses if it is large enough.

# %% [markdown]
# ### Question 4b. Undo the rounding (2 points)
#
# The chapter stepped round the collapse by taking an interior minimum. Another way is to remove its cause. A value that was rounded to the *nearest* multiple of `step` could have been anywhere in a short interval. Replace each value by an independent uniform draw from its interval.


# %%
def unround(data, step, rng):
    """Return an array like data, each value drawn from those that round to it.

    rng is a NumPy Generator, to be used for the draws.
    """
    # BEGIN SOLUTION
    return data + rng.uniform(-step / 2, step / 2, len(data))
    # END SOLUTION


# %%
@self_check
def question_4b():
    def check(data, step):
        new = np.asarray(unround(data.copy(), step, np.random.default_rng(0)), float)
        assert new.shape == data.shape, "Return one value for each observation."
        moved = (new - data) / step
        assert np.ptp(moved) > 1e-6, "Each value needs a draw of its own."
        assert abs(moved).max() <= 0.5 + 1e-9, (
            "Some of your values would not round back to the recorded ones."
        )
        assert stats.kstest(moved, stats.uniform(-0.5, 1).cdf).statistic < 0.06, (
            "The draws should cover the whole interval evenly."
        )

    check(np.repeat([2.0, 4.0, 10.0], 1000), step=2.0)
    check(np.repeat([0.5, 1.5], 1500), step=0.5)
    first, again = (unround(np.zeros(5), 1.0, np.random.default_rng(1)) for _ in "12")
    other = unround(np.zeros(5), 1.0, np.random.default_rng(2))
    assert np.allclose(first, again) and not np.allclose(first, other), (
        "Take the draws from the generator that you are given."
    )
    # BEGIN HIDDEN TESTS
    check(npt.marron_wand(1).sample(4000, 4).round(1), step=0.1)
    # END HIDDEN TESTS


# %% [markdown]
# Old Faithful's waiting times are in whole minutes. Here is your criterion from question 3, before and after your repair.


# %%
@once_answered
def before_and_after():
    waiting = npt.datasets.faithful().waiting.to_numpy(float)
    rng, hs = np.random.default_rng(5), np.geomspace(0.15, 15, 150)
    samples = {"As recorded": waiting, "Unrounded": unround(waiting, 1.0, rng)}
    curves = [[naive_lscv(data, h) for h in hs] for data in samples.values()]
    for ax, curve in zip(panels(samples), curves):
        ax.semilogx(hs, curve, linewidth=1)
        ax.set(xlabel="h (minutes)", ylabel="LSCV")
    plt.show()
    chosen = [
        npt.select_bandwidth(unround(waiting, 1.0, rng), "lscv") for _ in range(20)
    ]
    print(
        f"Gaussian LSCV on 20 unroundings: h from {min(chosen):.1f} to {max(chosen):.1f}"
    )


# %% [markdown]
# **Explanation.** As recorded, the criterion is a saw: each time $h$ reaches a whole minute, all the pairs at that distance enter the window at once, well over a thousand of them for each of the first few teeth. Unrounding removes both the teeth and the cliff. With the Gaussian kernel it gives bandwidths close to the chapter's interior minimum, 2.64, which is good evidence that the dip was the right thing to take. The price is that the answer now depends a little on the random draws.

# %% [markdown]
# ## Question 5. A plain forecast test (3 points)
#
# Leaving one out is not the only way to find unseen data. Split the sample, build $\hat f$ from the training part alone, and let the test part stand for new observations. Write the estimate of $\text{ISE} - R(f)$ that this gives, for the Gaussian kernel. You may use `npt.kde`, and you may integrate numerically.


# %%
def split_score(train, test, h):
    """Return an unbiased estimate of ISE − R(f) for the estimate made from train.

    train and test are arrays, which may differ in length.
    """
    # BEGIN SOLUTION
    square = npt.kde(train, np.sqrt(2) * h)(train).mean()
    return square - 2 * npt.kde(train, h)(test).mean()
    # END SOLUTION


# %%
@self_check
def question_5():
    train, test = np.array([0.0, 0.4, 1.0, 1.3, 3.0]), np.array([0.2, 0.9, 2.0])
    square, forecast = secret(0.272444), secret(0.285984)
    own = npt.kde(train, 0.5)(train).mean()
    hints = {
        "Score the forecasts on the test data, not the training data.": square
        - 2 * own,
        "The forecast term counts twice.": square - forecast,
        "Average over the test data: do not sum.": square - 6 * forecast,
        "The first term is the integral of the squared estimate.": own - 2 * forecast,
    }
    expect_call(
        split_score, [train, test, 0.5], square - 2 * forecast, hints, rtol=2e-3
    )
    train, test = np.array([-1.0, 0.5, 2.0]), np.array([-0.5, 0.0, 1.0, 4.0])
    expect_call(split_score, [train, test, 1.2], secret(-0.158436), rtol=2e-3)
    # BEGIN HIDDEN TESTS
    f, x = npt.marron_wand(6), np.linspace(-8, 8, 3201)
    train, test = f.sample(40, 5), f.sample(70, 6)
    for h in [0.2, 0.9]:
        f_hat = npt.kde(train, h)
        right = np.trapezoid(f_hat(x) ** 2, x) - 2 * f_hat(test).mean()
        expect_call(split_score, [train, test, h], right, rtol=2e-3)
    # END HIDDEN TESTS


# %% [markdown]
# We try it on the velocities of 82 galaxies, splitting them at random into halves 30 times.


# %%
@once_answered
def thirty_splits():
    velocity = npt.datasets.galaxies().velocity.to_numpy(float) / 1000
    rng, hs = np.random.default_rng(5), np.geomspace(0.1, 3, 25)
    halves = [np.split(rng.permutation(velocity), 2) for _ in range(30)]
    scores = np.array([[split_score(*pair, h) for h in hs] for pair in halves])
    best = 1000 * hs[scores.argmin(axis=1)]
    print(f"single splits: h from {best.min():.0f} to {best.max():.0f} km/s")
    print(f"their mean curve: h = {1000 * hs[scores.mean(axis=0).argmin()]:.0f}")
    print(f"leaving one out:  h = {1000 * npt.select_bandwidth(velocity, 'lscv'):.0f}")


# %% [markdown]
# **Explanation.** For the Gaussian kernel, $K*K$ is a Gaussian that is $\sqrt2$ times as wide, so $\int\hat f^2$ is the mean height at the data of the estimate with bandwidth $\sqrt2h$. A single split has two faults. Its answer depends on the luck of the split. And it tunes an estimate from $n/2$ observations, which wants a larger bandwidth than ours: $2^{1/5} = 1.15$ times as large in theory, and more than that here. Leaving one out has neither fault.

# %% [markdown]
# ## Question 6. Clusters of galaxies
#
# A galaxy's velocity away from us measures its distance, so a mode in the density of velocities suggests a cluster, and a gap suggests a void.
#
# ### Question 6a. Counting modes (3 points)
#
# Count the local maxima of a Gaussian kernel estimate. Evaluate it on 2,001 points that reach at least $h$ beyond the data at each end. Take care in wide gaps, where the computed estimate may be exactly 0 at many points in a row.


# %%
def count_modes(data, h):
    """Return the number of local maxima of npt.kde(data, h), for the array data."""
    # BEGIN SOLUTION
    f = npt.kde(data, h)(np.linspace(data.min() - h, data.max() + h, 2001))
    return np.sum((f[1:-1] > f[:-2]) & (f[1:-1] >= f[2:]))
    # END SOLUTION


# %%
@self_check
def question_6a():
    # Two equal bumps make two modes only if they are more than 2h apart.
    data = np.array([0.0, 1.0, 4.5])
    hints = {
        "You have counted the valleys too.": 5,
        "A mode at the edge of the data is missing, or you counted valleys.": 2,
        "The modes at the edges are missing. Does your grid reach past them?": 1,
    }
    expect_call(count_modes, [data, 0.2], 3, hints)
    expect_call(count_modes, [data, 0.7], 2)
    flat = count_modes(np.array([0.0, 50.3]), 0.3) > 10
    assert not flat, "Two observations cannot make so many. A flat stretch is no mode."
    expect_call(count_modes, [np.array([0.0, 50.3]), 0.3], 2)
    # BEGIN HIDDEN TESTS
    data = np.array([100.0, 131.0, 163.0, 190.0, 224.0, 400.0])
    for h, modes in [(5.0, 6), (40.0, 2), (300.0, 1)]:
        expect_call(count_modes, [data, h], modes)
    # END HIDDEN TESTS


# %% [markdown]
# Here is what each selector makes of the galaxies, with the default, `"auto"`, last. The last column repeats the choice after a slip of the keyboard, in which the largest velocity gains an extra zero.


# %%
@once_answered
def six_selectors():
    velocity = npt.datasets.galaxies().velocity.rename("velocity (km/s)")
    data = velocity.to_numpy(float)
    slipped = np.where(data == data.max(), 10 * data, data)
    lines = ["selector       h  modes  h after the slip"]
    for method in ["normal", "silverman", "sj", "lscv", "mlcv", "auto"]:
        h, after = (npt.select_bandwidth(x, method) for x in (data, slipped))
        modes = int(count_modes(data, h))
        lines.append(f"{method:10}{round(h, -1):6.0f}{modes:7}{round(after, -1):18.0f}")
    print(*lines, sep="\n")
    ax = npt.kde(velocity, "lscv").plot(label="LSCV")
    npt.kde(velocity, "silverman").plot(ax, linewidth=1, label="Silverman")
    rug(velocity, ax).legend()
    plt.show()


# %% [markdown]
# **Explanation.** A mode is a point that is higher than the one before and no lower than the one after. One comparison must be strict, or every point of a flat stretch would count. The other need not be, so that a peak midway between two grid points is counted once.

# %% [markdown]
# ### Question 6b. Your report (3 points)
#
# In two short paragraphs, tell an astronomer which bandwidth you would use and why, and which features of the estimate you would and would not stand behind. Then explain the table's last column: why does the slip ruin two of the selectors, and hardly touch the others?

# %% [markdown]
# **Model answer.** I would use about 630 km/s. Sheather–Jones and both kinds of cross-validation agree on it, by different arguments, whereas the rules of thumb assume a single hill, which the rug contradicts. The default is no further witness, since it is made from Sheather–Jones and LSCV. I would report three groups, near 10,000, 21,000 and 33,000 km/s, since they are separated by wide voids and survive every selector. But the last holds only three galaxies, and could be chance. The split of the main group into two peaks is worth following up, but it fades as $h$ grows. I would not report the small bumps on its flanks, which rest on two or three galaxies each. These selectors aim at a small ISE, and not at the right number of modes.
#
# The normal rule is proportional to the standard deviation, which one huge value inflates. Likelihood cross-validation must give the stray galaxy a forecast that is not vanishingly small, since its logarithm is about $-D^2/(2h^2)$ at a distance $D$, so $h$ grows with $D$. Silverman's rule and Sheather–Jones take their scale from the quartiles, which do not move. In LSCV a failed forecast only loses one bounded reward in 82. The default lies between the bandwidths of Sheather–Jones and LSCV, so it is safe too.
#
# **Rubric.**
#
# - 1 point: a bandwidth near 600 to 650 km/s, defended by the agreement of the selectors or by the failure of the normal reference.
# - 1 point: separates the three groups that survive every bandwidth from bumps that do not, and does not take the count of modes as fact.
# - 1 point: blames the standard deviation for the normal rule and the logarithm for the likelihood, and says why another selector is safe.
