// The formulas' functions, through the interpreter, against the C library's in long double.
#include "unit.h"

#include <float.h>
#include <stdio.h>

#define FORMULA_LANES 16
#include "formula/interpreter.h"

#ifndef BATCHES
#define BATCHES 1000
#endif

typedef struct {
  const char *name;
  opcode op;
  double most_ulp;
  long double (*unary)(long double), (*binary)(long double, long double);
} function;

static const function functions[] = {
    {"sin", OP_SIN, 1, sinl},       {"cos", OP_COS, 1, cosl},
    {"tan", OP_TAN, 2, tanl},       {"asin", OP_ASIN, 2, asinl},
    {"acos", OP_ACOS, 2, acosl},    {"atan", OP_ATAN, 2, atanl},
    {"sinh", OP_SINH, 2, sinhl},    {"cosh", OP_COSH, 1, coshl},
    {"tanh", OP_TANH, 2, tanhl},    {"exp", OP_EXP, 1, expl},
    {"log", OP_LOG, 2, logl},       {"atan2", OP_ATAN2, 2, NULL, atan2l},
    {"pow", OP_POW, 1, NULL, powl}, {"hypot", OP_HYPOT, 2, NULL, hypotl}};
enum { FUNCTIONS = sizeof functions / sizeof *functions };

static double ulp_between(double found, long double exact) {
  const double nearest = (double)exact;
  if (isnan(found) || isnan(nearest))
    return isnan(found) && isnan(nearest) ? 0 : HUGE_VAL;
  if (!signbit(found) != !signbit(nearest))
    return HUGE_VAL;
  if (isinf(nearest) || exact == 0)
    return found == nearest ? 0 : HUGE_VAL;
  return (double)(fabsl(found - exact) / fmaxl(ldexpl(1, ilogbl(exact) - 52), DBL_TRUE_MIN));
}

// A GPU takes one lane at a time, so that must give the same bits as all together.
static double worst_ulp(const function *f, const double *a, const double *b) {
  double found[FORMULA_LANES], worst = 0;
  memcpy(found, a, sizeof found);
  apply(f->op, found, b);
  EACH_LANE {
    const double p = a[lane], q = b[lane];
    const double error = ulp_between(found[lane], f->unary ? f->unary(p) : f->binary(p, q));
    if (!(error < f->most_ulp))
      print_error("%s of %a (and %a) is %a, off by %g ulp\n", f->name, p, q, found[lane], error);
    assert_true(error < f->most_ulp);
    worst = fmax(worst, error);
    double alone = p;
    if (!isnan(found[lane])) {
      apply_function(f->op, 1, &alone, &q);
      assert_true(bits_of(alone) == bits_of(found[lane]));
    }
  }
  return worst;
}

static uint64_t draw(void) {
  static uint64_t count;
  return scrambled(count++);
}

static double within(double limit) { return (double)(int64_t)draw() * 0x1p-63 * limit; }

enum { FIRST_KINDS = 9, SECOND_KINDS = 5 };

static double first_argument(int kind) {
  switch (kind) {
  case 0: return from_bits(draw());
  case 1: return within(1);
  case 2: return within(4);
  case 3: return within(750);
  case 4: return fabs(within(2));
  case 5: return ldexp(within(1), (int)within(64));
  case 6: return 1 + ldexp(within(1), -(int)(draw() % 54));
  case 7: return ldexp(within(1), -1010 - (int)(draw() % 64));
  default: return (double)(roundl(ldexp(within(1), (int)(draw() % 40))) * acosl(0)); // n pi/2
  }
}

static double second_argument(int kind, double first) {
  switch (kind) {
  case 0: return from_bits(draw());
  case 1: return within(4);
  case 2: return first * within(3);
  case 3: return round(within(12));
  default: return within(750) / log(fabs(first)); // powers of every size
  }
}

TEST(each_is_within_its_bound_over_its_whole_domain) {
  if (LDBL_MANT_DIG < 64)
    skip();
  for (const function *f = functions; f < functions + FUNCTIONS; f++) {
    double a[FORMULA_LANES], b[FORMULA_LANES], worst = 0;
    for (int n = 0; n < BATCHES * FIRST_KINDS; n++) {
      EACH_LANE a[lane] = first_argument(n % FIRST_KINDS);
      EACH_LANE b[lane] = second_argument(n % SECOND_KINDS, a[lane]);
      worst = fmax(worst, worst_ulp(f, a, b));
    }
    printf("%s: %.2f ulp\n", f->name, worst);
  }
}

TEST(special_cases_are_those_of_c) {
  static const double edges[] = {0,
                                 DBL_TRUE_MIN,
                                 3 * DBL_TRUE_MIN,
                                 DBL_MIN,
                                 1e-160,
                                 0x1p-27,
                                 0.5,
                                 1 - 0x1p-53,
                                 1,
                                 1 + 0x1p-52,
                                 2,
                                 2.5,
                                 3,
                                 8,
                                 9,
                                 20,
                                 709.78,
                                 709.79,
                                 710.47,
                                 710.48,
                                 745.1,
                                 745.2,
                                 1023,
                                 1024,
                                 1074,
                                 1075,
                                 0x1p20,
                                 0x1p53 - 1,
                                 0x1p53,
                                 1e160,
                                 DBL_MAX,
                                 INFINITY,
                                 NAN,
                                 0x1.6ac5b262ca1ffp849}; // the double nearest to a multiple of pi/2
  enum { EDGES = sizeof edges / sizeof *edges };
  for (const function *f = functions; f < functions + FUNCTIONS; f++)
    for (int n = 0; n < EDGES * EDGES; n++) {
      double a[FORMULA_LANES], b[FORMULA_LANES];
      EACH_LANE a[lane] = lane & 1 ? -edges[n % EDGES] : edges[n % EDGES];
      EACH_LANE b[lane] = lane & 2 ? -edges[n / EDGES] : edges[n / EDGES];
      worst_ulp(f, a, b);
    }
}

TEST(a_power_that_is_a_double_is_exact) {
  for (int base = -300; base <= 300; base++) {
    double product = 1;
    for (int n = 0; n < 60 && fabs(product) < 0x1p53; n++) {
      assert_true(power(base, n) == product);
      assert_true(power(base * base, 0.5 * n) == fabs(product));
      product *= base;
    }
  }
  for (int n = -1074; n < 1024; n++)
    assert_true(power(2, n) == ldexp(1, n));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_is_within_its_bound_over_its_whole_domain),
      cmocka_unit_test(special_cases_are_those_of_c),
      cmocka_unit_test(a_power_that_is_a_double_is_exact)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
