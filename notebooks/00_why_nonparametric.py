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
# # 0. Why nonparametric?
#
# You are standing in front of Old Faithful, the geyser in Yellowstone, and it has just begun to erupt. How long will it last? We have the lengths of 272 earlier eruptions, and a first course in statistics tells us what to do with them: find their mean and standard deviation, and draw the normal curve.
#
# By the end of this chapter you will be able to say how a nonparametric method differs from a parametric one, what it gains and what it costs. You need only to have met the normal distribution and least squares. Allow about half an hour.
#
# > **Note.** In JupyterLab, choose *Run*, then *Run All Cells*, before you read on. Feel free to skim the code: later chapters build each method from the beginning.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.polynomial import Polynomial
from scipy import stats

import npteach as npt
from npteach.course import explore, panels, points, rug, setup

setup()

# %%
eruptions = npt.datasets.faithful().eruptions.rename("eruption length (minutes)")
normal = stats.norm(eruptions.mean(), eruptions.std())
estimate = npt.kde(eruptions)

# %% jupyter={"source_hidden": true}
# Draw both curves above the data.
minutes = np.linspace(0.5, 6.5, 301)
left, right = panels(["Assuming a normal curve", "Assuming only a smooth curve"])
left.plot(minutes, normal.pdf(minutes), color="C1")
right.plot(minutes, estimate(minutes))
for ax in (left, right):
    rug(eruptions, ax).set(xlabel=eruptions.name, ylabel="density", ylim=(-0.04, 0.7))
plt.show()

# %% [markdown]
# **Figure 0.1.** Two estimates from 272 eruptions of Old Faithful, each marked by a grey tick. The normal curve has its peak where eruptions are scarce, while the kernel estimate finds two groups.
#
# Each curve is a *density*: the area under it, between two lengths, is the chance of an eruption in that range. The normal curve, on the left, says to expect about three and a half minutes. Yet around three minutes, where that curve is almost at its highest, there are hardly any ticks. On the right is a *kernel estimate* from the same data, which assumes no particular shape. It finds that the geyser has *two kinds* of eruption, short and long, and seldom does anything in between. To see which curve to believe, count the eruptions in the valley.

# %%
expected = len(eruptions) * (normal.cdf(3.5) - normal.cdf(2.5))
observed = eruptions.between(2.5, 3.5).sum()
print(f"2.5 to 3.5 minutes: the normal expects {expected:.0f}, and we saw {observed}")

# %% jupyter={"source_hidden": true}
# Check the valley in each quarter of the record, and the rows' correlation.
assert round(expected / observed) == 6
quarters = eruptions.between(2.5, 3.5).to_numpy().reshape(4, -1).sum(axis=1)
assert (quarters < expected / 4 / 3).all()
assert -0.6 < eruptions.autocorr() < -0.5

# %% [markdown]
# The normal curve expects six times too many. Successive eruptions are not independent, since a short one is usually followed by a long one, but the shortfall is no accident of one spell: it appears in each quarter of the record. We made no mistake in fitting the curve, and a million more eruptions would not mend it. We chose the bell shape before looking, and asked the data only where to put it and how wide to make it. The most interesting fact about the geyser was ruled out by assumption.
#
# That is a **parametric model**: a formula, known except for a fixed list of numbers, its parameters (here, the mean and standard deviation). A **nonparametric method** assumes much less, usually just that the curve is smooth, and lets the data supply the shape. This course is about how to do that, what it costs, and when to believe the result. By chapter 3 you will write the estimator on the right in one line.
#
# ## Theory does not give a formula
#
# Geysers may be odd. Surely in a subject with a theory, we know which formula to fit?
#
# Take earnings over a working life. Economic theory names the variables that matter, such as schooling and experience. It often gives a direction, as when demand falls with price, and sometimes a bend: people invest most in their skills when young, so earnings should rise ever more slowly, and may fall in the end. But it almost never gives a *formula*. By custom, the logarithm of earnings is fitted by a quadratic in age or experience, which is merely the simplest curve that can rise and then fall.
#
# We fit that quadratic to 205 Canadian men with the same schooling in 1971, along with two rivals with as good a claim: a quadratic in the logarithm of age, and one in its reciprocal. Each has three parameters, fitted by least squares.

# %%
men = npt.datasets.cps71()
age, earnings = men.age.rename("age (years)"), men.logwage.rename("log earnings")
ages = np.linspace(21, 65, 221)

# %%
in_age = Polynomial.fit(age, earnings, deg=2)
in_log = Polynomial.fit(np.log(age), earnings, deg=2)
in_reciprocal = Polynomial.fit(1 / age, earnings, deg=2)
forms = {
    "quadratic in age": in_age,
    "quadratic in log age": lambda x: in_log(np.log(x)),
    "quadratic in 1/age": lambda x: in_reciprocal(1 / x),
}

# %% jupyter={"source_hidden": true}
# Draw the three curves over the data.
ax = points(age, earnings)
for j, (name, form) in enumerate(forms.items(), start=1):
    ax.plot(ages, form(ages), color=f"C{j}", label=name)
ax.legend(loc="lower center", bbox_to_anchor=(0.42, 0))
plt.show()


# %% [markdown]
# **Figure 0.2.** Three formulas for log earnings by age, fitted to the same 205 men. All rise and fall, as the theory asks, but they peak at different ages.
#
# None of them looks absurd, so let us put two plain questions to them. At what age do earnings peak? And how much more does a man of 50 earn than a man of 30? We also print $R^2$, the share of the variance of log earnings that each curve explains.


# %%
def answers(curve):
    return {
        "R²": f"{1 - np.var(earnings - curve(age)) / np.var(earnings):.2f}",
        "peak at age": f"{ages[curve(ages).argmax()]:.0f}",
        "50 against 30": f"{np.exp(curve(50) - curve(30)) - 1:+.0%}",
    }


pd.DataFrame({name: answers(form) for name, form in forms.items()}).T

# %% [markdown]
# The older man earns 35% more, or 13% more, or 4% *less*. The data are the same in every row, so the disagreement comes wholly from our choice of formula.
#
# We could take the best $R^2$, but that is an awkward way to choose. These forms are **non-nested**: none is a special case of another, so we cannot decide between them in the usual way, by testing whether an extra coefficient is zero. The winner is only the best of the three that we happened to think of, and it may still be wrong. And once we have shopped among formulas, the usual standard errors no longer hold, since they suppose that we tried just one.
#
# Instead, let us name no formula. The estimate below is a *smoothing spline*, which follows the data as closely as it can without bending too much.

# %%
smooth = npt.smoothing_spline(age, earnings)
print(f"30 against 21: {np.exp(smooth(30) - smooth(21)):.1f} times the earnings")
print(f"50 against 30: {np.exp(smooth(50) - smooth(30)) - 1:+.0%}")

# %% jupyter={"source_hidden": true}
# Draw the spline beside the customary quadratic.
ax = points(age, earnings)
ax.plot(ages, smooth(ages), label="smoothing spline")
ax.plot(ages, in_age(ages), label="quadratic in age")
ax.legend(loc="lower center", bbox_to_anchor=(0.42, 0))
plt.show()

# %% [markdown]
# **Figure 0.3.** A smoothing spline finds a steep rise in the twenties and then a plateau, which the quadratic cannot draw.
#
# By the spline, earnings roughly quadruple between 21 and 30, change much less over the next twenty-five years, and are lower among the oldest men. A parabola must come down the way that it went up. So it overpays the youngest men, underpays those near 30, and puts its peak where these data have a slight dip. We need not take the spline's word for this, as plain averages within age groups also show the rise, the plateau and the fall.

# %%
groups = pd.cut(age, [20, 23, 27, 35, 45, 55, 65])
residuals = earnings - in_age(age)
table = pd.DataFrame({"log earnings": earnings, "less quadratic": residuals})
summary = table.groupby(groups, observed=True).agg(["mean", "sem"])
summary.round(2)

# %% jupyter={"source_hidden": true}
# Check the spline's shape against the groups' means and their standard errors.
level, misfit = summary["log earnings"]["mean"].to_numpy(), summary["less quadratic"]
z = (misfit["mean"] / misfit["sem"]).to_numpy()
assert z[0] < -2 and z[2] > 2
assert np.ptp(level[2:5]) < (level[2] - level[0]) / 5 and level[5] < level[2:5].min()
assert 3.5 < np.exp(smooth(30) - smooth(21)) < 4.5
assert smooth(ages[in_age(ages).argmax()]) < min(smooth(35), smooth(50))

# %% [markdown]
# The quadratic misses the men up to 23, and those from 28 to 35, by more than twice the standard error of their mean (`sem`). Bear in mind that these are different men in one year, so the curve need not be any one man's career.
#
# Is the dip real, or an accident of 205 men? A method that is free to find any shape is also free to find shapes that are not there. [Chapter 14](14_uncertainty.ipynb) gives you the means to ask, and [chapter 18](18_shape_restrictions.ipynb) returns to these men. First we should see what the freedom costs.
#
# ## The price
#
# A correct assumption is worth a lot of data. If a density really is normal, then every observation, however far away, helps to fix its height at a given point. A nonparametric estimate must rely on the few observations nearby.
#
# To measure the loss we need to know the true density, so we shall simulate data from one of our own. Our population has two equal groups, each normal with standard deviation 1, whose means are a distance `gap` apart. Call its density $f$, and an estimate $\hat f$. To score the estimate, we square its error at each $x$ and integrate. That gives the **integrated squared error** (ISE),
#
# $$
# \text{ISE} = \int \big(\hat f(x) - f(x)\big)^2dx. \tag{0.1}
# $$
#
# It is zero for a perfect estimate. We compare the two methods that we tried on the geyser, working out their curves and the integral on a fine grid.

# %%
grid = np.linspace(-7, 7, 281)


def two_groups(gap):
    return npt.NormalMixture(weights=[0.5, 0.5], means=[-gap / 2, gap / 2], sds=[1, 1])


# %%
def normal_curve(data):
    return stats.norm.pdf(grid, data.mean(), data.std())


def kernel_estimate(data):
    return npt.kde(data)(grid)


def ise(curve, truth):
    return np.trapezoid((curve - truth(grid)) ** 2, grid)


# %% [markdown]
# With a gap of 0 the groups coincide, and the normal model is exactly right. The slider pulls them apart. One sample could be lucky, so each method draws a curve for each of 20 samples of 2,000 observations, and is scored by its mean ISE. Before you move it, predict: how wrong must the normal model be before it loses? Can it hold out until the truth has two peaks?


# %% jupyter={"source_hidden": true}
# Draw each method's 20 curves, with a slider for the gap.
def draw(gap=0):
    truth = two_groups(gap)
    samples = [truth.sample(2000, rng=seed) for seed in range(20)]
    left, right = panels(2)
    for ax, name, method, colour in [
        (left, "Normal curve", normal_curve, "C1"),
        (right, "Kernel estimate", kernel_estimate, "C0"),
    ]:
        curves = np.array([method(data) for data in samples])
        ax.plot(grid, curves.T, color=colour, linewidth=0.6, alpha=0.5)
        truth.plot(ax).set(xlim=(-6, 6), ylim=(0, 0.45))
        ax.set_title(f"{name}: mean ISE = {ise(curves, truth).mean():.5f}")


explore(draw, gap=np.linspace(0, 3.5, 15))

# %% [markdown]
# **Figure 0.4.** Each method's estimates from 20 samples of 2,000, with the true density dashed. At a gap of 0 the normal model is right, and its curves vary less than the kernel estimates.
#
# <details><summary>Answer</summary>
#
# It cannot. While the gap is small, the normal curves hug the dashed truth, and the kernel estimates wobble from sample to sample, with several times the error. But the lead changes hands at a gap of about 1.5, where the truth still looks like a bell. A second peak appears only beyond 2, and by then the normal curves have several times the error. They agree closely with one another, but on the wrong shape.
#
# </details>

# %% jupyter={"source_hidden": true}
# Check the answer on fresh samples, at a gap on each side of the change.
ratios = []
for gap in (1, 2.25):
    population = two_groups(gap)
    samples = [population.sample(2000, rng=seed) for seed in range(20, 40)]
    normals = ise(np.array([normal_curve(data) for data in samples]), population)
    kernels = ise(np.array([kernel_estimate(data) for data in samples]), population)
    ratios.append(normals.mean() / kernels.mean())
assert ratios[0] < 0.6 and ratios[1] > 3

# %% [markdown]
# What happens as we collect more data? Take a gap of 0 and a gap of 3, and let the sample size $n$ grow. At each size, `npt.monte_carlo` repeats the comparison 100 times, drawing fresh samples from the random number generator `rng`, and we average the errors.

# %%
rng = np.random.default_rng(0)
sizes = np.array([100, 300, 1000, 3000, 10_000])


def mean_errors(truth, n):
    def errors(rng):
        data = truth.sample(n, rng)
        return ise(kernel_estimate(data), truth), ise(normal_curve(data), truth)

    return npt.monte_carlo(errors, 100, rng).mean(axis=0)


# %%
right_model = np.array([mean_errors(two_groups(0), n) for n in sizes])
wrong_model = np.array([mean_errors(two_groups(3), n) for n in sizes])

# %% jupyter={"source_hidden": true}
# Draw the errors against the sample size.
titles = ["The normal model is right (gap 0)", "The normal model is wrong (gap 3)"]
for ax, errors in zip(panels(titles), [right_model, wrong_model]):
    ax.loglog(sizes, errors, "o-", label=["kernel estimate", "normal curve"])
    ax.set(xlabel="sample size n", ylabel="mean ISE")
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 0.5.** Mean ISE over 100 samples of each size. A normal model beats the kernel estimate when it is right (left), but stops improving when it is wrong (right).
#
# On the left the normal curve wins at every size, and its lead grows. On the right it stalls: more data only make it surer of the wrong shape. The kernel estimate improves steadily in both panels.
#
# Both scales are logarithmic, so a straight line of slope $-r$ means an error proportional to $n^{-r}$. We find the slopes by least squares.

# %%
slopes = [
    np.polyfit(np.log(sizes), np.log(e), 1)[0] for e in (right_model, wrong_model)
]
columns = ["kernel estimate", "normal curve"]
pd.DataFrame(slopes, ["model right", "model wrong"], columns).round(2)

# %% jupyter={"source_hidden": true}
# Check the slopes against the rates below.
assert np.allclose(slopes, [[-4 / 5, -1], [-4 / 5, 0]], atol=0.1)
assert (right_model[:, 1] < right_model[:, 0]).all()

# %% [markdown]
# They are close to the rates that theory gives for large samples, which for now we only quote:
#
# $$
# \text{mean ISE} \;\propto\;
# \begin{cases}
# n^{-1} & \text{for a correct parametric model,} \\
# n^{-4/5} & \text{for a well-tuned kernel estimate,} \\
# \text{a constant} & \text{for a wrong parametric model.}
# \end{cases} \tag{0.2}
# $$
#
# To cut its error to a tenth, a correct model needs 10 times the data, and the kernel estimate $10^{5/4} \approx 18$ times. That is what we pay to avoid the flat orange line. In [chapter 4](04_mise.ipynb) you will derive the 4/5 yourself, and [chapter 22](22_limits_of_estimation.ipynb) shows why no method can do better without assuming more.
#
# There are two more costs. We must choose *how* smooth the curve should be, a choice that the package has so far made for us. And the error grows so fast with the number of variables that, beyond two or three, we have to put some assumptions back. Those two problems shape the course.
#
# ## The course
#
# You need calculus, basic probability, least squares and a little NumPy. From chapter 1 on, a chapter takes two to three hours, and opens by saying what it needs from earlier ones. The first three parts are the core course.
#
# **Part I. Densities.** How is a variable distributed? The main ideas are easiest to see here, and chief among them is the *bandwidth*, the number that sets how much we smooth.
#
# | Chapter | The question |
# |---|---|
# | 0. Why nonparametric? | What does a wrong model cost, and what does having none cost? |
# | [1. The histogram](01_histogram.ipynb) | How do counts estimate a density, and how wide should a bin be? |
# | [2. The naive estimator](02_naive_estimator.ipynb) | Why should the answer depend on where the bins start? |
# | [3. Kernel density estimation](03_kernel_density.ipynb) | How do we get a smooth curve? |
# | [4. Bias, variance and the best bandwidth](04_mise.ipynb) | How wrong is it, and how much smoothing is best? |
# | [5. Choosing the bandwidth: cross-validation](05_cross_validation.ipynb) | Can the data choose the smoothing? |
# | [6. Adaptive estimates and boundaries](06_adaptive.ipynb) | What about long tails and hard edges? |
# | [7. Several variables and the curse of dimensionality](07_multivariate.ipynb) | Why does a job that takes 4 observations of one variable take 840,000 of ten? |
# | [8. Series estimates](08_series.ipynb) | Can we build a density from a few waves? |
#
# **Part II. Regression.** How does the mean of one variable depend on others?
#
# | Chapter | The question |
# |---|---|
# | [9. Kernel regression](09_kernel_regression.ipynb) | How do we fit a curve with no formula? |
# | [10. Local polynomials and splines](10_local_polynomials_and_splines.ipynb) | How do we get its ends right, and find its slope? |
# | [11. Additive models](11_additive_models.ipynb) | Can each of many variables have a curve of its own? |
# | [12. Projection pursuit](12_projection_pursuit.ipynb) | What if they act in combination? |
# | [13. Semiparametric regression](13_semiparametric.ipynb) | Can we estimate one coefficient well, and leave the rest free? |
#
# **Part III. Inference and practice.** What can you claim?
#
# | Chapter | The question |
# |---|---|
# | [14. Uncertainty](14_uncertainty.ipynb) | Is that peak, or that bend, really there? |
# | [15. Your own data](15_your_own_data.ipynb) | How do you get from a file to a conclusion? |
#
# **Part IV. Beyond the mean.** What if the response, the question or the sample is of another kind?
#
# | Chapter | The question |
# |---|---|
# | [16. Binary and count responses](16_binary_and_count_responses.ipynb) | How do we smooth a probability or a rate? |
# | [17. Quantiles and outliers](17_quantiles_and_outliers.ipynb) | What range of values is normal at each age? |
# | [18. Shape restrictions](18_shape_restrictions.ipynb) | What do we gain by knowing that a curve rises, or is concave? |
# | [19. Clusters, seasons and groups](19_clusters_seasons_and_groups.ipynb) | What if the rows are not independent draws from one population? |
# | [20. Regression discontinuity](20_regression_discontinuity.ipynb) | When does a jump in a curve measure a causal effect? |
#
# **Part V. Adaptation and limits.** How well can any method do?
#
# | Chapter | The question |
# |---|---|
# | [21. Series regression and wavelets](21_series_and_wavelets.ipynb) | What if a curve is smooth in some places and rough in others? |
# | [22. The limits of estimation](22_limits_of_estimation.ipynb) | Could a cleverer method beat $n^{-4/5}$? |
#
# After chapter 14 you can take those of parts IV and V in any order. If time is short, read 1 to 5, then 9, 10, 14 and 15, and follow their links back when they borrow from a chapter that you skipped.
#
# ### Notation
#
# | Symbol | Meaning |
# |---|---|
# | $X_i$, $Y_i$ | The data, for $i = 1, \dots, n$ |
# | $x$ | The point at which we estimate a curve |
# | $f$, $\hat f$ | A density, and its estimate. A hat marks an estimate. |
# | $m$, $\hat m$ | A regression curve, the mean of $Y$ at $X = x$, and its estimate |
# | $h$ | The bandwidth: the larger it is, the smoother the estimate |
# | $K$ | The *kernel*, which weights observations by their distance from $x$ |
# | $\operatorname{E}$, $\operatorname{Var}$ | Expectation and variance |
# | $\text{ISE}$, $\text{MISE}$ | The error (0.1), and its mean over samples |
#
# There is no need to learn these now. Each chapter defines what it uses, sometimes borrowing a letter for another job, and [one page](../docs/notation.md) collects the symbols. A term is in bold where it is defined, and the [glossary](../docs/glossary.md) leads back there. In figures, the truth is a dashed black line, the data are grey, and our estimate is blue.
#
# ### How to work
#
# **Start in your own folder.** Once the course is installed, `npteach start my-course` copies the chapters and sheets into the folder `my-course`, and opens this chapter in JupyterLab. (In a clone of the repository, put `uv run` before it.) The same command carries on where you stopped, and overwrites nothing. Add `--update` to get revised chapters; it first saves a copy of your work.
#
# **Run each chapter, then experiment.** Predict before you move a slider, and only then open the answer. Change a seed or a sample size, and see what survives. Cells that only draw a figure or check a claim are folded: JupyterLab shows their first line, which you can click to see the rest. A check is silent while its claim holds, so your changes may trip one. If you get lost, undo them and choose *Kernel*, then *Restart Kernel and Run All Cells*.
#
# **Look inside.** We write each estimator in a few lines of NumPy, check it against the package, `npteach`, and use the package from then on. Run `npt.kde?` in a cell for its help, with the formula and an example. `npt.kde??` shows its source, which checks the arguments, chooses the bandwidth and returns an estimate. The sum itself is in the estimate's class: run `estimate??` for the one that we made of the geyser, and look for `_evaluate`. If you already use R, SciPy or statsmodels, [this page](../docs/coming_from.md) translates.
#
# **Work the problems.** Each later chapter ends with seven or eight, for pencil and paper, from routine to examination standard. Allow two to three hours. Their worked solutions are not in your folder, but in the repository's `solutions/problems`.
#
# **Do the sheets.** A link near the end of a chapter leads to its exercise sheet, which takes another two to three hours at the computer; sheet 15 is a longer project. Write your code at `YOUR CODE HERE`, in place of the `raise` or `...` below it, and run the check that follows. It says "Correct.", or else what is wrong, and it recognises many common mistakes. Any right method passes. Written answers go at `YOUR ANSWER HERE`, and need a human reader.
#
# ## What to remember
#
# - A parametric model fixes the shape before it sees the data. Theory seldom supplies that shape, and the conclusions can depend on it.
# - A nonparametric method assumes smoothness instead, and can show you what you did not think to look for.
# - It pays with a squared error that falls like $n^{-4/5}$, against $1/n$ for a correct model. A wrong model's error stops falling altogether.
#
# This chapter has no problems and no sheet. [Chapter 1](01_histogram.ipynb) goes back to the geyser with a nonparametric estimator that you have known since school, and finds that it has some surprises left.
#
# ## Further reading
#
# Silverman (1986) is a short and readable book on densities, and Härdle (1990) does the same job for regression. Wasserman (2006) covers both, with more theory. For economists there are Pagan and Ullah (1999), the source of our Canadian men, and Yatchew (2003).
#
# The quadratic in experience is associated with Mincer (1974); Murphy and Welch (1990) argue for a quartic instead. Azzalini and Bowman (1990) study the order of Old Faithful's eruptions. Full references are in the [bibliography](../docs/bibliography.md).
