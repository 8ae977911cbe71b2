// Compiled formulas, and the regions and initial states that are made of them.
#ifndef FLOWINIT_ABI_FORMULAS_H
#define FLOWINIT_ABI_FORMULAS_H

#include "abi/types.h"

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
  OP_LOG,
  // Only routines have these.
  OP_RECIPROCAL, // of a number that is neither zero nor near the ends of the range
  OP_RAISE       // the greater; a NaN counts only as the first operand
} opcode;

typedef enum {
  OPERAND_CONSTANT,
  OPERAND_X,
  OPERAND_Y,
  OPERAND_T,
  OPERAND_RANDOM, // `constant` identifies the call
  OPERAND_NOISE,  // likewise
  OPERAND_STACK,
  OPERAND_FIELD,    // `constant` is the field's number, as it is for the next two
  OPERAND_FIELD_DX, // its derivative along x
  OPERAND_FIELD_DY,
  OPERAND_MAP // `constant` is its number
} operand_kind;

// Keeps a GPU thread's frame within the 1 KiB that the driver has already set aside.
enum { FORMULA_STACK = 24 };

typedef struct {
  opcode op;
  operand_kind operand;
  double constant;
} instruction;

// A region or a boundary segment: values that override those so far, where `where` holds.
typedef struct {
  span where, value[GIVEN_VALUES];
  side_kind kind;
} compiled_region;

// One call of noise(). Its complex c_mn follow it, for m from 0 and then n from -most[1], and after
// those the next call.
typedef struct {
  double call;
  double corner[2], turn[2]; // of the domain; and 2 pi over its length
  double most[2];            // periods
  double height;             // the sum of the amplitudes
  double slope[2];           // the root mean square of each derivative
} noise_field;

typedef struct {
  const instruction *code;
  const compiled_region *regions;
  uint64_t seed;
  const noise_field *noises;
  size_t noise_bytes;
} program;

typedef enum { BASE_NONE, BASE_SHOCK_TUBE, BASE_PLANES } base_kind;

// An initial state: regions over a base, averaged over samples x samples points in each cell.
typedef struct {
  base_kind base;
  shock_tube tube;
  span regions;
  int samples;
  bool is_plain;          // it only sets the first four values, from formulas of x and y
  unsigned not_in_planes; // bit v stands for a point's value v, which the file did not give
  bool has_tube;          // it gives those
} initial_condition;

// Cell (i, j) of the whole grid, which holds several states by their shares. Its gases may differ
// in temperature, so their fractions do not give its 1 / (gamma - 1).
typedef struct {
  int i, j, rank;   // the last of its piece
  bool shares_flow; // or else only its tracers
  double state[POINT_VALUES], energy_per_pressure;
} crossed_cell;

// A formula's mean over the gas of cell (i, j) of the whole grid.
typedef struct {
  int i, j;
  double value;
  int rank; // of its piece
} cell_mean;

// When quantities are evaluated. A quantity is a formula of x, y, t and the fields, which are taken
// from the conserved planes.
typedef struct {
  double time;
  const step_clock *clock; // if not NULL, it gives the time; nothing is done if no step reached it
} evaluation;

// A quantity in one cell of a patch. With j < 0, the cell is another rank's and the value is 0.
typedef struct {
  span code;
  int i, j, rank; // the last of its piece
} cell_sample;

// A block of the whole grid, cut into equal bins that are no smaller than a cell. Along an axis
// that has a `range`, they divide that instead, and may be of any size.
typedef struct {
  block cells;
  int columns, rows;
  double range[2][2];    // from the domain's centre; or 0 to 0
  bool leaves_out_solid; // each cell then counts by its share of gas
} binning;

typedef enum { TIME_INTEGRAL, TIME_MIN, TIME_MAX, TIME_MEAN, MAP_KINDS } map_kind;
enum { MAX_MAPS = 16 };

typedef enum { REDUCE_SUM, REDUCE_MIN, REDUCE_MAX } reduction_kind;

typedef struct {
  span code;
  reduction_kind kind;
} quantity_reduction;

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

#endif
