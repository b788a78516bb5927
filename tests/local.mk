# Double-precision references. The benchmark checks its pictures with them too.
noinst_LTLIBRARIES += tests/libreference.la
tests_libreference_la_SOURCES = \
	tests/reference/color.cpp tests/reference/color.h \
	tests/reference/curves.cpp tests/reference/curves.h \
	tests/reference/denoise.cpp tests/reference/denoise.h \
	tests/reference/directional.cpp tests/reference/directional.h \
	tests/reference/enhance.cpp tests/reference/enhance.h \
	tests/reference/frames.cpp tests/reference/frames.h \
	tests/reference/geometry.cpp tests/reference/geometry.h \
	tests/reference/image.h \
	tests/reference/isp.cpp tests/reference/isp.h \
	tests/reference/layout.cpp tests/reference/layout.h \
	tests/reference/matrix.h \
	tests/reference/sensor.cpp tests/reference/sensor.h \
	tests/reference/sphere.cpp tests/reference/sphere.h

EXTRA_DIST += tests/in_shards.sh

if HAVE_GTEST
# What the test programs share. Each takes only the objects that it needs, main() among them.
check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS)
tests_libsupport_la_SOURCES = \
	tests/cli/sandbox.cpp tests/cli/sandbox.h \
	tests/layer/fixture.cpp tests/layer/fixture.h \
	tests/layer/strikes.cpp tests/layer/strikes.h \
	tests/programs/messages.cpp tests/programs/messages.h \
	tests/support/fixtures.cpp tests/support/fixtures.h \
	tests/support/folders.h \
	tests/support/frames.cpp tests/support/frames.h \
	tests/support/main.cpp \
	tests/support/run.cpp tests/support/run.h \
	tests/support/shell.cpp tests/support/shell.h
$(tests_libsupport_la_OBJECTS): override CXXFLAGS += -O1
test_support = tests/libsupport.la tests/libreference.la

check_PROGRAMS += tests/clumen-tests
TESTS += tests/in_shards.sh
tests_clumen_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS)
# See tests/support/cl_calls.h.
tests_clumen_tests_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=clCreateBuffer -Wl,--wrap=clFinish -Wl,--wrap=clBuildProgram
tests_clumen_tests_LDADD = $(test_support) xcore/libcore.la $(GTEST_LIBS) -lrapidcheck
tests_clumen_tests_SOURCES = \
	tests/control/delayed_controls_test.cpp \
	tests/formats/color_test.cpp \
	tests/formats/layout_test.cpp \
	tests/handlers/black_level_test.cpp \
	tests/handlers/color_matrix_test.cpp \
	tests/handlers/crop_flip_rotate_test.cpp \
	tests/handlers/demosaic_test.cpp \
	tests/handlers/enhance_test.cpp \
	tests/handlers/gamma_test.cpp \
	tests/handlers/isp_test.cpp \
	tests/handlers/lut3d_test.cpp \
	tests/handlers/scale_test.cpp \
	tests/handlers/viewing.h \
	tests/handlers/white_balance_test.cpp \
	tests/image/frame_test.cpp \
	tests/image/pixel_format_test.cpp \
	tests/pipeline/change_test.cpp \
	tests/pipeline/fusion_test.cpp \
	tests/pipeline/locale_test.cpp \
	tests/pipeline/memory_test.cpp \
	tests/pipeline/parser_test.cpp \
	tests/pipeline/property_test.cpp \
	tests/pipeline/stream.h \
	tests/pipeline/stream_test.cpp \
	tests/runtime/adder.h \
	tests/runtime/cache_test.cpp \
	tests/runtime/device_test.cpp \
	tests/runtime/program_test.cpp \
	tests/runtime/queue_test.cpp \
	tests/runtime/ref_test.cpp \
	tests/runtime/text_test.cpp \
	tests/support/cl_calls.cpp tests/support/cl_calls.h

# Optimising GoogleTest's macros only slows the build; the references stay optimised.
$(tests_clumen_tests_OBJECTS): override CXXFLAGS += -O0

include tests/denoise/local.mk
include tests/isp/local.mk
include tests/layer/local.mk
include tests/lens/local.mk
include tests/programs/local.mk
include tests/compiler/local.mk
include tests/tone/local.mk
include tests/stabilize/local.mk
include tests/stitch/local.mk
include tests/tuning/local.mk
include tests/user/local.mk
endif

clean-local: clean-kernel-cache
.PHONY: clean-kernel-cache
clean-kernel-cache:
	rm -rf tests/kernel-cache
