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
# # Sheet 12. Projection pursuit
#
# You will build a pursuit from polynomials, work out why some ridges hide from it, catch cross-validation cheating, and decide which directions you are willing to interpret. Read [chapter 12](../../notebooks/12_projection_pursuit.ipynb) first.
#
# Allow about 3 hours. There are 24 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy import optimize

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

# %% [markdown]
# ## Question 1. An interaction made of ridges (2 points)
#
# The product $x_1x_2$ is two ridges, and $x_1^2x_2$ is three. Find, by hand, the numbers for which
#
# $$
# x_1^2x_2 = c_1\left(\frac{x_1 + x_2}{\sqrt2}\right)^3 + c_2\left(\frac{x_1 - x_2}{\sqrt2}\right)^3 + c_3\,x_2^3
# $$
#
# at every point. Give them as a list, `cubic = [c1, c2, c3]`, exactly or to four decimal places.

# %%
# BEGIN SOLUTION: cubic
cubic = [np.sqrt(2) / 3, -np.sqrt(2) / 3, -1 / 3]
# END SOLUTION


# %%
@self_check
def question_1():
    hints = {
        "The directions have length 1, so each √2 is cubed too.": secret(
            [0.16667, -0.16667, -0.33333]
        ),
        "The first two cubes leave a multiple of x₂³, which the third must cancel.": secret(
            [0.4714, -0.4714, 0.33333]
        ),
    }
    expect("cubic", cubic, secret([0.4714, -0.4714, -0.33333]), hints)
    # BEGIN HIDDEN TESTS
    a, b = np.random.default_rng(1).normal(size=(2, 20))
    cubes = np.column_stack([(a + b) / 2**0.5, (a - b) / 2**0.5, b]) ** 3
    expect("cubic", cubic, np.linalg.lstsq(cubes, a**2 * b)[0])
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Subtracting the cubes removes the terms that are even in $x_2$: $(x_1 + x_2)^3 - (x_1 - x_2)^3 = 6x_1^2x_2 + 2x_2^3$. Take away $2x_2^3$, divide by 6, and write $(x_1 \pm x_2)^3$ as $2\sqrt2$ times the cubed index. Any polynomial yields to such tricks, but the number of ridges grows with its degree. A function with a short formula need not be a short sum of ridges.

# %% [markdown]
# ## Question 2. A direction that can be read (2 points)
#
# The entries of a direction depend on the regressors' units, and its sign is arbitrary. Write a function that removes both accidents.


# %%
def standardise(beta, X):
    """Return the direction that gives the same ridge when X's columns have sd 1.

    beta is an array of d numbers, and X an array with n rows and d columns.
    The result has length 1, and its entry of largest absolute value is positive.
    """
    # BEGIN SOLUTION
    b = beta * X.std(axis=0)
    return b * np.sign(b[np.abs(b).argmax()]) / np.linalg.norm(b)
    # END SOLUTION


# %%
@self_check
def question_2():
    X = npt.datasets.mtcars()[["qsec", "hp", "wt"]].to_numpy()
    beta = np.array([0.6, -0.03, 0.8])
    right = np.array(secret([-0.438, 0.8402, -0.3197]))
    hints = {
        "Make the largest entry positive, after standardising.": -right,
        "Scale by the standard deviation, not the variance.": secret(
            [-0.0136, 0.9999, -0.0054]
        ),
        "Dividing a regressor by its sd multiplies its entry by that sd.": secret(
            [0.3799, -0.0005, 0.925]
        ),
    }
    expect_call(standardise, [beta, X], right, hints, atol=1e-3)
    X, beta = np.array([[1.0, 10], [2, 50], [4, 20]]), np.array([0.99, 0.14])
    expect_call(standardise, [beta, X], secret([0.460585, 0.887616]), atol=1e-3)
    # BEGIN HIDDEN TESTS
    workers = npt.datasets.wage1()
    X = workers[["educ", "exper", "tenure"]].to_numpy(float)
    fit = npt.projection_pursuit("lwage ~ educ + exper + tenure", workers, terms=2)
    for name, sign in [("ridge 1", 1), ("ridge 2", -1)]:
        beta = sign * fit.directions[name].to_numpy()
        expect_call(standardise, [beta, X], fit.standardised_directions[name])
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** The index must stay the same up to a constant factor, so dividing a regressor by its standard deviation multiplies its entry by it. In the check, power has by far the smallest raw entry and the largest standardised one. That is also why the sign must be settled last.

# %% [markdown]
# ## Question 3. Pursuit with polynomials (3 points)
#
# Nothing in the Gauss–Newton step needs a spline: any smoother with a slope will do. Fit one ridge, $Y = g(\beta^\top X) + \varepsilon$, where $g$ is a polynomial. From a given start, repeat these steps 100 times.
#
# 1. Fit the polynomial to $Y$ against the index, by least squares.
# 2. Find the change $\delta$ that minimises the right-hand side of (12.4).
# 3. Add it to $\beta$, and rescale to length 1.
#
# `g = np.polynomial.Polynomial.fit(t, y, degree)` returns a function, and `g.deriv()` returns its derivative.


# %%
def pursue(X, y, start, degree):
    """Return the direction, of length 1, that the steps reach from start.

    X is an array with n rows and d columns, y has n values, and start has d.
    """
    # BEGIN SOLUTION
    beta = start
    for _ in range(100):
        t = X @ beta
        g = np.polynomial.Polynomial.fit(t, y, degree)
        beta = beta + np.linalg.lstsq(g.deriv()(t)[:, None] * X, y - g(t))[0]
        beta = beta / np.linalg.norm(beta)
    return beta
    # END SOLUTION


# %%
@self_check
def question_3():
    def least_squares(X, y, start, degree):
        """The same minimum, from a general optimiser."""

        def rss(b):
            return np.polyfit(X @ b / np.linalg.norm(b), y, degree, full=True)[1][0]

        b = optimize.minimize(rss, start).x
        return b / np.linalg.norm(b)

    rng = np.random.default_rng(3)
    X, start = rng.normal(size=(100, 3)), np.array([0.8, 0.6, 0])
    t = X @ [1 / 3, 2 / 3, -2 / 3]
    y = t + t**2 + 0.3 * rng.normal(size=100)
    right = least_squares(X, y, start, 2)
    length = np.linalg.norm(pursue(X, y, start.copy(), 2))
    assert np.isclose(length, 1), f"Your direction has length {length:.3f}, not 1."
    hints = {
        "The direction has not moved. Is the new β used in the next step?": start,
        "That is the best straight ridge. Did you use degree?": least_squares(
            X, y, start, 1
        ),
    }
    expect_call(pursue, [X, y, start, 2], right, hints, atol=1e-3)
    other = np.random.default_rng(4)
    X, start = other.normal(size=(80, 2)), np.array([0.6, -0.8])
    y = (X @ [0.8, -0.6]) ** 3 + 0.3 * other.normal(size=80)
    expect_call(pursue, [X, y, start, 3], least_squares(X, y, start, 3), atol=1e-3)
    # BEGIN HIDDEN TESTS
    X, start = rng.normal(size=(150, 4)), np.array([0.5, -0.5, 0.5, 0.5])
    y = np.sin(1.5 * X @ [0.8, -0.6, 0, 0]) + 0.2 * rng.normal(size=150)
    expect_call(pursue, [X, y, start, 5], least_squares(X, y, start, 5), atol=1e-3)
    # END HIDDEN TESTS


# %% [markdown]
# Here is your pursuit on the log wages of 526 workers, with a cubic ridge that starts along schooling alone, beside the package's spline.


# %%
@once_answered
def wage_index():
    workers, names = npt.datasets.wage1(), ["educ", "exper", "tenure"]
    X = workers[names].to_numpy(float)
    X -= X.mean(axis=0)
    beta = pursue(X, workers.lwage.to_numpy(), np.array([1.0, 0, 0]), 3)
    fit = npt.projection_pursuit("lwage ~ educ + exper + tenure", workers, terms=1)
    both = {"cubic": beta, "spline": fit.directions["ridge 1"]}
    print(pd.DataFrame(both, names).round(2))


# %% [markdown]
# **Explanation.** The steps stop when the residuals are uncorrelated with every $g'(\beta^\top X)X_j$, which is the condition for the RSS to have no slope in $\beta$. That is why a general optimiser finds the same point. On the wages, the cubic and the spline nearly agree: a direction is not very sensitive to the smoother along it.

# %% [markdown]
# ## Question 4. Where to start
#
# ### Question 4a. Why a ridge can hide (3 points)
#
# Let $X$ have $d$ independent standard normal entries, and let $Y = \sin(\omega T) + \varepsilon$, where $T = \beta^\top X$. We look along another direction $b$, at the index $V = b^\top X$. Let $\rho = b^\top\beta$. You may use two facts: $T = \rho V + \sqrt{1 - \rho^2}\,Z$, where $Z$ is standard normal and independent of $V$; and $\operatorname{E}\cos(aZ) = e^{-a^2/2}$. Show, with a reason for each step, that
#
# $$
# \operatorname{E}[Y \mid V] = e^{-\omega^2(1 - \rho^2)/2}\,\sin(\omega\rho V).
# $$
#
# A direction chosen at random has $\operatorname{E}\rho^2 = 1/d$. With $d = 10$ and $\rho^2 = 0.1$, what is the amplitude of the wave that we see when $\omega = 1$, and when $\omega = 4$? What does that mean for a search with 1,000 observations and $\sigma = 0.3$?

# %% [markdown]
# **Model answer.** Write $a = \omega\sqrt{1 - \rho^2}$. The noise has mean 0 given $X$, and so given $V$. By the first fact and the addition formula for the sine,
#
# $$
# \begin{aligned}
# \operatorname{E}[Y \mid V] &= \operatorname{E}[\sin(\omega\rho V + aZ) \mid V] \\
# &= \sin(\omega\rho V)\operatorname{E}\cos(aZ) + \cos(\omega\rho V)\operatorname{E}\sin(aZ),
# \end{aligned}
# $$
#
# where functions of $V$ come outside, and the conditioning drops because $Z$ is independent of $V$. The sine is odd and $Z$ is symmetric, so $\operatorname{E}\sin(aZ) = 0$. The second fact gives the result.
#
# The wave's amplitude is $e^{-0.45} = 0.64$ at $\omega = 1$, and $e^{-7.2} = 0.0007$ at $\omega = 4$. Even a mean of all 1,000 values of $Y$ has a standard error of about 0.02, so the second wave is invisible. From a typical start the fitted ridge is noise, and its slope says nothing about which way to turn.
#
# **Rubric.**
#
# - 1 point: substitutes for $T$, expands the sine, and says where independence is used.
# - 1 point: removes $\operatorname{E}\sin(aZ)$ by symmetry, and reaches the formula.
# - 1 point: both heights, and the conclusion that the second is far below the sampling noise, so that the search has nothing to climb.

# %% [markdown]
# ### Question 4b. A start that sees curvature (3 points)
#
# We can do better than a random start. The least-squares coefficients point along a ridge that rises, but they are blind to a symmetric valley or hill. For those, form the $d \times d$ matrix
#
# $$
# H = \frac1n\sum_{i=1}^n (Y_i - \bar Y)\,X_iX_i^\top.
# $$
#
# For independent standard normal regressors and a single ridge, $H$ estimates $\beta\beta^\top$ times the mean of the ridge's second derivative. Work out which eigenvector of $H$ estimates $\beta$, for hills as well as for valleys, and return it. `np.linalg.eigh` will help.


# %%
def curved_start(X, y):
    """Return the estimate of β from H, for an n × d array X and n values y.

    It has length 1, and its entry of largest absolute value is positive.
    """
    # BEGIN SOLUTION
    H = X.T @ ((y - y.mean())[:, None] * X) / len(y)
    values, vectors = np.linalg.eigh(H)
    b = vectors[:, np.abs(values).argmax()]
    return b * np.sign(b[np.abs(b).argmax()])
    # END SOLUTION


# %%
@self_check
def question_4b():
    X = np.random.default_rng(4).normal(size=(20_000, 4))
    beta = np.array([0.2, -0.4, 0.8, 0.4])
    valley = (X @ beta) ** 2 - 1
    hints = {"Make the entry of largest absolute value positive.": -beta}
    expect_call(curved_start, [X, valley], beta, hints, atol=0.05)
    assert np.allclose(curved_start(X.copy(), -valley), beta, atol=0.05), (
        "You find a valley but not a hill. What sign has a hill's eigenvalue?"
    )
    assert np.allclose(curved_start(X.copy(), 20 - valley), beta, atol=0.05), (
        "Adding a constant to y changes your answer. Did you subtract the mean?"
    )
    X, beta = np.random.default_rng(6).normal(size=(20_000, 2)), np.array([-0.6, 0.8])
    expect_call(curved_start, [X, abs(X @ beta)], beta, atol=0.05)
    # BEGIN HIDDEN TESTS
    X = np.random.default_rng(5).normal(size=(20_000, 3))
    beta = np.array([6, -2, 3]) / 7
    expect_call(curved_start, [X, 5 + np.cos(X @ beta)], beta, atol=0.05)
    # END HIDDEN TESTS


# %% [markdown]
# How close does each start come to the true direction, with 1,000 observations in ten dimensions? The table gives $\lvert\rho\rvert$, averaged over 20 samples. A random direction scores about 0.26.


# %%
@once_answered
def two_starts():
    rng, beta = np.random.default_rng(12), np.ones(10) / np.sqrt(10)
    shapes = {"tanh(t)": np.tanh, "cos(t)": np.cos, "sin(4t)": lambda t: np.sin(4 * t)}

    def closeness(g):
        X = rng.normal(size=(1000, 10))
        y = g(X @ beta) + 0.3 * rng.normal(size=1000)
        line = np.linalg.lstsq(X, y - y.mean())[0]
        return np.abs([line / np.linalg.norm(line), curved_start(X, y)] @ beta)

    table = {
        k: np.mean([closeness(g) for _ in range(20)], 0) for k, g in shapes.items()
    }
    print(pd.DataFrame(table, ["least squares", "curved start"]).round(2))


# %% [markdown]
# **Explanation.** The matrix $c\,\beta\beta^\top$ has eigenvalue $c$ along $\beta$ and 0 across it. A hill has $c < 0$, so we need the eigenvalue that is largest in *absolute* value. Without the centring, $H$ would gain about $\bar Y$ times the identity, which shifts every eigenvalue. Each start finds the ridge that the other misses, which is why a good search tries both. Neither finds the fast wave, whose slope and curvature both average to almost nothing.

# %% [markdown]
# ## Question 5. Cross-validation, honest and otherwise
#
# ### Question 5a. The honest kind (3 points)
#
# Write cross-validation for a pursuit with a given number of ridges. For each fold, call `npt.projection_pursuit(formula, rows, terms)` on the rows *outside* it, and predict the rows inside it.


# %%
def cv_rmse(formula, data, terms, fold):
    """Return the square root of the mean, over all rows, of the squared error.

    data is a frame whose response is the column "y". fold is an array of integers
    that gives each row's fold. The folds need not be of equal size.
    """
    # BEGIN SOLUTION
    errors = []
    for k in np.unique(fold):
        inside, outside = data[fold == k], data[fold != k]
        fit = npt.projection_pursuit(formula, outside, terms)
        errors.extend(inside.y - fit.predict(inside))
    return np.sqrt(np.mean(np.square(errors)))
    # END SOLUTION


# %%
@self_check
def question_5a():
    @secret
    def scores(formula, data, terms, fold):
        fits = [
            npt.projection_pursuit(formula, data[fold != k], terms)
            for k in range(fold.max() + 1)
        ]
        squares = (data.y - np.choose(fold, [fit.predict(data) for fit in fits])) ** 2
        return squares.mean() ** 0.5, np.mean(squares.groupby(fold).mean() ** 0.5)

    cars = npt.datasets.mtcars().rename(columns={"mpg": "y"})
    formula, fold = "y ~ hp + wt", np.arange(32) % 4 % 3
    right, averaged = scores(formula, cars, 1, fold)
    seen = npt.projection_pursuit(formula, cars, 1).residuals.std()
    hints = {
        "That is the error on rows that the fit has seen. Refit for each fold.": seen,
        "That is the mean squared error. Take its square root.": right**2,
        "Pool all the squared errors. Do not average the folds' RMSEs.": averaged,
    }
    expect_call(cv_rmse, [formula, cars, 1, fold], right, hints, rtol=2e-3)
    workers = npt.datasets.wage1().rename(columns={"wage": "y"})[:200]
    arguments = ["y ~ educ + tenure", workers, 2, np.arange(200) % 2]
    expect_call(cv_rmse, arguments, scores(*arguments)[0], rtol=2e-3)
    # BEGIN HIDDEN TESTS
    workers = npt.datasets.wage1().rename(columns={"lwage": "y"})
    formula, fold = "y ~ educ + exper + tenure", (np.arange(526) % 3 == 0).astype(int)
    a, b = (npt.projection_pursuit(formula, workers[fold == k], 2) for k in (0, 1))
    errors = workers.y - np.where(fold, a.predict(workers), b.predict(workers))
    right = np.sqrt(np.mean(errors**2))
    expect_call(cv_rmse, [formula, workers, 2, fold], right, rtol=2e-3)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Every row is predicted once, by a model that owes it nothing. Pooling gives each row the same weight. Averaging the folds' RMSEs would favour rows in small folds, and take the root too early.

# %% [markdown]
# ### Question 5b. The short cut (2 points)
#
# A colleague saves time by finding two directions once, from all the rows, and cross-validating only the ridges along them, as an additive model. We try both methods on five samples of 60 rows, in which $Y$ is standard normal noise and has nothing to do with the eight regressors.


# %%
@once_answered
def short_cut():
    rng, names, fold = np.random.default_rng(12), list("abcdefgh"), np.arange(60) % 5
    formula, rows = "y ~ " + " + ".join(names), []
    for _ in range(5):
        data = pd.DataFrame(rng.normal(size=(60, 9)), columns=["y", *names])
        honest = cv_rmse(formula, data, 2, fold)
        directions = npt.projection_pursuit(formula, data, 2).directions
        data[["t", "u"]] = (data[names] @ directions).to_numpy()
        errors = []
        for k in range(5):
            fit = npt.additive("y ~ s(t, df=4) + s(u, df=4)", data[fold != k])
            errors.extend(data.y[fold == k] - fit.predict(data[fold == k]))
        rows.append([data.y.std(), np.sqrt(np.mean(np.square(errors))), honest])
    print(pd.DataFrame(rows, columns=["sd of y", "short cut", "honest"]).round(1))


# %% [markdown]
# Which of these statements are true? There may be more than one.
#
# - **(a)** The short cut's errors are too small, because the rows that it leaves out helped to choose the directions.
# - **(b)** An honest RMSE above the sd of $Y$ shows that `cv_rmse` has a bug.
# - **(c)** The short cut would be sound if the directions had come from a separate sample.
# - **(d)** Leaving out one row at a time, in place of a fifth of them, would mend the short cut.
# - **(e)** On new rows, the colleague's model would have an RMSE below 1.
#
# Give your answer as a string of letters, such as `"b, e"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "a, c"
# END SOLUTION


# %%
@self_check
def question_5b():
    options = secret(
        {
            "a": True,
            "b": "What does a fit to noise add to the error on a new row?",
            "c": True,
            "d": "Would the row that is left out still have helped to choose the directions?",
            "e": "A new Y is independent of every prediction, and has variance 1.",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** A new $Y$ is independent of its prediction $\hat Y$, so the mean squared error is $1 + \operatorname{E}\hat Y^2$. Nothing can beat 1 (e), and a model that has fitted noise does worse (b). The short cut seems to beat it because the directions were chosen to make *all* 60 rows line up (a), however those rows are split afterwards (d). Directions from another sample carry no news of these rows' noise (c). Whatever was chosen by looking at $Y$ must be chosen again inside each fold.

# %% [markdown]
# ## Question 6. Can the directions be interpreted?
#
# ### Question 6a. Comparing two fits (3 points)
#
# Two fits may list the same ridges in another order, or with opposite signs, and neither difference matters. The angle between the *lines* along two directions $a$ and $b$ is $\arccos\lvert a^\top b\rvert$. Write a function that finds how far each direction of one fit is from the nearest direction of another.


# %%
def nearest_angles(A, B):
    """Return, for each column of A, the angle in degrees to the nearest column of B.

    A and B are arrays with d rows, whose columns have length 1. Rounding error can
    put a cosine just above 1, and the angle must then be 0.
    """
    # BEGIN SOLUTION
    cosines = np.abs(A.T @ B).max(axis=1)
    return np.degrees(np.arccos(np.minimum(cosines, 1)))
    # END SOLUTION


# %%
@self_check
def question_6a():
    def directions(*degrees):
        return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

    A, B = directions(0, 50, 100), directions(85, 190, 70)
    hints = {
        "Those are radians.": np.radians([10, 20, 15]),
        "A direction and its negative give the same ridge.": [70, 20, 15],
        "Give an angle for each column of A, not of B.": [15, 10, 20],
        "The nearest column need not be in the same position.": [85, 40, 30],
    }
    expect_call(nearest_angles, [A, B], [10, 20, 15], hints)
    assert np.allclose(nearest_angles(A, A * (1 + 1e-15)), 0, atol=1e-3), (
        "A cosine just above 1 must give an angle of 0."
    )
    expect_call(nearest_angles, [directions(30, 160), directions(0, 45)], [15, 20])
    # BEGIN HIDDEN TESTS
    B = np.array([[0, -1], [0.6, 0], [-0.8, 0]])
    right = np.degrees([0, np.arctan2(4, 3), np.arctan2(3, 4)])
    expect_call(nearest_angles, [np.eye(3), B], right, atol=1e-3)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** $A^\top B$ holds the cosine of every pair. The absolute value forgets the signs, and the maximum along each row forgets the order. The measure is generous, since two columns of $A$ may claim the same partner, and more ridges offer more partners. So a large angle is strong evidence that a direction has gone.

# %% [markdown]
# ### Question 6b. The verdict (3 points)
#
# We drop a tenth of the rows at random, refit, and measure how far each standardised direction of the full fit has moved. Each grey point is one of 20 such refits, and the blue bar is their median. We do this for the chapter's four ridges and single ridge on `mtcars`, and for two ridges on the 526 workers of `wage1`.


# %%
@once_answered
def stability():
    rng, cars = np.random.default_rng(12), npt.datasets.mtcars()
    economy, pay = "mpg ~ qsec + hp + wt + C(cyl)", "lwage ~ educ + exper + tenure"
    models = {
        "Cars, four ridges": (economy, cars, 4, 8),
        "Cars, one ridge": (economy, cars, 1, 5),
        "Wages, two ridges": (pay, npt.datasets.wage1(), 2, 5),
    }
    moves = []
    for title, (formula, data, *size) in models.items():
        n = len(data)
        parts = [data.iloc[rng.permutation(n)[n // 10 :]] for _ in range(20)]
        fits = [npt.projection_pursuit(formula, d, *size) for d in [data, *parts]]
        full, *others = (fit.standardised_directions for fit in fits)
        moves.append([nearest_angles(full.to_numpy(), B.to_numpy()) for B in others])
        print(title, full.T.round(2) + 0, sep="\n", end="\n\n")
    for ax, angles in zip(panels(models, share="y"), moves):
        ridges = 1 + np.arange(np.shape(angles)[1])
        ax.plot(np.tile(ridges, 20), np.ravel(angles), "o", color="0.5", alpha=0.4)
        ax.plot(ridges, np.median(angles, axis=0), "_", markersize=24, mew=2.5)
        ax.set(xticks=ridges, xlim=(0.4, len(ridges) + 0.6), ylim=(0, 90))
        ax.set(xlabel="ridge", ylabel="angle moved (degrees)")
    plt.show()


# %% [markdown]
# Can the directions of the four-ridge `mtcars` fit be interpreted? Answer in a paragraph, using this figure and at least one other piece of evidence from the chapter. Then choose a direction that you *would* interpret, say what it means, and give one limit of that reading.

# %% [markdown]
# **Model answer.** No. Dropping three cars typically moves the largest ridge's direction by about 45°, although it may choose the nearest of four partners, and the third by more than 35°. The single ridge typically moves by less than 10°. The wage ridges have medians of about 15° and 7°, although even with 526 rows the first jumps by more than 30° in 9 of these 20 refits. The second of the cars' four ridges is steadier than the rest, but a ridge is fitted to what the others leave, so it has no meaning apart from them. The chapter shows why the four move: the model spends about as many parameters as there are cars, reaches an $R^2$ of about 0.8 on shuffled `mpg`, and misses a left-out car by about three times as much as a car that it has seen. I would interpret the single ridge. Its index is mostly weight, with power counting about two fifths as much per standard deviation, and the ridge falls, so heavy and powerful cars go fewer miles on a gallon. That describes these cars and is not the effect of redesigning one. Weight, power and cylinders go together, so the small entries for cylinders do not show that they are irrelevant.
#
# **Rubric.**
#
# - 1 point: concludes that they cannot, and quotes how far they move beside a more stable fit.
# - 1 point: a second piece of evidence, such as the $R^2$ on shuffled `mpg`, the leave-one-out error, or the count of parameters, with what it shows.
# - 1 point: reads a stable direction from its standardised entries, with a sound limit: association is not cause, the regressors are correlated, the sign means nothing without the ridge, or the refits share most of their rows.
