// The XDMF index, which shows ParaView a run's snapshots as one time series.
// The mesh is one cell deep in z, because ParaView draws XDMF's 2D meshes in the wrong plane.
// It is given by its edges, because ParaView and VisIt read an origin and a spacing in opposite
// orders.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "series.h"

bool add_to_index(snapshot_index *index, index_entry entry, report *r) {
  if (index->count == index->capacity) {
    const int capacity = 2 * index->capacity + 16;
    index_entry *grown = reallocarray(index->entries, (size_t)capacity, sizeof entry);
    if (!grown) {
      free(entry.quantities);
      return refuse(r, "cannot allocate memory for the index");
    }
    index->entries = grown;
    index->capacity = capacity;
  }
  index->entries[index->count++] = entry;
  return true;
}

bool add_snapshot_to_index(snapshot_index *index, const snapshot *s, report *r) {
  index_entry entry = {s->time, s->number, s->fields, s->value_size};
  size_t length = 1;
  for (int n = 0; n < s->count; n++)
    length += !is_flow_field(&s->datasets[n]) ? strlen(s->datasets[n].name) + 1 : 0;
  char *end = entry.quantities = allocate_or_fail(r, length, 1);
  for (int n = 0; end && n < s->count; n++)
    if (!is_flow_field(&s->datasets[n]))
      end = stpcpy(stpcpy(end, s->datasets[n].name), "/");
  return end && add_to_index(index, entry, r);
}

void empty_index(snapshot_index *index) {
  for (int n = 0; n < index->count; n++)
    free(index->entries[n].quantities);
  free(index->entries);
  *index = (snapshot_index){0};
}

// Up to a slash, which no name of a file or a dataset holds.
static void print_name(const char *name, FILE *out) {
  for (; *name && *name != '/'; name++)
    fprintf(out, strchr("&<>\"'", *name) ? "&#%d;" : "%c", *name);
}

static void print_group(const index_entry *e, const output_context *c, const char *group,
                        FILE *out) {
  // ParaView trims spaces, and the bytes of accented letters, from the start of a file name.
  fputs((signed char)*c->output->prefix.name <= ' ' ? "./" : "", out);
  print_name(c->output->prefix.name, out);
  fprintf(out, "_%06d.vtkhdf:%s", e->number, group);
}

static void print_edges(const index_entry *e, const output_context *c, const char *name, int cells,
                        FILE *out) {
  fprintf(out, "  <DataItem Format=\"HDF\" NumberType=\"Float\" Precision=\"8\" Dimensions=\"%d\">",
          cells + 1);
  print_group(e, c, "/", out);
  fprintf(out, "%s</DataItem>\n", name);
}

static void print_array(const index_entry *e, const output_context *c, const char *name,
                        bool is_vector, FILE *out) {
  fputs(" <Attribute Name=\"", out);
  print_name(name, out);
  fprintf(out,
          "\" AttributeType=\"%s\" Center=\"Cell\">\n"
          "  <DataItem Format=\"HDF\" NumberType=\"Float\" Precision=\"%zu\" Dimensions=\"1 %d "
          "%d%s\">",
          is_vector ? "Vector" : "Scalar", e->value_size, c->problem->mesh.ny, c->problem->mesh.nx,
          is_vector ? " 3" : "");
  print_group(e, c, is_vector ? "/VTKHDF/CellData/" : "/", out);
  print_name(name, out);
  fputs("</DataItem>\n </Attribute>\n", out);
}

static void print_entry(const index_entry *e, const output_context *c, FILE *out) {
  const mesh *m = &c->problem->mesh;
  const double dz = fmin(m->dx, m->dy);
  fprintf(out,
          "<Grid Name=\"%06d\" GridType=\"Uniform\">\n"
          " <Time Value=\"%.17g\"/>\n"
          " <Topology TopologyType=\"3DRectMesh\" Dimensions=\"2 %d %d\"/>\n"
          " <Geometry GeometryType=\"VXVYVZ\">\n",
          e->number, e->time, m->ny + 1, m->nx + 1);
  print_edges(e, c, "x_edges", m->nx, out);
  print_edges(e, c, "y_edges", m->ny, out);
  fprintf(out,
          "  <DataItem Format=\"XML\" NumberType=\"Float\" Precision=\"8\" Dimensions=\"2\">"
          "%.17g %.17g</DataItem>\n"
          " </Geometry>\n",
          -dz / 2, dz / 2);
  const field_table table = field_table_of(c->problem);
  cell_array arrays[MAX_FIELDS];
  for (int n = 0, count = list_cell_arrays(&table, e->fields, arrays); n < count; n++)
    print_array(e, c, arrays[n].name, arrays[n].is_vector, out);
  for (const char *name = e->quantities; name && *name; name = strchr(name, '/') + 1)
    print_array(e, c, name, false, out);
  fprintf(out, "</Grid>\n");
}

bool publish_index(snapshot_index *index, const output_context *c, report *r) {
  const file_name name = name_file(&c->output->prefix, FILE_INDEX, 0, NULL);
  FILE *out = begin_file(&name, r);
  if (out) {
    fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<Xdmf Version=\"2.0\">\n<Domain>\n"
                 "<Grid Name=\"flow\" GridType=\"Collection\" CollectionType=\"Temporal\">\n");
    for (int n = 0; n < index->count; n++)
      print_entry(&index->entries[n], c, out);
    fprintf(out, "</Grid>\n</Domain>\n</Xdmf>\n");
  }
  if (!end_file(out, &name, r))
    return false;
  index->published = index->count;
  return true;
}

bool read_index(const char *path, snapshot_index *index, report *r) {
  FILE *in = fopen(path, "re");
  char line[128], digits[8];
  while (in && is_clean(r) && fgets(line, sizeof line, in))
    if (sscanf(line, " <Grid Name=\"%6[0-9]\"", digits) == 1)
      add_to_index(index, (index_entry){.number = (int)strtol(digits, NULL, 10)}, r);
  if (!close_read_file(in))
    refuse(r, "cannot read %s: %s", path, strerror(errno));
  return is_clean(r);
}

bool is_in_published_index(const output_context *c, int number) {
  const file_name name = name_file(&c->output->prefix, FILE_INDEX, 0, NULL);
  snapshot_index listed = {0};
  report unreadable = {0};
  read_index(name.final, &listed, &unreadable);
  bool found = false;
  for (int n = 0; n < listed.count; n++)
    found |= listed.entries[n].number == number;
  empty_index(&listed);
  return found;
}
