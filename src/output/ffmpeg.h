// Joins a movie's frames into an MP4, with the ffmpeg on the PATH.
#ifndef FLOWINIT_OUTPUT_FFMPEG_H
#define FLOWINIT_OUTPUT_FFMPEG_H

#include "base/progress.h"
#include "config/config.h"

// Takes the frames before number `end`, back to the first or to a gap. The frames are the result,
// and this a convenience: if it cannot be done, that is no failure of the run.
bool encode_movie(const config *, const picture_settings *, int end, const progress *,
                  report *why_not);

#endif
