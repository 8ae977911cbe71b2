// A run's settings: checked, with defaults filled in and formulas compiled.
#ifndef FLOWINIT_CONFIG_SETTINGS_H
#define FLOWINIT_CONFIG_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

#include "types.h"

// A value with no default that was not given: UNSET, NaN, NULL, or a tile of zero width.
enum { UNSET = -1, MAX_SNAPSHOTS = 1000000, MAX_BODIES = 64, DEFAULT_FRAMES = 200 };
#define DEFAULT_DIRECTORY "out"

typedef enum { BACKEND_AUTO, BACKEND_CUDA, BACKEND_CPU } backend_choice;
typedef enum { PLANAR, AXISYMMETRIC } geometry_choice;
typedef enum { PRECISION_DOUBLE, PRECISION_SINGLE } precision_choice;
typedef enum { CUDA_AWARE_MPI_AUTO, CUDA_AWARE_MPI_OFF } cuda_aware_mpi_choice;

typedef struct {
  const char *text; // as the resolved config shows it
  span code;
  const char *expression; // without quotes; NULL for a plain number
} formula;

// A constant, or a derived quantity.
typedef struct {
  const char *name;
  formula value;
} definition;

typedef struct {
  definition *items;
  int count;
} definition_list;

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
  span compiled; // the items, in the program
} region_list;

// A field, a built-in, or a name from `derived`.
typedef struct {
  const char *name;
  span code;
  int field; // its number if it is a field, and otherwise -1
} quantity;

static inline bool is_flow_field(const quantity *q) {
  return q->field >= 0 && q->field < FLOW_FIELDS;
}

typedef struct {
  quantity *items;
  int count;
} quantity_list;

typedef enum { SCALE_LINEAR, SCALE_LOG } scale_choice;
typedef enum { MAP_SEQUENTIAL, MAP_DIVERGING, MAP_SCHLIEREN, MAP_GRAY, MAP_HEAT } colour_map;

// In each of these, `name` is its part of a file's or a column's name, and `key` its path in the
// config.

typedef struct {
  const char *name, *key;
  double gamma, gas_constant, viscosity, prandtl, reference_temperature, sutherland_temperature;
} gas_settings;

typedef struct {
  const char *name, *key;
  double diffusivity;
} tracer_settings;

typedef struct {
  double (*items)[2];
  int count;
} point_list;

typedef struct {
  double *items;
  int count;
} number_list;

typedef enum { WALL_SLIP, WALL_NO_SLIP } wall_choice;

typedef struct {
  const char *name, *key;
  formula where;
  point_list points; // once resolved, a file's too
  const char *file;
  double scale, angle, at[2];
  point_list outline; // the points in their places, with no repeats
  int wall;           // a wall_choice
  double temperature;
} body_settings;

// An image, which is named for its quantity, or a movie.
typedef struct {
  const char *name, *key;
  quantity show;
  double range[2], window[4];
  int scale, colormap; // a scale_choice; a colour_map, or UNSET for the quantity's own
  int mirror;          // a side
  int64_t width;       // of the whole picture, in pixels
  int64_t frames;      // of a movie
} picture_settings;

typedef struct {
  const char *name, *key;
  double at[2];
  quantity_list show;
} probe_settings;

typedef struct {
  const char *name, *key;
  double from[2], to[2];
  quantity_list show;
  int64_t frames, points;
  int64_t given_points; // or UNSET, so that the points follow the grid
} line_settings;

// A column of the history.
typedef struct {
  const char *name, *key;
  formula value[3]; // by fold_kind; one of them is given
} history_settings;

#define LIST_OF(type)                                                                              \
  struct {                                                                                         \
    type *items;                                                                                   \
    int count;                                                                                     \
  }

typedef struct {
  const char *name;
  definition_list constants, derived;
  struct {
    int64_t nx, ny;
    double x[2], y[2];
    int geometry; // a geometry_choice
  } grid;
  gas_settings gas; // unless there are `gases`
  LIST_OF(gas_settings) gases;
  LIST_OF(tracer_settings) tracers;
  LIST_OF(body_settings) bodies;
  formula gravity[2], sources[STATE_SIZE];
  struct {
    base_kind base;
    bool has_tube;        // as its base, or beneath its file
    bool is_default;      // that tube is there only because the config gives no state
    unsigned not_in_file; // as initial_condition has it; known once the file has been checked
    tube_side sides[2];
    shock_tube tube;
    double angle;
    const char *file;
    region_list regions;
    int64_t samples, seed;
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
  } solver;
  region exact;
  struct {
    const char *directory;
    int64_t keep; // earlier runs; UNSET keeps them all
    double interval;
    int64_t compression;
    bool snapshots;
    int precision;       // of snapshots: a precision_choice, which is the run's unless given
    int given_precision; // or UNSET
    quantity_list fields;
    LIST_OF(picture_settings) images, movies;
    LIST_OF(probe_settings) probes;
    LIST_OF(line_settings) lines;
    LIST_OF(history_settings) history;
    span one_code;
    bool names_history; // even with no named column
    bool has_history;   // named, or brought by bodies
    int64_t history_every;
    span total_code[STATE_SIZE]; // each conserved Euler field as a quantity
  } output;
  struct {
    int backend, precision, cuda_aware_mpi;
    int64_t device, threads;
    tile init_tile, filter_tile, blocked_filter_tile, step_tile;
  } compute;

  bool is_resolved; // read_config() succeeded
  mesh mesh;
  gas_mixture mixture;
  const char *value_names[GIVEN_VALUES]; // a state's keys; NULL for a gas or tracer that it lacks
  const char *carried_names[MAX_FIELDS - FLOW_FIELDS]; // of the fields after FLOW_FIELDS
  const char *carried_totals[MAX_CARRIED];
  program program; // in host memory
  int code_length, region_count;
  struct allocation *pool; // owns all that the pointers above lead to
} config;

// Lists end in NULL.
extern const char *const field_names[], *const side_names[], *const precision_names[];
extern const field primitive_fields[STATE_SIZE];

int count_of_fields(const config *);
const char *name_of_field(const config *, int number);

// Of the code of the config's formulas.
bool uses_operand(const config *, span code, operand_kind);

int index_of_definition(const definition_list *, const char *name); // or UNSET

// Whether its quantity's name says all that there is to say.
bool is_bare_image(const picture_settings *);

bool is_viscous(const config *);
bool has_sources(const config *);
presence gravity_of(const config *);

// Whether the side, or a segment of it, is of this kind.
bool has_side_kind(const config *, side, side_kind);

// Whether its formulas use t.
bool is_timed_side(const config *, side);
// Whether it, or a segment of it, holds the initial state.
bool holds_initial_state(const config *, side);

bool is_same_picture(const picture_settings *, const picture_settings *);

static inline size_t value_size_of(const config *c) {
  return c->compute.precision == PRECISION_SINGLE ? sizeof(float) : sizeof(double);
}

static inline const gas_settings *settings_of_gas(const config *c, int n) {
  return c->gases.count > 0 ? &c->gases.items[n] : &c->gas;
}

#endif
