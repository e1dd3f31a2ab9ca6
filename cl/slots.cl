/* All of a call's operators as one: EACH_SLOT unrolls the list. */

#define SLOT_FIELD(n) state_##n slot##n;
#define SLOT_IDENTITY(n) all.slot##n = identity_##n();
#define SLOT_TAKE(n) take_##n(&all->slot##n, block);
#define SLOT_MERGE(n) a->slot##n = merge_##n(a->slot##n, b->slot##n);
#define SLOT_WRITE(n) write_##n(all->slot##n, sink, worker, g);

typedef struct {
    EACH_SLOT(SLOT_FIELD)
} fold_t;

/* The host sizes scratch and local memory by STATE_BYTES. */
typedef char state_fits[sizeof(fold_t) <= STATE_BYTES ? 1 : -1];

INLINE fold_t fold_identity(void)
{
    fold_t all;
    EACH_SLOT(SLOT_IDENTITY)
    return all;
}

INLINE void fold_take(fold_t *all, const block_t *block)
{
    EACH_SLOT(SLOT_TAKE)
}

IN_TEAM void fold_merge(fold_t *a, const fold_t *b)
{
    EACH_SLOT(SLOT_MERGE)
}

IN_TEAM void fold_write(const fold_t *all, const sink_t *sink, number_t worker, const geometry_t *g)
{
    EACH_SLOT(SLOT_WRITE)
}
