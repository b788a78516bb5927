installed_test = tests/embedding/installed_test.sh
installed_test_log = $(installed_test).log

# These link the shared library, as an embedder does, and as a plug-in needs its host to.
if HAVE_GTEST
check_PROGRAMS += tests/embedding/clumen-embedding-tests
TESTS += tests/embedding/clumen-embedding-tests
tests_embedding_clumen_embedding_tests_CPPFLAGS = $(AM_CPPFLAGS) $(GTEST_CFLAGS)
tests_embedding_clumen_embedding_tests_LDFLAGS = $(AM_LDFLAGS) -no-install
tests_embedding_clumen_embedding_tests_LDADD = \
	$(test_support) libclumen.la xcore/libtext.la $(GTEST_LIBS) $(OPENCL_LIBS)
EXTRA_tests_embedding_clumen_embedding_tests_DEPENDENCIES = tests/embedding/probe.la
tests_embedding_clumen_embedding_tests_SOURCES = \
	tests/embedding/c_api_test.cpp \
	tests/embedding/foreign_context_test.cpp \
	tests/embedding/plugin_test.cpp \
	tests/embedding/support.h

if HAVE_OPENCV
tests_embedding_clumen_embedding_tests_SOURCES += tests/embedding/opencv_test.cpp
tests_embedding_clumen_embedding_tests_LDADD += libclumen-opencv.la $(OPENCV_CORE_LIBS)
tests_embedding_clumen_embedding_tests_CPPFLAGS += $(opencv_cppflags)
endif

$(tests_embedding_clumen_embedding_tests_OBJECTS): override CXXFLAGS += -O0

# Without -rpath, libtool would make an archive.
check_LTLIBRARIES += tests/embedding/probe.la
tests_embedding_probe_la_SOURCES = tests/embedding/probe_plugin.cpp
tests_embedding_probe_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -rpath $(abs_builddir)
tests_embedding_probe_la_LIBADD = libclumen.la
endif

TESTS += $(installed_test)
EXTRA_DIST += $(installed_test) tests/embedding/use_installed.sh tests/manual
# Installing links the libraries again, and for a moment the build tree has none. The core tests need none.
$(installed_test_log): | $(filter-out $(installed_test_log) tests/in_shards.sh.log,$(TEST_LOGS))
AM_TESTS_ENVIRONMENT = export MAKE='$(MAKE)' CC='$(CC)' CXX='$(CXX)' PKG_CONFIG='$(PKG_CONFIG)' \
	bindir='$(bindir)' libdir='$(libdir)';
