#include "home_folder.h"

#include <stdio.h>
#include <stdlib.h>

bool starts_at_home(const char *path) {
  return path[0] == '~' && (path[1] == '/' || path[1] == '\0');
}

bool expand_home(const char *path, char expanded[PATH_MAX], report *r) {
  const bool at_home = starts_at_home(path);
  const char *home = at_home ? getenv("HOME") : "";
  if (!home || (at_home && !*home))
    return refuse(r, "%.200s starts with ~, but the environment variable HOME is not set", path);
  return snprintf(expanded, PATH_MAX, "%s%s", home, path + at_home) < PATH_MAX ||
         refuse(r, "the path %.200s... is too long", path);
}
