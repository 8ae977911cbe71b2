#include "edges.h"

#include <stdlib.h>
#include <string.h>

#include "boundary/face_parts.h"
#include "context.h"
#include "problem/axes.h"
#include "profiles.h"
#include "scheme/mixed_flux.h"
#include "state/formulas/stored_sides.h"
#include "state/pieces/split_pieces.h"

static size_t count_of(const initial_edges *edges, int which) {
  return edges->length[which] * (size_t)edges->fields;
}

// Room for the fluxes through a side, its knots, and its faces' parts unless they move.
static void divide_side(storage *store, const context *host, side which, int faces, bool has_inlet,
                        report *r) {
  patch *local = &store->context.patch;
  local->shared_faces[which] = device_array(store, NULL, (size_t)faces * sizeof(shared_face));
  const side_knots knots = host->patch.knots[which];
  const size_t length = (size_t)count_along(&host->patch.grid, which < BOTTOM);
  if (knots.first)
    local->knots[which] = (side_knots){
        device_array(store, knots.first, (length + 1) * sizeof *knots.first),
        device_array(store, knots.shifts, (size_t)knots.first[length] * sizeof *knots.shifts)};
  if (host->parameters.has_moving_ends[which])
    return;
  face_parts *parts = allocate_or_fail(r, (size_t)faces, sizeof *parts);
  if (!parts)
    return;
  for (int n = 0; n < faces; n++) {
    find_parts(host, which, n, 0, 0, false, &parts[n]);
    parts[n].is_near_edge = has_inlet && lies_near_edge(host, which, n, 0);
  }
  local->parts[which] = device_array(store, parts, (size_t)faces * sizeof *parts);
  free(parts);
}

static const double *allocate_edge(initial_edges *edges, storage *store, int which, int length,
                                   report *r) {
  edges->length[which] = (size_t)length;
  edges->host[which] = allocate_or_fail(r, count_of(edges, which), sizeof(double));
  return edges->device[which] = device_array(store, NULL, count_of(edges, which) * sizeof(double));
}

static void release_sides(storage *store) {
  patch *local = &store->context.patch;
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    release_array(store, local->walls[s]);
    release_array(store, local->parts[s]);
    release_array(store, local->knots[s].first);
    release_array(store, local->knots[s].shifts);
    release_array(store, local->shared_faces[s]);
    local->walls[s] = NULL;
    local->parts[s] = NULL;
    local->knots[s] = (side_knots){NULL, NULL};
    local->shared_faces[s] = NULL;
  }
  release_stored_sides(store);
}

void divide_sides(storage *store, const problem *p, report *r) {
  patch *local = &store->context.patch;
  const model *m = &store->context.model;
  const bool is_forced = m->is_axisymmetric || m->gravity || m->viscosity || m->sourced;
  context host = with_margins(context_of(p, (span){local->first_row, local->rows}), BOTH_AXES);
  release_sides(store);
  add_knots(&host, p, r);
  store->context.model.has_side_fluxes = host.model.has_side_fluxes;
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    const int faces = s < BOTTOM ? host.patch.rows : host.patch.grid.nx;
    const bool has_fluxes = store->context.parameters.has_fluxes[s] = host.parameters.has_fluxes[s];
    if (has_fluxes && local->sides[s] != SIDE_RANK)
      divide_side(store, &host, s, faces, has_side_kind(p, s, SIDE_INLET), r);
    local->is_sealed[s] = (is_forced || has_fluxes) && local->sides[s] != SIDE_RANK &&
                          (has_side_kind(p, s, SIDE_WALL) || has_side_kind(p, s, SIDE_NO_SLIP));
    if (local->is_sealed[s])
      local->walls[s] = device_array(store, NULL, (size_t)faces);
  }
  allocate_stored_sides(store);
  free_knots(&host);
}

void allocate_edges(initial_edges *edges, storage *store, const field_table *table,
                    const problem *p, report *r) {
  edges->fields = table->independent;
  patch *local = &store->context.patch;
  divide_sides(store, p, r);
  for (side s = LEFT; s < SIDE_COUNT; s++) {
    if (!holds_initial_state(p, s))
      continue;
    local->initial_edge[s] =
        allocate_edge(edges, store, (int)s, s < BOTTOM ? p->mesh.ny : p->mesh.nx, r);
    if (local->bodies.stored_count > 0 && !edges->device[SPLIT_PIECES])
      local->bodies.initial_pieces =
          allocate_edge(edges, store, SPLIT_PIECES, local->bodies.stored_count, r);
  }
}

void release_edges(initial_edges *edges, storage *store) {
  release_sides(store);
  for (int n = 0; n < EDGE_COUNT; n++) {
    free(edges->host[n]);
    release_array(store, edges->device[n]);
  }
}

// This rank's part of it.
static void fetch_edge(storage *store, int plane, side which, int depth, double *values) {
  const patch *local = &store->context.patch;
  const int j = (which == TOP ? local->grid.ny - 1 : 0) - local->first_row;
  if (which < BOTTOM)
    fetch_line(store, plane,
               (block){which == RIGHT ? local->grid.nx - 1 + depth : -depth, 0, 1, local->rows},
               values + local->first_row);
  else if (j >= 0 && j < local->rows)
    fetch_line(store, plane, (block){0, j + (which == TOP ? depth : -depth), local->grid.nx, 1},
               values);
}

void gather_edge(storage *store, const field_table *table, side which, int depth, const ranks *all,
                 double *values) {
  const size_t length = (size_t)count_along(&store->context.patch.grid, which < BOTTOM),
               count = length * (size_t)table->independent;
  memset(values, 0, count * sizeof *values);
  for (int v = 0; v < table->independent; v++)
    fetch_edge(store, table->variables[CONSERVED_VARIABLES][v], which, depth,
               values + (size_t)v * length);
  for (size_t n = 0; n < count; n++)
    values[n] += 0.0; // so that -0 turns to 0 with one rank, as the sum turns it with several
  share_sum(all, values, count);
}

void capture_edges(initial_edges *edges, storage *store, const field_table *table,
                   const body_geometry *geometry, const ranks *all, report *r) {
  if (edges->host[SPLIT_PIECES])
    gather_pieces(store, geometry, all, edges->host[SPLIT_PIECES], r);
  for (side s = LEFT; s < SIDE_COUNT; s++)
    if (edges->host[s])
      gather_edge(store, table, s, margin_of(&store->context.patch.grid, s), all, edges->host[s]);
  send_edges(edges, store);
}

void send_edges(const initial_edges *edges, storage *store) {
  for (int s = 0; s < EDGE_COUNT; s++)
    if (edges->host[s])
      copy_bytes(store, edges->device[s], edges->host[s], count_of(edges, s) * sizeof(double));
}
