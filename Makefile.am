ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -I$(top_builddir)/include -I$(top_srcdir) $(OPENCL_CFLAGS)
AM_CXXFLAGS = -std=c++20 -pthread -fvisibility=hidden -fvisibility-inlines-hidden $(WARNINGS)
AM_LDFLAGS = -pthread

bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
check_LTLIBRARIES =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
TESTS =
CLEANFILES =
DISTCLEANFILES = include/clumen
# By their endings, since a build leaves objects in folders of the same names.
example_patterns = *.c *.cl *.cpp *.sh */*.c */*.cpp */*.txt
examples = $(patsubst $(srcdir)/%,%,$(wildcard $(example_patterns:%=$(srcdir)/examples/%)))
EXTRA_DIST = CONTRIBUTING.md LICENSE README.md autogen.sh debian docs $(examples:%=$(srcdir)/%) quickstart.sh \
	build-aux/count-tests.sh build-aux/install-packages.sh build-aux/unity.mk

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = pkgconfig/clumen.pc
cmakedir = $(libdir)/cmake/clumen
cmake_DATA = pkgconfig/clumen-config.cmake pkgconfig/clumen-config-version.cmake

# The pages link to each other and to the examples, so their folders are kept.
manual = README.md CONTRIBUTING.md LICENSE docs/*.md docs/pictures/*.jpg docs/pictures/*.svg $(examples) \
	cl_kernel/core/stage.cl
install-data-local:
	cd $(srcdir) && for file in $(manual); do \
		$(MKDIR_P) "$(DESTDIR)$(docdir)/$$(dirname $$file)" && $(INSTALL_DATA) $$file "$(DESTDIR)$(docdir)/$$file" || exit; \
	done
uninstall-local:
	cd $(srcdir) && for file in $(manual); do rm -f "$(DESTDIR)$(docdir)/$$file"; done

AM_DISTCHECK_CONFIGURE_FLAGS = --disable-unity --enable-werror

include modules/local.mk
include xcore/local.mk
include modules/calibration/local.mk
include modules/common/local.mk
include modules/io/local.mk
include modules/lens/local.mk
include modules/stitch/local.mk
include modules/tuning/local.mk
include modules/opencv/local.mk
include modules/va/local.mk
include modules/v4l2/local.mk
include plugins/analyzers/local.mk
include plugins/gstreamer/local.mk
include tools/local.mk
include tools/reference/local.mk
include tests/local.mk
include tests/cli/local.mk
include tests/analysis/local.mk
include tests/control/local.mk
include tests/embedding/local.mk
include tests/va/local.mk
include tests/camera/local.mk
include tests/gstreamer/local.mk
include tests/checkers/local.mk
include tests/fuzz/local.mk
include tests/released/local.mk
include bench/local.mk

if UNITY
read_before_the_rules := $(eval include $(top_srcdir)/build-aux/unity.mk)
endif
