# Readers and writers. The command links them; libclumen does not.
noinst_LTLIBRARIES += modules/io/libio.la
modules_io_libio_la_LIBADD = modules/io/libsimulated.la
modules_io_libio_la_SOURCES = \
	modules/io/clip.cpp \
	modules/io/clip.h \
	modules/io/format_choice.cpp \
	modules/io/format_choice.h \
	modules/io/headerless.cpp \
	modules/io/headerless.h \
	modules/io/input_file.cpp \
	modules/io/input_file.h \
	modules/io/likely_layouts.cpp \
	modules/io/open_reader.cpp \
	modules/io/open_writer.cpp \
	modules/io/output_file.cpp \
	modules/io/output_file.h \
	modules/io/path.cpp \
	modules/io/path.h \
	modules/io/radiance.cpp \
	modules/io/radiance.h \
	modules/io/sequence.cpp \
	modules/io/sequence.h \
	modules/io/uncompressed.cpp \
	modules/io/uncompressed.h \
	modules/io/writer.h \
	modules/io/y4m.cpp \
	modules/io/y4m.h \
	modules/io/y4m_header.cpp \
	modules/io/y4m_header.h

# Apart, so that the GStreamer plug-in can link it without the adapters.
noinst_LTLIBRARIES += modules/io/libsimulated.la
modules_io_libsimulated_la_SOURCES = \
	modules/io/reader.cpp \
	modules/io/reader.h \
	modules/io/sensor_model.cpp \
	modules/io/sensor_model.h \
	modules/io/simulated_sensor.cpp \
	modules/io/simulated_sensor.h \
	modules/io/test_scene.cpp \
	modules/io/test_scene.h

if HAVE_FFMPEG
noinst_LTLIBRARIES += modules/io/libffmpeg.la
modules_io_libio_la_LIBADD += modules/io/libffmpeg.la
modules_io_libffmpeg_la_CPPFLAGS = $(AM_CPPFLAGS) $(FFMPEG_CFLAGS)
modules_io_libffmpeg_la_LIBADD = $(FFMPEG_LIBS)
modules_io_libffmpeg_la_SOURCES = \
	modules/io/ffmpeg/audio_copy.cpp \
	modules/io/ffmpeg/audio_copy.h \
	modules/io/ffmpeg/av.cpp \
	modules/io/ffmpeg/av.h \
	modules/io/ffmpeg/codec_lists.h \
	modules/io/ffmpeg/decoder.cpp \
	modules/io/ffmpeg/decoder.h \
	modules/io/ffmpeg/demuxer.cpp \
	modules/io/ffmpeg/demuxer.h \
	modules/io/ffmpeg/encoder.cpp \
	modules/io/ffmpeg/encoder.h \
	modules/io/ffmpeg/encoder_options.cpp \
	modules/io/ffmpeg/encoder_options.h \
	modules/io/ffmpeg/ffmpeg.h \
	modules/io/ffmpeg/file_bridge.cpp \
	modules/io/ffmpeg/file_bridge.h \
	modules/io/ffmpeg/jpeg_decoder.cpp \
	modules/io/ffmpeg/media_reader.cpp \
	modules/io/ffmpeg/muxer.cpp \
	modules/io/ffmpeg/muxer.h \
	modules/io/ffmpeg/picture_writer.cpp \
	modules/io/ffmpeg/pixel_copy.cpp \
	modules/io/ffmpeg/pixel_formats.cpp \
	modules/io/ffmpeg/pixels.h \
	modules/io/ffmpeg/tags.cpp \
	modules/io/ffmpeg/tags.h \
	modules/io/ffmpeg/video_writer.cpp
endif

if HAVE_LIBRAW
noinst_LTLIBRARIES += modules/io/libcamerafile.la
modules_io_libio_la_LIBADD += modules/io/libcamerafile.la
modules_io_libcamerafile_la_CPPFLAGS = $(AM_CPPFLAGS) $(LIBRAW_CFLAGS)
modules_io_libcamerafile_la_LIBADD = $(LIBRAW_LIBS)
modules_io_libcamerafile_la_SOURCES = \
	modules/io/libraw/camera_file.cpp \
	modules/io/libraw/camera_file.h
endif
