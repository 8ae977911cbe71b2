#include "keys.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "diagnostics.h"
#include "problem/stencils.h"
#include "syntax/spelling.h"

// clang-format off
#define AT(member) offsetof(config, member)
#define WORDS(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define MEMBERS(...) .members = (const key[]){__VA_ARGS__, {0}}
#define BETWEEN(low, high) .least = (low), .most = (high)
#define ABOVE(low, high) BETWEEN(low, high), .above_least = true
#define ANY BETWEEN(-INFINITY, INFINITY)
#define LARGEST_WHOLE 9007199254740991.0 // a double holds every whole number up to this

// The keys of a state. VALUE makes one from its name, its place among GIVEN_VALUES, and the rest.
#define SCALAR_KEYS(VALUE, name, first, help, ...)                                                \
  VALUE(name, first, help, .named_value = (first), __VA_ARGS__),                                   \
  VALUE(name, (first) + 1, NULL, .named_value = (first) + 1, __VA_ARGS__),                         \
  VALUE(name, (first) + 2, NULL, .named_value = (first) + 2, __VA_ARGS__),                         \
  VALUE(name, (first) + 3, NULL, .named_value = (first) + 3, __VA_ARGS__)
#define STATE_KEYS(VALUE, type, density, velocity, pressure, unset, angle)                         \
  VALUE("density", 0, "Density.", .otherwise = (density), ABOVE(0, INFINITY)),                     \
  VALUE("velocity_x", 1, "Velocity along x.", .otherwise = (velocity), ANY),                       \
  VALUE("velocity_y", 2, "Velocity along y.", .otherwise = (velocity), ANY),                       \
  VALUE("pressure", 3, "Pressure.", .otherwise = (pressure), ABOVE(0, INFINITY)),                  \
  VALUE("temperature", TEMPERATURE, "Alone, it keeps the pressure.",  \
        .otherwise = "none", ABOVE(0, INFINITY)),                  \
  {"gas", KEY_TEXT, offsetof(type, gas), "One of the gases, pure.", .otherwise = (unset)},         \
  SCALAR_KEYS(VALUE, "fraction_GAS", FIRST_FRACTION, "That gas's share of the mass.",             \
               .otherwise = (unset), BETWEEN(0, 1)),                                               \
  SCALAR_KEYS(VALUE, "TRACER", FIRST_TRACER, "That tracer, per unit mass.",                       \
               .otherwise = (velocity), ANY),                                                      \
  VALUE("shock_mach", SHOCK_MACH, "The state behind such a shock; applied last.",   \
        .otherwise = "no shock", BETWEEN(1, INFINITY)),                                            \
  VALUE("shock_angle", SHOCK_ANGLE, "The shock's direction, in degrees from x.",     \
        .otherwise = (angle), ANY)
_Static_assert(MAX_GASES == 4 && MAX_TRACERS == 4, "SCALAR_KEYS makes four");

#define TUBE_VALUE(name, v, ...) {name, KEY_REAL, offsetof(tube_side, value[v]), __VA_ARGS__}
#define REGION_VALUE(name, v, ...) {name, KEY_FORMULA, offsetof(region, value[v]), __VA_ARGS__, .reads_state = true}
#define TIMED_VALUE(name, v, ...) {name, KEY_FORMULA, offsetof(region, value[v]), __VA_ARGS__, .timed = true}
#define TUBE_STATE(density, pressure)                                                              \
  MEMBERS(STATE_KEYS(TUBE_VALUE, tube_side, density, "0", pressure, "the first gas", "toward the other side"))
#define REGION_STATE(VALUE, unset) STATE_KEYS(VALUE, region, unset, unset, unset, unset, "0")
#define WHERE(help, unset, ...) {"where", KEY_FORMULA, offsetof(region, where), help, .otherwise = (unset), __VA_ARGS__}
#define EXACT(name, v, help) TIMED_VALUE(name, v, help, .otherwise = "no error is reported")

#define GAS(member) offsetof(gas_settings, member)
#define GAS_KEYS(gamma_default, constant_default)                                                  \
  {"gamma", KEY_REAL, GAS(gamma), "The ratio of specific heats.", gamma_default, ABOVE(1, 100)},   \
  {"gas_constant", KEY_REAL, GAS(gas_constant), "Pressure over density and temperature.",          \
   constant_default, ABOVE(0, INFINITY)},                                                          \
  {"viscosity", KEY_FORMULA, GAS(viscosity), "Dynamic; by Sutherland's law, at the reference temperature.", \
   "0", BETWEEN(0, INFINITY), .reads_gas = true},                                                                 \
  {"prandtl", KEY_REAL, GAS(prandtl), "Viscosity x cp / conductivity.", "0.72", ABOVE(0, INFINITY)}, \
  {"reference_temperature", KEY_REAL, GAS(reference_temperature), "Of Sutherland's law.",          \
   .otherwise = "none: the viscosity is constant", ABOVE(0, INFINITY)},                            \
  {"sutherland_temperature", KEY_REAL, GAS(sutherland_temperature), "That law's constant; 110.4 K for air.", \
   .otherwise = "none", BETWEEN(0, INFINITY)}
#define IF_KNOWN .otherwise = "in SI units, for air, nitrogen, oxygen, helium, argon, hydrogen, carbon_dioxide and sf6"
static const key named_gas_keys[] = {GAS_KEYS(IF_KNOWN, IF_KNOWN), {0}};
static const key tracer_keys[] = {
  {"diffusivity", KEY_REAL, offsetof(tracer_settings, diffusivity), "In length squared per time.", "0",
   BETWEEN(0, INFINITY)},
  {0}};

#define FINE(member) offsetof(fine_settings, member)
static const key fine_keys[] = {
  {"x", KEY_RANGE, FINE(range[0]), "Columns in this range are no wider than size.", .otherwise = "none", ANY, .is_open = true},
  {"y", KEY_RANGE, FINE(range[1]), "Rows in this range are no higher than size.", .otherwise = "none", ANY, .is_open = true},
  {"near", KEY_TEXT, FINE(near), "In place of x and y: the box round this body, and four cells more.", .otherwise = "none"},
  {"size", KEY_REAL, FINE(size), "Of those cells.", ABOVE(0, INFINITY)},
  {0}};

#define BODY(member) offsetof(body_settings, member)
static const key body_keys[] = {
  {"where", KEY_FORMULA, BODY(where), "True inside the body.", .otherwise = "none; give where, points, file or line"},
  {"points", KEY_POINTS, BODY(points), "A polygon's corners, in either direction.", .otherwise = "none", ANY},
  {"file", KEY_TEXT, BODY(file), "Those points, as x and y on each line; relative to the config.", .otherwise = "none"},
  {"line", KEY_POINTS, BODY(line), "A plate of no thickness, through these points.", .otherwise = "none", ANY, .is_open = true},
  {"scale", KEY_REAL, BODY(scale), "Multiplies the points.", .otherwise = "1", ABOVE(0, INFINITY)},
  {"angle", KEY_REAL, BODY(angle), "Then turns them anticlockwise about the origin, in degrees.", .otherwise = "0", ANY},
  {"at", KEY_POINT, BODY(at), "Then moves their origin here.", .otherwise = "[0, 0]", ANY},
  {"wall", KEY_WORD, BODY(wall), "Whether the gas slides along it.",
   .otherwise = "no_slip in a viscous gas, and otherwise slip", WORDS("slip", "no_slip")},
  {"temperature", KEY_REAL, BODY(temperature), "Of its wall, in a viscous gas.", .otherwise = "none: it is adiabatic",
   ABOVE(0, INFINITY)},
  {0}};

#define STREAM(member) offsetof(stream_settings, member)
_Static_assert(STREAM(given) == 0, "the keys of its state are placed as a tube's");

#define GRAVITY(name, axis, help) {name, KEY_FORMULA, AT(problem.gravity[axis]), help, .otherwise = "0"}
#define SOURCE_VALUE(name, v, ...)                                                                 \
  {name, KEY_FORMULA, AT(problem.sources[v]), __VA_ARGS__, .timed = true, .reads_state = true}
#define SOURCE(name, v) SOURCE_VALUE(name, v, "Added per volume and time.", .otherwise = "0")

static const key segment_keys[] = {
  {"type", KEY_WORD, offsetof(region, type), "An inlet takes a velocity and a temperature, an outlet a pressure, a reservoir a state at rest, open may take a state, and no_slip a velocity along the side and a temperature.",
   .otherwise = "a state", WORDS("outflow", "wall", "initial", "open", "outlet", "reservoir", "no_slip", "inlet")},
  WHERE("The part of the side that it covers.", "the whole side", .timed = true),
  REGION_STATE(TIMED_VALUE, "that of the earlier segments"),
  {0}};

#define SIDE(name, which, help)                                                                    \
  {name, KEY_SIDE, AT(problem.boundary[which]), help, "open",                                             \
   WORDS("outflow", "wall", "periodic", "initial", "open", "no_slip"), .members = segment_keys}
#define TILE(name, member, help) {name, KEY_TILE, AT(compute.member), help, .otherwise = "tuned"}

#define NAMED(name, member, help, keys)                                                            \
  {name, KEY_NAMED, AT(member),        help, .otherwise = "none",                                  \
   .item_size = sizeof *((config *)0)->member.items,                                               \
   MEMBERS({ANY_NAME, KEY_GROUP, .members = (keys)})}
#define FRAMES(type)                                                                               \
  {"frames", KEY_INTEGER, offsetof(type, frames), "Evenly spaced from 0 to solver.end_time.",      \
   .otherwise = "200", BETWEEN(2, MAX_SNAPSHOTS)}

#define PICTURE(member) offsetof(picture_settings, member)
#define PICTURE_KEYS(shown)                                                                        \
  {"show", KEY_QUANTITY, PICTURE(show), "What is drawn.", shown},                                  \
  {"range", KEY_RANGE, PICTURE(range), "The values at the ends of the colour bar.",                \
   .otherwise = "that of the values", ANY},                                                        \
  {"scale", KEY_WORD, PICTURE(scale), "Of the colour bar.", "linear", WORDS("linear", "log")},     \
  {"colormap", KEY_WORD, PICTURE(colormap), "The colours.", .otherwise = "the quantity's own",     \
   WORDS("sequential", "diverging", "schlieren", "gray", "heat")},                                 \
  {"width", KEY_INTEGER, PICTURE(width), "Of the whole picture, in pixels.",                       \
   .otherwise = "to suit the grid", BETWEEN(200, 8192)},                                           \
  {"window", KEY_WINDOW, PICTURE(window), "The part of the domain that is drawn.",                 \
   .otherwise = "all of it", ANY},                                                                 \
  {"mirror", KEY_WORD, PICTURE(mirror), "Adds the reflection in this side.", .otherwise = "none",  \
   .words = side_names}

static const key image_keys[] = {PICTURE_KEYS(NULL), {0}};
static const key movie_keys[] = {PICTURE_KEYS("density"), FRAMES(picture_settings), {0}};

static const key probe_keys[] = {
  {"at", KEY_POINT, offsetof(probe_settings, at), "A point in the domain, or on its edge.", ANY},
  {"show", KEY_QUANTITIES, offsetof(probe_settings, show), .help = "A column for each."},
  {0}};

static const key line_keys[] = {
  {"from", KEY_POINT, offsetof(line_settings, from), "The first point, in the domain or on its edge.", ANY},
  {"to", KEY_POINT, offsetof(line_settings, to), "The last point.", ANY},
  {"show", KEY_QUANTITIES, offsetof(line_settings, show), .help = "A table and a diagram for each."},
  FRAMES(line_settings),
  {"points", KEY_INTEGER, offsetof(line_settings, given_points), "Evenly spaced from end to end.",
   .otherwise = "one a cell", BETWEEN(2, MAX_LINE_VALUES)},
  {0}};

#define COLUMN(name, kind, help)                                                                   \
  {name, KEY_FORMULA, offsetof(history_settings, value[kind]), help,                               \
   .otherwise = "none; give one of the three", .timed = true, .reads_flow = true}
static const key history_keys[] = {
  COLUMN("integral", REDUCE_SUM, "The formula's integral over the domain."),
  COLUMN("min", REDUCE_MIN, "Its least value in any cell."),
  COLUMN("max", REDUCE_MAX, "Its greatest value in any cell."),
  {0}};

#define OVER_TIME(name, kind, help)                                                                \
  {name, KEY_FORMULA, offsetof(map_settings, value[kind]), help,                                   \
   .otherwise = "none; give one of the four", .timed = true, .reads_flow = true}
static const key map_keys[] = {
  OVER_TIME("max", TIME_MAX, "The formula's greatest value so far."),
  OVER_TIME("min", TIME_MIN, "Its least."),
  OVER_TIME("integral", TIME_INTEGRAL, "Its integral over time."),
  OVER_TIME("mean", TIME_MEAN, "Its mean over time."),
  {"from", KEY_REAL, offsetof(map_settings, from), "The time at which it starts.", "0", BETWEEN(0, INFINITY)},
  {0}};

#define DATASET(member) offsetof(dataset_settings, member)
static const key dataset_keys[] = {
  {"show", KEY_QUANTITIES, DATASET(show), "An array of NAME_dataset.h5 for each.",
   .otherwise = "density, velocity_x, velocity_y, pressure, and any fractions and tracers"},
  {"frames", KEY_INTEGER, DATASET(frames), "At even times from 0 to solver.end_time; a single one is the last state.",
   .otherwise = "21, or 1 with no end time", BETWEEN(1, MAX_SNAPSHOTS)},
  {"coarsen", KEY_INTEGER, DATASET(coarsen), "Each value is the mean of so many cells each way.", "1", BETWEEN(1, 1e8)},
  {0}};

const key config_keys[] = {
  {"name", KEY_TEXT, AT(output.prefix.name), "Starts the name of every output file.",
   .otherwise = "the first config's base name"},
  {"constants", KEY_DEFINITIONS, AT(constants), "Names for use in formulas.", .otherwise = "none"},
  {"ensemble", KEY_GROUP, AT(ensemble), MEMBERS(
    {"members", KEY_INTEGER, offsetof(ensemble_settings, members), "For each combination of the lists.", "1", BETWEEN(1, MOST_MEMBERS)},
    {"constants", KEY_DEFINITIONS, offsetof(ensemble_settings, constants),
     "Each is a list of values, or a formula that is drawn for each member and may use random() and member.", .otherwise = "none"})},
  {"derived", KEY_DEFINITIONS, AT(derived),
   "More quantities: formulas of x, y, t and other quantities, in any order.", .otherwise = "none"},
  {"grid", KEY_GROUP, MEMBERS(
    {"nx", KEY_INTEGER, AT(problem.grid.nx), "Cells along x.", .otherwise = "none; give it, or entries of fine along x", BETWEEN(1, 1e8)},
    {"ny", KEY_INTEGER, AT(problem.grid.ny), "Cells along y.", .otherwise = "none; give it, or entries of fine along y", BETWEEN(1, 1e8)},
    {"x", KEY_RANGE, AT(problem.grid.x), "The domain's left and right edges.", .otherwise = "[0, 1]", ANY},
    {"y", KEY_RANGE, AT(problem.grid.y), "Its bottom and top edges.",
     .otherwise = "from 0, with square cells", ANY},
    {"fine", KEY_GROUPS, AT(problem.grid.fine), "Where the cells are small. They grow away from there.",
     .otherwise = "none", .item_size = sizeof(fine_settings), .members = fine_keys},
    {"growth", KEY_REAL, AT(problem.grid.growth), "With fine, the most that a cell's size is over its neighbour's.",
     .otherwise = "1.05", BETWEEN(1, 2)},
    {"geometry", KEY_WORD, AT(problem.grid.geometry), "In axisymmetry, x is the axis and y the radius.", "planar",
     WORDS("planar", "axisymmetric")})},
  {"gas", KEY_GROUP, AT(problem.gas), MEMBERS(GAS_KEYS("1.4", "1"))},
  NAMED("gases", problem.gases, "Up to four, in place of gas. The first is wherever no other is put.", named_gas_keys),
  NAMED("tracers", problem.tracers, "Up to four scalars that the gas carries.", tracer_keys),
  NAMED("bodies", problem.bodies, "Up to 64 fixed solids.", body_keys),
  {"gravity", KEY_GROUP, MEMBERS(
    GRAVITY("x", 0, "The acceleration along x."), GRAVITY("y", 1, "The acceleration along y."))},
  {"sources", KEY_GROUP, MEMBERS(
    SOURCE("density", 0), SOURCE("momentum_x", 1), SOURCE("momentum_y", 2), SOURCE("total_energy", 3),
    SCALAR_KEYS(SOURCE_VALUE, "TRACER", FIRST_TRACER, "What is added to the density times that tracer.", .otherwise = "0"))},
  {"stream", KEY_GROUP, AT(problem.stream), MEMBERS(
    {"mach", KEY_REAL, STREAM(mach), "Of the gas beneath the regions and beyond the open sides.",
     .otherwise = "none; give it, or a velocity", ABOVE(0, INFINITY)},
    {"angle", KEY_REAL, STREAM(angle), "Degrees anticlockwise from the x axis to the way that it flows.", .otherwise = "0", ANY},
    {"length", KEY_REAL, STREAM(length), "For the coefficients and the Reynolds number.", "1", ABOVE(0, INFINITY)},
    {"centre", KEY_POINT, STREAM(centre), "That moments are taken about.", .otherwise = "[0.25, 0]", ANY},
    {"reynolds", KEY_REAL, STREAM(reynolds), "Sets the viscosity, in place of the gas's own.", .otherwise = "none", ABOVE(0, INFINITY)},
    STATE_KEYS(TUBE_VALUE, tube_side, "gamma", "that of mach and angle; for a tracer, 0", "1", "the first gas", "none"))},
  {"initial", KEY_GROUP, MEMBERS(
    {"shock_tube", KEY_GROUP, MEMBERS(
      {"left", KEY_GROUP, AT(problem.initial.sides[LEFT]), TUBE_STATE("1", "1")},
      {"right", KEY_GROUP, AT(problem.initial.sides[RIGHT]), TUBE_STATE("0.125", "0.1")},
      {"angle", KEY_REAL, AT(problem.initial.angle), "Degrees from the x axis to the interface's normal.",
       "0", ANY},
      {"position", KEY_REAL, AT(problem.initial.tube.position),
       "The left state holds where x cos(angle) + y sin(angle) < position.",
       .otherwise = "through the centre", ANY})},
    {"file", KEY_TEXT, AT(problem.initial.file),
     "An HDF5 file to start from, relative to the config. Its fields lie over the shock tube, if one is given.",
     .otherwise = "none"},
    {"regions", KEY_REGIONS, AT(problem.initial.regions),
     "Applied in order over the file or the shock tube, if one is given.", .otherwise = "none",
     MEMBERS(WHERE("The points that it covers.", "everywhere", .reads_state = true),
             REGION_STATE(REGION_VALUE, "the state so far"))},
    {"samples", KEY_INTEGER, AT(problem.initial.samples),
     "Each cell averages samples x samples points. With 0, a cell that an edge crosses holds each state by its share.",
     "0", BETWEEN(0, 64)},
    {"seed", KEY_INTEGER, AT(problem.initial.seed), "For random() and noise(), and an ensemble's seeds.", "0", BETWEEN(0, LARGEST_WHOLE)})},
  {"filter", KEY_GROUP, MEMBERS(
    {"passes", KEY_INTEGER, AT(problem.filter.passes), "How often to smooth the initial state.", "0",
     BETWEEN(0, 1e9)},
    {"stencil", KEY_WORD, AT(problem.filter.stencil_name),
     "The mean of the eight neighbours, of all nine cells, or with weights 1-2-1 by 1-2-1.",
     "neighbors", .words = stencil_names},
    {"weights", KEY_NUMBERS, AT(problem.filter.weights),
     "In place of stencil: 9, 25 or 49, row by row from the lowest; they are divided by their sum.",
     .otherwise = "none", ANY},
    {"variables", KEY_WORD, AT(problem.filter.variables),
     "Density, momenta and total energy; or density, velocity and pressure.", "conserved",
     WORDS("conserved", "primitive")})},
  {"boundary", KEY_GROUP, MEMBERS(
    SIDE("left", LEFT, "The side at the least x. Segments apply in order; the rest is open."),
    SIDE("right", RIGHT, "The side at the greatest x; as boundary.left."),
    SIDE("bottom", BOTTOM, "The side at the least y; as boundary.left."),
    SIDE("top", TOP, "The side at the greatest y; as boundary.left."))},
  {"solver", KEY_GROUP, MEMBERS(
    {"end_time", KEY_REAL, AT(problem.solver.end_time), "The time to advance to; 0 only initializes.", "0",
     BETWEEN(0, INFINITY)},
    {"max_steps", KEY_INTEGER, AT(problem.solver.max_steps),
     "Ends the run at this step, counting those before a restart.", .otherwise = "no limit",
     BETWEEN(0, LARGEST_WHOLE)},
    {"max_seconds", KEY_REAL, AT(problem.solver.max_seconds),
     "Stops the run with a snapshot after this much wall-clock time.", .otherwise = "no limit",
     ABOVE(0, INFINITY)},
    {"max_dt", KEY_REAL, AT(problem.solver.max_dt), "No step is longer; for a side's pulse too short to be found.",
     .otherwise = "no limit", ABOVE(0, INFINITY)},
    {"cfl", KEY_REAL, AT(problem.solver.cfl), "The time step, as a share of the longest that is stable.", "0.8",
     ABOVE(0, 1)},
    {"scheme", KEY_WORD, AT(problem.solver.scheme), "Of second order, or of fifth for smooth flow.", "muscl",
     WORDS("muscl", "weno5")},
    {"flux", KEY_WORD, AT(problem.solver.flux),
     "hybrid is hllc made stable at shocks and right for slow flow; low_mach keeps slow eddies in a mostly fast flow too.", "hybrid",
     WORDS("hybrid", "low_mach", "hllc", "hll")},
    {"limiter", KEY_WORD, AT(problem.solver.limiter), "muscl's slope limiter, from sharpest to most diffusive.",
     .otherwise = "mc, or in a steady run van_leer", WORDS("mc", "van_leer", "minmod", "first_order")},
    {"steady", KEY_SWITCH, AT(problem.solver.is_steady), "In place of end_time: go on until the flow has settled.", "false",
     WORDS("false", "true")},
    {"tolerance", KEY_REAL, AT(problem.solver.tolerance), "With steady: how near its forces or fields must be to their final values, as a share.",
     .otherwise = "0.001", ABOVE(0, 0.5)})},
  {"exact", KEY_GROUP, AT(problem.exact), MEMBERS(
    EXACT("density", 0, "Density."), EXACT("velocity_x", 1, "Velocity along x."),
    EXACT("velocity_y", 2, "Velocity along y."), EXACT("pressure", 3, "Pressure."))},
  {"output", KEY_GROUP, MEMBERS(
    {"directory", KEY_TEXT, AT(output.prefix.directory), "Relative to the working directory.",
     DEFAULT_DIRECTORY},
    {"keep", KEY_INTEGER, AT(output.keep), "How many earlier runs of this name stay; older ones are deleted.",
     .otherwise = "all", BETWEEN(0, 1e9)},
    {"interval", KEY_REAL, AT(output.interval), "Snapshots fall on multiples of this time.",
     .otherwise = "first and last only", ABOVE(0, INFINITY)},
    {"snapshots", KEY_SWITCH, AT(output.snapshots), "If false, as it is by default in an ensemble, only a signal or a failure writes one.",
     "true", WORDS("false", "true")},
    {"precision", KEY_WORD, AT(output.given_precision), "Of snapshots; single halves their size.",
     .otherwise = "the run's", .words = precision_names},
    {"fields", KEY_QUANTITIES, AT(output.fields),
     "What a snapshot holds. A restart needs density, momentum_x, momentum_y and total_energy.",
     .otherwise = "those four, velocity_x, velocity_y, pressure, sound_speed, and any fractions and tracers"},
    {"compression", KEY_INTEGER, AT(output.compression), "The deflate level; 0 is much faster.", "0",
     BETWEEN(0, 9)},
    {"images", KEY_IMAGES, AT(output.images), "A PNG of each, with every snapshot.",
     .otherwise = "none", .item_size = sizeof(picture_settings), .members = image_keys},
    NAMED("movies", output.movies, "Each is a series of PNG frames, and an MP4 where ffmpeg is found.", movie_keys),
    NAMED("probes", output.probes, "Values at points, at the start and after every step.", probe_keys),
    NAMED("lines", output.lines, "Values along lines, as tables and x-t diagrams.", line_keys),
    NAMED("history", output.history, "A table of totals, with a column more for each name; {} gives the totals alone.",
          history_keys),
    NAMED("maps", output.maps, "Up to 16 quantities that follow a formula in each cell, over every step.", map_keys),
    {"dataset", KEY_GROUP, AT(output.dataset), .members = dataset_keys},
    {"history_every", KEY_INTEGER, AT(output.history_every), "Steps between the history's rows.", "10",
     BETWEEN(1, 1e9)})},
  {"compute", KEY_GROUP, MEMBERS(
    {"backend", KEY_WORD, AT(compute.backend), "auto takes a GPU if one works.", "auto",
     WORDS("auto", "cuda", "cpu")},
    {"precision", KEY_WORD, AT(problem.precision), "Of the fields. Formulas are always in double.",
     "double", .words = precision_names},
    {"device", KEY_INTEGER, AT(compute.device),
     "The GPU's number. A node's ranks take the GPUs in turn, starting from it.", "0",
     BETWEEN(0, 1e6)},
    {"threads", KEY_INTEGER, AT(compute.threads), "CPU threads for each rank.",
     .otherwise = "OMP_NUM_THREADS, or its share of the cores and the CPU quota, or fewer on a small grid", BETWEEN(1, 1024)},
    {"cuda_aware_mpi", KEY_WORD, AT(compute.cuda_aware_mpi),
     "auto hands GPU memory to an MPI that takes it; off sends halos through the host.", "auto",
     WORDS("auto", "off")},
    {"time_parts", KEY_SWITCH, AT(compute.time_parts),
     "Show in the summary where the steps' time goes. A GPU then waits for each kernel, which slows a small grid.",
     "false", WORDS("false", "true")},
    {"tiles", KEY_GROUP, MEMBERS(
      TILE("init", init_tile, "For the shock tube's init kernel."),
      TILE("filter", filter_tile, "For a single filter pass."),
      TILE("filter_chain", blocked_filter_tile, "For temporal blocking: several passes in one sweep."),
      TILE("step", step_tile, "For the Euler step."))})},
  {0}};
// clang-format on

const int section_count = LENGTH_OF(config_keys) - 1;

const key *find_key(const key *members, const char *name) {
  for (const key *k = members; k && k->name; k++)
    if (strcmp(k->name, name) == 0 || strcmp(k->name, ANY_NAME) == 0)
      return k;
  return NULL;
}

const char *name_of_key(const config *c, const key *k) {
  return k->named_value ? c->problem.value_names[k->named_value] : k->name;
}

bool is_list_of_groups(const key *k) { return k && k->kind >= KEY_IMAGES; }

bool is_key_of_state(const char *name) { return find_key(segment_keys, name) != NULL; }

static bool has_switch(const key *members, const char *name) {
  for (const key *k = members; k && k->name; k++)
    if ((k->kind == KEY_SWITCH && strcasecmp(k->name, name) == 0) || has_switch(k->members, name))
      return true;
  return false;
}

bool is_name_of_switch(const char *name) { return has_switch(config_keys, name); }

int count_of_reals(const key *k) { return k->kind == KEY_WINDOW ? 4 : 2; }

item_list list_at(const void *value) {
  item_list list;
  memcpy(&list, value, sizeof list);
  return list;
}

item_label label_at(const void *item) {
  item_label label;
  memcpy(&label, item, sizeof label);
  return label;
}

bool has_value(const config *c, const key *k, const void *value) {
  if (value == &c->problem.gas && k->kind == KEY_GROUP)
    return c->problem.gases.count == 0;
  if (value == &c->problem.stream && k->kind == KEY_GROUP)
    return c->problem.stream.is_given;
  if (value == &c->ensemble && k->kind == KEY_GROUP)
    return c->ensemble.is_given;
  if (value == &c->output.dataset && k->kind == KEY_GROUP)
    return c->output.dataset.is_given;
  if ((value == &c->output.maps || value == &c->problem.gases || value == &c->problem.tracers ||
       value == &c->problem.bodies) &&
      k->kind == KEY_NAMED)
    return list_at(value).count > 0;
  switch (k->kind) {
  case KEY_INTEGER: return *(const int64_t *)value != UNSET;
  case KEY_POINTS: return ((const point_list *)value)->count > 0;
  case KEY_NUMBERS: return ((const number_list *)value)->count > 0;
  case KEY_POINT:
  case KEY_RANGE:
  case KEY_WINDOW:
  case KEY_REAL: return !isnan(*(const double *)value);
  case KEY_WORD: return *(const int *)value != UNSET;
  case KEY_TEXT: return *(const char *const *)value != NULL;
  case KEY_FORMULA: return ((const formula *)value)->text != NULL;
  case KEY_TILE: return ((const tile *)value)->width > 0;
  case KEY_SWITCH: return value != &c->problem.solver.is_steady || c->problem.solver.is_steady;
  case KEY_GROUPS: return list_at(value).count > 0;
  case KEY_NAMED: return value != &c->output.history || c->output.names_history;
  default:
    return strcmp(k->name, "shock_tube") != 0 ||
           (c->problem.initial.has_tube && !c->problem.stream.is_given);
  }
}

void print_allowed(const key *k, FILE *out) {
  static const char *const kinds[] = {
      [KEY_INTEGER] = "a whole number",
      [KEY_REAL] = "a number",
      [KEY_WORD] = "one of ",
      [KEY_TEXT] = "text",
      [KEY_FORMULA] = "a number or a formula of x, y",
      [KEY_SWITCH] = "true or false",
      [KEY_QUANTITY] = "a quantity's name",
      [KEY_QUANTITIES] = "a list of quantities' names",
      [KEY_POINT] = "[x, y]",
      [KEY_NUMBERS] = "a list of numbers",
      [KEY_POINTS] = "a list of three or more points, ( [x, y], [x, y], [x, y] )",
      [KEY_WINDOW] = "[x0, x1, y0, y1], with x1 above x0 and y1 above y0",
      [KEY_NAMED] = "a group of named groups, { a = { }; b = { }; }",
      [KEY_IMAGES] = "a list of quantities' names and of groups",
      [KEY_RANGE] = "[lower, upper], with upper above lower",
      [KEY_TILE] = "[width, height] in whole cells",
      [KEY_GROUP] = "a group in { }",
      [KEY_DEFINITIONS] = "a group of numbers and formulas",
      [KEY_GROUPS] = "a list of groups, ( { }, { } )",
      [KEY_REGIONS] = "a list of groups, ( { }, { } )",
      [KEY_SIDE] = "a state group, a list of segments, or one of "};
  fprintf(out, "%s%s%s",
          !k->is_open            ? kinds[k->kind]
          : k->kind == KEY_RANGE ? "[lower, upper], which may be equal"
                                 : "a list of two or more points, ( [x, y], [x, y] )",
          k->timed ? ", t" : "",
          k->reads_flow    ? " and quantities"
          : k->reads_gas   ? ", density and temperature, from 0"
          : k->reads_state ? " and the state"
                           : "");
  if (k->words && k->kind != KEY_SWITCH)
    print_words(k->words, ~0U, ", ", out);
  if (k->kind > KEY_REAL || isinf(k->least))
    return;
  fprintf(out, " %s %.16g", k->above_least ? "above" : "from", k->least);
  if (isfinite(k->most))
    fprintf(out, " %s %.16g", k->above_least ? "and at most" : "to", k->most);
}
