# Compiler options for every target of the project.
# Without contraction, every back end and instruction set rounds alike.
set(c_options -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-semantic-interposition
              -Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers)
# Clang warns of each loop that it was asked to vectorise and did not, which varies with its version.
list(APPEND c_options $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
if(FLOWINIT_WERROR)
  list(APPEND c_options -Werror)
endif()
if(FLOWINIT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  list(APPEND c_options ${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
  list(APPEND c_options -march=native -DFLOWINIT_CHECKED) # one version of each kernel
endif()
if(FLOWINIT_FUZZ)
  list(APPEND c_options -fsanitize=fuzzer-no-link)
endif()
add_compile_options(${c_options})
add_compile_definitions(_GNU_SOURCE)
