// Ranks over MPI. Ranks that cannot talk cannot agree to stop either, so the communicator has
// MPI_ERRORS_ARE_FATAL: a failed call ends them all with MPI's own message, and none returns one.
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#include "cores.h"
#include "ranks.h"

enum { UNIT_BYTES = 256, BATON_TAG = SIDE_COUNT };

// Absent if there is one rank.
struct link {
  MPI_Comm world;
  MPI_Datatype unit; // so that a count in an int covers any row
  MPI_Request requests[2 * MAX_SWAPS];
  int request_count;
};

int join_ranks(void) {
  leave_default_binding();
  int provided, rank;
  if (MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided) != MPI_SUCCESS)
    return -1;
  return MPI_Comm_rank(MPI_COMM_WORLD, &rank) == MPI_SUCCESS ? rank : -1;
}

static bool has_ended(void) {
  int ended;
  return MPI_Finalized(&ended) != MPI_SUCCESS || ended;
}

void leave_ranks(void) {
  if (!has_ended())
    MPI_Finalize();
}

// Whether or not the launcher has bound each rank to cores of its own.
static int pooled_cores(MPI_Comm node) {
  cpu_set_t cores = own_cores();
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node);
  return CPU_COUNT(&cores);
}

bool open_ranks(ranks *all, report *r) {
  *all = (ranks){.count = 1, .node_count = 1, .cores = cores_of_lone_process()};
  if (has_ended())
    return refuse(r, "a run cannot be created after MPI has been finalized");
  int started = 0, count = 1;
  if (MPI_Initialized(&started) != MPI_SUCCESS ||
      (started && MPI_Comm_size(MPI_COMM_WORLD, &count) != MPI_SUCCESS))
    return fail(r, "MPI does not answer");
  if (count == 1)
    return true;
  struct link *link = all->link = allocate_or_fail(r, 1, sizeof *link);
  if (!link || MPI_Comm_dup(MPI_COMM_WORLD, &link->world) != MPI_SUCCESS)
    MPI_Abort(MPI_COMM_WORLD, link ? FLOWINIT_FAILED : FLOWINIT_BAD_INPUT);
  if (!link)
    return false;
  MPI_Comm_set_errhandler(link->world, MPI_ERRORS_ARE_FATAL);
  all->count = count;
  MPI_Comm_rank(link->world, &all->rank);
  MPI_Type_contiguous(UNIT_BYTES, MPI_BYTE, &link->unit);
  MPI_Type_commit(&link->unit);

  MPI_Comm node;
  MPI_Comm_split_type(link->world, MPI_COMM_TYPE_SHARED, all->rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &all->node_rank);
  MPI_Comm_size(node, &all->node_count);
  all->cores = share_of_cores(pooled_cores(node), all->node_count);
  MPI_Comm_free(&node);
#if defined(MPIX_CUDA_AWARE_SUPPORT) && MPIX_CUDA_AWARE_SUPPORT
  all->reads_gpu_memory = MPIX_Query_cuda_support() == 1;
#else
  const char *cray_switch = getenv("MPICH_GPU_SUPPORT_ENABLED");
  all->reads_gpu_memory = cray_switch && *cray_switch == '1';
#endif
  return true;
}

void close_ranks(ranks *all) {
  if (!all->link)
    return;
  if (!has_ended()) {
    MPI_Type_free(&all->link->unit);
    MPI_Comm_free(&all->link->world);
  }
  free(all->link);
  all->link = NULL;
}

bool all_agree(const ranks *all, report *r) {
  if (!all->link)
    return is_clean(r);
  int first = is_clean(r) ? INT_MAX : all->rank;
  MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, all->link->world);
  if (first < INT_MAX)
    MPI_Bcast(r, sizeof *r, MPI_BYTE, first, all->link->world);
  return first == INT_MAX;
}

void share_maximum(const ranks *all, double *values, size_t count) {
  if (all->link)
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_MAX, all->link->world);
}

void share_sum(const ranks *all, double *values, size_t count) {
  if (all->link)
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, all->link->world);
}

void share_from_first(const ranks *all, void *data, size_t bytes) {
  if (all->link)
    MPI_Bcast(data, (int)bytes, MPI_BYTE, 0, all->link->world);
}

void await_turn(const ranks *all, void *baton, size_t bytes) {
  if (all->rank > 0)
    MPI_Recv(baton, (int)bytes, MPI_BYTE, all->rank - 1, BATON_TAG, all->link->world,
             MPI_STATUS_IGNORE);
}

void pass_turn(const ranks *all, void *baton, size_t bytes) {
  if (all->rank + 1 < all->count)
    MPI_Send(baton, (int)bytes, MPI_BYTE, all->rank + 1, BATON_TAG, all->link->world);
  if (all->link)
    MPI_Bcast(baton, (int)bytes, MPI_BYTE, all->count - 1, all->link->world);
}

// A message's tag is the way it travels, since two ranks can be neighbours on both sides.
void start_swap(const ranks *all, side toward, const void *send, void *receive, size_t bytes) {
  struct link *link = all->link;
  const int neighbour = (all->rank + (toward == TOP ? 1 : all->count - 1)) % all->count;
  const int units = (int)(bytes / UNIT_BYTES);
  MPI_Irecv(receive, units, link->unit, neighbour, toward == TOP ? BOTTOM : TOP, link->world,
            &link->requests[link->request_count++]);
  MPI_Isend(send, units, link->unit, neighbour, (int)toward, link->world,
            &link->requests[link->request_count++]);
}

void finish_swaps(const ranks *all) {
  if (!all->link)
    return;
  MPI_Status statuses[LENGTH_OF(all->link->requests)];
  MPI_Waitall(all->link->request_count, all->link->requests, statuses);
  all->link->request_count = 0;
}
