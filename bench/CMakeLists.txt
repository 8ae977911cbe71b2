add_executable(flowinit-bench main.c options.c reference.c report.c textbook_step.c timing.c
               workload.c)
target_link_libraries(flowinit-bench PRIVATE flowinit_core)
target_link_options(flowinit-bench PRIVATE LINKER:--as-needed)
