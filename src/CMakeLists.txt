# What reads a config needs no kernel, so the fuzzers link this alone.
file(GLOB_RECURSE config_sources CONFIGURE_DEPENDS config/*.c formula/*.c problem/*.c)
foreach(name files pool report suggestions)
  list(APPEND config_sources "${CMAKE_CURRENT_SOURCE_DIR}/base/${name}.c")
endforeach()
add_library(flowinit_config STATIC ${config_sources})
target_include_directories(flowinit_config PUBLIC . ../kernels)
target_compile_definitions(flowinit_config PUBLIC FLOWINIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(flowinit_config PUBLIC PkgConfig::FLOWINIT_libconfig PkgConfig::FLOWINIT_jansson
                      OpenMP::OpenMP_C m)

# All but the public functions. The benchmark and the tests link this too.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS *.c)
list(FILTER core_sources EXCLUDE REGEX "/src/(api|cli)/[^/]+$")
list(FILTER core_sources EXCLUDE REGEX "/base/ranks_[a-z]+\\.c$")
list(REMOVE_ITEM core_sources ${config_sources})
add_library(flowinit_core STATIC ${core_sources}
            base/ranks_$<IF:$<BOOL:${FLOWINIT_MPI}>,mpi,serial>.c)
target_include_directories(flowinit_core SYSTEM PRIVATE "${FLOWINIT_STB}")
set_source_files_properties(plot/type.c PROPERTIES OBJECT_DEPENDS "${FLOWINIT_FONT}"
                            COMPILE_DEFINITIONS FLOWINIT_FONT="${FLOWINIT_FONT}")
target_link_libraries(flowinit_core
  PUBLIC flowinit_config flowinit_kernels
  PRIVATE HDF5::HDF5 hdf5::hdf5_hl PkgConfig::FLOWINIT_libisal PkgConfig::FLOWINIT_libdeflate
          OpenMP::OpenMP_C Threads::Threads $<$<BOOL:${FLOWINIT_MPI}>:MPI::MPI_C>)

add_library(flowinit SHARED api/call.c api/describe.c api/fields.c api/flowinit.c api/live.c)
add_library(flowinit::flowinit ALIAS flowinit)
target_link_libraries(flowinit PRIVATE flowinit_core)
target_link_options(flowinit PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map"
                    LINKER:--as-needed)
set_target_properties(flowinit PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}
                      PUBLIC_HEADER "${CMAKE_CURRENT_SOURCE_DIR}/flowinit.h")
# Users of the build tree see the one header, as users of an install do.
configure_file(flowinit.h "${PROJECT_BINARY_DIR}/include/flowinit.h" COPYONLY)
target_include_directories(flowinit INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

add_executable(flowinit_program cli/copies.c cli/main.c cli/options.c cli/progress.c cli/shipped_configs.c)
set_target_properties(flowinit_program PROPERTIES OUTPUT_NAME flowinit)
target_link_libraries(flowinit_program PRIVATE flowinit PkgConfig::FLOWINIT_jansson)
target_link_options(flowinit_program PRIVATE LINKER:--as-needed)
if(FLOWINIT_MPI)
  target_compile_definitions(flowinit_program PRIVATE FLOWINIT_MPI)
  target_link_libraries(flowinit_program PRIVATE MPI::MPI_C)
endif()
file(RELATIVE_PATH configs_from_bin "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/flowinit")
target_compile_definitions(flowinit_program PRIVATE FLOWINIT_CONFIGS_FROM_BIN="${configs_from_bin}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/shipped-configs" SYMBOLIC)
