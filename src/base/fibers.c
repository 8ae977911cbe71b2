#include "fibers.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { STACK_BYTES = 8 << 20, GUARD_BYTES = 1 << 20 }; // only what is touched takes memory

typedef struct fiber {
  ucontext_t place;
  char *stack;
  bool is_live;
} fiber;

static _Thread_local fiber_group *starting; // makecontext() passes no pointer

static void enter(void) {
  fiber_group *group = starting;
  group->work(group->context);
  group->running->is_live = false;
}

static bool prepare(fiber *f, fiber *caller) {
  char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  f->stack = stack == MAP_FAILED ? NULL : stack;
  if (!f->stack || mprotect(stack, GUARD_BYTES, PROT_NONE) != 0 || getcontext(&f->place) != 0)
    return false;
  f->place.uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
  f->place.uc_link = &caller->place;
  makecontext(&f->place, enter, 0);
  return true;
}

// Only a bad signal mask can make this fail, and then no call could ever return.
static void switch_to(fiber *to, fiber *from) {
  if (swapcontext(&from->place, &to->place) != 0)
    __builtin_trap();
}

void yield_fiber(void *given) {
  fiber_group *group = given;
  switch_to(group->caller, group->running);
}

bool run_fibers(fiber_group *group, int count, report *r) {
  fiber *all = allocate_or_fail(r, (size_t)count + 1, sizeof *all);
  if (!all)
    return false;
  group->caller = &all[count];
  for (int n = 0; n < count && is_clean(r); n++)
    all[n].is_live =
        prepare(&all[n], group->caller) || refuse(r, "cannot make a stack: %s", strerror(errno));
  for (bool goes_on = is_clean(r); goes_on; group->after_round(group->context)) {
    goes_on = false;
    for (group->running = all; group->running < all + count; group->running++) {
      starting = group;
      if (group->running->is_live)
        switch_to(group->running, group->caller);
      goes_on |= group->running->is_live;
    }
  }
  for (int n = 0; n < count; n++)
    if (all[n].stack && munmap(all[n].stack, STACK_BYTES) != 0)
      fail(r, "cannot free a stack: %s", strerror(errno));
  free(all);
  return is_clean(r);
}
