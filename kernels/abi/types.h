// The fields, the grid and the clock, as both the host and the kernels name them.
#ifndef FLOWINIT_ABI_TYPES_H
#define FLOWINIT_ABI_TYPES_H

#include "abi/standard.h"

// The fields of every flow, the conserved ones first. Each of those has a derived partner, whose
// plane takes its new values during a step.
typedef enum {
  DENSITY,
  MOMENTUM_X,
  MOMENTUM_Y,
  TOTAL_ENERGY,
  VELOCITY_X,
  VELOCITY_Y,
  PRESSURE,
  SOUND_SPEED,
  FLOW_FIELDS
} field;

enum {
  STATE_SIZE = 4, // values that fix a cell's state
  MAX_GASES = 4,
  MAX_TRACERS = 4,
  MAX_SCALARS = MAX_GASES + MAX_TRACERS,      // see gas/mixture.h
  MAX_FIELDS = FLOW_FIELDS + 2 * MAX_SCALARS, // of any field table
  MAX_FILTER_DEPTH = 24, // the most rows beyond its own that a sweep of the filter reads
};

// The places of the primitive variables W in a state. Those of U are their fields' numbers.
enum { W_DENSITY, W_VELOCITY_X, W_VELOCITY_Y, W_PRESSURE };

enum { SOLID_SHARE = MAX_FIELDS }; // what formulas may read as if it were a field

// Densities and squared sound speeds must exceed these, and speeds stay below their inverses.
// That keeps reciprocals and square roots clear of subnormal numbers.
#define SINGLE_TINY 1e-30
#define DOUBLE_TINY 1e-280

typedef enum { LEFT, RIGHT, BOTTOM, TOP, SIDE_COUNT } side;

typedef enum {
  SIDE_OUTFLOW,
  SIDE_WALL,
  SIDE_PERIODIC,
  SIDE_INITIAL, // holds the edge cell's initial state
  SIDE_OPEN,    // waves leave, toward that state far away; or there is a margin
  SIDE_NO_SLIP, // a wall that the gas sticks to
  SIDE_OUTLET,  // this and the next four are segments whose values are formulas
  SIDE_RESERVOIR,
  SIDE_INLET,
  SIDE_OPEN_TO_STATE,
  SIDE_STATE,
  SIDE_SEGMENTS, // a side made of segments
  SIDE_RANK,     // the rows beyond belong to another rank, which supplies them
  SIDE_NONE      // of a cell that is not beyond a side
} side_kind;

// What one segment of a side has of a face. Places are in cells from the face's centre.
typedef struct {
  int segment;           // among the program's regions; or -1, where the side is open
  double share;          // of the face's area
  double middle, length; // of its longest stretch
} face_part;

enum { MAX_FACE_PARTS = 6 };

typedef struct {
  int count;
  bool is_near_edge;              // set only in the patch's table of a side with an inlet
  face_part part[MAX_FACE_PARTS]; // the largest first
} face_parts;

// Where the faces along the grid's whole side are cut into pieces: see boundary/face_parts.h.
typedef struct {
  const int *first;     // for each face, and one more; NULL if there are no knots
  const double *shifts; // rising within a face
} side_knots;

// What the other fields are derived from. SOLID_CELLS asks only for those cells to be settled.
typedef enum { CONSERVED_VARIABLES, PRIMITIVE_VARIABLES, SOLID_CELLS } variable_set;
typedef enum {
  STENCIL_NEIGHBORS, // the three named ones
  STENCIL_BOX,
  STENCIL_BINOMIAL,
  STENCIL_DENSE,
  STENCIL_STAR,    // only the middle row and column have weights
  STENCIL_MIRRORED // in x and in y
} stencil_kind;
typedef enum { SCHEME_MUSCL, SCHEME_WENO5 } scheme_kind;
typedef enum { FLUX_HYBRID, FLUX_LOW_MACH, FLUX_HLLC, FLUX_HLL } flux_kind;
typedef enum { LIMITER_MC, LIMITER_VAN_LEER, LIMITER_MINMOD, LIMITER_FIRST_ORDER } limiter_kind;

enum {
  MAX_FILTER_RADIUS = 3,
  MAX_WEIGHTS = (2 * MAX_FILTER_RADIUS + 1) * (2 * MAX_FILTER_RADIUS + 1)
};

typedef struct {
  stencil_kind kind;
  int radius;
  double weights[MAX_WEIGHTS]; // row by row from the lowest, and summing to 1
} filter_stencil;

// The cells that one thread block, or one CPU task, produces.
typedef struct {
  int width, height;
} tile;

// The cells [i, i + width) x [j, j + height).
typedef struct {
  int i, j, width, height;
} block;

// A number that inner loops read. A GPU takes it as it stands, where a conversion would cost it a
// register.
typedef struct {
  float in_single;
  double in_double;
} any_real;

// A column or a row. Lengths are over the least along its axis.
typedef struct {
  double edge; // the lower one, from the domain's centre; only of a stretched axis
  double lag;  // how far its centre lies beyond where it would if all cells had length 1
  any_real length, weight; // the latter is 1 / length
  any_real face_weight;    // 1 over the distance to the next cell's centre
} axis_cell;

enum { CELLS_PAST_ENDS = 4 }; // that a table lists, as mirror images or periodic ones

// An axis that is stretched, or has margins. Its cells count from the domain's first.
typedef struct {
  const axis_cell *cells; // or NULL
  int first, last;        // that it lists
  int skipped;            // the cells after cell 1 that share its entry
  bool is_stretched;      // within the domain
  double longest;         // there
} axis_table;

typedef struct {
  int nx, ny;
  double centre_x, centre_y, dx, dy; // the domain's centre, and its least sizes
  axis_table axes[2];
  int margins[SIDE_COUNT]; // the cells among nx and ny that lie beyond an open side
} mesh;

// The gases of a flow, and how many tracers they carry.
typedef struct {
  int gases, tracers;
  double gamma[MAX_GASES], gas_constant[MAX_GASES];
} gas_mixture;

typedef enum { ABSENT, UNIFORM, VARYING } presence;

// The address of cell (0, 0) of each field.
typedef struct {
  void *field[MAX_FIELDS];
} planes;

// A run of instructions, or of regions. An empty formula is one that was not given.
typedef struct {
  int first, count;
} span;

// Where a run stands before a step. Clocks form an array in device memory: a step reads its own
// and writes the next, so that many steps run with no word from the host.
typedef struct {
  double time;
  double speed;        // the greatest signal speed in the cells; infinite if one is not physical
  double inflow_speed; // the same for the ghost cells that are no copies
  double source_speed; // the same for the sources, by how stiff they were in the step to here
  double was_too_long; // 1 if that step was, for them
  double haste;        // how soon the next step must end: see scheme/time_step.h
  double correction_passes; // that the step to here has needed
  double corrected_cells;   // of this rank alone
} step_clock;

// One for each cell, laid out as a plane's values are: whether a step left it unphysical.
typedef uint8_t cell_mark;

// What a wall stops beyond what its ghost cells would. These go on from a march's other flags.
enum { STOPS_GAS = 16, STOPS_ENERGY = 32, STOPS_SHEAR = 64, HOLDS_TEMPERATURE = 128 };

typedef struct {
  double total[STATE_SIZE + MAX_SCALARS];
  double speed;
  double diffusive_speed; // the part of a signal speed that diffusion adds
  double cancellation;    // the greatest ratio of a cell's total energy to its internal energy
  double gas_cells, fast_cells; // the latter by the default flux's measure
  int64_t first_bad;            // the first column that is not physical, or nx
} row_reduction;

#endif
