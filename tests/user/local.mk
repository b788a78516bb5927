tests_clumen_tests_SOURCES += \
	tests/user/autotune_test.cpp \
	tests/user/examples_test.cpp \
	tests/user/stage_test.cpp \
	tests/user/user_file.h \
	tests/user/watch_test.cpp
