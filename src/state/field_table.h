// The fields that a flow has. Halos, snapshots, filters and totals loop over this table. A field's
// number is its position here, and also that of its plane.
#ifndef FLOWINIT_FIELD_TABLE_H
#define FLOWINIT_FIELD_TABLE_H

#include "problem/problem.h"

typedef enum { CONSERVED_ROLE, DERIVED_ROLE } field_role;

// How a field reflects at a wall: the component of a vector that is normal to it changes sign.
typedef enum { EVEN, ODD_IN_X, ODD_IN_Y } field_parity;

typedef struct {
  const char *name;
  field_role role;
  field_parity parity;
  int partner;        // of the other role; the two trade planes in every step
  const char *vector; // that it is a component of, or NULL
  const char *total;  // what a conserved field's integral is called
} field_facts;

typedef struct {
  int count;
  field_facts fields[MAX_FIELDS];
  // Two sets of `independent` fields, by variable_set. Either fixes all the others.
  int independent;
  int variables[2][MAX_FIELDS / 2];
} field_table;

field_table field_table_of(const problem *);

// The field's number, or -1.
int find_field(const field_table *, const char *name);

// Bit n stands for field n.
unsigned mask_of(const field_table *, variable_set);

// The set that these fields belong to. The density is in both, and alone counts as primitive.
variable_set set_of_fields(const field_table *, unsigned mask);

#endif
