#include "runtime/memo.h"

#include "base/os.h"

#include <stdlib.h>
#include <string.h>

typedef struct entry {
    struct entry *next;
    uint64_t hash;
    size_t size;
    atomic_int answer;
    char bytes[];
} entry_t;

struct fcl_memo {
    fcl_mutex *mutex; /* guards the list */
    entry_t *first;
};

fcl_memo *fcl_memo_create(void)
{
    fcl_memo *memo = calloc(1, sizeof *memo);
    if (!memo || !(memo->mutex = fcl_mutex_create())) {
        free(memo);
        return NULL;
    }
    return memo;
}

void fcl_memo_destroy(fcl_memo *memo)
{
    if (!memo)
        return;
    while (memo->first) {
        entry_t *entry = memo->first;
        memo->first = entry->next;
        free(entry);
    }
    fcl_mutex_destroy(memo->mutex);
    free(memo);
}

/* NULL if memory ran out. */
static entry_t *find_or_add(fcl_memo *memo, const void *bytes, size_t size)
{
    const uint64_t hash = fcl_hash(bytes, size, 0);
    fcl_lock(memo->mutex);
    entry_t *entry = memo->first;
    while (entry &&
           (entry->hash != hash || entry->size != size || memcmp(entry->bytes, bytes, size) != 0))
        entry = entry->next;
    if (!entry && (entry = malloc(sizeof *entry + size))) {
        entry->next = memo->first;
        entry->hash = hash;
        entry->size = size;
        atomic_init(&entry->answer, 0);
        memcpy(entry->bytes, bytes, size);
        memo->first = entry;
    }
    fcl_unlock(memo->mutex);
    return entry;
}

atomic_int *fcl_answer_to(fcl_memo *memo, const void *question, size_t size)
{
    entry_t *entry = find_or_add(memo, question, size);
    return entry ? &entry->answer : NULL;
}

static bool keep(fcl_memo *memo, const char **text)
{
    if (!*text)
        return true;
    const entry_t *entry = find_or_add(memo, *text, strlen(*text) + 1);
    *text = entry ? entry->bytes : NULL;
    return entry != NULL;
}

foldcl_status fcl_keep_texts(fcl_memo *memo, fcl_request *request, foldcl_error *error)
{
    bool kept = keep(memo, &request->map) && keep(memo, &request->where) &&
                keep(memo, &request->helpers) && keep(memo, &request->then);
    for (int i = 0; i < request->parameter_count; i++)
        kept = kept && keep(memo, &request->parameter_names[i]);
    for (int s = 0; s < fcl_reading_slots(request); s++)
        kept = kept && keep(memo, &request->slots[s].own) && keep(memo, &request->slots[s].map) &&
               keep(memo, &request->slots[s].of);
    return kept ? FOLDCL_OK : NO_MEMORY(error);
}
