# find_package(Kiln) gives Kiln::kiln (the library), Kiln::compiler (the program) and kiln_add_shaders().

include(${CMAKE_CURRENT_LIST_DIR}/KilnTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/KilnShaders.cmake)
