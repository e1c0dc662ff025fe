# Builds the libraries with cargo. Install them, or use this folder with add_subdirectory.
cmake_minimum_required(VERSION 3.20)

find_program(BRISANCE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
function(ask_cargo answer)
  execute_process(COMMAND "${BRISANCE_CARGO}" ${ARGN} WORKING_DIRECTORY "${CMAKE_CURRENT_LIST_DIR}"
    OUTPUT_VARIABLE text OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${answer} "${text}" PARENT_SCOPE)
endfunction()

# This folder is in the repository's workspace, or is a published crate by itself.
ask_cargo(manifest locate-project --workspace --message-format plain)
get_filename_component(workspace "${manifest}" DIRECTORY)
ask_cargo(id pkgid)
string(REGEX MATCH "[#@]([0-9]+\\.[0-9]+\\.[0-9]+)" version "${id}")
project(Brisance VERSION ${CMAKE_MATCH_1} DESCRIPTION "A particle and explosion effects engine" LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(target_dir "$ENV{CARGO_TARGET_DIR}")
if(NOT target_dir)
  set(target_dir "${workspace}/target")
endif()
set(BRISANCE_TARGET_DIR "${target_dir}" CACHE PATH "Cargo's target folder")
set(BRISANCE_PROFILE release CACHE STRING "Cargo's profile: release or dev")
set(BRISANCE_CARGO_ARGS "--locked;--package;brisance-c" CACHE STRING "What cargo builds")

string(REGEX REPLACE "^dev$" debug profile_dir "${BRISANCE_PROFILE}")
set(brisance_library_dir "${BRISANCE_TARGET_DIR}/${profile_dir}")
set(brisance_runtime_dir "${brisance_library_dir}")
set(brisance_include_dir "${CMAKE_CURRENT_LIST_DIR}/include")
set(brisance_scope GLOBAL)
include(cmake/BrisanceTargets.cmake)

add_custom_target(brisance_cargo ALL
  COMMAND "${BRISANCE_CARGO}" build ${BRISANCE_CARGO_ARGS} --profile ${BRISANCE_PROFILE} --target-dir "${BRISANCE_TARGET_DIR}"
  WORKING_DIRECTORY "${workspace}"
  BYPRODUCTS "${brisance_static}" "${brisance_shared}" ${brisance_import}
  USES_TERMINAL VERBATIM)
add_dependencies(Brisance::static brisance_cargo)
add_dependencies(Brisance::shared brisance_cargo)

# A project that only uses this folder installs none of it.
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  return()
endif()

# Both kinds of package file find the rest from where they lie, so the prefix can be chosen at install time.
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Brisance")
configure_package_config_file(cmake/BrisanceConfig.cmake.in BrisanceConfig.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(BrisanceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
file(RELATIVE_PATH include_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM brisance_system_libraries PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(cmake/brisance.pc.in brisance.pc @ONLY)

install(FILES include/brisance.h TYPE INCLUDE)
install(FILES "${brisance_static}" ${brisance_import} TYPE LIB)
if(WIN32)
  install(PROGRAMS "${brisance_shared}" TYPE BIN)
else()
  install(PROGRAMS "${brisance_shared}" TYPE LIB)
endif()
install(FILES "${PROJECT_BINARY_DIR}/brisance.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES
  "${PROJECT_BINARY_DIR}/BrisanceConfig.cmake" "${PROJECT_BINARY_DIR}/BrisanceConfigVersion.cmake" cmake/BrisanceTargets.cmake
  DESTINATION "${package_dir}")
