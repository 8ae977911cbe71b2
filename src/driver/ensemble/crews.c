// The threads that run a rank's members, and how many each has under way.
#include <locale.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

#include "base/cores.h"
#include "base/fibers.h"
#include "ensemble.h"
#include "grid/grid.h"
#include "problem/axes.h"
#include "solver/kernels.h"
#include "state/context.h"

// So many cells under way keep a GPU busy while other members start, end or wait for the host.
static const double BUSY_CELLS = 16e6;
static const double SHARE_OF_MEMORY = 0.7;

// A merged march reads its context from memory, and is slower than several streams of large ones.
enum { MOST_CREWS = 12, LEAST_SEATS_TO_MERGE = 8, MOST_SEATS = 128 };
enum { MOST_MERGED_ROWS = 30000 }; // a launch's rows of blocks must fit one dimension

// A steady run has its coarser grids, and their weights.
static double bytes_of_member(const config *c) {
  const problem *p = &c->problem;
  const patch local = context_of(p, (span){0, p->mesh.ny}).patch;
  return plane_bytes(&cuda_backend, value_size_of(p), &local, count_of_planes(p)) *
             (p->solver.is_steady ? 8 : 1.3) +
         cell_count(&p->mesh) * (2.0 * c->output.maps.count + c->output.dataset.show.count) *
             sizeof(double);
}

static seating seating_on_gpu(const config *c, double members, int cores, double free_bytes) {
  const mesh whole = mesh_with_margins(c->problem.mesh, BOTH_AXES);
  const double at_once = fmax(
                   1, fmin(fmin(members, floor(SHARE_OF_MEMORY * free_bytes / bytes_of_member(c))),
                           fmax(2, ceil(BUSY_CELLS / cell_count(&whole))))),
               crews = fmin(at_once, fmin(cores, MOST_CREWS)),
               seats = fmin(floor(at_once / crews), MOST_SEATS);
  const bool merges = seats >= LEAST_SEATS_TO_MERGE && whole.ny <= MOST_MERGED_ROWS;
  return (seating){(int)crews, merges ? (int)seats : 1, (int)fmax(1, floor(cores / crews))};
}

static seating seating_on_cpu(const config *c, double members, int cores, double free_bytes) {
  const double crews =
      fmax(1, fmin(fmin(members, cores), floor(SHARE_OF_MEMORY * free_bytes / bytes_of_member(c))));
  return (seating){(int)crews, 1, (int)(cores / crews)};
}

static crew_plan plan_of(seating s) { return (crew_plan){s.crews * s.seats, s.seats}; }

bool seat_members(ensemble_run *e, report *r) {
  const simulation *whole = e->whole;
  const config *c = &whole->config;
  flow_state trial = {0};
  const bool is_placed =
      place_whole_grid(&trial, &c->problem, &c->compute, &whole->ranks, &whole->progress, r);
  e->lender = trial.storage;
  if (!is_placed)
    return false;
  const bool is_host = e->lender.backend->is_host;
  const int sharers = is_host ? whole->ranks.node_count
                              : divide_up(whole->ranks.node_count, cuda_backend.count_devices());
  e->seating = (is_host ? seating_on_cpu : seating_on_gpu)(
      c, ceil((double)c->ensemble.count / whole->ranks.count),
      choose_threads(c->compute.threads, whole->ranks.cores, INFINITY),
      (double)e->lender.device.free_bytes / sharers);
  if (!is_host) {
    prepare_for_crews(&e->lender.device, plan_of(e->seating));
    compile_kernels(&e->lender, &c->problem, r);
  }
  return all_agree(&whole->ranks, r);
}

// Whether they will merge depends on the machine.
bool compile_for_members(const config *c, const char *architecture, int *compiled, report *r) {
  int merged = 0;
  compile_ahead(&c->problem, architecture, false, compiled, r);
  if (is_clean(r))
    compile_ahead(&c->problem, architecture, true, &merged, r);
  *compiled += merged;
  return is_clean(r);
}

typedef struct {
  ensemble_run *run;
  device gpu;
  member_seat seat;
} crew;

static void fill_seat(void *given) {
  crew *own = given;
  run_next_members(own->run, &own->seat);
}

// A failure shows in the members that were waiting.
static void start_launches(void *given) { start_waiting_launches(&((crew *)given)->gpu); }

static void work_on_gpu(crew *own, report *r) {
  ensemble_run *e = own->run;
  fiber_group fibers = {fill_seat, start_launches, own};
  crew_plan plan = plan_of(e->seating);
  plan.yield = yield_fiber;
  plan.context = &fibers;
  own->seat.crew = &own->gpu;
  if (open_crew(&own->gpu, &e->lender.device, plan))
    run_fibers(&fibers, plan.seats, r);
  cuda_backend.close(&own->gpu);
  if (*own->gpu.failure)
    fail(r, "%s", own->gpu.failure);
}

static void *work(void *given) {
  ensemble_run *e = given;
  crew own = {e, .seat.threads = e->seating.threads};
  report r = {0};
  const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  omp_set_num_threads(own.seat.threads);
  if (!plain || !uselocale(plain))
    fail(&r, "cannot set a thread's locale");
  else if (e->lender.backend->is_host)
    fill_seat(&own);
  else
    work_on_gpu(&own, &r);
  stop_for_failure(e, &r);
  if (plain && uselocale(LC_GLOBAL_LOCALE))
    freelocale(plain);
  e->crews_at_work--;
  return NULL;
}

pthread_t *start_crews(ensemble_run *e, report *r) {
  pthread_t *threads = allocate_or_fail(r, (size_t)e->seating.crews, sizeof *threads);
  int started = 0;
  for (; started < e->seating.crews && threads; started++) {
    e->crews_at_work++;
    const int cause = pthread_create(&threads[started], NULL, work, e);
    if (cause != 0) {
      e->crews_at_work--;
      fail(r, "cannot start a thread: %s", strerror(cause));
      break;
    }
  }
  e->started_crews = started;
  return threads;
}

void join_crews(ensemble_run *e, pthread_t *threads, report *r) {
  for (int n = 0; n < e->started_crews; n++)
    if (pthread_join(threads[n], NULL) != 0)
      fail(r, "cannot wait for a thread");
  free(threads);
}
