/* Hands a lane's share of some tiles to the taker. */
/* Needs: no defines. */

INLINE void take_range(taker_t *taker, input_t in, number_t slice, range_t range, const team_t *team, table_t table,
                        const geometry_t *g)
{
    const seat_t seat = seat_in(team, g);
    take_tiles(taker, in, find_input(slice, g, table), range.begin + seat.part, range.end, seat.lane, seat.abreast, g, table);
}
