# What has been promised to users. CONTRIBUTING.md says how each may change.
EXTRA_DIST += \
	tests/released/abi \
	tests/released/abi.sh \
	tests/released/autotune_1.json \
	tests/released/programs_1.bin \
	tests/released/rig_1.json \
	tests/released/surface.txt \
	tests/released/surface_test.sh \
	tests/released/tuning_1.json

if ABI_INFO
# Those that define exported symbols. All the rest would take a quarter longer to compile with it.
$(xcore_libcore_la_OBJECTS) $(filter %analysis.lo %analyze.lo %registry.lo,$(modules_libhandlers_la_OBJECTS)) \
	$(modules_va_libdmabuf_la_OBJECTS) $(modules_va_libsurfaces_la_OBJECTS) \
	$(libclumen_opencv_la_OBJECTS): override CXXFLAGS += -g
endif

TESTS += tests/released/surface_test.sh

if HAVE_GTEST
tests_clumen_tests_SOURCES += tests/released/formats_test.cpp
endif
