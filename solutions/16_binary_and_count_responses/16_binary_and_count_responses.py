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
# # Sheet 16. Binary and count responses
#
# You will write iteratively reweighted least squares for counts, measure what overdispersion does to a confidence interval, and find out how private insurance depends on income. Read [chapter 16](../../notebooks/16_binary_and_count_responses.ipynb) first.
#
# Allow about 2 hours. There are 24 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import optimize, special, stats

import npteach as npt
from npteach.course import points, setup
from npteach.course.checks import (
    expect_call,
    expect_choice,
    once_answered,
    secret,
    self_check,
)

setup()
patients = npt.datasets.nmes()


# %% [markdown]
# ## Question 1. The Poisson deviance (3 points)
#
# For counts $Y_i$ with fitted means $\mu_i$, the deviance is
#
# $$
# D = 2\sum_{i=1}^n\Bigl\{Y_i\log\frac{Y_i}{\mu_i} - (Y_i - \mu_i)\Bigr\}.
# $$
#
# Write it. A count may be 0, and then $Y_i\log(Y_i/\mu_i)$ stands for its limit, 0.


# %%
def deviance(Y, mu):
    """Return the Poisson deviance, one number. Y and mu are arrays of equal length."""
    # BEGIN SOLUTION
    return 2 * np.sum(special.xlogy(Y, Y / mu) - (Y - mu))
    # END SOLUTION


# %%
@self_check
def question_1():
    family = sm.families.Poisson()
    Y, mu = np.array([1.0, 4.0, 2.0]), np.array([2.0, 2.5, 1.0])
    right = family.deviance(Y, mu)
    hints = {
        "The deviance is twice the shortfall in log likelihood.": right / 2,
        "Keep the second term. It need not sum to 0.": right + 2 * np.sum(Y - mu),
    }
    expect_call(deviance, [Y, mu], right, hints)
    Y, mu = np.array([0.0, 3.0, 0.0, 7.0]), np.array([0.5, 2.0, 1.5, 4.0])
    right = family.deviance(Y, mu)
    hints = {
        "NumPy makes 0 × log 0 into NaN. Try `special.xlogy(0, 0)`.": np.nan,
        "A zero count still adds to the deviance, by its second term.": right - 4,
    }
    expect_call(deviance, [Y, mu], right, hints)
    # BEGIN HIDDEN TESTS
    Y, mu = np.arange(30.0) % 7, np.linspace(0.2, 9, 30)
    expect_call(deviance, [Y, mu], family.deviance(Y, mu))
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** A zero count adds $2\mu_i$: the more events we expected, the worse it is to have seen none. The terms $Y_i - \mu_i$ sum to zero for a fit with a constant, but not for predictions of new rows.

# %% [markdown]
# ## Question 2. Rates, by IRLS (4 points)
#
# Counts often come from unequal **exposures** $t_i$, such as years at risk or the sizes of towns. We then model the rate per unit of exposure, so that $\mu_i = t_ie^{\eta_i}$ with $\eta = B\theta$. Find the $\theta$ that minimises $D + \theta^\top P\theta$, for a given penalty matrix $P$, by repeating
#
# $$
# \theta \leftarrow (B^\top WB + P)^{-1}B^\top WZ, \qquad
# w_i = \mu_i, \qquad Z_i = \eta_i + \frac{Y_i - \mu_i}{\mu_i}.
# $$
#
# Start from $\theta = 0$. Fifty steps are enough for every rate on this sheet.


# %%
def fit_rates(B, Y, exposure, P):
    """Return theta. B is n by q, P is q by q, and Y and exposure have length n."""
    # BEGIN SOLUTION
    theta = np.zeros(B.shape[1])
    for _ in range(50):
        eta = B @ theta
        mu = exposure * np.exp(eta)
        theta = np.linalg.solve((B.T * mu) @ B + P, B.T @ (mu * eta + Y - mu))
    return theta
    # END SOLUTION


# %%
@self_check
def question_2():
    def search(B, Y, t, P):
        def criterion(theta):
            return 2 * (t @ np.exp(B @ theta) - Y @ B @ theta) + theta @ P @ theta

        return optimize.minimize(criterion, np.zeros(len(P))).x

    @secret
    def slips(B, Y, t):
        def step(theta, shift):
            mu = t * np.exp(B @ theta)
            Z = B @ theta + shift + (Y - mu) / mu
            return np.linalg.solve(B.T * mu @ B, B.T * mu @ Z)

        theta = start = np.zeros(B.shape[1])
        for _ in range(50):
            theta = step(theta, np.log(t))
        return step(start, 0), theta

    B, Y = np.vander([0.0, 1, 2, 3], 2), np.array([2.0, 0, 5, 9])
    t, P = np.array([1.0, 0.5, 2, 2]), np.zeros((2, 2))
    one_step, shifted = slips(B, Y, t)
    hints = {
        "That is the first step. Repeat it, with new weights and a new Z.": one_step,
        "The η in Z is Bθ. It is not log μ, which includes the exposure.": shifted,
        "The mean is the rate times the exposure.": search(B, Y, t**0, P),
        "Keep the counts as they are, with the exposure in the mean.": search(
            B, Y / t, t**0, P
        ),
    }
    expect_call(fit_rates, [B, Y, t, P], search(B, Y, t, P), hints, atol=1e-3)
    B, Y, t = np.eye(3), np.array([1.0, 12, 4]), np.array([2.0, 3, 1.5])
    P = 2 * np.outer([1, -2, 1], [1, -2, 1])
    hints = {
        "That is the fit with no penalty. Add P before you solve.": np.log(Y / t),
        "The step adds P itself, not twice P.": search(B, Y, t, 2 * P),
    }
    expect_call(fit_rates, [B, Y, t, P], search(B, Y, t, P), hints, atol=1e-3)
    # BEGIN HIDDEN TESTS
    B, Y = np.vander(np.linspace(-1, 1, 12), 4), np.arange(12.0) % 5
    t, P = np.linspace(0.5, 2, 12), np.diag([3.0, 1, 0, 0])
    expect_call(fit_rates, [B, Y, t, P], search(B, Y, t, P), atol=1e-3)
    # END HIDDEN TESTS


# %% [markdown]
# Pool the people of `nmes` by age. The count is then each age's total visits, and the exposure is its number of people. Here your function gives every age from 66 to 95 its own log rate, with a penalty on their second differences, which stand in for $\eta''$.

# %%
ages = patients[patients.age <= 95].groupby("age").visits.agg(["sum", "size"])
age, total, people = ages.reset_index().to_numpy(float).T


# %%
@once_answered
def visits_by_age():
    second = np.diff(np.eye(len(age)), 2, axis=0)
    penalties = {lam: lam * second.T @ second for lam in [100, 100_000]}
    fits = {
        lam: fit_rates(np.eye(len(age)), total, people, P)
        for lam, P in penalties.items()
    }
    ax = points(age, total / people)
    for lam, theta in fits.items():
        ax.plot(age, np.exp(theta), label=f"λ = {lam:,}")
    ax.set(xlabel="age", ylabel="visits per person")
    ax.legend()
    plt.show()


# %% [markdown]
# **Explanation.** The exposure enters only through $\mu_i$, and so through the weights. An age with 300 people pulls far harder on the curve than one with 10, which is why the rougher curve follows the dots more closely on the left. Fitting the ratios $Y_i/t_i$ without weights would lose that. In other software, $\log t_i$ is called an *offset*.

# %% [markdown]
# ## Question 3. A local rate (3 points)
#
# Now use a window in place of the penalty. At the point $x$, let $\eta_i = \beta_0 + \beta_1(X_i - x)$, and maximise
#
# $$
# \sum_{i=1}^n K\!\left(\frac{X_i - x}{h}\right)\bigl(Y_i\eta_i - t_ie^{\eta_i}\bigr),
# $$
#
# with the Gaussian kernel. Return the estimated rate at $x$. You need no new loop: look at where the kernel weight can be absorbed, and call `fit_rates`.


# %%
def local_rate(x, X, Y, exposure, h):
    """Return the estimated rate (not its logarithm) at the number x."""
    # BEGIN SOLUTION
    K = stats.norm.pdf((X - x) / h)
    B = np.column_stack([np.ones(len(X)), X - x])
    return np.exp(fit_rates(B, K * Y, K * exposure, np.zeros((2, 2)))[0])
    # END SOLUTION


# %%
@self_check
def question_3():
    @secret
    def rate(x, X, Y, t, h):
        B, K = sm.add_constant(X - x), stats.norm.pdf(X, x, h)
        model = sm.GLM(Y, B, sm.families.Poisson(), exposure=t, var_weights=K)
        return np.exp(model.fit().params[0])

    X, Y, t = np.arange(5.0), np.array([1.0, 4, 3, 12, 8]), np.array([1.0, 2, 1, 3, 1])
    right, K = rate(1.0, X, Y, t, 1.5), stats.norm.pdf(X, 1, 1.5)
    hints = {
        "That is the log of the rate.": np.log(right),
        "That is a local constant. Give it a slope too.": K @ Y / (K @ t),
        "That is the global fit. Where is the kernel?": rate(1.0, X, Y, t, 1e4),
        "Use the exposures.": rate(1.0, X, Y, t**0, 1.5),
        "The kernel multiplies both terms in the bracket, the count's too.": rate(
            1.0, X, Y / np.exp(-0.5 * ((X - 1) / 1.5) ** 2), t, 1.5
        ),
    }
    expect_call(local_rate, [1.0, X, Y, t, 1.5], right, hints, rtol=1e-4)
    given = [2.5, np.array([0.0, 2, 3, 4]), np.array([5.0, 0, 2, 1]), t[:4] / 2, 0.9]
    expect_call(local_rate, given, rate(*given), rtol=1e-4)
    # BEGIN HIDDEN TESTS
    X = np.linspace(60, 90, 16)
    for x, h in [(60.0, 4.0), (81.0, 7.0)]:
        given = [x, X, np.arange(16.0) % 6, X / 50, h]
        expect_call(local_rate, given, rate(*given), rtol=1e-4)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Multiplying a row's term by $K_i$ is the same as multiplying both its count and its exposure by $K_i$. A distant row keeps its observed rate, but counts as if it had been watched only briefly. The new counts are not whole numbers, which IRLS does not mind.

# %% [markdown]
# ## Question 4. What overdispersion costs
#
# Take the simplest Poisson model, with one constant $\eta$ and no exposures. The estimate is $\hat\eta = \log\bar Y$, and the model's standard error is $1/\sqrt{n\bar Y}$. Quasi-likelihood multiplies this by $\hat\sigma$, where by (16.12) $\hat\sigma^2 = s^2/\bar Y$, and $s^2$ is the sample variance with divisor $n - 1$.
#
# ### Question 4a. The experiment (3 points)
#
# Find how often the interval $\hat\eta \pm 1.96$ standard errors covers the log of the true mean.


# %%
def coverage(samples, mean, quasi):
    """Return the share of the samples whose interval covers log(mean).

    samples has a row for each sample. If quasi is true, allow for the dispersion.
    """
    # BEGIN SOLUTION
    average = samples.mean(axis=1)
    dispersion = samples.var(axis=1, ddof=1) / average if quasi else 1
    se = np.sqrt(dispersion / (samples.shape[1] * average))
    return np.mean(np.abs(np.log(average / mean)) <= 1.96 * se)
    # END SOLUTION


# %%
@self_check
def question_4a():
    @secret
    def share(samples, mean, power, ddof=1):
        average = samples.mean(axis=1)
        dispersion = samples.var(axis=1, ddof=ddof) / average
        z = np.log(average / mean) * np.sqrt(samples.sum(axis=1)) / dispersion**power
        return np.mean(np.abs(z) <= 1.96)

    samples = np.random.default_rng(1).negative_binomial(2, 0.25, (400, 10))
    hints = {
        "Use the dispersion only if quasi is true.": share(samples, 6, 0.5),
        "The standard error uses each sample's mean, not the true one.": secret(0.6575),
    }
    expect_call(coverage, [samples, 6.0, False], share(samples, 6, 0), hints)
    samples = np.random.default_rng(2).negative_binomial(3, 0.25, (500, 8))
    hints = {
        "That is the Poisson interval. Widen it.": share(samples, 9, 0),
        "Multiply by the square root of the dispersion.": share(samples, 9, 1),
        "Divide by n − 1 in the variance.": share(samples, 9, 0.5, 0),
    }
    expect_call(coverage, [samples, 9.0, True], share(samples, 9, 0.5), hints)
    # BEGIN HIDDEN TESTS
    samples = np.random.default_rng(3).binomial(5, 0.6, (300, 20))
    for quasi in [False, True]:
        expect_call(coverage, [samples, 3.0, quasi], share(samples, 3, quasi / 2))
    # END HIDDEN TESTS


# %% [markdown]
# Treat the 4,406 values of `visits` as a population, and draw 2,000 samples of each size from it.


# %%
@once_answered
def coverage_of_visits():
    rng, visits = np.random.default_rng(16), patients.visits.to_numpy()
    for n in [20, 100, 1000]:
        samples = rng.choice(visits, (2000, n))
        plain, quasi = (coverage(samples, visits.mean(), q) for q in [False, True])
        print(f"n = {n:4}: Poisson {plain:.0%}, quasi-likelihood {quasi:.0%}")
    print(f"variance over mean: {visits.var() / visits.mean():.1f}")


# %% [markdown]
# ### Question 4b. The verdict (3 points)
#
# A colleague says: "With thousands of rows the central limit theorem takes over, so overdispersion no longer matters." Reply in a short paragraph. Derive the Poisson interval's limiting coverage for these data, and compare it with your experiment. Is the estimate itself at fault?

# %% [markdown]
# **Model answer.** The central limit theorem makes $\hat\eta$ normal, but with variance $\sigma^2/(n\mu)$, whereas the Poisson interval uses $1/(n\mu)$. Their ratio does not depend on $n$. With $\sigma^2 = 7.9$ the coverage tends to $2\Phi(1.96/\sqrt{7.9}) - 1 = 0.51$, and the experiment gives about a half at every size. The quasi-likelihood interval does improve with $n$, and reaches about 95%. The estimate is sound: $\bar Y$ is consistent for the mean whatever the distribution, so only the standard error needs mending.
#
# **Rubric.**
#
# - 1 point: the standard error is too small by the factor $\sigma$, whatever $n$ is.
# - 1 point: derives a limit of about 51%, and compares it with the experiment.
# - 1 point: the estimate is consistent, since only the mean need be right.

# %% [markdown]
# ## Question 5. Who has private insurance?
#
# We fit the probability of private `insurance` against family `income`, in units of 10,000 dollars, by a straight logit and by a spline. Incomes are very skewed, so we leave out the few that are not positive, and the spline works on their logarithms.

# %%
earners = patients[patients.income > 0]
insured = (earners.insurance == "yes").to_numpy(float)
models = {
    "straight": npt.additive("insurance ~ income", earners, family="binomial"),
    "spline": npt.additive("insurance ~ s(np.log(income))", earners, family="binomial"),
}

incomes = pd.DataFrame({"income": np.linspace(0.3, 8, 155)})
groups = earners.assign(insured=insured).groupby(pd.qcut(earners.income, 25, False))
ax = points(groups.income.median(), groups.insured.mean(), alpha=1)
for name, model in models.items():
    ax.plot(incomes.income, model.predict(incomes), label=name)
    errors = np.mean((model.fitted > 0.5) != insured)
    print(f"{name:8}  deviance {model.deviance:.0f}, error rate {errors:.1%}")
print(f"without insurance: {1 - insured.mean():.1%}")
ax.set(xlabel="income ($10,000)", ylabel="share insured", xlim=(0, 8))
ax.legend()
plt.show()


# %% [markdown]
# ### Question 5a. A test of calibration (3 points)
#
# Put the rows into groups. If the probabilities $p_i$ are right, a group's number of ones has mean $\sum p_i$ and variance $\sum p_i(1 - p_i)$. Return, for each group, the number of ones less its mean, divided by its standard deviation.


# %%
def calibration_z(p, Y, group):
    """Return an array with a z for each group. The labels in group are 0, 1, 2, …"""
    # BEGIN SOLUTION
    return np.bincount(group, Y - p) / np.sqrt(np.bincount(group, p * (1 - p)))
    # END SOLUTION


# %%
@self_check
def question_5a():
    @secret
    def z(p, Y, group, variance=None):
        variance = p * (1 - p) if variance is None else variance
        sums = pd.DataFrame({"e": Y - p, "v": variance}).groupby(group).sum()
        return (sums.e / sums.v**0.5).to_numpy()

    p, Y = np.array([0.2, 0.7, 0.4, 0.9, 0.5]), np.array([1.0, 0, 1, 1, 0])
    group = np.array([0, 1, 0, 1, 1])
    hints = {
        "Take the expected number from the observed one.": -z(p, Y, group),
        "That is the Poisson variance. These are binary.": z(p, Y, group, p),
        "Divide by the standard deviation, not the variance.": [3.5, -2],
        "Add up each row's own p(1 − p). Do not use the group's mean p.": z(
            p, Y, group, np.full(5, 0.21)
        ),
    }
    expect_call(calibration_z, [p, Y, group], z(p, Y, group), hints)
    given = [np.linspace(0.1, 0.6, 6), np.arange(6.0) % 2, np.array([2, 2, 0, 1, 0, 1])]
    expect_call(calibration_z, given, z(*given))
    # BEGIN HIDDEN TESTS
    given = [
        np.linspace(0.05, 0.9, 40),
        1.0 * (np.arange(40) % 3 > 0),
        np.arange(40) % 7,
    ]
    expect_call(calibration_z, given, z(*given))
    # END HIDDEN TESTS


# %%
@once_answered
def fifths_of_income():
    fifth = pd.qcut(earners.income, 5, labels=False).to_numpy()
    for name, model in models.items():
        z = calibration_z(np.asarray(model.fitted), insured, fifth)
        print(f"{name:8}  z from the poorest fifth to the richest:", np.round(z, 1) + 0)


# %% [markdown]
# **Explanation.** The straight logit promises far too much to the poorest fifth, and too little to the middle. The spline's $z$ are small, though partly because it was fitted to these rows; a strict test would use held-out predictions.

# %% [markdown]
# ### Question 5b. An average effect (3 points)
#
# A marginal effect is a slope, and may mislead about a step of some size. Write a function for the mean change in the predicted probability when `step` is added to one column in every row. Leave `data` as you found it.


# %%
def average_change(predict, data, column, step):
    """Return one number. predict takes a DataFrame, and gives a value for each row."""
    # BEGIN SOLUTION
    moved = data.assign(**{column: data[column] + step})
    return np.mean(predict(moved) - predict(data))
    # END SOLUTION


# %%
@self_check
def question_5b():
    def first(rows):
        return special.expit(rows["a"] - 2 * rows["b"])

    def second(rows):
        return special.expit(rows["a"] * rows["b"])

    data = pd.DataFrame({"a": [-2.0, 0.0, 3.0], "b": [0.0, 1.0, 0.5]})
    right = special.expit([0, 0, 4]).mean() - special.expit([-2, -2, 2]).mean()
    at_mean = special.expit(4 / 3) - special.expit(-2 / 3)
    hints = {
        "That is the change for the average row. Average the rows' changes.": at_mean,
        "Do not divide by the step.": right / 2,
        "If you alter data in place, both predictions are of the new rows.": 0,
    }
    expect_call(average_change, [first, data, "a", 2.0], right, hints)
    data = pd.DataFrame({"a": [1.0, 3.0], "b": [2.0, 1.0]})
    right = special.expit([1, 0]).mean() - special.expit([2, 3]).mean()
    expect_call(average_change, [second, data, "b", -1.0], right)
    given = data.copy()
    average_change(second, given, "b", -1.0)
    assert given.equals(data), "The number is right, but data has changed. Use a copy."
    # BEGIN HIDDEN TESTS
    data = pd.DataFrame({"b": [0.0, 1.0], "a": [1.0, 1.0]}, index=[7, 3])
    right = special.expit([0, -2]).mean() - 0.5
    expect_call(average_change, [first, data, "b", 0.5], right)
    # END HIDDEN TESTS


# %%
@once_answered
def five_thousand_more():
    poor = earners.income < 1
    for name, model in models.items():
        low, high = (
            average_change(model.predict, earners[rows], "income", 0.5)
            for rows in [poor, earners.income > 2]
        )
        print(f"{name:8}  under $10,000: {low:z.2f}, over $20,000: {high:z.2f}")


# %% [markdown]
# ### Question 5c. What have we learnt? (2 points)
#
# Which of these statements are true? There may be more than one.
#
# - **(a)** The two error rates are close, so the two models' probabilities are about equally good.
# - **(b)** As a classifier with threshold one half, the straight logit does no better than saying that everyone is insured.
# - **(c)** The straight logit's mean prediction equals the share insured, as it would whatever the true curve.
# - **(d)** The straight logit badly understates how steeply insurance rises with income among the poor.
# - **(e)** Giving each poor family 5,000 dollars would raise their share insured by the spline's average change.
#
# Give your answer as a string of letters, such as `"a, c"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "b, c, d"
# END SOLUTION


# %%
@self_check
def question_5c():
    options = secret(
        {
            "a": "Compare the deviances, and the z of the poorest fifth.",
            "b": True,
            "c": True,
            "d": True,
            "e": "Do richer and poorer families differ only in income?",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** The straight logit's probabilities are all above one half, so it classifies everyone as insured (b). The spline seldom goes below one half either, so the error rate hides a large difference in deviance (a). The mean residual is zero by the score equations, so it is no evidence that a logit is calibrated (c). One slope has to serve both the steep rise and the long plateau, and fits neither (d). All this describes association: income goes with schooling and past jobs, which a gift would not change (e). Splitting the sample confirms the bend without any smoothing.

# %%
# EXPLANATION
slopes = {}
for name, rows in {
    "under": earners.income < 1.5,
    "over": earners.income >= 1.5,
}.items():
    fit = sm.Logit(insured[rows], sm.add_constant(earners.income[rows])).fit(disp=0)
    slopes[name] = fit.conf_int().loc["income"]
    print("{:5} $15,000: slope from {:z.2f} to {:.2f}".format(name, *slopes[name]))
assert slopes["under"][0] > 3 * models["straight"].params["income"] > slopes["over"][1]
assert models["straight"].fitted.min() > 0.5
