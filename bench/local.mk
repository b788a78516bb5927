noinst_PROGRAMS += bench/clumen-bench
bench_clumen_bench_CPPFLAGS = $(AM_CPPFLAGS)
bench_clumen_bench_LDFLAGS = $(AM_LDFLAGS)
bench_clumen_bench_LDADD = tests/libreference.la libclumen.la xcore/libtext.la $(OPENCL_LIBS)
bench_clumen_bench_SOURCES = \
	bench/clumen_contenders.cpp \
	bench/contender.h \
	bench/main.cpp \
	bench/options.cpp bench/options.h \
	bench/race.cpp bench/race.h \
	bench/report.cpp bench/report.h \
	bench/workload.cpp bench/workload.h

if HAVE_OPENCV
bench_clumen_bench_SOURCES += bench/opencv_peer.cpp
bench_clumen_bench_CPPFLAGS += $(subst -I,-isystem ,$(OPENCV_CFLAGS))
# pkg-config names every module of OpenCV, and these two are all that the peer needs.
bench_clumen_bench_LDFLAGS += $(filter -L%,$(OPENCV_LIBS))
bench_clumen_bench_LDADD += -lopencv_imgproc -lopencv_core
endif

if HAVE_NPP
bench_clumen_bench_SOURCES += bench/npp_peer.cpp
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
	plugins/gstreamer/libcaps.la libclumen.la xcore/libtext.la $(GSTCHECK_LIBS) $(GSTREAMER_LIBS) $(OPENCL_LIBS)
EXTRA_bench_clumen_bench_gstreamer_DEPENDENCIES = plugins/gstreamer/libgstclumen.la
bench_clumen_bench_gstreamer_SOURCES = bench/gstreamer.cpp
endif
