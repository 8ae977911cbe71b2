// A back end holds memory, and launches the kernels of kernel_list.h. There are two: CPU and CUDA.
//
// Work may be queued and return at once. The first failure is kept in the device and makes every
// later call of `copy_rows` and `finish` return false, so only those two need checking.
#ifndef FLOWINIT_BACKEND_H
#define FLOWINIT_BACKEND_H

#include "abi/tuned.h"

typedef enum {
#define KERNEL(name, ...) name##_kernel,
#include "kernel_list.h"
#undef KERNEL
  KERNEL_COUNT
} kernel_id;

typedef enum {
  PART_MARCH,
  PART_CUT_CELLS,
  PART_SIDES,
  PART_SOURCES,
  PART_CORRECTIONS,
  PART_WATCHERS,
  PART_SETUP,
  PART_COUNT
} step_part;

// One launch of a kernel.
typedef struct {
  kernel_id kernel;
  const void *arguments;
  block cells; // a list's items are the cells of row 0
  tile tile;   // for a tuned kernel; zero width asks for the best known
  // It touches nothing that the kernels still running ahead of it write, nor they what it writes.
  bool runs_beside;
  size_t argument_bytes; // which a launch that waits must copy
} job;

// JOB(stream, cells, STREAM_COPY, a, b) lasts until the end of its block.
#define JOB(name, its_cells, ...)                                                                  \
  (&(job){name##_kernel, &(name##_arguments){__VA_ARGS__}, its_cells,                              \
          .argument_bytes = sizeof(name##_arguments)})
#define JOB_OF(name, its_cells, given)                                                             \
  (&(job){name##_kernel, &(given), its_cells, .argument_bytes = sizeof(given)})

// The tiles that a tuned kernel can run, and those worth trying: widths of 1, 2, 4 and 8 times
// `sweep_width` by the same multiples of `sweep_height`.
typedef struct {
  int width_multiple, max_width, max_height;
  int sweep_width, sweep_height;
} tile_rule;

typedef struct device {
  char name[256], driver[64], compiler[64];
  size_t free_bytes, cache_bytes;
  double nominal_bandwidth; // bytes per second; 0 where unknown
  int index;
  int workers; // CPU threads, or GPU multiprocessors
  char failure[1024];
  bool is_out_of_memory; // that is the failure
  bool is_absent;        // it failed to open because the machine has no such device at all
  double compile_seconds;
  int compiled_kernels; // that were not in the cache

  // For the back end's own use.
  struct gpu *gpu;
  bool is_borrowed;
  int first_waiting, last_waiting; // its launches among its crew's, counted from 1
  double start_time;
} device;

// Releasing NULL does nothing.
typedef struct {
  const char *name;
  bool is_host;
  int (*count_devices)(void);
  bool (*open)(device *, int index, int threads);
  void (*select)(device *); // for the calling thread
  void (*close)(device *);

  // Rows start on 256-byte boundaries, and every byte is 0xff: a NaN in either precision.
  void *(*allocate_rows)(device *, size_t row_bytes, size_t rows, size_t *pitch);
  size_t (*expected_pitch)(size_t row_bytes);
  void (*release)(device *, void *);
  void *(*allocate_staging)(device *, size_t bytes); // host memory that the device copies fastest
  void (*release_staging)(device *, void *);
  // Between any two of host and device, after the queued work; returns when done.
  bool (*copy_rows)(device *, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                    size_t row_bytes, size_t rows);
  void (*queue_copy)(device *, void *to, const void *from, size_t bytes);

  // Returns the tile that a tuned kernel used.
  tile (*launch)(device *, const context *, const job *);
  // Tells of a launch to come. The first that needs compiling then compiles them all at once.
  void (*expect)(device *, const context *, const job *);
  tile_rule (*tile_rule)(kernel_id, const model *, int passes);
  // How many of `passes` the filter's next sweep through memory makes.
  int (*filter_depth)(const model *, const filter_stencil *, int passes);

  bool (*finish)(device *);
  void (*start_timer)(device *);
  double (*stop_timer)(device *); // seconds that the work queued since the start took
} backend;

extern const backend cpu_backend, cuda_backend;

// A CUDA device with no GPU behind it, for an architecture such as 90. It can only be told what to
// expect, compile that into the cache, and be closed.
bool open_cuda_compiler(device *, int architecture);
bool compile_expected(device *);

// Many small flows can share a GPU. A *crew* is those of one thread: they borrow its stream and its
// freed memory, and all crews the kernels of one device. In a crew that merges, launches wait, and
// those of one kernel then start as one.
typedef struct {
  int flows; // that run at once on the whole GPU
  int seats; // in a crew. With more than one, it merges
  // Lets the crew's other flows run, and returns after start_waiting_launches().
  void (*yield)(void *);
  void *context;
} crew_plan;

// The first has the device compile for such crews. Close a crew as any device, after its borrowers.
void prepare_for_crews(device *, crew_plan);
bool open_crew(device *crew, device *, crew_plan); // on its own thread
void borrow_from_crew(device *, const device *crew);
bool start_waiting_launches(device *crew);

// The calling thread's CUDA context, or NULL. Neither of these creates one.
void *current_cuda_context(void);
bool restore_cuda_context(void *);

static inline size_t value_size_in(const model *m) {
  return m->is_single ? sizeof(float) : sizeof(double);
}

#endif
