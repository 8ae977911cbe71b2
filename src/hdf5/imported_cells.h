// Checks the values that a file gives for one cell, and works out those of its gases and tracers.
#ifndef FLOWINIT_HDF5_IMPORTED_CELLS_H
#define FLOWINIT_HDF5_IMPORTED_CELLS_H

#include "state/field_table.h"

#include "base/report.h"

// What a file of fields holds.
typedef struct {
  const char *path;
  field_table table;
  gas_mixture mixture;
  unsigned present;
  double gamma;    // the file's own, or NaN if it names none
  double rounding; // how far the coarsest dataset may be from agreeing with the others
  variable_set known;
  bool is_partial; // it has neither set whole; what it lacks gets a stand-in
} file_contents;

// `values` has a place for each field. Afterward it holds the whole `known` set.
bool complete_cell(const file_contents *, double values[MAX_FIELDS], int i, int j, report *);

typedef struct {
  char text[48];
} attribute_name;

// Such as gamma_helium.
attribute_name attribute_of_gas(const char *property, const gas_settings *);

#endif
