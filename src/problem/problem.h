// What is to be solved, as plain data: checked, with defaults filled in and formulas compiled.
#ifndef FLOWINIT_PROBLEM_PROBLEM_H
#define FLOWINIT_PROBLEM_PROBLEM_H

#include <stdbool.h>
#include <stddef.h>

#include "abi/context.h"
#include "base/report.h"

// A value with no default that was not given: UNSET, NaN, NULL, or a tile of zero width.
enum { UNSET = -1, MAX_BODIES = 64 };

#define LIST_OF(type)                                                                              \
  struct {                                                                                         \
    type *items;                                                                                   \
    int count;                                                                                     \
  }

typedef enum { PLANAR, AXISYMMETRIC } geometry_choice;
typedef enum { PRECISION_DOUBLE, PRECISION_SINGLE } precision_choice;

typedef struct {
  const char *text; // as the resolved config shows it
  span code;
  const char *expression; // without quotes; NULL for a plain number
} formula;

// A region, a boundary segment, or the exact solution.
typedef struct {
  formula where, value[GIVEN_VALUES];
  const char *gas;   // a pure one, or NULL
  int type;          // of a segment: a position among its words
  const char *place; // "file:line"
} region;

// A side of the shock tube. Once resolved, it gives only POINT_VALUES.
typedef struct {
  double value[GIVEN_VALUES];
  const char *gas;
} tube_side;

typedef struct {
  int kind; // of a side: a side_kind
  region *items;
  span compiled;        // the items, in the program
  bool is_plain_stream; // it was just "open", and its one segment holds the stream
} region_list;

// In each of these, `name` is its part of a file's or a column's name, and `key` its path in the
// config.

typedef struct {
  const char *name, *key;
  double gamma, gas_constant, prandtl, reference_temperature, sutherland_temperature;
  formula viscosity; // its fields are the inputs of the routine
} gas_settings;

typedef struct {
  const char *name, *key;
  double diffusivity;
} tracer_settings;

typedef struct {
  double (*items)[2];
  int count;
} point_list;

typedef LIST_OF(double) number_list;

typedef enum { WALL_SLIP, WALL_NO_SLIP } wall_choice;

typedef struct {
  const char *name, *key;
  formula where;
  point_list points; // once resolved, a file's too
  point_list line;
  const char *file;
  double scale, angle, at[2];
  point_list outline; // the points in their places, with no repeats
  int wall;           // a wall_choice
  double temperature;
} body_settings;

typedef struct {
  const char *name, *key;
  const char *near;         // once resolved, its box is in `range`
  double range[2][2], size; // NaN along an axis that it leaves out
  bool was_near;
} fine_settings;

typedef struct {
  tube_side given;
  double mach, angle, length, centre[2], reynolds;
  bool is_given;
  double state[POINT_VALUES], speed, direction[2]; // once resolved
} stream_settings;

static inline double dynamic_pressure(const stream_settings *s) {
  return 0.5 * s->state[0] * s->speed * s->speed;
}

typedef LIST_OF(stored_factor) factor_list;
typedef LIST_OF(timed_term) timed_term_list;
enum { PLACE_FACTORS, TIME_FACTORS, MOVING_FACTORS, FACTOR_KINDS };

// What terms.h makes of the sources, the viscosities and the sides.
typedef struct {
  routine *routines;
  double numbers[NEAR_NUMBERS];
  number_list stored_numbers;
  factor_list factors[FACTOR_KINDS];
  timed_term_list timed;
  int sourced, reacting, sources_read, plane_count; // these and the next are the model's
  bool sources_stiffen, has_viscosity_formula;
} compiled_terms;

typedef struct {
  struct {
    int64_t nx, ny; // as given; the mesh has the counts
    double x[2], y[2];
    LIST_OF(fine_settings) fine;
    double growth;
    const double *edges[2]; // of a stretched axis, from the centre
    bool lacks_margins[2];  // that would dwarf the domain, and that its config cannot need
    int geometry;           // a geometry_choice
  } grid;
  gas_settings gas; // unless there are `gases`
  LIST_OF(gas_settings) gases;
  LIST_OF(tracer_settings) tracers;
  LIST_OF(body_settings) bodies;
  bool is_under_way; // its bodies are a snapshot's, and are taken even if a part is too small
  formula gravity[2], sources[POINT_VALUES]; // of the conserved variables, and from FIRST_TRACER on
  stream_settings stream;
  struct {
    base_kind base;
    bool has_tube;        // as its base, or beneath its file; a stream is one with equal sides
    bool is_default;      // that tube is there only because the config gives no state
    unsigned not_in_file; // as initial_condition has it; known once the file has been checked
    tube_side sides[2];
    shock_tube tube;
    double angle;
    const char *file;
    region_list regions;
    int64_t samples, seed; // with no samples, cells that an edge crosses take shares
  } initial;
  struct {
    int64_t passes;
    int stencil_name, variables; // the former is UNSET if there are weights
    number_list weights;
    filter_stencil stencil;
  } filter;
  region_list boundary[SIDE_COUNT];
  struct {
    double end_time, max_seconds, max_dt, cfl;
    int64_t max_steps;
    int scheme, flux, limiter;
    bool is_steady, has_local_steps;
    double tolerance;
  } solver;
  region exact;
  int precision; // of the fields: a precision_choice

  mesh mesh; // of the domain
  gas_mixture mixture;
  const char *value_names[GIVEN_VALUES]; // a state's keys; NULL for a gas or tracer that it lacks
  const char *scalar_names[MAX_FIELDS - FLOW_FIELDS]; // of the fields after FLOW_FIELDS
  const char *scalar_totals[MAX_SCALARS];
  program program; // in host memory
  int code_length, region_count;
  compiled_terms terms;
} problem;

// Lists end in NULL.
extern const char *const field_names[], *const side_names[], *const precision_names[];
extern const field primitive_fields[STATE_SIZE];

int count_of_fields(const problem *);
const char *name_of_field(const problem *, int number);

bool uses_operand(const problem *, span code, operand_kind);

bool is_viscous(const problem *);
double fixed_viscosity(const problem *, int of_gas); // NaN for a formula
static inline bool has_sources(const problem *p) { return p->terms.sourced != 0; }
const char *name_of_source(const problem *, int conserved_variable);
presence gravity_of(const problem *);

// The cells beyond an open side: see axes.c.
int margin_of(const mesh *, side);
static inline bool has_margin(const problem *p, side which) {
  return margin_of(&p->mesh, which) > 0;
}
bool has_state_beyond(const problem *, side); // that its margin starts in

bool holds_end_of_margin(const problem *, side); // in the state that it starts in

// What a step finds at the side, or at the far end of its margin. The functions below go by that.
side_kind kind_at_end(const problem *, side);

// Whether ghost cells may not be enough for it, as boundary/shared_faces.h tells.
bool side_has_fluxes(const problem *, side);

// Whether the place of some segment, or of a jump in its values, depends on time.
bool has_moving_ends(const problem *, side);

// Whether the side, or a segment of it, is of this kind.
bool has_side_kind(const problem *, side, side_kind);

// Whether it draws the pressure along each body.
static inline bool draws_surfaces(const problem *p) { return p->solver.is_steady; }

// Whether no side lets gas through.
bool is_closed(const problem *);

// Whether its formulas use t.
bool is_timed_side(const problem *, side);
// Whether it, or a segment of it, holds the initial state.
bool holds_initial_state(const problem *, side);

// The points along each side of a cell at which kernels take the initial state.
static inline int samples_of(const problem *p) {
  return p->initial.samples > 1 ? (int)p->initial.samples : 1;
}

static inline any_real in_any_precision(double value) { return (any_real){(float)value, value}; }

static inline size_t value_size_of(const problem *p) {
  return p->precision == PRECISION_SINGLE ? sizeof(float) : sizeof(double);
}

static inline const gas_settings *settings_of_gas(const problem *p, int n) {
  return p->gases.count > 0 ? &p->gases.items[n] : &p->gas;
}

// Which values a region gives. Bit v of a mask stands for value v of GIVEN_VALUES.

enum {
  GIVES_DENSITY = 1,
  GIVES_VELOCITY = 2 | 4,
  GIVES_PRESSURE = 8,
  GIVES_TEMPERATURE = 1 << TEMPERATURE,
  GIVES_SHOCK = 1 << SHOCK_MACH | 1 << SHOCK_ANGLE
};

unsigned values_of(const compiled_region *);

int count_thermodynamic_values(unsigned mask);

// Whether two of the density, the pressure and the temperature are given.
bool is_whole_state(unsigned mask);

// Whether in every cell the initial regions replace, without reading the state, all the
// POINT_VALUES whose bits are set in `in_file`. Replacing both its density and its pressure counts
// as that: such regions were written to stand alone, and the velocities that they leave out are
// meant to be 0.
bool overwrites_file(const problem *, unsigned in_file);

#endif
