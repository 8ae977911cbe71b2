// The parts of the flowinit program. It knows the library only through flowinit.h.
#ifndef FLOWINIT_CLI_H
#define FLOWINIT_CLI_H

#include <stdbool.h>

#include "flowinit.h"

typedef enum { RUN, CHECK, PRINT_CONFIG, RENDER, COMPILE, LIST, HELP_CONFIG } action;

typedef struct {
  action action;
  bool json, quiet;
  const char *architecture; // to compile for
  flowinit_source *sources; // configs first, then overrides; each text is allocated
  size_t source_count;
} options;

// options.c. Exits on bad usage, and after --help and --version.
options parse_options(int argc, char **argv);
void free_options(options *);

// shipped_configs.c
char *find_config(const char *name); // allocated: the name itself, or a shipped config's path
bool list_shipped_configs(void);

// copies.c
typedef struct {
  long count, copy; // a count of 1 is a lone process; the copy is -1 if the launcher does not say
  uint64_t launch;
} launch_copies;

launch_copies find_copies(void); // before joining the ranks, which changes the environment
bool is_alone(void);             // after it
void announce_copies(launch_copies);
bool claim_output(launch_copies, flowinit_run *); // says why not, if another copy has it

// progress.c: progress on stderr, and signals as requests to the run.
bool catch_signals(void);
int stopping_signal(void);
flowinit_request watch_run(const flowinit_progress *, void *options);
void end_progress_line(void);

#endif
