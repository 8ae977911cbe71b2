// Reads flowinit's density where it lies on the GPU, with no copy.
#include <flowinit.h>
#include <stdio.h>

static __global__ void add_up(flowinit_view density, double *sum) {
  const double *row = (const double *)((const char *)density.data + blockIdx.x * density.pitch);
  double part = 0;
  for (int i = threadIdx.x; i < density.nx; i += blockDim.x)
    part += row[i];
  atomicAdd(sum, part);
}

static bool print_mean(flowinit_view density) {
  double sum = 0, *on_gpu = nullptr;
  const bool ready = !cudaSetDevice(density.cuda_device) && !cudaMalloc(&on_gpu, sizeof sum) &&
                     !cudaMemset(on_gpu, 0, sizeof sum);
  if (ready)
    add_up<<<density.rows, 256>>>(density, on_gpu);
  if (!ready || cudaPeekAtLastError() ||
      cudaMemcpy(&sum, on_gpu, sizeof sum, cudaMemcpyDeviceToHost) || cudaFree(on_gpu)) {
    fprintf(stderr, "%s\n", cudaGetErrorString(cudaGetLastError()));
    return false;
  }
  printf("mean density %.6f\n", sum / density.nx / density.rows);
  return true;
}

int main() {
  const flowinit_source sources[] = {{FLOWINIT_TEXT, "grid = { nx = 1000; ny = 300; };"},
                                     {FLOWINIT_OVERRIDE, "compute.backend=cuda"}};
  flowinit_run *run;
  flowinit_view density;
  const bool failed = flowinit_create(&run, sources, 2) || flowinit_initialize(run) ||
                      flowinit_view_field(run, "density", &density);
  if (failed)
    fprintf(stderr, "%s\n", flowinit_message(run));
  const bool printed = !failed && print_mean(density);
  flowinit_destroy(run);
  return printed ? 0 : 1;
}
