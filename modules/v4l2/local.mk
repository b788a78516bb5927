if HAVE_V4L2
# Cameras, for the command and the GStreamer plug-in. It needs only the kernel's headers.
noinst_LTLIBRARIES += modules/v4l2/libv4l2.la
modules_v4l2_libv4l2_la_SOURCES = \
	modules/v4l2/buffers.cpp modules/v4l2/buffers.h \
	modules/v4l2/camera.cpp modules/v4l2/camera.h \
	modules/v4l2/control.cpp modules/v4l2/control.h \
	modules/v4l2/discovery.cpp modules/v4l2/discovery.h \
	modules/v4l2/encoding.cpp modules/v4l2/encoding.h \
	modules/v4l2/media_graph.cpp modules/v4l2/media_graph.h \
	modules/v4l2/mode.cpp modules/v4l2/mode.h \
	modules/v4l2/node.cpp modules/v4l2/node.h \
	modules/v4l2/options.cpp modules/v4l2/options.h \
	modules/v4l2/route_formats.cpp modules/v4l2/route_formats.h \
	modules/v4l2/sensor.cpp modules/v4l2/sensor.h \
	modules/v4l2/sensor_model.cpp modules/v4l2/sensor_model.h \
	modules/v4l2/steering.cpp modules/v4l2/steering.h \
	modules/v4l2/stream.cpp modules/v4l2/stream.h \
	modules/v4l2/video_node.cpp modules/v4l2/video_node.h

modules_io_libio_la_SOURCES += modules/v4l2/reader.cpp modules/v4l2/reader.h
modules_io_libio_la_LIBADD += modules/v4l2/libv4l2.la
endif
