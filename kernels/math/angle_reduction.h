// An angle's magnitude as n pi/2 + r, with |r| <= pi/4. No double but 0 has |r| under 2^-61.
#ifndef FLOWINIT_MATH_ANGLE_REDUCTION_H
#define FLOWINIT_MATH_ANGLE_REDUCTION_H

#include "math/double_double.h"

#define HALF_PI 0x1.921fb54442d18p+0
#define HALF_PI_LOW 0x1.1a62633145c07p-54

typedef struct {
  double_double rest; // r
  uint64_t quarters;  // n, in the last two bits
} reduced_angle;

INLINE bool is_moderate_angle(double x) { return fabs(x) < 0x1p20; }

// Subtracts pi/2 in three parts (Cody and Waite 1980). The second has 33 bits, so that its product
// with n is exact.
INLINE reduced_angle reduce_moderate_angle(double x) {
  const double two_over_pi = 0x1.45f306dc9c883p-1, second = 0x1.1a62633100000p-54,
               third = 0x1.1701b839a2520p-88;
  const double shifted = fma(fabs(x), two_over_pi, ROUNDER), n = shifted - ROUNDER;
  const double first = fma(-n, HALF_PI, fabs(x)), high = fma(-n, second, first);
  const reduced_angle angle = {{high, fma(-n, third, fma(-n, second, first - high))},
                               bits_of(shifted)};
  return angle;
}

// The 64 bits of 2/pi from bit `first` on, where bit 64 has the weight 1/2.
INLINE uint64_t bits_of_two_over_pi(int first) {
  static const uint64_t words[] = {0,
                                   0xa2f9836e4e441529,
                                   0xfc2757d1f534ddc0,
                                   0xdb6295993c439041,
                                   0xfe5163abdebbc561,
                                   0xb7246e3a424dd2e0,
                                   0x06492eea09d1921c,
                                   0xfe1deb1cb129a73e,
                                   0xe88235f52ebb4484,
                                   0xe99c7026b45f7e41,
                                   0x3991d639835339f4,
                                   0x9c845f8bbdf9283b,
                                   0x1ff897ffde05980f,
                                   0xef2f118b5a0a6d1f,
                                   0x6d367ecf27cb09b7,
                                   0x4f463f669e5fea2d,
                                   0x7527bac7ebe5f17b,
                                   0x3d0739f78a5292ea,
                                   0x6bfb5fb11f8d5d08,
                                   0x56033046fc7b6bab};
  return words[first / 64] << first % 64 | words[first / 64 + 1] >> 1 >> (63 - first % 64);
}

INLINE uint64_t upper_product(uint64_t a, uint64_t b) {
  const uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
  const uint64_t cross = (a >> 32) * b_low + (a_low * b_low >> 32);
  return (a >> 32) * (b >> 32) + (cross >> 32) + ((a_low * (b >> 32) + (uint32_t)cross) >> 32);
}

// Multiplies by only those bits of 2/pi that bear on the product modulo 4 (Payne and Hanek 1983).
// `upper` and `lower` hold that product, with 126 bits after the point.
OUT_OF_LINE reduced_angle reduce_huge_angle(double x) {
  const uint64_t bits = bits_of(fabs(x)), unit = (uint64_t)1 << 52, mantissa = bits % unit + unit;
  const int first = (int)(bits >> 52) - 1075 + 62;
  const uint64_t middle = bits_of_two_over_pi(first + 64);
  const uint64_t carried = upper_product(mantissa, bits_of_two_over_pi(first + 128));
  const uint64_t lower = mantissa * middle + carried;
  const uint64_t upper =
      mantissa * bits_of_two_over_pi(first) + upper_product(mantissa, middle) + (lower < carried);
  const uint64_t quarters = (upper + ((uint64_t)1 << 61)) >> 62;
  const int64_t whole = (int64_t)(upper - (quarters << 62));
  double_double part = ordered_sum((double)whole, (double)(lower >> 11) * 0x1p-53);
  part.low += (double)(whole - (int64_t)(double)whole) + (double)(lower % 2048) * 0x1p-64;
  const double_double rest = exact_product(part.high, HALF_PI);
  const double low = fma(part.low, HALF_PI, fma(part.high, HALF_PI_LOW, rest.low));
  const reduced_angle angle = {
      ordered_sum(isfinite(x) ? rest.high * 0x1p-62 : (double)NAN, low * 0x1p-62), quarters};
  return angle;
}

INLINE reduced_angle reduce_angle(double x) {
  return is_moderate_angle(x) ? reduce_moderate_angle(x) : reduce_huge_angle(x);
}

#endif
