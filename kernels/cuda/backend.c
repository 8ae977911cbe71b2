// Opening a GPU, and its memory, stream and clock.
#include <glob.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "cuda/gpu.h"

bool note_failure(device *d, const char *format, ...) {
  va_list values;
  va_start(values, format);
  if (!*d->failure)
    vsnprintf(d->failure, sizeof d->failure, format, values);
  va_end(values);
  return false;
}

bool check_cuda(device *d, CUresult result, const char *doing) {
  const char *text = NULL;
  if (result == CUDA_SUCCESS || *d->failure)
    return !*d->failure;
  d->is_out_of_memory = result == CUDA_ERROR_OUT_OF_MEMORY;
  return note_failure(d, "CUDA failed while %s: %s", doing,
                      cuda.cuGetErrorString(result, &text) == CUDA_SUCCESS ? text
                                                                           : "unknown error");
}

static int count_devices(void) {
  int count = 0;
  return load_driver() == DRIVER_LOADED && cuda.cuInit(0) == CUDA_SUCCESS &&
                 cuda.cuDeviceGetCount(&count) == CUDA_SUCCESS
             ? count
             : 0;
}

// Whether this process has been given a card, whatever the state of its driver.
static bool sees_a_card(void) {
  glob_t nodes = {0};
  const bool is_there = glob("/dev/nvidia[0-9]*", 0, NULL, &nodes) == 0;
  globfree(&nodes);
  return is_there;
}

// `major` gets the driver's version.
static bool start_driver(device *d, int *major) {
  int version = 0;
  const driver_status status = load_driver();
  d->is_absent = !sees_a_card();
  if (status == DRIVER_MISSING)
    return note_failure(d, d->is_absent ? "no NVIDIA driver is installed"
                                        : "the NVIDIA driver's libcuda.so.1 cannot be loaded; "
                                          "install the driver's compute libraries");
  if (status == DRIVER_LOADED &&
      !check_cuda(d, cuda.cuDriverGetVersion(&version), "looking for a driver"))
    return false;
  *major = version / 1000;
  d->is_absent &= version == 0;
  if (*major < 12)
    return note_failure(d, "the NVIDIA driver is too old; install version 525 or later");
  snprintf(d->driver, sizeof d->driver, "CUDA %d.%d", *major, version % 1000 / 10);
  const CUresult started = cuda.cuInit(0);
  d->is_absent = started != CUDA_SUCCESS && (d->is_absent || started == CUDA_ERROR_NO_DEVICE);
  return check_cuda(d, started, "looking for a GPU");
}

static bool find_card(device *d, CUdevice *card) {
  const int count = count_devices();
  if (d->index < count)
    return check_cuda(d, cuda.cuDeviceGet(card, d->index), "looking for a GPU") &&
           check_cuda(d, cuda.cuDeviceGetName(d->name, sizeof d->name, *card),
                      "reading the GPU's name");
  note_failure(d, "compute.device is %d, but the GPUs here are:", d->index);
  for (int n = 0; n < count; n++) {
    const bool is_named = cuda.cuDeviceGet(card, n) == CUDA_SUCCESS &&
                          cuda.cuDeviceGetName(d->name, sizeof d->name, *card) == CUDA_SUCCESS;
    const size_t used = strlen(d->failure);
    snprintf(d->failure + used, sizeof d->failure - used, "%s %d (%.64s)", n ? "," : "", n,
             is_named ? d->name : "unreadable");
  }
  return false;
}

static int attribute(device *d, CUdevice card, CUdevice_attribute which) {
  int value = 0;
  check_cuda(d, cuda.cuDeviceGetAttribute(&value, which, card), "reading the GPU's properties");
  return value;
}

static bool open_compiler(device *d, int architecture, int driver_major) {
  if (architecture < OLDEST_ARCHITECTURE)
    return note_failure(d, "sm_%d is too old: the kernels need sm_%d or later", architecture,
                        OLDEST_ARCHITECTURE);
  if (!(d->gpu = calloc(1, sizeof *d->gpu)))
    return note_failure(d, "there is no memory to open the GPU");
  const nvrtc *found = &d->gpu->nvrtc;
  if (*d->failure ||
      !find_nvrtc(&d->gpu->nvrtc, architecture, driver_major, d->failure, sizeof d->failure))
    return false;
  snprintf(d->compiler, sizeof d->compiler, "NVRTC %d.%d", found->version / 100,
           found->version % 100);
  return true;
}

bool open_cuda_compiler(device *d, int architecture) {
  *d = (device){0};
  return open_compiler(d, architecture, INT_MAX);
}

static void select_gpu(device *d) {
  check_cuda(d, cuda.cuCtxSetCurrent(d->gpu->context), "selecting the GPU");
}

static bool open_stream(device *d) {
  return check_cuda(d, cuda.cuStreamCreate(&d->gpu->stream, 0), "making a stream") &&
         check_cuda(d, cuda.cuEventCreate(&d->gpu->start, 0), "making an event") &&
         check_cuda(d, cuda.cuEventCreate(&d->gpu->stop, 0), "making an event");
}

// The primary context is the one that CUDA's runtime uses, so PyTorch and CuPy can read the fields.
// It is never released: making it again would take the next simulation a third of a second.
static bool open_gpu(device *d, int index, int threads) {
  (void)threads;
  *d = (device){.index = index};
  CUdevice card = 0;
  int driver_major = 0;
  if (!start_driver(d, &driver_major) || !find_card(d, &card))
    return false;
  d->workers = attribute(d, card, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  d->cache_bytes = (size_t)attribute(d, card, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE);
  d->nominal_bandwidth = 2e3 * attribute(d, card, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                         attribute(d, card, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8;
  if (!open_compiler(d,
                     10 * attribute(d, card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(d, card, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
                     driver_major) ||
      !check_cuda(d, cuda.cuDevicePrimaryCtxRetain(&d->gpu->context, card), "selecting the GPU"))
    return false;
  select_gpu(d);
  size_t total_bytes = 0;
  return check_cuda(d, cuda.cuMemGetInfo_v2(&d->free_bytes, &total_bytes),
                    "reading the GPU's properties") &&
         open_stream(d);
}

void prepare_for_crews(device *d, crew_plan plan) {
  d->gpu->plan = plan;
  d->gpu->lending = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

// The lender's failure and its times change as crews take its kernels, so they are not read.
bool open_crew(device *crew, device *lender, crew_plan plan) {
  *crew = (device){
      .free_bytes = lender->free_bytes, .index = lender->index, .workers = lender->workers};
  memcpy(crew->name, lender->name, sizeof crew->name);
  if (!(crew->gpu = calloc(1, sizeof *crew->gpu)))
    return note_failure(crew, "there is no memory to open the GPU");
  *crew->gpu =
      (struct gpu){lender->gpu->nvrtc, lender->gpu->context, .plan = plan, .lender = lender};
  select_gpu(crew);
  return open_stream(crew) && (plan.seats == 1 || open_waiting_launches(crew));
}

void borrow_from_crew(device *d, const device *crew) {
  *d = *crew;
  d->is_borrowed = true;
}

static bool finish(device *d) {
  await_own_launches(d);
  return check_cuda(d, cuda.cuStreamSynchronize(d->gpu->stream), "running the queued kernels");
}

static void close_gpu(device *d) {
  struct gpu *g = d->gpu;
  if (d->is_borrowed) {
    await_own_launches(d);
    d->gpu = NULL;
  }
  if (!d->gpu)
    return;
  if (g->stream) {
    finish(d);
    close_waiting_launches(d);
    free_spare_memory(d);
    check_cuda(d, cuda.cuStreamDestroy_v2(g->stream), "freeing the stream");
  }
  if (g->start)
    check_cuda(d, cuda.cuEventDestroy_v2(g->start), "freeing an event");
  if (g->stop)
    check_cuda(d, cuda.cuEventDestroy_v2(g->stop), "freeing an event");
  free_kernels(d);
  free(g);
  d->gpu = NULL;
}

static size_t expected_pitch(size_t row_bytes) { return (row_bytes + 511) / 512 * 512; }

static void *allocate_rows(device *d, size_t row_bytes, size_t rows, size_t *pitch) {
  CUdeviceptr memory = 0;
  if (d->is_borrowed)
    memory = (CUdeviceptr)take_memory(d, (*pitch = expected_pitch(row_bytes)) * rows);
  else
    check_cuda(d, cuda.cuMemAllocPitch_v2(&memory, pitch, row_bytes, rows, 16),
               "allocating GPU memory");
  if (memory && !*d->failure)
    check_cuda(d, cuda.cuMemsetD8Async(memory, 0xff, *pitch * rows, d->gpu->stream),
               "clearing GPU memory");
  return (void *)memory; // NOLINT(performance-no-int-to-ptr): the driver's addresses are numbers
}

static void release(device *d, void *memory) {
  if (memory && d->is_borrowed)
    give_memory_back(d, memory);
  else if (memory)
    check_cuda(d, cuda.cuMemFree_v2((CUdeviceptr)memory), "freeing GPU memory");
}

// Pinning takes longer than a member's few copies do.
static void *allocate_staging(device *d, size_t bytes) {
  void *memory = NULL;
  if (!d->is_borrowed)
    check_cuda(d, cuda.cuMemAllocHost_v2(&memory, bytes > 0 ? bytes : 1),
               "allocating pinned memory");
  else if (!(memory = malloc(bytes > 0 ? bytes : 1)))
    note_failure(d, "there is no memory for copies from the GPU");
  return memory;
}

static void release_staging(device *d, void *memory) {
  if (d->is_borrowed)
    free(memory);
  else if (memory)
    check_cuda(d, cuda.cuMemFreeHost(memory), "freeing pinned memory");
}

static void queue_copy(device *d, void *to, const void *from, size_t bytes) {
  await_own_launches(d);
  if (bytes > 0 && !*d->failure)
    check_cuda(d, cuda.cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, bytes, d->gpu->stream),
               "copying to or from the GPU");
}

static copy_end end_at(const void *address, size_t pitch) {
  return (copy_end){
      .memory_type = CU_MEMORYTYPE_UNIFIED, .address = (CUdeviceptr)address, .pitch = pitch};
}

static bool copy_rows(device *d, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                      size_t row_bytes, size_t rows) {
  const copy_2d copy = {end_at(from, from_pitch), end_at(to, to_pitch), row_bytes, rows};
  // A copy of pageable memory would wait for the stream with a lock that the other crews need.
  if (d->is_borrowed && !finish(d))
    return false;
  await_own_launches(d);
  if (rows == 1)
    queue_copy(d, to, from, row_bytes);
  else
    check_cuda(d, cuda.cuMemcpy2DAsync_v2(&copy, d->gpu->stream),
               "copying rows to or from the GPU");
  return finish(d);
}

static void expect(device *d, const context *ctx, const job *j) {
  recipe recipes[2];
  for (int n = 0, count = d->is_borrowed ? 0 : recipes_for(d->gpu, ctx, j, recipes); n < count; n++)
    expect_recipe(d, &recipes[n]);
}

static void start_timer(device *d) {
  await_own_launches(d);
  check_cuda(d, cuda.cuEventRecord(d->gpu->start, d->gpu->stream), "starting a timer");
}

static double stop_timer(device *d) {
  const struct gpu *g = d->gpu;
  float milliseconds = 0;
  await_own_launches(d);
  if (check_cuda(d, cuda.cuEventRecord(g->stop, g->stream), "stopping a timer") && finish(d))
    check_cuda(d, cuda.cuEventElapsedTime(&milliseconds, g->start, g->stop), "reading a timer");
  return 1e-3 * milliseconds;
}

const backend cuda_backend = {
    .name = "cuda",
    .count_devices = count_devices,
    .open = open_gpu,
    .select = select_gpu,
    .close = close_gpu,
    .allocate_rows = allocate_rows,
    .expected_pitch = expected_pitch,
    .release = release,
    .allocate_staging = allocate_staging,
    .release_staging = release_staging,
    .copy_rows = copy_rows,
    .queue_copy = queue_copy,
    .launch = launch_on_gpu,
    .expect = expect,
    .tile_rule = gpu_tile_rule,
    .filter_depth = gpu_filter_depth,
    .finish = finish,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
};
