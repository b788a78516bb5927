# Lenses and rigs are hidden in libclumen, so the command links its own copy.
noinst_LTLIBRARIES += modules/lens/liblens.la
modules_lens_liblens_la_CPPFLAGS = $(AM_CPPFLAGS) $(YAML_CFLAGS) $(XML_CFLAGS)
modules_lens_liblens_la_LIBADD = $(YAML_LIBS) $(XML_LIBS)
modules_lens_liblens_la_SOURCES = \
	modules/lens/dialects.h \
	modules/lens/document.cpp \
	modules/lens/document.h \
	modules/lens/lens.cpp \
	modules/lens/lens.h \
	modules/lens/ocam_reader.cpp \
	modules/lens/opencv_reader.cpp \
	modules/lens/remap_table.cpp \
	modules/lens/remap_table.h \
	modules/lens/rig.cpp \
	modules/lens/rig.h \
	modules/lens/rig_file.cpp \
	modules/lens/rig_file.h \
	modules/lens/rig_reader.cpp \
	modules/lens/rig_writer.cpp \
	modules/lens/rotation.cpp \
	modules/lens/rotation.h \
	modules/lens/vector.h \
	modules/lens/xml.cpp \
	modules/lens/yaml.cpp
