add_library(flowinit_kernels STATIC machine.c cpu/backend.c cpu/routine.c cuda/backend.c cuda/cache.c
            cuda/compiler.c cuda/driver.c cuda/launch.c cuda/crews/merging.c cuda/crews/spare_memory.c
            cuda/nvrtc.c cuda/recipes.c device_sources.c)
target_include_directories(flowinit_kernels PUBLIC .)
target_link_libraries(flowinit_kernels PUBLIC OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})

# The GPU's kernels are compiled when they are run, so the library holds their text.
file(GLOB device_sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */*.h cuda/*.cuh)
list(FILTER device_sources EXCLUDE REGEX "^(cpu/|cuda/(driver|gpu)\\.h)")
list(APPEND device_sources cuda/nvrtc.c) # for the digest, since it holds the options
add_custom_command(
  OUTPUT device_sources.c
  COMMAND "${CMAKE_COMMAND}" "-DSOURCES=${device_sources}"
          "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/device_sources.c" -P ../cmake/embed_sources.cmake
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  DEPENDS ${device_sources} ../cmake/embed_sources.cmake VERBATIM)

# The CPU's are compiled now, each in both precisions.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernel_list.h)
file(STRINGS kernel_list.h lines REGEX "^KERNEL")
foreach(line IN LISTS lines)
  string(REGEX MATCH "\\(([a-z_]+), +\"([^\"]+)\", +([A-Z_]+), +([a-z_]+), +([0-9]+)," _ "${line}")
  set(sources cpu/shapes.c)
  if(CMAKE_MATCH_3 STREQUAL "TUNED")
    file(GLOB sources "cpu/${CMAKE_MATCH_2}*.c")
  endif()
  foreach(precision SINGLE DOUBLE)
    set(target flowinit_${CMAKE_MATCH_1}_${precision})
    add_library(${target} OBJECT ${sources})
    target_include_directories(${target} PRIVATE .)
    target_compile_definitions(${target} PRIVATE FLOWINIT_${precision} NAME=${CMAKE_MATCH_1}
      HEADER="${CMAKE_MATCH_2}" ${CMAKE_MATCH_3} GATE=${CMAKE_MATCH_4} FORMULA_LANES=${CMAKE_MATCH_5})
    # Unrolled and vectorised remainders would double the time to compile, and gain nothing.
    # Leaving out -ftree-ter makes a step about 2% faster.
    target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-ter>
      "$<$<C_COMPILER_ID:GNU>:--param=vect-epilogues-nomask=0;--param=max-completely-peel-times=8>")
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_C)
    if(precision STREQUAL "SINGLE" AND sources STREQUAL "cpu/shapes.c") # a linter needs only one
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
    target_sources(flowinit_kernels PRIVATE $<TARGET_OBJECTS:${target}>)
  endforeach()
endforeach()
