// The weights of abi/transfer.h between two grids of one flow, which need not share any line.
#ifndef FLOWINIT_SOLVER_TRANSFERS_H
#define FLOWINIT_SOLVER_TRANSFERS_H

#include "abi/transfer.h"
#include "state/state.h"

size_t count_volumes(const flow_state *);

// Prolongation is bilinear among the coarse volumes whose gas joins a fine one's. Restriction, if
// it is asked for, is its transpose, with each fine volume's size. Both lie on the fine grid's
// device, which must be the coarse one's. Release them whatever the result.
void build_transfers(flow_state *fine, const flow_state *coarse, transfer *prolongation,
                     transfer *restriction, report *);
void release_transfer(storage *, transfer);

#endif
