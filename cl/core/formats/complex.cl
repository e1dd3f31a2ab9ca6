/* The format of c64 and c128, as inputs. write/complex.cl stores them.
 * The types are named so that V(cfloat) is VECTOR complex numbers, as they lie in memory. */
/* Needs: SRC_BYTES, SRC_STORAGE, SRC_VALUE. */

#if SRC_BYTES == 8 && !defined(HAS_CFLOAT)
#define HAS_CFLOAT
typedef float2 cfloat;
typedef float4 cfloat2;
typedef float8 cfloat4;
typedef float16 cfloat8;
#elif SRC_BYTES == 16 && !defined(HAS_CDOUBLE)
#define HAS_CDOUBLE
typedef double2 cdouble;
typedef double4 cdouble2;
typedef double8 cdouble4;
typedef double16 cdouble8;
#endif

INLINE SRC_VALUE FROM(decode_one)(SRC_STORAGE x)
{
    return x;
}

INLINE V(SRC_VALUE) FROM(decode_all)(V(SRC_STORAGE) x)
{
    return x;
}
