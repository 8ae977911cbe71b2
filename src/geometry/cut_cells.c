#include "cut_cells.h"

#include <stdlib.h>

// Where in each cell the solids are counted: at no place that a user's outline passes through.
static const double ANCHOR[2] = {-0.0857864376269, 0.1180339887499};

typedef struct {
  int64_t cell;
  int segment; // or UNSET
} contact;

typedef struct {
  int64_t cell;
  span pieces; // among the cutter's
} listed_cell;

typedef struct {
  cut_grid *grid;
  cell_cutter *cutter;
  LIST_OF(contact) contacts;
  LIST_OF(listed_cell) cells;
} lister;

static int64_t number_of(const cut_grid *g, int i, int j) {
  return (int64_t)j * g->lines.axes[0].count + i;
}

bool step_to_cell(const cut_grid *g, const int step[2], int *i, int *j) {
  bool exists = true;
  for (int axis = 0; axis < 2; axis++) {
    const grid_axis *a = &g->lines.axes[axis];
    int *place = axis ? j : i;
    *place = a->is_periodic ? (*place + step[axis] + a->count) % a->count : *place + step[axis];
    exists &= *place >= 0 && *place < a->count;
  }
  return exists;
}

vector offset_of_step(const cut_grid *g, const cut_piece *from, const int step[2]) {
  int i = from->i, j = from->j;
  step_to_cell(g, step, &i, &j);
  const vector mean = halfway(size_of_cell(g, from->i, from->j), size_of_cell(g, i, j));
  return (vector){step[0] * mean.x, step[1] * mean.y};
}

void step_between(const cut_grid *g, int from, int to, int step[2]) {
  const cut_piece *a = &g->pieces[from], *b = &g->pieces[to];
  for (int axis = 0; axis < 2; axis++) {
    const grid_axis *along = &g->lines.axes[axis];
    step[axis] = axis ? b->j - a->j : b->i - a->i;
    if (along->is_periodic && 2 * abs(step[axis]) > along->count)
      step[axis] += step[axis] > 0 ? -along->count : along->count;
  }
}

int place_in_list(const cut_grid *g, int i, int j) {
  int low = 0;
  for (int high = g->count; low < high;) {
    const int middle = (low + high) / 2;
    if (g->pieces[middle].j != j ? g->pieces[middle].j < j : g->pieces[middle].i < i)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

span pieces_in_cell(const cut_grid *g, int i, int j) {
  if (kind_of_cell(g, i, j) != LISTED_KIND)
    return (span){0, 0};
  const int first = place_in_list(g, i, j);
  return (span){first, g->pieces[first].count};
}

// The cells that come within `slack` of a range.
static span cells_near(const grid_axis *a, double one_end, double other_end, double slack) {
  const double low = fmin(one_end, other_end) - slack, high = fmax(one_end, other_end) + slack;
  if (high < a->range[0] || low > a->range[1])
    return (span){0, 0};
  return (span){cell_along(a, low), cell_along(a, high) + 1 - cell_along(a, low)};
}

static void add_contacts(lister *l, int which) {
  const grid_lines *lines = &l->grid->lines;
  const outline_segment *s = &l->grid->outlines.segments.items[which];
  const double slack = 4 * lines->tolerance;
  const vector along = from_to(s->from, s->to);
  const span rows = cells_near(&lines->axes[1], s->from.y, s->to.y, slack);
  EACH_IN(j, rows) {
    double x[] = {s->from.x, s->to.x};
    for (int end = 0; end < 2 && along.y != 0; end++) {
      const double y =
          lines->axes[1].centres[j] + (end ? 1 : -1) * (lines->axes[1].sizes[j] / 2 + slack);
      x[end] = s->from.x + along.x * fmin(fmax((y - s->from.y) / along.y, 0), 1);
    }
    const span columns = cells_near(&lines->axes[0], x[0], x[1], slack);
    EACH_IN(i, columns) {
      APPENDED(l->grid->pool, l->contacts) = (contact){number_of(l->grid, i, j), which};
    }
  }
}

static int by_cell(const void *first, const void *second) {
  const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
  return (a > b) - (a < b);
}

static int by_cell_and_segment(const void *first, const void *second) {
  const contact *a = first, *b = second;
  return a->cell != b->cell ? by_cell(a, b) : a->segment - b->segment;
}

// Leaves the number of solids over each cell's anchor in place of its kind.
static void count_solids(cut_grid *g) {
  point_lattice anchors;
  for (int axis = 0; axis < 2; axis++) {
    const grid_axis *a = &g->lines.axes[axis];
    double *places = pool_allocate(g->pool, (size_t)a->count * sizeof *places);
    for (int n = 0; n < a->count; n++)
      places[n] = a->centres[n] + ANCHOR[axis] * a->sizes[n];
    anchors.count[axis] = a->count;
    anchors.places[axis] = places;
  }
  g->kinds = pool_allocate(g->pool, (size_t)anchors.count[0] * (size_t)anchors.count[1]);
  count_covers(&g->outlines.segments, &anchors, g->kinds);
}

void note_speck(cut_grid *g, speck found) {
  const speck *least = &g->least_speck;
  if (least->body == UNSET || distance(found.low, found.high) < distance(least->low, least->high))
    g->least_speck = found;
}

static bool cut_touched_cells(lister *l) {
  cut_grid *g = l->grid;
  const int nx = g->lines.axes[0].count;
  segment_list near = {0};
  for (const contact *c = l->contacts.items, *end = c + l->contacts.count; c < end;) {
    const int64_t number = c->cell;
    const int i = (int)(number % nx), j = (int)(number / nx), first = l->cutter->pieces.count;
    const vector centre = centre_of_cell(g, i, j), size = size_of_cell(g, i, j);
    for (near.count = 0; c < end && c->cell == number; c++) {
      const outline_segment *s = &g->outlines.segments.items[c->segment];
      APPENDED(g->pool, near) =
          (outline_segment){from_to(centre, s->from), from_to(centre, s->to), s->body, s->kind};
    }
    const cell_frame frame = {scaled(size, 0.5),
                              {ANCHOR[0] * size.x, ANCHOR[1] * size.y},
                              (int8_t)g->kinds[number],
                              g->lines.tolerance};
    speck lost;
    if (!cut_cell(l->cutter, &near, frame, &lost))
      return refuse(g->pool->report,
                    "%s: the outlines near (%.9g, %.9g) cross each other, or are too tangled to "
                    "tell gas from solid",
                    g->problem->bodies.items[near.items[0].body].key, centre.x, centre.y);
    if (lost.body != UNSET)
      note_speck(g, (speck){lost.body, moved(centre, 1, lost.low), moved(centre, 1, lost.high)});
    APPENDED(g->pool, l->cells) = (listed_cell){number, {first, l->cutter->pieces.count - first}};
  }
  return true;
}

static void list_whole_cell(lister *l, int i, int j) {
  cut_grid *g = l->grid;
  if (kind_of_cell(g, i, j) != PLAIN_KIND)
    return;
  g->kinds[number_of(g, i, j)] = LISTED_KIND;
  APPENDED(g->pool, l->cells) = (listed_cell){number_of(g, i, j), {l->cutter->pieces.count, 1}};
  add_whole_cell(l->cutter, scaled(size_of_cell(g, i, j), 0.5));
}

// An endless body may differ at two periodic sides, and then leaves a wall there.
static void list_cells_at_periodic_walls(lister *l, int axis) {
  const cut_grid *g = l->grid;
  const int last = g->lines.axes[axis].count - 1, touched = l->cells.count;
  for (int n = 0; n < g->lines.axes[!axis].count && g->lines.axes[axis].is_periodic; n++)
    for (int own = 0; own <= last; own += last) {
      const int i = axis ? n : last - own, j = axis ? last - own : n;
      if (kind_of_cell(g, i, j) == SOLID_KIND)
        list_whole_cell(l, axis ? n : own, axis ? own : n);
    }
  for (int n = 0; n < touched && g->lines.axes[axis].is_periodic; n++) {
    const int nx = g->lines.axes[0].count, i = (int)(l->cells.items[n].cell % nx),
              j = (int)(l->cells.items[n].cell / nx);
    if (l->cells.items[n].pieces.count > 0 && (axis ? j : i) % last == 0)
      list_whole_cell(l, axis ? i : last - i, axis ? last - j : j);
  }
}

static void list_rings(lister *l, int rings) {
  const int nx = l->grid->lines.axes[0].count, width = 2 * rings + 1;
  for (int n = 0, inner = l->cells.count; n < inner; n++)
    for (int k = 0; k < width * width && l->cells.items[n].pieces.count > 0; k++) {
      int i = (int)(l->cells.items[n].cell % nx), j = (int)(l->cells.items[n].cell / nx);
      if (step_to_cell(l->grid, (int[]){k % width - rings, k / width - rings}, &i, &j))
        list_whole_cell(l, i, j);
    }
}

static void put_in_order(lister *l) {
  cut_grid *g = l->grid;
  const int nx = g->lines.axes[0].count;
  const size_t room = (size_t)l->cutter->pieces.count;
  g->pieces = pool_allocate(g->pool, room * sizeof *g->pieces);
  g->plans = pool_allocate(g->pool, room * sizeof *g->plans);
  g->corners = l->cutter->corners.items;
  if (l->cells.items)
    qsort(l->cells.items, (size_t)l->cells.count, sizeof *l->cells.items, by_cell);
  for (int n = 0; n < l->cells.count; n++) {
    const listed_cell c = l->cells.items[n];
    const int i = (int)(c.cell % nx), j = (int)(c.cell / nx);
    const mesh *domain = &g->problem->mesh;
    const bool is_in_margin = (unsigned)(i - margin_of(domain, LEFT)) >= (unsigned)domain->nx ||
                              (unsigned)(j - margin_of(domain, BOTTOM)) >= (unsigned)domain->ny;
    for (int rank = 0; rank < c.pieces.count; rank++, g->count++) {
      g->pieces[g->count] = (cut_piece){i,
                                        j,
                                        rank,
                                        c.pieces.count,
                                        .is_in_margin = is_in_margin,
                                        .stored = c.pieces.count > 1 ? g->split_count++ : UNSET};
      g->plans[g->count].shape = l->cutter->pieces.items[c.pieces.first + rank];
    }
  }
}

bool list_pieces(cut_grid *g, int rings, cell_cutter *cutter) {
  lister l = {g, cutter};
  count_solids(g);
  for (int n = 0; n < g->outlines.segments.count; n++)
    add_contacts(&l, n);
  if (l.contacts.count > 0) {
    qsort(l.contacts.items, (size_t)l.contacts.count, sizeof(contact), by_cell_and_segment);
    if (!cut_touched_cells(&l))
      return false;
  }
  uint8_t *kinds = g->kinds;
  for (int64_t n = 0, end = number_of(g, 0, g->lines.axes[1].count); n < end; n++)
    kinds[n] = kinds[n] ? SOLID_KIND : PLAIN_KIND;
  for (int n = 0; n < l.cells.count; n++)
    kinds[l.cells.items[n].cell] = l.cells.items[n].pieces.count > 0 ? LISTED_KIND : SOLID_KIND;
  for (int axis = 0; axis < 2; axis++)
    list_cells_at_periodic_walls(&l, axis);
  list_rings(&l, rings);
  put_in_order(&l);
  return true;
}
