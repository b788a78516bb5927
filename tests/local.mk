# Double-precision references. The benchmark checks its pictures with them too.
noinst_LTLIBRARIES += tests/libreference.la
tests_libreference_la_SOURCES = \
	tests/reference/color.cpp tests/reference/color.h \
	tests/reference/curves.cpp tests/reference/curves.h \
	tests/reference/enhance.cpp tests/reference/enhance.h \
	tests/reference/frames.cpp tests/reference/frames.h \
	tests/reference/geometry.cpp tests/reference/geometry.h \
	tests/reference/image.h \
	tests/reference/layout.cpp tests/reference/layout.h \
	tests/reference/matrix.h \
	tests/reference/sensor.cpp tests/reference/sensor.h

if HAVE_GTEST
check_PROGRAMS += tests/clumen-tests
TESTS += tests/clumen-tests
tests_clumen_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS)
tests_clumen_tests_LDADD = tests/libreference.la xcore/libcore.la $(GTEST_LIBS) -lrapidcheck
tests_clumen_tests_SOURCES = \
	tests/support/fixtures.cpp tests/support/fixtures.h \
	tests/support/frames.cpp tests/support/frames.h \
	tests/support/main.cpp \
	tests/support/run.cpp tests/support/run.h

# Optimising GoogleTest's macros only slows the build; the references stay optimised.
$(tests_clumen_tests_OBJECTS): override CXXFLAGS += -O0

include tests/compiler/local.mk
endif

clean-local: clean-kernel-cache
.PHONY: clean-kernel-cache
clean-kernel-cache:
	rm -rf tests/kernel-cache
