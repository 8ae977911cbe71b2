// The program flowinit.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"

// Prints the cause of any status but FLOWINIT_OK.
static flowinit_status explained(const flowinit_run *run, flowinit_status status) {
  end_progress_line();
  if (status != FLOWINIT_OK)
    fprintf(stderr, "flowinit: %s\n", flowinit_message(run));
  return status;
}

static flowinit_status print_topic(flowinit_run *run, flowinit_topic topic) {
  const char *text;
  const flowinit_status status = explained(run, flowinit_describe(run, topic, &text));
  if (status == FLOWINIT_OK)
    fputs(text, stdout);
  return status;
}

static flowinit_status check(flowinit_run *run, const options *o) {
  const flowinit_status status = explained(run, flowinit_check(run));
  return status != FLOWINIT_OK
             ? status
             : print_topic(run, o->json ? FLOWINIT_RESOLVED_CONFIG_JSON : FLOWINIT_RESOLVED_CONFIG);
}

static int execute(flowinit_run *run, const options *o, launch_copies copies) {
  if (copies.count > 1 && !claim_output(copies, run))
    return FLOWINIT_BAD_INPUT;
  if (copies.count > 1 && !o->quiet)
    announce_copies(copies);
  const flowinit_status status = explained(run, flowinit_execute(run));
  if (status != FLOWINIT_OK && status != FLOWINIT_STOPPED)
    return (int)status;
  const char *summary; // there is none if the run was stopped before it had its fields
  const bool has_summary =
      status == FLOWINIT_OK ||
      flowinit_describe(run, FLOWINIT_SUMMARY_TEXT, &summary) != FLOWINIT_BAD_INPUT;
  const flowinit_status printed =
      !has_summary || (o->quiet && !o->json)
          ? FLOWINIT_OK
          : print_topic(run, o->json ? FLOWINIT_SUMMARY_JSON : FLOWINIT_SUMMARY_TEXT);
  if (stopping_signal())
    return 128 + stopping_signal();
  // The signal may have reached another rank only.
  return status == FLOWINIT_OK ? (int)printed : 128 + SIGTERM;
}

static int render(flowinit_run *run) {
  const flowinit_status status = explained(run, flowinit_render(run));
  return status != FLOWINIT_STOPPED ? (int)status
                                    : 128 + (stopping_signal() ? stopping_signal() : SIGTERM);
}

// An input file that made flowinit_create() fail does not matter here, but a wrong config does.
static flowinit_status print_config_alone(flowinit_run *run, flowinit_status created) {
  char *cause = strdup(flowinit_message(run));
  const char *text;
  const flowinit_status status = flowinit_describe(run, FLOWINIT_RESOLVED_CONFIG_JSON, &text);
  if (status == FLOWINIT_OK)
    fputs(text, stdout);
  else
    fprintf(stderr, "flowinit: %s\n", cause && *cause ? cause : flowinit_message(run));
  free(cause);
  return status == FLOWINIT_OK || created == FLOWINIT_OK ? status : created;
}

static int act(options *o, launch_copies copies) {
  if (o->action == LIST) {
    if (list_shipped_configs())
      return FLOWINIT_OK;
    fprintf(stderr, "flowinit: cannot find the shipped configs beside this program\n");
    return FLOWINIT_FAILED;
  }
  flowinit_run *run;
  int status = (int)flowinit_create(&run, o->sources, o->source_count);
  if (o->action == HELP_CONFIG) {
    status = (int)print_topic(run, FLOWINIT_KEY_REFERENCE);
  } else if (o->action == PRINT_CONFIG) {
    status = (int)print_config_alone(run, (flowinit_status)status);
  } else if (explained(run, (flowinit_status)status) == FLOWINIT_OK) {
    for (size_t n = 0; n < o->source_count && !o->quiet; n++)
      if (o->sources[n].kind == FLOWINIT_FILE)
        fprintf(stderr, "flowinit: read %s\n", o->sources[n].text);
    flowinit_observe(run, watch_run, o);
    status = o->action == CHECK     ? (int)check(run, o)
             : o->action == RENDER  ? render(run)
             : o->action == COMPILE ? (int)explained(run, flowinit_compile(run, o->architecture))
                                    : execute(run, o, copies);
  }
  flowinit_destroy(run);
  return status;
}

int main(int argc, char **argv) {
  if (!catch_signals()) {
    perror("flowinit");
    return FLOWINIT_FAILED;
  }
  const launch_copies launched = find_copies();
  const int rank = flowinit_join_ranks();
#ifdef FLOWINIT_MPI
  if (rank < 0) {
    fprintf(stderr, "flowinit: MPI cannot start\n");
    return FLOWINIT_FAILED;
  }
#endif
  // Every rank reaches the same result, so the first speaks for all.
  if (atexit(flowinit_leave_ranks) != 0 ||
      (rank > 0 && (!freopen("/dev/null", "w", stdout) || !freopen("/dev/null", "w", stderr))))
    return FLOWINIT_FAILED;

  options o = parse_options(argc, argv);
  int status = act(&o, is_alone() ? launched : (launch_copies){.count = 1});
  free_options(&o);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    perror("flowinit: cannot write to standard output");
    if (status != 128 + SIGHUP) // then the terminal is expected to have gone
      status = FLOWINIT_FAILED;
  }
  if (status != FLOWINIT_FAILED)
    return status;
  // HDF5 1.10 crashes in its exit handler once it has failed to close a file.
  flowinit_leave_ranks();
  _exit(status);
}
