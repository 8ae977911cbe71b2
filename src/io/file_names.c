#include "file_names.h"

#include <string.h>

void name_file(file_name *name, const config *c, file_kind kind, int number, int image) {
  static const char *const kinds[] = {"snapshot", "image", "index", "profile"};
  const char *directory = c->output.directory;
  const char *slash = directory[strlen(directory) - 1] == '/' ? "" : "/";
  char ending[48];
  if (kind == FILE_SNAPSHOT)
    snprintf(ending, sizeof ending, "_%06d.vtkhdf", number);
  else if (kind == FILE_IMAGE)
    snprintf(ending, sizeof ending, "_%s_%06d.png", image_names[image], number);
  else
    snprintf(ending, sizeof ending, "%s", kind == FILE_INDEX ? ".xmf2" : "_profile.csv");
  snprintf(name->final, PATH_MAX, "%s%s%s%s", directory, slash, c->name, ending);
  snprintf(name->temporary, PATH_MAX, "%s/.%s.%s.tmp", directory, c->name, kinds[kind]);
}
