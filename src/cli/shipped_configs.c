// The configs that come with the program, found from where it lies so that an install can move.
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

static bool find_shipped_folder(char folder[PATH_MAX]) {
  static const char *const places[] = {"/shipped-configs", "/" FLOWINIT_CONFIGS_FROM_BIN};
  char program[PATH_MAX], candidate[2 * PATH_MAX];
  if (!realpath("/proc/self/exe", program))
    return false;
  const char *home = dirname(program);
  for (size_t n = 0; n < sizeof places / sizeof *places; n++) {
    snprintf(candidate, sizeof candidate, "%s%s", home, places[n]);
    if (realpath(candidate, folder))
      return true;
  }
  return false;
}

char *find_config(const char *name) {
  char folder[PATH_MAX], path[2 * PATH_MAX];
  if (!*name || strchr(name, '/') || access(name, F_OK) == 0 || !find_shipped_folder(folder))
    return strdup(name);
  snprintf(path, sizeof path, "%s/%s%s", folder, name, strchr(name, '.') ? "" : ".cfg");
  return strdup(access(path, F_OK) == 0 ? path : name);
}

// A shipped config's first line is a comment that describes it.
bool list_shipped_configs(void) {
  char folder[PATH_MAX], line[256];
  glob_t found;
  if (!find_shipped_folder(folder) || chdir(folder) != 0 || glob("*.cfg", 0, NULL, &found) != 0)
    return false;
  printf("Shipped configs, in %s:\n", folder);
  for (size_t n = 0; n < found.gl_pathc; n++) {
    FILE *file = fopen(found.gl_pathv[n], "r");
    const bool described = file && fgets(line, sizeof line, file) && *line == '#';
    printf("  %-22s%s", found.gl_pathv[n], described ? line + 1 : "\n");
    if (file)
      fclose(file);
  }
  globfree(&found);
  return true;
}
