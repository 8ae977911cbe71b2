// The exact Riemann solver against Toro's table 4.3, and in a vacuum.
#include "unit.h"

#include "verify/riemann.h"

TEST(star_values_are_toros) {
  static const struct {
    double left[STATE_SIZE], right[STATE_SIZE], star[4];
  } cases[] = {{{1, 0, 0, 1}, {0.125, 0, 0, 0.1}, {0.30313, 0.92745, 0.42632, 0.26557}},
               {{1, -2, 0, 0.4}, {1, 2, 0, 0.4}, {0.00189, 0, 0.02185, 0.02185}},
               {{1, 0, 0, 1000}, {1, 0, 0, 0.01}, {460.894, 19.5975, 0.57506, 5.99924}},
               {{1, 0, 0, 0.01}, {1, 0, 0, 100}, {46.0950, -6.19633, 5.99242, 0.57511}},
               {{5.99924, 19.5975, 0, 460.894},
                {5.99242, -6.19633, 0, 46.0950},
                {1691.64, 8.68975, 14.2823, 31.0426}}};
  for (int n = 0; n < 5; n++) {
    const riemann_solution s = solve_riemann(1.4, cases[n].left, 1.4, cases[n].right);
    const double found[] = {s.star_pressure, s.left.star_velocity, s.left.star_density,
                            s.right.star_density};
    for (int v = 0; v < 4; v++) // to 1e-5 relative, or to the five decimals printed
      assert_near(found[v], cases[n].star[v], fmax(1e-5 * fabs(cases[n].star[v]), 0.5e-5));
  }
}

TEST(a_vacuum_opens_at_the_escape_speed_and_keeps_the_mass) {
  const double left[] = {1.4, -8, 0, 1}, right[] = {1.4, 7, 0, 1}; // the sound speed is 1
  const riemann_solution s = solve_riemann(1.4, left, 1.4, right);
  double mean[STATE_SIZE];
  average_riemann(&s, -2.999, 1.999, mean);
  assert_true(mean[0] == 0 && mean[3] == 0);
  average_riemann(&s, -3.1, -3, mean);
  assert_true(mean[0] > 0);
  average_riemann(&s, -10, 10, mean);
  assert_near(20 * mean[0], 1.4 * (20 - 8 - 7), 1e-10);
}

TEST(helium_drives_the_known_shock_into_air) {
  const double helium[] = {1e6 / (2077.1 * 295), 0, 0, 1e6},
               air[] = {1e5 / (287.05 * 295), 0, 0, 1e5};
  const riemann_solution s = solve_riemann(5.0 / 3, helium, 1.4, air);
  assert_near(s.star_pressure, 458982, 0.5);
  assert_near(s.left.star_velocity, 437.25, 0.005);
  assert_near(-s.right.head / s.right.sound, 2.019, 5e-4);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(star_values_are_toros),
      cmocka_unit_test(helium_drives_the_known_shock_into_air),
      cmocka_unit_test(a_vacuum_opens_at_the_escape_speed_and_keeps_the_mass)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
