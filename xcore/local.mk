# What is installed is a lasting promise. All other headers stay hidden.
pkginclude_HEADERS = \
	xcore/clumen.h \
	xcore/clumen_analyzer.h \
	xcore/clumen_c.h \
	xcore/clumen_control.h \
	xcore/plugin.h

base_includedir = $(pkgincludedir)/base
base_include_HEADERS = \
	xcore/base/api.h \
	xcore/base/error.h \
	xcore/base/log.h \
	xcore/base/ref.h \
	xcore/base/version.h

cl_includedir = $(pkgincludedir)/cl
cl_include_HEADERS = \
	xcore/cl/build_options.h \
	xcore/cl/command_queue.h \
	xcore/cl/context.h \
	xcore/cl/device.h \
	xcore/cl/handle.h \
	xcore/cl/kernel.h \
	xcore/cl/kernel_info.h \
	xcore/cl/program.h \
	xcore/cl/program_cache.h \
	xcore/cl/source.h \
	xcore/cl/source_text.h \
	xcore/cl/trace.h

image_includedir = $(pkgincludedir)/image
image_include_HEADERS = \
	xcore/image/colorimetry.h \
	xcore/image/frame.h \
	xcore/image/frame_format.h \
	xcore/image/frame_pool.h \
	xcore/image/memory.h \
	xcore/image/pixel_format.h \
	xcore/image/sensor_control.h

pipeline_includedir = $(pkgincludedir)/pipeline
pipeline_include_HEADERS = \
	xcore/pipeline/analysis.h \
	xcore/pipeline/autotune.h \
	xcore/pipeline/graph.h \
	xcore/pipeline/handler.h \
	xcore/pipeline/parameter.h \
	xcore/pipeline/picture.h \
	xcore/pipeline/pipeline.h \
	xcore/pipeline/prewarm.h \
	xcore/pipeline/registry.h \
	xcore/pipeline/schedule.h \
	xcore/pipeline/stage.h \
	xcore/pipeline/survey.h

# Text and file helpers are hidden, so whatever uses them outside libclumen links this too.
noinst_LTLIBRARIES += xcore/libtext.la
xcore_libtext_la_SOURCES = xcore/base/files.cpp xcore/base/files.h xcore/base/text.cpp xcore/base/text.h

noinst_LTLIBRARIES += xcore/libcolormath.la
xcore_libcolormath_la_SOURCES = xcore/image/color_math.cpp xcore/image/color_math.h

# All of libclumen, in a form that lets the tests reach what it hides.
noinst_LTLIBRARIES += xcore/libcore.la
xcore_libcore_la_LIBADD = modules/libhandlers.la modules/lens/liblens.la modules/tuning/libtuning.la xcore/libtext.la \
	modules/common/libcommon.la modules/stitch/libalignment.la xcore/libcolormath.la $(OPENCL_LIBS)
xcore_libcore_la_SOURCES = \
	xcore/base/log.cpp \
	xcore/base/log_line.h \
	xcore/base/version.cpp \
	xcore/c/analyzer.cpp \
	xcore/c/analyzer.h \
	xcore/c/boundary.cpp \
	xcore/c/boundary.h \
	xcore/c/frame.cpp \
	xcore/c/frame.h \
	xcore/c/pipeline.cpp \
	xcore/cl/binary_container.cpp \
	xcore/cl/binary_container.h \
	xcore/cl/build_text.cpp \
	xcore/cl/build_text.h \
	xcore/cl/bundle.cpp \
	xcore/cl/bundle.h \
	xcore/cl/cache_entries.h \
	xcore/cl/command_queue.cpp \
	xcore/cl/context.cpp \
	xcore/cl/device.cpp \
	xcore/cl/device_choice.cpp \
	xcore/cl/device_choice.h \
	xcore/cl/embedded_files.h \
	xcore/cl/enqueue.h \
	xcore/cl/handle.cpp \
	xcore/cl/kernel.cpp \
	xcore/cl/launch.cpp \
	xcore/cl/program.cpp \
	xcore/cl/program_cache.cpp \
	xcore/cl/program_store.cpp \
	xcore/cl/program_store.h \
	xcore/cl/query.h \
	xcore/cl/reflection.cpp \
	xcore/cl/reflection.h \
	xcore/cl/source.cpp \
	xcore/cl/source_lines.cpp \
	xcore/cl/source_lines.h \
	xcore/cl/source_text.cpp \
	xcore/cl/spirv.cpp \
	xcore/cl/spirv.h \
	xcore/cl/trace.cpp \
	xcore/cl/trace_json.cpp \
	xcore/cl/trace_json.h \
	xcore/cl/vector_cpu.h \
	xcore/image/colorimetry.cpp \
	xcore/image/frame.cpp \
	xcore/image/frame_format.cpp \
	xcore/image/frame_pool.cpp \
	xcore/image/host_memory.cpp \
	xcore/image/host_memory.h \
	xcore/image/memory.cpp \
	xcore/image/pixel_format.cpp \
	xcore/pipeline/analysis.cpp \
	xcore/pipeline/chain.cpp \
	xcore/pipeline/chain.h \
	xcore/pipeline/codegen/kernel_writer.cpp \
	xcore/pipeline/codegen/kernel_writer.h \
	xcore/pipeline/codegen/loads.cpp \
	xcore/pipeline/codegen/loads.h \
	xcore/pipeline/codegen/phase_writer.cpp \
	xcore/pipeline/codegen/phase_writer.h \
	xcore/pipeline/codegen/place.h \
	xcore/pipeline/codegen/signature.cpp \
	xcore/pipeline/codegen/signature.h \
	xcore/pipeline/codegen/stores.cpp \
	xcore/pipeline/codegen/stores.h \
	xcore/pipeline/codegen/survey_writer.cpp \
	xcore/pipeline/codegen/survey_writer.h \
	xcore/pipeline/codegen/type_name.h \
	xcore/pipeline/combined_coefficients.h \
	xcore/pipeline/dataflow.h \
	xcore/pipeline/graph.cpp \
	xcore/pipeline/graph_access.h \
	xcore/pipeline/handler.cpp \
	xcore/pipeline/lower/chroma.cpp \
	xcore/pipeline/lower/chroma.h \
	xcore/pipeline/lower/convert.cpp \
	xcore/pipeline/lower/convert.h \
	xcore/pipeline/lower/curves.cpp \
	xcore/pipeline/lower/curves.h \
	xcore/pipeline/lower/endpoints.cpp \
	xcore/pipeline/lower/endpoints.h \
	xcore/pipeline/lower/filter_table.cpp \
	xcore/pipeline/lower/filter_table.h \
	xcore/pipeline/lower/host_planes.cpp \
	xcore/pipeline/lower/host_planes.h \
	xcore/pipeline/lower/linear.cpp \
	xcore/pipeline/lower/linear.h \
	xcore/pipeline/lower/mapping.cpp \
	xcore/pipeline/lower/mapping.h \
	xcore/pipeline/lower/pass_program.cpp \
	xcore/pipeline/lower/pass_program.h \
	xcore/pipeline/lower/pyramid.cpp \
	xcore/pipeline/lower/pyramid.h \
	xcore/pipeline/lower/resample.cpp \
	xcore/pipeline/lower/resample.h \
	xcore/pipeline/lower/resize.cpp \
	xcore/pipeline/lower/resize.h \
	xcore/pipeline/lower/warp.cpp \
	xcore/pipeline/lower/warp.h \
	xcore/pipeline/intake.h \
	xcore/pipeline/node_check.cpp \
	xcore/pipeline/node_check.h \
	xcore/pipeline/parameter.cpp \
	xcore/pipeline/parser.cpp \
	xcore/pipeline/parser.h \
	xcore/pipeline/pipeline.cpp \
	xcore/pipeline/plan/cutting.cpp \
	xcore/pipeline/plan/cutting.h \
	xcore/pipeline/plan/folding.cpp \
	xcore/pipeline/plan/folding.h \
	xcore/pipeline/plan/fusion.cpp \
	xcore/pipeline/plan/fusion.h \
	xcore/pipeline/plan/grouping.cpp \
	xcore/pipeline/plan/grouping.h \
	xcore/pipeline/plan/history.cpp \
	xcore/pipeline/plan/history.h \
	xcore/pipeline/plan/plan.cpp \
	xcore/pipeline/plan/plan.h \
	xcore/pipeline/plan/shape.cpp \
	xcore/pipeline/plan/shape.h \
	xcore/pipeline/plan/storage.cpp \
	xcore/pipeline/plan/storage.h \
	xcore/pipeline/plugin/loader.cpp \
	xcore/pipeline/plugin/stamp.cpp \
	xcore/pipeline/plugin/stamp.h \
	xcore/pipeline/prewarm.cpp \
	xcore/pipeline/regions.cpp \
	xcore/pipeline/regions.h \
	xcore/pipeline/registry.cpp \
	xcore/pipeline/run/executor.cpp \
	xcore/pipeline/run/executor.h \
	xcore/pipeline/run/flight.h \
	xcore/pipeline/run/fused_kernel.cpp \
	xcore/pipeline/run/fused_kernel.h \
	xcore/pipeline/run/result_queue.cpp \
	xcore/pipeline/run/result_queue.h \
	xcore/pipeline/run/transfers.cpp \
	xcore/pipeline/run/transfers.h \
	xcore/pipeline/schedule.cpp \
	xcore/pipeline/shared_coefficients.h \
	xcore/pipeline/stage.cpp \
	xcore/pipeline/tune/autotune.cpp \
	xcore/pipeline/tune/candidate.cpp \
	xcore/pipeline/tune/candidate.h \
	xcore/pipeline/tune/search_space.cpp \
	xcore/pipeline/tune/search_space.h \
	xcore/pipeline/tune/stored_schedule.cpp \
	xcore/pipeline/tune/stored_schedule.h

# For each installed library. CONTRIBUTING.md says when the numbers change.
library_flags = $(AM_LDFLAGS) -version-info 0:0:0 -no-undefined -Wl,--version-script=$(srcdir)/xcore/exports.map
EXTRA_DIST += xcore/exports.map

lib_LTLIBRARIES += libclumen.la
EXTRA_libclumen_la_DEPENDENCIES = xcore/exports.map
libclumen_la_SOURCES =
# Names a C++ file so that libtool links as C++.
nodist_EXTRA_libclumen_la_SOURCES = none.cpp
libclumen_la_LIBADD = xcore/libcore.la
libclumen_la_LDFLAGS = $(library_flags)
