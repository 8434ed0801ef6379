find_package(GTest REQUIRED)

# Tests are quick to run and slow to compile, so they are never optimised.
add_compile_options(-O0)

noworse_precompile(test_headers HEADERS ${NOWORSE_COMMON_HEADERS} <gmock/gmock.h> <gtest/gtest.h>
                   USES dep::absl GTest::gmock Threads::Threads)

add_library(test_support STATIC support/encodings.cc support/files.cc)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_support PRIVATE NOWORSE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC noworse_io GTest::gmock GTest::gtest_main)
target_precompile_headers(test_support REUSE_FROM test_headers)

set(own_cache XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

# noworse_suite(FOLDER library...) builds the sources of tests/FOLDER as one test program.
function(noworse_suite folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  set(name ${folder}_test)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARGN} test_support)
  target_precompile_headers(${name} REUSE_FROM test_headers)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS unit ENVIRONMENT ${own_cache})
endfunction()

noworse_suite(base noworse_base)
noworse_suite(model noworse_model)
noworse_suite(io noworse_io)
noworse_suite(stats noworse_stats)
noworse_suite(readers noworse_readers generated_inputs)
noworse_suite(parts noworse_readers generated_inputs)
noworse_suite(config noworse_config)
noworse_suite(store noworse_store)
noworse_suite(project noworse_project)
noworse_suite(judge noworse_judge_explain noworse_readers)
noworse_suite(weakening noworse_weakening)
noworse_suite(instrument noworse_instrument)
noworse_suite(experiment noworse_experiment)
noworse_suite(render noworse_render dep::pugixml)
noworse_suite(cli noworse_cli generated_inputs)
noworse_suite(laws noworse_cli)

# A script named tests/scripts/NAME_test.* is a test. It is given the binary as its argument, and
# exits 77 to be reported as skipped.
set_target_properties(write_inputs PROPERTIES EXCLUDE_FROM_ALL OFF)
file(GLOB scripts CONFIGURE_DEPENDS scripts/*_test.*)
function(noworse_script name script)
  add_test(NAME ${name} COMMAND ${script} ${PROJECT_BINARY_DIR}/noworse ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS script SKIP_RETURN_CODE 77 ENVIRONMENT ${own_cache})
endfunction()
list(FILTER scripts EXCLUDE REGEX conformance)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  noworse_script(${name} ${script})
endforeach()
# Each harness is a test of its own, so that they run side by side.
foreach(suite Catch2 Criterion CriterionLongCount GoogleBenchmark Go GoCommand GoParallel Pytest
              Vitest4 Vitest5)
  noworse_script(conformance_${suite} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/conformance_test.py ${suite}Test)
  set_tests_properties(conformance_${suite} PROPERTIES COST 100)
endforeach()
set_tests_properties(conformance_GoParallel PROPERTIES RUN_SERIAL ON)
# The longest tests start first, so that no core is left waiting for one at the end.
set_tests_properties(cli_test week_test action_test runners_test page_test PROPERTIES COST 30)
