#include "stored_run.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

file_name stored_snapshot(const stored_run *stored, int entry) {
  file_name name;
  name_file(&name, &(file_prefix){stored->folder, stored->name}, FILE_SNAPSHOT,
            stored->index.entries[entry].number, NULL);
  return name;
}

static bool list_snapshots(stored_run *stored, const char *index_path, report *r) {
  char path[PATH_MAX];
  if (!expand_home(index_path, path, r))
    return false;
  const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path,
             *extension = strrchr(file, '.');
  if (!extension || strcmp(extension, ".xmf2") != 0)
    return refuse(r, "%s is no index: give the run's NAME.xmf2", path);
  if (read_index(path, &stored->index, r) && stored->index.count == 0)
    refuse(r, "%s lists no snapshot", path);
  snprintf(stored->name, sizeof stored->name, "%.*s", (int)(extension - file), file);
  snprintf(stored->folder, sizeof stored->folder, "%s", dirname(path));
  return is_clean(r);
}

bool open_stored_run(stored_run *stored, const char *index_path, config *c,
                     const flowinit_source *sources, size_t count, report *r) {
  snapshot_header last = {0};
  config given;
  if (read_output_names(&given, sources, count, r) && list_snapshots(stored, index_path, r) &&
      read_header(stored_snapshot(stored, stored->index.count - 1).final, &last, r) &&
      read_config(&stored->original, last.config_text, NULL, 0, r) &&
      read_config(c, last.config_text, sources, count, r)) {
    c->output.prefix.name = given.output.prefix.name ? c->output.prefix.name : stored->name;
    c->output.prefix.directory =
        given.output.prefix.directory ? c->output.prefix.directory : stored->folder;
  }
  free_config(&given);
  free(last.config_text);
  return is_clean(r);
}

void close_stored_run(stored_run *stored) {
  empty_index(&stored->index);
  free_config(&stored->original);
}
