// Defaults that depend on other keys, and checks across keys.
#include <float.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "diagnostics.h"
#include "formula/given_state.h"
#include "formula/noises.h"
#include "problem/axes.h"
#include "problem/stencils.h"
#include "problem/terms.h"
#include "reader.h"

enum { MAX_NAME_BYTES = 200, MAX_PATH_BYTES = PATH_MAX - 512 };

static bool was_read_well(reader *r, const char *section) {
  return *state_of_section(r, section) == READ_WELL;
}

static bool has_control_character(const char *text) {
  for (; *text; text++)
    if ((unsigned char)*text < ' ')
      return true;
  return false;
}

// What keeps a name, of at most MAX_NAME_BYTES, out of XML 1.0 (its section 2.2); or NULL.
static const char *encoding_fault(const char *name) {
  const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
  if (!unicode)
    return NULL;
  wchar_t letters[MAX_NAME_BYTES + 1];
  const locale_t earlier = uselocale(unicode);
  const size_t count = mbstowcs(letters, name, MAX_NAME_BYTES + 1);
  uselocale(earlier);
  freelocale(unicode);
  if (count == (size_t)-1)
    return "is not UTF-8; save the config as UTF-8";
  for (size_t n = 0; n < count; n++)
    if (letters[n] == 0xfffe || letters[n] == 0xffff || letters[n] > 0x10ffff)
      return "has U+FFFE, U+FFFF or a code past U+10FFFF, which XML cannot hold";
  return NULL;
}

void resolve_name(reader *r) {
  config *c = r->config;
  if (!c->output.prefix.name && r->first_file) {
    const char *base = basename(r->first_file), *dot = strrchr(base, '.');
    c->output.prefix.name =
        pool_format(r->pool, "%.*s", (int)(dot && dot > base ? dot - base : NAME_MAX), base);
  }
  c->output.prefix.name = c->output.prefix.name ? c->output.prefix.name : "flowinit";
  const char *fault =
      strchr(c->output.prefix.name, '/')    ? "has a /; folders belong in output.directory"
      : strchr(c->output.prefix.name, ':')  ? "has a :, which ends a file name in the XDMF index"
      : strchr(c->output.prefix.name, '\\') ? "has a \\, which ParaView takes for a /"
      : strlen(c->output.prefix.name) > MAX_NAME_BYTES ? "is past the limit of 200 bytes"
      : has_control_character(c->output.prefix.name)   ? "has a control character"
                                                       : encoding_fault(c->output.prefix.name);
  if (fault)
    COMPLAIN_AT(r, "name", "the name \"%.200s\" %s%s", c->output.prefix.name, fault,
                origin_at(r, "name") ? "" : "; set another with the key name");
}

// Absolute, so that the resolved config runs from anywhere.
const char *path_of_initial_file(reader *r, const char *given) {
  const origin *at = origin_at(r, "initial.file");
  const char *name = with_home(r->diagnostics, at, given);
  const char *path = beside(r->pool, at->line > 0 ? at->file : "", name);
  char folder[PATH_MAX];
  if (*path != '/' && getcwd(folder, sizeof folder))
    path = pool_format(r->pool, "%s/%s", folder, path);
  return path;
}

static void resolve_initial(reader *r) {
  problem *p = r->problem;
  shock_tube *tube = &p->initial.tube;
  const origin *file = origin_at(r, "initial.file"), *stated = origin_at(r, "initial.shock_tube");
  p->initial.is_default =
      !stated && !file && p->initial.regions.compiled.count == 0 && !p->stream.is_given;
  p->initial.has_tube = stated || p->initial.is_default || p->stream.is_given;
  p->initial.base = file ? BASE_PLANES : p->initial.has_tube ? BASE_SHOCK_TUBE : BASE_NONE;
  if (file)
    p->initial.file = path_of_initial_file(r, p->initial.file);
  direction_of(p->initial.angle, &tube->normal_x, &tube->normal_y);
  resolve_tube_states(r);
  if (p->stream.is_given) {
    memcpy(tube->left, p->stream.state, sizeof tube->left);
    memcpy(tube->right, p->stream.state, sizeof tube->right);
  }
  if (isnan(tube->position))
    tube->position = p->mesh.centre_x * tube->normal_x + p->mesh.centre_y * tube->normal_y;
}

// With as many digits as tell it from a limit.
static const char *exact_text(memory_pool *pool, double value) {
  const char *brief = pool_format(pool, "%.15g", value);
  return strtod(brief, NULL) == value ? brief : pool_format(pool, "%.17g", value);
}

static void check_single_precision(reader *r) {
  const shock_tube *tube = &r->problem->initial.tube;
  for (int n = 0; n < 2 * STATE_SIZE; n++) {
    const int v = n % STATE_SIZE;
    const double value = n < STATE_SIZE ? tube->left[v] : tube->right[v];
    const char *path = pool_format(r->pool, "initial.shock_tube.%s.%s", side_names[n / STATE_SIZE],
                                   field_names[primitive_fields[v]]);
    const bool too_large = fabs(value) * SINGLE_TINY > 1;
    if (too_large || ((v == 0 || v == 3) && (float)value <= (float)SINGLE_TINY))
      COMPLAIN_AT(r, path,
                  "%s is %s, but single precision holds only %s; use double, or other units", path,
                  exact_text(r->pool, value),
                  too_large ? "sizes up to 1e30" : "values that round to more than 1e-30");
  }
}

// A step changes the time, and each cell, by about this fraction of a signal's crossing of a cell.
static void check_cfl(reader *r) {
  const problem *p = r->problem;
  const bool is_single = p->precision == PRECISION_SINGLE;
  const double rounding = is_single ? (double)FLT_EPSILON : DBL_EPSILON;
  if (p->solver.cfl < rounding)
    COMPLAIN_AT(r, "solver.cfl",
                "solver.cfl is %g, so the run cannot advance: a step is lost in the rounding of %s "
                "precision",
                p->solver.cfl, is_single ? "single" : "double");
}

static void resolve_output(reader *r) {
  config *c = r->config;
  const origin *directory = origin_at(r, "output.directory");
  c->output.prefix.directory = with_home(r->diagnostics, directory, c->output.prefix.directory);
  if (has_control_character(c->output.prefix.directory))
    complain(r->diagnostics, directory,
             "output.directory has a control character; in a config, a \\ is written \\\\");
  if (strlen(c->output.prefix.directory) > MAX_PATH_BYTES)
    complain(r->diagnostics, directory, "output.directory is past the limit of %d bytes",
             MAX_PATH_BYTES);
  const double snapshots = ceil(c->problem.solver.end_time / c->output.interval) + 1;
  if (was_read_well(r, "solver") && snapshots > MAX_SNAPSHOTS &&
      c->problem.solver.max_steps == UNSET)
    COMPLAIN_AT(r, "output.interval",
                "output.interval asks for %.3g snapshots, past the limit of %d", snapshots,
                MAX_SNAPSHOTS);
}

// Between sources, the later of a name and weights overrides the earlier.
static void resolve_filter(reader *r) {
  problem *p = r->problem;
  const origin *name = origin_at(r, "filter.stencil"), *weights = origin_at(r, "filter.weights");
  if (name && weights && name->source == weights->source)
    complain(r->diagnostics, weights,
             "filter.weights takes the place of filter.stencil; give only one");
  if (!weights || (name && name->source > weights->source)) {
    p->filter.weights.count = 0;
    p->filter.stencil = named_stencil((stencil_kind)p->filter.stencil_name);
    return;
  }
  p->filter.stencil_name = UNSET;
  const char *fault =
      stencil_of_weights(p->filter.weights.items, p->filter.weights.count, &p->filter.stencil);
  if (fault)
    complain(r->diagnostics, weights, "filter.weights %s", fault);
}

static void check_gravity_axes(reader *r) {
  const problem *p = r->problem;
  for (int axis = 0; axis < 2; axis++) {
    const formula *g = &p->gravity[axis];
    if ((axis ? p->mesh.ny : p->mesh.nx) == 1 && g->text &&
        (g->expression || strtod(g->text, NULL) != 0))
      complain(r->diagnostics, origin_of_member(r, "gravity", axis ? "y" : "x"),
               "gravity.%c can move nothing, since grid.n%c is 1", "xy"[axis], "xy"[axis]);
  }
}

static bool keep_code(void *owner, formula_code code, span *added) {
  reader *r = owner;
  const bool is_kept = r->diagnostics->count == 0 && add_code(r, NULL, "sources", code, added);
  r->problem->program.code = r->code;
  return is_kept;
}

void resolve_terms(reader *r) {
  problem *p = r->problem;
  const noise_domain domain = {{p->grid.x, p->grid.y}, {p->mesh.nx == 1, p->mesh.ny == 1}};
  const char *fault =
      r->diagnostics->count == 0 ? draw_noises(&p->program, p->code_length, domain, r->pool) : NULL;
  if (fault)
    complain(r->diagnostics, NULL, "%s", fault);
  if (r->diagnostics->count == 0 && !compile_terms(p, r->pool, keep_code, r))
    COMPLAIN_AT(r, "sources", "the sources and their derivatives are past the limit of %d values",
                MAX_SLOTS);
}

void resolve_config(reader *r) {
  config *c = r->config;
  problem *p = r->problem;
  if (was_read_well(r, "name"))
    resolve_name(r);
  p->stream.is_given = origin_at(r, "stream") && r->diagnostics->count == 0 && resolve_stream(r);
  if (was_read_well(r, "initial") && was_read_well(r, section_of_gases(&c->problem)))
    resolve_initial(r);
  if (p->initial.base == BASE_SHOCK_TUBE && p->precision == PRECISION_SINGLE)
    check_single_precision(r);
  if (was_read_well(r, "solver"))
    check_cfl(r);
  p->program = (program){r->code, r->regions};
  const bool is_placed =
      was_read_well(r, "boundary") && was_read_well(r, section_of_gases(&c->problem));
  if (is_placed)
    check_sides(r);
  if (is_placed && was_read_well(r, "grid"))
    resolve_axis(r);
  if (is_placed && was_read_well(r, "grid") && was_read_well(r, "bodies"))
    resolve_bodies(r);
  if (was_read_well(r, "grid") && was_read_well(r, "gravity"))
    check_gravity_axes(r);
  if (r->diagnostics->count == 0)
    resolve_steady(r);
  if (is_placed && was_read_well(r, "grid") && was_read_well(r, "gravity"))
    lay_out_axes(p, r->pool);
  if (was_read_well(r, "filter"))
    resolve_filter(r);
  if (was_read_well(r, "output"))
    resolve_output(r);
  if (was_read_well(r, "output") && was_read_well(r, "grid"))
    resolve_outputs(r);
  if (r->diagnostics->count == 0)
    resolve_ensemble(r);
  if (r->diagnostics->count == 0)
    check_output_names(r);
  p->program = (program){r->code, r->regions,
                         (uint64_t)(c->ensemble.is_given ? c->member.seed : p->initial.seed)};
  r->own_code_length = p->code_length;
  resolve_terms(r);
}
