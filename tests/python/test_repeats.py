"""A call that is repeated is not described again, and yet follows all of its new arguments."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import foldcl
from foldcl._contexts import MEMO
from foldcl._request import Request
from test_functions import LABELS, X, Tensor


@pytest.fixture
def described(monkeypatch):
    """Gets an item for each call that is described, from an empty memo."""
    MEMO.clear()
    requests, describe = [], Request.describe

    def watch(request, *arguments):
        requests.append(request)
        describe(request, *arguments)

    monkeypatch.setattr(Request, "describe", watch)
    return requests


FORMS = {
    "list": np.ndarray.tolist,
    "dlpack": Tensor,
    "subclass": lambda a: a.view(np.memmap),
    "swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "numpy": np.asarray,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_arrays_of_any_form_in_any_role(place, form, described):
    rng = np.random.default_rng(0)
    for turn in range(3):
        described.clear()
        x, y = rng.integers(1, 9, (2, 4, 6)).astype("f8")
        a = place.put(x) if place.queue else form(x)
        mask, labels, cut = x > y, rng.permutation(LABELS), 1 + turn
        found = foldcl.sum(a, 1, where=form(mask), map="x * y", inputs=[form(y)])
        assert_array_equal(place.get(found), (x * y).sum(1, where=mask))
        found = foldcl.sum(a, 1, by=form(labels))
        assert_array_equal(place.get(found), x @ (labels[:, None] == np.arange(4)))
        found = foldcl.sum(a, 1, segments=form(np.array([0, cut, 6], "u1")))
        assert_array_equal(place.get(found), np.add.reduceat(x, [0, cut], 1))
        found = foldcl.layer_norm(a, bias=form(y[0]), eps=0)
        standard = (x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True)
        assert_allclose(place.get(found), standard + y[0], 1e-12)
        found = foldcl.histogram(a, [1, 3, 9], density=True, weights=form(y))[0]
        assert_allclose(place.get(found), np.histogram(x, [1, 3, 9], None, True, y)[0], 1e-12)
        assert_array_equal(place.get(foldcl.cumsum(a)), x.cumsum())
        assert turn == 0 or not described


def test_new_numbers_and_labels(place):
    rng = np.random.default_rng(1)
    for turn in range(6):
        x, y = rng.integers(0, 9, (2, 4, 6)).astype("f4")
        mask, t = x > y, [1, 1, 0.5][turn % 3]
        a, out = place.put(x), place.put(np.zeros(4, "f4")) if turn % 2 else None
        found = foldcl.sum(a, 1, out=out, where=place.put(mask), map="x * y + t / 2",
                           inputs=[place.put(y) if turn else a], params={"t": t})
        shift = 0 if t == 1 else 0.25
        assert_array_equal(place.get(found), (x * (y if turn else x) + shift).sum(1, where=mask))
        labels = place.put(LABELS + turn)
        assert foldcl.sum(a, 1, by=labels).shape == (4, 4 + turn)
        assert_array_equal(place.get(foldcl.topk(a, 2).values), np.sort(x)[:, :-3:-1])
        assert_array_equal(place.get(foldcl.max(a, 1, initial=2 * turn)),
                           x.max(1, initial=2 * turn))


def test_numbers_that_python_calls_equal(place):
    for q in 1, 1.0, np.float64(1), [1], [1.0], np.array(1.0), np.array([1.0]), np.array([1]):
        expected = np.quantile(X, q)
        assert_array_equal(place.get(foldcl.quantile(place.put(X), q)), expected, strict=True)
    for zero in 0.0, -0.0, np.float32(0), np.float32(-0.0):
        found = foldcl.max(place.put(-abs(X)), initial=zero)
        assert np.signbit(place.get(found)) == np.signbit(zero)


class Number:
    """Stays equal to itself while it changes, as a PyTorch tensor does."""

    def __index__(self):
        return self.value


def test_arguments_that_change_in_place(place):
    x, axis, q, edges, params = place.put(X), Number(), np.array([0.5]), np.arange(3.0), {}
    for turn in range(2):
        axis.value = params["n"] = q[0] = turn
        edges[0] -= 1
        assert_array_equal(place.get(foldcl.maxabs(x, axis)), abs(X).max(turn))
        assert_array_equal(place.get(foldcl.quantile(x, q)), np.quantile(X, q))
        assert place.get(foldcl.size(x, where="x > n", params=params)) == (X > turn).sum()
        counts, given = foldcl.histogram(x, edges)
        assert_array_equal(place.get(counts), np.histogram(X, edges)[0])
        given[:] = 9
    assert_array_equal(foldcl.histogram(x, np.array([-1.0, 1, 2]))[1], [-1, 1, 2])


def test_layouts_that_differ_in_one_thing(place):
    square = X[:, :4].copy()
    for view in square, square.T, square[::-1], square[:3], square.view("i4"), square[None]:
        assert_array_equal(place.get(foldcl.max(place.put(view), -1)), view.max(-1), strict=True)


def test_a_slice_of_nan_is_refused_every_time():
    assert foldcl.nanargmax(np.float32([np.nan, 1])) == 1
    with pytest.raises(ValueError, match="All-NaN"):
        foldcl.nanargmax(np.float32([np.nan, np.nan]))


def test_arguments_too_large_to_remember():
    for edges in np.linspace(-3, 3, 5000), list(np.linspace(-3, 3, 5000)), np.arange(8.0)[::2]:
        for _ in range(2):
            assert_array_equal(foldcl.histogram(X, edges)[0], np.histogram(X, edges)[0])
            edges[0] -= 1
    endless = []
    endless.append(endless)
    with pytest.raises(TypeError):
        foldcl.sum(X, endless)


def test_the_edges_that_are_kept_have_a_bound():
    tracemalloc.start()
    for turn in range(100):
        foldcl.histogram(X.astype("f8"), 2**16, (-9, 9 + turn))
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 2**23
