#include "family/families.h"

#include "family/apply/apply.h"
#include "family/apply/segments.h"
#include "family/bins/bins.h"
#include "family/bins/ranks.h"
#include "family/fold/fold.h"
#include "family/scan/scan.h"
#include "family/segments/segments.h"
#include "family/select/quantile/quantile.h"
#include "family/select/several.h"
#include "family/select/topk/topk.h"
#include "request/options.h"
#include "request/validate.h"

/* A reduction belongs to the first that claims it. The last claims all. */
static const fcl_family *const families[] = {&fcl_scan_segments, &fcl_scan,
                                             &fcl_several_bins,  &fcl_ranks_in_bins,
                                             &fcl_bins,          &fcl_apply_segments,
                                             &fcl_apply,         &fcl_several_segments,
                                             &fcl_several,       &fcl_quantile_segments,
                                             &fcl_quantile,      &fcl_topk_segments,
                                             &fcl_topk,          &fcl_segments,
                                             &fcl_fold};

const fcl_family *fcl_family_at(size_t number)
{
    return number < COUNT_OF(families) ? families[number] : NULL;
}

foldcl_status fcl_choose_family(const foldcl_reduction *reduction, fcl_request *request,
                                foldcl_error *error)
{
    TRY(fcl_validate_options(reduction, request, error));
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const fcl_family *family = families[i];
        if (family->claims && !family->claims(reduction))
            continue;
        if (family->check_options)
            TRY(family->check_options(request, error));
        request->family = request->family ? request->family : family;
    }
    return FOLDCL_OK;
}

foldcl_status fcl_validate(const foldcl_reduction *reduction, bool chunk, fcl_request *request,
                           foldcl_error *error)
{
    TRY(fcl_choose_family(reduction, request, error));
    return fcl_validate_shapes(reduction, chunk, request, error);
}
