# All of the command but main(), so that the tests can link its parts.
noinst_LTLIBRARIES += tools/libcommand.la
tools_libcommand_la_LIBADD = modules/calibration/libcalibration.la modules/lens/liblens.la modules/tuning/libtuning.la \
	modules/io/libio.la modules/opencv/libcheckerboard.la xcore/libtext.la $(OPENCL_LIBS)
tools_libcommand_la_SOURCES = \
	tools/autotune.cpp \
	tools/bench.cpp \
	tools/boards.cpp \
	tools/boards.h \
	tools/cache.cpp \
	tools/calibrate.h \
	tools/calibrate_color.cpp \
	tools/calibrate_color_flags.cpp \
	tools/calibrate_lens.cpp \
	tools/calibrate_report.cpp \
	tools/calibrate_report.h \
	tools/calibrate_rig.cpp \
	tools/calibrate_rig.h \
	tools/calibrate_surround.cpp \
	tools/calibrate_stitch.cpp \
	tools/calibrate_stitch.h \
	tools/calibrate_stitch_flags.cpp \
	tools/calibrate_stitch_preview.cpp \
	tools/calibrate_stitch_report.cpp \
	tools/channel.h \
	tools/command_line.cpp \
	tools/commands.h \
	tools/compare.cpp \
	tools/compare.h \
	tools/compile.cpp \
	tools/compile_flags.cpp \
	tools/describe.h \
	tools/devices.cpp \
	tools/flags.cpp \
	tools/flags.h \
	tools/follower.cpp \
	tools/follower.h \
	tools/handlers.cpp \
	tools/input_flags.cpp \
	tools/input_flags.h \
	tools/inputs.cpp \
	tools/inputs.h \
	tools/job.cpp \
	tools/job.h \
	tools/job_flags.cpp \
	tools/negotiation.cpp \
	tools/negotiation.h \
	tools/observer.cpp \
	tools/observer.h \
	tools/outline.h \
	tools/part.cpp \
	tools/part.h \
	tools/plan.cpp \
	tools/print.cpp \
	tools/print.h \
	tools/progress.cpp \
	tools/progress.h \
	tools/run.cpp \
	tools/signals.cpp \
	tools/signals.h \
	tools/stream.cpp \
	tools/stream.h \
	tools/subcommands.h \
	tools/values.cpp \
	tools/values.h
tools_libcommand_la_LIBADD += modules/common/libcommon.la modules/stitch/libalignment.la xcore/libcolormath.la $(interop_parts)
if HAVE_VA
noinst_LTLIBRARIES += tools/libcheck.la
tools_libcheck_la_CPPFLAGS = $(AM_CPPFLAGS) $(VA_CFLAGS)
tools_libcheck_la_SOURCES = tools/check_interop.cpp
tools_libcommand_la_LIBADD += tools/libcheck.la
endif

bin_PROGRAMS += tools/clumen
tools_clumen_SOURCES = tools/main.cpp
tools_clumen_LDADD = tools/libcommand.la libclumen.la

# Draws the scene of the docs' pictures.
noinst_PROGRAMS += tools/scene/clumen-scene
tools_scene_clumen_scene_LDADD = xcore/libtext.la
tools_scene_clumen_scene_SOURCES = \
	tools/scene/main.cpp \
	tools/scene/paint.cpp \
	tools/scene/paint.h \
	tools/scene/solid.h \
	tools/scene/town.cpp \
	tools/scene/town.h
