tests_clumen_tests_SOURCES += \
	tests/stabilize/film.cpp \
	tests/stabilize/film.h \
	tests/stabilize/gyro_file_test.cpp \
	tests/stabilize/gyro_test.cpp \
	tests/stabilize/path_test.cpp \
	tests/stabilize/tracking_test.cpp
