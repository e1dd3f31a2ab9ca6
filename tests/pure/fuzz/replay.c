/* Stands in for libFuzzer: runs a target on each file of a folder, and on each of its prefixes. */
#include "fuzz.h"

#include <dirent.h>
#include <stdio.h>

static void replay(const char *folder, const char *name)
{
    static uint8_t data[1 << 16];
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *from = fopen(path, "rb");
    REQUIRE(from);
    const size_t size = fread(data, 1, sizeof data, from);
    fclose(from);
    for (size_t cut = 0; cut <= size; cut++)
        LLVMFuzzerTestOneInput(data, cut);
}

int main(int argc, char **argv)
{
    DIR *folder = argc == 2 ? opendir(argv[1]) : NULL;
    REQUIRE(folder);
    int files = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] != '.') {
            replay(argv[1], entry->d_name);
            files++;
        }
    }
    closedir(folder);
    return files == 0;
}
