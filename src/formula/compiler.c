#include "compiler.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "expressions.h"
#include "formula/interpreter.h"
#include "noises.h"

typedef struct {
  formula_compiler *compiler;
  const char *path, *text, *at;
  formula_scope scope;
  int random_calls;
  bool failed;
  formula_error error;
  instruction *code;
  int length;
} parser;

typedef struct {
  const char *text;
  opcode op;
  int rank; // a function's arguments; an operator's precedence
} symbol;

static const symbol functions[] = {
    {"sin", OP_SIN, 1},    {"cos", OP_COS, 1},     {"tan", OP_TAN, 1},     {"asin", OP_ASIN, 1},
    {"acos", OP_ACOS, 1},  {"atan", OP_ATAN, 1},   {"atan2", OP_ATAN2, 2}, {"sinh", OP_SINH, 1},
    {"cosh", OP_COSH, 1},  {"tanh", OP_TANH, 1},   {"exp", OP_EXP, 1},     {"log", OP_LOG, 1},
    {"sqrt", OP_SQRT, 1},  {"pow", OP_POW, 2},     {"abs", OP_ABS, 1},     {"min", OP_MIN, 2},
    {"max", OP_MAX, 2},    {"hypot", OP_HYPOT, 2}, {"floor", OP_FLOOR, 1}, {"mod", OP_MOD, 2},
    {"random", OP_LOAD, 0}};
enum { ORDERING = 4 };
static const symbol operators[] = {{"||", OP_OR, 1},
                                   {"&&", OP_AND, 2},
                                   {"==", OP_EQUAL, 3},
                                   {"!=", OP_NOT_EQUAL, 3},
                                   {"<=", OP_LESS_EQUAL, ORDERING},
                                   {">=", OP_GREATER_EQUAL, ORDERING},
                                   {"<", OP_LESS, ORDERING},
                                   {">", OP_GREATER, ORDERING},
                                   {"+", OP_ADD, 5},
                                   {"-", OP_SUBTRACT, 5},
                                   {"*", OP_MULTIPLY, 6},
                                   {"/", OP_DIVIDE, 6}};
static const char *const variables[] = {"x", "y", "t", "pi"};

static const symbol *find_function(const char *name) {
  for (int n = 0; n < LENGTH_OF(functions); n++)
    if (strcmp(functions[n].text, name) == 0)
      return &functions[n];
  return NULL;
}

bool is_built_in_name(const char *name) {
  for (int n = 0; n < LENGTH_OF(variables); n++)
    if (strcmp(variables[n], name) == 0)
      return true;
  return find_function(name) != NULL;
}

formula_code single_load(memory_pool *pool, operand_kind operand, double constant) {
  instruction *load = pool_allocate(pool, sizeof *load);
  *load = (instruction){OP_LOAD, operand, constant};
  return (formula_code){load, 1};
}

static void reject(parser *p, const char *where, const char *cause) {
  if (!p->failed)
    p->error = (formula_error){cause, where};
  p->failed = true;
}

static bool accept(parser *p, const char *token) {
  p->at += strspn(p->at, " \t\r\n");
  const bool found = !p->failed && starts_with(p->at, token);
  p->at += found ? strlen(token) : 0;
  return found;
}

static void reject_unexpected(parser *p, const char *expected) {
  const char *at = p->at;
  const bool decimal_comma =
      *at == ',' && at > p->text && isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]);
  reject(p, at,
         decimal_comma ? "a number has a decimal point, not a decimal comma"
         : !isascii(*at)
             ? "this character is not ASCII, like a no-break space or a long minus; retype it"
         : *at == '='                            ? "a test for equality is written =="
         : *at == '&' || !strncmp(at, "and ", 4) ? "\"and\" is written &&"
         : *at == '|' || !strncmp(at, "or ", 3)  ? "\"or\" is written ||"
         : *at == '*' && at > p->text && at[-1] == '*'
             ? "a power is written ^"
             : pool_format(p->compiler->pool, "expected %s", expected));
}

static void emit(parser *p, instruction next) {
  if (p->length == MAX_FORMULA_LENGTH)
    reject(p, p->at, "with its constants put in, it is past the limit of 10000 operations");
  if (p->failed)
    return;
  p->code = pool_grow(p->compiler->pool, p->code, (size_t)p->length, sizeof *p->code);
  p->code[p->length++] = next;
}

static void load(parser *p, operand_kind operand, double value) {
  emit(p, (instruction){OP_LOAD, operand, value});
}

// Replaces the code from `start` on by its value, if it has only one.
static void fold_constants(parser *p, int start) {
  if (p->failed || p->length - start > 4)
    return;
  for (int n = start; n < p->length; n++)
    if (p->code[n].operand != OPERAND_CONSTANT)
      return;
  double value;
  evaluate(&(program){.code = p->code}, (span){start, p->length - start}, &(points){.i = 0},
           &value);
  p->length = start;
  load(p, OPERAND_CONSTANT, value);
}

static void apply_unary(parser *p, opcode op, int start) {
  emit(p, (instruction){op, OPERAND_CONSTANT, 0});
  fold_constants(p, start);
}

// The operands' code starts at `left` and `right`. One that is a single load needs no stack.
static void apply_binary(parser *p, opcode op, int left, int right) {
  if (p->failed)
    return;
  instruction *last = &p->code[p->length - 1];
  if (p->length - right == 1) {
    const bool squares = op == OP_POW && last->operand == OPERAND_CONSTANT && last->constant == 2;
    last->op = squares ? OP_SQUARE : op;
  } else if (right - left == 1 && (op == OP_ADD || op == OP_MULTIPLY)) {
    const instruction first = p->code[left];
    memmove(&p->code[left], &p->code[right], (size_t)(p->length - right) * sizeof first);
    *last = (instruction){op, first.operand, first.constant};
  } else {
    emit(p, (instruction){op, OPERAND_STACK, 0});
  }
  fold_constants(p, left);
}

static void parse_conditional(parser *);

// From the key and the call's position in it, so that editing other formulas changes no number.
static double random_call_id(parser *p) {
  uint64_t id = (uint64_t)p->random_calls++;
  for (const char *c = p->path; *c; c++)
    id = scrambled(id) ^ (unsigned char)*c;
  return (double)(scrambled(id) >> 11);
}

static void parse_call(parser *p, const symbol *function, const char *name) {
  const int start = p->length;
  int count = 0;
  if (!accept(p, "("))
    reject(p, p->at, "a function needs its arguments in ( )");
  if (!accept(p, ")")) {
    do {
      const int next = p->length;
      parse_conditional(p);
      if (count++ > 0)
        apply_binary(p, function->op, start, next);
    } while (accept(p, ","));
    if (!accept(p, ")"))
      reject_unexpected(p, "an operator, a comma or )");
  }
  const bool takes_more = function->op == OP_MIN || function->op == OP_MAX;
  if (count != function->rank && !(takes_more && count > 2))
    reject(p, name,
           pool_format(p->compiler->pool, "%s takes %d argument%s, not %d", function->text,
                       function->rank, plural(function->rank), count));
  if (function->rank == 1)
    apply_unary(p, function->op, start);
  if (function->rank == 0)
    load(p, OPERAND_RANDOM, random_call_id(p));
}

// Its arguments, after the opening bracket.
static void parse_noise(parser *p, const char *name) {
  const int start = p->length;
  double periods[2] = {NAN, NAN};
  for (int n = 0; n < 2; n++) {
    parse_conditional(p);
    if (p->length == start + 1 && p->code[start].operand == OPERAND_CONSTANT)
      periods[n] = p->code[start].constant;
    p->length = start;
    if (!accept(p, n == 0 ? "," : ")"))
      reject(p, name, "noise takes 2 arguments: the least and the most periods across the domain");
  }
  if (0 <= periods[0] && periods[0] <= periods[1] && periods[1] <= MOST_PERIODS)
    load(p, OPERAND_NOISE, call_of_noise((uint64_t)random_call_id(p), periods[0], periods[1]));
  else
    reject(p, name, "noise(k0, k1) takes two fixed numbers, with 0 <= k0 <= k1 <= 128");
}

static void reject_unknown(parser *p, const char *name, const char *where) {
  suggestion nearest = {.typed = strcmp(name, "ln") == 0 ? "log" : name};
  if (accept(p, "(")) {
    for (int n = 0; n < LENGTH_OF(functions); n++)
      consider(&nearest, functions[n].text);
    consider(&nearest, "noise");
  } else {
    p->compiler->suggest(p->compiler->owner, p->scope, &nearest);
    for (int n = 0; n < LENGTH_OF(variables); n++)
      consider(&nearest, variables[n]);
  }
  memory_pool *pool = p->compiler->pool;
  reject(p, where, pool_format(pool, "unknown name %.60s%s", name, did_you_mean(pool, &nearest)));
}

static void put_in_definition(parser *p, const char *name, const char *where) {
  formula_code value;
  switch (p->compiler->look_up(p->compiler->owner, name, p->scope, &value)) {
  case NAME_FOUND:
    for (int n = 0; n < value.length; n++)
      emit(p, value.code[n]);
    break;
  case NAME_UNKNOWN: reject_unknown(p, name, where); break;
  case NAME_CIRCULAR:
    reject(p, where, "this depends on the very value that it helps to define");
    break;
  case NAME_OUT_OF_SCOPE:
    reject(p, where,
           pool_format(p->compiler->pool,
                       p->scope == OF_GAS
                           ? "a viscosity may read x, y, density and temperature, but not %.60s"
                           : "%.60s is a quantity, which only regions, sources, derived and "
                             "output.history can read",
                       name));
    break;
  case NAME_FAULTY: reject(p, where, NULL); break;
  }
}

static void parse_name(parser *p) {
  const char *where = p->at;
  while (isalnum((unsigned char)*p->at) || *p->at == '_')
    p->at++;
  const char *typed = pool_format(p->compiler->pool, "%.*s", (int)(p->at - where), where);
  const bool is_constant_t = strcmp(typed, "T") == 0 && p->compiler->has_constant_t;
  const char *name = is_constant_t ? typed : pool_lower_case(p->compiler->pool, typed);
  const int start = p->length;
  const symbol *function = find_function(name);
  if (function)
    parse_call(p, function, where);
  else if (strcmp(name, "noise") == 0 && accept(p, "(")) // alone, it may name a constant
    parse_noise(p, where);
  else if (strlen(name) == 1 && strchr("xyt", *name))
    load(p, *name == 'x' ? OPERAND_X : *name == 'y' ? OPERAND_Y : OPERAND_T, 0);
  else if (strcmp(name, "pi") == 0)
    load(p, OPERAND_CONSTANT, M_PI);
  else
    put_in_definition(p, name, where);
  for (int n = start; n < p->length; n++) {
    const operand_kind operand = p->code[n].operand;
    if (operand == OPERAND_T && p->scope < OF_PLACE_AND_TIME)
      reject(p, where,
             "the time t can be used only in boundary, sources and exact, and in derived and "
             "output.history");
    if (reads_state_alone(p->scope) &&
        (operand > OPERAND_FIELD ||
         (operand == OPERAND_FIELD && p->code[n].constant == SOLID_SHARE)))
      reject(p, where,
             "this reads the state at one point, so it has no derivatives, solid or maps");
    if (operand != OPERAND_CONSTANT && p->scope == FIXED_NUMBER)
      reject(p, where, "this key is one number, so it cannot depend on x, y or random()");
  }
}

static void parse_primary(parser *p) {
  if (accept(p, "(")) {
    parse_conditional(p);
    if (!accept(p, ")"))
      reject_unexpected(p, "an operator or )");
    return;
  }
  char *end = NULL;
  if (isdigit((unsigned char)*p->at) || *p->at == '.')
    load(p, OPERAND_CONSTANT, strtod(p->at, &end));
  if (end && end > p->at)
    p->at = end;
  else if (isalpha((unsigned char)*p->at))
    parse_name(p);
  else
    reject_unexpected(p, "a number, a name or (");
}

// Calls `parse` unless that would go too deep, counting the constants that led here.
static void descend(parser *p, void (*parse)(parser *)) {
  if (++p->compiler->nesting > MAX_FORMULA_NESTING)
    reject(p, p->at, "it is nested past the limit of 100");
  if (!p->failed)
    parse(p);
  p->compiler->nesting--;
}

static void parse_unary(parser *p) {
  const int start = p->length;
  if (accept(p, "-") || accept(p, "\u2212") || accept(p, "!") || accept(p, "+")) {
    const char sign = p->at[-1];
    descend(p, parse_unary);
    if (sign != '+')
      apply_unary(p, sign == '!' ? OP_NOT : OP_NEGATE, start);
    return;
  }
  descend(p, parse_primary);
  if (accept(p, "^")) {
    const int exponent = p->length;
    descend(p, parse_unary);
    apply_binary(p, OP_POW, start, exponent);
  }
}

static void parse_binary(parser *p, int least_rank) {
  const int start = p->length;
  int last_rank = 0;
  parse_unary(p);
  for (int n = 0; n < LENGTH_OF(operators); n++) {
    const symbol *next = &operators[n];
    if (next->rank < least_rank || !accept(p, next->text))
      continue;
    if (next->rank == ORDERING && last_rank == ORDERING)
      reject(p, p->at - strlen(next->text), "write a < b && b < c, not a < b < c");
    const int right = p->length;
    parse_binary(p, next->rank + 1);
    apply_binary(p, next->op, start, right);
    last_rank = next->rank;
    n = -1;
  }
}

// How much of the machine's stack the expression from `first` up to `end` needs.
static int stack_needed(const instruction *code, int first, int end) {
  int depth = 0, most = 0;
  for (int n = first + 1; n < end; n++) {
    depth += change_of_depth(code[n]);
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

// The three parts of c ? a : b start at these places. Moves b to the front if that saves stack, as
// it does all along a chain, and returns the operation that finishes the selection.
static opcode order_selection(instruction *code, int condition, int if_true, int if_false,
                              int end) {
  const int c = stack_needed(code, condition, if_true), a = stack_needed(code, if_true, if_false),
            b = stack_needed(code, if_false, end);
  if (stack_needed_in_turn(c, a, b) <= stack_needed_in_turn(b, c, a))
    return OP_SELECT;
  reverse(code, condition, if_false);
  reverse(code, if_false, end);
  reverse(code, condition, end);
  return OP_SELECT_LAST;
}

static void select_between(parser *p, int condition, int if_true, int if_false) {
  if (!p->failed)
    apply_unary(p, order_selection(p->code, condition, if_true, if_false, p->length), condition);
}

// c1 ? a1 : c2 ? a2 : b is a loop, so that its length does not count as nesting.
static void parse_conditional(parser *p) {
  int condition[MAX_CONDITIONS + 1] = {p->length}, if_true[MAX_CONDITIONS], count = 0;
  for (parse_binary(p, 1); accept(p, "?"); parse_binary(p, 1)) {
    if (count == MAX_CONDITIONS) {
      reject(p, p->at - 1, "this chain of ?: is past the limit of 100 conditions");
      return;
    }
    if_true[count] = p->length;
    descend(p, parse_conditional);
    if (!accept(p, ":"))
      reject_unexpected(p, "the : of c ? a : b");
    condition[++count] = p->length;
  }
  while (count-- > 0)
    select_between(p, condition[count], if_true[count], condition[count + 1]);
}

bool compile_formula(formula_compiler *compiler, const char *path, const char *text,
                     formula_scope scope, formula_code *result, formula_error *error) {
  parser p = {.compiler = compiler, .path = path, .text = text, .at = text, .scope = scope};
  if (strlen(text) > MAX_FORMULA_LENGTH)
    reject(&p, text, "it is past the limit of 10000 characters");
  parse_conditional(&p);
  if (accept(&p, "") && *p.at)
    reject_unexpected(&p, "an operator, such as *, or the formula's end");
  if (stack_needed(p.code, 0, p.length) > FORMULA_STACK)
    reject(&p, text, "it is nested past the limit of 24 unfinished operations");
  *result = (formula_code){p.code, p.length};
  *error = p.error;
  return !p.failed;
}
