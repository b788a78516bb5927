# What `clumen calibrate stitch` shares with the handler. libclumen hides it, so the command links its own copy.
noinst_LTLIBRARIES += modules/stitch/libalignment.la
modules_stitch_libalignment_la_SOURCES = \
	modules/stitch/alignment.cpp \
	modules/stitch/alignment.h \
	modules/stitch/cameras.cpp \
	modules/stitch/cameras.h \
	modules/stitch/image_circle.cpp \
	modules/stitch/image_circle.h \
	modules/stitch/patch_match.cpp \
	modules/stitch/patch_match.h \
	modules/stitch/seam.cpp \
	modules/stitch/seam.h \
	modules/stitch/strip.h \
	modules/stitch/strip_map.cpp \
	modules/stitch/strip_map.h
