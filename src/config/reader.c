#include "reader.h"

reading_state *state_of_section(reader *r, const char *name) {
  if (!r->sections)
    r->sections = pool_allocate(r->pool, (size_t)section_count * sizeof *r->sections);
  return &r->sections[find_key(config_keys, name) - config_keys];
}

static bool complain_of_formula(reader *r, const origin *at, const char *path, const char *text,
                                formula_error error) {
  if (error.cause) {
    complain(r->diagnostics, at, "%s: %s", path, error.cause);
    point_into(r->diagnostics, text, error.where);
  }
  return false;
}

bool add_formula(reader *r, const origin *at, const char *path, const char *text,
                 formula_scope scope, span *added) {
  config *c = r->config;
  formula_code compiled;
  formula_error error;
  if (!compile_formula(&r->compiler, path, text, scope, &compiled, &error))
    return complain_of_formula(r, at, path, text, error);
  if (c->code_length + compiled.length > MAX_CODE_LENGTH) {
    error =
        (formula_error){"the formulas together are past the limit of 4 million operations", text};
    return complain_of_formula(r, at, path, text, error);
  }
  *added = (span){c->code_length, compiled.length};
  for (int n = 0; n < compiled.length; n++) {
    r->code = pool_grow(r->pool, r->code, (size_t)c->code_length, sizeof *r->code);
    r->code[c->code_length++] = compiled.code[n];
  }
  return true;
}
