tests_clumen_tests_SOURCES += tests/tuning/file_test.cpp
EXTRA_DIST += tests/tuning/version_1.json
