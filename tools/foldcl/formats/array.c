#include "array.h"

#include "signals.h"
#include "system.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ELEMENTS (INT64_C(1) << 56)

static unsigned char step[256 << 10];

bool header_fault(array_header *header, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(header->fault, sizeof header->fault, format, args);
    va_end(args);
    return false;
}

bool header_add_axis(array_header *header, int64_t size)
{
    if (header->rank == FOLDCL_MAX_RANK)
        return header_fault(header, "the shape's rank is above the limit of %d", FOLDCL_MAX_RANK);
    int64_t room = MOST_ELEMENTS;
    for (int axis = 0; axis < header->rank; axis++)
        room /= header->shape[axis] ? header->shape[axis] : 1;
    if (size > room)
        return header_fault(header, "the shape is too large: over 2^56 elements");
    header->count *= header->shape[header->rank++] = size;
    return true;
}

static int read_file(void *from, const char *name, void *to, size_t wanted, size_t *got)
{
    *got = fread(to, 1, wanted, from);
    return ferror((FILE *)from) ? FAILED("cannot read %s: %s", name, strerror(errno)) : EXIT_OK;
}

source_t source_of_file(FILE *file)
{
    return (source_t){read_file, file};
}

int array_check_room(const array_t *array, uint64_t has)
{
    const uint64_t needs = header_data_bytes(&array->header);
    if (has < needs)
        return FAILED("%s: the file is truncated: its shape needs %" PRIu64
                      " bytes of data, but it has %" PRIu64,
                      array->name, needs, has);
    return needs > SIZE_MAX / 2 ? FAILED("%s: too large for this machine's addresses", array->name)
                                : EXIT_OK;
}

static void swap_bytes(unsigned char *data, size_t bytes, size_t size)
{
    for (size_t at = 0; at < bytes; at += size) {
        for (size_t i = 0; i < size / 2; i++) {
            const unsigned char byte = data[at + i];
            data[at + i] = data[at + size - 1 - i];
            data[at + size - 1 - i] = byte;
        }
    }
}

/* Reads the bytes of the data that follow the first `has`. */
static int read_data(source_t source, const array_t *array, size_t has, void *to, size_t wanted)
{
    size_t got = 0;
    TRY(source.read(source.from, array->name, to, wanted, &got));
    if (got < wanted)
        return array_check_room(array, has + got);
    if (array->header.type.swapped)
        swap_bytes(to, got, foldcl_dtype_size(part_of(array->header.type.dtype)));
    return EXIT_OK;
}

/* Memory grows with what arrives, since a pipe's header may claim anything. */
static int copy_to_memory(source_t source, size_t bytes, array_t *array)
{
    for (size_t has = 0, more; has < bytes; has += more) {
        more = bytes - has < has + (1 << 20) ? bytes - has : has + (1 << 20);
        char *grown = realloc(array->data, has + more);
        if (!grown)
            return FAILED("%s: no memory for %zu bytes", array->name, bytes);
        array->data = grown;
        TRY(read_data(source, array, has, grown + has, more));
    }
    return EXIT_OK;
}

static int start_spool(const array_t *array, FILE **spool)
{
    *spool = open_temporary();
    return *spool ? EXIT_OK
                  : FAILED("cannot make a temporary file for %s in %s: %s", array->name,
                           TEMPORARY_FOLDER, strerror(errno));
}

static int spool_step(const array_t *array, size_t bytes, FILE *spool)
{
    return fwrite(step, 1, bytes, spool) == bytes && fflush(spool) == 0
               ? EXIT_OK
               : FAILED("cannot copy %s to a temporary file in %s: %s", array->name,
                        TEMPORARY_FOLDER, strerror(errno));
}

static int copy_to_file(source_t source, size_t bytes, array_t *array)
{
    FILE *spool = NULL;
    int status = start_spool(array, &spool);
    for (size_t has = 0, more; status == EXIT_OK && has < bytes; has += more) {
        more = bytes - has < sizeof step ? bytes - has : sizeof step;
        status = read_data(source, array, has, step, more);
        status = status == EXIT_OK ? spool_step(array, more, spool) : status;
    }
    if (status == EXIT_OK && !mapping_open(spool, bytes, false, &array->mapping))
        status = FAILED("cannot map a copy of %s: %s", array->name, strerror(errno));
    if (spool)
        fclose(spool);
    array->data = array->mapping.base;
    return status;
}

int array_copy(source_t source, uint64_t most_held, array_t *array)
{
    TRY(array_check_room(array, UINT64_MAX));
    const size_t bytes = (size_t)header_data_bytes(&array->header);
    return (bytes > most_held ? copy_to_file : copy_to_memory)(source, bytes, array);
}

int array_take(FILE *file, uint64_t start, uint64_t most_held, array_t *array)
{
    array->file = file;
    uint64_t length = 0;
    file_size(file, &length);
    TRY(array_check_room(array, length > start ? length - start : 0));
    const uint64_t end = start + header_data_bytes(&array->header);
    if (!array->header.type.swapped && end <= SIZE_MAX / 2 &&
        mapping_open(file, (size_t)end, false, &array->mapping)) {
        array->data = array->mapping.base + start;
        signals_name_input(&array->mapping, array->name);
        return EXIT_OK;
    }
    const int status = file_seek(file, start)
                           ? array_copy(source_of_file(file), most_held, array)
                           : FAILED("cannot read %s: %s", array->name, strerror(errno));
    fclose(file);
    array->file = NULL;
    return status;
}

int array_spool(FILE *from, const array_t *array, FILE **spool)
{
    TRY(start_spool(array, spool));
    for (size_t got = sizeof step; got == sizeof step;) {
        TRY(read_file(from, array->name, step, sizeof step, &got));
        TRY(spool_step(array, got, *spool));
    }
    return EXIT_OK;
}

int array_check_whole(const array_t *array)
{
    uint64_t length = 0;
    if (array->file && file_size(array->file, &length) && length < array->mapping.size)
        return FAILED("%s: the file was cut short during the run", array->name);
    return EXIT_OK;
}

double array_number(const array_t *array, int64_t at)
{
    const size_t size = foldcl_dtype_size(array->header.type.dtype);
    foldcl_scalar aligned;
    memcpy(&aligned, (const char *)array->data + (size_t)at * size, size);
    return number_get(&aligned, array->header.type.dtype, 0);
}

void array_close(array_t *array)
{
    if (!array->mapping.base)
        free(array->data);
    if (array->file) {
        signals_name_input(&array->mapping, NULL);
        fclose(array->file);
    }
    mapping_close(&array->mapping);
    free(array->name);
    memset(array, 0, sizeof *array);
}
