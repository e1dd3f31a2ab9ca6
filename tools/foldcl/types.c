#include "types.h"

#include "words.h"

#include <stdlib.h>
#include <string.h>

#define SIGNED(type) (sizeof(type) == 8 ? FOLDCL_I64 : FOLDCL_I32)
#define UNSIGNED(type) (sizeof(type) == 8 ? FOLDCL_U64 : FOLDCL_U32)

/* NumPy's codes of one letter, and its names, with those of ml_dtypes. */
static const struct {
    foldcl_dtype dtype;
    const char *letters, *names;
} spellings[] = {
    {FOLDCL_BOOL, "?", "bool,bool_,bool8"},
    {FOLDCL_I8, "b", "int8,byte"},
    {FOLDCL_I16, "h", "int16,short"},
    {FOLDCL_I32, "i", "int32,intc"},
    {FOLDCL_I64, "q", "int64,longlong"},
    {SIGNED(long), "l", "long"},
    {SIGNED(void *), "pn", "int,int_,intp,int0"},
    {FOLDCL_U8, "B", "uint8,ubyte"},
    {FOLDCL_U16, "H", "uint16,ushort"},
    {FOLDCL_U32, "I", "uint32,uintc"},
    {FOLDCL_U64, "Q", "uint64,ulonglong"},
    {UNSIGNED(long), "L", "ulong"},
    {UNSIGNED(void *), "PN", "uint,uintp,uint0"},
    {FOLDCL_F16, "e", "float16,half"},
    {FOLDCL_F32, "f", "float32,single"},
    {FOLDCL_F64, "d", "float64,double,float,float_"},
    {FOLDCL_C64, "F", "complex64,csingle,singlecomplex"},
    {FOLDCL_C128, "D", "complex128,cdouble,complex,complex_,cfloat"},
    {FOLDCL_BF16, "", "bfloat16"},
    {FOLDCL_F8E4M3, "", "float8_e4m3fn"},
    {FOLDCL_F8E5M2, "", "float8_e5m2"},
};

/* Words that people use for more than one type. NumPy's float is not C's. */
static const struct {
    const char *names, *choice;
} doubtful[] = {
    {"float,real", "f32 or f64"},
    {"int,integer", "i32 or i64"},
    {"uint,unsigned", "u32 or u64"},
    {"f8,fp8,float8", "f64, or for 8 bits f8e4m3 or f8e5m2"},
};

bool is_little_endian(void)
{
    const uint16_t one = 1;
    return *(const unsigned char *)&one;
}

/* A kind and a number of bytes, as in "f4". ml_dtypes writes f8e5m2 as "f1". */
static foldcl_dtype of_kind_and_size(const char *code)
{
    static const foldcl_dtype dtypes[] = {FOLDCL_BOOL, FOLDCL_I8,   FOLDCL_I16,   FOLDCL_I32,
                                          FOLDCL_I64,  FOLDCL_U8,   FOLDCL_U16,   FOLDCL_U32,
                                          FOLDCL_U64,  FOLDCL_F16,  FOLDCL_F32,   FOLDCL_F64,
                                          FOLDCL_C64,  FOLDCL_C128, FOLDCL_F8E5M2};
    char *end = NULL;
    const long size = *code ? strtol(code + 1, &end, 10) : 0;
    if (size <= 0 || *end)
        return FOLDCL_DTYPE_NONE;
    if (*code == 'V')
        return size == 1 ? FOLDCL_F8E4M3 : size == 2 ? FOLDCL_BF16 : FOLDCL_DTYPE_NONE;
    for (size_t i = 0; i < COUNT_OF(dtypes); i++)
        if (*foldcl_dtype_name(dtypes[i]) == *code && foldcl_dtype_size(dtypes[i]) == (size_t)size)
            return dtypes[i];
    return FOLDCL_DTYPE_NONE;
}

static foldcl_dtype of_numpy_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (in_list(spellings[i].names, name))
            return spellings[i].dtype;
    return FOLDCL_DTYPE_NONE;
}

/* A unit may follow, as in "M8[ns]". */
static bool is_time(const char *code)
{
    word_t name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(code, "["), code);
    return in_list("m,m8,datetime64,timedelta64", name.text);
}

bool read_numpy_type(const char *text, item_type_t *type)
{
    const char *code = text + (*text && strchr("<>|=", *text));
    *type = (item_type_t){.untyped = *code == 'V',
                          .time = is_time(code),
                          .swapped = *text == (is_little_endian() ? '>' : '<')};
    type->dtype = type->time ? FOLDCL_I64 : of_kind_and_size(code);
    for (size_t i = 0; strlen(code) == 1 && i < COUNT_OF(spellings); i++)
        if (strchr(spellings[i].letters, *code))
            type->dtype = spellings[i].dtype;
    type->dtype = type->dtype ? type->dtype : of_numpy_name(code);
    type->swapped &= foldcl_dtype_size(type->dtype) > 1;
    return type->dtype != FOLDCL_DTYPE_NONE;
}

static const char *choice_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(doubtful); i++)
        if (in_list(doubtful[i].names, name))
            return doubtful[i].choice;
    return NULL;
}

foldcl_dtype dtype_named(const char *name)
{
    static const struct {
        const char *names;
        foldcl_dtype dtype;
    } others[] = {
        {"fp16,f2", FOLDCL_F16},    {"fp32,f4", FOLDCL_F32},    {"fp64", FOLDCL_F64},
        {"uchar", FOLDCL_U8},       {"c8", FOLDCL_C64},         {"c16", FOLDCL_C128},
        {"f8_e4m3", FOLDCL_F8E4M3}, {"f8_e5m2", FOLDCL_F8E5M2},
    };
    if (starts_with(name, "np.") || starts_with(name, "numpy.") || starts_with(name, "torch."))
        name = strchr(name, '.') + 1;
    for (foldcl_dtype dtype = FOLDCL_BOOL; foldcl_dtype_name(dtype); dtype++)
        if (same_word(foldcl_dtype_name(dtype), name))
            return dtype;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (in_list(others[i].names, name))
            return others[i].dtype;
    return choice_for(name) ? FOLDCL_DTYPE_NONE : of_numpy_name(name);
}

static int refuse_type(const char *what, const char *name)
{
    if (choice_for(name))
        return USAGE("%s: \"%s\" could mean more than one type: give %s", what, name,
                     choice_for(name));
    /* Taking these would teach that i8 and u8 have eight bytes. */
    if (in_list("i1,i2,i4,u1,u2,u4", name))
        return USAGE("%s: a type's name counts bits, so for NumPy's \"%s\" give %c%d", what, name,
                     *name, 8 * (name[1] - '0'));
    guess_t guess = {name};
    for (foldcl_dtype dtype = FOLDCL_BOOL; foldcl_dtype_name(dtype); dtype++)
        guess_offer(&guess, foldcl_dtype_name(dtype), NULL);
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        list_t names = list_of(spellings[i].names);
        for (word_t item; next_item(&names, &item);)
            if (!choice_for(item.text))
                guess_offer(&guess, item.text, NULL);
    }
    return USAGE("%s: unknown type \"%s\"%s The types are bool, i8 to i64, u8 to u64, f16, bf16, "
                 "f32, f64, f8e4m3, f8e5m2, c64 and c128",
                 what, name, guess_hint(&guess, ".").text);
}

int parse_item_type(const char *what, const char *text, item_type_t *type)
{
    *type = (item_type_t){dtype_named(text)};
    const bool is_code = *text && strchr("<>|=", *text) && read_numpy_type(text, type);
    return type->dtype && (!is_code || (!type->untyped && !type->time)) ? EXIT_OK
                                                                        : refuse_type(what, text);
}

int parse_dtypes(const char *what, const char *text, foldcl_dtype *dtypes, int most, int *count)
{
    *count = 0;
    list_t list = list_of(text);
    for (word_t item; next_item(&list, &item);) {
        item_type_t type;
        TRY(parse_item_type(what, item.text, &type));
        if (type.swapped)
            return USAGE("%s: \"%s\" has another byte order than this machine's", what, item.text);
        if (*count == most)
            return USAGE("%s: more than %d type%s", what, most, most == 1 ? "" : "s");
        dtypes[(*count)++] = type.dtype;
    }
    return *count ? EXIT_OK : refuse_type(what, text);
}
