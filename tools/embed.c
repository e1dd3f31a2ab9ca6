/* Build helper: embed OUTPUT.h NAME ROOT FILE...
 * Writes the files as NAME[], a table of {name, text}. Each is named by its
 * path after the last "ROOT/". Bytes are used, since compilers limit strings. */
#include <stdio.h>
#include <string.h>

static void write_name(FILE *out, const char *path, const char *root)
{
    const size_t length = strlen(root);
    const char *name = path;
    for (const char *at = path; (at = strstr(at, root)); at++)
        if (at[length] == '/' || at[length] == '\\')
            name = at + length + 1;
    for (; *name; name++)
        fputc(*name == '\\' ? '/' : *name, out);
}

static int write_text(FILE *out, const char *table, int number, const char *path)
{
    FILE *in = fopen(path, "r");
    if (!in) {
        perror(path);
        return 1;
    }
    fprintf(out, "static const unsigned char %s_%d[] = {\n", table, number);
    for (int c; (c = fgetc(in)) != EOF;)
        fprintf(out, c == '\n' ? "%d,\n" : "%d,", c);
    fputs("0};\n", out);
    const int failed = ferror(in);
    fclose(in);
    return failed;
}

int main(int argc, char **argv)
{
    FILE *out = argc > 4 ? fopen(argv[1], "w") : NULL;
    if (!out) {
        fputs("embed: too few arguments, or the output cannot be written\n", stderr);
        return 1;
    }
    int failed = 0;
    for (int i = 4; i < argc; i++)
        failed |= write_text(out, argv[2], i, argv[i]);
    fprintf(out, "static const struct { const char *name; const unsigned char *text; } %s[] = {\n",
            argv[2]);
    for (int i = 4; i < argc; i++) {
        fputs("{\"", out);
        write_name(out, argv[i], argv[3]);
        fprintf(out, "\", %s_%d},\n", argv[2], i);
    }
    fputs("};\n", out);
    return fclose(out) != 0 || failed;
}
