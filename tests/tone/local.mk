tests_clumen_tests_SOURCES += \
	tests/tone/defog_test.cpp \
	tests/tone/hdr_test.cpp \
	tests/tone/local_test.cpp \
	tests/tone/scenes.h
