// An ensemble's run. Each member is an ordinary simulation on one rank, so it has the bits that it
// would have alone. Threads run many at once, while the caller's thread watches over them.
#ifndef FLOWINIT_DRIVER_ENSEMBLE_H
#define FLOWINIT_DRIVER_ENSEMBLE_H

#include <pthread.h>
#include <stdatomic.h>

#include "driver/simulation.h"
#include "output/ensemble/journal.h"

// How a rank runs its members: see crew_plan in backend.h. On a CPU, a crew has one seat.
typedef struct {
  int crews, seats, threads; // the last for each member
} seating;

typedef struct {
  simulation *whole;
  journal journal;
  dataset_file dataset;
  storage lender; // its device alone
  seating seating;
  int started_crews;
  bool is_unpublished; // the data set and the journal still have their temporary names

  atomic_llong taken, ended, steps; // of this rank's members; the steps are this call's
  atomic_llong ready;               // those that have their places in the data set
  atomic_int crews_at_work;
  atomic_bool must_stop;
  pthread_mutex_t lock; // for the rest
  report failure;       // of the machine, and not of a member
  char warning[1024];   // the one of the least member that has any
  int64_t warned_member, warned_members;
} ensemble_run;

// run.c
bool execute_ensemble(simulation *);

// crews.c. Opens the device, and compiles for it.
bool seat_members(ensemble_run *, report *);
bool compile_for_members(const config *, const char *architecture, int *compiled, report *);

// Each crew takes members until none is left. The result must be joined.
pthread_t *start_crews(ensemble_run *, report *);
void join_crews(ensemble_run *, pthread_t *, report *);

// member.c. Any thread may call these.
void run_next_members(ensemble_run *, const member_seat *);
void stop_for_failure(ensemble_run *, const report *);

// summary.c
void print_ensemble_summary(const simulation *, FILE *);
bool print_ensemble_json(const simulation *, FILE *);
void print_ensemble_needs(const simulation *, FILE *);

#endif
