add_library(flowinit_workload STATIC flows.c kernels.c reference.c textbook_step.c tile_entry.c tiles_file.c
            winners.c workload.c)
target_include_directories(flowinit_workload PUBLIC .)
target_link_libraries(flowinit_workload PUBLIC flowinit_core)

add_executable(flowinit-bench compare.c main.c options.c report.c timing.c)
target_link_libraries(flowinit-bench PRIVATE flowinit_workload)
target_link_options(flowinit-bench PRIVATE LINKER:--as-needed)
