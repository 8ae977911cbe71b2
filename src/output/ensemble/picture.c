// NAME_ensemble.png.
#include <math.h>
#include <stdlib.h>

#include "journal.h"
#include "plot/plot.h"
#include "solver/wall_loads.h"

enum { MOST_POINTS = 2000 };

quantity quantity_on_sheet(const output_context *c) {
  const output_settings *output = c->output;
  return output->images.count > 0   ? output->images.items[0].show
         : output->maps.count > 0   ? output->first_map
         : output->dataset.is_given ? output->dataset.show.items[0]
                                    : (quantity){field_names[DENSITY], output->total_code[DENSITY]};
}

// The first body's coefficients, against the last constant that differs among the first members.
static void draw_polar(const journal *j, member_record *record, const file_name *name, report *r) {
  const problem *p = j->context->problem;
  const int count = j->members < MOST_POINTS ? (int)j->members : MOST_POINTS,
            width = values_in_record(j), first = j->column_count + STATE_SIZE + 2 * p->bodies.count;
  double *rows = allocate_or_fail(r, (size_t)count * (size_t)width, sizeof *rows);
  double(*points)[2] = allocate_or_fail(r, (size_t)count * COEFFICIENTS, sizeof *points);
  int varied = FIRST_CONSTANT;
  for (int n = 0; n < count && is_clean(r) && read_member_record(j, n, record, r); n++) {
    memcpy(rows + (size_t)n * (size_t)width, record->values, (size_t)width * sizeof *rows);
    for (int k = varied; k < j->column_count; k++)
      varied = record->values[k] != rows[k] ? k : varied;
  }
  graph panels[COEFFICIENTS];
  for (int k = 0; k < COEFFICIENTS && is_clean(r); k++) {
    double(*own)[2] = points + (size_t)k * (size_t)count;
    bool is_rising = true;
    for (int n = 0; n < count; n++) {
      const double *values = rows + (size_t)n * (size_t)width;
      own[n][0] = values[varied];
      own[n][1] = values[STATUS_VALUE] == 0 ? values[first + k] : NAN;
      is_rising &= n == 0 || own[n][0] > own[n - 1][0];
    }
    panels[k] = (graph){j->columns[varied],
                        coefficient_names[k],
                        (const double(*)[2])own,
                        count,
                        SCALE_LINEAR,
                        NAN,
                        .is_scattered = !is_rising};
  }
  if (is_clean(r))
    plot_graphs(panels, COEFFICIENTS, name, r);
  free(rows);
  free(points);
}

static void draw_sheet(const journal *j, member_record *record, const file_name *name, report *r) {
  const problem *p = j->context->problem;
  const binning bins = bins_of_thumbnail(p);
  const size_t size = (size_t)bins.columns * (size_t)bins.rows;
  const int count = j->members < SHEET_MEMBERS ? (int)j->members : SHEET_MEMBERS;
  double *values = allocate_or_fail(r, (size_t)count * size, sizeof *values);
  for (int n = 0; n < count && values; n++)
    if (!read_member_record(j, n, record, r) || record->status != 0 ||
        !read_thumbnail(j, n, values + (size_t)n * size, r))
      for (size_t k = 0; k < size; k++)
        values[(size_t)n * size + k] = NAN;
  if (is_clean(r))
    plot_sheet(&(contact_sheet){quantity_on_sheet(j->context).name,
                                values,
                                count,
                                {bins.columns, bins.rows},
                                (p->grid.x[1] - p->grid.x[0]) / (p->grid.y[1] - p->grid.y[0])},
               name, r);
  free(values);
}

bool draw_ensemble(const journal *j, report *r) {
  const file_name name = name_file(&j->context->output->prefix, FILE_DIAGRAM, 0, "ensemble");
  member_record *record = allocate_or_fail(r, 1, bytes_in_record(j));
  if (record)
    (shows_polar(j) ? draw_polar : draw_sheet)(j, record, &name, r);
  free(record);
  return is_clean(r);
}
