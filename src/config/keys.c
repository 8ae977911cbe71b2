#include "keys.h"

#include <math.h>
#include <string.h>

// clang-format off
#define AT(member) offsetof(config, member)
#define WORDS(...) .words = (const char *const[]){__VA_ARGS__, NULL}
#define MEMBERS(...) .members = (const key[]){__VA_ARGS__, {0}}
#define BETWEEN(low, high) .least = (low), .most = (high)
#define ABOVE(low, high) BETWEEN(low, high), .above_least = true
#define ANY BETWEEN(-INFINITY, INFINITY)
#define LARGEST_WHOLE 9007199254740991.0 // a double holds every whole number up to this

#define TUBE_STATE(density, pressure) MEMBERS(                                                     \
  {"density", KEY_REAL, 0, "Density.", density, ABOVE(0, INFINITY)},                               \
  {"velocity_x", KEY_REAL, sizeof(double), "Velocity along x.", "0", ANY},                         \
  {"velocity_y", KEY_REAL, 2 * sizeof(double), "Velocity along y.", "0", ANY},                     \
  {"pressure", KEY_REAL, 3 * sizeof(double), "Pressure.", pressure, ABOVE(0, INFINITY)})

#define REGION_KEY(name, member, help, unset, with_time)                                           \
  {name, KEY_FORMULA, offsetof(region, member), help, .otherwise = (unset), .timed = (with_time)}
#define STATE_FORMULAS(unset, with_time)                                                           \
  REGION_KEY("density", value[0], "Density.", unset, with_time),                                   \
  REGION_KEY("velocity_x", value[1], "Velocity along x.", unset, with_time),                       \
  REGION_KEY("velocity_y", value[2], "Velocity along y.", unset, with_time),                       \
  REGION_KEY("pressure", value[3], "Pressure.", unset, with_time)

static const key segment_keys[] = {
  {"type", KEY_WORD, offsetof(region, type), "For a segment that gives no state.",
   .otherwise = "a state", WORDS("outflow", "wall")},
  REGION_KEY("where", where, "The ghost cells that it covers.", "the whole side", true),
  STATE_FORMULAS("that of the earlier segments", true),
  {0}};

#define SIDE(name, which, help)                                                                    \
  {name, KEY_SIDE, AT(boundary[which]), help, "outflow", WORDS("outflow", "wall", "periodic"),     \
   .members = segment_keys}
#define TILE(name, member, help) {name, KEY_TILE, AT(compute.member), help, .otherwise = "tuned"}

const key config_keys[] = {
  {"name", KEY_TEXT, AT(name), "Starts the name of every output file.",
   .otherwise = "the first config's base name"},
  {"constants", KEY_CONSTANTS, 0, "Names for use in formulas.", .otherwise = "none"},
  {"grid", KEY_GROUP, MEMBERS(
    {"nx", KEY_INTEGER, AT(grid.nx), "Cells along x.", BETWEEN(1, 1e8)},
    {"ny", KEY_INTEGER, AT(grid.ny), "Cells along y.", BETWEEN(1, 1e8)},
    {"x", KEY_RANGE, AT(grid.x), "The domain's left and right edges.", .otherwise = "[0, 1]", ANY},
    {"y", KEY_RANGE, AT(grid.y), "Its bottom and top edges.",
     .otherwise = "from 0, with square cells", ANY})},
  {"gas", KEY_GROUP, MEMBERS(
    {"gamma", KEY_REAL, AT(gamma), "The ratio of specific heats.", "1.4", ABOVE(1, 100)})},
  {"initial", KEY_GROUP, MEMBERS(
    {"shock_tube", KEY_GROUP, MEMBERS(
      {"left", KEY_GROUP, AT(initial.tube.left), TUBE_STATE("1", "1")},
      {"right", KEY_GROUP, AT(initial.tube.right), TUBE_STATE("0.125", "0.1")},
      {"angle", KEY_REAL, AT(initial.angle), "Degrees from the x axis to the interface's normal.",
       "0", ANY},
      {"position", KEY_REAL, AT(initial.tube.position),
       "The left state holds where x cos(angle) + y sin(angle) < position.",
       .otherwise = "through the centre", ANY})},
    {"file", KEY_TEXT, AT(initial.file),
     "An HDF5 file to start from, relative to the config; in place of shock_tube.",
     .otherwise = "none"},
    {"regions", KEY_REGIONS, AT(initial.regions),
     "Applied in order over the file or the shock tube, if one is given.", .otherwise = "none",
     MEMBERS(REGION_KEY("where", where, "The points that it covers.", "everywhere", false),
             STATE_FORMULAS("the state so far", false))},
    {"samples", KEY_INTEGER, AT(initial.samples),
     "Each cell averages the conserved variables at samples x samples points.", "1",
     BETWEEN(1, 64)},
    {"seed", KEY_INTEGER, AT(initial.seed), "For random().", "0", BETWEEN(0, LARGEST_WHOLE)})},
  {"filter", KEY_GROUP, MEMBERS(
    {"passes", KEY_INTEGER, AT(filter.passes), "How often to smooth the initial state.", "0",
     BETWEEN(0, 1e9)},
    {"stencil", KEY_WORD, AT(filter.stencil),
     "The mean of the eight neighbours, of all nine cells, or with weights 1-2-1 by 1-2-1.",
     "neighbors", WORDS("neighbors", "box", "binomial")},
    {"variables", KEY_WORD, AT(filter.variables),
     "Density, momenta and total energy; or density, velocity and pressure.", "conserved",
     WORDS("conserved", "primitive")})},
  {"boundary", KEY_GROUP, MEMBERS(
    SIDE("left", LEFT, "The side at the least x. Segments apply in order; the rest is outflow."),
    SIDE("right", RIGHT, "The side at the greatest x; as boundary.left."),
    SIDE("bottom", BOTTOM, "The side at the least y; as boundary.left."),
    SIDE("top", TOP, "The side at the greatest y; as boundary.left."))},
  {"solver", KEY_GROUP, MEMBERS(
    {"end_time", KEY_REAL, AT(solver.end_time), "The time to advance to; 0 only initializes.", "0",
     BETWEEN(0, INFINITY)},
    {"max_steps", KEY_INTEGER, AT(solver.max_steps),
     "Ends the run at this step, counting those before a restart.", .otherwise = "no limit",
     BETWEEN(0, LARGEST_WHOLE)},
    {"max_seconds", KEY_REAL, AT(solver.max_seconds),
     "Stops the run with a snapshot after this much wall-clock time.", .otherwise = "no limit",
     ABOVE(0, INFINITY)},
    {"cfl", KEY_REAL, AT(solver.cfl), "The Courant number, summed over x and y.", "0.8",
     ABOVE(0, 1)},
    {"flux", KEY_WORD, AT(solver.flux),
     "hllc keeps contacts sharp; hll keeps strong shocks along the grid clean.", "hllc",
     WORDS("hllc", "hll")},
    {"limiter", KEY_WORD, AT(solver.limiter), "The slope limiter, from sharpest to most diffusive.",
     "mc", WORDS("mc", "van_leer", "minmod", "first_order")})},
  {"exact", KEY_GROUP, AT(exact), MEMBERS(STATE_FORMULAS("no error is reported", true))},
  {"output", KEY_GROUP, MEMBERS(
    {"directory", KEY_TEXT, AT(output.directory), "Relative to the working directory.",
     DEFAULT_DIRECTORY},
    {"interval", KEY_REAL, AT(output.interval), "Snapshots fall on multiples of this time.",
     .otherwise = "first and last only", ABOVE(0, INFINITY)},
    {"fields", KEY_WORDS, AT(output.field_mask), "What a snapshot holds. A restart needs the first four.",
     .otherwise = "all", WORDS("density", "momentum_x", "momentum_y", "total_energy", "velocity_x",
                               "velocity_y", "pressure", "sound_speed")},
    {"compression", KEY_INTEGER, AT(output.compression), "The deflate level; 0 is much faster.", "0",
     BETWEEN(0, 9)},
    {"images", KEY_WORDS, AT(output.image_mask), "A PNG of each, with every snapshot.",
     .otherwise = "none", .words = image_names})},
  {"compute", KEY_GROUP, MEMBERS(
    {"backend", KEY_WORD, AT(compute.backend), "auto takes a GPU if one works.", "auto",
     WORDS("auto", "cuda", "cpu")},
    {"precision", KEY_WORD, AT(compute.precision), "Of the fields. Formulas are always in double.",
     "double", .words = precision_names},
    {"device", KEY_INTEGER, AT(compute.device),
     "The GPU's number. A node's ranks take the GPUs in turn, starting from it.", "0",
     BETWEEN(0, 1e6)},
    {"threads", KEY_INTEGER, AT(compute.threads), "CPU threads for each rank.",
     .otherwise = "its share of the cores", BETWEEN(1, 1024)},
    {"cuda_aware_mpi", KEY_WORD, AT(compute.cuda_aware_mpi),
     "auto hands GPU memory to an MPI that takes it; off sends halos through the host.", "auto",
     WORDS("auto", "off")},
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
    if (strcmp(k->name, name) == 0)
      return k;
  return NULL;
}

bool is_list_of_groups(const key *k) { return k && k->members && k->kind != KEY_GROUP; }

bool has_value(const config *c, const key *k, const void *value) {
  switch (k->kind) {
  case KEY_INTEGER: return *(const int64_t *)value != UNSET;
  case KEY_REAL: return !isnan(*(const double *)value);
  case KEY_WORD: return *(const int *)value != UNSET;
  case KEY_TEXT: return *(const char *const *)value != NULL;
  case KEY_FORMULA: return ((const formula *)value)->text != NULL;
  case KEY_TILE: return ((const tile *)value)->width > 0;
  default: return strcmp(k->name, "shock_tube") != 0 || c->initial.base == BASE_SHOCK_TUBE;
  }
}

void print_allowed(const key *k, FILE *out) {
  static const char *const kinds[] = {[KEY_INTEGER] = "a whole number",
                                      [KEY_REAL] = "a number",
                                      [KEY_WORD] = "one of ",
                                      [KEY_TEXT] = "text",
                                      [KEY_FORMULA] = "a number or a formula of x, y",
                                      [KEY_WORDS] = "a list of any of ",
                                      [KEY_RANGE] = "[lower, upper], with upper above lower",
                                      [KEY_TILE] = "[width, height] in whole cells",
                                      [KEY_GROUP] = "a group in { }",
                                      [KEY_CONSTANTS] = "a group of numbers and formulas",
                                      [KEY_REGIONS] = "a list of groups, ( { }, { } )",
                                      [KEY_SIDE] = "a state group, a list of segments, or one of "};
  fprintf(out, "%s%s", kinds[k->kind], k->timed ? ", t" : "");
  if (k->words)
    print_words(k->words, ~0U, ", ", out);
  if (k->kind > KEY_REAL || isinf(k->least))
    return;
  fprintf(out, " %s %.16g", k->above_least ? "above" : "from", k->least);
  if (isfinite(k->most))
    fprintf(out, " %s %.16g", k->above_least ? "and at most" : "to", k->most);
}
