file(GLOB hlsl_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/*.c ${CMAKE_CURRENT_LIST_DIR}/*/*.cpp)
target_sources(${PART} PRIVATE ${hlsl_sources})

# The headers that every source can include, as a table in C.
file(GLOB_RECURSE hlsl_headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}/headers
     ${CMAKE_CURRENT_LIST_DIR}/headers/*.hlsli)
set(header_rows)
foreach(name IN LISTS hlsl_headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/headers/${name})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/headers/${name} text HEX)
  string(REGEX REPLACE "(..)" "0x\\1," text "${text}")
  string(REGEX REPLACE "\\.hlsli$" "" name ${name})
  string(APPEND header_rows "    {\"${name}\", (const char[]){${text}0}},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/built_in_headers.c CONTENT
     "#include \"frontends/hlsl/lex/built_in_headers.h\"\n\nconst BuiltInHeader BUILT_IN_HEADERS[] = {\n${header_rows}    {0}};\n")
target_sources(${PART} PRIVATE ${PROJECT_BINARY_DIR}/built_in_headers.c)
