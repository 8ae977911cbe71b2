// Copies of the program that one launcher started, but that do not share a grid.
#include <errno.h>
#include <jansson.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli.h"

#ifdef FLOWINIT_MPI
#include <mpi.h>

#define TO_SHARE_A_GRID "start it with the launcher of its own MPI (for srun, try --mpi=pmix)"

bool is_alone(void) {
  int count;
  return MPI_Comm_size(MPI_COMM_WORLD, &count) == MPI_SUCCESS && count == 1;
}
#else
#define TO_SHARE_A_GRID "build with -DFLOWINIT_MPI=ON"

bool is_alone(void) { return true; }
#endif

static long number_in(const char *variable, long otherwise) {
  const char *text = getenv(variable);
  return text && *text ? strtol(text, NULL, 10) : otherwise;
}

// A hash (FNV-1a) of what the copies of one launch have in common, and another launch has not.
static uint64_t identify_launch(void) {
  static const char *const variables[] = {"SLURM_JOB_ID",   "SLURM_STEP_ID", "SLURM_RESTART_COUNT",
                                          "PMIX_NAMESPACE", "PMI_JOBID",     NULL};
  uint64_t hash = 0xcbf29ce484222325;
  for (const char *const *variable = variables; *variable; variable++) {
    const char *value = getenv(*variable);
    for (size_t n = 0; value && n <= strlen(value); n++)
      hash = (hash ^ (unsigned char)value[n]) * 0x100000001b3;
  }
  return hash;
}

launch_copies find_copies(void) {
  // Slurm is last, since an mpirun inside a job passes on the job's variables.
  static const struct {
    const char *count, *copy;
  } launchers[] = {{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                   {"PMI_SIZE", "PMI_RANK"},
                   {"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"},
                   {NULL, NULL}};
  for (int n = 0; launchers[n].count; n++)
    if (getenv(launchers[n].count))
      return (launch_copies){number_in(launchers[n].count, 1), number_in(launchers[n].copy, -1),
                             identify_launch()};
  return (launch_copies){.count = 1};
}

void announce_copies(launch_copies e) {
  fprintf(stderr, "flowinit: running alone, as one of %ld copies launched; to share one grid, %s\n",
          e.count, TO_SHARE_A_GRID);
}

static bool make_parents(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    const bool exists = mkdir(path, 0777) == 0 || errno == EEXIST;
    *slash = '/';
    if (!exists)
      return false;
  }
  return true;
}

static bool holds(const char *path, const char *line) {
  FILE *file = fopen(path, "re");
  if (!file)
    return false;
  char found[32];
  const bool same = fgets(found, sizeof found, file) && strcmp(found, line) == 0;
  return fclose(file) == 0 && same;
}

// The first copy to create the file has the output. Unlike a lock, the file outlasts that copy.
static bool claim(launch_copies e, const char *directory, const char *name) {
  char path[PATH_MAX], owner[32];
  snprintf(owner, sizeof owner, "copy %ld\n", e.copy);
  errno = ENAMETOOLONG;
  const bool has_folder = snprintf(path, sizeof path, "%s/.%s.%016llx", directory, name,
                                   (unsigned long long)e.launch) < PATH_MAX &&
                          make_parents(path);
  FILE *file = has_folder ? fopen(path, "wxe") : NULL;
  if (file) {
    const bool written = fputs(owner, file) != EOF;
    if (fclose(file) == 0 && written)
      return true;
  } else if (errno == EEXIST) {
    if (e.copy >= 0 && holds(path, owner))
      return true;
    fprintf(stderr,
            "flowinit: another of the %ld copies launched has the output \"%s\" in %s (see %s); "
            "give each its own -o or name or, to share one grid, %s\n",
            e.count, name, directory, path, TO_SHARE_A_GRID);
    return false;
  }
  fprintf(stderr, "flowinit: cannot write in the output folder %s: %s\n", directory,
          strerror(errno));
  return false;
}

bool claim_output(launch_copies e, flowinit_run *run) {
  const char *text, *name, *directory;
  json_t *config = flowinit_describe(run, FLOWINIT_RESOLVED_CONFIG_JSON, &text) == FLOWINIT_OK
                       ? json_loads(text, 0, NULL)
                       : NULL;
  const bool is_named =
      json_unpack(config, "{s:s, s:{s:s}}", "name", &name, "output", "directory", &directory) == 0;
  if (!is_named)
    fputs("flowinit: as one of several copies, it needs an output folder named in UTF-8\n", stderr);
  const bool is_claimed = is_named && claim(e, directory, name);
  json_decref(config);
  return is_claimed;
}
