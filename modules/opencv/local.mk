# A library of its own, so that libclumen never needs OpenCV.
if HAVE_OPENCV
opencv_cppflags = $(subst -I,-isystem ,$(OPENCV_CFLAGS))

pkginclude_HEADERS += modules/opencv/opencv.h
pkgconfig_DATA += pkgconfig/clumen-opencv.pc

lib_LTLIBRARIES += libclumen-opencv.la
libclumen_opencv_la_CPPFLAGS = $(AM_CPPFLAGS) $(opencv_cppflags)
libclumen_opencv_la_LDFLAGS = $(library_flags)
libclumen_opencv_la_LIBADD = libclumen.la xcore/libtext.la $(OPENCV_CORE_LIBS) $(OPENCL_LIBS)
libclumen_opencv_la_SOURCES = \
	modules/opencv/mat.cpp \
	modules/opencv/shape.cpp \
	modules/opencv/shape.h \
	modules/opencv/umat.cpp
endif

# For the command alone. Without OpenCV it only says so.
noinst_LTLIBRARIES += modules/opencv/libcheckerboard.la
modules_opencv_libcheckerboard_la_SOURCES = modules/opencv/checkerboard.cpp modules/opencv/checkerboard.h
modules_opencv_libcheckerboard_la_CPPFLAGS = $(AM_CPPFLAGS) $(opencv_cppflags)
if HAVE_OPENCV
modules_opencv_libcheckerboard_la_LIBADD = $(OPENCV_CALIB_LIBS)
endif
