# Saves compiling one thing twice: precompiled headers, and ccache where it is installed.

find_program(NOWORSE_CCACHE ccache DOC "The compiler cache, or OFF for none")
if(NOWORSE_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # The first setting lets clones share the cache, and the second lets it take precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
      CCACHE_SLOPPINESS=pch_defines,time_macros ${NOWORSE_CCACHE})
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
                      "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# noworse_precompile(TARGET HEADERS header... USES target...) compiles the headers once, for other
# targets to take with target_precompile_headers(... REUSE_FROM TARGET). They are the libraries'
# alone, so that no edit of the project's own headers rebuilds everything.
function(noworse_precompile target)
  cmake_parse_arguments(PRECOMPILED "" "" "HEADERS;USES" ${ARGN})
  set(empty ${PROJECT_BINARY_DIR}/generated/${target}.cpp)
  file(CONFIGURE OUTPUT ${empty} CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${empty})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${target} PRIVATE ${PRECOMPILED_USES})
  target_precompile_headers(${target} PRIVATE ${PRECOMPILED_HEADERS})
endfunction()

set(NOWORSE_COMMON_HEADERS
    <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional>
    <set> <span> <string> <vector> <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h>
    <absl/status/statusor.h> <absl/strings/str_format.h>)
noworse_precompile(common_headers HEADERS ${NOWORSE_COMMON_HEADERS} USES dep::absl Threads::Threads)
