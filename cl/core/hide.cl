/* Hides from LLVM how a value was made, where it would use that to make slower code for an x86 CPU.
 * These take no instructions.
 *
 *   HIDE(type, x)      for a vector. LLVM would compare widened halves one by one, and pack masks
 *                      into bytes and back.
 *   HIDE_ADDRESS(x)    It would work out the address of each of a block's rows beforehand, and keep
 *                      them all in memory.
 *   KEEP_APART(x)      for a register. It would merge rounds of shuffles into many more. */
/* Needs: BREAKS_ASSEMBLY, ON_CPU. */

#if ON_CPU && defined(__AVX2__) && defined(__clang__) && !BREAKS_ASSEMBLY

#ifdef __AVX512F__
#define REGISTER uint16
#else
#define REGISTER uint8
#endif

#define HIDE(type, x)                                                     \
    if (sizeof x == 32 || sizeof x == 64) {                               \
        union { type all; uint8 part[2]; REGISTER whole; } hidden = {x};  \
        if (sizeof x == sizeof(REGISTER))                                 \
            __asm__("" : "+x"(hidden.whole));                             \
        else if (sizeof x == 32)                                          \
            __asm__("" : "+x"(hidden.part[0]));                           \
        else                                                              \
            __asm__("" : "+x"(hidden.part[0]), "+x"(hidden.part[1]));     \
        x = hidden.all;                                                   \
    }
#define HIDE_ADDRESS(x) __asm__("" : "+r"(x))
#define KEEP_APART(x) __asm__("" : "+x"(x))

/* LLVM would take seven instructions to test a mask that is hidden. */
#define ANY_OF_8(mask) (__builtin_ia32_movmskps256(as_float8(mask)) != 0)

#else

#define HIDE(type, x)
#define HIDE_ADDRESS(x)
#define KEEP_APART(x)

#endif
