# All but the public functions. The benchmark and the tests link this too.
add_library(flowinit_core STATIC
  advance.c create.c device.c diagnose.c execute.c fields.c filter.c initialize.c progress.c
  base/report.c resources.c state.c
  base/pool.c config/brackets.c config/config.c config/diagnostics.c config/formula.c config/keys.c
  config/literals.c config/merge.c config/override.c config/print.c config/print_json.c
  config/reader.c config/repairs.c config/resolve.c config/sections.c config/settings.c
  config/source_file.c config/suggestions.c config/syntax_error.c config/unknown_keys.c
  config/values.c
  exact/errors.c exact/riemann.c exact/tube.c
  output/earlier.c output/files.c output/hdf5_watch.c output/header.c output/images.c
  output/import.c output/index.c output/lock.c output/picture.c output/snapshot.c output/summary.c
  output/writer.c
  ranks/halo.c base/ranks_$<IF:$<BOOL:${FLOWINIT_MPI}>,mpi,serial>.c)
target_include_directories(flowinit_core PUBLIC .)
target_compile_definitions(flowinit_core PUBLIC FLOWINIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(flowinit_core
  PUBLIC flowinit_kernels PkgConfig::FLOWINIT_NEEDS
  PRIVATE HDF5::HDF5 Threads::Threads $<$<BOOL:${FLOWINIT_MPI}>:MPI::MPI_C>)

add_library(flowinit SHARED flowinit.c)
add_library(flowinit::flowinit ALIAS flowinit)
target_link_libraries(flowinit PRIVATE flowinit_core)
target_link_options(flowinit PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map"
                    LINKER:--as-needed)
set_target_properties(flowinit PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR} PUBLIC_HEADER "${CMAKE_CURRENT_SOURCE_DIR}/flowinit.h")
# Users of the build tree see the one header, as users of an install do.
configure_file(flowinit.h "${PROJECT_BINARY_DIR}/include/flowinit.h" COPYONLY)
target_include_directories(flowinit INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)

add_executable(flowinit_program cli/main.c cli/options.c cli/progress.c cli/shipped_configs.c)
set_target_properties(flowinit_program PROPERTIES OUTPUT_NAME flowinit)
target_link_libraries(flowinit_program PRIVATE flowinit)
file(RELATIVE_PATH configs_from_bin "${CMAKE_INSTALL_FULL_BINDIR}"
     "${CMAKE_INSTALL_FULL_DATADIR}/flowinit")
target_compile_definitions(flowinit_program PRIVATE FLOWINIT_CONFIGS_FROM_BIN="${configs_from_bin}")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/configs" "${PROJECT_BINARY_DIR}/shipped-configs" SYMBOLIC)
