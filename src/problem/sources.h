// The outputs of the sources' routines, as nodes that formula/factors.h has separated.
#ifndef FLOWINIT_PROBLEM_SOURCES_H
#define FLOWINIT_PROBLEM_SOURCES_H

#include "formula/factors.h"
#include "problem.h"

typedef struct {
  node *given[CONSERVED_VALUES]; // the config's formulas, as they stand
  node *outputs[STIFFNESS + 1], *inspected[CONSERVED_VALUES];
  int sourced, reacting, read; // these and the next as the model has them
  bool stiffen;
} source_nodes;

source_nodes nodes_of_sources(const problem *, const instruction *code, separation *);

#endif
