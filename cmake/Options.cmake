# Compiler and linker flags for every target.

# -O2 measures as fast as -O3 here, builds sooner and gives a smaller binary.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Designated initialisers leave out fields on purpose: their defaults are the meaning.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
# Verdicts must not depend on whether the processor fuses multiplies and adds.
add_compile_options(-ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these inside its own std::string and std::optional when it optimises.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-stringop-overflow
                      -Wno-stringop-overread)
  # A whole stage in one unit reaches the usual cap, which leaves tiny functions as calls.
  add_compile_options(--param=inline-unit-growth=300)
else()
  # Clang reports this inside libstdc++ 12's own std::stable_sort.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(NOT APPLE)
  add_link_options(-Wl,--gc-sections)
endif()
if(NOWORSE_WERROR)
  add_compile_options(-Werror)
endif()
if(NOWORSE_SANITIZE)
  add_compile_options(-fsanitize=${NOWORSE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${NOWORSE_SANITIZE})
  # RapidJSON 1.1 adds an offset to a null pointer to learn that its stack is empty.
  add_compile_options($<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=pointer-overflow>)
endif()
if(NOWORSE_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
