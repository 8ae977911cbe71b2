// A flow at one moment: its fields, and which of them are current. Nothing else may judge that.
//
// A function that returns bool is collective: every rank gets the same answer, and the same report.
// Between two such calls, a rank that has failed keeps making the same collective calls.
#ifndef FLOWINIT_STATE_H
#define FLOWINIT_STATE_H

#include "base/progress.h"
#include "edges.h"
#include "field_table.h"
#include "formulas/device_terms.h"
#include "geometry/geometry.h"
#include "halo.h"
#include "problem/compute_settings.h"
#include "problem/output_settings.h"
#include "reduction.h"
#include "storage.h"

// Which planes can be trusted. The others are derived when someone needs them.
typedef enum { ALL_CURRENT, CONSERVED_CURRENT, PRIMITIVES_CURRENT } validity;

// Whether the config tells the state, so that an exact solution can apply. Snapshots store these.
typedef enum {
  ORIGIN_CONFIG = 0,
  ORIGIN_EDITED = 1,      // its fields were set, or its sides changed on the way
  ORIGIN_OTHER_CONFIG = 2 // it was restarted from a run with another start
} state_origin;

// The conserved fields beyond the open sides of the whole grid, one after another.
typedef struct {
  mesh grid; // with the margins that are stepped
  unsigned axes;
  int fields;
  double *of[SIDE_COUNT]; // or NULL
} margin_values;

// For maps/.
typedef struct {
  const map_settings *settings;
  int count;
  uint64_t revision; // of the last state that they have taken in
} map_record;

typedef struct {
  const problem *problem;
  storage storage;
  device_terms terms;
  field_table table;
  compute_settings compute;
  const ranks *ranks;
  halo halo;
  body_geometry geometry;
  map_record maps;
  planes stage_planes;     // of the conserved fields, if the scheme has stages
  initial_edges edges;     // taken when a state that was filled, or set before any step, is checked
  bool keeps_totals;       // a steady run must, since some of its gas is closed in
  bool formulas_read_rows; // other than a cell's own, which may be another rank's

  // For others to read; only state.c writes them. A restore brings back all that describe the flow,
  // here and below: see note_returned().
  double time;
  int64_t step;
  uint64_t revision; // rises with every change. What is computed from the fields is keyed to it.
  state_origin origin;
  bool is_mostly_fast; // when that was last judged, as scheme/low_mach.h tells. Snapshots store it.
  double signal_speed; // the fastest, once the state is known to be physical; otherwise NaN
  double source_speed; // for the next step, as scheme/sources.h tells. Snapshots store it.

  // For state.c and margins/ alone.
  unsigned stepped_margins;   // bit a: those along axis a
  unsigned changed_edges;     // bit s: the margin of side s is to start anew
  margin_values held_margins; // those with a start of their own, until the first step
  validity validity;
  bool has_new_edges;
  reduction reduction;
  uint64_t reduced_revision;
  row_reduction *row_reductions; // on the device
} flow_state;

// The device must be open, and the patch chosen. Releasing closes the device too.
bool allocate_state(flow_state *, const problem *, report *);
void release_state(flow_state *);

// Waits for the device, and shares any rank's failure.
bool finish_and_agree(flow_state *, report *);

// Collective. Fills `rows` rows beyond each side that another rank lies at, in the first `count`
// conserved fields.
void exchange_rows(flow_state *, const planes *, int count, int rows);

// These tell the state what has been done to its planes.
void note_filled(flow_state *, double time, int64_t step, state_origin);
void note_changed(flow_state *, variable_set current);
void note_steps(flow_state *, int count, step_clock reached);
void note_corrected(flow_state *, double signal_speed); // the conserved ones, with their margins
void note_source_speed(flow_state *, double);
void note_returned(flow_state *, const flow_state *then); // they are as they were then
void start_margin_anew(flow_state *, side);               // when the state is next checked

// Bit s of `states_beyond` is set if side s has another state to start in.
void note_new_formulas(flow_state *, bool changes_flow, unsigned states_beyond);
void reset_clock(flow_state *); // of a flow whose time means nothing

// The planes as they stand after `count` steps more: each step swaps every field with its partner.
planes planes_after_steps(const flow_state *, int count);

// The plane that a filter sweep writes is that of a field which neither set of variables holds.
void *spare_plane(const flow_state *);
void trade_with_spare_plane(flow_state *, int which);

// Brings every plane up to date. This never affects a later result.
void derive_stale_fields(flow_state *);

// Brings just the conserved planes up to date.
const planes *conserved_planes(flow_state *);

// Copy fields' rows to and from packed doubles. Those that are written, by their numbers, are of
// one set of variables, and the rest of that set is kept.
void read_field(flow_state *, int which, double *values);
void write_fields(flow_state *, const double *const values[MAX_FIELDS]);

// Reduces each revision once, whether or not the state is physical.
bool reduce_state(flow_state *, reduction *, report *);

// Collective. Of the planes that a step which was not kept has written, with their margins.
reduction reduce_rejected_step(flow_state *, report *);

// Judges whether the flow is mostly fast, if that is due at this step.
bool judge_pace(flow_state *, report *);
void note_pace(flow_state *, bool is_mostly_fast);

// Refuses a state that is not physical, naming the cell.
bool check_physical(flow_state *, report *);
bool refuse_unphysical_cell(const storage *, int i, int j, report *); // its message

// cut_cell_list.c. A patch's part of the bodies' geometry, on its device.
// The pieces of split cells that its planes hold, and the rows that so many take.
int count_split_pieces(const context *, const body_geometry *);
int rows_for_pieces(const patch *, int count);

// Once the planes have their pitch. Does nothing without bodies.
void attach_cut_cells(storage *, const body_geometry *, report *);
void release_cut_cells(storage *);

// fractions.c. Setting the mass fractions, which must go together.
// Sets the fields that values[n] is not NULL for. Fractions that are not given follow from those
// that are, as in a region. Collective; if they are refused, nothing changes.
bool set_state(flow_state *, const double *const values[MAX_FIELDS], report *);

// placement.c. Where a flow will live: a device for each rank, with room for its patch.
// Collective. Opens the state's device and chooses its patch and fields, but allocates nothing.
// Refuses a grid or a tile that does not fit the device.
bool place_state(flow_state *, const problem *, const compute_settings *, const ranks *,
                 const progress *, report *);

// The same for ranks that will each hold whole grids.
bool place_whole_grid(flow_state *, const problem *, const compute_settings *, const ranks *,
                      const progress *, report *);

#endif
