// Runs that release 1.0 began from its shipped configs resume under the same command today.
#ifndef FLOWINIT_FIRST_RELEASE_H
#define FLOWINIT_FIRST_RELEASE_H

#include "io/series.h"

// Those configs left grid.y out, so it followed an overridden grid.nx or grid.ny. If that is all
// that sets the snapshot's grid apart, this reads the config again with the snapshot's grid.y.
bool keep_first_release_domain(config *, restart_point *, const flowinit_source *, size_t count,
                               report *);

// Its shipped configs spelled out, to seven digits, the states that `shock_mach` now gives. Returns
// whether the `changed` keys, as list_changed_start gives them, are no more than that.
bool spells_out_same_shocks(const config *before, const config *now, const char *changed);

#endif
