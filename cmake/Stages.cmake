# noworse_stage(FOLDER [COLD] USES target...) builds src/FOLDER as the library noworse_FOLDER, with
# "_" for "/".
#
# src/ is on no include path: each stage offers a folder that holds only a link to itself, so a
# file can include the headers of the stages that it uses, and no others.
#
# A COLD stage loops over no large input. It is optimised less, which nearly halves its build time.
function(noworse_stage folder)
  cmake_parse_arguments(STAGE "COLD" "" "USES" ${ARGN})
  string(REPLACE "/" "_" name ${folder})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(noworse_${name} STATIC ${sources})
  target_link_libraries(noworse_${name} PUBLIC ${STAGE_USES})
  if(STAGE_COLD)
    target_compile_options(noworse_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  endif()
  target_precompile_headers(noworse_${name} REUSE_FROM common_headers)

  set(include_root ${PROJECT_BINARY_DIR}/stages/${name}/src)
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${include_root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${folder} ${include_root}/${folder} SYMBOLIC)
  target_include_directories(noworse_${name} PUBLIC ${include_root})
endfunction()

# noworse_embed(TARGET FUNCTION file...) compiles the files into TARGET, as
#   std::span<const EmbeddedFile> FUNCTION();   (see src/base/embedded.h)
function(noworse_embed target function)
  set(output ${PROJECT_BINARY_DIR}/generated/${function}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DOUTPUT=${output} "-DFILES=${ARGN}"
            -P ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    DEPENDS ${ARGN} ${PROJECT_SOURCE_DIR}/cmake/Embed.cmake
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# noworse_preload(NAME) builds src/preload/NAME.cc as the library that noworse has benchmarks load.
# It must load into any program, so it needs the C library alone, and is never sanitized.
function(noworse_preload name)
  set(target preload_${name})
  add_library(${target} MODULE ${PROJECT_SOURCE_DIR}/src/preload/${name}.cc)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name} UNITY_BUILD OFF
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE -O2 -fno-exceptions -fno-builtin -fno-sanitize=all
                                           -ftls-model=initial-exec)
  target_link_options(${target} PRIVATE -fno-sanitize=all -nodefaultlibs -s)
  target_link_libraries(${target} PRIVATE c ${CMAKE_DL_LIBS} Threads::Threads)
endfunction()
