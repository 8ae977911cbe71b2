// Finding a steady flow. Functions that take a state are collective.
#ifndef FLOWINIT_SOLVER_STEADY_H
#define FLOWINIT_SOLVER_STEADY_H

#include "solver/stepper.h"
#include "solver/wall_loads.h"

static inline bool takes_local_steps(const flow_state *state) {
  return state->problem->solver.has_local_steps && !state->keeps_totals;
}

// gauges.c. The numbers by which a flow is judged: each body's loads, and unless those are all that
// is asked for, the fields' means at a lattice of places.
enum {
  LATTICE = 5,
  MOST_GAUGES = COEFFICIENTS * MAX_BODIES + LATTICE * LATTICE * (STATE_SIZE + MAX_SCALARS)
};

typedef struct {
  int count;
  double value[MOST_GAUGES];
  double size[MOST_GAUGES], noise[MOST_GAUGES]; // what a change is a share of; and its rounding
  double loads[MAX_BODIES][LOAD_PARTS];
} gauges;

bool read_gauges(flow_state *, gauges *, report *);

// A gauge's change, as a share of its size.
static inline double share_of_gauge(const gauges *g, int n, double change) {
  return change > g->noise[n] ? (change - g->noise[n]) / g->size[n] : 0;
}

// The body whose longest extent is least; and how many cells that extent spans.
int smallest_body(const flow_state *);
int cells_along_body(const flow_state *, int body);

// settling.c
typedef enum { SETTLING, SETTLED, OSCILLATING, DRIFTING, UNSTABLE } steady_verdict;

// Multigrid may come to rest where its corrections only undo the steps between them. So it pauses
// for the span that would end a run, and is dropped if the flow then moves.
typedef enum { NO_MULTIGRID, CORRECTING, CONFIRMING } multigrid_use;

enum { STEPS_BETWEEN_READINGS = 32, SPANS_IN_WINDOW = 4, MOST_SPANS = 120, MOST_COARSER_GRIDS = 6 };

typedef struct {
  double nx, ny, steps, is_settled;
  double forces[MAX_BODIES][2], coefficients[MAX_BODIES][COEFFICIENTS];
} grid_result;

// Fills in all but `is_settled`.
bool measure_grid(flow_state *, grid_result *, report *);

// How far a run has come. It is all doubles, so that a snapshot stores it as one array.
typedef struct {
  double first_step, first_span; // where it began, and the steps that its first span takes
  double spans;                  // that have ended
  double residuals[MOST_SPANS];  // as each one ended; NaN before a window was full
  double verdict;                // a steady_verdict
  double multigrid;              // a multigrid_use, for this span
  double is_confirmed;           // the last span had none
  double is_tested;              // by a disturbance
  struct {
    double low[MOST_GAUGES], high[MOST_GAUGES], first[MOST_GAUGES];
  } window[SPANS_IN_WINDOW];
  double grid_count;
  grid_result grids[MOST_COARSER_GRIDS];
} settling;

#define SETTLING_KEY "solver.steady"
enum { SETTLING_VALUES = sizeof(settling) / sizeof(double) };
_Static_assert(sizeof(settling) < 65000, "an HDF5 attribute must hold it");

// Forgets the readings so far.
void begin_settling(settling *, const flow_state *, bool has_multigrid);

// For a run that goes on, perhaps with another tolerance.
void judge_again(settling *, const problem *);

static inline int64_t steps_to_reading(const flow_state *state) {
  return STEPS_BETWEEN_READINGS - state->step % STEPS_BETWEEN_READINGS;
}

// For the next steps.
void limit_to_reading(const settling *, const flow_state *, horizon *);

// After any steps. If a reading is due, this takes it into `now`, and may reach a verdict. It
// gives up no sooner than after `patient_spans` with no multigrid.
bool judge_settling(settling *, flow_state *, int patient_spans, gauges *now, report *);

double latest_residual(const settling *);            // or NaN
double step_at_end_of(const settling *, int number); // of a span

// prolongation.c. Gives a state that has taken no step the flow of one on a coarser grid, with its
// margins. That one must have the whole of its grid.
bool take_coarser_flow(flow_state *, flow_state *coarse, report *);

// disturbance.c. Whether a settled flow stays so in real time, once it is disturbed. This spoils
// the state. Between steps it asks `goes_on`, and returns false if that does.
typedef struct {
  bool (*goes_on)(void *context);
  void *context;
} patience;

typedef enum { RETURNS, IN_DOUBT, DEPARTS } stability;

bool test_stability(flow_state *, stepper *, patience, stability *, report *);

#endif
