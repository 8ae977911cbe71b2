// The launches of a crew's flows wait here, with copies of their contexts and arguments. Then those
// of one kernel start as one, each flow's in its own order. A merged launch never overlaps the one
// ahead of it, which may be any other flow's; the other crews fill those gaps.
#include <stdlib.h>

#include "cuda/gpu.h"
#include "grid/grid.h"

// For each seat. A flow that has taken its share lets the others catch up.
enum { LAUNCHES_IN_TURN = 96, BYTES_IN_TURN = 256 << 10, ALIGNMENT = 16 };

typedef struct {
  planned_launch plan;
  unsigned context, arguments;
  int place, next; // among its flow's; and the one that follows it there, from 1, or 0
} waiting_launch;

typedef struct {
  CUfunction function;
  tile threads, blocks;
  unsigned parts; // the offset of the first
  int count;
} merged_launch;

struct waiting_launches {
  char *host; // pinned
  CUdeviceptr on_device;
  size_t used, room;
  CUevent copied;
  bool is_copying;
  waiting_launch *launches;
  merged_launch *merged;
  int count, most;
  device **flows; // that have any
  int flow_count;
};

bool open_waiting_launches(device *crew) {
  const int seats = crew->gpu->plan.seats, most = seats * LAUNCHES_IN_TURN;
  struct waiting_launches *w = crew->gpu->waiting = calloc(1, sizeof *w);
  if (w)
    *w = (struct waiting_launches){.room = (size_t)seats * BYTES_IN_TURN,
                                   .launches = calloc((size_t)most, sizeof *w->launches),
                                   .merged = calloc((size_t)most, sizeof *w->merged),
                                   .most = most,
                                   .flows = (device **)calloc((size_t)most, sizeof(device *))};
  if (!w || !w->launches || !w->merged || !w->flows)
    return note_failure(crew, "there is no memory to merge launches");
  const size_t bytes = w->room + (size_t)most * sizeof(merged_part);
  return check_cuda(crew, cuda.cuMemAllocHost_v2((void **)&w->host, bytes),
                    "allocating pinned memory") &&
         check_cuda(crew, cuda.cuMemAlloc_v2(&w->on_device, bytes), "allocating GPU memory") &&
         check_cuda(crew, cuda.cuEventCreate(&w->copied, 0), "making an event");
}

void close_waiting_launches(device *crew) {
  struct waiting_launches *w = crew->gpu->waiting;
  if (!w)
    return;
  if (w->host)
    check_cuda(crew, cuda.cuMemFreeHost(w->host), "freeing pinned memory");
  if (w->on_device)
    check_cuda(crew, cuda.cuMemFree_v2(w->on_device), "freeing GPU memory");
  if (w->copied)
    check_cuda(crew, cuda.cuEventDestroy_v2(w->copied), "freeing an event");
  free(w->launches);
  free(w->merged);
  free((void *)w->flows);
  free(w);
}

void await_own_launches(device *d) {
  if (d->first_waiting)
    d->gpu->plan.yield(d->gpu->plan.context);
}

static unsigned store(struct waiting_launches *w, const void *bytes, size_t count) {
  const size_t offset = w->used;
  memcpy(w->host + offset, bytes, count);
  w->used += (count + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return (unsigned)offset;
}

void add_waiting_launch(device *d, const context *ctx, const job *j, planned_launch plan) {
  struct waiting_launches *w = d->gpu->waiting;
  while (w->count == w->most ||
         w->used + sizeof *ctx + j->argument_bytes + 2 * ALIGNMENT > w->room ||
         (d->last_waiting && w->launches[d->last_waiting - 1].place + 1 == LAUNCHES_IN_TURN))
    d->gpu->plan.yield(d->gpu->plan.context);
  if (w->is_copying && !check_cuda(d, cuda.cuEventSynchronize(w->copied), "copying to the GPU"))
    return;
  w->is_copying = false;
  waiting_launch *last = d->last_waiting ? &w->launches[d->last_waiting - 1] : NULL;
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): other padding costs only a copy
  const bool has_same_context = last && memcmp(w->host + last->context, ctx, sizeof *ctx) == 0;
  const unsigned own_context = has_same_context ? last->context : store(w, ctx, sizeof *ctx);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `last` is null by choice, not the array
  w->launches[w->count++] = (waiting_launch){
      plan, own_context, store(w, j->arguments, j->argument_bytes), last ? last->place + 1 : 0};
  if (!last)
    w->flows[w->flow_count++] = d;
  *(last ? &last->next : &d->first_waiting) = d->last_waiting = w->count;
}

static int launches_left(const struct waiting_launches *w, const device *d) {
  return d->first_waiting
             ? w->launches[d->last_waiting - 1].place + 1 - w->launches[d->first_waiting - 1].place
             : 0;
}

// The flow with the most left leads, and any whose next launch is of that kernel join it. So flows
// in different parts of a step fall into line. Returns a count of 0 once none is left.
static merged_launch merge_next(struct waiting_launches *w) {
  const device *leader = w->flows[0];
  for (int n = 1; n < w->flow_count; n++)
    leader = launches_left(w, w->flows[n]) > launches_left(w, leader) ? w->flows[n] : leader;
  if (!leader->first_waiting)
    return (merged_launch){0};
  const planned_launch *led = &w->launches[leader->first_waiting - 1].plan;
  merged_launch all = {led->function, led->threads, .parts = (unsigned)w->used};
  for (int n = 0; n < w->flow_count; n++) {
    device *d = w->flows[n];
    const waiting_launch *own = d->first_waiting ? &w->launches[d->first_waiting - 1] : NULL;
    if (!own || own->plan.function != all.function || own->plan.threads.width != all.threads.width)
      continue;
    const merged_part part = {own->context, own->arguments, own->plan.blocks, own->plan.at};
    memcpy(w->host + w->used, &part, sizeof part);
    w->used += sizeof part;
    all.blocks = (tile){greatest_int(all.blocks.width, part.blocks.width),
                        greatest_int(all.blocks.height, part.blocks.height)};
    all.count++;
    d->first_waiting = own->next;
  }
  return all;
}

static void start(device *crew, merged_launch *m) {
  const launch_config config = {{m->blocks.width, m->blocks.height, m->count},
                                {m->threads.width, 1, 1},
                                0,
                                crew->gpu->stream};
  check_cuda(crew,
             cuda.cuLaunchKernelEx(&config, m->function,
                                   (void *[]){&crew->gpu->waiting->on_device, &m->parts}, NULL),
             "starting a kernel");
}

bool start_waiting_launches(device *crew) {
  struct waiting_launches *w = crew->gpu->waiting;
  if (!w || w->count == 0)
    return !*crew->failure;
  int count = 0;
  for (merged_launch next; (next = merge_next(w)).count > 0;)
    w->merged[count++] = next;
  w->is_copying =
      check_cuda(crew,
                 cuda.cuMemcpyAsync(w->on_device, (CUdeviceptr)w->host, w->used, crew->gpu->stream),
                 "copying to the GPU") &&
      check_cuda(crew, cuda.cuEventRecord(w->copied, crew->gpu->stream), "copying to the GPU");
  for (int n = 0; n < count && !*crew->failure; n++)
    start(crew, &w->merged[n]);
  for (int n = 0; n < w->flow_count; n++) {
    w->flows[n]->last_waiting = 0;
    if (*crew->failure)
      note_failure(w->flows[n], "%s", crew->failure);
  }
  w->used = 0;
  w->count = w->flow_count = 0;
  return !*crew->failure;
}
