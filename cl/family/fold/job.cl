/* The kernel where each work-item does a job: `rounds` neighbouring workers, in one split.
 * lines.cl or panels.cl says how. */
/* Needs: no defines. */

__kernel void fold(PARAMETERS)
{
    const sink_t sink = SINK;
    const number_t item = grid.first_batch * get_local_size(0) + get_global_id(0);
    fold_job(INPUTS_OF_KERNEL, (__global fold_t *)scratch, item * grid.rounds, split_of(&grid), sink, grid, geometry);
}
