# Text helpers are hidden, so whatever uses them outside libclumen links this too.
noinst_LTLIBRARIES += xcore/libtext.la
xcore_libtext_la_SOURCES = xcore/base/text.cpp xcore/base/text.h

# All of libclumen, in a form that lets the tests reach what it hides.
noinst_LTLIBRARIES += xcore/libcore.la
xcore_libcore_la_LIBADD = xcore/libtext.la $(OPENCL_LIBS)
xcore_libcore_la_SOURCES = \
	xcore/base/log.cpp \
	xcore/image/colorimetry.cpp \
	xcore/image/frame_format.cpp \
	xcore/image/pixel_format.cpp \
	xcore/image/frame.cpp \
	xcore/image/frame_pool.cpp \
	xcore/image/memory.cpp \
	xcore/cl/binary_container.cpp \
	xcore/cl/command_queue.cpp \
	xcore/cl/context.cpp \
	xcore/cl/device.cpp \
	xcore/cl/device_choice.cpp \
	xcore/cl/handle.cpp \
	xcore/cl/kernel.cpp \
	xcore/cl/program.cpp \
	xcore/cl/program_cache.cpp

lib_LTLIBRARIES += libclumen.la
libclumen_la_SOURCES =
# Names a C++ file so that libtool links as C++.
nodist_EXTRA_libclumen_la_SOURCES = none.cpp
libclumen_la_LIBADD = xcore/libcore.la
libclumen_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -no-undefined
