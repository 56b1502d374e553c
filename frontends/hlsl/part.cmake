file(GLOB hlsl_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*/*.c ${CMAKE_CURRENT_LIST_DIR}/*/*.cpp)
target_sources(${PART} PRIVATE ${hlsl_sources})
