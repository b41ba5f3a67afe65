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
# # 20. Regression discontinuity
#
# Does winning a seat in the US Senate help a party to win it again? Parties that hold a seat usually keep it, but that proves little: a state that liked the Democrats six years ago probably likes them still. Nobody can hand out seats at random. Very close elections come near to doing so, however, and a local line can turn them into an answer.
#
# By the end you will be able to
#
# - say when a jump in a regression curve is a causal effect, and for whom;
# - estimate the jump, and choose a bandwidth for that one point;
# - give it an interval that allows for bias;
# - check the design with a covariate, placebo cutoffs and the density of the running variable;
# - estimate an effect when not everybody obeys the cutoff.
#
# You can take this chapter after [chapter 14](14_uncertainty.ipynb), whose bias correction it uses. It also needs the local polynomials of [chapter 10](10_local_polynomials_and_splines.ipynb), but no course in causal inference. Allow about two hours, and as long again for the problems.

# %%
import matplotlib.pyplot as plt
import numpy as np
import statsmodels.api as sm
from scipy import integrate, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(20)

# %% [markdown]
# Each row of `senate` is an election between 1914 and 2010. Its `margin` is the Democrat's lead in percentage points, negative for a defeat, and `vote` is the party's share when the same seat is next contested. We drop the 93 elections from 2006 on, whose seats were not contested again before the data end.

# %%
elections = npt.datasets.senate()
seats = elections.dropna(subset="vote")
X, Y = seats.margin.to_numpy(), seats.vote.to_numpy()
won = X >= 0
print(f"{len(X)} rows; next share after a win {Y[won].mean():.1f}", end=", ")
print(f"after a defeat {Y[~won].mean():.1f}")

# %% jupyter={"source_hidden": true}
# Draw the elections, and their means in narrow bins.
assert len(elections) - len(seats) == 93
assert elections.year[elections.vote.isna()].min() == 2006
MARGIN, VOTE = "Democrat's margin (points)", "share at the next election (%)"
left, right = panels(["Every election", "Means in bins of 2.5 points"], share=False)
points(X, Y, left, markersize=2.5, alpha=0.35)
binned = seats.groupby(np.floor(X / 2.5))[["margin", "vote"]].mean()
points(binned.margin, binned.vote, right, markersize=5, alpha=1)
right.set(xlim=(-40, 40), ylim=(28, 72))
for ax in left, right:
    ax.axvline(0, color="0.3", linestyle=":", linewidth=1)
    ax.set(xlabel=MARGIN, ylabel=VOTE)
plt.show()

# %% [markdown]
# **Figure 20.1.** The Democrats' share at a seat's next election rises with their margin at this one. Binned means, in which no bin straddles zero, show a step where defeat turns into victory.
#
# Winners go on to poll about 22 points more than losers. Much of that gap is the slope, which would be there even if office were worthless. The step is harder to explain away. A state that the Democrats lose by a tenth of a point should be much like one that they win by a tenth, except in who becomes senator.
#
# ## When a jump is an effect
#
# In a **regression discontinuity design**, a treatment is given according to whether a **running variable** $X$ reaches a known **cutoff** $c$. Scholarships go to those above a mark, pensions to those above an age, and seats to those above a margin of zero. Write $D = 1$ for a treated unit and $D = 0$ otherwise. The design is **sharp** if $D = \mathbf 1(X \ge c)$ without exception.
#
# To say what we mean by an effect, give each unit two **potential outcomes**: $Y(1)$, its response if treated, and $Y(0)$, its response if not. The effect on that unit is $Y(1) - Y(0)$. We never see it, because we observe only $Y = Y(D)$. Each potential outcome has its own regression curve,
#
# $$
# m_d(x) = \operatorname{E}[Y(d) \mid X = x], \qquad d = 0, 1,
# $$
#
# and the curve that we can estimate, $m(x) = \operatorname{E}[Y \mid X = x]$, follows $m_0$ up to the cutoff and $m_1$ from there on. Here is a simulated world in which we know both. Its cutoff is 0, its $X$ is uniform on $[-1, 1]$, and its noise has standard deviation $\sigma = 0.3$.


# %%
def m0(x):
    return np.exp(2 * x) - 1


def m1(x):
    return 2 - np.exp(-2 * x)


def m(x):
    return np.where(x >= 0, m1(x), m0(x))


x = rng.uniform(-1, 1, 1000)
Ys = m(x) + 0.3 * rng.normal(size=(2000, 1000))  # A row for each sample.

# %% jupyter={"source_hidden": true}
# Draw both potential outcomes' curves, fading the halves that are never seen.
ax = points(x, Ys[0], markersize=2.5, alpha=0.3)
for curve, side, colour, name in [
    (m1, 1, "C0", "treated"),
    (m0, -1, "C1", "untreated"),
]:
    seen = side * np.linspace(0, 1, 100)
    ax.plot(seen, curve(seen), "--", color=colour, label=f"mean if {name}")
    ax.plot(-seen / 4, curve(-seen / 4), ":", color=colour)
ax.annotate("", (0, 1), (0, 0), arrowprops={"arrowstyle": "<->"})
ax.text(0.02, 0.55, "τ", fontsize=13)
ax.set(xlabel="running variable", ylabel="response")
ax.legend(loc="upper left")
plt.show()

# %% [markdown]
# **Figure 20.2.** The mean potential outcomes in the simulated world. Each is observed on one side of the cutoff (dashed) and hidden on the other (dotted). Only at the cutoff do data come close to both, and there they differ by $\tau = 1$.
#
# Write $m(c+)$ and $m(c-)$ for the limits of $m$ from the right and from the left.
#
# > **Theorem 20.1 (Identification by continuity).** In a sharp design, let $X$ have a positive density near $c$, and let $m_0$ and $m_1$ be continuous at $c$. Then the mean effect at the cutoff, $\tau = \operatorname{E}[Y(1) - Y(0) \mid X = c]$, is
# >
# > $$
# > \tau = m(c+) - m(c-). \tag{20.1}
# > $$
#
# *Proof.* The positive density means that the data determine $m$ on both sides of $c$. To the right, $Y = Y(1)$, so $m = m_1$ there, and continuity gives $m(c+) = m_1(c)$. Likewise $m(c-) = m_0(c)$. Subtract. ∎
#
# Notice what is not assumed. The treated may differ from the untreated in any number of unmeasured ways, provided that those differences change smoothly with $X$. Continuity fails if something else happens at the same cutoff, as when a pension and free medicine both start at 65. It can also fail if units choose their side.
#
# The conclusion is narrow, too. It concerns units at the cutoff, and the dotted curves could go anywhere. We shall learn what a seat is worth to a party in an evenly divided state, and nothing about a safe one.
#
# ## Two local lines
#
# Both limits in (20.1) are values of a curve at the very end of its data. That is the worst place for a local mean, whose window then holds points on one side only. With a rising curve it is too high on the right of the cutoff and too low on the left, so the two boundary biases, each of order $h$, add up in the difference.
#
# Chapter 10's local line has no bias from a slope. Fit one to the rows at or above the cutoff, minimising
#
# $$
# \sum_{X_i \ge c} K\!\left(\frac{X_i - c}{h}\right)\bigl\{Y_i - \beta_0 - \beta_1(X_i - c)\bigr\}^2, \tag{20.2}
# $$
#
# and another to the rows below it. Our estimate $\hat\tau$ is the right intercept less the left. Each intercept is a weighted sum of responses, and therefore so is their difference:
#
# $$
# \hat\tau = \sum_{i=1}^n W_iY_i. \tag{20.3}
# $$
#
# We compute the $W_i$ by weighted least squares, with $c = 0$ and the triangular kernel $K(v) = \max(1 - \lvert v\rvert, 0)$. The degree is an argument, since we shall soon want another.


# %%
def weights(X, h, degree=1):
    """The weight of each response in the jump at 0."""
    W = np.zeros(len(X))
    for side, sign in [(X >= 0, 1), (X < 0, -1)]:
        v = X[side] / h
        K, B = np.maximum(1 - abs(v), 0), np.vander(v, degree + 1, increasing=True)
        W[side] = sign * np.linalg.solve(B.T * K @ B, B.T * K)[0]
    return W


# %%
at_15 = npt.discontinuity(X, Y, cutoff=0, bandwidth=15)
print(f"local lines: ours {weights(X, 15) @ Y:.4f}, npteach {at_15.estimate:.4f}")
print(f"local means: {weights(X, 15, degree=0) @ Y:.4f}")

# %% jupyter={"source_hidden": true}
# Check against the package, chapter 10's smoother, and rdrobust's values at h = 15.
assert np.isclose(weights(X, 15) @ Y, at_15.estimate)
ends = [
    npt.local_polynomial(X[k], Y[k], 15, "triangular", exact=True)(0)
    for k in (won, ~won)
]
assert np.isclose(ends[0] - ends[1], at_15.estimate)
assert np.allclose([at_15.estimate, at_15.corrected], [7.487286, 9.085628], rtol=1e-6)

# %% [markdown]
# With $h = 15$ the jump is about 7.5 points, a third of the raw gap. Local means give more, as the slope led us to expect.
#
# ### Bias and variance at a boundary
#
# Take the right side, and put $v_i = (X_i - c)/h$. In a narrow window the design density is nearly the constant $f(c)$, so a sum $\sum_i v_i^jK(v_i)$ is close to $nhf(c)\mu_j$, where $\mu_j = \int_0^\infty v^jK(v)\,dv$. Solving the two normal equations of (20.2) with these in place of the sums gives
#
# $$
# W_i \approx \frac{K^*(v_i)}{nhf(c)}, \qquad
# K^*(v) = \frac{\mu_2 - \mu_1v}{\mu_0\mu_2 - \mu_1^2}\,K(v). \tag{20.4}
# $$
#
# This $K^*$ is the **boundary equivalent kernel**. For the triangle it is $6(1 - 2v)(1 - v)$, which turns negative halfway out: a line that is lifted at its far end tips down at the cutoff. Two constants sum it up,
#
# $$
# b = \int_0^\infty v^2K^*(v)\,dv, \qquad r = \int_0^\infty K^*(v)^2dv,
# $$
#
# and play the parts of $\kappa_2$ and $\kappa_1$. Expand $m$ about $c$. The line reproduces the constant and linear terms exactly, leaving a bias of $\frac12m''(c+)\sum_iW_i(X_i - c)^2 \approx \frac12h^2b\,m''(c+)$. The two sides use different rows, so their variances add, while their biases subtract. Replacing sums by integrals was heuristic, and we quote the result.
#
# > **Theorem 20.2 (Bias and variance of the jump).** Let the rows be independent draws, with $f$ continuous and positive at $c$. On each side let $m''$ and the noise variance be continuous, with limits $m''(c\pm)$ and $\sigma_\pm^2$. Let $K$ be a bounded, symmetric density that is zero outside an interval. As $h \to 0$ and $nh \to \infty$, the bias and variance given the design have the leading terms
# >
# > $$
# > \operatorname{bias}\hat\tau \approx \tfrac12h^2b\,\Delta, \qquad
# > \operatorname{Var}\hat\tau \approx \frac{r(\sigma_+^2 + \sigma_-^2)}{nhf(c)}, \tag{20.5}
# > $$
# >
# > where $\Delta = m''(c+) - m''(c-)$.
#
# The triangle has $b = -0.1$ and $r = 4.8$ (Problem 20.2). Compare that $r$ with $\kappa_1 = 2/3$: a local line has about seven times the variance at a boundary that it has in the interior, and we need two of them. Regression discontinuity takes a lot of data.
#
# ## The best bandwidth at one point
#
# Earlier chapters chose $h$ for a whole curve. Now only one number matters, so we minimise its mean squared error. Add the squared bias in (20.5) to the variance, and set the derivative in $h$ to zero:
#
# $$
# h^* = \left\{\frac{r(\sigma_+^2 + \sigma_-^2)}{b^2\Delta^2f(c)\,n}\right\}^{1/5}. \tag{20.6}
# $$
#
# Every ingredient belongs to the cutoff. In our simulated world $\Delta = -4 - 4$ and $f(c) = 1/2$.

# %%
best = (4.8 * 2 * 0.3**2 / (0.1**2 * 8**2 * 0.5 * 1000)) ** (1 / 5)
jumps = Ys @ weights(x, best)
print(f"h* = {best:.2f}")
print(f"bias {jumps.mean() - 1:.3f}, formula {0.5 * best**2 * 0.1 * 8:.3f}")
print(f"sd   {jumps.std():.3f}, formula {(4.8 * 2 * 0.3**2 / (500 * best)) ** 0.5:.3f}")

# %% [markdown]
# The formulas are within about a tenth, although they know nothing of where our 1,000 values of $X$ happened to fall. On which side of 1 will a wide window put the estimates?


# %% jupyter={"source_hidden": true}
# Draw one sample's two lines, and the jumps in all the samples.
def draw_window(h=0.6):
    left, right = panels([f"One sample, h = {h:.2f}", "2,000 estimates"], share=False)
    points(x, Ys[0], left, markersize=2, alpha=0.25)
    for sign in [-1, 1]:
        near, t = (sign * x > 0) & (sign * x < h), sign * np.linspace(1e-9, 1, 50)
        line = np.polyfit(x[near], Ys[0, near], 1, w=np.sqrt(1 - abs(x[near]) / h))
        left.plot(t, m(t), **TRUTH)
        left.plot(h * t, np.polyval(line, h * t), color="C0", linewidth=2.2)
    left.set(xlabel="running variable", ylabel="response", ylim=(-1.7, 2.7))
    counts, edges = np.histogram(Ys @ weights(x, h), np.linspace(0.4, 1.6, 61))
    right.stairs(counts, edges, fill=True, alpha=0.7)
    right.axvline(1, **TRUTH)
    right.set(xlabel="estimated jump", ylabel="samples", ylim=(0, 430))


explore(draw_window, h=np.r_[0.05, 0.075, 0.1, 0.15, 0.2, 0.25, np.arange(3, 11) / 10])

assert 0.01 < jumps.mean() - 1 < 0.4 * best**2 + 0.005
assert np.isclose(jumps.std(), (0.864 / (500 * best)) ** 0.5, rtol=0.2)
assert weights(x, 1) @ m(x) > weights(x, 0.6) @ m(x) > 1.05

# %% [markdown]
# **Figure 20.3.** Two local lines, and the distribution of their jump. At $h = 0.6$, twice the best bandwidth, the fit looks good but most estimates exceed the true jump of 1.
#
# <details><summary>Answer</summary>
#
# Above. A line through the concave right half overshoots at the cutoff, and one through the convex left half undershoots. Both errors widen the gap. Had the halves bent the same way by the same amount, the errors would have cancelled, which is why (20.5) involves the *difference* of the curvatures. At the other end of the slider the bias is gone, but each line rests on about 25 points.
#
# </details>
#
# With real data we estimate the ingredients of (20.6) and plug them in, as [chapter 5](05_cross_validation.ipynb) did for a density. The curvatures come from local quadratics, whose own bandwidth needs third derivatives, so `npt.discontinuity` works down to $h$ in three steps. An estimate of $\Delta$ near zero would send $h$ to infinity. To prevent this, a multiple of that estimate's variance is added to its square.
#
# ### Why the triangle?
#
# At $h^*$ the mean squared error depends on the kernel only through $(b^2r^4)^{1/5}$, which lets us rank kernels as we did in the interior.


# %%
def boundary_risk(K):
    v = np.linspace(0, min(K.support, 8), 4001)
    mu = [integrate.simpson(v**j * K(v), x=v) for j in range(3)]
    star = (mu[2] - mu[1] * v) * K(v) / (mu[0] * mu[2] - mu[1] ** 2)
    b, r = integrate.simpson([v**2 * star, star**2], x=v)
    return (b**2 * r**4) ** (1 / 5)


# %% jupyter={"source_hidden": true}
# Print each kernel's least error, relative to the triangle's.
risks = {name: boundary_risk(K) for name, K in npt.KERNELS.items()}
for name in sorted(risks, key=risks.get):
    print(f"{name:13} {risks[name] / risks['triangular']:.3f}")
assert min(risks, key=risks.get) == "triangular"
assert np.isclose(risks["triangular"], (0.1**2 * 4.8**4) ** 0.2)
assert max(risks.values()) < 1.1 * risks["triangular"]

# %% [markdown]
# Epanechnikov's kernel, the best in the interior, loses at a boundary to the triangle. Cheng, Fan and Marron (1997) prove that no kernel does better there, which is why it is the default. The worst kernel loses only 6%, so the bandwidth still matters far more.
#
# ## An interval that allows for bias
#
# At $h^*$ the bias is half the standard deviation, however large the sample (Problem 20.4). By (14.2), the **conventional interval** $\hat\tau \pm 1.96\,\text{se}$ then covers about 92% of the time, and less if the window is any wider.
#
# Chapter 14's remedy applies. The leading bias on a side is $\frac12m''\sum_iW_i(X_i - c)^2$, and the coefficient $\hat\beta_2$ of a local quadratic estimates $\frac12m''$. Subtract the estimated bias, and something simple remains.
#
# > **Proposition 20.3 (The corrected line is a quadratic).** On one side of $c$, fit a local line, with weights $W_i$, and a local quadratic, with coefficients $\hat\beta_0, \hat\beta_1, \hat\beta_2$. Use the same kernel and bandwidth, and let three distinct $X_i$ have positive kernel weight. Then
# >
# > $$
# > \sum_iW_iY_i - \hat\beta_2\sum_iW_i(X_i - c)^2 = \hat\beta_0. \tag{20.7}
# > $$
#
# *Proof.* Write $Y_i = \hat\beta_0 + \hat\beta_1(X_i - c) + \hat\beta_2(X_i - c)^2 + e_i$, multiply by $W_i$ and sum. A local line reproduces lines, so the first two terms give $\hat\beta_0$. Each $W_i$ is the kernel weight times a linear function of $X_i$, and the quadratic's normal equations make its residuals $e_i$ orthogonal to any such thing. The last term therefore vanishes. ∎
#
# So the bias-corrected jump $\tilde\tau$ is the jump between two local quadratics, with weights $\tilde W_i$, say. The correction is itself noisy, and the standard error must be that of $\tilde\tau$:
#
# $$
# \tilde\tau \pm 1.96\,\text{se}, \qquad \text{se}^2 = \sum_{i=1}^n\tilde W_i^2e_i^2. \tag{20.8}
# $$
#
# This is chapter 14's robust bias correction, in which the $e_i$ are the quadratics' residuals. The bandwidth is still the one chosen for the *line*, at which the quadratic's bias is of smaller order than its noise.

# %%
W, e = weights(X, 15, degree=2), np.zeros(len(X))
for side in [won, ~won]:
    root_K = np.sqrt(np.maximum(1 - abs(X[side]) / 15, 0))
    e[side] = Y[side] - np.polyval(np.polyfit(X[side], Y[side], 2, w=root_K), X[side])

print(f"ours    {W @ Y:.4f}, standard error {np.sqrt(W**2 @ e**2):.2f}")
print(f"npteach {at_15.corrected:.4f}, standard error {at_15.standard_error:.2f}")

# %% [markdown]
# The package's standard error is slightly larger, since it divides each residual by one minus its leverage (the HC3 correction). It also takes its multiplier from Student's $t$.
#
# Does the extra noise really need counting? We try three intervals on the simulated samples. To isolate the effect of bias, each uses the known $\sigma$.

# %% jupyter={"source_hidden": true}
# Find each interval's coverage at each bandwidth; check the standard error above.
assert np.isclose(W @ Y, at_15.corrected)
assert 1 < at_15.standard_error / np.sqrt(W**2 @ e**2) < 1.05


def coverage(h, centre, spread):
    """Centre on the fit of one degree, with the standard deviation of another."""
    sd = 0.3 * np.linalg.norm(weights(x, h, spread))
    return np.mean(abs(Ys @ weights(x, h, centre) - 1) < 1.96 * sd)


widths = np.linspace(0.1, 0.8, 15)
(ax,) = panels(1)
for name, degrees, style in [
    ("robust", (2, 2), "-"),
    ("conventional", (1, 1), "-."),
    ("corrected, with the line's standard error", (2, 1), ":"),
]:
    ax.plot(widths, [100 * coverage(h, *degrees) for h in widths], style, label=name)
ax.axhline(95, **TRUTH)
ax.axvline(best, color="0.6", linewidth=1)
ax.text(best + 0.005, 62, "h*")
ax.set(xlabel="bandwidth", ylabel="coverage (%)", ylim=(25, 100))
ax.legend(loc="lower left", frameon=True)
plt.show()

assert min(coverage(h, 2, 2) for h in widths) > 0.91 and coverage(0.6, 1, 1) < 0.7
assert 0.76 < coverage(best, 2, 1) < 0.87 < coverage(best, 1, 1)

# %% [markdown]
# **Figure 20.4.** Coverage of three 95% intervals for the jump. The conventional one fails as the window widens. Correcting the bias while keeping the line's standard error is worse still at $h^*$. The robust interval stays near 95%.
#
# The price is an interval about one and a half times as long. One thing remains to test, which is the whole procedure, with the bandwidth and the noise both estimated from each sample.

# %%
limits = np.array([npt.discontinuity(x, y).interval() for y in Ys[:300]])
covered = np.mean((limits[:, 0] < 1) & (limits[:, 1] > 1))
print(f"coverage {covered:.0%}, give or take {np.sqrt(0.95 * 0.05 / 300):.0%}")

# %% [markdown]
# ### A coarse running variable
#
# Robust bias correction needs a window that shrinks as $n$ grows. If $X$ is an age in whole years, the window cannot: a quadratic needs three values on each side. More rows then shrink the standard error and leave the bias as it was, so the interval closes in on the wrong number.
#
# If the plug-in bandwidth $\hat h$ reaches fewer than three values on a side, the package widens it to an $h$ that does. To gauge the quadratic's bias $B$, it also fits a cubic that reaches four values. It takes $B^2$ to be the squared gap between the two fits at the cutoff, summed over both sides, plus the amount by which the cubic's jump has the larger variance. With a continuous $X$ the bias would grow as $h^3$, so we put the share $1 - (\hat h/h)^3$ of it down to the widening, and add $B^2\{1 - (\hat h/h)^3\}^2$ to the squared standard error.
#
# A bandwidth that you give gets no such allowance, so we can compare the two intervals in one window. We simulate the spending of 20,000 people aged 55 to 74, with a jump of 0.3 at 65.

# %%
stream, ends = np.random.default_rng(20), []
for _ in range(100):
    age = stream.integers(55, 75, 20_000)
    spending = stream.normal(np.sin((age - 62) / 3) + 0.3 * (age >= 65), 0.15)
    chosen = npt.discontinuity(age, spending, 65)
    given = npt.discontinuity(age, spending, 65, chosen.bandwidth)
    ends.append([given.interval(), chosen.interval()])

# %% jupyter={"source_hidden": true}
# Score the two intervals.
low, high = np.moveaxis(ends, 2, 0)
hits, lengths = np.mean((low < 0.3) & (high > 0.3), 0), np.mean(high - low, 0)
for name, hit, length in zip(["without", "with"], hits, lengths):
    print(f"{name:7} the allowance: coverage {hit:.0%}, length {length:.2f}")
assert hits[0] < 0.8 < 0.9 < hits[1] and 1.8 < lengths[1] / lengths[0] < 2.3

# %% [markdown]
# The allowance doubles the interval's length here, and it is heuristic. We took the ages to be exact, so no row lies between 64 and 65, and what the curve does there is an assumption that more data cannot test. The sheet shows how to state one as a bound on the curvature. Ages that have been rounded down bring a further bias (Problem 20.8).
#
# ## What a seat is worth
#
# We can now let the data choose $h$ for the Senate.

# %%
jump = npt.discontinuity(seats.margin, seats.vote)
jump.summary()

# %% jupyter={"source_hidden": true}
# Draw the fit, and the robust interval over a range of bandwidths.
left, right = panels(["The two local lines", "Other bandwidths"], share=False)
jump.plot(left).set(xlabel=MARGIN, ylabel=VOTE, xlim=(-50, 50), ylim=(25, 75))
windows = np.arange(4, 41, 2)
fits = [npt.discontinuity(X, Y, bandwidth=h) for h in windows]
lower, upper = np.transpose([fit.interval() for fit in fits])
right.fill_between(windows, lower, upper, alpha=0.2, linewidth=0)
right.plot(windows, [fit.corrected for fit in fits], label="corrected")
right.plot(windows, [fit.estimate for fit in fits], "-.", label="local line")
right.axvline(jump.bandwidth, color="0.6", linewidth=1)
right.axhline(0, color="0.3", linewidth=1)
right.set(xlabel="bandwidth (points)", ylabel="jump (points)")
right.legend()
plt.show()

assert covered > 0.9 and lower.min() > 0
assert np.isclose(jump.bandwidth, 17.7544, rtol=0.1)  # rdrobust's choice.
assert np.allclose([jump.estimate, *jump.interval()], [7.4, 4.2, 12.4], atol=0.25)

# %% [markdown]
# **Figure 20.5.** Left: binned means, and the local lines at the chosen bandwidth. Right: the jump at other bandwidths, with robust 95% intervals shaded. Narrow windows give larger and noisier estimates, but every interval lies above zero.
#
# A narrow win adds about 7 points to the party's share at the next election, with an interval from about 4 to 12. The custom is to report the line's estimate, which has the smaller mean squared error, beside the quadratic's interval, so the one is not in the middle of the other. The `rdrobust` package, the standard in applied work, chooses $h = 17.8$ and finds 7.4 too. Its default interval differs a little from ours, as it estimates the bias in a second, wider window.
#
# Three more calculations test the conclusion. The first uses no smoother, and simply compares the elections decided by under two points. The second allows elections in one state to share their noise, through `cluster=seats.state` ([chapter 19](19_clusters_seasons_and_groups.ipynb)). That needs many clusters on *each* side: the side with fewer limits the degrees of freedom, and a side with only one is refused. The third takes as its response whether the party wins over half of the next vote.

# %% jupyter={"source_hidden": true}
# Audit the jump by a t test, by clustering, and with a binary response.
close = stats.ttest_ind(Y[won & (X < 2)], Y[~won & (X > -2)], equal_var=False)
by_state = npt.discontinuity(X, Y, cluster=seats.state)
majority = npt.discontinuity(X, Y > 50)
print("closest elections:  {:.1f} to {:.1f}".format(*close.confidence_interval()))
print("clustered by state: {:.1f} to {:.1f}".format(*by_state.interval()))
print(
    "chance of a majority: up {:.2f}, interval {:.2f} to {:.2f}".format(
        majority.estimate, *majority.interval()
    )
)
assert min(close.confidence_interval()[0], by_state.interval()[0]) > 3
assert majority.interval()[0] > 0.1 and abs(majority.estimate - 0.33) < 0.04

# %% [markdown]
# All agree that winning helps: it raises the chance of a majority next time by about 33 percentage points. This is an advantage to the *party*, whether or not the same senator stands again, and it is measured against the other party's holding the seat. It also averages over a century, in which it need not have been constant.
#
# ## Two tempting shortcuts
#
# ### A polynomial through everything
#
# Why not avoid the bandwidth, and fit a flexible polynomial to all the rows on each side? An enormous $h$ makes our function do that.

# %%
for degree in range(1, 7):
    print(f"degree {degree}: jump {weights(X / 100, 1e6, degree) @ Y:.1f}")

# %% jupyter={"source_hidden": true}
# Draw each election's weight, and check the global fit by ordinary least squares.
quartic = weights(X / 100, 1e6, 4)
ols = [sm.OLS(Y[k], np.vander(X[k] / 100, 5)).fit().params[-1] for k in (won, ~won)]
assert np.isclose(quartic @ Y, ols[0] - ols[1], rtol=1e-4)

both = {"Local lines": weights(X, jump.bandwidth), "Global quartics": quartic}
for ax, each in zip(panels(both), both.values()):
    ax.axhline(0, color="0.7", linewidth=1)
    points(X, each, ax, color="C0", markersize=2.5)
    ax.set(xlabel=MARGIN, ylabel="weight in the jump")
plt.show()

assert 0.15 < abs(quartic[abs(X) > 20]).sum() / abs(quartic).sum() < 0.45

# %% [markdown]
# **Figure 20.6.** The weight $W_i$ of each election in the estimated jump. Local lines ignore all but fairly close races. Global quartics give landslides weights of both signs.
#
# The answer ranges from about 5 to 9 with the degree, so we have only exchanged one choice for another. The weights show the deeper fault. Under the quartic, an election won by 60 points helps to decide what happens at a margin of zero. Any feature out there that the polynomial cannot follow becomes bias at the cutoff, and a larger sample does not reduce it. Theorem 20.1 needs only the neighbourhood of $c$, and the estimator should use no more.
#
# ### A bandwidth for the whole curve
#
# Cross-validation has the same fault in another form: it scores predictions everywhere. Let us add ripples to the simulated curve beyond $\lvert x\rvert = 0.5$. They leave (20.6) exactly as it was. For ten samples from each world we choose $h$ in both ways, and compute the root mean squared error of the jump at the chosen values.


# %% jupyter={"source_hidden": true}
# Compare cross-validation, averaged over the two sides, with the plug-in.
def cross_validated(y):
    fits = [
        npt.local_polynomial(x[k], y[k], "cv", "triangular") for k in (x < 0, x >= 0)
    ]
    return np.mean([fit.bandwidth for fit in fits])


def plug_in(y):
    return npt.discontinuity(x, y).bandwidth


ripples, rmse = np.sin(20 * np.maximum(abs(x) - 0.5, 0)) ** 3, {}
for world, extra in [("plain", 0), ("rippled", ripples)]:
    for name, rule in [("cross-validation", cross_validated), ("plug-in", plug_in)]:
        chosen = [rule(y + extra) for y in Ys[:10]]
        Ws = np.array([weights(x, h) for h in chosen])
        mse = (Ws @ (m(x) + extra) - 1) ** 2 + 0.3**2 * np.sum(Ws**2, axis=1)
        rmse[world, name] = error = np.sqrt(mse.mean())
        print(
            f"{world:8} {name:17} median h {np.median(chosen):.2f}, error {error:.2f}"
        )
assert rmse["rippled", "cross-validation"] > 1.7 * rmse["rippled", "plug-in"]
assert 0.7 < rmse["plain", "cross-validation"] / rmse["plain", "plug-in"] < 1.4
assert rmse["rippled", "plug-in"] < 1.5 * rmse["plain", "plug-in"]

# %% [markdown]
# In the plain world the two rules do about equally well. But to follow ripples that have nothing to do with the question, cross-validation shrinks the window to a sliver, and its error ends up far above the plug-in's. The plug-in is not wholly immune, since its first step fits all the data, but it loses little.
#
# ## Checking the design
#
# Continuity cannot be tested, because half of each curve is hidden. We can, however, look for the traces that its failure would leave.
#
# ### A covariate
#
# A victory cannot change the past. If narrow winners and narrow losers are alike, then nothing that was settled before the election should jump at the cutoff. This is a check of **covariate balance**. We try the party's share at the state's previous Senate election.

# %%
known = elections.dropna(subset="demvoteshlag1")
past = npt.discontinuity(known.margin, known.demvoteshlag1)
print("jump {:.1f}, interval {:.1f} to {:.1f}".format(past.estimate, *past.interval()))

# %% [markdown]
# The interval includes zero, but it also includes an imbalance as large as our effect. It would be wrong to say that balance has been shown. A more useful question is whether this imbalance, if real, could explain our result. Add the covariate to the local regression, and see what is left of the jump.

# %% jupyter={"source_hidden": true}
# Fit both local lines as one regression, without and with the covariate.
near = known.dropna(subset="vote").query("abs(margin) < @jump.bandwidth")
treated, K = 1.0 * (near.margin >= 0), 1 - abs(near.margin) / jump.bandwidth
lines = np.c_[treated, np.ones(len(near)), near.margin, treated * near.margin]
without, adjusted = (
    sm.WLS(near.vote.to_numpy(), columns, K).fit().params[0]
    for columns in [lines, np.c_[lines, near.demvoteshlag1]]
)
print(
    f"rows with both shares: jump {without:.1f}, or {adjusted:.1f} given the past one"
)
assert abs(without - adjusted) < 1 and past.interval()[0] < 0 < 7.4 < past.interval()[1]

# %% [markdown]
# The estimate falls by about half a point, so this covariate accounts for little of it.
#
# ### Placebo cutoffs
#
# Nothing happens at a margin of 20, so the method should find no jump there. At each such **placebo cutoff** we use only the rows on its own side of zero, lest the real jump fall inside the window.


# %%
def placebo(c, bandwidth):
    side = won if c > 0 else ~won
    return npt.discontinuity(X[side], Y[side], c, bandwidth)


cutoffs = [-30, -25, -20, -15, -10, 10, 15, 20, 25, 30]

# %% jupyter={"source_hidden": true}
# Draw the robust intervals at the placebo cutoffs, and at the real one.
rules = {"At the main bandwidth": jump.bandwidth, "Each at its own bandwidth": "mse"}
rejected = []
for ax, rule in zip(panels(rules), rules.values()):
    fits = [placebo(c, rule) for c in cutoffs]
    rejected.append([fit.cutoff for fit in fits if fit.p_value < 0.05])
    for fit in [*fits, jump]:
        half, colour = np.ptp(fit.interval()) / 2, "C0" if fit is jump else "0.45"
        ax.errorbar(fit.cutoff, fit.corrected, half, fmt="o", color=colour, ms=4)
    ax.axhline(0, color="0.3", linewidth=1)
    ax.set(xlabel="cutoff (points)", ylabel="corrected jump (points)")
plt.show()

assert rejected == [[], [-10, 10]]
assert max(placebo(c, "mse").bandwidth for c in [-10, 10]) < 5
assert round(stats.binom.sf(1, 10, 0.05), 2) == 0.09

# %% [markdown]
# **Figure 20.7.** Robust 95% intervals at ten placebo cutoffs (grey) and at the real one (blue). At the main bandwidth every placebo interval includes zero. With bandwidths chosen afresh, those at $\pm10$ just miss it.
#
# Should those two worry us? If the ten tests were independent, chance would give two or more rejections about 9% of the time. These two come from windows of under five points, have opposite signs, and vanish at the main bandwidth, whereas the real jump survived every bandwidth in Figure 20.5. They look like noise, though most of these intervals are too wide to exclude a jump of a few points. Decide on your checks beforehand and report them all: with enough cutoffs and bandwidths, one can make a design pass or fail at will.
#
# ### The density of the running variable
#
# The gravest threat is **manipulation**, in which units control which side they land on. Suppose that a treatment does nothing at all, but that among those who would just miss the cutoff, the ones with good prospects manage to get over it.

# %%
score, outcome = rng.uniform(-1, 1, 20_000), 0.3 * rng.normal(size=20_000)
reach = rng.exponential(0.15, 20_000)  # How large a shortfall each can make up.
pushed = (-reach < score) & (score < 0) & (outcome > 0)
score[pushed] *= -1
false = npt.discontinuity(score, outcome)
print("no effect, yet the interval is {:.2f} to {:.2f}".format(*false.interval()))

# %% [markdown]
# The method has found a real jump in the curve, which is not an effect. But those who crossed have left a shortage on one side and an excess on the other. McCrary's **density test** looks for them. Make a fine histogram with an edge at the cutoff, treat its heights as responses, and estimate their jump with the tool that we already have.


# %%
def density_jump(X, bin_width, h):
    edges = bin_width * np.arange(-40, 41)
    heights = np.histogram(X, edges)[0] / (len(X) * bin_width)
    return npt.discontinuity(edges[1:] - bin_width / 2, heights, bandwidth=h)


tests = {
    "Manipulated": density_jump(score, 0.01, 0.2),
    "Senate": density_jump(elections.margin, 0.5, 20),
}

# %% jupyter={"source_hidden": true}
# Draw both tests; audit the Senate's by counting its closest races.
for ax, test, label in zip(
    panels(tests, share=False), tests.values(), ["running variable", MARGIN]
):
    test.plot(ax).set(xlabel=label, ylabel="density", ylim=(0, 1.1 * ax.get_ylim()[1]))
plt.show()

closest = elections.margin[abs(elections.margin) < 2]
assert (np.sum(closest >= 0), len(closest)) == (52, 102)
assert false.interval()[0] > 0 and tests["Manipulated"].p_value < 0.01
assert tests["Senate"].p_value > 0.2
relative = tests["Senate"].interval() / npt.kde(elections.margin)(0)
assert np.allclose(relative, [-0.4, 0.4], atol=0.08)

# %% [markdown]
# **Figure 20.8.** Histogram heights near the cutoff, averaged in pairs, with a local line on each side. Manipulation leaves a plain step in the density. The Senate's margins show none.
#
# A simple count agrees: of the 102 races decided by under two points, the Democrats won 52. The Senate's test has $p \approx 0.9$ (a different test, in the `rddensity` package, gives about 0.4), but once more the interval matters as much as the verdict. It allows a step of over 40% of the density in either direction, so it rules out only gross manipulation. Nor can a density reveal cheating that moves equal numbers each way (Problem 20.6). The best evidence is knowledge of how the running variable is made. A candidate can work for more votes, but can hardly arrange to win by a hundred rather than lose by a hundred.
#
# If you doubt the closest races nonetheless, leave them out. This is called a doughnut check.

# %%
for hole in [1, 2]:
    kept = abs(X) >= hole
    fit = npt.discontinuity(X[kept], Y[kept], bandwidth=jump.bandwidth)
    low, high = fit.interval()
    print(f"margins from {hole}: {fit.estimate:.1f}, interval {low:.1f} to {high:.1f}")

# %% jupyter={"source_hidden": true}
# Check that the wider hole leaves the question open, and our own weights.
assert low < 0 < jump.estimate < high
assert np.isclose(weights(X[kept], jump.bandwidth) @ Y[kept], fit.estimate)

# %% [markdown]
# Without the races decided by under two points the estimate is smaller, and its interval includes both zero and our 7 points. The fits must now extrapolate across a gap, without the rows that had most weight. Our conclusion does rest on the closest races, so it matters that we trust them.
#
# ## The fuzzy design
#
# Often the cutoff only changes the *chance* of treatment. Some students above the mark decline the scholarship, and some below it win one on appeal. In such a **fuzzy design** the jump in $Y$ is the effect of being eligible, which is diluted by all those whose treatment does not depend on it.
#
# Units near the cutoff are of four kinds. Some are treated on either side, and some on neither. **Compliers** are treated only if they reach the cutoff, and defiers only if they do not. Write $p(x) = P(D = 1 \mid X = x)$.
#
# > **Theorem 20.4 (The fuzzy design).** Let $X$ have a positive density near $c$. Suppose that there are no defiers, that there are compliers at $c$, and that crossing the cutoff affects $Y$ only through $D$. Let the share of each kind, and its mean potential outcomes, be continuous at $c$. Then the mean effect on compliers at the cutoff is
# >
# > $$
# > \tau_{\text{F}} = \frac{m(c+) - m(c-)}{p(c+) - p(c-)}. \tag{20.9}
# > $$
#
# *Proof.* Write $m$ as the sum over the kinds of each one's share times its mean response. For those always or never treated, the term is continuous at $c$. The compliers' term jumps by their share times $\tau_{\text{F}}$. The same argument with $D$ as the response shows that $p$ jumps by their share alone. Divide. ∎
#
# We estimate both jumps with one bandwidth. In the next simulation half of the units are compliers and the effect is 1. Keener units are more often treated, and would have done better anyway.

# %%
mark, keenness = rng.uniform(-1, 1, 5000), rng.uniform(size=5000)
D = 1.0 * (keenness > np.where(mark >= 0, 0.3, 0.8))
result = np.sin(mark) + D + 2 * keenness + 0.3 * rng.normal(size=5000)

in_result = npt.discontinuity(mark, result)
in_D = npt.discontinuity(mark, D, bandwidth=in_result.bandwidth)
ratio = in_result.corrected / in_D.corrected
print(f"{in_result.corrected:.2f} / {in_D.corrected:.2f} = {ratio:.2f}")

# %% [markdown]
# The two jumps come from the same rows, so their errors are correlated. Since both use the same weights, though, the error of the ratio is exactly the estimated jump in $Y - \tau_{\text{F}}D$ over the estimated jump in $D$. Putting in our estimate of $\tau_{\text{F}}$ gives a standard error, the same that the delta method of [chapter 16](16_binary_and_count_responses.ipynb) would give.

# %%
rest = npt.discontinuity(mark, result - ratio * D, bandwidth=in_result.bandwidth)
se = rest.standard_error / abs(in_D.corrected)
print(f"effect on compliers {ratio:.2f}, standard error {se:.2f}")

local = abs(mark) < 0.1
naive = result[local & (D == 1)].mean() - result[local & (D == 0)].mean()
print(f"treated less untreated, near the cutoff: {naive:.2f}")

# %% jupyter={"source_hidden": true}
# Check that the ratio finds the effect, and that the direct comparison does not.
assert abs(ratio - 1) < 3 * se and naive > 1.7 and abs(rest.corrected) < 1e-9

# %% [markdown]
# The ratio is within sampling error of 1. Comparing treated with untreated units is badly wrong even beside the cutoff, because they chose their treatment. If you know instrumental variables, you will recognise (20.9) as their estimator, with eligibility as the instrument. It has the same weakness: when the jump in $D$ is small beside its own standard error, the ratio is far from normal and this standard error misleads. The sheet builds an interval that survives.
#
# ## What to remember
#
# - If both potential outcomes have continuous means, the jump at the cutoff is the mean effect *at the cutoff*. It says nothing of units far away.
# - The jump is a difference of two boundary estimates. Use a local line on each side, with the triangular kernel.
# - Choose $h$ for that one number. Global polynomials and cross-validation over the whole curve both let distant rows decide it.
# - Robust bias correction centres the interval on the jump between local quadratics, and uses that jump's standard error. If the running variable has few values, the window cannot shrink, and more rows do not remove the bias.
# - Plot binned means, vary the bandwidth, and check covariates, placebo cutoffs and the density. A check with a wide interval is weak reassurance.
# - In a fuzzy design, divide the jump in the response by the jump in treatment. The ratio is the effect on compliers.
#
# On [the exercise sheet](../exercises/20_regression_discontinuity/20_regression_discontinuity.ipynb) you bound the bias instead of estimating it, ask whether a seat has always been worth the same, and deal with a cutoff that few obey. Here we knew where the jump was. [Chapter 21](21_series_and_wavelets.ipynb) fits curves whose jumps and spikes could be anywhere.
#
# ## Problems
#
# The cutoff is 0 throughout.
#
# **Problem 20.1.** Six rows have $X = (-3, -2, -1, 1, 2, 3)$ and $Y = (1, 2, 3, 7, 8, 9)$, and all have the same kernel weight. (a) Find the jump by local means and by local lines. (b) Find the lines' weights $W_i$. (c) Find the variance of each estimate, if the noise is independent with variance $\sigma^2$.
#
# **Problem 20.2.** For the triangular kernel, (a) find $\mu_0$, $\mu_1$ and $\mu_2$, and show that $K^*(v) = 6(1 - 2v)(1 - v)$ on $[0, 1]$. (b) Verify that $\int K^* = 1$ and $\int vK^* = 0$, and find $b$ and $r$. (c) Why must $K^*$ be negative somewhere, whatever the kernel?
#
# **Problem 20.3.** Estimate the jump by local means with the triangular kernel, with $f$ continuous and positive at 0. (a) Show that the leading bias is $h\{m'(0+) + m'(0-)\}/3$. (b) How fast can the mean squared error fall? (c) Near the cutoff the Senate's curve has a slope of roughly 0.2. What bias do you expect at $h = 15$?
#
# **Problem 20.4.** (a) Derive (20.6), and show that at $h^*$ the bias is half the standard deviation in size. (b) Find the limiting coverage of the conventional 95% interval at $h^*$ and at $2h^*$. (c) By what factor must $n$ grow to halve the root mean squared error?
#
# **Problem 20.5.** Let $X$ be uniform on $[-1, 1]$, the noise variance $\sigma^2$, and both curves straight, so that we may use the rectangular kernel with $h = 1$. (a) Show that $\operatorname{Var}\hat\tau \approx 16\sigma^2/n$. (b) An experiment treats a random half of $n$ units, and adjusts for $X$. Taking the effect to be constant, how many times as many rows does the discontinuity need for the same precision? (c) Show that local quadratics have $K^*(v) = 9 - 36v + 30v^2$, and find how much longer they make the interval. *Hint:* their $K^*$ is the kernel times a quadratic, and their weights reproduce $1$, $v$ and $v^2$.
#
# **Problem 20.6.** A treatment has no effect. Half of all units are strong, with mean response 1, and half weak, with mean 0, independently of a score with a continuous density. A share $q$ of the strong units just below the cutoff reflect their score to just above it. (a) Find the ratio $f(0+)/f(0-)$ and the jump in $m$. (b) Now a share $q$ of the weak units just above also reflect theirs. Find both again. (c) Which of the chapter's checks could still detect this?
#
# **Problem 20.7.** At a scholarship's cutoff, the share who hold one jumps from 0.1 to 0.5 and mean earnings jump by 2. The two jumps have standard errors 0.05 and 0.6, and correlation 0.5. (a) With no defiers, find the share of each kind of unit, and the effect on compliers. (b) Find its standard error, and what you would get by ignoring the correlation. (c) Suppose instead that a tenth of the units are defiers. Show that the same jumps could arise with a positive effect on every unit, and with a mean effect on compliers as large as 10.
#
# **Problem 20.8.** Age is uniform, and measured from the birthday on which a pension starts. The mean response is $\alpha + \beta x$ before that day and $\alpha + \tau + \gamma x$ from then on. We record only completed years, $G = \lfloor X\rfloor$. (a) Find $\operatorname{E}[Y \mid G]$, and the jump between lines fitted in $G$. (b) Does more data remove the bias? (c) Repair the estimate. (d) If the curves need not be straight, why does Theorem 20.1 no longer identify $\tau$?
#
# ## Further reading
#
# Thistlethwaite and Campbell (1960) invented the design to study merit awards. Hahn, Todd and van der Klaauw (2001) based it on continuity, in both the sharp and the fuzzy case. Lee (2008) applied it to elections, and the Senate data come from Cattaneo, Frandsen and Titiunik (2015). Imbens and Lemieux (2008) and Lee and Lemieux (2010) are guides to practice.
#
# The plug-in bandwidth is due to Imbens and Kalyanaraman (2012), and robust bias correction to Calonico, Cattaneo and Titiunik (2014). McCrary (2008) gives the density test, of which ours is a simplified form. Gelman and Imbens (2019) make the case against global polynomials. For a running variable with few distinct values, see Kolesár and Rothe (2018). Full references are in the [bibliography](../docs/bibliography.md).
