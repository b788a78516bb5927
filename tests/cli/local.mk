if HAVE_GTEST
check_PROGRAMS += tests/cli/clumen-cli-tests
TESTS += tests/cli/clumen-cli-tests
tests_cli_clumen_cli_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS) $(FFMPEG_CFLAGS)
tests_cli_clumen_cli_tests_LDADD = $(test_support) tools/libcommand.la xcore/libcore.la $(GTEST_LIBS)
EXTRA_tests_cli_clumen_cli_tests_DEPENDENCIES = tools/clumen$(EXEEXT) tests/layer/test-layer.la tests/cli/time-shift.la
tests_cli_clumen_cli_tests_SOURCES = \
	tests/calibration/camera.h \
	tests/calibration/command_test.cpp \
	tests/calibration/maths_test.cpp \
	tests/cli/bad_input_test.cpp \
	tests/cli/compare_test.cpp \
	tests/cli/compile_test.cpp \
	tests/cli/faults_test.cpp \
	tests/cli/files_test.cpp \
	tests/cli/headerless_test.cpp \
	tests/cli/inputs_test.cpp \
	tests/cli/limits_test.cpp \
	tests/cli/names_test.cpp \
	tests/cli/parts_test.cpp \
	tests/cli/radiance_test.cpp \
	tests/cli/real_data_test.cpp \
	tests/cli/run_test.cpp \
	tests/cli/simulated_sensor_test.cpp \
	tests/cli/stream_test.cpp \
	tests/cli/usage_test.cpp \
	tests/cli/y4m_test.cpp \
	tests/isp/quality_test.cpp \
	tests/stitch/command_test.cpp
if HAVE_FFMPEG
tests_cli_clumen_cli_tests_SOURCES += tests/cli/picture_test.cpp tests/cli/video_test.cpp
tests_cli_clumen_cli_tests_SOURCES += tests/tone/files_test.cpp
endif
if HAVE_LIBRAW
tests_cli_clumen_cli_tests_SOURCES += tests/cli/camera_file_test.cpp
endif

check_LTLIBRARIES += tests/cli/time-shift.la
tests_cli_time_shift_la_SOURCES = tests/cli/time_shift.cpp
tests_cli_time_shift_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath /nowhere
tests_cli_time_shift_la_LIBADD = libclumen.la

$(tests_cli_clumen_cli_tests_OBJECTS): override CXXFLAGS += -O0
endif
