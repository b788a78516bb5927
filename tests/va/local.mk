# These link the installed libraries, and run over the OpenCL layer.
if HAVE_GTEST
check_PROGRAMS += tests/va/clumen-interop-tests
TESTS += tests/va/clumen-interop-tests
tests_va_clumen_interop_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS) $(VA_CFLAGS)
tests_va_clumen_interop_tests_LDFLAGS = $(AM_LDFLAGS) -no-install
tests_va_clumen_interop_tests_LDADD = \
	$(test_support) libclumen-dmabuf.la libclumen.la xcore/libtext.la $(GTEST_LIBS) $(OPENCL_LIBS)
EXTRA_tests_va_clumen_interop_tests_DEPENDENCIES = $(va_stand_ins) tools/clumen$(EXEEXT)
tests_va_clumen_interop_tests_SOURCES = \
	tests/va/dmabuf_test.cpp \
	tests/va/support.cpp tests/va/support.h

va_stand_ins = tests/layer/test-layer.la

if HAVE_VA
va_stand_ins += tests/va/clumen_test_drv_video.la
check_LTLIBRARIES += tests/va/clumen_test_drv_video.la
tests_va_clumen_test_drv_video_la_CPPFLAGS = $(AM_CPPFLAGS) $(VA_CFLAGS)
tests_va_clumen_test_drv_video_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath /nowhere
tests_va_clumen_test_drv_video_la_SOURCES = \
	tests/va/driver.cpp tests/va/driver.h \
	tests/va/driver_images.cpp \
	tests/va/driver_parts.h \
	tests/va/driver_surfaces.cpp
# It is preloaded into shells too, which have no sanitizer's runtime.
$(tests_va_clumen_test_drv_video_la_OBJECTS): override CXXFLAGS += -fno-sanitize=all

tests_va_clumen_interop_tests_LDADD += libclumen-va.la $(VA_LIBS)
tests_va_clumen_interop_tests_SOURCES += \
	tests/va/command_test.cpp \
	tests/va/display.cpp tests/va/display.h \
	tests/va/fallback_test.cpp \
	tests/va/stand_ins_test.cpp \
	tests/va/surface_fixture.h \
	tests/va/surface_test.cpp
endif

$(tests_va_clumen_interop_tests_OBJECTS): override CXXFLAGS += -O0
endif
