// The names of a run's files in its output folder.
#ifndef FLOWINIT_FILE_NAMES_H
#define FLOWINIT_FILE_NAMES_H

#include "base/files.h"
#include "config/config.h"

typedef enum { FILE_SNAPSHOT, FILE_IMAGE, FILE_INDEX, FILE_PROFILE, FILE_KINDS } file_kind;

// `number` is that of a snapshot or an image, and `image` a position in image_names.
void name_file(file_name *, const config *, file_kind, int number, int image);

#endif
