tests_clumen_tests_SOURCES += \
	tests/programs/export_test.cpp \
	tests/programs/kernel_test.cpp \
	tests/programs/options_test.cpp \
	tests/programs/source_test.cpp \
	tests/programs/trace_test.cpp
