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
# # 16. Binary and count responses
#
# Who goes out to work? Of 753 married American women surveyed in 1975, 428 were in the labour force. We want the probability that a woman works, given her age, schooling, experience, children and the rest of her family's income, without guessing how each of these acts.
#
# By the end you will be able to
#
# - smooth a probability or a rate, by local or by penalised likelihood;
# - derive iteratively reweighted least squares, and write it in a few lines;
# - read a generalised additive model, and report its average marginal effects;
# - judge predicted probabilities, and turn them into decisions;
# - recognise overdispersion and separation, and deal with each.
#
# You need the local line and the smoothing spline from [chapter 10](10_local_polynomials_and_splines.ipynb), additive models from [chapter 11](11_additive_models.ipynb), robust standard errors from [chapter 13](13_semiparametric.ipynb) and bands from [chapter 14](14_uncertainty.ipynb). You should have met maximum likelihood and Newton's method, but need not know logistic regression. Allow about two and a half hours, and two more for the problems.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import interpolate, stats
from scipy.special import expit, logit, xlogy

import npteach as npt
from npteach.course import DATA, TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(16)

# %% [markdown]
# The response `inlf` is 1 for a woman in the labour force and 0 otherwise. The mean of such a **binary response** is a probability: $m(x) = \operatorname{E}[Y \mid X = x] = P(Y = 1 \mid X = x)$. So this is a regression problem, and we can try chapter 11's additive model as it stands. Here `nwifeinc` is the family's other income in thousands of dollars, and `kidslt6` and `kidsge6` count children under six and from six to eighteen.

# %%
women = npt.datasets.mroz()
squares = npt.additive(
    "inlf ~ s(nwifeinc) + s(exper) + s(age) + s(educ) + kidslt6 + kidsge6", women
)
p = np.asarray(squares.fitted)
print(f"from {p.min():.2f} to {p.max():.2f}; {np.sum((p < 0) | (p > 1))} impossible")

# %% jupyter={"source_hidden": true}
# Draw the fitted probabilities, and mark the impossible ones.
impossible = (p < 0) | (p > 1)
assert 25 <= impossible.sum() <= 35 and p.min() < -0.3 and p.max() > 1.1
ax = plt.gca()
groups, labels = [p[~impossible], p[impossible]], ["from 0 to 1", "impossible"]
ax.hist(groups, np.linspace(-0.4, 1.2, 33), stacked=True, label=labels)
ax.set(xlabel="probability of working, fitted by least squares", ylabel="women")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 16.1.** An additive model fitted by least squares gives some women a probability below 0 or above 1.
#
# More flexible curves cannot cure this, because the fault lies in adding them. If a young child always lowers the probability by the same amount, it takes below zero anyone who was unlikely to work already. Effects must shrink near 0 and 1. Least squares also ignores something that we know: a binary response has variance $m(1 - m)$, so some rows are much noisier than others.
#
# ## A link and a likelihood
#
# We mend the first fault by modelling a transformation of the mean that can take any value. The odds $m/(1 - m)$ run from 0 to infinity, and their logarithm, the **log odds** or **logit**, covers the whole line:
#
# $$
# \eta(x) = \log\frac{m(x)}{1 - m(x)}, \qquad m(x) = \frac{1}{1 + e^{-\eta(x)}}. \tag{16.1}
# $$
#
# A transformation used in this way is a **link function**, and $\eta$ is the **linear predictor**, a name that it keeps even when it is curved. SciPy calls the two directions `logit` and `expit`. We transform the mean and never the data, whose logits would all be infinite. (Chapter 13 gave the name of link to the map from the index to the mean, which here is the inverse link.)
#
# Maximum likelihood mends the second fault. A row with mean $\mu$ has probability $\mu^Y(1 - \mu)^{1 - Y}$, whose logarithm is $Y\log\{\mu/(1 - \mu)\} + \log(1 - \mu)$. In terms of $\eta$, the log-likelihood is
#
# $$
# \ell(Y, \eta) = Y\eta - b(\eta), \tag{16.2}
# $$
#
# with $b(\eta) = \log(1 + e^\eta)$. Other **families** of distributions have the same form, apart from terms that are free of $\eta$.
#
# | Family | Response | Link, $\eta$ | $b(\eta)$ | Variance, $V(\mu)$ |
# |---|---|---|---|---|
# | Gaussian, with variance 1 | any number | $\mu$ | $\eta^2/2$ | $1$ |
# | binomial | 0 or 1 | $\log\{\mu/(1 - \mu)\}$ | $\log(1 + e^\eta)$ | $\mu(1 - \mu)$ |
# | Poisson | a count | $\log\mu$ | $e^\eta$ | $\mu$ |
#
# In each row, differentiating $b$ once gives the mean $\mu$, and twice gives the variance. Therefore
#
# $$
# \frac{\partial\ell}{\partial\eta} = Y - \mu, \qquad
# \frac{\partial^2\ell}{\partial\eta^2} = -\frac{d\mu}{d\eta} = -V(\mu). \tag{16.3}
# $$
#
# The slope, called the **score**, is just the residual. The curvature is negative, so the log-likelihood is concave and has no false summits. If $\eta$ is linear in the regressors we have a **generalised linear model**, and its binomial case is **logistic regression**, or the logit model.
#
# ## Iteratively reweighted least squares
#
# The maximum has no closed form, so we use Newton's method. Start with one parameter, a constant $\eta$. By (16.3), a step takes it to $\eta + \sum_i(Y_i - \mu)/\{nV(\mu)\}$, which is the mean of the numbers $\eta + (Y_i - \mu)/V(\mu)$. With regressors, that mean becomes a weighted regression.
#
# > **Proposition 16.1 (Newton's step is least squares).** Let $\eta = B\theta$, where the matrix $B$ has independent columns, and let $\ell$ have the form (16.2). At the current $\theta$, define the **working weights** and the **working response**
# >
# > $$
# > w_i = V(\mu_i), \qquad Z_i = \eta_i + \frac{Y_i - \mu_i}{V(\mu_i)}, \tag{16.4}
# > $$
# >
# > and let $W$ be the diagonal matrix of the $w_i$. One step of Newton's method on $\sum_i\ell(Y_i, \eta_i)$ moves $\theta$ to $(B^\top WB)^{-1}B^\top WZ$.
#
# *Proof.* By (16.3) and the chain rule, the gradient is $B^\top(Y - \mu)$ and the matrix of second derivatives is $-B^\top WB$. Newton's step therefore leads to
#
# $$
# \theta + (B^\top WB)^{-1}B^\top(Y - \mu)
# = (B^\top WB)^{-1}B^\top\{WB\theta + Y - \mu\},
# $$
#
# and the vector in braces is $WZ$. ∎
#
# Think of $Z_i$ as the observation carried to the link's scale along a tangent. At the true $\theta$ its variance is $1/w_i$, so the weights are the inverse variances that least squares calls for. Since they depend on the fit, we must repeat the step, which gives **iteratively reweighted least squares**, or IRLS. Our version has two more arguments, which the next two sections will use.


# %%
def irls(B, Y, K=1.0, penalty=0.0):
    """The coefficients of a logit, with row weights K and a penalty matrix."""
    theta = np.zeros(B.shape[1])
    for _ in range(50):
        mu = expit(B @ theta)
        w = mu * (1 - mu)
        wZ = w * (B @ theta) + Y - mu  # The product w·Z, in case w is tiny.
        old = theta
        theta = np.linalg.solve((B.T * K * w) @ B + penalty, B.T @ (K * wZ))
        if np.abs(theta - old).max() < 1e-8:
            return theta
    raise ArithmeticError("IRLS did not converge.")


# %% [markdown]
# The usual textbook model for these data is linear in everything but experience, which also enters as a square.

# %%
USUAL = "inlf ~ nwifeinc + educ + exper + I(exper**2) + age + kidslt6 + kidsge6"
usual = smf.glm(USUAL, women, family=sm.families.Binomial()).fit()
Y = women.inlf.to_numpy()
pd.DataFrame({"ours": irls(usual.model.exog, Y), "statsmodels": usual.params}).round(5)

# %% [markdown]
# A coefficient is a change in log odds. Each young child multiplies the odds of working by $e^{-1.44} = 0.24$.
#
# The place of the residual sum of squares is taken by the **deviance**, twice the amount by which the log-likelihood falls short of that of a perfect fit, $\mu_i = Y_i$. A perfect fit to binary data has likelihood 1, so
#
# $$
# D = -2\sum_{i=1}^n\{Y_i\log\mu_i + (1 - Y_i)\log(1 - \mu_i)\}. \tag{16.5}
# $$
#
# For the Gaussian family the same definition gives $\sum_i(Y_i - \mu_i)^2$.


# %%
def deviances(Y, mu):
    """Each row's contribution to the deviance."""
    return -2 * np.log(np.where(Y == 1, mu, 1 - mu))


print(f"a constant:      {deviances(Y, Y.mean()).sum():.2f}")
print(f"the usual logit: {deviances(Y, usual.mu).sum():.2f}")

# %% jupyter={"source_hidden": true}
# Check our logit and the package's against statsmodels and R.
FROM_R = [-0.0213452, 0.2211704, 0.2058695, -0.0031541, -0.0880244, -1.4433541]
assert np.allclose(irls(usual.model.exog, Y)[1:], [*FROM_R, 0.0601122], atol=1e-6)
packaged = npt.additive(USUAL, women, family="binomial")
assert np.allclose(packaged.params, usual.params, atol=1e-5)
assert np.allclose([packaged.deviance, usual.deviance], deviances(Y, usual.mu).sum())

# %% [markdown]
# But who says that experience acts through a parabola? We had two ways to free a regression from its form, a window and a penalty. Both carry over, with the deviance in place of the squares. We try them first on experience alone.
#
# ## Local likelihood
#
# Chapter 10 fitted a line by least squares, weighting each row by its nearness to $x$. The **local likelihood** estimator fits a line to the log odds, with the same weights. It maximises
#
# $$
# \sum_{i=1}^n K_h(X_i - x)\;\ell\bigl(Y_i,\ \beta_0 + \beta_1(X_i - x)\bigr), \tag{16.6}
# $$
#
# and takes $\hat\eta(x) = \hat\beta_0$. The kernel multiplies each row's score and curvature alike, so it simply multiplies the working weights.


# %%
def local_logit(x, X, Y, h):
    """The estimated log odds at the point x."""
    B = np.column_stack([np.ones(len(X)), X - x])
    return irls(B, Y, K=np.exp(-0.5 * ((X - x) / h) ** 2))[0]


X = women.exper.to_numpy(float)
for x in [0, 10, 20, 30]:
    print(f"{x:2} years: probability {expit(local_logit(x, X, Y, h=5)):.2f}")

# %% [markdown]
# The slider shows the estimate on both scales. Before you move it, predict: what curve remains when $h$ is very large? And where will a small $h$ do most damage to the log odds?

# %% jupyter={"source_hidden": true}
# Check against a weighted logit in statsmodels, and draw both scales.
EXPERIENCE, WORKING = "years of experience", "probability of working"
near = stats.norm.pdf(X, 10, 5)
weighted = sm.GLM(Y, sm.add_constant(X - 10), sm.families.Binomial(), var_weights=near)
assert np.isclose(local_logit(10, X, Y, 5), weighted.fit().params[0])
by_year = women.groupby("exper").inlf.agg(["mean", "size"])
years = np.linspace(0, 35, 71)
heaped = smf.logit(USUAL + " + I(exper % 5 == 0)", women[X > 0]).fit(disp=0)
assert heaped.tvalues.filter(like="%").item() < -4


def shares(ax):
    ax.scatter(by_year.index, by_year["mean"], 1.5 * by_year["size"], DATA, alpha=0.6)
    ax.set(xlabel=EXPERIENCE, ylabel=WORKING, ylim=(-0.03, 1.03))


def draw_local(h=4.0):
    eta = np.array([local_logit(x, X, Y, h) for x in years])
    left, right = panels([f"Local logit, h = {h:.1f}", "Its log odds"], share="x")
    left.plot(years, expit(eta))
    shares(left)
    right.plot(years, eta)
    right.set(xlabel=EXPERIENCE, ylabel="log odds", xlim=(-1, 36), ylim=(-2.5, 4))


explore(draw_local, h=np.geomspace(1, 32, 11))

# %% [markdown]
# **Figure 16.2.** A local logit of working on experience. Each dot is the share who work among women with that experience, and its area shows their number. The log odds rise steeply for a dozen years, and then more slowly. The dots at multiples of five lie low, because women who do not work more often give a round number.
#
# <details><summary>Answer</summary>
#
# A very large $h$ gives the ordinary logit, which is straight on the right and bent on the left. A small $h$ does most damage beyond 20 years. Few women have so much experience, and most of them work, so a narrow window holds very few who do not.
#
# </details>
#
# To find the error, treat the last step of IRLS as a local line fitted to $Z$, which has mean near $\eta(X_i)$ and variance near $1/V$. Put these in place of $m$ and $\sigma^2$ in the local line's bias and variance, (10.5). The argument is heuristic, since $Z$ depends on the fit, but its result is right, and we quote it.
#
# > **Theorem 16.2 (Local likelihood).** Let the rows be independent, with $Y$ binomial or Poisson given $X$. Let $x$ be an interior point, near which $\eta''$ and the density $f$ of $X$ are continuous, with $f(x) > 0$. Let $K$ be a symmetric density with bounded support. If $nh \to \infty$ and $nh^5$ stays bounded, $\hat\eta(x) - \eta(x)$ is asymptotically normal, with mean and variance
# >
# > $$
# > \tfrac12h^2\kappa_2\,\eta''(x) \qquad\text{and}\qquad
# > \frac{\kappa_1}{nhf(x)\,V\{m(x)\}}. \tag{16.7}
# > $$
#
# So the best $h$ is again of order $n^{-1/5}$. The bias now comes from curvature in the log odds, and vanishes where the ordinary logit is right. For a rare event $V \approx m$, so that precision depends on the number of *events* in the window. We test the formulas with uniform $X$ and $\eta(x) = -1 - 3x^2$ on $[-1, 1]$. The Gaussian kernel's tails are thin enough for them to hold.

# %% jupyter={"source_hidden": true}
# Simulate the local logit at two points, and compare it with (16.7).
designs = rng.uniform(-1, 1, (400, 3000))
outcomes = rng.uniform(size=designs.shape) < expit(-1 - 3 * designs**2)
for x in [0, 0.5]:
    truth = -1 - 3 * x**2
    errors = [
        local_logit(x, *sample, 0.15) - truth for sample in zip(designs, outcomes)
    ]
    V = expit(truth) * expit(-truth)
    bias, sd = -3 * 0.15**2, (2 * np.sqrt(np.pi) * 3000 * 0.15 * 0.5 * V) ** -0.5
    assert abs(np.mean(errors) - bias) < 0.025 and abs(np.std(errors) / sd - 1) < 0.18
    print(f"x = {x:.1f}: bias {np.mean(errors):.3f} (formula {bias:.3f}),", end=" ")
    print(f"sd {np.std(errors):.3f} (formula {sd:.3f})")

# %% [markdown]
# The formulas are close. Where events are rarer the estimate is noisier.
#
# ## Penalised likelihood
#
# The other way is to charge for roughness. The **penalised likelihood** estimate is the function $\eta$ that minimises
#
# $$
# D(\eta) + \lambda\int\eta''(x)^2dx. \tag{16.8}
# $$
#
# The deviance depends only on the heights of $\eta$ at the data. That is all that chapter 10's argument used, so a minimiser is again a natural cubic spline. Write it as $\sum_j\theta_jb_j$ in that chapter's basis, with $\theta_j$ for its $a_j$, $B_{ij} = b_j(X_i)$ and $\Omega_{jk} = \int b_j''b_k''$. Minimising (16.8) is the same as maximising $\sum_i\ell - \frac12\lambda\theta^\top\Omega\theta$. In the proof of Proposition 16.1, the gradient gains $-\lambda\Omega\theta$ and the second derivatives gain $-\lambda\Omega$, so the step becomes
#
# $$
# \theta \leftarrow (B^\top WB + \lambda\Omega)^{-1}B^\top WZ. \tag{16.9}
# $$
#
# This is (10.10) with weights: **each step fits a weighted smoothing spline to the working response.** The degrees of freedom are the trace of the last step's smoother, $\operatorname{trace}\{(B^\top WB + \lambda\Omega)^{-1}B^\top WB\}$. We build the matrices as before, with Simpson's rule for $\Omega$.

# %%
knots = np.unique(X)
basis = interpolate.CubicSpline(knots, np.eye(len(knots)), bc_type="natural")
gaps = np.diff(knots)
nodes = [(knots[:-1], 1), (knots[:-1] + gaps / 2, 4), (knots[1:], 1)]
Omega = sum((basis(t, 2).T * gaps * share / 6) @ basis(t, 2) for t, share in nodes)

# %% [markdown]
# The package takes a `family`. It chooses $\lambda$ by applying chapter 10's REML to the working response, and chooses again as the weights change. We borrow its choice.

# %%
curve = npt.smoothing_spline(women.exper, women.inlf, family="binomial")
theta = irls(basis(X), Y, penalty=curve.penalty * Omega)
print("ours   ", expit(basis([0, 10, 20, 30]) @ theta))
print("npteach", curve([0, 10, 20, 30]), f"with {curve.df:.1f} df")

# %% jupyter={"source_hidden": true}
# Check the curve and its df, and draw it with its band and the local logit.
assert np.allclose(expit(theta), curve(knots), atol=1e-4)
G = (basis(X).T * curve(X) * (1 - curve(X))) @ basis(X)
trace = np.trace(np.linalg.solve(G + curve.penalty * Omega, G))
assert abs(trace - curve.df) < 0.05
local = expit([local_logit(x, X, Y, 4) for x in years])
assert np.abs(local - curve(years))[years <= 30].max() < 0.03

ax = curve.plot(npt.confidence_band(curve).plot(), label="penalised likelihood")
ax.plot(years, local, color="C1", linewidth=1.2, label="local logit, h = 4")
shares(ax)
ax.legend(loc="lower center")
plt.show()

# %% [markdown]
# **Figure 16.3.** The penalised and local estimates nearly agree up to 30 years, after which the data thin out. The 95% pointwise band, whose bias-corrected centre is dotted, stays between 0 and 1. Beyond 40 years there is one woman, who does not work. The centre bends towards her, and the band allows almost any probability.
#
# The band is made for the log odds and then carried back by (16.1), which is why it is lopsided. To bootstrap such a curve, resample whole rows. The wild bootstrap would create responses that are neither 0 nor 1, and the package refuses it.
#
# ## The generalised additive model
#
# With several regressors, we add the components on the link's scale. This is the **generalised additive model**, or GAM:
#
# $$
# \eta(x) = \alpha + f_1(x_1) + \dots + f_d(x_d). \tag{16.10}
# $$
#
# There is nothing new to derive. In (16.9), $B$ holds every term's basis side by side, and each block of the penalty has its own $\lambda_j$. We keep schooling linear, so as to have one coefficient to follow.

# %%
FORMULA = "inlf ~ s(nwifeinc) + s(exper) + s(age) + educ + kidslt6 + kidsge6"
gam = npt.additive(FORMULA, women, family="binomial")
print(f"probabilities from {gam.fitted.min():.3f} to {gam.fitted.max():.3f}")
print(f"deviance {gam.deviance:.1f}; df", gam.df.round(1).to_dict())

# %%
gam.plot()
plt.show()

# %% [markdown]
# **Figure 16.4.** The components of the generalised additive model, in log odds, with pointwise 95% bands. Income and age were free to bend, and came out straight, though their bands, which draw on chapter 11's rougher fit, still allow a bend. Experience has diminishing returns.
#
# REML has found something very like the usual logit, with much the same deviance. That is a useful result: we have now checked a form that we would otherwise have assumed, at least where the data are plentiful. Is the one bend real? Chapter 11's table of *Nonlinear parts*, in `gam.summary()`, tests it, and two parametric fits give a second opinion.

# %% jupyter={"source_hidden": true}
# Check the model against mgcv's REML fit, and audit the bend in experience.
assert np.allclose(gam.df.iloc[:3], [1.07, 2.55, 1.00], atol=0.25)
assert abs(gam.deviance - 803.47) < 1 and abs(gam.deviance - usual.deviance) < 1
kinked = smf.logit(USUAL.replace("exper**2", "np.maximum(exper - 12, 0)"), women)
kinked = kinked.fit(disp=0, cov_type="HC0")
z_square, z_kink = usual.tvalues.iloc[4], kinked.tvalues.iloc[4]
p_bend = gam.summary()["Nonlinear parts"].p["s(exper)"]
assert max(z_square, z_kink) < -2.5 and 0.03 < p_bend < 0.07
print(f"p for the nonlinear part of experience {p_bend:.2f}")
print(f"z for the square of experience {z_square:.1f}")
print(f"z for a change of slope at 12 years {z_kink:.1f}")

# %% [markdown]
# All three point to a bend, though we placed the kink after seeing the curve. The summary's test is the only one that is not told a shape, and its evidence is borderline.
#
# ### From log odds to probabilities
#
# Few readers think in log odds. To get the effect of $x_j$ on the probability, use the chain rule and (16.3): $\partial m/\partial x_j = m(1 - m)f_j'(x_j)$. This depends on *all* the regressors through $m$, so a model that is additive in the log odds is not additive in the probability. One number to report is its mean over the sample, the **average marginal effect**,
#
# $$
# \text{AME}_j = \frac1n\sum_{i=1}^n\hat\mu_i(1 - \hat\mu_i)\,\hat f_j'(X_{ij}). \tag{16.11}
# $$

# %%
mu = np.asarray(gam.fitted)
slopes = mu * (1 - mu) * gam.params["educ"]
print(f"schooling: {gam.params['educ']:.3f} in log odds, AME {slopes.mean():.3f}")
effects = gam.marginal_effects()
effects.round(3)

# %% jupyter={"source_hidden": true}
# Audit the effect by statsmodels' logit and least squares, and draw both scales.
assert np.isclose(slopes.mean(), effects.effect["educ"], rtol=1e-4)
as_line = gam.formula.replace("s(nwifeinc)", "nwifeinc")
income = npt.additive(as_line, women, family="binomial").marginal_effects()
assert [*income.loc["nwifeinc", "lower":].round(3)] == [-0.007, -0.001]
assert effects.upper["nwifeinc"] > 0 and [*women.inlf[women.exper > 40]] == [0]
margins = smf.logit(USUAL, women).fit(disp=0).get_margeff()
assert abs(margins.margeff[1] - slopes.mean()) < 0.001
assert abs(margins.margeff_se[1] / effects.se["educ"] - 1) < 0.15
assert abs(smf.ols(USUAL, women).fit().params["educ"] - slopes.mean()) < 0.004

typical = women.median().to_dict()
left, right = panels(["Parallel in log odds", "Not in probability"], share="x")
for children in [0, 1, 2]:
    rows = pd.DataFrame(typical | {"exper": years, "kidslt6": children, "age": 35})
    rows = rows[rows.exper <= 18]
    chance = np.asarray(gam.predict(rows))
    left.plot(rows.exper, logit(chance), label=f"{children} under six")
    right.plot(rows.exper, chance)
left.set(xlabel=EXPERIENCE, ylabel="log odds")
right.set(xlabel=EXPERIENCE, ylabel=WORKING, ylim=(0, 1))
left.legend()
plt.show()

# %% [markdown]
# **Figure 16.5.** Predictions for a woman of 35 with median schooling, income and number of older children. Each young child shifts the log odds by the same amount, but moves the probability most where it is near one half.
#
# A further year of schooling goes with a probability higher by 0.040 on average, or four percentage points, with a standard error of 0.8 of a point. Quoting the coefficient, 0.22, as if it were this effect would overstate it more than fivefold. For a factor, `marginal_effects` averages the change in prediction between levels. Its standard errors come from the **delta method**, which replaces a function of an estimate by its tangent, $g(\hat\theta) - g(\theta) \approx g'(\theta)(\hat\theta - \theta)$, and so treats (16.11) as linear in $\hat\theta$.
#
# Smoothing biases a curve's slope, and averaging over rows does not remove that. So, as in chapter 11, each squared standard error is that of a rougher fit, plus the squared difference between the two fits' effects. The columns `lower` and `upper` are a 95% interval. Even a term that came out straight pays for its freedom: the interval for other income just includes zero, whereas with income entered as a line it runs from −0.007 to −0.001. None of these effects need be causal: a taste for work also produces experience.
#
# ## Calibration and classification
#
# Predictions are **calibrated** if, of the women who are given probability $p$, a share $p$ work. That is a statement about the regression of $Y$ on the prediction, so we can check it with a smoother. A model flatters itself on its own rows, so we predict each tenth of the women from the other nine.


# %%
def held_out(formula):
    """Each woman's probability, from a model that did not see her."""
    p = np.empty(len(women))
    for k in range(10):
        model = npt.additive(formula, women[fold != k], family="binomial")
        p[fold == k] = model.predict(women[fold == k])
    return p


fold = rng.permutation(len(women)) % 10
predicted = held_out(FORMULA)
calibration = npt.smoothing_spline(logit(predicted), Y, family="binomial")

# %% jupyter={"source_hidden": true}
# Draw the calibration curve and the two groups; audit by a logit's slope.
recalibrated = sm.Logit(Y, sm.add_constant(logit(predicted))).fit(disp=0)
low, high = recalibrated.conf_int()[1]
assert 0.7 < low < 1 < high < 1.3
print(f"calibration slope: {low:.2f} to {high:.2f}")

band = npt.confidence_band(calibration, points=logit(np.linspace(0.03, 0.95, 93)))
left, right = panels(["Calibration", "Classification"], share="x")
left.fill_between(expit(band.points), band.lower, band.upper, alpha=0.2)
left.plot(expit(band.points), calibration(band.points))
tenths = pd.DataFrame({"p": predicted, "Y": Y}).groupby(pd.qcut(predicted, 10, False))
points(tenths.p.mean(), tenths.Y.mean(), left, markersize=6, alpha=1, zorder=3)
left.plot([0, 1], [0, 1], **TRUTH)
left.set(xlabel="predicted probability", ylabel="share who work")
for outcome, name in [(1, "working"), (0, "not working")]:
    counts = np.histogram(predicted[women.inlf == outcome], np.linspace(0, 1, 21))
    right.stairs(*counts, linewidth=1.5, label=name)
right.axvline(0.5, color="0.4", linewidth=1)
right.set(xlabel="predicted probability", ylabel="women")
right.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 16.6.** Left: the share who work against the held-out prediction, smoothed and for each tenth of the women, lies close to the dashed diagonal. The 95% band is pointwise, so it can be expected to miss the diagonal here and there. Right: the two groups' predictions overlap, so any threshold makes mistakes.
#
# The printed 95% interval is for the slope in a logit of $Y$ on the predicted log odds, which calibration would make 1. An overfitted model has a slope below 1, as its extreme predictions do not come true. The interval allows some of that. Calibration alone is a weak virtue, however: giving every woman 0.57 is calibrated too. We also want predictions that tell the groups apart.
#
# A **classifier** predicts $Y$ itself. At $x$, saying 1 is wrong with probability $1 - m(x)$ and saying 0 with probability $m(x)$. So the **Bayes classifier**, which says 1 when $m(x) > \frac12$, makes the fewest mistakes. Putting $\hat m$ for $m$ turns any smoother into a classifier. We compare models by its error rate, and by the held-out deviance per row.

# %% jupyter={"source_hidden": true}
# Score four sets of held-out predictions, with paired standard errors.
rivals = {
    "constant": np.array([Y[fold != k].mean() for k in range(10)])[fold],
    "straight logit": held_out(USUAL.replace(" + I(exper**2)", "")),
    "usual logit": held_out(USUAL),
    "GAM": predicted,
}
scores = {}
for name, chance in rivals.items():
    excess = deviances(Y, chance) - deviances(Y, predicted)
    scores[name] = {
        "error rate": np.mean((chance > 0.5) != Y),
        "deviance per row": deviances(Y, chance).mean(),
        "less the GAM's": excess.mean(),
        "paired se": stats.sem(excess),
    }
scores = pd.DataFrame(scores).T
assert scores["error rate"].iloc[1:].between(0.24, 0.29).all()
assert scores["less the GAM's"].iloc[1:].abs().max() < 0.025
scores.round(3)

# %% [markdown]
# The regressors cut the error rate from 43% to a little over a quarter. Beside that gain, the differences between the three models are slight. The error rate is a blunt measure in any case, since it notices only which side of one half a prediction falls on. The deviance rewards getting the probability right, and if the two mistakes have different costs, the probability is what you need (Problem 16.4).
#
# ## Counts and overdispersion
#
# How often do older people see a doctor? `nmes` records the `visits` of 4,406 Americans aged 66 and over, with their number of `chronic` conditions. For a count, the Poisson family's log link keeps the mean positive and makes effects multiply. IRLS is as before, with $\mu_i = e^{\eta_i}$ and $w_i = \mu_i$, and Problem 16.1 gives the deviance. (If rows were observed for unequal times $t$, called *exposures*, fit the rates $Y/t$ with `weights=t`.) We begin with a linear predictor that is straight.

# %%
patients = npt.datasets.nmes()
VISITS = "visits ~ age + school + chronic + health + gender + insurance"
poisson = smf.glm(VISITS, patients, family=sm.families.Poisson()).fit()
print(
    f"chronic: {poisson.params.chronic:.3f}, standard error {poisson.bse.chronic:.5f}"
)

# %% [markdown]
# That standard error comes from $(B^\top WB)^{-1}$, and takes the Poisson distribution at its word that the variance equals the mean. We can check. If the variance is $\sigma^2V(\mu)$, the **dispersion** $\sigma^2$ is estimated by
#
# $$
# \hat\sigma^2 = \frac{1}{n - \text{df}}\sum_{i=1}^n\frac{(Y_i - \hat\mu_i)^2}{V(\hat\mu_i)}. \tag{16.12}
# $$

# %%
e = patients.visits.to_numpy() - poisson.mu
dispersion = np.sum(e**2 / poisson.mu) / poisson.df_resid
print(f"dispersion {dispersion:.2f}")

# %% jupyter={"source_hidden": true}
# Draw the variance against the mean, and the counts against the Poisson's.
assert np.isclose(dispersion, poisson.pearson_chi2 / poisson.df_resid)
groups = patients.visits.groupby(pd.qcut(poisson.mu, 20, False)).agg(["mean", "var"])
assert (groups["var"] > 3 * groups["mean"]).all()

left, right = panels(["Variance and mean", "The counts"], share=False)
points(groups["mean"], groups["var"], left, markersize=5, alpha=1)
left.axline((0, 0), slope=dispersion, label=f"{dispersion:.0f} × mean")
left.axline((0, 0), slope=1, color="C1", label="Poisson")
left.set(xlabel="mean visits", ylabel="variance", xlim=(0, None), ylim=(0, None))
k = np.arange(26)
right.bar(k, np.bincount(patients.visits)[k] / len(patients), color="0.7", label="data")
expected = stats.poisson.pmf(k[:, None], poisson.mu).mean(axis=1)
right.plot(k, expected, ".-", color="C1", label="Poisson")
right.set(xlabel="visits", ylabel="share of people")
left.legend()
right.legend()
plt.show()

# %% [markdown]
# **Figure 16.7.** Left: in twenty groups of people with similar predictions, the variance of `visits` is far above its mean. Right: the data have many more zeros, and more large counts, than the fitted Poisson model allows.
#
# This is **overdispersion**, and it is common in counts. People differ in ways that the regressors miss, and one visit leads to another. Fortunately the estimate solves $B^\top(Y - \mu) = 0$, an equation whose terms have mean zero whenever the *mean* is right.
#
# > **Proposition 16.3 (Only the mean need be right).** Let the rows be independent and identically distributed, with $\log\operatorname{E}[Y_i \mid X_i] = (B\theta)_i$ for a fixed number of bounded, linearly independent regressors, and with $Y_i$ of finite variance. Whatever the distribution of $Y_i$, the Poisson estimate $\hat\theta$ is consistent and asymptotically normal. Its covariance is estimated by the sandwich
# >
# > $$
# > (B^\top WB)^{-1}\,B^\top\operatorname{diag}(e_i^2)\,B\,(B^\top WB)^{-1}, \qquad e_i = Y_i - \hat\mu_i. \tag{16.13}
# > $$
#
# *Sketch of the proof.* One Newton step from the true $\theta$ gives $\hat\theta - \theta \approx (B^\top WB)^{-1}B^\top(Y - \mu)$. This is a sum of independent terms with mean zero, to which the central limit theorem applies. Its covariance is (16.13) with $\operatorname{Var}(Y_i \mid X_i)$ in place of $e_i^2$. ∎
#
# If that variance is $\sigma^2\mu_i$, the sandwich reduces to $\sigma^2(B^\top WB)^{-1}$. Using a family only for its mean and variance in this way is called **quasi-likelihood**.

# %%
B = poisson.model.exog
bread = np.linalg.inv((B.T * poisson.mu) @ B)
sandwich = bread @ (B.T * e**2) @ B @ bread
covariances = {"Poisson": bread, "quasi": dispersion * bread, "sandwich": sandwich}
j = poisson.model.exog_names.index("chronic")
for name, covariance in covariances.items():
    print(f"{name:9} {np.sqrt(covariance[j, j]):.5f}")

# %% jupyter={"source_hidden": true}
# Check the errors against statsmodels, and audit them by resampling rows.
assert np.isclose(bread[j, j] ** 0.5, 0.00448, atol=1e-5)
assert np.isclose(sandwich[j, j] ** 0.5, 0.01216, atol=1e-5)
robust = smf.glm(VISITS, patients, family=sm.families.Poisson()).fit(cov_type="HC0")
assert np.allclose(np.diag(sandwich) ** 0.5, robust.bse, rtol=1e-4)
linear = npt.additive(VISITS, patients, family="poisson")
draws = npt.bootstrap(linear, lambda fit: fit.params["chronic"], repeats=300, rng=rng)
spread = float(np.squeeze(draws.standard_error))
assert abs(linear.bse["chronic"] / robust.bse.chronic - 1) < 0.02
assert abs(spread / robust.bse.chronic - 1) < 0.25
print(f"npteach   {linear.bse['chronic']:.4f}\nbootstrap {spread:.3f}")

# %% [markdown]
# The Poisson standard error is too small by a factor of 2.7, so its 95% interval would cover little more than half the time. The package reports a sandwich by default.
#
# Overdispersion also misleads the choice of smoothing, since noise that the model cannot account for looks like signal. To see this plainly, take a simple rule, chapter 11's AIC, which chooses the df that minimise $D/\sigma^2 + 2\,\text{df}$. We smooth `visits` on age, once with $\sigma^2 = 1$ and once with (16.12).


# %%
def by_age(df=None):
    return npt.smoothing_spline(patients.age, patients.visits, df, family="poisson")


def akaike(fit, sigma2):
    y, mu = fit.y, np.asarray(fit.fitted)
    return 2 * np.sum(xlogy(y, y / mu) - (y - mu)) / sigma2 + 2 * fit.df


fits = [by_age(df) for df in [2, 3, 4, 5, 6, 8, 12, 16, 20, 25, 30]]
sigma2 = np.sum(fits[-1].residuals ** 2 / fits[-1].fitted) / (len(patients) - 30)
trusting, wary = (min(fits, key=lambda fit: akaike(fit, s)) for s in [1, sigma2])

# %% jupyter={"source_hidden": true}
# Draw both choices; audit them by fitting half of the people to predict the rest.
automatic = by_age()
print(f"df: {trusting.df:.0f} with σ² = 1, {wary.df:.0f} with σ² = {sigma2:.1f}")
print(f"REML, as npteach does it: {automatic.df:.0f}")
assert trusting.df > 15 and max(wary.df, automatic.df) < 7
half, loss = rng.permutation(len(patients)) % 2, np.zeros(2)
for k in range(2):
    seen, unseen = patients[half == k], patients[(half != k) & (patients.age <= 95)]
    for i, fit in enumerate([trusting, wary]):
        refitted = fit.refit(seen.age, seen.visits)
        loss[i] += np.sum((unseen.visits - refitted(unseen.age)) ** 2)
assert loss[1] < loss[0]

means = patients.groupby("age").visits.agg(["mean", "size"])
ax, ages = plt.gca(), np.linspace(66, 100, 341)
ax.scatter(means.index, means["mean"], means["size"] / 4 + 3, DATA, alpha=0.6)
ax.plot(ages, trusting(ages), color="C1", linewidth=1.2, label="σ² = 1")
ax.plot(ages, wary(ages), color="C0", label="σ² estimated")
ax.set(xlabel="age", ylabel="mean visits", xlim=(65, 100.5), ylim=(0, 10))
ax.legend(loc="lower left")
plt.show()

# %% [markdown]
# **Figure 16.8.** Visits by age, with each age's mean as a dot. A rule that trusts the Poisson variance chases the noise, and takes all 30 degrees of freedom on offer. Allowing for overdispersion gives a gentle curve.
#
# The package's REML estimates $\sigma^2$ as it goes, and for whole-number responses does not let it fall below 1. So we can free the three numerical regressors with no further precautions.

# %%
counts = npt.additive(
    "visits ~ s(age) + s(school) + s(chronic) + health + gender + insurance",
    patients,
    family="poisson",
)
counts.plot()
plt.show()

# %% [markdown]
# **Figure 16.9.** An additive model for the log of mean visits. The first chronic conditions matter most, whereas the straight model gave each the same effect.
#
# Differences in a component are logarithms of ratios. We compare them with those of a model that gives each number of conditions its own coefficient.

# %% jupyter={"source_hidden": true}
# Print the ratios, and audit them by a factor in statsmodels.
ratios = np.exp(np.diff(counts.component("chronic", np.arange(5)).effect))
stepwise = smf.glm(
    VISITS.replace("chronic", "C(np.minimum(chronic, 5))"),
    patients,
    family=sm.families.Poisson(),
).fit(cov_type="HC0")
levels = stepwise.params.filter(like="chronic").iloc[:4]
print("from 0 to 1, 1 to 2, 2 to 3 and 3 to 4 conditions, visits are multiplied by")
print("spline", ratios.round(1))
print("factor", np.exp(np.diff(levels, prepend=0)).round(1))
bend = pd.Series(0.0, stepwise.params.index)
bend[levels.index[[1, 3]]] = 2, -1  # The rise from 0 to 2, less that from 2 to 4.
assert stepwise.t_test(bend.to_numpy()).tvalue.item() > 3
assert np.isclose(counts.dispersion, 7, atol=0.3)

# %% [markdown]
# The first condition goes with 40 to 50% more visits, and the third and fourth with much less on average. Remember that we have modelled only the mean. Figure 16.7 shows that the fitted Poisson distribution would be a poor guide to the probability of no visit at all; for that, fit a binomial model to `I(visits == 0)`.
#
# ## Separation
#
# In the model of who works, we assumed that a second young child changes the log odds as much as the first. To test that, give each number of young children its own coefficient.

# %%
print(pd.crosstab(women.kidslt6, women.inlf))
try:
    npt.additive(FORMULA.replace("kidslt6", "C(kidslt6)"), women, family="binomial")
except ValueError as error:
    print(error)

# %% [markdown]
# The error names the cause: none of the three women with three young children works. The lower their coefficient, the better they are fitted, and nobody else is affected. This is **separation**: some combination of the regressors predicts some rows perfectly and gets none wrong.
#
# > **Proposition 16.4 (Separation).** In a logit with $\eta = B\theta$, suppose that for some vector $c$, $(Bc)_i \ge 0$ wherever $Y_i = 1$ and $(Bc)_i \le 0$ wherever $Y_i = 0$, with $Bc \ne 0$. Then the likelihood has no maximum. If also $\Omega c = 0$, neither has the penalised likelihood, for any $\lambda$.
#
# *Proof.* At any $\theta$, the slope of the log-likelihood in the direction $c$ is $\sum_i(Bc)_i(Y_i - \mu_i)$, by (16.3). Since $0 < \mu_i < 1$, no term is negative and at least one is positive, so $\theta$ is not a maximum. If $\Omega c = 0$, moving along $c$ leaves the penalty unchanged. ∎
#
# So a roughness penalty is no protection against separation by a factor or a straight line. To see what the data do say, fix one coefficient at a series of values, refit the others, and plot the deviance.

# %% jupyter={"source_hidden": true}
# Draw the profile deviance of the coefficients for two and for three children.
others = np.delete(usual.model.exog, 6, axis=1)
dummies = {k: (women.kidslt6 == k).to_numpy(float) for k in [1, 2, 3]}


def profile(k, value):
    rest = np.column_stack([others, *(dummies[i] for i in dummies if i != k)])
    keep = (dummies[3] == 0) | (k == 3)  # Those three can be fitted perfectly.
    rest = rest[keep][:, rest[keep].any(axis=0)]
    offset = value * dummies[k][keep]
    return sm.GLM(Y[keep], rest, sm.families.Binomial(), offset=offset).fit().deviance


ax, values = plt.gca(), np.linspace(-9, 0, 37)
for k, name in [(2, "two young children"), (3, "three young children")]:
    rise = np.array([profile(k, value) for value in values]) - profile(3, -30)
    ax.plot(values, rise, label=name)
assert (np.diff(rise) > 0).all()
upper = np.interp(stats.chi2.ppf(0.95, 1), rise, values)
ax.axhline(stats.chi2.ppf(0.95, 1), color="0.4", linewidth=1)
ax.set(xlabel="coefficient", ylabel="deviance above its least", ylim=(-0.2, 10))
ax.legend(loc="upper left")
plt.show()
print(f"three young children: the coefficient is below about {upper:.1f}")

# %% [markdown]
# **Figure 16.10.** The deviance has a minimum in the coefficient for two young children. For three it falls for ever to the left. Values below the horizontal line, at 3.84, form an approximate 95% likelihood-ratio interval.
#
# The data bound the coefficient from above, though only roughly with three women, and not at all from below. Software that stops after so many steps reports a number such as $-20$ with a standard error in the thousands, and neither means anything. Report the one-sided bound, merge the level with its neighbour, or keep the regressor linear as we did. Another remedy is to penalise the coefficient itself (Problem 16.7).
#
# Counts have the same trouble when a level has only zeros. So has a local logit whose window holds one outcome alone. If a *bend* separates the outcomes, the penalty keeps the estimate finite, though it may lie very near 0 or 1. Report it with its band, which is wide there, because rows with tiny working weights say little about the log odds.

# %% jupyter={"source_hidden": true}
# Among 30 zeros that a bend separates, the band still allows a chance of 0.1.
line = np.linspace(0, 1, 100)
parted = npt.smoothing_spline(line, np.abs(line - 0.5) < 0.2, family="binomial")
assert parted(0.1) < 0.01 and npt.confidence_band(parted, points=[0.1]).upper[0] > 0.1

# %% [markdown]
# ## What to remember
#
# - For a binary or count response, smooth on the scale of a link, and replace the sum of squares by the deviance.
# - Newton's method is weighted least squares on a working response. Kernel weights turn it into local likelihood, and a roughness penalty into a spline or a generalised additive model.
# - Components add in log odds or in logs. Report average marginal effects, or predictions for stated cases.
# - Judge probabilities on held-out rows, by calibration and deviance. A classifier is a probability with a threshold.
# - Counts are often overdispersed. The Poisson fit still estimates the mean, but its standard errors and its choice of smoothing must allow for the extra variance.
# - Under separation the estimate does not exist, and a roughness penalty does not restrain a line or a factor.
#
# On [the exercise sheet](../exercises/16_binary_and_count_responses/16_binary_and_count_responses.ipynb) you fit rates with unequal exposures, measure what overdispersion does to an interval, and find out who has private insurance. [Chapter 17](17_quantiles_and_outliers.ipynb) changes the loss once more, to estimate quantiles in place of means.
#
# ## Problems
#
# **Problem 16.1.** Four responses are $1, 1, 1, 0$, and $\eta$ is a constant. (a) Starting from $\eta = 0$, find the working weights and responses, and take two steps of IRLS. (b) Find the exact estimate and its deviance. (c) A Poisson count has probability $e^{-\mu}\mu^Y/Y!$. Put its log-likelihood in the form (16.2), and show that its deviance is $2\sum_i\{Y_i\log(Y_i/\mu_i) - (Y_i - \mu_i)\}$.
#
# **Problem 16.2.** (a) Drop the slope $\beta_1$ from (16.6). Show that in all three families the estimate of $m(x)$ is then the Nadaraya–Watson estimate. (b) Show that the minimiser of (16.8) satisfies $\sum_i\hat\mu_i = \sum_iY_i$ and $\sum_iX_i\hat\mu_i = \sum_iX_iY_i$, for every $\lambda$. Why does this make the mean fitted probability useless as a test of the model?
#
# **Problem 16.3.** In a logit, $x$ enters as $\beta x$ with $\beta > 0$. (a) Show that its marginal effect is at most $\beta/4$. (b) Half of a population has $\eta = -2$ and half has $\eta = 2$. Compare the average marginal effect with the effect at the average $\eta$. (c) A treatment adds 2 to everyone's $\eta$. Find the log of the ratio of the whole population's odds with it and without it. What does this imply about comparing coefficients from logits with different regressors?
#
# **Problem 16.4.** Let $P(Y = 1) = m$. (a) Show that the expected deviance of a prediction $p$ is least at $p = m$. (b) Wrongly saying 1 costs $c_1$, and wrongly saying 0 costs $c_0$. When should you say 1? (c) With equal costs, show that the classifier that uses a fixed function $\hat m$ has an error rate at most $2\operatorname{E}|\hat m(X) - m(X)|$ above the Bayes classifier's.
#
# **Problem 16.5.** Given $U$, a count is Poisson with mean $\mu U$, where $U > 0$ has mean 1 and variance $\tau^2 > 0$. (a) Find the count's mean and variance. (b) Show that zeros are more likely than under a Poisson distribution with mean $\mu$. (c) If the dispersion is 7 for every row, what is the limiting coverage of the Poisson model's 95% interval? (d) Show that a single binary response cannot be overdispersed. *Hint:* for (b), the curve $e^{-\mu u}$ lies above its tangent at $u = 1$.
#
# **Problem 16.6.** Counts are Poisson with mean $m(x)$. (a) Use (16.7) and the delta method to find the asymptotic bias and variance of the local likelihood estimate $\hat m(x) = e^{\hat\eta(x)}$. (b) Compare them with those of the local line, (10.5). Which estimator is better if $m(x) = e^{cx}$, and which if $m(x) = 1 + x$? (c) Find the $h$ that minimises the asymptotic mean squared error of $\hat\eta(x)$. How does it change if every mean is divided by 32?
#
# **Problem 16.7.** A group of $k$ rows has its own log odds $\theta$, and all its responses are 0. (a) Show that each step of IRLS lowers $\theta$ by more than 1, and that the standard error $\{kV(\mu)\}^{-1/2}$ grows faster than $|\theta|$. What happens to the $z$ statistic? (b) Find the probability $\mu$ at which $k$ zeros have chance 0.05, and show that it is about $3/k$ for large $k$. (c) Add $\frac12\log V(\mu)$ to the log-likelihood, and find the new estimate of $\mu$. Evaluate (b) and (c) for $k = 3$.
#
# ## Further reading
#
# Nelder and Wedderburn (1972) brought the families together as generalised linear models, fitted by IRLS. Local likelihood is due to Tibshirani and Hastie (1987). Fan, Heckman and Wand (1995) give the theory behind Theorem 16.2, and Loader (1999) devotes a book to the method. O'Sullivan, Yandell and Raynor (1986) study penalised likelihood for these models. Hastie and Tibshirani (1990) and Wood (2017) are the standard texts on generalised additive models.
#
# Quasi-likelihood comes from Wedderburn (1974); for Proposition 16.3, see Gourieroux, Monfort and Trognon (1984). Albert and Anderson (1984) say exactly when a logit's estimate exists, and the penalty of Problem 16.7 is that of Firth (1993). The women were studied by Mroz (1987), and the visits by Deb and Trivedi (1997). Full references are in the [bibliography](../docs/bibliography.md).
