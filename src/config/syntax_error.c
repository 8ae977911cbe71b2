#include "syntax_error.h"

#include <ctype.h>
#include <string.h>

static bool is_name(const char *word) {
  for (const char *letter = word; *letter; letter++)
    if (!isalnum((unsigned char)*letter) && !strchr("_-", *letter))
      return false;
  return isalpha((unsigned char)*word);
}

bool explain_syntax_error(const repaired_text *text, const config_t *refused) {
  diagnostics *d = text->diagnostics;
  const size_t line = (size_t)config_error_line(refused);
  const token *stop = token_on_line(text, line), *after = token_on_line(text, line + 1);
  const token *before = line > 1 ? token_on_line(text, line - 1) : NULL;
  if (strstr(config_error_text(refused), "duplicate"))
    return complain(d, stop->origin, "%.100s is given twice", stop->text);
  if (before && strchr("=:", *before->text))
    return complain(d, stop->origin, "a value is missing after =");
  if (before && before->is_key)
    return complain(d, before->origin, "expected = after %.100s", before->text);
  if (stop->is_key && isalpha((unsigned char)*stop->text) && strchr(stop->text, '.'))
    return complain(d, stop->origin,
                    "in a file, a dotted key is written as a group: grid = { nx = 16; };");
  if (stop->is_key && !is_name(stop->text) && strchr("=:", *after->text))
    return complain(d, stop->origin, "%.100s is no key: " NAME_RULE, stop->text);
  return complain(d, stop->origin,
                  "%s; look for a missing comma, = or key, or a formula without double quotes",
                  config_error_text(refused));
}
