// What the host's files of the CUDA back end share.
#ifndef FLOWINIT_CUDA_GPU_H
#define FLOWINIT_CUDA_GPU_H

#include <pthread.h>

#include "backend.h"
#include "cuda/driver.h"
#include "cuda/tiles.h"

enum { OLDEST_ARCHITECTURE = 70, MAX_MACROS = 36 };

// nvrtc.c
typedef struct {
  nvrtc_calls calls;
  int version;         // 1302 for 13.2
  int architecture;    // that it compiles for
  char identity[4200]; // of this very library
} nvrtc;

// Finds one whose code runs on that architecture, under a driver of that major version. Otherwise
// `why_not` says what to install.
bool find_nvrtc(nvrtc *, int architecture, int driver_major, char *why_not, size_t size);

typedef struct {
  char *bytes; // the caller frees them; NULL if there is no code
  size_t size;
} cubin;

// Compiles text that may include the files of kernels/. Otherwise `why_not` gets NVRTC's log.
cubin compile_text(const nvrtc *, const char *text, char *why_not, size_t size);

// cache.c. `key` holds all that the code depends on, and `name` is only for people. Any failure to
// read is a miss.
cubin read_cached(const char *name, const char *key);
bool write_cached(const char *name, const char *key, cubin, char *why_not, size_t size);

// What a kernel is compiled from. Two are the same if their bytes are.
typedef struct {
  const char *name, *file;
  const char *header, *gate;              // for a common shape
  const routine *routines[ROUTINE_COUNT]; // those that it runs
  int64_t macro_count;
  struct {
    const char *name;
    int64_t value;
  } macros[MAX_MACROS];
} recipe;

typedef struct {
  recipe recipe;
  bool is_compiled;
  CUmodule module;
  CUfunction function;
} gpu_kernel;

struct gpu {
  nvrtc nvrtc;
  CUcontext context; // NULL if it only compiles
  CUstream stream;
  CUevent start, stop;
  gpu_kernel *kernels;
  int kernel_count;
  struct kept_routine *routines; // the recipes', which may outlast their problems

  crew_plan plan;          // all 0 unless it is shared
  pthread_mutex_t lending; // while a crew takes a kernel
  device *lender;          // these three for a crew
  struct spare_memory *memory;
  struct waiting_launches *waiting; // or NULL
};

// backend.c. These keep the device's first failure, and return whether it has none.
bool note_failure(device *, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool check_cuda(device *, CUresult, const char *doing);

// compiler.c
void free_kernels(device *);
gpu_kernel *expect_recipe(device *, const recipe *);
CUfunction function_for(device *, const recipe *); // NULL if the device has failed

// recipes.c. A sweep of the filter may take a second kernel, for the frame round the first's cells.
int recipes_for(const struct gpu *, const context *, const job *, recipe[2]);
int march_threads(const struct gpu *, const context *);

// crews/spare_memory.c. The driver is slow to allocate, and stops the whole GPU to free, so a crew
// keeps what its flows release.
void *take_memory(device *, size_t bytes);
void give_memory_back(device *, void *);
void free_spare_memory(device *);

// crews/merging.c
typedef struct {
  CUfunction function;
  tile threads, blocks;
  launch_shape at;
} planned_launch;

bool open_waiting_launches(device *crew);
void close_waiting_launches(device *crew);
void add_waiting_launch(device *, const context *, const job *, planned_launch);
void await_own_launches(device *); // until they are in the stream

// launch.c
tile launch_on_gpu(device *, const context *, const job *);
tile_rule gpu_tile_rule(kernel_id, const model *, int passes);
int gpu_filter_depth(const model *, const filter_stencil *, int passes);

typedef enum { TUNED, OVER_CELLS, OVER_ITEMS, OVER_ROWS } kernel_shape;

typedef struct {
  const char *name, *file, *shape_name, *gate;
  kernel_shape shape;
  int lanes;
} listed_kernel;

extern const listed_kernel listed_kernels[KERNEL_COUNT];

static inline bool is_merged(const struct gpu *g, kernel_id kernel) {
  return g->plan.seats > 1 && (listed_kernels[kernel].shape != TUNED || kernel == march_kernel);
}

static inline bool is_of_step(const listed_kernel *k) { return strcmp(k->gate, "always") != 0; }

// In the widest load or store.
static inline int cells_in_pack(const model *m) { return 16 / (int)value_size_in(m); }

// From cmake/embed_sources.cmake.
extern const int device_source_count;
extern const char device_source_digest[], *const device_source_names[],
                                              *const device_source_texts[];

#endif
