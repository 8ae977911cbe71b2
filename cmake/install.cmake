# What `cmake --install` and CPack deliver. Every path is relative, so the tree can move.
include(CMakePackageConfigHelpers)
file(RELATIVE_PATH lib_from_bin "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(flowinit_program PROPERTIES INSTALL_RPATH "$ORIGIN/${lib_from_bin}")
set_target_properties(flowinit flowinit_program flowinit-bench
                      PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # as for conda
install(TARGETS flowinit_program flowinit-bench)
install(TARGETS flowinit EXPORT flowinit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/flowinit")
install(EXPORT flowinit NAMESPACE flowinit:: FILE flowinitConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(flowinitConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/flowinitConfigVersion.cmake" DESTINATION ${package_folder})

file(RELATIVE_PATH include_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(packaging/flowinit.pc.in flowinit.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/flowinit.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

file(GLOB user_scripts tools/flowinit_*.py)
install(PROGRAMS ${user_scripts} TYPE BIN)
install(DIRECTORY configs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/flowinit)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md TYPE DOC)
foreach(program flowinit flowinit-bench)
  install(FILES packaging/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES packaging/completion.bash RENAME ${program}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "The flowinit project")
  set(CPACK_PACKAGE_DESCRIPTION "Fills, smooths and advances 2D Euler flows on a GPU or the CPU.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3-h5py, python3-matplotlib")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "paraview, python3-paraview")
  include(CPack)
endif()
