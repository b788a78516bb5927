EXTRA_DIST += tests/fuzz/seeds

check_LTLIBRARIES += tests/fuzz/libtargets.la
tests_fuzz_libtargets_la_SOURCES = tests/fuzz/targets.cpp tests/fuzz/targets.h
fuzz_libraries = tests/fuzz/libtargets.la modules/io/libio.la $(interop_parts) xcore/libcore.la

# Only `make check-fuzz` builds it, with Clang.
EXTRA_PROGRAMS = tests/fuzz/clumen-fuzzer
tests_fuzz_clumen_fuzzer_SOURCES = tests/fuzz/libfuzzer.cpp
tests_fuzz_clumen_fuzzer_LDFLAGS = $(AM_LDFLAGS) -fsanitize=fuzzer
tests_fuzz_clumen_fuzzer_LDADD = $(fuzz_libraries)

if HAVE_GTEST
check_PROGRAMS += tests/fuzz/clumen-parser-tests
TESTS += tests/fuzz/clumen-parser-tests
tests_fuzz_clumen_parser_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS)
tests_fuzz_clumen_parser_tests_LDADD = $(test_support) $(fuzz_libraries) $(GTEST_LIBS)
tests_fuzz_clumen_parser_tests_SOURCES = tests/fuzz/mutation_test.cpp

$(tests_fuzz_clumen_parser_tests_OBJECTS): override CXXFLAGS += -O0
endif
