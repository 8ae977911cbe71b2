#include "numerals.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static void append(numeral *n, const char *text) {
  const size_t used = strlen(n->text);
  snprintf(n->text + used, sizeof n->text - used, "%s", text);
}

numeral power_of_ten(int exponent) {
  static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  char plain[16];
  snprintf(plain, sizeof plain, "%d", exponent);
  numeral n = {"10"};
  for (const char *c = plain; *c; c++)
    append(&n, is_digit(*c) ? raised[*c - '0'] : "⁻");
  return n;
}

// From what printf makes of a finite number. Whatever else it holds is the locale's decimal point.
static numeral typeset(const char *plain) {
  numeral n = {""};
  for (; *plain && *plain != 'e'; plain++) {
    if (is_digit(*plain))
      append(&n, (char[]){*plain, '\0'});
    else if (*plain == '-')
      append(&n, "−");
    else if (is_digit(plain[1]))
      append(&n, ".");
  }
  if (*plain) {
    append(&n, "×");
    append(&n, power_of_ten((int)strtol(plain + 1, NULL, 10)).text);
  }
  return n;
}

// Adding 0 takes the sign from a zero.
numeral with_decimals(double value, int decimals) {
  char plain[32];
  snprintf(plain, sizeof plain, "%.*f", decimals, value + 0.0);
  return typeset(plain);
}

numeral with_digits(double value, int most_digits) {
  char plain[32];
  snprintf(plain, sizeof plain, "%.*g", most_digits, value + 0.0);
  return typeset(plain);
}
