# Every library comes from the system, as a target named dep::NAME.

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

# Libraries are found through pkg-config because its -l flags serve shared and static links alike,
# while their own CMake targets name the shared objects.
function(noworse_library name)
  pkg_check_modules(PC_${name} REQUIRED QUIET ${ARGN})
  add_library(dep::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(dep::${name} INTERFACE ${PC_${name}_INCLUDE_DIRS})
  target_link_directories(dep::${name} INTERFACE ${PC_${name}_LIBRARY_DIRS})
  set(libraries ${PC_${name}_LIBRARIES})
  if(NOT APPLE)
    list(TRANSFORM libraries PREPEND -l)
    list(JOIN libraries "," joined)
    set(libraries "-Wl,--start-group,${joined},--end-group")
  endif()
  target_link_libraries(dep::${name} INTERFACE ${libraries})
  set(CMAKE_REQUIRED_LIBRARIES ${CMAKE_REQUIRED_LIBRARIES} dep::${name} PARENT_SCOPE)
endfunction()

function(noworse_header_library name header)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  add_library(dep::${name} INTERFACE IMPORTED GLOBAL)
  target_include_directories(dep::${name} INTERFACE ${${name}_INCLUDE_DIR})
endfunction()

noworse_library(absl absl_status absl_statusor absl_strings absl_str_format absl_flat_hash_map
                absl_flat_hash_set absl_hash absl_time)
noworse_library(pugixml pugixml)
noworse_library(re2 re2)
noworse_library(utf8proc libutf8proc)
noworse_library(yaml yaml-cpp)
noworse_library(zlib zlib)
noworse_library(zstd libzstd)
noworse_header_library(boost_math boost/math/distributions/students_t.hpp)
noworse_header_library(fast_float fast_float/fast_float.h)
noworse_header_library(protozero protozero/pbf_reader.hpp)
noworse_header_library(rapidjson rapidjson/document.h)

# A static binary runs on any Linux, and starts in a fraction of the time.
if(NOWORSE_STATIC STREQUAL "AUTO")
  include(CheckLinkerFlag)
  if(NOT NOWORSE_SANITIZE AND NOT NOWORSE_FUZZERS)
    check_linker_flag(CXX -static NOWORSE_HAS_ARCHIVES)
  endif()
  set(NOWORSE_STATIC "${NOWORSE_HAS_ARCHIVES}")
endif()
unset(CMAKE_REQUIRED_LIBRARIES)
