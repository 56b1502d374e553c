# Installs the notices of the libraries that Kiln holds, as the system that builds it has them.
# -DKILN_NOTICE_NAME=FILE gives one that is not found. Without all of them, cpack refuses to make a package.

set(notices ${CMAKE_INSTALL_DOCDIR}/notices)
set(missing_notices)

# `debian` is the package, and the rest are other distributions' names for it.
function(kiln_notice name debian)
  list(TRANSFORM ARGN PREPEND share/licenses/ OUTPUT_VARIABLE folders)
  find_file(KILN_NOTICE_${name} NAMES copyright LICENSE LICENSE.TXT LICENSE.txt License COPYING.LIB COPYING
            PATHS ${CMAKE_PREFIX_PATH} ${CMAKE_SYSTEM_PREFIX_PATH} PATH_SUFFIXES share/doc/${debian} ${folders} NO_DEFAULT_PATH)
  if(NOT KILN_NOTICE_${name})
    set(missing_notices ${missing_notices} -DKILN_NOTICE_${name}=FILE PARENT_SCOPE)
    return()
  endif()
  file(REAL_PATH ${KILN_NOTICE_${name}} notice)
  install(FILES ${notice} DESTINATION ${notices} RENAME ${name}.txt)
  # Debian's notices point to the full texts of the usual licences.
  file(READ ${notice} text)
  string(REGEX MATCHALL "/usr/share/common-licenses/[-A-Za-z]+([0-9.]*[0-9])?" licences "${text}")
  list(REMOVE_DUPLICATES licences)
  foreach(licence ${licences})
    cmake_path(GET licence FILENAME licence_name)
    file(REAL_PATH ${licence} licence)
    install(FILES ${licence} DESTINATION ${notices}/common-licenses RENAME ${licence_name} OPTIONAL)
  endforeach()
endfunction()

kiln_notice(LLVM llvm-${KILN_LLVM_VERSION}-dev llvm llvm-libs) # with Clang and LLD
kiln_notice(libclc libclc-${KILN_LLVM_VERSION} libclc)
kiln_notice(SPIRV-Tools spirv-tools spirv-tools spirv-tools-libs)
kiln_notice(SPIRV-Headers spirv-headers spirv-headers spirv-headers-devel)
kiln_notice(DirectX-Headers directx-headers-dev directx-headers DirectX-Headers-devel)
if(NOT KILN_PORTABLE)
  kiln_notice(SPIRV-Cross libspirv-cross-c-shared-dev spirv-cross)
  kiln_notice(jansson libjansson-dev jansson)
  kiln_notice(libyaml libyaml-dev libyaml)
  kiln_notice(zlib zlib1g-dev zlib zlib-ng)
  kiln_notice(zstd libzstd-dev zstd libzstd)
  kiln_notice(glibc libc6-dev glibc)
  kiln_notice(libstdcxx libstdc++6 libstdc++ gcc-libs gcc)
endif()

list(JOIN missing_notices " " missing_notices)
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_BINARY_DIR}/check_notices.cmake)
file(CONFIGURE OUTPUT ${CPACK_PROJECT_CONFIG_FILE} @ONLY CONTENT [[
if(NOT "@missing_notices@" STREQUAL "")
  message(FATAL_ERROR "A package needs the notices of its libraries. Configure with @missing_notices@")
endif()
]])
