// A crew's device memory. Its one stream keeps an array's next use behind its last.
#include <stdlib.h>

#include "cuda/gpu.h"

typedef struct {
  CUdeviceptr address;
  size_t bytes;
  bool is_spare;
} array;

struct spare_memory {
  int count;
  array arrays[];
};

// Arrays that differ a little with the member, such as lists of cut cells, then fit each other.
static size_t rounded_up(size_t bytes) {
  size_t unit = 512;
  while (16 * unit < bytes)
    unit *= 2;
  return (bytes + unit - 1) / unit * unit;
}

static array *add_array(device *d, size_t bytes) {
  struct gpu *g = d->gpu;
  const int count = g->memory ? g->memory->count : 0;
  struct spare_memory *more =
      realloc(g->memory, sizeof *more + ((size_t)count + 1) * sizeof(array));
  if (!more)
    return note_failure(d, "there is no memory to list the GPU's arrays"), NULL;
  g->memory = more;
  more->count = count;
  more->arrays[count].bytes = bytes;
  return check_cuda(d, cuda.cuMemAlloc_v2(&more->arrays[count].address, bytes),
                    "allocating GPU memory")
             ? &more->arrays[more->count++]
             : NULL;
}

void *take_memory(device *d, size_t bytes) {
  struct spare_memory *all = d->gpu->memory;
  const size_t wanted = rounded_up(bytes);
  array *found = NULL;
  for (int n = 0; all && n < all->count && !found; n++)
    found = all->arrays[n].is_spare && all->arrays[n].bytes == wanted ? &all->arrays[n] : NULL;
  found = found || *d->failure ? found : add_array(d, wanted);
  if (!found)
    return NULL;
  found->is_spare = false;
  return (void *)found->address; // NOLINT(performance-no-int-to-ptr): as in backend.c
}

void give_memory_back(device *d, void *memory) {
  await_own_launches(d);
  struct spare_memory *all = d->gpu->memory;
  for (int n = 0; n < all->count; n++)
    all->arrays[n].is_spare |= all->arrays[n].address == (CUdeviceptr)memory;
}

void free_spare_memory(device *d) {
  struct spare_memory *all = d->gpu->memory;
  for (int n = 0; all && n < all->count; n++)
    check_cuda(d, cuda.cuMemFree_v2(all->arrays[n].address), "freeing GPU memory");
  free(all);
}
