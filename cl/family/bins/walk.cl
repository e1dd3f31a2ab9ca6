/* Hands a lane's share of some tiles to the taker. */
/* Needs: no defines. */

IN_TEAM void take_range(taker_t *taker, input_t in, number_t slice, range_t range, const team_t *team, table_t table,
                        const geometry_t *g)
{
    const seat_t seat = seat_in(team, g);
    const place_t input = find_input(slice, g, table);
    _Pragma("unroll 1") for (number_t number = range.begin + seat.part; number < range.end; number += seat.abreast)
        take_tile(taker, in, input, find_tile(number, g, table), seat.lane, g);
}
