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

TESTS += tests/released/surface_test.sh

if HAVE_GTEST
tests_clumen_tests_SOURCES += tests/released/formats_test.cpp
endif
