if HAVE_GSTCHECK
if HAVE_GTEST
check_PROGRAMS += tests/gstreamer/clumen-gstreamer-tests
TESTS += tests/gstreamer/clumen-gstreamer-tests
tests_gstreamer_clumen_gstreamer_tests_CPPFLAGS = \
	$(AM_CPPFLAGS) $(GTEST_CFLAGS) $(gstreamer_cppflags)
tests_gstreamer_clumen_gstreamer_tests_LDFLAGS = $(AM_LDFLAGS) -no-install
tests_gstreamer_clumen_gstreamer_tests_LDADD = $(test_support) plugins/gstreamer/libcaps.la libclumen.la \
	xcore/libtext.la $(GTEST_LIBS) $(GSTCHECK_LIBS) $(GSTREAMER_LIBS) $(OPENCL_LIBS)
EXTRA_tests_gstreamer_clumen_gstreamer_tests_DEPENDENCIES = \
	plugins/gstreamer/libgstclumen.la tests/gstreamer/handlers.la tests/analysis/probe.la \
	$(va_stand_ins) tools/clumen$(EXEEXT)
tests_gstreamer_clumen_gstreamer_tests_SOURCES = \
	tests/gstreamer/aggregator_test.cpp \
	tests/gstreamer/caps_test.cpp \
	tests/gstreamer/dmabuf_test.cpp \
	tests/gstreamer/faults_test.cpp \
	tests/gstreamer/launch_test.cpp \
	tests/gstreamer/layout_test.cpp \
	tests/gstreamer/neighbours_test.cpp \
	tests/gstreamer/properties_test.cpp \
	tests/gstreamer/regions_test.cpp \
	tests/gstreamer/rig.cpp tests/gstreamer/rig.h \
	tests/gstreamer/stream_test.cpp

if HAVE_GSTVA
tests_gstreamer_clumen_gstreamer_tests_SOURCES += tests/gstreamer/va_test.cpp tests/va/display.cpp
tests_gstreamer_clumen_gstreamer_tests_LDADD += $(GSTVA_LIBS)
endif

$(tests_gstreamer_clumen_gstreamer_tests_OBJECTS): override CXXFLAGS += -O0

check_LTLIBRARIES += tests/gstreamer/handlers.la
tests_gstreamer_handlers_la_SOURCES = tests/gstreamer/handlers.cpp
tests_gstreamer_handlers_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath /nowhere
tests_gstreamer_handlers_la_LIBADD = libclumen.la
endif
endif

clean-local: clean-gstreamer-caches
.PHONY: clean-gstreamer-caches
clean-gstreamer-caches:
	rm -rf tests/gstreamer/registry.bin
