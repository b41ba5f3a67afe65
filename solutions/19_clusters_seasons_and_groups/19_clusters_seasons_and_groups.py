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
# # Sheet 19. Clusters, seasons and groups
#
# You will find what clusters cost, estimate it by leaving them out, smooth round a circle, repair cross-validation for a time series, and compare two groups that share their men. Read [chapter 19](../../notebooks/19_clusters_seasons_and_groups.ipynb) first.
#
# Allow about 2 hours. There are 22 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm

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
men, weather = npt.datasets.wagepan(), npt.datasets.melbourne()


# %% [markdown]
# ## Question 1. The design effect of a curve (3 points)
#
# An estimate $\sum_iW_iY_i$ has variance $\sigma^2\sum_iW_i^2$ if the rows are independent. With intraclass correlation $\rho$, its variance is
#
# $$
# (1 - \rho)\sigma^2\sum_i W_i^2 + \rho\sigma^2\sum_g\Bigl(\sum_{i \in g}W_i\Bigr)^2.
# $$
#
# Write a function for the design effect, the second variance over the first. Throughout this sheet, clusters may differ in size, their rows need not be adjacent, and their labels need not be consecutive.


# %%
def design_effect(W, cluster, rho):
    """Return the design effect. The array cluster holds each row's integer label."""
    # BEGIN SOLUTION
    totals = pd.Series(W).groupby(cluster).sum()
    return 1 - rho + rho * np.sum(totals**2) / np.sum(W**2)
    # END SOLUTION


# %%
@self_check
def question_1():
    @secret
    def right(W, cluster, rho):
        correlation = np.where(cluster[:, None] == cluster, rho, 0.0)
        np.fill_diagonal(correlation, 1)
        return W @ correlation @ W / (W @ W)

    W, cluster = np.array([0.4, 0.1, 0.3, -0.1, 0.2, 0.1]), np.array([7, 2, 7, 2, 7, 5])
    D = right(W, cluster, 0.5)
    hints = {
        "That is the ratio of standard errors. Give that of variances.": D**0.5,
        "Divide by the variance with independent rows.": D * (W @ W),
        "1 + (k − 1)ρ holds only for equal weights and equal clusters.": 1.5,
        "Add the weights within each cluster before you square.": 1,
    }
    expect_call(design_effect, [W, cluster, 0.5], D, hints)
    expect_call(design_effect, [np.full(8, 1 / 8), np.arange(8) // 4, 0.2], 1.6)
    # BEGIN HIDDEN TESTS
    rng = np.random.default_rng(1)
    arguments = [rng.normal(size=40), rng.integers(9, size=40), 0.7]
    expect_call(design_effect, arguments, right(*arguments))
    # END HIDDEN TESTS


# %% [markdown]
# Here is your function on two curves of the men's wages, at the chapter's $\rho = 0.46$.


# %%
@once_answered
def two_regressors():
    for name, x in [("educ", 12), ("exper", 6)]:
        for h in [0.3, 1, 3]:
            W = npt.nadaraya_watson(men[name], men.lwage, h).weights([x])[0]
            D = design_effect(W, men.nr.to_numpy(), 0.46)
            print(f"{name:5} = {x:2}, h = {h:.1f}: design effect {D:.1f}")


# %% [markdown]
# **Explanation.** A window in schooling holds all eight of a man's years or none, so the design effect is that of a mean at any bandwidth. A narrow window in experience holds only one year of each man, and clustering costs nothing until it widens.

# %% [markdown]
# ## Question 2. The cluster jackknife (3 points)
#
# The chapter's sandwich was too small with few clusters, because a fit is drawn towards each cluster's own noise. The **cluster jackknife** avoids residuals altogether. Let $\hat\beta$ be the least-squares slope of $Y$ on $X$, with a constant, and $\hat\beta_{-g}$ the slope without cluster $g$. Then
#
# $$
# \text{se}^2 = \frac{G - 1}{G}\sum_{g=1}^G(\hat\beta_{-g} - \hat\beta)^2.
# $$


# %%
def jackknife(X, Y, cluster):
    """Return the cluster jackknife standard error of the slope of Y on X."""
    # BEGIN SOLUTION
    labels = np.unique(cluster)
    slopes = [np.polyfit(X[cluster != g], Y[cluster != g], 1)[0] for g in labels]
    changes = np.array(slopes) - np.polyfit(X, Y, 1)[0]
    return np.sqrt((1 - 1 / len(labels)) * np.sum(changes**2))
    # END SOLUTION


# %%
@self_check
def question_2():
    @secret
    def changes(X, Y, cluster):
        kept = [cluster != g for g in np.unique(cluster)]
        slopes = np.array([np.polyfit(X[k], Y[k], 1)[0] for k in kept])
        return slopes - np.polyfit(X, Y, 1)[0]

    rng = np.random.default_rng(2)
    X, Y, cluster = *rng.normal(size=(2, 14)), 3 * (np.arange(14) % 4)
    d = changes(X, Y, cluster)
    se = np.sqrt(3 / 4 * d @ d)
    by_row = np.sqrt(13 / 14) * np.linalg.norm(changes(X, Y, np.arange(14)))
    hints = {
        "That is the variance. Take its square root.": se**2,
        "The factor (G − 1)/G is missing.": np.sqrt(d @ d),
        "The factor is (G − 1)/G, and not the sandwich's G/(G − 1).": se * 4 / 3,
        "Centre on the slope from all the rows.": np.sqrt(3) * d.std(),
        "Leave out whole clusters, not single rows.": by_row,
    }
    expect_call(jackknife, [X, Y, cluster], se, hints)
    X, Y, cluster = *rng.normal(size=(2, 9)), np.arange(9) // 3
    se = np.sqrt(2 / 3) * np.linalg.norm(changes(X, Y, cluster))
    expect_call(jackknife, [X, Y, cluster], se)
    # BEGIN HIDDEN TESTS
    # With one row to a cluster, it is HC3 but for the factor.
    X, Y = rng.normal(size=(2, 20))
    se = np.sqrt(19 / 20) * sm.OLS(Y, sm.add_constant(X)).fit().HC3_se[1]
    expect_call(jackknife, [X, Y, np.arange(20)], se)
    # END HIDDEN TESTS


# %%
@once_answered
def few_men_and_many():
    for G in [10, 545]:
        rows = men.head(8 * G)
        se = jackknife(*(rows[name].to_numpy() for name in ["educ", "lwage", "nr"]))
        sandwich = npt.additive("lwage ~ educ", rows, cluster="nr").bse.educ
        print(f"{G:3} men: sandwich {sandwich:.4f}, jackknife {se:.4f}")


# %% [markdown]
# **Explanation.** With hundreds of men the two agree. With ten, single men have much leverage, and the jackknife is the larger. It is to the cluster sandwich what HC3 is to the ordinary one, and is also called CR3.

# %% [markdown]
# ## Question 3. Smoothing round a circle (3 points)
#
# A kernel estimate becomes periodic if we measure distance the short way round: with a period of 365, day 364 is 3 days from day 2. Write Nadaraya–Watson with a Gaussian kernel and this distance. It should accept any $x$ and $X_i$, even several periods away or negative.


# %%
def circular(x, X, Y, h, period):
    """Return the periodic Nadaraya–Watson estimate at each point of the array x."""
    # BEGIN SOLUTION
    ahead = (X - x[:, None]) % period
    K = np.exp(-0.5 * (np.minimum(ahead, period - ahead) / h) ** 2)
    return K @ Y / K.sum(axis=1)
    # END SOLUTION


# %%
@self_check
def question_3():
    @secret
    def right(x, X, Y, h, period):
        turn = np.exp(2j * np.pi * (X - x[:, None]) / period)
        K = np.exp(-0.5 * (np.angle(turn) * period / (2 * np.pi * h)) ** 2)
        return K @ Y / K.sum(axis=1)

    @secret
    def slips(x, X, Y, h, period):
        apart = x[:, None] - X
        distances = [apart % period, -apart % period]
        distances.append(np.minimum(abs(apart), period - abs(apart)))
        Ks = np.exp(-0.5 * (np.array(distances) / h) ** 2)
        return Ks @ Y / Ks.sum(axis=2)

    x, X, Y = np.array([0.5, 6, 11.5]), np.array([1.0, 4, 8, 11]), np.arange(4.0) ** 2
    backwards, forwards, _ = slips(x, X, Y, 2.0, 12)
    hints = {
        "Go the short way round the circle.": right(x, X, Y, 2.0, 1e4),
        "That always goes backwards from x. Forwards may be shorter.": backwards,
        "That always goes forwards from x. Backwards may be shorter.": forwards,
    }
    expect_call(circular, [x, X, Y, 2.0, 12], right(x, X, Y, 2.0, 12), hints)
    x, X, Y = np.array([-8.0, 23.0]), np.array([0.0, 2, 12]), np.array([3.0, -1, 5])
    hints = {"Remove whole periods from the distance first.": slips(x, X, Y, 1.5, 7)[2]}
    expect_call(circular, [x, X, Y, 1.5, 7], right(x, X, Y, 1.5, 7), hints)
    # BEGIN HIDDEN TESTS
    # On an even design, a Gaussian kernel shrinks a cosine by exp(−h²/2).
    X, x = np.arange(100) * 2 * np.pi / 100, np.array([0, 1, 20.0])
    shrunk = np.exp(-(0.3**2) / 2) * np.cos(x)
    expect_call(circular, [x, X, np.cos(X), 0.3, 2 * np.pi], shrunk)
    # END HIDDEN TESTS


# %%
@once_answered
def new_year():
    daily = weather.groupby("day").temperature.mean()
    X, Y, x = daily.index.to_numpy(), daily.to_numpy(), np.arange(-90.0, 91)
    ax = points(x, Y[(x.astype(int) - 1) % 365])
    ax.plot(x, circular(x, X, Y, 15, 365), label="periodic")
    plain = npt.nadaraya_watson(X, Y, 15)((x - 1) % 365 + 1)
    ax.plot(x, plain, label="not periodic")
    ax.set(xlabel="days after 31 December", ylabel="mean maximum temperature (°C)")
    ax.legend()
    plt.show()


# %% [markdown]
# **Explanation.** The ordinary estimate jumps at midnight on New Year's Eve. It has boundary bias on both sides, as it sees only cooler days on one and warmer days on the other. A circle has no boundary.

# %% [markdown]
# ## Question 4. Cross-validation with a gap
#
# A day at the end of a block still has a neighbour in the next one. Another remedy is to leave out a window that moves with the day.
#
# ### Question 4a. The criterion (3 points)
#
# The series $Y$ is observed at the times $0, 1, \dots, n - 1$. Predict each $Y_t$ by Nadaraya–Watson, with a Gaussian kernel, from the times $u$ with $\lvert u - t\rvert >$ `gap`. Return the mean squared error. A gap of 0 gives leave-one-out cross-validation.


# %%
def gap_cv(Y, h, gap):
    """Return the mean squared error of predictions from more than gap steps away."""
    # BEGIN SOLUTION
    t = np.arange(len(Y))
    lag = abs(t[:, None] - t)
    K = np.exp(-0.5 * (lag / h) ** 2) * (lag > gap)
    return np.mean((Y - K @ Y / K.sum(axis=1)) ** 2)
    # END SOLUTION


# %%
@self_check
def question_4a():
    @secret
    def right(Y, h, gap):
        errors = []
        for t, y in enumerate(Y):
            lag = np.arange(len(Y)) - t
            K = np.exp(-0.5 * (lag / h) ** 2) * (abs(lag) > gap)
            errors.append(y - np.average(Y, weights=K))
        return np.mean(np.square(errors))

    rng = np.random.default_rng(4)
    Y = rng.normal(size=15).cumsum()
    hints = {
        "A time whose distance equals the gap is left out too.": right(Y, 3.0, 1),
        "That leaves out only the time itself.": right(Y, 3.0, 0),
        "That is the sum of squares. Take their mean.": 15 * right(Y, 3.0, 2),
    }
    expect_call(gap_cv, [Y, 3.0, 2], right(Y, 3.0, 2), hints)
    Y = rng.normal(size=10)
    expect_call(gap_cv, [Y, 1.5, 0], right(Y, 1.5, 0))
    # BEGIN HIDDEN TESTS
    Y = rng.normal(size=40).cumsum()
    expect_call(gap_cv, [Y, 6.0, 5], right(Y, 6.0, 5))
    # END HIDDEN TESTS


# %% [markdown]
# We try it on Melbourne's first two years, with the season left in, so that there is a real curve to find.


# %%
@once_answered
def gaps():
    Y, hs = weather.temperature.to_numpy()[:730], [0.5, 1, 2, 4, 8, 16, 32, 64]
    scores = {f"gap {gap}": [gap_cv(Y, h, gap) for h in hs] for gap in [0, 3, 7]}
    print(pd.DataFrame(scores, index=pd.Index(hs, name="h")).round(1))


# %% [markdown]
# ### Question 4b. Which bandwidth? (3 points)
#
# A colleague points out that the least score in the table has a gap of 0, and concludes that its bandwidth gives the best estimate of the seasonal curve. Reply, using (19.5). For what task would that bandwidth be right? What would go wrong with a gap of 100 days?

# %% [markdown]
# **Model answer.** By (19.5), a score is $\sigma^2$ plus the MSE of the curve, less twice the covariance between the prediction and the day's own noise. With no gap and a tiny $h$, nearly all the weight falls on the two adjacent days, so that covariance is large. The low score measures success in predicting the weather, and says little about the MSE. A gap of a few days removes most of the covariance, and then a bandwidth of a week or more does best. The tiny bandwidth would be right for filling in one missing day. With a gap of 100 days we would be predicting from another season, so the score would measure the bias of extrapolation, for an estimator quite unlike the one that we mean to use.
#
# **Rubric.**
#
# - 1 point: the covariance term lowers the score at small $h$ when there is no gap, so the score does not measure the curve's error.
# - 1 point: the small bandwidth suits predicting a missing day from its neighbours.
# - 1 point: a very wide gap removes the rows that carry information on the curve at that time.

# %% [markdown]
# ## Question 5. Two groups that share their men
#
# ### Question 5a. A paired standard error (3 points)
#
# Many men belong to a union in some years and not in others, so the curves for union and other years are not independent. Their difference is still a weighted sum. At a point $x$, give the union rows their Nadaraya–Watson weights, which add up to 1, and the other rows *minus* theirs. Let $e_i$ be $Y_i$ less the estimate at $x$ for row $i$'s own group. Then apply the cluster sandwich, with no correction:
#
# $$
# \text{se}^2 = \sum_g\Bigl(\sum_{i \in g}W_ie_i\Bigr)^2.
# $$


# %%
def compare(x, X, Y, member, cluster, h):
    """Return the members' curve less the others' at the number x, and its se.

    member is a Boolean array. Use the Gaussian kernel, with the same h in both groups.
    """
    # BEGIN SOLUTION
    K = np.exp(-0.5 * ((X - x) / h) ** 2)
    W1, W0 = K * member / (K @ member), K * ~member / (K @ ~member)
    e = Y - np.where(member, W1 @ Y, W0 @ Y)
    U = pd.Series((W1 - W0) * e).groupby(cluster).sum()
    return (W1 - W0) @ Y, np.sqrt(np.sum(U**2))
    # END SOLUTION


# %%
@self_check
def question_5a():
    @secret
    def right(x, X, Y, member, cluster, h):
        K = np.exp(-0.5 * ((X - x) / h) ** 2)
        options = {"groups": cluster, "use_correction": False}
        fit = sm.WLS(Y, sm.add_constant(1.0 * member), K).fit(
            "pinv", "cluster", options
        )
        return np.array([fit.params[1], fit.bse[1]])

    @secret
    def summed(x, X, Y, member, cluster, h):
        K = np.exp(-0.5 * ((X - x) / h) ** 2)
        fit = sm.WLS(Y, np.c_[member, ~member] * 1.0, K).fit(
            "pinv", "cluster", {"groups": cluster, "use_correction": False}
        )
        return [fit.params @ [1, -1], np.sqrt(fit.cov_params().sum())]

    rng = np.random.default_rng(5)
    X, Y, row = *rng.normal(size=(2, 30)), np.arange(30)
    member, cluster = row % 3 == 0, row % 7
    both = right(0.2, X, Y, member, cluster, 0.8)
    split = right(0.2, X, Y, member, 2 * cluster + member, 0.8)
    hints = {
        "Subtract the others' curve from the members'.": both * [-1, 1],
        "Add within clusters before you square.": right(0.2, X, Y, member, row, 0.8),
        "That takes the groups to be independent. Give each cluster one sum.": split,
        "The other rows' weights are negative in the standard error too.": summed(
            0.2, X, Y, member, cluster, 0.8
        ),
    }
    expect_call(compare, [0.2, X, Y, member, cluster, 0.8], both, hints)
    arguments = [-0.5, *rng.normal(size=(2, 30)), row % 2 == 0, row // 5, 1.5]
    expect_call(compare, arguments, right(*arguments))
    # BEGIN HIDDEN TESTS
    X, Y = rng.normal(size=(2, 50))
    arguments = [1.0, X, Y, rng.random(50) < 0.4, rng.integers(12, size=50), 0.6]
    expect_call(compare, arguments, right(*arguments))
    # END HIDDEN TESTS


# %%
@once_answered
def union_gap():
    X, Y, nr, union = (men[c].to_numpy() for c in ["exper", "lwage", "nr", "union"])
    for x in [2, 6, 10]:
        gap, se = compare(x, X, Y, union == 1, nr, 1.5)
        _, naive = compare(x, X, Y, union == 1, np.arange(len(men)), 1.5)
        print(
            f"{x:2} years: gap {gap:.3f}, se {se:.3f} ({naive:.3f} ignoring clusters)"
        )


# %% [markdown]
# ### Question 5b. What may we conclude? (2 points)
#
# Write two or three sentences on these results for a newspaper's economics editor. Say what they show, and whether they tell a man what he would gain by joining a union.

# %% [markdown]
# **Model answer.** Among these young men in the 1980s, union jobs paid more than other jobs at each of the three levels of experience, by margins too large to put down to chance. This compares different men, however, and those who hold union jobs may have earned more anyway. When the chapter compared each man with himself, the premium was about half as large, and even that need not be what joining would cause.
#
# **Rubric.**
#
# - 1 point: reports a positive gap, judged against the clustered standard errors.
# - 1 point: says that members may differ in other ways, which no standard error allows for.

# %% [markdown]
# ## Question 6. Designs (2 points)
#
# Which of these statements are true? There may be more than one.
#
# - **(a)** With a million rows from four villages, standard errors clustered by village are less reliable than with 400 rows from 100 villages.
# - **(b)** A survey samples the old more often than the young, and otherwise at random. A local line of income on age is consistent without weights.
# - **(c)** If two curves' 95% bands overlap everywhere, a test at the 5% level cannot reject their equality.
# - **(d)** Allowing for clusters can make a standard error smaller.
# - **(e)** Multiplying every sampling weight by 100 should leave the standard errors as they were.
#
# Give your answer as a string of letters, such as `"a, c"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "a, b, d, e"
# END SOLUTION


# %%
@self_check
def question_6():
    options = secret(
        {
            "a": True,
            "b": True,
            "c": "Compare the sum of two standard errors with that of a difference.",
            "d": True,
            "e": True,
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** Selection on $x$ alone leaves the distribution of $Y$ given $x$ as it was (b). Weights that cancel within clusters give a design effect of $1 - \rho$ (d). Four villages give the sandwich only four terms, however many rows they hold (a). The scale of sampling weights cancels from the estimate, and so from its standard error (e). Bands can overlap although the curves differ significantly, since the standard error of a difference is less than the sum of the two (c).
