// A shock tube's computed cells beside the exact ones, as CSV. Where the exact solution does not
// apply, its columns are empty.
#ifndef FLOWINIT_OUTPUT_PROFILE_H
#define FLOWINIT_OUTPUT_PROFILE_H

#include "config/config.h"
#include "verify/errors.h"

bool write_profile(const config *, const error_report *, report *);

#endif
