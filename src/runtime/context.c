#include "runtime/context.h"

fcl_traits fcl_context_traits(foldcl_context *context)
{
    fcl_lock(context->mutex);
    const fcl_traits traits = context->traits;
    fcl_unlock(context->mutex);
    return traits;
}
