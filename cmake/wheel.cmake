# What pip installs beside the Python package: the same tree as `cmake --install`, in the
# environment's prefix. The programs stay native, so that they start at once.
set_target_properties(flowinit_program PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
set_target_properties(flowinit flowinit_program flowinit-bench
                      PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set_property(TARGET flowinit PROPERTY VERSION) # a wheel holds no links
set_property(TARGET flowinit PROPERTY PUBLIC_HEADER)
install(TARGETS flowinit LIBRARY DESTINATION "${SKBUILD_DATA_DIR}/lib" NAMELINK_SKIP)
install(TARGETS flowinit_program flowinit-bench DESTINATION "${SKBUILD_SCRIPTS_DIR}")
file(GLOB user_scripts tools/flowinit_*.py)
install(PROGRAMS ${user_scripts} DESTINATION "${SKBUILD_SCRIPTS_DIR}")
install(DIRECTORY configs/ DESTINATION "${SKBUILD_DATA_DIR}/share/flowinit")
