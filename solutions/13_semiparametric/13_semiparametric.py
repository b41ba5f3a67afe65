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
# # Sheet 13. Semiparametric regression
#
# You will write Robinson's estimator for several regressors, win back the precision that differencing loses, find out what a coefficient means when the effect is not constant, and ask whether marriage pays. Read [chapter 13](../../notebooks/13_semiparametric.ipynb) first.
#
# Allow about 3 hours. There are 26 points.

# %%
import matplotlib.pyplot as plt
import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf

import npteach as npt
from npteach.course import TRUTH, panels, setup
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
# ## Question 1. Several linear regressors (3 points)
#
# In the model $Y = \beta^\top Z + f(X) + \varepsilon$ there are now $p$ linear regressors, the columns of an $n \times p$ matrix $Z$. Given the matrix $S$ of any linear smoother on $X$, Robinson's estimator is
#
# $$
# \hat\beta = (\tilde Z^\top\tilde Z)^{-1}\tilde Z^\top\tilde Y, \qquad \tilde Z = Z - SZ, \qquad \tilde Y = Y - SY.
# $$
#
# Write it.


# %%
def robinson(S, Z, Y):
    """Return the p coefficients. The arrays S, Z and Y are n × n, n × p and n long."""
    # BEGIN SOLUTION
    return np.linalg.lstsq(Z - S @ Z, Y - S @ Y)[0]
    # END SOLUTION


# %%
@self_check
def question_1():
    cars = npt.datasets.mtcars()
    Z, Y = cars[["wt", "qsec"]].to_numpy(), cars.mpg.to_numpy()
    S = npt.local_polynomial(cars.hp, Y, 40).weights(cars.hp)
    right = npt.partially_linear("mpg ~ wt + qsec + s(hp)", cars, bandwidth=40).params
    left, columns = Y - S @ Y, (Z - S @ Z).T
    singly = [z @ left / (z @ z) for z in columns]
    transposed = sm.OLS(Y - Y @ S, Z - S.T @ Z).fit().params
    hints = {
        "Take the residuals of Z as well as of Y.": sm.OLS(left, Z).fit().params,
        "Take the residuals of Y as well as of Z.": sm.OLS(Y, columns.T).fit().params,
        "Fit the columns together: each must hold the other fixed.": singly,
        "S is not symmetric. The fitted values are S @ Y, not Y @ S.": transposed,
    }
    expect_call(robinson, [S, Z, Y], right, hints)
    S = npt.local_polynomial(cars.disp, cars.qsec, 90).weights(cars.disp)
    fit = npt.partially_linear("qsec ~ hp + am + s(disp)", cars, bandwidth=90)
    arguments = [S, cars[["hp", "am"]].to_numpy(), cars.qsec.to_numpy()]
    expect_call(robinson, arguments, fit.params)
    # BEGIN HIDDEN TESTS
    Z = cars[["hp", "drat", "am"]].to_numpy()
    S = npt.local_polynomial(cars.wt, Y, 0.6).weights(cars.wt)
    fit = npt.partially_linear("mpg ~ hp + drat + am + s(wt)", cars, bandwidth=0.6)
    expect_call(robinson, [S, Z, Y], fit.params)
    # END HIDDEN TESTS


# %% [markdown]
# Your function takes any smoother. Here it estimates the returns to schooling and to tenure, removing experience in four ways. The last matrix replaces each value by the mean of all workers with the same experience.


# %%
@once_answered
def four_smoothers():
    workers = npt.datasets.wage1()
    X, Y = workers.exper.to_numpy(float), workers.lwage.to_numpy()
    same = X[:, None] == X
    smoothers = {
        "straight line": npt.smoothing_spline(X, Y, df=2).weights(X),
        "spline, 6 df": npt.smoothing_spline(X, Y, df=6).weights(X),
        "local line, h = 2": npt.local_polynomial(X, Y, 2).weights(X),
        "group means": same / same.sum(axis=1, keepdims=True),
    }
    for name, S in smoothers.items():
        educ, tenure = robinson(S, workers[["educ", "tenure"]].to_numpy(float), Y)
        print(f"{name:18} schooling {educ:.3f}, tenure {tenure:.3f}")


# %% [markdown]
# **Explanation.** `S @ Z` smooths every column at once, and no constant is needed, because the smoother has removed it. The three flexible smoothers spend from 6 to 51 degrees of freedom and give much the same coefficients. Only the straight line, which is too stiff, stands apart.

# %% [markdown]
# ## Question 2. The sandwich (2 points)
#
# With $p$ regressors, (13.10) becomes a covariance matrix, which shows where the name comes from:
#
# $$
# (\tilde Z^\top\tilde Z)^{-1}\Bigl(\sum_{i=1}^n e_i^2\,\tilde Z_i\tilde Z_i^\top\Bigr)(\tilde Z^\top\tilde Z)^{-1}.
# $$
#
# Here $\tilde Z_i$ is row $i$ of $\tilde Z$, written as a column, and $e_i$ is its residual. Write a function for the robust standard errors, with no correction for leverage.


# %%
def robust_se(Z_tilde, e):
    """Return the p standard errors, from the n × p array Z_tilde and n residuals e."""
    # BEGIN SOLUTION
    bread = np.linalg.inv(Z_tilde.T @ Z_tilde)
    filling = (Z_tilde.T * e**2) @ Z_tilde
    return np.sqrt(np.diag(bread @ filling @ bread))
    # END SOLUTION


# %%
@self_check
def question_2():
    cars = npt.datasets.mtcars()
    cars = cars - cars.mean()
    Z = cars[["wt", "hp"]].to_numpy()
    fit = sm.OLS(cars.mpg.to_numpy(), Z).fit()
    singly = np.sqrt(fit.resid**2 @ Z**2) / np.sum(Z**2, axis=0)
    hints = {
        "Those are variances. Take their square roots.": fit.HC0_se**2,
        "Those are classical. Give each row its own squared residual.": fit.bse,
        "That treats each column alone. Invert the whole matrix.": singly,
        "Leave out the correction for leverage.": fit.HC3_se,
    }
    expect_call(robust_se, [Z, fit.resid], fit.HC0_se, hints)
    Z = cars[["qsec", "am", "cyl"]].to_numpy()
    fit = sm.OLS(cars.wt.to_numpy(), Z).fit()
    expect_call(robust_se, [Z, fit.resid], fit.HC0_se)
    # BEGIN HIDDEN TESTS
    Z = cars[["disp", "drat", "mpg"]].to_numpy()
    fit = sm.OLS(cars.qsec.to_numpy(), Z).fit()
    expect_call(robust_se, [Z, fit.resid], fit.HC0_se)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** The error in $\hat\beta$ is about $(\tilde Z^\top\tilde Z)^{-1}\sum_i\tilde Z_i\varepsilon_i$. The filling estimates the variance of that sum, and the bread is the matrix that multiplies it. If every $e_i^2$ were the same $\sigma^2$, the filling would cancel one slice and leave the classical $\sigma^2(\tilde Z^\top\tilde Z)^{-1}$.

# %% [markdown]
# ## Question 3. Better differences
#
# The chapter compared each observation with one neighbour, at the price of 1.5 times the variance. With more neighbours we can do better. Sort by $X$, choose weights $d_0, \dots, d_m$ with $\sum_j d_j = 0$ and $\sum_j d_j^2 = 1$, and form the **differences of order** $m$,
#
# $$
# DY_i = \sum_{j=0}^m d_jY_{i+j}, \qquad i = 1, \dots, n - m,
# $$
#
# and likewise $DZ_i$. The weights sum to zero, so $f$ still nearly cancels. The estimate is $\hat\beta = \sum_i DZ_i\,DY_i/\sum_i(DZ_i)^2$.
#
# ### Question 3a. The estimator (3 points)


# %%
def differencing(X, Z, Y, d):
    """Return the estimate of beta, a number. All four arguments are 1-D arrays.

    X has no ties, and is not sorted.
    """
    # BEGIN SOLUTION
    order = np.argsort(X)
    DZ, DY = np.correlate(Z[order], d, "valid"), np.correlate(Y[order], d, "valid")
    return DZ @ DY / (DZ @ DZ)
    # END SOLUTION


# %%
@self_check
def question_3a():
    X = np.array([0.7, 0.1, 0.4, 0.9, 0.2, 0.6, 0.3])
    Z, Y = np.array([[2.0, 1, 0, 5, 3, 1, 4], [6.0, 1, 2, 9, 5, 3, 4]])
    data, d = {"X": X, "Z": Z, "Y": Y}, np.array([1, -1]) / np.sqrt(2)
    right = npt.partially_linear("Y ~ Z + s(X, df=1)", data, "differencing").params
    unsorted = np.diff(Z) @ np.diff(Y) / np.sum(np.diff(Z) ** 2)
    hints = {"Sort the rows by X before you take differences.": unsorted}
    expect_call(differencing, [X, Z, Y, d], right, hints)

    d = np.array([3, -2, -1]) / np.sqrt(14)
    hints = {
        "Your weights run backwards, as those of `np.convolve` do.": 0.916350,
        "That is a first difference. Use all the weights in d.": right,
    }
    expect_call(differencing, [X, Z, Y, d], 1.044843, hints, rtol=1e-4)
    X, Z, Y = np.array([[5.0, 2, 8, 1, 4], [1.0, 3, 0, 2, 6], [4.0, 1, 7, 0, 9]])
    expect_call(differencing, [X, Z, Y, d], secret(1.08442), rtol=1e-4)
    # BEGIN HIDDEN TESTS
    X, Z, Y = np.random.default_rng(3).normal(size=(3, 40))
    d = np.array([3, -1, 0, -1, -1]) / np.sqrt(12)
    D = sum(w * np.eye(36, 40, j) for j, w in enumerate(d))[:, X.argsort().argsort()]
    expect_call(differencing, [X, Z, Y, d], sm.OLS(D @ Y, D @ Z).fit().params)
    # END HIDDEN TESTS


# %% [markdown]
# Here is your estimator on 2,000 samples with $\beta = 1$ and $\sigma = \sigma_V$, where Robinson's estimator has $n$ times its variance near 1. The second set of weights is the obvious one, a difference of differences.


# %%
@once_answered
def three_sets_of_weights():
    rng = np.random.default_rng(13)
    X = rng.uniform(size=(2000, 400))
    Z = np.sin(3 * X) + rng.normal(size=X.shape)
    Y = Z + np.cos(6 * X) + rng.normal(size=X.shape)
    for weights in ([1, -1], [1, -2, 1], [0.809, -0.5, -0.309]):
        d = np.divide(weights, np.linalg.norm(weights))
        betas = [differencing(*sample, d) for sample in zip(X, Z, Y)]
        print(f"{weights!s:22} n × variance = {400 * np.var(betas):.2f}")


# %% [markdown]
# **Explanation.** One ordering must be applied to $Z$ and $Y$ alike, so that rows stay together. `np.correlate` slides the weights along as they stand, whereas `np.convolve` reverses them first. More neighbours can help or harm: the obvious weights are worse than a first difference, and the odd-looking ones are better.

# %% [markdown]
# ### Question 3b. The best weights (3 points)
#
# Let $c_k = \sum_j d_jd_{j+k}$, for $k = 1, \dots, m$. Assume, as in the chapter, that the $V_i$ and $\varepsilon_i$ are all independent, and ignore $a$, $f$ and the ends of the sample. Then the numerator of $\hat\beta - \beta$ is
#
# $$
# \sum_i DV_i\,D\varepsilon_i = \sum_i\varepsilon_i\Bigl\{V_i + \sum_{k=1}^m c_k(V_{i-k} + V_{i+k})\Bigr\}.
# $$
#
# 1. Deduce that $\operatorname{Var}\hat\beta \approx \bigl(1 + 2\sum_k c_k^2\bigr)\,\sigma^2/(n\sigma_V^2)$.
# 2. By squaring $\sum_j d_j$, show that $\sum_k c_k = -\tfrac12$. Hence show that the factor in brackets is at least $1 + 1/(2m)$.
# 3. Compute the factor for the two sets of three weights in the simulation, each scaled so that its squares sum to 1.

# %% [markdown]
# **Model answer.**
#
# 1. The $\varepsilon_i$ have mean 0 and are independent of each other and of the $V_i$, so the terms are uncorrelated and their variances add. The braces hold independent $V$s, one with the coefficient 1 and two with each $c_k$, so each term has variance $\sigma^2\sigma_V^2(1 + 2\sum_k c_k^2)$. Each $DV_i$ has variance $\sigma_V^2\sum_j d_j^2 = \sigma_V^2$, so the denominator is about $n\sigma_V^2$. Divide the $n$ variances by its square.
# 2. We have $0 = (\sum_j d_j)^2 = \sum_j d_j^2 + 2\sum_k c_k = 1 + 2\sum_k c_k$. Among $m$ numbers with a given sum, the sum of squares is least when they are equal, here to $-1/(2m)$. So $1 + 2\sum_k c_k^2 \ge 1 + 2m/(4m^2) = 1 + 1/(2m)$.
# 3. For $(1, -2, 1)/\sqrt6$, $c_1 = -4/6$ and $c_2 = 1/6$, which give $1 + 34/36 = 1.94$. For $(0.809, -0.5, -0.309)$, $c_1 = c_2 = -0.25$, which give 1.25, the least possible at $m = 2$. Both are close to the simulation.
#
# **Rubric.**
#
# - 1 point: the variance of the numerator, with independence as its reason, and the limit of the denominator.
# - 1 point: the sum of the $c_k$, and the bound from making them equal.
# - 1 point: 1.94 and 1.25, with the first set scaled so that its squares sum to 1.

# %% [markdown]
# ## Question 4. When the effect is not constant
#
# A training scheme may do more for some people than for others. Let $Z$ be 1 for those who take it and 0 for the rest, with $\operatorname{E}[Z \mid X] = a(X)$, and suppose that the truth is
#
# $$
# Y = b(X)\,Z + f(X) + \varepsilon, \qquad \operatorname{E}[\varepsilon \mid X, Z] = 0.
# $$
#
# We fit a partially linear model all the same. In a large sample, Robinson's estimator tends to $\beta^* = \operatorname{E}\bigl[V\{Y - \operatorname{E}[Y \mid X]\}\bigr]/\operatorname{E}V^2$, where $V = Z - a(X)$.
#
# ### Question 4a. What does it estimate? (3 points)
#
# Show, with a reason for each step, that
#
# $$
# \beta^* = \frac{\operatorname{E}[w(X)\,b(X)]}{\operatorname{E}w(X)}, \qquad w(x) = a(x)\{1 - a(x)\}.
# $$
#
# Whose effects count most in this average, whose do not count at all, and why is that natural?

# %% [markdown]
# **Model answer.** Given $X$, both $b(X)$ and $f(X)$ are constants and the noise has mean 0, so $\operatorname{E}[Y \mid X] = b(X)a(X) + f(X)$. Subtracting leaves $Y - \operatorname{E}[Y \mid X] = b(X)V + \varepsilon$. Multiply by $V$ and take expectations. Since $V$ is a function of $X$ and $Z$, $\operatorname{E}[V\varepsilon] = \operatorname{E}\bigl[V\operatorname{E}[\varepsilon \mid X, Z]\bigr] = 0$. Conditioning on $X$ first, the numerator is therefore $\operatorname{E}\bigl[b(X)\operatorname{E}[V^2 \mid X]\bigr]$, and the denominator is $\operatorname{E}\bigl[\operatorname{E}[V^2 \mid X]\bigr]$. Finally $\operatorname{E}[V^2 \mid X] = \operatorname{Var}[Z \mid X] = a(X)\{1 - a(X)\}$, the variance of a variable that is 1 with probability $a(X)$ and otherwise 0.
#
# The weight is greatest where half the people take the scheme, and zero where everybody does or nobody does. The estimator learns by comparing takers with others at the same $X$, and there it has nobody to compare.
#
# **Rubric.**
#
# - 1 point: $Y - \operatorname{E}[Y \mid X] = b(X)V + \varepsilon$.
# - 1 point: removes $V\varepsilon$, conditions on $X$, and uses the variance of a binary variable.
# - 1 point: the weight peaks at $a = \tfrac12$ and vanishes at 0 and 1, where there is no comparison.

# %% [markdown]
# ### Question 4b. Three averages (2 points)
#
# Let $X$ be uniform on $[0, 1]$, $b(x) = x$ and $a(x) = x^4$, so that those with most to gain are much the likeliest to take part. By hand or by numerical integration, find three numbers, to within 1%.
#
# - `everybody`: the mean of $b(X)$ over all people.
# - `takers`: the mean of $b(X)$ over the people with $Z = 1$.
# - `limit`: $\beta^*$.

# %%
# BEGIN SOLUTION: everybody, takers, limit
everybody = 1 / 2
takers = (1 / 6) / (1 / 5)
limit = (1 / 6 - 1 / 10) / (1 / 5 - 1 / 9)
# END SOLUTION


# %%
@self_check
def question_4b():
    right = secret([0.5, 0.8333, 0.75, 0.16667, 0.06667])
    hints = {"Divide by the share of people who take part.": right[3]}
    expect("everybody", everybody, right[0], rtol=0.01)
    expect("takers", takers, right[1], hints, rtol=0.01)
    hints = {
        "Divide by the mean of the weights.": right[4],
        "The weight is a(1 − a), and not a.": right[1],
    }
    expect("limit", limit, right[2], hints, rtol=0.01)
    # BEGIN HIDDEN TESTS
    x = np.linspace(0, 1, 10_001)
    right = [np.average(x, weights=w) for w in (x**0, x**4, x**4 * (1 - x**4))]
    expect(
        "the three averages", np.hstack([everybody, takers, limit]), right, rtol=0.01
    )
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Each is a weighted mean of $x$, with the weights 1, $x^4$ and $x^4 - x^8$, and $\int_0^1 x^k\,dx = 1/(k + 1)$. Robinson's estimator answers neither "what would the scheme do for everybody?" nor "what did it do for those who took it?". The simulation below agrees, with an interval that excludes both.

# %%
# EXPLANATION
rng = np.random.default_rng(13)
x = rng.uniform(size=100_000)
z = 1.0 * (rng.uniform(size=x.size) < x**4)
scheme = {"x": x, "z": z, "y": x * z + np.sin(3 * x) + rng.normal(0, 0.3, x.size)}
npt.partially_linear("y ~ z + s(x)", scheme).conf_int().round(2)

# %% [markdown]
# ## Question 5. Does marriage pay?
#
# Married men earn more than single men. They are also older, and both marriage and pay rise quickly in the first years of work and then level off or fall.

# %%
workers = npt.datasets.wage1()
workers["wed"] = (workers.married == "Married").astype(float)
men, women = workers[workers.female == "Male"], workers[workers.female == "Female"]

labels = {"wed": "share married", "lwage": "mean log wage"}
for ax, name in zip(panels(2, share="x"), labels):
    for sex, group in {"men": men, "women": women}.items():
        npt.smoothing_spline(group.exper, group[name], df=5).plot(ax, label=sex)
    ax.set(xlabel="experience (years)", ylabel=labels[name])
ax.legend()
plt.show()

# %% [markdown]
# ### Question 5a. The premium (3 points)
#
# The *premium* is the coefficient of `wed` in a model for `lwage` that also has a linear term in `educ`, and holds `exper` fixed. Find four numbers.
#
# - `men_linear`: the premium among `men`, by least squares with a straight line in experience.
# - `men_smooth` and `women_smooth`: the premium in each group, with any smooth curve in experience. Use `npt.partially_linear` with its defaults.
# - `z_score`: `men_smooth` less `women_smooth`, divided by the robust standard error of that difference. The two groups are independent samples.

# %%
# BEGIN SOLUTION: men_linear, men_smooth, women_smooth, z_score
men_linear = smf.ols("lwage ~ wed + educ + exper", men).fit().params["wed"]
his, hers = (
    npt.partially_linear("lwage ~ wed + educ + s(exper)", g) for g in (men, women)
)
men_smooth, women_smooth = his.params["wed"], hers.params["wed"]
z_score = (men_smooth - women_smooth) / np.hypot(his.bse["wed"], hers.bse["wed"])

print(f"men, line    {men_linear:+.3f}")
print(f"men, curve   {men_smooth:+.3f} (se {his.bse['wed']:.3f})")
print(f"women, curve {women_smooth:+.3f} (se {hers.bse['wed']:.3f}); z = {z_score:.2f}")
# END SOLUTION


# %%
@self_check
def question_5a():
    @secret
    def reference(data):
        data = data.assign(wed=1.0 * (data.married == "Married"))
        groups = [data[data.female == sex] for sex in ("Male", "Female")]
        fits = [
            npt.partially_linear("lwage ~ wed + educ + s(exper)", g) for g in groups
        ]
        slopes, se = np.array([(f.params["wed"], f.bse["wed"]) for f in fits]).T
        gap = slopes[0] - slopes[1]
        return *slopes, gap / np.linalg.norm(se), gap / se.sum()

    line, (his, hers, z, added) = secret(0.2867), reference(npt.datasets.wage1())
    expect("men_linear", men_linear, line, atol=0.002)
    hints = {"Experience needs a curve, s(exper).": line}
    expect("men_smooth", men_smooth, his, hints, atol=0.002)
    expect("women_smooth", women_smooth, hers, atol=0.002)
    hints = {"Variances add, and standard errors do not.": added}
    expect("z_score", z_score, z, hints, atol=0.03)


# %% [markdown]
# **Explanation.** Fitting the groups separately lets each have its own curve, which the figure shows that they need. The variance of a difference between independent estimates is the sum of their variances.

# %% [markdown]
# ### Question 5b. The headline (3 points)
#
# A newspaper takes `men_linear`, and writes "Getting married raises a man's pay by a third". Write a paragraph for its editor. Use the figure to explain why your two estimates for men differ, and in that direction. Say what the data do support, for men and for women, and what no choice of smoother could settle.

# %% [markdown]
# **Model answer.** The third is $e^{0.29} - 1$, from a model in which pay rises with experience along a straight line. In fact pay and the share married both climb early and then bend over. A line leaves a similar bend in each, so marriage takes the credit for the first years of experience. With a curve the premium for men falls to 0.18, or about 20%, and its 95% interval runs from 0.06 to 0.31. For women it is −0.10, with an interval that includes zero, and the difference between the sexes is too large for chance ($z = 3.2$). So married men did earn more than single men with the same schooling and experience. It does not follow that marrying *raises* pay. Men who earn more may be likelier to marry, or the same qualities may attract employers and spouses. Smoothing protects us from the wrong form for experience, and from neither of those.
#
# **Rubric.**
#
# - 1 point: both curves are concave, so a line leaves a bend in each, and marriage takes the credit for early experience.
# - 1 point: gives the smooth estimates with their uncertainty, and compares the sexes by `z_score`.
# - 1 point: says that the premium need not be causal, and names an omitted variable or reverse causation.

# %% [markdown]
# ## Question 6. An index with no search
#
# Suppose that $Y = g(\beta^\top X) + \varepsilon$, and that we ignore the link and fit a linear regression. That sounds hopeless, but we want only the *direction* of $\beta$.
#
# ### Question 6a. The direction of least squares (2 points)
#
# Regress $Y$ on a constant and the columns of $X$, and turn the result into a direction.


# %%
def linear_direction(X, Y):
    """Return the d slopes, scaled to length 1 and signed so that the first is positive.

    X is an n × d array with no column of ones, and Y an array of length n.
    """
    # BEGIN SOLUTION
    slopes = np.linalg.lstsq(X - X.mean(axis=0), Y)[0]
    return np.sign(slopes[0]) * slopes / np.linalg.norm(slopes)
    # END SOLUTION


# %%
@self_check
def question_6a():
    X = np.array([[1.0, 0], [2, 3], [4, 1], [5, 5], [7, 2]])
    Y = 10 - X @ [3, -4]
    origin = sm.OLS(Y, X).fit().params
    origin *= np.sign(origin[0]) / np.hypot(*origin)
    hints = {
        "Scale the slopes to length 1.": [3, -4],
        "Change the sign, so that the first entry is positive.": [-0.6, 0.8],
        "The regression needs a constant.": origin,
        "Find the length after you have dropped the constant.": [
            3 / 125**0.5,
            -4 / 125**0.5,
        ],
    }
    expect_call(linear_direction, [X, Y], [0.6, -0.8], hints)
    X = np.array([[0.0, 1], [3, 1], [1, 4], [6, 2]])
    expect_call(linear_direction, [X, 2 + X @ [5, 12]], [5 / 13, 12 / 13])
    # BEGIN HIDDEN TESTS
    X = np.random.default_rng(6).exponential(size=(30, 3))
    expect_call(linear_direction, [X, 5 + X @ [2, -1, 2]], np.array([2, -1, 2]) / 3)
    # END HIDDEN TESTS


# %% [markdown]
# **Explanation.** Centring the columns does the work of a constant. The constant, the length and the sign are the three things that an unknown link absorbs, so we discard exactly those.

# %% [markdown]
# The true direction below is $(0.8, 0.6)$, at 37° to the first axis. Each point is the angle found in one sample of 1,000. The first regressor is always standard normal, and the second is independent of it, with mean 0 and variance 1.


# %%
@once_answered
def three_worlds():
    rng = np.random.default_rng(13)
    worlds = {
        "normal, g(u) = u³": (rng.standard_normal, 3),
        "skewed, g(u) = u³": (lambda n: rng.exponential(size=n) - 1, 3),
        "normal, g(u) = u²": (rng.standard_normal, 2),
    }
    angles = np.empty((3, 12, 2))
    for found, (second, power) in zip(angles, worlds.values()):
        for row in found:
            X = np.c_[rng.normal(size=1000), second(1000)]
            Y = (X @ [0.8, 0.6]) ** power + rng.normal(size=1000)
            fit = npt.single_index("y ~ a + b", {"y": Y, "a": X[:, 0], "b": X[:, 1]})
            row[:] = [b[1] / b[0] for b in (linear_direction(X, Y), [*fit.params])]
    for ax, found in zip(panels(worlds), np.degrees(np.arctan(angles))):
        ax.plot(range(1, 13), found, "o", label=["least squares", "single index"])
        ax.axhline(np.degrees(np.arctan(0.75)), **TRUTH)
        ax.set(xlabel="sample", ylabel="angle (degrees)", ylim=(-95, 95))
        ax.set_xticks([1, 4, 8, 12])
    ax.figure.axes[0].legend(loc="lower left")
    plt.show()


# %% [markdown]
# ### Question 6b. When does it work? (2 points)
#
# For independent standard normal regressors, integration by parts gives $\operatorname{Cov}(X, Y) = \operatorname{E}[g'(\beta^\top X)]\,\beta$, where $g'$ is the slope of $g$. Use that and the figure to decide which of these statements are true. There may be more than one.
#
# - **(a)** With such regressors, least squares finds the direction in a large sample, whatever the link.
# - **(b)** In the middle panel, a much larger sample would bring least squares to the dashed line.
# - **(c)** With such regressors, a smooth and strictly increasing link is enough for least squares to find the direction.
# - **(d)** In the last panel, both least-squares slopes tend to zero, so their ratio is noise.
# - **(e)** In the last panel, the direction is not identified.
#
# Give your answer as a string of letters, such as `"a, e"`.

# %%
# BEGIN SOLUTION: true_statements
true_statements = "c, d"
# END SOLUTION


# %%
@self_check
def question_6b():
    options = secret(
        {
            "a": "What is the mean slope of the link in the last panel?",
            "b": "Are those points scattered about the line, or about another level?",
            "c": True,
            "d": True,
            "e": "Does the other method find it?",
        }
    )
    expect_choice(true_statements, options)


# %% [markdown]
# **Explanation.** These regressors have the identity as their covariance matrix, so the slopes tend to $\operatorname{Cov}(X, Y)$, which is $\beta$ times the link's mean slope. An increasing link makes that mean positive (c). A parabola centred on the data makes it zero (d), so (a) is false, although the single-index fit shows that the direction is identified (e). The formula for the covariance needs normal regressors. With a skewed one, least squares gives too much weight to the regressor whose long tail reaches the steep part of the link, and that is a bias (b). So least squares makes a good start for the search, but no substitute for it.
