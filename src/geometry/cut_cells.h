// The mesh of abi/cut_cell.h over the whole grid, and the stages that build it. Its lists refer to
// each other, and hold no offsets in the planes.
#ifndef FLOWINIT_GEOMETRY_CUT_CELLS_H
#define FLOWINIT_GEOMETRY_CUT_CELLS_H

#include "abi/cut_cell.h"
#include "cutting.h"
#include "outlines.h"

typedef enum { PLAIN_KIND, SOLID_KIND, LISTED_KIND } cell_kind;

// What only the host needs of a piece. Places are in physical units, from its cell's centre.
typedef struct {
  piece_shape shape;
  span faces;
  bool is_on_rim[SIDE_COUNT];
  bool is_hemmed_in; // by an acute corner or a tight channel
} piece_plan;

// Likewise of a face. One between two pieces is listed for each.
typedef struct {
  piece_border border;
  int step[2];        // to the cell beyond
  int twin;           // as the piece beyond has it
  int next, previous; // walls along the outline, anticlockwise round the body; or UNSET
} face_plan;

// A pool's members lie within a cell of its home.
typedef struct {
  int home;
  span members;
} pool_plan;

typedef struct {
  const problem *problem;
  memory_pool *pool;
  grid_lines lines;
  outline_set outlines;
  uint8_t *kinds; // of every cell

  int count, split_count; // of pieces; the latter in cells that have several
  cut_piece *pieces;      // row by row
  piece_plan *plans;
  vector *corners;
  LIST_OF(cut_face) faces;
  LIST_OF(face_plan) face_plans;
  LIST_OF(cut_neighbour) neighbours;
  LIST_OF(pool_plan) pools;
  LIST_OF(cut_loan) members;
  cut_loan *loans;
  speck least_speck; // in place; its body is UNSET if there is none
} cut_grid;

static inline vector size_of_cell(const cut_grid *g, int i, int j) {
  return (vector){g->lines.axes[0].sizes[i], g->lines.axes[1].sizes[j]};
}
static inline vector centre_of_cell(const cut_grid *g, int i, int j) {
  return (vector){g->lines.axes[0].centres[i], g->lines.axes[1].centres[j]};
}
static inline vector in_cells(vector a, vector size) {
  return (vector){a.x / size.x, a.y / size.y};
}
static inline vector pair(const double values[2]) { return (vector){values[0], values[1]}; }
static inline cell_kind kind_of_cell(const cut_grid *g, int i, int j) {
  return (cell_kind)g->kinds[(size_t)j * (size_t)g->lines.axes[0].count + (size_t)i];
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define EACH_IN(n, range) for (int n = (range).first; (n) < (range).first + (range).count; (n)++)

// cut_cells.c

// Cuts the cells that outlines touch, and lists them with `rings` of whole ones round them. The
// cutter is left with the pieces' borders.
bool list_pieces(cut_grid *, int rings, cell_cutter *);

// The first piece in or after cell (i, j).
int place_in_list(const cut_grid *, int i, int j);

span pieces_in_cell(const cut_grid *, int i, int j);

// Moves to a neighbouring cell, round any periodic side. Returns whether there is one.
bool step_to_cell(const cut_grid *, const int step[2], int *i, int *j);

// From a piece's cell's centre to that one's.
vector offset_of_step(const cut_grid *, const cut_piece *, const int step[2]);

// How the cell of piece `to` lies from that of `from`.
void step_between(const cut_grid *, int from, int to, int step[2]);

void note_speck(cut_grid *, speck);

// faces.c. Joins the pieces by faces, and measures both.
void join_pieces(cut_grid *, const piece_border *borders);

// walls.c. Puts the walls in order along the outlines, and notes any speck that they enclose.
void chain_walls(cut_grid *);

// Of a piece, which has its faces.
straight_wall straight_wall_of(const cut_grid *, int piece);

// stencils.c. The neighbours of each piece; and once it is known which are narrow, their weights.
void find_neighbours(cut_grid *);
void weigh_neighbours(cut_grid *);

// surroundings.c. Once the pieces have their `gap`: which are hemmed in, and each wall's `bend`.
void survey_surroundings(cut_grid *);

// slots.c. Once the pieces have their neighbours.
void find_slots(cut_grid *);

// pools.c. The gas that small pieces borrow.
void find_pools(cut_grid *);

// The shares of a piece's cell that sound at rest crosses along x and y in a stable step.
vector step_shares(const cut_grid *, int piece);

// A wall, or a side of the grid that may be one.
bool reflects(const cut_grid *, const cut_face *);

// loans.c. Once the pools have their members and the shares that they ask.
void settle_loans(cut_grid *);

#endif
