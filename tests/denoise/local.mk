tests_clumen_tests_SOURCES += \
	tests/denoise/level_test.cpp \
	tests/denoise/scenes.h \
	tests/denoise/spatial_test.cpp \
	tests/denoise/temporal_test.cpp
