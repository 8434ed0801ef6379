# The generated inputs serve the tests and the fuzzers too, so they are built for whichever asks.
add_library(generated_inputs STATIC EXCLUDE_FROM_ALL
            inputs/inputs.cc inputs/patterns.cc inputs/profiles.cc)
target_include_directories(generated_inputs PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(generated_inputs PUBLIC noworse_base PRIVATE dep::protozero)

add_executable(write_inputs EXCLUDE_FROM_ALL write_inputs.cc)
target_link_libraries(write_inputs PRIVATE generated_inputs noworse_io)

add_executable(parse_inputs EXCLUDE_FROM_ALL parse_inputs.cc)
target_link_libraries(parse_inputs PRIVATE generated_inputs noworse_readers)

add_executable(workload EXCLUDE_FROM_ALL workload.cc)

if(NOWORSE_BENCHMARKS)
  find_package(benchmark REQUIRED)
  add_executable(microbenchmarks judge_benchmark.cc parts_benchmark.cc readers_benchmark.cc)
  target_link_libraries(microbenchmarks PRIVATE generated_inputs noworse_readers noworse_judge_explain
                        benchmark::benchmark_main)
  set_target_properties(write_inputs parse_inputs workload PROPERTIES EXCLUDE_FROM_ALL OFF)
endif()
