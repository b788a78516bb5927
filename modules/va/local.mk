# Two libraries, so that dma-bufs never need libva. Each links its own hidden copy of what they share. The
# command links the same parts statically.
noinst_LTLIBRARIES += modules/va/liblending.la modules/va/libdmabuf.la
modules_va_liblending_la_SOURCES = \
	modules/va/descriptor.h \
	modules/va/dma_object.cpp modules/va/dma_object.h \
	modules/va/dma_routes.cpp modules/va/dma_routes.h \
	modules/va/extensions.cpp modules/va/extensions.h \
	modules/va/host_planes.cpp modules/va/host_planes.h \
	modules/va/import.cpp modules/va/import.h \
	modules/va/lease.cpp modules/va/lease.h \
	modules/va/lender.cpp modules/va/lender.h \
	modules/va/recycler.h \
	modules/va/sharing.cpp modules/va/sharing.h
modules_va_libdmabuf_la_SOURCES = modules/va/importer.cpp modules/va/route.cpp
interop_parts = modules/va/libdmabuf.la modules/va/liblending.la

pkginclude_HEADERS += modules/va/dmabuf.h
pkgconfig_DATA += pkgconfig/clumen-dmabuf.pc

lib_LTLIBRARIES += libclumen-dmabuf.la
libclumen_dmabuf_la_SOURCES =
nodist_EXTRA_libclumen_dmabuf_la_SOURCES = none.cpp
libclumen_dmabuf_la_LDFLAGS = $(library_flags)
libclumen_dmabuf_la_LIBADD = \
	modules/va/libdmabuf.la modules/va/liblending.la libclumen.la xcore/libtext.la $(OPENCL_LIBS)

if HAVE_VA
noinst_LTLIBRARIES += modules/va/libsurfaces.la
modules_va_libsurfaces_la_CPPFLAGS = $(AM_CPPFLAGS) $(VA_CFLAGS)
modules_va_libsurfaces_la_SOURCES = \
	modules/va/surface.cpp modules/va/surface.h \
	modules/va/va_context.cpp \
	modules/va/va_format.cpp modules/va/va_format.h \
	modules/va/va_image.cpp modules/va/va_image.h \
	modules/va/va_importer.cpp
interop_parts += modules/va/libsurfaces.la $(VA_LIBS)

pkginclude_HEADERS += modules/va/va.h
pkgconfig_DATA += pkgconfig/clumen-va.pc

lib_LTLIBRARIES += libclumen-va.la
libclumen_va_la_SOURCES =
nodist_EXTRA_libclumen_va_la_SOURCES = none.cpp
libclumen_va_la_LDFLAGS = $(library_flags)
libclumen_va_la_LIBADD = modules/va/libsurfaces.la modules/va/liblending.la libclumen-dmabuf.la libclumen.la \
	xcore/libtext.la $(VA_LIBS) $(OPENCL_LIBS)
endif
