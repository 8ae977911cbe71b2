// The build without MPI: one rank, with no one to talk to.
#include <stdlib.h>

#include "cores.h"
#include "ranks.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

int join_ranks(void) {
  leave_default_binding();
  static const char *const sizes[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  for (int n = 0; n < LENGTH_OF(sizes); n++) {
    const char *size = getenv(sizes[n]);
    if (size && strtol(size, NULL, 10) > 1)
      return -1;
  }
  return 0;
}

bool open_ranks(ranks *all, report *r) {
  *all = (ranks){.count = 1, .node_count = 1, .cores = cores_of_lone_process()};
  return true;
}

bool all_agree(const ranks *all, report *r) { return is_clean(r); }
void leave_ranks(void) {}
void close_ranks(ranks *all) {}
void share_maximum(const ranks *all, double *values, size_t count) {}
void share_sum(const ranks *all, double *values, size_t count) {}
void share_from_first(const ranks *all, void *data, size_t bytes) {}
void await_turn(const ranks *all, void *baton, size_t bytes) {}
void pass_turn(const ranks *all, void *baton, size_t bytes) {}
void start_swap(const ranks *all, side toward, const void *send, void *receive, size_t bytes) {}
void finish_swaps(const ranks *all) {}
