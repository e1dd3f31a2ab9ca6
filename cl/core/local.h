/* The layout of a work-group's local memory, compiled by both the host and the device.
 *
 *   | family | team | stage |
 *
 * The family says how large its area is. A team's area holds a state for each work-item. A stage,
 * if there is one, starts at the next multiple of 16 bytes: stage.h says where its parts lie. */
/* Needs: no defines. */
#ifndef FOLDCL_LOCAL_H
#define FOLDCL_LOCAL_H

/* A state's words lie together, so one address finds them all. States lie an odd number of words
 * apart, so that neighbouring work-items use different banks. */
#define PLACE_WORDS(state_words) ((state_words) | 1)
#define TEAM_BYTES(items, state_bytes) ((items)*4 * PLACE_WORDS((state_bytes) / 4))

#ifdef __OPENCL_C_VERSION__

INLINE __local uint *team_room(__local ulong2 *room, uint family_bytes)
{
    return (__local uint *)room + family_bytes / 4;
}

#endif
#endif
