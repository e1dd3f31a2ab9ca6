"""NumPy's reductions on any OpenCL device.

A NumPy array, or a CPU tensor with DLPack, gives a NumPy array. A pyopencl array gives a pyopencl
array, and the work is only enqueued: on the array's queue, after its events.

The functions have NumPy's arguments. Where it makes sense, each also takes these keywords:

    where       a mask of bool, or an OpenCL C expression such as "x != -9999"
    map         an OpenCL C expression to reduce in place of the elements x, such as "x * y"
    inputs      a list of the further arrays that expressions read, as y, z and w
    params      a dict of the numbers that they read
    by          integer labels: each group of elements with the same label is reduced
    groups      how many groups there are; by default the largest label + 1
    segments    n + 1 offsets along the one axis: each range between them is reduced
    exact       sums and means are the true value, rounded once
    device      for host memory: an index, "gpu", "cpu", or part of a device's name
    max_memory  for host memory: stream it through at most this many bytes of the device

Expressions are compiled and run, so never take them from a stranger.
"""

from . import _core
from ._applies import layer_norm, log_softmax, normalize, rms_norm, softmax
from ._histogram import histogram
from ._order import median, nanmedian, nanpercentile, nanquantile, percentile, quantile, topk
from ._reductions import (
    all, any, argmax, argmin, count_nonzero, logsumexp, max, maxabs, mean, min, nanargmax,
    nanargmin, nanmax, nanmean, nanmin, nanprod, nanstd, nansum, nanvar, norm1, norm2, prod, size,
    std, sum, sumsq, var,
)
from ._scans import cumprod, cumsum, nancumprod, nancumsum

amax, amin = max, min

__version__ = _core.VERSION
__all__ = [
    "all", "amax", "amin", "any", "argmax", "argmin", "count_nonzero", "cumprod", "cumsum",
    "histogram", "layer_norm", "log_softmax", "logsumexp", "max", "maxabs", "mean", "median", "min",
    "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmedian", "nanmin",
    "nanpercentile", "nanprod", "nanquantile", "nanstd", "nansum", "nanvar", "norm1", "norm2",
    "normalize", "percentile", "prod", "quantile", "rms_norm", "size", "softmax", "std", "sum",
    "sumsq", "topk", "var",
]
