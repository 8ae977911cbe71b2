#include "transfers.h"

#include <math.h>
#include <stdlib.h>

#include "grid/grid.h"
#include "problem/axes.h"
#include "state/context.h"

// With the margins that are stepped.
typedef struct {
  const body_geometry *geometry;
  mesh cells;
  double *centres[2];
  size_t volumes;
} whole_grid;

size_t count_volumes(const flow_state *state) {
  const mesh m = mesh_with_margins(state->problem->mesh, state->stepped_margins);
  return (size_t)m.nx * (size_t)m.ny + (size_t)state->geometry.grid.split_count;
}

static whole_grid lay_out(const flow_state *state, report *r) {
  const problem *p = state->problem;
  whole_grid g = {&state->geometry,
                  mesh_with_margins(p->mesh, state->stepped_margins),
                  {NULL, NULL},
                  count_volumes(state)};
  for (int axis = 0; axis < 2; axis++) {
    const int count = count_along(&g.cells, axis);
    double edge = edge_of_domain(p, axis, 0);
    for (int n = 0; n < g.cells.margins[axis ? BOTTOM : LEFT]; n++)
      edge -= size_along(&g.cells, axis, n);
    g.centres[axis] = allocate_or_fail(r, (size_t)count, sizeof(double));
    for (int n = 0; n < count && g.centres[axis]; edge += size_along(&g.cells, axis, n++))
      g.centres[axis][n] = edge + size_along(&g.cells, axis, n) / 2;
  }
  return g;
}

// The two cells whose centres lie round a place, and the second's weight.
typedef struct {
  int cells[2];
  double weight;
} straddle;

// The search starts from the last one's result.
static straddle straddle_from(straddle last, const whole_grid *g, int axis, double place) {
  const double *centres = g->centres[axis];
  const int end = count_along(&g->cells, axis) - 1;
  int n = last.cells[0];
  while (n > 0 && centres[n] > place)
    n--;
  while (n < end && centres[n + 1] <= place)
    n++;
  return n == end || place < centres[n]
             ? (straddle){{n, n}, 0}
             : (straddle){{n, n + 1}, (place - centres[n]) / (centres[n + 1] - centres[n])};
}

static span listed_in(const whole_grid *g, int i, int j) {
  return g->geometry->pool && kind_of_cell(&g->geometry->grid, i, j) == LISTED_KIND
             ? pieces_in_cell(&g->geometry->grid, i, j)
             : (span){0};
}

static size_t volume_at(const whole_grid *g, int i, int j, int rank) {
  const span pieces = listed_in(g, i, j);
  const size_t nx = (size_t)g->cells.nx;
  return pieces.count > 1 ? nx * (size_t)g->cells.ny +
                                (size_t)g->geometry->grid.pieces[pieces.first + rank].stored
                          : (size_t)j * nx + (size_t)i;
}

// Those with no weight count for nothing.
typedef struct {
  transfer_term of[CORNERS];
  float size; // of the volume that takes them
} stencil;

// Every corner of gas has some weight, for a point that lies level with the solid ones.
static stencil stencil_at(const whole_grid *from, vector point, straddle x, straddle y) {
  int joined[CORNERS];
  double weights[CORNERS], total = 0;
  join_corners(from->geometry, point, x.cells, y.cells, joined);
  for (int n = 0; n < CORNERS; n++)
    total += weights[n] =
        joined[n] == UNSET
            ? 0
            : (n % 2 ? x.weight : 1 - x.weight) * (n / 2 ? y.weight : 1 - y.weight) + 1e-9;
  stencil s = {{{0}}};
  for (int n = 0; n < CORNERS; n++)
    if (weights[n] > 0)
      s.of[n] = (transfer_term){(int32_t)volume_at(from, x.cells[n % 2], y.cells[n / 2], joined[n]),
                                (float)(weights[n] / total)};
  return s;
}

// For each volume of `to`, at its centroid.
static stencil *find_stencils(const whole_grid *to, const whole_grid *from, report *r) {
  const cut_grid *cut = &to->geometry->grid;
  const cut_piece whole = {.area = 1};
  stencil *all = allocate_or_fail(r, to->volumes, sizeof *all);
  straddle x = {{0}}, y = {{0}};
  for (int j = 0; j < to->cells.ny && all; j++)
    for (int i = 0; i < to->cells.nx; i++) {
      if (to->geometry->pool && kind_of_cell(cut, i, j) == SOLID_KIND)
        continue;
      const span pieces = listed_in(to, i, j);
      const vector size = {size_along(&to->cells, 0, i), size_along(&to->cells, 1, j)};
      for (int rank = 0; rank < greatest_int(pieces.count, 1); rank++) {
        const cut_piece *piece = pieces.count > 0 ? &cut->pieces[pieces.first + rank] : &whole;
        const vector point = {to->centres[0][i] + piece->centroid[0] * size.x,
                              to->centres[1][j] + piece->centroid[1] * size.y};
        x = straddle_from(x, from, 0, point.x);
        y = straddle_from(y, from, 1, point.y);
        stencil *own = &all[volume_at(to, i, j, rank)];
        *own = stencil_at(from, point, x, y);
        own->size = (float)(size.x / to->cells.dx * size.y / to->cells.dy * piece->area);
      }
    }
  return all;
}

typedef struct {
  size_t count;
  int64_t *starts;
  transfer_term *terms;
} host_transfer;

static host_transfer allocate_transfer(size_t count, size_t most_terms, report *r) {
  return (host_transfer){count, allocate_or_fail(r, count + 2, sizeof(int64_t)),
                         allocate_or_fail(r, most_terms, sizeof(transfer_term))};
}

static transfer send_transfer(storage *store, host_transfer t, report *r) {
  transfer sent = {0};
  if (is_clean(r))
    sent = (transfer){device_array(store, t.starts, (t.count + 1) * sizeof *t.starts),
                      device_array(store, t.terms, (size_t)t.starts[t.count] * sizeof *t.terms)};
  free(t.starts);
  free(t.terms);
  return sent;
}

static host_transfer list_stencils(const stencil *all, size_t count, report *r) {
  host_transfer t = allocate_transfer(count, CORNERS * count, r);
  for (size_t n = 0; n < count && is_clean(r); n++) {
    t.starts[n + 1] = t.starts[n];
    for (int corner = 0; corner < CORNERS; corner++)
      if (all[n].of[corner].weight > 0)
        t.terms[t.starts[n + 1]++] = all[n].of[corner];
  }
  return t;
}

// Counts a term in starts[2 + its volume], or else puts it where starts[1 + its volume] says.
static void add_term(host_transfer *t, bool is_counting, size_t volume, transfer_term term) {
  if (term.weight > 0 && is_counting)
    t->starts[volume + 2]++;
  else if (term.weight > 0)
    t->terms[t->starts[volume + 1]++] = term;
}

// A coarse volume that no fine one takes from, as at the far end of a margin, has its own stencil.
static host_transfer transpose_stencils(const whole_grid *fine, const stencil *of_fine,
                                        const whole_grid *coarse, report *r) {
  host_transfer t =
      allocate_transfer(coarse->volumes, CORNERS * (fine->volumes + coarse->volumes), r);
  stencil *own = find_stencils(coarse, fine, r);
  double *totals = allocate_or_fail(r, coarse->volumes, sizeof *totals);
  for (size_t n = 0; n < fine->volumes && is_clean(r); n++)
    for (const transfer_term *term = of_fine[n].of; term < of_fine[n].of + CORNERS; term++)
      totals[term->volume] += (double)term->weight * of_fine[n].size;
  for (int is_counting = 1; is_counting >= 0 && is_clean(r); is_counting--) {
    for (size_t n = 0; n < fine->volumes; n++)
      for (const transfer_term *term = of_fine[n].of; term < of_fine[n].of + CORNERS; term++)
        add_term(&t, is_counting, (size_t)term->volume,
                 (transfer_term){(int32_t)n, (float)((double)term->weight * of_fine[n].size /
                                                     totals[term->volume])});
    for (size_t n = 0; n < coarse->volumes; n++) {
      for (int corner = 0; corner < CORNERS && totals[n] == 0; corner++)
        add_term(&t, is_counting, n, own[n].of[corner]);
      t.starts[n + 2] += is_counting ? t.starts[n + 1] : 0;
    }
  }
  free(own);
  free(totals);
  return t;
}

void build_transfers(flow_state *fine, const flow_state *coarse, transfer *prolongation,
                     transfer *restriction, report *r) {
  const whole_grid grids[] = {lay_out(fine, r), lay_out(coarse, r)};
  if (grids[0].volumes > INT32_MAX)
    refuse(r, "a steady run can have at most %d cells, with its margins", INT32_MAX);
  stencil *all = is_clean(r) ? find_stencils(&grids[0], &grids[1], r) : NULL;
  if (all)
    *prolongation = send_transfer(&fine->storage, list_stencils(all, grids[0].volumes, r), r);
  if (all && restriction)
    *restriction =
        send_transfer(&fine->storage, transpose_stencils(&grids[0], all, &grids[1], r), r);
  free(all);
  for (int n = 0; n < 4; n++)
    free(grids[n / 2].centres[n % 2]);
}

void release_transfer(storage *store, transfer t) {
  release_array(store, t.starts);
  release_array(store, t.terms);
}
