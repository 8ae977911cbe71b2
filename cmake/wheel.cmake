# What pip installs. The library, the programs and the configs lie inside the Python package, so it
# works wherever it is put. The commands in the environment's bin/ only start those programs.
set_target_properties(flowinit_program PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(flowinit flowinit_program flowinit-bench
                      PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET flowinit PROPERTY VERSION) # a wheel holds no links
set_property(TARGET flowinit PROPERTY PUBLIC_HEADER)
install(TARGETS flowinit LIBRARY DESTINATION flowinit/lib NAMELINK_SKIP)
install(TARGETS flowinit_program flowinit-bench DESTINATION flowinit/bin)
install(DIRECTORY configs/ DESTINATION flowinit/share/flowinit)
foreach(program flowinit flowinit-bench)
  install(PROGRAMS packaging/launcher.py RENAME ${program} DESTINATION "${SKBUILD_SCRIPTS_DIR}")
endforeach()
file(GLOB user_scripts tools/flowinit_*.py)
install(PROGRAMS ${user_scripts} DESTINATION "${SKBUILD_SCRIPTS_DIR}")
