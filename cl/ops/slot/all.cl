/* All of a call's operators as one: EACH_SLOT unrolls the list. */
/* Needs: COLUMNS, EACH_OUTPUT, EACH_SLOT, READS_RECORDS, STATE_BYTES, WIDTH, WRITES_RECORDS,
 * WRITES_SLICES. */

#define SLOT_FIELD(n) state_##n slot##n;
#define SLOT_IDENTITY(n) all.slot##n = identity_##n();
#define SLOT_TRY(n) declined |= try_take_##n(&all->slot##n, block) ? 0 : 1u << n;
#define SLOT_TAKE(n) if (declined & 1u << n) take_##n(&all->slot##n, block);
#define SLOT_MERGE(n) a->slot##n = merge_##n(a->slot##n, b->slot##n);
#define SLOT_COPY_COLUMN(n) copy_column_##n(&to->slot##n, column, &from->slot##n, from_column);
#define SLOT_STORE_COLUMN(n) store_column_##n(&to->slot##n, column, &from->slot##n, from_column);
#define WRITE_OUTPUT(n, other) write_##n(all->slot##n, all->slot##other, sink, worker, length, g);
#define SLOT_EXPORT(n) export_##n(all->slot##n, column, record);
#define SLOT_IMPORT(n) all.slot##n = import_##n(record);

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

/* Gives a bit for each slot that declines the block. */
INLINE uint fold_try(fold_t *all, const block_t *block)
{
    uint declined = 0;
    EACH_SLOT(SLOT_TRY)
    return declined;
}

INLINE void fold_take_declined(fold_t *all, const block_t *block, uint declined)
{
    EACH_SLOT(SLOT_TAKE)
}

/* Both steps, for which the whole block must stay in registers. A GPU has too few to spare, so the
 * busiest loops read a declined block again instead. */
INLINE void fold_take(fold_t *all, const block_t *block)
{
    const uint declined = fold_try(all, block);
    if (RARELY(declined))
        fold_take_declined(all, block, declined);
}

IN_TEAM void fold_merge(fold_t *a, const fold_t *b)
{
    EACH_SLOT(SLOT_MERGE)
}

#if WIDTH > 1

/* These copy the state of one output. */
INLINE void fold_copy_column(fold_t *to, int column, const __global fold_t *from, int from_column)
{
    EACH_SLOT(SLOT_COPY_COLUMN)
}

INLINE void fold_store_column(__global fold_t *to, int column, const fold_t *from, int from_column)
{
    EACH_SLOT(SLOT_STORE_COLUMN)
}

#endif

#if WRITES_SLICES

IN_TEAM void fold_write(const fold_t *all, const sink_t *sink, number_t worker, long length, const geometry_t *g)
{
    EACH_OUTPUT(WRITE_OUTPUT)
}

#elif WRITES_RECORDS

/* The only target is a state's records. */
IN_TEAM void fold_write(const fold_t *all, const sink_t *sink, number_t worker, long length, const geometry_t *g)
{
    const spot_t spot = find_output(0, sink, worker, g);
    UNROLLED for (int column = 0; column < COLUMNS; column++) {
        __global ulong *record = (__global ulong *)sink->data[0] + (spot.offset + column * sink->targets->of[0].stride[0]);
        if (spot.coordinate * COLUMNS + column < (offset_t)g->columns) {
            EACH_SLOT(SLOT_EXPORT)
        }
    }
}

#endif

#if READS_RECORDS

/* A state that has taken in nothing has no records yet. */
INLINE fold_t fold_import(const __global ulong *record, long length)
{
    fold_t all = fold_identity();
    if (length > 0) {
        EACH_SLOT(SLOT_IMPORT)
    }
    return all;
}

#endif
