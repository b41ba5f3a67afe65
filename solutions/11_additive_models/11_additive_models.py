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
# # Sheet 11. Additive models
#
# You will backfit with any smoother, find out what sets the speed, decide what the cars can and cannot tell us, and analyse a new data set from start to finish. Read [chapter 11](../../notebooks/11_additive_models.ipynb) first.
#
# Allow about 3 hours. There are 28 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import npteach as npt
from npteach.course import panels, setup
from npteach.course.checks import (
    expect,
    expect_call,
    once_answered,
    secret,
    self_check,
)

setup()

cars = npt.datasets.mtcars()
model = npt.additive("mpg ~ s(qsec, df=4) + s(hp, df=4) + wt + C(cyl)", cars)


# %% [markdown]
# ## Question 1. Backfitting with any smoother (3 points)
#
# The chapter's loop needed an $n \times n$ matrix for each term, and ran for a fixed number of sweeps. Write one that takes each smoother as a *function*, and that knows when to stop. Start every component at zero, and repeat
#
# $$
# \hat f_j \leftarrow \text{smoother}_j\Big(Y - \bar Y\mathbf 1 - \sum_{k \ne j}\hat f_k\Big), \qquad j = 1, \dots, d,
# $$
#
# centring each new $\hat f_j$. Stop when a whole sweep has moved no value by more than $10^{-8}$, or after 500 sweeps.


# %%
def backfit(y, smoothers):
    """Return the centred components, as an array of n rows and d columns.

    y is an array. smoothers is a list of d functions, each of which takes an array
    of n responses and returns their n fitted values.
    """
    # BEGIN SOLUTION
    f = np.zeros((len(y), len(smoothers)))
    for _ in range(500):
        before = f.copy()
        for j, smooth in enumerate(smoothers):
            fitted = smooth(y - y.mean() - f.sum(axis=1) + f[:, j])
            f[:, j] = fitted - fitted.mean()
        if np.abs(f - before).max() <= 1e-8:
            break
    return f
    # END SOLUTION


# %%
@self_check
def question_1():
    data = npt.datasets.mtcars()
    y = data.mpg.to_numpy()

    def spline(name, shift=0):
        S = npt.smoothing_spline(data[name], y, df=4).weights(data[name])
        return lambda v: S @ v + shift

    A, B = spline("hp"), spline("wt")
    right = npt.additive("mpg ~ s(hp, df=3) + s(wt, df=3)", data).components
    z = y - y.mean()
    hints = {
        "Those are separate fits. Take the other components out first.": np.c_[
            A(z), B(z)
        ],
        "That is one sweep. Is your copy of the old components really a copy?": np.c_[
            A(z), B(z - A(z))
        ],
    }
    expect_call(backfit, [y, [A, B]], right, hints, atol=1e-5)
    means = np.mean(backfit(y, [spline("hp", shift=1), B]), axis=0)
    assert np.allclose(means, 0, atol=1e-5), (
        "Not every smoother keeps a mean of 0. Centre each component."
    )
    right = npt.additive("drat ~ s(disp, df=3) + s(qsec, df=3)", data).components
    two = [spline("disp"), spline("qsec")]
    expect_call(backfit, [data.drat.to_numpy(), two], right, atol=1e-5)
    # BEGIN HIDDEN TESTS
    right = npt.additive("qsec ~ s(drat, df=3) + s(hp, df=3) + s(wt, df=3)", data)
    three = [spline("drat"), spline("hp", shift=2), spline("wt")]
    expect_call(backfit, [data.qsec.to_numpy(), three], right.components, atol=1e-5)
    # END HIDDEN TESTS


# %% [markdown]
# Here is your function on the wages, with local lines in place of splines.


# %%
@once_answered
def with_local_lines():
    workers = npt.datasets.wage1()
    years = {"educ": "schooling", "exper": "experience"}

    def local_line(x, h):
        return lambda v: npt.local_polynomial(x, v, h).fitted

    smoothers = [local_line(workers.educ, 2.5), local_line(workers.exper, 4)]
    f = np.asarray(backfit(workers.lwage.to_numpy(), smoothers))
    splines = npt.additive("lwage ~ s(educ) + s(exper)", workers)
    for j, (ax, name) in enumerate(zip(panels(2, share="y"), years)):
        x, first = np.unique(workers[name], return_index=True)
        ax.plot(x, f[first, j], label="your local lines")
        ax.plot(x, splines.component(name, x).effect, label="splines")
        ax.set(xlabel=f"{years[name]} (years)", ylabel="effect on log wage")
    ax.legend(loc="upper left")
    plt.show()


# %% [markdown]
# **Explanation.** The curves are much alike: additivity is the model, and the smoother is a detail. A spline's fitted values have the same mean as its responses, so with splines the centring does nothing. A kernel smoother's do not, and without centring a constant can pass from one component to another for ever. Note `f.copy()`: plain `before = f` is a second name for the same array, and the loop would stop after one sweep.

# %% [markdown]
# ## Question 2. What sets the speed?
#
# ### Question 2a. Two straight lines (3 points)
#
# Let $x_1$ and $x_2$ be two regressors, each centred and scaled to length 1, so that $\rho = x_1^\top x_2$ is their correlation. Let the vector of responses $Y$ be centred, and let both smoothers be least-squares lines, $S_j = x_jx_j^\top$. Each component is then a multiple of its regressor, $\hat f_j = b_jx_j$.
#
# 1. Write the two steps of a sweep in terms of $b_1$, $b_2$, $\rho$ and $c_j = x_j^\top Y$.
# 2. Show that a pair $(b_1^*, b_2^*)$ that a sweep leaves unchanged is the least-squares fit of $Y$ on both regressors.
# 3. Show that each sweep multiplies the error $b_2 - b_2^*$ by $\rho^2$. What happens if $\rho = 0$, and if $\rho = 1$?

# %% [markdown]
# **Model answer.** The first step is $\hat f_1 \leftarrow x_1x_1^\top(Y - b_2x_2) = (c_1 - \rho b_2)x_1$, and the second is like it. So
#
# $$
# b_1 \leftarrow c_1 - \rho b_2, \qquad b_2 \leftarrow c_2 - \rho b_1.
# $$
#
# At rest, $b_1^* + \rho b_2^* = c_1$ and $\rho b_1^* + b_2^* = c_2$. With $X = (x_1, x_2)$ these are $X^\top Xb^* = X^\top Y$, the normal equations.
#
# Subtract each resting equation from its step. The $c_j$ cancel, leaving $b_1 - b_1^* \leftarrow -\rho(b_2 - b_2^*)$ and then $b_2 - b_2^* \leftarrow -\rho(b_1 - b_1^*)$. Together they multiply $b_2 - b_2^*$ by $\rho^2$. If $\rho = 0$, one sweep is enough. If $\rho = 1$ the regressors are equal and only $b_1 + b_2$ is determined: starting from zero, the first term takes everything and keeps it.
#
# **Rubric.**
#
# - 1 point: both steps.
# - 1 point: recognises the resting equations as the normal equations.
# - 1 point: the factor $\rho^2$, with both special cases.

# %% [markdown]
# ### Question 2b. Two curves (2 points)
#
# The same subtraction works for any two smoother matrices, and shows that a sweep multiplies the error in $\hat f_2$ by the matrix $CS_2\,CS_1$. Here $C$ centres a vector: it is the identity matrix with $1/n$ taken from every entry. In the long run each sweep multiplies the error's size by the largest absolute value among that product's eigenvalues. Compute this rate.


# %%
def rate(S1, S2):
    """Return the factor by which a sweep multiplies the error, for two n × n arrays."""
    # BEGIN SOLUTION
    C = np.eye(len(S1)) - 1 / len(S1)
    return np.abs(np.linalg.eigvals(C @ S2 @ C @ S1)).max()
    # END SOLUTION


# %%
@self_check
def question_2b():
    data = npt.datasets.mtcars()

    def matrix(name, df):
        return npt.smoothing_spline(data[name], data.mpg, df=df).weights(data[name])

    rho = data.hp.corr(data.wt)
    hints = {
        "Both smoothers pass a constant unchanged. Did you centre?": 1,
        "That is the largest singular value, or the square root of the rate.": rho,
    }
    expect_call(rate, [matrix("hp", 2), matrix("wt", 2)], rho**2, hints, rtol=1e-4)
    rho = data.drat.corr(data.qsec)
    expect_call(rate, [matrix("drat", 2), matrix("qsec", 2)], rho**2, rtol=1e-4)
    # BEGIN HIDDEN TESTS
    A, B, error = matrix("qsec", 5), matrix("disp", 6), data.mpg.to_numpy()
    for _ in range(300):
        error = B @ A @ (error / np.linalg.norm(error))
        error -= error.mean()
    expect_call(rate, [A, B], np.linalg.norm(error), rtol=1e-4)
    # END HIDDEN TESTS


# %% [markdown]
# Now let $x_2$ be nearly $x_1^2$, with $x_1$ spread evenly about zero. Predict the rate for two lines, and for two splines, before you run this.


# %%
@once_answered
def hidden_dependence():
    x1 = np.linspace(-1, 1, 100)
    x2 = x1**2 + np.random.default_rng(11).normal(0, 0.02, 100)
    print(f"correlation {np.corrcoef(x1, x2)[0, 1]:.2f}")
    for name, trace in {"lines": 2, "splines": 7}.items():
        S1, S2 = (npt.smoothing_spline(x, x, df=trace).weights(x) for x in (x1, x2))
        print(f"{name:7} rate {rate(S1, S2):.2f}")


# %% [markdown]
# **Explanation.** Without $C$ the answer is always 1, because a constant can move freely between the components; centring forbids that. For lines, the rate is the squared correlation. For curves it asks how well *any* smooth function of one regressor can imitate one of the other, so it measures concurvity. These regressors are uncorrelated, and two lines converge at once, while two splines remove only about 1% of their error in each sweep.

# %% [markdown]
# ## Question 3. Interpreting the cars
#
# ### Question 3a. Accounting for a difference (2 points)
#
# Because effects add, the predicted gap between two cars splits exactly into one share for each regressor. Write a function that finds the shares. `fit.component("hp", frame).effect` gives $\hat f_\text{hp}$ at each row of a frame.


# %%
def shares(fit, pair, names):
    """Return each regressor's share of the second row's prediction less the first's.

    fit is an additive model, and pair a frame of two rows. names lists the
    regressors, each of which is in one term. Return a number for each name, in order.
    """
    # BEGIN SOLUTION
    effects = [fit.component(name, pair).effect for name in names]
    return [effect.iloc[1] - effect.iloc[0] for effect in effects]
    # END SOLUTION


# %%
@self_check
def question_3a():
    data = npt.datasets.mtcars()
    fit = npt.additive("mpg ~ s(qsec, df=4) + s(hp, df=4) + wt + C(cyl)", data)
    pair = data.loc[["Valiant", "Duster 360"]]
    right = np.array(secret([-2.315, 1.8934, -0.4378, -2.0418]))
    hints = {
        "Subtract the first row from the second.": -right,
        "Those are the second car's effects. Compare them with the first's.": fit.components.loc[
            "Duster 360"
        ],
    }
    expect_call(
        shares, [fit, pair, ["qsec", "hp", "wt", "cyl"]], right, hints, atol=1e-3
    )
    fit = npt.additive("mpg ~ disp + wt", data)
    pair = data.loc[["Fiat 128", "Camaro Z28"]]
    expect_call(
        shares, [fit, pair, ["wt", "disp"]], secret([-5.49535, -4.80872]), atol=1e-3
    )
    # BEGIN HIDDEN TESTS
    data = npt.datasets.wage1()
    fit = npt.additive("lwage ~ s(educ, df=3) + s(exper, df=4) + female", data)
    pair, names = data.iloc[[0, 5]], ["female", "educ", "exper"]
    held = {name: pair[name].iloc[0] for name in names}
    right = [np.diff(fit.predict(pair.assign(**held | {x: pair[x]}))) for x in names]
    expect_call(shares, [fit, pair, names], right, atol=1e-6)
    # END HIDDEN TESTS


# %%
@once_answered
def small_and_large():
    names = ["qsec", "hp", "wt", "cyl"]
    pair = cars.loc[["Toyota Corolla", "Cadillac Fleetwood"]]
    print(pair[[*names, "mpg"]], end="\n\n")
    for name, share in zip(names, shares(model, pair, names)):
        print(f"{name:4} {share:+5.1f} mpg")


# %% [markdown]
# **Explanation.** The constant $\bar Y$ cancels, and so does each component's centring, so the shares do not depend on how the levels were fixed. With an interaction there would be no such split: the share of one regressor would depend on which car's other values we used.

# %% [markdown]
# ### Question 3b. A paragraph for a motoring magazine (3 points)
#
# Look at `model.plot()` and `model.summary()`, and say what the fit shows about fuel economy, in units that a driver would know. Then answer two readers. One says: "The coefficient of `hp` is 0.0007, so power has no effect." The other says: "The curve rises beyond 150 hp, so I shall save fuel by fitting a bigger engine."

# %%
# BEGIN SOLUTION
model.plot()
plt.show()
# END SOLUTION

# %% [markdown]
# **Model answer.** Weight is what matters most. Among cars of the same power, speed and cylinders, each 1000 lb costs about 4 mpg, give or take 3, and weight accounts for 14 mpg of the gap between a Corolla and a Cadillac. Economy also seems to fall by about 5 mpg between 50 and 130 hp. The effects of the quarter-mile time and the number of cylinders are uncertain: the first has $p = 0.03$ but a wide band, and the second could be nothing or several mpg.
#
# The first reader has the slope of the best straight line through a curve that falls and then rises. The whole curve is tested separately, and has $p = 0.06$. Its bends alone have $p = 0.08$, or 0.02 by the classical test. The second has read a rise that lies well within its band and rests on a few cars. It also holds time, weight and cylinders fixed, all of which a bigger engine would change, and it compares different cars, which is not an experiment on one.
#
# **Rubric.**
#
# - 1 point: describes the effects of weight and power in units, with the other regressors held fixed, and notes that the other two are uncertain.
# - 1 point: explains that the coefficient is only the linear part of a curve.
# - 1 point: two reasons against the bigger engine, from the wide band, the regressors that cannot stay fixed, and the lack of an experiment.

# %% [markdown]
# ## Question 4. Which cars can we predict?
#
# ### Question 4a. The nearest real car (2 points)
#
# Scatter plots show two regressors at a time. For a check on all of them at once, divide each regressor by its standard deviation in the sample (with divisor $n - 1$), and find the Euclidean distance from a new case to the nearest observation.


# %%
def nearest(sample, new):
    """Return the scaled distance from each row of new to the nearest row of sample.

    Both are two-dimensional arrays, with a column for each regressor.
    """
    # BEGIN SOLUTION
    steps = (new[:, None] - sample) / sample.std(axis=0, ddof=1)
    return np.sqrt(np.sum(steps**2, axis=2)).min(axis=1)
    # END SOLUTION


# %%
@self_check
def question_4a():
    sample = np.array([[1.0, 100], [2, 300], [4, 200], [5, 600]])
    new = np.array([[1.5, 550], [4, 250], [9, 100]])
    right = cdist(new, sample, "seuclidean", V=np.cov(sample.T).diagonal()).min(axis=1)
    hints = {
        "The column with the largest units has taken over. Scale first.": cdist(
            new, sample
        ).min(axis=1),
        "NumPy's std divides by n unless you give it ddof=1.": right * (4 / 3) ** 0.5,
        "Those are squared distances.": right**2,
    }
    expect_call(nearest, [sample, new], right, hints)
    sample, new = np.array([[0.0, 3], [2, 9], [7, 4]]), np.array([[1.0, 1], [6, 8]])
    right = cdist(new, sample, "seuclidean", V=np.cov(sample.T).diagonal()).min(axis=1)
    expect_call(nearest, [sample, new], right)
    # BEGIN HIDDEN TESTS
    rows = npt.datasets.mtcars()[["qsec", "hp", "wt"]].to_numpy()
    sample, new = rows[:25], rows[25:]
    right = cdist(new, sample, "seuclidean", V=np.cov(sample.T).diagonal()).min(axis=1)
    expect_call(nearest, [sample, new], right)
    # END HIDDEN TESTS


# %%
@once_answered
def four_designs():
    designs = pd.DataFrame(
        [[19, 90, 2.4, 4], [17.3, 180, 3.9, 8], [15, 70, 5, 4], [20, 110, 7, 6]],
        index=["P", "Q", "R", "S"],
        columns=["qsec", "hp", "wt", "cyl"],
    )
    sample = cars[designs.columns].to_numpy()
    own = [nearest(np.delete(sample, i, 0), sample[[i]])[0] for i in range(32)]
    distance = np.asarray(nearest(sample, designs.to_numpy()))
    mpg, se = model.predict(designs), model.standard_error(designs)
    print(designs.assign(mpg=mpg, se=se, distance=distance).round(1), end="\n\n")
    print(
        f"from a real car to its nearest neighbour: median {np.median(own):.1f}, largest {max(own):.1f}"
    )


# %% [markdown]
# **Explanation.** Unscaled, the distance would be all horsepower, whose numbers are the largest. A distance means little by itself, which is why the last line measures the real cars' distances from each other.

# %% [markdown]
# ### Question 4b. Your advice (2 points)
#
# For which of the four designs would you quote the prediction, and with what margin for a single car? Say what is wrong with each of the others, and give a general rule for when this model can predict a new car.

# %% [markdown]
# **Model answer.** P and Q, which are as close to real cars as those are to each other. Their standard errors are about 1, but a single car has its own noise too, so the margin is about $2\sqrt{1 + 4.82} \approx 5$ mpg. S is far heavier than any car in the sample, and its prediction trusts a line that would soon give negative mpg. R is within the range of every regressor, but no car is very heavy, very weak and very quick, so only the assumption of additivity speaks for it. The model can predict a car whose regressors are *jointly* like those of the sample, which has 4, 6 or 8 cylinders, and which is of the same kind and period. No distance or standard error can check that last condition.
#
# **Rubric.**
#
# - 1 point: accepts P and Q, with a margin that includes the noise.
# - 1 point: tells S (outside one range) from R (an unseen combination), and gives a rule about joint resemblance and the same population.

# %% [markdown]
# ## Question 5. Where does additivity suit?
#
# ### Question 5a. The most that it can explain (3 points)
#
# Suppose that $X_1$ and $X_2$ are independent, and that we have unlimited data. Backfitting then smooths by taking conditional means, and one sweep gives the additive function closest to $m$:
#
# $$
# \alpha = \operatorname{E} m(X_1, X_2), \qquad
# f_1(x_1) = \operatorname{E} m(x_1, X_2) - \alpha, \qquad
# f_2(x_2) = \operatorname{E} m(X_1, x_2) - \alpha.
# $$
#
# Find the share of the variance of $m$ that it explains, $1 - \operatorname{E}(m - \alpha - f_1 - f_2)^2/\operatorname{Var} m$, when each regressor is equally likely to be any point of its grid.


# %%
def additive_share(m, grid1, grid2):
    """Return the share of m's variance that the closest additive function explains.

    m(x1, x2) works on arrays. The two grids are arrays, and may differ in length.
    """
    # BEGIN SOLUTION
    M = m(*np.meshgrid(grid1, grid2, indexing="ij"))
    M = M - M.mean()
    rest = M - M.mean(axis=1, keepdims=True) - M.mean(axis=0, keepdims=True)
    return 1 - np.mean(rest**2) / M.var()
    # END SOLUTION


# %%
@self_check
def question_5a():
    def product(x1, x2):
        return x1 * x2

    # Here x₁x₂ = 6 + 3u + 2v + uv, where u and v are centred, with variances 1 and 6.
    a, b = np.array([1.0, 3]), np.array([0.0, 3, 6])
    hints = {
        "That is the share that is left unexplained.": 6 / 39,
        "Each conditional mean contains α. Take it out of both.": 1 - 42 / 39,
        "That is one component's share. Use both.": 9 / 39,
    }
    expect_call(additive_share, [product, a, b], 33 / 39, hints)
    a, b = np.array([-1.0, 0, 2, 5]), np.array([1.0, 4])
    expect_call(additive_share, [np.maximum, a, b], secret(0.846154), rtol=1e-4)
    # BEGIN HIDDEN TESTS
    a, b = np.linspace(0, 2, 6), np.linspace(-1, 3, 9)
    data = pd.DataFrame({"a": np.repeat(a, 9), "b": np.tile(b, 6)})

    def lopsided(x1, x2):
        return np.minimum(x1**2, x2)

    fit = npt.additive("y ~ C(a) + C(b)", data.assign(y=lopsided(data.a, data.b)))
    expect_call(additive_share, [lopsided, a, b], fit.r_squared)
    # END HIDDEN TESTS


# %%
@once_answered
def five_surfaces():
    cases = {
        "x₁x₂ on [1, 2]²": (lambda a, b: a * b, 1, 2),
        "x₁x₂ on [-1, 1]²": (lambda a, b: a * b, -1, 1),
        "min(x₁, x₂) on [0, 1]²": (np.minimum, 0, 1),
        "exp(x₁ + x₂) on [0, 4]²": (lambda a, b: np.exp(a + b), 0, 4),
        "sin(x₁ + x₂) on [0, 6]²": (lambda a, b: np.sin(a + b), 0, 6),
    }
    for name, (m, low, high) in cases.items():
        grid = np.linspace(low, high, 101)
        print(f"{name:24} {abs(additive_share(m, grid, grid)):4.0%}")


# %% [markdown]
# **Explanation.** Tabulate $m$, with a row for each $x_1$. The components are the centred row and column means, as in a two-way analysis of variance. Independence is what lets one sweep finish: the mean of $f_1(X_1)$ given $X_2$ is zero, so neither component has anything to take from the other. No sample size and no smoother can recover the share that is left.

# %% [markdown]
# ### Question 5b. Suitable and unsuitable (3 points)
#
# 1. Why does the same function, $x_1x_2$, score so differently on the two squares?
# 2. Of the four surfaces that score under 90%, find one that becomes exactly additive if you transform the response, and another that does if you build new regressors from $x_1$ and $x_2$.
# 3. Describe one real problem that would suit an additive model and one that would not, with reasons.

# %% [markdown]
# **Model answer.** With $\mu_j = \operatorname{E} X_j$, we can write $x_1x_2 = \mu_2x_1 + \mu_1x_2 - \mu_1\mu_2 + (x_1 - \mu_1)(x_2 - \mu_2)$, and only the last term is an interaction. On $[1, 2]^2$ it is small beside the others. On $[-1, 1]^2$ the means are zero and it is everything: the effect of $x_1$ changes sign with $x_2$, and averages to nothing. So additivity is a property of a function *on a region*.
#
# The logarithm of $\exp(x_1 + x_2)$ is additive. Both that surface and $\sin(x_1 + x_2)$ are functions of the single regressor $x_1 + x_2$. With $x_1 - x_2$ as a second, the other two become additive as well: $x_1x_2 = \frac14(x_1 + x_2)^2 - \frac14(x_1 - x_2)^2$ and $\min(x_1, x_2) = \frac12(x_1 + x_2) - \frac12\lvert x_1 - x_2\rvert$.
#
# Log house prices against floor area, age and distance from the centre should suit: there are several regressors, each with a curved effect that we want to see, and each plausibly changes the price by a percentage. Rainfall against latitude and longitude should not, since a wet mountain lies at a *combination* of the two, and the axes are arbitrary.
#
# **Rubric.**
#
# - 1 point: the slope in one regressor keeps its sign and varies little on the first square, but averages to zero on the second.
# - 1 point: the logarithm for the exponential, and new regressors that work for another surface, such as $x_1 + x_2$ for the sine.
# - 1 point: two sound examples, argued from whether one regressor's effect depends on another (or from concurvity).

# %% [markdown]
# ## Question 6. Who spends on drink?
#
# `engel95` describes 1,655 British households in 1995. `alcohol` is the share of the budget spent on drink, `logexp` is the log of total spending, `logwages` the log of earnings, and `nkids` is 1 if there are children and 0 if not.

# %%
households = npt.datasets.engel95()

# %% [markdown]
# ### Question 6a. Fit it (2 points)
#
# Model the alcohol share with a curve in `logexp`, a curve in `logwages` and a linear term in `nkids`. Let the data choose the smoothness. Then find
#
# - `peak`: the value of `logexp` at which its component is highest, to within 0.02;
# - `children`: the effect of having children on the share;
# - `aic_gain`: the AIC of the model with three straight lines, less the AIC of yours.

# %%
# BEGIN SOLUTION: peak, children, aic_gain
drink = npt.additive("alcohol ~ s(logexp) + s(logwages) + nkids", households)
lines = npt.additive("alcohol ~ logexp + logwages + nkids", households)

spending = np.linspace(households.logexp.min(), households.logexp.max(), 1001)
peak = spending[drink.component("logexp", spending).effect.argmax()]
children = drink.params["nkids"]
aic_gain = lines.aic - drink.aic
print(f"peak {peak:.1f}, children {children:.3f}, AIC gain {aic_gain:.0f}")
# END SOLUTION


# %%
@self_check
def question_6a():
    @secret
    def reference(data):
        fit = npt.additive("alcohol ~ s(logexp) + s(logwages) + nkids", data)
        straight = npt.additive("alcohol ~ logexp + logwages + nkids", data)
        curve = fit.components["s(logexp)"]
        top = data.logexp[curve.idxmax()]
        return top, curve.max(), fit.params["nkids"], straight.aic - fit.aic

    top, height, slope, gain = reference(npt.datasets.engel95())
    hints = {"That is the height of the peak. Where is it?": height}
    expect("peak", peak, top, hints, atol=0.02)
    hints = {
        "Give the change in the share itself, not in percentage points.": 100 * slope
    }
    expect("children", children, slope, hints, rtol=0.03)
    hints = {"Subtract the curved model's AIC from the straight one's.": -gain}
    expect("aic_gain", aic_gain, gain, hints, atol=0.6)


# %% [markdown]
# **Explanation.** A component is a function, so its peak is found on a grid. The peak's place does not depend on the other regressors, which is the convenience of additivity, and also its assumption. A positive gain in AIC says that the bends have more than paid for their degrees of freedom.

# %% [markdown]
# ### Question 6b. Interpret it (3 points)
#
# Plot the components and read the summary. Make one check of your own on the model, such as for an interaction or for concurvity. Then write a short report: what did you find, what would linear regression have missed, and how far should a reader trust it?

# %%
# BEGIN SOLUTION
labels = {"logexp": "log total spending", "logwages": "log earnings"}
for ax, name in zip(panels(2, share="y"), labels):
    drink.plot(ax, term=name).set(
        xlabel=labels[name], ylabel="effect on the alcohol share", ylim=(-0.1, 0.1)
    )
plt.show()

richer = npt.additive(drink.formula + " + s(logexp, logwages)", households)
overlap = npt.additive("logexp ~ s(logwages) + nkids", households)
print(f"mean share {households.alcohol.mean():.3f}, R² {drink.r_squared:.2f}")
print(f"spend nothing on drink: {np.mean(households.alcohol == 0):.0%}")
print(
    f"linear regression's p for logexp: {lines.summary()['Coefficients'].p['logexp']:.1f}"
)
print(f"an interaction changes the AIC by {round(richer.aic - drink.aic):+d}")
print(f"R² of spending on the other regressors: {overlap.r_squared:.1f}")
# END SOLUTION

# %% [markdown]
# **Model answer.** Households spend 5.8% of their budgets on drink, on average. At given earnings and family type, the share rises with total spending by more than 2 percentage points between a `logexp` of 4.5 and 5.5, and then falls: drink is a luxury for the poorer households, but not for the richer. Linear regression averages the rise and the fall, and finds no clear effect of spending at all, although the curves lower the AIC by 23. Children go with a share that is 2.2 points lower (standard error 0.3). The share drifts down a little with earnings.
#
# An interaction between spending and earnings does not lower the AIC, and the other regressors explain only about 30% of the variance of spending, so concurvity is mild. The model explains only 5% of the variance, so it describes averages and cannot predict one household. The partial residuals are very skewed: 16% of households bought no drink, and a long upper tail runs off the plot. The bands allow for heteroskedasticity, but not for that skewness. The ends of both curves rest on few households, and none of these comparisons is an experiment.
#
# **Rubric.**
#
# - 1 point: the hump in spending and the effect of children, with their sizes.
# - 1 point: says that a straight line hides the hump, and supports the curve by the AIC or the test of its nonlinear part.
# - 1 point: reports a check, and at least one real limitation.
