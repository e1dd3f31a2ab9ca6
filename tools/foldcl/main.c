/* The foldcl program: picks the command. It never calls setlocale, so numbers
 * are read and written the same everywhere. */
#include "cli.h"
#include "operators.h"
#include "system.h"

#include <stdio.h>
#include <string.h>

#define PLAN_OPTIONS                                                                               \
    "Forcing the plan:\n"                                                                          \
    "  --strategy auto|work-item|subgroup|work-group\n"                                            \
    "  --layout auto|rows|columns|strided\n"                                                       \
    "  --merge auto|at-end|each-step|subgroups|tree\n"                                             \
    "  --exchange auto|local|ptx|subgroups\n"                                                      \
    "  --output-vectors auto|on|off\n"                                                             \
    "  --vector N, --unroll N, --group-size N, --lanes N, --splits N\n"

#define DEVICE_OPTION "  --device D            an index, gpu, cpu, or part of a name\n"

#define REDUCE_OPTIONS                                                                             \
    "FILE is a .npy file, ARCHIVE.npz:NAME or MODEL.safetensors:NAME. NAME can be left\n"          \
    "out if there is only one array.\n\n"                                                          \
    "  --axis A[,B...]       as in NumPy, all or '()'; default all (topk: the last)\n"             \
    "  --keepdims            keep reduced axes with size 1\n"                                      \
    "  -o OUT.npy            write the result; once per OP, in order\n"                            \
    "  --format json|csv     print every value, or write them all to one -o\n"                     \
    "  --each                run on each FILE, and on each array of an archive, in turn\n"         \
    "  --indices OUT.npy     write i64 positions; once per min, max, maxabs or topk,\n"            \
    "                        or own operator with locate\n"                                        \
    "  --dtype T[,T...]      output type (f32, i64, ...), for all or for each OP\n"                \
    "  -k N, --smallest      for topk\n"                                                           \
    "  --q Q[,Q...]          for quantile, each from 0 to 1; several make a first axis\n"          \
    "  --method M            for median and quantile: linear (the default), lower,\n"              \
    "                        higher, nearest or midpoint\n"                                        \
    "  --skip-nan            leave NaN out\n"                                                      \
    "  --where EXPR          leave out the elements for which this is false\n"                     \
    "  --last-index          of equal elements, give the highest index\n"                          \
    "  --correction C        var and std divide by n - C\n"                                        \
    "  --exact               sum and mean are the true value, rounded once\n"                      \
    "  --segments FILE       reduce the n ranges between these n + 1 offsets\n"                    \
    "  --by LABELS           reduce each group of elements with the same integer label\n"          \
    "  --groups N            how many; default the largest label + 1\n"                            \
    "  --map EXPR            reduce an OpenCL C expression over the files' x, y, z, w\n"           \
    "                        (or x0 to x7), and the positions i0, i1, ...\n"                       \
    "  --of EXPR             the same for one OP; once per OP, in order\n"                         \
    "  --map-dtype T         the type of its values; default its own\n"                            \
    "  --map-result EXPR     an expression over each result x, for all or for each OP\n"           \
    "  --param NAME[:T]=V    a variable for those expressions\n"                                   \
    "  --helpers FILE.cl     functions for them, and for own operators\n"                          \
    "  --as T                read 2-byte items as bf16, bytes as f8e4m3 or f8e5m2,\n"              \
    "                        or datetime64 and timedelta64 as i64\n"                               \
    "  --raw T               FILE has no header, and holds items of this type\n"                   \
    "  --shape S [--strides S] [--offset N]\n"                                                     \
    "                        a view over the first file's flat data, in elements\n"                \
    "  --max-memory BYTES    stream through at most this much device memory, as "                  \
    "64M\n" DEVICE_OPTION "                        repeat it to stream through several devices\n"  \
    "\n" PLAN_OPTIONS

#define APPLY_OPTIONS                                                                              \
    "NAME is one of: softmax log_softmax layer_norm rms_norm normalize\n"                          \
    "  --weight FILE         for layer_norm and rms_norm; broadcast as in NumPy\n"                 \
    "  --bias FILE           for layer_norm\n"                                                     \
    "  --eps E               for the norms; default 1e-5, or 1e-12 for normalize\n\n"              \
    "In place of NAME, give operators of `foldcl reduce`, and:\n"                                  \
    "  --then EXPR           each element's result, over x, y, ... and the operators'\n"           \
    "                        values r0, r1, ...: apply mean,std FILE --then '(x - r0) / r1'\n\n"   \
    "  --axis A[,B...]       as in NumPy; default the last\n"                                      \
    "  -o OUT.npy            write the result; once more per OP to write their values too\n"       \
    "  --dtype T[,T...]      its type, and then theirs; default the first file's, or f32\n"        \
    "                        for integers\n\n"                                                     \
    "The other options of `foldcl reduce --help` work here too, such as --map, --where,\n"         \
    "--segments, --skip-nan, --each, --format and --max-memory.\n"

#define HISTOGRAM_OPTIONS                                                                          \
    "  --bins N              equal bins; default 10\n"                                             \
    "  --range LO,HI         that they cover; default the finite minimum and maximum\n"            \
    "  --edges FILE          n + 1 edges instead; the last bin includes its end\n"                 \
    "  --weights FILE        add these up instead of counting; broadcast as in NumPy\n"            \
    "  --axis A[,B...]       one histogram for each slice along these; default all\n"              \
    "  -o OUT.npy            write the counts; once more to write the edges too\n\n"               \
    "The other options of `foldcl reduce --help` work here too, such as --map, --where,\n"         \
    "--dtype, --exact, --each, --format and --max-memory.\n"

#define SCAN_OPTIONS                                                                               \
    "  --axis A              default the last\n"                                                   \
    "  --exclusive           leave out each element itself, and start with OP's identity\n"        \
    "  --reverse             start at the end of the axis\n"                                       \
    "  --segments FILE       start again at each of the n ranges between n + 1 offsets\n"          \
    "  -o OUT.npy            write the result, which has the input's shape; once per OP\n\n"       \
    "OP is any of `foldcl reduce` but topk, median and quantile. Most other options of\n"          \
    "`foldcl reduce --help` work here too, such as --dtype, --indices, --map, --where,\n"          \
    "--skip-nan, --each, --format and --max-memory.\n"

static const struct {
    const char *name, *arguments, *summary, *options;
    int (*run)(int argc, char **argv);
    const char *before_operators; /* help that comes before their list; NULL: it takes none */
    const char *aliases;          /* what people may try in its place */
} commands[] = {
    {"devices", "[--json]", "list the devices, and what foldcl uses on each", "", run_devices,
     .aliases = "list,info"},
    {"reduce", "OP[,OP...] FILE...", "print the result, or write it with -o", REDUCE_OPTIONS,
     run_reduce, "", "stats,fold"},
    {"apply", "NAME FILE...", "give a result for each element: softmax, a norm, or your own",
     APPLY_OPTIONS, run_apply},
    {"histogram", "FILE...", "count the elements in each bin", HISTOGRAM_OPTIONS, run_histogram},
    {"scan", "OP[,OP...] FILE...", "give the result of every prefix, such as a cumulative sum",
     SCAN_OPTIONS, run_scan},
    {"explain", "OP[,OP...] FILE...", "show the plan, its reasons and its defines", REDUCE_OPTIONS,
     run_explain,
     "It takes the arguments of `foldcl reduce`, or those of `foldcl apply`,\n"
     "or the word histogram or scan and those of that command.\n\n"
     "  --source              print the whole kernel instead\n\n"},
    {"bench", "[--cases FILE] [--json]", "time reductions against the device's measured limit",
     "  --cases FILE          a tab-separated file of cases; default the built-in ones\n"
     "  --only A[,B...]       only the cases with these names or classes\n"
     "  --list                print the cases, and time nothing\n"
     "  --build               build their kernels into the cache, and time nothing\n"
     "  --op OP[,OP...] --shape S [--dtype T] [--axis A] [--strides S] [--offset N] [-k N]\n"
     "      [--q Q[,Q...]] [--method M]\n"
     "      [--exact] [--own plain|helpers] [--map MAP[:row]] [--of MAP,MAP...]\n"
     "      [--where input|value|causal] [--longer F[,F...]]\n"
     "      [--segments uniform|power-law|one-huge:MEAN]\n"
     "      [--bins random|blobs|stray:N[:T][:row]] [--bins equal|edges:N:LO,HI]\n"
     "      [--then standardise|quantise|offset] [--weight AXES] [--result T]\n"
     "      [--scan inclusive|exclusive|reverse|exclusive,reverse]\n"
     "                        one case instead. MAP is dot, distance, over, masked,\n"
     "                        square, places, eight, cdot, weight, row or column.\n"
     "                        OP may be a NAME of apply\n"
     "  --data KIND           random, ascending, descending, constant, two-valued,\n"
     "                        heavy-tailed, smooth, ties, ...\n"
     "  --compare strategies  time each case under each strategy too\n"
     "  --compare passes      time values and indices from one pass, and from two\n"
     "  --quick               take fewer timings, and verify a sample of the outputs\n"
     "  --json                print JSON\n" DEVICE_OPTION "\n" PLAN_OPTIONS,
     run_bench, .aliases = "benchmark"},
    {"tune", "", "search launch parameters for this device, and store the best",
     "  --only A[,B...]       only these classes of shapes\n"
     "  --quick               use small inputs: a check, not a tuning to keep\n"
     "  -o FILE               the tuning file; default the one that contexts load\n" DEVICE_OPTION,
     run_tune},
    {"selftest", "", "check this device against the CPU reference",
     "  --quick               only the operators and forms, each once\n"
     "  --only A[,B...]       only these sections: operators, types, layouts, plans, top-k,\n"
     "                        code, segments, exact, range, parts, masks, complex, shapes,\n"
     "                        apply, select, bins, scans\n"
     "  --random N            run the random trials of N seeds instead\n"
     "  --seed S              the first of their seeds; default 0\n"
     "  --report FILE         write the device's description, and each failing trial with its\n"
     "                        kernels; if the driver hangs or crashes, that trial "
     "too\n" DEVICE_OPTION,
     run_selftest, .aliases = "test,check"},
};

static void print_overview(FILE *to)
{
    fputs("foldcl reduces N-d tensors on any OpenCL device.\n\nusage:\n", to);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(to, "  foldcl %-9s %-23s %s\n", commands[i].name, commands[i].arguments,
                commands[i].summary);
    fputs("\n`foldcl help COMMAND` lists a command's options.\n", to);
}

static void print_operators(void)
{
    const int indent = printf("OP is one of:");
    int column = indent;
    for (foldcl_op op = FOLDCL_SUM; foldcl_op_name(op); op++) {
        if (column + 1 + (int)strlen(foldcl_op_name(op)) > 78)
            column = printf("\n%*s", indent, "") - 1;
        column += printf(" %s", foldcl_op_name(op));
    }
    printf("\n%*s or FILE.cl, with an operator of your own\n\n", indent, "");
}

static void print_help(size_t c)
{
    printf("usage: foldcl %s %s\n%s\n\n", commands[c].name, commands[c].arguments,
           commands[c].summary);
    if (commands[c].before_operators) {
        fputs(commands[c].before_operators, stdout);
        print_operators();
    }
    fputs(commands[c].options, stdout);
}

static bool asks_for_help(const char *argument)
{
    return same_word(argument, "--help") || same_word(argument, "-h");
}

static int refuse_command(const char *name)
{
    if (form_named(name))
        return USAGE("%s is written `foldcl apply %s data.npy`", name, name);
    if (scan_named(name))
        return USAGE("%s is written `foldcl scan %s data.npy`", name, scan_named(name));
    list_t list = list_of(name);
    word_t first;
    foldcl_op op;
    if (next_item(&list, &first) && op_named(first.text, &op))
        return USAGE("%s is written `foldcl reduce %s data.npy`", name, name);
    guess_t guess = {name};
    for (size_t c = 0; c < COUNT_OF(commands); c++)
        guess_offer(&guess, commands[c].name, commands[c].aliases);
    guess_offer(&guess, "help", NULL);
    guess_offer(&guess, "--version", "v");
    return USAGE("unknown command \"%s\"%s", name, guess_hint(&guess, "; see `foldcl help`").text);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (same_word(argv[1], "--version")) {
        printf("foldcl %s\n", foldcl_version());
        return EXIT_OK;
    }
    const bool helps = asks_for_help(argv[1]) || same_word(argv[1], "help");
    if (helps && (argc == 2 || *argv[2] == '-' || same_word(argv[2], "help"))) {
        print_overview(stdout);
        return EXIT_OK;
    }
    const char *name = argv[1 + helps];
    for (size_t c = 0; c < COUNT_OF(commands); c++) {
        if (!same_word(name, commands[c].name))
            continue;
        for (int i = 2; i < argc; i++) {
            if (helps || asks_for_help(argv[i])) {
                print_help(c);
                return EXIT_OK;
            }
        }
        return commands[c].run(argc - 2, argv + 2);
    }
    return refuse_command(name);
}

int main(int argc, char **argv)
{
    system_start();
    const int status = dispatch(argc, argv);
    return flush_output() == EXIT_OK ? status : EXIT_FAILED;
}
