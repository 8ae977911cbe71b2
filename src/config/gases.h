// The gases and tracers: their names, which become keys of states and fields, and their constants.
#ifndef FLOWINIT_CONFIG_GASES_H
#define FLOWINIT_CONFIG_GASES_H

#include "reader.h"

// Before anything else is read. `derived` and the constants must have been listed.
void name_gases_and_tracers(reader *);

// The section that holds the gas: "gas" or "gases".
const char *section_of_gases(const config *);
bool resolve_gases(reader *); // once that has been read

// Its position, or else UNSET and a complaint about `path`.
int find_gas(reader *, const origin *, const char *path, const char *name);

#endif
