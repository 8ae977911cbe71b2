// The processes that share a grid. CMake links ranks_mpi.c or ranks_serial.c. Every call is
// collective.
#ifndef FLOWINIT_RANKS_H
#define FLOWINIT_RANKS_H

#include "abi/context.h"
#include "report.h"

typedef struct {
  int rank, count;
  int node_rank, node_count;
  int cores;             // this rank's share of its node's
  bool reads_gpu_memory; // the MPI is CUDA-aware
  struct link *link;
} ranks;

int join_ranks(void);
void leave_ranks(void);

bool open_ranks(ranks *, report *);
void close_ranks(ranks *);

// Gives every rank the first failing rank's report. Returns whether all are clean.
bool all_agree(const ranks *, report *);

void share_maximum(const ranks *, double *values, size_t count);
void share_sum(const ranks *, double *values, size_t count);
void share_from_first(const ranks *, void *data, size_t bytes);

// Between these two, ranks run one after another, each given the baton as the last left it. All end
// with the final one. A sum over rows made this way has the same bits for any number of ranks.
void await_turn(const ranks *, void *baton, size_t bytes);
void pass_turn(const ranks *, void *baton, size_t bytes);

// Starts swapping `bytes`, a multiple of 256, with the rank below (BOTTOM) or above (TOP).
// The first and last ranks are neighbours. At most MAX_SWAPS may be under way.
enum { MAX_SWAPS = 2 * MAX_FIELDS };
void start_swap(const ranks *, side, const void *send, void *receive, size_t bytes);
void finish_swaps(const ranks *);

static inline bool holds_on_any_rank(const ranks *all, bool holds) {
  double any = holds;
  share_maximum(all, &any, 1);
  return any > 0;
}

static inline bool holds_on_first_rank(const ranks *all, bool holds) {
  share_from_first(all, &holds, sizeof holds);
  return holds;
}

static inline bool is_as_on_first_rank(const ranks *all, uint64_t own) {
  uint64_t firsts = own;
  share_from_first(all, &firsts, sizeof firsts);
  return own == firsts;
}

static inline span rows_of_rank(const ranks *all, int ny) {
  const int first = (int)((int64_t)ny * all->rank / all->count);
  return (span){first, (int)((int64_t)ny * (all->rank + 1) / all->count) - first};
}

#endif
