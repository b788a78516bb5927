EXTRA_DIST += tests/camera/vivid/boot.sh tests/camera/vivid/init.sh

if HAVE_V4L2
if HAVE_GTEST
# The stand-in for the kernel. The tests link it, and preload it into what they run.
check_LTLIBRARIES += tests/camera/libfake.la tests/camera/fake-camera.la
tests_camera_libfake_la_SOURCES = \
	tests/camera/fake/formats.cpp \
	tests/camera/fake/machine.cpp tests/camera/fake/machine.h \
	tests/camera/fake/media.cpp \
	tests/camera/fake/system_calls.cpp \
	tests/camera/fake/video.cpp
tests_camera_fake_camera_la_SOURCES =
nodist_EXTRA_tests_camera_fake_camera_la_SOURCES = none.cpp
tests_camera_fake_camera_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath /nowhere
tests_camera_fake_camera_la_LIBADD = tests/camera/libfake.la
# It is preloaded into shells too, which have no sanitizer's runtime.
$(tests_camera_libfake_la_OBJECTS): override CXXFLAGS += -fno-sanitize=all

camera_test_libraries = $(test_support) tools/libcommand.la xcore/libcore.la $(GTEST_LIBS)

check_PROGRAMS += tests/camera/own-camera
tests_camera_own_camera_SOURCES = examples/own_camera.cpp
tests_camera_own_camera_LDADD = libclumen.la $(OPENCL_LIBS)

check_PROGRAMS += tests/camera/clumen-camera-tests
TESTS += tests/camera/clumen-camera-tests
tests_camera_clumen_camera_tests_CPPFLAGS = $(tests_cli_clumen_cli_tests_CPPFLAGS)
tests_camera_clumen_camera_tests_LDADD = tests/camera/libfake.la $(camera_test_libraries)
EXTRA_tests_camera_clumen_camera_tests_DEPENDENCIES = \
	tests/camera/fake-camera.la tests/camera/own-camera$(EXEEXT) tools/clumen$(EXEEXT)
tests_camera_clumen_camera_tests_SOURCES = \
	tests/camera/capture_test.cpp \
	tests/camera/command_test.cpp \
	tests/camera/controls_test.cpp \
	tests/camera/loop_test.cpp \
	tests/camera/rig.cpp tests/camera/rig.h
if HAVE_GSTREAMER
tests_camera_clumen_camera_tests_SOURCES += tests/camera/source_test.cpp
tests_camera_clumen_camera_tests_LDADD += $(GSTREAMER_LIBS)
EXTRA_tests_camera_clumen_camera_tests_DEPENDENCIES += plugins/gstreamer/libgstclumen.la
tests_camera_clumen_camera_tests_CPPFLAGS += $(gstreamer_cppflags)
endif

# `make check` only builds this one. `make check-vivid` runs it against the kernel's own driver, under qemu.
check_PROGRAMS += tests/camera/clumen-vivid-tests
tests_camera_clumen_vivid_tests_CPPFLAGS = $(tests_cli_clumen_cli_tests_CPPFLAGS)
tests_camera_clumen_vivid_tests_LDADD = $(camera_test_libraries)
tests_camera_clumen_vivid_tests_SOURCES = tests/camera/vivid/vivid_test.cpp

check-vivid: tests/camera/clumen-vivid-tests$(EXEEXT) tools/clumen$(EXEEXT)
	$(srcdir)/tests/camera/vivid/boot.sh tests/camera/guest tests/camera/clumen-vivid-tests$(EXEEXT)

$(tests_camera_clumen_camera_tests_OBJECTS) $(tests_camera_clumen_vivid_tests_OBJECTS): override CXXFLAGS += -O0
endif
endif

clean-local: clean-camera-tests
.PHONY: check-vivid clean-camera-tests
clean-camera-tests:
	rm -rf tests/camera/guest tests/camera/registry.bin
