// CUB's reductions for peers.py, with the timing loop here so that Python adds nothing.
#include <chrono>
#include <cstdint>
#include <cub/cub.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#if CUB_VERSION >= 300200
#include <cub/device/device_topk.cuh>
#endif
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace
{

struct Job {
    bool segmented;
    const char *in;
    void *out;
    int rows, length, pitch, k;
    const int *offsets; // of ragged segments, or null
    double low, high;   // of a histogram, which has k bins and `rows` channels
};

struct Bound {
    int pitch, shift;
    __host__ __device__ int operator()(int row) const
    {
        return row * pitch + shift;
    }
};

template <class Total> struct Add {
    template <class A, class B> __device__ Total operator()(A a, B b) const
    {
        return Total(a) + Total(b);
    }
};

struct Larger {
    template <class A, class B> __device__ float operator()(A a, B b) const
    {
        return fmaxf(float(a), float(b));
    }
};

constexpr size_t SCRATCH_BYTES = 64 << 20;
void *scratch;

auto bounds(const Job &job, int shift)
{
    return thrust::make_transform_iterator(thrust::make_counting_iterator(0),
                                           Bound{job.pitch, shift});
}

template <class In, class Out, class Op> bool reduce(const Job &job, Op op, Out start)
{
    size_t bytes = SCRATCH_BYTES;
    const In *in = reinterpret_cast<const In *>(job.in);
    Out *out = static_cast<Out *>(job.out);
    if (job.offsets)
        return !cub::DeviceSegmentedReduce::Reduce(scratch, bytes, in, out, job.rows, job.offsets,
                                                   job.offsets + 1, op, start);
#if CUB_VERSION >= 300100
    // Segments of one fixed size have a faster kernel than those given by offsets.
    if (job.segmented && job.pitch == job.length)
        return !cub::DeviceSegmentedReduce::Reduce(scratch, bytes, in, out, job.rows, job.length,
                                                   op, start);
#endif
    if (job.segmented)
        return !cub::DeviceSegmentedReduce::Reduce(
            scratch, bytes, in, out, job.rows, bounds(job, 0), bounds(job, job.length), op, start);
    bool ok = true;
    for (int64_t row = 0; row < job.rows; row++)
        ok &= !cub::DeviceReduce::Reduce(scratch, bytes, in + row * job.pitch, out + row,
                                         job.length, op, start);
    return ok;
}

template <class In> bool argmax(const Job &job)
{
    size_t bytes = SCRATCH_BYTES;
    const In *in = reinterpret_cast<const In *>(job.in);
    auto *out = static_cast<cub::KeyValuePair<int, In> *>(job.out);
#if CUB_VERSION >= 300100
    if (job.segmented && job.pitch == job.length)
        return !cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, in,
                                                   static_cast<cuda::std::pair<int, In> *>(job.out),
                                                   job.rows, job.length);
#endif
    if (job.segmented)
        return !cub::DeviceSegmentedReduce::ArgMax(scratch, bytes, in, out, job.rows,
                                                   bounds(job, 0), bounds(job, job.length));
    bool ok = true;
    for (int64_t row = 0; row < job.rows; row++)
        ok &= !cub::DeviceReduce::ArgMax(scratch, bytes, in + row * job.pitch, &out[row].value,
                                         &out[row].key, job.length);
    return ok;
}

// Row by row, and unsorted. Each row's values come before its indices.
bool topk(const Job &job)
{
    bool ok = CUB_VERSION >= 300200;
#if CUB_VERSION >= 300200
    namespace execution = cuda::execution;
    const auto unsorted = execution::require(execution::determinism::not_guaranteed,
                                             execution::output_ordering::unsorted);
    for (int64_t row = 0; row < job.rows; row++) {
        size_t bytes = SCRATCH_BYTES;
        float *values = static_cast<float *>(job.out) + 2 * row * job.k;
        ok &= !cub::DeviceTopK::MaxPairs(
            scratch, bytes, reinterpret_cast<const float *>(job.in) + row * job.pitch, values,
            thrust::make_counting_iterator(0), reinterpret_cast<int *>(values + job.k), job.length,
            job.k, unsorted);
    }
#endif
    return ok;
}

bool sum_scan(const Job &job)
{
    size_t bytes = SCRATCH_BYTES;
    return !cub::DeviceScan::InclusiveSum(scratch, bytes, reinterpret_cast<const float *>(job.in),
                                          static_cast<float *>(job.out), job.length);
}

// Its sums have the type of the first value.
bool widening_scan(const Job &job)
{
    size_t bytes = SCRATCH_BYTES;
    return !cub::DeviceScan::InclusiveScanInit(
        scratch, bytes, reinterpret_cast<const int *>(job.in), static_cast<int64_t *>(job.out),
        cuda::std::plus<>(), int64_t{0}, job.length);
}

// It wants a table of the bins for each block, which outgrows the usual scratch.
template <class In, class Level> bool histogram(const Job &job)
{
    static void *room;
    size_t bytes = size_t{1} << 30;
    if (!room && cudaMalloc(&room, bytes))
        return false;
    const In *in = reinterpret_cast<const In *>(job.in);
    int *out = static_cast<int *>(job.out);
    const Level low = Level(job.low), high = Level(job.high);
    if (job.rows == 1)
        return !cub::DeviceHistogram::HistogramEven(room, bytes, in, out, job.k + 1, low, high,
                                                    job.length);
    int *outs[] = {out, out + job.k, out + 2 * job.k};
    const int levels[] = {job.k + 1, job.k + 1, job.k + 1};
    const Level lows[] = {low, low, low}, highs[] = {high, high, high};
    return !cub::DeviceHistogram::MultiHistogramEven<3, 3>(room, bytes, in, outs, levels, lows,
                                                           highs, job.length);
}

// In the order of Cub.KINDS in peer_cub.py.
bool run(int64_t kind, const Job &job)
{
    switch (kind) {
    case 0:
        return reduce<float>(job, cuda::std::plus<>(), 0.0f);
    case 1:
        return reduce<__half>(job, Add<float>(), 0.0f);
    case 2:
        return reduce<uint8_t>(job, cuda::std::plus<>(), uint64_t{0});
    case 3:
        return reduce<double>(job, cuda::std::plus<>(), 0.0);
    case 4:
        return reduce<float>(job, cuda::maximum<>(), -INFINITY);
    case 5:
        return reduce<uint8_t>(job, cuda::maximum<>(), uint8_t{0});
    case 6:
        return reduce<__nv_bfloat16>(job, Larger(), -INFINITY);
    case 7:
        return argmax<float>(job);
    case 8:
        return argmax<__nv_bfloat16>(job);
    case 9:
        return argmax<__half>(job);
    case 10:
        return argmax<int8_t>(job);
    case 11:
        return topk(job);
    case 12:
        return sum_scan(job);
    case 13:
        return widening_scan(job);
    case 14:
        return histogram<uint8_t, int>(job);
    case 15:
        return histogram<uint16_t, int>(job);
    default:
        return histogram<float, float>(job);
    }
}

} // namespace

extern "C" int version()
{
    return CUB_VERSION;
}

// Seconds per call, over `copies` inputs that lie `step` bytes apart; negative on failure.
extern "C" double repeat(int64_t kind, int64_t segmented, int64_t in, int64_t out, int64_t rows,
                         int64_t length, int64_t pitch, int64_t k, int64_t offsets, int64_t count,
                         int64_t step, int64_t copies, double low, double high)
{
    bool ok = (scratch || !cudaMalloc(&scratch, SCRATCH_BYTES)) && !cudaDeviceSynchronize();
    const auto start = std::chrono::steady_clock::now();
    for (int64_t i = 0; ok && i < count; i++)
        ok = run(kind, {segmented != 0, reinterpret_cast<const char *>(in + i % copies * step),
                        reinterpret_cast<void *>(out), int(rows), int(length), int(pitch), int(k),
                        reinterpret_cast<const int *>(offsets), low, high});
    ok = ok && !cudaDeviceSynchronize();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return ok ? elapsed.count() / count : -1;
}
