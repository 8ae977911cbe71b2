# Sets FLOWINIT_HAS_CUDA, and enables the language if so.
set(FLOWINIT_HAS_CUDA ${FLOWINIT_CUDA})
if(FLOWINIT_CUDA STREQUAL "AUTO")
  include(CheckLanguage)
  check_language(CUDA)
  set(FLOWINIT_HAS_CUDA ${CMAKE_CUDA_COMPILER})
endif()
if(NOT FLOWINIT_HAS_CUDA)
  message(STATUS "flowinit: building for the CPU only")
  return()
endif()

# The GPUs here, if there are any. Otherwise Hopper, with PTX that a driver compiles for the rest.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET)
  string(REPLACE "." "" capabilities "${capabilities}")
  string(REGEX MATCHALL "[0-9]+" architectures "${capabilities}")
  list(REMOVE_DUPLICATES architectures)
  if(failed OR NOT architectures)
    set(architectures 90-real 75-virtual)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "GPU architectures")
endif()
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static) # so that the programs start without a driver
enable_language(CUDA)
message(STATUS "flowinit: building for the CPU and for CUDA ${CMAKE_CUDA_ARCHITECTURES}")
