#include "lexer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "config/keys.h"
#include "spelling.h"

static bool is_in_list(const brackets *b) {
  return b->depth > 0 && b->open[b->depth].closer != '}';
}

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

// Takes note of a punctuation mark, or of the final NUL. Returns false after a complaint.
static bool follow_brackets(brackets *b, char mark, diagnostics *d, const origin *at) {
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

#define PUNCTUATION "=:;,{}[]()"

// A place in one file, or in one string.
typedef struct {
  lexed_text *out;
  memory_pool *pool;
  const char *at;
  origin *line;
} cursor;

static bool lex_from(lexed_text *, const char *label, const char *text);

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
  lexed_text *out = c->out;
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
  return isspace((unsigned char)*at) ? 1
         : starts_with(at, "\u00a0") ? 2
         : starts_with(at, "\ufeff") ? 3
                                     : 0;
}

// libconfig lets an unclosed comment swallow the rest, or all up to the end of the next comment.
static bool drop_block_comment(cursor *c) {
  for (const char *end = c->at + 2; *end; end++) {
    if (starts_with(end, "*/"))
      return replace(c, end + 2, NULL);
    if (isspace((unsigned char)*end) && starts_with(end + 1, "/* "))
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
  return strchr("\\\"nrtf", *next) ||
         (strchr("xX", *next) && isxdigit((unsigned char)next[1]) &&
          isxdigit((unsigned char)next[2]) && !starts_with(next + 1, "00"));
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

static bool lex_quoted(cursor *c) {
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
  lexed_text *out = c->out;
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
  const bool good = text && lex_from(out, path, text);
  out->includes--;
  return good && replace(c, end + 1 + (end[1] == ';'), NULL);
}

// libconfig refuses an array that mixes 1 and 1.0, a trailing comma and a spare semicolon. So
// arrays become lists, and the separators that it does not need are dropped.
static bool lex_punctuation(cursor *c) {
  const char mark = *c->at;
  lexed_text *out = c->out;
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
  while (*end && !strchr(enders, *end) && !blank_length(end) && !starts_with(end, "/*") &&
         !starts_with(end, "//"))
    end++;
  return pool_format(c->pool, "%.*s", (int)(end - c->at), c->at);
}

// Also takes libconfig's L suffix, Fortran's d exponent and a typographic minus.
static bool parse_number(memory_pool *pool, const char *typed, double *value) {
  char *word = pool_format(pool, "%s", typed), *end;
  if (starts_with(word, "\u2212"))
    *(word += strlen("\u2212") - 1) = '-';
  char *exponent = strpbrk(word, "xX") ? NULL : strpbrk(word, "dD");
  if (exponent)
    *exponent = 'e';
  *value = strtod(word, &end);
  return end > word && strspn(end, "L") == strlen(end) && strpbrk(word, "0123456789");
}

static bool is_number(memory_pool *pool, const char *word) {
  return parse_number(pool, word, &(double){0});
}

static bool is_boolean(const char *word) {
  return !strcasecmp(word, "true") || !strcasecmp(word, "false");
}

static bool follows_switch(const cursor *c) {
  const lexed_text *out = c->out;
  return out->count >= 2 && is_name_of_switch(out->tokens[out->count - 2].text);
}

// libconfig wraps large integers and reads "." as 0, so every number becomes a plain real. A value
// that is complained of becomes `false`, so that the mistakes after it are found too; a switch's
// own true or false becomes a word.
static bool lex_value(cursor *c) {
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
static bool lex_key(cursor *c) {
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
  return pool_lower_case(pool, parsed + (*parsed == '*' && is_boolean(parsed + 1)));
}

static bool lex_next(cursor *c) {
  if (blank_length(c->at))
    return replace(c, c->at + blank_length(c->at), NULL);
  if (*c->at == '#' || starts_with(c->at, "//"))
    return replace(c, c->at + strcspn(c->at, "\r\n"), NULL);
  if (starts_with(c->at, "/*"))
    return drop_block_comment(c);
  if (starts_with(c->at, "@include"))
    return include_file(c);
  if (*c->at == '"')
    return lex_quoted(c);
  const bool continues_text = is_in_list(&c->out->brackets) && follows(c, "\"");
  if ((is_value_due(c) || continues_text) && !strchr(";,{}[]()", *c->at))
    return lex_value(c);
  return strchr(PUNCTUATION, *c->at) ? lex_punctuation(c) : lex_key(c);
}

static bool lex_from(lexed_text *out, const char *label, const char *text) {
  cursor c = {.out = out, .pool = out->diagnostics->pool, .at = text};
  begin_line(&c, label, out->is_override && out->includes == 0 ? 0 : 1);
  while (*c.at)
    if (!lex_next(&c))
      return false;
  return true;
}

bool lex_string(lexed_text *out, const char *label, const char *text) {
  return lex_from(out, label, text) &&
         follow_brackets(&out->brackets, '\0', out->diagnostics, NULL);
}

bool lex_file(lexed_text *out, const char *name) {
  const char *path = with_home(out->diagnostics, NULL, name);
  const char *text = read_source_file(out->diagnostics, path, NULL, out->bytes_read);
  return text && lex_string(out, path, text);
}

const char *joined_tokens(const lexed_text *t) {
  size_t size = 1;
  for (size_t n = 0; n < t->count; n++)
    size += strlen(t->tokens[n].text) + 1;
  char *text = pool_allocate(t->diagnostics->pool, size), *end = text;
  for (size_t n = 0; n < t->count; n++)
    end = stpcpy(stpcpy(end, t->tokens[n].text), "\n");
  return text;
}

const token *token_on_line(const lexed_text *t, size_t line) {
  return &t->tokens[line < 1 ? 0 : line > t->count ? t->count - 1 : line - 1];
}

static const char *name_at(memory_pool *pool, const char *text) {
  int length = 0;
  while (isalnum((unsigned char)text[length]) || text[length] == '_' || text[length] == '-')
    length++;
  return pool_format(pool, "%.*s", length, text);
}

// As an ensemble's constant may be. No formula has a comma just within the bracket that starts it.
static bool is_list_and_no_formula(const char *value) {
  int depth = *value == '(';
  for (const char *c = value + depth; depth > 0 && *c; c++) {
    if (*c == ',' && depth == 1)
      return true;
    depth += (*c == '(') - (*c == ')');
  }
  return *value == '[';
}

// `k` is NULL for a constant, or for an unknown key.
static const char *spelled_for(memory_pool *pool, const key *k, const char *value) {
  const bool is_list = k && ((k->kind >= KEY_QUANTITIES && k->kind <= KEY_TILE) ||
                             (k->kind == KEY_IMAGES && *value != '{'));
  const bool is_scalar = k ? k->kind <= KEY_FORMULA : !is_list_and_no_formula(value);
  if (is_list && *value != '[' && *value != '(')
    return pool_format(pool, "[%s]", value);
  if (is_scalar && *value != '"' && *value != '\'' &&
      ((k && k->kind == KEY_TEXT) || !is_number(pool, value)))
    return quoted(pool, value);
  return value;
}

// Moves past "[n]" and returns n, or else returns UNSET.
static long take_index(const char **at) {
  if (**at != '[' || !isdigit((unsigned char)(*at)[1]))
    return UNSET;
  char *end;
  const long index = strtol(*at + 1, &end, 10);
  if (*end != ']')
    return UNSET;
  *at = end + 1;
  return index;
}

bool lex_override(lexed_text *out, const char *assignment) {
  memory_pool *pool = out->diagnostics->pool;
  const origin whole = {.file = pool_format(pool, "--set %.200s", assignment)};
  const char *at = assignment + strspn(assignment, " "), *opening = "", *closing = "";
  const key *members = config_keys;
  key_step *steps = pool_allocate(pool, (MAX_NESTING + 1) * sizeof *steps);
  out->is_override = true;
  out->steps = steps;
  for (int depth = 0; depth <= MAX_NESTING; depth++, at++) {
    const char *typed = name_at(pool, at), *name = pool_lower_case(pool, typed);
    at += strlen(name);
    const long index = take_index(&at);
    at += strspn(at, " ");
    if (!*name || (*at != '.' && *at != '='))
      break;
    const key *k = find_key(members, name);
    const bool is_unknown = members && !k; // which the reader reports, with a suggestion
    if (index != UNSET && !is_unknown && !is_list_of_groups(k))
      return complain(out->diagnostics, &whole,
                      "%.100s is no list of groups, so it takes no [n]; give its whole value",
                      name);
    steps[depth] = (key_step){is_unknown ? UNSET : index, *at == '='};
    if (*at == '=') {
      const char *value = spelled_for(pool, k, at + 1 + strspn(at + 1, " "));
      return lex_string(out, whole.file,
                        pool_format(pool, "%s%s=%s\n%s", opening, typed, value, closing));
    }
    members = k ? k->members : NULL;
    opening = pool_format(pool, "%s%s={", opening, typed);
    closing = pool_format(pool, "%s}", closing);
  }
  return complain(out->diagnostics, &whole,
                  "expected KEY=VALUE, as in grid.nx=256 or initial.regions[0].density=2");
}
