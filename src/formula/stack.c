#include "stack.h"

int stack_needed(const instruction *code, int first, int end) {
  int depth = 0, most = 0;
  for (int n = first + 1; n < end; n++) {
    const bool selects = code[n].op == OP_SELECT || code[n].op == OP_SELECT_LAST;
    depth += code[n].op == OP_LOAD ? 1 : selects ? -2 : -(code[n].operand == OPERAND_STACK);
    most = depth > most ? depth : most;
  }
  return most;
}

// Each part is evaluated above the results of those before it.
static int stack_needed_in_turn(int first, int second, int third) {
  const int most = first > second + 1 ? first : second + 1;
  return most > third + 2 ? most : third + 2;
}

static void reverse(instruction *code, int first, int end) {
  for (int low = first, high = end - 1; low < high; low++, high--) {
    const instruction held = code[low];
    code[low] = code[high];
    code[high] = held;
  }
}

opcode order_selection(instruction *code, int condition, int if_true, int if_false, int end) {
  const int c = stack_needed(code, condition, if_true), a = stack_needed(code, if_true, if_false),
            b = stack_needed(code, if_false, end);
  if (stack_needed_in_turn(c, a, b) <= stack_needed_in_turn(b, c, a))
    return OP_SELECT;
  reverse(code, condition, if_false);
  reverse(code, if_false, end);
  reverse(code, condition, end);
  return OP_SELECT_LAST;
}
