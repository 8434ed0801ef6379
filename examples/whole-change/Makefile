.PHONY: measure
measure:
	rm -rf build && mkdir build
	$(CC) -Os -Wall -c price.c -o build/price.o 2> build/warnings.txt
	$(CC) --coverage price.c price_test.c -o build/test && build/test
	lcov --quiet --capture --directory build --exclude '*_test.c' --output-file build/lcov.info
