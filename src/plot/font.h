// DejaVu Sans, which is built into the library so that pictures look the same everywhere.
#ifndef FLOWINIT_PLOT_FONT_H
#define FLOWINIT_PLOT_FONT_H

#include <stb_truetype.h>

// NULL if the file that the build found is no font.
const stbtt_fontinfo *built_in_font(void);

#endif
