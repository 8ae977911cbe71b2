if(FLOWINIT_MPI)
  find_package(MPI REQUIRED COMPONENTS C)
endif()
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FLOWINIT_NEEDS REQUIRED IMPORTED_TARGET libconfig jansson)
pkg_check_modules(FLOWINIT_DEFLATE REQUIRED IMPORTED_TARGET libisal libdeflate)
# The pictures' type. Both are built into the library.
find_path(FLOWINIT_STB stb_truetype.h PATH_SUFFIXES stb REQUIRED
          DOC "The folder of stb_truetype.h (Debian: libstb-dev)")
find_file(FLOWINIT_FONT DejaVuSans.ttf REQUIRED
          PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/dejavu
                        share/fonts/truetype share/fonts/TTF fonts
          DOC "DejaVuSans.ttf (Debian: fonts-dejavu-core)")
