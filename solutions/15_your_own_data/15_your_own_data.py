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
# # Sheet 15. A project on your own data
#
# You will take a file of your own from a question to a conclusion that a sceptical reader can check. Read [chapter 15](../../notebooks/15_your_own_data.ipynb) first.
#
# Choose a CSV file of under 10 MB, with between 100 and 100,000 rows, a numerical response $y$, and a regressor $x$ that takes at least 20 values. Use only data that you may share with your marker. **Put the file in this sheet's folder, and hand it in with the sheet.** Marking runs your code again with the two files side by side, so read the file by its name alone, as in `pd.read_csv("rents.csv")`, and not from a web address or another folder.
#
# The checks work from your data, so they have no fixed right numbers. Most of the points are for your judgement.
#
# Allow about 5 hours. There are 36 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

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
# ## Question 1. What do you want to know? (3 points)
#
# Answer this before you draw anything. State a question about how the mean of $y$ changes with $x$, and the shape that you expect. Say where the file comes from, what one row is, and the units of $x$ and $y$. Who could have been in the sample, and who could not? Might some rows share their noise, as pupils of one school do?

# %% [markdown]
# **Model answer.** Is motoring a luxury, whose share of a household's budget grows as the household spends more? I expect the share to rise and then level off. The file is an extract from the British Family Expenditure Survey of 1995. A row is a household, $x$ is the logarithm of its total spending, and $y$ is the share of that spending that goes on motoring. The extract holds only couples with an employed head and at most two children, so it says nothing of single people, pensioners or the unemployed. Each household appears once and the file names no districts, so I treat the rows as independent.
#
# **Rubric.**
#
# - 1 point: a question that a regression curve can answer, and an expected shape.
# - 1 point: the source, the unit of observation, and both variables with their units.
# - 1 point: the population that the sample can speak for, and whether its rows are independent.

# %% [markdown]
# ## Question 2. From the file to two columns
#
# ### Question 2a. Read and clean (2 points)
#
# Read your file into the frame `raw`, and leave that as it is. Then make a frame `data` of the rows that you will analyse, with three columns:
#
# - `x` and `y`: numbers, after any transformation, with no gaps and no codes for "missing";
# - `group`: a label that is the same for rows that share their noise, with at least ten labels in all. If the rows are independent, number them.

# %%
# BEGIN SOLUTION: raw, data
from importlib.resources import files

# This worked example reads a file that comes with the package.
raw = pd.read_csv(files("npteach.datasets") / "engel95.csv")
data = pd.DataFrame({"x": raw.logexp, "y": raw.motor, "group": raw.index}).dropna()
print(f"{len(data):,} of {len(raw):,} rows kept; {(data.y == 0).mean():.0%} have y = 0")
# END SOLUTION


# %%
@self_check
def question_2a():
    frames = isinstance(raw, pd.DataFrame) and isinstance(data, pd.DataFrame)
    assert frames, "Make both raw and data pandas data frames."
    for name in ["x", "y", "group"]:
        assert name in data, f"data needs a column named {name}."
        assert data[name].notna().all(), f"{name} has gaps. Drop those rows."
    for name in ["x", "y"]:
        assert pd.api.types.is_numeric_dtype(data[name]), (
            f"{name} is not numerical. Look for decimal commas, units or dates."
        )
        assert np.isfinite(data[name]).all(), (
            f"{name} has infinite values. Did you take the logarithm of 0?"
        )
    assert len(data) >= 100, f"You need 100 rows, and have {len(data)}."
    for name, least in {"x": 20, "y": 2, "group": 10}.items():
        found = data[name].nunique()
        assert found >= least, f"{name} needs {least} distinct values, and has {found}."


# %%
@once_answered
def first_look():
    rows = data[["x", "y"]].astype(float)
    left, middle, right = panels(3, share=False)
    npt.histogram(rows.x).plot(left)
    npt.histogram(rows.y).plot(middle)
    points(rows.x, rows.y, right, alpha=0.25).set(xlabel="x", ylabel="y")
    plt.show()


# %% [markdown]
# ### Question 2b. Account for the rows (3 points)
#
# How many rows did you drop, and for which reasons? Could they differ in $y$ from the kept rows at the same $x$? Then describe what the three pictures show that a smoother will have to cope with, such as a bound, a heap, skewness or a thin tail, and say why you did or did not transform.

# %% [markdown]
# **Model answer.** I kept all 1,655 rows. Neither column has a gap, every share lies between 0 and 1, and nothing looks like a code, so my cleaning selects on nothing. The survey itself may have: households that refused are not in the file. On the log scale spending is nearly symmetric, with few households below 4.5 or above 6.5, where any curve will be uncertain. The share is bounded below and skewed to the right, and 6% of households record exactly 0. Those zeros are real, so they stay. I left the share untransformed, since its mean is what the question asks about and its logarithm would lose the zeros.
#
# **Rubric.**
#
# - 1 point: counts of the rows dropped, by reason, that agree with the code.
# - 1 point: considers whether the loss of rows depends on $y$.
# - 1 point: names the features of these data that matter, and justifies the scales chosen.

# %% [markdown]
# ## Question 3. Does a curve beat a line?
#
# ### Question 3a. Predict the rows left out (3 points)
#
# Split the rows into folds, and predict each fold from a fit to all the others. Write this for any method: `method(x, y)` fits to two arrays, and returns a function that predicts at an array of points.


# %%
def held_out_errors(method, x, y, fold):
    """Return each row's squared prediction error, in the order of the rows.

    x, y and fold are arrays of equal length. fold holds each row's label, and the rows
    of one fold need not be adjacent.
    """
    # BEGIN SOLUTION
    errors = np.empty(len(y))
    for label in np.unique(fold):
        out = fold == label
        errors[out] = y[out] - method(x[~out], y[~out])(x[out])
    return errors**2
    # END SOLUTION


def line(x, y):
    """The method of least squares."""
    return np.polynomial.Polynomial.fit(x, y, 1)


# %%
@self_check
def question_3a():
    def mean(x, y):
        return lambda t: np.full(len(t), np.mean(y))

    x, y, fold = np.arange(4.0), np.array([1.0, 6.0, 3.0, 10.0]), np.array([7, 2, 7, 2])
    hints = {
        "Each row has helped to predict itself.": [16, 1, 4, 25],
        "Square the errors.": [-7, 4, -5, 8],
        "Leave out the row's whole fold.": (4 / 3 * (y - 5)) ** 2,
        "Keep the rows in their own order, and not fold by fold.": [16, 64, 49, 25],
    }
    expect_call(held_out_errors, [mean, x, y, fold], [49, 16, 25, 64], hints)
    # With three rows, each is predicted by the line through the other two.
    x, y = np.array([0.0, 1.0, 3.0]), np.array([0.0, 2.0, 3.0])
    expect_call(held_out_errors, [line, x, y, np.arange(3)], [2.25, 1, 9])
    # BEGIN HIDDEN TESTS
    x, y = npt.datasets.mcycle().to_numpy(float).T
    fold = np.arange(len(x)) ** 2 % 7
    K = np.exp(-(((x[:, None] - x) / 3) ** 2) / 2) * (fold[:, None] != fold)
    arguments = [lambda x, y: npt.nadaraya_watson(x, y, 3), x, y, fold]
    expect_call(held_out_errors, arguments, (y - K @ y / K.sum(1)) ** 2, rtol=1e-4)
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 3b. On your data (3 points)
#
# Deal your groups into five folds, by `fold = pd.factorize(data.group)[0] % 5`, so that no row is predicted from another of its group. Let $d_i$ be row $i$'s squared error under `line`, less its squared error under `npt.smoothing_spline`. Find `gain`, the mean $\bar d$ of these $n$ differences, and `gain_se`, its standard error when each group $g$ counts as one independent piece of evidence:
#
# $$
# \operatorname{se}(\bar d) = \frac1n\sqrt{\sum_g \Big\{\sum_{i \in g}(d_i - \bar d)\Big\}^2}.
# $$
#
# The folds' fits share most of their rows, so take this standard error as a rough guide.

# %%
# BEGIN SOLUTION: gain, gain_se
x, y = data.x.to_numpy(float), data.y.to_numpy(float)
fold = pd.factorize(data.group)[0] % 5
straight = held_out_errors(line, x, y, fold)
d = pd.Series(straight - held_out_errors(npt.smoothing_spline, x, y, fold), data.index)

gain = d.mean()
gain_se = np.sqrt(np.sum((d - gain).groupby(data.group).sum() ** 2)) / len(d)
print(f"The gain is {gain / straight.mean():.0%} of the line's error,", end=" ")
print(f"and {gain / gain_se:.1f} standard errors.")
# END SOLUTION


# %%
@self_check
def question_3b():
    @secret
    def reference(data):
        x, y = data.x.to_numpy(float), data.y.to_numpy(float)
        group, errors = pd.factorize(data.group)[0], np.zeros((2, len(data)))
        for out in (group % 5 == k for k in range(5)):
            for row, method in enumerate([line, npt.smoothing_spline]):
                errors[row, out] = (y[out] - method(x[~out], y[~out])(x[out])) ** 2
        d = errors[0] - errors[1]
        se = np.linalg.norm(np.bincount(group, d - d.mean())) / len(d)
        unpaired = np.sqrt(errors.var(axis=1).sum() / len(d))
        return d.mean(), se, unpaired

    right, se, unpaired = reference(data)
    hints = {"Subtract the spline's errors from the line's.": -right}
    expect("gain", gain, right, hints, rtol=0.01)
    hints = {
        "Both methods predict the same rows, so use their differences.": unpaired,
        "That is the variance. Take its square root.": se**2,
    }
    expect("gain_se", gain_se, se, hints, rtol=0.01)


# %% [markdown]
# **Explanation.** A row that is hard to predict is hard for both methods, and taking differences removes that shared part, so the paired standard error is far smaller than the two separate ones suggest. Expect a small gain even when the curve is real, as most of either method's error is noise that no curve could predict. A gain within two standard errors does not show that the truth is a line, only that these rows cannot tell the two apart by prediction.

# %% [markdown]
# ## Question 4. What does the band establish?
#
# ### Question 4a. A fall (3 points)
#
# A simultaneous band rules out every curve that leaves it. So it establishes that $m$ falls somewhere exactly when some upper limit lies below an *earlier* lower limit. Return the largest such gap: the greatest value of `lower[i] - upper[j]` with $i < j$, or 0 if none is positive. If the band covers $m$, then $m$ falls by at least this much.


# %%
def least_fall(lower, upper):
    """Return the fall that the band establishes. The arrays are in order of x."""
    # BEGIN SOLUTION
    return max(np.max(np.maximum.accumulate(lower) - upper), 0)
    # END SOLUTION


# %%
@self_check
def question_4a():
    lower = np.array([0.0, 4.0, 2.5, 1.0, 2.0, 6.0])
    upper = np.array([1.0, 6.0, 3.5, 2.5, 5.0, 8.0])
    hints = {
        "The lower limit must come first. That gap is a rise.": 5,
        "Compare each point with all earlier ones, not just its neighbour.": 0.5,
    }
    expect_call(least_fall, [lower, upper], 1.5, hints)
    rising = np.arange(4.0)
    hints = {"With no fall established, return 0.": -2}
    expect_call(least_fall, [rising, rising + 1], 0, hints)
    # BEGIN HIDDEN TESTS
    lower = np.random.default_rng(0).normal(size=40).cumsum()
    gaps = np.triu(lower[:, None] - (lower + 0.7), 1)
    expect_call(least_fall, [lower, lower + 0.7], gaps.max())
    # END HIDDEN TESTS


# %% [markdown]
# ### Question 4b. On your data (2 points)
#
# Fit a regression of `data.y` on `data.x` by the smoother of your choice, and let `band` be its simultaneous 95% confidence band. If your rows come in groups, pass `cluster=data.group` to the smoother. Find `fall`, the fall that the band establishes, and `rise`, the rise that it establishes. For the rise, turn the band upside down.

# %%
# BEGIN SOLUTION: band, fall, rise
curve = npt.smoothing_spline(data.x, data.y)
band = npt.confidence_band(curve, simultaneous=True)
fall = least_fall(band.lower, band.upper)
rise = least_fall(-band.upper, -band.lower)
print(f"The band establishes a rise: {rise > 0}; and a fall: {fall > 0}")
# END SOLUTION


# %%
@self_check
def question_4b():
    assert hasattr(band, "simultaneous"), "Make band with `npt.confidence_band`."
    assert band.simultaneous, "A claim about a shape needs a simultaneous band."
    expect("The band's level", band.level, 0.95)
    for name in ["x", "y"]:
        used = np.ravel(getattr(band.estimate, name, []))
        same = len(used) == len(data) and np.allclose(
            np.sort(used), np.sort(data[name])
        )
        assert same, "Fit the curve to data.x and data.y, in that order."

    @secret
    def established(lower, upper):
        gaps = lower[:, None] - upper
        return [np.nanmax(half(gaps, 0)) for half in (np.triu, np.tril)]

    down, up = established(band.lower, band.upper)
    near = 1e-6 * data.y.std()
    expect("fall", fall, down, {"That is the rise.": up}, rtol=0.01, atol=near)
    hints = {"Upside down, the lower limit is minus the upper one.": down}
    expect("rise", rise, up, hints, rtol=0.01, atol=near)


# %%
@once_answered
def the_curve():
    ax = band.plot()
    points(data.x, data.y, ax, alpha=0.15)
    band.estimate.plot(ax).set(
        xlabel="x", ylabel="y", ylim=(data.y.min(), data.y.max())
    )
    plt.show()


# %% [markdown]
# **Explanation.** The running maximum of the lower limits is the lowest non-decreasing curve that stays above them, so one pass is enough. A result of 0 does not show that the curve never falls, only that this band cannot tell. Reading a band in this way is cautious, and a test aimed at one question can have more power.

# %% [markdown]
# ## Question 5. Which flaws matter? (2 points)
#
# Before you look for flaws in your own analysis, try your eye on another. You want the regression of income on age, and have a very large sample. Which of these leave the estimated curve *systematically* wrong, at ages that you have plenty of? There may be more than one.
#
# - **(a)** The young were half as likely to be contacted, whatever their incomes, and you use no weights.
# - **(b)** Incomes above 200,000 were recorded as 200,000.
# - **(c)** A random tenth of the incomes are missing, and you drop those rows.
# - **(d)** A random tenth of the incomes are missing, and you fill them in with the overall mean.
# - **(e)** You drop every far-out income, although all are correct.
#
# Give your answer as a string of letters, such as `"a, c"`.

# %%
# BEGIN SOLUTION: harmful
harmful = "b, d, e"
# END SOLUTION


# %%
@self_check
def question_5():
    options = secret(
        {
            "a": "In (15.1), what happens to a chance that depends on x alone?",
            "b": True,
            "c": "Are the rows that remain different from those that went?",
            "d": True,
            "e": True,
        }
    )
    expect_choice(harmful, options)


# %% [markdown]
# **Explanation.** Selection on age (a) or at random (c) leaves the distribution of income at each age alone, though (a) would bias the *density* of income. Capping (b) and trimming (e) both remove part of the right tail, and lower the mean. Filling in (d) estimates $0.9\,m(x) + 0.1\operatorname{E}Y$, which is flatter than $m$.

# %% [markdown]
# ## Question 6. Try to break your conclusion (6 points)
#
# Name the feature of the curve on which your answer rests, and put a number on it, such as the difference between the curve's heights at two values of $x$. Find that number again in at least three ways: with clearly more and clearly less smoothing, by a second method, and without the most extreme rows. If your file holds another variable that could explain the feature, adjust for it with `npt.additive`. Then say what survived.

# %%
# BEGIN SOLUTION
bulk = data[data.x.between(*data.x.quantile([0.01, 0.99]))]
fits = {
    "spline, 4 df": npt.smoothing_spline(data.x, data.y, df=4),
    "spline, 12 df": npt.smoothing_spline(data.x, data.y, df=12),
    "local line": npt.local_polynomial(data.x, data.y, 0.2),
    "middle 98% of x": npt.smoothing_spline(bulk.x, bulk.y, df=5),
}
at = np.array([4.7, 5.5, 6.4])
heights = {name: fit(at) for name, fit in fits.items()}
adjusted = npt.additive("motor ~ s(logexp, df=5) + s(logwages, df=3) + nkids", raw)
heights["given wages and children"] = adjusted.component("logexp", at).effect
changes = {name: np.diff(values) for name, values in heights.items()}
print(pd.DataFrame(changes, ["4.7 to 5.5", "5.5 to 6.4"]).T.round(2))
# END SOLUTION

# %% [markdown]
# **Model answer.** My answer rests on the fall between log spendings of 4.7 and 6.4, which the table splits at 5.5. It is 8 to 10 points of the budget with 4 and with 12 degrees of freedom, with a local line in place of the spline, and without the extreme 2% of households, so it is the work neither of one smoother nor of a few rows. Most of it remains when wages and children are held fixed. Every fit puts more of it above 5.5 than below. The rise at the far left is another matter: it rests on a handful of households, and the band does not establish it.
#
# **Rubric.**
#
# - 1 point: names the feature, and measures it by a number.
# - 1 point: varies the smoothing in both directions.
# - 1 point: uses a second method.
# - 1 point: refits without the extreme rows.
# - 1 point: adjusts for another variable, or says which one is wanted and missing.
# - 1 point: says truly what survived and what did not.

# %% [markdown]
# ## Question 7. The report (9 points)
#
# Draw one figure that answers your question, with its axes named in words and units. Then write at most 400 words for a reader who knows your subject and has not taken this course. Give the question, the data, the method and how its smoothing was chosen, the finding with its uncertainty, and what the data cannot show. Was the shape that you expected in question 1 right?

# %%
# BEGIN SOLUTION
ax = band.plot(label="simultaneous 95% band, with its centre dotted")
curve.plot(ax, label="smoothing spline")
ax.plot(
    band.points, line(data.x, data.y)(band.points), color="C1", label="straight line"
)
ax.set(xlabel="log of total spending", ylabel="motoring's share of the budget")
ax.set_ylim(0, 0.3)
ax.legend()
plt.show()
# END SOLUTION

# %% [markdown]
# **Model answer.** Is motoring a luxury? If it is, its share of the budget grows with total spending. I studied 1,655 British couples with an employed head, surveyed in 1995, and dropped none of them. I fitted a smooth curve whose flexibility was chosen from the data, by restricted maximum likelihood, so that no shape was assumed.
#
# It is not a luxury here. The share falls from about 16% at a log spending of 4.7 to about 8% at 6.4, where a household spends five times as much. The shaded band is built to contain the whole true curve in 95% of samples. Every curve inside it falls somewhere, so the fall is unlikely to be chance. It also appears under more and less smoothing, under a second method, and among households with the same wages and children. The curve predicts households left out of the fit only about 1% better than a straight line does, a gain within the reach of chance, so a line predicts nearly as well, although a test aimed at curvature does find a bend.
#
# I had expected a rise, and was wrong for all but perhaps the very poorest, who are too few to tell: the band there allows a rise or a fall. The curve compares different households, and does not show what one would do if given more money. Total spending is also the share's denominator, so a household that happened to make one large purchase of something else is pushed both to the right and downwards, which could exaggerate the fall. Nothing here speaks for pensioners, for single people or for later years.
#
# **Rubric.**
#
# - 2 points: a figure that can be read alone, and shows the estimate with its uncertainty.
# - 1 point: the question, the sample and the rows dropped.
# - 1 point: the method and the choice of smoothing, in plain words.
# - 2 points: a finding in the subject's units, no stronger than questions 3, 4 and 6 allow. A wide band is not read as showing no effect.
# - 2 points: limits that are particular to these data, with association told from cause.
# - 1 point: compares the result with the expectation, within the word limit.
