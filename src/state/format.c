#include "state/format.h"

#include "plan/states.h"
#include "request/bins.h"
#include "state/migrate.h"

#include <string.h>

#define MAGIC "FOLDCLST"

/* The header's words. */
enum { AT_MAGIC, AT_VERSION, AT_SIZE, AT_LENGTH, AT_SIGNATURE };

#define REFUSE(error, ...) FAIL(error, FOLDCL_ERROR_STATE, __VA_ARGS__)

/* The CRC-32 of zlib and PNG. Pass one as the start of the next to chain them. */
static uint32_t crc32(const void *data, size_t size, uint32_t crc)
{
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1U ? UINT32_C(0xedb88320) : 0);
    }
    crc = ~crc;
    for (size_t at = 0; at < size; at++)
        crc = crc >> 8 ^ table[(crc ^ ((const unsigned char *)data)[at]) & 0xffU];
    return ~crc;
}

static uint32_t crc_of_text(const char *text, uint32_t crc)
{
    return text ? crc32(text, strlen(text), crc) : crc;
}

/* For the upper half of a word, which is 0 only if there is no text. */
static int64_t mark_of(const char *text)
{
    return text ? (int64_t)(crc_of_text(text, 0) >> 1 | 1U) << 32 : 0;
}

static uint64_t get(const unsigned char *bytes, size_t word)
{
    uint64_t value = 0;
    for (size_t i = 8; i-- > 0;)
        value = value << 8 | bytes[8 * word + i];
    return value;
}

static void put(unsigned char *bytes, size_t word, uint64_t value)
{
    for (size_t i = 0; i < 8; i++)
        bytes[8 * word + i] = (unsigned char)(value >> 8 * i);
}

static void add(fcl_signature *s, const char *meaning, int64_t value)
{
    s->meaning[s->count] = meaning;
    s->word[s->count++] = (uint64_t)value;
}

/* Their kind, the type that a histogram counts, and a checksum of its range or its edges. */
static int64_t mark_of_bins(const fcl_request *whole)
{
    const double range[] = {whole->low, whole->high};
    const uint32_t crc = whole->bins == BINS_RANGE ? crc32(range, sizeof range, 0)
                                                   : crc32(whole->edges, fcl_edges_bytes(whole), 0);
    const bool is_histogram = whole->bins > BINS_LABELS;
    return whole->bins + (is_histogram ? whole->slots[whole->slot_count].element << 8 : 0) +
           ((int64_t)(crc >> 1) << 32);
}

void fcl_sign(const fcl_request *whole, const fcl_traits *traits, int format, fcl_signature *s)
{
    s->format = format;
    s->count = 0;
    add(s, "type of element", fcl_element(whole));
    add(s, "map, mask or helpers",
        crc_of_text(whole->map, crc_of_text(whole->helpers, 0)) + mark_of(whole->where));
    add(s, "rank", whole->rank);
    add(s, "set of axes", whole->reduced);
    add(s, whole->bins ? "number of bins" : "k",
        whole->family->result == RESULT_SERIES ? whole->per_slice : 0);
    add(s, "number of outputs", whole->slot_count);
    if (whole->bins)
        add(s, "set of bins", mark_of_bins(whole));
    for (int axis = 0; axis < whole->rank; axis++)
        add(s, "shape", whole->shape[axis]);
    int64_t all_words = 0;
    for (int i = 0; i < whole->slot_count; i++) {
        const fcl_slot *slot = &whole->slots[i];
        const fcl_fields fields = fcl_slot_fields(slot, 64);
        /* Wanting indices matters only where that puts them in the record. */
        const bool indexed = slot->indexed && fields.indices;
        add(s, "operator", slot->own ? (INT64_C(1) << 32) + crc_of_text(slot->own, 0) : slot->op);
        const int flags = indexed | slot->smallest << 1 | slot->skip_nan << 2 | slot->exact << 3 |
                          slot->last_index << 4;
        const int other_element = slot->element == fcl_element(whole) ? 0 : (int)slot->element;
        add(s, "set of options",
            flags + (other_element << 8) + mark_of(slot->has_of ? slot->of : NULL));
        add(s, "precision", fields.reals ? fcl_real_bits(slot, traits) : 0);
        const int words = fcl_record_words(whole, i + 1) - fcl_record_words(whole, i) -
                          (format == 1 && fcl_record_grew(whole, i));
        add(s, "size of record", ((int64_t)slot->own_bytes << 32) + words);
        all_words += words;
    }
    s->records_at = 8 * (size_t)(AT_SIGNATURE + s->count);
    s->size = s->records_at + (size_t)saturating_mul(fcl_result_count(whole), 8 * all_words) + 8;
    s->most = whole->length;
}

foldcl_status fcl_check_signatures(const fcl_signature *ours, const fcl_signature *other,
                                   foldcl_error *error)
{
    /* Counts differ only after a word does. */
    for (int i = 0; i < ours->count; i++)
        if (i >= other->count || ours->word[i] != other->word[i])
            return REFUSE(error, "the state is of another reduction: it has a different %s",
                          ours->meaning[i]);
    return FOLDCL_OK;
}

void fcl_seal(const fcl_signature *signature, int64_t length, unsigned char *bytes)
{
    put(bytes, AT_MAGIC, get((const unsigned char *)MAGIC, 0));
    put(bytes, AT_VERSION, (uint64_t)signature->format);
    put(bytes, AT_SIZE, signature->size);
    put(bytes, AT_LENGTH, (uint64_t)length);
    for (int i = 0; i < signature->count; i++)
        put(bytes, AT_SIGNATURE + (size_t)i, signature->word[i]);
    put(bytes, signature->size / 8 - 1, crc32(bytes, signature->size - 8, 0));
}

int fcl_format_of(const unsigned char *bytes, size_t size)
{
    const uint64_t format = size >= 8 * (size_t)(AT_VERSION + 1) ? get(bytes, AT_VERSION) : 0;
    return format >= 1 && format <= STATE_FORMAT ? (int)format : STATE_FORMAT;
}

foldcl_status fcl_unseal(const fcl_signature *signature, const unsigned char *bytes, size_t size,
                         int64_t *length, foldcl_error *error)
{
    if (size < 8 * (size_t)(AT_SIGNATURE + 1))
        return REFUSE(error, "the saved state is cut short, at %zu bytes", size);
    if (memcmp(bytes, MAGIC, 8) != 0)
        return REFUSE(error, "the bytes are not a saved state");
    if (get(bytes, AT_VERSION) != (uint64_t)signature->format)
        return REFUSE(error,
                      "the saved state is in format %" PRIu64 ", but foldcl " FCL_VERSION
                      " reads formats 1 to %d",
                      get(bytes, AT_VERSION), STATE_FORMAT);
    if (get(bytes, AT_SIZE) != size || size % 8 != 0)
        return REFUSE(error,
                      "the saved state is damaged: it should have %" PRIu64 " bytes, but has %zu",
                      get(bytes, AT_SIZE), size);
    if (get(bytes, size / 8 - 1) != crc32(bytes, size - 8, 0))
        return REFUSE(error, "the saved state is damaged: its checksum is wrong");

    fcl_signature saved = {0};
    for (; saved.count < signature->count && AT_SIGNATURE + (size_t)saved.count < size / 8 - 1;
         saved.count++)
        saved.word[saved.count] = get(bytes, AT_SIGNATURE + (size_t)saved.count);
    TRY(fcl_check_signatures(signature, &saved, error));
    if (size != signature->size || get(bytes, AT_LENGTH) > (uint64_t)signature->most)
        return REFUSE(error, "the saved state is damaged: its sizes do not fit its reduction");
    *length = (int64_t)get(bytes, AT_LENGTH);
    return FOLDCL_OK;
}
