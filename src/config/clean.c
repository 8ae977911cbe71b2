// One pass over a config as people type it, which leaves text that every version of libconfig
// reads alike: no comments or includes, lists in place of arrays, and every number a plain real.
// It mends what it complains of where it can, so that later mistakes are found too.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reader.h"

typedef struct {
  reader *reader;
  const char *at;
  origin *line;
  bool words_need_quotes, after_equals, comma_is_due, broken;
  int includes, depth;
  struct {
    char closer;
    int size;
    const origin *opened;
  } open[MAX_NESTING + 1];
} scanner;

static void scan_file(scanner *, const char *path);

static void emit(scanner *s, const char *text, size_t length) {
  reader *r = s->reader;
  for (size_t n = 0; n < length; n++) {
    r->clean_text = pool_grow(r, r->clean_text, r->clean_length, 1);
    r->clean_text[r->clean_length++] = text[n];
  }
}

static void emit_text(scanner *s, const char *text) { emit(s, text, strlen(text)); }

// Each token has a line of clean text to itself, so that libconfig's line numbers lead to origins.
static void emit_token(scanner *s, const char *text) {
  reader *r = s->reader;
  r->lines = pool_grow(r, r->lines, r->line_count, sizeof(origin *));
  r->lines[r->line_count++] = s->line;
  emit_text(s, r->line_count > 1 ? "\n" : "");
  emit_text(s, s->comma_is_due ? "," : "");
  emit_text(s, text);
  s->comma_is_due = s->after_equals = false;
}

static void begin_line(scanner *s, const char *file, int number) {
  s->line = pool_allocate(s->reader, sizeof *s->line);
  *s->line = (origin){file, s->at, number, s->reader->source, false};
}

static void advance(scanner *s) {
  const char passed = *s->at++;
  if ((passed == '\n' || (passed == '\r' && *s->at != '\n')) && s->line->line > 0)
    begin_line(s, s->line->file, s->line->line + 1);
}

static bool starts(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void give_up(scanner *s, const origin *at, const char *cause) {
  complain(s->reader, at, "%s", cause);
  s->broken = true;
}

static bool is_in_list(const scanner *s) { return s->depth > 0 && s->open[s->depth].closer != '}'; }

static void count_member(scanner *s) {
  const int limit = is_in_list(s) ? MAX_LIST_SIZE : MAX_GROUP_SIZE;
  if (++s->open[s->depth].size > limit)
    give_up(s, s->line,
            pool_format(s->reader, "past the limit of %d entries in one %s", limit,
                        is_in_list(s) ? "list" : "group"));
}

// A no-break space or a byte-order mark is as invisible as a space.
static size_t blank_length(const char *at) {
  return isspace((unsigned char)*at) ? 1 : starts(at, "\u00a0") ? 2 : starts(at, "\ufeff") ? 3 : 0;
}

static void skip_blanks_and_comments(scanner *s) {
  while (!s->broken) {
    const char *end = s->at + blank_length(s->at);
    if (*s->at == '#' || starts(s->at, "//"))
      end = s->at + strcspn(s->at, "\r\n");
    if (starts(s->at, "/*")) {
      for (end = s->at + 2; *end && !starts(end, "*/");)
        end += isspace((unsigned char)*end) && starts(end + 1, "/* ") ? strlen(end) : 1;
      if (!*end)
        give_up(s, s->line, "this /* comment is not closed with */");
      end += *end ? 2 : 0;
    }
    if (end == s->at)
      return;
    while (s->at < end)
      advance(s);
  }
}

// A formula may run over several lines; text that takes in other settings has lost its quote.
static const char *closing_quote(scanner *s) {
  const char *end = s->at + 1;
  while (*end && *end != '"')
    end += end[0] == '\\' && end[1] ? 2 : 1;
  const size_t length = (size_t)(end - s->at);
  const bool spans_lines = memchr(s->at, '\n', length) || memchr(s->at, '\r', length);
  if (*end && !(spans_lines && strcspn(s->at, ";{}#") < length))
    return end;
  give_up(s, s->line, "this double quote is not closed");
  return NULL;
}

// libconfig would refuse a string out of place too, but leak it. It joins adjacent strings.
static void emit_string(scanner *s, const char *text) {
  const reader *r = s->reader;
  if (!s->broken && !s->comma_is_due &&
      !(r->clean_length > 0 && strchr("=(\"", r->clean_text[r->clean_length - 1])))
    give_up(s, s->line,
            "text is out of place here; look for a missing comma, = or quote, or a key in quotes");
  emit_token(s, text);
}

static void scan_string(scanner *s) {
  const char *end = closing_quote(s);
  emit_string(s, "");
  for (; end && s->at <= end; advance(s))
    emit(s, *s->at == '\n' || *s->at == '\r' ? " " : s->at, 1);
}

static void scan_include(scanner *s) {
  s->at += strlen("@include");
  s->at += strspn(s->at, " \t");
  if (*s->at != '"')
    give_up(s, s->line, "@include needs a file name in double quotes");
  if (s->includes == MAX_NESTING)
    give_up(s, s->line, "@include is nested past the limit of 16; does a file include itself?");
  const char *end = s->broken ? NULL : closing_quote(s);
  if (!end)
    return;
  origin *line = s->line;
  const char *name = pool_format(s->reader, "%.*s", (int)(end - s->at - 1), s->at + 1);
  s->includes++;
  scan_file(s, beside(s->reader, line->file, name));
  s->includes--;
  s->line = line;
  s->at = end + 1 + (end[1] == ';');
}

static void open_bracket(scanner *s, char bracket) {
  if (is_in_list(s))
    count_member(s);
  emit_token(s, bracket == '{' ? "{" : "(");
  if (s->depth == MAX_NESTING) {
    give_up(s, s->line, "brackets are nested past the limit of 16");
    return;
  }
  s->depth++;
  s->open[s->depth].closer = strchr("{}[]()", bracket)[1];
  s->open[s->depth].size = 0;
  s->open[s->depth].opened = s->line;
}

static void close_bracket(scanner *s, char bracket) {
  s->comma_is_due = false;
  emit_token(s, bracket == '}' ? "}" : ")");
  if (s->depth == 0)
    give_up(s, s->line, pool_format(s->reader, "this %c closes nothing", bracket));
  else if (s->open[s->depth].closer != bracket)
    give_up(s, s->line,
            pool_format(s->reader, "expected the %c that closes line %d's bracket, but found %c",
                        s->open[s->depth].closer, s->open[s->depth].opened->line, bracket));
  else
    s->depth--;
}

// Keys get a serial number, so that libconfig takes any name and leaves repeats to merge.c.
static void emit_key(scanner *s, const char *name, size_t length) {
  count_member(s);
  emit_token(s, pool_format(s->reader, "k%zu-", s->reader->line_count));
  for (size_t n = 0; n < length; n++)
    emit(s, &(char){(char)tolower((unsigned char)name[n])}, 1);
  emit_text(s, "=");
  s->after_equals = true;
}

const char *typed_name(const config_setting_t *setting) {
  return strchr(config_setting_name(setting), '-') + 1;
}

static size_t name_length(const char *text) {
  size_t length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '-')
    length++;
  return length;
}

static void scan_key(scanner *s) {
  const size_t length = name_length(s->at);
  const char *name = s->at;
  const origin *line = s->line;
  emit_key(s, name, length);
  s->at += length;
  skip_blanks_and_comments(s);
  if (length > 0 && (*s->at == '=' || *s->at == ':'))
    s->at++;
  else if (length > 0 && *s->at == '.')
    give_up(s, line, "in a file, a dotted key is written as a group: grid = { nx = 16; };");
  else if (isalpha((unsigned char)*name))
    give_up(s, line, pool_format(s->reader, "expected = after %.*s", (int)length, name));
  else if (!s->broken)
    give_up(s, line, "expected a key here; a formula needs double quotes");
}

// Also takes libconfig's L suffix, Fortran's d exponent and a typographic minus.
static bool parse_number(char *word, double *value) {
  if (starts(word, "\u2212"))
    *(word += strlen("\u2212") - 1) = '-';
  char *exponent = strpbrk(word, "xX") ? NULL : strpbrk(word, "dD"), *end;
  if (exponent)
    *exponent = 'e';
  *value = strtod(word, &end);
  return end > word && strspn(end, "L") == strlen(end) && strpbrk(word, "0123456789");
}

static void scan_bare_value(scanner *s) {
  reader *r = s->reader;
  const char *start = s->at;
  while (*s->at && !strchr(";,)]}#\"", *s->at) && !blank_length(s->at) && !starts(s->at, "/*") &&
         !starts(s->at, "//"))
    s->at++;
  const char *word = pool_format(r, "%.*s", (int)(s->at - start), start);
  double value;
  if (parse_number(pool_format(r, "%s", word), &value)) {
    const bool comma = !is_in_list(s) && *s->at == ',' && isdigit((unsigned char)s->at[1]);
    if (comma) {
      complain(r, s->line,
               "a number has a decimal point, as in 1.4, and no decimal comma or "
               "thousands separator");
      s->at += strspn(s->at, ",.0123456789eE+-");
    }
    if (comma || isfinite(value))
      emit_token(s, comma ? "false" : pool_format(r, "%.17e", value));
    else
      emit_string(s, "\"1e999\"");
    return;
  }
  const bool curly = *word == '\'' || *word == '`' || strstr(word, "\u201c") ||
                     strstr(word, "\u201d") || strstr(word, "\u201e") || strstr(word, "\u2018");
  if (!curly && !s->words_need_quotes) {
    emit_string(s, quoted(r, word));
    return;
  }
  complain(r, s->line,
           curly ? "%.80s needs plain double quotes (\"), not single or typographic ones"
                 : "%.80s is not a number; a word or a formula needs double quotes",
           word);
  s->at += strcspn(s->at, is_in_list(s) ? ",)]\r\n" : ";}\r\n");
  emit_token(s, "false"); // values.c passes over a boolean, as already complained of
}

static void scan_text(scanner *s) {
  for (skip_blanks_and_comments(s); *s->at && !s->broken; skip_blanks_and_comments(s)) {
    const char c = *s->at;
    if (starts(s->at, "@include")) {
      scan_include(s);
    } else if (s->after_equals && strchr(";,)]}", c)) {
      give_up(s, s->line, "a value is missing after =");
    } else if (c == ',' && is_in_list(s) && !s->comma_is_due) {
      s->comma_is_due = *s->at++; // dropped if the list ends here
    } else if (c == ';' || c == ',') {
      if (is_in_list(s))
        give_up(s, s->line, "a list's entries have one comma between them; is a ] or ) missing?");
      s->at++; // libconfig needs nothing between settings
    } else if (strchr("{[(", c)) {
      open_bracket(s, *s->at++);
    } else if (strchr("}])", c)) {
      close_bracket(s, *s->at++);
    } else if (c == '"') {
      scan_string(s);
    } else if (s->after_equals || is_in_list(s)) {
      scan_bare_value(s);
    } else {
      scan_key(s);
    }
  }
}

static void scan_file(scanner *s, const char *path) {
  reader *r = s->reader;
  const size_t room = MAX_CONFIG_BYTES - r->bytes_read;
  char *text = NULL;
  size_t length = 0;
  FILE *file = fopen(path, "rb");
  int c = EOF;
  do {
    c = file && length <= room ? fgetc(file) : EOF;
    text = pool_grow(r, text, length, 1);
    text[length] = (char)(c == EOF ? 0 : c);
  } while (c != EOF && ++length);
  const int error = !file || ferror(file) ? errno : 0;
  if (file)
    fclose(file);
  if (error) {
    give_up(s, s->line, pool_format(r, "cannot read %s: %s", path, strerror(error)));
    return;
  }
  // Each file counts for at least a little, or empty ones could be included without end.
  r->bytes_read += length + 1024 < room ? length + 1024 : room;
  s->at = text;
  begin_line(s, path, 1);
  if (strlen(text) < length) {
    s->line->text = "";
    give_up(s, s->line, "this is not plain text: it holds NUL bytes; save it as UTF-8");
  } else if (length >= room) {
    s->line->text = "";
    give_up(s, s->line, "the configs together are past the limit of 8 MiB");
  }
  scan_text(s);
}

static bool finish(scanner *s) {
  if (!s->broken && s->depth > 0)
    give_up(
        s, s->open[s->depth].opened,
        pool_format(s->reader, "a bracket here is never closed with %c", s->open[s->depth].closer));
  emit(s, "\n", sizeof "\n");
  return !s->broken;
}

bool clean_file(reader *r, const char *path) {
  scanner s = {.reader = r, .words_need_quotes = true};
  scan_file(&s, path);
  return finish(&s);
}

bool clean_string(reader *r, const char *label, const char *text) {
  scanner s = {.reader = r, .at = text, .words_need_quotes = true};
  begin_line(&s, label, 1);
  scan_text(&s);
  return finish(&s);
}

// "a.b=value" is read as "a = { b = value }", with the quotes or brackets that the key calls for.
bool clean_override(reader *r, const char *assignment) {
  scanner s = {.reader = r, .at = assignment + strspn(assignment, " ")};
  begin_line(&s, pool_format(r, "--set %.200s", assignment), 0);
  const key *members = config_keys, *k = NULL;
  for (;; s.at++) {
    const size_t length = name_length(s.at);
    char *name = pool_format(r, "%.*s", (int)length, s.at);
    s.at += length + strspn(s.at + length, " ");
    if (length == 0 || (*s.at != '.' && *s.at != '='))
      return complain(r, s.line, "expected KEY=VALUE, as in grid.nx=256");
    for (char *c = name; *c; c++)
      *c = (char)tolower((unsigned char)*c);
    k = find_key(members, name);
    members = k ? k->members : NULL;
    emit_key(&s, name, length);
    if (*s.at == '=')
      break;
    open_bracket(&s, '{');
  }
  const char *value = s.at + 1 + strspn(s.at + 1, " ");
  const int groups = s.depth;
  double number;
  const bool is_list = k && k->kind >= KEY_WORDS && k->kind <= KEY_TILE;
  const bool is_scalar = !k || k->kind <= KEY_FORMULA;
  if (is_list && *value != '[' && *value != '(')
    value = pool_format(r, "[%s]", value);
  else if (is_scalar && *value != '"' && *value != '\'' &&
           ((k && k->kind == KEY_TEXT) || !parse_number(pool_format(r, "%s", value), &number)))
    value = quoted(r, value);
  s.at = value;
  scan_text(&s);
  for (int n = 0; n < groups && !s.broken && s.depth <= groups; n++)
    close_bracket(&s, '}');
  return finish(&s);
}

const char *beside(reader *r, const char *file, const char *path) {
  const char *slash = strrchr(file, '/');
  return pool_format(r, "%.*s%s", slash && *path != '/' ? (int)(slash + 1 - file) : 0, file, path);
}
