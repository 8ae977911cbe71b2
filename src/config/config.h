// Reading a config into settings, and printing it. The rest of the program includes only this.
#ifndef FLOWINIT_CONFIG_H
#define FLOWINIT_CONFIG_H

#include "base/files.h"
#include "settings.h"

// Reports every mistake that it can find. `stored` is a snapshot's config, which lies beneath the
// sources, or NULL. Free the config whatever the result.
bool read_config(config *, const char *stored, const flowinit_source *, size_t count, report *);
void free_config(config *);

// For a fresh run. If `initial.file` is a snapshot, it lends the grid and the gases that the
// sources leave out. `load` returns a file's stored config for the caller to free, or NULL.
typedef char *stored_config_loader(const char *path);
bool read_fresh_config(config *, stored_config_loader *load, const flowinit_source *, size_t count,
                       report *);

// For a restart under a config of its own. Where that does not name the flux, the scheme, a side or
// initial.samples, it keeps the stored one.
bool read_restart_config(config *, const char *stored, const flowinit_source *, size_t count,
                         report *);

// The output name and directory alone, from sources that need not be a whole config. One that
// they do not give is NULL, except that the second function gives the name its default.
bool read_output_names(config *, const flowinit_source *, size_t count, report *);
bool read_run_names(config *, const flowinit_source *, size_t count, report *);

// A run's config with these values for its constants, or their own for a NaN. It borrows from the
// first all but the formulas.
bool read_with_constants(config *, const config *first, const double *values, report *);

// live/constants.c. A constant's position; or UNSET, and a refusal, if it cannot take this value.
int find_constant_to_set(const config *, const char *name, double value, report *);

// live/formulas.c. All that those values can change. `from` still owns it.
void take_formulas(config *, const config *from);

// live/changes.c. Whether the formulas of the sides and the sources are the same; and whether each
// side is cut into the same parts, with the same profiles along them.
bool has_same_forcing(const config *before, const config *now);
bool has_same_side_shapes(const config *before, const config *now);

bool names_ensemble(const flowinit_source *, size_t count);

typedef struct {
  int64_t number;
  const double *values; // of the ensemble's constants, in place of its own; or NULL
  bool takes_snapshots; // unless the config says
} member_choice;

// One member of an ensemble, as an ordinary config. Several threads may call this at once. Even if
// it fails, the config's `member` has what was found.
bool read_member(config *, const config *all, member_choice, report *);

// Reads an ensemble again with these in place of the boxes of `near`. It then owns them.
bool read_with_boxes(config *all, fine_settings *boxes, report *);

// ensemble/structure.c. Before any member is run: puts `near` round all their shapes, and refuses
// a constant that changes what they must share. It tries only some members, so check each too.
bool survey_members(config *all, report *);
bool check_member(const config *all, const config *member, report *);

#endif
