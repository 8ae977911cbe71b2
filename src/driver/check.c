// Finds what would stop a simulation before its first step, on the host.
#include <math.h>
#include <stdlib.h>

#include "boundary/ghost_cells.h"
#include "fields/totals.h"
#include "hdf5/import.h"
#include "problem/axes.h"
#include "scheme/time_step.h"
#include "simulation.h"
#include "solver/crossed_cells.h"
#include "solver/diagnose.h"
#include "solver/initial_condition.h"
#include "solver/step.h"
#include "state/context.h"
#include "state/device.h"
#include "state/state.h"

// The initial and boundary states, made on the host a slab of rows at a time and then dropped.

typedef struct {
  const char *file; // of fields, or NULL
  bool is_restart;  // the file is then the whole state
  double time;
} starting_point;

// Work is counted in a formula's instructions, which take about a nanosecond each. A point costs
// some work beyond its formulas, and much more if it is read from a file or explained on its own.
static const double WORK_PER_THREAD = 1e9, POINT_WORK = 48, FILE_WORK = 40, LONE_POINT_WORK = 1000;
static const double SLAB_BYTES = 256e6;
enum { SLAB_CELLS = 1 << 20, THIN_SLAB_CELLS = 1 << 14, LONE_GHOST_CELLS = 1 << 14 };

typedef struct {
  const problem *problem;
  const starting_point *start;
  span rows;    // of this rank
  storage slab; // on the CPU
  body_geometry geometry;
  narrow_list narrow;
  double cells; // looked at so far
  bool has_bad_boundary;
} survey;

// Number `n` of `count` places from 0 to `last`, evenly spread and taking in both ends.
static int spread(int n, int count, int last) {
  return count > 1 ? (int)((int64_t)n * last / (count - 1)) : 0;
}

static double work_per_cell(const survey *s, double point_work) {
  const problem *p = s->problem;
  return s->start->is_restart ? point_work
                              : samples_of(p) * samples_of(p) * (point_work + p->code_length);
}

static void check_cells(survey *s, row_reduction *found, report *r) {
  storage *store = &s->slab;
  const patch *local = &store->context.patch;
  launch(store, JOB(sum_totals, ((block){0, 0, 1, local->rows}), found));
  for (int j = 0; j < local->rows && is_clean(r); j++) {
    if (found[j].first_bad >= local->grid.nx)
      continue;
    if (!s->start->is_restart)
      explain_bad_cell(s->problem, &s->geometry, &s->narrow, (int)found[j].first_bad,
                       local->first_row + j, r);
    refuse_unphysical_cell(store, (int)found[j].first_bad, local->first_row + j, r);
  }
}

static void check_slab(survey *s, span rows, row_reduction *found, report *r) {
  const problem *p = s->problem;
  storage *store = &s->slab;
  const patch before = store->context.patch;
  release_cut_cells(store);
  store->context = context_of(p, rows);
  store->context.patch.pitch = before.pitch;
  store->context.patch.planes = before.planes;
  store->context.patch.halo_rows = before.halo_rows;
  // Neither has a bearing on whether a state is physical, and their planes are not here.
  store->context.model.gravity = store->context.model.viscosity = ABSENT;
  attach_cut_cells(store, &s->geometry, r);
  if (!is_clean(r) ||
      (s->start->file &&
       !import_fields(s->start->is_restart ? s->start->file : NULL, p, &s->geometry, store, r)))
    return;
  const initial_condition whole = initial_condition_of(p);
  if (!s->start->is_restart) {
    const block cells = all_cells(&store->context.patch);
    crossed_list crossed = {0};
    find_crossed_cells(store, p, &s->geometry, &s->narrow, cells, store->device.workers, &crossed,
                       r);
    launch(store, &(job){kernel_for_regions(&whole), &whole, cells});
    launch(store,
           &(job){fill_cut_cells_kernel, &whole, items(store->context.patch.bodies.piece_count)});
    store_crossed_list(store, &crossed, r);
  }
  check_cells(s, found, r);
  step_clock clock = {.time = s->start->time};
  context trial = store->context;
  trial.patch.clock = &clock;
  trial.substep.is_trial = true;
  fill_sides(store, &trial);
  s->has_bad_boundary |= has_bad_boundary(clock);
  s->cells += (double)p->mesh.nx * rows.count;
}

// Thin slabs make a better sample, but a file's chunks would be inflated again for each.
static void check_slabs(survey *s, double affordable_rows, report *r) {
  const problem *p = s->problem;
  const bool is_whole = affordable_rows >= s->rows.count;
  const int cells = is_whole || s->start->file ? SLAB_CELLS : THIN_SLAB_CELLS;
  const double most = is_whole ? s->rows.count : affordable_rows / 2;
  const int height = (int)fmax(1, fmin(fmin(most, REDUCTION_ROWS), (double)cells / p->mesh.nx));
  const int count = is_whole ? divide_up(s->rows.count, height) : (int)(affordable_rows / height);

  // Planes for one slab, which is never filtered.
  storage *store = &s->slab;
  store->context = context_of(p, (span){0, height});
  store->context.patch.halo_rows = least_int(store->context.patch.halo_rows, ghost_depth_of(p));
  // Round a periodic side, a slab may have a row three times.
  store->context.patch.piece_rows =
      rows_for_pieces(&store->context.patch, 3 * s->geometry.grid.split_count);
  row_reduction *found = allocate_or_fail(r, (size_t)height, sizeof *found);
  allocate_planes(store, field_table_of(p).count, r);
  // That search takes in the whole grid, which a sample of its rows cannot afford.
  if (is_whole && !s->start->is_restart)
    find_narrow_regions(p, &s->geometry, store->device.workers, &s->narrow, r);
  for (int n = 0; n < count && is_clean(r); n++) {
    const int first = is_whole ? n * height : spread(n, count, s->rows.count - height);
    check_slab(s, (span){s->rows.first + first, least_int(height, s->rows.count - first)}, found,
               r);
  }
  release_cut_cells(store);
  release_planes(store);
  free(found);
}

static bool is_bad_ghost(const survey *s, const context *whole, side which, int n) {
  mixed_primitive given;
  return whole->patch.sides[which] == SIDE_SEGMENTS &&
         segments_through(whole, which, n, 1, (time_span){s->start->time, 0}, &given) >=
             SIDE_OUTLET &&
         isinf(speed_of_given(whole, &given));
}

// For a grid of which even a row is too much: the formulas alone, at a lattice of cells.
static void check_lone_cells(survey *s, report *r) {
  const problem *p = s->problem;
  const int nx = p->mesh.nx, ny = p->mesh.ny;
  const double affordable = fmax(4, WORK_PER_THREAD / work_per_cell(s, LONE_POINT_WORK));
  const int rows = (int)fmin(s->rows.count, sqrt(affordable));
  const int columns = (int)fmin(nx, affordable / rows);
  for (int n = 0; n < rows * columns && is_clean(r) && !s->start->is_restart; n++)
    explain_bad_cell(p, &s->geometry, &s->narrow, spread(n % columns, columns, nx - 1),
                     s->rows.first + spread(n / columns, rows, s->rows.count - 1), r);
  const context whole = context_of(p, (span){0, ny});
  for (int n = 0; n < LONE_GHOST_CELLS; n++) {
    const int i = spread(n, LONE_GHOST_CELLS, nx - 1), j = spread(n, LONE_GHOST_CELLS, ny - 1);
    s->has_bad_boundary |= is_bad_ghost(s, &whole, LEFT, j) || is_bad_ghost(s, &whole, RIGHT, j) ||
                           is_bad_ghost(s, &whole, BOTTOM, i) || is_bad_ghost(s, &whole, TOP, i);
  }
  s->cells = (double)rows * columns;
}

static void check_rows(survey *s, report *r) {
  const problem *p = s->problem;
  const double cell_work =
      work_per_cell(s, POINT_WORK) / s->slab.device.workers + (s->start->file ? FILE_WORK : 0);
  const double affordable_rows = WORK_PER_THREAD / cell_work / p->mesh.nx;
  const double least_bytes = (double)p->mesh.nx * (double)value_size_of(p) *
                             field_table_of(p).count *
                             (p->mesh.ny == 1 ? 1 : 2 + 2 * ghost_depth_of(p));
  // A file is read, and bodies are cut, by whole rows or not at all.
  if (s->start->file || p->bodies.count > 0)
    check_slabs(s, fmax(2, affordable_rows), r);
  else if (affordable_rows >= least_int(2, s->rows.count) && least_bytes <= SLAB_BYTES)
    check_slabs(s, affordable_rows, r);
  else
    check_lone_cells(s, r);
}

// Collective. Refuses the first fault as a run would. `cells` gets how many were looked at: all of
// them, unless that would take more than a few seconds.
static bool check_states(const problem *p, const compute_settings *compute,
                         const starting_point *start, const ranks *all, double *cells, report *r) {
  survey s = {.problem = p, .start = start, .rows = rows_of_rank(all, p->mesh.ny)};
  const int threads = threads_for_grid(p, compute, all);
  report why_not_gpu = {0};
  if (build_geometry(&s.geometry, p, r) &&
      open_device(&s.slab, BACKEND_CPU, p->precision, 0, threads, r, &why_not_gpu))
    check_rows(&s, r);
  free(s.narrow.items);
  free_geometry(&s.geometry);
  close_device(&s.slab);
  if (!all_agree(all, r))
    return false;
  if (s.has_bad_boundary && (p->solver.end_time > start->time || p->solver.is_steady))
    explain_bad_boundary(p, start->time, r);
  *cells = s.cells;
  share_sum(all, cells, 1);
  return all_agree(all, r);
}

// The run may be meant for another machine, unless the config names a back end that is here.
static bool check_fit(simulation *sim) {
  const config *c = &sim->config;
  const problem *p = &sim->config.problem;
  if (c->compute.backend == BACKEND_CUDA &&
      holds_on_any_rank(&sim->ranks, cuda_backend.count_devices() <= 0)) {
    tell(&sim->progress,
         "warning: there is no GPU here, so the tiles are not checked, nor whether the fields' "
         "%s fit",
         bytes_text((double)p->mesh.nx * p->mesh.ny * (double)value_size_of(p) * count_of_planes(p))
             .text);
    return true;
  }
  flow_state trial = {0};
  report warning = {0};
  (c->ensemble.is_given ? place_whole_grid : place_state)(
      &trial, p, &c->compute, &sim->ranks, &(progress){0},
      c->compute.backend == BACKEND_AUTO ? &warning : &sim->report);
  release_state(&trial);
  if (!is_clean(&warning))
    tell(&sim->progress, "warning: on this machine, %s", warning.message);
  return is_clean(&sim->report);
}

bool check_simulation(simulation *sim) {
  const config *c = &sim->config;
  const problem *p = &sim->config.problem;
  if (sim->status != SIMULATION_INITIALIZED && !check_fit(sim))
    return false;
  follow_start_file(sim);
  const starting_point start = {.file = is_restart(sim) ? sim->restart.path : p->initial.file,
                                .is_restart = is_restart(sim),
                                .time = is_restart(sim) ? sim->restart.header.time : 0};
  if (*sim->file_note)
    tell(&sim->progress, "%s", sim->file_note);
  double cells = 0;
  const problem bare = problem_without_margins(p);
  const ranks alone = {.count = 1, .node_count = 1, .cores = sim->ranks.cores};
  check_states(&bare, &c->compute, &start, c->ensemble.is_given ? &alone : &sim->ranks, &cells,
               &sim->report);
  if (!all_agree(&sim->ranks, &sim->report))
    return false;
  sim->sampled_cells = cells < (double)p->mesh.nx * p->mesh.ny ? cells : 0;
  if (sim->sampled_cells > 0)
    tell(&sim->progress, "the grid is large, so only a sample of %.0f cells was checked", cells);
  return true;
}
