#include "profile.h"

#include "file_names.h"

bool write_profile(const config *c, const error_report *errors, report *r) {
  const tube_profile *t = &errors->tube;
  file_name name;
  name_file(&name, &c->output.prefix, FILE_PROFILE, 0, 0);
  FILE *out = begin_file(&name, r);
  if (out) {
    fputs(t->along_x ? "x" : "y", out);
    for (int v = 0; v < STATE_SIZE; v++)
      fprintf(out, ",%s,%s_exact", field_names[primitive_fields[v]],
              field_names[primitive_fields[v]]);
    for (int n = 0; n < t->length; n++) {
      fprintf(out, "\n%.17g", centre_along_tube(&c->problem, t, n));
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
