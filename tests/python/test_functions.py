"""What NumPy lacks, `out`, and errors."""

import ctypes
import inspect
import math
import weakref
from fractions import Fraction

import numpy as np
import pytest
from numpy.exceptions import AxisError
from numpy.testing import assert_allclose, assert_array_equal

import foldcl

X = np.random.default_rng(0).standard_normal((4, 6)).astype("f4")
LABELS = np.array([2, 0, 2, -1, 0, 3])


def test_magnitudes(place):
    x = place.put(X)
    assert_array_equal(place.get(foldcl.maxabs(x, 1)), abs(X).max(1), strict=True)
    assert_allclose(place.get(foldcl.sumsq(x, 1)), (X * X).sum(1), 1e-6)
    assert_allclose(place.get(foldcl.norm1(x, 1)), abs(X).sum(1), 1e-6)
    assert_allclose(place.get(foldcl.norm2(x, 1)), np.linalg.norm(X, axis=1), 1e-6)
    assert_allclose(place.get(foldcl.logsumexp(x, 1)), np.log(np.exp(X).sum(1)), 1e-6)


def test_topk(place):
    values, indices = foldcl.topk(place.put(X), 2)
    assert_array_equal(place.get(values), np.sort(X)[:, :-3:-1], strict=True)
    assert_array_equal(place.get(indices), np.argsort(-X)[:, :2], strict=True)
    least = foldcl.topk(place.put(X), 3, axis=0, largest=False)
    assert_array_equal(place.get(least.indices), np.argsort(X, 0)[:3])


def test_applies(place):
    x, weight, bias = place.put(X), X[0], X[1]
    powers = np.exp(X) * np.tri(4, 6)
    assert_allclose(place.get(foldcl.softmax(x, where="i1 <= i0")),
                    powers / powers.sum(1, keepdims=True), 1e-5)
    assert_allclose(place.get(foldcl.log_softmax(x, 0)), X - np.log(np.exp(X).sum(0)), 1e-5)
    standard = (X - X.mean(1, keepdims=True)) / np.sqrt(X.var(1, keepdims=True) + 0.5)
    found = foldcl.layer_norm(x, weight=place.put(weight), bias=bias, eps=0.5)
    assert_allclose(place.get(found), standard * weight + bias, atol=1e-5)
    tiny = place.put(X * np.float32(1e-6))
    found = foldcl.rms_norm(tiny, eps=0)
    assert_allclose(place.get(found), X / np.sqrt((X * X).mean(1))[:, None], 1e-5)
    assert foldcl.normalize(tiny, out=tiny) is tiny
    assert_allclose(place.get(tiny), X / np.linalg.norm(X, axis=1, keepdims=True), 1e-5)


def test_labels_and_segments(place):
    x = place.put(X)
    sums = np.stack([X[:, LABELS == label].sum(1) for label in range(4)], 1)
    assert_allclose(place.get(foldcl.sum(x, 1, by=place.put(LABELS))), sums, 1e-6)
    assert_allclose(place.get(foldcl.sum(x, 1, by=list(LABELS), groups=3)), sums[:, :3], 1e-6)
    found = foldcl.max(x, axis=1, segments=np.array([0, 2, 6], "u1"))
    assert_array_equal(place.get(found), np.maximum.reduceat(X, [0, 2], 1))
    found = foldcl.cumsum(x, 1, segments=[0, 2, 6])
    assert_allclose(place.get(found), np.c_[X[:, :2].cumsum(1), X[:, 2:].cumsum(1)], atol=1e-6)


def test_maps(place):
    options = {"map": "(x - y) * t", "inputs": [place.put(X[0])], "params": {"t": 0.5}}
    mapped, mask = (X - X[0]) / 2, X > 0
    found = place.get(foldcl.sum(place.put(X), 1, where=place.put(mask), **options))
    assert found.dtype == "f4"
    assert_allclose(found, mapped.sum(1, where=mask), 1e-6)
    found = foldcl.max(place.put(X), 1, where=mask, initial=0.1, **options)
    assert_array_equal(place.get(found), mapped.max(1, where=mask, initial=0.1), strict=True)
    assert place.get(foldcl.size(place.put(X), where="x > n", params={"n": 0})) == mask.sum()


def test_exact(place):
    data = np.array([1e100, 1.5, -1e100, 2**-60])
    assert place.get(foldcl.sum(place.put(data), exact=True)) == math.fsum(data)


def test_a_histogram_of_each_row(place):
    counts, edges = foldcl.histogram(place.put(X), 3, (-2, 2), True, axis=1)
    assert_allclose(place.get(counts), [np.histogram(row, 3, (-2, 2), True)[0] for row in X], 1e-6)
    edges[:] = 0
    assert foldcl.histogram(place.put(X), 3, (-2, 2), axis=1)[1][0] == -2


def test_a_histogram_finds_the_range_of_what_takes_part(place):
    for data in X, LABELS, LABELS * 0:
        for mask in data >= 0, data == data.max(), data > 9:
            counts, edges = foldcl.histogram(place.put(data), 3, where=place.put(mask))
            assert_array_equal(place.get(counts), np.histogram(data[mask], 3)[0])
            assert_array_equal(edges, np.histogram(data[mask], 3)[1], strict=True)


def test_a_histogram_finds_the_range_of_a_stream():
    data = np.arange(2**20, dtype="f4") - 5
    found = foldcl.histogram(data, 3, max_memory=2**20)
    for part, expected in zip(found, np.histogram(data, 3)):
        assert_array_equal(part, expected, strict=True)


def test_a_histogram_of_timestamps(place):
    times, edges = 1700000000 * 10**9 + np.array([[-1, 0, 50, 100, 102], [0, 50, 101, 101, 101]])
    counts, given = foldcl.histogram(place.put(times), edges[:3])
    assert_array_equal(place.get(counts), np.histogram(times, edges[:3])[0])
    assert_array_equal(given, edges[:3], strict=True)


def test_labels_that_broadcast_across_the_slices_get_a_warning():
    with pytest.warns(UserWarning, match="None") as caught:
        foldcl.sum(X, 0, by=LABELS)
        foldcl.sum(X, 0, by=LABELS)
    assert [warning.filename for warning in caught] == [__file__] * 2


def test_a_q_of_any_real_type_interpolates():
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    for q in [0.5, Fraction(1, 4)], np.array([0.5, 0.25], bfloat16), np.longdouble([0.5, 0.25]):
        assert_array_equal(foldcl.quantile([1, 2, 3, 7], q), [2.5, 1.75])


def test_out_may_have_any_strides(place):
    out = place.put(np.full(8, 7, "f4"))
    assert foldcl.maxabs(place.put(X), 1, out=(view := out[::-2])) is view
    assert_array_equal(place.get(out), np.stack([np.full(4, 7), abs(X).max(1)[::-1]], 1).ravel())


def test_out_may_overlap_or_be_swapped_on_the_host():
    x = X.copy()
    foldcl.maxabs(X, 1, out=x[:, 2])
    x[:] = X
    foldcl.maxabs(x, 1, out=x[:, 2])
    assert_array_equal(x[:, 2], abs(X).max(1))
    assert_array_equal(foldcl.maxabs(X, 1, out=np.empty(4, ">f4")), abs(X).max(1))


def test_a_double_out_adds_in_doubles():
    assert foldcl.sum(np.float32([2**30, 1, 2**-20]), out=np.empty(())) == 2**30 + 1 + 2**-20


def test_other_things_that_numpy_converts():
    packed = np.zeros(6, [("tag", "u1"), ("value", "f4")])
    packed["value"] = X[0]
    pairs = np.zeros(6, [("tag", "f4"), ("value", "c8")])
    pairs["value"] = X[0]
    frozen = np.broadcast_to(X[0], 6)
    for a in X[0].astype(">f4"), packed["value"], pairs["value"], frozen, X[0].tolist():
        assert foldcl.maxabs(a) == abs(X[0]).max()


def test_the_types_of_ml_dtypes(place):
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    x = X.astype(bfloat16)
    assert_array_equal(foldcl.maxabs(x, 1), abs(x.astype("f4")).max(1), strict=True)
    assert foldcl.softmax(x).dtype == foldcl.maxabs(x, 1, dtype=bfloat16).dtype == bfloat16
    found = foldcl.maxabs(place.put(X), 1, map="y", inputs=[x])
    assert_array_equal(place.get(found), abs(x.astype("f4")).max(1))


class Tensor:
    """Has nothing but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class OldTensor(Tensor):
    """Has the first version of DLPack, and may claim another device or kind of number."""

    def __init__(self, array, device=None, kind=None):
        self.array, self.claims = array, {8: device, 20: kind}

    def __dlpack__(self):
        capsule = self.array.__dlpack__()
        get = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        address = get(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor")
        for offset, value in self.claims.items():
            if value is not None:
                ctypes.c_uint8.from_address(address + offset).value = value
        return capsule


def test_dlpack():
    assert_array_equal(foldcl.maxabs(Tensor(X[::-1].T), 0), abs(X[::-1]).max(1), strict=True)
    assert foldcl.sum(Tensor(X[:0])) == 0
    assert foldcl.sum(Tensor(X[1, 2, ...])) == X[1, 2]
    halves = OldTensor((X.view("u4") >> 16).astype("u2"), kind=4)
    rounded = (X.view("u4") & 0xFFFF0000).view("f4")
    assert_array_equal(foldcl.maxabs(halves, 1), abs(rounded).max(1), strict=True)
    assert foldcl.softmax(halves).dtype == "f4"
    for tensor, kind, words in [
        (OldTensor(X, device=2), BufferError, "host memory"),
        (OldTensor(X, kind=3), TypeError, "type 3 of 1 x 32 bits"),
        (Tensor(np.zeros([1] * 33)), ValueError, "33 axes"),
    ]:
        with pytest.raises(kind, match=words):
            foldcl.sum(tensor)


@pytest.mark.parametrize("dtype", "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split())
def test_a_tensor_is_viewed_with_its_type_and_then_released(dtype):
    array = np.arange(12).astype(dtype).reshape(3, 4)[::-1, 1::2]
    alive = weakref.ref(array)
    view = foldcl._arrays.to_array(Tensor(array))
    assert_array_equal(view, array, strict=True)
    assert (view.ctypes.data, view.strides) == (array.ctypes.data, array.strides)
    del array
    assert alive() is not None
    del view
    assert alive() is None


@pytest.mark.parametrize("name, a, options, kind", [
    ("sum", X, {"axis": 2}, AxisError),
    ("median", X, {"axis": (0, -3)}, AxisError),
    ("sum", X, {"axis": (1, -1)}, ValueError),
    ("sum", X, {"axis": 1.0}, TypeError),
    ("sum", X, {"axis": [0, 1]}, TypeError),
    ("sum", X, {"axis": (1.0,)}, TypeError),
    ("sum", X, {"axis": True}, TypeError),
    ("argmax", X, {"axis": (0, 1)}, TypeError),
    ("cumsum", X, {"axis": 2}, AxisError),
    ("cumsum", X[0, 0], {"axis": 0.0}, TypeError),
    ("sum", X, {"axes": 1}, TypeError),
    ("sum", X, {"dtype": "nonsense"}, TypeError),
    ("mean", np.array(["a"]), {}, TypeError),
    ("sum", X, {"axis": 1, "out": np.empty(5)}, ValueError),
    ("sum", X, {"axis": 1, "out": np.empty((4, 1))}, ValueError),
    ("sum", X, {"axis": 1, "out": [0] * 4}, TypeError),
    ("sum", X, {"axis": 1, "out": np.broadcast_to(0.0, 4)}, ValueError),
    ("argmax", X, {"axis": 1, "out": np.empty(4)}, TypeError),
    ("sum", X, {"where": np.ones(5, bool)}, ValueError),
    ("sum", X, {"where": np.ones((2, 4, 6), bool)}, ValueError),
    ("sum", X, {"where": np.ones(6)}, TypeError),
    ("max", X, {"where": X > 0}, ValueError),
    ("max", X[:0], {}, ValueError),
    ("argmin", X[:0], {"axis": 0}, ValueError),
    ("max", LABELS, {"initial": np.inf}, OverflowError),
    ("nanargmax", np.full(3, np.nan, "f4"), {}, ValueError),
    ("var", X, {"ddof": 1, "correction": 1}, ValueError),
    ("quantile", X, {"q": 50}, ValueError),
    ("quantile", X, {"q": [0.5, np.nan]}, ValueError),
    ("percentile", X, {"q": -1}, ValueError),
    ("quantile", X, {"q": 0.5, "method": "best"}, ValueError),
    ("quantile", X * 1j, {"q": 0.5}, TypeError),
    ("histogram", X, {"bins": 0}, ValueError),
    ("histogram", X, {"bins": 2.5}, TypeError),
    ("histogram", X, {"bins": [1, 0]}, ValueError),
    ("histogram", X, {"range": (1, 0)}, ValueError),
    ("histogram", X, {"range": (0, np.inf)}, ValueError),
    ("histogram", X, {"range": (0, 1), "weights": X[0]}, ValueError),
], ids=lambda value: value if isinstance(value, str) else "")
def test_errors_are_numpys(name, a, options, kind):
    # An earlier call that is nearly the same must not let it through.
    foldcl.sum(X, 1), foldcl.sum(X, (1,))
    for module in np, foldcl:
        with pytest.raises(kind):
            getattr(module, name)(a, **options)


@pytest.mark.parametrize("call, kind, words", [
    (lambda: foldcl.sum(X, map="x +"), ValueError, "map:"),
    (lambda: foldcl.sum(X, map="x\0"), ValueError, "null"),
    (lambda: foldcl.sum(X, map=abs), TypeError, "str"),
    (lambda: foldcl.sum(X, map="y", inputs=X), TypeError, "a list"),
    (lambda: foldcl.sum(X, map="y", inputs=[X] * 8), ValueError, "at most 8"),
    (lambda: foldcl.sum(X, map="t", params={"t": X}), TypeError, "one real number"),
    (lambda: foldcl.sum(X, by=X), TypeError, "integers"),
    (lambda: foldcl.sum(X, by=[0, 1]), ValueError, "^by has size 2"),
    (lambda: foldcl.sum(X, initial=1, exact=True), ValueError, "no initial"),
    (lambda: foldcl.sum(X, by=LABELS, groups=0.0), TypeError, "integer"),
    (lambda: foldcl.sum(X, groups=3), TypeError, "needs by"),
    (lambda: foldcl.sum(X, 1, segments=[0, 9]), ValueError, "9"),
    (lambda: foldcl.max(X, exact=True), ValueError, "exact"),
    (lambda: foldcl.max(X * 1j), TypeError, "no order"),
    (lambda: foldcl.histogram(X, segments=[0, 2]), TypeError, "no segments"),
    (lambda: foldcl.topk(X, 7), ValueError, "k is 7"),
    (lambda: foldcl.rms_norm(X, eps=-1), ValueError, "negative"),
    (lambda: foldcl.sum(np.ma.masked_less(X, 0)), TypeError, "masked"),
    (lambda: foldcl.sum(np.zeros([1] * 33)), ValueError, "33 axes"),
    (lambda: foldcl.sum(X, device="nonesuch"), RuntimeError, "nonesuch"),
    (lambda: foldcl.sum(X, max_memory=-1), ValueError, "positive"),
])
def test_other_errors_name_their_cause(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_every_function_has_hints_and_a_docstring():
    for function in (getattr(foldcl, name) for name in foldcl.__all__):
        assert function.__doc__
        assert set(function.__annotations__) == {*inspect.signature(function).parameters, "return"}
