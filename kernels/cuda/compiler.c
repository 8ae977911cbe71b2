// Turns recipes into loaded kernels: from the cache, or else by compiling several at once.
#include <omp.h>
#include <stdio.h>

#include "cuda/gpu.h"
#include "machine.h"

enum { TEXT_BYTES = 2048 };

static void write_text(const recipe *r, char text[TEXT_BYTES]) {
  int length = sprintf(text, "#define NAME %s\n", r->name);
  if (r->header)
    length +=
        sprintf(text + length, "#define HEADER \"%s\"\n#define GATE %s\n", r->header, r->gate);
  for (int n = 0; n < r->macro_count; n++)
    length += sprintf(text + length, "#define %s %d\n", r->macros[n].name, (int)r->macros[n].value);
  sprintf(text + length, "#include \"%s\"\n", r->file);
}

typedef struct {
  gpu_kernel *kernel;
  char text[TEXT_BYTES], key[TEXT_BYTES + sizeof(nvrtc)], why_not[800];
  cubin code;
  bool is_lost; // to the cache
} order;

// Returns how many were not in the cache.
static int fill_orders(const nvrtc *compiler, order *orders, int count) {
  int missing = 0;
  for (order *o = orders; o < orders + count; o++) {
    write_text(&o->kernel->recipe, o->text);
    snprintf(o->key, sizeof o->key, "%s%s\n%s", o->text, device_source_digest, compiler->identity);
    o->code = read_cached(o->kernel->recipe.name, o->key);
    missing += !o->code.bytes;
  }
  if (missing == 0)
    return 0;
#pragma omp parallel for schedule(dynamic)                                                         \
    num_threads((int)fmin(fmin(missing, omp_get_num_procs()), ceil(cores_in_quota())))
  for (int n = 0; n < count; n++) {
    order *o = &orders[n];
    if (o->code.bytes)
      continue;
    o->code = compile_text(compiler, o->text, o->why_not, sizeof o->why_not);
    o->is_lost = o->code.bytes && !write_cached(o->kernel->recipe.name, o->key, o->code, o->why_not,
                                                sizeof o->why_not);
  }
  return missing;
}

static void load(device *d, const order *o) {
  gpu_kernel *k = o->kernel;
  char entry[64];
  snprintf(entry, sizeof entry, "%s_kernel", k->recipe.name);
  k->is_compiled = true;
  if (!o->code.bytes)
    note_failure(d, "NVRTC failed to compile the kernel %s: %s", k->recipe.name, o->why_not);
  else if (!d->gpu->context && o->is_lost)
    note_failure(d, "%s", o->why_not);
  else if (d->gpu->context &&
           check_cuda(d, cuda.cuModuleLoadData(&k->module, o->code.bytes), "loading a kernel"))
    check_cuda(d, cuda.cuModuleGetFunction(&k->function, k->module, entry), "loading a kernel");
}

bool compile_expected(device *d) {
  struct gpu *g = d->gpu;
  const double start = omp_get_wtime();
  order *orders = calloc((size_t)g->kernel_count + 1, sizeof *orders);
  if (!orders)
    return note_failure(d, "there is no memory to compile kernels");
  int count = 0;
  for (int n = 0; n < g->kernel_count; n++)
    if (!g->kernels[n].is_compiled)
      orders[count++].kernel = &g->kernels[n];
  d->compiled_kernels += fill_orders(&g->nvrtc, orders, count);
  for (int n = 0; n < count; n++) {
    load(d, &orders[n]);
    free(orders[n].code.bytes);
  }
  free(orders);
  d->compile_seconds += omp_get_wtime() - start;
  return !*d->failure;
}

gpu_kernel *expect_recipe(device *d, const recipe *r) {
  struct gpu *g = d->gpu;
  for (int n = 0; n < g->kernel_count; n++)
    if (memcmp(&g->kernels[n].recipe, r, sizeof *r) == 0)
      return &g->kernels[n];
  gpu_kernel *more = realloc(g->kernels, ((size_t)g->kernel_count + 1) * sizeof *more);
  if (!more)
    return note_failure(d, "there is no memory to compile kernels"), NULL;
  g->kernels = more;
  more[g->kernel_count] = (gpu_kernel){*r};
  return &more[g->kernel_count++];
}

CUfunction function_for(device *d, const recipe *r) {
  const gpu_kernel *k = *d->failure ? NULL : expect_recipe(d, r);
  return k && (k->is_compiled || compile_expected(d)) ? k->function : NULL;
}
