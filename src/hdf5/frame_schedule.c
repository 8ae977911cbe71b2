#include "frame_schedule.h"

#include <float.h>
#include <math.h>

#include "guard.h"

enum { END_TIME, FRAMES, NEXT, LOW, HIGH, STORED_VALUES };

double next_frame_time(const frame_schedule *s) {
  if (s->next >= MAX_SNAPSHOTS || (s->end_time == 0 && s->next > 0))
    return INFINITY;
  // A little early, so that a step which lands on this very time is not missed by a rounding.
  return s->end_time * ((double)s->next / (s->frames - 1)) * (1 - 4 * DBL_EPSILON);
}

frame_schedule new_schedule(const char *key, int64_t frames, double end_time, double time) {
  frame_schedule s = {key, end_time, frames == UNSET ? DEFAULT_FRAMES : (int)frames, 0,
                      EMPTY_RANGE};
  while (next_frame_time(&s) < time * (1 - 8 * DBL_EPSILON))
    s.next++;
  return s;
}

bool store_numbers(const file_name *name, const char *key, const double *values, size_t count,
                   report *r) {
  hdf5_guard guard;
  const hid_t file = begin_writing(name, HDF5_UPDATE, &guard),
              space = H5Screate_simple(1, &(hsize_t){count}, NULL),
              attribute = H5Acreate_by_name(file, "config", key, H5T_NATIVE_DOUBLE, space,
                                            H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(attribute, H5T_NATIVE_DOUBLE, values);
  H5Aclose(attribute);
  H5Sclose(space);
  return end_writing(name, file, &guard, r);
}

bool load_numbers(const char *path, const char *key, double *values, size_t count, report *r) {
  hdf5_guard guard;
  const hid_t file = begin_reading(path, &guard, r);
  const bool exists = is_clean(r) && H5Aexists_by_name(file, "config", key, H5P_DEFAULT) > 0;
  if (exists) {
    const hid_t attribute = H5Aopen_by_name(file, "config", key, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    values[0] = NAN;
    if (H5Sget_simple_extent_npoints(space) == (hssize_t)count)
      H5Aread(attribute, H5T_NATIVE_DOUBLE, values);
    H5Sclose(space);
    H5Aclose(attribute);
  }
  return end_reading(path, file, &guard, r) && exists;
}

bool store_schedules(const file_name *name, const frame_schedule *schedules, int count, report *r) {
  for (int n = 0; n < count && is_clean(r); n++) {
    const frame_schedule *s = &schedules[n];
    store_numbers(
        name, s->key,
        (double[STORED_VALUES]){s->end_time, s->frames, s->next, s->range.low, s->range.high},
        STORED_VALUES, r);
  }
  return is_clean(r);
}

static bool is_count(double value, double least) {
  return value >= least && value <= MAX_SNAPSHOTS;
}

bool load_schedule(const char *path, frame_schedule *s, report *r) {
  double values[STORED_VALUES] = {NAN};
  if (!load_numbers(path, s->key, values, STORED_VALUES, r))
    return false;
  if (!(values[END_TIME] >= 0 && is_count(values[FRAMES], 2) && is_count(values[NEXT], 0)))
    return refuse(r, "%s has a damaged schedule for %s", path, s->key);
  s->next = (int)values[NEXT];
  s->range = (value_range){values[LOW], values[HIGH]};
  if (values[END_TIME] > 0) { // a run that only initialized set no spacing
    s->end_time = values[END_TIME];
    s->frames = (int)values[FRAMES];
  }
  return true;
}
