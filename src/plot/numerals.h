// Numbers as print has them, in UTF-8 and in any locale: with a true minus, and raised powers.
#ifndef FLOWINIT_PLOT_NUMERALS_H
#define FLOWINIT_PLOT_NUMERALS_H

typedef struct {
  char text[64];
} numeral;

numeral with_decimals(double value, int decimals);
numeral with_digits(double value, int most_digits);
numeral power_of_ten(int exponent);

#endif
