# Tuning files are hidden in libclumen, so the command links its own copy.
noinst_LTLIBRARIES += modules/tuning/libtuning.la
modules_tuning_libtuning_la_SOURCES = \
	modules/tuning/dialects.h \
	modules/tuning/own_reader.cpp \
	modules/tuning/own_writer.cpp \
	modules/tuning/piecewise_linear.h \
	modules/tuning/raspberry_pi.cpp \
	modules/tuning/shading.cpp \
	modules/tuning/shading.h \
	modules/tuning/tuning_file.cpp \
	modules/tuning/tuning_file.h
