// The gas round the bodies, as a small unstructured mesh that the host works out.
//
// Its volumes are the *pieces* of gas in the cut cells, and a few rings of whole cells. Lengths are
// in units of the patch's `spacing`. In axisymmetry, areas and sizes are per radian.
#ifndef FLOWINIT_ABI_CUT_CELL_H
#define FLOWINIT_ABI_CUT_CELL_H

#include "abi/types.h"

// One for each cell: these, or else 1 more than the place of its first piece in the list.
typedef int32_t body_mark;
enum { SOLID_CELL = -1, PLAIN_CELL = 0 };

enum { NEAR_SQUARE = 16 };
enum { PIECE_WORK_BYTES = 704, POOL_WORK_BYTES = 416 };

// A GPU's thread waits for memory once for so many. A piece's neighbours and a pool's members come
// in whole such sets, filled up with ones that count for nothing.
enum { NEIGHBOURS_AT_ONCE = 4, MEMBERS_AT_ONCE = 3, RECEIPTS_AT_ONCE = 6 };

// What diffuses has fits of its own, which take in what the walls impose.
enum { OF_VELOCITY, OF_TEMPERATURE, DIFFUSING_FITS };

typedef struct {
  bool slips;
  double temperature; // times the first gas's gas constant; 0 if the wall is adiabatic
  double velocity[2];
} wall_condition;

// A straight wall that leaves a piece its area, for integrals over it. In cells from the centre.
typedef struct {
  double normal[2], place[2]; // the former points into the body, or is 0 for no wall
  double volume;
} straight_wall;

// The two walls of a slot of cut_cells/slots.h. The first is a body's.
typedef struct {
  double per_width; // or 0 for a piece that is in no slot
  double along[2];  // a unit vector
  double areas[2];  // over their mean
  wall_condition conditions[2];
  int side; // of the grid, if the second is that; or -1
} slot_walls;

typedef struct {
  int i, j;
  int rank, count;    // among its cell's pieces, which follow each other in the list
  ptrdiff_t at, cell; // offsets in the planes: of its own values, and of its cell's
  span neighbours, receipts, loans;
  span walls; // among the faces, in the patch's own rows of the domain
  double size, per_radius;
  double reach[2];   // of its gas from its centroid
  double kept, gain; // the share of its gas that goes into no pool; and that over its size
  double gap;     // its pools' least size for each area of wall, if that is too little; or else 0
  bool is_narrow; // too little gas lies near it for its walls
  bool is_on_rim; // the march takes some of its faces
  bool is_cut;    // it is less than its cell
  bool is_open;   // it is a whole cell with no wall
  bool is_in_margin;                 // beyond an open side
  bool is_near_cut;                  // it or a neighbour is cut
  bool has_slopes;                   // a step can bear them
  double rim_area[2], rim_moment[2]; // sums over those faces: of A n, and of that times the arm
  double wall_weight[DIFFUSING_FITS][2], wall_sum[2]; // the latter has the walls' temperatures
  slot_walls slot;

  int stored;                 // among all the pieces of the whole grid's split cells, or -1
  double area, volume;        // as shares of its cell's
  double centroid[2];         // in cells from the centre
  double opening[SIDE_COUNT]; // likewise, of its cell's widest at a side of the grid; or NaN
  straight_wall wall;
} cut_piece;

// A piece or a plain cell that a piece's gas joins. A gradient is the sum of the weights times the
// differences to the neighbours.
typedef struct {
  ptrdiff_t at, cell;
  double offset[2]; // to its centroid
  double weight[2]; // of the plane that fits best
  double diffusing_weight[DIFFUSING_FITS][2];
  int piece;   // or -1
  int step[2]; // to its cell
} cut_neighbour;

typedef enum { BETWEEN_PIECES, AT_SIDE, ON_WALL } face_kind;

// What passes through a face goes into a receipt of each piece, so that nothing is scattered.
typedef struct {
  face_kind kind;
  int piece, beyond; // the latter is another piece, a side of the grid, or a body
  int receipts[2];
  bool lines_slot;        // it is a wall along its piece's slot
  bool is_tight;          // one of its pieces has a `gap`
  double area, normal[2]; // out of `piece`
  double arms[2]
             [2];   // from each piece's centroid to its middle; or else the second to a wall's foot
  double thickness; // the least length that a difference across it is divided by
  double centre;    // along a side, in cells from its cell's
  double bend;      // from 0 to 1, as a wall turns more sharply away from the gas
  double slot_paths[2]; // the lengths over which each piece's slot resists it
  double middle[2];     // of a wall, from the origin
  wall_condition condition;
} cut_face;

// A piece's share in a pool of cut_cells/redistribution.h.
typedef struct {
  int pool, piece;
  double share;        // of the piece's gas
  double weight, gain; // the share of the pool that this is; and `share` over the pool's size
  double offset[2];    // from the pool's centroid to the piece's
  ptrdiff_t at;        // these two are the piece's
  span receipts;
} cut_loan;

enum { LOAD_PARTS = 3 }; // a force along x and y, and its anticlockwise moment about the origin

// What the gas does to a wall.
typedef struct {
  double force[LOAD_PARTS]; // per volume of the whole cell
  double pressure, shear_stress, heat_flux, normal_stress;
} wall_load;

// Each list goes row by row, and has as much of other ranks' rows as this one's results need.
typedef struct {
  body_mark *map; // laid out as a plane's values are, with ghost cells
  const cut_piece *pieces;
  const cut_neighbour *neighbours;
  const cut_face *faces; // those on walls come last
  const span *pools;     // of `members`
  const cut_loan *members, *loans;
  const int *split_cells; // the first piece of each cell that has several
  const int *wall_starts; // of the patch's own rows among the faces, and then their end
  int piece_count, face_count, pool_count, split_count;
  int first_wall;
  const double *initial_pieces; // as the patch's `initial_edge`, for all that are `stored`
  int stored_count;
  const uint8_t
      *is_near; // for each square of NEAR_SQUARE cells: one in it or beside it is not plain
  int squares_in_row;

  void *work, *pool_work; // PIECE_WORK_BYTES or POOL_WORK_BYTES for each
  double *receipts;       // each has a rate of change for every conserved variable
  wall_load *loads;       // for each wall
} cut_cell_list;

#endif
