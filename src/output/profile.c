// At the end: the distance from the exact solution, and a shock tube's profile.
#include "watcher.h"

// A shock tube's computed cells beside the exact ones, as CSV. Where the exact solution does not
// apply, its columns are empty.
static bool write_profile(const output_context *c, const error_report *errors, report *r) {
  const tube_profile *t = &errors->tube;
  const file_name name = name_file(&c->output->prefix, FILE_PROFILE, 0, NULL);
  FILE *out = begin_file(&name, r);
  if (out) {
    fputs(t->along_x ? "x" : "y", out);
    for (int v = 0; v < STATE_SIZE; v++)
      fprintf(out, ",%s,%s_exact", field_names[primitive_fields[v]],
              field_names[primitive_fields[v]]);
    for (int n = 0; n < t->length; n++) {
      fprintf(out, "\n%.17g", centre_along_tube(c->problem, t, n));
      for (int v = 0; v < STATE_SIZE; v++) {
        fprintf(out, ",%.17g,",
                errors->computed_profile[(size_t)v * (size_t)t->length + (size_t)n]);
        if (!errors->why_unknown)
          fprintf(out, "%.17g", t->cells[(size_t)n * STATE_SIZE + (size_t)v]);
      }
    }
    fputs("\n", out);
  }
  return end_file(out, &name, r);
}

static bool observe(scene *s, void *own, event now, report *r) {
  (void)own;
  if (now != AT_END || !is_clean(r))
    return true;
  if (!measure_errors(s->state, s->context.problem, &s->found.errors, r))
    return false;
  if (s->found.errors.tube.cells && is_first_rank(s) &&
      write_profile(&s->context, &s->found.errors, r))
    s->found.profile_revision = s->state->revision;
  return scene_agrees(s, r);
}

const watcher profile_watcher = {.is_wanted = is_executing, .observe = observe};
