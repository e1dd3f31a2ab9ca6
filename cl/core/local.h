/* The layout of a work-group's local memory, compiled by both the host and the device.
 *
 *   | readers | family | team |
 *
 * Readers take a multiple of 16 bytes for each work-item, so the family's area is aligned for any
 * type. The family says how large that is. A team's area holds a state for each work-item. */
/* Needs: READERS_BYTES. */
#ifndef FOLDCL_LOCAL_H
#define FOLDCL_LOCAL_H

#define FAMILY_AT(items, reader_bytes) ((items) * (reader_bytes))
#define TEAM_AT(items, reader_bytes, family_bytes) (FAMILY_AT(items, reader_bytes) + (family_bytes))
#define LOCAL_BYTES(items, reader_bytes, family_bytes, state_bytes)                                \
    (TEAM_AT(items, reader_bytes, family_bytes) + (items) * (state_bytes))

#ifdef __OPENCL_C_VERSION__

INLINE __local ulong2 *family_room(__local ulong2 *room)
{
    return room + FAMILY_AT((uint)get_local_size(0), READERS_BYTES) / 16;
}

INLINE __local uint *team_room(__local ulong2 *room, uint family_bytes)
{
    return (__local uint *)room + TEAM_AT((uint)get_local_size(0), READERS_BYTES, family_bytes) / 4;
}

#endif
#endif
