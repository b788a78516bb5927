tests_clumen_tests_SOURCES += \
	tests/lens/dewarp_test.cpp \
	tests/lens/foreign_test.cpp \
	tests/lens/lenses.h \
	tests/lens/model_test.cpp \
	tests/lens/places.h \
	tests/lens/rig_test.cpp \
	tests/lens/surround_test.cpp \
	tests/lens/warp_remap_test.cpp

# These have OpenCV as their reference, and run the command on real pictures.
if HAVE_OPENCV
if HAVE_FFMPEG
if HAVE_YAML
if HAVE_XML
check_PROGRAMS += tests/lens/clumen-lens-tests
TESTS += tests/lens/clumen-lens-tests
tests_lens_clumen_lens_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS) $(opencv_cppflags)
tests_lens_clumen_lens_tests_LDADD = $(test_support) tools/libcommand.la xcore/libcore.la \
	$(OPENCV_CALIB_LIBS) $(GTEST_LIBS)
EXTRA_tests_lens_clumen_lens_tests_DEPENDENCIES = tools/clumen$(EXEEXT)
tests_lens_clumen_lens_tests_SOURCES = \
	tests/lens/calibrate_test.cpp \
	tests/lens/opencv_test.cpp

$(tests_lens_clumen_lens_tests_OBJECTS): override CXXFLAGS += -O0
endif
endif
endif
endif
