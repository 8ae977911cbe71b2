// Chooses which margins are stepped, and starts their gas from the domain's edges.
#include <stdlib.h>

#include "boundary/ghost_cells.h"
#include "fields/variation.h"
#include "margins.h"
#include "problem/axes.h"
#include "state/context.h"
#include "state/pieces/split_pieces.h"

// What starts the margins anew.
typedef struct {
  flow_state *state;
  context host; // a step's
  unsigned sides;
  double *pieces; // of the split cells, field by field
  report *report;
} renewal;

// For the face n of a side, as a step counts them.
static mixed_conserved given_state(const renewal *s, side which, int n) {
  const context *ctx = &s->host;
  mixed_primitive given;
  segments_at(ctx, which, n, 0, ON_SIDE, s->state->time, &given, NULL);
  const points at = point_of_side(ctx, which, n, 0, ON_SIDE, s->state->time);
  if (!(speed_of_given(ctx, &given) < INFINITY) && is_clean(s->report))
    refuse(s->report,
           "boundary.%s has no finite, positive density and pressure at (x, y) = (%.6g, %.6g)",
           side_names[which], at.x[0], at.y);
  return to_mixed_conserved(mixture_at(ctx), first_gas(ctx), &given);
}

// Under gravity, gas that is copied to a piece whose centroid lies `shift` cells further along the
// side must stay at rest.
static void shift_along_side(const renewal *s, side which, int n, double shift,
                             mixed_conserved *u) {
  const problem *p = s->state->problem;
  const int axis = which < BOTTOM;
  const points at = point_of_side(&s->host, which, n, 0, ON_SIDE, 0);
  double gravity = 0;
  if (shift != 0 && p->gravity[axis].text)
    evaluate(&p->program, p->gravity[axis].code, &at, &gravity);
  if (gravity != 0 && isfinite(gravity))
    raise_pressure(&s->host,
                   u->flow.density * gravity * shift *
                       size_along(&s->host.patch.grid, axis, axis ? at.j : at.i),
                   u);
}

// Of a cell's gas, along an axis.
static double centroid_in(const cut_grid *g, int i, int j, int axis) {
  double moment = 0, volume = 0;
  EACH_IN(n, pieces_in_cell(g, i, j)) {
    moment += g->pieces[n].volume * g->pieces[n].centroid[axis];
    volume += g->pieces[n].volume;
  }
  return volume > 0 ? moment / volume : 0;
}

static side side_beyond(const mesh *whole, const cut_piece *p) {
  return p->i < whole->margins[LEFT]                 ? LEFT
         : p->i >= whole->nx - whole->margins[RIGHT] ? RIGHT
         : p->j < whole->margins[BOTTOM]             ? BOTTOM
                                                     : TOP;
}

// The piece of the domain that one in a margin goes on from, by the widest faces between them.
static const cut_piece *source_of(const cut_grid *g, const mesh *whole, const cut_piece *p) {
  while (p && p->is_in_margin) {
    const side beyond = side_beyond(whole, p);
    const cut_face *widest = NULL;
    EACH_IN(n, g->plans[p - g->pieces].faces) {
      const cut_face *face = &g->faces.items[n];
      if (face->kind == BETWEEN_PIECES &&
          g->face_plans.items[n].step[beyond / 2] == (beyond % 2 ? -1 : 1) &&
          (!widest || face->area > widest->area))
        widest = face;
    }
    p = widest ? &g->pieces[widest->beyond] : NULL;
  }
  return p;
}

// From the state of the edge cell at face n.
static void find_state_beyond(const renewal *s, side which, int n, mixed_conserved *u) {
  const problem *p = s->state->problem;
  const mesh *whole = &s->host.patch.grid;
  const cut_grid *g = &s->state->geometry.grid;
  const int along = which < BOTTOM, place = n + along * s->host.patch.first_row,
            outward = which % 2 ? 1 : -1,
            edge = which % 2 ? count_along(whole, !along) - whole->margins[which] - 1
                             : whole->margins[which];
  const side flank = place < whole->margins[BOTTOM]             ? BOTTOM
                     : place >= whole->ny - whole->margins[TOP] ? TOP
                                                                : LEFT;
  double from = 0, to = 0;
  if (p->bodies.count > 0) {
    const int i = along ? edge + outward : place, j = along ? place : edge + outward;
    if (kind_of_cell(g, i, j) == SOLID_KIND)
      return;
    from = centroid_in(g, along ? edge : place, along ? place : edge, along);
    to = centroid_in(g, i, j, along);
    EACH_IN(m, pieces_in_cell(g, i, j)) {
      const cut_piece *source = source_of(g, whole, &g->pieces[m]);
      if (g->pieces[m].stored != UNSET || !source || source->stored == UNSET)
        continue;
      // The edge cell's mean would hold gas from the other side of a wall.
      *u = state_among(&p->mixture, s->pieces + source->stored, g->split_count);
      from = source->centroid[along];
    }
  }
  if (has_state_beyond(p, which)) {
    const mixed_conserved given = given_state(s, which, n), before = *u;
    const bool meets_another = along && flank != LEFT && has_state_beyond(p, flank);
    *u = meets_another ? mean_state(&p->mixture, &given, &before) : given;
    from = 0;
  }
  shift_along_side(s, which, n, to - from, u);
}

// Each of its lines across the side takes one state.
static void fill_margin(const renewal *s, side which, block cells) {
  storage *store = &s->state->storage;
  const block whole = block_of_margin(&s->host, which);
  const int fields = s->state->table.independent, is_upright = which < BOTTOM;
  const block edge = is_upright
                         ? (block){which == LEFT ? 0 : cells.i - 1, cells.j, 1, cells.height}
                         : (block){cells.i, which == BOTTOM ? 0 : cells.j - 1, cells.width, 1};
  const size_t length = cells_in(edge);
  if (cells_in(cells) == 0)
    return;
  double *line = allocate_or_fail(s->report, length * (size_t)fields, sizeof *line),
         *values = allocate_or_fail(s->report, cells_in(cells), sizeof *values);
  for (int v = 0; v < fields && line; v++)
    copy_conserved(store, v, edge, line + (size_t)v * length, false);
  for (size_t n = 0; n < length && line; n++) {
    mixed_conserved u = state_among(mixture_at(&s->host), line + n, (ptrdiff_t)length);
    find_state_beyond(
        s, which,
        (int)n + (is_upright ? cells.j - whole.j : cells.i + s->host.patch.grid.margins[LEFT]), &u);
    put_among(mixture_at(&s->host), line + n, (ptrdiff_t)length, &u);
  }
  for (int v = 0; v < fields && line && values; v++) {
    const double *own = line + (size_t)v * length;
    for (int j = 0; j < cells.height; j++)
      for (int i = 0; i < cells.width; i++)
        values[(size_t)j * (size_t)cells.width + (size_t)i] = own[is_upright ? j : i];
    copy_conserved(store, v, cells, values, true);
  }
  free(line);
  free(values);
}

// New corners follow the margins below and above, so those come first. Beside a margin that stays,
// they go on from it.
static void fill_cells(const renewal *s) {
  for (int n = TOP; n >= LEFT; n--) {
    const side which = (side)n;
    const block own = block_of_margin(&s->host, which);
    if (s->sides >> which & 1) {
      fill_margin(s, which, own);
      continue;
    }
    for (side flank = BOTTOM; flank <= TOP && which < BOTTOM; flank++) {
      const block rows = block_of_margin(&s->host, flank);
      if (s->sides >> flank & 1)
        fill_margin(s, flank, (block){own.i, rows.j, own.width, rows.height});
    }
  }
}

// The pieces of a split cell first take its state, and then those of the pieces that
// they go on from.
static void fill_pieces(const renewal *s) {
  flow_state *state = s->state;
  const cut_grid *g = &state->geometry.grid;
  const patch *local = &s->host.patch;
  const int fields = state->table.independent;
  double *values = s->pieces, of_cell[CONSERVED_VALUES] = {0};
  for (const cut_piece *p = g->pieces; p < g->pieces + g->count && is_clean(s->report); p++) {
    const side which = side_beyond(&local->grid, p);
    const int j = p->j - local->first_row, along = which < BOTTOM, n = along ? j : p->i;
    if (!p->is_in_margin || p->stored == UNSET || !(s->sides >> which & 1) || j < 0 ||
        j >= local->rows)
      continue;
    const cut_piece *source =
        has_state_beyond(state->problem, which) ? NULL : source_of(g, &local->grid, p);
    const bool is_from_piece = source && source->stored != UNSET;
    const block own = {p->i - local->grid.margins[LEFT],
                       j - state->storage.context.patch.hidden[BOTTOM], 1, 1};
    for (int v = 0; v < fields && !is_from_piece; v++)
      copy_conserved(&state->storage, v, own, &of_cell[v], false);
    mixed_conserved u =
        is_from_piece ? state_among(mixture_at(&s->host), values + source->stored, g->split_count)
                      : state_among(mixture_at(&s->host), of_cell, 1);
    shift_along_side(s, which, n,
                     p->centroid[along] - (is_from_piece ? source->centroid[along]
                                                         : centroid_in(g, p->i, p->j, along)),
                     &u);
    put_among(mixture_at(&s->host), values + p->stored, g->split_count, &u);
  }
  if (is_clean(s->report))
    send_pieces(&state->storage, &state->geometry, values, s->report);
}

// Collective. Of the axes whose bits are set, those along which the state is not uniform.
static unsigned axes_that_vary(flow_state *state, unsigned axes) {
  storage *store = &state->storage;
  double varies[2] = {0, 0}, *on_device = axes ? scratch_array(store, sizeof varies) : NULL;
  if (!axes)
    return 0;
  exchange_rows(state, &store->context.patch.planes, state->table.independent, 1);
  if (on_device) {
    copy_bytes(store, on_device, varies, sizeof varies);
    launch(store, JOB(find_variation, all_cells(&store->context.patch), on_device));
    copy_bytes(store, varies, on_device, sizeof varies);
  }
  share_maximum(state->ranks, varies, 2);
  return axes & ((varies[0] > 0) | (unsigned)(varies[1] > 0) << 1);
}

bool renew_margins(flow_state *state, report *r) {
  const problem *p = state->problem;
  if (state->step == 0) {
    conserved_planes(state);
    restore_margins(state, &state->held_margins);
  }
  const unsigned before = state->stepped_margins;
  unsigned needed = before, doubtful = 0;
  for (int axis = 0; axis < 2; axis++)
    if (has_margin(p, axis ? BOTTOM : LEFT) || has_margin(p, axis ? TOP : RIGHT))
      *(may_spare_margins(p, axis) ? &doubtful : &needed) |= 1U << axis;
  const unsigned lacking = p->grid.lacks_margins[0] | (unsigned)p->grid.lacks_margins[1] << 1;
  if (!(needed | doubtful | lacking))
    return true;
  conserved_planes(state);
  needed |= axes_that_vary(state, (doubtful | lacking) & ~needed);
  if (needed & lacking)
    return refuse(r,
                  "the state varies along %c, where the config's does not, so its open sides have "
                  "no room beyond them; let the config's state vary too, or choose other sides",
                  needed & lacking & 1 ? 'x' : 'y');
  state->stepped_margins = needed;
  renewal s = {state, with_margins(on_host(&state->storage), state->stepped_margins),
               state->changed_edges, NULL, r};
  s.host.parameters.formulas = p->program;
  for (side which = LEFT; which < SIDE_COUNT; which++)
    s.sides |= (~before >> which / 2 & 1) << which;
  state->changed_edges = 0;
  if (s.sides == 0 && state->step > 0)
    return finish_and_agree(state, r);
  const size_t split_count = (size_t)state->geometry.grid.split_count;
  if (split_count > 0) {
    s.pieces =
        allocate_or_fail(r, split_count * (size_t)state->table.independent, sizeof *s.pieces);
    if (all_agree(state->ranks, r))
      gather_pieces(&state->storage, &state->geometry, state->ranks, s.pieces, r);
  }
  if (is_clean(r))
    fill_cells(&s);
  if (state->step == 0) // no pieces are held
    s.sides = (1 << SIDE_COUNT) - 1;
  if (split_count > 0)
    fill_pieces(&s);
  free(s.pieces);
  return finish_and_agree(state, r);
}
