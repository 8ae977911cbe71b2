// Checks the values that a file gives for one cell, and works out those of its
// gases and tracers.
#include "field_file.h"
#include "formula/given_state.h"

attribute_name attribute_of_gas(const char *property, const gas_settings *g) {
  attribute_name name;
  snprintf(name.text, sizeof name.text, "%s_%s", property, g->name);
  return name;
}

static bool refuse_inconsistent(const file_contents *s, int which, double given, double implied,
                                int i, int j, report *r) {
  return refuse(r,
                "%s is inconsistent: %s is %.15g in cell (%d, %d), but the other fields give "
                "%.15g; keep only the primitive or only the conserved datasets",
                s->path, s->table.fields[which].name, given, i, j, implied);
}

// Fields beyond the four that are used must agree with them, or an edit to one would be lost.
static bool check_flow(const file_contents *s, gas g, const double *given, int i, int j,
                       report *r) {
  const cell whole =
      s->known == CONSERVED_VARIABLES
          ? cell_from_conserved(g, (conserved){given[0], given[1], given[2], given[3]})
          : cell_from_primitive(g, (primitive){given[DENSITY], given[VELOCITY_X], given[VELOCITY_Y],
                                               given[PRESSURE]});
  for (int n = 0; n < FLOW_FIELDS; n++) {
    const bool is_signed = s->table.fields[n].parity != EVEN;
    if (s->present >> n & 1 && !(isfinite(given[n]) && (is_signed || given[n] > 0)))
      return refuse(
          r, "%s: %s is %g in cell (%d, %d), which is [%d, %d] of the dataset; it must be finite%s",
          s->path, s->table.fields[n].name, isnan(given[n]) ? (double)NAN : given[n], i, j, j, i,
          is_signed ? "" : " and above 0");
  }
  if (!(whole.value[PRESSURE] > 0))
    return refuse(
        r, "%s: the pressure is %g in cell (%d, %d): total_energy must exceed the kinetic energy",
        s->path, whole.value[PRESSURE], i, j);
  for (int n = 0; n < SOUND_SPEED; n++) {
    const double scale =
        n == PRESSURE ? g.gamma_less_one * whole.value[TOTAL_ENERGY] : whole.value[n];
    const double allowed = s->rounding * fabs(scale) + SINGLE_TINY * fmax(1, 1 / given[DENSITY]);
    if (s->present >> n & 1 && !(fabs(given[n] - whole.value[n]) <= allowed))
      return refuse_inconsistent(s, n, given[n], whole.value[n], i, j, r);
  }
  return true;
}

static bool check_scalars(const file_contents *s, const double *values, int i, int j, report *r) {
  for (int n = FLOW_FIELDS; n < s->table.count; n++) {
    if (gives(s->present, n) && !isfinite(values[n]))
      return refuse(r, "%s: %s is not finite in cell (%d, %d)", s->path, s->table.fields[n].name, i,
                    j);
    if (n % 2 == 0 || (s->present >> (n - 1) & 3) != 3 ||
        !is_per_mass(&s->mixture, (n - FLOW_FIELDS) / 2))
      continue;
    const double implied = values[n - 1] / values[DENSITY];
    if (fabs(values[n] - implied) >
        s->rounding * fabs(implied) + SINGLE_TINY * fmax(1, 1 / values[DENSITY]))
      return refuse_inconsistent(s, n, values[n], implied, i, j, r);
  }
  return true;
}

// A gas or a tracer that the file lacks is absent. Fractions alone imply one temperature.
static bool complete_scalars(const file_contents *s, double *values) {
  const gas_mixture *m = &s->mixture;
  double given[MAX_SCALARS] = {0}, fractions[MAX_GASES] = {1};
  unsigned mask = 0;
  for (int k = 0; k < scalar_count(m); k++) {
    const int n = scalar_field(k);
    const bool has_density = gives(s->present, n) && is_per_mass(m, k);
    given[k] = gives(s->present, n + 1) ? values[n + 1]
               : has_density            ? values[n] / values[DENSITY]
                                        : 0;
    mask |= (unsigned)(has_density || gives(s->present, n + 1)) << k;
  }
  const bool is_valid = !has_gases(m) || set_fractions(m->gases, mask, given, fractions,
                                                       fmax(STORED_FRACTION_SLACK, s->rounding));
  for (int k = 0; k < scalar_count(m); k++) {
    const int n = scalar_field(k);
    values[n + 1] = k < first_tracer_of(m) ? fractions[k] : given[k];
    if (!gives(s->present, n))
      values[n] = is_per_mass(m, k) ? values[DENSITY] * values[n + 1]
                                    : mixed_energy_per_pressure(m, fractions);
  }
  return is_valid || gives(s->present, ENERGY_PER_PRESSURE); // a snapshot is as its run left it
}

static void stand_in(const file_contents *s, double *values) {
  values[DENSITY] = gives(s->present, DENSITY) ? values[DENSITY] : 1;
  values[PRESSURE] = gives(s->present, PRESSURE) ? values[PRESSURE] : 1;
  for (int axis = 0; axis < 2; axis++)
    if (!gives(s->present, VELOCITY_X + axis))
      values[VELOCITY_X + axis] =
          gives(s->present, MOMENTUM_X + axis) ? values[MOMENTUM_X + axis] / values[DENSITY] : 0;
}

bool complete_cell(const file_contents *s, double values[MAX_FIELDS], int i, int j, report *r) {
  if (s->is_partial)
    stand_in(s, values);
  if (!check_scalars(s, values, i, j, r))
    return false;
  const bool is_mixture = complete_scalars(s, values);
  const gas own = gas_of_gamma(isnan(s->gamma) ? s->mixture.gamma[0] : s->gamma);
  return check_flow(s,
                    has_gases(&s->mixture) && isnan(s->gamma)
                        ? gas_with(own, values[ENERGY_PER_PRESSURE])
                        : own,
                    values, i, j, r) &&
         (is_mixture || refuse(r, "%s: in cell (%d, %d), " FRACTION_RULE, s->path, i, j));
}
