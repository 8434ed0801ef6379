# One program holds every target; scripts/fuzz builds and runs it.
add_executable(noworse_fuzz fuzz.cc)
target_link_libraries(noworse_fuzz PRIVATE noworse_readers noworse_judge_explain noworse_store
                      noworse_render)
target_link_options(noworse_fuzz PRIVATE -fsanitize=fuzzer)
