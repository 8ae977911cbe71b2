#include "unread_fields.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "dataset_names.h"
#include "physics/given_state.h"

// What other codes call each of primitive_fields, in lower case with letters and digits alone. A
// name for the whole vector is listed for both components.
static const char *const other_names[STATE_SIZE] = {
    "@(rho|d|dens|density|t|temp|temperature)",
    "?(rho)@(u|[uvm][x1]|uv|?([xu])@(vel|velo|velocity|velocities|mom|momentum)?([x1u]))",
    "?(rho)@(v|[uvm][y2]|uv|?([yv])@(vel|velo|velocity|velocities|mom|momentum)?([y2v]))",
    "@(p|prs|pres|press|pressure|t|temp|temperature|e|energy|totalenergy)"};

typedef struct {
  const field_file *file;
  unsigned lacking;
  report *report;
} search;

static bool is_name_for(int v, const char *name) {
  short_text letters = {""};
  for (size_t used = 0; *name && used + 1 < sizeof letters.text; name++)
    if (isalnum((unsigned char)*name))
      letters.text[used++] = (char)tolower((unsigned char)*name);
  return fnmatch(other_names[v], letters.text, FNM_EXTMATCH) == 0;
}

static herr_t check_link(hid_t file, const char *path, const H5L_info_t *link, void *data) {
  const search *s = data;
  const char *name = basename(path);
  (void)file, (void)link;
  for (int v = 0; v < STATE_SIZE && is_clean(s->report); v++)
    if (gives(s->lacking, v) && is_name_for(v, name))
      refuse(s->report,
             "%s holds %.200s, which would go unread, and no %s; rename it, or remove it from the "
             "file. The names that are read, at the top of the file, are density, velocity_x, "
             "velocity_y and pressure, or momentum_x, momentum_y and total_energy",
             s->file->contents.path, path, field_names[primitive_fields[v]]);
  return !is_clean(s->report);
}

bool check_nothing_unread(const field_file *file, unsigned lacking, report *r) {
  if (H5Lvisit(file->file, H5_INDEX_NAME, H5_ITER_INC, check_link, &(search){file, lacking, r}) > 0)
    list_names(file->file, r);
  return is_clean(r);
}
