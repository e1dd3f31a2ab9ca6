"""Commands as people type them."""

import shlex

import numpy as np
import pytest

from test_program import X


@pytest.mark.parametrize("typed, plain", [
    ("REDUCE Sum,MAX in.npy --AXIS=ALL", "reduce sum,max in.npy"),
    ("reduce 'sum, max' in.npy --axis '(0, 1)'", "reduce sum,max in.npy"),
    ("reduce sum,max in.npy --axis ' [0,-1] ' --skip_nan", "reduce sum,max in.npy"),
    ("reduce sum in.npy --axis '(1,)' --max-memory 64mb", "reduce sum in.npy --axis 1"),
    ("reduce sum in.npy --axis '( )' --shape 3", "reduce sum in.npy --axis '()' --shape 3"),
    ("reduce sum in.npy --axis 1 --shape 4x4", "reduce sum in.npy --axis 1 --shape 4,4"),
    ("reduce sum in.npy --axis 1 --shape '4 × 4'", "reduce sum in.npy --axis 1 --shape '(4, 4)'"),
    ("reduce quantile in.npy --q '[0.1, 0.9]' --method Lower", "reduce quantile in.npy --q .1,.9 "
     "--method lower"),
    ("explain APPLY Log-Softmax in.npy --strategy Work_Item", "explain log_softmax in.npy "
     "--strategy work-item"),
    ("reduce top-k in.npy -k1", "reduce topk in.npy -k1"),
    ("help reduce", "reduce --help"),
    ("--help SCAN", "scan -h"),
    ("HELP", "--help"),
])
def test_it_means_the_same(foldcl, typed, plain):
    foldcl.save(X)
    printed = foldcl.run(*shlex.split(typed)).stdout
    assert printed and printed == foldcl.run(*shlex.split(plain)).stdout


@pytest.mark.parametrize("dtype, names", [
    ("f4", "F32 float32 np.float32 torch.float32 single fp32 f4 <f"),
    ("i8", "int64 longlong <i8"),
    ("i1", "i8 INT8"),
])
def test_the_names_of_types(foldcl, dtype, names):
    for name in names.split():
        assert foldcl.reduce("max", X % 100, "--dtype", name)[0].dtype == np.dtype(dtype)


@pytest.mark.parametrize("args, words", [
    ("redcue", 'did you mean "reduce"'),
    ("hist", 'did you mean "histogram"'),
    ("help sacn", 'did you mean "scan"'),
    ("version", 'did you mean "--version"'),
    ("mean,std a", "`foldcl reduce mean,std "),
    ("softmax a", "`foldcl apply softmax "),
    ("cumsum a", "`foldcl scan sum "),
    ("frobnicate", "see `foldcl help`"),
    ("reduce sum,mena a", 'did you mean "mean"'),
    ("reduce arg_max a", 'did you mean "argmax"'),
    ("reduce avg a", 'did you mean "mean"'),
    ("reduce nanmedian a", "`median --skip-nan`"),
    ("reduce kurtosis a", "`foldcl help reduce` lists"),
    ("apply layernorm a", 'did you mean "layer_norm"'),
    ("reduce sum a --axes=1", 'did you mean "--axis"'),
    ("reduce sum a -axis 1", 'did you mean "--axis"'),
    ("reduce sum a --keepdim", 'did you mean "--keepdims"'),
    ("reduce var a --ddof 1", 'did you mean "--correction"'),
    ("reduce sum a --output b", 'did you mean "-o"'),
    ("reduce sum a --stratgy auto", 'did you mean "--strategy"'),
    ("reduce sum a --zebra", "--help lists"),
    ("devices --jsno", 'did you mean "--json"'),
    ("selftest --only types,scan", 'did you mean "scans"'),
    ("reduce median a --method nearst", 'did you mean "nearest"'),
    ("reduce sum a --dtype flaot32", 'did you mean "float32"'),
    ("reduce sum a --dtype f8", "f64, or for 8 bits"),
    ("reduce sum a --raw i4", "give i32"),
    ("reduce sum a --axis 0 1", '"1" follows "a"'),
    ("reduce sum a --raw float", "f32 or f64"),
    ("reduce sum a --dtype >f4", "byte order"),
    ("reduce sum a --shape 4x", '"" is not a whole number'),
    ("reduce quantile a --q []", "empty"),
    ("reduce () a", "unknown operator"),
    ("reduce " + "x" * 5000 + " a", "unknown operator"),
], ids=lambda text: text[:30])
def test_a_mistake_gets_the_nearest_right_word(foldcl, args, words):
    run = foldcl.run(*args.split(), status=2)
    assert words in run.stderr and not run.stdout
