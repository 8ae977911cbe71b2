// Draws values as a PNG that is fit for a paper. These functions may run on several threads at
// once.
#ifndef FLOWINIT_PLOT_PLOT_H
#define FLOWINIT_PLOT_PLOT_H

#include "base/files.h"
#include "geometry/plane.h"
#include "scale.h"
#include "state/field_table.h"

// The cells that a picture shows, in at most one bin for each pixel of its plot.
binning bins_of_picture(const picture_settings *, const problem *);

typedef struct {
  const picture_settings *settings;
  const problem *problem;
  const segment_list *outlines;
  const double *values; // one for each bin, bottom row first
  const double *exact;  // for a curve, the same of the exact solution; or NULL
  value_range range;    // of the data, which may be empty; the settings' range, if given, wins
  double time;
  field_parity parity; // of the quantity, for a mirror
} picture;

// A grid one cell high or wide gives a curve.
bool plot_picture(const picture *, const file_name *, report *);

// A quantity along a line, against time.
typedef struct {
  const char *quantity;
  const double *values; // a row of `points` for each of `frames`
  const double *times;  // of each row; they never fall, but may repeat or be unevenly spaced
  int points, frames;
  double length; // of the line
} xt_diagram;

// In colours, with distance across and time upward.
bool plot_xt_diagram(const xt_diagram *, const file_name *, report *);

typedef struct {
  const char *x_name, *y_name;
  const double (*points)[2]; // one that the scale cannot show leaves a gap
  int count;
  scale_choice scale; // of y
  double level;       // of a thin line across the plot; or NaN
  const char *level_name;
  bool is_scattered; // its points have no line
} graph;

// graph.c. Side by side.
bool plot_graphs(const graph *, int count, const file_name *, report *);

typedef struct {
  const char *quantity;
  const double *values; // each flow's bins in turn, bottom row first
  int count;
  tile bins;
  double aspect; // of the domain
} contact_sheet;

bool plot_sheet(const contact_sheet *, const file_name *, report *); // in sheet.c

#endif
