/* Whole files, as the program opens them: .npy, .npz, .safetensors and those that it only names. */
#include "formats/input.h"
#include "fuzz.h"
#include "quote.h"

#include <unistd.h>

static void read_all(input_t *input)
{
    for (size_t number = 0; number < input->count; number++) {
        array_t array;
        if (input_read(input, number, &array) == EXIT_OK) {
            const array_header *header = &array.header;
            int64_t count = 1;
            for (int axis = 0; axis < header->rank; axis++)
                REQUIRE(!__builtin_mul_overflow(count, header->shape[axis], &count));
            REQUIRE(count == header->count && foldcl_dtype_size(header->type.dtype));
            /* All its data must be there to read. */
            const size_t bytes = (size_t)header_data_bytes(header);
            REQUIRE(!bytes || !array.mapping.base ||
                    (char *)array.data + bytes <= array.mapping.base + array.mapping.size);
            REQUIRE(array_check_whole(&array) == EXIT_OK);
            const volatile char *data = array.data;
            if (bytes)
                (void)(data[0] + data[bytes - 1]);
            for (const char *c = array.name; *c; c++)
                REQUIRE((unsigned char)*c >= ' ');
        }
        array_close(&array);
        if (input_name(input, number)) {
            print_json_string(stderr, input_name(input, number));
            print_csv_string(stderr, input_name(input, number));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = open_temporary();
    REQUIRE(file && fwrite(data, 1, size, file) == size && fflush(file) == 0);
    rewind(file);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    input_t input;
    if (input_open(path, &(input_options){.most_held = 1000}, &input) == EXIT_OK)
        read_all(&input);
    input_close(&input);
    fclose(file);
    return 0;
}
