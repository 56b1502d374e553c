# Embeds libclc, and Kiln's own library of OpenCL C compiled to bitcode.

file(GLOB library_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/library/*)
set(library_folder ${PROJECT_BINARY_DIR}/library)
file(MAKE_DIRECTORY ${library_folder})
set(library_bitcode)
foreach(name exact_math lanes supplement textures)
  # Vectorizers, contraction and lookup tables are each target's own decision.
  add_custom_command(OUTPUT ${library_folder}/${name}.bc
    COMMAND ${KILN_CLANG} --target=spir64 -cl-std=CL1.2 -O2 -fno-vectorize -fno-slp-vectorize -fno-jump-tables
            -ffp-contract=off -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR} -emit-llvm -c
            ${CMAKE_CURRENT_LIST_DIR}/library/${name}.cl -o ${library_folder}/${name}.bc
    DEPENDS ${library_files} ${PROJECT_SOURCE_DIR}/ir/descriptors.h ${PROJECT_SOURCE_DIR}/include/kiln_descriptors.h VERBATIM)
  list(APPEND library_bitcode ${library_folder}/${name}.bc)
endforeach()

set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/library.c PROPERTIES OBJECT_DEPENDS "${library_bitcode}")
# ccache does not see what the assembler includes.
set_target_properties(${PART} PROPERTIES C_COMPILER_LAUNCHER "")
target_compile_definitions(${PART} PRIVATE KILN_LIBCLC="${KILN_LIBCLC}" KILN_LIBRARY_FOLDER="${library_folder}")
