/* What `foldcl bench` measures the device with. Built with VECTOR and UNROLL, and
 * the bytes that a CPU prefetches ahead as PREFETCH. */

#define PASTE(a, b) a##b
#define CAT(a, b) PASTE(a, b)
typedef CAT(uint, VECTOR) unit_t;

/* Adds up words. A group owns a stretch of steps * UNROLL units per work-item.
 * Loads in flight lie `apart` units from each other, and steps `ahead`. With
 * `keep` off, the sum is stored only if it has one unlikely value: the reads
 * stay, and the writes go. */
__kernel void stream(const __global unit_t *in, __global uint *total, uint steps, uint apart,
                     uint ahead, uint keep)
{
    in += get_group_id(0) * get_local_size(0) * steps * UNROLL + get_local_id(0);
    unit_t sum = 0;
    for (uint step = 0; step < steps; step++, in += ahead) {
#pragma unroll
        for (uint u = 0; u < UNROLL; u++) {
#if PREFETCH && (defined(__x86_64__) || defined(__aarch64__))
            __builtin_prefetch((const void *)((size_t)(in + u * apart) + PREFETCH));
#endif
            sum += in[u * apart];
        }
    }
    const union { unit_t all; uint lane[VECTOR]; } lanes = {sum};
    uint word = 0;
#pragma unroll
    for (int l = 0; l < VECTOR; l++)
        word += lanes.lane[l];
    if (keep || word == 0x9e3779b9u)
        atomic_add(total, word);
}

/* Copies the same units, and ignores `keep`. */
__kernel void copy(const __global unit_t *in, __global unit_t *out, uint steps, uint apart,
                   uint ahead, uint keep)
{
    size_t at = get_group_id(0) * get_local_size(0) * steps * UNROLL + get_local_id(0);
    for (uint step = 0; step < steps; step++, at += ahead) {
        unit_t units[UNROLL];
#pragma unroll
        for (uint u = 0; u < UNROLL; u++) {
#if PREFETCH && (defined(__x86_64__) || defined(__aarch64__))
            __builtin_prefetch((const void *)((size_t)(in + at + u * apart) + PREFETCH));
#endif
            units[u] = in[at + u * apart];
        }
#pragma unroll
        for (uint u = 0; u < UNROLL; u++)
            out[at + u * apart] = units[u];
    }
}

__kernel void nothing(void)
{
}
