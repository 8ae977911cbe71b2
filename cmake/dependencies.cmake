# Everything is looked for first, so that one message names all that is missing.
set(missing "")
macro(need found package)
  if(NOT ${found})
    list(APPEND missing ${package})
  endif()
endmacro()

include(CheckLanguage)
check_language(C)
need(CMAKE_C_COMPILER build-essential)
if(CMAKE_C_COMPILER)
  enable_language(C)
  find_package(HDF5 1.10.7 COMPONENTS C HL)
  need(HDF5_FOUND libhdf5-dev)
  find_package(OpenMP COMPONENTS C)
  need(OpenMP_C_FOUND libomp-dev)
  find_package(Threads REQUIRED)
  if(FLOWINIT_MPI)
    find_package(MPI COMPONENTS C)
    need(MPI_C_FOUND libopenmpi-dev)
  endif()
else()
  unset(CMAKE_C_COMPILER CACHE) # so that the next try looks again
  list(APPEND missing libhdf5-dev) # which cannot be looked for
endif()

find_package(PkgConfig)
need(PKG_CONFIG_FOUND pkg-config)
foreach(module libconfig jansson libisal libdeflate)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(FLOWINIT_${module} IMPORTED_TARGET ${module})
  endif()
  string(REGEX REPLACE "^(lib)?(.+)" "lib\\2-dev" package ${module})
  need(FLOWINIT_${module}_FOUND ${package})
endforeach()

# The pictures' type. Both are built into the library.
find_path(FLOWINIT_STB stb_truetype.h PATH_SUFFIXES stb DOC "The folder of stb_truetype.h")
need(FLOWINIT_STB libstb-dev)
find_file(FLOWINIT_FONT DejaVuSans.ttf
          PATH_SUFFIXES share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/dejavu
                        share/fonts/truetype share/fonts/TTF fonts
          DOC "DejaVuSans.ttf")
need(FLOWINIT_FONT fonts-dejavu-core)

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "flowinit cannot be compiled without more packages. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${missing}\n"
                      "A wheel from tools/wheel.sh needs none of them.")
endif()
