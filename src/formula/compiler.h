// Compiles a formula by recursive descent, for the machine of formula/interpreter.h.
#ifndef FLOWINIT_FORMULA_COMPILER_H
#define FLOWINIT_FORMULA_COMPILER_H

#include "abi/context.h"
#include "base/suggestions.h"

enum {
  MAX_FORMULA_LENGTH = 10000, // in characters, and in operations once constants are put in
  MAX_FORMULA_NESTING = 100,
  MAX_CONDITIONS = 100 // in one chain of ?:
};

// OF_STATE has the place and the state so far, but neither its derivatives nor the time.
typedef enum {
  FIXED_NUMBER,
  OF_PLACE,
  OF_GAS, // the place, the density and the temperature
  OF_STATE,
  OF_PLACE_AND_TIME,
  OF_STATE_AND_TIME,
  OF_FLOW
} formula_scope;

static inline bool reads_state_alone(formula_scope scope) {
  return scope == OF_STATE || scope == OF_STATE_AND_TIME;
}

typedef struct {
  const instruction *code;
  int length;
} formula_code;

// A name is faulty if its own definition has a mistake, which its owner reports.
typedef enum {
  NAME_FOUND,
  NAME_UNKNOWN,
  NAME_CIRCULAR,
  NAME_FAULTY,
  NAME_OUT_OF_SCOPE
} name_status;

// The caller owns every name but the functions, x, y, t and pi. `look_up` may compile formulas.
typedef struct {
  memory_pool *pool;
  name_status (*look_up)(void *owner, const char *name, formula_scope, formula_code *value);
  void (*suggest)(void *owner, formula_scope, suggestion *);
  void *owner;
  bool has_constant_t; // then T means that constant, and only t the time
  int nesting;         // of all the formulas now being compiled
} formula_compiler;

typedef struct {
  const char *cause; // NULL if a faulty name is to blame
  const char *where; // in the formula's text
} formula_error;

// `path` is the formula's key, which seeds its calls of random().
bool compile_formula(formula_compiler *, const char *path, const char *text, formula_scope,
                     formula_code *, formula_error *);

formula_code single_load(memory_pool *, operand_kind, double constant);

bool is_built_in_name(const char *name);

#endif
