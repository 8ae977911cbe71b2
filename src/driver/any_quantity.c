// A config compiles only the quantities that it uses, so this reads it again with one more.
#include <string.h>

#include "simulation.h"

enum { LONGEST_NAME = 200 };

static bool read_config_showing(config *wider, const char *resolved, const char *name, report *r) {
  if (!*name || strlen(name) > LONGEST_NAME ||
      name[strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")])
    return refuse(r, "there is no quantity \"%.100s\"", name);
  char shown[LONGEST_NAME + 32];
  snprintf(shown, sizeof shown, "output.fields=\"%s\"", name);
  report why = {0};
  if (!read_config(wider, resolved, &(flowinit_source){FLOWINIT_OVERRIDE, shown}, 1, &why)) {
    const char *hint = strstr(why.message, "did you mean");
    refuse(r, "there is no quantity \"%s\"%s%s", name, hint ? "; " : "", hint ? hint : "");
  }
  return is_clean(r);
}

static void evaluate_everywhere(flow_state *state, const config *wider, span code, double *values) {
  storage *store = &state->storage;
  const bool read_rows = state->formulas_read_rows;
  state->formulas_read_rows |= uses_operand(&wider->problem, code, OPERAND_FIELD_DY);
  evaluation e = prepare_quantities(state);
  state->formulas_read_rows = read_rows;
  program *formulas = &store->context.parameters.formulas, own = *formulas;
  formulas->code = device_array(store, wider->problem.program.code,
                                (size_t)wider->problem.code_length * sizeof(instruction));
  for (block at = {0};
       formulas->code && next_block(&store->context.patch, STAGING_BYTES, sizeof(double), &at);
       values += cells_in(at))
    evaluate_block(state, &e, code, at, values);
  release_array(store, formulas->code);
  *formulas = own;
}

bool read_quantity(simulation *sim, const char *name, double *values) {
  report *r = &sim->report;
  const int which = find_field(&sim->state.table, name);
  config wider = {0};
  if (which >= 0) {
    read_field(&sim->state, which, values);
  } else {
    refresh_stored_config(sim);
    read_config_showing(&wider, sim->scene.context.config_text, name, r);
  }
  if (all_agree(&sim->ranks, r) && wider.output.fields.items)
    evaluate_everywhere(&sim->state, &wider, wider.output.fields.items[0].code, values);
  free_config(&wider);
  return finish_and_agree(&sim->state, r);
}
