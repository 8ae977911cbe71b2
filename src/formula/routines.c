#include "routines.h"

typedef struct {
  graph *graph;
  routine_data *data;
  int *uses, *slots; // for each node: by statements still to come; and 1 more than its slot
  int *free_slots, free_count;
  statement *statements;
  routine made;
} writer;

static void count_uses(writer *w, const node *n) {
  if (n->kind == HELD)
    count_uses(w, n->arguments[0]);
  else if (w->uses[n->number]++ == 0 && n->kind == OPERATION)
    EACH_ARGUMENT(n) { count_uses(w, n->arguments[k]); }
}

static int add_statement(writer *w, statement s) {
  if (s.action != GIVE_OUTPUT)
    s.slot = w->free_count > 0 ? w->free_slots[--w->free_count] : w->made.slots++;
  w->statements = pool_grow(w->graph->pool, w->statements, (size_t)w->made.count, sizeof s);
  w->statements[w->made.count++] = s;
  return s.slot;
}

static int store_number(writer *w, double value) {
  routine_data *d = w->data;
  d->stored_numbers =
      pool_grow(w->graph->pool, d->stored_numbers, (size_t)d->stored_count, sizeof value);
  d->stored_numbers[d->stored_count] = value;
  return d->stored_count++;
}

static statement taking_number(writer *w, double value) {
  routine_data *d = w->data;
  if (d->number_count == NEAR_NUMBERS)
    return (statement){TAKE_STORED_NUMBER, .a = store_number(w, value)};
  d->numbers[d->number_count] = value;
  return (statement){TAKE_NUMBER, .a = d->number_count++};
}

static int index_of_factor(writer *w, const node *expression) {
  routine_data *d = w->data;
  for (int n = 0; n < d->factor_count; n++)
    if (d->factors[n] == expression)
      return d->indices[n];
  const size_t count = (size_t)d->factor_count++;
  d->factors = pool_grow(w->graph->pool, d->factors, count, sizeof(node *));
  d->indices = pool_grow(w->graph->pool, d->indices, count, sizeof *d->indices);
  d->factors[count] = expression;
  return d->indices[count] = expression->depends & ON_PLACE ? d->plane_count++ : store_number(w, 0);
}

static void release(writer *w, const node *n, int slot) {
  if (n->kind == HELD)
    release(w, n->arguments[0], slot);
  else if (n->kind == NUMBER || --w->uses[n->number] == 0)
    w->free_slots[w->free_count++] = slot;
}

// Each use of a number has its own, so that two which happen to be equal change no statement.
static int slot_of(writer *w, const node *n) {
  if (n->kind == HELD)
    return slot_of(w, n->arguments[0]);
  if (n->kind == NUMBER)
    return add_statement(w, taking_number(w, n->value));
  if (w->slots[n->number] > 0)
    return w->slots[n->number] - 1;
  statement s = {OPERATE, n->op};
  int slots[3] = {0};
  if (n->kind == OPERATION) {
    for (int numbers = 0; numbers < 2; numbers++) // they come last, and so hold no slot for long
      EACH_ARGUMENT(n) {
        if ((n->arguments[k]->kind == NUMBER) == numbers)
          slots[k] = slot_of(w, n->arguments[k]);
      }
    s.a = slots[0];
    s.b = slots[n->arguments[1] ? 1 : 0];
    s.c = slots[n->arguments[2] ? 2 : 0];
  } else if (n->kind == FACTOR) {
    s = (statement){n->arguments[0]->depends & ON_PLACE ? TAKE_PLANE : TAKE_STORED_NUMBER,
                    .a = index_of_factor(w, n->arguments[0])};
  } else {
    s = n->kind == INPUT ? (statement){TAKE_INPUT, .a = (int)n->value}
                         : (statement){TAKE_LITERAL, .literal = n->value};
  }
  w->slots[n->number] = add_statement(w, s) + 1;
  if (n->kind == OPERATION)
    EACH_ARGUMENT(n) { release(w, n->arguments[k], slots[k]); }
  return w->slots[n->number] - 1;
}

routine routine_of(graph *g, node *const *outputs, int count, routine_data *data) {
  const size_t bytes = ((size_t)g->count + 3) * sizeof(int);
  writer w = {g, data, pool_allocate(g->pool, bytes), pool_allocate(g->pool, bytes),
              pool_allocate(g->pool, bytes)};
  for (int n = 0; n < count; n++)
    if (outputs[n])
      count_uses(&w, outputs[n]);
  for (int n = 0; n < count; n++) {
    if (!outputs[n])
      continue;
    w.made.before_last = w.made.count;
    const int slot = slot_of(&w, outputs[n]);
    add_statement(&w, (statement){GIVE_OUTPUT, .a = slot, .b = n});
    release(&w, outputs[n], slot);
  }
  w.made.statements = w.statements;
  return w.made;
}
