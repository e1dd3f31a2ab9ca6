#include "fuzz.h"
#include "runtime/disk_cache.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const fcl_cache_key key = {{1, 2}};
    fcl_cache_header header;
    const bool sound = !fcl_cache_entry_fault(data, size, key);
    if (size <= sizeof header) {
        REQUIRE(!sound);
        return 0;
    }
    /* Sealed, the same binary must be accepted, and with any one byte changed, refused. */
    header = (fcl_cache_header){"foldcl\0\1", key, size - sizeof header,
                                fcl_hash(data + sizeof header, size - sizeof header, 0)};
    REQUIRE(sound == (memcmp(&header, data, sizeof header) == 0));
    char *entry = as_text(data, size);
    memcpy(entry, &header, sizeof header);
    REQUIRE(!fcl_cache_entry_fault(entry, size, key));
    ((unsigned char *)entry)[header.checksum % size] ^= 1U << data[0] % 8;
    REQUIRE(fcl_cache_entry_fault(entry, size, key));
    free(entry);
    return 0;
}
