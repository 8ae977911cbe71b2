set(jobs step band derive filter filter_by_volume filter_weighted folds ghost_cells gravity
         initial_condition inspection reduction sampling shock_tube sources stream table)
list(TRANSFORM jobs REPLACE ".+" "cpu/\\0.c" OUTPUT_VARIABLE sources)
set(gpu_runtime cuda/absent.c)
if(FLOWINIT_HAS_CUDA)
  list(TRANSFORM jobs REPLACE ".+" "cuda/\\0.cu" OUTPUT_VARIABLE gpu_sources)
  list(APPEND sources ${gpu_sources} cuda/step_features.cu cuda/step_weno.cu)
  set(gpu_runtime cuda/runtime.cu)
endif()

add_library(flowinit_kernels STATIC machine.c cpu/runtime.c ${gpu_runtime})
target_include_directories(flowinit_kernels PUBLIC .)
target_link_libraries(flowinit_kernels PUBLIC OpenMP::OpenMP_C m)
foreach(precision single double)
  add_library(flowinit_${precision} OBJECT ${sources})
  target_include_directories(flowinit_${precision} PRIVATE .)
  # Unrolled and vectorised remainders would double the time to compile, and gain nothing.
  # Leaving out -ftree-ter makes a step about 2% faster.
  target_compile_options(flowinit_${precision} PRIVATE $<$<COMPILE_LANG_AND_ID:C,GNU>:-fno-tree-ter>
    "$<$<COMPILE_LANG_AND_ID:C,GNU>:--param=vect-epilogues-nomask=0;--param=max-completely-peel-times=8>")
  target_link_libraries(flowinit_${precision} PRIVATE OpenMP::OpenMP_C)
  target_sources(flowinit_kernels PRIVATE $<TARGET_OBJECTS:flowinit_${precision}>)
endforeach()
target_compile_definitions(flowinit_single PRIVATE FLOWINIT_SINGLE)
