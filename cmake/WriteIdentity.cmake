# A script that writes identity.c in the working folder: a digest of the contents of the `files` and the
# `libraries` that identity_inputs.cmake names.

include(${CMAKE_CURRENT_BINARY_DIR}/identity_inputs.cmake)

function(digest_files result)
  set(digests)
  foreach(path IN LISTS ARGN)
    file(SHA1 "${path}" digest)
    list(APPEND digests ${digest})
  endforeach()
  string(SHA1 digest "${digests}")
  set(${result} ${digest} PARENT_SCOPE)
endfunction()

# The libraries are large, so they are read again only when a size or a time differs.
set(stamps)
foreach(path IN LISTS libraries)
  file(SIZE "${path}" size)
  file(TIMESTAMP "${path}" time "%s.%f")
  list(APPEND stamps "${path} ${size} ${time}")
endforeach()
string(SHA1 stamps "${stamps}")
include(${CMAKE_CURRENT_BINARY_DIR}/identity_libraries.cmake OPTIONAL)
if(NOT stamps STREQUAL known_stamps)
  digest_files(of_libraries ${libraries})
  file(WRITE identity_libraries.cmake "set(known_stamps ${stamps})\nset(of_libraries ${of_libraries})\n")
endif()

digest_files(of_files ${files})
file(WRITE identity.c "const char KILN_IDENTITY[] = \"${of_files}${of_libraries}\";\n")
