// The names in a user's HDF5 file. These functions run under a guard.
#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "field_file.h"
#include "formula/given_state.h"

enum { MOST_LISTED = 40 };

typedef struct {
  const char *wanted;
  short_text matches[2];
  int count;
} search;

static herr_t note_match(hid_t group, const char *name, const H5L_info_t *link, void *data) {
  search *s = data;
  (void)group, (void)link;
  if (strcasecmp(name, s->wanted) == 0)
    snprintf(s->matches[s->count++].text, sizeof(short_text), "%s", name);
  return s->count == LENGTH_OF(s->matches);
}

short_text find_name(hid_t file, const char *path, const char *wanted, report *r) {
  search s = {.wanted = wanted};
  if (has_link(file, wanted))
    note_match(file, wanted, NULL, &s);
  else
    H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, note_match, &s);
  if (s.count > 1)
    refuse(r, "%s: %s is ambiguous, since the file has both %s and %s; name one of them %s", path,
           wanted, s.matches[0].text, s.matches[1].text, wanted);
  return s.matches[0];
}

typedef struct {
  report *report;
  int count;
} name_list;

static herr_t list_name(hid_t file, const char *name, const H5L_info_t *link, void *data) {
  name_list *list = data;
  if (list->count == MOST_LISTED) {
    elaborate(list->report, " and more");
    return 1;
  }
  const hid_t object = link->type == H5L_TYPE_HARD ? H5Oopen(file, name, H5P_DEFAULT) : -1;
  elaborate(list->report, "%s %.200s%s", list->count++ > 0 ? "," : "", name,
            object >= 0 && H5Iget_type(object) == H5I_GROUP ? "/" : "");
  return object >= 0 ? H5Oclose(object) : 0;
}

void list_names(hid_t file, report *r) {
  name_list list = {r, 0};
  elaborate(r, "; the file has");
  H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, list_name, &list);
  if (list.count == 0)
    elaborate(r, " nothing");
}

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
} unread_search;

static bool is_name_for(int v, const char *name) {
  short_text letters = {""};
  for (size_t used = 0; *name && used + 1 < sizeof letters.text; name++)
    if (isalnum((unsigned char)*name))
      letters.text[used++] = (char)tolower((unsigned char)*name);
  return fnmatch(other_names[v], letters.text, FNM_EXTMATCH) == 0;
}

static herr_t check_link(hid_t file, const char *path, const H5L_info_t *link, void *data) {
  const unread_search *s = data;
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
  if (H5Lvisit(file->file, H5_INDEX_NAME, H5_ITER_INC, check_link,
               &(unread_search){file, lacking, r}) > 0)
    list_names(file->file, r);
  return is_clean(r);
}
