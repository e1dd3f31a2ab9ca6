/* Reduces the rows of a matrix in two runs, with a saved state between them.
 *
 *   state_file save|load FILE DTYPE ROWS LENGTH POSITION COUNT MAP OUTPUT...
 *
 * The whole is ROWS x LENGTH. Standard input holds COUNT of its columns, from POSITION on, as raw
 * row-major elements. "save" feeds them to a new state and writes that to FILE. "load" reads the
 * state from FILE, feeds them, and writes each output's raw values and then its i64 indices to
 * standard output. MAP is a map on read, or "-". An OUTPUT is an operator's name, or "own", and
 * then any of: a type for its values, indices, skip_nan, exact, smallest, k=N. For example:
 * "max f32 indices".
 *
 * It keeps to the interface of version 0.2, so that it can be linked to that release. */
#include <foldcl/foldcl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AT_MODE = 1, AT_FILE, AT_DTYPE, AT_ROWS, AT_LENGTH, AT_POSITION, AT_COUNT, AT_MAP, AT_OUT };
enum { MOST_ELEMENTS = 4096, MOST_STATE_BYTES = 1 << 16 };

/* A saved state holds the checksum of this text, so it must not change. The values are the sum of
 * the positive elements, and the index is that of the last one. */
static const char positives[] = "typedef struct { sum_t total; long last; } state_t;\n"
                                "state_t identity(void) { state_t s = {0, -1}; return s; }\n"
                                "state_t merge(state_t a, state_t b)\n"
                                "{\n"
                                "    state_t s = {a.total + b.total, max(a.last, b.last)};\n"
                                "    return s;\n"
                                "}\n"
                                "void take(state_t *s, value_t x, long index)\n"
                                "{\n"
                                "    state_t one = {x > 0 ? x : 0, x > 0 ? index : -1};\n"
                                "    *s = merge(*s, one);\n"
                                "}\n"
                                "sum_t finish(state_t s, long length) { return s.total; }\n"
                                "long locate(state_t s) { return s.last; }\n";

static foldcl_error error;
static unsigned char saved[MOST_STATE_BYTES];

static void require(bool holds, const char *complaint)
{
    if (!holds) {
        fprintf(stderr, "%s\n", complaint);
        exit(1);
    }
}

static void check(foldcl_status status)
{
    require(status == FOLDCL_OK, error.message);
}

static int64_t integer(const char *text)
{
    return strtoll(text, NULL, 10);
}

static foldcl_dtype dtype_named(const char *name)
{
    foldcl_dtype dtype = FOLDCL_BOOL;
    while (foldcl_dtype_name(dtype) && strcmp(foldcl_dtype_name(dtype), name) != 0)
        dtype++;
    require(foldcl_dtype_name(dtype) != NULL, "unknown type or option");
    return dtype;
}

static foldcl_op op_named(const char *name)
{
    foldcl_op op = FOLDCL_SUM;
    while (foldcl_op_name(op) && strcmp(foldcl_op_name(op), name) != 0)
        op++;
    require(foldcl_op_name(op) != NULL, "unknown operator");
    return op;
}

/* The tensors get only their types. */
static foldcl_output parse_output(char *words)
{
    foldcl_output output = {0};
    const char *word = strtok(words, " ");
    require(word != NULL, "an output is empty");
    if (strcmp(word, "own") == 0)
        output.own = positives;
    else
        output.op = op_named(word);
    while ((word = strtok(NULL, " "))) {
        if (strcmp(word, "indices") == 0)
            output.indices.dtype = FOLDCL_I64;
        else if (strcmp(word, "skip_nan") == 0)
            output.skip_nan = true;
        else if (strcmp(word, "exact") == 0)
            output.exact = true;
        else if (strcmp(word, "smallest") == 0)
            output.smallest = true;
        else if (strncmp(word, "k=", 2) == 0)
            output.k = integer(word + 2);
        else
            output.values.dtype = dtype_named(word);
    }
    return output;
}

static size_t elements_of(const int64_t *shape)
{
    const bool fits = shape[0] > 0 && shape[1] > 0 && shape[1] <= MOST_ELEMENTS / shape[0];
    require(fits, "a matrix is empty or too large");
    return (size_t)(shape[0] * shape[1]);
}

static void place(foldcl_tensor *tensor, const int64_t *shape, void *data)
{
    if (tensor->dtype != FOLDCL_DTYPE_NONE)
        *tensor = (foldcl_tensor){.data = data, .dtype = tensor->dtype, .rank = 2, .shape = shape};
}

static void print(const foldcl_tensor *tensor, size_t count)
{
    if (tensor->dtype != FOLDCL_DTYPE_NONE)
        require(fwrite(tensor->data, foldcl_dtype_size(tensor->dtype), count, stdout) == count,
                "cannot write the results");
}

/* Feeds the columns of `part` from `begin` to `end`. Its first lies at `position` in the whole. */
static void feed(foldcl_state *state, const foldcl_reduction *part, int64_t position, int64_t begin,
                 int64_t end)
{
    foldcl_reduction chunk = *part;
    chunk.input.shape = (int64_t[]){part->input.shape[0], end - begin};
    chunk.input.strides = (int64_t[]){part->input.shape[1], 1};
    chunk.input.offset = begin;
    check(foldcl_state_feed(state, &chunk, (int64_t[]){0, position + begin}, NULL, &error));
}

static void save(foldcl_state *state, const char *path)
{
    check(foldcl_state_save(state, saved, sizeof saved, &error));
    FILE *file = fopen(path, "wb");
    require(file && fwrite(saved, foldcl_state_size(state), 1, file) == 1 && fclose(file) == 0,
            "cannot write the state");
}

static void load(foldcl_state *state, const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file != NULL, "cannot read the state");
    const size_t size = fread(saved, 1, sizeof saved, file);
    fclose(file);
    check(foldcl_state_load(state, saved, size, &error));
}

int main(int argc, char **argv)
{
    static uint64_t input[MOST_ELEMENTS], results[FOLDCL_MAX_RESULTS][2][MOST_ELEMENTS];
    static foldcl_output outputs[FOLDCL_MAX_RESULTS];
    const int output_count = argc - AT_OUT;
    require(output_count > 0 && output_count <= FOLDCL_MAX_RESULTS, "wrong number of arguments");
    const bool saving = strcmp(argv[AT_MODE], "save") == 0;
    require(saving || strcmp(argv[AT_MODE], "load") == 0, "the mode is neither save nor load");

    const int64_t rows = integer(argv[AT_ROWS]);
    int64_t result_shape[] = {rows, 1};
    for (int i = 0; i < output_count; i++) {
        outputs[i] = parse_output(argv[AT_OUT + i]);
        place(&outputs[i].values, result_shape, results[i][0]);
        place(&outputs[i].indices, result_shape, results[i][1]);
    }
    result_shape[1] = outputs[0].k ? outputs[0].k : 1;
    const size_t result_count = elements_of(result_shape);

    const foldcl_reduction whole = {
        .input = {.dtype = dtype_named(argv[AT_DTYPE]),
                  .rank = 2,
                  .shape = (int64_t[]){rows, integer(argv[AT_LENGTH])}},
        .axes = (int[]){1},
        .axis_count = 1,
        .outputs = outputs,
        .output_count = output_count,
        /* A state does not depend on the plan, and this one is the quickest to build. */
        .choices = {.strategy = FOLDCL_STRATEGY_WORK_ITEM, .vector = 1, .unroll = 1},
        .map = strcmp(argv[AT_MAP], "-") == 0 ? NULL : argv[AT_MAP],
    };
    const int64_t position = integer(argv[AT_POSITION]), columns = integer(argv[AT_COUNT]);
    foldcl_reduction part = whole;
    place(&part.input, (int64_t[]){rows, columns}, input);
    const size_t count = elements_of(part.input.shape);
    require(fread(input, foldcl_dtype_size(part.input.dtype), count, stdin) == count,
            "the input is cut short");

    foldcl_context *context;
    foldcl_state *state;
    check(foldcl_context_create(NULL, &context, &error));
    check(foldcl_state_create(context, &whole, &state, &error));
    if (saving) {
        /* In so few elements, only a merge gives a compensated sum an error term. */
        feed(state, &part, position, 0, columns / 2);
        feed(state, &part, position, columns / 2, columns);
        save(state, argv[AT_FILE]);
    } else {
        load(state, argv[AT_FILE]);
        feed(state, &part, position, 0, columns);
        check(foldcl_state_finish(state, &part, NULL, &error));
        for (int i = 0; i < output_count; i++) {
            print(&outputs[i].values, result_count);
            print(&outputs[i].indices, result_count);
        }
    }
    foldcl_state_destroy(state);
    foldcl_context_destroy(context);
    return 0;
}
