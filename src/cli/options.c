// The program's options, as the library's sources.
#include <argp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum {
  BACKEND = 256,
  RESTART,
  MEMBER,
  RENDER_INDEX,
  CHECK_ONLY,
  COMPILE_FOR,
  CONFIG_ONLY,
  JSON,
  LIST_CONFIGS,
  KEY_HELP
};

static const struct argp_option table[] = {
    {"config", 'c', "FILE", 0,
     "Read a config; a later one overrides an earlier one key by key. A bare name may be that of a "
     "shipped config",
     0},
    {"set", 's', "KEY=VALUE", 0, "Override one key, as in -s grid.nx=4096", 0},
    {"output", 'o', "DIR", 0, "Write to this folder (output.directory)", 0},
    {"backend", BACKEND, "auto|cuda|cpu", 0, "Where to compute (compute.backend)", 0},
    {"restart", RESTART, "FILE|latest", 0,
     "Continue from a snapshot; without -c, under the snapshot's own config", 0},
    {"member", MEMBER, "K", 0, "Run one member of the ensemble alone, in its own folder", 0},
    {"render", RENDER_INDEX, "NAME.xmf2", 0,
     "Draw output.images and output.movies from a run's snapshots, and write nothing else", 0},
    {"check", CHECK_ONLY, NULL, 0,
     "Check the initial and boundary states, and print the resolved config and the memory and disk "
     "needed; write nothing",
     0},
    {"compile", COMPILE_FOR, "sm_XX", 0,
     "Compile and cache the run's GPU kernels for that architecture, and run nothing; needs NVRTC "
     "but no GPU",
     0},
    {"print-config", CONFIG_ONLY, NULL, 0,
     "Print the resolved config as JSON, even if its initial.file cannot be used", 0},
    {"json", JSON, NULL, 0, "Print the summary, or --check's config, as one JSON object", 0},
    {"quiet", 'q', NULL, 0, "Print only errors, warnings about the results, and --json's summary",
     0},
    {"list", LIST_CONFIGS, NULL, 0, "Describe the shipped configs", 0},
    {"help-config", KEY_HELP, NULL, 0, "Describe every config key", 0},
    {0}};

static void add_source(struct argp_state *state, flowinit_source_kind kind, const char *prefix,
                       const char *value) {
  options *o = state->input;
  char *text = kind == FLOWINIT_FILE ? find_config(value) : NULL;
  if (kind == FLOWINIT_FILE ? !text : asprintf(&text, "%s%s", prefix, value) < 0)
    argp_failure(state, FLOWINIT_BAD_INPUT, ENOMEM, "cannot read the options");
  size_t place = o->source_count++;
  for (; kind == FLOWINIT_FILE && place > 0 && o->sources[place - 1].kind != FLOWINIT_FILE; place--)
    o->sources[place] = o->sources[place - 1];
  o->sources[place] = (flowinit_source){kind, text};
}

static error_t take_option(int key, char *value, struct argp_state *state) {
  options *o = state->input;
  switch (key) {
  case 'c': add_source(state, FLOWINIT_FILE, "", value); break;
  case 's': add_source(state, FLOWINIT_OVERRIDE, "", value); break;
  case 'o': // an override drops spaces and quotes that start its value
    add_source(state, FLOWINIT_OVERRIDE,
               strspn(value, " \"'") > 0 ? "output.directory=./" : "output.directory=", value);
    break;
  case BACKEND: add_source(state, FLOWINIT_OVERRIDE, "compute.backend=", value); break;
  case RESTART: add_source(state, FLOWINIT_RESTART, "", value); break;
  case MEMBER: add_source(state, FLOWINIT_MEMBER, "", value); break;
  case RENDER_INDEX:
    add_source(state, FLOWINIT_INDEX, "", value);
    o->action = o->action == RUN ? RENDER : o->action;
    break;
  case CHECK_ONLY: o->action = CHECK; break;
  case COMPILE_FOR: o->action = COMPILE, o->architecture = value; break;
  case CONFIG_ONLY: o->action = PRINT_CONFIG; break;
  case LIST_CONFIGS: o->action = LIST; break;
  case KEY_HELP: o->action = HELP_CONFIG; break;
  case JSON: o->json = true; break;
  case 'q': o->quiet = true; break;
  case ARGP_KEY_ARG:
    argp_error(state, "unexpected argument '%s'; a config follows -c, and a KEY=VALUE follows -s",
               value);
    break;
  case ARGP_KEY_END:
    if (o->source_count == 0 && o->action < LIST)
      argp_error(state, "no config given; try -c sod.cfg, or --list");
    if (o->json && o->action >= RENDER)
      argp_error(state,
                 "--json prints a run's summary or a config, so it goes with no other action");
    break;
  default: return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static void print_version(FILE *out, struct argp_state *state) {
  (void)state;
  fprintf(out, "flowinit %s\n", flowinit_version());
}

options parse_options(int argc, char **argv) {
  static const struct argp parser = {
      .options = table,
      .parser = take_option,
      .doc = "Initialize, smooth and advance a 2D compressible flow, on a GPU or the CPU."
             "\vExit status: 0 done, 1 the run failed, 2 bad usage or input or too little memory, "
             "128+N after signal N. "
             "SIGINT, SIGTERM and SIGHUP save a snapshot and stop; SIGUSR1 saves one and goes on."};
  argp_err_exit_status = FLOWINIT_BAD_INPUT;
  argp_program_version_hook = print_version;
  options o = {.sources = calloc((size_t)argc, sizeof *o.sources)};
  if (!o.sources || argp_parse(&parser, argc, argv, 0, NULL, &o) != 0) {
    perror("flowinit: cannot read the options");
    exit(FLOWINIT_BAD_INPUT);
  }
  return o;
}

void free_options(options *o) {
  for (size_t n = 0; n < o->source_count; n++)
    free((char *)o->sources[n].text);
  free(o->sources);
}
