// The CPU's memory, kernels and clock.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "cpu/tiles.h"
#include "machine.h"

enum { ROW_ALIGNMENT = 256, HUGE_PAGE = 2 << 20 };

static int count_devices(void) { return 1; }

static bool open_cpu(device *d, int index, int threads) {
  *d = (device){.index = index, .name = "CPU", .driver = "none"};
  d->workers = threads;
  read_processor_name(d->name, sizeof d->name);
#ifdef __clang__
  snprintf(d->compiler, sizeof d->compiler, "Clang %d.%d", __clang_major__, __clang_minor__);
#else
  snprintf(d->compiler, sizeof d->compiler, "GCC %d.%d", __GNUC__, __GNUC_MINOR__);
#endif
  d->cache_bytes = reachable_cache(d->workers);
  d->free_bytes = available_memory();
  return true;
}

static void do_nothing(device *d) { (void)d; }

static size_t expected_pitch(size_t row_bytes) {
  return (row_bytes + ROW_ALIGNMENT - 1) / ROW_ALIGNMENT * ROW_ALIGNMENT;
}

static void *allocate(device *d, size_t bytes) {
  void *memory = NULL;
  if (posix_memalign(&memory, bytes < HUGE_PAGE ? ROW_ALIGNMENT : 4096, bytes) == 0)
    return memory;
  d->is_out_of_memory = true;
  snprintf(d->failure, sizeof d->failure, "cannot allocate %zu bytes of host memory", bytes);
  return NULL;
}

static void *allocate_rows(device *d, size_t row_bytes, size_t rows, size_t *pitch) {
  const size_t step = *pitch = expected_pitch(row_bytes);
  char *memory = allocate(d, step * rows);
  if (!memory)
    return NULL;
  if (step * rows >= HUGE_PAGE)
    (void)madvise(memory, step * rows, MADV_HUGEPAGE); // a hint: small pages work too
    // The thread that first touches a row decides which NUMA node holds it.
#pragma omp parallel for schedule(static) num_threads(d->workers)
  for (size_t row = 0; row < rows; row++)
    memset(memory + row * step, 0xff, step);
  return memory;
}

static void release(device *d, void *memory) {
  (void)d;
  free(memory);
}

static bool finish(device *d) { return d->failure[0] == '\0'; }

static bool copy_rows(device *d, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                      size_t row_bytes, size_t rows) {
  for (size_t row = 0; row < rows; row++)
    memcpy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, row_bytes);
  return finish(d);
}

static void queue_copy(device *d, void *to, const void *from, size_t bytes) {
  copy_rows(d, to, 0, from, 0, bytes, 1);
}

static tile launch(device *d, const context *ctx, const job *j) {
  static cpu_kernel *const kernels[KERNEL_COUNT][2] = {
#define KERNEL(name, ...) {cpu_##name##_double, cpu_##name##_single},
#include "kernel_list.h"
  };
  return kernels[j->kernel][ctx->model.is_single](d, ctx, j);
}

static void expect(device *d, const context *ctx, const job *j) { (void)d, (void)ctx, (void)j; }

static tile_rule rule_for(kernel_id kernel, const model *m, int passes) {
  const int widest = MAX_FILTER_BYTES / (int)value_size_in(m);
  if (kernel == march_kernel)
    return (tile_rule){1, MAX_STRIP, MAX_TILE_SIDE, MAX_STRIP / 8, 32};
  if (kernel == filter_kernel && passes > 1)
    return (tile_rule){1, widest, MAX_TILE_SIDE, widest / 8, 64};
  return (tile_rule){1, MAX_TILE_SIDE, MAX_TILE_SIDE, 1024, kernel == filter_kernel ? 16 : 4};
}

static int filter_depth(const model *m, const filter_stencil *stencil, int passes) {
  (void)m;
  return least_int(passes, MAX_FILTER_DEPTH / stencil->radius);
}

static void start_timer(device *d) { d->start_time = omp_get_wtime(); }
static double stop_timer(device *d) { return omp_get_wtime() - d->start_time; }

const backend cpu_backend = {
    .name = "cpu",
    .is_host = true,
    .count_devices = count_devices,
    .open = open_cpu,
    .select = do_nothing,
    .close = do_nothing,
    .allocate_rows = allocate_rows,
    .expected_pitch = expected_pitch,
    .release = release,
    .allocate_staging = allocate,
    .release_staging = release,
    .copy_rows = copy_rows,
    .queue_copy = queue_copy,
    .launch = launch,
    .expect = expect,
    .tile_rule = rule_for,
    .filter_depth = filter_depth,
    .finish = finish,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
};
