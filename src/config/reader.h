// What is known while merged settings become a config, and the program that their formulas join.
#ifndef FLOWINIT_CONFIG_READER_H
#define FLOWINIT_CONFIG_READER_H

#include "diagnostics.h"
#include "formula/compiler.h"
#include "keys.h"

typedef enum { UNREAD, BEING_READ, READ_WELL, READ_BADLY } reading_state;

typedef struct {
  reading_state state;
  bool used;
} constant_state;

typedef struct derived_state {
  reading_state state;
  const char *path;
  const struct derived_state *needed_by; // while it is being read
} derived_state;

// Of an ensemble.
typedef struct {
  int64_t number;
  const double *values; // in place of its own; or NULL
  bool takes_snapshots; // by default
  bool is_alone;        // it is not read to stand for the whole ensemble
  const fine_settings *boxes;
  reading_state seed, repeats;
  bool is_drawing; // so that `member` is a name
} member_reading;

// One that a run may compile again, with other values for the constants.
typedef struct {
  const char *path, *text;
  formula_scope scope;
  span code;
} live_formula;

// A constant or a derived quantity, in the formula of another.
typedef struct {
  definition *user, *used;
} definition_use;

typedef struct {
  config *config;
  problem *problem; // the config's
  memory_pool *pool;
  diagnostics *diagnostics;
  const config_t *merged;
  const char *first_file; // or NULL

  member_reading member;

  const char *formula_path; // of the one that is being compiled
  formula_scope formula_scope;
  LIST_OF(definition_use) uses;
  LIST_OF(live_formula) live_formulas; // each after those that it uses
  int own_code_length;                 // before that of the problem's terms

  formula_compiler compiler;
  instruction *code;
  compiled_region *regions;
  constant_state *constants;              // one for each of the config's
  derived_state *derived;                 // likewise
  const derived_state *innermost_derived; // of those being read
  reading_state *sections;                // one for each of config_keys
} reader;

int index_of_definition(const definition_list *, const char *name); // or UNSET
int index_of_map(const reader *, const char *name);                 // likewise

reading_state *state_of_section(reader *, const char *name);

// Where a key was given, or NULL. A path may have an index, as in output.images[1].
const origin *origin_at(reader *, const char *path);
const origin *origin_of_member(reader *, const char *group, const char *name);

#define COMPLAIN_AT(r, path, ...) complain((r)->diagnostics, origin_at(r, path), __VA_ARGS__)

// The settings that a formula may name, ending in NULL.
extern const char *const setting_names[];

// Why formulas could not use a name that a config defines, or NULL.
const char *fault_of_formula_name(const char *name);

bool may_change(const char *path, formula_scope); // while a run lasts

// These put code, or `text` compiled, onto the end of the program; or they complain.
bool add_code(reader *, const origin *, const char *path, formula_code, span *added);
bool add_formula(reader *, const origin *, const char *path, const char *text, formula_scope,
                 span *added);

// sections.c
void open_compiler(reader *); // once the constants have their names
void read_all_sections(reader *);
void read_name_section(reader *);

// values.c

// A key with its setting, which is NULL if it was not given.
typedef struct {
  const key *key;
  const config_setting_t *setting;
  const char *path;
} entry;

// Stores the value at the key's offset from `base`.
bool read_entry(reader *, entry, char *base);

// quantities.c
bool is_built_in_quantity(const char *name);

// These two know the fields and the built-ins.
bool is_own_quantity(const problem *, const char *name);
name_status look_up_own_quantity(reader *, const char *name, formula_code *);

void suggest_quantities(const reader *, suggestion *);

// Any quantity, once `derived` has been read; or a complaint about `path`.
bool find_quantity(reader *, const origin *, const char *path, const char *name, quantity *);
quantity field_quantity(reader *, int number);
void add_unless_listed(reader *, quantity_list *, const char *name); // which must have room

// gases.c

// Before anything else is read. `derived` and the constants must have been listed.
void name_gases_and_tracers(reader *);

// The section that holds the gas: "gas" or "gases".
const char *section_of_gases(const problem *);
bool resolve_gases(reader *); // once that has been read

// Its position, or else UNSET and a complaint about `path`.
int find_gas(reader *, const origin *, const char *path, const char *name);

// states.c

// Fills in the compiled region's values, or complains.
bool compile_state(reader *, const region *, const origin *, const char *path, compiled_region *);

// Which values it gives, a pure gas as its fractions; or a complaint about `path`.
bool values_of_state(reader *, tube_side *, const char *path, unsigned *mask);

// Works out both sides' POINT_VALUES, once the gases are known.
void resolve_tube_states(reader *);

// Complains, and returns SIDE_NONE, if the segment's type and its values do not go together.
side_kind kind_of_segment(reader *, const region *, unsigned values, const origin *,
                          const char *path);

void add_region(reader *, compiled_region);

// Right after a side's segments, as boundary/face_parts.h expects.
void add_jumps(reader *, span segments, operand_kind along_side);

void check_sides(reader *);

// bodies.c

bool resolve_shapes(reader *); // once they have been read

// These need the gases, the grid and the sides to have been read well.
void resolve_bodies(reader *);
void resolve_axis(reader *);

// grid/grid.c
bool grid_needs_bodies(const problem *); // so those are read before it is resolved
bool resolve_grid(reader *);

// grid/body_box.c. For a formula it is up to `precision` too large. Returns whether it meets the
// domain.
bool find_box_of_body(reader *, const body_settings *, double precision, double box[2][2]);

// steady/stream.c. Once the gases, the grid, gravity and the sides have been read well.
bool resolve_stream(reader *);

// steady/steady.c. Once all sections have been read well, and the axis is a wall.
void resolve_steady(reader *);

// ensemble/constants.c. Once both lists of constants have their names; for the ensemble's nth; and
// once all has been read.
void add_varied_constants(reader *);
bool read_varied_constant(reader *, int n, definition *constant);
void resolve_ensemble(reader *);

// live/constants.c. For each use in a formula, once the definition has been read; and then once.
void note_use(reader *, definition *used);
void find_fixed_definitions(reader *);

// live/formulas.c. For a copy of the reader that read the config, with a copy of that. Each
// constant takes its value, unless that is NaN.
void compile_with_constants(reader *, const double *values);

// outputs/
void resolve_maps(reader *);
void resolve_dataset(reader *);

// outline_file.c

// Complains, and returns no points, if it cannot be understood.
point_list read_outline_file(reader *, const origin *named_at, const char *path);

// outputs/outputs.c

// Once the output and the grid have been read well.
void resolve_outputs(reader *);

// No two outputs share a file, a dataset or a column, and no file's name is too long.
// It follows resolve_name and resolve_outputs. The grammar has already kept each
// output's name to letters, digits, _ and -.
void check_output_names(reader *);

// resolve.c
void resolve_name(reader *);
const char *path_of_initial_file(reader *, const char *given);
void resolve_config(reader *); // once every section has been read
void resolve_terms(reader *);  // its last part

#endif
