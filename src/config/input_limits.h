// The limits that docs/config.md states, but for those on one formula.
#ifndef FLOWINIT_CONFIG_INPUT_LIMITS_H
#define FLOWINIT_CONFIG_INPUT_LIMITS_H

enum {
  MAX_CONFIG_BYTES = 8 << 20,
  MAX_NESTING = 16, // of brackets, and of @include
  MAX_GROUP_SIZE = 1000,
  MAX_LIST_SIZE = 10000,
  MAX_POINTS = 50000,         // of a body
  MAX_CODE_LENGTH = 1 << 22,  // of all formulas together
  MAX_LINE_VALUES = 10000000, // in one frame of a line
  MAX_COMPLAINTS = 20
};

#endif
