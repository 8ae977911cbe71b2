#include "expressions.h"

bool is_same_code(const instruction *code, span a, span b) {
  bool is_same = a.count == b.count;
  for (int n = 0; is_same && n < a.count; n++) {
    const instruction one = code[a.first + n], other = code[b.first + n];
    is_same = one.op == other.op && one.operand == other.operand && one.constant == other.constant;
  }
  return is_same;
}

bool may_have_edges(const instruction *code, span formula) {
  for (int n = formula.first; n < formula.first + formula.count; n++)
    if (gives_truth(code[n].op) || is_selection(code[n].op) || is_clip(code[n].op) ||
        has_steps(code[n].op))
      return true;
  return false;
}

int find_conditions(const instruction *code, span formula, span *found) {
  int count = 0;
  for (int last = formula.first + formula.count - 1; last > formula.first; last--) {
    if (gives_truth(code[last].op)) {
      found[count] = expression_before(code, last + 1);
      last = found[count++].first;
    } else if (is_selection(code[last].op)) {
      span test = expression_before(code, expression_before(code, last).first);
      test = code[last].op == OP_SELECT ? expression_before(code, test.first) : test;
      if (!gives_truth(code[test.first + test.count - 1].op))
        found[count++] = test;
    }
  }
  return count;
}
