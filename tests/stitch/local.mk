tests_clumen_tests_SOURCES += \
	tests/stitch/blend_test.cpp \
	tests/stitch/rigs.h \
	tests/stitch/stitch_test.cpp \
	tests/stitch/stitcher_test.cpp
