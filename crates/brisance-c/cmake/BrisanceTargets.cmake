# Defines Brisance::static and Brisance::shared, from brisance_library_dir, brisance_runtime_dir and brisance_include_dir.

set(brisance_static "${brisance_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}brisance_c${CMAKE_STATIC_LIBRARY_SUFFIX}")
if(WIN32)
  set(brisance_shared "${brisance_runtime_dir}/brisance_c.dll")
  set(brisance_import "${brisance_library_dir}/${CMAKE_STATIC_LIBRARY_PREFIX}brisance_c.dll${CMAKE_STATIC_LIBRARY_SUFFIX}")
  set(brisance_system_libraries dbghelp ntdll userenv ws2_32)
else()
  set(brisance_shared "${brisance_library_dir}/libbrisance_c${CMAKE_SHARED_LIBRARY_SUFFIX}")
  set(brisance_import "")
  set(brisance_system_libraries m pthread ${CMAKE_DL_LIBS})
endif()

if(NOT TARGET Brisance::static)
  add_library(Brisance::static STATIC IMPORTED ${brisance_scope})
  set_target_properties(Brisance::static PROPERTIES
    IMPORTED_LOCATION "${brisance_static}"
    INTERFACE_INCLUDE_DIRECTORIES "${brisance_include_dir}"
    INTERFACE_LINK_LIBRARIES "${brisance_system_libraries}")

  add_library(Brisance::shared SHARED IMPORTED ${brisance_scope})
  set_target_properties(Brisance::shared PROPERTIES
    IMPORTED_LOCATION "${brisance_shared}"
    IMPORTED_IMPLIB "${brisance_import}"
    INTERFACE_INCLUDE_DIRECTORIES "${brisance_include_dir}")
endif()
