/* The layout of a work-group's local memory, compiled by both the host and the device.
 *
 *   | family | team | stage |
 *
 * The family says how large its area is. A team's area holds a state for each work-item. A stage,
 * if there is one, starts at the next multiple of 16 bytes: stage.h says where its parts lie. */
/* Needs: no defines. */
#ifndef FOLDCL_LOCAL_H
#define FOLDCL_LOCAL_H

#define LOCAL_BYTES(items, family_bytes, state_bytes) ((family_bytes) + (items) * (state_bytes))

#ifdef __OPENCL_C_VERSION__

INLINE __local uint *team_room(__local ulong2 *room, uint family_bytes)
{
    return (__local uint *)room + family_bytes / 4;
}

#endif
#endif
