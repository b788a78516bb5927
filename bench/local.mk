EXTRA_DIST += bench/growth.sh bench/quality/setup.cfg $(wildcard $(srcdir)/bench/quality/*.py)

noinst_LTLIBRARIES += bench/libcontenders.la
bench_libcontenders_la_SOURCES = \
	bench/clumen_contenders.cpp bench/clumen_contenders.h \
	bench/contender.h \
	bench/resident.h \
	bench/workload.cpp bench/workload.h

noinst_PROGRAMS += bench/clumen-bench
bench_clumen_bench_CPPFLAGS = $(AM_CPPFLAGS)
bench_clumen_bench_CXXFLAGS = $(AM_CXXFLAGS)
bench_clumen_bench_LDFLAGS = $(AM_LDFLAGS)
bench_clumen_bench_LDADD = bench/libcontenders.la tests/libreference.la libclumen.la xcore/libtext.la $(OPENCL_LIBS)
bench_clumen_bench_SOURCES = \
	bench/chart.cpp bench/chart.h \
	bench/figures.cpp bench/figures.h \
	bench/limits.cpp bench/limits.h \
	bench/main.cpp \
	bench/options.cpp bench/options.h \
	bench/peers/absent.cpp \
	bench/peers/frame_peer.cpp bench/peers/frame_peer.h \
	bench/peers/peers.h \
	bench/race.cpp bench/race.h \
	bench/report.cpp bench/report.h \
	bench/work/convert.cpp \
	bench/work/develop.cpp bench/work/develop.h \
	bench/work/enhance.cpp \
	bench/work/geometry.cpp \
	bench/work/recipes.cpp \
	bench/work/scene.cpp bench/work/scene.h

if HAVE_OPENCV
bench_clumen_bench_SOURCES += \
	bench/peers/opencv.cpp \
	bench/peers/opencv_defog.cpp bench/peers/opencv_defog.h \
	bench/peers/opencv_develop.cpp
bench_clumen_bench_CPPFLAGS += $(subst -I,-isystem ,$(OPENCV_CFLAGS))
# pkg-config names every module of OpenCV, and these two are all that the peers need.
bench_clumen_bench_LDFLAGS += $(filter -L%,$(OPENCV_LIBS))
bench_clumen_bench_LDADD += -lopencv_imgproc -lopencv_core
endif

if HAVE_AVFILTER
bench_clumen_bench_SOURCES += bench/peers/ffmpeg.cpp
bench_clumen_bench_CPPFLAGS += $(subst -I,-isystem ,$(AVFILTER_CFLAGS))
bench_clumen_bench_LDADD += $(AVFILTER_LIBS)
endif

if HAVE_LIBYUV
bench_clumen_bench_SOURCES += bench/peers/libyuv.cpp
bench_clumen_bench_CXXFLAGS += -fopenmp
bench_clumen_bench_LDADD += -lyuv
endif

if HAVE_HALIDE
bench_clumen_bench_SOURCES += bench/peers/halide.cpp
bench_clumen_bench_CPPFLAGS += $(HALIDE_CFLAGS)
halide_objects = bench/peers/halide-basic.o bench/peers/halide-corrected.o
bench_clumen_bench_LDADD += $(halide_objects)
EXTRA_bench_clumen_bench_DEPENDENCIES = $(halide_objects)
CLEANFILES += $(halide_objects)

noinst_PROGRAMS += bench/peers/halide-chains
bench_peers_halide_chains_SOURCES = bench/peers/halide_chains.cpp
bench_peers_halide_chains_CPPFLAGS = $(AM_CPPFLAGS) $(HALIDE_CFLAGS)
bench_peers_halide_chains_CXXFLAGS = $(AM_CXXFLAGS)
bench_peers_halide_chains_LDADD = $(HALIDE_LIBS)

$(halide_objects): bench/peers/halide-chains$(EXEEXT)
	$(AM_V_GEN)$< $(subst halide-,,$(basename $(@F))) $@
endif

if HAVE_NPP
bench_clumen_bench_SOURCES += bench/peers/npp.cpp
bench_clumen_bench_CPPFLAGS += -DHAVE_NPP -isystem $(CUDA_DIR)/include
# NVIDIA's installer uses lib64, and conda lib.
bench_clumen_bench_LDFLAGS += -L$(CUDA_DIR)/lib64 -L$(CUDA_DIR)/lib -R$(CUDA_DIR)/lib64 -R$(CUDA_DIR)/lib
bench_clumen_bench_LDADD += -lnppicc -lnppidei -lnppif -lnppc -lcudart
endif

if HAVE_GSTCHECK
noinst_PROGRAMS += bench/clumen-bench-gstreamer
bench_clumen_bench_gstreamer_CPPFLAGS = $(AM_CPPFLAGS) $(gstreamer_cppflags)
bench_clumen_bench_gstreamer_LDFLAGS = $(AM_LDFLAGS) -no-install
bench_clumen_bench_gstreamer_LDADD = \
	bench/libcontenders.la plugins/gstreamer/libcaps.la libclumen.la \
	xcore/libtext.la $(GSTCHECK_LIBS) $(GSTREAMER_LIBS) $(OPENCL_LIBS)
EXTRA_bench_clumen_bench_gstreamer_DEPENDENCIES = plugins/gstreamer/libgstclumen.la
bench_clumen_bench_gstreamer_SOURCES = bench/gstreamer.cpp
endif
