# A project of its own. It uses an installed flowinit, or fetches one from FLOWINIT_URL.
cmake_minimum_required(VERSION 3.22)
project(flowinit_examples C)

if(FLOWINIT_URL)
  include(FetchContent)
  FetchContent_Declare(flowinit GIT_REPOSITORY "${FLOWINIT_URL}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(flowinit)
else()
  find_package(flowinit 2.0 REQUIRED)
endif()

add_executable(shock_position shock_position.c)
target_link_libraries(shock_position PRIVATE flowinit::flowinit)

if(WITH_CUDA_EXAMPLE)
  enable_language(CUDA)
  add_executable(device_mass device_mass.cu)
  target_link_libraries(device_mass PRIVATE flowinit::flowinit)
endif()
