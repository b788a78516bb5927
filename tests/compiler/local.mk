tests_clumen_tests_SOURCES += \
	tests/compiler/borders_test.cpp \
	tests/compiler/custom.cpp tests/compiler/custom.h \
	tests/compiler/folding_test.cpp \
	tests/compiler/inputs_test.cpp \
	tests/compiler/lifecycle_test.cpp \
	tests/compiler/mesh_test.cpp \
	tests/compiler/planner_test.cpp \
	tests/compiler/pyramid_test.cpp \
	tests/compiler/small_planes_test.cpp \
	tests/compiler/stores_test.cpp \
	tests/compiler/survey_test.cpp \
	tests/compiler/time_test.cpp
