/* The numbers that tune the search for a rank. policy.c gives the reasons. */
#ifndef FCL_SELECT_POLICY_H
#define FCL_SELECT_POLICY_H

#include "device/policy.h"

/* What a table leaves out is a rule that its kind of device does without. */
typedef struct {
    int hand_bytes; /* of ordinals */
    struct {
        int least_group, most_group; /* for rows; columns always get the most */
        int least_across_bytes, wide_across_bytes, most_across;
        int bins_per_lane, elements_per_bin, most_digit_bits;
    } team;
    struct {
        int factor;      /* the first launch takes those up to so many steps of its team, */
        int mean_factor; /* which holds so many times the mean */
    } segments;
    struct {
        int most_bytes, most_tray_bytes, group_size; /* of one slice's ordinals, and of a tray */
        int tray_from;
    } network;
    struct {
        int most_row_bytes, most_bytes; /* of a copy */
        int across_bytes, groups_per_unit;
    } bisect;
    struct {
        int below_groups_per_unit, from_steps;
        int groups_per_unit, least_steps;
        int local_bytes, column_digit_bits, copies_up_to_q;
        int small_group, small_from_groups_per_unit; /* for moving windows */
        bool longest_digit;                          /* of those that take the fewest reads */
    } passes;
    struct {
        int from_steps, from_elements_per_unit, most_brackets;
        int one_in, usual, most; /* its size */
        int squeezed_bytes, groups_per_unit;
    } sample;
    struct { /* long columns */
        int from_length, digit_bits, most_kept;
    } steer;
} fcl_select_policy;

const fcl_select_policy *fcl_select_policy_of(const fcl_traits *traits);

#endif
