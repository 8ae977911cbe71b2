// Formulas as a graph, in which equal expressions are one node. It is for reshaping them.
#ifndef FLOWINIT_FORMULA_GRAPH_H
#define FLOWINIT_FORMULA_GRAPH_H

#include "abi/routines.h"
#include "compiler.h"

typedef enum {
  OPERATION,
  NUMBER,   // that a config gave, or one made from such
  LITERAL,  // a number of the method, which a routine may hold
  VARIABLE, // x, y, t or random(), as `operand` tells
  INPUT,    // of a routine
  FACTOR,   // its argument, which is worked out apart from the routine
  HELD      // its argument, which has no derivative
} node_kind;

// What a node depends on. A factor depends on nothing.
enum { ON_PLACE = 1, ON_TIME = 2, ON_INPUTS = 4, ON_BOTH = ON_PLACE | ON_TIME };

typedef struct node {
  node_kind kind;
  opcode op;
  operand_kind operand;
  double value;              // of a number; or which input, or which call of random()
  struct node *arguments[3]; // of a selection: the condition, and its values if true and if false

  int number;               // in order of creation
  unsigned depends, inputs; // the latter has a bit for each
  int depth;                // of the stack that its code needs
  bool is_positive;         // as its maker has promised
  struct node *next_in_bucket;
} node;

enum { GRAPH_BUCKETS = 1 << 12 };

typedef struct {
  memory_pool *pool;
  node *buckets[GRAPH_BUCKETS];
  int count;
} graph;

node *number(graph *, double);
node *literal(graph *, double);
node *input(graph *, int which);
node *wrapped(graph *, node_kind, node *);

// These fold what is constant, and drop what a zero makes idle.
node *unary(graph *, opcode, node *);
node *binary(graph *, opcode, node *, node *);
node *selection(graph *, node *condition, node *if_true, node *if_false);
node *rebuilt(graph *, const node *, node *const arguments[3]);

static inline node *sum(graph *g, node *a, node *b) { return binary(g, OP_ADD, a, b); }
static inline node *minus(graph *g, node *a, node *b) { return binary(g, OP_SUBTRACT, a, b); }
static inline node *times(graph *g, node *a, node *b) { return binary(g, OP_MULTIPLY, a, b); }
static inline node *over(graph *g, node *a, node *b) { return binary(g, OP_DIVIDE, a, b); }

// NOLINTBEGIN(clang-analyzer-core.NullDereference): it cannot know how many arguments a node has
static inline bool is_constant(const node *n) { return n->kind == NUMBER || n->kind == LITERAL; }
static inline bool is_zero(const node *n) { return is_constant(n) && n->value == 0; }
static inline bool has_op(const node *n, opcode op) { return n->kind == OPERATION && n->op == op; }
static inline bool is_sum(const node *n) {
  return has_op(n, OP_ADD) || has_op(n, OP_SUBTRACT) || has_op(n, OP_NEGATE);
}
// NOLINTEND(clang-analyzer-core.NullDereference)

#define EACH_ARGUMENT(n) for (int k = 0; k < 3 && (n)->arguments[k]; k++)

// `fields` gives the node for each field that the code reads.
node *node_of_code(graph *, const instruction *code, span, node *const *fields);

// Of a node that has no inputs, and whose depth is within FORMULA_STACK.
formula_code code_of_node(graph *, const node *);

// What each node has become in one pass over a graph. Set a node's result to seed the pass.
typedef struct {
  graph *graph;
  node **results;
  int size;
} rewriting;

rewriting begin_rewriting(graph *);
node **result_for(rewriting *, const node *); // valid until the next call

// With the seeded nodes replaced.
node *substituted(rewriting *, node *);

#endif
