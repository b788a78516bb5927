if HAVE_GTEST
tests_clumen_tests_SOURCES += \
	tests/control/maths_test.cpp \
	tests/control/scenes.h \
	tests/control/still_test.cpp

# These need the simulated sensor, which only the command links.
tests_cli_clumen_cli_tests_SOURCES += \
	tests/control/camera.h \
	tests/control/loop_test.cpp \
	tests/control/vendor_test.cpp

control_test_modules = examples/control/simple.la tests/control/faulty.la
control_module_flags = -module -avoid-version -rpath $(abs_builddir)
check_LTLIBRARIES += $(control_test_modules)
EXTRA_tests_cli_clumen_cli_tests_DEPENDENCIES += $(control_test_modules)
examples_control_simple_la_SOURCES = examples/control/simple.c
examples_control_simple_la_LDFLAGS = $(control_module_flags)
tests_control_faulty_la_SOURCES = tests/control/faulty.c
tests_control_faulty_la_LDFLAGS = $(control_module_flags)
endif
