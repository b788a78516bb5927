if HAVE_GSTREAMER
# GStreamer's macros are C, and warnings inside them are not ours to mend.
gstreamer_cppflags = $(subst -I,-isystem ,$(GSTREAMER_CFLAGS) $(GSTVA_CFLAGS) $(GSTCHECK_CFLAGS)) -DGST_USE_UNSTABLE_API

# Apart, for the tests to link.
noinst_LTLIBRARIES += plugins/gstreamer/libcaps.la
plugins_gstreamer_libcaps_la_CPPFLAGS = $(AM_CPPFLAGS) $(gstreamer_cppflags)
plugins_gstreamer_libcaps_la_SOURCES = \
	plugins/gstreamer/caps.cpp plugins/gstreamer/caps.h \
	plugins/gstreamer/colorimetry.cpp plugins/gstreamer/colorimetry.h \
	plugins/gstreamer/drm_caps.cpp plugins/gstreamer/drm_caps.h

gstplugin_LTLIBRARIES = plugins/gstreamer/libgstclumen.la
plugins_gstreamer_libgstclumen_la_CPPFLAGS = $(AM_CPPFLAGS) $(gstreamer_cppflags)
plugins_gstreamer_libgstclumen_la_LDFLAGS = $(AM_LDFLAGS) -module -avoid-version -no-undefined
plugins_gstreamer_libgstclumen_la_LIBADD = \
	plugins/gstreamer/libcaps.la libclumen-dmabuf.la libclumen.la xcore/libtext.la $(GSTREAMER_LIBS) $(OPENCL_LIBS)
# libclumen hides the first three, which need only what it exports.
plugins_gstreamer_libgstclumen_la_SOURCES = \
	xcore/image/host_memory.cpp \
	xcore/pipeline/parser.cpp \
	xcore/pipeline/regions.cpp \
	plugins/gstreamer/aggregator.cpp plugins/gstreamer/aggregator.h \
	plugins/gstreamer/allocator.cpp plugins/gstreamer/allocator.h \
	plugins/gstreamer/annotations.cpp plugins/gstreamer/annotations.h \
	plugins/gstreamer/boundary.cpp plugins/gstreamer/boundary.h \
	plugins/gstreamer/caps_query.cpp plugins/gstreamer/caps_query.h \
	plugins/gstreamer/child.cpp plugins/gstreamer/child.h \
	plugins/gstreamer/device.cpp plugins/gstreamer/device.h \
	plugins/gstreamer/element.cpp plugins/gstreamer/element.h \
	plugins/gstreamer/engine.cpp plugins/gstreamer/engine.h \
	plugins/gstreamer/filters.cpp plugins/gstreamer/filters.h \
	plugins/gstreamer/frames.cpp plugins/gstreamer/frames.h \
	plugins/gstreamer/handlers.cpp plugins/gstreamer/handlers.h \
	plugins/gstreamer/imports.cpp plugins/gstreamer/imports.h \
	plugins/gstreamer/link.cpp plugins/gstreamer/link.h \
	plugins/gstreamer/mapping.cpp plugins/gstreamer/mapping.h \
	plugins/gstreamer/meta.cpp plugins/gstreamer/meta.h \
	plugins/gstreamer/negotiation.cpp plugins/gstreamer/negotiation.h \
	plugins/gstreamer/outlet.cpp plugins/gstreamer/outlet.h \
	plugins/gstreamer/owned.h \
	plugins/gstreamer/pads.cpp plugins/gstreamer/pads.h \
	plugins/gstreamer/plugin.cpp \
	plugins/gstreamer/pools.cpp plugins/gstreamer/pools.h \
	plugins/gstreamer/properties.cpp plugins/gstreamer/properties.h \
	plugins/gstreamer/qos.cpp plugins/gstreamer/qos.h \
	plugins/gstreamer/recipe.cpp plugins/gstreamer/recipe.h \
	plugins/gstreamer/region_meta.cpp plugins/gstreamer/region_meta.h \
	plugins/gstreamer/request_pads.cpp plugins/gstreamer/request_pads.h \
	plugins/gstreamer/side_input.cpp plugins/gstreamer/side_input.h \
	plugins/gstreamer/status.h \
	plugins/gstreamer/stream.cpp plugins/gstreamer/stream.h \
	plugins/gstreamer/stream_inputs.cpp \
	plugins/gstreamer/stream_setup.cpp \
	plugins/gstreamer/va_memory.h

if HAVE_GSTVA
plugins_gstreamer_libgstclumen_la_SOURCES += plugins/gstreamer/va_memory.cpp
plugins_gstreamer_libgstclumen_la_LIBADD += libclumen-va.la $(GSTVA_LIBS)
else
plugins_gstreamer_libgstclumen_la_SOURCES += plugins/gstreamer/no_va_memory.cpp
endif

plugins_gstreamer_libgstclumen_la_SOURCES += plugins/gstreamer/source/source.h
if HAVE_V4L2
plugins_gstreamer_libgstclumen_la_LIBADD += modules/v4l2/libv4l2.la modules/io/libsimulated.la xcore/libcolormath.la
plugins_gstreamer_libgstclumen_la_SOURCES += \
	plugins/gstreamer/source/buffers.cpp plugins/gstreamer/source/buffers.h \
	plugins/gstreamer/source/feed.cpp plugins/gstreamer/source/feed.h \
	plugins/gstreamer/source/live_source.cpp plugins/gstreamer/source/live_source.h \
	plugins/gstreamer/source/modes.cpp plugins/gstreamer/source/modes.h \
	plugins/gstreamer/source/source.cpp
endif

# Installing links the plug-in again, against the installed libraries.
install_gstreamer_plugin = install-gstpluginLTLIBRARIES
$(install_gstreamer_plugin): install-libLTLIBRARIES
endif
