# Each NAME.cpp here defines NAME_handler(), and so joins Registry::built_in().
handler_sources = \
	modules/analysis/analyze.cpp \
	modules/analysis/overlay.cpp \
	modules/color/adjust.cpp \
	modules/color/color_matrix.cpp \
	modules/color/gamma.cpp \
	modules/color/hue.cpp \
	modules/color/lut3d.cpp \
	modules/color/tone_curve.cpp \
	modules/enhance/blur.cpp \
	modules/enhance/chroma_denoise.cpp \
	modules/enhance/defog.cpp \
	modules/enhance/denoise.cpp \
	modules/enhance/sharpen.cpp \
	modules/enhance/temporal_denoise.cpp \
	modules/enhance/tonemap.cpp \
	modules/geometry/crop.cpp \
	modules/geometry/dewarp.cpp \
	modules/geometry/flip.cpp \
	modules/geometry/remap.cpp \
	modules/geometry/rotate.cpp \
	modules/geometry/scale.cpp \
	modules/geometry/stabilize.cpp \
	modules/geometry/warp.cpp \
	modules/isp/bad_pixel.cpp \
	modules/isp/black_level.cpp \
	modules/isp/demosaic.cpp \
	modules/isp/exposure.cpp \
	modules/isp/focus.cpp \
	modules/isp/isp.cpp \
	modules/isp/lens_shading.cpp \
	modules/isp/raw_denoise.cpp \
	modules/isp/white_balance.cpp \
	modules/surround/surround.cpp \
	modules/user/kernel.cpp

handler_helpers = \
	modules/analysis/canvas.cpp \
	modules/analysis/canvas.h \
	modules/analysis/loader.cpp \
	modules/analysis/loader.h \
	modules/analysis/neighbours.h \
	modules/analysis/subjects.cpp \
	modules/analysis/subjects.h \
	modules/analysis/tracker.cpp \
	modules/analysis/tracker.h \
	modules/analysis/worker.h \
	modules/calibration/least_squares.cpp \
	modules/color/cube.cpp \
	modules/color/cube.h \
	modules/color/spline.cpp \
	modules/color/spline.h \
	modules/control/auto_exposure.cpp \
	modules/control/auto_exposure.h \
	modules/control/auto_focus.cpp \
	modules/control/auto_focus.h \
	modules/control/auto_white_balance.cpp \
	modules/control/auto_white_balance.h \
	modules/control/delayed_controls.h \
	modules/control/exposure_split.cpp \
	modules/control/exposure_split.h \
	modules/control/histogram.cpp \
	modules/control/histogram.h \
	modules/control/illuminant.cpp \
	modules/control/illuminant.h \
	modules/control/metadata_keys.h \
	modules/control/metering.cpp \
	modules/control/metering.h \
	modules/control/noise_tracker.h \
	modules/control/piecewise_linear.h \
	modules/control/statistics.cpp \
	modules/control/statistics.h \
	modules/control/vendor_algorithm.cpp \
	modules/control/vendor_algorithm.h \
	modules/control/white_locus.cpp \
	modules/control/white_locus.h \
	modules/control/zone_shading.cpp \
	modules/control/zone_shading.h \
	modules/geometry/chosen_camera.h \
	modules/geometry/map_handler.h \
	modules/enhance/adaptation.cpp \
	modules/enhance/adaptation.h \
	modules/enhance/blur.h \
	modules/enhance/haze.cpp \
	modules/enhance/haze.h \
	modules/enhance/local_tone.cpp \
	modules/enhance/local_tone.h \
	modules/enhance/tone_compression.cpp \
	modules/enhance/tone_compression.h \
	modules/enhance/noise/block_levels.cpp \
	modules/enhance/noise/block_levels.h \
	modules/enhance/noise/channels.cpp \
	modules/enhance/noise/channels.h \
	modules/enhance/noise/cut.cpp \
	modules/enhance/noise/cut.h \
	modules/enhance/noise/history.cpp \
	modules/enhance/noise/history.h \
	modules/enhance/noise/kernels.cpp \
	modules/enhance/noise/kernels.h \
	modules/enhance/noise/level.cpp \
	modules/enhance/noise/level.h \
	modules/enhance/noise/motion.cpp \
	modules/enhance/noise/motion.h \
	modules/enhance/noise/shrinkage.cpp \
	modules/enhance/noise/shrinkage.h \
	modules/geometry/size_parameter.h \
	modules/geometry/view.cpp \
	modules/geometry/view.h \
	modules/isp/black_estimate.cpp \
	modules/isp/black_estimate.h \
	modules/isp/control_handler.cpp \
	modules/isp/control_handler.h \
	modules/isp/noise_estimate.cpp \
	modules/isp/noise_estimate.h \
	modules/isp/presets.cpp \
	modules/isp/presets.h \
	modules/isp/probe.cpp \
	modules/isp/probe.h \
	modules/isp/shading_view.h \
	modules/isp/upstream.h \
	modules/stabilize/camera_path.cpp \
	modules/stabilize/camera_path.h \
	modules/stabilize/corridor.cpp \
	modules/stabilize/corridor.h \
	modules/stabilize/gyro.cpp \
	modules/stabilize/gyro.h \
	modules/stabilize/gyro_file.cpp \
	modules/stabilize/gyro_file.h \
	modules/stabilize/gyro_log.cpp \
	modules/stabilize/gyro_log.h \
	modules/stabilize/gyro_sync.cpp \
	modules/stabilize/gyro_sync.h \
	modules/stabilize/motion.h \
	modules/stabilize/motion_fit.cpp \
	modules/stabilize/motion_fit.h \
	modules/stabilize/number_table.cpp \
	modules/stabilize/number_table.h \
	modules/stabilize/optics.cpp \
	modules/stabilize/optics.h \
	modules/stabilize/smoothing.cpp \
	modules/stabilize/smoothing.h \
	modules/stabilize/stabilizer.cpp \
	modules/stabilize/stabilizer.h \
	modules/stabilize/track.h \
	modules/stabilize/tracker.cpp \
	modules/stabilize/tracker.h \
	modules/lens/rig_inputs.cpp \
	modules/lens/rig_inputs.h \
	modules/surround/drawn_car.cpp \
	modules/surround/ground.cpp \
	modules/surround/ground.h \
	modules/surround/matching.cpp \
	modules/surround/matching.h \
	modules/surround/mesh.cpp \
	modules/surround/mesh.h \
	modules/surround/scene.cpp \
	modules/surround/scene.h \
	modules/surround/sprite.cpp \
	modules/surround/sprite.h \
	modules/tuning/tuned_handler.cpp \
	modules/tuning/tuned_handler.h \
	modules/tuning/tuning.h \
	modules/user/declaration.cpp \
	modules/user/declaration.h \
	modules/user/declaration_line.h \
	modules/user/entry_point.cpp \
	modules/user/entry_point.h \
	modules/user/glue.cpp \
	modules/user/glue.h \
	modules/user/loaded_kernel.cpp \
	modules/user/loaded_kernel.h \
	modules/user/symbols.cpp \
	modules/user/symbols.h \
	modules/user/user_pass.cpp \
	modules/user/user_pass.h

kernel_sources = \
	cl_kernel/analysis/analyze.cl \
	cl_kernel/analysis/overlay.cl \
	cl_kernel/color/adjust.cl \
	cl_kernel/color/hue.cl \
	cl_kernel/color/lut3d.cl \
	cl_kernel/color/spline.cl \
	cl_kernel/color/tone_curve.cl \
	cl_kernel/core/chroma.cl \
	cl_kernel/core/color.cl \
	cl_kernel/core/curves.cl \
	cl_kernel/core/element.cl \
	cl_kernel/core/fetch.cl \
	cl_kernel/core/lanes.cl \
	cl_kernel/core/math.cl \
	cl_kernel/core/mesh.cl \
	cl_kernel/core/pyramid.cl \
	cl_kernel/core/resample.cl \
	cl_kernel/core/resize.cl \
	cl_kernel/core/sample.cl \
	cl_kernel/core/source.cl \
	cl_kernel/core/stage.cl \
	cl_kernel/core/sum.cl \
	cl_kernel/core/tile.cl \
	cl_kernel/core/warp.cl \
	cl_kernel/core/warp_sample.cl \
	cl_kernel/core/words.cl \
	cl_kernel/enhance/blur.cl \
	cl_kernel/enhance/chroma_denoise.cl \
	cl_kernel/enhance/defog.cl \
	cl_kernel/enhance/local_tone.cl \
	cl_kernel/enhance/noise/block.cl \
	cl_kernel/enhance/noise/cut.cl \
	cl_kernel/enhance/noise/dct.cl \
	cl_kernel/enhance/noise/interpolate.cl \
	cl_kernel/enhance/noise/level.cl \
	cl_kernel/enhance/noise/match.cl \
	cl_kernel/enhance/noise/means.cl \
	cl_kernel/enhance/noise/move.cl \
	cl_kernel/enhance/noise/recursion.cl \
	cl_kernel/enhance/noise/shrinkage.cl \
	cl_kernel/enhance/noise/stages.cl \
	cl_kernel/enhance/sharpen.cl \
	cl_kernel/geometry/angles.cl \
	cl_kernel/geometry/dewarp.cl \
	cl_kernel/geometry/homography.cl \
	cl_kernel/geometry/lens.cl \
	cl_kernel/geometry/remap.cl \
	cl_kernel/geometry/table.cl \
	cl_kernel/enhance/tonemap.cl \
	cl_kernel/geometry/stabilize.cl \
	cl_kernel/geometry/track.cl \
	cl_kernel/isp/bad_pixel.cl \
	cl_kernel/isp/black_level.cl \
	cl_kernel/isp/demosaic.cl \
	cl_kernel/isp/demosaic_directional.cl \
	cl_kernel/isp/exposure.cl \
	cl_kernel/isp/lens_shading.cl \
	cl_kernel/isp/raw_denoise.cl \
	cl_kernel/isp/statistics.cl \
	cl_kernel/isp/white_balance.cl \
	cl_kernel/surround/cameras.cl \
	cl_kernel/surround/vehicle.cl \
	cl_kernel/user/adapters.cl

noinst_LTLIBRARIES += modules/libhandlers.la
modules_libhandlers_la_SOURCES = $(handler_sources) $(handler_helpers)
modules_libhandlers_la_LIBADD = $(PNG_LIBS)
nodist_modules_libhandlers_la_SOURCES = modules/embedded_files.cpp modules/standard_registry.cpp
CLEANFILES += $(nodist_modules_libhandlers_la_SOURCES)
EXTRA_DIST += $(kernel_sources) build-aux/embed-kernels.sh build-aux/list-handlers.sh

modules/embedded_files.cpp: $(kernel_sources) build-aux/embed-kernels.sh modules/local.mk
	$(AM_V_GEN)$(MKDIR_P) modules && \
	$(srcdir)/build-aux/embed-kernels.sh $(srcdir) $(kernel_sources) >$@.tmp && mv $@.tmp $@

modules/standard_registry.cpp: build-aux/list-handlers.sh modules/local.mk
	$(AM_V_GEN)$(MKDIR_P) modules && \
	$(srcdir)/build-aux/list-handlers.sh $(handler_sources) >$@.tmp && mv $@.tmp $@

$(filter %/sprite.lo,$(modules_libhandlers_la_OBJECTS)): AM_CPPFLAGS += $(PNG_CFLAGS)
