// Pictures on their way from the device to their files. Each is averaged down on the device, and
// then drawn and encoded on a thread of its own while the run goes on.
#ifndef FLOWINIT_OUTPUT_PICTURES_H
#define FLOWINIT_OUTPUT_PICTURES_H

#include <pthread.h>
#include <stdatomic.h>

#include "folder.h"
#include "plot/plot.h"
#include "state/state.h"

typedef enum { SLOT_FREE, SLOT_FILLED, SLOT_DRAWING, SLOT_DRAWN } slot_status;

typedef struct {
  _Atomic slot_status status;
  picture picture;
  file_kind kind;
  file_name name;
  value_range *range_so_far;
  double *values; // with room for as many again, of an exact solution
  size_t count, room;
  pthread_t thread;
  report outcome;
} picture_slot;

typedef struct {
  const output_context *context;
  picture_slot *slots; // MAX_WRITERS of them, once a picture has been taken
  int next_to_wait_for;
  bool has_noted_blank;
  report outcome; // keeps the first failure for good: no snapshot may then claim that frame
} picture_queue;

// Collective. `kind` is FILE_IMAGE or FILE_FRAME. `range_so_far` is widened by the time that the
// picture is started, and is a frame's colour range.
bool take_picture(picture_queue *, flow_state *, const picture_settings *, file_kind, int number,
                  value_range *range_so_far, report *);

// Starts drawing the last picture taken, and reports the failures of those drawn so far.
bool start_pictures(picture_queue *, report *);

// The same, and waits for them all.
bool flush_pictures(picture_queue *, report *);

void close_picture_queue(picture_queue *, flow_state *);

// Refuses a logarithmic scale that has had nothing to show.
bool check_was_shown(const picture_settings *, value_range so_far, report *);

// ffmpeg.c

// Takes the frames before number `end`, back to the first or to a gap. The frames are the result,
// and this a convenience: if it cannot be done, that is no failure of the run.
bool encode_movie(const output_context *, const picture_settings *, int end, report *why_not);

#endif
