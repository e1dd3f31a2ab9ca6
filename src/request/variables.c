#include "request/variables.h"

#include "request/symbols.h"

#include <stdlib.h>
#include <string.h>

bool fcl_is_callers(const fcl_request *request, const char *name)
{
    for (int i = 0; i < request->parameter_count; i++)
        if (fcl_same_name(fcl_name_at(request->parameter_names[i]), fcl_name_at(name)))
            return true;
    return request->helpers && fcl_defines(request->helpers, fcl_name_at(name));
}

/* The bit of the position that a token names, or 0. */
static uint32_t position_at(const fcl_request *request, const char *at)
{
    if (*at != 'i')
        return 0;
    const size_t digits = strspn(at + 1, "0123456789");
    const bool is_number = digits == 1 || (digits == 2 && at[1] != '0');
    if (!is_number || (size_t)fcl_name_at(at).length != 1 + digits)
        return 0;
    const long axis = strtol(at + 1, NULL, 10);
    return axis < FOLDCL_MAX_RANK && !fcl_is_callers(request, at) ? UINT32_C(1) << axis : 0;
}

static uint32_t positions_in(const fcl_request *request, const char *text)
{
    uint32_t found = 0;
    for (const char *at = text ? fcl_skip_space(text, false) : ""; *at; at = fcl_next_token(at))
        found |= position_at(request, at);
    return found;
}

static uint32_t positions_in_macros(const fcl_request *request, const char *text)
{
    uint32_t found = 0;
    for (const char *at = text ? fcl_skip_space(text, false) : ""; *at; at = fcl_next_token(at))
        if (*at == '#')
            for (; *at && *at != '\n'; at = fcl_skip_space(fcl_skip_token(at), true))
                found |= position_at(request, at);
    return found;
}

uint32_t fcl_find_positions(const fcl_request *request)
{
    if (!fcl_maps(request) && !request->then)
        return 0;
    uint32_t found = positions_in(request, request->where) | positions_in(request, request->then) |
                     positions_in_macros(request, request->helpers);
    for (int s = 0; s < fcl_reading_slots(request); s++)
        if (fcl_channel_of(request, s) == s)
            found |= positions_in(request, request->slots[s].of);
    return found;
}

foldcl_status fcl_add_positions(fcl_request *request, foldcl_error *error)
{
    request->positions &= (uint32_t)((UINT64_C(1) << request->rank) - 1);
    for (int axis = 0; request->positions && axis < request->rank; axis++) {
        if (!(request->positions >> axis & 1U))
            continue;
        if (request->input_count - request->given_count == MAX_POSITIONS)
            return INVALID(error, "a reduction can read the positions on at most %d axes",
                           MAX_POSITIONS);
        fcl_view *view = memset(&request->views[request->input_count++], 0, sizeof *view);
        view->role = ROLE_POSITION;
        view->number = axis;
        view->strides[axis] = 1;
        /* Expressions always see a long, but compilers narrow their work on one that was short. */
        view->dtype = request->shape[axis] <= INT32_MAX ? FOLDCL_U32 : FOLDCL_I64;
    }
    return FOLDCL_OK;
}
