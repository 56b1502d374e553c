# libdxcompiler.so: dxc's COM interfaces over the parts of the small program. It has a folder of its
# own, so that installing Kiln never hides Microsoft's library.

find_path(KILN_DIRECTX_STUBS unknwn.h PATH_SUFFIXES wsl/stubs REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS tools/dxcompiler/*.c)
add_library(dxcompiler SHARED ${sources} driver/parts.c)
set_target_properties(dxcompiler PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kiln)
target_include_directories(dxcompiler SYSTEM PRIVATE ${KILN_DIRECTX_STUBS})
target_link_libraries(dxcompiler PRIVATE kiln_everything)
target_link_options(dxcompiler PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/tools/dxcompiler/exports.map
                    ${KILN_NO_UNDEFINED})
kiln_guest(dxcompiler)
install(TARGETS dxcompiler LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/kiln)
