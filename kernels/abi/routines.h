// The formulas of sources and of viscosity, as the step runs them.
//
// A *routine* is straight-line code that turns a cell's inputs into outputs. What depends only on
// t, or only on x and y, has been taken out of it as *factors*. It holds none of a config's
// numbers, so changing one compiles nothing.
#ifndef FLOWINIT_ABI_ROUTINES_H
#define FLOWINIT_ABI_ROUTINES_H

#include "abi/formulas.h"

typedef enum { SOURCE_ROUTINE, INSPECTION_ROUTINE, VISCOSITY_ROUTINE, ROUTINE_COUNT } routine_kind;

// Conserved variable v, as gas/mixture.h counts them, is input v of the sources' routine, and its
// increment is output v. Input AVAILABLE + v is what the cell would hold of it with no source.
// scheme/sources.h tells of the STIFFNESS. The inspection's output v is that of source v alone.
enum {
  CONSERVED_VALUES = STATE_SIZE + MAX_SCALARS,
  AVAILABLE = CONSERVED_VALUES,
  STEP_LENGTH = 2 * CONSERVED_VALUES,
  STIFFNESS = CONSERVED_VALUES
};

// The viscosity's inputs. Its output k is that of gas k.
enum { VISCOUS_DENSITY, VISCOUS_TEMPERATURE };

typedef enum {
  TAKE_INPUT, // these four take number `a` of their kind
  TAKE_NUMBER,
  TAKE_STORED_NUMBER,
  TAKE_PLANE,
  TAKE_LITERAL,
  OPERATE,    // on the slots a, b and c
  GIVE_OUTPUT // number `b`, from slot `a`
} statement_kind;

typedef struct {
  statement_kind action;
  opcode op;
  int slot, a, b, c;
  double literal;
} statement;

// A GPU takes the first few numbers straight from a kernel's arguments. The others are stored with
// the time factors.
enum { NEAR_NUMBERS = 24, MAX_SLOTS = 1 << 13 };

typedef struct {
  const statement *statements;
  int count, slots;
  int before_last; // how many of the statements give all outputs but the last
} routine;

// It is the routines' stored number or plane with that index.
typedef struct {
  span code;
  int index;
} stored_factor;

// A part of a source or a side that the time step must resolve: see scheme/pulses.h.
typedef struct {
  span code;
  double x[2], y[2]; // where it acts
} timed_term;

#endif
