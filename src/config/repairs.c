#include "repairs.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "keys.h"
#include "source_file.h"

#define PUNCTUATION "=:;,{}[]()"

// A place in one file, or in one string.
typedef struct {
  repaired_text *out;
  memory_pool *pool;
  const char *at;
  origin *line;
} cursor;

static bool repair_from(repaired_text *, const char *label, const char *text);

static bool starts(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool give_up(const cursor *c, const char *cause) {
  return complain(c->out->diagnostics, c->line, "%s", cause);
}

static void begin_line(cursor *c, const char *file, int number) {
  c->line = pool_allocate(c->pool, sizeof *c->line);
  *c->line = (origin){.file = file, .text = c->at, .line = number, .source = c->out->source};
}

// A lone CR ends a line too; libconfig would run a comment on past it.
static void move_to(cursor *c, const char *end) {
  while (c->at < end) {
    const char passed = *c->at++;
    if ((passed == '\n' || (passed == '\r' && *c->at != '\n')) && c->line->line > 0)
      begin_line(c, c->line->file, c->line->line + 1);
  }
}

// Puts `text` in place of all up to `end`, or nothing if it is NULL.
static bool replace(cursor *c, const char *end, const char *text) {
  repaired_text *out = c->out;
  if (text) {
    out->tokens = pool_grow(c->pool, out->tokens, out->count, sizeof(token));
    out->tokens[out->count++] = (token){text, c->line, false};
  }
  move_to(c, end);
  return true;
}

static bool follows(const cursor *c, const char *marks) {
  return c->out->count > 0 && strchr(marks, *c->out->tokens[c->out->count - 1].text);
}

static bool is_value_due(const cursor *c) {
  return follows(c, is_in_list(&c->out->brackets) ? "(," : "=:");
}

// A no-break space or a byte-order mark is as invisible as a space.
static size_t blank_length(const char *at) {
  return isspace((unsigned char)*at) ? 1 : starts(at, "\u00a0") ? 2 : starts(at, "\ufeff") ? 3 : 0;
}

// libconfig lets an unclosed comment swallow the rest, or all up to the end of the next comment.
static bool drop_block_comment(cursor *c) {
  for (const char *end = c->at + 2; *end; end++) {
    if (starts(end, "*/"))
      return replace(c, end + 2, NULL);
    if (isspace((unsigned char)*end) && starts(end + 1, "/* "))
      break;
  }
  return give_up(c, "this /* comment is not closed with */");
}

// A formula may run over several lines; text that takes in other settings has lost its quote.
static const char *closing_quote(const cursor *c) {
  const char *end = c->at + 1;
  while (*end && *end != '"')
    end += end[0] == '\\' && end[1] ? 2 : 1;
  const size_t length = (size_t)(end - c->at);
  const bool spans_lines = memchr(c->at, '\n', length) || memchr(c->at, '\r', length);
  if (*end && !(spans_lines && strcspn(c->at, ";{}#") < length))
    return end;
  give_up(c, "this double quote is not closed");
  return NULL;
}

// Whether every libconfig reads this as the same escape. \a, \b and \v are escapes only from 1.8.
static bool is_escape(const char *backslash) {
  const char *next = backslash + 1;
  return strchr("\\\"nrtf", *next) || (strchr("xX", *next) && isxdigit((unsigned char)next[1]) &&
                                       isxdigit((unsigned char)next[2]) && !starts(next + 1, "00"));
}

// The quoted text up to `end` on one line, with each backslash that stands for itself doubled.
static const char *respelled_text(const cursor *c, const char *end) {
  char *text = pool_allocate(c->pool, 2 * (size_t)(end - c->at) + 1), *to = text;
  for (const char *from = c->at; from < end; from++) {
    if (*from == '\\') {
      *to++ = '\\';
      from += is_escape(from);
    }
    *to++ = strchr("\r\n", *from) ? ' ' : *from;
  }
  *to = '\0';
  return text;
}

static bool repair_quoted(cursor *c) {
  const char *end = closing_quote(c);
  if (!end)
    return false;
  if (!is_value_due(c) && !follows(c, "\"")) // libconfig would refuse it too, but leak it
    return give_up(
        c, "text is out of place here; look for a missing comma, = or quote, or a key in quotes");
  return replace(c, end + 1, respelled_text(c, end + 1));
}

// libconfig looks in the working directory, wants the line to itself, and exits on finding a
// folder.
static bool include_file(cursor *c) {
  repaired_text *out = c->out;
  c->at += strlen("@include");
  c->at += strspn(c->at, " \t");
  if (*c->at != '"')
    return give_up(c, "@include needs a file name in double quotes");
  if (out->includes == MAX_NESTING)
    return give_up(c, "@include is nested past the limit of 16; does a file include itself?");
  const char *end = closing_quote(c);
  if (!end)
    return false;
  const char *name = pool_format(c->pool, "%.*s", (int)(end - c->at - 1), c->at + 1);
  const char *path = beside(c->pool, c->line->file, with_home(out->diagnostics, c->line, name));
  const char *text = read_source_file(out->diagnostics, path, c->line, out->bytes_read);
  out->includes++;
  const bool good = text && repair_from(out, path, text);
  out->includes--;
  return good && replace(c, end + 1 + (end[1] == ';'), NULL);
}

// libconfig refuses an array that mixes 1 and 1.0, a trailing comma and a spare semicolon. So
// arrays become lists, and the separators that it does not need are dropped.
static bool repair_punctuation(cursor *c) {
  const char mark = *c->at;
  repaired_text *out = c->out;
  if (!follow_brackets(&out->brackets, mark, out->diagnostics, c->line))
    return false;
  if (strchr("])", mark) && follows(c, ","))
    out->count--;
  const bool in_setting =
      follows(c, "=:") || (out->count > 0 && out->tokens[out->count - 1].is_key);
  const bool is_spare = strchr(";,", mark) && !is_in_list(&out->brackets) && !in_setting;
  const char spelled = mark == '[' ? '(' : mark == ']' ? ')' : mark;
  return replace(c, c->at + 1, is_spare ? NULL : pool_format(c->pool, "%c", spelled));
}

static char *word_at(const cursor *c, const char *enders) {
  const char *end = c->at;
  while (*end && !strchr(enders, *end) && !blank_length(end) && !starts(end, "/*") &&
         !starts(end, "//"))
    end++;
  return pool_format(c->pool, "%.*s", (int)(end - c->at), c->at);
}

// Also takes libconfig's L suffix, Fortran's d exponent and a typographic minus.
static bool parse_number(memory_pool *pool, const char *typed, double *value) {
  char *word = pool_format(pool, "%s", typed), *end;
  if (starts(word, "\u2212"))
    *(word += strlen("\u2212") - 1) = '-';
  char *exponent = strpbrk(word, "xX") ? NULL : strpbrk(word, "dD");
  if (exponent)
    *exponent = 'e';
  *value = strtod(word, &end);
  return end > word && strspn(end, "L") == strlen(end) && strpbrk(word, "0123456789");
}

bool is_number(memory_pool *pool, const char *word) {
  return parse_number(pool, word, &(double){0});
}

static bool is_boolean(const char *word) {
  return !strcasecmp(word, "true") || !strcasecmp(word, "false");
}

static bool follows_switch(const cursor *c) {
  const repaired_text *out = c->out;
  return out->count >= 2 && is_name_of_switch(out->tokens[out->count - 2].text);
}

// libconfig wraps large integers and reads "." as 0, so every number becomes a plain real. A value
// that is complained of becomes `false`, so that the mistakes after it are found too; a switch's
// own true or false becomes a word.
static bool repair_value(cursor *c) {
  diagnostics *d = c->out->diagnostics;
  const bool in_list = is_in_list(&c->out->brackets);
  const char *word = word_at(c, ";,)]}#\""), *end = c->at + strlen(word);
  double value;
  if (parse_number(c->pool, word, &value)) {
    if (in_list || *end != ',' || !isdigit((unsigned char)end[1]))
      return replace(c, end, isfinite(value) ? pool_format(c->pool, "%.17e", value) : "\"1e999\"");
    complain(
        d, c->line,
        "a number has a decimal point, as in 1.4, and no decimal comma or thousands separator");
    return replace(c, end + strspn(end, ",.0123456789eE+-"), "false");
  }
  const bool curly = *word == '\'' || *word == '`' || strstr(word, "\u201c") ||
                     strstr(word, "\u201d") || strstr(word, "\u201e") || strstr(word, "\u2018");
  if (!curly && (c->out->is_override || follows_switch(c)))
    return replace(c, end, quoted(c->pool, word));
  complain(d, c->line,
           curly ? "%.80s needs plain double quotes (\"), not single or typographic ones"
                 : "%.80s is not a number; a word or a formula needs double quotes",
           word);
  return replace(c, end + strcspn(end, in_list ? ",)]\r\n" : ";}\r\n"), "false");
}

// libconfig refuses a constant called true or false, but takes it behind a *.
static bool repair_key(cursor *c) {
  const char *word = word_at(c, PUNCTUATION "#\"");
  replace(c, c->at + strlen(word), is_boolean(word) ? pool_format(c->pool, "*%s", word) : word);
  c->out->tokens[c->out->count - 1].is_key = true;
  return true;
}

const char *key_name(memory_pool *pool, const config_setting_t *setting) {
  const char *parsed = config_setting_name(setting);
  const char *group = config_setting_name(config_setting_parent(setting));
  if (group && strcasecmp(group, "constants") == 0 && strcmp(parsed, "T") == 0)
    return "T";
  char *name = pool_format(pool, "%s", parsed + (*parsed == '*' && is_boolean(parsed + 1)));
  for (char *letter = name; *letter; letter++)
    *letter = (char)tolower((unsigned char)*letter);
  return name;
}

static bool repair_next(cursor *c) {
  if (blank_length(c->at))
    return replace(c, c->at + blank_length(c->at), NULL);
  if (*c->at == '#' || starts(c->at, "//"))
    return replace(c, c->at + strcspn(c->at, "\r\n"), NULL);
  if (starts(c->at, "/*"))
    return drop_block_comment(c);
  if (starts(c->at, "@include"))
    return include_file(c);
  if (*c->at == '"')
    return repair_quoted(c);
  const bool continues_text = is_in_list(&c->out->brackets) && follows(c, "\"");
  if ((is_value_due(c) || continues_text) && !strchr(";,{}[]()", *c->at))
    return repair_value(c);
  return strchr(PUNCTUATION, *c->at) ? repair_punctuation(c) : repair_key(c);
}

static bool repair_from(repaired_text *out, const char *label, const char *text) {
  cursor c = {.out = out, .pool = out->diagnostics->pool, .at = text};
  begin_line(&c, label, out->is_override && out->includes == 0 ? 0 : 1);
  while (*c.at)
    if (!repair_next(&c))
      return false;
  return true;
}

bool repair_string(repaired_text *out, const char *label, const char *text) {
  return repair_from(out, label, text) &&
         follow_brackets(&out->brackets, '\0', out->diagnostics, NULL);
}

bool repair_file(repaired_text *out, const char *name) {
  const char *path = with_home(out->diagnostics, NULL, name);
  const char *text = read_source_file(out->diagnostics, path, NULL, out->bytes_read);
  return text && repair_string(out, path, text);
}

const char *joined_tokens(const repaired_text *t) {
  size_t size = 1;
  for (size_t n = 0; n < t->count; n++)
    size += strlen(t->tokens[n].text) + 1;
  char *text = pool_allocate(t->diagnostics->pool, size), *end = text;
  for (size_t n = 0; n < t->count; n++)
    end = stpcpy(stpcpy(end, t->tokens[n].text), "\n");
  return text;
}

const token *token_on_line(const repaired_text *t, size_t line) {
  return &t->tokens[line < 1 ? 0 : line > t->count ? t->count - 1 : line - 1];
}
