#include "cores.h"

#include <errno.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

#include "machine.h"
#include "report.h"

static bool has_left_binding;

static long count_in(const char *variable) {
  const char *text = getenv(variable);
  return text ? strtol(text, NULL, 10) : 0;
}

static int copies_on_node(void) {
  return (int)fmin(fmax(1, (double)count_in("OMPI_COMM_WORLD_LOCAL_SIZE")), CPU_SETSIZE);
}

static bool is_bound_by_launcher(void) {
  return getenv("OMPI_MCA_orte_bound_at_launch") && !has_left_binding;
}

// Open MPI 4 passes its options on in these variables. In a batch job, the launcher's other cores
// may be another job's. A command that it ran in front of this one may have been taskset.
static bool is_placement_asked_for(void) {
  static const char *const variables[] = {"OMPI_MCA_hwloc_base_binding_policy",
                                          "OMPI_MCA_hwloc_base_bind_to_core",
                                          "OMPI_MCA_hwloc_base_bind_to_socket",
                                          "OMPI_MCA_hwloc_base_cpu_list",
                                          "OMPI_MCA_hwloc_base_cpu_set",
                                          "OMPI_MCA_rmaps_base_mapping_policy",
                                          "OMPI_MCA_rmaps_base_cpus_per_rank",
                                          "OMPI_MCA_orte_rankfile",
                                          "SLURM_JOB_ID",
                                          "PBS_JOBID",
                                          "LSB_JOBID",
                                          "PE_HOSTFILE",
                                          "OMP_PROC_BIND",
                                          "OMP_PLACES",
                                          "GOMP_CPU_AFFINITY"};
  for (int n = 0; n < LENGTH_OF(variables); n++)
    if (getenv(variables[n]))
      return true;
  const char *command = getenv("OMPI_COMMAND");
  return !command || strcmp(command, program_invocation_short_name) != 0;
}

// Unasked, Open MPI binds each of one or two ranks to a single core. They take its own cores.
// OpenMP is asked nothing until then, since Clang's keeps the cores that it first finds.
void leave_default_binding(void) {
  cpu_set_t own, launchers;
  if (!is_bound_by_launcher() || is_placement_asked_for() ||
      sched_getaffinity(getppid(), sizeof launchers, &launchers) != 0 ||
      sched_getaffinity(0, sizeof own, &own) != 0 ||
      CPU_COUNT(&launchers) / copies_on_node() <= CPU_COUNT(&own))
    return;
  has_left_binding = sched_setaffinity(0, sizeof launchers, &launchers) == 0;
  if (has_left_binding && count_in("OMP_NUM_THREADS") <= 0)
    omp_set_num_threads(CPU_COUNT(&launchers)); // OpenMP counted them as it was loaded
}

// Where OpenMP has places, it has already bound this thread to the first.
cpu_set_t own_cores(void) {
  cpu_set_t own;
  if (omp_get_num_places() == 0 && sched_getaffinity(0, sizeof own, &own) == 0)
    return own;
  CPU_ZERO(&own);
  for (int place = 0, ids[CPU_SETSIZE]; place < omp_get_num_places(); place++) {
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE)
      continue;
    omp_get_place_proc_ids(place, ids);
    for (int n = 0; n < count; n++)
      CPU_SET(ids[n], &own);
  }
  return own;
}

int share_of_cores(int pooled, int sharers) {
  const double even = fmin(pooled, ceil(cores_in_quota())) / sharers;
  return (int)fmax(1, fmin(even, omp_get_num_procs()));
}

int cores_of_lone_process(void) {
  const int pooled =
      is_bound_by_launcher() ? (int)sysconf(_SC_NPROCESSORS_ONLN) : omp_get_num_procs();
  return share_of_cores(pooled, copies_on_node());
}

// A program that calls the library may have lowered OpenMP's own number.
int choose_threads(int64_t asked, int cores, double most_useful) {
  if (asked > 0)
    return (int)asked;
  if (count_in("OMP_NUM_THREADS") > 0)
    return omp_get_max_threads();
  return (int)fmax(1, fmin(fmin(cores, omp_get_max_threads()), most_useful));
}
