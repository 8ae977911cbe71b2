// The config that --save-tiles keeps up to date.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "bench.h"
#include "tile_entry.h"

static const char HEADING[] = "# Tiles that beat the defaults in flowinit-bench.\n";

static short_text key_of(const options *o, int kernel) {
  short_text key;
  snprintf(key.text, sizeof key.text, "%s%s", kernels[kernels[kernel].kind].name,
           kernel == BENCH_FILTER && o->passes > 1 ? "_chain" : "");
  return key;
}

// A symbolic link stays one.
static bool name_tiles_file(const char *path, file_name *name, report *r) {
  char target[PATH_MAX];
  const char *final = realpath(path, target) ? target : path;
  return (snprintf(name->final, PATH_MAX, "%s", final) < PATH_MAX &&
          snprintf(name->temporary, PATH_MAX, "%s.%d.tmp", final, (int)getpid()) < PATH_MAX) ||
         refuse(r, "cannot write %s: the path is too long", path);
}

// The file's text with its last line ended, or the heading of a new one; NULL after a failure.
static char *read_tiles_file(const char *path, report *r) {
  struct stat found;
  const bool exists = stat(path, &found) == 0;
  if (exists && !S_ISREG(found.st_mode)) {
    refuse(r, "cannot save tiles in %s: it is not a plain file", path);
    return NULL;
  }
  const size_t size = exists ? (size_t)found.st_size : 0;
  char *text = allocate_or_fail(r, size + sizeof HEADING, 1);
  if (!text)
    return NULL;
  FILE *file = exists ? fopen(path, "r+e") : NULL;
  if (exists && (!file || fread(text, 1, size, file) != size))
    refuse(r, "cannot update %s: %s", path, strerror(errno));
  else if (strlen(text) < size)
    refuse(r, "cannot save tiles in %s: it is not text", path);
  else if (size == 0)
    memcpy(text, HEADING, sizeof HEADING);
  else if (text[size - 1] != '\n')
    text[size] = '\n';
  if (file && fclose(file) != 0)
    refuse(r, "cannot update %s: %s", path, strerror(errno));
  if (is_clean(r))
    return text;
  free(text);
  return NULL;
}

// Frees `text`, and returns what takes its place.
static char *set_tile(const options *o, char *text, int kernel, tile shape, const char *comment,
                      report *r) {
  char *edited = with_tile_entry(text, key_of(o, kernel).text, shape, comment);
  if (!edited)
    refuse(r,
           "cannot set compute.tiles.%s in %s and keep the rest of it, which must be plain "
           "libconfig; save the tiles in a file of their own",
           key_of(o, kernel).text, o->tiles_file);
  free(text);
  return edited;
}

bool check_tiles_file(const options *o, report *r) {
  char *text = read_tiles_file(o->tiles_file, r);
  for (int k = BENCH_INIT; k < BENCH_KERNELS && text; k++)
    if (o->kernels >> k & 1)
      text = set_tile(o, text, k, (tile){1, 1}, "", r);
  free(text);
  file_name name;
  if (!is_clean(r) || !name_tiles_file(o->tiles_file, &name, r))
    return false;
  FILE *trial = fopen(name.temporary, "we");
  return (trial && fclose(trial) == 0 && unlink(name.temporary) == 0) ||
         refuse(r, "cannot write %s: %s", o->tiles_file, strerror(errno));
}

static void write_tiles_file(const char *path, const char *text, report *r) {
  file_name name;
  if (!name_tiles_file(path, &name, r))
    return;
  FILE *out = begin_file(&name, r);
  struct stat earlier;
  if (out && ((stat(path, &earlier) == 0 && fchmod(fileno(out), earlier.st_mode) != 0) ||
              fputs(text, out) == EOF))
    fail_to_write(r, &name, strerror(errno));
  end_file(out, &name, r);
}

bool save_tiles(const options *o, const char *device_name, const result *results, int count,
                report *r) {
  char *text = read_tiles_file(o->tiles_file, r);
  for (int k = BENCH_INIT; k < BENCH_KERNELS && text; k++) {
    const result *best = result_to_save(k, results, count);
    if (best) {
      char comment[512];
      snprintf(comment, sizeof comment, "%.4g Gcell/s on %dx%d, %s precision, %s",
               cell_rate(best) / 1e9, best->size.width, best->size.height,
               precision_names[o->precision], device_name);
      text = set_tile(o, text, k, best->tile, comment, r);
    } else if (o->kernels >> k & 1) {
      fprintf(stderr,
              "flowinit-bench: no %s tile beats the default beyond the spread, so none is saved\n",
              key_of(o, k).text);
    }
  }
  if (text)
    write_tiles_file(o->tiles_file, text, r);
  free(text);
  return is_clean(r);
}
