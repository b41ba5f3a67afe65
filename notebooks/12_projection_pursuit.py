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
# # 12. Projection pursuit
#
# What does extra weight cost a car in fuel economy? The [additive model](11_additive_models.ipynb), with a line for weight, gave one answer for every car: about 4 miles per gallon for each 1000 lb. Even with a curve it could not have let the answer depend on the engine, because in a sum each regressor acts alone. This chapter's model lets regressors act together, and still smooths in only one dimension.
#
# By the end you will be able to
#
# - write an interaction as a sum of functions of one variable each;
# - fit such a sum by backfitting and Gauss–Newton steps, and choose its size by cross-validation;
# - recognise a neural network as a special case;
# - tell a discovery from an overfit, which with this method is the harder part.
#
# You need cross-validation from [chapter 9](09_kernel_regression.ipynb), the smoothing spline from [chapter 10](10_local_polynomials_and_splines.ipynb) and backfitting from chapter 11. The proofs use one fact about jointly normal variables: if they are uncorrelated, they are independent. Allow about two hours, and as long again for the problems.
#
# We begin by splitting the 32 cars at their median power, and fitting a line to each half.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()

# %%
cars = npt.datasets.mtcars()
halves = {"Up to 123 hp": cars[cars.hp <= 123], "Over 123 hp": cars[cars.hp > 123]}
lines = {name: smf.ols("mpg ~ wt", half).fit() for name, half in halves.items()}

# %% jupyter={"source_hidden": true}
# Draw each half with its line, and check the slopes' difference.
ax = plt.gca()
for (name, half), colour, marker in zip(halves.items(), ["C0", "C1"], "os"):
    line, ends = lines[name], half.agg({"wt": ["min", "max"]})
    label = f"{name}: slope {line.params.wt:.1f} (standard error {line.bse.wt:.1f})"
    ax.plot(ends.wt, line.predict(ends), color=colour, label=label)
    points(
        half.wt.rename("weight (1000 lb)"), half.mpg, ax, color=colour, marker=marker
    )
ax.legend()
plt.show()

split = smf.ols("mpg ~ wt * strong", cars.assign(strong=1 * (cars.hp > 123)))
assert split.fit(cov_type="HC3").tvalues["wt:strong"] > 2.5

# %% [markdown]
# **Figure 12.1.** Fuel economy against weight, for the less and the more powerful cars. The line is more than twice as steep in the first group.
#
# The difference is too large to put down to chance. But the powerful cars are also the heavy ones, so it is hard to say which regressor is responsible: a curve in weight alone could make this picture too. Or perhaps neither acts separately, and what matters is some weighted sum of the two, whose effect levels off. An additive model could fit such a curve if we handed it the sum. We would like the data to find it.
#
# ## Ridges
#
# Let $X$ be a column of $d$ regressors, and $\beta$ a **direction**: a vector of length 1. The number $\beta^\top X$, a weighted sum of the regressors, is the projection of $X$ on that direction, and is called an **index**. A function $g(\beta^\top x)$, which depends on $x$ only through an index, is a **ridge function**, or ridge for short. It varies along $\beta$ and is constant across it, like a sheet of corrugated iron. (It has nothing to do with ridge regression.) **Projection pursuit regression** fits a sum of $M$ ridges, which software calls *terms*:
#
# $$
# \begin{gathered}
# Y = \alpha + \sum_{k=1}^M g_k(\beta_k^\top X) + \varepsilon, \\
# \lVert\beta_k\rVert = 1, \qquad \operatorname{E} g_k(\beta_k^\top X) = 0.
# \end{gathered} \tag{12.1}
# $$
#
# Both the directions $\beta_k$ and the curves $g_k$ are unknown, and the noise $\varepsilon$ has mean 0 given $X$ and variance $\sigma^2$. The two conditions cost nothing. Doubling $\beta_k$ could be undone by stretching $g_k$, so we fix its length. And we centre each ridge, as we centred the components in chapter 11, which makes $\alpha = \operatorname{E} Y$.
#
# One straight ridge is linear regression. With $M = d$ and the directions held along the axes, (12.1) is the additive model. Freeing the directions brings in interactions, although the model is still a sum. In chapter 11 the product $x_1x_2$ needed a smoother in two dimensions. Expand the squares to check that it is just two ridges:
#
# $$
# x_1x_2 = \frac12\left(\frac{x_1 + x_2}{\sqrt2}\right)^2 - \frac12\left(\frac{x_1 - x_2}{\sqrt2}\right)^2. \tag{12.2}
# $$

# %% jupyter={"source_hidden": true}
# Draw the two ridges and their sum.
u, v = np.meshgrid(np.linspace(-2, 2, 81), np.linspace(-2, 2, 81))
valley, hill = (u + v) ** 2 / 4, -((u - v) ** 2) / 4
assert np.allclose(valley + hill, u * v)

axes = panels(["A ridge along (1, 1)", "A ridge along (1, −1)", "Their sum, $x_1x_2$"])
for ax, z in zip(axes, [valley, hill, valley + hill]):
    shade = ax.contourf(u, v, z, np.linspace(-4.2, 4.2, 22), cmap="RdBu_r")
    ax.set(xlabel="$x_1$", ylabel="$x_2$", aspect=1)
plt.colorbar(shade, ax=axes, ticks=[-4, 0, 4], shrink=0.7, label="height")
plt.show()

# %% [markdown]
# **Figure 12.2.** Two ridge functions, each with straight, parallel contours, add up to the saddle $x_1x_2$.
#
# The product is no special case. Sums of ridges are **universal approximators**, in the following sense.
#
# > **Theorem 12.1 (Approximation by ridges).** Every polynomial in $x \in \mathbb R^d$ is a finite sum of ridge functions. If $m$ is continuous on a closed, bounded set and $\eta > 0$, then some finite sum of ridge functions is within $\eta$ of $m$ everywhere on that set.
#
# *Proof.* It is enough to treat a polynomial whose terms all have the same degree $p$. Such a polynomial is a finite vector of coefficients, one for each monomial $x^a = x_1^{a_1} \cdots x_d^{a_d}$ with $a_1 + \dots + a_d = p$. For any vector $b$, the power $(b^\top x)^p$ is a ridge, and its coefficient on $x^a$ is $N_a b^a$, where $N_a > 0$ is a multinomial coefficient. If these powers did not span the space, some non-zero vector $(c_a)$ would be orthogonal to them all, so that $\sum_a c_aN_ab^a = 0$ for every $b$. But a polynomial in $b$ that vanishes everywhere has no non-zero coefficient. So the powers span the space, and finitely many of them form a basis. The second claim follows from the Weierstrass approximation theorem, which we quote: on a closed, bounded set, polynomials come uniformly as close as we please to any continuous function. ∎
#
# The theorem does not say how many ridges are needed, and each must be estimated from the data. Smoothing in one dimension escapes the curse of dimensionality only when a *few* are enough.
#
# ## Looking along a direction
#
# Suppose that somebody proposes a direction. Then the rest is chapter 10: compute each observation's index, and smooth $Y$ against it. In the plane a direction is just an angle $\theta$, with $\beta = (\cos\theta, \sin\theta)^\top$.


# %%
def unit(degrees):
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def ridge(X, y, beta):
    return npt.smoothing_spline(X @ beta, y, df=8)


# %% [markdown]
# To compare directions we need a score, known as a **projection index** (the word's second meaning in this subject). Ours is the share of the variance of $Y$ that the ridge explains.


# %%
def explained(X, y, beta):
    return 1 - ridge(X, y, beta).residuals.var() / y.var()


# %% [markdown]
# We draw 1,000 observations of $Y = X_1X_2 + \varepsilon$, with independent standard normal regressors and $\sigma = 0.3$. Before you move the slider, predict: what does $Y$ look like against $X_1$ alone, at 0°? What share of the variance can the best angle explain?

# %%
rng = np.random.default_rng(12)
plane = rng.normal(size=(1000, 2))
product = plane[:, 0] * plane[:, 1] + 0.3 * rng.normal(size=1000)


# %% jupyter={"source_hidden": true}
# A slider that rotates the direction.
def draw(angle=30):
    beta, ticks = unit(angle), [-3, 0, 3]
    g = ridge(plane, product, beta)
    _, (left, right) = plt.subplots(1, 2, width_ratios=[2, 3], layout="none")
    plt.subplots_adjust(left=0.08, right=0.98, bottom=0.15, top=0.9, wspace=0.25)
    left.scatter(*plane.T, s=8, c=product, cmap="coolwarm", vmin=-2, vmax=2, lw=0)
    left.plot(*np.outer(beta, [-4, 4]), color="black", linewidth=1)
    left.set(title=f"θ = {angle}°", xlabel="$x_1$", ylabel="$x_2$", aspect=1)
    left.set(xlim=(-4, 4), ylim=(-4, 4), xticks=ticks, yticks=ticks)
    g.plot(points(g.x, product, right, ms=2.5))
    right.set(title=f"Explained: {1 - g.residuals.var() / product.var():.0%}")
    right.set(xlim=(-4, 4), ylim=(-8, 8), xticks=ticks, yticks=[-5, 0, 5])
    right.set(xlabel="index", ylabel="y")


explore(draw, angle=range(0, 181, 15))

# %% [markdown]
# **Figure 12.3.** Left: the regressors, coloured by $Y$ (red is high, blue is low), and a direction in black. Right: $Y$ against the index along that direction, with a smoothing spline. Away from the axes the cloud bends.
#
# <details><summary>Answer</summary>
#
# At 0° and 90° the cloud is a bow tie: its spread changes but its true mean does not. The spline is flat, except where it chases a few points at the ends, and explains almost nothing. Those are the only two views that an additive model has. At 45° the cloud bends into a valley and at 135° into a hill, the two ridges of (12.2). Each explains about half. What looks like noise around one of them is mostly the other.
#
# </details>
#
# We can work out exactly what the slider shows. Write $c = \cos\theta$ and $s = \sin\theta$. Let $T = cX_1 + sX_2$ be the index, and $U = -sX_1 + cX_2$ the coordinate across it. A rotation of independent standard normals gives independent standard normals, and rotating back gives $X_1 = cT - sU$ and $X_2 = sT + cU$. The smoother estimates
#
# $$
# \begin{aligned}
# \operatorname{E}[Y \mid T] &= \operatorname{E}[(cT - sU)(sT + cU) \mid T] \\
# &= cs\,T^2 + (c^2 - s^2)\,T\operatorname{E} U - cs\operatorname{E} U^2 \\
# &= \tfrac12 \sin 2\theta\,(T^2 - 1).
# \end{aligned}
# $$
#
# The second line holds because $U$ is independent of $T$, and the third because $\operatorname{E} U = 0$, $\operatorname{E} U^2 = 1$ and $2cs = \sin 2\theta$. A standard normal has $\operatorname{Var} T^2 = \operatorname{E} T^4 - 1 = 2$, and $\operatorname{Var} Y = \operatorname{E} X_1^2 \operatorname{E} X_2^2 + \sigma^2 = 1 + \sigma^2$. So the share of the variance that this ridge explains is
#
# $$
# \frac{\operatorname{Var}\operatorname{E}[Y \mid T]}{\operatorname{Var} Y} = \frac{\sin^2 2\theta}{2(1 + \sigma^2)}. \tag{12.3}
# $$

# %%
angles = np.arange(0, 181, 5)
shares = [explained(plane, product, unit(angle)) for angle in angles]
theory = np.sin(2 * np.radians(angles)) ** 2 / (2 * (1 + 0.3**2))

# %% jupyter={"source_hidden": true}
# Draw the sample's shares over the formula.
assert np.abs(shares - theory).max() < 0.12

ax = plt.gca()
ax.plot(angles, shares, label="this sample")
ax.plot(angles, theory, label="formula (12.3)", **TRUTH)
ax.set(xlabel="θ (degrees)", ylabel="share explained", xticks=range(0, 181, 45))
ax.legend(loc="upper center")
plt.show()

# %% [markdown]
# **Figure 12.4.** The share of the variance of $Y = X_1X_2 + \varepsilon$ that one ridge explains, by the angle of its direction. The sample follows (12.3), with maxima near 45° and 135°.
#
# To *pursue* a projection is to maximise this curve, or equivalently to minimise the residual sum of squares (RSS). Chapter 11's backfitting solved a convex problem, and reached the same fit wherever it began. Here the RSS has two **local minima**, directions better than all their neighbours. In general these are not equally good, so the starting point matters.
#
# ## Fitting the model
#
# The search for directions and ridges has three stages: add ridges, refit them, and prune them.
#
# ### Forward
#
# Find the best single ridge, subtract it, and pursue the next in what is left. A search that takes the best next step and never revises an earlier one is called **greedy**. To test it, we hide two smooth steps in the plane, one along 20° and one along 80°.

# %%
X = rng.normal(size=(400, 2))
y = 2 * np.tanh(2 * X @ unit(20)) + 1.5 * np.tanh(2 * X @ unit(80))
y += 0.3 * rng.normal(size=400)

# %%
residuals, betas, parts = y - y.mean(), [], []
for k in range(2):
    best = max(range(0, 180, 5), key=lambda a: explained(X, residuals, unit(a)))
    betas.append(unit(best))
    parts.append(ridge(X, residuals, unit(best)).fitted)
    residuals = residuals - parts[k]
    print(f"ridge {k + 1} at {best}°, residual sd {residuals.std():.2f}")

# %% [markdown]
# Neither angle is right, and the residuals are well above the noise's 0.3. The first ridge had to explain as much as it could alone, so it settled between the two steps. The second can only patch that compromise. Earlier ridges must be open to revision.
#
# ### Backfitting the directions
#
# As in chapter 11, take each ridge in turn and refit it to its partial residuals $r_i$, which are $Y_i - \bar Y$ less all the *other* ridges. Now we also refit its direction. Trying every angle will not do beyond the plane: a grid with 36 values for each of the nine angles in ten dimensions has $10^{14}$ points. So we ask which small change $\delta$ would help most. From here on $X_i$ is the column of regressors for observation $i$. By Taylor's theorem,
#
# $$
# g\big((\beta + \delta)^\top X_i\big) \approx g(\beta^\top X_i) + g'(\beta^\top X_i)\,\delta^\top X_i.
# $$
#
# Put this into the RSS, and write $e_i = r_i - g(\beta^\top X_i)$ for the present residuals. With the curve $g$ held fixed,
#
# $$
# \begin{aligned}
# &\sum_{i=1}^n \big\{r_i - g\big((\beta + \delta)^\top X_i\big)\big\}^2 \\
# &\qquad\approx \sum_{i=1}^n \big\{e_i - g'(\beta^\top X_i)\,\delta^\top X_i\big\}^2.
# \end{aligned} \tag{12.4}
# $$
#
# The right-hand side is linear least squares in $\delta$. So regress the residuals on the regressors multiplied by the ridge's slope, add the coefficients to $\beta$, and rescale to length 1. This is a **Gauss–Newton step**. Where the ridge is flat an observation has no say, as it should be, since moving its index would change nothing.


# %%
def gauss_newton(X, g, beta):
    slope = g.derivative(X @ beta)
    delta = np.linalg.lstsq(slope[:, None] * X, g.residuals)[0]
    return (beta + delta) / np.linalg.norm(beta + delta)


# %% [markdown]
# Each sweep smooths every ridge's partial residuals, and then takes one step in its direction.

# %%
history = [np.array(betas)]
for _ in range(100):
    for k in range(2):
        g = ridge(X, residuals + parts[k], betas[k])
        parts[k], residuals = g.fitted, g.residuals
        betas[k] = gauss_newton(X, g, betas[k])
    history.append(np.array(betas))


# %% jupyter={"source_hidden": true}
# Draw the two angles after each sweep.
def angles_of(betas):
    return np.degrees(np.arctan2(betas[:, 1], betas[:, 0]))


ax = plt.gca()
ax.plot([angles_of(sweep) for sweep in history], label=["first ridge", "second ridge"])
ax.plot([0, 100], [[20, 80], [20, 80]], **TRUTH)
ax.set(xlabel="sweep", ylabel="angle (degrees)")
ax.legend(loc="center right")
plt.show()

# %% [markdown]
# **Figure 12.5.** Backfitting with Gauss–Newton steps moves two directions from their greedy values to the true angles, 20° and 80° (dashed).
#
# Convergence is slow, because each ridge can move only as far as the other has made room. `npt.projection_pursuit` takes the same kind of step for all the ridges and directions at once, which needs far fewer steps.

# %%
steps = pd.DataFrame({"y": y, "x1": X[:, 0], "x2": X[:, 1]})
two = npt.projection_pursuit("y ~ x1 + x2", steps, terms=2)

# %% jupyter={"source_hidden": true}
# Compare the package's fit with ours.
ours = np.sort(angles_of(history[-1]))
found = np.sort(angles_of(two.directions.to_numpy().T))
assert np.allclose(found, ours, atol=2) and np.allclose(found, [20, 80], atol=4)

for name, (low, high), e in [
    ("ours", ours, residuals),
    ("npteach", found, two.residuals),
]:
    print(f"{name:7} {low:.0f}° and {high:.0f}°, residual sd {e.std():.2f}")

# %% [markdown]
# ### Starting and pruning
#
# Small steps lead to a nearby local minimum, which need not be the lowest. One defence is to start well. Surprisingly, a straight-line fit can find the direction of a curved ridge. Its *population slopes* are the values to which the least-squares slopes tend as the sample grows.
#
# > **Proposition 12.2 (Least squares finds a single index).** Let $X$ be multivariate normal with invertible covariance matrix $\Sigma$. Suppose that $Y$ has finite variance, and that $\operatorname{E}[Y \mid X]$ depends on $X$ only through $T = \beta^\top X$. Then the population slopes of the linear regression of $Y$ on $X$ are
# >
# > $$
# > \Sigma^{-1}\operatorname{Cov}(X, Y) = \frac{\operatorname{Cov}(T, Y)}{\operatorname{Var} T}\,\beta.
# > $$
#
# *Proof.* Since $\operatorname{Cov}(X, T) = \Sigma\beta$, the vector $W = X - \Sigma\beta\,T/\operatorname{Var} T$ is uncorrelated with $T$. The two are jointly normal, and hence independent. As $W$ is a function of $X$, its covariance with $Y$ equals its covariance with $\operatorname{E}[Y \mid X]$, a function of $T$, and so is 0. Therefore $\operatorname{Cov}(X, Y) = \Sigma\beta\operatorname{Cov}(T, Y)/\operatorname{Var} T$. Multiply by $\Sigma^{-1}$. ∎
#
# We try it on one smooth step along 20°.

# %%
curved = np.tanh(2 * plane @ unit(20)) + 0.3 * rng.normal(size=1000)
b = np.linalg.lstsq(plane, curved - curved.mean())[0]
print(f"true angle 20°, least squares {np.degrees(np.arctan2(b[1], b[0])):.0f}°")

# %% jupyter={"source_hidden": true}
# Check that least squares found the direction.
assert b @ unit(20) / np.linalg.norm(b) > np.cos(np.radians(5))

# %% [markdown]
# The multiple of $\beta$ can be zero, as it is for a symmetric valley. So a good search tries several starts for each new ridge, among them the least-squares slopes of the residuals and the directions in which the residuals curve most.
#
# The other defence is **pruning**. Grow the model to `max_terms` ridges, more than you want; then drop the one that is missed least, refit the rest, and repeat. A true ridge that was found late can then displace a poor one that was found early.
#
# ## Three ridges in ten dimensions
#
# Now for a problem that no eye could solve. There are ten independent standard normal regressors, of which three are irrelevant, and
#
# $$
# m(x) = \sin(x_1 + x_2) + \tfrac14(x_3 - x_4)^2 + \tanh(x_5 + x_6 + x_7). \tag{12.5}
# $$
#
# We draw 1,000 observations with $\sigma = 0.3$.


# %%
names = [f"x{j}" for j in range(1, 11)]


def regressors(n):
    return pd.DataFrame(rng.normal(size=(n, 10)), columns=names)


def m(x):
    return np.sin(x.x1 + x.x2) + (x.x3 - x.x4) ** 2 / 4 + np.tanh(x.x5 + x.x6 + x.x7)


# %% [markdown]
# The RSS cannot choose $M$, since another ridge can always fit a little more noise. In **five-fold cross-validation** we split the rows into five parts, and predict each part from a fit to the other four. The *whole search* is repeated each time, because a direction that was chosen from all the rows has already seen the answers. Cross-validated errors are themselves noisy, so the **one-standard-error rule** takes the fewest ridges whose error is within a standard error of the least. The package does this unless it is given `terms`.

# %%
data = regressors(1000)
formula = "y ~ " + " + ".join(names)
data["y"] = m(data) + 0.3 * rng.normal(size=1000)
model = npt.projection_pursuit(formula, data, max_terms=6)
model.terms

# %% jupyter={"source_hidden": true}
# Draw both errors at each size.
assert model.terms == 3

ax = plt.gca()
ax.plot(model.path.cv_rmse, "o-", label="cross-validated")
ax.plot(np.sqrt(model.path.rss / 1000), "s-", label="on the fitted rows")
ax.plot([1, 6], [0.3, 0.3], label="σ", **TRUTH)
ax.set(xlabel="number of ridges, M", ylabel="root mean squared error (RMSE)")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 12.6.** Error against the number of ridges, for 1,000 observations from (12.5). Both errors plunge until $M = 3$, and then part company.
#
# The error on the fitted rows creeps on below $\sigma$, which no predictor can expect to do on new rows, while the cross-validated error turns up. Are the three ridges the right three?

# %%
model.directions.T.round(2) + 0  # Adding zero turns −0 into 0.

# %% [markdown]
# Each row picks out one group of regressors. The true entries are $\pm1/\sqrt2 = \pm0.71$ for the pairs and $1/\sqrt3 = 0.58$ for the triple, and the rest should be 0. The order of the ridges and their signs are conventions, since $g(\beta^\top x)$ is also a ridge along $-\beta$, mirrored. The package puts the largest ridge first, and makes each direction's most important entry positive.
#
# `model.plot` draws each ridge over its partial residuals. We add the true ridge whose direction is closest.

# %% jupyter={"source_hidden": true}
# Draw each fitted ridge beside the true one.
true_betas = pd.DataFrame(0.0, ["sine", "square", "tanh"], names)
true_betas.loc["sine", ["x1", "x2"]] = 2**-0.5
true_betas.loc["square", ["x3", "x4"]] = 2**-0.5, -(2**-0.5)
true_betas.loc["tanh", ["x5", "x6", "x7"]] = 3**-0.5
t = np.linspace(-3.2, 3.2, 200)
shapes = {"sine": np.sin(2**0.5 * t), "square": (t**2 - 1) / 2}
shapes["tanh"] = np.tanh(3**0.5 * t)

cosines = (true_betas @ model.directions).abs()
assert cosines.max(axis=1).min() > 0.99
for ax, name in zip(model.plot(panels(cosines.idxmax())), cosines.idxmax()):
    ax.plot(t, shapes[name], **TRUTH)
    ax.set_ylabel("ridge")
plt.show()

# %% [markdown]
# **Figure 12.7.** The three fitted ridges (blue) over their partial residuals, with the true ridges of (12.5), centred (dashed). They part only at the ends, where data are few.
#
# The directions are more accurate than the curves. A direction is a handful of parameters, to which every observation contributes, whereas each stretch of a curve rests on its neighbours alone. [Chapter 13](13_semiparametric.ipynb) builds on that difference.
#
# To see what we have gained, we measure each model's root mean squared error (RMSE) from the true $m$ at 2,000 new points. `with_terms` returns the fit of another size from the same search.

# %%
smooths = "y ~ " + " + ".join(f"s({name})" for name in names)
rivals = {
    "linear": smf.ols(formula, data).fit(),
    "additive": npt.additive(smooths, data),
}
rivals |= {f"M = {k}": model.with_terms(k) for k in (2, 3, 6)}

# %%
new = regressors(2000)
misses = pd.DataFrame({name: fit.predict(new) - m(new) for name, fit in rivals.items()})
distance = np.sqrt((misses**2).mean())
distance.to_frame("RMSE").T.round(2)

# %% jupyter={"source_hidden": true}
# Check the comparison.
assert distance["M = 3"] < distance["additive"] / 4
assert distance["M = 3"] < distance["M = 6"] < distance["M = 2"] / 2

# %% [markdown]
# Three ridges have a small fraction of the additive model's error. With this much data, a ridge too few costs far more than three too many.
#
# ## Where it fails
#
# **A ridge can hide.** One that wiggles quickly looks like noise from any direction but very nearly its own, so the RSS is almost flat and gives the search no guidance. We hide $\sin(\omega\beta^\top X)$ along a random direction, ten times for each frequency $\omega$, and count how often it is found.


# %%
def is_found(omega):
    beta, x = rng.normal(size=10), regressors(1000)
    beta /= np.linalg.norm(beta)
    x["y"] = np.sin(omega * x @ beta) + 0.3 * rng.normal(size=1000)
    fit = npt.projection_pursuit(formula, x, terms=1)
    return abs(beta @ fit.directions["ridge 1"]) > 0.95


# %%
hits = {omega: sum(is_found(omega) for _ in range(10)) for omega in [1, 2, 3, 4]}
for omega, count in hits.items():
    print(f"ω = {omega}: found in {count} of 10")

# %% jupyter={"source_hidden": true}
# Check that slow waves are found and the fastest is not.
assert min(hits[1], hits[2]) >= 9 and hits[4] <= 4

# %% [markdown]
# The two slowest waves are found reliably and the fastest seldom, although the signal is about equally strong in every case and the model is exactly right. The curse of dimensionality has moved from the smoothing into the search. When pursuit finds nothing, there may still be something there.
#
# **The ridges need not be unique.** The bowl $x_1^2 + x_2^2$ is the sum of the squared indexes along *any* two perpendicular directions. Even (12.2) is one choice among many, as $4a\,x_1x_2 = (ax_1 + x_2)^2 - (ax_1 - x_2)^2$ for every $a$. In such cases the directions are not **identifiable**: different values give the same distribution of the data, so no sample can choose between them, however well it settles the surface.
#
# ## A network with one hidden layer
#
# Replace each unknown curve in (12.1) by a shifted and scaled copy of one fixed curve, the **activation function**, such as $\tanh$:
#
# $$
# m(x) = \alpha + \sum_{k=1}^M c_k \tanh(b_k + w_k^\top x). \tag{12.6}
# $$
#
# This is a **neural network** with one hidden layer of $M$ *units*, with weights $w_k$ and $c_k$ and offsets $b_k$. Each unit is a ridge along $w_k/\lVert w_k\rVert$. A unit cannot change its shape, so the network must build other shapes from several units that share a direction. We make our sine ridge in that way, with evenly spaced offsets and the $c_k$ found by least squares.


# %%
def network(t, count):
    units = np.tanh(t[:, None] - np.linspace(-2.5, 2.5, count))
    return units @ np.linalg.lstsq(units, np.sin(np.sqrt(2) * t))[0]


# %% jupyter={"source_hidden": true}
# Draw the networks of three sizes.
for ax, count in zip(panels(f"{count} units" for count in (2, 3, 6)), (2, 3, 6)):
    ax.plot(t, network(t, count))
    ax.plot(t, shapes["sine"], **TRUTH)
    ax.set(xlabel="index", ylabel="ridge")
plt.show()

# %% [markdown]
# **Figure 12.8.** A sine ridge (dashed), approximated by two, three and six tanh units along its direction. It takes several units to do the work of one flexible ridge.
#
# A network uses many simple ridges, which are cheap to train and hard to read. Projection pursuit uses a few flexible ones, in the hope that we can look at them. Both are universal approximators with local minima, and both overfit readily, as the cars will show.
#
# ## Back to the cars
#
# We use chapter 11's regressors: the time for a quarter of a mile (`qsec`), power (`hp`), weight (`wt`) and the number of cylinders. The last enters as two dummies: `C(cyl)[T.6]` is 1 for a car with six cylinders and 0 otherwise, and `C(cyl)[T.8]` marks eight. Let us be ambitious, and ask for four ridges pruned from eight.

# %%
economy = "mpg ~ qsec + hp + wt + C(cyl)"


def four_ridges(cars):
    return npt.projection_pursuit(economy, cars, terms=4, max_terms=8)


# %%
four, linear = four_ridges(cars), smf.ols(economy, cars).fit()
print(f"R²: four ridges {four.r_squared:.2f}, linear {linear.rsquared:.2f}")
four.path.T.round(1)

# %% [markdown]
# The RSS falls at every size, and four ridges leave less than half of the additive model's 96. Next come the directions, and each ridge's **coefficient**: its standard deviation over the cars, in miles per gallon. That is the number by which the ridge would be multiplied if we scaled it to have variance 1, so it says how much the ridge matters.

# %%
four.directions.T.assign(coefficient=four.coefficients.round(1)).round(2) + 0

# %% jupyter={"source_hidden": true}
# Draw the four ridges.
assert four.rss < 96 / 2 and four.directions.loc["hp"].abs().max() < 0.1

for ax in four.plot(panels(4, share="y")):
    ax.set_ylabel("ridge (mpg)")
plt.show()

# %% [markdown]
# **Figure 12.9.** Four ridges fitted to 32 cars, over their partial residuals. The points hug the curves.
#
# The first ridge falls and levels off, and the others bend in interesting ways. From the table, one might add that power plays no part in any of them.
#
# That last conclusion is a mistake about units. An entry is a weight *per unit* of its regressor, and one horsepower is a trifle while 1000 lb is a third of a car. If a regressor $x$ has entry $b$ and standard deviation $s$, it adds $bx = (bs)(x/s)$ to the index. So on the standardised regressor $x/s$ its entry is $bs$. Rescaled to length 1, those entries form the **standardised direction**.

# %%
four.standardised_directions.T.round(2) + 0

# %% jupyter={"source_hidden": true}
# Check that power has a large standardised entry.
assert four.standardised_directions.loc["hp"].abs().max() > 0.4

# %% [markdown]
# Power, which seemed to be absent, has some of the largest entries in the table. Compare entries only on standardised regressors.
#
# It would now be easy to tell a story, naming one ridge bulk and another sportiness. Before we do, we should count. Each ridge has four free numbers in its direction and about four more in its curve, so we have spent some 32 parameters on 32 cars. Three experiments will show what that has bought.
#
# ### Would it fit noise as well?
#
# Shuffle `mpg` among the cars, a dozen times over. That destroys every relation with the regressors, so whatever the model then explains is an illusion.

# %%
shuffles = [cars.assign(mpg=rng.permutation(cars.mpg)) for _ in range(12)]
fakes = [four_ridges(fake) for fake in shuffles]
noise = pd.DataFrame({"four ridges": [fit.r_squared for fit in fakes]})
noise["linear"] = [smf.ols(economy, fake).fit().rsquared for fake in shuffles]
noise.agg(["min", "median", "max"]).rename_axis("R², shuffled").round(2)

# %% jupyter={"source_hidden": true}
# Draw the ridges of the first shuffle.
assert noise["four ridges"].median() > 0.7 and noise.linear.max() < linear.rsquared

for ax in fakes[0].plot(panels(4, share="y")):
    ax.set_ylabel("ridge (shuffled mpg)")
plt.show()

# %% [markdown]
# **Figure 12.10.** Four ridges fitted to the cars after `mpg` has been shuffled. They too have interesting bends and points that follow them, although there is nothing to find.
#
# Four ridges typically "explain" about four fifths of pure noise. The real data do hold a signal: the linear model's $R^2$ is far above anything that it reaches on a shuffle. But neither a high $R^2$ nor a handsome plot can tell us how much of the four ridges is signal.
#
# ### Does it predict?
#
# Leave out each car in turn, repeat the whole search, and predict that car.

# %%
refits = [four_ridges(cars.drop(car)) for car in cars.index]
sized = {k: [fit.with_terms(k) for fit in refits] for k in (1, 2, 4)}
predicted = pd.DataFrame(index=cars.index)
for k, fits in sized.items():
    each = [fit.predict(cars.iloc[[i]]) for i, fit in enumerate(fits)]
    predicted[f"M = {k}"] = np.hstack(each)


# %% [markdown]
# Least squares needs no refitting. The shortcut (9.14) divides each residual by one minus its leverage. That would not do for projection pursuit, whose directions depend on $Y$.


# %%
def left_out(formula):
    fit = smf.ols(formula, cars).fit()
    return fit.model.endog - fit.resid / (1 - fit.get_influence().hat_matrix_diag)


predicted.insert(0, "linear", left_out(economy))

# %% [markdown]
# We compare the models by paired standard errors, which are only a rough guide here, as the 32 fits share most of their rows.


# %%
def compare(predicted, base):
    squares = predicted.sub(cars.mpg, axis=0) ** 2
    gaps = squares.sub(squares[base], axis=0)
    rows = ["RMSE, car left out", f"MSE less that of {base}", "its paired se"]
    return pd.DataFrame([np.sqrt(squares.mean()), gaps.mean(), gaps.sem()], rows)


# %%
scores = compare(predicted, "linear")
rss = [linear.ssr] + [four.with_terms(k).rss for k in sized]
scores.loc["RMSE, fitted cars"] = np.sqrt(np.array(rss) / 32)
scores.round(1)

# %% jupyter={"source_hidden": true}
# Check the gap between fit and prediction, and that the ranking is unsure.
outside, gap, se, inside = (row for _, row in scores.iterrows())
assert outside["M = 4"] > 2 * inside["M = 4"]
assert outside["linear"] < 1.3 * inside["linear"]
assert outside["M = 1"] < outside["M = 4"]
refit = smf.ols(economy, cars.iloc[1:]).fit()
assert np.allclose(refit.predict(cars.iloc[:1]), predicted.linear.iloc[0])
assert (gap.abs() <= 2 * se).all()

# %% [markdown]
# Four ridges miss the cars that they have seen by about 1 mile per gallon, and a car that they have not by about 3. That gulf is the overfit. For the linear model the two errors are close.
#
# The ranking of the models is much less sure. One ridge predicts better than four here, but no fit differs from the linear model by two paired standard errors. Thirty-two cars could hide a large difference; all we can say is that the fall in the RSS has brought no gain that we can demonstrate.
#
# ### Would the directions survive the loss of one car?
#
# We already have 32 refits, each short of one car. From each we take the standardised direction of the largest of four ridges, and for comparison that of the model with a single ridge. Each sign is chosen to agree with the full fit, so that mirror images do not count as disagreement.

# %% jupyter={"source_hidden": true}
# Draw every refit's direction, and measure its angle to the full fit's.
moved = {}
for ax, k in zip(panels(["The largest of four ridges", "A single ridge"]), (4, 1)):
    full = four.with_terms(k).standardised_directions["ridge 1"].to_numpy()
    each = np.array([fit.standardised_directions["ridge 1"] for fit in sized[k]])
    ax.plot(each.T * np.sign(each @ full), color="0.7", linewidth=0.7)
    ax.plot(full, "o-")
    ax.set_xticks(range(5), ["qsec", "hp", "wt", "6 cyl", "8 cyl"])
    ax.set(xlabel="regressor", ylabel="standardised entry", ylim=(-1.05, 1.05))
    moved[k] = np.median(np.degrees(np.arccos(np.abs(each @ full).clip(max=1))))
plt.show()

assert moved[4] > 3 * moved[1]
assert (np.abs(each).argmax(axis=1) == 2).all()  # Weight leads every single ridge.

# %% [markdown]
# **Figure 12.11.** Standardised directions from all the cars (blue), and with each car left out in turn (grey). The largest of four ridges changes with the loss of one car, whereas a single ridge barely moves.
#
# On the left, one car can reverse the role of a regressor. Any story about these ridges would be about these particular 32 cars and this particular local minimum. On the right, weight always leads. Passing this test is the least that we should ask: samples that share all but one car agree far more closely than fresh samples would.
#
# ### What the cars can support
#
# Left to itself, cross-validation chooses a single ridge. We look only at its direction; `chosen.summary()` would print all the tables at once.

# %%
chosen = npt.projection_pursuit(economy, cars)
chosen.standardised_directions.T.round(2) + 0

# %% [markdown]
# The index is mostly weight, with some power. Its ridge, in the next figure, looks like a reciprocal, and there is a reason why it might be. If the fuel burnt per mile is linear in the regressors, then miles per gallon is one over a linear function: a single ridge. A rival explanation is that each 1000 lb costs a fixed *percentage*, which makes $\log(\text{mpg})$ linear and the ridge an exponential.

# %% jupyter={"source_hidden": true}
# Draw the ridge, with a reciprocal and an exponential of the same index.
assert chosen.terms == 1
assert chosen.standardised_directions["ridge 1"].abs().idxmax() == "wt"

(g,) = chosen.ridges
grid = np.linspace(g.x.min(), g.x.max(), 100)
reciprocal = 1 / np.polyval(np.polyfit(g.x, 1 / cars.mpg, 1), grid)
exponential = np.exp(np.polyval(np.polyfit(g.x, np.log(cars.mpg), 1), grid))

ax = points(g.x, cars.mpg)
ax.plot(grid, chosen.intercept + g(grid), label="fitted ridge")
ax.plot(grid, reciprocal, "-.", label="reciprocal")
ax.plot(grid, exponential, ":", label="exponential")
ax.set(xlabel="index: mostly weight, with some power")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 12.12.** Fuel economy against the index of a single ridge. The spline falls ever less steeply. A reciprocal and an exponential of the same index follow it over most of the range.
#
# Can we decide between them? It is tempting to regress gallons per mile on the regressors, and see whether that finds our index. Let us do so, and give the rivals the same chance.

# %%
for response in ["I(1 / mpg)", "np.log(mpg)", "mpg"]:
    fitted = smf.ols(economy.replace("mpg", response), cars).fit().fittedvalues
    r = np.corrcoef(chosen.ridges[0].x, fitted)[0, 1]
    print(f"{response:12} correlation with the index {abs(r):.3f}")

# %% [markdown]
# The first line alone would look like a confirmation. Yet the logarithm does as well, and even the straight line comes close. Proposition 12.2 explains why: if `mpg` depends on the regressors only through one index, so does any function of `mpg`, and least squares tends to find that index whatever the curve. (These regressors are not normal, so this is a guide and not a proof.) Agreement about the direction says almost nothing about the shape of the ridge.
#
# Predictions do depend on the shape. We score both explanations in miles per gallon, together with a third that has no interaction at all: an additive model in the logarithms of weight and power.

# %%
fuel = "I(1 / mpg) ~ qsec + hp + wt + C(cyl)"
percent = "np.log(mpg) ~ qsec + hp + wt + C(cyl)"
additive = "mpg ~ qsec + np.log(hp) + np.log(wt) + C(cyl)"

# %%
simple = predicted[["M = 1"]].copy()
simple["reciprocal"] = 1 / left_out(fuel)
simple["exponential"] = np.exp(left_out(percent))
simple["additive"] = left_out(additive)
compare(simple, "reciprocal").round(1)

# %% [markdown]
# Neither rival differs from the reciprocal by even one paired standard error. All three do a little better than the spline, though we chose them after seeing the data, which favours them. So these cars cannot tell us which explanation is right, or even whether weight and power interact.
#
# On our opening question the models do agree. By the chain rule, the effect of weight in a single ridge is its entry in $\beta$ times the slope $g'$ at the car's index. The table averages each model's effect of weight over the two groups of Figure 12.1.


# %% jupyter={"source_hidden": true}
# Average each model's derivative in weight, and check the conclusions.
def cost(predict):
    """The mean change in mpg for 1000 lb, in each half of the cars."""
    return {
        name: np.mean(predict(half.assign(wt=half.wt + 0.001)) - predict(half)) / 0.001
        for name, half in halves.items()
    }


fits = [smf.ols(f, cars).fit() for f in (fuel, percent, additive)]
costs = pd.DataFrame(
    {
        "M = 1": cost(chosen.predict),
        "reciprocal": cost(lambda rows: 1 / fits[0].predict(rows)),
        "exponential": cost(lambda rows: np.exp(fits[1].predict(rows))),
        "additive": cost(fits[2].predict),
    }
)
assert (costs.iloc[0] < 1.3 * costs.iloc[1]).all() and (costs.iloc[1] < 0).all()

_, gap, se = compare(simple, "reciprocal").to_numpy()
assert (np.abs(gap[2:]) < se[2:]).all() and (gap[1:] < gap[0]).all()

# The bend is real: the squared fitted value improves the linear model.
bent = smf.ols(economy + " + square", cars.assign(square=linear.fittedvalues**2))
assert bent.fit(cov_type="HC3", use_t=True).pvalues["square"] < 0.05

costs.rename_axis("mpg per 1000 lb").round(1)

# %% [markdown]
# Another 1000 lb goes with a loss of roughly 4 to 8 miles per gallon among the lighter, less powerful cars, and roughly 3 among the others. The parametric models have that pattern built in, but the spline and the two lines of Figure 12.1 were free to contradict it. Projection pursuit has done a useful job here: it reduced five regressors to one picture, which suggested simpler models. Choosing among those takes more cars, or some engineering.
#
# ## If you know R's `ppr`
#
# | R | `npteach` |
# |---|---|
# | `ppr(y ~ a + b, data = d, nterms = 4, max.terms = 8)` | `npt.projection_pursuit("y ~ a + b", d, terms=4, max_terms=8)` |
# | `fit$gofn` | `fit.path`, for every size from 1 |
# | `fit$alpha`, `fit$beta` | `fit.directions`, `fit.coefficients` |
# | `update(fit, nterms = 2)` | `fit.with_terms(2)`, with no new search |
# | `summary(fit)`, `plot(fit)`, `predict(fit, new)` | `fit.summary()`, `fit.plot()`, `fit.predict(new)` |
#
# Do not expect two programs to agree on an overfitted model, since they reach different local minima.
#
# <details><summary>What <code>ppr</code> gives on the cars</summary>
#
# It reports an RSS of 11.66, 9.57, 4.00, 1.74 and 0.71 for 4 to 8 terms. These are smaller than ours, partly because our splines are stiffer in so small a sample, and they are not targets. Its $R^2$ of 0.99 is still 0.92 with `mpg` shuffled, and its leave-one-out RMSE is 2.72, against the linear model's 2.70. Merely reordering the rows has moved its 11.66 to below 5 and to above 28. Our fit depends neither on the order of the rows nor on the units, though we have seen how much it depends on the sample.
#
# </details>

# %% jupyter={"source_hidden": true}
# Check that neither units nor the order of the rows changes the fit.
metric = cars.assign(wt=cars.wt * 453.6, hp=cars.hp * 0.7457).iloc[::-1]
assert np.allclose(four_ridges(metric).predict(metric)[::-1], four.fitted, atol=1e-3)

# %% [markdown]
# ## What to remember
#
# - Projection pursuit regression is an additive model in indexes that the data choose: $Y = \alpha + \sum_k g_k(\beta_k^\top X) + \varepsilon$. It captures interactions while smoothing in one dimension, and with enough ridges can approximate any continuous function.
# - It is fitted by adding ridges greedily, backfitting them with Gauss–Newton steps, and pruning. The search can miss a ridge, and the directions need not be identifiable.
# - Choose the number of ridges by cross-validating the whole search. The RSS, $R^2$ and the ridge plots look good on pure noise.
# - Read directions on standardised regressors, and only if they survive a change of sample. Three ridges were easy with 1,000 observations; 32 cars can bear one.
# - Least squares often finds a single index whatever the curve, so agreement about the index confirms no particular curve.
# - A neural network with one hidden layer is the same model, with many ridges of one fixed shape.
#
# On [the exercise sheet](../exercises/12_projection_pursuit/12_projection_pursuit.ipynb) you build a pursuit from polynomials, find out why ridges hide, and decide which directions you would be willing to interpret. [Chapter 13](13_semiparametric.ipynb) is about models like the single ridge, which have a few parameters and one unknown curve.
#
# ## Problems
#
# **Problem 12.1.** (a) Write $m(x) = (3x_1 - 4x_2 + 1)^2$ as a ridge $g(\beta^\top x)$ with $\lVert\beta\rVert = 1$, in both possible ways. (b) Show that the gradient of a differentiable ridge is everywhere a multiple of its direction. (c) Deduce that $x_1x_2$ is not a single differentiable ridge.
#
# **Problem 12.2.** Let $T$ be an index in which weight has a positive entry, and let $b > 0$. Mean fuel economy $m$ is $1/(a + bT)$ in one model and $e^{a - bT}$ in another. (a) For each, express the effect of weight in terms of $m$. (b) If 1000 lb costs a 15 mpg car at the rate of 2.5 mpg, what does each model say for a 30 mpg car? (c) Which cars would you add to the sample to tell the models apart?
#
# **Problem 12.3.** Hold $g(t) = t^2$ fixed. Three observations have regressors $(1, 1)^\top$, $(1, -1)^\top$ and $(2, 0)^\top$, and partial residuals 1.96, 0.04 and 2.56. (a) Verify that $\beta = (0.8, 0.6)^\top$ fits exactly. (b) From $\beta = (1, 0)^\top$, take one Gauss–Newton step (12.4), and give the angle of the new direction. (c) Show that if $g(t) = t$, then $\beta + \delta$ is the vector of least-squares coefficients through the origin, from any start and for any data with regressors of full rank.
#
# **Problem 12.4.** Let $A$ be a symmetric matrix of rank $r$. (a) Use its eigenvectors to write $x^\top Ax$ as a sum of $r$ ridges, and do so for $x_1^2 + 4x_1x_2 + x_2^2$. (b) By differentiating twice, show that fewer than $r$ twice-differentiable ridges will not do. (c) How many ridges does $x_1x_2 + x_3x_4$ need?
#
# **Problem 12.5.** Let $X_1$ and $X_2$ be independent standard normals, and $Y = aX_1^2 + bX_2^2 + \varepsilon$. (a) Find $\operatorname{E}[Y \mid T]$ and its variance, for the index $T$ at angle $\theta$. (b) With $a = 2$ and $b = -1$, find the local maxima of that variance. What share of uniformly random starts would lead a search by small steps to the inferior one? (c) What happens when $a = b$, and why?
#
# **Problem 12.6.** The responses $Y_1, \dots, Y_n$ are independent $N(\mu, \sigma^2)$ noise. The $d$ regressors are fixed, and of full rank once centred. We fit one *straight* ridge, with a constant. (a) Show that $\operatorname{E} R^2 = 1/(n - 1)$ if the direction is fixed in advance. (b) Show that $\operatorname{E} R^2 = d/(n - 1)$ if it is chosen to maximise $R^2$. (c) Evaluate both for the cars, and compare with the shuffles. *Hint:* in any orthonormal basis of the vectors that sum to zero, the centred responses have independent $N(0, \sigma^2)$ coordinates.
#
# **Problem 12.7.** (a) In Proposition 12.2, let $\Sigma = I$, $\operatorname{E} X = 0$ and $\operatorname{E}[Y \mid X] = g(T)$, where $g$ and $g'$ grow no faster than polynomials. Integrate by parts to show that the slopes are $\beta\operatorname{E}g'(T)$. Evaluate the multiple for $g(t) = t^2$ and $t^3$. (b) Now let $Y = (X_1 + X_2)^3 + \varepsilon$, where $X_1$ is standard normal and $X_2$ is independent of it and uniform on $[-\sqrt3, \sqrt3]$. Find the population slopes, and their angle to the true direction. Which step of the proof fails?
#
# **Problem 12.8.** Theorem 12.1 promises approximation, not equality. For a vector $v = (p, q)^\top$, write $D_v = p\,\partial/\partial x_1 + q\,\partial/\partial x_2$. (a) Show that if $m$ is a sum of $M$ infinitely differentiable ridges in the plane, then $D_{v_1} \cdots D_{v_M} m = 0$ for some non-zero vectors $v_1, \dots, v_M$. (b) Show that $D_{v_1} \cdots D_{v_M} e^{x_1x_2}$ is $e^{x_1x_2}$ times a polynomial, and find that polynomial's terms of highest degree. (c) Conclude that $e^{x_1x_2}$ is not a finite sum of such ridges.
#
# ## Further reading
#
# Friedman and Tukey (1974) used the name projection pursuit for a search for revealing views of a cloud of points, with no response. Friedman and Stuetzle (1981) brought the idea to regression, and Huber (1985) surveys the field. Diaconis and Shahshahani (1984) study which functions are exactly sums of ridges, the subject of Problem 12.8.
#
# Li and Duan (1989) extend Proposition 12.2 to other estimators and weaker conditions on the regressors. For ridges that least squares cannot see, Li (1992) finds directions from the average curvature. Cybenko (1989) proves the counterpart of Theorem 12.1 for networks, and section 11.2 of Hastie, Tibshirani and Friedman (2009) presents projection pursuit as the way into them. The cars come from Henderson and Velleman (1981). Full references are in the [bibliography](../docs/bibliography.md).
