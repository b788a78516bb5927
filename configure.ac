AC_PREREQ([2.69])
AC_INIT([clumen], [0.1.0])
AC_CONFIG_SRCDIR([xcore/clumen.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar no-define -Wall -Wno-portability])
AM_SILENT_RULES([yes])

: "${CXXFLAGS=-O2}"
AC_PROG_CC
AC_PROG_CXX
AC_LANG([C++])
AM_PROG_AR
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNINGS="-Wall -Wextra -Wshadow -Wnon-virtual-dtor -Wno-missing-field-initializers"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

AC_ARG_ENABLE([unity], [AS_HELP_STRING([--disable-unity], [compile each file by itself, not each folder as one])])
AM_CONDITIONAL([UNITY], [test "$enable_unity" != no])

AC_ARG_ENABLE([abi-info], [AS_HELP_STRING([--enable-abi-info], [give the public interface debugging information])])
AM_CONDITIONAL([ABI_INFO], [test "$enable_abi_info" = yes])

PKG_CHECK_MODULES([OPENCL], [OpenCL])
AC_SEARCH_LIBS([dlopen], [dl])

dnl CLUMEN_NEED_HEADER(HEADER, DEBIAN-PACKAGE): a helper library that is used header-only.
AC_DEFUN([CLUMEN_NEED_HEADER], [
  AC_MSG_CHECKING([for $1])
  AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#include <$1>]])], [AC_MSG_RESULT([yes])],
                    [AC_MSG_ERROR([$1 is missing; on Debian, install $2])])])
CLUMEN_NEED_HEADER([fmt/core.h], [libfmt-dev])
CLUMEN_NEED_HEADER([xxhash.h], [libxxhash-dev])
CLUMEN_NEED_HEADER([CLI/CLI.hpp], [libcli11-dev])
CLUMEN_NEED_HEADER([nlohmann/json.hpp], [nlohmann-json3-dev])

dnl CLUMEN_RESULT(NAME, PREFIX, PURPOSE): tells the code, the makefiles and the user what $with_NAME came to.
AC_DEFUN([CLUMEN_RESULT], [
  AS_IF([test "$with_$1" = yes], [AC_DEFINE([HAVE_$2], [1], [$3])])
  AM_CONDITIONAL([HAVE_$2], [test "$with_$1" = yes])
  SUMMARY="$SUMMARY
  $(printf '%-11s %-4s' $1 "$with_$1") $3"])

dnl CLUMEN_OPTION(NAME, PREFIX, PKG-CONFIG-MODULES, PURPOSE): --with-NAME, on where it is found.
AC_DEFUN([CLUMEN_OPTION], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--with-$1], [$4 @<:@default: if found@:>@])], [], [with_$1=check])
  AS_IF([test "$with_$1" != no],
        [PKG_CHECK_MODULES([$2], [$3], [with_$1=yes],
           [AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([--with-$1 needs $3])], [with_$1=no])])])
  CLUMEN_RESULT([$1], [$2], [$4])])
CLUMEN_OPTION([ffmpeg], [FFMPEG], [libavformat >= 59.27 libavcodec libavutil libswscale],
              [picture and video files])
CLUMEN_OPTION([libraw], [LIBRAW], [libraw_r >= 0.20], [DNG and other camera files])
CLUMEN_OPTION([yaml], [YAML], [yaml-0.1], [lens calibrations in YAML, from OpenCV and ROS])
CLUMEN_OPTION([xml], [XML], [tinyxml2], [lens calibrations in XML, from OpenCV])
CLUMEN_OPTION([png], [PNG], [libpng >= 1.6], [pictures of vehicles in surround views])
CLUMEN_OPTION([opencv], [OPENCV], [opencv4], [the OpenCV adapter, and OpenCV as a peer in the benchmark])
dnl pkg-config names every module of OpenCV, and the adapter needs one.
AS_IF([test "$with_opencv" = yes], [OPENCV_CORE_LIBS="$($PKG_CONFIG --libs-only-L opencv4) -lopencv_core"])
AC_SUBST([OPENCV_CORE_LIBS])
AC_SUBST([OPENCV_CALIB_LIBS], ['$(OPENCV_CORE_LIBS) -lopencv_imgproc -lopencv_calib3d'])
CLUMEN_OPTION([va], [VA], [libva >= 1.12 libva-drm], [VA surfaces, and tiled dma-bufs])
dnl V4L2 has no library, only the kernel's headers.
AC_ARG_WITH([v4l2], [AS_HELP_STRING([--with-v4l2], [cameras @<:@default: if found@:>@])], [], [with_v4l2=check])
AS_IF([test "$with_v4l2" != no],
      [AC_CHECK_DECL([V4L2_PIX_FMT_SRGGB14], [with_v4l2=yes],
         [AS_IF([test "$with_v4l2" = yes], [AC_MSG_ERROR([--with-v4l2 needs Linux 5.8's headers or later])], [with_v4l2=no])],
         [[#include <linux/videodev2.h>]])])
CLUMEN_RESULT([v4l2], [V4L2], [cameras through Video4Linux2])
CLUMEN_OPTION([gstreamer], [GSTREAMER], [gstreamer-video-1.0 >= 1.22 gstreamer-allocators-1.0], [the GStreamer elements])
AS_IF([test "$with_gstreamer$with_va" != yesyes],
      [AS_IF([test "$with_gstva" = yes], [AC_MSG_ERROR([--with-gstva needs --with-gstreamer and --with-va])])
       with_gstva=no])
CLUMEN_OPTION([gstva], [GSTVA], [gstreamer-va-1.0 >= 1.22 libva], [VA surfaces in the GStreamer elements])
AC_SUBST([gstplugindir], ['${libdir}/gstreamer-1.0'])
CLUMEN_OPTION([gtest], [GTEST], [gtest gmock], [the tests (they need RapidCheck too)])
have_gstcheck=no
AS_IF([test "$with_gstreamer" = yes],
      [PKG_CHECK_MODULES([GSTCHECK], [gstreamer-check-1.0 gstreamer-controller-1.0], [have_gstcheck=yes],
                         [AC_MSG_WARN([without gstreamer-check-1.0, the elements will not be tested or timed])])])
AM_CONDITIONAL([HAVE_GSTCHECK], [test "$have_gstcheck" = yes])

CLUMEN_OPTION([avfilter], [AVFILTER], [libavfilter libavutil], [FFmpeg filters as peers in the benchmark])
dnl libyuv has no pkg-config file.
AC_ARG_WITH([libyuv], [AS_HELP_STRING([--with-libyuv], [libyuv as a peer in the benchmark @<:@default: if found@:>@])])
AS_IF([test "$with_libyuv" != no], [AC_CHECK_HEADER([libyuv.h], [with_libyuv=yes], [with_libyuv=no])])
CLUMEN_RESULT([libyuv], [LIBYUV], [libyuv as a peer in the benchmark])

dnl Nor has Halide, and Debian puts its version in its names.
AC_ARG_WITH([halide], [AS_HELP_STRING([--with-halide], [Halide as a peer in the benchmark @<:@default: if found@:>@])])
AS_IF([test "$with_halide" != no], [
  AC_MSG_CHECKING([for Halide])
  with_halide=no
  for header in /usr/include/halide*/Halide.h; do
    test -f "$header" || continue
    folder=${header%/*}
    AC_SUBST([HALIDE_CFLAGS], ["-isystem $folder"])
    AC_SUBST([HALIDE_LIBS], ["-lHalide${folder#*/halide}"])
    with_halide=yes
  done
  AC_MSG_RESULT([$with_halide])])
CLUMEN_RESULT([halide], [HALIDE], [Halide as a peer in the benchmark])

AC_ARG_WITH([npp], [AS_HELP_STRING([--with-npp=CUDA_DIR], [NVIDIA NPP as a peer in the benchmark])],
            [], [with_npp=no])
AS_IF([test "$with_npp" = yes], [with_npp=/usr/local/cuda])
AS_IF([test "$with_npp" != no && test ! -f "$with_npp/include/npp.h"],
      [AC_MSG_ERROR([--with-npp: there is no $with_npp/include/npp.h])])
AC_SUBST([CUDA_DIR], [$with_npp])
AM_CONDITIONAL([HAVE_NPP], [test "$with_npp" != no])

dnl The tree includes xcore's headers as <clumen/...>, as an installed copy is included.
AC_CONFIG_COMMANDS([include/clumen],
                   [rm -f include/clumen && ln -s "$ac_abs_top_srcdir/xcore" include/clumen])
AC_CONFIG_FILES([Makefile pkgconfig/clumen.pc pkgconfig/clumen-opencv.pc])
AC_CONFIG_FILES([pkgconfig/clumen-dmabuf.pc pkgconfig/clumen-va.pc])
AC_CONFIG_FILES([pkgconfig/clumen-config.cmake pkgconfig/clumen-config-version.cmake])
AC_OUTPUT

AS_ECHO(["
clumen $VERSION, to be installed in $prefix
$SUMMARY
  $(printf '%-11s %-4s' npp "$with_npp") NVIDIA NPP as a peer in the benchmark
"])
