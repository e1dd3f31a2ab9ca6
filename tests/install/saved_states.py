"""The reductions whose states are in tests/data/state-format-1, and their results by NumPy.

Each file holds the first SAVED columns of a matrix, as version 0.2.0 saved them on POCL. They were
made like this, where $OLD is a checkout of that release, built in $OLD/build:

    cc -DCL_TARGET_OPENCL_VERSION=120 -I$OLD/include tests/install/state_file.c -o state_file \\
        -L$OLD/build/src -Wl,-rpath,$OLD/build/src -lfoldcl
    python3 tests/install/saved_states.py ./state_file

That writes only the files that are missing. A file stands for states that users hold, so never
make it again with a later version, and never change its case or its data: add a case instead.
"""

import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Callable

import numpy as np

FOLDER = Path(__file__).resolve().parents[1] / "data/state-format-1"
COLUMNS, SAVED = 13, 8
DTYPES = {f"{kind}{8 * size}": np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)}
DTYPES |= {"bool": np.dtype("?"), **{f"f{8 * size}": np.dtype(f"f{size}") for size in (2, 4, 8)}}
MAP = "x * x - 9.0f"

# The first line of each row has its saved columns.
PATTERN = np.array([
    [3, -7, 2, 9, -1, 9, -11, 5,  # The extremes are saved, and tie with later elements.
     4, 9, -11, 1, 6],
    [2, -3, 1, 4, -2, 3, 1, -1,  # The extremes come later.
     -9, 12, 5, 2, -4],
    [1, 2, 0, 3, 5, 0, 2, 1,  # Only saved elements make `all` false.
     1, 4, 2, 3, 1],
    [0, 0, -6, 0, 0, 7, 0, 0,  # Only saved elements make `any` true.
     0, 0, 0, 0, 0],
    [0] * COLUMNS,
])


def reals(dtype):
    """Also a row with some NaN, and one whose saved columns are all NaN."""
    rows = np.vstack([PATTERN, PATTERN[:2]]) * 0.3
    rows[-2, [2, 5, 10]] = rows[-1, :SAVED] = np.nan
    return rows.astype(dtype)


def compensated(dtype):
    """Also a row whose sum lies wholly in the error term of the saved compensated sum."""
    large = 2.0 ** (np.finfo(dtype).nmant + 1)
    row = np.zeros(COLUMNS, dtype)
    row[[0, SAVED - 1, -1]] = large, 1, -large
    return np.vstack([reals(dtype), row])


def integers(dtype):
    """They span the type, so that sums of the widest wrap."""
    pattern = PATTERN if dtype.kind == "i" else abs(PATTERN)
    return pattern.astype(dtype) * dtype.type(np.iinfo(dtype).max // 12 - 1 | 1)


def cancelling(dtype):
    """Sums that only exact arithmetic gets right, at both ends of the type's range."""
    huge, tiny = float(np.finfo(dtype).max), float(np.finfo(dtype).smallest_subnormal)
    return np.array([
        [huge, 0.1, huge, -0.7, 1e10, 3, 0, 1, -huge, -1e10, -huge, 0.3, 2],
        [-huge, 39 * tiny, -1, 0, 0, 0, 0, 0, 1, huge, -13 * tiny, 0, 0],
        [-1e20, np.nan, 0.1, 2, np.nan, 0, 5, 1, 1e20, np.nan, 1, 0, 7],
        [1, 2, -np.inf, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],
    ], dtype)


@dataclass
class Case:
    name: str
    dtype: str
    make_data: Callable
    outputs: list  # as state_file.c takes them
    start: int = 0  # the position of the data's first column in the whole
    mapped: bool = False

    @property
    def path(self):
        return FOLDER / f"{self.name}.bin"

    @property
    def data(self):
        return self.make_data(DTYPES[self.dtype])

    def run(self, program, mode):
        first, end = (0, SAVED) if mode == "save" else (SAVED, COLUMNS)
        sizes = [len(self.data), self.start + COLUMNS, self.start + first, end - first]
        command = [program, mode, self.path, self.dtype, *sizes, MAP if self.mapped else "-"]
        part = self.data[:, first:end].tobytes()
        done = subprocess.run([*map(str, command), *self.outputs], input=part, capture_output=True)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout


def each(operators, options):
    return [f"{operator} {options}" for operator in operators.split()]


def every_operator(element, total, real, options=""):
    """All but top-k, with the given types for elements, totals and real results.

    POCL can finish no more results than these in one pass, so other cases have max with indices.
    """
    return [
        *each("sum prod sumsq norm1", f"{total} {options}"),
        *each("mean var std norm2 logsumexp", f"{real} {options}"),
        *each("min max maxabs", f"{element} {options}"),
        *each("min maxabs argmin argmax", f"indices {options}"),
        *each("any all", f"bool {options}"),
        f"count i64 {options}",
    ]


def exact(dtype):
    return each("sum mean", f"{dtype} exact") + each("sum mean", f"{dtype} exact skip_nan")


FAR = 2**33  # Indices from here on need both halves of their word.
CASES = [
    Case("f32", "f32", compensated, every_operator("f32", "f32", "f32")),
    Case("f32-skip-nan", "f32", reals, every_operator("f32", "f32", "f32", "skip_nan")),
    Case("f64", "f64", compensated, every_operator("f64", "f64", "f64"), FAR),
    Case("f16", "f16", reals, every_operator("f16", "f32", "f32")),
    Case("i8", "i8", integers, every_operator("i8", "i64", "f32")),
    Case("i64", "i64", integers, every_operator("i64", "i64", "f64")),
    Case("u32", "u32", integers, ["sum u64", "mean f64", "max u32 indices", "min u32", "var f32"]
         + each("sumsq norm1 norm2", "f64")),
    Case("u64", "u64", integers, ["mean f64", "min u64 indices", "max u64", "std f32"]
         + each("norm1 norm2", "f32")),
    Case("exact-f32", "f32", cancelling, exact("f32")),
    Case("exact-f64", "f64", cancelling, exact("f64")),
    Case("topk-largest", "f32", reals, ["topk f32 indices k=4"]),
    # k is above SAVED, so the saved state has ranks that are still empty.
    Case("topk-smallest", "i64", integers, ["topk i64 indices k=10 smallest"], FAR),
    Case("own", "f64", reals, ["own f64 indices skip_nan", "mean f64 skip_nan",
                               *each("max argmax", "f64 indices skip_nan")]),
    Case("map", "f32", reals, ["sum f32", *each("min max maxabs", "f32 indices")],
         mapped=True),
]


def log_sum_exp(x):
    return x.max() + np.log(np.exp(x - x.max()).sum())


# Of a row in long double, which holds every element exactly.
REAL_RESULTS = {
    "sum": np.sum, "prod": np.prod, "mean": np.mean, "var": np.var, "std": np.std,
    "sumsq": lambda x: (x * x).sum(), "norm1": lambda x: abs(x).sum(),
    "norm2": lambda x: np.sqrt((x * x).sum()), "logsumexp": log_sum_exp,
    "any": np.any, "all": np.all, "count": np.count_nonzero,
}
# Of a row of Python's integers, before they wrap.
INTEGER_RESULTS = {
    "sum": np.sum, "prod": np.prod, "sumsq": lambda x: (x * x).sum(),
    "norm1": lambda x: abs(x).sum(),
}


def reduce_row(row, operator, options, dtype):
    """The values and the indices of one output, as lists."""
    places = np.flatnonzero(row == row) if "skip_nan" in options else np.arange(len(row))
    x = row[places]
    if operator == "topk":
        k = next(int(option[2:]) for option in options if option.startswith("k="))
        ranked = sorted(places, key=lambda i: (np.isnan(row[i]), np.nan_to_num(row[i])),
                        reverse="smallest" not in options)
        return list(row[ranked[:k]]), ranked[:k]
    if operator == "own":
        return [x[x > 0].sum()], [max(places[x > 0], default=-1)]
    if operator in ("min", "argmin", "max", "argmax", "maxabs"):
        x = abs(x) if operator == "maxabs" else x
        best = np.argmin(x) if operator.endswith("min") else np.argmax(x)
        return [x[best]], [places[best]]
    if operator in INTEGER_RESULTS and dtype.kind in "iu":
        return [np.uint64(INTEGER_RESULTS[operator](x.astype(object)) % 2**64).astype(dtype)], []
    if operator in ("sum", "mean") and np.isfinite(x).all():
        total = sum(map(Fraction, x.tolist()))
        return [float(total / len(x) if operator == "mean" else total)], []
    return [REAL_RESULTS[operator](x.astype(np.longdouble))], []


def expected_results(case):
    """For each tensor that state_file.c writes: its name, its elements and a relative tolerance."""
    data = case.data * case.data - np.float32(9) if case.mapped else case.data
    for output in case.outputs:
        operator, *options = output.split()
        dtype = next((DTYPES[option] for option in options if option in DTYPES), None)
        values, indices = zip(*(reduce_row(row, operator, options, dtype) for row in data))
        if dtype is not None:
            rounds = operator in [*REAL_RESULTS, "own"] and "exact" not in options
            tolerance = 64 * np.finfo(dtype).eps if rounds and dtype.kind == "f" else 0
            yield f"values of {output}", np.array(values, dtype), tolerance
        if "indices" in options:
            found = np.array(indices, np.int64)
            yield f"indices of {output}", np.where(found < 0, found, found + case.start), 0


if __name__ == "__main__":
    for missing in (case for case in CASES if not case.path.exists()):
        missing.run(sys.argv[1], "save")
