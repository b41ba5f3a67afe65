"""The formula front end, and the hard inputs that every model meets through it."""

import pickle
from unicodedata import normalize

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose, assert_array_equal
from statsmodels.datasets import engel

import npteach as npt
from npteach.models.formula import read_formula
from npteach.models.summary import Summary

MODELS = {
    "robinson": lambda terms, data: npt.partially_linear(f"y ~ s(x) + {terms}", data),
    "differencing": lambda terms, data: npt.partially_linear(
        f"y ~ s(x) + {terms}", data, "differencing"
    ),
    "pursuit": lambda terms, data: npt.projection_pursuit(f"y ~ x + {terms}", data, 2),
    "index": lambda terms, data: npt.single_index(f"y ~ x + {terms}", data),
}


def matrix(design, columns=None):
    return design.vectors(columns).T


@pytest.fixture(params=MODELS)
def fit(request):
    return MODELS[request.param]


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    x, z = rng.uniform(1, 3, 60), rng.integers(1, 200, 60)
    g = np.resize([1, 2, 10], 60)
    y = np.sin(x) + z / 100 + (g == 2) + rng.normal(0, 0.1, 60)
    word = np.resize(["no", "yes"], 60)
    return pd.DataFrame(
        {"y": y, "x": x, "z": z, "g": g, "word": word}, range(60, 0, -1)
    )


def test_terms_keep_their_order_and_columns(data):
    formula = "np.log(y) ~ word:z + s(np.log(x), df=4) + C(g) + z + s(x, z)"
    design = read_formula(formula, data)
    x, z, g = data.x, data.z, data.g
    columns = [(data.word == "yes") * z, np.log(x), g == 2, g == 10, z, x, z]
    assert_allclose(matrix(design), np.column_stack(columns))
    assert_allclose(design.y, np.log(data.y))
    assert [term.df for term in design.terms] == [None, 4, None, None, None]
    assert [term.smooth for term in design.terms] == [False, True, False, False, True]
    assert design.labels()[1:4] == ["np.log(x)", "C(g)[T.2]", "C(g)[T.10]"]


def test_linear_terms_agree_with_statsmodels(data):
    formula = "y ~ C(g, Treatment(10)) * x + word + I(z**2)"
    design = read_formula(formula, data)
    X = np.c_[np.ones(60), matrix(design)]
    fitted = X @ np.linalg.lstsq(X, design.y)[0]
    assert_allclose(fitted, smf.ols(formula, data).fit().fittedvalues)


@pytest.mark.parametrize("by", ["word", "C(g)", "I(z > 99)"])
@pytest.mark.parametrize("x", ["x", "np.log(x)"])
def test_a_smooth_holds_its_arguments_main_effect(data, by, x):
    model = npt.additive(
        f"y ~ s({x}, df=1) + {by} + {by}:{x}", data, cov_type="nonrobust"
    )
    theirs = smf.ols(f"y ~ {by} * {x}", data).fit()
    assert_allclose(model.predict(data[:5]), theirs.fittedvalues[:5])
    assert_allclose(sorted(model.pvalues), sorted(theirs.pvalues))
    assert_allclose(np.sort(model.conf_int(), 0), np.sort(theirs.conf_int(), 0))


def test_new_rows_are_coded_as_the_old_were(data):
    data["level"] = data.g.astype(pd.CategoricalDtype([10, 2, 1, 99]))
    design = read_formula("y ~ s(center(x)) + poly(z, 2) + level + word", data)
    row = data.iloc[7].drop("y").to_dict()
    assert_allclose(matrix(design, design.columns_for(row)), matrix(design)[[7]])


@pytest.mark.parametrize("name", ["a b", "é", "1st", "scale", "µ", "a.b"])
def test_awkward_names(data, name):
    formula = f"y ~ s(`{name}`) + np.log(`{name}`) + s(np.exp(`{name}`), z)"
    design = read_formula(formula, data.rename(columns={"x": name}))
    x = data.x
    assert_allclose(matrix(design), np.c_[x, np.log(x), np.exp(x), data.z])
    assert design.labels()[0] == normalize("NFKC", name)


def test_a_reserved_word_is_named(data):
    data = data.rename(columns={"x": "yield"})
    assert_allclose(read_formula("yield ~ z", data).y, data["yield"])
    with pytest.raises(ValueError, match="reserves the word 'yield'"):
        read_formula("y ~ s(yield)", data)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "Int64", object])
def test_narrow_types_do_not_overflow(data, dtype):
    design = read_formula("y ~ I(z**2)", data.astype({"z": dtype}))
    assert_array_equal(matrix(design)[:, 0], data.z**2)


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ s(size)", "no column 'size'.*'x', 'z'"),
        ("y ~ s(x, 4)", r"s\(x, df=4\)"),
        ("y ~ s(x, k=4)", r"s\(x, df=4\)"),
        ("y ~ s(x):word", r"s\(x, df=4\)"),
        ("y ~ s(word)", "word holds text"),
        ("y ~ s(C(g))", "is a factor"),
        ("y ~ s(x) + x", r"x is redundant.*s\(x\)"),
        ("y ~ np.log(g - 1)", r"np.log\(g - 1\) has 20 missing"),
        ("y ~ x + I(0 * z)", "all equal"),
        ("y ~ C(z > 0)", "1 level"),
        ("y ~ C(x)", "needs more rows"),
        ("y ~ f(x)", r"cannot call f\(\)"),
        ("y ~ x +", "cannot be read"),
        ("y ~ 0 + x", "has a constant"),
        ("y ~ x + y", "both sides"),
        ("y ~ 1", "at least one regressor"),
        ("x + z", "one response"),
    ],
)
def test_slips(data, formula, message):
    with pytest.raises((ValueError, TypeError), match=message):
        read_formula(formula, data)


def test_columns_match_by_name_and_survive_pickling(fit, data):
    model = fit("z + C(g) + word", data.assign(unused=np.nan))
    new, expected = data.iloc[:5, ::-1].drop(columns="y"), model.fitted[:5].copy()
    data.iloc[:, :2] = 0.0
    assert_allclose(model.predict(new), expected)
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(new), expected)
    with pytest.raises(ValueError, match="no column 'z'"):
        model.predict(new.drop(columns="z"))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1.0, 2.0, np.nan], "'z'.* 20 missing.*dropna"),
        ([1.0, 2.0, np.inf], "'z'.* 20 missing"),
        (["a", "b", pd.NA], "'z'.* 20 missing"),
        (["3,5", "4", "2,25"], "z holds text, such as '3,5'"),
        (["3.5", "4", "unknown"], "z holds text, such as 'unknown'"),
        (pd.date_range("2020", periods=3), "z holds dates"),
    ],
)
def test_bad_columns_are_named(fit, data, values, message):
    with pytest.raises((ValueError, TypeError), match=message):
        fit("z", data.assign(z=list(values) * 20))


def test_units_and_row_order_change_nothing(fit, data):
    order = np.random.default_rng(1).permutation(60)
    other = data.assign(x=data.x / 1e3, z=1.7e18 + 1e14 * data.z, y=5e4 * data.y + 7)
    moved = fit("z + C(g)", other.iloc[order])
    expected = fit("z + C(g)", data).fitted[order]
    assert_allclose((moved.fitted - 7) / 5e4, expected, atol=1e-5)


def test_refit_swaps_the_rows_or_the_response(fit, data):
    model = fit("z + C(g)", data)
    assert_allclose(model.refit(data[::-1]).fitted, model.fitted[::-1], 1e-5)
    assert len(model.refit(data[:40]).fitted) == 40
    assert_allclose(model.refit(y=2 * data.y + 1).fitted, 2 * model.fitted + 1, 1e-5)
    with pytest.raises(ValueError, match="same length"):
        model.refit(y=data.y[:40])


def test_summary_rounds_what_it_shows_but_keeps_the_numbers():
    table = pd.DataFrame({"F": [39.98765, np.nan], "p": [1e-30, 0.021174]}, ["a", "b"])
    summary = Summary("Title", {"Tests": table})
    assert " ".join(str(summary).split()) == "Title Tests F p a 39.99 <1e-12 b 0.02117"
    assert summary["Tests"].F["a"] == 39.98765


@pytest.mark.parametrize(
    ("fit", "income"),
    [
        (npt.additive, "s(income)"),
        (npt.partially_linear, "s(income)"),
        (npt.single_index, "income"),
    ],
)
def test_a_thin_noisy_tail_is_not_chased(fit, income):
    data = engel.load_pandas().data.assign(z=np.random.default_rng(0).normal(size=235))
    assert 235 - fit(f"foodexp ~ {income} + z", data).df_resid < 7


@pytest.mark.parametrize(
    "term",
    [
        "I(z - z.mean())",
        "I(z / z.max())",
        "I(z / z.std())",
        "I(z > z.median())",
        "C(z > np.median(z))",
        "s(z.rank())",
        "word:I(z - z.min())",
        "center(z / z.max())",
        "I(z.clip(upper=z.quantile(0.95)))",
        "I(z - z.groupby(word).transform('mean'))",
        "pd.cut(z, 3)",
        "pd.qcut(z, 3)",
    ],
)
def test_a_summary_is_never_recomputed_from_new_rows(data, term):
    model = npt.additive(f"y ~ s(x) + {term}", data)
    with pytest.raises(ValueError, match=r"z.* depends on the other rows.*center\(\)"):
        model.predict(data[:1])


@pytest.mark.parametrize(
    "term",
    [
        "scale(z)",
        "bs(z, df=4)",
        "cr(z, df=3, constraints='center')",
        "poly(z, 3)",
        "s(np.log(z))",
        "I(z > 99)",
        "C(g, Treatment(10)):center(z)",
        "C(g / 2)",
        "C(word.str.upper())",
        "pd.cut(z, [0, 50, 200])",
    ],
)
def test_terms_that_read_one_row_predict_it(data, term):
    model = npt.additive(f"y ~ s(x) + {term}", data)
    assert_allclose(model.predict(data[:1]), model.fitted[:1])


@pytest.mark.parametrize(
    ("terms", "remedy"),
    [
        ("z + z^2", r"I\(z\*\*2\)"),
        ("z + z*z", r"I\(z\*\*2\)"),
        ("z + z:z", r"I\(z\*\*2\)"),
        ("x + (z) ** 3", r"I\(z\*\*3\)"),
        ("(x + np.log(z)^2)^2", r"I\(np.log\(z\)\*\*2\)"),
        ("x:`a b`^2", r"I\(`a b`\*\*2\)"),
    ],
)
def test_a_power_that_does_nothing_is_refused(data, terms, remedy):
    with pytest.raises(ValueError, match=remedy):
        read_formula(f"y ~ {terms}", data.assign(**{"a b": data.z}))


@pytest.mark.parametrize("terms", ["(x + z)^2", ".**2"])
def test_a_power_of_a_sum_crosses_its_terms(data, terms):
    design = read_formula(f"y ~ {terms}", data[["y", "x", "z"]])
    assert sorted(design.labels()) == ["x", "x:z", "z"]


@pytest.mark.parametrize(
    ("fit", "terms"),
    [
        (npt.additive, "s(x) + s(z)"),
        (npt.partially_linear, "s(x) + z"),
    ],
)
@pytest.mark.parametrize("jitter", [0, 0.01])
def test_repeated_rows_are_not_chased(fit, terms, jitter):
    rng = np.random.default_rng(0)
    x, z = rng.uniform(size=(2, 100))
    once = pd.DataFrame({"x": x, "z": z, "y": rng.normal(np.sin(6 * x) + z**2, 0.3)})
    copies = pd.concat([once] * 3)
    copies["y"] += rng.normal(0, jitter, 300)
    cluster = copies.index if jitter else None  # Only exact copies need no label.
    model, expected = (
        fit(f"y ~ {terms}", copies, cluster=cluster),
        fit(f"y ~ {terms}", once),
    )
    assert_allclose(300 - model.df_resid, 100 - expected.df_resid, atol=0.5)
    assert_allclose(model.predict(once), expected.fitted, atol=0.05)


def test_true_replicates_of_a_binary_response_keep_their_signal():
    rng = np.random.default_rng(0)
    x, z = np.tile(np.indices((15, 3)).reshape(2, -1), 100)
    p = 0.5 + 0.3 * np.sin(x) + 0.05 * z
    model = npt.additive("y ~ s(x) + z", {"x": x, "z": z, "y": rng.binomial(1, p)})
    assert np.abs(model.fitted - p).max() < 0.1


def test_repeated_rows_leave_a_given_df_alone(data):
    formula = "y ~ s(x) + s(z, df=3) + C(g)"
    model = npt.additive(formula, pd.concat([data] * 10))
    assert_allclose(model.df, npt.additive(formula, data).df, rtol=1e-3)


def test_ten_clusters_can_show_the_seasons():
    days = npt.datasets.melbourne()
    model = npt.additive("temperature ~ s(day, period=365)", days, cluster="year")
    assert model.summary()["Terms, each given the others"].p.iloc[0] < 0.001
