# Frame pointers, and functions left uninlined, give perf call stacks that name them.
CXXFLAGS = -std=c++17 -O2 -g -fno-omit-frame-pointer -fno-inline-functions

.PHONY: complexity profile

complexity: | build
	pmccabe words.cc > build/complexity.txt

profile: build/words
	perf record --quiet -e cpu-clock:u -g -o build/perf.data $< > /dev/null
	perf report --stdio -i build/perf.data > build/profile.txt

build/words_benchmark: words_benchmark.cc words.cc words.h | build
	$(CXX) $(CXXFLAGS) -o $@ words_benchmark.cc words.cc -lbenchmark -pthread

build/words: main.cc words.cc words.h | build
	$(CXX) $(CXXFLAGS) -o $@ main.cc words.cc

build:
	mkdir -p $@
