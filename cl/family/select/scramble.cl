/* Gives a sample places that look random, but are the same in every call. */
/* Needs: no defines. */

INLINE ulong scramble(ulong x)
{
    x = (x + 1) * 0x9e3779b97f4a7c15ul;
    x = (x ^ x >> 32) * 0xd6e8feb86659fd93ul;
    return (x ^ x >> 32) * 0xd6e8feb86659fd93ul;
}
