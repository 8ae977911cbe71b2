// cmocka, with what it needs before it.
#ifndef FLOWINIT_UNIT_H
#define FLOWINIT_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>
#undef fail // report.h has a function of this name

#define TEST(name) static void name(__attribute__((unused)) void **state)

// cmocka's own comparison rounds to float, and lets a NaN pass.
#define assert_near(actual, expected, tolerance)                                                   \
  assert_true(fabs((actual) - (expected)) <= (tolerance))

#endif
