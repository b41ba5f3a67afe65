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
# # 21. Series regression and wavelets
#
# Can we clean an electrocardiogram without blunting the heartbeats? The recording below, which comes with the PyWavelets library, has 1,024 equally spaced readings. Three sharp spikes stand on a slowly varying baseline, and a fine ripple runs through it all. We first try the smoothing spline of [chapter 10](10_local_polynomials_and_splines.ipynb).

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pywt
from scipy import interpolate, stats

import npteach as npt
from npteach.course import TRUTH, explore, panels, points, setup

setup()
rng = np.random.default_rng(21)

# %%
ecg, reading = pywt.data.ecg().astype(float), np.arange(1024)
splines = {
    f"spline, {df} df": npt.smoothing_spline(reading, ecg, df=df)(reading)
    for df in [100, 400]
}


# %% jupyter={"source_hidden": true}
# Plot the recording, and enlarge a spike and a quiet stretch.
def show_heart(fits):
    layout = [["all", "all"], ["spike", "quiet"]]
    _, axes = plt.subplot_mosaic(layout, figsize=(8, 5), layout="constrained")
    parts = {"all": slice(None), "spike": slice(170, 215), "quiet": slice(340, 448)}
    titles = ["the whole recording", "the first spike", "between two beats"]
    for (name, part), title in zip(parts.items(), titles):
        ax = points(reading[part], ecg[part], axes[name])
        for label, fit in fits.items():
            ax.plot(reading[part], fit[part], label=label, linewidth=1.3)
        ax.set(title=title, xlabel="reading", ylabel="voltage (recorded units)")
    axes["all"].legend(loc="upper center", bbox_to_anchor=(0.35, 1))
    plt.show()


show_heart(splines)

# %% [markdown]
# **Figure 21.1.** Two smoothing splines through an electrocardiogram. With 100 degrees of freedom the spline removes the ripple and loses over a third of the spike. With 400 it keeps nearly all of the spike, and much of the ripple too.
#
# The spikes call for very little smoothing and the baseline for a great deal, so no single $\lambda$ or bandwidth will do. Our way out is to write the curve as a sum of fixed functions, and then let the data say which of them are needed.
#
# By the end of this chapter you will be able to
#
# - fit a curve by least squares on polynomials or B-splines, and derive its rate of convergence;
# - compute a wavelet transform, and estimate a curve by thresholding it;
# - prove that thresholding can beat every linear smoother, and recognise when it will lose.
#
# You need least squares in matrix form, orthonormal bases from [chapter 8](08_series.ipynb), the smoother matrix and cross-validation from [chapter 9](09_kernel_regression.ipynb), and chapter 10's splines. Allow about two and a half hours, and as long again for the problems.
#
# ## Least squares on a basis
#
# The model is $Y_i = m(X_i) + \varepsilon_i$. We treat the $X_i$ as fixed, and the noise terms as independent with mean 0 and variance $\sigma^2$. Choose $K$ basis functions $b_1, \dots, b_K$, and put their values in the matrix $B_{ik} = b_k(X_i)$. (This chapter has no kernels, so $K$ is free to be a count.) The **series estimator** is the least-squares fit on them:
#
# $$
# \hat m(x) = \sum_{k=1}^K \hat a_kb_k(x), \qquad \hat a = (B^\top B)^{-1}B^\top Y. \tag{21.1}
# $$
#
# For a fixed $K$ this is a parametric model. It becomes nonparametric when we let $K$ grow with $n$. A sequence of models that grows in this way, and eventually comes as close as we like to any continuous curve, is a **sieve**. For each $K$ the fitted values are $SY$, with the smoother matrix $S = B(B^\top B)^{-1}B^\top$. As for any least-squares fit, the shortcut (9.14) gives the leave-one-out residuals, $\{Y_i - \hat m(X_i)\}/(1 - S_{ii})$. In the code, `pinv(B)` is $(B^\top B)^{-1}B^\top$.


# %%
def smoother(B):
    return B @ np.linalg.pinv(B)


def cv(B, Y):
    S = smoother(B)
    return np.mean(((Y - S @ Y) / (1 - np.diag(S))) ** 2)


# %% [markdown]
# ### Polynomials and regression splines
#
# The obvious basis is $1, x, \dots, x^{K-1}$. High powers are nearly collinear, so we compute with Legendre's polynomials, which span the same curves and are orthogonal on the interval. From here on $x$ is rescaled to lie in $[0, 1]$.
#
# The alternative is to keep the degree low and add pieces. Cut $[0, 1]$ at some knots. A **regression spline** of degree $p$ is the least-squares fit among curves that are polynomials of degree $p$ between the knots and have $p - 1$ continuous derivatives across them. (Degree 1 is a broken line, and degree 0 may jump.) Unlike a smoothing spline it has few knots and no penalty. The first piece has $p + 1$ free coefficients and each later piece adds one, so $K$ is the number of pieces plus $p$.
#
# The convenient basis for such curves is the **B-splines**. List the knots as $t_1 \le t_2 \le \dots$, with each end entered $p + 1$ times. A B-spline of degree 0 is the indicator $b_{k,0}(x) = \mathbf 1(t_k \le x < t_{k+1})$, and each higher degree blends two neighbours from the degree below:
#
# $$
# b_{k,p}(x) = \frac{x - t_k}{t_{k+p} - t_k}\,b_{k,p-1}(x) + \frac{t_{k+p+1} - x}{t_{k+p+1} - t_{k+1}}\,b_{k+1,p-1}(x). \tag{21.2}
# $$
#
# A term whose denominator is zero is dropped. SciPy runs this recursion for us.


# %%
def polynomials(x, K):
    return np.polynomial.legendre.legvander(2 * x - 1, K - 1)


def knots(K, p):
    return np.r_[np.zeros(p), np.linspace(0, 1, K - p + 1), np.ones(p)]


def b_splines(x, K, p=3):
    return interpolate.BSpline.design_matrix(x, knots(K, p), p).toarray()


# %% jupyter={"source_hidden": true}
# Plot the B-splines of three degrees, on the same five pieces.
grid = np.linspace(0, 1, 501)
for ax, p in zip(panels(f"degree {p}, K = {5 + p}" for p in [0, 1, 3]), [0, 1, 3]):
    basis = b_splines(grid, 5 + p, p)
    assert np.allclose(basis.sum(axis=1), 1) and basis.min() >= 0
    ax.plot(grid, basis, color="0.7", linewidth=1)
    ax.plot(grid, basis[:, 2 + p // 2], color="C0")
    ax.set(xlabel="x", ylabel="basis function")
plt.show()

# %% [markdown]
# **Figure 21.2.** B-splines on five equal pieces, with one of each set picked out. Each is positive on at most $p + 1$ pieces and zero elsewhere. At every $x$ they add up to 1.
#
# Degree 0 fits the mean of $Y$ within each bin, and is called the **regressogram**. Cubics are the usual choice. We try them against polynomials on chapter 10's motorcycle crash. As $K$ grows, where does each fit first go wrong?

# %%
crash = npt.datasets.mcycle()
start, span = crash.times.min(), np.ptp(crash.times)
scaled, accel = (crash.times.to_numpy() - start) / span, crash.accel.to_numpy()
bases = {"polynomial": polynomials, "cubic spline": b_splines}


# %% jupyter={"source_hidden": true}
# Draw both series estimates with K terms.
def draw_series(K=17):
    ax = points(crash.times, accel)
    for name, basis in bases.items():
        a = np.linalg.lstsq(basis(scaled, K), accel)[0]
        ax.plot(start + span * grid, basis(grid, K) @ a, label=name)
    ax.set(xlabel="time (ms)", ylabel="acceleration (g)", ylim=(-150, 100))
    ax.legend(loc="lower right")


explore(draw_series, K=range(4, 19))

# %% [markdown]
# **Figure 21.3.** Series estimates with $K$ terms for the motorcycle data. Both need about nine terms to follow the crash. With 17, the polynomial ripples along the flat start and swings sharply at the right-hand end, where the data are few.
#
# The leave-one-out error puts a number on each fit.

# %%
scores = {
    name: {K: cv(basis(scaled, K), accel) for K in range(8, 19)}
    for name, basis in bases.items()
}
pd.DataFrame(scores).rename_axis("K").T.round().astype(int)

# %% jupyter={"source_hidden": true}
# Check the shortcut by refitting, and that one end causes the polynomial's failure.
missed = {}
for name, basis in bases.items():
    B = basis(scaled, 17)
    refits = [
        B[i] @ np.linalg.lstsq(np.delete(B, i, 0), np.delete(accel, i))[0]
        for i in range(len(B))
    ]
    missed[name] = (accel - refits) ** 2
    assert np.isclose(missed[name].mean(), scores[name][17])
ends = (scaled < 0.05) | (scaled > 0.95)
assert missed["polynomial"][scaled.argmax()] > 0.8 * missed["polynomial"].sum()
assert np.isclose(*(squares[~ends].mean() for squares in missed.values()), rtol=0.15)

# %% [markdown]
# From $K = 9$ on, the spline's error stays between about 550 and 750. The polynomial's is erratic: as good as the spline's at $K = 16$, and nearly eight times as large with one more term. At $K = 17$, over four-fifths of it comes from the last observation alone. The cause is variance. With evenly spread data, a polynomial fit's variance is about $\sigma^2K/n$ on average, but about $\sigma^2K^2/n$ at an end (Problem 21.3). A B-spline's coefficient rests on the observations in a few neighbouring pieces, which suggests, correctly, that with such data a spline's variance is of order $\sigma^2K/n$ everywhere.
#
# ## How many terms?
#
# Write $m$ and $\hat m$ also for the vectors of values at the $X_i$, and $\lVert v\rVert^2$ for $\sum_i v_i^2$. We judge an estimator by its **risk**, the mean squared error averaged over the design: $\text{risk} = n^{-1}\operatorname{E}\lVert\hat m - m\rVert^2$.
#
# > **Theorem 21.1 (Risk of a series estimator).** Let the noise terms be uncorrelated, with mean 0 and variance $\sigma^2$, and let $B$ have rank $K$. Then
# >
# > $$
# > \text{risk} = \frac1n\min_a\lVert m - Ba\rVert^2 + \frac{\sigma^2K}n. \tag{21.3}
# > $$
#
# *Proof.* The error is $\hat m - m = (Sm - m) + S\varepsilon$. Its first part is not random and its second has mean 0, so the cross term in its squared length has mean 0. Now $Sm$ is the least-squares fit to the noiseless curve, which makes $\lVert Sm - m\rVert^2$ the minimum in (21.3). For the second part, multiplying out shows that $S^\top S = S$, so $\lVert S\varepsilon\rVert^2 = \sum_{i,j}S_{ij}\varepsilon_i\varepsilon_j$. Only the terms with $i = j$ have a non-zero mean, and they give $\sigma^2\operatorname{trace}S$. A trace is unchanged when a factor moves from the front to the back, so $\operatorname{trace}S = \operatorname{trace}\{(B^\top B)^{-1}B^\top B\} = K$. ∎
#
# Every term adds $\sigma^2/n$ of variance, whatever the basis. The basis matters only through the first term of (21.3). This squared bias, or **approximation error**, says how nearly it can reproduce $m$ when there is no noise. For the regressogram that is easy to bound. If $\lvert m'\rvert \le L$, then within a bin of width $1/K$ the curve stays within $L/(2K)$ of its value at the centre, so the approximation error is at most $L^2/(4K^2)$. Smoother curves allow more.
#
# > **Theorem 21.2 (Rate of a spline sieve).** Let $m$ have $s \ge 1$ continuous derivatives on $[0, 1]$. Under the assumptions of Theorem 21.1, use splines of degree $p \ge s - 1$ with equally spaced knots. For a constant $C$ that depends only on $m$, $s$ and $p$,
# >
# > $$
# > \text{risk} \le CK^{-2s} + \frac{\sigma^2K}n. \tag{21.4}
# > $$
# >
# > With $K$ proportional to $n^{1/(2s+1)}$, the risk is $O(n^{-2s/(2s+1)})$.
#
# We have proved (21.4) for $s = 1$ and $p = 0$. In general, Taylor's theorem gives a polynomial on each piece that is within a multiple of $K^{-s}$ of $m$. That the pieces can be joined smoothly at no cost in order is a result that we quote from de Boor (1978). The last claim follows by substitution: both terms then have the same order.
#
# So $1/K$ acts as a bandwidth. The rate is the one that Theorem 8.2 found for a density, with $s$ for its $\beta$, and $s = 2$ gives the familiar $n^{-4/5}$. A sine wave has derivatives of every order, which leaves the degree as the limit, $s = p + 1$. We test the quoted bound first, by fitting the sine wave with no noise. Doubling $K$ should divide the error by $2^{2s}$, which is 4, 16 and 256 for degrees 0, 1 and 3.


# %%
def sine_risk(n, K, p, sigma, repeats=60):
    x = (np.arange(n) + 0.5) / n
    m = np.sin(2 * np.pi * x)[:, None]
    Y = m + rng.normal(0, sigma, (n, repeats))
    return np.mean((interpolate.make_lsq_spline(x, Y, knots(K, p), p)(x) - m) ** 2)


# %%
for p in [0, 1, 3]:
    gain = sine_risk(8000, 200, p, sigma=0) / sine_risk(8000, 400, p, sigma=0)
    print(f"degree {p}: error divided by {gain:.0f}")
    assert np.isclose(gain, 4 ** (p + 1), rtol=0.1)

# %% [markdown]
# The cubic gains a little more than 256, because its $K - 3$ pieces slightly more than double. Now we add noise with $\sigma = 0.5$, and take $K = 4n^{1/(2s+1)}$, rounded. On logarithmic axes, the risk against $n$ should have slopes of $-2/3$, $-4/5$ and $-8/9$.

# %% jupyter={"source_hidden": true}
# Plot the simulated risk against n, and check the three slopes.
sizes = np.array([100, 500, 2500, 12_500, 62_500])
ax = plt.gca()
for p, colour in zip([0, 1, 3], ["C0", "C1", "C2"]):
    terms = np.rint(4 * sizes ** (1 / (2 * p + 3))).astype(int)
    risks = np.array([sine_risk(size, K, p, 0.5) for size, K in zip(sizes, terms)])
    slope, rate = np.polyfit(np.log(sizes), np.log(risks), 1)[0], 1 / (2 * p + 3) - 1
    line = sizes**rate * stats.gmean(risks / sizes**rate)
    label = f"degree {p}: slope −{-slope:.2f}"
    ax.loglog(sizes, risks, "o", color=colour, label=label)
    ax.loglog(sizes, line, color=colour, linewidth=1)
    assert abs(slope - rate) < 0.06
ax.set(xlabel="n", ylabel="risk")
ax.legend()
plt.show()

# %% [markdown]
# **Figure 21.4.** The risk of regression splines for a sine wave, each dot from 60 samples. The legend gives the dots' fitted slopes, and the lines have the slopes of Theorem 21.2.
#
# ## Curves that no single bandwidth suits
#
# The theorem needs $m$ to be smooth everywhere. Two standard test curves are not: *Doppler* oscillates ever faster towards 0, and *blocks* jumps eleven times. We add a smooth hill for contrast, scale all three to a standard deviation of 7, and observe them at $n = 1{,}024$ equally spaced points. From now on the noise is normal, and in simulations $\sigma = 1$.

# %%
n = 1024
x = np.arange(1, n + 1) / n
shapes = {name: pywt.data.demo_signal(name, n) for name in ["Doppler", "blocks"]}
shapes["hill"] = stats.norm.pdf(x, 0.5, 0.05)
curves = {name: 7 * shape / shape.std() for name, shape in shapes.items()}
noisy = {name: m + rng.normal(size=n) for name, m in curves.items()}

# %% jupyter={"source_hidden": true}
# Plot the three curves and a sample from each.
for ax, name in zip(panels(curves, share="x"), curves):
    points(x, noisy[name], ax, markersize=2)
    ax.plot(x, curves[name], **TRUTH | {"linewidth": 0.8})
    ax.set(xlabel="x", ylabel="y")
plt.show()

# %% [markdown]
# **Figure 21.5.** Three test curves (dashed), each with a sample of 1,024. Doppler and blocks need fine resolution in a few places only.
#
# To resolve one jump, equally spaced knots must be dense everywhere, and each costs $\sigma^2/n$. We want a basis that offers every resolution at every place, so that we can pay for the fine ones only where they are needed.
#
# ## The Haar transform
#
# Let $n$ be a power of 2. Take the data in pairs, and replace each pair by its sum and its difference, both divided by $\sqrt2$:
#
# $$
# c_k = \frac{Y_{2k-1} + Y_{2k}}{\sqrt2}, \qquad d_k = \frac{Y_{2k-1} - Y_{2k}}{\sqrt2}. \tag{21.5}
# $$
#
# The $c_k$ are **scaling coefficients**, a copy of the curve at half the resolution. The $d_k$ are **detail coefficients**, which record what that copy leaves out. Set the details aside and repeat the step on the $c_k$, until one number remains. The result is the **Haar transform**, and each round's details form one **level**.


# %%
def haar(Y):
    if len(Y) == 1:
        return [Y]
    c, d = (Y[::2] + Y[1::2]) / np.sqrt(2), (Y[::2] - Y[1::2]) / np.sqrt(2)
    return [*haar(c), d]


for level in haar(np.array([2.0, 2, 2, 2, 2, 6, 6, 6])):
    print(level.round(2))

# %% [markdown]
# The first line is $\sqrt n$ times the mean, and the details follow from coarse to fine. A detail is zero wherever the data are constant, so the one jump has left one non-zero coefficient on each level. The whole calculation takes $n + n/2 + \dots < 2n$ additions and subtractions.
#
# Step (21.5) can be undone, and it preserves length: $c_k^2 + d_k^2 = Y_{2k-1}^2 + Y_{2k}^2$. The transform is therefore $z = WY$ for an *orthogonal* matrix $W$: its rows are an orthonormal basis, so $WW^\top = W^\top W = I$. Apart from the constant, the rows are shifted and stretched copies of one short wave, the **wavelet**. Put $\theta = Wm$. The entries of the transformed noise $W\varepsilon$ are jointly normal with covariance matrix $\sigma^2WW^\top = \sigma^2I$. Jointly normal variables that are uncorrelated are independent, so
#
# $$
# z_j \sim N(\theta_j, \sigma^2), \quad\text{independently for } j = 1, \dots, n. \tag{21.6}
# $$
#
# This is the **normal means model**. Any estimate $\hat\theta$ gives a curve $\hat m = W^\top\hat\theta$, and since $W$ preserves length, its risk is $n^{-1}\sum_j\operatorname{E}(\hat\theta_j - \theta_j)^2$.
#
# ### Smoother wavelets
#
# Haar's details ignore constants. Daubechies (1988) found longer weighted sums and differences that keep $W$ orthogonal, and whose details are zero for every polynomial of degree below $r$. Such a wavelet has $r$ **vanishing moments**. We use `sym8`, a nearly symmetric one with $r = 8$ and 16 weights. At the ends, `periodization` wraps the data round a circle. We stop after six levels, which leaves 16 scaling coefficients. The result is a list like that of `haar`: the scaling coefficients, then the details from coarse to fine.


# %%
def transform(Y, wavelet="sym8", depth=6):
    return pywt.wavedec(Y, wavelet, mode="periodization", level=depth)


def invert(levels, wavelet="sym8"):
    return pywt.waverec(levels, wavelet, mode="periodization")


# %% jupyter={"source_hidden": true}
# Check our Haar transform and the orthogonality of W, and plot some of its rows.
Y = noisy["blocks"]
assert np.allclose(np.hstack(haar(Y)), np.hstack(pywt.wavedec(Y, "haar")))
for ax, wavelet in zip(panels(["haar", "sym8"]), ["haar", "sym8"]):
    W = np.hstack(transform(np.eye(n), wavelet)).T
    assert np.allclose(W @ W.T, np.eye(n))
    ax.axhline(0, color="0.8", linewidth=0.8)
    for row in [32 + 7, 64 + 40, 128 + 114]:
        ax.plot(x, np.where(W[row] == 0, np.nan, W[row]), linewidth=1.3)
    ax.set(xlabel="x", ylabel="basis function", xlim=(0, 1))
plt.show()

# %% [markdown]
# **Figure 21.6.** Three rows of $W$, from different levels, for two wavelets. Each is zero outside the interval on which it is drawn, so its coefficient describes the curve at one place and one scale.
#
# Where $m$ is close to a polynomial, its details are close to zero. A curve that is smooth except in a few places should therefore be **sparse**: a few $\theta_j$ are large and the rest negligible.

# %% jupyter={"source_hidden": true}
# Plot the sorted coefficients of each true curve in three orthonormal bases.
cosines = np.sqrt(2 / n) * np.cos(np.pi * np.outer(np.arange(n), x - 0.5 / n))
cosines[0] /= np.sqrt(2)
large = {}
for ax, (name, m) in zip(panels(curves), curves.items()):
    thetas = {w: np.hstack(transform(m, w)) for w in ["sym8", "haar"]}
    for label, theta in (thetas | {"cosine": cosines @ m}).items():
        ax.loglog(x * n, np.sort(abs(theta))[::-1].clip(0.01), label=label)
        large[name, label] = np.sum(abs(theta) > 1)
    ax.axhline(1, color="0.5", linewidth=1)
    ax.set(xlabel="rank", ylabel="size of coefficient", ylim=(0.05, 300))
ax.legend(loc="upper right")
plt.show()
assert large["Doppler", "sym8"] < large["Doppler", "cosine"] / 3
assert large["blocks", "haar"] < large["blocks", "cosine"] / 3
assert abs(large["hill", "cosine"] - large["hill", "sym8"]) <= 2

# %% [markdown]
# **Figure 21.7.** The true coefficients in order of size, with the noise level $\sigma$ in grey. The sooner a line falls below it, the sparser the curve is in that basis: `sym8` suits Doppler and Haar suits blocks. For the hill, chapter 8's cosines are as good as any wavelet.
#
# ## Thresholding
#
# Keeping $z_j$ adds $\sigma^2$ to the total squared error, on average, and replacing it by zero adds $\theta_j^2$. An **oracle**, an imaginary adviser who knows $\theta$, would tell us to take the cheaper course each time, for an **ideal risk** of
#
# $$
# \text{ideal} = \frac1n\sum_{j=1}^n\min(\theta_j^2, \sigma^2). \tag{21.7}
# $$
#
# Lacking an oracle, we keep the coefficients that look large. **Hard thresholding** sets to zero those within $t$ of it. **Soft thresholding** also moves the others towards zero by $t$:
#
# $$
# \begin{aligned}
# \text{hard}(z) &= z\,\mathbf 1(\lvert z\rvert > t), \\
# \text{soft}(z) &= \operatorname{sign}(z)\max(\lvert z\rvert - t, 0).
# \end{aligned} \tag{21.8}
# $$


# %%
def hard(z, t):
    return z * (abs(z) > t)


def soft(z, t):
    return np.sign(z) * np.maximum(abs(z) - t, 0)


# %% [markdown]
# We threshold only the details, since the scaling coefficients are seldom small. How high must $t$ be before the noise disappears?


# %% jupyter={"source_hidden": true}
# Draw the hard-thresholded estimate of Doppler.
def draw_threshold(t=3.75):
    coarse, *details = transform(noisy["Doppler"])
    kept = [hard(d, t) for d in details]
    fit = invert([coarse, *kept])
    error = np.mean((fit - curves["Doppler"]) ** 2)
    ax = points(x, noisy["Doppler"], markersize=2)
    ax.plot(x, fit, linewidth=1.3)
    count = np.count_nonzero(np.hstack(kept))
    ax.set(title=f"{count} of 1,008 details kept; mean squared error {error:.2f}")


explore(draw_threshold, t=[0.5, 1, 1.5, 2, 2.5, 3, 3.5, 3.75, 4, 5, 6, 8, 12, 20])

# %% [markdown]
# **Figure 21.8.** Doppler estimated by hard thresholding at $t$. Near $t = 3.75$ the estimate follows the fast oscillations on the left and is smooth on the right. At $t = 2$ it is covered in false spikes.
#
# The usual threshold of two standard errors fails because we are making a thousand tests at once, and about 5% of the pure-noise coefficients pass. The threshold has to clear the *largest* of them. That leads to the **universal threshold**,
#
# $$
# t = \sigma\sqrt{2\log n}, \tag{21.9}
# $$
#
# which is $3.72\sigma$ here. The chance that any of $n$ pure-noise coefficients exceeds it in size is at most $1/\sqrt{\pi\log n}$ (Problem 21.5). That bound is 0.21 here, and tends slowly to zero.
#
# We still need $\sigma$. The finest details are almost all noise, with a few large exceptions that a median will ignore. Half of a normal distribution lies within $0.6745\sigma$ of its mean, so we take
#
# $$
# \hat\sigma = \frac{\operatorname{median}\lvert d_k\rvert}{0.6745} \quad\text{over the finest level.} \tag{21.10}
# $$


# %%
def noise_level(d):
    return np.median(abs(d)) / 0.6745


def denoise(Y, wavelet="sym8", rule=hard, depth=6):
    coarse, *details = transform(Y, wavelet, depth)
    t = noise_level(details[-1]) * np.sqrt(2 * np.log(len(Y)))
    return invert([coarse, *(rule(d, t) for d in details)], wavelet)


# %% [markdown]
# This estimator has no bandwidth, although we still choose the wavelet and the number of levels. For a slightly simpler version, we can prove that it comes within a logarithmic factor of the oracle on every curve.
#
# > **Theorem 21.3 (Oracle inequality).** In the normal means model with $\sigma$ known, soft-threshold every coefficient at $\sigma\sqrt{2\log n}$. Then for every $\theta$,
# >
# > $$
# > \text{risk} \le \frac{\sigma^2}n + (2\log n + 1) \times \text{ideal}. \tag{21.11}
# > $$
#
# *Proof.* Measure in units of $\sigma$, so that $z = \theta + Z$ with $Z$ standard normal. Let $r(\theta)$ be one coefficient's mean squared error. By symmetry we may take $\theta \ge 0$.
#
# **Step 1: bound the growth of $r$.** The error $\text{soft}(z) - \theta$ equals $Z - t$ when $z > t$, $Z + t$ when $z < -t$, and $-\theta$ in between. For a fixed $Z$ it is continuous in $\theta$, and only the last case depends on $\theta$. Differentiating its square inside the expectation gives $r'(\theta) = 2\theta\,P(\lvert z\rvert \le t)$, which lies between 0 and $2\theta$.
#
# **Step 2: deduce two bounds.** Integrating $r' \le 2\theta$ gives $r(\theta) \le r(0) + \theta^2$. Since $r$ increases, it is also at most its limit as $\theta \to \infty$, which is $\operatorname{E}(Z - t)^2 = 1 + t^2$.
#
# **Step 3: bound $r(0)$.** For $u \ge 0$ the normal density has $\varphi(t + u) \le e^{-t^2/2}\varphi(u)$, so
#
# $$
# r(0) = 2\int_0^\infty u^2\varphi(t + u)\,du \le e^{-t^2/2} = \frac1n.
# $$
#
# **Step 4: combine.** We have $r(\theta) \le 1/n + \min(\theta^2, 1 + t^2)$, and that minimum is at most $(1 + t^2)\min(\theta^2, 1)$. Average over the $n$ coefficients, put $t^2 = 2\log n$, and multiply by $\sigma^2$ to restore the units. ∎

# %% jupyter={"source_hidden": true}
# Check the proof's bounds by integration, the theorem on our curves, and the rules.
t, Z = np.sqrt(2 * np.log(n)), np.linspace(-9, 9, 3601)
means = np.linspace(0, 12, 241)
errors = soft(means[:, None] + Z, t) - means[:, None]
r = np.trapezoid(errors**2 * stats.norm.pdf(Z), Z)
inside = stats.norm.cdf(t - means) - stats.norm.cdf(-t - means)
assert np.allclose(np.gradient(r, means, edge_order=2), 2 * means * inside, atol=0.01)
assert np.all(r <= 1 / n + np.minimum(means**2, 1 + t**2))
for name, m in curves.items():
    theta = np.hstack(transform(m))
    risk = np.mean((soft(theta + rng.normal(size=(50, n)), t) - theta) ** 2)
    assert risk < 1 / n + (1 + t**2) * np.minimum(theta**2, 1).mean()
    assert abs(noise_level(transform(noisy[name])[-1]) - 1) < 0.25
for rule in [hard, soft]:
    assert np.allclose(rule(Y, t), pywt.threshold(Y, t, rule.__name__))

# %% [markdown]
# ### Why no linear smoother can keep up
#
# Once its bandwidth, $\lambda$ or $K$ is fixed, every kernel, spline and series estimator is linear: $\hat m = SY$, with an $S$ that does not depend on $Y$. It must decide where to smooth little before it sees the data. Thresholding is not linear in $Y$, since the data decide which coefficients survive. The simplest sparse curves show what that is worth.
#
# > **Proposition 21.4 (Linear smoothers and sparsity).** In the normal means model, consider the $n$ curves for which one $\theta_j$ is $\sigma\sqrt n$ and the others are zero. Every linear smoother has risk at least $\sigma^2/2$ on one of them. The estimator of Theorem 21.3 has risk at most $(2\log n + 2)\sigma^2/n$ on all of them.
#
# *Proof.* Each curve has ideal risk $\sigma^2/n$, so the second claim is (21.11). A linear smoother has $\hat\theta = Az$, where $A = WSW^\top$. On curve $j$, the bias of $\hat\theta_j$ is $(A_{jj} - 1)\sigma\sqrt n$, and the variance of each $\hat\theta_k$ is at least $\sigma^2A_{kk}^2$. The risk on that curve is therefore at least $\sigma^2\{(A_{jj} - 1)^2 + n^{-1}\sum_kA_{kk}^2\}$. Its average over $j$ is at least
#
# $$
# \frac{\sigma^2}n\sum_{j=1}^n\{(A_{jj} - 1)^2 + A_{jj}^2\} \ge \frac{\sigma^2}2,
# $$
#
# because $(a - 1)^2 + a^2$ is least at $a = \frac12$. The largest risk is at least the average. ∎
#
# A linear smoother can do very well on any *one* of these curves. It cannot do well on all of them, even as $n \to \infty$, because it does not know where the feature will be.
#
# ## Wavelets against the best spline
#
# We give the smoothing spline an advantage that it never has in practice: for each curve it gets the $\lambda$ with the least true risk. By (10.11) it has an orthonormal basis of its own, and multiplies the $k$th coefficient by $w_k = 1/(1 + \lambda\rho_k)$, where $\rho_k$ is that basis function's roughness. With $\theta_k$ now the true coefficients in this basis, squared bias and variance add up to a risk of exactly $n^{-1}\sum_k\{(1 - w_k)^2\theta_k^2 + w_k^2\sigma^2\}$. The wavelet estimators get no help, and must estimate $\sigma$. Their risks are averages over 100 samples.

# %% jupyter={"source_hidden": true}
# Find the spline's basis, and its least risk for each curve.
second = np.diff(np.eye(n), 2, axis=0)
gram = (4 * np.eye(n - 2) + np.eye(n - 2, k=1) + np.eye(n - 2, k=-1)) / 6
rho, psi = np.linalg.eigh(second.T @ np.linalg.solve(gram, second))
lambdas = np.geomspace(0.001, 1e8, 300)
shrink = 1 / (1 + np.outer(lambdas, rho.clip(0)))

best_spline = {}
for name, m in curves.items():
    risks = np.mean(((1 - shrink) * (psi.T @ m)) ** 2 + shrink**2, axis=1)
    best, best_spline[name] = risks.argmin(), risks.min()
    assert 0 < best < len(lambdas) - 1
    theirs = interpolate.make_smoothing_spline(reading, m, lam=lambdas[best])(reading)
    assert np.allclose(psi @ (shrink[best] * (psi.T @ m)), theirs, atol=1e-5)

# %%
noise = rng.normal(size=(100, n))


def risk_of(estimator, *settings):
    return {
        name: np.mean([(estimator(m + e, *settings) - m) ** 2 for e in noise])
        for name, m in curves.items()
    }


# %%
race = pd.DataFrame({"best spline": best_spline})
for wavelet, rule in [("sym8", hard), ("haar", hard), ("sym8", soft)]:
    race[f"{wavelet}, {rule.__name__}"] = risk_of(denoise, wavelet, rule)
race.round(3)

# %% jupyter={"source_hidden": true}
# Check what the text says of this table.
relative = race.div(race["best spline"], axis=0)
assert 0.45 < relative["sym8, hard"]["Doppler"] < 0.65
assert 0.15 < relative["haar, hard"]["blocks"] < 0.25
assert relative["sym8, hard"]["blocks"] < 1
assert 1.6 < relative["sym8, hard"]["hill"] < 2.5
assert relative["haar, hard"]["Doppler"] > 2 and (relative["sym8, soft"] > 1).all()
for depth in [4, 5]:
    other = pd.Series(risk_of(denoise, "sym8", hard, depth)) / race["best spline"]
    assert list(other < 1) == [True, True, False]
    assert np.isclose(other["hill"], {4: 2.6, 5: 1.4}[depth], rtol=0.15)
faint = curves["blocks"] * 3 / 7
spline = np.mean(((1 - shrink) * (psi.T @ faint)) ** 2 + shrink**2, axis=1).min()
for wavelet, wins in [("sym8", False), ("haar", True)]:
    risk = np.mean([(denoise(faint + e, wavelet) - faint) ** 2 for e in noise])
    assert (risk < spline) == wins

# %% [markdown]
# On Doppler, hard thresholding with `sym8` has little more than half the risk of the best spline. It wins on blocks too, where Haar does better still, with a fifth of the spline's risk. On the hill the order is reversed, and `sym8` has about twice the spline's risk. A single $\lambda$ serves the hill well, so there is little to gain by adapting, while the high threshold discards moderate coefficients that were worth keeping.
#
# Our choices matter too. The wavelet counts for far more than a kernel ever did: Haar's steps are a poor match for Doppler. Stopping after four or five levels leaves `sym8` with the same wins and the same loss, but on the hill it then has about 2.6 or 1.4 times the spline's risk. Thresholding also needs features that stand clear of the noise. Scale blocks to a standard deviation of 3, and `sym8` falls behind the spline, though Haar still wins.
#
# Soft thresholding at the universal threshold loses on all three curves, although our theorem is about it. There is no contradiction, as $2\log n + 1$ is nearly 15. The soft rule biases every large coefficient by $t$, which makes for a smooth picture and a large error. It does better with a lower threshold, which the exercise sheet chooses from the data.
#
# ## Where thresholding fails
#
# **The ends do not meet.** Wrapping the data round a circle creates a jump wherever $m(0) \ne m(1)$. A straight line, the easiest curve for a spline, becomes a hard one.
#
# **The $X_i$ are not equally spaced.** The transform never sees $x$. If we sort the data and carry on, the uneven gaps make the sequence $m(X_i)$ jagged, and it is no longer sparse.
#
# We measure both effects, with the package's automatic spline for comparison.


# %%
def compare(x, m):
    Y = m + rng.normal(size=n)
    fits = {"spline": npt.smoothing_spline(x, Y)(x), "sym8, hard": denoise(Y)}
    return {name: np.mean((fit - m) ** 2) for name, fit in fits.items()}


# %% jupyter={"source_hidden": true}
# Average the errors over 20 samples in each of three settings.
def wave_at(x):
    return x, 10 * np.sin(6 * np.pi * x)


settings = {
    "sine wave, equally spaced x": lambda: wave_at(x),
    "sine wave, random x": lambda: wave_at(np.sort(rng.uniform(size=n))),
    "straight line, equally spaced x": lambda: (x, 24 * x),
}
failures = pd.DataFrame(
    {
        name: pd.DataFrame([compare(*draw()) for _ in range(20)]).mean()
        for name, draw in settings.items()
    }
).T
ratio = (failures["sym8, hard"] / failures["spline"]).to_numpy()
growth = failures.iloc[1] / failures.iloc[0]
assert ratio[0] < 1 and ratio[1] > 2 and ratio[2] > 10
assert 0.6 < growth["spline"] < 1.5 and growth["sym8, hard"] > 3
lines = 24 * x + noise
mirrored = [denoise(np.r_[Y, Y[::-1]])[:n] for Y in lines]
mended = np.mean((mirrored - 24 * x) ** 2)
assert failures.iloc[2, 0] < mended < failures.iloc[2, 1] / 4
failures.round(3)

# %% [markdown]
# A smooth curve does not always favour the spline. On this equally spaced sine wave the wavelet estimate is ahead, because the ends meet and the 16 scaling coefficients happen to be just enough to describe it. Random spacing makes little difference to the spline and multiplies the wavelet estimate's risk several times over. On the line it has over ten times the spline's risk. Appending the data's mirror image before transforming removes the jump and most of that excess, though the spline stays ahead. For scattered $x$, a spline is the natural tool. Thresholding belongs with signals, spectra and images, which are recorded on a grid.
#
# ## Back to the heart
#
# One more assumption remains, that the noise is independent. If it is, (21.10) should give about the same answer on each of the fine levels.

# %%
coarse, *details = transform(ecg)
scales = np.array([noise_level(d) for d in details])
print("noise level, from coarse to fine:", scales.round(1))

# %% [markdown]
# The three coarsest estimates are inflated by the heartbeats, which reach many of their coefficients. But the next two are still about 3 and 3.5 times the finest, so this noise is correlated, and a threshold set by the finest level would let it through. Noise whose correlation depends only on the distance between readings still has a single variance *within* each level. The remedy is **level-dependent thresholding**, which uses (21.9) with each level's own $\hat\sigma$. Our three coarse levels cannot estimate theirs, so they borrow from the next one. That is a judgement, which we must audit.

# %%
scales[:3] = scales[3]
kept = [hard(d, s * np.sqrt(2 * np.log(n))) for d, s in zip(details, scales)]
cleaned = invert([coarse, *kept])
print(np.count_nonzero(np.hstack([coarse, *kept])), "of 1,024 coefficients kept")

# %% jupyter={"source_hidden": true}
# Plot the result beside the spline with about as many degrees of freedom.
show_heart({"wavelets": cleaned, "spline, 100 df": splines["spline, 100 df"]})

# %% [markdown]
# **Figure 21.9.** Level-dependent thresholding keeps the spike and removes the ripple, with fewer coefficients than the spline has degrees of freedom.
#
# There is no true curve to score against, so we audit the result without wavelets. Between beats, the ripple repeats every six readings, a regularity typical of interference from the mains. Regression on a sine and cosine of that period measures how much of it each estimate retains. The spikes can be compared with the raw readings, whose noise is tiny beside them.

# %% jupyter={"source_hidden": true}
# Measure the ripple in the quiet stretch, and the height of each spike.
quiet = reading[340:448]
trend = polynomials(np.linspace(0, 1, len(quiet)), 4)
power = abs(np.fft.rfft(ecg[quiet] - smoother(trend) @ ecg[quiet]))
assert len(quiet) / power.argmax() == 6
assert np.allclose(scales[3:5] / scales[5], [3, 3.5], atol=0.1)
design = np.c_[np.sin(np.pi * quiet / 3), np.cos(np.pi * quiet / 3), trend]


def measures(fit):
    ripple = np.hypot(*np.linalg.lstsq(design, fit[quiet])[0][:2])
    spikes = {
        f"spike {k}": beat.max() for k, beat in enumerate(np.array_split(fit, 3), 1)
    }
    return {"ripple's amplitude": ripple} | spikes


fits = {"raw readings": ecg} | splines
fits |= {"one threshold": denoise(ecg), "level-dependent": cleaned}
audit = pd.DataFrame({name: measures(fit) for name, fit in fits.items()}).T
share = audit / audit.loc["raw readings"]
assert share.loc["level-dependent"].iloc[0] < 0.05
assert np.allclose(share.loc["level-dependent"].iloc[1:], 1, atol=0.01)
assert share.loc[["spline, 400 df", "one threshold"]].iloc[:, 0].min() > 0.4
assert share.loc["spline, 100 df"].iloc[1:].max() < 0.6
audit.round(1)

# %% [markdown]
# Of the four estimates, only the level-dependent one does both jobs. It leaves under 5% of the ripple in that stretch, and each spike is within 1% of its recorded height. The audit does not vouch for small features, such as the hump near reading 430 in Figure 21.9, which passes above most of the readings there. A coefficient that survives brings its whole wavelet with it, and the resulting artefacts should not be read as findings.
#
# ## What to remember
#
# - A series estimator is least squares on a basis that grows with $n$. Its risk is the approximation error plus $\sigma^2K/n$.
# - For a curve with $s$ derivatives, splines of high enough degree have approximation error of order $K^{-2s}$, and the rate $n^{-2s/(2s+1)}$. Prefer them to polynomials of high degree, which are unstable at the ends.
# - A wavelet transform turns regression into the normal means model. A curve that is smooth except in a few places has sparse coefficients.
# - Thresholding at $\hat\sigma\sqrt{2\log n}$ is not linear in $Y$. It can beat every linear smoother over a class of sparse curves, and it usually loses to a spline on a smooth one.
# - The standard recipe assumes equally spaced $x$, ends that meet, and independent noise of constant variance.
#
# On [the exercise sheet](../exercises/21_series_and_wavelets/21_series_and_wavelets.ipynb) you build these estimators, and improve on the universal threshold in two ways.
#
# Two questions remain. Proposition 21.4 put a floor under the worst risk of every *linear* smoother, and thresholding went below it. Could some nonlinear method also beat the rate $n^{-2s/(2s+1)}$ on smooth curves? And must we know $s$ to attain that rate, as our choice of $K$ did? [Chapter 22](22_limits_of_estimation.ipynb) answers both, with a floor that holds for every estimator. It measures the error at one point, and writes $\beta$ for $s$.
#
# ## Problems
#
# **Problem 21.1.** (a) Find the Haar transform of $Y = (5, 3, 1, 1, 0, 2, 8, 4)$ by hand, and check that it preserves the sum of squares. (b) Hard-threshold the details at $t = 2$, and invert the transform.
#
# **Problem 21.2.** Let $m(x) = \beta x$ and $X_i = (i - \frac12)/n$, and use a regressogram with $K$ equal bins, where $K$ divides $n$. (a) Show that its risk is $\beta^2(K^{-2} - n^{-2})/12 + \sigma^2K/n$. (b) Treating $K$ as continuous, find its best value, and evaluate it for $\beta = 6$, $\sigma = 1$ and $n = 36$. (c) This curve has derivatives of every order. Why does Theorem 21.2 not promise a better rate?
#
# **Problem 21.3.** (a) Show that a series estimator has $\operatorname{Var}\hat m(x) = \sigma^2b(x)^\top(B^\top B)^{-1}b(x)$, where $b(x)$ is the vector of the $b_k(x)$. (b) Legendre's polynomials on $[0, 1]$, scaled to be orthonormal, have $b_k(1) = \sqrt{2k - 1}$ for $k = 1, \dots, K$. With evenly spread data and $n$ large, $B^\top B \approx nI$. Find the variance at $x = 1$, and its average over $[0, 1]$. (c) Do the same for the regressogram.
#
# **Problem 21.4.** (a) Show that $\text{soft}(z)$ minimises $(z - \theta)^2 + 2t\lvert\theta\rvert$ over $\theta$. (b) Show that $\text{hard}(z)$ minimises $(z - \theta)^2 + t^2\,\mathbf 1(\theta \ne 0)$. (c) What does the penalty $\lambda\theta^2$ give, and which of the three rules is linear?
#
# **Problem 21.5.** Let $Z_1, \dots, Z_n$ be standard normal, with $n \ge 2$. (a) Show that $P(Z_1 > t) \le \varphi(t)/t$ for $t > 0$. (b) Deduce that $P(\max_j\lvert Z_j\rvert > \sqrt{2\log n}) \le 1/\sqrt{\pi\log n}$, and evaluate this bound at $n = 1{,}024$. Did you need independence? (c) What happens to the expected number of $\lvert Z_j\rvert$ above $\sqrt{c\log n}$ when $0 < c < 2$? You may use that the ratio of the two sides in (a) tends to 1 as $t \to \infty$.
#
# **Problem 21.6.** The curve is constant, the noise terms are jointly normal with variance $\sigma^2$, and those $k$ places apart have correlation $\gamma^k$. (a) Find the variance of the noise in a finest Haar detail, and in a detail of the next level. (b) Evaluate both at $\gamma = 0.6$. What does (21.10) then estimate, and what goes wrong with the universal threshold?
#
# **Problem 21.7.** Let $X_i = i/n$ with $n$ a power of 2, and let $m$ be constant except for $J$ jumps. (a) Show that at most $1 + J\log_2n$ of its Haar coefficients are not zero. Deduce that the estimator of Theorem 21.3 has risk $O\{(\log n)^2/n\}$. (b) A single jump of size $\Delta > 0$ lies in one of a regressogram's $K$ equal bins, with a fraction $u$ of that bin's points to its left. Find the risk. (c) Show that, whatever $K$ is, a jump in the middle of a bin makes the risk at least $\Delta\sigma/\sqrt n$.
#
# ## Further reading
#
# Grenander (1981) introduced the method of sieves. Newey (1997) gives rates and asymptotic normality for series regression, and Chen (2007) surveys sieves in econometrics. The standard account of B-splines and their approximation error is de Boor (1978).
#
# The first wavelet is due to Haar (1910), and the smooth ones of bounded support to Daubechies (1988). Donoho and Johnstone (1994) introduced the universal threshold, the oracle inequality and our two rough test curves. Donoho and Johnstone (1998) show that thresholding beats every linear method over broad classes of curves. For the exercise sheet's two refinements, see Donoho and Johnstone (1995) and Coifman and Donoho (1995); for correlated noise, Johnstone and Silverman (1997). Wasserman (2006) treats the normal means model and wavelets at about our level, and Nason (2008) is a practical guide. Full references are in the [bibliography](../docs/bibliography.md).
