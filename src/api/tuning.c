/* The public calls on tuning. */
#include "device/tuning_file.h"
#include "runtime/recent.h"

foldcl_status foldcl_tuning_set(foldcl_context *context, const foldcl_tuning *tuning,
                                foldcl_error *error)
{
    if (!context || !tuning)
        return INVALID(error, "the %s is NULL", context ? "tuning" : "context");
    TRY(CHECK_RESERVED(tuning, "the tuning", error));
    const int shape_class = fcl_find_class(tuning->shape_class);
    if (shape_class < 0)
        return INVALID(error, "\"%s\" is not a class of shapes",
                       tuning->shape_class ? tuning->shape_class : "");
    const fcl_aims aims = {tuning->group_size, tuning->unroll, tuning->steps, tuning->occupancy};
    if (fcl_fault_in_aims(&aims))
        return INVALID(error, "%s (group_size %d, unroll %d, steps %d, occupancy %d)",
                       fcl_fault_in_aims(&aims), aims.group_size, aims.unroll, aims.steps,
                       aims.occupancy);
    fcl_lock(context->mutex);
    context->traits.tuned[shape_class] = aims;
    fcl_unlock(context->mutex);
    fcl_recent_clear(context->recent);
    return FOLDCL_OK;
}

foldcl_status foldcl_tuning_save(foldcl_context *context, foldcl_error *error)
{
    if (!context)
        return INVALID(error, "the context is NULL");
    if (!context->tuning_path)
        return FAIL(error, FOLDCL_ERROR_FILE,
                    "there is no home folder for the tuning file: set FOLDCL_TUNING_FILE");
    const fcl_traits traits = fcl_context_traits(context);
    return fcl_tuning_store(context->tuning_path, &context->info, traits.tuned, error);
}

const char *foldcl_tuning_path(const foldcl_context *context)
{
    return context ? context->tuning_path : NULL;
}
