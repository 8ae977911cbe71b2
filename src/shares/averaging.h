// A formula's mean over the gas of a cell, and a search of the grid for the cells that need it.
#ifndef FLOWINIT_AVERAGING_H
#define FLOWINIT_AVERAGING_H

#include "formula/bends.h"
#include "gas_parts.h"

#define TOLERANCE 1e-3 // of a cell's size, or of the mean size if that is more
#define RESOLVED 0.05  // of the formula's height, for a difference that may cancel
enum { SAMPLES = 1024 };

typedef LIST_OF(cell_mean) mean_list;

// averaging.c

// Where a formula holds, as a condition.
typedef struct {
  box_value (*bound)(const void *owner, formula_box);
  const void *owner;
} extent;

typedef struct {
  gas_cell gas;
  span code;
  extent within;     // beyond which it is 0; or none, for a source's factor
  double background; // which a clipped charge stands on, or 0
  edge_bits bits;
  double negligible; // as a change within the cell
  double ample;      // a mean that would give the whole integral, if all that are taken had it
  int most_work;
  double highest; // of the sizes that were sampled in it
} averaging;

typedef struct {
  cell_mean mean;
  double centre;
  bool is_crossed, is_settled;
  uint64_t branch; // of its piece, if it is not
} candidate;

box_value bound_in(const averaging *a, formula_box box);

// A faint charge must be right as well as the gas that it is added to.
bounds size_in(const averaging *a, bounds range);

double size_at(const averaging *a, double value);
formula_box box_at(const averaging *a, const double place[2]);
branching look_at_formula(void *owner, formula_box box);
variation variation_in(const averaging *a, formula_box box, double wide, double high);
double value_in_cell(const averaging *a, const double place[2]);
int by_value(const void *first, const void *second);
bool is_solid_at(const averaging *a, int i, int j);

// Over the piece that has the rank of `gas`.
candidate take_mean(averaging *a, int i, int j);

// search.c

// Some or all of a piece.
typedef struct {
  uint64_t branch;
  double total, net; // the integral of its size, and the sum of its uncrossed cells' differences
} tally;

typedef struct {
  averaging own;
  block all;            // one row or column stands for the rest, if they are alike
  double level;         // at most the formula's mean size
  double total, height; // at most the integral of its size, in cells, and its greatest mean
  LIST_OF(candidate) found;
  LIST_OF(tally) tallies;
} search;

double cells_of(block cells);
double volume_of(const search *s, cell_mean c);

// At a place in a block, from 0 to 1 along each side. This moves the search to that cell.
double value_in_block(search *s, block cells, double across, double up);

// At points of a sequence that no pattern of the grid lines up with. For a region each comes with
// its mirror images, so that two regions that mirror each other are judged alike.
double sample_of(search *s, int n);

// A few samples may have hit a peak that is far narrower than what they stand for.
double sampled_level(search *s);

// What the cell with the highest bound adds to the mean size. It tells where a spot's tail ends.
double level_of_peak(search *s);

// The most that a whole cell's mean differs from its centre's value, where no edge crosses.
double difference_in(const search *s, block cells, variation v);

// Whether bounds alone show that the differences cancel, but for a little at the sides and walls.
// That spares a formula of short waves a visit to every cell.
bool is_resolved(const search *s, block cells, double size);

void add_candidate(search *s, int i, int j);

// All but the cut cells.
void add_candidates(search *s, block cells);

void add_cut_cells(search *s);

// That the mean of each of so many cells may take.
int work_for_each(int cells);
void take_means(search *s, int threads);

// narrow_pieces.c

// Edges divide a formula's extent into *pieces*. If the cells that they cross take their means, the
// others' centres leave a *narrow* piece's integral wrong by more than about 0.4%. This sets the
// list to the uncrossed cells of such pieces that need their means too, in the whole grid and in no
// order. Returns false for lack of memory.
bool find_narrow_cells(const problem *, const body_geometry *, span code, extent, int threads,
                       mean_list *);

#endif
