// A libcuda.so.1 with one card, which can be described and no more. The environment gives its
// driver's version and its architecture.
#include <stdio.h>
#include <stdlib.h>

#include "cuda/driver.h"

static int setting(const char *name) {
  const char *text = getenv(name);
  return text ? (int)strtol(text, NULL, 10) : 0;
}

int cuDriverGetVersion(int *version) { return *version = setting("FAKE_DRIVER"), 0; }
int cuInit(void) { return 0; }
int cuDeviceGetCount(int *count) { return *count = 1, 0; }
int cuDeviceGet(int *card) { return *card = 0; }
int cuDeviceGetName(char *name, int size) { return snprintf(name, (size_t)size, "Fake") < 0; }

int cuDeviceGetAttribute(int *value, int which) {
  *value = which == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? setting("FAKE_CARD") / 10
                                                                 : setting("FAKE_CARD") % 10;
  return 0;
}

// The build gives every other call this address.
int refuse(void) { return 999; }
