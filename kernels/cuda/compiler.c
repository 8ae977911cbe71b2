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
  if (g->lender) // which has been told of all that a member is likely to use
    return !*d->failure;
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

typedef struct kept_routine {
  struct kept_routine *next;
  routine code;
  statement statements[];
} kept_routine;

// The device's own copy, so that equal routines have one address. NULL for lack of memory.
static const routine *kept(struct gpu *g, const routine *code) {
  const size_t bytes = (size_t)code->count * sizeof(statement);
  kept_routine *own = g->routines;
  while (own && !(own->code.count == code->count && own->code.slots == code->slots &&
                  memcmp(own->statements, code->statements, bytes) == 0))
    own = own->next;
  if (!own && (own = malloc(sizeof *own + bytes))) {
    *own = (kept_routine){g->routines, *code};
    own->code.statements = memcpy(own->statements, code->statements, bytes);
    g->routines = own;
  }
  return own ? &own->code : NULL;
}

gpu_kernel *expect_recipe(device *d, const recipe *given) {
  struct gpu *g = d->gpu;
  recipe r = *given;
  bool is_kept = true;
  for (int kind = 0; kind < ROUTINE_COUNT; kind++)
    is_kept &= !r.routines[kind] || (r.routines[kind] = kept(g, r.routines[kind]));
  for (int n = 0; n < g->kernel_count && is_kept; n++)
    if (memcmp(&g->kernels[n].recipe, &r, sizeof r) == 0)
      return &g->kernels[n];
  gpu_kernel *more =
      is_kept ? realloc(g->kernels, ((size_t)g->kernel_count + 1) * sizeof *more) : NULL;
  if (!more)
    return note_failure(d, "there is no memory to compile kernels"), NULL;
  g->kernels = more;
  more[g->kernel_count] = (gpu_kernel){r};
  return &more[g->kernel_count++];
}

static void take_from_lender(device *d, gpu_kernel *k) {
  device *lender = d->gpu->lender;
  if (pthread_mutex_lock(&lender->gpu->lending) != 0) {
    note_failure(d, "cannot take a kernel from the GPU's other flows");
    return;
  }
  k->function = function_for(lender, &k->recipe);
  k->is_compiled = k->function != NULL;
  if (!k->function)
    note_failure(d, "%s", lender->failure);
  if (pthread_mutex_unlock(&lender->gpu->lending) != 0)
    note_failure(d, "cannot leave the kernels to the GPU's other flows");
}

CUfunction function_for(device *d, const recipe *r) {
  gpu_kernel *k = *d->failure ? NULL : expect_recipe(d, r);
  if (k && !k->is_compiled && d->gpu->lender)
    take_from_lender(d, k);
  else if (k && !k->is_compiled)
    compile_expected(d);
  return k && !*d->failure ? k->function : NULL;
}

void free_kernels(device *d) {
  struct gpu *g = d->gpu;
  for (int n = 0; n < g->kernel_count; n++)
    if (g->kernels[n].module)
      check_cuda(d, cuda.cuModuleUnload(g->kernels[n].module), "unloading a kernel");
  free(g->kernels);
  for (kept_routine *next; g->routines; g->routines = next) {
    next = g->routines->next;
    free(g->routines);
  }
}
