// What every kernel is given, in four parts by how often they change.
#ifndef FLOWINIT_ABI_CONTEXT_H
#define FLOWINIT_ABI_CONTEXT_H

#include "abi/cut_cell.h"
#include "abi/routines.h"

// Which terms the equations have. See TERMS in math/inline.h.
#define MODEL_TERMS(MEMBER)                                                                        \
  MEMBER(int, gases)   /* 0 for one gas, which needs no scalars */                                 \
  MEMBER(int, scalars) /* those, and then the tracers */                                           \
  MEMBER(presence, gravity)                                                                        \
  MEMBER(presence, viscosity)                                                                      \
  MEMBER(bool, has_viscosity_formula)                                                              \
  MEMBER(bool, tracers_diffuse)                                                                    \
  MEMBER(bool, has_bodies)                                                                         \
  MEMBER(bool, is_axisymmetric)                                                                    \
  MEMBER(int, uneven)           /* bit a: axis a has a table of cells */                           \
  MEMBER(int, sourced)          /* bit v: conserved variable v has a source */                     \
  MEMBER(int, reacting)         /* bit k: the source of scalar k reads a tracer */                 \
  MEMBER(int, sources_read)     /* bit v: the update's take conserved variable v */                \
  MEMBER(bool, sources_stiffen) /* so fast that the update must measure them too */                \
  MEMBER(int, factor_planes)                                                                       \
  MEMBER(bool, has_walls)       /* among the sides */                                              \
  MEMBER(bool, has_side_states) /* some side does more than copy cells */                          \
  MEMBER(bool, has_side_fluxes) /* some side finds fluxes of its own */

// How they are solved. The march alone is compiled for these too.
#define MODEL_METHOD(MEMBER)                                                                       \
  MEMBER(scheme_kind, scheme)                                                                      \
  MEMBER(flux_kind, flux)                                                                          \
  MEMBER(limiter_kind, limiter)                                                                    \
  MEMBER(bool, has_local_steps) /* as march/local_steps.h tells */                                 \
  MEMBER(bool, keeps_eddies)    /* as scheme/low_mach.h tells */

#define DECLARE_MEMBER(type, name) type name;

// The structure of a problem. It holds no number, so that changing one compiles nothing.
typedef struct {
  bool is_single;
  MODEL_TERMS(DECLARE_MEMBER)
  MODEL_METHOD(DECLARE_MEMBER)
} model;

// The coefficients of gas/transport.h. Temperatures are times the first gas's gas constant.
typedef struct {
  double viscosities[MAX_GASES], conduction_per_viscosity[MAX_GASES];
  double energy_per_pressure[MAX_GASES]; // 1 / (gamma - 1)
  double diffusivity[MAX_SCALARS];
  double stiffness;                         // the signal speed that a diffusivity of 1 adds
  double speed_times_density, tracer_speed; // what a uniform viscosity adds; and the tracers
} transport_laws;

// The numbers of a problem.
typedef struct {
  gas_mixture mixture;
  any_real gamma, root_gamma, gamma_less_one, energy_per_pressure; // of the first gas
  any_real molar_mass[MAX_GASES], moles_per_mass[MAX_GASES];       // over the first gas's
  transport_laws transport;
  double half_cell_gravity[2]; // a uniform gravity, times half the least cell size along it
  double cfl, max_dt;

  program formulas;
  const routine *routines;                       // one of each kind, in the host's memory
  double numbers[NEAR_NUMBERS], *stored_numbers; // that they take
  span segments[SIDE_COUNT];
  bool is_timed[SIDE_COUNT];        // the side's formulas use t
  bool has_fluxes[SIDE_COUNT];      // some of its faces may: see boundary/shared_faces.h
  bool has_moving_ends[SIDE_COUNT]; // some `where` uses t
} parameters;

// The rows of the grid that one rank owns, and their memory. Row 0 of a plane is the grid's
// `first_row`. A step's grid takes in the margins, and any other kernel's is the domain alone.
typedef struct {
  mesh grid;
  int first_row, rows;
  int hidden[SIDE_COUNT]; // the cells of margins that the planes hold beyond these
  ptrdiff_t origin;       // the offset of cell (0, 0), since a plane's address is the domain's
  side_kind sides[SIDE_COUNT];
  bool wraps_in_y;     // the whole grid does
  int ghost_depth;     // the cells beyond each side that the scheme reads
  double inner_radius; // the bottom side's distance from the axis, over dy
  double spacing;      // the least cell size among the directions wider than one cell
  double per_spacing;
  double weight_x, weight_y;  // spacing/dx and spacing/dy; 0 along a direction one cell wide
  any_real quarter_aspect[2]; // of dx/dy and dy/dx; 0 if either direction is one cell wide
  any_real weights[2];        // weight_x and weight_y
  block inland;               // the cells that may count as slow: see scheme/low_mach.h
  cut_cell_list bodies;

  int halo_rows;  // that a plane has beyond each end
  int piece_rows; // that it has above those, for the pieces of split cells
  size_t pitch;   // bytes from a row to the next, the same in every plane
  planes start;   // that a step began from
  planes results; // where a stage of it writes the conserved fields
  planes planes;  // that a kernel reads
  // The routines' planes, one after another. Each has a double for every value of a field's plane.
  double *factor_planes;
  ptrdiff_t factor_plane_size;
  void *half_cell_gravity[2]; // as in `parameters`, for a gravity that varies
  double *maps;               // one after another, each with the domain's cells, packed
  // Where a side needs them: each conserved field's initial values along the grid's whole edge.
  const double *initial_edge[SIDE_COUNT];
  // Where ghost cells alone would not seal a wall: what each face along the side stops.
  bool is_sealed[SIDE_COUNT];
  uint8_t *walls[SIDE_COUNT];
  // For each face of a side that has fluxes: its parts, unless they move, and a shared_face.
  const face_parts *parts[SIDE_COUNT];
  void *shared_faces[SIDE_COUNT];
  side_knots knots[SIDE_COUNT];
  double *stored_states[SIDE_COUNT]; // or NULL: see boundary/stored_states.h

  step_clock *clock; // before the step; the next one is written
  double target;     // the time that steps land on and do not pass
  double pause;      // no step starts at or after this time, but none is shortened for it
} patch;

// The place within a step.
typedef struct {
  int stage;          // of scheme/runge_kutta.h
  bool is_correction; // the step is being taken again, as scheme/flux_correction.h tells
  int pass;           // of that
  cell_mark *marks;
  bool is_trial; // no step follows: the sides are checked, and the cells hold the initial state
} substep;

typedef struct {
  model model;
  parameters parameters;
  patch patch;
  substep substep;
} context;

// The arguments of a kernel that needs only its context.
typedef struct {
  char unused;
} no_arguments;

#endif
