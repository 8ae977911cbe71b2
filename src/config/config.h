// Reading a config into settings, and printing it. The rest of the program includes only this.
#ifndef FLOWINIT_CONFIG_H
#define FLOWINIT_CONFIG_H

#include "base/report.h"
#include "changed_start.h"
#include "home_folder.h"
#include "print.h"
#include "print_json.h"
#include "settings.h"

// Reports every mistake that it can find. `stored` is a snapshot's config, which lies beneath the
// sources, or NULL. Free the config whatever the result.
bool read_config(config *, const char *stored, const flowinit_source *, size_t count, report *);
void free_config(config *);

// The same with nothing stored. `find` may fill in a config's `grid` from `initial.file`. That
// gives the geometry, and unless the sources give the whole size, all else that they leave out.
typedef bool grid_finder(const char *path, config *);
bool read_config_finding_grid(config *, grid_finder *find, const flowinit_source *, size_t count,
                              report *);

// The output name and directory alone, from sources that need not be a whole config. One that
// they do not give is NULL.
bool read_output_names(config *, const flowinit_source *, size_t count, report *);

#endif
