// Turns recipes into loaded kernels: from the cache, or else by compiling several at once.
#include <omp.h>
#include <stdio.h>

#include "cuda/gpu.h"
#include "machine.h"

// Beyond so many, a routine's functions are called, which keeps the time to compile in bounds.
enum { MOST_INLINED = 4 };

static bool is_short_function(opcode op) { return op == OP_EXP || op == OP_HYPOT; }

// As routine/routine.h takes it. It is all numbers, so nothing that a user typed becomes code.
static void write_routine(const routine *code, int kind, FILE *out) {
  int inlined = 0;
  fprintf(out, " \\\nBEGIN_ROUTINE(%d, %d)", kind, code->slots);
  for (const statement *s = code->statements; s < code->statements + code->count; s++)
    fprintf(out, " \\\nSTATEMENT(%d, %d, %d, %d, %d, %d, %d, %a)",
            s->action == OPERATE && is_short_function(s->op) && inlined++ < MOST_INLINED,
            (int)s->action, (int)s->op, s->slot, s->a, s->b, s->c, s->literal);
}

// NULL for lack of memory.
static char *text_of(const recipe *r) {
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    return NULL;
  fprintf(out, "#define NAME %s\n", r->name);
  if (r->header)
    fprintf(out, "#define HEADER \"%s\"\n#define GATE %s\n", r->header, r->gate);
  for (int n = 0; n < r->macro_count; n++)
    fprintf(out, "#define %s %d\n", r->macros[n].name, (int)r->macros[n].value);
  fputs("#define ROUTINES", out);
  for (int kind = 0; kind < ROUTINE_COUNT; kind++)
    if (r->routines[kind])
      write_routine(r->routines[kind], kind, out);
  fprintf(out, "\n#include \"%s\"\n", r->file);
  if (fclose(out) == 0)
    return text;
  free(text);
  return NULL;
}

typedef struct {
  gpu_kernel *kernel;
  char *text, *key, why_not[800];
  cubin code;
  bool is_lost; // to the cache
} order;

// Returns how many were not in the cache.
static int fill_orders(const nvrtc *compiler, order *orders, int count) {
  int missing = 0;
  for (order *o = orders; o < orders + count; o++) {
    o->text = text_of(&o->kernel->recipe);
    if (!o->text ||
        asprintf(&o->key, "%s%s\n%s", o->text, device_source_digest, compiler->identity) < 0) {
      o->key = NULL;
      snprintf(o->why_not, sizeof o->why_not, "out of memory");
      continue;
    }
    o->code = read_cached(o->kernel->recipe.name, o->key);
    missing += !o->code.bytes;
  }
  if (missing == 0)
    return 0;
#pragma omp parallel for schedule(dynamic)                                                         \
    num_threads((int)fmin(fmin(missing, omp_get_num_procs()), ceil(cores_in_quota())))
  for (int n = 0; n < count; n++) {
    order *o = &orders[n];
    if (o->code.bytes || !o->key)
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
    free(orders[n].text);
    free(orders[n].key);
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
