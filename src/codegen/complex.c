#include "codegen/complex.h"

#include "codegen/names.h"
#include "request/variables.h"

static const char *const names[] = {"cmul", "conj", "cabs"};

/* Each is written for a type T of parts. */
static const char functions[] =
    "#define FOLDCL_FUNCTION static __attribute__((overloadable))\n"
    "#define FOLDCL_CONVERSIONS(name, T, S) \\\n"
    "FOLDCL_FUNCTION T##2 name(S a) { return (T##2)((T)a, (T)0); } \\\n"
    "FOLDCL_FUNCTION T##2 name(S##2 a) { return convert_##T##2(a); }\n"
    "#define FOLDCL_SCALING(T, C, S) \\\n"
    "FOLDCL_FUNCTION T##2 foldcl_cmul(C##2 a, S b) { return convert_##T##2(a) * (T)b; } \\\n"
    "FOLDCL_FUNCTION T##2 foldcl_cmul(S a, C##2 b) { return foldcl_cmul(b, a); }\n"
    "#define FOLDCL_ARITHMETIC(T) \\\n"
    "FOLDCL_FUNCTION T##2 foldcl_cmul(T##2 a, T##2 b) \\\n"
    "{ return (T##2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \\\n"
    "FOLDCL_SCALING(T, T, T) FOLDCL_SCALING(T, T, int) FOLDCL_SCALING(T, T, uint) \\\n"
    "FOLDCL_SCALING(T, T, long) FOLDCL_SCALING(T, T, ulong) \\\n"
    "FOLDCL_FUNCTION T##2 foldcl_conj(T##2 a) { return (T##2)(a.x, -a.y); } \\\n"
    "FOLDCL_FUNCTION T foldcl_conj(T a) { return a; } \\\n"
    "FOLDCL_FUNCTION T foldcl_cabs(T##2 a) { return hypot(a.x, a.y); } \\\n"
    "FOLDCL_FUNCTION T foldcl_cabs(T a) { return fabs(a); }\n"
    "#define FOLDCL_FROM_INTEGERS(name, T) \\\n"
    "FOLDCL_CONVERSIONS(name, T, int) FOLDCL_CONVERSIONS(name, T, uint) \\\n"
    "FOLDCL_CONVERSIONS(name, T, long) FOLDCL_CONVERSIONS(name, T, ulong)\n"
    "FOLDCL_ARITHMETIC(float)\n"
    "FOLDCL_FROM_INTEGERS(foldcl_to_c64, float)\n"
    "FOLDCL_CONVERSIONS(foldcl_to_c64, float, float)\n";

static const char wide_functions[] = "FOLDCL_ARITHMETIC(double)\n"
                                     "FOLDCL_SCALING(double, float, double)\n"
                                     "FOLDCL_FROM_INTEGERS(foldcl_to_c128, double)\n"
                                     "FOLDCL_CONVERSIONS(foldcl_to_c64, float, double)\n"
                                     "FOLDCL_CONVERSIONS(foldcl_to_c128, double, float)\n"
                                     "FOLDCL_CONVERSIONS(foldcl_to_c128, double, double)\n"
                                     "FOLDCL_FUNCTION double2 foldcl_cmul(double2 a, float2 b)\n"
                                     "{ return foldcl_cmul(a, convert_double2(b)); }\n"
                                     "FOLDCL_FUNCTION double2 foldcl_cmul(float2 a, double2 b)\n"
                                     "{ return foldcl_cmul(convert_double2(a), b); }\n";

static bool is_offered(const fcl_request *request, const char *name)
{
    return fcl_is_mentioned(request, name) && !fcl_is_callers(request, name);
}

void fcl_write_complex(const fcl_request *request, const fcl_traits *traits, fcl_text *text)
{
    bool needed = request->then && fcl_is_complex(request->then_dtype);
    for (const fcl_slot *slot = request->slots; slot < request->slots + request->slot_count; slot++)
        needed |= fcl_is_complex(slot->element) || fcl_is_complex(slot->dtype);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!is_offered(request, names[i]))
            continue;
        fcl_text_printf(text, "#define %s foldcl_%s\n", names[i], names[i]);
        needed = true;
    }
    fcl_text_add(text, needed ? functions : "");
    fcl_text_add(text, needed && traits->fp64 ? wide_functions : "");
}
