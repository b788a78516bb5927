if HAVE_GTEST
tests_clumen_tests_SOURCES += \
	tests/analysis/analyze_test.cpp \
	tests/analysis/overlay_test.cpp \
	tests/analysis/scene.h

tests_cli_clumen_cli_tests_SOURCES += tests/analysis/loaded_test.cpp
check_LTLIBRARIES += tests/analysis/probe.la
EXTRA_tests_cli_clumen_cli_tests_DEPENDENCIES += tests/analysis/probe.la tools/scene/clumen-scene$(EXEEXT)
if HAVE_OPENCV
EXTRA_tests_cli_clumen_cli_tests_DEPENDENCIES += plugins/analyzers/faces.la
endif
tests_analysis_probe_la_SOURCES = tests/analysis/probe.c
tests_analysis_probe_la_LDFLAGS = -module -avoid-version -rpath $(abs_builddir)
endif
