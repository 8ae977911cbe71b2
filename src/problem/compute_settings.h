// Where and how a problem is solved. None of this changes a bit of the results.
#ifndef FLOWINIT_PROBLEM_COMPUTE_SETTINGS_H
#define FLOWINIT_PROBLEM_COMPUTE_SETTINGS_H

#include <stdint.h>

#include "abi/context.h"

typedef enum { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU } backend_choice;
typedef enum { CUDA_AWARE_MPI_AUTO, CUDA_AWARE_MPI_OFF } cuda_aware_mpi_choice;

// Where a member of an ensemble runs.
typedef struct {
  const struct device *crew; // or NULL for the CPU
  int threads;
} member_seat;

typedef struct {
  const member_seat *seat;     // or NULL; it overrides the next three keys
  int backend, cuda_aware_mpi; // a backend_choice and a cuda_aware_mpi_choice
  int64_t device, threads;
  bool time_parts;
  tile init_tile, filter_tile, blocked_filter_tile, step_tile;
} compute_settings;

#endif
