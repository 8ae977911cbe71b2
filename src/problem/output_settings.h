// What a simulation writes, where and when.
#ifndef FLOWINIT_PROBLEM_OUTPUT_SETTINGS_H
#define FLOWINIT_PROBLEM_OUTPUT_SETTINGS_H

#include <math.h>

#include "problem.h"

enum { MAX_SNAPSHOTS = 1000000, DEFAULT_FRAMES = 200 };
#define DEFAULT_DIRECTORY "out"

// The path of every output file starts with DIRECTORY/NAME.
typedef struct {
  const char *directory, *name;
} file_prefix;

// A field, a built-in, or a name from `derived`.
typedef struct {
  const char *name;
  span code;
  int field; // its number if it is a field, and otherwise -1
} quantity;

static inline bool is_flow_field(const quantity *q) {
  return q->field >= 0 && q->field < FLOW_FIELDS;
}

typedef LIST_OF(quantity) quantity_list;

typedef struct {
  double low, high;
} value_range;
#define EMPTY_RANGE ((value_range){INFINITY, -INFINITY})

typedef enum { SCALE_LINEAR, SCALE_LOG } scale_choice;
typedef enum { MAP_SEQUENTIAL, MAP_DIVERGING, MAP_SCHLIEREN, MAP_GRAY, MAP_HEAT } colour_map;

// In each of these, `name` is its part of a file's or a column's name, and `key` its path in the
// config.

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
  formula value[3]; // by reduction_kind; one of them is given
} history_settings;

typedef struct {
  const char *name, *key;
  formula value[MAP_KINDS]; // one of them is given
  map_kind kind;
  double from;
} map_settings;

typedef struct {
  bool is_given;
  quantity_list show;
  int64_t frames, coarsen;
} dataset_settings;

typedef struct {
  file_prefix prefix;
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
  LIST_OF(map_settings) maps;
  quantity first_map;
  dataset_settings dataset;
  span one_code;
  bool names_history; // even with no named column
  bool has_history;   // named, or brought by bodies
  int64_t history_every;
  span total_code[STATE_SIZE]; // each conserved Euler field as a quantity
} output_settings;

// A time that was worked out: 3 x 0.1 is taken as 0.3.
double as_meant(double time);

// Whether there are maps, and no output of a whole run reads any.
bool has_unsaved_maps(const problem *, const output_settings *);

// Whether its quantity's name says all that there is to say.
bool is_bare_image(const picture_settings *);
bool is_same_picture(const picture_settings *, const picture_settings *);

#endif
