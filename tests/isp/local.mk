tests_clumen_tests_SOURCES += \
	tests/isp/bad_pixel_test.cpp \
	tests/isp/black_estimate_test.cpp \
	tests/isp/denoise_test.cpp \
	tests/isp/look_test.cpp \
	tests/isp/scenes.h \
	tests/isp/tuned_stages_test.cpp
