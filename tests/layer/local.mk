# A program of its own, because the loader reads OPENCL_LAYERS only once. -rpath makes libtool build a shared object.
check_LTLIBRARIES += tests/layer/test-layer.la
tests_layer_test_layer_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath /nowhere
tests_layer_test_layer_la_CPPFLAGS = $(AM_CPPFLAGS) $(VA_CFLAGS)
tests_layer_test_layer_la_SOURCES = \
	tests/layer/disguises.cpp \
	tests/layer/failures.cpp \
	tests/layer/hook.h \
	tests/layer/imports.cpp tests/layer/imports.h \
	tests/layer/layer.cpp tests/layer/layer.h \
	tests/layer/traffic.cpp
if HAVE_VA
tests_layer_test_layer_la_SOURCES += tests/layer/intel_sharing.cpp
endif

check_PROGRAMS += tests/layer/clumen-layer-tests
TESTS += tests/layer/clumen-layer-tests
tests_layer_clumen_layer_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS)
tests_layer_clumen_layer_tests_LDADD = $(test_support) xcore/libcore.la $(GTEST_LIBS) -ldl
EXTRA_tests_layer_clumen_layer_tests_DEPENDENCIES = tests/layer/test-layer.la
tests_layer_clumen_layer_tests_SOURCES = \
	tests/layer/driver_test.cpp \
	tests/layer/every_kernel_test.cpp \
	tests/layer/faults_test.cpp \
	tests/layer/lifetime_test.cpp \
	tests/layer/threads_test.cpp

$(tests_layer_clumen_layer_tests_OBJECTS): override CXXFLAGS += -O0
