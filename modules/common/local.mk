# What several modules use. libclumen hides it, so the command links its own copy.
noinst_LTLIBRARIES += modules/common/libcommon.la
modules_common_libcommon_la_SOURCES = \
	modules/common/json_field.cpp modules/common/json_field.h \
	modules/common/least_squares.cpp modules/common/least_squares.h
