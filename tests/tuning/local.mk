tests_clumen_tests_SOURCES += tests/tuning/file_test.cpp
