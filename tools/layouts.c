/* Build helper: layouts OUTPUT.h FILE...
 * Copies the directive that defines STATE out of each file NAME.cl that has one, as STATE_NAME, so
 * that the host knows the layout of every operator's state. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define DIRECTIVE "#define STATE "

static void write_name(FILE *out, const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/' || *path == '\\')
            name = path + 1;
    fprintf(out, "#define STATE_%.*s ", (int)strcspn(name, "."), name);
}

static int copy_layout(FILE *out, const char *path)
{
    FILE *in = fopen(path, "r");
    if (!in) {
        perror(path);
        return 1;
    }
    char line[512];
    for (bool continued = false; fgets(line, sizeof line, in);) {
        const bool starts = strncmp(line, DIRECTIVE, strlen(DIRECTIVE)) == 0;
        if (starts)
            write_name(out, path);
        if (starts || continued)
            fputs(line + (starts ? strlen(DIRECTIVE) : 0), out);
        continued = (starts || continued) && strchr(line, '\\');
    }
    const int failed = ferror(in);
    fclose(in);
    return failed;
}

int main(int argc, char **argv)
{
    FILE *out = argc > 2 ? fopen(argv[1], "w") : NULL;
    if (!out) {
        fputs("layouts: too few arguments, or the output cannot be written\n", stderr);
        return 1;
    }
    int failed = 0;
    for (int i = 2; i < argc; i++)
        failed |= copy_layout(out, argv[i]);
    return fclose(out) != 0 || failed;
}
