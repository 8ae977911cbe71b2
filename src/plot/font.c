#define STB_TRUETYPE_IMPLEMENTATION
#include "font.h"

#include <pthread.h>
#include <stdbool.h>

__asm__(".pushsection .rodata\n"
        "font_file: .incbin \"" FLOWINIT_FONT "\"\n"
        ".popsection");
extern const unsigned char font_file[] __attribute__((visibility("hidden")));

static stbtt_fontinfo font;
static bool is_read;

static void read_font(void) {
  is_read = stbtt_GetFontOffsetForIndex(font_file, 0) == 0 && stbtt_InitFont(&font, font_file, 0);
}

const stbtt_fontinfo *built_in_font(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  return pthread_once(&once, read_font) == 0 && is_read ? &font : NULL;
}
