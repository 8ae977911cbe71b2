// The plain data that crosses from the host code into the kernels.
#ifndef FLOWINIT_TYPES_H
#define FLOWINIT_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "band_cell.h"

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
  MAX_CARRIED = MAX_GASES + MAX_TRACERS,      // see physics/mixture.h
  MAX_FIELDS = FLOW_FIELDS + 2 * MAX_CARRIED, // of any field table
  MAX_FILTER_DEPTH = 24, // the most rows beyond its own that a sweep of the filter reads
};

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
  SIDE_OPEN,    // waves leave, toward that state far away
  SIDE_NO_SLIP, // a wall that the gas sticks to
  SIDE_OUTLET,  // this and the next three are segments whose values are formulas
  SIDE_RESERVOIR,
  SIDE_OPEN_TO_STATE,
  SIDE_STATE,
  SIDE_SEGMENTS, // a side made of segments
  SIDE_RANK,     // the rows beyond belong to another rank, which supplies them
  SIDE_NONE      // of a cell that is not beyond a side
} side_kind;

// The first pass fills the ghost cells and bounds the step. Once its length is known, a second may
// take the sides that depend on time to its middle.
// The later stages of a Runge-Kutta step each take one pass, at their own time.
typedef enum { GHOSTS_AT_START, GHOSTS_AT_MIDDLE, GHOSTS_AT_STAGE } ghost_pass;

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

// Some whole rows of the subdomain, or a part of one row.
typedef struct {
  int i, j, width, height;
} block;

typedef struct {
  int nx, ny;
  double centre_x, centre_y, dx, dy;
} mesh;

// The gases of a flow, and how many tracers they carry.
typedef struct {
  int gases, tracers;
  double gamma[MAX_GASES], gas_constant[MAX_GASES];
} gas_mixture;

typedef enum { ABSENT, UNIFORM, VARYING } presence;

// The coefficients of physics/transport.h. Temperatures are times the first gas's gas constant.
typedef struct {
  presence viscosity;
  bool tracers_diffuse;
  double viscosities[MAX_GASES], conduction_per_viscosity[MAX_GASES];
  double reference_temperature[MAX_GASES], sutherland_temperature[MAX_GASES]; // or 0
  double diffusivity[MAX_CARRIED];
  double stiffness;                         // the signal speed that a diffusivity of 1 adds
  double speed_times_density, tracer_speed; // what a uniform viscosity adds; and the tracers
} transport_laws;

// Each component is times half a cell's size along it.
typedef struct {
  presence presence;
  double uniform[2];
  void *planes[2]; // if it varies; with ghost cells
} gravity_field;

typedef struct {
  body_mark *map; // laid out as a plane's values are, with ghost cells; NULL if there is no body
  const band_cell *cells; // row by row, from ghost_depth rows below the subdomain
  const int *row_starts;  // of its own rows in that list, and then their end
  int count;
  block extent;     // holds every cell that is not plain, ghost cells too
  void *work;       // BAND_WORK_BYTES for each
  wall_load *loads; // likewise
} body_band;

// The rows of the grid that this process owns. Row 0 of a plane is the grid's `first_row`.
typedef struct {
  mesh grid;
  int first_row, rows;
  size_t pitch; // bytes from a row to the next, the same in every plane
  side_kind sides[SIDE_COUNT];
  int ghost_depth; // the cells beyond each side that the scheme reads
  gas_mixture mixture;
  transport_laws transport;
  gravity_field gravity;
  body_band bodies;
  bool is_axisymmetric;
  double inner_radius; // the bottom side's distance from the axis, in cells
  double spacing;      // the least cell size among the directions wider than one cell
  double per_spacing;
  double weight_x, weight_y; // spacing/dx and spacing/dy; 0 along a direction one cell wide
} subdomain;

// The address of cell (0, 0) of each field.
typedef struct {
  void *field[MAX_FIELDS];
} planes;

// The values of a state in a config. The first four are density, velocity_x, velocity_y and
// pressure. Those from POINT_VALUES on are only ways to set the others.
enum {
  FIRST_FRACTION = STATE_SIZE,
  FIRST_TRACER = FIRST_FRACTION + MAX_GASES,
  POINT_VALUES = FIRST_TRACER + MAX_TRACERS,
  TEMPERATURE = POINT_VALUES,
  SHOCK_MACH,
  SHOCK_ANGLE,
  GIVEN_VALUES
};

// `left` holds where n . (x, y) < position.
typedef struct {
  double left[POINT_VALUES], right[POINT_VALUES];
  double normal_x, normal_y, position;
} shock_tube;

// Formulas run on a machine with an accumulator and a stack. An instruction combines the
// accumulator with its operand; with OPERAND_STACK the popped value is the left-hand side.
typedef enum {
  OP_LOAD, // pushes the accumulator first
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_LESS,
  OP_LESS_EQUAL,
  OP_GREATER,
  OP_GREATER_EQUAL,
  OP_EQUAL,
  OP_NOT_EQUAL,
  OP_AND,
  OP_OR,
  OP_MIN,
  OP_MAX,
  OP_HYPOT,
  OP_SELECT,      // pops the value if true, then the condition
  OP_SELECT_LAST, // pops the condition, then the value if false
  OP_SQUARE,
  OP_NEGATE,
  OP_NOT,
  OP_ABS,
  OP_SQRT,
  OP_FLOOR,
  OP_POW,
  OP_MOD,
  OP_ATAN2,
  OP_SIN,
  OP_COS,
  OP_TAN,
  OP_ASIN,
  OP_ACOS,
  OP_ATAN,
  OP_SINH,
  OP_COSH,
  OP_TANH,
  OP_EXP,
  OP_LOG
} opcode;

typedef enum {
  OPERAND_CONSTANT,
  OPERAND_X,
  OPERAND_Y,
  OPERAND_T,
  OPERAND_RANDOM, // `constant` identifies the call
  OPERAND_STACK,
  OPERAND_FIELD,    // `constant` is the field's number, as it is for the next two
  OPERAND_FIELD_DX, // its derivative along x
  OPERAND_FIELD_DY
} operand_kind;

// Keeps a GPU thread's frame within the 1 KiB that the driver has already set aside.
enum { FORMULA_STACK = 24 };

typedef struct {
  opcode op;
  operand_kind operand;
  double constant;
} instruction;

// A run of instructions, or of regions. An empty formula is one that was not given.
typedef struct {
  int first, count;
} span;

// A region or a boundary segment: values that override those so far, where `where` holds.
typedef struct {
  span where, value[GIVEN_VALUES];
  side_kind kind;
} compiled_region;

typedef struct {
  const instruction *code;
  const compiled_region *regions;
  uint64_t seed;
} program;

typedef enum { BASE_NONE, BASE_SHOCK_TUBE, BASE_PLANES } base_kind;

// An initial state: regions over a base, averaged over samples x samples points in each cell.
typedef struct {
  base_kind base;
  shock_tube tube;
  program formulas;
  span regions;
  int samples;
  bool is_plain;          // it only sets the first four values, from formulas of x and y
  unsigned not_in_planes; // bit v stands for a point's value v, which the file did not give
  bool has_tube;          // it gives those
} initial_condition;

// Where a run stands before a step. Clocks form an array in device memory: a step reads its own
// and writes the next, so that many steps run with no word from the host.
typedef struct {
  double time;
  double speed;          // the greatest signal speed in the cells; infinite if one is not physical
  double inflow_speed;   // the same for the ghost cells that are no copies
  double source_speed;   // the same for the sources, by how stiff they are
  double repair_rounds;  // that the step to here has needed
  double repaired_cells; // of this rank alone
} step_clock;

// One for each cell, laid out as a plane's values are: whether a step left it unphysical.
typedef uint8_t cell_mark;

// What a wall stops beyond what its ghost cells would. These go on from a march's other flags.
enum { STOPS_GAS = 16, STOPS_ENERGY = 32, STOPS_SHEAR = 64 };

typedef struct {
  scheme_kind kind;
  flux_kind flux;
  limiter_kind limiter;
  double cfl, max_dt;
  double target; // the time that steps land on and do not pass
  double pause;  // no step starts at or after this time, but none is shortened for it
  program formulas;
  span segments[SIDE_COUNT];
  bool is_timed[SIDE_COUNT]; // its formulas use t
  // Where a side needs them: each conserved field's initial values along the grid's whole edge.
  const double *initial_edge[SIDE_COUNT];
  // Where ghost cells alone would not seal a wall: what each face along the subdomain's side stops.
  uint8_t *walls[SIDE_COUNT];

  span sources[STATE_SIZE];
  bool sources_read_state, sources_are_timed;
  void *source_planes[STATE_SIZE]; // NULL if there are no sources

  int stage;              // of physics/runge_kutta.h
  planes start;           // in a later stage: the planes that the step began from
  const cell_mark *marks; // in a round of physics/repair.h, and otherwise NULL
  int round;
} scheme;

// A quantity is a formula of x, y, t and the fields, which are taken from the conserved planes.
typedef struct {
  program formulas;
  double time;
  const step_clock *clock; // if not NULL, it gives the time; nothing is done if no step reached it
} evaluation;

// A quantity in one cell of a subdomain. With j < 0, the cell is another rank's and the value is 0.
typedef struct {
  span code;
  int i, j;
} cell_sample;

// A block of the whole grid, cut into equal bins that are no smaller than a cell.
typedef struct {
  block cells;
  int columns, rows;
  bool leaves_out_solid; // each cell then counts by its share of gas
} binning;

typedef enum { FOLD_SUM, FOLD_MIN, FOLD_MAX } fold_kind;

typedef struct {
  span code;
  fold_kind kind;
} quantity_fold;

// A field's exact cell means: those of a formula, or else a table with one for each column or row.
typedef struct {
  int field;
  span code;
  const double *table;
  int column_stride, row_stride; // in the table
  bool is_pointwise;             // the formula gives values at the centres, not means
} exact_field;

typedef struct {
  double l1, l2, linf;
  double cells; // of gas, that those are over
} norms;

typedef struct {
  double total[STATE_SIZE + MAX_CARRIED];
  double speed;
  double diffusive_speed; // the part of a signal speed that diffusion adds
  double cancellation;    // the greatest ratio of a cell's total energy to its internal energy
  int64_t first_bad;      // the first column that is not physical, or nx
} row_reduction;

#endif
