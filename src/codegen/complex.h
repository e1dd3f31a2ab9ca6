/* The functions on complex numbers that a caller's OpenCL C may use. Pure. */
#ifndef FCL_COMPLEX_H
#define FCL_COMPLEX_H

#include "base/text.h"
#include "device/traits.h"
#include "request/request.h"

/* Defines those that the request needs. With them come foldcl_to_c64 and foldcl_to_c128, which
 * convert any number, and give a real one the imaginary part 0. */
void fcl_write_complex(const fcl_request *request, const fcl_traits *traits, fcl_text *text);

#endif
