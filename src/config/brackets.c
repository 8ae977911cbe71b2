#include "brackets.h"

#include <string.h>

bool is_in_list(const brackets *b) { return b->depth > 0 && b->open[b->depth].closer != '}'; }

static bool open_bracket(brackets *b, char bracket, diagnostics *d, const origin *at) {
  if (b->depth == MAX_NESTING)
    return complain(d, at, "brackets are nested past the limit of %d", MAX_NESTING);
  b->depth++;
  b->open[b->depth].closer = strchr("{}[]()", bracket)[1];
  b->open[b->depth].keys = 0;
  b->open[b->depth].opened = at;
  return true;
}

static bool complain_of_unclosed(const brackets *b, diagnostics *d) {
  return complain(d, b->open[b->depth].opened, "a bracket here is never closed with %c",
                  b->open[b->depth].closer);
}

static bool close_bracket(brackets *b, char bracket, diagnostics *d, const origin *at) {
  if (b->depth == 0)
    return complain(d, at, "this %c closes nothing", bracket);
  if (b->open[b->depth].closer != bracket && at->line == 0)
    return complain_of_unclosed(b, d);
  if (b->open[b->depth].closer != bracket)
    return complain(d, at, "expected the %c that closes line %d's bracket, but found %c",
                    b->open[b->depth].closer, b->open[b->depth].opened->line, bracket);
  b->depth--;
  return true;
}

bool follow_brackets(brackets *b, char mark, diagnostics *d, const origin *at) {
  if (mark == '\0')
    return b->depth == 0 || complain_of_unclosed(b, d);
  if (strchr("{[(", mark))
    return open_bracket(b, mark, d, at);
  if (strchr("}])", mark))
    return close_bracket(b, mark, d, at);
  if (mark == ';' && is_in_list(b))
    return complain(d, at, "a list's entries have one comma between them; is a ] or ) missing?");
  return !strchr("=:", mark) || ++b->open[b->depth].keys <= MAX_GROUP_SIZE ||
         complain(d, at, "past the limit of %d entries in one group", MAX_GROUP_SIZE);
}
