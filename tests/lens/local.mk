tests_clumen_tests_SOURCES += \
	tests/lens/lenses.h \
	tests/lens/model_test.cpp \
	tests/lens/rig_test.cpp
