# Each part of Kiln is a static library, so that a program holds only the code that it reaches.

add_library(kiln_settings INTERFACE)
target_include_directories(kiln_settings INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_include_directories(kiln_settings SYSTEM INTERFACE ${KILN_INCLUDES})
target_compile_definitions(kiln_settings INTERFACE _GNU_SOURCE KILN_VERSION="${PROJECT_VERSION}")
target_compile_options(kiln_settings INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffunction-sections -fdata-sections
  -fsigned-char -ffp-contract=off # so that constants fold alike on every processor
  $<$<BOOL:${KILN_WERROR}>:-Werror>
  $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes -Wstrict-prototypes>
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)

if(KILN_SANITIZE)
  # Function types go unchecked, since the two sides of a COM call declare them apart.
  target_compile_options(kiln_settings INTERFACE "$<$<COMPILE_LANGUAGE:C>:-fsanitize=${KILN_SANITIZE};-fno-sanitize=function>"
                         "$<$<COMPILE_LANGUAGE:C>:-fno-sanitize-recover=all;-gline-tables-only;-DKILN_SANITIZED>")
  target_link_options(kiln_settings INTERFACE -fsanitize=${KILN_SANITIZE})
else()
  # Not with a sanitizer, whose runtime comes with the program that loads a library.
  set(KILN_NO_UNDEFINED LINKER:--no-undefined)
endif()

# kiln_part(NAME FOLDER...) makes kiln_NAME from the folders' sources. A folder's part.cmake may add
# to ${PART}.
function(kiln_part name)
  set(PART kiln_${name})
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE c_patterns)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE shim_patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${c_patterns} ${shim_patterns})
  list(FILTER sources EXCLUDE REGEX "/driver/(parts|api|[a-z]+_wraps)\\.c$")
  add_library(${PART} STATIC ${sources})
  target_link_libraries(${PART} PRIVATE kiln_settings)
  set(KILN_PARTS ${KILN_PARTS} ${PART} PARENT_SCOPE)
  foreach(folder ${ARGN})
    include(${PROJECT_SOURCE_DIR}/${folder}/part.cmake OPTIONAL)
  endforeach()
endfunction()
