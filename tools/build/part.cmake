find_library(KILN_JANSSON libjansson.a REQUIRED)
target_link_libraries(${PART} PUBLIC ${KILN_JANSSON})
# The build id is part of the cache's keys.
target_link_options(${PART} INTERFACE -Wl,--build-id)
